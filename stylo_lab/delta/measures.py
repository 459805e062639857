"""Named measures, as rows of stage settings, and the pipeline from counts to distances."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..core.checks import choose, listing, require_memory
from ..core.counts import Counts, require_counts, require_same_units
from ..core.metadata import carry
from .metrics import METRICS, UndefinedFor, by_scipy, check_p
from .scaling import FITTED, SCALINGS, whiten
from .transforms import transform_named

Stage = str | Callable[..., Any]
Width = int | None | Literal["default"]


@dataclass(frozen=True)
class Measure:
    """`factor` and `mean` (divide by nMFW) only set the unit, so that values equal stylo's."""

    scaling: Stage = "z"
    transform: Stage = "none"
    metric: Stage = "minkowski"
    p: float = 1
    factor: float = 1
    mean: bool = False
    name: str | None = None

    def width(self, counts: Counts, n_mfw: Width) -> int:
        default = None if self.metric == "chi2" else 2000
        return counts.width(default if n_mfw == "default" else n_mfw)

    def unit(self, width: int) -> float:
        return self.factor / (width if self.mean else 1)

    def settings(self) -> dict[str, Any]:
        stages = {"measure": self.name, "scaling": self.scaling, "transform": self.transform}
        stages |= {"metric": self.metric}
        named = {key: getattr(value, "__name__", str(value)) for key, value in stages.items() if value}
        return named | ({"p": self.p} if self.metric == "minkowski" else {})


MEASURES = {
    "cosine": Measure(metric="cosine"),
    "burrows": Measure(mean=True),
    "quadratic": Measure(p=2),
    "argamon": Measure(p=2, mean=True),
    "linear": Measure("laplace"),
    "rotated": Measure("whiten", p=2),
    "eder": Measure("eder"),
    "eder_simple": Measure("sqrt", factor=10),
    "hoover": Measure(metric="hoover"),
    "adaptive": Measure("tempered", "damp", "local"),
    "manhattan": Measure("none", factor=100),
    "euclidean": Measure("none", p=2, factor=100),
    "raw_cosine": Measure("none", metric="cosine"),
    "canberra": Measure("none", metric="canberra"),
    "braycurtis": Measure("none", metric="braycurtis"),
    "chebyshev": Measure("none", metric="chebyshev"),
    "correlation": Measure("none", metric="correlation"),
    "minmax": Measure("none", metric="minmax"),
    "chi2": Measure("none", metric="chi2"),
}
_STYLO_NAMES = {"delta": "burrows", "wurzburg": "cosine", "simple": "eder_simple"}


def resolve(
    measure: str | None = None,
    scaling: Stage | None = None,
    transform: Stage | None = None,
    metric: Stage | None = None,
    p: float | None = None,
) -> Measure:
    """Start from a named measure and swap the stages that are given."""
    given: dict[str, Any] = {"scaling": scaling, "transform": transform, "metric": metric}
    given = {stage: value for stage, value in given.items() if value is not None}
    if isinstance(measure, str) and measure in _STYLO_NAMES:
        raise ValueError(f"What stylo calls {measure!r} is called {_STYLO_NAMES[measure]!r} here.")
    if measure is not None:
        base = replace(MEASURES[choose("measure", measure, MEASURES)], name=measure)
    elif metric is None and p is None:
        base = replace(MEASURES["cosine"], name=None if given else "cosine")
    else:
        base = Measure("none" if metric in ("chi2", "minmax", "braycurtis") else "z")
    chosen = replace(base, **given)
    if chosen.metric == "minkowski":
        chosen = replace(chosen, p=check_p(chosen.p if p is None else p))
    elif p is not None and metric is None:
        raise ValueError(f'The measure {measure!r} has no exponent p. Use metric="minkowski".')
    for stage, options in (("scaling", SCALINGS), ("metric", METRICS)):
        if not callable(getattr(chosen, stage)):
            choose(stage, getattr(chosen, stage), options)
    if not callable(chosen.transform):
        transform_named(chosen.transform)
    if chosen.metric == "chi2" and (chosen.scaling, chosen.transform) != ("none", "none"):
        raise ValueError('Chi-square works on raw counts: scaling and transform must be "none".')
    return chosen


def _checked(values: Any, stage: str, n_texts: int) -> np.ndarray:
    result = np.asarray(values, dtype=float)
    if result.ndim != 2 or len(result) != n_texts or not np.isfinite(result).all():
        raise ValueError(f"Your {stage} must return a row of finite numbers for each of the {n_texts} texts.")
    return result


def prepare(
    counts: Counts,
    chosen: Measure,
    width: int,
    reference: Counts | None = None,
    components: int | None = None,
) -> np.ndarray:
    """Scale and transform the first `width` features. `reference` must have the same features."""
    values = counts.relative(width)
    known = values if reference is None else reference.relative(width)
    if components is not None and chosen.scaling != "whiten":
        raise ValueError('components= belongs to the measure "rotated" and the scaling "whiten".')
    if chosen.scaling in FITTED:
        if len(known) < 3:
            raise ValueError(
                f"Too few texts: the scaling {chosen.scaling!r} needs at least 3, and there are {len(known)}. "
                'Add texts, pass a reference= corpus, or use a measure on plain frequencies, such as "minmax".'
            )
        if not np.ptp(known, axis=0).any():
            raise ValueError("Every feature is constant: the texts have identical frequencies.")
    if callable(chosen.scaling):
        scaled = _checked(chosen.scaling(values), "scaling", len(counts))
    elif chosen.scaling == "whiten":
        scaled = whiten(values, known, components)
    else:
        scaled = SCALINGS[chosen.scaling](values, known)
    if callable(chosen.transform):
        return _checked(chosen.transform(scaled), "transform", len(counts))
    return transform_named(chosen.transform)(scaled)


def require_pairs(counts: Counts) -> None:
    n = len(require_counts(counts))
    if n < 2:
        raise ValueError("Too few texts: distances need at least 2, and there is 1.")
    advice = "Take fewer texts with counts.subset, or join them by author with sl.join."
    require_memory(24 * n * n, f"A distance matrix of {n:,} texts", advice)


def apply_metric(values: Any, chosen: Measure, width: int, names: pd.Index) -> np.ndarray:
    if callable(chosen.metric):
        return _checked(by_scipy(chosen.metric)(values), "metric", len(names))
    try:
        matrix = METRICS[chosen.metric](values, *([chosen.p] if chosen.metric == "minkowski" else []))
    except UndefinedFor as error:
        rows, reason = error.args
        raise ValueError(
            f"The metric {chosen.metric!r} is undefined for {listing(names[rows])} at n_mfw={width}: {reason}. "
            "Take more features, or another metric."
        ) from None
    matrix *= chosen.unit(width)
    return matrix


def distance_matrix(
    counts: Counts,
    chosen: Measure,
    width: int,
    reference: Counts | None = None,
    components: int | None = None,
) -> np.ndarray:
    if chosen.metric == "chi2":
        counts.require_raw("Chi-square")
        return apply_metric(counts.matrix[:, :width], chosen, width, counts.meta.index)
    return apply_metric(
        prepare(counts, chosen, width, reference, components), chosen, width, counts.meta.index
    )


def _cut(counts: Counts, chosen: Measure, n_mfw: Width, reference: Counts | None) -> tuple[Counts, int, dict]:
    """The table over the features in use, their number, and the settings to record."""
    require_counts(counts)
    width = chosen.width(counts if reference is None else require_counts(reference), n_mfw)
    settings = chosen.settings() | {"n_mfw": width} | counts.settings
    if reference is None:
        return counts, width, settings
    require_same_units(counts, reference)
    return counts.aligned(reference.features[:width]), width, settings | {"reference_texts": len(reference)}


def distances(
    counts: Counts,
    measure: str | None = None,
    *,
    n_mfw: Width = "default",
    scaling: Stage | None = None,
    transform: Stage | None = None,
    metric: Stage | None = None,
    p: float | None = None,
    reference: Counts | None = None,
    components: int | None = None,
) -> pd.DataFrame:
    """The distance between every two texts, by a named measure (Cosine Delta by default) or by stages.

    n_mfw: the most frequent features to use; 2,000 by default (all for "chi2"), and None takes all.
    scaling, transform: a name, or a function from a texts-by-features array to another.
    metric: a name, or a function of two vectors. p: the exponent of "minkowski".
    reference: other counts that supply the ranking and fit the scaling.
    components: how many principal components "rotated" keeps.
    """
    chosen = resolve(measure, scaling, transform, metric, p)
    require_pairs(counts)
    counts, width, settings = _cut(counts, chosen, n_mfw, reference)
    matrix = distance_matrix(counts, chosen, width, reference, components)
    names = counts.meta.index.rename(None)
    settings |= {"components": components} if components else {}
    return carry(pd.DataFrame(matrix, names, names, copy=False), settings, counts.meta)


def vectors(
    counts: Counts,
    *,
    n_mfw: Width = "default",
    scaling: Stage = "z",
    transform: Stage = "none",
    reference: Counts | None = None,
) -> pd.DataFrame:
    """The scaled and transformed vectors that a metric would see, texts by features."""
    chosen = resolve(None, scaling, transform)
    counts, width, settings = _cut(counts, chosen, n_mfw, reference)
    values = prepare(counts, chosen, width, reference)
    del settings["metric"]
    if rotates(chosen) or values.shape[1] != width:
        columns = [f"component {number + 1}" for number in range(values.shape[1])]
        return carry(pd.DataFrame(values, counts.meta.index, columns), settings, counts.meta)
    return counts.labelled(values, settings)


def rotates(chosen: Measure) -> bool:
    """Whether the vectors' columns are components and no longer features."""
    return chosen.scaling == "whiten" or str(chosen.transform).startswith("damp")
