"""A small table as a coloured grid."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..core.recording import recorded
from ..core.result_history import get_history
from ..core.wording import format_share
from .figures import ensure_axes
from .margins import add_caption_and_numbers
from .page import get_page
from .style import styled
from .text import measure_widest, shorten_apart

_GRID_FONTSIZE = 8


def _draw_cells(ax: Axes, values: np.ndarray, **options: Any) -> None:
    """Draw seaborn's heat map without tick labels, since it would draw the whole figure once to fit them."""
    import seaborn

    seaborn.heatmap(values, ax=ax, xticklabels=False, yticklabels=False, rasterized=True, **options)


def _ensure_grid_axes(
    ax: Axes | None, row_labels: list[str], column_labels: list[str], digits: int, rotation: int
) -> tuple[Axes, float]:
    """Size a figure for the cells and their labels. Returns the axes, and the cells' total width in inches."""
    label_lines = "\n".join(column_labels).split("\n")
    column_label_length = measure_widest(label_lines, _GRID_FONTSIZE)
    cell_width = 0.26 + 0.09 * digits
    height = 1.3 + 0.22 * len(row_labels)
    if rotation == 0:
        cell_width = max(cell_width, column_label_length + 0.15)
    else:
        height += column_label_length
    cells_width = max(3.2, len(column_labels) * cell_width)
    width = cells_width + measure_widest(row_labels, _GRID_FONTSIZE) + 0.8
    return ensure_axes(ax, width, height, keep_height=True), cells_width


def _scale_to_shades(values: np.ndarray, low_is_dark: bool) -> np.ndarray:
    """Scale values to shades from 0 (light) to 1 (dark)."""
    low = np.nanmin(values)
    value_range = np.nanmax(values) - low
    if value_range == 0:
        value_range = 1
    shades = (values - low) / value_range
    if low_is_dark:
        return 1 - np.cbrt(shades)  # the root spreads out the small p-values
    return shades


def _format_cell(value: float, digits: int, is_p_value: bool) -> str:
    """Write a cell's value. A tiny p-value becomes a bound, and a count of zero a blank."""
    smallest = 10**-digits
    if is_p_value and value < smallest:
        return f"<{smallest:.{digits}f}"
    if value == 0 and digits == 0:
        return ""
    return f"{value:z.{digits}f}"


def _draw_values(ax: Axes, values: np.ndarray, digits: int, low_is_dark: bool, is_share: np.ndarray) -> None:
    """Draw shaded cells with their values written in."""
    shades = _scale_to_shades(values, low_is_dark)
    texts = np.empty(values.shape, dtype=object)
    for cell, value in np.ndenumerate(values):
        texts[cell] = (
            format_share(value) if is_share[cell[1]] else _format_cell(value, digits, is_p_value=low_is_dark)
        )
    fontsize = 6 if get_page().is_narrow else _GRID_FONTSIZE
    text_style = {"fontsize": fontsize, "in_layout": False}
    _draw_cells(
        ax, shades, vmin=0, vmax=1, cmap="Blues", cbar=False, annot=texts, fmt="", annot_kws=text_style
    )


@recorded
@styled
def grid(
    table: pd.DataFrame,
    *,
    label: str = "",
    digits: int = 2,
    low_is_dark: bool = False,
    percent: bool | list[str] = False,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a small table with its values written in: a confusion matrix, p-values, accuracies.

    Parameters
    ----------
    table : DataFrame
        Numbers, with named rows and columns.
    label : str
        What the columns are.
    digits : int
        Decimal places. With 0, a zero is left blank.
    low_is_dark : bool
        Shade small values most, as suits p-values.
    percent : bool or list
        Write all values, or those of these columns, as percentages.
    title : str, optional
        A heading above the caption.
    ax : Axes, optional
        Where to draw, such as one of `sl.plot.panels`. By default, a new figure.

    Returns
    -------
    Axes
        The plot, for `sl.plot.save`, `sl.methods` or Matplotlib's own calls.

    Examples
    --------
    >>> d = sl.distances(sl.load_counts("irish"))
    >>> ax = sl.plot.grid(sl.category_test(d), digits=3, low_is_dark=True)
    """
    max_length = get_page().limit_label_length(36)
    row_labels = shorten_apart(table.index, max_length)
    column_labels = shorten_apart(table.columns, max_length)
    max_unrotated_labels = 2 if get_page().is_narrow else 7
    if len(column_labels) > max_unrotated_labels:
        rotation = 90
    else:
        rotation = 0
        column_labels = [textwrap.fill(text, 12, break_long_words=False) for text in column_labels]

    ax, cells_width = _ensure_grid_axes(ax, row_labels, column_labels, digits, rotation)
    is_share = np.full(table.shape[1], percent) if isinstance(percent, bool) else table.columns.isin(percent)
    _draw_values(ax, table.to_numpy(dtype=float), digits, low_is_dark, is_share)
    n_rows, n_columns = table.shape
    ax.set_xticks(np.arange(n_columns) + 0.5, column_labels, rotation=rotation, fontsize=_GRID_FONTSIZE)
    ax.set_yticks(np.arange(n_rows) + 0.5, row_labels, rotation=0, fontsize=_GRID_FONTSIZE)
    if not label:
        label = table.columns.name
    ax.set(xlabel=label, ylabel=table.index.name)
    return add_caption_and_numbers(ax, table, get_history(table), title, width=cells_width)
