"""Dendrograms and consensus trees."""

import textwrap
from collections import defaultdict
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.markers import MarkerStyle
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator, MaxNLocator
from matplotlib.transforms import IdentityTransform, offset_copy

from ..core.counts import described
from ..core.recording import recorded
from ..exploring.consensus import Tree, tree_from
from .page import page
from .style import GREY, MARKERS, Look, caption_lines, figure_of, finish, groups, inches, shorten, styled
from .tree_layout import Layout

_ROW_INCHES = 0.135
_FONT = 7.5
_SMALLEST_FONT = 4.5
_TREE_INCHES = 4.4
_ALL_LEAVES_UP_TO = 300
_SUMMARY_ROWS = 60
_SCORE_NAMES = {
    "ari": "adjusted Rand index",
    "errors": "clustering errors",
    "separation": "separation",
    "accuracy": "nearest-neighbour\naccuracy",
}
_SHAPES = {m: MarkerStyle(m).get_path().transformed(MarkerStyle(m).get_transform()) for m in (*MARKERS, "*")}


class _LeafLabel(Text):
    """Text that starts at its position needs no measuring. A plain Text adds a quarter to each slider step."""

    def draw(self, renderer: Any) -> None:
        as_made = (self.get_horizontalalignment(), self.get_verticalalignment()) == ("left", "baseline")
        if not (as_made and self.get_visible() and self.get_text().isprintable()) or self.get_bbox_patch():
            return super().draw(renderer)
        x, y = self.get_transform().transform(self.get_position())
        y = renderer.get_canvas_width_height()[1] - y if renderer.flipy() else y
        pen = renderer.new_gc()
        pen.set_foreground(self.get_color())
        renderer.draw_text(pen, x, y, self.get_text(), self.get_fontproperties(), self.get_rotation())
        pen.restore()


def _own_axes(n_rows: int, width: float, top: float, side: float, below: float) -> Axes:
    """Margins by hand: a layout engine would measure every label again at each slider step."""
    margin, body, bottom = 0.12 if page().narrow else 0.3, max(2.0, _ROW_INCHES * n_rows), 0.5 + below
    height = body + top + bottom
    figure = plt.figure(figsize=(width, height), layout="none")
    return figure.add_axes((margin / width, bottom / height, 1 - (margin + side) / width, body / height))


def _draw(
    tree: Tree, by: Any, rows: int | None, ax: Axes | None, title: str | None, side: float, below: float = 0
) -> tuple[Axes, Layout]:
    labels, looks = groups(tree.meta, by)
    fitting = len(labels) if len(labels) <= _ALL_LEAVES_UP_TO else _SUMMARY_ROWS
    points = np.inf if ax is None else 0.8 * 72 * ax.get_position().height * figure_of(ax).get_figheight()
    rows = rows or max(2, int(min(fitting, points / _SMALLEST_FONT)))
    layout = Layout(tree.root, labels.to_dict(), page().names(tree.meta).to_dict(), rows)
    size = min(7 if page().narrow else _FONT, points / len(layout.labels))
    if width_cm := page().width_cm:  # the tree keeps a third of the page
        layout.labels = {
            node: shorten(label, int(4.3 * width_cm - 17 * side)) for node, label in layout.labels.items()
        }
    label_inches = 0.3 + 1.05 * max(inches(label, size) for label in layout.labels.values())
    if ax is None:
        whole = page().inches or 0.3 + _TREE_INCHES + label_inches + side
        top = 0.2 + 0.125 * len(caption_lines(tree.history, whole - side - 0.6)) + 0.3 * bool(title)
        ax = _own_axes(len(layout.labels), whole, max(top, 0.55 * page().caption), side, below)
    figure = figure_of(ax)
    look_of: dict[Any, Look] = {**looks}
    look_of[None] = Look(GREY, "o")

    strokes: dict[str, list] = defaultdict(
        list
    )  # one path for each colour draws far sooner than one for each line
    for start, end, group in layout.lines():
        strokes[look_of[group].colour] += [start, end, (np.nan, np.nan)]
    lines = LineCollection(
        list(strokes.values()), colors=list(strokes), linewidths=1.1, capstyle="projecting"
    )
    ax.add_collection(lines, autolim=False)

    colours, markers = zip(*(look_of[layout.group[node]] for node in layout.labels))
    places = [layout.place[node] for node in layout.labels]
    beside = offset_copy(ax.transData, figure, x=5, units="points")
    marks = PathCollection(
        [_SHAPES[m] for m in markers], [0.4 * size**2], offsets=places, offset_transform=beside
    )
    marks.set(transform=IdentityTransform(), facecolor=colours, linewidth=0)
    ax.add_collection(marks, autolim=False)
    font, after = (
        FontProperties(size=size),
        offset_copy(ax.transData, figure, x=11, y=-0.33 * size, units="points"),
    )
    for (x, y), label, colour in zip(places, layout.labels.values(), colours):
        ax.add_artist(
            _LeafLabel(x, y, label, color=colour, fontproperties=font, transform=after, clip_on=False)
        )

    # The labels stand inside the axes, to the right of zero, so that no figure can clip them.
    width = ax.get_position().width * figure.get_figwidth()
    reach = 1.03 * max(node.height for node in layout.forks) or 1
    ax.set(
        xlim=(reach, -reach * label_inches / max(width - label_inches, 0.15 * width)),
        ylim=(len(places) - 0.3, -0.7),
    )
    ax.spines["bottom"].set_bounds(0, reach)
    ax.spines[["left", "top", "right"]].set_visible(False)
    ax.yaxis.set_visible(False)
    return finish(ax, layout.numbers(), tree.history, title, width - 0.3), layout


@recorded
@styled
def dendrogram(
    d: pd.DataFrame,
    *,
    method: str = "ward",
    by: Any = "author",
    meta: pd.DataFrame | None = None,
    scores: pd.Series | None = None,
    rows: int | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the texts as a tree. Those that join far to the right are alike.

    Parameters
    ----------
    d : DataFrame
        Distances, from `sl.distances`.
    method : str
        How branches are joined; see `sl.linkage`.
    by : str or labels
        The metadata column to colour by, or a label for each text.
    meta : DataFrame, optional
        Metadata by text name, in place of what came with the input. Texts without any are drawn in black.
    scores : Series, optional
        The result of `sl.score`, to print beside the tree.
    rows : int, optional
        Fold branches to fit this many rows. By default up to 300 texts are listed, and more fold to 60.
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
    Evert et al. (2017), Understanding and explaining Delta measures for authorship attribution, Fig. 3.

    Examples
    --------
    >>> d = sl.distances(sl.load_counts("irish"))
    >>> ax = sl.plot.dendrogram(d, method="ward.D", by="genre")
    """
    own_figure = ax is None
    beside = own_figure and not page().narrow and scores is not None
    below = 0.3 * (own_figure and page().narrow and scores is not None)
    ax, _ = _draw(tree_from(d, method, meta, by), by, rows, ax, title, 1.5 * beside, below)
    figure, (reach, end) = figure_of(ax), ax.get_xlim()
    tree_inches = ax.get_position().width * figure.get_figwidth() * reach / (reach - end)
    ticks = MaxNLocator(int(np.clip(tree_inches / 0.6, 1, 4)), min_n_ticks=1).tick_values(0, reach)
    inside = [x for x in ticks if 0 <= x <= reach]
    ax.xaxis.set_major_locator(FixedLocator(inside if inside[1:] else [0, float(f"{0.94 * reach:.2g}")]))
    ax.set_xlabel("distance at which branches join", loc="left")
    if scores is None:
        return ax
    values = {
        _SCORE_NAMES[name]: f"{value:z.{0 if name == 'errors' else 3}f}" for name, value in scores.items()
    }
    if below:
        line = ", ".join(f"{name} {value}".replace("\n", " ") for name, value in values.items())
        figure.text(
            0.03,
            0.04 / figure.get_figheight(),
            textwrap.fill(line, int(17 * figure.get_figwidth())),
            va="bottom",
            fontsize=7,
        )
        return ax
    place = (1 - 1.35 / figure.get_figwidth(), ax.get_position().y1) if beside else (0.02, 0.98)
    box = {"boxstyle": "square,pad=0.5", "facecolor": "#F2F2F2", "linewidth": 0}
    lines = "\n\n".join(f"{name}\n{value}" for name, value in values.items())
    ax.text(
        place[0],
        place[1],
        lines,
        transform=figure.transFigure if beside else ax.transAxes,
        va="top",
        fontsize=8,
        bbox=box,
    )
    return ax


@recorded
@styled
def consensus_tree(
    tree: Tree,
    *,
    by: Any = "author",
    meta: pd.DataFrame | None = None,
    rows: int | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a consensus tree. Branch lengths mean nothing; the numbers are support.

    Parameters
    ----------
    tree : Tree
        From `sl.consensus_tree`.
    by : str or labels
        The metadata column to colour by, or a label for each text.
    meta : DataFrame, optional
        Metadata by text name, in place of what came with the input. Texts without any are drawn in black.
    rows : int, optional
        Fold branches to fit this many rows. By default up to 300 texts are listed, and more fold to 60.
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
    >>> ax = sl.plot.consensus_tree(sl.consensus_tree(sl.load_counts("irish")))
    """
    if not isinstance(tree, Tree):
        raise TypeError("Expected the result of sl.consensus_tree(counts).")
    ax, layout = _draw(described(tree, meta), by, rows, ax, title, side=0)
    for node in layout.forks:
        if node.support is not None:
            ax.annotate(
                f"{node.support * 100:.0f}",
                layout.place[node],
                (-1.5, 1),
                textcoords="offset points",
                ha="right",
                va="bottom",
                fontsize=6,
            )
    ax.set_xticks([])
    ax.set_xlabel("numbers: % of the trees that hold the group", loc="left", fontsize=8)
    ax.spines["bottom"].set_visible(False)
    return ax
