"""Texts as points: PCA, MDS, networks and other scatter plots."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from ..core.recording import recorded
from ..core.results import history_of, meta_to_draw
from ..exploring.projection import Projection
from .style import (
    GREY,
    Look,
    canvas,
    figure_of,
    finish,
    groups,
    inches,
    shorten,
    side_legend,
    styled,
    visible,
)

_LEGEND_ROWS = 28
_NAMED_UP_TO = 40
_MOST_NODES = 2000
_FONT = 7


def _points(ax: Axes, places: pd.DataFrame, meta: pd.DataFrame, by: Any) -> list[tuple]:
    """Draw the points and their legend, and return the labels that would help."""
    labels, looks = groups(meta, by)
    if len(looks) > _LEGEND_ROWS:
        largest = labels.value_counts().index[: _LEGEND_ROWS - 1]
        rest = f"{len(looks) - len(largest)} more"
        labels = labels.where(labels.isin(largest), rest)
        looks = {name: looks[name] for name in sorted(largest)} | {rest: Look("#BBBBBB", ".")}
    size, many = (30, False) if len(places) <= 300 else (9, True)
    handles = [
        ax.scatter(
            places.loc[labels == name].iloc[:, 0],
            places.loc[labels == name].iloc[:, 1],
            s=size,
            color=colour,
            marker=marker,
            linewidths=0,
            rasterized=many,
            zorder=2 + (marker != "."),
        )
        for name, (colour, marker) in looks.items()
    ]
    side_legend(
        ax,
        handles,
        [shorten(name, 30) for name in looks],
        by if isinstance(by, str) else None,
        markerscale=1 + many,
    )
    if len(places) <= _NAMED_UP_TO:
        return [(shorten(name, 28), x, y, looks[labels[name]].colour) for name, x, y in places.itertuples()]
    if len(looks) <= 12:
        return []
    spread = (places - places.groupby(labels).transform("median")).pow(2).sum(axis=1)
    typical = spread.groupby(labels).idxmin()
    return [
        (shorten(g, 20), *places.loc[name], looks[g].colour)
        for g, name in typical.items()
        if looks[g].marker != "."
    ]


def _place_labels(ax: Axes, labels: Iterable[tuple[str, float, float, str]], points: np.ndarray) -> None:
    """Put each label where it covers no other label and fewest points; leave out one that has no room."""
    figure = figure_of(ax)
    figure.draw_without_rendering()
    scale = 72 / figure.dpi
    frame, dots = np.array(ax.bbox.extents) * scale, ax.transData.transform(points) * scale
    taken = np.empty((0, 4))
    for text, x, y, colour in labels:
        width, height = inches(text, _FONT) * 72 * 1.08 + 3, _FONT + 3
        shifts = [(4, -height / 2), (-width - 3, -height / 2), (-width / 2, 3), (-width / 2, -height - 3)]
        shifts += [(dx, dy) for dy in (2, -height - 2) for dx in (2, -width - 2)]
        free: list[tuple] = []
        for shift in shifts:
            low = ax.transData.transform((x, y)) * scale + shift
            high = low + (width, height)
            inside = (low >= frame[:2]).all() and (high <= frame[2:]).all()
            if inside and not ((low < taken[:, 2:]) & (high > taken[:, :2])).all(axis=1).any():
                free.append(
                    (((dots > low - 1) & (dots < high + 1)).all(axis=1).sum(), len(free), shift, low, high)
                )
        if free:
            *_, shift, low, high = min(free)
            taken = np.vstack([taken, [*low, *high]])
            label = ax.annotate(
                text, (x, y), (shift[0] + 1, shift[1] + 1), textcoords="offset points", va="bottom"
            )
            label.set(fontsize=_FONT, color=colour, in_layout=False, zorder=4)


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
        A heading above the line of settings.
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
    ax = canvas(ax, 8.5, 5.6)
    meta = table if isinstance(by, str) and by in table else meta_to_draw(table, meta, by=by)
    labels = _points(ax, table[[x, y]].astype(float), meta, by)
    ax.set(xlabel=x, ylabel=y)
    ax.margins(0.08)
    finish(ax, table[[x, y]], history_of(table), title)
    _place_labels(ax, labels, table[[x, y]].to_numpy(dtype=float))
    return ax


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
        A heading above the line of settings.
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
    ax = canvas(ax, 8.5, 6)
    places = numbers = result.scores.iloc[:, :2]
    labels = _points(ax, places, meta_to_draw(result.scores, meta, by=by), by)
    if loadings and result.loadings is not None:
        weights = result.loadings.iloc[:, :2]
        # The strongest in each direction, since the strongest overall tend to pile up in one.
        strength = np.hypot(*weights.to_numpy().T)
        sector = np.floor(np.arctan2(*weights.to_numpy().T) / (2 * np.pi) * loadings)
        turn = pd.Series(-strength).groupby(sector).rank(method="first")
        weights = weights.iloc[np.lexsort((-strength, turn))[:loadings]]
        tips = weights * (0.9 * np.abs(places.to_numpy()).max() / strength.max())
        ax.add_collection(
            LineCollection(
                [[(0, 0), tip] for tip in tips.to_numpy()], colors="#CCCCCC", linewidths=0.7, zorder=1
            )
        )
        labels = [(f"“{visible(name)}”", x, y, "black") for name, x, y in tips.itertuples()] + labels
        numbers = pd.concat({"score": places, "loading": weights}, names=["kind", "name"])
    names = [f"{axis} ({share:.1%})" for axis, share in result.explained.items()]
    ax.set(xlabel=names[0], ylabel=names[1])
    ax.margins(0.1)
    finish(ax, numbers, history_of(result.scores), title)
    _place_labels(ax, labels, places.to_numpy())
    return ax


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
        A heading above the line of settings.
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
    import networkx

    if len(weights) > _MOST_NODES:
        raise ValueError(
            f"A network of over {_MOST_NODES:,} texts is too slow to lay out here. Use sl.write_gephi."
        )
    ax = canvas(ax, 8.5, 6.4)
    matrix = weights.to_numpy()
    graph = networkx.from_numpy_array(np.sqrt(matrix / matrix.max()))
    layout = networkx.forceatlas2_layout(
        graph, max_iter=150, strong_gravity=True, gravity=0.05, weight="weight", seed=seed
    )
    places = pd.DataFrame([layout[node] for node in range(len(matrix))], weights.index)
    first, second = np.nonzero(np.triu(matrix))
    strength = matrix[first, second] / matrix.max()
    lines = np.stack([places.to_numpy()[first], places.to_numpy()[second]], axis=1)
    ax.add_collection(
        LineCollection(
            list(lines),
            colors=GREY,
            alpha=0.4 if len(matrix) <= 300 else 0.08,
            linewidths=0.2 + 2 * strength,
            zorder=1,
        )
    )
    labels = _points(ax, places, meta_to_draw(weights, meta, by=by), by)
    ax.margins(0.08)
    ax.set_axis_off()
    edges = {"first": weights.index[first], "second": weights.index[second], "weight": matrix[first, second]}
    finish(ax, pd.DataFrame(edges), history_of(weights), title)
    _place_labels(ax, labels, places.to_numpy())
    return ax
