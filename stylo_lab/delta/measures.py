"""Named measures. Each is a row that picks a scaling, a transform and a metric; a new one needs only its row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ..core.checks import Refusal, check_choice
from ..core.kinds import list_columns
from ..core.recording import get_name
from ..core.wording import join_with_and
from .metrics import check_p, get_metric
from .scaling import get_scaling
from .transforms import get_transform

Stage = str | Callable[..., Any]  # a name in SCALINGS, TRANSFORMS or METRICS, or the user's own function
MfwOption = int | None | Literal["default"]
Columns = str | Sequence[str] | None
DEFAULT_N_MFW = 2000


@dataclass(frozen=True)
class Measure:
    """The settings of the stages. `factor` and `mean` only set the unit, so that values equal stylo's."""

    scaling: Stage = "z"
    transform: Stage = "none"
    metric: Stage = "minkowski"
    p: float = 1  # Minkowski's exponent
    factor: float = 1  # multiply the distances by this
    mean: bool = False  # divide them by the number of features
    title: str = field(default="", compare=False)
    source: str = field(default="", compare=False)
    # These come from the user's call, and not from the table.
    name: str | None = None
    components: int | None = None
    adjust_for: tuple[str, ...] = ()  # columns of the metadata

    @property
    def metric_options(self) -> dict[str, float]:
        return {"p": self.p} if get_metric(self.metric).takes_p else {}

    @property
    def scales_per_feature(self) -> bool:
        """Whether a feature's scaled values are the same whatever other features there are."""
        return get_scaling(self.scaling).per_feature and not self.adjust_for

    @property
    def rotates(self) -> bool:
        """Whether the vectors' columns are components and no longer features."""
        return get_scaling(self.scaling).rotates or get_transform(self.transform).rotates

    @property
    def facts(self) -> dict[str, Any]:
        """The stages by name, for a history or a sweep's table."""
        named = {"measure": self.name} if self.name else {}
        stages = {"scaling": self.scaling, "transform": self.transform, "metric": self.metric}
        adjusted = {"adjust_for": join_with_and(self.adjust_for)} if self.adjust_for else {}
        return (
            named
            | {stage: get_name(value) for stage, value in stages.items()}
            | self.metric_options
            | adjusted
        )

    def resolve_n_mfw(self, n_mfw: MfwOption) -> int | None:
        """Return how many features to take, or None for all."""
        if n_mfw != "default":
            return n_mfw
        return None if get_metric(self.metric).takes_counts else DEFAULT_N_MFW

    def get_multiplier(self, n_features: int) -> float:
        return self.factor / n_features if self.mean else self.factor


MEASURES = {
    "cosine": Measure(metric="cosine", title="Cosine Delta", source="Smith and Aldridge 2011"),
    "burrows": Measure(mean=True, title="Burrows's Delta", source="Burrows 2002"),
    "quadratic": Measure(p=2, title="Quadratic Delta", source="Argamon 2008"),
    "argamon": Measure(p=2, mean=True, title="Argamon's Delta", source="as stylo defines it"),
    "linear": Measure(scaling="laplace", title="Linear Delta", source="Argamon 2008"),
    "rotated": Measure(scaling="whiten", p=2, title="Rotated Delta", source="Argamon 2008"),
    "eder": Measure(scaling="eder", title="Eder's Delta"),
    "eder_simple": Measure(scaling="sqrt", factor=10, title="Eder's Simple Delta"),
    "hoover": Measure(metric="hoover"),
    "adaptive": Measure(scaling="tempered", transform="damp", metric="local", title="Adaptive Delta"),
    "manhattan": Measure(scaling="none", factor=100, title="the Manhattan distance"),
    "euclidean": Measure(scaling="none", p=2, factor=100, title="the Euclidean distance"),
    "raw_cosine": Measure(scaling="none", metric="cosine"),
    "canberra": Measure(scaling="none", metric="canberra"),
    "braycurtis": Measure(scaling="none", metric="braycurtis"),
    "chebyshev": Measure(scaling="none", metric="chebyshev"),
    "correlation": Measure(scaling="none", metric="correlation"),
    "minmax": Measure(scaling="none", metric="minmax"),
    "chi2": Measure(scaling="none", metric="chi2", title="Vogel's chi-square"),
}
_STYLO_NAMES = {"delta": "burrows", "wurzburg": "cosine", "simple": "eder_simple"}


def resolve_measure(
    measure: str | None = None,
    scaling: Stage | None = None,
    transform: Stage | None = None,
    metric: Stage | None = None,
    p: float | None = None,
    adjust_for: Columns = None,
    *,
    ignore_unused_p: bool = False,
) -> Measure:
    """Start from a named measure, and swap in the stages that the user has given.

    ignore_unused_p: `p` may be meant for another metric of the same sweep.
    """
    stages: dict[str, Any] = {"scaling": scaling, "transform": transform, "metric": metric}
    given = {stage: value for stage, value in stages.items() if value is not None}
    if isinstance(measure, str) and measure in _STYLO_NAMES:
        raise ValueError(f"What stylo calls {measure!r} is called {_STYLO_NAMES[measure]!r} here.")
    if measure is not None:
        base = replace(MEASURES[check_choice("measure", measure, MEASURES)], name=measure)
    elif metric is None and p is None:
        base = replace(MEASURES["cosine"], name=None if given else "cosine")
    else:
        base = Measure(get_metric(metric or "minkowski").default_scaling)

    resolved = replace(base, **given)
    if get_metric(resolved.metric).takes_p:
        resolved = replace(resolved, p=check_p(resolved.p if p is None else p))
    elif p is not None and not ignore_unused_p:
        raise Refusal(
            f"The metric {get_name(resolved.metric)!r} has no exponent p.",
            'Leave p out, or use metric="minkowski".',
            "measure",
        )

    # `mean` and `factor` reproduce stylo's unit for the named measure. They mean nothing for another metric, and
    # the factor, which stands for percentages, means nothing under another scaling or transform either.
    has_other_metric = (resolved.metric, resolved.p) != (base.metric, base.p)
    if has_other_metric or (base.factor != 1 and resolved != base):
        resolved = replace(resolved, factor=1, mean=False, name=None)
    resolved = replace(resolved, adjust_for=list_columns(adjust_for, "adjust_for"))
    _require_fitting_stages(resolved)
    return resolved


def _require_fitting_stages(measure: Measure) -> None:
    is_centred = get_scaling(measure.scaling).centres or callable(measure.scaling)
    needs_centre = get_transform(measure.transform).two_sided
    if get_metric(measure.metric).takes_counts and (measure.scaling, measure.transform) != ("none", "none"):
        raise ValueError('Chi-square works on raw counts: scaling and transform must be "none".')
    if get_metric(measure.metric).takes_counts and measure.adjust_for:
        raise ValueError(
            "Chi-square works on raw counts, and nothing can be taken out of those. Choose another measure."
        )
    if needs_centre and not is_centred:
        raise Refusal(
            f"The transform {measure.transform!r} marks features as over- or under-used, but under the scaling "
            f"{measure.scaling!r} no frequency is below zero and hardly any is over its threshold.",
            'Use scaling="z".',
            "scaling",
        )
