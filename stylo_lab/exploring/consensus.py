"""What stays the same across a range of nMFW: the consensus tree and network (Eder 2017)."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..core.counts import Counts
from ..core.history import History, Step
from ..core.parallel import progress
from ..core.recording import note, note_facts, recorded
from ..core.results import history_of, meta_to_draw, with_meta
from ..delta.clustering import in_order, linkage, name_order, tree_of
from ..delta.distances import require_pairs
from ..delta.measures import Measure, resolve
from ..delta.nearest import nearest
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
    groups: pd.DataFrame = field(default_factory=pd.DataFrame)
    history: History = field(default_factory=History)

    @property
    def settings(self) -> dict[str, Any]:
        return self.history.settings

    def __repr__(self) -> str:
        return f"<Tree: {len(self.meta):,} texts, {len(self.groups):,} supported groups>"


def tree_from(d: pd.DataFrame, method: str, meta: Any = None, by: Any = "author") -> Tree:
    merges = linkage(d, method=method)
    nodes = [Node(name) for name in d.index]
    for left, right, height, _ in merges.tolist():
        nodes.append(Node(children=[nodes[int(left)], nodes[int(right)]], height=height))
    history = history_of(d).then(Step("linkage", {"method": method}, settings={"clustering": method}))
    return Tree(nodes[-1], meta_to_draw(d, meta, by=by), history=history)


def _across(counts: Counts, measure: str | None, n_mfw: Any, stages: dict) -> tuple[Measure, list[int]]:
    """Sizes past the vocabulary would repeat a vote, and count once."""
    require_pairs(counts)
    chosen = resolve(measure, **stages)
    widths = sorted({chosen.width(counts, size) for size in as_list(n_mfw)})
    span = f"{widths[0]}-{widths[-1]}" if widths[1:] else widths[0]
    note(**chosen.settings(), n_mfw=span, runs=len(widths))
    note_facts(sizes=widths)
    return chosen, widths


def _as_splits(votes: Counter[int], at_root: Counter[int], n_texts: int, n_runs: int) -> dict[int, int]:
    """Without a root, a group and the rest of the texts are one split. It is listed by the side that trees show."""
    everything, kept = (1 << n_texts) - 1, dict[int, int]()
    for group, times in votes.most_common():
        rest = everything ^ group
        together = times + votes[rest] - at_root[group]
        if rest.bit_count() == 1 or 2 * together <= n_runs or (rest in kept and 2 * times <= n_runs):
            continue
        if all(group & other in (0, group, other) for other in kept):
            kept[group] = together
    return kept


@recorded
def consensus_tree(
    counts: Counts,
    measure: str | None = None,
    *,
    n_mfw: Any = DEFAULT_RANGE,
    method: str = "ward",
    strength: float = 0.5,
    rooted: bool = True,
    **stages: Any,
) -> Tree:
    """Find the groups of texts that most dendrograms agree on, as the number of features varies.

    stylo calls this the bootstrap consensus tree. Support shows stability, and is not the probability of
    common authorship.

    Parameters
    ----------
    counts : Counts
        The table, from `sl.count`, `sl.load_counts` or `sl.read_table`.
    measure : str, optional
        A named measure, such as "burrows". The default is "cosine"; docs/measures.md lists all.
    n_mfw : list of int
        The numbers of features to try. By default 100, 200 and so on up to 1,000.
    method : str
        How each tree joins its branches; see `sl.linkage`. stylo's default is "ward.D".
    strength : float
        The share of the trees that must hold a group, from 0.5 to 1. It is always more than half.
    rooted : bool
        With False, as in stylo, a tree that holds all the other texts together also counts for a group.
    **stages
        `scaling`, `transform`, `metric` and `p`, as in `sl.distances`.

    Returns
    -------
    Tree
        Its `groups` lists each group's texts and support. Draw it with `sl.plot.consensus_tree`.

    References
    ----------
    Eder (2017), Visualization in stylometry: cluster analysis using networks.

    Examples
    --------
    >>> groups = sl.consensus_tree(sl.load_counts("refcor-en")).groups
    >>> ("hardy_jude", "hardy_madding", "hardy_tess") in groups.texts.tolist()
    True
    """
    if not 0.5 <= strength <= 1:
        raise ValueError(f"strength must be between 0.5 and 1, not {strength!r}.")
    (chosen, widths), order = _across(counts, measure, n_mfw, stages), name_order(counts.meta.index)
    names = sorted(counts.meta.index)
    votes: Counter[int] = Counter()  # a group is a number with one bit for each text
    at_root: Counter[int] = Counter()
    n_runs = len(widths)
    for matrix in progress(matrices(counts, chosen, widths), "Comparing", n_runs):
        groups = [1 << text for text in range(len(names))]
        for left, right, _, _ in tree_of(in_order(matrix, order), method):
            groups.append(groups[int(left)] | groups[int(right)])
        votes.update(groups[len(names) : -1])
        if not rooted:  # the two branches of the root are one split, which has had two votes
            at_root.update([groups[int(left)], groups[int(right)]])
    found = votes if rooted else _as_splits(votes, at_root, len(names), n_runs)
    shares = {group: times / n_runs for group, times in found.items()}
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
    note(clustering=method, strength=strength, rooted=None if rooted else False)
    return Tree(top[0], counts.meta, table)


@recorded
def consensus_network(
    counts: Counts, measure: str | None = None, *, n_mfw: Any = DEFAULT_RANGE, **stages: Any
) -> pd.DataFrame:
    """Link each text to its nearest three, over a range of numbers of features.

    At each number, a text gives 3, 2 and 1 votes to its three nearest. A link sums the votes of both its
    ends.

    Parameters
    ----------
    counts : Counts
        The table, from `sl.count`, `sl.load_counts` or `sl.read_table`.
    measure : str, optional
        A named measure, such as "burrows". The default is "cosine"; docs/measures.md lists all.
    n_mfw : list of int
        The numbers of features to try. By default 100, 200 and so on up to 1,000.
    **stages
        `scaling`, `transform`, `metric` and `p`, as in `sl.distances`.

    Returns
    -------
    DataFrame
        The links' weights, texts by texts, for `sl.plot.network` or `sl.write_gephi`.

    References
    ----------
    Eder (2017), Visualization in stylometry: cluster analysis using networks.

    Examples
    --------
    >>> sl.consensus_network(sl.load_counts("refcor-en"))["hardy_tess"].idxmax()[:5]
    'hardy'
    """
    (chosen, widths), order = _across(counts, measure, n_mfw, stages), name_order(counts.meta.index)
    names, places, k = counts.meta.index[order].rename(None), np.argsort(order), min(3, len(counts) - 1)
    votes, in_use = np.zeros((len(names), len(names)), dtype=int), counts.first(widths[-1])
    for width in progress(widths, "Comparing"):
        ends = places[:, None], places[nearest(in_use, chosen, width, k)[0]]
        for pairs in (ends, ends[::-1]):
            votes[pairs] += (3, 2, 1)[:k]
    return with_meta(pd.DataFrame(votes, names, names, copy=False), counts.meta)
