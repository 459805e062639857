"""The explorer's views, as Python. The explorer runs this very code, so the code always reproduces the view."""

from typing import Any

import pandas as pd

from ..core.metadata import column, works
from ..delta.measures import resolve

OWN_MEASURE = "minkowski (scaling, p)"
_DISTANCE = ("measure", "n_mfw", "scaling", "transform", "p")
# The controls that each view listens to.
VIEWS = {
    "dendrogram": (*_DISTANCE, "method", "by"),
    "consensus tree": (*_DISTANCE, "method", "by"),
    "consensus network": (*_DISTANCE, "by"),
    "PCA": ("n_mfw", "scaling", "transform", "by"),
    "MDS": (*_DISTANCE, "by"),
    "heat map": (*_DISTANCE, "method", "by"),
    "why two texts are close": (*_DISTANCE, "first", "second"),
    "why two texts differ": (*_DISTANCE, "first", "second"),
    "what sets a group apart": ("n_mfw", "group"),
    "concordance": ("word",),
}


def _call(function: str, subject: str, **options: Any) -> str:
    """Every value goes through repr, so a user's text stays a string."""
    return f"{function}({', '.join([subject, *(f'{name}={value!r}' for name, value in options.items())])})"


def _measure_options(state: dict[str, Any]) -> dict[str, Any]:
    stages = {stage: state[stage] for stage in ("scaling", "transform")}
    if state["measure"] == OWN_MEASURE:
        return stages | {"metric": "minkowski", "p": state["p"]}
    named = resolve(state["measure"])
    return {"measure": state["measure"]} | {
        s: value for s, value in stages.items() if value != getattr(named, s)
    }


def scorable(meta: pd.DataFrame, by: str) -> bool:
    n_works = works(meta).groupby(column(meta, by)).nunique()
    return len(n_works) > 1 and n_works.max() > 1


def statements(state: dict[str, Any], data: str, meta: pd.DataFrame, *, is_corpus: bool) -> list[str]:
    """The lines that draw the view from the variable `data`. The last is the expression to show."""
    view, by, n_mfw = state["view"], state["by"], state["n_mfw"]
    lines = []
    if is_corpus and view != "concordance":
        counting = {"unit": state["unit"], "n": state["n"], "lowercase": state["lowercase"]}
        lines.append("counted = " + _call("sl.count", data, **counting))
        data = "counted"
    if state["only"]:
        name, value = state["only"]
        lines.append(f"chosen = {data}.subset({data}.meta[{name!r}].astype(str) == {value!r})")
        data, meta = "chosen", meta[meta[name].astype(str) == value]
    if view == "concordance":
        return [*lines, _call("sl.concordance", data, word=state["word"])]
    if state["culling"]:
        lines.append("culled = " + _call("sl.select", data, culling=state["culling"]))
        data = "culled"
    measure = _measure_options(state)
    if view == "PCA":
        lines.append(
            "result = "
            + _call("sl.pca", data, n_mfw=n_mfw, scaling=state["scaling"], transform=state["transform"])
        )
        return [*lines, _call("sl.plot.projection", "result", by=by, loadings=20)]
    if view == "what sets a group apart":
        name, value = state["group"] or (by, "")
        lines.append("result = " + _call("sl.distinctive", data, group=value, by=name, n_mfw=n_mfw))
        return [*lines, "sl.plot.contributions(result)"]
    if view.startswith("why"):
        pair = {"first": state["first"], "second": state["second"]}
        lines.append("result = " + _call("sl.contributions", data, **pair, n_mfw=n_mfw, **measure))
        shared = view.endswith("close")
        return [*lines, f"sl.plot.contributions(result{', shared=True' * shared})"]
    if view.startswith("consensus"):
        sizes = sorted({max(2, n_mfw * tenth // 10) for tenth in range(1, 11)})
        kind, options = (
            ("consensus_tree", {"method": state["method"]}) if "tree" in view else ("consensus_network", {})
        )
        lines.append("result = " + _call(f"sl.{kind}", data, n_mfw=sizes, **measure, **options))
        return [*lines, _call(f"sl.plot.{'consensus_tree' if options else 'network'}", "result", by=by)]
    lines.append("d = " + _call("sl.distances", data, n_mfw=n_mfw, **measure))
    if view == "MDS":
        return [*lines, _call("sl.plot.projection", "sl.mds(d)", by=by)]
    options = {"method": state["method"], "by": by}
    if view == "heat map":
        return [*lines, _call("sl.plot.heatmap", "d", **options)]
    if not scorable(meta, by):
        return [*lines, _call("sl.plot.dendrogram", "d", **options)]
    lines.append("scores = " + _call("sl.score", f"d, {_call('sl.cluster', 'd', **options)}", by=by))
    return [*lines, _call("sl.plot.dendrogram", "d, scores=scores", **options)]
