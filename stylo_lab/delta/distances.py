"""The pipeline from counts to distances: cut to nMFW, scale, transform, measure."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import listing, require_memory
from ..core.counts import Counts, require_counts, require_same_units
from ..core.recording import name_of, note, recorded
from ..core.results import with_meta
from .measures import Measure, Stage, Width, resolve
from .metrics import UndefinedFor, metric_for
from .scaling import scaling_for
from .transforms import transform_for

VALUES_AT_ONCE = 10**7


def _checked(values: Any, stage: Stage, what: str, n_texts: int) -> np.ndarray:
    if not callable(stage):
        return values
    result = np.asarray(values, dtype=float)
    if result.ndim != 2 or len(result) != n_texts or not np.isfinite(result).all():
        raise ValueError(f"Your {what} must return a row of finite numbers for each of the {n_texts} texts.")
    return result


def scale(
    counts: Counts, stage: Stage, width: int, reference: Counts | None = None, components: int | None = None
) -> np.ndarray:
    """The first `width` features, scaled. `reference` must have the same features."""
    scaling, n_known = scaling_for(stage), len(counts if reference is None else reference)
    if components is not None and not scaling.rotates:
        raise ValueError('components= belongs to the measure "rotated" and the scaling "whiten".')
    if scaling.fitted and n_known < 3:
        raise ValueError(
            f"Too few texts: the scaling {stage!r} needs at least 3, and there are {n_known}. "
            'Add texts, pass a reference= corpus, or use a measure on plain frequencies, such as "minmax".'
        )
    step, varies = max(VALUES_AT_ONCE // len(counts), 2) if scaling.per_feature else width, False
    if step < width:  # a few columns at a time, so that the table stands in memory only once
        require_memory(
            8 * len(counts) * width, f"A table of {len(counts):,} texts by {width:,} features", "Lower n_mfw."
        )
    scaled = np.empty((len(counts), width * (step < width)))
    for first in range(0, width, step):
        last = min(first + step, width)
        values = counts.relative(last, first)
        known = values if reference is None else reference.relative(last, first)
        varies = varies or not scaling.fitted or not _all_alike(known)
        if last == width and not varies:
            raise ValueError("Every feature is constant: the texts have identical frequencies.")
        part = scaling.apply(values, known, *[components] * scaling.rotates)
        if step >= width:
            return _checked(part, stage, "scaling", len(counts))
        scaled[:, first:last] = part
    return scaled


def _all_alike(vectors: np.ndarray) -> bool:
    return all((row == vectors[0]).all() for row in vectors[1:])


def transformed(scaled: np.ndarray, chosen: Measure, names: pd.Index) -> np.ndarray:
    vectors = _checked(
        transform_for(chosen.transform).apply(scaled), chosen.transform, "transform", len(names)
    )
    if _all_alike(vectors) and not _all_alike(scaled):
        raise ValueError(
            f"After the scaling {name_of(chosen.scaling)!r}, the transform {name_of(chosen.transform)!r} gives "
            f"{listing(names, 2)} the same vector{' (all zeros)' * (not vectors.any())} at n_mfw={scaled.shape[1]}, "
            'so every distance would be 0. Use scaling="z", another threshold, or more features.'
        )
    return vectors


def prepare(
    counts: Counts,
    chosen: Measure,
    width: int,
    reference: Counts | None = None,
    components: int | None = None,
) -> np.ndarray:
    return transformed(scale(counts, chosen.scaling, width, reference, components), chosen, counts.meta.index)


def require_pairs(counts: Counts) -> None:
    n = len(require_counts(counts))
    if n < 2:
        raise ValueError("Too few texts: distances need at least 2, and there is 1.")
    advice = "Take fewer texts with counts.subset, or join them by author with sl.join. sl.neighbours needs no matrix."
    require_memory(24 * n * n, f"A distance matrix of {n:,} texts", advice)


@contextmanager
def naming(chosen: Measure, width: int, names: pd.Index) -> Iterator[None]:
    """Say for which of these texts a metric is undefined."""
    try:
        yield
    except UndefinedFor as error:
        rows, reason = error.args
        raise ValueError(
            f"The metric {chosen.metric!r} is undefined for {listing(names[rows])} at n_mfw={width}: {reason}. "
            "Take more features, or another metric."
        ) from None


def apply_metric(values: Any, chosen: Measure, width: int, names: pd.Index) -> np.ndarray:
    with naming(chosen, width, names):
        matrix = metric_for(chosen.metric).apply(values, **chosen.exponent)
    matrix *= chosen.unit(width)
    return _checked(matrix, chosen.metric, "metric", len(names))


def distance_matrix(
    counts: Counts,
    chosen: Measure,
    width: int,
    reference: Counts | None = None,
    components: int | None = None,
) -> np.ndarray:
    if metric_for(chosen.metric).raw:
        counts.require_raw("Chi-square")
        return apply_metric(counts.matrix[:, :width], chosen, width, counts.meta.index)
    return apply_metric(
        prepare(counts, chosen, width, reference, components), chosen, width, counts.meta.index
    )


def cut_to(counts: Counts, chosen: Measure, n_mfw: Width, reference: Counts | None) -> tuple[Counts, int]:
    """The table over the features in use, and their number."""
    require_counts(counts)
    width = chosen.width(counts if reference is None else require_counts(reference), n_mfw)
    note(**chosen.settings(), n_mfw=width)
    if reference is None:
        return counts, width
    require_same_units(counts, reference)
    note(reference_texts=len(reference))
    return counts.aligned(reference.ngrams[:width]), width


@recorded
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
    chosen = resolve(measure, scaling, transform, metric, p)
    require_pairs(counts)
    counts, width = cut_to(counts, chosen, n_mfw, reference)
    matrix = distance_matrix(counts, chosen, width, reference, components)
    names = counts.meta.index.rename(None)
    note(components=components)
    return with_meta(pd.DataFrame(matrix, names, names, copy=False), counts.meta)


@recorded
def vectors(
    counts: Counts,
    *,
    n_mfw: Width = "default",
    scaling: Stage = "z",
    transform: Stage = "none",
    reference: Counts | None = None,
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
    transform : str or function
        What is then done to each text's vector, such as "l2"; see `sl.distances`.
    reference : Counts, optional
        Another table that supplies the ranking of the features and fits the scaling.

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
    chosen = resolve(None, scaling, transform)
    counts, width = cut_to(counts, chosen, n_mfw, reference)
    note(metric=None)
    values = prepare(counts, chosen, width, reference)
    if chosen.rotates or values.shape[1] != width:
        columns = [f"component {number + 1}" for number in range(values.shape[1])]
        return with_meta(pd.DataFrame(values, counts.meta.index, columns), counts.meta)
    return counts.labelled(values)
