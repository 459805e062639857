"""Tables as coloured grids."""

import math
import textwrap
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..core.distance_tables import check_distances
from ..core.recording import describe, recorded
from ..core.result_history import get_history
from ..core.result_meta import get_meta_or_blank
from ..delta.clustering import linkage
from ..delta.partitions import name_method
from .colours import assign_groups
from .figures import ensure_axes
from .margins import add_caption_and_numbers
from .page import get_page
from .style import styled
from .text import measure_widest, shorten

_MAX_NAMED_TEXTS = 100
_MAX_NAMED_GROUPS = 60
_MAX_CELLS_PER_SIDE = 1000
_HEATMAP_FONTSIZE = 7
_GRID_FONTSIZE = 8


class _Tick(NamedTuple):
    position: int  # among the texts, in the order drawn
    label: str
    group: str


def _draw_cells(ax: Axes, values: np.ndarray, **options: Any) -> None:
    """Draw seaborn's heat map without tick labels, since it would draw the whole figure once to fit them."""
    import seaborn

    seaborn.heatmap(values, ax=ax, xticklabels=False, yticklabels=False, rasterized=True, **options)


def _count_fitting_ticks() -> int:
    """Count the tick labels that fit along a heat map's side on this page."""
    page_width = get_page().width_inches
    if page_width is None:
        return _MAX_NAMED_TEXTS
    return int(page_width * 4.6)


def _tick_texts(names: np.ndarray, groups: np.ndarray) -> list[_Tick]:
    """Put a tick at each text."""
    return [_Tick(position, name, groups[position]) for position, name in enumerate(names)]


def _tick_groups(sorted_groups: np.ndarray, max_ticks: int) -> list[_Tick]:
    """Put a tick in the middle of each group's texts, unless it would crowd the tick before it."""
    min_gap = len(sorted_groups) / max_ticks
    groups, starts, sizes = np.unique(sorted_groups, return_index=True, return_counts=True)
    ticks: list[_Tick] = []
    for group, middle in zip(groups, starts + sizes // 2):
        if not ticks or middle - ticks[-1].position >= min_gap:
            ticks.append(_Tick(middle, label=group, group=group))
    return ticks


def _shorten_tick_labels(ticks: list[_Tick]) -> list[str]:
    """Shorten the labels to what the page has room for beside a heat map."""
    max_length = get_page().limit_label_length(36)
    if get_page().is_narrow:
        max_length -= 6
    return [shorten(tick.label, max_length) for tick in ticks]


def _ensure_heatmap_axes(ax: Axes | None, n_texts: int, label_width: float) -> tuple[Axes, float]:
    """Size a figure for a square and its labels. Returns the axes, and the square's side in inches."""
    n_rows = n_texts if n_texts <= _MAX_NAMED_TEXTS else 65
    side = max(3.5, 0.115 * n_rows)
    side_with_labels = side + label_width
    page_width = get_page().width_inches
    height = side_with_labels + 0.7
    if page_width is not None:
        height = page_width + 1
    return ensure_axes(ax, side_with_labels + 1.2, height, keep_height=True), side


def _draw_distances(ax: Axes, distances: np.ndarray, n_texts: int) -> None:
    """Draw the square of distances and its colour bar."""
    # Among many texts, a few close pairs would use up the colour scale.
    percentiles = [0.5, 99.5] if n_texts > _MAX_NAMED_TEXTS else [0, 100]
    low, high = np.nanpercentile(distances, percentiles)
    location = "bottom" if get_page().is_narrow else "right"
    colorbar = {"shrink": 0.5, "label": "distance (dark is close)", "location": location}
    _draw_cells(ax, distances, vmin=low, vmax=high, cmap="cividis", cbar_kws=colorbar)


def _label_both_sides(ax: Axes, positions: list[float], labels: list[str], colours: list[str]) -> None:
    """Give the rows and the columns the same coloured tick labels."""
    ax.set_xticks(positions, labels, rotation=90, fontsize=_HEATMAP_FONTSIZE)
    ax.set_yticks(positions, labels, rotation=0, fontsize=_HEATMAP_FONTSIZE)
    for x_label, y_label, colour in zip(ax.get_xticklabels(), ax.get_yticklabels(), colours):
        x_label.set_color(colour)
        y_label.set_color(colour)


@recorded
@styled
def heatmap(
    d: pd.DataFrame,
    *,
    method: str = "ward",
    by: Any = "author",
    meta: pd.DataFrame | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw all distances as a coloured square, with the texts in the dendrogram's order.

    Past 100 texts they are sorted by group, and the groups are named.

    Parameters
    ----------
    d : DataFrame
        Distances, from `sl.distances`.
    method : str
        How branches are joined; see `sl.linkage`.
    by : str or labels
        The metadata column that holds the groups, or a label for each text.
    meta : DataFrame, optional
        Metadata by text name, in place of what came with the input. Texts without any are drawn in black.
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
    >>> ax = sl.plot.heatmap(d)
    """
    from scipy.cluster.hierarchy import leaves_list

    order = leaves_list(linkage(d, method=method))
    describe(f"We ordered the texts by {name_method(method).description}.")
    n_texts = len(order)
    meta = get_meta_or_blank(d, meta, by=by)
    group_of, styles = assign_groups(meta, by)
    groups = group_of.to_numpy()
    names = get_page().name_texts(meta).to_numpy()

    max_ticks = _count_fitting_ticks()
    if n_texts <= max_ticks:
        ticks = _tick_texts(names[order], groups[order])
    else:
        order = order[np.argsort(groups[order], kind="stable")]
        ticks = _tick_groups(groups[order], min(max_ticks, _MAX_NAMED_GROUPS))
    labels = _shorten_tick_labels(ticks)
    ax, side = _ensure_heatmap_axes(ax, n_texts, measure_widest(labels, _HEATMAP_FONTSIZE))

    stride = math.ceil(n_texts / _MAX_CELLS_PER_SIDE)
    shown = order[::stride]
    distances = check_distances(d)[np.ix_(shown, shown)]
    np.fill_diagonal(distances, np.nan)  # the zeros would use up the colour scale
    _draw_distances(ax, distances, n_texts)
    positions = [(tick.position + 0.5) * len(shown) / n_texts for tick in ticks]
    colours = [styles[tick.group].colour for tick in ticks]
    _label_both_sides(ax, positions, labels, colours)

    numbers = pd.DataFrame(np.nan_to_num(distances), index=d.index[shown], columns=d.index[shown])
    return add_caption_and_numbers(ax, numbers, get_history(d), title, width=side)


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


def _draw_values(ax: Axes, values: np.ndarray, digits: int, low_is_dark: bool) -> None:
    """Draw shaded cells with their values written in."""
    shades = _scale_to_shades(values, low_is_dark)
    texts = np.empty(values.shape, dtype=object)
    for cell, value in np.ndenumerate(values):
        texts[cell] = _format_cell(value, digits, is_p_value=low_is_dark)
    fontsize = 6 if get_page().is_narrow else 7.5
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
    row_labels = [shorten(name, max_length) for name in table.index]
    column_labels = [shorten(name, max_length) for name in table.columns]
    max_unrotated_labels = 2 if get_page().is_narrow else 7
    if len(column_labels) > max_unrotated_labels:
        rotation = 90
    else:
        rotation = 0
        column_labels = [textwrap.fill(text, 12, break_long_words=False) for text in column_labels]

    ax, cells_width = _ensure_grid_axes(ax, row_labels, column_labels, digits, rotation)
    _draw_values(ax, table.to_numpy(dtype=float), digits, low_is_dark)
    n_rows, n_columns = table.shape
    ax.set_xticks(np.arange(n_columns) + 0.5, column_labels, rotation=rotation, fontsize=_GRID_FONTSIZE)
    ax.set_yticks(np.arange(n_rows) + 0.5, row_labels, rotation=0, fontsize=_GRID_FONTSIZE)
    if not label:
        label = table.columns.name
    ax.set(xlabel=label, ylabel=table.index.name)
    return add_caption_and_numbers(ax, table, get_history(table), title, width=cells_width)
