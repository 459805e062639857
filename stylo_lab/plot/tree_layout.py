"""Where each node of a tree goes, and which branches fold when there are too many texts."""

import heapq
import itertools
from collections import Counter
from collections.abc import Iterator

import pandas as pd

from ..exploring.consensus import Node
from .style import shorten

Point = tuple[float, float]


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
    arrivals = itertools.count(1)
    while closed:
        node = heapq.heappop(closed)[2]
        if node.children and (node is root or used + len(node.children) - 1 <= rows):
            opened.add(node)
            used += len(node.children) - 1
            for child in node.children:
                heapq.heappush(closed, (-child.height, next(arrivals), child))
    return opened


def _row(node: Node, group_of: dict[str, str], names: dict[str, str]) -> tuple[str, str | None]:
    """The label of a leaf or a folded branch, and its group if it has just one."""
    if node.name is not None:
        name, group = str(names[node.name]), group_of[node.name]
        says_group = group == "unknown" or group.casefold() in name.casefold()
        return shorten(name) + ("" if says_group else f"  ({shorten(group, 30)})"), group
    members = Counter(group_of[leaf.name] for leaf in _downwards(node) if leaf.name is not None)
    named = ", ".join(f"{shorten(group, 20)} ({size})" for group, size in members.most_common(2))
    more = f", {len(members) - 2} more" if len(members) > 2 else ""
    more += "" if node.support is None else f"; support {node.support:.0%}"
    return f"{members.total():,} texts: {named}{more}", next(iter(members)) if len(members) == 1 else None


def _fold_loose_leaves(root: Node, rows: int) -> Node:
    """A consensus tree may leave hundreds of texts at its root: keep the largest branches, and fold the rest."""
    if len(root.children) <= rows:
        return root
    by_size = sorted(root.children, key=lambda child: -len(_downwards(child)))
    return Node(None, [*by_size[: rows - 1], Node(None, by_size[rows - 1 :])], root.height)


class Layout:
    """`labels` has a row for each leaf or folded branch, `forks` the other nodes, and `place` all their positions.

    `group` is the one group that all texts under a node share, or None.
    """

    def __init__(self, root: Node, group_of: dict[str, str], names: dict[str, str], rows: int) -> None:
        root = _fold_loose_leaves(root, rows)
        opened = _opened(root, rows)
        self.nodes = _downwards(root, opened)
        self.forks = [node for node in self.nodes if node in opened]
        ends = {node: _row(node, group_of, names) for node in self.nodes if node not in opened}
        self.labels = {node: label for node, (label, _) in ends.items()}
        self.group = {node: group for node, (_, group) in ends.items()}
        self.place: dict[Node, Point] = {node: (0, row) for row, node in enumerate(ends)}
        for node in reversed(self.forks):
            first, last = node.children[0], node.children[-1]
            self.place[node] = (node.height, (self.place[first][1] + self.place[last][1]) / 2)
            mixed = len({self.group[child] for child in node.children}) > 1
            self.group[node] = None if mixed else self.group[first]

    def lines(self) -> Iterator[tuple[Point, Point, str | None]]:
        for node in self.forks:
            x = node.height
            yield (
                (x, self.place[node.children[0]][1]),
                (x, self.place[node.children[-1]][1]),
                self.group[node],
            )
            for child in node.children:
                yield (x, self.place[child][1]), self.place[child], self.group[child]

    def numbers(self) -> pd.DataFrame:
        number = {node: position for position, node in enumerate(self.nodes)}
        parent = {child: number[node] for node in self.forks for child in node.children}
        rows = [
            (number[n], parent.get(n), n.name or self.labels.get(n, ""), n.height, n.support)
            for n in self.nodes
        ]
        return pd.DataFrame(rows, columns=["node", "parent", "text", "height", "support"]).dropna(
            axis=1, how="all"
        )
