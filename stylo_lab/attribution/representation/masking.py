"""Hide what makes two texts alike without their having one author: names, and passages that one quotes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ...core.parallel import map_parallel
from ...core.tokens import Tokens
from .tokens import count_words, filter_tokens, mask_word_types, respell_tokens

# One character that no text has. No feature may hold it, so the number of names does not count.
NAME = "\ufdde"
RARE = "‹word›"
SHARED_RUN = 8  # words; two people seldom write so many alike by chance
_N_WIDESPREAD = 300
_LEAST_LOWER_CASE = 0.1  # "Grace" is a name where "grace" is rarer than this beside it


def mask_among(strings: pa.Array, others: Any) -> np.ndarray:
    return pc.is_in(strings, pa.array(others, strings.type)).to_numpy(zero_copy_only=False)


def mask_marks(symbols: pa.Array) -> np.ndarray:
    """Say which symbols are neither words, letters nor masks."""
    return ~mask_word_types(symbols) & ~mask_among(symbols, [NAME, RARE])


def _is_capitalized(vocabulary: pa.Array) -> np.ndarray:
    return pc.not_equal(vocabulary, pc.utf8_lower(vocabulary)).to_numpy(zero_copy_only=False)


def _replace(vocabulary: pa.Array, is_replaced: np.ndarray, mask: str) -> pa.Array:
    return pc.if_else(is_replaced, pa.scalar(mask, vocabulary.type), vocabulary)


@dataclass(frozen=True)
class Lexicon:
    """What the known texts say of words, in lower case: which are `ordinary` and no names, and most `widespread`."""

    ordinary: pa.Array
    widespread: pa.Array

    @classmethod
    def fit(cls, texts: Sequence[Tokens], works: pd.Series, authors: pd.Series) -> "Lexicon":
        sizes = [len(tokens.vocabulary) for tokens in texts]
        entries = pa.concat_arrays([tokens.vocabulary for tokens in texts])
        entry_uses = np.concatenate(
            [np.bincount(text.ids, minlength=size) for text, size in zip(texts, sizes)]
        )
        coded = pc.utf8_lower(entries).dictionary_encode()
        word_of_entry = coded.indices.to_numpy()
        words = coded.dictionary

        def count_groups(group_of_text: pd.Series) -> np.ndarray:
            cells = (word_of_entry, np.repeat(group_of_text, sizes))
            return np.diff(sparse.csr_array((np.ones(len(entries), bool), cells)).indptr)

        uses = np.bincount(word_of_entry, entry_uses)
        lower_case_uses = np.bincount(word_of_entry, entry_uses * ~_is_capitalized(entries))
        n_works = count_groups(works)
        n_authors = count_groups(authors)
        # "I", "Mr" and common German nouns are always capitalized, but everybody uses them.
        is_everybodys = (n_works >= (works.max() + 1) / 2) & (
            n_authors >= max(2, 2 / 3 * (authors.max() + 1))
        )
        is_initial = pc.utf8_length(words).to_numpy() == 1
        is_ordinary = (lower_case_uses >= _LEAST_LOWER_CASE * uses) | is_everybodys | is_initial

        table = pa.table({"works": n_works, "uses": uses, "word": words})
        table = table.filter(is_ordinary & mask_word_types(words))
        by_spread = table.sort_by([("works", "descending"), ("uses", "descending"), ("word", "ascending")])
        return cls(table["word"].combine_chunks(), by_spread["word"][:_N_WIDESPREAD].combine_chunks())

    def mask_names(self, tokens: Tokens, *, keep_case: bool) -> Tokens:
        lowered = pc.utf8_lower(tokens.vocabulary)
        is_name = _is_capitalized(tokens.vocabulary) & ~mask_among(lowered, self.ordinary)
        return respell_tokens(tokens, _replace(tokens.vocabulary if keep_case else lowered, is_name, NAME))

    def mask_rare_words(self, tokens: Tokens) -> Tokens:
        is_widespread = mask_among(pc.utf8_lower(tokens.vocabulary), self.widespread)
        is_rare = ~mask_marks(tokens.vocabulary) & ~is_widespread
        return respell_tokens(tokens, _replace(tokens.vocabulary, is_rare, RARE))


def _hash_runs(tokens: Tokens) -> np.ndarray:
    """Return a 64-bit hash of the run of SHARED_RUN words that starts at each word, whatever its case and marks."""
    lowered = pc.utf8_lower(tokens.vocabulary).to_numpy(zero_copy_only=False)
    is_word = np.diff(tokens.starts, prepend=-1) > 0
    hashes = pd.util.hash_array(lowered, categorize=False).take(tokens.ids[is_word])
    for length in (1, 2, 4):  # each pass joins two runs into one of twice the length
        hashes = hashes[:-length] * np.uint64(0x9E3779B97F4A7C15 + 2 * length) + hashes[length:]
    return hashes


class SharedRuns:
    """The runs of words in the known texts, to be found again in questioned ones.

    An entry is a run's hash, with the number of its text in the lowest bits.
    """

    def __init__(self, known: Sequence[Tokens]) -> None:
        self._n_bits = len(known).bit_length()
        hashes = map_parallel(_hash_runs, known, "Looking for quotations", -1, shared=True)
        entries = [own << self._n_bits | number for number, own in enumerate(hashes)]
        self._entries = np.concatenate([*entries, np.array([2**64 - 1], np.uint64)])
        self._entries.sort()

    def find(self, tokens: Tokens) -> np.ndarray:
        """For each word, return the number of the first known text that has it in the same run, or -1."""
        sought = _hash_runs(tokens) << self._n_bits
        owners = self._entries[self._entries.searchsorted(sought)] - sought
        starts = np.flatnonzero(owners < 2**self._n_bits)
        source_of_word = np.full(count_words(tokens), -1)
        source_of_word[starts[:, None] + np.arange(SHARED_RUN)] = owners[starts, None]
        return source_of_word


def drop_words(tokens: Tokens, is_dropped: np.ndarray) -> Tokens:
    """Take out some words with their marks, and number the rest anew."""
    kept = filter_tokens(tokens, ~is_dropped[tokens.starts])
    new_numbers = np.cumsum(~is_dropped, dtype=np.int32) - 1
    return Tokens(kept.ids, kept.vocabulary, new_numbers[kept.starts])
