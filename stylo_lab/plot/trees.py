"""Dendrograms and consensus trees."""

import heapq
from collections import Counter, defaultdict
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.markers import MarkerStyle
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import IdentityTransform, offset_copy

from ..consensus import Node, Tree, tree_from
from .style import GREY, MARKERS, figure_of, finish, groups, inches, shorten, styled

_ROW_INCHES = 0.135
_FONT = 7.5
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
    """Text that starts at its position needs no measuring, which was half of the time to draw a tree."""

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


def _downwards(root: Node, opened: set[Node] | None = None) -> list[Node]:
    """Parents before children, top row first."""
    nodes, pending = [], [root]
    while pending:
        nodes.append(pending.pop())
        if opened is None or nodes[-1] in opened:
            pending += reversed(nodes[-1].children)
    return nodes


def _opened(root: Node, rows: int) -> set[Node]:
    """Split the highest branches until the rows are used up."""
    opened, closed, used = set(), [(-root.height, 0, root)], 1
    arrivals = iter(range(1, 2**62))
    while closed:
        node = heapq.heappop(closed)[2]
        if node.children and (node is root or used + len(node.children) - 1 <= rows):
            opened.add(node)
            used += len(node.children) - 1
            for child in node.children:
                heapq.heappush(closed, (-child.height, next(arrivals), child))
    return opened


def _row(node: Node, group_of: dict[str, str]) -> tuple[str, str | None]:
    """The label of a leaf or a folded branch, and its group if it has just one."""
    if node.name is not None:
        name, group = str(node.name), group_of[node.name]
        says_group = group == "unknown" or group.casefold() in name.casefold()
        return shorten(name) + ("" if says_group else f"  ({shorten(group, 30)})"), group
    members = Counter(group_of[leaf.name] for leaf in _downwards(node) if leaf.name is not None)
    named = ", ".join(f"{shorten(group, 20)} {size}" for group, size in members.most_common(2))
    more = f", {len(members) - 2} more" if len(members) > 2 else ""
    return f"{members.total():,} texts: {named}{more}", next(iter(members)) if len(members) == 1 else None


def _fold_loose_leaves(root: Node, rows: int) -> Node:
    """A consensus tree may leave hundreds of texts at its root: keep the largest branches, and fold the rest."""
    if len(root.children) <= rows:
        return root
    by_size = sorted(root.children, key=lambda child: -len(_downwards(child)))
    return Node(None, [*by_size[: rows - 1], Node(None, by_size[rows - 1 :])], root.height)


def _draw(
    tree: Tree, by: Any, rows: int | None, ax: Axes | None, title: str | None, side: float
) -> tuple[Axes, list]:
    labels, looks = groups(tree.meta, by)
    group_of = labels.to_dict()
    n = len(group_of)
    if rows is None and ax is not None:
        rows = max(2, int(0.85 * ax.get_position().height * figure_of(ax).get_figheight() / 0.11))
    rows = rows or (n if n <= _ALL_LEAVES_UP_TO else _SUMMARY_ROWS)
    root = _fold_loose_leaves(tree.root, rows)
    opened = _opened(root, rows)
    nodes = _downwards(root, opened)
    ends = {node: _row(node, group_of) for node in nodes if node not in opened}
    y: dict[Node, float] = {node: row for row, node in enumerate(ends)}
    group = {node: end[1] for node, end in ends.items()}
    x = {node: node.height if node in opened else 0 for node in nodes}
    lines, owners = [], []
    for node in reversed(nodes):
        if node in opened:
            first, last = node.children[0], node.children[-1]
            y[node] = (y[first] + y[last]) / 2
            group[node] = group[first] if len({group[child] for child in node.children}) == 1 else None
            lines += [
                [(x[node], y[first]), (x[node], y[last])],
                *([(x[node], y[c]), (x[c], y[c])] for c in node.children),
            ]
            owners += [group[node], *(group[child] for child in node.children)]

    def colour(name: str | None) -> str:
        return GREY if name is None else looks[name].colour

    tree_inches = 0.0
    if ax is None:  # margins by hand: a layout engine would measure every label again at each slider step
        tree_inches, top, bottom = 4.4, 0.75 if title else 0.55, 0.5
        label_inches = 0.3 + 1.05 * max(inches(label, _FONT) for label, _ in ends.values())
        width, body = 0.3 + tree_inches + label_inches + side, max(2.0, _ROW_INCHES * len(ends))
        height = body + top + bottom
        figure = plt.figure(figsize=(width, height), layout="none")
        ax = figure.add_axes((0.3 / width, bottom / height, tree_inches / width, body / height))
        tree_inches += label_inches - 0.3
    strokes = defaultdict(list)  # one path for each colour draws far sooner than one for each line
    for line, owner in zip(lines, owners):
        strokes[colour(owner)] += [*line, (np.nan, np.nan)]
    ax.add_collection(
        LineCollection(list(strokes.values()), colors=list(strokes), linewidths=1.1, capstyle="projecting"),
        autolim=False,
    )
    shapes = [_SHAPES["o" if name is None else looks[name].marker] for _, name in ends.values()]
    beside = offset_copy(ax.transData, figure_of(ax), x=5, units="points")
    marks = PathCollection(
        shapes, [22], offsets=[(0, y[node]) for node in ends], offset_transform=beside, clip_on=False
    )
    marks.set(
        transform=IdentityTransform(), facecolor=[colour(name) for _, name in ends.values()], linewidth=0
    )
    ax.add_collection(marks, autolim=False)
    font = FontProperties(size=_FONT)
    after = offset_copy(ax.transData, figure_of(ax), x=11, y=-0.33 * _FONT, units="points")
    for node, (label, name) in ends.items():
        ax.add_artist(
            _LeafLabel(
                0, y[node], label, color=colour(name), fontproperties=font, transform=after, clip_on=False
            )
        )
    ax.set(xlim=(max(x.values()) * 1.03 or 1, 0), ylim=(len(ends) - 0.3, -0.7))
    ax.yaxis.set_visible(False)
    ax.spines["left"].set_visible(False)
    number = {node: position for position, node in enumerate(nodes)}
    parent = {child: number[node] for node in opened for child in node.children}
    records = [(number[n], parent.get(n), n.name or ends.get(n, [""])[0], n.height, n.support) for n in nodes]
    numbers = pd.DataFrame(records, columns=["node", "parent", "text", "height", "support"]).dropna(
        axis=1, how="all"
    )
    finish(ax, numbers, tree.settings, title, tree_inches)
    return ax, [(node, x[node], y[node]) for node in nodes if node in opened]


@styled
def dendrogram(
    d: pd.DataFrame,
    *,
    method: str = "ward",
    by: Any = "author",
    scores: pd.Series | None = None,
    rows: int | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The merge tree, coloured by a metadata column, with `scores` from `sl.score` beside it.

    rows: fold branches to fit this many rows. By default up to 300 texts are listed, and more fold to 60.
    """
    own_figure = ax is None
    ax, _ = _draw(tree_from(d, method), by, rows, ax, title, side=0 if scores is None else 1.5)
    ax.xaxis.set_major_locator(MaxNLocator(5))
    ax.set_xlabel("distance at which branches join")
    if scores is not None:
        lines = [
            f"{_SCORE_NAMES[name]}\n{value:.{0 if name == 'errors' else 3}f}"
            for name, value in scores.items()
        ]
        figure = figure_of(ax)
        place = (1 - 1.35 / figure.get_figwidth(), ax.get_position().y1) if own_figure else (0.02, 0.98)
        frame = figure.transFigure if own_figure else ax.transAxes
        box = {"boxstyle": "square,pad=0.5", "facecolor": "#F2F2F2", "linewidth": 0}
        ax.text(place[0], place[1], "\n\n".join(lines), transform=frame, va="top", fontsize=8, bbox=box)
    return ax


@styled
def consensus_tree(
    tree: Tree,
    *,
    by: Any = "author",
    rows: int | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The tree from `sl.consensus_tree`. Branch lengths mean nothing; the numbers are support."""
    if not isinstance(tree, Tree):
        raise TypeError("Expected the result of sl.consensus_tree(counts).")
    ax, forks = _draw(tree, by, rows, ax, title, side=0)
    for node, x, y in forks:
        if node.support is not None:
            ax.annotate(
                f"{node.support * 100:.0f}",
                (x, y),
                (-1.5, 1),
                textcoords="offset points",
                ha="right",
                va="bottom",
                fontsize=6,
            )
    ax.set(xticks=[], xlabel="numbers: % of the trees that hold the group")
    ax.spines["bottom"].set_visible(False)
    return ax
