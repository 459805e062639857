"""Passages as vectors of unit length, and the products between them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...core.parallel import make_chunks, map_parallel
from ...core.sums import sum_by_group
from .passages import Passages

_DEVIATION_POWER = 0.75  # 1 would give z-scores, which make too much of rare features
_DENSE_ABOVE = 0.08  # the share of rows with a feature, past which a dense product is the quicker
_ROWS_AT_ONCE = 512
_COLUMNS_AT_ONCE = 4096


class CentredRows(NamedTuple):
    """Centring would fill a sparse table, so a vector is kept as (its sparse `part` - `mean`) / its `norm`."""

    part: sparse.csr_array
    mean: np.ndarray
    norms: np.ndarray

    def to_dense(self) -> np.ndarray:
        return (self.part.toarray() - self.mean) / self.norms[:, None]

    def multiply(self, weights: np.ndarray) -> np.ndarray:
        """Return vectors @ weights, for weights (features, n)."""
        return (self.part @ weights - self.mean @ weights) / self.norms[:, None]

    def combine(self, coefficients: np.ndarray) -> np.ndarray:
        """Return vectors.T @ coefficients, for coefficients (rows, n)."""
        scaled = (coefficients / self.norms[:, None]).astype(np.float32)
        return self.part.T @ scaled - np.outer(self.mean, scaled.sum(axis=0)).astype(np.float32)

    def multiply_rows(self, other: "CentredRows") -> np.ndarray:
        """Return vectors @ other.T."""
        products = _multiply_sparse(self.part, other.part)
        products -= (self.part @ self.mean)[:, None]
        products -= other.part @ self.mean - self.mean @ self.mean
        products /= self.norms[:, None]
        products /= other.norms
        return products


def _multiply_sparse(first: sparse.csr_array, second: sparse.csr_array) -> np.ndarray:
    """Return first @ second.T as an array. Common features go as dense blocks, and the rare ones as they are."""
    is_symmetric = second is first
    is_common = np.bincount(second.indices, minlength=second.shape[1]) > _DENSE_ABOVE * second.shape[0]
    rare_second = second[:, np.flatnonzero(~is_common)]
    rare_first = rare_second if is_symmetric else first[:, np.flatnonzero(~is_common)]
    products = np.zeros((first.shape[0], second.shape[0]), np.float32)

    def fill_columns(columns: slice) -> None:
        rows = slice(columns.start if is_symmetric else 0, None)
        products[rows, columns] = (rare_first[rows] @ rare_second[columns].T.tocsr()).toarray()
        if is_symmetric:
            products[columns, rows] = products[rows, columns].T

    chunk_size = min(_ROWS_AT_ONCE, second.shape[0] // 4 + 1)
    list(map_parallel(fill_columns, make_chunks(second.shape[0], chunk_size), "Comparing", -1, shared=True))
    common = np.flatnonzero(is_common)
    for chunk in make_chunks(len(common), _COLUMNS_AT_ONCE):
        block = first[:, common[chunk]].toarray()
        products += block @ (block if is_symmetric else second[:, common[chunk]].toarray()).T
    return products


def _square(table: sparse.csr_array) -> sparse.csr_array:
    """SciPy's `power` would first sort the columns of every row."""
    return sparse.csr_array((np.square(table.data, dtype=float), table.indices, table.indptr), table.shape)


def _square_centred(part: sparse.csr_array, mean: np.ndarray) -> np.ndarray:
    """Return the squared length of each row of part - mean."""
    return _square(part).sum(axis=1) - 2 * (part @ mean) + mean @ mean


def take_roots(counts: sparse.csr_array, totals: np.ndarray) -> sparse.csr_array:
    """Return the square roots of the relative frequencies, whose noise is about the same for every feature."""
    frequencies = counts.data / np.repeat(totals.astype(np.float32), np.diff(counts.indptr))
    return sparse.csr_array(
        (np.sqrt(frequencies, dtype=np.float32), counts.indices, counts.indptr), counts.shape
    )


def choose_widespread(counts: sparse.csr_array, groups: np.ndarray, n_features: int) -> np.ndarray:
    """Return the columns that stand in most groups, and in two at least. That leaves out most subjects."""
    by_group = sum_by_group(groups, counts)
    spread = (by_group > 0).sum(axis=0)
    least_spread = 2 if len(np.unique(groups)) >= 4 else 1
    order = np.lexsort((-by_group.sum(axis=0), -spread))
    columns = order[: min(n_features, np.count_nonzero(spread >= least_spread))]
    if not len(columns):
        raise ValueError("The known texts have no features in common. Are they in one language?")
    return np.sort(columns)


class _Scaler:
    """One feature set: roots of frequencies, centred, divided by a power of their deviation, at unit length."""

    def __init__(
        self, counts: sparse.csr_array, totals: np.ndarray, groups: np.ndarray, n_features: int
    ) -> None:
        self.columns = choose_widespread(counts, groups, n_features)
        # Every row weighs the same. Were an author's few rows to weigh more, the scale would be fitted to their noise.
        roots = take_roots(counts[:, self.columns], totals)
        weights = np.full(len(totals), 1 / len(totals))
        mean = weights @ roots
        variance = weights @ _square(roots) - mean**2
        varies = variance > 1e-6 * mean**2
        self.scale = np.zeros(len(mean), np.float32)
        self.scale[varies] = variance[varies] ** (-_DEVIATION_POWER / 2)
        self.mean = mean * self.scale

    def transform(self, counts: sparse.csr_array, totals: np.ndarray) -> CentredRows:
        part = take_roots(counts[:, self.columns], totals)
        part.data *= self.scale[part.indices]
        return CentredRows(part, self.mean, np.sqrt(np.maximum(_square_centred(part, self.mean), 1e-12)))


Vectors = list[CentredRows]  # the same passages in each feature set; end to end, each has the length 1


class Vectorizer:
    """Fitted on known passages. A feature must be spread over their works, which `groups` numbers."""

    def __init__(
        self, known: Passages, groups: np.ndarray, n_features: int, weights: Sequence[float]
    ) -> None:
        def fit_scaler(number: int) -> _Scaler:
            return _Scaler(known.counts[number], known.totals[:, number], groups, n_features)

        self.scalers = list(map_parallel(fit_scaler, range(len(weights)), "Scaling", -1, shared=True))
        self.shares = np.array(weights) / sum(weights)

    def transform(self, passages: Passages) -> Vectors:
        def scale(number: int) -> CentredRows:
            rows = self.scalers[number].transform(passages.counts[number], passages.totals[:, number])
            return rows._replace(norms=rows.norms / np.sqrt(self.shares[number]))

        return list(map_parallel(scale, range(len(self.scalers)), "Scaling", -1, shared=True))


def average_vectors(vectors: Vectors, pool: sparse.csr_array) -> Vectors:
    """Return the mean of the vectors that each row of `pool` marks."""
    means = []
    for rows in vectors:
        weights = pool / rows.norms
        sums = weights.sum(axis=1)
        part = (weights / sums[:, None]).tocsr().astype(np.float32) @ rows.part
        means.append(CentredRows(part, rows.mean, pool.sum(axis=1) / sums))
    return means


def compute_squared_norms(vectors: Vectors) -> np.ndarray:
    return np.sum([_square_centred(rows.part, rows.mean) / rows.norms**2 for rows in vectors], axis=0)


def compute_products(vectors: Vectors, others: Vectors) -> np.ndarray:
    """Return the product of every vector with every other, which is their cosine (vectors, others)."""
    products = vectors[0].multiply_rows(others[0])
    for own, other in zip(vectors[1:], others[1:]):
        products += own.multiply_rows(other)
    return products
