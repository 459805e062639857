"""Cut texts into passages, and count their features.

A table of *spans* says what to cut: each row has the number of a `text`, a `start` and a `length`, in words.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from ...core.ngrams import NO_SYMBOL, Ngrams
from ...core.parallel import make_batches, map_parallel
from ...core.ranking import Ranking
from ...core.tally import Tally, align_tallies, count_ngrams
from ...core.tokens import TokenIds, Tokens, concatenate_tokens
from .feature_sets import FeatureSet
from .masking import NAME, Lexicon, mask_among, mask_marks
from .tokens import UNSELECTED, count_words

Source = list[Tokens]
_BATCH_WORDS = 100_000


def measure_lengths(source: Source) -> np.ndarray:
    return np.array([count_words(tokens) for tokens in source])


def make_spans(texts: Any, starts: Any, lengths: Any) -> pd.DataFrame:
    return pd.DataFrame({"text": texts, "start": starts, "length": lengths})


def span_whole(source: Source) -> pd.DataFrame:
    return make_spans(np.arange(len(source)), 0, measure_lengths(source))


def cut_into_pieces(lengths: np.ndarray, piece_length: int, most: Any = sys.maxsize) -> pd.DataFrame:
    """Cut each text whole into pieces of about that length. Of more than `most`, take evenly spaced ones."""
    n_pieces = np.maximum(np.round(lengths / piece_length).astype(int), 1)
    n_taken = np.minimum(n_pieces, most)
    texts = np.repeat(np.arange(n_taken.size), n_taken)
    turns = np.arange(texts.size) - (n_taken.cumsum() - n_taken)[texts]
    places = (2 * turns + 1) * n_pieces[texts] // (2 * n_taken[texts])
    starts = places * lengths[texts] // n_pieces[texts]
    ends = (places + 1) * lengths[texts] // n_pieces[texts]
    return make_spans(texts, starts, ends - starts)


def make_pool(groups: Any) -> sparse.csr_array:
    """Mark the passages that belong to each group (groups, passages)."""
    return sparse.csr_array((np.ones(groups.size, np.int32), (groups, np.arange(groups.size))))


@dataclass(frozen=True)
class Passages:
    """For each feature set there is a table in `counts` (passages, features), and a column of `totals`.

    `lengths` are in words. `tokens` has each passage's own, unless it was added up from others.
    """

    counts: tuple[sparse.csr_array, ...]
    totals: np.ndarray
    lengths: np.ndarray
    tokens: Sequence[Tokens] = ()

    def __len__(self) -> int:
        return len(self.totals)

    def __getitem__(self, rows: Any) -> "Passages":
        tokens = [self.tokens[row] for row in rows] if self.tokens else ()
        return Passages(
            tuple(table[rows] for table in self.counts), self.totals[rows], self.lengths[rows], tokens
        )

    @property
    def apart(self) -> sparse.csr_array:
        """The pool in which each passage is a text of its own."""
        return sparse.eye_array(self.lengths.size, format="csr")

    def add_up(self, pool: sparse.csr_array) -> "Passages":
        """Make one passage of those that each row of `pool` marks."""
        return Passages(tuple(pool @ table for table in self.counts), pool @ self.totals, pool @ self.lengths)


@dataclass
class FeatureCounter:
    """Like scikit-learn's CountVectorizer: `fit_transform` chooses each set's features, and `transform` keeps them."""

    feature_sets: Sequence[FeatureSet]
    lexicon: Any  # a Lexicon; None for a table of counts
    as_typed: bool
    features: list[Ngrams] = field(default_factory=list)

    def fit_transform(self, source: Source, spans: pd.DataFrame, n_features: int) -> Passages:
        passages, tallies_by_set = self._count(source, spans)

        commonest = map_parallel(
            lambda tallies: Ranking(tallies, -1).take_first(n_features),
            tallies_by_set,
            "Choosing features",
            -1,
            shared=True,
        )
        chosen = list(map(_drop_unwanted, commonest, self.feature_sets))
        self.features = [tally.ngrams for tally in chosen]
        return replace(passages, counts=tuple(tally.matrix for tally in chosen))

    def transform(self, source: Source, spans: pd.DataFrame) -> Passages:
        passages, tallies_by_set = self._count(source, spans)
        counts = [
            align_tallies(tallies, features, -1) for tallies, features in zip(tallies_by_set, self.features)
        ]
        return replace(passages, counts=tuple(counts))

    def _count(self, source: Source, spans: pd.DataFrame) -> tuple[Passages, list[list[Tally]]]:
        """Return the passages without their counts, and for each feature set the tallies of the batches."""
        tokens = [
            source[text].between(start, start + length) for text, start, length in spans.to_numpy().tolist()
        ]
        batches = make_batches(tokens, lambda passage: 10**6 * len(passage) // _BATCH_WORDS)
        tallies_by_batch = map_parallel(self._count_batch, batches, "Counting", -1, shared=True)
        tallies_by_set = [list(tallies) for tallies in zip(*tallies_by_batch)]
        sums = [np.hstack([tally.matrix.sum(axis=1) for tally in tallies]) for tallies in tallies_by_set]
        totals = np.column_stack(sums).astype(int).clip(min=1)  # one short word has no 3-gram
        return Passages((), totals, spans["length"].to_numpy(), tokens), tallies_by_set

    def _count_batch(self, passages: list[Tokens]) -> list[Tally]:
        """The passages are put end to end on one vocabulary, so that each feature set's tokens are made once."""
        rows = np.repeat(np.arange(len(passages), dtype=np.int32), [len(tokens) for tokens in passages])
        tokens = masked = Tokens(*concatenate_tokens(passages), rows)
        if isinstance(self.lexicon, Lexicon):
            masked = self.lexicon.mask_names(tokens, keep_case=self.as_typed)
        tallies = []
        for feature_set in self.feature_sets:
            seen = feature_set.make_tokens(masked if feature_set.masks_names else tokens, self.lexicon)
            ends = seen.starts.searchsorted(np.arange(1, len(passages), dtype=np.int32))
            by_passage = [TokenIds(ids, seen.vocabulary) for ids in np.split(seen.ids, ends)]
            tallies.append(count_ngrams(by_passage, feature_set.sizes, feature_set.separator))
        return tallies


def measure_share_of_marks(features: Ngrams) -> np.ndarray:
    """A space between words is no mark."""
    is_space = mask_among(features.symbols, [" "])
    is_mark = np.append(mask_marks(features.symbols) & ~is_space, False)  # the last stands for NO_SYMBOL
    return is_mark[features.grams].sum(axis=1) / (features.grams != NO_SYMBOL).sum(axis=1)


def _drop_unwanted(tally: Tally, feature_set: FeatureSet) -> Tally:
    placeholders = np.flatnonzero(mask_among(tally.ngrams.symbols, [NAME, UNSELECTED]))
    is_wanted = ~np.isin(tally.ngrams.grams, placeholders).any(axis=1)
    if feature_set.needs_mark:
        is_wanted &= measure_share_of_marks(tally.ngrams) > 0
    return tally.take_columns(np.flatnonzero(is_wanted))


class KnownPieces(NamedTuple):
    """Passages to learn from, and what counted them. `authors` and `works` number them from 0."""

    passages: Passages
    authors: np.ndarray
    works: np.ndarray
    counter: FeatureCounter

    @property
    def author_of_work(self) -> np.ndarray:
        return self.authors[np.unique(self.works, return_index=True)[1]]

    def select(self, is_kept: np.ndarray) -> "KnownPieces":
        """Keep some of the pieces, and number their authors and works anew."""
        authors = np.unique(self.authors[is_kept], return_inverse=True)[1]
        works = np.unique(self.works[is_kept], return_inverse=True)[1]
        return KnownPieces(self.passages[np.flatnonzero(is_kept)], authors, works, self.counter)
