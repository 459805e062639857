"""Where each node of a tree goes, and which branches fold when there are too many texts."""

import heapq
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from ..exploring.trees import Node
from .colours import UNKNOWN_GROUP
from .text import shorten


class Point(NamedTuple):
    x: float  # the node's height
    y: float  # in rows from the top


class TreeLine(NamedTuple):
    start: Point
    end: Point
    group: str | None


class _QueuedNode(NamedTuple):
    """Sorts the highest node first, and among equals the one that came first."""

    negative_height: float
    arrival: int
    node: Node


def _list_nodes(root: Node, forks: set[Node] | None = None) -> list[Node]:
    """List parents before children, top row first. If `forks` are given, go below those nodes only."""
    nodes = []
    pending = [root]
    while pending:
        node = pending.pop()
        nodes.append(node)
        if forks is None or node in forks:
            pending.extend(reversed(node.children))
    return nodes


def _fold_loose_leaves(root: Node, max_rows: int) -> Node:
    """Keep the root's largest branches and fold the rest, since a consensus tree may leave hundreds there."""
    if len(root.children) <= max_rows:
        return root
    largest_first = sorted(root.children, key=lambda child: len(_list_nodes(child)), reverse=True)
    kept = largest_first[: max_rows - 1]
    folded = Node(children=largest_first[max_rows - 1 :])
    return Node(children=[*kept, folded], height=root.height)


def _choose_forks(root: Node, max_rows: int) -> set[Node]:
    """Choose the nodes whose children are drawn: the highest ones, until the rows are used up."""
    forks = set()
    n_rows = 1
    arrivals = itertools.count()
    queue = [_QueuedNode(-root.height, next(arrivals), root)]
    while queue:
        node = heapq.heappop(queue).node
        n_rows_if_split = n_rows + len(node.children) - 1
        if node.children and (node is root or n_rows_if_split <= max_rows):
            forks.add(node)
            n_rows = n_rows_if_split
            for child in node.children:
                heapq.heappush(queue, _QueuedNode(-child.height, next(arrivals), child))
    return forks


def _label_leaf(name: str, group: str) -> str:
    """Label a text by its name, and by its group unless the name, as it is shown, has the same words."""
    says_group = re.search(rf"(?<![^\W_]){re.escape(group)}(?![^\W_])", shorten(name), re.IGNORECASE)
    # A letter or a small number may be in a name by chance, as in "kennedy_john_f".
    if group == UNKNOWN_GROUP or (says_group and len(group) > 2):
        return str(name)
    return f"{name}  ({shorten(group, 30)})"


def _label_folded_branch(group_sizes: Counter[str], support: float | None) -> str:
    """Label a folded branch by its number of texts and its two largest groups."""
    parts = [f"{shorten(group, 20)} ({size})" for group, size in group_sizes.most_common(2)]
    if len(group_sizes) > 2:
        parts.append(f"{len(group_sizes) - 2} more")
    label = f"{group_sizes.total():,} texts: {', '.join(parts)}"
    if support is not None:
        label += f"; support {support:.0%}"
    return label


def _find_shared_group(groups: list[str | None]) -> str | None:
    """Find the one group that all of these are, or None if they are mixed."""
    if len(set(groups)) == 1:
        return groups[0]
    return None


class TreeLayout:
    """A tree folded to at most `max_rows` rows.

    Attributes
    ----------
    nodes : list of Node
        All that are drawn, parents first.
    forks : list of Node
        Those whose children are drawn. Each of the others, a leaf or a folded branch, has a row.
    labels : dict
        The label of each node that has a row, from the top down.
    positions : dict
        Each node's point.
    groups : dict
        For each node, the one group that all texts under it share, or None.
    """

    def __init__(self, root: Node, group_of: dict[str, str], names: dict[str, str], max_rows: int) -> None:
        root = _fold_loose_leaves(root, max_rows)
        forks = _choose_forks(root, max_rows)
        self.nodes = _list_nodes(root, forks)
        self.forks = [node for node in self.nodes if node in forks]
        self.labels: dict[Node, str] = {}
        self.positions: dict[Node, Point] = {}
        self.groups: dict[Node, str | None] = {}
        for node in self.nodes:
            if node not in forks:
                self._add_row(node, group_of, names)
        for fork in reversed(self.forks):  # children first
            self._add_fork(fork)

    def _add_row(self, node: Node, group_of: dict[str, str], names: dict[str, str]) -> None:
        """Give a leaf or a folded branch the next row."""
        self.positions[node] = Point(0, len(self.labels))
        if node.name is not None:
            self.labels[node] = _label_leaf(str(names[node.name]), group_of[node.name])
            self.groups[node] = group_of[node.name]
        else:
            group_sizes = Counter(group_of[leaf.name] for leaf in _list_nodes(node) if leaf.name is not None)
            self.labels[node] = _label_folded_branch(group_sizes, node.support)
            self.groups[node] = _find_shared_group(list(group_sizes))

    def _add_fork(self, fork: Node) -> None:
        """Put a fork midway between its first and its last child."""
        top = self.positions[fork.children[0]].y
        bottom = self.positions[fork.children[-1]].y
        self.positions[fork] = Point(fork.height, (top + bottom) / 2)
        self.groups[fork] = _find_shared_group([self.groups[child] for child in fork.children])

    def trace_lines(self) -> Iterator[TreeLine]:
        """Yield each fork's vertical line, and the horizontal line from it to each child."""
        for fork in self.forks:
            corners = [Point(fork.height, self.positions[child].y) for child in fork.children]
            yield TreeLine(corners[0], corners[-1], self.groups[fork])
            for corner, child in zip(corners, fork.children):
                yield TreeLine(corner, self.positions[child], self.groups[child])

    def to_frame(self) -> pd.DataFrame:
        """Make a table with a row for each node that is drawn."""
        number_of = {node: number for number, node in enumerate(self.nodes)}
        parent_of = {child: number_of[fork] for fork in self.forks for child in fork.children}
        records = []
        for node in self.nodes:
            text = node.name
            if not text:
                text = self.labels.get(node, "")
            records.append(
                {
                    "node": number_of[node],
                    "parent": parent_of.get(node),
                    "text": text,
                    "height": node.height,
                    "support": node.support,
                }
            )
        return pd.DataFrame(records).dropna(axis=1, how="all")
