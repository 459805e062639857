"""From tokens to a ranked table of n-grams. The tests hold it to a plain regex and Counter."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from .ngrams import Ngrams, Packing, merge, places_among
from .parallel import each
from .text import Tokens, on_one_vocabulary


class Tally(NamedTuple):
    ngrams: Ngrams
    matrix: sparse.csr_array | sparse.csc_array


def tally(texts: Sequence[Tokens], sizes: Sequence[int] = (1,), gap: str = " ") -> Tally:
    """Count the n-grams of a batch of texts, by one sort for each size."""
    ids, vocabulary = on_one_vocabulary(texts)
    rows = np.repeat(np.arange(len(texts), dtype=np.int32), [len(tokens) for tokens in texts])
    grams, tables = [], []
    for n in sizes:
        n_places = max(len(ids) - n + 1, 0)
        columns = [*(ids[shift : shift + n_places] for shift in range(n)), rows[:n_places]]
        packing = Packing(columns, [*[len(vocabulary)] * n, len(texts)])
        within_a_text = rows[:n_places] == rows[n - 1 :] if n > 1 and len(texts) > 1 else slice(None)
        keys, counts = np.unique(packing.keys[within_a_text], return_counts=True)
        firsts = np.flatnonzero(np.diff(keys // len(texts), prepend=-1))
        entries = tuple(
            one.astype(np.int32) for one in (counts, keys % len(texts), np.append(firsts, len(keys)))
        )
        tables.append(sparse.csc_array(entries, (len(texts), len(firsts))))
        found = packing.unpack(keys[firsts])[:, :n]
        grams.append(np.pad(found, ((0, 0), (0, max(sizes) - n)), constant_values=-1))
    return Tally(Ngrams(vocabulary, np.concatenate(grams), gap), sparse.hstack(tables, format="csc"))


def by_rank(sums: np.ndarray, spelling_ranks: np.ndarray | None = None) -> np.ndarray:
    """The features that occur, by falling sum, and in a tie by spelling (by default, their own order)."""
    n = len(sums)
    ranks = np.arange(n) if spelling_ranks is None else spelling_ranks
    feature = np.empty(n, np.int64)
    feature[ranks] = np.arange(n)
    return feature[np.sort((sums.max(initial=0) - sums) * n + ranks)[: np.count_nonzero(sums)] % n]


def moved(table: sparse.csr_array | sparse.csc_array, places: np.ndarray, width: int) -> sparse.csr_array:
    """Each column at its new place, or left out if that is not within the width. Columns at one place are summed.

    Putting the columns in order first is several times as quick as sorting every row afterwards.
    """
    kept = np.flatnonzero((places >= 0) & (places < width))
    keys = np.sort(places[kept].astype(np.int64) << 32 | kept)
    rows = table.tocsc()[:, keys & 0xFFFFFFFF].tocsr()
    index_type = sparse.get_index_dtype(maxval=rows.nnz)
    columns = (keys >> 32).astype(index_type).take(rows.indices)
    rows = sparse.csr_array((rows.data, columns, rows.indptr.astype(index_type)), (table.shape[0], width))
    rows.has_sorted_indices = True
    rows.sum_duplicates()
    return rows


def _rows_of(tables: Sequence, places: Sequence[np.ndarray], width: int, n_jobs: int) -> sparse.csr_array:
    blocks = each(
        lambda n: moved(tables[n], places[n], width), range(len(tables)), "Ranking", n_jobs, shared=True
    )
    return sparse.vstack(list(blocks), format="csr")


def onto(tallies: Iterable[Tally], features: Ngrams, n_jobs: int = 1) -> sparse.csr_array:
    """The rows of several tallies over the given features. One that never occurs counts zero."""
    parts, tables = zip(*tallies)
    return _rows_of(tables, places_among(parts, features), len(features), n_jobs)


def stack(
    tallies: Iterable[Tally],
    respell: Callable[[str], str] | None = None,
    n_jobs: int = 1,
    most: int | None = None,
) -> Tally:
    """The rows of several tallies over one set of features, in order of rank: all, or the `most` commonest."""
    parts, tables = zip(*tallies)
    ngrams, places = merge(parts)
    if respell is not None:
        ngrams, (again,) = merge([ngrams.respelled(respell)])
        places = [again[columns] for columns in places]
    if ngrams.grams.shape[1] > 1 and ngrams.gap and _has_gaps(ngrams.symbols):
        ngrams, (again,) = merge([Ngrams.of(ngrams.spelled)])
        places = [again[columns] for columns in places]
    sums = np.zeros(len(ngrams), np.int64)
    for table, columns in zip(tables, places):
        np.add.at(sums, columns, table.sum(axis=0, dtype=np.int64))
    order = by_rank(sums)[:most]
    rank = np.full(len(sums), -1, np.int32)
    rank[order] = np.arange(len(order))
    matrix = _rows_of(tables, [rank[columns] for columns in places], len(order), n_jobs)
    return Tally(replace(ngrams, grams=ngrams.grams.take(order, axis=0)), matrix)


def _has_gaps(symbols: pa.Array) -> bool:
    """A user's tokens may hold spaces, and then two different n-grams can be spelled alike."""
    return bool(pc.any(pc.match_substring_regex(symbols, r"[\x00- ]")).as_py())
