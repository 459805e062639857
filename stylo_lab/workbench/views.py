"""The explorer's views. Each is a few ordinary calls, whose history is the code that the explorer shows."""

from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from .. import plot
from ..core.counts import Counts
from ..core.independence import labels_that_count, works
from ..delta.clustering import cluster
from ..delta.distances import distances
from ..delta.measures import resolve
from ..delta.scoring import Truth, score
from ..exploring.concordance import concordance
from ..exploring.consensus import consensus_network, consensus_tree
from ..exploring.contributions import contributions, distinctive
from ..exploring.projection import mds, pca

OWN_MEASURE = "minkowski (scaling, p)"
State = dict[str, Any]  # the value of each control


class View(NamedTuple):
    draw: Callable[[Any, State], Any]
    controls: tuple[str, ...]
    needs_text: bool = False


def _measure(state: State) -> dict[str, Any]:
    stages = {stage: state[stage] for stage in ("scaling", "transform")}
    if state["measure"] == OWN_MEASURE:
        return stages | {"metric": "minkowski", "p": state["p"]}
    named = resolve(state["measure"])
    return {"measure": state["measure"]} | {
        stage: value for stage, value in stages.items() if value != getattr(named, stage)
    }


def _distances(counts: Counts, state: State) -> pd.DataFrame:
    return distances(counts, n_mfw=state["n_mfw"], **_measure(state))


def _tenths(state: State) -> list[int]:
    return sorted({max(2, state["n_mfw"] * tenth // 10) for tenth in range(1, 11)})


def _dendrogram(counts: Counts, state: State) -> Any:
    d, options = _distances(counts, state), {"method": state["method"], "by": state["by"]}
    try:
        Truth(labels_that_count(counts.meta, state["by"]), works(counts.meta))
    except ValueError:  # too few works, or copies under two authors: the tree is what shows that
        return plot.dendrogram(d, **options)
    return plot.dendrogram(d, scores=score(d, cluster(d, **options), by=state["by"]), **options)


def _consensus_tree(counts: Counts, state: State) -> Any:
    tree = consensus_tree(counts, n_mfw=_tenths(state), method=state["method"], **_measure(state))
    return plot.consensus_tree(tree, by=state["by"])


def _network(counts: Counts, state: State) -> Any:
    return plot.network(consensus_network(counts, n_mfw=_tenths(state), **_measure(state)), by=state["by"])


def _pca(counts: Counts, state: State) -> Any:
    result = pca(counts, n_mfw=state["n_mfw"], scaling=state["scaling"], transform=state["transform"])
    return plot.projection(result, by=state["by"], loadings=20)


def _mds(counts: Counts, state: State) -> Any:
    return plot.projection(mds(_distances(counts, state)), by=state["by"])


def _heat_map(counts: Counts, state: State) -> Any:
    return plot.heatmap(_distances(counts, state), method=state["method"], by=state["by"])


def _pair(counts: Counts, state: State) -> pd.DataFrame:
    return contributions(counts, state["first"], state["second"], n_mfw=state["n_mfw"], **_measure(state))


def _group(counts: Counts, state: State) -> Any:
    name, value = state["group"] or (state["by"], "")
    return plot.contributions(distinctive(counts, value, by=name, n_mfw=state["n_mfw"]))


_DISTANCE = ("measure", "n_mfw", "scaling", "transform", "p")
VIEWS = {
    "dendrogram": View(_dendrogram, (*_DISTANCE, "method", "by")),
    "consensus tree": View(_consensus_tree, (*_DISTANCE, "method", "by")),
    "consensus network": View(_network, (*_DISTANCE, "by")),
    "PCA": View(_pca, ("n_mfw", "scaling", "transform", "by")),
    "MDS": View(_mds, (*_DISTANCE, "by")),
    "heat map": View(_heat_map, (*_DISTANCE, "method", "by")),
    "why two texts are close": View(
        lambda counts, state: plot.contributions(_pair(counts, state), shared=True),
        (*_DISTANCE, "first", "second"),
    ),
    "why two texts differ": View(
        lambda counts, state: plot.contributions(_pair(counts, state)), (*_DISTANCE, "first", "second")
    ),
    "what sets a group apart": View(_group, ("n_mfw", "group")),
    "concordance": View(lambda corpus, state: concordance(corpus, state["word"]), ("word",), needs_text=True),
}
