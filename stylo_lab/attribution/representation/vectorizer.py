"""Passages as vectors of unit length, and the products between them."""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ...core.ngrams import NO_SYMBOL
from ...core.parallel import make_chunks, map_parallel
from ...core.sums import sum_by_group
from .passages import KnownPieces, Passages, measure_share_of_marks

FACTS = (
    *("n = 1", "n = 2", "n = 3", "n = 4", "share of marks", "log uses in a piece", "a tenth of its square"),
    *("log coefficient of variation", "share of the works", "log overdispersion among the works"),
)
_HALFWAY = 150  # pieces
_DEVIATION_POWER = 0.75  # 1 would give z-scores, which make too much of rare features
_DENSE_ABOVE = 0.08  # the share of rows with a feature, past which a dense product is the quicker
_ROWS_AT_ONCE = 256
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

    def compute_gram(self) -> np.ndarray:
        """Return vectors @ vectors.T, which are their cosines."""
        products = _multiply_by_itself(self.part)
        with_mean = self.part @ self.mean
        products -= with_mean[:, None]
        products -= with_mean - self.mean @ self.mean
        products /= self.norms[:, None]
        products /= self.norms
        return products


def _multiply_by_itself(table: sparse.csr_array) -> np.ndarray:
    """Return table @ table.T as an array. Common features go as dense blocks, and the rare ones as they are."""
    n_rows = table.shape[0]
    is_common = np.bincount(table.indices, minlength=table.shape[1]) > _DENSE_ABOVE * n_rows
    rare = table[:, np.flatnonzero(~is_common)]
    products = np.zeros((n_rows, n_rows), np.float32)

    def fill_columns(columns: slice) -> None:
        rows = slice(columns.start, None)
        products[rows, columns] = (rare[rows] @ rare[columns].T.tocsr()).toarray()
        products[columns, rows] = products[rows, columns].T

    list(map_parallel(fill_columns, make_chunks(n_rows, _ROWS_AT_ONCE), "Comparing", -1, shared=True))
    common = np.flatnonzero(is_common)
    for chunk in make_chunks(len(common), _COLUMNS_AT_ONCE):
        block = table[:, common[chunk]].toarray()
        products += block @ block.T
    return products


def _square(table: sparse.csr_array) -> sparse.csr_array:
    """SciPy's `power` would first sort the columns of every row."""
    return sparse.csr_array((np.square(table.data, dtype=float), table.indices, table.indptr), table.shape)


def take_roots(counts: sparse.csr_array, totals: np.ndarray) -> sparse.csr_array:
    """Return the square roots of the relative frequencies, whose noise is about the same for every feature."""
    frequencies = counts.data / np.repeat(totals.astype(np.float32), np.diff(counts.indptr))
    return sparse.csr_array(
        (np.sqrt(frequencies, dtype=np.float32), counts.indices, counts.indptr), counts.shape
    )


def choose_widespread(counts: sparse.csr_array, groups: np.ndarray, n_features: int) -> np.ndarray:
    """Return the columns that stand in most groups, and in two at least. That leaves out most subjects."""
    by_group = sum_by_group(groups, counts)
    spread = np.bincount(by_group.indices, minlength=counts.shape[1])
    least_spread = 2 if len(np.unique(groups)) >= 4 else 1
    order = np.lexsort((-by_group.sum(axis=0), -spread))
    return np.sort(order[: min(n_features, np.count_nonzero(spread >= least_spread))])


class _Scaler:
    """One feature set: roots of frequencies, centred, and divided by a power of their deviation.

    `facts` (features, FACTS) is what a feature's weight may depend on. None of it needs a language or an author.
    """

    def __init__(self, known: KnownPieces, number: int, n_features: int) -> None:
        self.number = number
        passages = known.passages
        self.columns = choose_widespread(passages.counts[number], known.works, n_features)
        counts = passages.counts[number][:, self.columns]
        totals = passages.totals[:, number]
        # Every row weighs the same. Were an author's few rows to weigh more, the scale would be fitted to their noise.
        roots = take_roots(counts, totals)
        self.mean = roots.sum(axis=0, dtype=float) / len(totals)
        variance = _square(roots).sum(axis=0) / len(totals) - self.mean**2
        varies = variance > 1e-6 * self.mean**2
        deviation = np.sqrt(np.where(varies, variance, self.mean**2))
        self.scale = varies * deviation**-_DEVIATION_POWER

        features = known.counter.features[number][self.columns]
        by_work = sum_by_group(known.works, counts)
        work_totals = np.bincount(known.works, totals)
        uses = by_work.sum(axis=0)
        chi_square = (work_totals.sum() / work_totals) @ _square(by_work) / uses - uses
        log_uses = np.log(uses / len(totals))
        sizes = np.minimum((features.grams != NO_SYMBOL).sum(axis=1), 4)
        facts = [
            *(sizes == size for size in (1, 2, 3, 4)),
            measure_share_of_marks(features),
            log_uses,
            log_uses**2 / 10,
            np.log(deviation / self.mean).clip(-3, 3),
            np.bincount(by_work.indices, minlength=len(uses)) / len(work_totals),
            np.log((chi_square + 1) / len(work_totals)),
        ]
        self.facts = np.column_stack(facts).astype(np.float32)

    def transform(self, passages: Passages) -> sparse.csr_array:
        part = take_roots(passages.counts[self.number][:, self.columns], passages.totals[:, self.number])
        part.data *= self.scale.astype(np.float32)[part.indices]
        return part


def blend_sizes(n_pieces: int) -> np.ndarray:
    """Return the shares of the slopes for few pieces and for many."""
    return np.array([_HALFWAY, n_pieces]) / (_HALFWAY + n_pieces)


class Vectorizer:
    """Fitted on known pieces. `weights` has for each number of a feature set the slopes of its log weight on FACTS.

    There is one row of slopes for few pieces and one for many, since many can learn from rarer features.
    """

    def __init__(self, known: KnownPieces, n_features: int, weights: Mapping[int, Any] | None = None) -> None:
        weights = weights or {0: np.zeros((2, len(FACTS)))}
        fit_scaler = partial(_Scaler, known, n_features=n_features)
        self.scalers = list(map_parallel(fit_scaler, weights, "Scaling", -1, shared=True))
        for scaler, slopes in zip(self.scalers, weights.values()):
            scaler.scale *= np.exp(scaler.facts @ (blend_sizes(len(known.authors)) @ slopes))
        self._mean = np.concatenate([scaler.mean * scaler.scale for scaler in self.scalers])

    def transform(self, passages: Passages) -> CentredRows:
        parts = list(
            map_parallel(lambda scaler: scaler.transform(passages), self.scalers, "Scaling", -1, shared=True)
        )
        part = sparse.hstack(parts, format="csr")
        squares = _square(part).sum(axis=1) - 2 * (part @ self._mean) + self._mean @ self._mean
        return CentredRows(part, self._mean, np.sqrt(np.maximum(squares, 1e-12)))


def average_vectors(rows: CentredRows, pool: sparse.csr_array) -> CentredRows:
    """Return the mean of the vectors that each row of `pool` marks."""
    weights = pool / rows.norms
    sums = weights.sum(axis=1)
    part = (weights / sums[:, None]).tocsr().astype(np.float32) @ rows.part
    return CentredRows(part, rows.mean, pool.sum(axis=1) / sums)
