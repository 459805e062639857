"""Features as rows of integers. An n-gram is spelled out only when someone looks at it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .keys import PackedRows, factorize
from .tokens import cut_string, get_bytes, to_arrow

NO_SYMBOL = -1  # fills the row of an n-gram that is shorter than others


@dataclass(frozen=True, eq=False)
class Ngrams:
    """Each row of `grams` is a feature, as numbers into `symbols`. `separator` parts the symbols in writing."""

    symbols: pa.Array
    grams: np.ndarray
    separator: str = " "

    @classmethod
    def from_strings(cls, features: Iterable[str]) -> "Ngrams":
        """Make each feature a symbol of its own."""
        symbols = to_arrow(list(features))
        return cls(symbols, np.arange(len(symbols), dtype=np.int32)[:, None])

    def __len__(self) -> int:
        return len(self.grams)

    def __getitem__(self, rows: Any) -> "Ngrams":
        return replace(self, grams=self.grams[rows])

    @property
    def n(self) -> int:
        """The most symbols in a feature."""
        return self.grams.shape[1]

    @cached_property
    def strings(self) -> np.ndarray:
        """The features in writing."""
        columns = [self.symbols.take(pa.array(ids, mask=ids == NO_SYMBOL)) for ids in self.grams.T]
        separator = pa.scalar(self.separator, pa.large_string())
        joined = pc.binary_join_element_wise(*columns, separator, null_handling="skip")
        return joined.to_numpy(zero_copy_only=False)

    def respell(self, change: Callable[[str], str]) -> "Ngrams":
        """Change all symbols at once, by a function that keeps a text's length.

        Some features may now be alike; `merge_ngrams` makes one of them.
        """
        empty, line_end = to_arrow(["", "\n"])
        lines = pc.binary_join_element_wise(self.symbols, empty, line_end)
        data, _ = get_bytes(lines)
        offsets = np.append(0, np.cumsum(pc.utf8_length(lines).to_numpy()))
        changed = cut_string(change(data.tobytes().decode()), offsets)
        return replace(self, symbols=pc.utf8_slice_codeunits(changed, 0, -1))

    def drop_unused_symbols(self) -> "Ngrams":
        is_used = np.zeros(len(self.symbols) + 1, bool)  # the last stands for NO_SYMBOL
        is_used[self.grams] = True
        new_ids = np.cumsum(is_used, dtype=np.int32) - 1
        new_ids[NO_SYMBOL] = NO_SYMBOL
        return replace(self, symbols=self.symbols.filter(is_used[:-1]), grams=new_ids[self.grams])

    def rank_by_spelling(self) -> np.ndarray:
        """Return each feature's place in alphabetical order."""
        _, (places,) = merge_ngrams([self])
        return places


def find_ngrams(parts: Sequence[Ngrams], features: Ngrams) -> list[np.ndarray]:
    """For each part, return the row of each of its n-grams in `features`, or -1."""
    merged, (feature_places, *part_places) = merge_ngrams([features, *parts])
    row_of = np.full(len(merged), -1, np.int32)
    row_of[feature_places] = np.arange(len(features))
    return [row_of[places] for places in part_places]


def _split_symbols(features: Ngrams, separator: str) -> Ngrams:
    """Cut features that were read as whole strings into their symbols."""
    split = [feature.split(separator) if separator else list(feature) for feature in features.strings]
    sizes = np.array([len(symbols) for symbols in split], dtype=int)
    grams = np.full((len(split), sizes.max(initial=1)), NO_SYMBOL, np.int32)
    is_filled = np.arange(grams.shape[1]) < sizes[:, None]
    grams[is_filled] = np.arange(sizes.sum())
    return Ngrams(to_arrow(symbol for symbols in split for symbol in symbols), grams, separator)


def _sort_symbols(parts: Sequence[Ngrams]) -> tuple[pa.Array, list[np.ndarray]]:
    """Return all the symbols in alphabetical order, and for each part its symbols' ranks, from 1.

    Each part's ranks end in a 0, which NO_SYMBOL picks. So a shorter n-gram sorts first.
    """
    coded = pa.concat_arrays([part.symbols for part in parts]).dictionary_encode()
    order = pc.sort_indices(coded.dictionary).to_numpy()
    rank_of = np.empty(len(order), np.int32)
    rank_of[order] = np.arange(1, len(order) + 1)
    ends = np.cumsum([len(part.symbols) for part in parts])
    ranks = np.split(rank_of[coded.indices.to_numpy()], ends[:-1])
    return coded.dictionary.take(order), [np.append(own, np.int32(0)) for own in ranks]


def merge_ngrams(parts: Sequence[Ngrams]) -> tuple[Ngrams, list[np.ndarray]]:
    """Return the distinct features in alphabetical order, and where those of each part stand among them."""
    longest = max(parts, key=lambda part: part.n)
    if longest.n > 1:
        parts = [part if part.n > 1 else _split_symbols(part, longest.separator) for part in parts]
    symbols, ranks = _sort_symbols(parts)

    def join_column(position: int) -> np.ndarray:
        columns = []
        for part, rank_of in zip(parts, ranks):
            if position < part.n:
                columns.append(rank_of[part.grams[:, position]])
            else:
                columns.append(np.zeros(len(part), np.int32))
        return np.concatenate(columns)

    n = max(part.n for part in parts)
    packed = PackedRows(map(join_column, range(n)), [len(symbols) + 1] * n)
    distinct, places = factorize(packed.keys, packed.limit)
    merged = Ngrams(symbols, packed.unpack(distinct) - 1, longest.separator)
    ends = np.cumsum([len(part) for part in parts])
    return merged, np.split(places, ends[:-1])
