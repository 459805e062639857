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


def _list_shingles(sketches: Sequence[Sketch]) -> tuple[np.ndarray, np.ndarray]:
    """Return each distinct shingle of each text, in order of hash, and the text's number."""
    keys = np.concatenate([sketch.shingles for sketch in sketches], dtype=np.uint64)
    keys <<= 32
    keys |= np.repeat(
        np.arange(len(sketches), dtype=np.uint32), [len(sketch.shingles) for sketch in sketches]
    )
    keys.sort()
    keys = keys[mask_firsts(keys)]
    texts = keys.astype(np.uint32)
    keys >>= 32
    return keys.astype(np.uint32), texts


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

        shingles, self._texts = _list_shingles(self._indexed)
        is_first = mask_firsts(shingles)
        self._shingles = shingles[is_first]
        # The texts that have shingle i are _texts[_starts[i] : _starts[i + 1]].
        self._starts = np.flatnonzero(np.append(is_first, True))
        self._n_texts = np.diff(self._starts).astype(np.int32)

    def _look_up(self, shingles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return where each shingle stands in the index, and how many texts have it."""
        if not len(self._shingles):
            return np.zeros(len(shingles), int), np.zeros(len(shingles), int)
        places = np.minimum(self._shingles.searchsorted(shingles), len(self._shingles) - 1)
        return places, np.where(self._shingles[places] == shingles, self._n_texts[places], 0)

    def _tabulate_holders(self, places: np.ndarray) -> sparse.csr_array:
        """Say which texts have each of some shingles in the index (shingles, texts)."""
        sizes = self._n_texts[places]
        row_starts = np.append(0, sizes.cumsum())
        entries = np.arange(row_starts[-1]) + np.repeat(self._starts[places] - row_starts[:-1], sizes)
        ones = np.ones(len(entries), np.int32)
        return sparse.csr_array((ones, self._texts[entries], row_starts), (len(places), len(self._indexed)))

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
        is_telling = (self._n_texts > 1) & (self._n_texts <= _FORMULA_ABOVE)
        holders = self._tabulate_holders(np.flatnonzero(is_telling))
        shared = sparse.triu(holders.T @ holders, 1).tocoo()
        near = [(self._numbers[row], other) for row, other in self._confirm(self._indexed, shared)]
        return exact + near

    def find_originals(self, others: Sequence[Sketch]) -> dict[int, int]:
        """For each of other texts that is a copy of an indexed one, or holds one, return the number of that."""
        shingles, texts = _list_shingles(others)
        places, n_texts = self._look_up(shingles)
        is_telling = (n_texts > 0) & (n_texts <= _FORMULA_ABOVE)
        n_found = np.count_nonzero(is_telling)
        entries = (np.ones(n_found, np.int32), (texts[is_telling], np.arange(n_found)))
        shared = sparse.csr_array(entries, (len(others), n_found)) @ self._tabulate_holders(
            places[is_telling]
        )
        originals: dict[int, int] = {}
        for number, sketch in enumerate(others):
            if sketch.digest in self._first_with:
                originals[number] = self._first_with[sketch.digest]
        for number, original in sorted(self._confirm(others, shared.tocoo())):
            originals.setdefault(number, original)
        return originals
