"""Features as rows of integers. An n-gram is spelled out only when someone looks at it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .text import strings

_NO_SYMBOL = -1  # fills the row of an n-gram that is shorter than others


@dataclass(frozen=True, eq=False)
class Ngrams:
    """Each row of `grams` is a feature, as numbers of `symbols`. `gap` stands between the symbols in writing."""

    symbols: pa.Array
    grams: np.ndarray
    gap: str = " "

    @classmethod
    def of(cls, features: Iterable[str]) -> "Ngrams":
        symbols = strings(list(features))
        return cls(symbols, np.arange(len(symbols), dtype=np.int32)[:, None])

    def __len__(self) -> int:
        return len(self.grams)

    def __getitem__(self, rows: Any) -> "Ngrams":
        return replace(self, grams=self.grams[rows])

    @cached_property
    def spelled(self) -> np.ndarray:
        parts = [self.symbols.take(pa.array(ids, mask=ids == _NO_SYMBOL)) for ids in self.grams.T]
        gap = pa.scalar(self.gap, pa.large_string())
        return pc.binary_join_element_wise(*parts, gap, null_handling="skip").to_numpy(zero_copy_only=False)

    def respelled(self, change: Callable[[str], str]) -> "Ngrams":
        """Some features may now be alike; `merge` makes one of them."""
        coded = self.symbols.dictionary_encode()
        return replace(self, symbols=strings(map(change, coded.dictionary.to_pylist())).take(coded.indices))

    def spelling_ranks(self) -> np.ndarray:
        return merge([self])[1][0]

    def places_in(self, other: "Ngrams") -> np.ndarray:
        """The row of each feature in `other`, or -1."""
        return places_among([self], other)[0]


def places_among(parts: Sequence[Ngrams], features: Ngrams) -> list[np.ndarray]:
    """For each part, the row of each of its features in `features`, or -1."""
    merged, (wanted, *places) = merge([features, *parts])
    row = np.full(len(merged), -1, np.int32)
    row[wanted] = np.arange(len(features))
    return [row[own] for own in places]


def _cut(features: Ngrams, gap: str) -> Ngrams:
    """Features that were read as whole strings, cut into their symbols."""
    parts = [feature.split(gap) if gap else list(feature) for feature in features.spelled]
    sizes = np.array([len(part) for part in parts], dtype=int)
    grams = np.full((len(parts), sizes.max(initial=1)), _NO_SYMBOL, np.int32)
    grams[np.arange(grams.shape[1]) < sizes[:, None]] = np.arange(sizes.sum())
    return Ngrams(strings(symbol for part in parts for symbol in part), grams, gap)


def numbered(keys: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys in order, and each key's place among them. All are below `limit`."""
    if limit > 4 * len(keys):  # a table would be mostly empty
        order = np.argsort(keys)
        in_order = keys.take(order)
        first = np.ones(len(keys), bool)
        np.not_equal(in_order[1:], in_order[:-1], out=first[1:])
        places = np.empty(len(keys), np.int32)  # np.unique does the same in twice the memory
        places[order] = np.cumsum(first, dtype=np.int32) - 1
        return in_order[first], places
    present = np.zeros(limit, bool)
    present[keys] = True
    return np.flatnonzero(present), (np.cumsum(present, dtype=np.int32) - 1).take(keys)


class Packing:
    """Columns of small integers as one column of `keys`, which sort as the rows would."""

    def __init__(self, columns: Iterable[np.ndarray], bases: Sequence[int]) -> None:
        self._undo: list[tuple[int, np.ndarray | None]] = []
        remaining = iter(columns)
        self.keys, self.limit = next(remaining), max(bases[0], 1)
        for column, base in zip(remaining, bases[1:]):
            table, base = None, max(base, 1)
            if self.limit * base >= 2**63:  # most keys are unused, so number those that occur
                table, self.keys = numbered(self.keys, self.limit)
                self.limit = max(len(table), 1)
            self.limit *= base
            self.keys = np.multiply(self.keys, base, dtype=np.int32 if self.limit < 2**31 else np.int64)
            self.keys += column
            self._undo.append((base, table))

    def unpack(self, keys: np.ndarray) -> np.ndarray:
        rows = np.empty((len(keys), len(self._undo) + 1), np.int32)
        for place, (base, table) in reversed(list(enumerate(self._undo, 1))):
            earlier = keys // base
            rows[:, place] = keys - earlier * base
            keys = earlier if table is None else table[earlier]
        rows[:, 0] = keys
        return rows


def merge(parts: Sequence[Ngrams]) -> tuple[Ngrams, list[np.ndarray]]:
    """The distinct features in order of spelling, and where those of each part stand among them."""
    gap = max(parts, key=lambda part: part.grams.shape[1]).gap
    if any(part.grams.shape[1] > 1 for part in parts):
        parts = [part if part.grams.shape[1] > 1 else _cut(part, gap) for part in parts]
    coded = pa.concat_arrays([part.symbols for part in parts]).dictionary_encode()
    order = pc.sort_indices(coded.dictionary).to_numpy()
    rank = np.empty(len(order), np.int32)
    rank[order] = np.arange(1, len(order) + 1)  # 0 is for no symbol, so a shorter n-gram sorts first
    lookups = np.split(rank[coded.indices.to_numpy()], np.cumsum([len(part.symbols) for part in parts]))
    lookups = [np.append(lookup, np.int32(0)) for lookup in lookups]

    def column(place: int) -> np.ndarray:
        return np.concatenate(
            [
                lookup[part.grams[:, place]] if place < part.grams.shape[1] else np.zeros(len(part), np.int32)
                for part, lookup in zip(parts, lookups)
            ]
        )

    width = max(part.grams.shape[1] for part in parts)
    packing = Packing(map(column, range(width)), [len(order) + 1] * width)
    distinct, places = numbered(packing.keys, packing.limit)
    merged = Ngrams(coded.dictionary.take(order), packing.unpack(distinct) - 1, gap)
    return merged, np.split(places, np.cumsum([len(part) for part in parts])[:-1])
