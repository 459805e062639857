"""Random draws from the tokens behind a table of counts."""

import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..core.counts import Counts


def make_generator(seed: int, name: str) -> np.random.Generator:
    """Give each text its own random numbers, so that adding one text never changes another's sample."""
    return np.random.default_rng([seed, zlib.crc32(name.encode())])


class Urn(NamedTuple):
    """A text's tokens: `amounts` of each of `columns`, and a last amount for the features not selected."""

    columns: np.ndarray
    amounts: np.ndarray
    random: np.random.Generator

    def draw(self, size: int) -> np.ndarray:
        """Return how many of each there are in one sample without replacement."""
        return self.random.multivariate_hypergeometric(self.amounts, min(size, self.amounts.sum()))


def make_urns(counts: Counts, seed: int) -> Iterator[Urn]:
    alphabetical_rank = counts.ngrams.rank_by_spelling()  # the ranks by count depend on the other texts
    matrix = counts.matrix
    for row, (name, total) in enumerate(counts.lengths.items()):
        entries = slice(matrix.indptr[row], matrix.indptr[row + 1])
        columns = matrix.indices[entries]
        amounts = matrix.data[entries]
        order = np.argsort(alphabetical_rank[columns])
        yield Urn(
            columns[order], np.append(amounts[order], total - amounts.sum()), make_generator(seed, name)
        )


def stack_draws(draws: Iterable[tuple[Urn, np.ndarray]], n_features: int) -> sparse.csr_array:
    """Make a row of counts from each urn and what was drawn from it."""
    columns = []
    values = []
    for urn, drawn in draws:
        occurring = np.flatnonzero(drawn[:-1])
        columns.append(urn.columns[occurring])
        values.append(drawn[occurring])
    row_starts = np.cumsum([0, *map(len, columns)])
    entries = (np.concatenate(values), np.concatenate(columns), row_starts)
    return sparse.csr_array(entries, (len(columns), n_features)).sorted_indices()
