"""Stage: measure. Say how far apart two vectors are.

Each metric takes `vectors` (n, features) and `others` (m, features), and returns the distances (n, m).
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse

from ..core.checks import Refusal, check_choice
from ..core.recording import get_name
from .chi_square import measure_chi_square, split_chi_square
from .pairwise import measure_by_scipy, measure_differences, measure_squared_euclidean
from .transforms import normalize_length

LARGEST_SUMMED_P = 16  # above it, powers overflow unless each pair is rescaled


class UndefinedFor(ValueError):
    """A metric has no value for some rows. The caller knows their names, and words the message."""

    def __init__(self, rows: Any, reason: str) -> None:
        super().__init__(rows, reason)


# Minkowski's distances: Manhattan (p = 1), Euclidean (p = 2) and all the rest.


def check_p(p: Any) -> float:
    if isinstance(p, bool) or not isinstance(p, Real) or not float(p) > 0:
        raise ValueError(f"The Minkowski exponent p must be a number above 0, not {p!r}.")
    return float(p)


def measure_minkowski(vectors: np.ndarray, others: np.ndarray, p: float) -> np.ndarray:
    """Return the p-th root of the sum of |difference|^p."""
    if p <= LARGEST_SUMMED_P:
        return take_root(sum_powers(vectors, others, p), p)

    def rescale_and_sum(differences: np.ndarray) -> np.ndarray:
        largest = np.abs(differences).max(axis=-1, keepdims=True)
        shares = np.abs(differences) / np.where(largest == 0, 1, largest)
        return largest[..., 0] * (shares**p).sum(axis=-1) ** (1 / p)

    return measure_differences(vectors, others, rescale_and_sum)


def sum_powers(vectors: np.ndarray, others: np.ndarray, p: float) -> np.ndarray:
    """Return the sums of |difference|^p. They add up over features, which a sweep makes use of."""
    if p == 1:
        return measure_by_scipy(vectors, others, "cityblock")
    if p == 2:
        return measure_squared_euclidean(vectors, others)

    def raise_and_sum(differences: np.ndarray) -> np.ndarray:
        if p == 4:  # squaring twice is far quicker than a power
            np.square(differences, out=differences)
            return np.einsum("...i,...i", differences, differences)
        np.abs(differences, out=differences)
        differences **= p
        return differences.sum(axis=-1)

    return measure_differences(vectors, others, raise_and_sum)


def take_root(sums: np.ndarray, p: float) -> np.ndarray:
    with np.errstate(over="ignore"):
        roots = sums ** (1 / p)
    if not np.isfinite(roots).all():
        raise ValueError(f"With p = {p:g} the distances are too large for a computer's numbers. Raise p.")
    return roots


def split_minkowski(pair: np.ndarray, p: float = 1) -> np.ndarray:
    return np.abs(pair[0] - pair[1]) ** p


# Distances between directions. The vectors get the length 1 first, and all else follows from the squared
# Euclidean distance between those. The conversions work in place, since the table may be large.


def to_directions(vectors: np.ndarray) -> np.ndarray:
    is_zero = ~vectors.any(axis=1)
    if is_zero.any():
        raise UndefinedFor(is_zero, "its vector is all zeros, so it has no direction")
    return normalize_length(vectors)


def to_centred_directions(vectors: np.ndarray) -> np.ndarray:
    """The cosine of these is Pearson's correlation."""
    is_flat = np.ptp(vectors, axis=1) == 0
    if is_flat.any():
        raise UndefinedFor(is_flat, "all its values are equal, so it has no correlation")
    return to_directions(vectors - vectors.mean(axis=1, keepdims=True))


def squares_to_cosine(squares: np.ndarray) -> np.ndarray:
    """Return 1 - cos, which is half the squared distance between the unit vectors."""
    squares /= 2
    return np.minimum(squares, 2, out=squares)


def squares_to_angle(squares: np.ndarray) -> np.ndarray:
    """Return the angle in radians, as 2 arcsin(distance / 2). That stays exact for near-identical texts."""
    angles = np.sqrt(np.minimum(squares, 4, out=squares), out=squares)
    angles /= 2
    np.arcsin(angles, out=angles)
    angles *= 2
    return angles


def measure_cosine(directions: np.ndarray, others: np.ndarray) -> np.ndarray:
    return squares_to_cosine(measure_squared_euclidean(directions, others))


def measure_angle(directions: np.ndarray, others: np.ndarray) -> np.ndarray:
    return squares_to_angle(measure_squared_euclidean(directions, others))


def split_cosine(pair: np.ndarray) -> np.ndarray:
    return split_minkowski(normalize_length(pair), 2) / 2


def measure_local_angle(directions: np.ndarray, _: np.ndarray, n_neighbours: int) -> np.ndarray:
    """Divide each angle by the geometric mean of both texts' mean angles to their nearest neighbours."""
    angles = measure_angle(directions, directions)
    n_neighbours = min(n_neighbours, len(angles) - 1)
    # A row's smallest angle is the text's own 0.
    radii = np.array(
        [np.partition(row, n_neighbours)[: n_neighbours + 1].sum() / n_neighbours for row in angles]
    )
    # Among many copies of one text the radius is 0, or rounding noise.
    angles[angles < 1e-9] = 0
    radii[radii < 1e-9] = radii.max() or 1
    angles /= np.outer(np.sqrt(radii), np.sqrt(radii))
    return angles


# The other distances that stylo offers.


def require_non_negative(vectors: np.ndarray) -> np.ndarray:
    if (vectors < 0).any():
        raise Refusal(
            'The metrics "braycurtis" and "minmax" need values that are never negative.',
            'Use scaling="none" or "sqrt".',
            "scaling",
        )
    return vectors


def measure_bray_curtis(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return the Manhattan distance over the sum of both vectors."""
    both_sums = vectors.sum(axis=1)[:, None] + others.sum(axis=1)
    return sum_powers(vectors, others, 1) / np.where(both_sums == 0, 1, both_sums)


def measure_min_max(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return 1 - sum of minima / sum of maxima, which is a function of Bray-Curtis."""
    bray_curtis = measure_bray_curtis(vectors, others)
    return 2 * bray_curtis / (1 + bray_curtis)


def measure_canberra(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Follow R's `dist`: a feature that both texts lack is left out, and the sum is scaled up to all features."""
    n_features = vectors.shape[1]
    lacked_by_both = (vectors == 0).astype(np.float32) @ (others == 0).astype(np.float32).T
    n_used = np.maximum(n_features - lacked_by_both.astype(float), 1)
    return measure_by_scipy(vectors, others, "canberra") * (n_features / n_used)


def measure_hoover(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return (over + 1)² - 1 + under, averaged over both directions; after Hoover's (2004) Delta-Prime."""

    def average_positive(differences: np.ndarray) -> np.ndarray:
        return np.maximum(differences, 0).sum(axis=-1) / np.maximum((differences > 0).sum(axis=-1), 1)

    def average_both_ways(differences: np.ndarray) -> np.ndarray:
        over = average_positive(differences)
        under = average_positive(-differences)
        forwards = (over + 1) ** 2 - 1 + under
        backwards = (under + 1) ** 2 - 1 + over
        return (forwards + backwards) / 2

    return measure_differences(vectors, others, average_both_ways)


def require_some_counts(counts: sparse.csr_array) -> sparse.csr_array:
    counts = counts.astype(float)
    counts.eliminate_zeros()
    is_empty = np.diff(counts.indptr) == 0
    if is_empty.any():
        raise UndefinedFor(is_empty, "it has none of the selected features")
    return counts


@dataclass(frozen=True)
class Metric:
    """A new metric needs only the first two. With `split`, sl.contributions can break its distances down."""

    compute: Callable[..., np.ndarray]
    description: str  # for a caption and the methods paragraph
    prepare: Callable[[Any], Any] = (
        np.ascontiguousarray
    )  # what is first done to the vectors, or checked of them
    split: Callable[..., np.ndarray] | None = None  # from two vectors (2, features) to each feature's part
    from_squares: Callable[[np.ndarray], np.ndarray] | None = None  # a short cut for sl.neighbours
    takes_p: bool = False
    default_scaling: str = "z"  # when no measure or scaling is named
    takes_counts: bool = False  # it works on the sparse raw counts, and by default on all of them
    needs_all_texts: bool = False  # the distance of two texts depends on all the others


def _make_local(n_neighbours: int) -> Metric:
    description = f"the angle, scaled by that to each text's {n_neighbours} nearest neighbours"
    measure = partial(measure_local_angle, n_neighbours=n_neighbours)
    return Metric(measure, description, to_directions, needs_all_texts=True)


METRICS = {
    "minkowski": Metric(measure_minkowski, "the Minkowski distance", split=split_minkowski, takes_p=True),
    "cosine": Metric(measure_cosine, "the cosine distance", to_directions, split_cosine, squares_to_cosine),
    "angular": Metric(measure_angle, "the angle", to_directions, split_cosine, squares_to_angle),
    "canberra": Metric(measure_canberra, "the Canberra distance"),
    "braycurtis": Metric(
        measure_bray_curtis,
        "the Bray-Curtis distance",
        require_non_negative,
        split_minkowski,
        default_scaling="none",
    ),
    "chebyshev": Metric(partial(measure_by_scipy, metric="chebyshev"), "the largest difference"),
    "correlation": Metric(
        measure_cosine,
        "one minus Pearson's correlation",
        to_centred_directions,
        from_squares=squares_to_cosine,
    ),
    "minmax": Metric(
        measure_min_max, "the min-max distance", require_non_negative, split_minkowski, default_scaling="none"
    ),
    "hoover": Metric(measure_hoover, "a symmetric form of Hoover's Delta-Prime"),
    "chi2": Metric(
        measure_chi_square,
        "chi-square per feature",
        require_some_counts,
        split_chi_square,
        default_scaling="none",
        takes_counts=True,
    ),
    "local": _make_local(10),
    "local5": _make_local(5),
}


def get_metric(stage: str | Callable[..., float]) -> Metric:
    """Look up a metric by its name, or make one of the user's own function of two vectors."""
    if callable(stage):
        return Metric(partial(measure_by_scipy, metric=stage), f"our own distance {get_name(stage)}")
    return METRICS[check_choice("metric", stage, METRICS)]
