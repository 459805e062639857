"""From tokens to a table of n-grams, and from several tables to one. The tests hold it to a plain Counter."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .keys import PackedRows, mask_firsts
from .ngrams import NO_SYMBOL, Ngrams, find_ngrams
from .parallel import map_parallel
from .tokens import TokenIds, concatenate_tokens


class Tally(NamedTuple):
    """Counts (texts, features), and the features that the columns stand for."""

    ngrams: Ngrams
    matrix: sparse.csr_array | sparse.csc_array

    def take_first(self, n_features: int | None) -> "Tally":
        if n_features is None or n_features >= len(self.ngrams):
            return self
        return Tally(self.ngrams[:n_features], self.matrix[:, :n_features])

    def take_columns(self, columns: np.ndarray | slice) -> "Tally":
        matrix = self.matrix[:, columns]
        matrix.sort_indices()
        return Tally(self.ngrams[columns], matrix)


def _count_one_size(
    ids: np.ndarray, rows: np.ndarray, n: int, n_symbols: int, n_texts: int
) -> tuple[np.ndarray, sparse.csc_array]:
    """Count by one sort. `rows` says which text each token is in. Returns the n-grams and their counts."""
    n_places = max(len(ids) - n + 1, 0)
    columns = [ids[shift : shift + n_places] for shift in range(n)]
    packed = PackedRows([*columns, rows[:n_places]], [n_symbols] * n + [n_texts])
    keys = packed.keys
    if n > 1 and n_texts > 1:
        keys = keys[rows[:n_places] == rows[n - 1 :]]  # no n-gram runs from one text into the next
    keys, counts = np.unique(keys, return_counts=True)

    # The keys are in order of n-gram and then of text, as the entries of a CSC matrix are.
    ngram_keys = keys // n_texts
    column_starts = np.flatnonzero(mask_firsts(ngram_keys))
    texts = keys - ngram_keys * n_texts
    entries = [part.astype(np.int32) for part in (counts, texts, np.append(column_starts, len(keys)))]
    matrix = sparse.csc_array(tuple(entries), (n_texts, len(column_starts)))
    return packed.unpack(keys[column_starts])[:, :n], matrix


def count_ngrams(texts: Sequence[TokenIds], sizes: Sequence[int] = (1,), separator: str = " ") -> Tally:
    """Count the n-grams of a batch of texts. The features come in no useful order; see ranking.py."""
    ids, vocabulary = concatenate_tokens(texts)
    rows = np.repeat(np.arange(len(texts), dtype=np.int32), [len(tokens) for tokens in texts])
    all_grams = []
    matrices = []
    for n in sizes:
        grams, matrix = _count_one_size(ids, rows, n, len(vocabulary), len(texts))
        all_grams.append(np.pad(grams, ((0, 0), (0, max(sizes) - n)), constant_values=NO_SYMBOL))
        matrices.append(matrix)
    if len(sizes) == 1:
        return Tally(Ngrams(vocabulary, all_grams[0], separator), matrices[0])
    return Tally(Ngrams(vocabulary, np.concatenate(all_grams), separator), sparse.hstack(matrices, "csc"))


def _move_columns(matrix: sparse.sparray, places: np.ndarray, n_columns: int) -> sparse.csr_array:
    """Put each column at its new place, or leave it out if that is -1. Columns at one place are summed.

    Putting the columns in order first is several times as quick as sorting every row afterwards.
    """
    kept = np.flatnonzero(places >= 0)
    packed = PackedRows([places[kept], kept], [n_columns, len(places)])
    new_places, old_places = packed.unpack(np.sort(packed.keys)).T
    in_order = matrix.tocsc()[:, old_places].tocsr()
    index_type = sparse.get_index_dtype(maxval=in_order.nnz)
    columns = new_places.astype(index_type).take(in_order.indices)
    entries = (in_order.data, columns, in_order.indptr.astype(index_type))
    moved = sparse.csr_array(entries, (matrix.shape[0], n_columns))
    moved.has_sorted_indices = True
    moved.sum_duplicates()
    return moved


def stack_rows(
    tallies: Sequence[Tally], places: Sequence[np.ndarray], n_columns: int, n_jobs: int
) -> sparse.csr_array:
    """Put the rows of several tallies into one table. `places` says where each tally's columns go."""

    def move(number: int) -> sparse.csr_array:
        return _move_columns(tallies[number].matrix, places[number], n_columns)

    blocks = map_parallel(move, range(len(tallies)), "Ranking", n_jobs, shared=True)
    return sparse.vstack(list(blocks), format="csr")


def align_tallies(tallies: Iterable[Tally], features: Ngrams, n_jobs: int = 1) -> sparse.csr_array:
    """Put the rows of several tallies over the given features. One that never occurs counts zero."""
    tallies = list(tallies)
    places = find_ngrams([tally.ngrams for tally in tallies], features)
    return stack_rows(tallies, places, len(features), n_jobs)
