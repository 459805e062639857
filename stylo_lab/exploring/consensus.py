"""What stays the same across a range of nMFW: the consensus tree and network (Eder 2017).

In this file a group of texts is an integer with one bit for each text, in order of name.
"""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from ..core.counts import Counts, override_meta
from ..core.distance_tables import order_by_name, reorder
from ..core.progress import show_progress
from ..core.recording import describe, recorded
from ..core.result_meta import attach_meta
from ..core.wording import pluralize
from ..delta.distances import require_pairs
from ..delta.measures import Measure, resolve_measure
from ..delta.neighbour_search import find_nearest
from ..delta.partitions import build_tree, name_method
from ..delta.phrases import phrase_measure
from ..delta.sweeps import as_list, compute_distances_by_size, resolve_sizes
from .trees import Node, Tree

DEFAULT_RANGE = range(100, 1001, 100)
_LINK_WEIGHTS = (3, 2, 1)  # of the nearest, the second and the third


def _list_sizes(counts: Counts, measure: Measure, n_mfw: Any) -> list[int]:
    """Sizes past the vocabulary would repeat a vote, so they count once."""
    require_pairs(counts)
    return sorted(set(resolve_sizes(counts, measure, as_list(n_mfw))))


def _list_groups(tree: np.ndarray) -> tuple[list[int], list[int]]:
    """Return the groups of a linkage matrix, without single texts and the whole; and the root's two branches."""
    n_texts = len(tree) + 1
    groups = [1 << text for text in range(n_texts)]
    merges = tree[:, :2].astype(int).tolist()
    for left, right in merges:
        groups.append(groups[left] | groups[right])
    return groups[n_texts:-1], [groups[branch] for branch in merges[-1]]


def _count_splits(votes: Counter[int], at_root: Counter[int], n_texts: int, n_runs: int) -> dict[int, int]:
    """Without a root, a group and the rest of the texts are one split. It is listed by the side that trees show."""
    everything = (1 << n_texts) - 1
    splits: dict[int, int] = {}
    for group, n_trees in votes.most_common():
        rest = everything ^ group
        n_with_split = n_trees + votes[rest] - at_root[group]  # the root's two branches have voted twice
        is_trivial = rest.bit_count() == 1
        is_listed = rest in splits and 2 * n_trees <= n_runs
        if is_trivial or is_listed or 2 * n_with_split <= n_runs:
            continue
        if all(group & other in (0, group, other) for other in splits):  # nested or apart
            splits[group] = n_with_split
    return splits


def _assemble_tree(names: list[str], support_of: dict[int, float]) -> tuple[Node, pd.DataFrame]:
    """Nest the groups, from the smallest up. Returns the root, and a table of the groups."""
    everything = (1 << len(names)) - 1
    largest_around = [Node(name) for name in names]
    rows = []
    for group in [*sorted(support_of, key=int.bit_count), everything]:
        members = [text for text, bit in enumerate(reversed(f"{group:b}")) if bit == "1"]
        children = list(dict.fromkeys(largest_around[text] for text in members))
        node = Node(None, children, 1 + max(child.height for child in children), support_of.get(group))
        for text in members:
            largest_around[text] = node
        rows.append((tuple(names[text] for text in members), node.support))
    return largest_around[0], pd.DataFrame(rows[:-1], columns=["texts", "support"])


@recorded
def consensus_tree(
    counts: Counts,
    measure: str | None = None,
    *,
    n_mfw: Any = DEFAULT_RANGE,
    method: str = "ward",
    strength: float = 0.5,
    rooted: bool = True,
    meta: pd.DataFrame | None = None,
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
    meta : DataFrame, optional
        Metadata to use in place of the texts' own.
    **stages
        `scaling`, `adjust_for`, `transform`, `metric` and `p`, as in `sl.distances`.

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
    resolved = resolve_measure(measure, **stages)
    sizes = _list_sizes(counts, resolved, n_mfw)
    counts = override_meta(counts, meta)
    order = order_by_name(counts.meta.index)
    votes: Counter[int] = Counter()
    at_root: Counter[int] = Counter()
    for matrix in show_progress(compute_distances_by_size(counts, resolved, sizes), "Comparing", len(sizes)):
        groups, root_branches = _list_groups(build_tree(reorder(matrix, order), method))
        votes.update(groups)
        at_root.update(root_branches)
    n_trees_with = votes if rooted else _count_splits(votes, at_root, len(counts), len(sizes))
    shares = {group: n_trees / len(sizes) for group, n_trees in n_trees_with.items()}
    supported = {group: share for group, share in shares.items() if share > 0.5 and share >= strength}
    root, table = _assemble_tree(sorted(counts.meta.index), supported)

    phrase = phrase_measure(resolved, counts, sizes=sizes)
    trees = pluralize(len(sizes), "tree")
    kept = "groups" if rooted else "unrooted splits"
    majority = "more than half" if strength == 0.5 else f"{strength:.0%} or more"
    describe(
        f"We built {trees} by {name_method(method).description} from {phrase.description}. "
        f"We kept the {kept} found in {majority} of them.",
        caption=f"{phrase.caption}; {kept} found in {majority} of {trees} by {name_method(method).caption}",
        **phrase.facts,
        runs=len(sizes),
        clustering=method,
        strength=strength,
        rooted=None if rooted else False,
    )
    return Tree(root, counts.meta, table)


@recorded
def consensus_network(
    counts: Counts,
    measure: str | None = None,
    *,
    n_mfw: Any = DEFAULT_RANGE,
    meta: pd.DataFrame | None = None,
    **stages: Any,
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
    meta : DataFrame, optional
        Metadata to use in place of the texts' own.
    **stages
        `scaling`, `adjust_for`, `transform`, `metric` and `p`, as in `sl.distances`.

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
    resolved = resolve_measure(measure, **stages)
    sizes = _list_sizes(counts, resolved, n_mfw)
    counts = override_meta(counts, meta)
    order = order_by_name(counts.meta.index)
    place_of = np.argsort(order)
    weights = _LINK_WEIGHTS[: len(counts) - 1]
    links = np.zeros((len(counts), len(counts)), dtype=int)
    for size in show_progress(sizes, "Comparing"):
        nearest, _ = find_nearest(counts.take_first(size), resolved, len(weights))
        links[place_of[:, None], place_of[nearest]] += weights
        links[place_of[nearest], place_of[:, None]] += weights

    phrase = phrase_measure(resolved, counts, sizes=sizes)
    describe(
        "We linked each text to its three nearest, with weights of 3, 2 and 1 summed over all runs, "
        f"by {phrase.description}.",
        caption=f"{phrase.caption}; {pluralize(len(sizes), 'run')}",
        **phrase.facts,
        runs=len(sizes),
    )
    names = counts.meta.index[order].rename(None)
    return attach_meta(pd.DataFrame(links, names, names, copy=False), counts.meta)
