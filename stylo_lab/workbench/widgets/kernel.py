"""What a view needs of the notebook around it."""

import threading
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from IPython.display import display

from ..rendering.markup import TABLE_STYLE, render_still

# JupyterLab hands a widget's messages to another thread than the one that runs cells and timers.
LOCK = threading.RLock()
HINT = "Choose Run → Run All Cells to bring back the controls and their answer."


def show_widget(widget: Any) -> None:
    style = TABLE_STYLE + files(__package__).joinpath("view.css").read_text("utf-8")
    script = "".join(files(__package__).joinpath(name).read_text("utf-8") for name in ("view.js", "texts.js"))
    glue = f'<style>{style}</style><script class="stylo-glue">{script}</script>'.replace("HINT", HINT)
    display({"text/html": glue, "text/plain": ""}, raw=True)
    display(widget._repr_mimebundle_() | {"text/plain": ""}, raw=True)


def show_stills(parts: Sequence[Any]) -> None:
    """Display results as ordinary outputs, which a saved notebook keeps."""
    for part in parts:
        data, metadata = render_still(part)
        display(data, metadata=metadata, raw=True)


def show_behind_widget(markup: str, figure: Any) -> None:
    """Display an output that stays hidden while its cell has a working widget. Exports to PDF take the PNG."""
    data, metadata = ({}, {}) if figure is None else render_still(figure)
    hidden = f'<div class="stylo-still">{markup}</div>'
    display(data | {"text/html": hidden}, metadata=metadata, raw=True)
