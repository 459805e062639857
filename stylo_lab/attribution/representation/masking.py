"""Hide what makes two texts alike without their having one author: names, and passages that one quotes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ...core.parallel import map_parallel
from ...core.tokens import Tokens, to_arrow
from .tokens import count_words, filter_tokens, mask_word_types, respell_tokens

# One character that no text has. No feature may hold it, so the number of names does not count.
NAME = "\ufdde"
RARE = "‹word›"
SHARED_RUN = 8  # words; two people seldom write so many alike by chance
_N_WIDESPREAD = 300
_LEAST_LOWER_CASE = 0.1  # "Grace" is a name where "grace" is rarer than this beside it


def _is_among(strings: pa.Array, others: pa.Array) -> np.ndarray:
    return pc.is_in(strings, others).to_numpy(zero_copy_only=False)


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
    def fit(cls, texts: Sequence[Tokens], works: np.ndarray, authors: np.ndarray) -> "Lexicon":
        sizes = [len(tokens.vocabulary) for tokens in texts]
        entries = pa.concat_arrays([tokens.vocabulary for tokens in texts])
        entry_uses = np.concatenate(
            [np.bincount(text.ids, minlength=size) for text, size in zip(texts, sizes)]
        )
        coded = pc.utf8_lower(entries).dictionary_encode()
        word_of_entry = coded.indices.to_numpy()
        words = coded.dictionary

        def count_groups(group_of_text: np.ndarray) -> np.ndarray:
            cells = (word_of_entry, np.repeat(group_of_text, sizes))
            return np.diff(sparse.csr_array((np.ones(len(entries), bool), cells)).indptr)

        uses = np.bincount(word_of_entry, entry_uses)
        lower_case_uses = np.bincount(word_of_entry, entry_uses * ~_is_capitalized(entries))
        n_works = count_groups(works)
        n_authors = count_groups(authors)
        # "I", "Mr" and common German nouns are always capitalized, but everybody uses them.
        is_everybodys = (n_works >= len(set(works)) / 2) & (n_authors >= max(2, 2 / 3 * len(set(authors))))
        is_initial = pc.utf8_length(words).to_numpy() == 1
        is_ordinary = (lower_case_uses >= _LEAST_LOWER_CASE * uses) | is_everybodys | is_initial

        table = pa.table({"works": n_works, "uses": uses, "word": words}).filter(
            is_ordinary & mask_word_types(words)
        )
        by_spread = table.sort_by([("works", "descending"), ("uses", "descending"), ("word", "ascending")])
        return cls(table["word"].combine_chunks(), by_spread["word"][:_N_WIDESPREAD].combine_chunks())

    def mask_names(self, tokens: Tokens, *, keep_case: bool) -> Tokens:
        lowered = pc.utf8_lower(tokens.vocabulary)
        is_name = _is_capitalized(tokens.vocabulary) & ~_is_among(lowered, self.ordinary)
        return respell_tokens(tokens, _replace(tokens.vocabulary if keep_case else lowered, is_name, NAME))

    def mask_rare_words(self, tokens: Tokens) -> Tokens:
        is_word = mask_word_types(tokens.vocabulary) | _is_among(tokens.vocabulary, to_arrow([NAME]))
        is_rare = is_word & ~_is_among(pc.utf8_lower(tokens.vocabulary), self.widespread)
        return respell_tokens(tokens, _replace(tokens.vocabulary, is_rare, RARE))


def _hash_runs(tokens: Tokens) -> np.ndarray:
    """Return a 64-bit hash of the run of SHARED_RUN words that starts at each word, whatever its case and marks."""
    lowered = pc.utf8_lower(tokens.vocabulary).to_numpy(zero_copy_only=False)
    is_word = np.diff(tokens.starts, prepend=-1) > 0
    hashes = pd.util.hash_array(lowered, categorize=False).take(tokens.ids[is_word])
    length = 1
    while length < SHARED_RUN:  # each pass joins two runs into a longer one
        step = min(length, SHARED_RUN - length)
        hashes = hashes[:-step] * np.uint64(0x9E3779B97F4A7C15 + 2 * step) + hashes[step:]
        length += step
    return hashes


class SharedRuns:
    """The runs of words in the known texts, to be found again in questioned ones."""

    def __init__(self, known: Sequence[Tokens]) -> None:
        self._hashes = list(map_parallel(_hash_runs, known, "Looking for quotations", -1, shared=True))
        self._sorted = np.concatenate(self._hashes)
        self._sorted.sort()

    def _find_owners(self, hashes: np.ndarray) -> pd.Series:
        """Return the first known text that has each run, by hash. Runs that none has are left out."""
        hashes = np.sort(hashes)
        is_shared = self._sorted.searchsorted(hashes, "right") > self._sorted.searchsorted(hashes)
        shared = pd.Index(hashes[is_shared]).unique()
        owners = np.zeros(len(shared), int)
        if len(shared):  # the search through every known text is slow, and seldom needed
            for number in reversed(range(len(self._hashes))):
                places = shared.get_indexer(self._hashes[number])
                owners[places[places >= 0]] = number
        return pd.Series(owners, shared)

    def find(self, texts: Sequence[Tokens]) -> list[np.ndarray]:
        """For each word of each text, return the number of a known text that has it in the same run, or -1."""
        hashes = [_hash_runs(tokens) for tokens in texts]
        owners = self._find_owners(np.concatenate(hashes))
        sources = []
        for tokens, own_hashes in zip(texts, hashes):
            places = owners.index.get_indexer(own_hashes)
            starts = np.flatnonzero(places >= 0)
            source_of_word = np.full(count_words(tokens), -1)
            source_of_word[starts[:, None] + np.arange(SHARED_RUN)] = owners.to_numpy()[places[starts], None]
            sources.append(source_of_word)
        return sources


def drop_words(tokens: Tokens, is_dropped: np.ndarray) -> Tokens:
    """Take out some words with their marks, and number the rest anew."""
    kept = filter_tokens(tokens, ~is_dropped[tokens.starts])
    new_numbers = np.cumsum(~is_dropped, dtype=np.int32) - 1
    return Tokens(kept.ids, kept.vocabulary, new_numbers[kept.starts])
