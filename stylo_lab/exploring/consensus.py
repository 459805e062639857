"""What stays the same across a range of nMFW: the consensus tree and network (Eder 2017)."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..core.counts import Counts
from ..core.metadata import carry, meta_of, settings_of
from ..core.parallel import progress
from ..delta.clustering import in_order, linkage, name_order, on_grid, tree_of
from ..delta.measures import require_pairs, resolve
from ..delta.sweeps import as_list, matrices

DEFAULT_RANGE = range(100, 1001, 100)


@dataclass(eq=False)
class Node:
    name: str | None = None
    children: list["Node"] = field(default_factory=list)
    height: float = 0
    support: float | None = None


@dataclass(frozen=True, repr=False, eq=False)
class Tree:
    """`groups` lists each group of a consensus tree: its texts, and the share of trees that have it."""

    root: Node
    meta: pd.DataFrame
    settings: dict[str, Any]
    groups: pd.DataFrame = field(default_factory=pd.DataFrame)

    def __repr__(self) -> str:
        return f"<Tree: {len(self.meta):,} texts, {len(self.groups):,} supported groups>"


def tree_from(d: pd.DataFrame, method: str) -> Tree:
    merges = linkage(d, method=method)
    nodes = [Node(name) for name in d.index]
    for left, right, height, _ in merges.tolist():
        nodes.append(Node(children=[nodes[int(left)], nodes[int(right)]], height=height))
    return Tree(nodes[-1], meta_of(d), settings_of(d) | {"clustering": method})


def _across(
    counts: Counts, measure: str | None, n_mfw: Any, stages: dict
) -> tuple[Iterator[np.ndarray], dict]:
    """The matrices with texts in order of name. Sizes past the vocabulary would repeat a vote, and count once."""
    require_pairs(counts)
    chosen = resolve(measure, **stages)
    widths = sorted({chosen.width(counts, size) for size in as_list(n_mfw)})
    order = name_order(counts.meta.index)
    ordered = (in_order(matrix, order) for matrix in matrices(counts, chosen, widths))
    span = f"{widths[0]}-{widths[-1]}" if widths[1:] else widths[0]
    settings = chosen.settings() | {"n_mfw": span, "runs": len(widths)} | counts.settings
    return progress(ordered, "Comparing", len(widths)), settings


def consensus_tree(
    counts: Counts,
    measure: str | None = None,
    *,
    n_mfw: Any = DEFAULT_RANGE,
    method: str = "ward",
    strength: float = 0.5,
    **stages: Any,
) -> Tree:
    """The groups found in more than half of the dendrograms over `n_mfw`, and in at least `strength` of them.

    This is what stylo calls the bootstrap consensus tree. `stages` are scaling, transform, metric and p.
    """
    if not 0.5 <= strength <= 1:
        raise ValueError(f"strength must be between 0.5 and 1, not {strength!r}.")
    runs, settings = _across(counts, measure, n_mfw, stages)
    names = sorted(counts.meta.index)
    votes: Counter[int] = Counter()  # a group is a number with one bit for each text
    for matrix in runs:
        groups = [1 << text for text in range(len(names))]
        for left, right, _, _ in tree_of(matrix, method):
            groups.append(groups[int(left)] | groups[int(right)])
        votes.update(groups[len(names) : -1])
    shares = {group: times / settings["runs"] for group, times in votes.items()}
    kept = sorted((g for g, share in shares.items() if share > 0.5 and share >= strength), key=int.bit_count)
    top = [Node(name) for name in names]  # the largest group so far around each text
    rows = []
    for group in [*kept, (1 << len(names)) - 1]:
        members = [text for text, bit in enumerate(reversed(f"{group:b}")) if bit == "1"]
        children = list(dict.fromkeys(top[text] for text in members))
        node = Node(None, children, 1 + max(child.height for child in children), shares.get(group))
        for text in members:
            top[text] = node
        rows.append((tuple(names[text] for text in members), node.support))
    table = pd.DataFrame(rows[:-1], columns=["texts", "support"])
    return Tree(top[0], counts.meta, settings | {"clustering": method, "strength": strength}, table)


def consensus_network(
    counts: Counts, measure: str | None = None, *, n_mfw: Any = DEFAULT_RANGE, **stages: Any
) -> pd.DataFrame:
    """Edge weights, texts by texts. At each nMFW a text gives 3, 2 and 1 to its nearest three."""
    runs, settings = _across(counts, measure, n_mfw, stages)
    names = pd.Index(sorted(counts.meta.index))
    votes = np.zeros((len(names), len(names)), dtype=int)
    for matrix in runs:
        grid = on_grid(matrix)
        np.fill_diagonal(grid, np.inf)
        for vote in (3, 2, 1)[: len(names) - 1]:
            nearest = (np.arange(len(names)), grid.argmin(axis=1))
            votes[nearest] += vote
            grid[nearest] = np.inf
    return carry(pd.DataFrame(votes + votes.T, names, names), settings, counts.meta)
