"""Named measures, as rows of stage settings."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ..core.checks import choose
from ..core.counts import Counts
from ..core.recording import name_of
from .metrics import check_p, metric_for
from .scaling import scaling_for
from .transforms import transform_for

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
    title: str = field(default="", compare=False)
    name: str | None = None

    def width(self, counts: Counts, n_mfw: Width) -> int:
        default = None if metric_for(self.metric).raw else 2000
        return counts.width(default if n_mfw == "default" else n_mfw)

    def unit(self, width: int) -> float:
        return self.factor / (width if self.mean else 1)

    @property
    def exponent(self) -> dict[str, float]:
        return {"p": self.p} if metric_for(self.metric).takes_p else {}

    @property
    def rotates(self) -> bool:
        """Whether the vectors' columns are components and no longer features."""
        return scaling_for(self.scaling).rotates or transform_for(self.transform).rotates

    def settings(self) -> dict[str, Any]:
        stages = {"measure": self.name, "scaling": self.scaling, "transform": self.transform}
        stages |= {"metric": self.metric}
        return {key: name_of(value) for key, value in stages.items() if value} | self.exponent


MEASURES = {
    "cosine": Measure(metric="cosine", title="Cosine Delta (Smith and Aldridge 2011)"),
    "burrows": Measure(mean=True, title="Burrows's Delta (Burrows 2002)"),
    "quadratic": Measure(p=2, title="Quadratic Delta (Argamon 2008)"),
    "argamon": Measure(p=2, mean=True, title="Argamon's Delta as stylo defines it"),
    "linear": Measure("laplace", title="Linear Delta (Argamon 2008)"),
    "rotated": Measure("whiten", p=2, title="Rotated Delta (Argamon 2008)"),
    "eder": Measure("eder", title="Eder's Delta"),
    "eder_simple": Measure("sqrt", factor=10, title="Eder's Simple Delta"),
    "hoover": Measure(metric="hoover"),
    "adaptive": Measure("tempered", "damp", "local", title="Adaptive Delta"),
    "manhattan": Measure("none", factor=100, title="the Manhattan distance"),
    "euclidean": Measure("none", p=2, factor=100, title="the Euclidean distance"),
    "raw_cosine": Measure("none", metric="cosine"),
    "canberra": Measure("none", metric="canberra"),
    "braycurtis": Measure("none", metric="braycurtis"),
    "chebyshev": Measure("none", metric="chebyshev"),
    "correlation": Measure("none", metric="correlation"),
    "minmax": Measure("none", metric="minmax"),
    "chi2": Measure("none", metric="chi2", title="Vogel's measure"),
}
_STYLO_NAMES = {"delta": "burrows", "wurzburg": "cosine", "simple": "eder_simple"}


def resolve(
    measure: str | None = None,
    scaling: Stage | None = None,
    transform: Stage | None = None,
    metric: Stage | None = None,
    p: float | None = None,
    *,
    spare_p: bool = False,
) -> Measure:
    """Start from a named measure and swap the stages that are given.

    spare_p: `p` may be meant for another metric of the same sweep.
    """
    given: dict[str, Any] = {"scaling": scaling, "transform": transform, "metric": metric}
    given = {stage: value for stage, value in given.items() if value is not None}
    if isinstance(measure, str) and measure in _STYLO_NAMES:
        raise ValueError(f"What stylo calls {measure!r} is called {_STYLO_NAMES[measure]!r} here.")
    if measure is not None:
        base = replace(MEASURES[choose("measure", measure, MEASURES)], name=measure)
    elif metric is None and p is None:
        base = replace(MEASURES["cosine"], name=None if given else "cosine")
    else:
        base = Measure(metric_for(metric or "minkowski").scaling)
    chosen = replace(base, **given)
    if chosen.exponent:
        chosen = replace(chosen, p=check_p(chosen.p if p is None else p))
    elif p is not None and not spare_p:
        raise ValueError(
            f'The metric {name_of(chosen.metric)!r} has no exponent p. Leave p out, or use metric="minkowski".'
        )
    _require_fitting_stages(chosen)
    # The mean belongs to a measure's own metric, and the factor to its percentages.
    if (chosen.metric, chosen.p) != (base.metric, base.p) or (base.factor != 1 and chosen != base):
        return replace(chosen, factor=1, mean=False, name=None)
    return chosen


def _require_fitting_stages(chosen: Measure) -> None:
    scaling, transform = scaling_for(chosen.scaling), transform_for(chosen.transform)
    if metric_for(chosen.metric).raw and (chosen.scaling, chosen.transform) != ("none", "none"):
        raise ValueError('Chi-square works on raw counts: scaling and transform must be "none".')
    if transform.two_sided and not (scaling.fitted or callable(chosen.scaling)):
        raise ValueError(
            f"The transform {chosen.transform!r} marks features as over- or under-used, but under the scaling "
            f'{chosen.scaling!r} no frequency is below zero and hardly any is over its threshold. Use scaling="z".'
        )
