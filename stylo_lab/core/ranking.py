"""Features in order of frequency, and in a tie of spelling.

Most jobs take the first few thousand features of millions, so the rest are merged and sorted only on demand.
"""

import hashlib
from collections.abc import Iterable

import numpy as np

from .characters import look_up
from .keys import PackedRows
from .ngrams import Ngrams, merge_ngrams
from .parallel import map_parallel
from .tally import Tally, stack_rows
from .tokens import get_bytes

_MOST_BUCKET_BITS = 22
_BYTE_HASHES = np.frombuffer(hashlib.shake_128(b"bytes").digest(1024), "<u4")
_MIXER = np.uint32(0x9E3779B1)


def _hash_ngrams(ngrams: Ngrams) -> np.ndarray:
    """Give equal n-grams equal 32-bit numbers, whatever their vocabulary. Unequal ones may share one."""
    data, offsets = get_bytes(ngrams.symbols)
    running_sums = np.zeros(len(data) + 1, np.uint32)
    np.cumsum(look_up(_BYTE_HASHES, data), dtype=np.uint32, out=running_sums[1:])
    symbol_hashes = np.diff(running_sums[offsets], append=running_sums[-1])  # the last, 0, is NO_SYMBOL's
    hashes = np.zeros(len(ngrams), np.uint32)
    for column in ngrams.grams.T:
        hashes += look_up(symbol_hashes, column % len(symbol_hashes))
        hashes *= _MIXER
    return hashes


def _is_ambiguous(ngrams: Ngrams) -> bool:
    """A user's tokens may hold spaces, and then two different n-grams can be spelled alike."""
    if ngrams.n == 1 or not ngrams.separator:
        return False
    data, _ = get_bytes(ngrams.symbols)
    return bool((data <= ord(" ")).any())


def _sum_columns(tally: Tally) -> np.ndarray:
    return tally.matrix.sum(axis=0, dtype=np.int64)


def _merge_and_sort(tallies: list[Tally], most: int | None, n_jobs: int) -> Tally:
    """Put the tallies' rows over one list of features: all that occur, or the `most` commonest."""
    ngrams, places = merge_ngrams([tally.ngrams for tally in tallies])
    totals = np.zeros(len(ngrams), np.int64)
    for tally, columns in zip(tallies, places):
        np.add.at(totals, columns, _sum_columns(tally))

    # The features are in alphabetical order, so their own numbers break the ties.
    used = np.flatnonzero(totals)
    highest = int(totals.max(initial=0))
    packed = PackedRows([highest - totals[used], used], [highest, len(ngrams)])
    order = packed.unpack(np.sort(packed.keys)[:most])[:, 1]
    rank_of = np.full(len(ngrams), -1, np.int32)
    rank_of[order] = np.arange(len(order))
    matrix = stack_rows(tallies, [rank_of[columns] for columns in places], len(order), n_jobs)
    return Tally(ngrams[order], matrix)


class Ranking:
    """The tallies of several batches of texts, merged and ranked as far as anyone has asked."""

    def __init__(self, tallies: Iterable[Tally], n_jobs: int = 1) -> None:
        self._tallies = list(tallies)
        if any(_is_ambiguous(tally.ngrams) for tally in self._tallies):
            self._tallies = [
                Tally(Ngrams.from_strings(ngrams.strings), matrix) for ngrams, matrix in self._tallies
            ]
        self._n_jobs = n_jobs
        self._ranked: Tally | None = None

    def take_first(self, n_features: int | None) -> Tally:
        """Return all the texts over the commonest features, or over all of them for None."""
        tallies = self._tallies
        ranked = self._ranked
        if ranked is not None and (not tallies or (n_features or np.inf) <= len(ranked.ngrams)):
            return ranked.take_first(n_features)
        if n_features is not None and n_features < max(len(tally.ngrams) for tally in tallies) / 2:
            self._ranked = self._rank_commonest(tallies, n_features)
            return self._ranked
        self._ranked = _merge_and_sort(tallies, None, self._n_jobs)
        self._tallies = []
        return self._ranked.take_first(n_features)

    def _rank_commonest(self, tallies: list[Tally], most: int) -> Tally:
        """Merge only the features that can be among the first, by a count-min sketch. The result is exact.

        Features are hashed into buckets, and a bucket's total is an upper bound on that of each one in it.
        """
        n_entries = sum(len(tally.ngrams) for tally in tallies)
        bits = min((n_entries // 2).bit_length(), _MOST_BUCKET_BITS)

        def hash_columns(tally: Tally) -> tuple[np.ndarray, np.ndarray]:
            return _hash_ngrams(tally.ngrams) >> (32 - bits), _sum_columns(tally)

        hashed = list(map_parallel(hash_columns, tallies, "Ranking", self._n_jobs, shared=True))
        bounds = np.zeros(2**bits, np.int64)
        for buckets, totals in hashed:
            np.add.at(bounds, buckets, totals)

        def rank_from(least: int) -> Tally:
            is_common = bounds >= least
            candidates = []
            for tally, (buckets, _) in zip(tallies, hashed):
                ngrams, matrix = tally.take_columns(np.flatnonzero(look_up(is_common, buckets)))
                candidates.append(Tally(ngrams.drop_unused_symbols(), matrix))
            return _merge_and_sort(candidates, most, self._n_jobs)

        # Twice the buckets are nearly always enough. If not, the first try shows how low the bar must be.
        bar = np.sort(bounds[bounds > 1])[::-1][: 2 * most].min(initial=2**62)
        ranked = rank_from(bar)
        lowest = _sum_columns(ranked)[-1] if len(ranked.ngrams) == most else 1
        return ranked if lowest >= bar else rank_from(lowest)
