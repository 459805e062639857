"""The first step of every question: the known texts as tokens, and other texts read in the same way."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..core.checks import Refusal
from ..core.corpus import Corpus
from ..core.counts import Counts, Texts
from ..core.tokens import Tokens, concatenate_tokens
from ..core.wording import quote_names
from .inputs import KnownTexts, find_copies
from .representation.feature_sets import FeatureSet
from .representation.masking import Lexicon, SharedRuns, drop_words
from .representation.passages import (
    FeatureCounter,
    Source,
    measure_lengths,
)
from .representation.tokens import count_words, deal_counts, split_corpus

MOSTLY_QUOTED = 0.5  # of the words; such a text is a copy, and is left as it is


class Questioned(NamedTuple):
    """Questioned texts, ready to be counted.

    Attributes
    ----------
    source : their tokens, without the runs of words that they share with known texts
    lengths, full_lengths : their words without those runs, and with them
    quoted_from : for each word of each text, the number of the known text that it quotes, or -1
    """

    source: Source
    lengths: np.ndarray
    full_lengths: np.ndarray
    quoted_from: list[np.ndarray]

    def find_most_quoted(self, number: int | np.integer) -> int:
        """Return the number of the known text that a questioned one shares most words with."""
        origins = self.quoted_from[number]
        return int(np.bincount(origins[origins >= 0]).argmax())

    @property
    def is_mostly_quoted(self) -> np.ndarray:
        return np.array([(origins >= 0).mean() >= MOSTLY_QUOTED for origins in self.quoted_from])


def join_tokens(parts: Sequence[Tokens]) -> Tokens:
    first_words = np.cumsum([0, *map(count_words, parts)]).tolist()
    word_numbers = np.concatenate([tokens.starts + first for tokens, first in zip(parts, first_words)])
    return Tokens(*concatenate_tokens(parts), word_numbers)


class Reader:
    """Turns texts into tokens, by what it has learned from the known texts.

    Attributes
    ----------
    source, texts : the known texts as tokens, and their author, work, kind and length
    """

    def __init__(self, known: KnownTexts, as_typed: bool, most_texts: int, seed: int = 0) -> None:
        if as_typed and not isinstance(known.data, Corpus):
            raise Refusal(
                "A table of counts has lost its punctuation and spacing.",
                "So as_typed=True needs running text.",
                "as_typed",
            )
        self.known = known
        self.as_typed = as_typed
        self.seed = seed
        self.source = self._unjoined = self.split(known.data)
        self.lengths = measure_lengths(self.source)
        self.texts = known.table.assign(length=self.lengths).reset_index(drop=True)
        if len(self.texts) > most_texts:
            self._join_short_texts(most_texts // 2)
        self.lexicon: Any = None
        if isinstance(known.data, Corpus):
            self.lexicon = Lexicon.fit(self.source, self.texts["work"], self.texts["author"])

    def split(self, texts: Texts) -> Source:
        tokens = (
            split_corpus(texts, self.as_typed) if isinstance(texts, Corpus) else deal_counts(texts, self.seed)
        )
        is_empty = measure_lengths(tokens) == 0
        if is_empty.any():
            raise ValueError(f"No words in {quote_names(texts.meta.index[is_empty])}. Leave such texts out.")
        return tokens

    def _join_short_texts(self, most: int) -> None:
        """Make one text of each work, and past `most` works one of several by an author."""
        works_in_one = -(-self.texts["work"].nunique() // most)
        turns = self.texts.groupby("author")["work"].rank(method="dense").astype(int) - 1
        has_few = turns.groupby(self.texts["author"]).transform("max") < 2 * works_in_one
        groups = self.texts.groupby(["author", turns.where(has_few, turns // works_in_one)], sort=False)
        self.source = [join_tokens([self.source[row] for row in members.index]) for _, members in groups]
        self.texts = groups.head(1).reset_index(drop=True)
        self.texts = self.texts.assign(work=self.texts.index, length=measure_lengths(self.source))

    def make_counter(self, feature_sets: Sequence[FeatureSet]) -> FeatureCounter:
        if isinstance(self.known.data, Counts):
            feature_sets = [FeatureSet(self.known.data.kind)]
        return FeatureCounter(feature_sets, self.lexicon, self.as_typed)

    @cached_property
    def _shared_runs(self) -> SharedRuns:
        return SharedRuns(self._unjoined)

    def read(self, texts: Texts) -> Questioned:
        """Split questioned texts, and leave out what they quote."""
        source = self.split(texts)
        full_lengths = measure_lengths(source)
        if self.lexicon is None:  # a table of counts shows no quotation
            return Questioned(source, full_lengths, full_lengths, [np.array([-1])] * len(source))
        quoted_from = [self._shared_runs.find(tokens) for tokens in source]
        for number, origins in enumerate(quoted_from):
            if 0 < (origins >= 0).mean() < MOSTLY_QUOTED:
                source[number] = drop_words(source[number], origins >= 0)
        return Questioned(source, measure_lengths(source), full_lengths, quoted_from)

    def find_overlaps(self, texts: Texts, questioned: Questioned) -> pd.Series:
        """Name the known text that each one is a copy of, or mostly quotes. A method would only recognize it."""
        overlaps = find_copies(self.known.data, texts)
        for number in np.flatnonzero(questioned.is_mostly_quoted & overlaps.isna()):
            overlaps.iloc[number] = self.known.table.index[questioned.find_most_quoted(number)]
        return overlaps
