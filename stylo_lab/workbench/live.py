"""A picture that follows its controls.

The picture is an ordinary output, updated through its display handle. An Output widget would stall
under papermill, swallow errors and leave no picture in the saved notebook.
"""

import base64
import html
import io
import itertools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
import pandas as pd
from IPython import get_ipython
from IPython.display import display
from matplotlib.figure import Figure

from ..core.history import History
from ..core.results import history_of
from ..exchange.spreadsheets import export
from ..plot.style import figure_of, house_style, save
from .controls import control

_MOST_ROWS = 2000
_TABLE_STYLE = ".stylo-table {max-height: 32em; overflow: auto} .stylo-table tr > :last-child {text-align: left !important}"
_PIXELS_PER_INCH = 96  # as a browser shows SVG, so the picture keeps its size


def as_text(text: str) -> str:
    return f'<pre class="mathjax_ignore" style="white-space: pre-wrap; line-height: 1.4">{html.escape(text)}</pre>'


def as_table(table: pd.DataFrame) -> str:
    """Every cell in full, in a box that scrolls. pandas would cut long cells and the middle rows."""
    cells = table.to_html(na_rep="", max_rows=_MOST_ROWS, float_format="{:.3g}".format)
    return f'<style>{_TABLE_STYLE}</style><div class="stylo-table mathjax_ignore">{cells}</div>'


def show(table: pd.DataFrame) -> None:
    """Display a table in a notebook with none of its text cut off.

    Parameters
    ----------
    table : DataFrame
        Any result. Up to 2,000 rows are shown, in a box that scrolls.

    Examples
    --------
    >>> sl.show(sl.check_corpus(sl.example_corpus()))  # doctest: +ELLIPSIS
    {...cbronte_jane...}
    """
    display(_render(table, first=True), raw=True)


def _render(drawn: Figure | pd.DataFrame, *, first: bool) -> dict[str, Any]:
    """A PNG at first, which every viewer of a saved notebook shows; then SVG, which is quicker."""
    if isinstance(drawn, pd.DataFrame):
        return {"text/html": as_table(drawn), "text/plain": repr(drawn)}
    picture = io.BytesIO()
    if first:
        drawn.savefig(picture, format="png", dpi=2 * _PIXELS_PER_INCH)
        return {"image/png": base64.b64encode(picture.getvalue()).decode(), "text/plain": "<figure>"}
    drawn.savefig(picture, format="svg", dpi=144, metadata={"Date": None})
    return {"image/svg+xml": picture.getvalue().decode(), "text/plain": "<figure>"}


class Live:
    """`controls` holds the widgets by name, and `figure` what is on show (a table, for some views)."""

    def __init__(
        self, draw: Callable[..., Any], controls: dict[str, Any], extras: tuple = (), places: Any = None
    ) -> None:
        self.draw, self.controls = draw, controls
        self.figure: Any = None
        self.history = History()
        self.error: str | None = None
        self.save_button = ipywidgets.Button(description="Save figure", icon="download")
        self.status = ipywidgets.HTML()
        first = self._frame(first=True)
        self._handle = None
        if get_ipython() is not None:
            rows = ipywidgets.Box([*controls.values(), self.save_button], layout={"flex_flow": "row wrap"})
            panel = ipywidgets.VBox([rows, *extras, self.status])
            width = _PIXELS_PER_INCH * self.figure.get_figwidth() if isinstance(self.figure, Figure) else 0
            size = {"image/png": {"width": round(width)}}
            if places:
                places[0].update(panel)
                places[1].update(first, metadata=size, raw=True)
            else:
                display(panel)
            self._handle = places[1] if places else display(first, metadata=size, raw=True, display_id=True)
        for widget in controls.values():
            widget.observe(self._refresh, "value")
        self.save_button.on_click(self._save)

    def _frame(self, *, first: bool) -> dict[str, Any]:
        open_before = set(plt.get_fignums())
        try:
            with house_style({"svg.fonttype": "none"}):
                drawn = self.draw(**{name: widget.value for name, widget in self.controls.items()})
                self.history = history_of(drawn)
                self.figure = drawn if isinstance(drawn, pd.DataFrame) else figure_of(drawn)
                return _render(self.figure, first=first)
        finally:
            for number in set(plt.get_fignums()) - open_before:
                plt.close(number)

    def _refresh(self, _: Any) -> None:
        # While this runs the browser holds back changes and then sends only the last, so no backlog forms.
        self.error, self.status.value = None, ""
        try:
            frame = self._frame(first=False)
        except (Exception, KeyboardInterrupt) as error:  # the old picture must not stand under new settings
            self.history = History()
            self.figure, self.error = None, str(error) or "Interrupted. Move a control to draw again."
            frame = {"text/plain": self.error}
        self.save_button.disabled = self.figure is None
        if self._handle is not None:
            self._handle.update(frame, raw=True)

    def _save(self, _: Any) -> None:
        folder = Path("figures")
        name = next(f"figure-{n}" for n in itertools.count(1) if not any(folder.glob(f"figure-{n}.*")))
        try:
            if isinstance(self.figure, pd.DataFrame):
                written = [folder / f"{name}.xlsx"]
                export(self.figure, written[0])
            else:
                written = save(self.figure, folder / name)
            self.status.value = as_text(f"Saved beside this notebook: {', '.join(map(str, written))}")
        except OSError as error:
            self.status.value = as_text(f"Could not save: {error}")

    def _ipython_display_(self) -> None:
        """It showed itself when it was made."""


def live(draw: Callable[..., Any], **settings: Any) -> Live:
    """Put controls on a function of your own, and redraw its plot or table as they move.

    Parameters
    ----------
    draw : function
        It takes the settings by name, and returns a plot or a DataFrame.
    **settings
        A control for each. n_mfw, p, scaling, transform, measure, method, language and alpha take their start
        value. Any other takes a bool, or a start value and its options, as in `size=(1000, [500, 1000,
        2000])`.

    Returns
    -------
    Live
        It shows itself. Its `controls` holds the widgets by name, and `figure` what is on show.

    Examples
    --------
    >>> counts = sl.load_counts("irish")
    >>> view = sl.live(lambda n_mfw: sl.plot.dendrogram(sl.distances(counts, n_mfw=n_mfw)), n_mfw=500)
    >>> view.controls["n_mfw"].value
    500
    """
    return Live(draw, {name: control(name, start) for name, start in settings.items()})
