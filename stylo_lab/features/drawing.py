"""Random draws from the tokens behind a table of counts."""

import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..core.counts import Counts


def generator(seed: int, name: str) -> np.random.Generator:
    """Each text has its own random numbers, so adding one text never changes another's sample."""
    return np.random.default_rng([seed, zlib.crc32(name.encode())])


class Urn(NamedTuple):
    """A text's tokens: `amounts` of each of `columns`, and a last amount for the features not selected."""

    columns: np.ndarray
    amounts: np.ndarray
    random: np.random.Generator

    def draw(self, size: int) -> np.ndarray:
        """How many of each there are in one sample without replacement."""
        return self.random.multivariate_hypergeometric(self.amounts, min(size, self.amounts.sum()))

    def deal(self, stretches: list[tuple[int, int]]) -> Iterator[np.ndarray]:
        """The same for each (start, length) of one shuffle, so that stretches apart share no token."""
        tokens = self.random.permutation(np.repeat(np.arange(len(self.amounts)), self.amounts))
        for start, length in stretches:
            yield np.bincount(tokens[start : start + length], minlength=len(self.amounts))


def urns(counts: Counts, seed: int) -> Iterator[Urn]:
    spelling = counts.ngrams.spelling_ranks()  # the ranks by count depend on the other texts
    for row, (name, total) in enumerate(counts.lengths.items()):
        span = slice(*counts.matrix.indptr[row : row + 2])
        columns, values = counts.matrix.indices[span], counts.matrix.data[span]
        order = np.argsort(spelling[columns])
        yield Urn(columns[order], np.append(values[order], total - values.sum()), generator(seed, name))


def as_rows(draws: Iterator[tuple[Urn, np.ndarray]], width: int) -> sparse.csr_array:
    columns, values = zip(
        *((urn.columns[drawn[:-1] > 0], drawn[:-1][drawn[:-1] > 0]) for urn, drawn in draws)
    )
    starts = np.cumsum([0, *map(len, columns)])
    rows = sparse.csr_array((np.concatenate(values), np.concatenate(columns), starts), (len(columns), width))
    rows.sort_indices()
    return rows
