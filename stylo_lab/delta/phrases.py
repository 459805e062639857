"""A measure in words, for the caption and the methods paragraph of whatever is computed with it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..core.checks import UnknownName
from ..core.counts import Counts
from ..core.wording import join_with_and
from .measures import MEASURES, Measure
from .metrics import METRICS, get_metric
from .partitions import METHODS
from .scaling import SCALINGS, get_scaling
from .transforms import get_transform


class Phrase(NamedTuple):
    """The same thing in full, in short, and as facts for a history."""

    description: str
    caption: str
    facts: dict[str, Any]


def phrase_vectors(
    measure: Measure, counts: Counts, reference: Counts | None = None, sizes: Sequence[int] = ()
) -> Phrase:
    """Such as "z-scores of the 1,000 most frequent words". `sizes` are several nMFW, in place of the table's."""
    sizes = sizes or [counts.n_features]
    facts = measure.facts | {"n_mfw": sizes[0] if len(sizes) == 1 else f"{sizes[0]}-{sizes[-1]}"}
    del facts["metric"]
    scaling = get_scaling(measure.scaling)
    values, short_values = scaling.description, scaling.caption
    if get_metric(measure.metric).takes_counts:
        values = short_values = "raw counts"
    description = f"{_name_features(counts, reference, join_with_and(sizes))}, as {values}"
    caption = f"{short_values} of {_name_features(counts, reference, _name_range(sizes))}"
    transformed = get_transform(measure.transform).description
    if transformed:
        description += f", then {transformed}"
        caption += f", {transformed}"
    remarks = _remark_on_fit(measure, reference)
    if reference is not None:
        facts["reference_texts"] = len(reference)
    return Phrase(description + remarks, caption + remarks, facts)


def phrase_measure(
    measure: Measure, counts: Counts, reference: Counts | None = None, sizes: Sequence[int] = ()
) -> Phrase:
    """Such as "Cosine Delta on the 1,000 most frequent words"."""
    vectors = phrase_vectors(measure, counts, reference, sizes)
    metric = name_metric(measure)
    caption = f"{metric} on {vectors.caption}"
    if measure.mean:
        metric += ", divided by the number of features"
    if measure.factor != 1:
        metric += f", times {measure.factor:g}"
    if measure.name and measure.title:
        title = f"{measure.title} ({measure.source})" if measure.source else measure.title
        row = MEASURES[measure.name]
        if (row.scaling, row.transform) == (measure.scaling, measure.transform):
            features = _name_features(counts, reference, _name_range(sizes or [counts.n_features]))
            caption = f"{measure.title} on {features}{_remark_on_fit(measure, reference)}"
        else:
            title = f"a variant of {title}"
        metric = f"{title}, that is, {metric}"
    return Phrase(f"{metric}, on {vectors.description}", caption, measure.facts | vectors.facts)


def phrase_settings(settings: dict[str, Any]) -> str:
    """Put in words the settings that all rows of a sweep have in common."""
    words = {
        "measure": {name: row.title or name for name, row in MEASURES.items()},
        "scaling": {name: row.caption for name, row in SCALINGS.items()},
        "metric": {name: row.description for name, row in METRICS.items()},
        "clustering": {name: f"clustered by {row.caption}" for name, row in METHODS.items()},
    }
    implied = MEASURES[settings["measure"]].facts if settings.get("measure") in MEASURES else {}
    parts = []
    for name, value in settings.items():
        if implied.get(name) == value:
            continue
        if name == "p":
            parts.append(f"p = {value:g}")
        elif name == "n_mfw":
            parts.append(f"nMFW {value:,}")
        elif name == "adjust_for":
            parts.append("" if value == "nothing" else f"{value} projected out")
        elif name == "transform":
            parts.append(_name_transform(value))
        else:
            parts.append(words[name].get(value, f"our own {name} {value}"))
    return ", ".join(filter(None, parts))


def _name_transform(name: str) -> str:
    try:
        return get_transform(name).description
    except UnknownName:
        return f"our own transform {name}"


def name_metric(measure: Measure) -> str:
    metric = get_metric(measure.metric)
    return f"{metric.description} with p = {measure.p:g}" if metric.takes_p else metric.description


def _name_range(sizes: Sequence[int]) -> str:
    return f"{sizes[0]:,}" if len(sizes) == 1 else f"{sizes[0]:,} to {sizes[-1]:,}"


def _name_features(counts: Counts, reference: Counts | None, how_many: str) -> str:
    ranked = counts if reference is None else reference
    if "word_list" in ranked.settings:
        return f"{how_many} of the listed {counts.kind}"
    if ranked.settings.get("skip"):
        return f"the next {how_many} {counts.kind} by frequency"
    return f"the {how_many} most frequent {counts.kind}"


def _remark_on_fit(measure: Measure, reference: Counts | None) -> str:
    remarks = ""
    if measure.components is not None:
        remarks += f" ({measure.components} components)"
    if measure.adjust_for:
        remarks += f", with {join_with_and(measure.adjust_for)} projected out"
    if reference is not None:
        remarks += f", ranked and scaled on {len(reference):,} reference texts"
    return remarks
