"""A tree of texts, as a dendrogram and a consensus tree both are."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from ..core.history import History, Step
from ..core.result_history import get_history
from ..core.result_meta import get_meta_or_blank
from ..delta.clustering import linkage
from ..delta.partitions import name_method


@dataclass(eq=False)
class Node:
    """A text, which has a name, or a group, which has children."""

    name: str | None = None
    children: list["Node"] = field(default_factory=list)
    height: float = 0
    support: float | None = None


@dataclass(frozen=True, repr=False, eq=False)
class Tree:
    """`groups` lists each group of a consensus tree: its texts, and the share of trees that have it."""

    root: Node
    meta: pd.DataFrame
    groups: pd.DataFrame = field(default_factory=pd.DataFrame)
    history: History = field(default_factory=History)

    @property
    def settings(self) -> dict[str, Any]:
        return self.history.settings

    def __repr__(self) -> str:
        return f"<Tree: {len(self.meta):,} texts, {len(self.groups):,} supported groups>"


def make_tree(d: pd.DataFrame, method: str, meta: Any = None, by: Any = "author") -> Tree:
    """Make the dendrogram of a table of distances."""
    merges = linkage(d, method=method)
    nodes = [Node(name) for name in d.index]
    for left, right, height, _ in merges.tolist():
        nodes.append(Node(children=[nodes[int(left)], nodes[int(right)]], height=height))
    step = Step("linkage", {"method": method}, {"clustering": method}, caption=name_method(method).caption)
    return Tree(nodes[-1], get_meta_or_blank(d, meta, by=by), history=get_history(d).then(step))
