"""Stage: distance. Each metric measures vectors (texts by features) against others, or against themselves."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse

from ..core.checks import choose
from ..core.parallel import each, progress
from ..core.recording import name_of
from .transforms import normalize

LARGEST_SUMMED_P = 16  # above it, powers overflow unless each pair is rescaled
_ROWS_AT_ONCE = 200  # SciPy cannot be interrupted within a call
_CACHED_VALUES = 50_000  # work on blocks that stay in the processor's cache


class UndefinedFor(ValueError):
    """A metric has no value for some rows; the caller knows their names."""

    def __init__(self, rows: Any, reason: str) -> None:
        super().__init__(rows, reason)


def check_p(p: Any) -> float:
    if isinstance(p, bool) or not isinstance(p, Real) or not float(p) > 0:
        raise ValueError(f"The Minkowski exponent p must be a number above 0, not {p!r}.")
    return float(p)


def _pairwise(
    vectors: np.ndarray, others: np.ndarray, reduce: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """`reduce` maps rows of differences to a number each. Of a symmetric matrix, only half is computed."""
    half, n = others is vectors, len(others)
    result, step = np.zeros((len(vectors), n)), max(1, _CACHED_VALUES // vectors.shape[1])
    if step >= 2 * n:  # short vectors: several rows against all the others at once
        for first in range(0, len(vectors), step // n):
            rows = slice(first, first + step // n)
            result[rows, first * half :] = reduce(vectors[rows, None] - others[first * half :])
    else:
        for row in progress(range(len(vectors)), "Measuring"):
            for first in range((row + 1) * half, n, step):
                result[row, first : first + step] = reduce(others[first : first + step] - vectors[row])
    return _mirrored(result) if half else result


def _mirrored(upper: np.ndarray) -> np.ndarray:
    upper = np.triu(upper, 1)
    return upper + upper.T


def by_scipy(metric: Any) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    def measure(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
        from scipy.spatial.distance import cdist, pdist, squareform

        result = np.empty((len(vectors), len(others)))

        def across(few: np.ndarray, many: np.ndarray) -> np.ndarray:
            """SciPy runs through the second for each row of the first, so the one that fits the cache goes second."""
            return cdist(few, many, metric) if callable(metric) else cdist(many, few, metric).T

        def fill(first: int) -> None:
            block, later = slice(first, first + _ROWS_AT_ONCE), slice(first + _ROWS_AT_ONCE, None)
            if others is vectors:
                result[block, block] = squareform(pdist(vectors[block], metric))
                result[block, later] = across(vectors[block], vectors[later])
                result[later, block] = result[block, later].T
            else:
                result[block] = across(vectors[block], others)

        firsts = range(0, len(vectors), _ROWS_AT_ONCE)
        list(each(fill, firsts, "Measuring", 1 if callable(metric) else -1, shared=True))
        return result

    return measure


def squared_euclidean(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """By a matrix product. Close pairs, where that cancels, are computed again directly."""
    result = vectors @ others.T
    half = others is vectors
    squares, theirs = (
        result.diagonal().copy() if half else np.einsum("ij,ij->i", one, one) for one in (vectors, others)
    )
    step = max(1, _CACHED_VALUES // len(others))
    for first in range(0, len(vectors), step):
        block = result[first : first + step]
        sums = squares[first : first + step, None] + theirs
        block *= -2
        block += sums
        close = block < 1e-4 * sums
        if half:
            np.fill_diagonal(close[:, first:], False)
        for row in np.flatnonzero(close.any(axis=1)):
            block[row, close[row]] = np.square(others[close[row]] - vectors[first + row]).sum(axis=1)
    return result


def power_sums(vectors: np.ndarray, others: np.ndarray, p: float) -> np.ndarray:
    """Sums of |difference|^p, which add up over features."""
    if p == 1:
        return by_scipy("cityblock")(vectors, others)
    if p == 2:
        return squared_euclidean(vectors, others)

    def summed(differences: np.ndarray) -> np.ndarray:
        if p == 4:
            np.square(differences, out=differences)
            return np.einsum("...i,...i", differences, differences)
        np.abs(differences, out=differences)
        differences **= p
        return differences.sum(axis=-1)

    return _pairwise(vectors, others, summed)


def root(sums: np.ndarray, p: float) -> np.ndarray:
    with np.errstate(over="ignore"):
        result = sums ** (1 / p)
    if not np.isfinite(result).all():
        raise ValueError(f"With p = {p:g} the distances are too large for a computer's numbers. Raise p.")
    return result


def minkowski(vectors: np.ndarray, others: np.ndarray, p: float) -> np.ndarray:
    if p <= LARGEST_SUMMED_P:
        return root(power_sums(vectors, others, p), p)

    def rescaled(differences: np.ndarray) -> np.ndarray:
        largest = np.abs(differences).max(axis=-1, keepdims=True)
        shares = np.abs(differences) / np.where(largest == 0, 1, largest)
        return largest[..., 0] * (shares**p).sum(axis=-1) ** (1 / p)

    return _pairwise(vectors, others, rescaled)


def _directions(vectors: np.ndarray) -> np.ndarray:
    if (zero := ~vectors.any(axis=1)).any():
        raise UndefinedFor(zero, "its vector is all zeros, so it has no direction")
    return normalize(vectors)


def _centred_directions(vectors: np.ndarray) -> np.ndarray:
    if (flat := np.ptp(vectors, axis=1) == 0).any():
        raise UndefinedFor(flat, "all its values are equal, so it has no correlation")
    return _directions(vectors - vectors.mean(axis=1, keepdims=True))


def _cosine(squares: np.ndarray) -> np.ndarray:
    """1 - cos is half the squared distance between the unit vectors."""
    squares /= 2
    return np.minimum(squares, 2, out=squares)


def _angle(squares: np.ndarray) -> np.ndarray:
    """In radians. The half-angle form stays exact for near-identical texts."""
    result = _cosine(squares)
    result /= 2
    np.arcsin(np.sqrt(result, out=result), out=result)
    result *= 2
    return result


def _never_negative(vectors: np.ndarray) -> np.ndarray:
    if (vectors < 0).any():
        raise ValueError(
            'The metrics "braycurtis" and "minmax" need values that are never negative. '
            'Use scaling="none" or "sqrt".'
        )
    return vectors


def bray_curtis(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    both = vectors.sum(axis=1)[:, None] + others.sum(axis=1)
    return power_sums(vectors, others, 1) / np.where(both == 0, 1, both)


def min_max(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """1 - sum of minima / sum of maxima, which is a function of Bray-Curtis."""
    ratio = bray_curtis(vectors, others)
    return 2 * ratio / (1 + ratio)


def canberra(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """As R's `dist`: a feature that both texts lack is left out, and the sum is scaled up to all features."""
    absent, theirs = (
        (one == 0).astype(np.float32) for one in (vectors, others)
    )  # exact up to 16 million features
    used = vectors.shape[1] - (absent @ theirs.T).astype(float)
    return by_scipy("canberra")(vectors, others) * (vectors.shape[1] / np.maximum(used, 1))


def hoover(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """(over + 1)^2 - 1 + under, averaged over both directions; after Hoover's (2004) Delta-Prime."""

    def mean_excess(differences: np.ndarray) -> np.ndarray:
        return np.maximum(differences, 0).sum(axis=-1) / np.maximum((differences > 0).sum(axis=-1), 1)

    def both_ways(differences: np.ndarray) -> np.ndarray:
        over, under = mean_excess(differences), mean_excess(-differences)
        return ((over + 1) ** 2 - 1 + under + (under + 1) ** 2 - 1 + over) / 2

    return _pairwise(vectors, others, both_ways)


def _with_features(counts: sparse.csr_array) -> sparse.csr_array:
    counts = counts.astype(float)
    counts.eliminate_zeros()
    if (empty := np.diff(counts.indptr) == 0).any():
        raise UndefinedFor(empty, "it has none of the selected features")
    return counts


def chi_square(counts: sparse.csr_array, others: sparse.csr_array) -> np.ndarray:
    """Pearson's chi-square of each pair over the features in either, divided by their number (Vogel).

    For counts a and b with totals A and B it is (A + B) (1 - (A + B) H / AB), where H sums ab / (a + b). So only
    the features that both texts have need to be visited.
    """
    half, result = others is counts, np.zeros((counts.shape[0], others.shape[0]))
    totals, their_totals, their_types = counts.sum(axis=1), others.sum(axis=1), np.diff(others.indptr)
    for row in progress(range(len(result)), "Measuring"):
        if row == 0 or (half and row % _ROWS_AT_ONCE == 0):
            later = slice(row, None)
            by_feature = others[later].tocsc()
        span = slice(*counts.indptr[row : row + 2])
        shared, n = by_feature[:, counts.indices[span]], by_feature.shape[0]
        own, texts = np.repeat(counts.data[span], np.diff(shared.indptr)), shared.indices.astype(np.intp)
        harmonic = np.bincount(texts, own * shared.data / (own + shared.data), n)
        both = totals[row] + their_totals[later]
        share = 1 - both * harmonic / (totals[row] * their_totals[later])
        in_either = span.stop - span.start + their_types[later] - np.bincount(texts, minlength=n)
        result[row, later] = np.where(share < 1e-12, 0, share) * both / in_either
    return _mirrored(result) if half else result


def chi_square_parts(pair: np.ndarray) -> np.ndarray:
    (own, other), totals = pair, pair.sum(axis=1)
    departures = (own * totals[1] - other * totals[0]) ** 2 / np.maximum(own + other, 1e-300)
    return departures / (totals.prod() * np.count_nonzero(pair.any(axis=0)))


def locally_scaled(vectors: np.ndarray, _: np.ndarray, neighbours: int = 10) -> np.ndarray:
    """Angles over the geometric mean of both texts' mean angles to their nearest neighbours."""
    angles = _angle(squared_euclidean(vectors, vectors))
    nearest = min(neighbours, len(angles) - 1)
    radius = np.array([np.partition(row, nearest)[: nearest + 1].sum() / nearest for row in angles])
    # Among many copies of one text the radius is 0, or rounding noise.
    angles[angles < 1e-9] = 0
    scale = np.sqrt(np.where(radius < 1e-9, radius.max() or 1, radius))
    angles /= np.outer(scale, scale)
    return angles


def _differences(pair: np.ndarray, p: float = 1) -> np.ndarray:
    return np.abs(pair[0] - pair[1]) ** p


def _cosine_parts(pair: np.ndarray) -> np.ndarray:
    return _differences(normalize(pair), 2) / 2


@dataclass(frozen=True)
class Metric:
    between: Callable[..., np.ndarray]
    words: str  # for the methods paragraph
    parts: Callable[..., np.ndarray] | None = None  # each feature's part in the distance of two vectors
    ready: Callable[[Any], Any] = np.ascontiguousarray  # what is first done to each vector, and checked of it
    of_squares: Callable[[np.ndarray], np.ndarray] | None = (
        None  # if it rises with the squared Euclidean distance
    )
    takes_p: bool = False
    scaling: str = "z"  # when no measure or scaling is named
    raw: bool = False  # it takes the sparse counts, and by default all of them
    needs_all: bool = False  # the distance of two texts depends on all the others

    def apply(self, values: Any, **options: float) -> np.ndarray:
        ready = self.ready(values)
        return self.between(ready, ready, **options)


def _spherical(
    of_squares: Callable, words: str, parts: Callable | None = None, ready: Callable = _directions
) -> Metric:
    return Metric(
        lambda one, other: of_squares(squared_euclidean(one, other)), words, parts, ready, of_squares
    )


def _local(neighbours: int) -> Metric:
    words = f"the angle, scaled by that to each text's {neighbours} nearest neighbours"
    return Metric(partial(locally_scaled, neighbours=neighbours), words, ready=_directions, needs_all=True)


METRICS = {
    "minkowski": Metric(minkowski, "the Minkowski distance", _differences, takes_p=True),
    "cosine": _spherical(_cosine, "the cosine distance", _cosine_parts),
    "angular": _spherical(_angle, "the angle", _cosine_parts),
    "canberra": Metric(canberra, "the Canberra distance"),
    "braycurtis": Metric(
        bray_curtis, "the Bray-Curtis distance", _differences, _never_negative, scaling="none"
    ),
    "chebyshev": Metric(by_scipy("chebyshev"), "the largest difference"),
    "correlation": _spherical(_cosine, "one minus Pearson's correlation", ready=_centred_directions),
    "minmax": Metric(min_max, "the min-max distance", _differences, _never_negative, scaling="none"),
    "hoover": Metric(hoover, "a symmetric form of Hoover's Delta-Prime"),
    "chi2": Metric(
        chi_square, "chi-square per feature", chi_square_parts, _with_features, scaling="none", raw=True
    ),
    "local": _local(10),
    "local5": _local(5),
}


def metric_for(stage: str | Callable[..., float]) -> Metric:
    if callable(stage):
        return Metric(by_scipy(stage), f"our own distance {name_of(stage)}")
    return METRICS[choose("metric", stage, METRICS)]
