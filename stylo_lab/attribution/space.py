"""Passages as vectors of unit length, and the products between them."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..core.parallel import map_parallel
from ..core.sums import sum_by_group
from .passages import Rows

_DEVIATION_POWER = 0.75
_DENSE_ABOVE = 0.05  # the share of rows with a feature, past which a dense product is the quicker
_ROWS, _COLUMNS = 512, 4096  # at a time


class Known(NamedTuple):
    """Rows to learn from. `authors` and `works` number them from 0."""

    rows: Rows
    authors: np.ndarray
    works: np.ndarray

    def author_of_work(self) -> np.ndarray:
        return self.authors[np.unique(self.works, return_index=True)[1]]

    def without(self, works: np.ndarray) -> "Known":
        kept = np.flatnonzero(~works[self.works])
        authors, numbers = (
            np.unique(one[kept], return_inverse=True)[1] for one in (self.authors, self.works)
        )
        return Known(self.rows[kept], authors, numbers)


class Vectors(NamedTuple):
    """Centring would fill the table, so a vector is kept as (its sparse part - mean) / length."""

    part: sparse.csr_array
    mean: np.ndarray
    along_mean: np.ndarray  # the product of each part with the mean
    length: np.ndarray

    def dense(self) -> np.ndarray:
        return (self.part.toarray() - self.mean) / self.length[:, None]

    def times(self, weights: np.ndarray) -> np.ndarray:
        return (self.part @ weights - self.mean @ weights) / self.length[:, None]

    def combined(self, factors: np.ndarray) -> np.ndarray:
        """For each column of `factors`, the sum of the vectors with those factors."""
        scaled = factors / self.length[:, None]
        return self.part.T @ scaled - np.outer(self.mean, scaled.sum(axis=0))

    def summed(self, groups: np.ndarray) -> np.ndarray:
        """The same for factors that only put each vector in a group."""
        sums = sum_by_group(groups, self.part, weights=1 / self.length).T.toarray(order="C")
        sums -= np.outer(self.mean, np.bincount(groups, 1 / self.length))
        return sums

    def products(self, other: "Vectors") -> np.ndarray:
        """Common features are multiplied as dense blocks, and the rare ones as they are."""
        uses = np.bincount(other.part.indices, minlength=len(self.mean))
        common, rare = (
            np.flatnonzero((uses > _DENSE_ABOVE * len(other.length)) == side) for side in (True, False)
        )
        sums = np.zeros((len(self.length), len(other.length)), np.float32)
        theirs = other.part[:, rare]
        mine = theirs if other is self else self.part[:, rare]
        blocks = [slice(first, first + _ROWS) for first in range(0, len(other.length), _ROWS)]

        def add_rare(block: slice) -> None:
            rows = slice(block.start if other is self else 0, None)  # the rest is a mirror image
            sums[rows, block] = (mine[rows] @ theirs[block].T.tocsr()).toarray()
            if other is self:
                sums[block, rows] = sums[rows, block].T

        list(map_parallel(add_rare, blocks, "Comparing", -1, shared=True))
        for columns in np.array_split(common, len(common) // _COLUMNS + 1):
            block = self.part[:, columns].toarray()
            sums += block @ (block if other is self else other.part[:, columns].toarray()).T
        sums -= self.along_mean[:, None]
        sums -= other.along_mean - self.mean @ self.mean
        sums /= self.length[:, None]
        sums /= other.length
        return sums


class Space:
    """One view: square roots of frequencies, centred, divided by a power of their deviation, at unit length.

    It keeps the `n_mfw` features that stand in most works, and in two at least. That leaves out most subjects.
    """

    def __init__(self, known: Known, view: int, n_mfw: int) -> None:
        self.view, by_work = view, sum_by_group(known.works, known.rows.counts[view])
        spread = (by_work > 0).sum(axis=0)
        least = max(1, min(2, by_work.shape[0] // 2))
        order = np.lexsort((-by_work.sum(axis=0), -spread))[: min(n_mfw, np.count_nonzero(spread >= least))]
        if not len(order):
            raise ValueError("The known texts have no features in common. Are they in one language?")
        self.columns = np.sort(order)
        # Every row weighs the same. Were an author's few rows to weigh more, the scale would be fitted to their noise.
        roots, weights = self._roots(known.rows), np.full(len(known.rows), 1 / len(known.rows))
        mean = weights @ roots
        variance = weights @ _squared(roots) - mean**2
        self.scale = np.where(
            variance > 1e-6 * mean**2, np.maximum(variance, 1e-30) ** (-_DEVIATION_POWER / 2), 0
        )
        self.mean = mean * self.scale

    def _roots(self, rows: Rows) -> sparse.csr_array:
        kept = rows.counts[self.view][:, self.columns]
        values = np.repeat(1 / rows.totals[:, self.view].astype(np.float32), np.diff(kept.indptr))
        np.sqrt(np.multiply(values, kept.data, out=values, casting="unsafe"), out=values)
        return sparse.csr_array((values, kept.indices, kept.indptr), kept.shape)

    def vectors(self, rows: Rows) -> Vectors:
        part = self._roots(rows)
        part.data *= self.scale.astype(np.float32)[part.indices]
        along = part @ self.mean
        squares = _squared(part).sum(axis=1) - 2 * along + self.mean @ self.mean
        return Vectors(part, self.mean, along, np.sqrt(np.maximum(squares, 1e-12)))


def _squared(table: sparse.csr_array) -> sparse.csr_array:
    """`power` would first sort the columns of every row."""
    return sparse.csr_array((np.square(table.data, dtype=float), table.indices, table.indptr), table.shape)


def mean_products(some: list[Vectors], others: list[Vectors]) -> np.ndarray:
    """Over the views, each with its weight."""
    total = np.zeros((len(some[0].length), len(others[0].length)), np.float32)
    for weight, one, other in zip(view_weights(len(some)), some, others):
        products = one.products(other)
        total += np.multiply(products, weight, out=products)
    return total


def view_weights(n_views: int) -> np.ndarray:
    """The first view, of words, counts double."""
    return np.append(2, np.ones(n_views - 1)) / (n_views + 1)
