"""Three quick ways to measure every vector against every other. The formulas are in metrics.py.

Each takes `vectors` (n, features) and `others` (m, features), and returns (n, m). Pass one array as both, and
only half of the work is done.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..core.parallel import make_chunks, map_parallel

_SCIPY_TILE = 200  # texts; SciPy cannot be interrupted within a call
_CACHED_VALUES = 50_000  # so many stay in the processor's cache


def _fill_by_tiles(
    measure_tile: Callable[[np.ndarray, np.ndarray], np.ndarray],
    vectors: np.ndarray,
    others: np.ndarray,
    tile_size: int,
    n_jobs: int = -1,
) -> np.ndarray:
    """Build the table of distances from square tiles, on all cores."""
    is_symmetric = others is vectors
    distances = np.empty((len(vectors), len(others)))

    def fill_rows(rows: slice) -> None:
        tile = vectors[rows]
        for columns in make_chunks(len(others), tile_size):
            if not is_symmetric:
                distances[rows, columns] = measure_tile(tile, others[columns])
            elif columns == rows:
                distances[rows, rows] = measure_tile(tile, tile)
            elif columns.start > rows.start:
                distances[rows, columns] = measure_tile(tile, others[columns])
                distances[columns, rows] = distances[rows, columns].T

    list(map_parallel(fill_rows, make_chunks(len(vectors), tile_size), "Measuring", n_jobs, shared=True))
    return distances


def measure_by_scipy(vectors: np.ndarray, others: np.ndarray, metric: Any) -> np.ndarray:
    """Use one of SciPy's metrics, or a function of two vectors."""
    from scipy.spatial.distance import cdist, pdist, squareform

    def measure_tile(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return squareform(pdist(first, metric)) if second is first else cdist(first, second, metric)

    return _fill_by_tiles(measure_tile, vectors, others, _SCIPY_TILE, n_jobs=1 if callable(metric) else -1)


def measure_differences(
    vectors: np.ndarray, others: np.ndarray, reduce: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """Use a function that turns differences (..., features) into distances (...). It may overwrite them."""
    tile_size = math.isqrt(_CACHED_VALUES // vectors.shape[1])
    return _fill_by_tiles(lambda first, second: reduce(first[:, None] - second), vectors, others, tile_size)


def measure_squared_euclidean(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Use one matrix product: |a - b|² = |a|² + |b|² - 2ab. Close pairs, where that cancels, are done directly."""
    squares = vectors @ others.T
    if others is vectors:
        norms = other_norms = squares.diagonal().copy()
    else:
        norms = np.einsum("ij,ij->i", vectors, vectors)
        other_norms = np.einsum("ij,ij->i", others, others)
    for rows in make_chunks(len(vectors), _CACHED_VALUES // len(others)):
        block = squares[rows]
        summed_norms = norms[rows, None] + other_norms
        block *= -2
        block += summed_norms
        is_close = block < 1e-4 * summed_norms
        if others is vectors:
            np.fill_diagonal(is_close[:, rows], False)  # these are exactly 0 already
        for row in np.flatnonzero(is_close.any(axis=1)):
            differences = others[is_close[row]] - vectors[rows.start + row]
            block[row, is_close[row]] = np.square(differences).sum(axis=1)
    return squares
