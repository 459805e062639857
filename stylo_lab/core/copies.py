"""Find texts that are copies of others, by their sketches: exact, nearly exact, or one inside another."""

import math
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from scipy import sparse

from .keys import mask_firsts
from .sketches import ALL_SHINGLES_UP_TO, ONE_IN, SAMPLED_BELOW
from .text import Sketch

_LEAST_SHARED = 30  # shingles that two texts must share, unless they are identical
_LEAST_SHARE = 0.5  # of the shorter text
_FORMULA_ABOVE = 25  # a shingle in more texts than this is a formula; leaving those out keeps the work linear
_LONGEST_FOOTER = 1000  # words
_LEAST_OWN_WORDS = 12

Pair = tuple[int, int]


def _list_entries(sketches: Sequence[Sketch]) -> np.ndarray:
    """Return each distinct shingle of each text, in order. An entry is the shingle and then the text's number."""
    entries = np.concatenate([sketch.shingles for sketch in sketches], dtype="<u8")
    entries <<= 32
    ends = np.cumsum([len(sketch.shingles) for sketch in sketches])
    for number, own_entries in enumerate(np.split(entries, ends[:-1])):
        own_entries |= number
    entries.sort()
    is_first = mask_firsts(entries)
    entries[~is_first] = np.iinfo(np.uint64).max  # sorted away, since a copy would double the memory
    entries.sort()
    return entries[: np.count_nonzero(is_first)]


def _split_entries(entries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the shingles and the texts' numbers, as views."""
    low_halves, high_halves = entries.view("<u4").reshape(-1, 2).T
    return high_halves, low_halves


def _is_contained(short: np.ndarray, long: np.ndarray, is_sampled: bool) -> bool:
    """Say whether the longer text has enough of the shorter one's shingles. `is_sampled` is of the longer."""
    if is_sampled:
        short = short[short < SAMPLED_BELOW]
    sought = np.unique(short)
    distinct = np.unique(long)
    n_shared = int(np.count_nonzero(np.isin(sought, distinct, assume_unique=True)))

    # A text that repeats itself has so few shingles that another shares them by chance.
    chance = min(1.4 * (1 - len(distinct) / max(len(long), 1)), 1)
    expected = len(sought) * chance
    if n_shared <= expected + 5 * math.sqrt(expected * (1 - chance)):
        return False
    least = _LEAST_SHARED / 4 if is_sampled else _LEAST_SHARED
    if n_shared >= least:
        return n_shared >= _LEAST_SHARE * len(sought)
    return is_sampled and n_shared >= 3 and n_shared >= 0.9 * len(sought)


def _count_sampled(sketches: Sequence[Sketch]) -> np.ndarray:
    return np.array([min(len(sketch.shingles), sketch.n_words // ONE_IN) for sketch in sketches])


class CopyIndex:
    """An inverted index from shingles to the texts that have them. Of identical texts it holds the first."""

    def __init__(self, sketches: Sequence[Sketch]) -> None:
        self.sketches = sketches
        self._first_with: dict[bytes, int] = {}
        for number, sketch in enumerate(sketches):
            self._first_with.setdefault(sketch.digest, number)
        self._numbers = list(self._first_with.values())
        self._indexed = [sketches[number] for number in self._numbers]
        self._entries = _list_entries(self._indexed)

    def _look_up(self, shingles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return where each shingle's entries start in the index, and how many texts have it."""
        lowest = shingles.astype(np.uint64) << 32
        starts = self._entries.searchsorted(lowest)
        return starts, self._entries.searchsorted(lowest | 0xFFFFFFFF, "right") - starts

    def _tabulate_holders(self, shingles: np.ndarray) -> sparse.csr_array:
        """Say which texts have each of these shingles (shingles, texts). A formula counts as no text's."""
        starts, n_texts = self._look_up(shingles)
        n_texts[n_texts > _FORMULA_ABOVE] = 0
        row_starts = np.append(0, n_texts.cumsum())
        places = np.arange(row_starts[-1]) + np.repeat(starts - row_starts[:-1], n_texts)
        _, texts = _split_entries(self._entries[places])
        ones = np.ones(len(places), np.int32)
        return sparse.csr_array(
            (ones, texts.astype(np.int64), row_starts), (len(shingles), len(self._indexed))
        )

    def _drop_boilerplate(self, sketch: Sketch) -> np.ndarray:
        """Return a text's shingles without formulas, and without a header or footer that three texts share."""
        _, n_texts = self._look_up(sketch.shingles)
        is_kept = n_texts <= _FORMULA_ABOVE
        is_shared = n_texts >= 3
        words_per_shingle = ONE_IN if sketch.n_words > ALL_SHINGLES_UP_TO else 1
        if np.count_nonzero(~is_shared) * words_per_shingle < _LEAST_OWN_WORDS:
            return sketch.shingles[is_kept]
        # Only the sampled shingles show what a short text shares with long ones.
        is_own = ~is_shared & (sketch.shingles < SAMPLED_BELOW)
        for from_this_end in (slice(None), slice(None, None, -1)):
            first_own = np.append(is_own[from_this_end], True).argmax()
            if first_own * words_per_shingle <= _LONGEST_FOOTER:
                last_shared = np.flatnonzero(is_shared[from_this_end][:first_own]).max(initial=-1)
                is_kept[from_this_end][: last_shared + 1] = False
        return sketch.shingles[is_kept]

    def _confirm(self, others: Sequence[Sketch], shared: sparse.coo_array) -> Iterator[Pair]:
        """Yield the pairs that are copies. `shared` counts the shingles in common (others, indexed texts)."""
        shorter = np.minimum(_count_sampled(others)[shared.row], _count_sampled(self._indexed)[shared.col])
        shares_much = (shared.data > shorter / 8) | (shared.data * ONE_IN > _LONGEST_FOOTER)
        is_likely = shares_much & (shared.data >= 3)
        get_own_shingles = cache(self._drop_boilerplate)
        for row, column in zip(shared.row[is_likely].tolist(), shared.col[is_likely].tolist()):
            pair = (others[row], self._indexed[column])
            short, long = sorted(pair, key=lambda sketch: (sketch.n_words, sketch.digest))
            is_sampled = long.n_words > ALL_SHINGLES_UP_TO
            if _is_contained(get_own_shingles(short), get_own_shingles(long), is_sampled):
                yield row, self._numbers[column]

    def find_pairs(self) -> list[Pair]:
        """Return the pairs of the index's own texts of which one is a copy of the other, or is inside it."""
        firsts = [self._first_with[sketch.digest] for sketch in self.sketches]
        exact = [(number, first) for number, first in enumerate(firsts) if first != number]
        shingles, _ = _split_entries(self._entries)
        holders = self._tabulate_holders(np.unique(shingles[~mask_firsts(shingles)]))
        shared = sparse.triu(holders.T @ holders, 1).tocoo()
        near = [(self._numbers[row], other) for row, other in self._confirm(self._indexed, shared)]
        return exact + near

    def find_originals(self, others: Sequence[Sketch]) -> dict[int, int]:
        """For each of other texts that is a copy of an indexed one, or holds one, return the number of that."""
        shingles, texts = _split_entries(_list_entries(others))
        ones = np.ones(len(shingles), np.int32)
        has_shingle = sparse.csr_array(
            (ones, (texts, np.arange(len(shingles)))), (len(others), len(shingles))
        )
        shared = has_shingle @ self._tabulate_holders(shingles)
        originals: dict[int, int] = {}
        for number, sketch in enumerate(others):
            if sketch.digest in self._first_with:
                originals[number] = self._first_with[sketch.digest]
        for number, original in sorted(self._confirm(others, shared.tocoo())):
            originals.setdefault(number, original)
        return originals
