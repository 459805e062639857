"""Texts as points: PCA, MDS, networks and other scatter plots."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from ..core.recording import recorded
from ..core.results import history_of, meta_to_draw
from ..exploring.projection import Projection
from .page import page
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
        names = page().names(meta)
        return [
            (shorten(names[name], page().room(60)), x, y, looks[labels[name]].colour)
            for name, x, y in places.itertuples()
        ]
    if len(looks) <= 12:
        return []
    spread = (places - places.groupby(labels).transform("median")).pow(2).sum(axis=1)
    typical = spread.groupby(labels).idxmin()
    return [
        (shorten(g, 20), *places.loc[name], looks[g].colour)
        for g, name in typical.items()
        if looks[g].marker != "."
    ]


def _place_labels(ax: Axes, labels: list[tuple], points: np.ndarray, optional: Iterable[tuple] = ()) -> None:
    """Put each label where it covers no other label and fewest points.

    One of `labels` that has no room beside its point goes further off, with a line. An `optional` one is left out.
    """
    figure = figure_of(ax)
    figure.draw_without_rendering()
    scale, size = 72 / figure.dpi, _FONT - page().narrow
    frame, dots = np.array(ax.bbox.extents) * scale, ax.transData.transform(points) * scale
    taken = np.empty((0, 4))
    for number, (text, x, y, colour) in enumerate([*labels, *optional]):
        width, height = inches(text, size) * 72 * 1.08 + 3, size + 3
        spot = ax.transData.transform((x, y)) * scale
        near = [(4, -height / 2), (-width - 3, -height / 2), (-width / 2, 3), (-width / 2, -height - 3)]
        shifts = np.array(near + [(dx, dy) for dy in (2, -height - 2) for dx in (2, -width - 2)])
        if number < len(labels):
            grid = np.stack(
                np.meshgrid(np.arange(frame[0], frame[2], 9), np.arange(frame[1], frame[3], height / 2)), -1
            )
            shifts = np.vstack([shifts, grid.reshape(-1, 2) - spot])
        low, high = spot + shifts, spot + shifts + (width, height)
        free = (low >= frame[:2]).all(axis=1) & (high <= frame[2:]).all(axis=1)
        free &= ~((low[:, None] < taken[:, 2:]) & (high[:, None] > taken[:, :2])).all(axis=2).any(axis=1)
        if not len(choices := np.flatnonzero(free)):
            continue
        away = np.hypot(*(np.clip(spot, low, high) - spot)[choices].T) + 8 * (choices >= 8)
        choices, away = choices[np.argsort(away, kind="stable")[:60]], np.sort(away)[:60]
        covered = ((dots > low[choices, None] - 2) & (dots < high[choices, None] + 2)).all(axis=2).sum(axis=1)
        best = choices[np.argmin(away + 20 * np.minimum(covered, 3))]
        taken = np.vstack([taken, [*low[best], *high[best]]])
        label = ax.annotate(text, (x, y), tuple(shifts[best] + 1), textcoords="offset points", va="bottom")
        label.set(fontsize=size, color=colour, in_layout=False, zorder=4)
        if best >= 8:
            end = ax.transData.inverted().transform(np.clip(spot, low[best] + 1, high[best] - 1) / scale)
            ax.add_artist(Line2D([x, end[0]], [y, end[1]], color=colour, linewidth=0.4, alpha=0.6))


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
    optional = []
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
        optional = [(f"“{visible(name)}”", x, y, "black") for name, x, y in tips.itertuples()]
        numbers = pd.concat({"score": places, "loading": weights}, names=["kind", "name"])
    names = [f"{axis} ({share:.1%})" for axis, share in result.explained.items()]
    ax.set(xlabel=names[0], ylabel=names[1])
    ax.margins(0.1)
    finish(ax, numbers, history_of(result.scores), title)
    _place_labels(ax, labels, places.to_numpy(), optional)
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
