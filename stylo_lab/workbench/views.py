"""The explorer's views. Each is a few ordinary calls, whose history is the code that the explorer shows."""

from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from .. import plot
from ..core.counts import Counts
from ..core.independence import get_independent_labels, get_works
from ..delta.clustering import cluster
from ..delta.distances import distances
from ..delta.measures import resolve_measure
from ..delta.scoring import Scorer, score
from ..exploring.concordance import concordance
from ..exploring.consensus import consensus_network, consensus_tree
from ..exploring.contributions import contributions, distinctive
from ..exploring.projection import mds, pca

OWN_MEASURE = "minkowski (scaling, p)"
TWO_TEXTS, LINES_ON_A_PAGE = "these two texts", 50
State = dict[str, Any]  # the value of each control


class View(NamedTuple):
    """`draw` takes the counts, and the state with the `corpus` behind them under "texts"."""

    draw: Callable[[Any, State], Any]
    controls: tuple[str, ...]
    needs_text: bool = False


def measure_options(state: State) -> dict[str, Any]:
    stages = {stage: state[stage] for stage in ("scaling", "transform")}
    if state["measure"] == OWN_MEASURE:
        return stages | {"metric": "minkowski", "p": state["p"]}
    named = resolve_measure(state["measure"])
    return {"measure": state["measure"]} | {
        stage: value for stage, value in stages.items() if value != getattr(named, stage)
    }


def _distances(counts: Counts, state: State) -> pd.DataFrame:
    return distances(counts, n_mfw=state["n_mfw"], **measure_options(state))


def tenths(n_mfw: int) -> list[int]:
    return sorted({max(2, n_mfw * tenth // 10) for tenth in range(1, 11)})


def _dendrogram(counts: Counts, state: State) -> Any:
    d, options = _distances(counts, state), {"method": state["method"], "by": state["by"]}
    try:
        Scorer(get_independent_labels(counts.meta, state["by"]), get_works(counts.meta))
    except ValueError:  # too few works, or copies under two authors: the tree is what shows that
        return plot.dendrogram(d, **options)
    return plot.dendrogram(d, scores=score(d, cluster(d, **options), by=state["by"]), **options)


def _consensus_tree(counts: Counts, state: State) -> Any:
    tree = consensus_tree(
        counts, n_mfw=tenths(state["n_mfw"]), method=state["method"], **measure_options(state)
    )
    return plot.consensus_tree(tree, by=state["by"])


def _network(counts: Counts, state: State) -> Any:
    return plot.network(
        consensus_network(counts, n_mfw=tenths(state["n_mfw"]), **measure_options(state)), by=state["by"]
    )


def _pca(counts: Counts, state: State) -> Any:
    result = pca(counts, n_mfw=state["n_mfw"], scaling=state["scaling"], transform=state["transform"])
    return plot.projection(result, by=state["by"], loadings=20)


def _mds(counts: Counts, state: State) -> Any:
    return plot.projection(mds(_distances(counts, state)), by=state["by"])


def _heat_map(counts: Counts, state: State) -> Any:
    return plot.heatmap(_distances(counts, state), method=state["method"], by=state["by"])


def _pair(counts: Counts, state: State) -> pd.DataFrame:
    return contributions(
        counts, state["first"], state["second"], n_mfw=state["n_mfw"], **measure_options(state)
    )


def _group(counts: Counts, state: State) -> Any:
    name, value = state["group"] or (state["by"], "")
    return plot.contributions(distinctive(counts, value, by=name, n_mfw=state["n_mfw"]))


def _concordance(counts: Counts, state: State) -> pd.DataFrame | str:
    if not state["word"]:
        return "Type a word, or choose one that the last picture showed."
    names = [state["first"], state["second"]] if state["within"] == TWO_TEXTS else counts.meta.index
    texts = state["texts"] if len(names) == len(state["texts"]) else state["texts"].subset(names)
    lines = concordance(texts, state["word"], like=counts, limit=LINES_ON_A_PAGE, page=state["page"])
    shown = (
        f"Lines {lines.index[0] + 1:,} to {lines.index[-1] + 1:,} of"
        if len(lines)
        else "No lines on this page, of"
    )
    lines.attrs["remark"] = f"{shown} {lines.attrs['total']:,}, as counted."
    return lines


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
    "concordance": View(_concordance, ("word", "within", "first", "second", "page"), needs_text=True),
}
