"""Vogel's distance: Pearson's chi-square between two texts' raw counts, per feature that either has."""

import numpy as np
from scipy import sparse

from ..core.progress import show_progress

_ROWS_BETWEEN_TRIMS = 200


def measure_chi_square(counts: sparse.csr_array, others: sparse.csr_array) -> np.ndarray:
    """Measure each row of sparse counts against each row of the others.

    For counts a and b with totals A and B, chi-square is (A + B) (1 - (A + B) H / AB), where H sums ab / (a + b).
    So only the features that both texts have need to be visited.
    """
    is_symmetric = others is counts
    distances = np.zeros((counts.shape[0], others.shape[0]))
    for row in show_progress(range(len(distances)), "Measuring"):
        # Of a symmetric table only the upper half is needed, so the rows that are done are dropped now and then.
        if row == 0 or (is_symmetric and row % _ROWS_BETWEEN_TRIMS == 0):
            first_column = row
            remaining = others[row:]
            by_feature = remaining.tocsc()
            other_totals = remaining.sum(axis=1)
            other_types = np.diff(remaining.indptr)
        entries = slice(counts.indptr[row], counts.indptr[row + 1])
        own = counts.data[entries]
        shared = by_feature[:, counts.indices[entries]]
        texts = shared.indices.astype(np.intp)
        a = np.repeat(own, np.diff(shared.indptr))
        b = shared.data
        harmonic = np.bincount(texts, a * b / (a + b), len(other_totals))

        both_totals = own.sum() + other_totals
        share = 1 - both_totals * harmonic / (own.sum() * other_totals)
        share[share < 1e-12] = 0  # rounding noise
        types_in_either = len(own) + other_types - np.bincount(texts, minlength=len(other_totals))
        distances[row, first_column:] = share * both_totals / types_in_either
    if is_symmetric:
        upper = np.triu(distances, 1)
        return upper + upper.T
    return distances


def split_chi_square(pair: np.ndarray) -> np.ndarray:
    """Return each feature's part in the distance between two rows of counts (2, features)."""
    first, second = pair
    departures = (first * second.sum() - second * first.sum()) ** 2 / np.maximum(first + second, 1e-300)
    return departures / (first.sum() * second.sum() * np.count_nonzero(first + second))
