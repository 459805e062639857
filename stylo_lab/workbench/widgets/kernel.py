"""What a view needs to know of the notebook around it."""

import os
from collections import Counter
from importlib.resources import files
from pathlib import PurePath
from typing import Any

from IPython import get_ipython
from IPython.display import display

from ..rendering.markup import TABLE_STYLE
from ..study.notebooks import get_run

HINT = "Choose Run → Run All Cells to compute this."
_views_in_request: Counter[str] = Counter()


def in_kernel() -> bool:
    return hasattr(get_ipython(), "kernel")


def _get_request() -> dict[str, Any]:
    return get_ipython().get_parent() if in_kernel() else {}


def is_for_report() -> bool:
    run = get_run()
    return run is not None and not run.is_page


def has_reader() -> bool:
    """Say whether someone sees the widgets. JupyterLab is ready to ask for input, and papermill is not."""
    run = get_run()
    if run is not None:
        return run.is_page
    return bool(_get_request().get("content", {}).get("allow_stdin"))


def get_notebook_name() -> str:
    """Return an empty name in a script and under papermill."""
    run = get_run()
    if run is not None:
        return run.notebook
    return PurePath(os.environ.get("JPY_SESSION_NAME", "")).stem if has_reader() else ""


def name_next_view() -> str | None:
    """Name the next view of the running cell. The name is the same at every run, in JupyterLab and on a page."""
    request = _get_request()
    run = get_run()
    cell = request.get("metadata", {}).get("cellId")
    if run is not None:
        cell = run.cell_ids.get(request.get("content", {}).get("code"))
    if cell is None or not has_reader():
        return None
    message = request["header"]["msg_id"]
    _views_in_request[message] += 1
    return f"{get_notebook_name() or 'notebook'}, cell {cell[:8]}, view {_views_in_request[message]}"


def show_widget(widget: Any) -> None:
    """Display a widget and nothing else, so that a saved notebook holds no answer that could go out of date."""
    style = TABLE_STYLE + files(__package__).joinpath("view.css").read_text("utf-8")
    script = files(__package__).joinpath("view.js").read_text("utf-8").replace("HINT", HINT)
    glue = f'<style>{style}</style><script class="stylo-glue">{script}</script>'
    display({"text/html": glue, "text/plain": ""}, raw=True)
    display(widget._repr_mimebundle_() | {"text/plain": HINT}, raw=True)
