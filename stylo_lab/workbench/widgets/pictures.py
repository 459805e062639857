"""The explorer's pictures. Each is a few ordinary calls, whose history is the code that the explorer shows."""

import inspect
from typing import Any

import pandas as pd

from ... import plot
from ...core.corpus import Corpus
from ...core.counts import Counts
from ...core.independence import get_independent_labels, get_independent_units
from ...core.wording import format_share, join_with_and
from ...delta.clustering import cluster
from ...delta.distances import distances
from ...delta.scoring import Scorer, score
from ...exploring.concordance import concordance
from ...exploring.consensus import consensus_network, consensus_tree
from ...exploring.contributions import contributions, distinctive
from ...exploring.projection import mds, pca
from ...inference.variation import divide_variation, list_factors, summarize_factors
from ...plot.colours import is_ordered

TWO_TEXTS = "these two texts"
_LINES_ON_A_PAGE = 50
_MUCH = 0.1  # of the variation
_SCORES_HELP = """Adjusted Rand index: how well the branches match the groups; 1 is perfectly, and 0 is chance.
Clustering errors: how often a branch holds a further group besides its first.
Separation: how much further apart texts of two groups are than texts of one, in standard deviations.
Nearest-neighbour accuracy: the share of the texts whose nearest other work is of their own group.
Where the groups are not authors, texts by one author are never compared."""
Options = dict[str, Any]  # those of sl.distances


def list_sizes(n_mfw: int) -> list[int]:
    """Return the ten numbers of features that a consensus is taken over."""
    return sorted({max(2, n_mfw * tenth // 10) for tenth in range(1, 11)})


def _can_score(counts: Counts, by: str) -> bool:
    try:
        Scorer(get_independent_labels(counts.meta, by), get_independent_units(counts.meta, by))
    except ValueError:  # too few works, or copies under two authors: the tree is what shows that
        return False
    return True


def _warn_of_factor(d: pd.DataFrame, meta: pd.DataFrame) -> str:
    """Say so if something else than the author accounts for much of the distances. It opens with a space."""
    columns = list_factors(meta)
    author = ("author",) if "author" in columns else ()
    largest = _MUCH
    warning = ""
    for column in (column for column in columns if column != "author"):
        try:
            table = divide_variation(d, meta, (*author, column), permutations=0, seed=0)
        except ValueError:  # too few texts have both
            continue
        if table["alone"][column] >= largest:
            largest = table["alone"][column]
            warning = f" {summarize_factors(table)}"
            if not table["note"].any():
                warning += f" So the tree shows {column} too, unless that is taken out of the distances."
    return warning


def draw_dendrogram(counts: Counts, n_mfw: int, distance: Options, method: str, by: str) -> Any:
    d = distances(counts, n_mfw=n_mfw, **distance)
    reading = f"Texts that join far to the right are alike.{_warn_of_factor(d, counts.meta)}"
    if is_ordered(counts.meta[by]) or not _can_score(counts, by):
        return reading, plot.dendrogram(d, method=method, by=by)
    scores = score(d, cluster(d, method=method, by=by), by=by)
    accuracy = format_share(scores["accuracy"])
    sentence = f"Of the texts whose {by} has other works, {accuracy} are nearest to one of those."
    if get_independent_units(counts.meta, by).name == "author":
        sentence = (
            f"Among the works of other authors, {accuracy} of the texts are nearest to one of their own {by}."
        )
    return f"{sentence} {reading}", plot.dendrogram(d, scores=scores, method=method, by=by), _SCORES_HELP


def draw_consensus_tree(counts: Counts, n_mfw: int, distance: Options, method: str, by: str) -> Any:
    tree = consensus_tree(counts, n_mfw=list_sizes(n_mfw), method=method, **distance)
    n_trees = tree.history.settings["runs"]
    sentence = f"These groups are found in most of {n_trees} trees, with up to {min(n_mfw, counts.n_features):,} features."
    if n_trees < 3:
        sentence = "There are too few features for several trees, so this shows nothing about stability."
    note = "A number shows how stable a group is. It is not the probability that its texts have one author."
    return sentence, plot.consensus_tree(tree, by=by), note


def draw_network(counts: Counts, n_mfw: int, distance: Options, by: str) -> Any:
    network = consensus_network(counts, n_mfw=list_sizes(n_mfw), **distance)
    return (
        "A wide link joins texts that are often near neighbours. The positions mean nothing.",
        plot.network(network, by=by),
    )


def _describe_map(explained: pd.Series) -> str:
    return f"This map shows {format_share(explained.iloc[:2].sum())} of the variation among the texts."


def draw_pca(counts: Counts, n_mfw: int, scaling: str, adjust_for: str, transform: str, by: str) -> Any:
    adjusted: Options = {"adjust_for": adjust_for} if adjust_for else {}
    result = pca(counts, n_mfw=n_mfw, scaling=scaling, transform=transform, **adjusted)
    note = "A word points towards the texts that use it more."
    return _describe_map(result.explained), plot.projection(result, by=by, loadings=20), note


def draw_mds(counts: Counts, n_mfw: int, distance: Options, by: str) -> Any:
    result = mds(distances(counts, n_mfw=n_mfw, **distance))
    return _describe_map(result.explained), plot.projection(result, by=by)


def draw_heat_map(counts: Counts, n_mfw: int, distance: Options, method: str, by: str) -> Any:
    d = distances(counts, n_mfw=n_mfw, **distance)
    if is_ordered(counts.meta[by]):
        sentence = f"The texts are in order of {by}. A dark band along the diagonal is drift, and a dark square a period."
        return sentence, plot.heatmap(d, method=method, by=by, order=by)
    return "A dark square is a group of texts that are alike.", plot.heatmap(d, method=method, by=by)


def _name_first(ax: Any) -> str:
    return join_with_and(f"“{feature}”" for feature in ax.features[:3])


def draw_likeness(counts: Counts, n_mfw: int, distance: Options, first: str, second: str) -> Any:
    ax = plot.contributions(contributions(counts, first, second, n_mfw=n_mfw, **distance), shared=True)
    return f"The two texts depart from the others most alike in {_name_first(ax)}.", ax


def draw_difference(counts: Counts, n_mfw: int, distance: Options, first: str, second: str) -> Any:
    ax = plot.contributions(contributions(counts, first, second, n_mfw=n_mfw, **distance))
    return f"The two texts differ most in {_name_first(ax)}.", ax


def draw_group(counts: Counts, n_mfw: int, group: tuple[str, ...]) -> Any:
    if not group:
        return "No two texts have an author, or any other label, in common."
    column, value = group
    ax = plot.contributions(distinctive(counts, value, by=column, n_mfw=n_mfw))
    return f"This group stands apart most in {_name_first(ax)}.", ax


def list_uses(
    pieces: Corpus, counts: Counts, word: str, within: str, first: str, second: str, page: float
) -> Any:
    if not word.strip():
        return "Type a word, and press Enter."
    page = max(int(page), 1)
    if within == TWO_TEXTS:
        pair = pieces.subset([first, second])
        lines = concordance(pair, word, like=counts, limit=_LINES_ON_A_PAGE // 2, page=page, per_text=True)
        uses = [f"{number:,} in {name}" for name, number in lines.attrs["uses"].items()]
        return f"The uses of “{word}” are {join_with_and(uses)}.", lines
    texts = pieces if len(counts) == len(pieces) else pieces.subset(counts.meta.index)
    lines = concordance(texts, word, like=counts, limit=_LINES_ON_A_PAGE, page=page)
    if lines.empty:
        return (
            f"This page has no lines. “{word}” is used {lines.attrs['total']:,} times; "
            "only whole words are found, and * is no wildcard."
        )
    return (
        f"These are uses {lines.index[0] + 1:,} to {lines.index[-1] + 1:,} of {lines.attrs['total']:,}.",
        lines,
    )


PICTURES: dict[str, Any] = {
    "dendrogram": draw_dendrogram,
    "consensus tree": draw_consensus_tree,
    "consensus network": draw_network,
    "PCA": draw_pca,
    "MDS": draw_mds,
    "heat map": draw_heat_map,
    "why two texts are close": draw_likeness,
    "why two texts differ": draw_difference,
    "what sets a group apart": draw_group,
    "concordance": list_uses,
}
INPUTS = {name: list(inspect.signature(draw).parameters) for name, draw in PICTURES.items()}
