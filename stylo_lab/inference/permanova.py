"""PERMANOVA: sums of squares of a table of distances, and their permutation test (McArdle and Anderson 2001).

The arrays that are called designs are (texts, columns), as `encode` gives them.
"""

import numpy as np

from ..core.kinds import find_basis, remove_span
from ..core.parallel import make_chunks, map_parallel
from .groups import compute_p, shuffle_within

_THREADS_FROM = 400  # units; with fewer, a permutation is over before a thread has started
_CELLS_AT_ONCE = 30_000  # of a permuted table; more would not stay in the processor's cache


def compute_gram_matrix(distances: np.ndarray) -> np.ndarray:
    """Return the inner products of points that lie at these distances, about their centre (Gower 1966)."""
    gram = -(distances**2) / 2
    gram -= gram.mean(axis=0)
    gram -= gram.mean(axis=1, keepdims=True)
    return gram


def measure_share(gram: np.ndarray, design: np.ndarray) -> float:
    """Return the adjusted R²: the share of the variation that a design accounts for, beyond what chance gives."""
    basis = find_basis(design)
    n_texts, rank = basis.shape
    if rank >= n_texts - 1:
        return np.nan
    share = np.vdot(basis, gram @ basis) / np.trace(gram)
    return 1 - (1 - share) * (n_texts - 1) / (n_texts - 1 - rank)


def permute_residuals(
    gram: np.ndarray, tested: np.ndarray, others: np.ndarray, strata: np.ndarray, permutations: int, seed: int
) -> float:
    """Return the p of the pseudo-F of one design beside the others, by the method of Freedman and Lane (1983).

    The rows are permuted within their strata. The p is NaN where nothing is left to test, or to test against.
    """
    in_strata = strata[:, None] == np.unique(strata)
    reduced = find_basis(np.hstack([in_strata, others]))
    added = find_basis(remove_span(tested, reduced))
    if not added.size or reduced.shape[1] + added.shape[1] >= len(gram):
        return np.nan
    residuals = remove_span(remove_span(gram, reduced).T, reduced)
    total = np.trace(residuals)
    if total <= 1e-12 * np.abs(gram).max():
        return np.nan

    # F rises with added / (total - reduced), whose sums of squares are each a product with a hat matrix.
    # So one product says whether a permutation reaches the observed ratio.
    added_hat = added @ added.T
    observed = np.vdot(added_hat, residuals) / total
    weights = added_hat + observed * (reduced @ reduced.T)

    chunks = make_chunks(len(gram), _CELLS_AT_ONCE // len(gram))

    def weigh(order: np.ndarray) -> float:
        permuted = (residuals.take(order[rows], axis=0).take(order, axis=1) for rows in chunks)
        return sum(np.vdot(weights[rows], part) for rows, part in zip(chunks, permuted)) / total

    random = np.random.default_rng(seed)
    orders = [shuffle_within(np.arange(len(gram)), strata, random) for _ in range(permutations)]
    n_jobs = 1 if len(gram) < _THREADS_FROM else -1
    by_chance = np.array(list(map_parallel(weigh, orders, "Shuffling", n_jobs, shared=True)))
    return float(compute_p(by_chance, observed))
