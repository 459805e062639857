"""Make, find and measure figures and their axes. All sizes are in inches."""

from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .page import get_page
from .style import styled

_MIN_SCALED_HEIGHT = 3.2
_MIN_PANEL_WIDTH = 3


def ensure_axes(ax: Axes | None, width: float, height: float, *, keep_height: bool = False) -> Axes:
    """Return the given axes, or else those of a new figure of this size, scaled to the page's width.

    `keep_height` is for a plot made of lines of type, which need their height on any page.
    """
    if ax is not None:
        return ax
    page_width = get_page().width_inches
    if page_width is not None:
        if keep_height:
            height += 0.3
        else:
            min_height = min(height, _MIN_SCALED_HEIGHT)
            height = max(height * page_width / width, min_height)
        width = page_width
    _, new_ax = plt.subplots(figsize=(width, height), layout="constrained")
    return new_ax


def make_axes_with_margins(
    width: float, height: float, *, left: float, right: float, top: float, bottom: float
) -> Axes:
    """Make a figure of this size without a layout engine, which would draw everything three times."""
    figure = plt.figure(figsize=(width, height), layout="none")
    return figure.add_axes(
        (left / width, bottom / height, 1 - (left + right) / width, 1 - (top + bottom) / height)
    )


@styled
def panels(columns: int = 1, rows: int = 1, *, size: tuple[float, float] = (4.6, 3.4), **options: Any) -> Any:
    """Make empty axes in the house style, to pass to the plots as `ax=`.

    Parameters
    ----------
    columns, rows : int
        How many panels side by side, and one above another.
    size : pair of float
        The width and height of each, in inches.
    **options
        Options of Matplotlib's `subplots`, such as `sharey=True`.

    Returns
    -------
    Axes or array of Axes
        One for each panel, row by row.

    Examples
    --------
    >>> left, right = sl.plot.panels(2)
    """
    panel_width, panel_height = size
    page_width = get_page().width_inches
    if page_width is not None:
        if page_width / columns < _MIN_PANEL_WIDTH:  # too narrow side by side, so stack them
            rows *= columns
            columns = 1
            options["sharey"] = False
        panel_width = page_width / columns
    figsize = (panel_width * columns, panel_height * rows)
    _, axes = plt.subplots(rows, columns, figsize=figsize, layout="constrained", **options)
    if rows * columns == 1:
        return axes
    return axes.ravel()


def get_figure(drawn: Any) -> Figure:
    """Find the figure behind axes, several axes or a live view."""
    first = drawn[0] if pd.api.types.is_list_like(drawn) else drawn
    if isinstance(first, Figure):
        return first
    figure = getattr(first, "figure", None)
    if not isinstance(figure, Figure):
        raise TypeError(f"Expected what a plot function returns, not {type(drawn).__name__}.")
    return figure


def measure_axes_width(ax: Axes) -> float:
    """Measure how wide the axes are now. A layout engine may still move them at the next draw."""
    return ax.get_position().width * get_figure(ax).get_figwidth()


def measure_axes_height(ax: Axes) -> float:
    """Measure how high the axes are now. A layout engine may still move them at the next draw."""
    return ax.get_position().height * get_figure(ax).get_figheight()


def add_height(figure: Figure, extra_height: float) -> None:
    """Make a figure taller."""
    figure.set_figheight(figure.get_figheight() + extra_height)
