"""Stage: distance. Each metric maps vectors (texts by features) to a square matrix."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse

from ..core.checks import choose
from ..core.parallel import progress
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


def _pairwise(vectors: np.ndarray, reduce: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Fill a symmetric matrix from `reduce`, which maps rows of differences to a number each."""
    n = len(vectors)
    result = np.zeros((n, n))
    step = max(1, _CACHED_VALUES // vectors.shape[1])
    if step >= 2 * n:  # short vectors: several rows against all the later ones at once
        for first in range(0, n, step // n):
            rows = slice(first, first + step // n)
            result[rows, first:] = reduce(vectors[rows, None] - vectors[first:])
    else:
        for row in progress(range(n - 1), "Measuring"):
            for first in range(row + 1, n, step):
                result[row, first : first + step] = reduce(vectors[first : first + step] - vectors[row])
    result = np.triu(result, 1)
    return result + result.T


def by_scipy(metric: Any) -> Callable[[np.ndarray], np.ndarray]:
    def measure(vectors: np.ndarray) -> np.ndarray:
        from scipy.spatial.distance import cdist, pdist, squareform

        result = np.empty((len(vectors), len(vectors)))
        for first in progress(range(0, len(vectors), _ROWS_AT_ONCE), "Measuring"):
            block, later = slice(first, first + _ROWS_AT_ONCE), slice(first + _ROWS_AT_ONCE, None)
            result[block, block] = squareform(pdist(vectors[block], metric))
            result[block, later] = cdist(vectors[block], vectors[later], metric)
            result[later, block] = result[block, later].T
        return result

    return measure


def squared_euclidean(vectors: np.ndarray) -> np.ndarray:
    """By a matrix product. Close pairs, where that cancels, are computed again directly."""
    vectors = np.ascontiguousarray(vectors)
    result = vectors @ vectors.T
    squares = result.diagonal().copy()
    step = max(1, _CACHED_VALUES // len(vectors))
    for first in range(0, len(vectors), step):
        block = result[first : first + step]
        sums = squares[first : first + step, None] + squares
        block *= -2
        block += sums
        close = block < 1e-4 * sums
        np.fill_diagonal(close[:, first:], False)
        for row in np.flatnonzero(close.any(axis=1)):
            block[row, close[row]] = np.square(vectors[close[row]] - vectors[first + row]).sum(axis=1)
    return result


def power_sums(vectors: np.ndarray, p: float) -> np.ndarray:
    """Sums of |difference|^p, which add up over features."""
    if p == 1:
        return by_scipy("cityblock")(vectors)
    if p == 2:
        return squared_euclidean(vectors)

    def summed(differences: np.ndarray) -> np.ndarray:
        if p == 4:
            np.square(differences, out=differences)
            return np.einsum("...i,...i", differences, differences)
        np.abs(differences, out=differences)
        differences **= p
        return differences.sum(axis=-1)

    return _pairwise(np.ascontiguousarray(vectors), summed)


def root(sums: np.ndarray, p: float) -> np.ndarray:
    with np.errstate(over="ignore"):
        result = sums ** (1 / p)
    if not np.isfinite(result).all():
        raise ValueError(f"With p = {p:g} the distances are too large for a computer's numbers. Raise p.")
    return result


def minkowski(vectors: np.ndarray, p: float) -> np.ndarray:
    if p <= LARGEST_SUMMED_P:
        return root(power_sums(vectors, p), p)

    def rescaled(differences: np.ndarray) -> np.ndarray:
        largest = np.abs(differences).max(axis=-1, keepdims=True)
        shares = np.abs(differences) / np.where(largest == 0, 1, largest)
        return largest[..., 0] * (shares**p).sum(axis=-1) ** (1 / p)

    return _pairwise(vectors, rescaled)


def cosine(vectors: np.ndarray) -> np.ndarray:
    """1 - cos, which is half the squared distance between the unit vectors."""
    if (zero := ~vectors.any(axis=1)).any():
        raise UndefinedFor(zero, "its vector is all zeros, so it has no direction")
    result = squared_euclidean(normalize(vectors))
    result /= 2
    return np.minimum(result, 2, out=result)


def angular(vectors: np.ndarray) -> np.ndarray:
    """The angle in radians. The half-angle form stays exact for near-identical texts."""
    result = cosine(vectors)
    result /= 2
    np.arcsin(np.sqrt(result, out=result), out=result)
    result *= 2
    return result


def correlation(vectors: np.ndarray) -> np.ndarray:
    if (flat := np.ptp(vectors, axis=1) == 0).any():
        raise UndefinedFor(flat, "all its values are equal, so it has no correlation")
    return cosine(vectors - vectors.mean(axis=1, keepdims=True))


def bray_curtis(vectors: np.ndarray) -> np.ndarray:
    if (vectors < 0).any():
        raise ValueError(
            'The metrics "braycurtis" and "minmax" need values that are never negative. '
            'Use scaling="none" or "sqrt".'
        )
    sums = vectors.sum(axis=1)
    both = sums[:, None] + sums
    return power_sums(vectors, 1) / np.where(both == 0, 1, both)


def min_max(vectors: np.ndarray) -> np.ndarray:
    """1 - sum of minima / sum of maxima, which is a function of Bray-Curtis."""
    ratio = bray_curtis(vectors)
    return 2 * ratio / (1 + ratio)


def canberra(vectors: np.ndarray) -> np.ndarray:
    """As R's `dist`: a feature that both texts lack is left out, and the sum is scaled up to all features."""
    absent = (vectors == 0).astype(np.float32)  # exact for up to 16 million features
    used = vectors.shape[1] - (absent @ absent.T).astype(float)
    return by_scipy("canberra")(vectors) * (vectors.shape[1] / np.maximum(used, 1))


def hoover(vectors: np.ndarray) -> np.ndarray:
    """(over + 1)^2 - 1 + under, averaged over both directions; after Hoover's (2004) Delta-Prime."""

    def mean_excess(differences: np.ndarray) -> np.ndarray:
        return np.maximum(differences, 0).sum(axis=-1) / np.maximum((differences > 0).sum(axis=-1), 1)

    def both_ways(differences: np.ndarray) -> np.ndarray:
        over, under = mean_excess(differences), mean_excess(-differences)
        return ((over + 1) ** 2 - 1 + under + (under + 1) ** 2 - 1 + over) / 2

    return _pairwise(vectors, both_ways)


def chi_square(counts: sparse.csr_array) -> np.ndarray:
    """Pearson's chi-square of each pair over the features in either, divided by their number (Vogel)."""
    upper = chi_square_rows(counts, counts.shape[0])
    return upper + upper.T


def _departures(own: Any, other: Any, own_total: Any, other_total: Any) -> np.ndarray:
    """Pearson's terms for a feature in two texts, times both totals."""
    return (own * other_total - other * own_total) ** 2 / np.maximum(own + other, 1e-300)


def chi_square_parts(pair: np.ndarray) -> np.ndarray:
    totals = pair.sum(axis=1)
    return _departures(*pair, *totals) / (totals.prod() * np.count_nonzero(pair.any(axis=0)))


def chi_square_rows(counts: sparse.csr_array, n_rows: int) -> np.ndarray:
    """Each of the first `n_rows` texts against all later ones."""
    counts = counts.astype(float)
    counts.eliminate_zeros()
    totals, types = counts.sum(axis=1), np.diff(counts.indptr)
    if (totals == 0).any():
        raise UndefinedFor(totals == 0, "it has none of the selected features")
    by_feature = counts.tocsc()
    result = np.zeros((n_rows, len(totals)))
    for row in progress(range(n_rows), "Measuring"):
        span, later = slice(*counts.indptr[row : row + 2]), slice(row + 1, None)
        own, others = counts.data[span], by_feature[:, counts.indices[span]].toarray()[later]
        own_total, other_totals = totals[row], totals[later]
        in_own = _departures(own, others, own_total, other_totals[:, None]).sum(axis=1)
        only_in_other = (other_totals - others.sum(axis=1)) * own_total**2
        in_either = types[row] + types[later] - np.count_nonzero(others, axis=1)
        result[row, later] = (in_own + only_in_other) / (own_total * other_totals * in_either)
    return result


def locally_scaled(vectors: np.ndarray, neighbours: int = 10) -> np.ndarray:
    """Angles over the geometric mean of both texts' mean angles to their nearest neighbours."""
    angles = angular(vectors)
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
    apply: Callable[..., np.ndarray]
    words: str  # for the methods paragraph
    parts: Callable[..., np.ndarray] | None = None  # each feature's part in the distance of two vectors
    takes_p: bool = False
    scaling: str = "z"  # when no measure or scaling is named
    raw: bool = False  # it takes the sparse counts, and by default all of them


METRICS = {
    "minkowski": Metric(minkowski, "the Minkowski distance", _differences, takes_p=True),
    "cosine": Metric(cosine, "the cosine distance", _cosine_parts),
    "angular": Metric(angular, "the angle", _cosine_parts),
    "canberra": Metric(canberra, "the Canberra distance"),
    "braycurtis": Metric(bray_curtis, "the Bray-Curtis distance", _differences, scaling="none"),
    "chebyshev": Metric(by_scipy("chebyshev"), "the largest difference"),
    "correlation": Metric(correlation, "one minus Pearson's correlation"),
    "minmax": Metric(min_max, "the min-max distance", _differences, scaling="none"),
    "hoover": Metric(hoover, "a symmetric form of Hoover's Delta-Prime"),
    "chi2": Metric(chi_square, "chi-square per feature", chi_square_parts, scaling="none", raw=True),
    "local": Metric(locally_scaled, "the angle, scaled by that to each text's 10 nearest neighbours"),
    "local5": Metric(
        partial(locally_scaled, neighbours=5), "the angle, scaled by that to each text's 5 nearest neighbours"
    ),
}


def metric_for(stage: str | Callable[..., float]) -> Metric:
    if callable(stage):
        return Metric(by_scipy(stage), f"our own distance {name_of(stage)}")
    return METRICS[choose("metric", stage, METRICS)]
