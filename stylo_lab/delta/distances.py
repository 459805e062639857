"""The paper's Fig. 6, from counts to distances: cut to nMFW, scale, transform, measure.

`distances` at the top runs the stages, and each has its function below it. Adjusting is ours, and optional.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import Refusal, require_memory
from ..core.counts import Counts, override_meta, require_counts, require_same_units
from ..core.recording import describe, get_name, recorded
from ..core.result_meta import attach_meta
from ..core.wording import quote_names
from .adjusting import encode_factors, project_out
from .measures import Columns, Measure, MfwOption, Stage, resolve_measure
from .metrics import UndefinedFor, get_metric
from .phrases import phrase_measure, phrase_vectors
from .scaling import get_scaling
from .transforms import get_transform


@recorded
def distances(
    counts: Counts,
    measure: str | None = None,
    *,
    n_mfw: MfwOption = "default",
    scaling: Stage | None = None,
    adjust_for: Columns = None,
    transform: Stage | None = None,
    metric: Stage | None = None,
    p: float | None = None,
    reference: Counts | None = None,
    components: int | None = None,
    meta: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Measure how far apart every two texts are in style.

    Name a measure, or put one together from a scaling, a transform and a metric. A stage that you give
    replaces that of the named measure. docs/measures.md has every formula.

    Parameters
    ----------
    counts : Counts
        The table, from `sl.count`, `sl.load_counts` or `sl.read_table`.
    measure : str, optional
        Such as "cosine" (Cosine Delta, the default), "burrows", "eder" or "chi2".
    n_mfw : int or None
        How many of the most frequent features to use: 2,000 by default, and all for None or "chi2".
    scaling : str or function, optional
        How frequencies are made comparable: "z", "none", "laplace", "eder", "sqrt", "whiten" or "tempered".
        Your own function maps one texts-by-features array to another.
    adjust_for : str or list, optional
        Metadata columns, such as "form" or "year", whose effect is taken out of the scaled vectors.
    transform : str or function, optional
        What is then done to each text's vector: "none", "l1", "l2", "clamp2", "ternary", "binary" or "damp".
        Your own function maps one array to another.
    metric : str or function, optional
        How two vectors are compared, such as "minkowski", "cosine" or "angular". Your own function maps two
        vectors to a number.
    p : float, optional
        The exponent of "minkowski": 1 is Manhattan distance, and 2 Euclidean. No other metric takes one.
    reference : Counts, optional
        Another table that supplies the ranking of the features and fits the scaling.
    components : int, optional
        How many principal components "rotated" keeps. By default, half as many as there are texts.
    meta : DataFrame, optional
        Metadata to use in place of the texts' own.

    Returns
    -------
    DataFrame
        Texts by texts; smaller is more alike. It carries the texts' metadata and its own history.

    References
    ----------
    Burrows (2002), 'Delta': a measure of stylistic difference. The stages are Fig. 6 of Evert et al. (2017),
    Understanding and explaining Delta measures for authorship attribution.

    Examples
    --------
    >>> d = sl.distances(sl.load_counts("refcor-en"), "burrows", n_mfw=1000)
    >>> d.loc["cbronte_jane"].nsmallest(2).index.tolist()
    ['cbronte_jane', 'cbronte_shirley']
    """
    stages = replace(
        resolve_measure(measure, scaling, transform, metric, p, adjust_for), components=components
    )
    require_pairs(counts)
    counts = override_meta(counts, meta)
    counts, reference = cut_to_mfw(counts, stages.resolve_n_mfw(n_mfw), reference)
    matrix = compute_distances(counts, stages, reference)

    phrase = phrase_measure(stages, counts, reference)
    sentence = f"We measured distances by {phrase.description}."
    describe(sentence, caption=phrase.caption, **phrase.facts, components=components)
    names = counts.meta.index.rename(None)
    return attach_meta(pd.DataFrame(matrix, names, names, copy=False), counts.meta)


@recorded
def vectors(
    counts: Counts,
    *,
    n_mfw: MfwOption = "default",
    scaling: Stage = "z",
    adjust_for: Columns = None,
    transform: Stage = "none",
    reference: Counts | None = None,
    meta: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Show the scaled and transformed values that a distance is computed from.

    Parameters
    ----------
    counts : Counts
        The table, from `sl.count`, `sl.load_counts` or `sl.read_table`.
    n_mfw : int or None
        How many of the most frequent features to use: 2,000 by default, and all for None.
    scaling : str or function
        How frequencies are made comparable, such as "z"; see `sl.distances`.
    adjust_for : str or list, optional
        Metadata columns, such as "form" or "year", whose effect is taken out of the scaled vectors.
    transform : str or function
        What is then done to each text's vector, such as "l2"; see `sl.distances`.
    reference : Counts, optional
        Another table that supplies the ranking of the features and fits the scaling.
    meta : DataFrame, optional
        Metadata to use in place of the texts' own.

    Returns
    -------
    DataFrame
        Texts by features; or by components, under a stage that rotates.

    References
    ----------
    Evert et al. (2017), Understanding and explaining Delta measures for authorship attribution, Fig. 1.

    Examples
    --------
    >>> z = sl.vectors(sl.load_counts("refcor-en"), n_mfw=50)
    >>> z.shape, round(z["the"].std(), 6)
    ((75, 50), 1.0)
    """
    stages = resolve_measure(None, scaling, transform, adjust_for=adjust_for)
    counts = override_meta(require_counts(counts), meta)
    counts, reference = cut_to_mfw(counts, stages.resolve_n_mfw(n_mfw), reference)
    values = compute_vectors(counts, stages, reference)
    phrase = phrase_vectors(stages, counts, reference)
    describe(f"We took {phrase.description}.", caption=phrase.caption, **phrase.facts)
    return label_vectors(values, counts, stages)


def compute_distances(counts: Counts, measure: Measure, reference: Counts | None = None) -> np.ndarray:
    """Return the distances (texts, texts) of a table that has been cut to nMFW."""
    return apply_metric(compute_vectors(counts, measure, reference), measure, counts)


def compute_vectors(counts: Counts, measure: Measure, reference: Counts | None = None) -> Any:
    """Return what the metric compares (texts, features): an array, or for chi-square the sparse counts."""
    if measure.components is not None and not get_scaling(measure.scaling).rotates:
        raise ValueError('components= belongs to the measure "rotated" and the scaling "whiten".')
    if get_metric(measure.metric).takes_counts:
        counts.require_raw("Chi-square")
        return counts.matrix
    scaled = apply_scaling(counts, measure, reference)
    adjusted = apply_adjustment(scaled, measure, counts, reference)
    return apply_transform(adjusted, measure, counts)


# The stages.


def cut_to_mfw(
    counts: Counts, n_mfw: int | None, reference: Counts | None = None
) -> tuple[Counts, Counts | None]:
    """Keep the most frequent features, in both tables. If there is a reference, they are its most frequent."""
    require_counts(counts)
    if reference is None:
        return counts.take_first(n_mfw), None
    require_same_units(counts, require_counts(reference))
    reference = reference.take_first(n_mfw)
    return counts.align_to(reference.ngrams), reference


def apply_scaling(counts: Counts, measure: Measure, reference: Counts | None = None) -> np.ndarray:
    """Divide the counts by all the tokens of their text, and scale them. Returns (texts, features)."""
    scaling = get_scaling(measure.scaling)
    frequencies = counts.to_frequencies()
    known = frequencies if reference is None else reference.to_frequencies()
    if scaling.centres and len(known) < 3:
        raise ValueError(
            f"Too few texts: the scaling {measure.scaling!r} needs at least 3, and there are {len(known)}. "
            'Add texts, or use a measure on plain frequencies, such as "minmax".'
        )
    options = {} if measure.components is None else {"components": measure.components}
    scaled = scaling.apply(frequencies, known, **options)
    return _check_users_result(scaled, measure.scaling, "scaling", len(counts))


def apply_adjustment(
    scaled: np.ndarray, measure: Measure, counts: Counts, reference: Counts | None
) -> np.ndarray:
    """Take the columns of `adjust_for` out of the scaled vectors. If there is a reference, it gives their directions."""
    if not measure.adjust_for:
        return scaled
    design = encode_factors((counts if reference is None else reference).meta, measure.adjust_for)
    known = scaled if reference is None else apply_scaling(reference, measure, reference)
    adjusted = project_out(scaled, known, design)
    are_frequencies = not get_scaling(measure.scaling).centres and scaled.min() >= 0
    return adjusted.clip(min=0) if are_frequencies else adjusted


def apply_transform(scaled: np.ndarray, measure: Measure, counts: Counts) -> np.ndarray:
    """Transform the scaled vectors of the texts in `counts`, and refuse those that could only tie."""
    require_variation(scaled, measure)
    transformed = get_transform(measure.transform).apply(scaled)
    transformed = _check_users_result(transformed, measure.transform, "transform", len(counts))
    if _are_all_alike(transformed) and not _are_all_alike(scaled):
        vector = "the same vector" if transformed.any() else "the same vector (all zeros)"
        raise Refusal(
            f"After the scaling {get_name(measure.scaling)!r}, the transform {get_name(measure.transform)!r} gives "
            f"{quote_names(counts.meta.index, 2)} {vector} at nMFW {scaled.shape[1]}, so every distance would be 0.",
            'Use scaling="z", another threshold, or more features.',
            "scaling",
            "transform",
            "n_mfw",
        )
    return transformed


def apply_metric(values: Any, measure: Measure, counts: Counts) -> np.ndarray:
    """Measure every two vectors of the texts in `counts`. Returns (texts, texts)."""
    prepared = prepare_for_metric(values, measure, counts.meta.index, counts.n_features)
    matrix = get_metric(measure.metric).compute(prepared, prepared, **measure.metric_options)
    matrix *= measure.get_multiplier(counts.n_features)
    if not np.isfinite(matrix.sum()):
        raise ValueError(
            f"The metric {get_name(measure.metric)!r} must give a finite number for every two texts."
        )
    return matrix


# Checks and labels.


def prepare_for_metric(values: Any, measure: Measure, names: pd.Index, n_features: int) -> Any:
    try:
        return get_metric(measure.metric).prepare(values)
    except UndefinedFor as error:
        rows, reason = error.args
        raise ValueError(
            f"The metric {measure.metric!r} is undefined for {quote_names(names[rows])} at nMFW {n_features}: "
            f"{reason}. Take more features, or another metric."
        ) from None


def label_vectors(values: np.ndarray, counts: Counts, measure: Measure) -> pd.DataFrame:
    if measure.rotates or values.shape[1] != counts.n_features:
        columns = [f"component {number + 1}" for number in range(values.shape[1])]
        return attach_meta(pd.DataFrame(values, counts.meta.index, columns), counts.meta)
    return counts.label(values)


def require_pairs(counts: Counts) -> None:
    n_texts = len(require_counts(counts))
    if n_texts < 2:
        raise ValueError("Too few texts: distances need at least 2, and there is 1.")
    advice = "Take fewer texts, or join them by author. A search for nearest neighbours needs no matrix."
    require_memory(24 * n_texts**2, f"A distance matrix of {n_texts:,} texts", advice)


def require_variation(scaled: np.ndarray, measure: Measure) -> None:
    if get_scaling(measure.scaling).centres and not any(row.any() for row in scaled):
        raise ValueError("Every feature is constant: the texts have identical frequencies.")


def _are_all_alike(values: np.ndarray) -> bool:
    return all((row == values[0]).all() for row in values[1:])


def _check_users_result(result: Any, stage: Stage, what: str, n_texts: int) -> np.ndarray:
    """Check what a function of the user's has returned. The built-in stages are held to this by the tests."""
    if not callable(stage):
        return result
    values = np.asarray(result, dtype=float)
    if values.ndim != 2 or len(values) != n_texts or not np.isfinite(values).all():
        raise ValueError(f"Your {what} must return a row of finite numbers for each of the {n_texts} texts.")
    return values
