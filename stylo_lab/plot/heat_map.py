"""All the distances between texts as one coloured square."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.transforms import blended_transform_factory, offset_copy

from ..core.distance_tables import check_distances
from ..core.history import History
from ..core.metadata import get_labels
from ..core.recording import describe, recorded
from ..core.result_history import get_history
from ..core.result_meta import get_meta_or_blank
from ..core.wording import describe_labels
from ..delta.clustering import linkage
from ..delta.partitions import name_method
from .colours import assign_groups, rank_values
from .figures import get_figure, make_axes_with_margins, measure_axes_width
from .margins import add_caption_and_numbers, wrap_caption
from .page import get_page
from .style import styled
from .text import POINTS_PER_INCH, UnmeasuredText, measure_widest, shorten_apart

_MAX_NAMED_TEXTS = 100
_MAX_NAMED_GROUPS = 60
_MAX_CELLS_PER_SIDE = 1000
_FONTSIZE = 7
_MIN_FONTSIZE = 4.5
_ROW_HEIGHT = 0.115  # inches
_LEFT_MARGIN = 0.1
_COLOUR_BAR_HEIGHT = 0.55


class _Label(NamedTuple):
    position: int  # among the texts, in the order drawn
    text: str
    group: str


def _label_groups(sorted_groups: np.ndarray) -> list[_Label]:
    """Put a label in the middle of each group's texts, unless it would crowd the label before it."""
    min_gap = len(sorted_groups) / _MAX_NAMED_GROUPS
    groups, starts, sizes = np.unique(sorted_groups, return_index=True, return_counts=True)
    labels: list[_Label] = []
    for middle, group in sorted(zip(starts + sizes // 2, groups)):
        if not labels or middle - labels[-1].position >= min_gap:
            labels.append(_Label(middle, group, group))
    return labels


def _make_square_axes(n_rows: int, label_width: float, history: History, title: str | None) -> Axes:
    """The labels stand to the right of the square and below it, with the colour bar under those."""
    margin = label_width + 0.15
    width = get_page().width_inches or _LEFT_MARGIN + max(3.5, _ROW_HEIGHT * n_rows) + margin
    side = width - _LEFT_MARGIN - margin
    top = 0.2 + 0.125 * len(wrap_caption(history, width - 0.2)) + (0.3 if title else 0)
    bottom = margin + _COLOUR_BAR_HEIGHT
    return make_axes_with_margins(
        width, top + side + bottom, left=_LEFT_MARGIN, right=margin, top=top, bottom=bottom
    )


def _draw_distances(ax: Axes, distances: np.ndarray, *, has_own_figure: bool) -> None:
    # Among many texts, a few close pairs would use up the colour scale.
    percentiles = [0.5, 99.5] if len(distances) > _MAX_NAMED_TEXTS else [0, 100]
    low, high = np.nanpercentile(distances, percentiles)
    image = ax.imshow(distances, vmin=low, vmax=high, cmap="cividis", aspect="auto", interpolation="none")
    ax.set_axis_off()
    figure = get_figure(ax)
    place: dict[str, Any] = {"ax": ax, "location": "left", "shrink": 0.5}
    if has_own_figure:
        width, height = figure.get_size_inches()
        bar = figure.add_axes((0.25 / width, 0.42 / height, min(2.5, width - 0.5) / width, 0.1 / height))
        place = {"cax": bar, "orientation": "horizontal"}
    colour_bar = figure.colorbar(image, **place)
    colour_bar.set_label("distance (dark is close)", fontsize=8)
    colour_bar.ax.tick_params(labelsize=_FONTSIZE)
    colour_bar.ax.locator_params(nbins=4)


def _draw_labels(
    ax: Axes, positions: list[float], texts: list[str], colours: list[str], fontsize: float
) -> None:
    """Give the rows and the columns the same labels. As ticks they would take four times as long."""
    figure = get_figure(ax)
    at_row = blended_transform_factory(ax.transAxes, ax.transData)
    at_column = blended_transform_factory(ax.transData, ax.transAxes)
    beside = offset_copy(at_row, figure, x=3, y=-0.33 * fontsize, units="points")
    below = offset_copy(at_column, figure, x=-0.33 * fontsize, y=-3, units="points")
    for position, text, colour in zip(positions, texts, colours):
        style: dict[str, Any] = {"color": colour, "fontsize": fontsize, "clip_on": False}
        ax.add_artist(UnmeasuredText(1, position, text, transform=beside, **style))
        ax.add_artist(
            UnmeasuredText(position, 0, text, transform=below, rotation=-90, rotation_mode="anchor", **style)
        )


@recorded
@styled
def heatmap(
    d: pd.DataFrame,
    *,
    method: str = "ward",
    by: Any = "author",
    order: Any = None,
    meta: pd.DataFrame | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw all distances as a coloured square, with the texts in the dendrogram's order or in a column's.

    Past 100 texts they are sorted by group, and the groups are named.

    Parameters
    ----------
    d : DataFrame
        Distances, from `sl.distances`.
    method : str
        How branches are joined; see `sl.linkage`.
    by : str or labels
        The metadata column that holds the groups, or a label for each text.
    order : str or labels, optional
        A metadata column, such as "year", to sort the texts by. Drift then shows as a dark band along the diagonal.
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

    meta = get_meta_or_blank(d, meta, by=by)
    if order is None and len(d) > _MAX_NAMED_TEXTS:
        order = by
    rows = leaves_list(linkage(d, method=method))
    ordering = name_method(method).description
    if order is not None:
        ranks = rank_values(get_labels(meta, order)).to_numpy()
        rows = rows[np.argsort(ranks[rows], kind="stable")]
        ordering = f"{describe_labels(order)}, and then by {ordering}"
    if len(d) > _MAX_NAMED_TEXTS:  # only groups in a row can be named
        by = order
    group_of, styles = assign_groups(meta, by)
    groups = group_of.to_numpy()
    if len(d) <= _MAX_NAMED_TEXTS:
        names = get_page().name_texts(meta).to_numpy()
        if order is not None:
            steps = get_labels(meta, order).astype(object).fillna("?")
            names = np.array(
                [name if str(step) in name else f"{step}  {name}" for step, name in zip(steps, names)]
            )
        labels = [_Label(position, names[row], groups[row]) for position, row in enumerate(rows)]
    else:
        labels = _label_groups(groups[rows])
    describe(f"We ordered the texts by {ordering}.")

    texts = shorten_apart((label.text for label in labels), get_page().limit_label_length(36))
    n_rows = len(d) if len(d) <= _MAX_NAMED_TEXTS else _MAX_NAMED_GROUPS
    has_own_figure = ax is None
    if ax is None:
        ax = _make_square_axes(n_rows, measure_widest(texts, _FONTSIZE), get_history(d), title)
    fontsize = min(_FONTSIZE, POINTS_PER_INCH * measure_axes_width(ax) / n_rows)
    if fontsize < _MIN_FONTSIZE and get_page().width_cm is not None:
        raise ValueError(
            f"At {get_page().width_cm:g} cm there is no room for the names of the texts. Choose a greater width."
        )

    stride = math.ceil(len(d) / _MAX_CELLS_PER_SIDE)
    shown = rows[::stride]
    distances = check_distances(d)[np.ix_(shown, shown)]
    np.fill_diagonal(distances, np.nan)  # the zeros would use up the colour scale
    _draw_distances(ax, distances, has_own_figure=has_own_figure)
    positions = [label.position / stride for label in labels]
    _draw_labels(ax, positions, texts, [styles[label.group].colour for label in labels], fontsize)

    numbers = pd.DataFrame(np.nan_to_num(distances), index=d.index[shown], columns=d.index[shown])
    caption_width = get_figure(ax).get_figwidth() - 0.2 if has_own_figure else None
    return add_caption_and_numbers(ax, numbers, get_history(d), title, width=caption_width)
