"""Texts as points: PCA, MDS, networks and other scatter plots."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from ..core.checks import Refusal
from ..core.history import History
from ..core.recording import recorded
from ..core.result_history import get_history
from ..core.result_meta import get_meta_or_blank
from ..exploring.projection import Projection
from .colours import GREY, GroupStyle, assign_groups
from .figures import ensure_axes, make_axes_with_margins
from .margins import add_caption_and_numbers, add_legend, wrap_caption
from .page import get_page
from .point_labels import PointLabel, place_labels
from .style import styled
from .text import format_feature, measure_widest, shorten, shorten_apart

_WIDTH = 8.5  # inches
_MAX_LEGEND_ROWS = 28
_MAX_GROUPS_BY_LEGEND_ALONE = 12  # more are hard to tell apart by colour, so they are named in the plot too
_MAX_NAMED_POINTS = 40
_MAX_UNCROWDED_POINTS = 300
_MAX_NETWORK_NODES = 2000
_MERGED_GROUPS_STYLE = GroupStyle("#BBBBBB", ".")


def _merge_small_groups(
    group_of: pd.Series, styles: dict[str, GroupStyle]
) -> tuple[pd.Series, dict[str, GroupStyle]]:
    """Merge the groups that the legend has no rows for. Returns what `assign_groups` does."""
    largest = group_of.value_counts().index[: _MAX_LEGEND_ROWS - 1]
    merged_name = f"{len(styles) - len(largest)} more"
    kept_styles = {group: styles[group] for group in styles if group in largest}
    kept_styles[merged_name] = _MERGED_GROUPS_STYLE
    return group_of.where(group_of.isin(largest), merged_name), kept_styles


def _label_texts(
    points: pd.DataFrame, meta: pd.DataFrame, group_of: pd.Series, styles: dict[str, GroupStyle]
) -> list[PointLabel]:
    """Make a label for each text."""
    names = get_page().name_texts(meta)
    short_names = shorten_apart(names[points.index], get_page().limit_label_length(60))
    labels = []
    for name, (text, x, y) in zip(short_names, points.itertuples()):
        colour = styles[group_of[text]].colour
        labels.append(PointLabel(name, x, y, colour))
    return labels


def _label_groups(
    points: pd.DataFrame, group_of: pd.Series, styles: dict[str, GroupStyle]
) -> list[PointLabel]:
    """Make a label for each group, at its text that is nearest to the group's median."""
    medians = points.groupby(group_of).transform("median")
    squared_distances = (points - medians).pow(2).sum(axis=1)
    central_texts = squared_distances.groupby(group_of).idxmin()
    labels = []
    for group, text in central_texts.items():
        if styles[group] != _MERGED_GROUPS_STYLE:
            x, y = points.loc[text]
            labels.append(PointLabel(shorten(group, 20), x, y, styles[group].colour))
    return labels


def _ensure_map_axes(
    ax: Axes | None, height: float, meta: pd.DataFrame, by: Any, history: History, title: str | None
) -> Axes:
    """On screen the margins are worked out here, so that a map can follow a slider."""
    if ax is not None or get_page().width_cm is not None:
        return ensure_axes(ax, _WIDTH, height)
    _, styles = assign_groups(meta, by)
    legend_lines = [shorten(group, 30) for group in (*styles, by if isinstance(by, str) else "")]
    right = 0.75 + measure_widest(legend_lines, 8)
    caption_lines = wrap_caption(history, 0.85 * (_WIDTH - 0.8 - right))
    top = 0.2 + 0.125 * len(caption_lines) + (0.3 if title else 0)
    return make_axes_with_margins(_WIDTH, height, left=0.8, right=right, top=top, bottom=0.55)


def _draw_points(ax: Axes, points: pd.DataFrame, meta: pd.DataFrame, by: Any) -> list[PointLabel]:
    """Draw points (texts, 2) and their legend. Returns the labels that would help, for `place_labels`."""
    group_of, styles = assign_groups(meta, by)
    if len(styles) > _MAX_LEGEND_ROWS:
        group_of, styles = _merge_small_groups(group_of, styles)
    is_crowded = len(points) > _MAX_UNCROWDED_POINTS
    coordinates = points.to_numpy()
    groups = group_of[points.index].to_numpy()
    handles = []
    for group, style in styles.items():
        (handle,) = ax.plot(
            *coordinates[groups == group].T,
            linestyle="",
            markersize=3 if is_crowded else 5.5,
            color=style.colour,
            marker=style.marker,
            markeredgewidth=0,
            rasterized=is_crowded,
            zorder=2 if style == _MERGED_GROUPS_STYLE else 3,
        )
        handles.append(handle)
    legend_labels = [shorten(group, 30) for group in styles]
    legend_title = by if isinstance(by, str) else None
    add_legend(ax, handles, legend_labels, legend_title, markerscale=2 if is_crowded else 1)

    if len(points) <= _MAX_NAMED_POINTS:
        return _label_texts(points, meta, group_of, styles)
    if len(styles) > _MAX_GROUPS_BY_LEGEND_ALONE:
        return _label_groups(points, group_of, styles)
    return []


@recorded
@styled
def scatter(
    table: pd.DataFrame,
    x: str,
    y: str,
    *,
    by: Any = "author",
    meta: pd.DataFrame | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw two columns of a table against each other, with a point for each text.

    Parameters
    ----------
    table : DataFrame
        A row for each text.
    x, y : str
        The two columns.
    by : str or labels
        What to colour by: a column of the table or of the metadata, or a label for each text.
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
    >>> ax = sl.plot.scatter(sl.vectors(sl.load_counts("irish"), n_mfw=20), "the", "and")
    """
    table_has_groups = isinstance(by, str) and by in table
    meta = table if table_has_groups else get_meta_or_blank(table, meta, by=by)
    ax = _ensure_map_axes(ax, 5.6, meta, by, get_history(table), title)
    points = table[[x, y]].astype(float)
    labels = _draw_points(ax, points, meta, by)
    ax.set(xlabel=x, ylabel=y)
    ax.margins(0.08)
    add_caption_and_numbers(ax, table[[x, y]], get_history(table), title)
    place_labels(ax, labels, points.to_numpy())
    return ax


def _select_loadings(loadings: pd.DataFrame, n_features: int) -> pd.DataFrame:
    """Select the strongest loadings in each direction, since the strongest overall tend to pile up in one."""
    x, y = loadings.to_numpy().T
    strength = np.hypot(x, y)
    sector = np.floor(np.arctan2(x, y) / (2 * np.pi) * n_features)
    rank_in_sector = pd.Series(strength).groupby(sector).rank(method="first", ascending=False)
    order = np.lexsort((-strength, rank_in_sector))  # by rank, and within a rank by strength
    return loadings.iloc[order[:n_features]]


def _draw_loadings(ax: Axes, loadings: pd.DataFrame, points: pd.DataFrame) -> list[PointLabel]:
    """Draw loadings as rays from the origin, scaled to the points. Returns a label for each tip."""
    longest = np.hypot(loadings.iloc[:, 0], loadings.iloc[:, 1]).max()
    scale = 0.9 * np.abs(points.to_numpy()).max() / longest
    tips = loadings * scale
    rays = [[(0, 0), tip] for tip in tips.to_numpy()]
    ax.add_collection(LineCollection(rays, colors="#CCCCCC", linewidths=0.7, zorder=1))
    return [PointLabel(f"“{format_feature(feature)}”", x, y, "black") for feature, x, y in tips.itertuples()]


@recorded
@styled
def projection(
    result: Projection,
    *,
    by: Any = "author",
    meta: pd.DataFrame | None = None,
    loadings: int = 0,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the first two axes of a PCA or an MDS.

    Parameters
    ----------
    result : Projection
        From `sl.pca` or `sl.mds`.
    by : str or labels
        The metadata column to colour by, or a label for each text.
    meta : DataFrame, optional
        Metadata by text name, in place of what came with the input. Texts without any are drawn in black.
    loadings : int
        For a PCA, how many of the features that weigh most on the axes to draw too.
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
    >>> ax = sl.plot.projection(sl.pca(sl.load_counts("irish"), n_mfw=100), loadings=20)
    """
    if not isinstance(result, Projection) or result.scores.shape[1] < 2:
        raise TypeError("Expected the result of sl.pca(counts) or sl.mds(d), with at least two components.")
    points = result.scores.iloc[:, :2]
    meta = get_meta_or_blank(result.scores, meta, by=by)
    ax = _ensure_map_axes(ax, 6, meta, by, get_history(result.scores), title)
    labels = _draw_points(ax, points, meta, by)

    numbers = points
    feature_labels = []
    if loadings and result.loadings is not None:
        selected = _select_loadings(result.loadings.iloc[:, :2], loadings)
        feature_labels = _draw_loadings(ax, selected, points)
        numbers = pd.concat({"score": points, "loading": selected}, names=["kind", "name"])

    axis_labels = [f"{component} ({share:.1%})" for component, share in result.explained.items()]
    ax.set(xlabel=axis_labels[0], ylabel=axis_labels[1])
    ax.margins(0.1)
    add_caption_and_numbers(ax, numbers, get_history(result.scores), title)
    place_labels(ax, [*labels, *feature_labels], points.to_numpy())
    return ax


def _lay_out_network(weights: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Position the texts by ForceAtlas2. Returns points (texts, 2)."""
    import networkx

    matrix = weights.to_numpy()
    graph = networkx.from_numpy_array(np.sqrt(matrix / matrix.max()))
    position_of = networkx.forceatlas2_layout(
        graph, max_iter=150, strong_gravity=True, gravity=0.05, weight="weight", seed=seed
    )
    return pd.DataFrame([position_of[node] for node in range(len(matrix))], index=weights.index)


def _draw_edges(ax: Axes, weights: pd.DataFrame, points: pd.DataFrame) -> pd.DataFrame:
    """Draw each link, the heavier the wider. Returns a row for each: its two texts and its weight."""
    matrix = weights.to_numpy()
    first, second = np.nonzero(np.triu(matrix))
    edge_weights = matrix[first, second]
    coordinates = points.to_numpy()
    lines = list(zip(coordinates[first], coordinates[second]))
    linewidths = 0.2 + 2 * edge_weights / matrix.max()
    alpha = 0.08 if len(points) > _MAX_UNCROWDED_POINTS else 0.4
    ax.add_collection(LineCollection(lines, colors=GREY, alpha=alpha, linewidths=linewidths, zorder=1))
    return pd.DataFrame(
        {"first": weights.index[first], "second": weights.index[second], "weight": edge_weights}
    )


@recorded
@styled
def network(
    weights: pd.DataFrame,
    *,
    by: Any = "author",
    meta: pd.DataFrame | None = None,
    seed: int = 0,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a consensus network. Only the links carry meaning, not the positions.

    Parameters
    ----------
    weights : DataFrame
        From `sl.consensus_network`, for up to 2,000 texts.
    by : str or labels
        The metadata column to colour by, or a label for each text.
    meta : DataFrame, optional
        Metadata by text name, in place of what came with the input. Texts without any are drawn in black.
    seed : int
        Another seed gives another layout of the same links.
    title : str, optional
        A heading above the caption.
    ax : Axes, optional
        Where to draw, such as one of `sl.plot.panels`. By default, a new figure.

    Returns
    -------
    Axes
        The plot, for `sl.plot.save`, `sl.methods` or Matplotlib's own calls.

    References
    ----------
    The layout is NetworkX's ForceAtlas2.

    Examples
    --------
    >>> ax = sl.plot.network(sl.consensus_network(sl.load_counts("irish")))
    """
    if len(weights) > _MAX_NETWORK_NODES:
        raise Refusal(
            f"A network of over {_MAX_NETWORK_NODES:,} texts is too slow to lay out here.",
            "Use sl.write_gephi.",
        )
    meta = get_meta_or_blank(weights, meta, by=by)
    ax = _ensure_map_axes(ax, 6.4, meta, by, get_history(weights), title)
    points = _lay_out_network(weights, seed)
    edges = _draw_edges(ax, weights, points)
    labels = _draw_points(ax, points, meta, by)
    ax.margins(0.08)
    ax.set_axis_off()
    add_caption_and_numbers(ax, edges, get_history(weights), title)
    place_labels(ax, labels, points.to_numpy())
    return ax
