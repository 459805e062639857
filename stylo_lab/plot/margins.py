"""What stands around a plot: its title, its caption of settings, its legend and a footnote."""

import math
import textwrap
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import offset_copy

from ..core.history import History
from .colours import GREY
from .figures import add_height, get_figure, measure_axes_width
from .page import get_page
from .style import styled
from .text import SMALL_CHARACTERS_PER_INCH, SMALL_FONTSIZE, make_printable, measure_widest

_SMALL_LINE_HEIGHT = 0.12  # inches
_LEGEND_ROW_HEIGHT = 0.16
_TITLE_CHARACTERS_PER_INCH = 12
_XLABEL_CHARACTERS_PER_INCH = 14


def wrap_caption(history: History, width: float) -> list[str]:
    """Break the caption into lines for a width in inches. A page without captions gets no lines."""
    if not get_page().caption:
        return []
    line_length = max(24, int(width * SMALL_CHARACTERS_PER_INCH))
    return textwrap.wrap(make_printable(history.caption), line_length)


def _fit_xlabel(ax: Axes) -> float:
    """Lay the figure out and wrap the x label to the axes. Returns their width in inches."""
    label = ax.get_xlabel()
    ax.set_xlabel("")  # a long label would squeeze the axes
    get_figure(ax).draw_without_rendering()
    width = measure_axes_width(ax)
    line_length = max(16, int(width * _XLABEL_CHARACTERS_PER_INCH))
    ax.set_xlabel(textwrap.fill(label, line_length), fontsize=8)
    return width


def _add_title(ax: Axes, title: str, width: float, n_caption_lines: int) -> None:
    """Print a title in bold above the caption, which has taken the place of Matplotlib's own title."""
    line_length = max(20, int(width * _TITLE_CHARACTERS_PER_INCH))
    ax.annotate(
        textwrap.fill(make_printable(title), line_length),
        xy=(0, 1),
        xycoords="axes fraction",
        xytext=(0, 5 + 9 * n_caption_lines),
        textcoords="offset points",
        va="bottom",
        weight="bold",
    )


def _set_title_above(ax: Axes, n_lines: int, label: str, *arguments: Any, **options: Any) -> Text:
    """Stand in for `ax.set_title`, which would print over the caption."""
    options = {"y": 1, "pad": 4} | options
    title = Axes.set_title(ax, label, *arguments, **options)
    if title.get_horizontalalignment() != "left":  # a title at the left replaces the caption
        title.set_transform(offset_copy(ax.transAxes, get_figure(ax), y=6 + 9 * n_lines, units="points"))
    return title


def add_caption_and_numbers(
    ax: Axes, numbers: pd.DataFrame, history: History, title: str | None, width: float | None = None
) -> Axes:
    """Print the title and the settings above a plot, and keep what it shows as `ax.numbers` for `save`.

    `width` is the room for the text in inches, if the caller knows it before the figure is laid out.
    """
    figure = get_figure(ax)
    if width is None:
        width = 0.85 * measure_axes_width(ax)
    ax.set_xlabel(make_printable(ax.get_xlabel()))
    ax.set_ylabel(make_printable(ax.get_ylabel()))
    must_fit_page = get_page().width_inches is not None and figure.get_layout_engine() is not None
    if must_fit_page:
        width = _fit_xlabel(ax)

    lines = wrap_caption(history, width)
    ax.set_title("\n".join(lines), loc="left", fontsize=SMALL_FONTSIZE, color=GREY, y=1, pad=4)
    if must_fit_page:
        n_extra_lines = max(len(lines) - 2, 0)
        add_height(figure, _SMALL_LINE_HEIGHT * n_extra_lines)

    if title:
        _add_title(ax, title, width, len(lines))
        numbers = numbers.assign(panel=title)
    vars(ax)["numbers"] = numbers
    vars(ax)["set_title"] = partial(_set_title_above, ax, len(lines) + bool(title))
    return ax


def add_legend(
    ax: Axes, handles: list, labels: list[str], title: str | None = None, markerscale: float = 1
) -> None:
    """Put a legend beside the plot, or below it on a narrow page."""
    labels = [make_printable(label) for label in labels]
    if title is not None:
        title = make_printable(title)
    options: dict[str, Any] = {"title": title, "alignment": "left", "markerscale": markerscale}
    if not get_page().is_narrow:
        ax.legend(handles, labels, loc="upper left", bbox_to_anchor=(1.01, 1), borderaxespad=0, **options)
        return

    figure = get_figure(ax)
    entry_width = 0.45 + measure_widest(labels, SMALL_FONTSIZE)
    n_columns = max(1, int((figure.get_figwidth() - 0.1) / entry_width))
    n_rows = math.ceil(len(labels) / n_columns)
    add_height(figure, _LEGEND_ROW_HEIGHT * (n_rows + 1))
    options.update(ncols=n_columns, fontsize=SMALL_FONTSIZE, columnspacing=1)
    figure.legend(handles, labels, loc="outside lower center", **options)


def _add_room_below(figure: Figure, extra_height: float) -> None:
    """Make a figure taller at its foot. Axes that were placed by hand move up and keep their size."""
    old_height = figure.get_figheight()
    new_height = old_height + extra_height
    figure.set_figheight(new_height)
    if figure.get_layout_engine() is not None:
        return
    for ax in figure.axes:
        box = ax.get_position()
        bottom = (box.y0 * old_height + extra_height) / new_height
        height = box.height * old_height / new_height
        ax.set_position((box.x0, bottom, box.width, height))


@styled
def footnote(ax: Axes, text: str) -> Axes:
    """Print a remark below a figure, such as which texts it leaves out.

    Parameters
    ----------
    ax : Axes
        What a plot function returned.
    text : str
        The remark. If it is empty, nothing is printed.

    Returns
    -------
    Axes
        The same plot.

    Examples
    --------
    >>> ax = sl.plot.footnote(sl.plot.bars(sl.load_counts("irish").lengths), "Prefaces are left out.")
    """
    figure = get_figure(ax)
    line_length = int(figure.get_figwidth() * SMALL_CHARACTERS_PER_INCH) - 3
    lines = []
    for paragraph in text.split("\n"):
        lines.extend(textwrap.wrap(make_printable(paragraph), line_length))
    if lines:
        _add_room_below(figure, _SMALL_LINE_HEIGHT * len(lines) + 0.08)
        figure.supxlabel("\n".join(lines), x=0.01, ha="left", fontsize=SMALL_FONTSIZE, color=GREY)
    return ax
