"""Cut texts into passages, and count their features.

A table of *spans* says what to cut: each row has the number of a `text`, a `start` and a `length`, in words.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy import sparse

from ...core.counts import Counts
from ...core.ngrams import Ngrams
from ...core.parallel import make_batches, map_parallel
from ...core.ranking import Ranking
from ...core.tally import Tally, align_tallies, count_ngrams
from ...core.tokens import TokenIds, Tokens, concatenate_tokens, to_arrow
from .feature_sets import FeatureSet
from .masking import NAME, Lexicon
from .tokens import UNSELECTED, count_words

# Texts as tokens; or a table of percentages from stylo, which cannot be cut.
Source = list[Tokens] | Counts
NO_LENGTH = 100  # the length that each text of such a table counts for
_BATCH_WORDS = 100_000


def measure_lengths(source: Source) -> np.ndarray:
    if isinstance(source, Counts):
        return np.full(len(source), NO_LENGTH)
    return np.array([count_words(tokens) for tokens in source])


def make_spans(texts: Any, starts: Any, lengths: Any) -> pd.DataFrame:
    return pd.DataFrame({"text": texts, "start": starts, "length": lengths})


def _number_within(repeats: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For repeats [2, 3], return the texts [0, 0, 1, 1, 1] and the turns [0, 1, 0, 1, 2]."""
    texts = np.repeat(np.arange(len(repeats)), repeats)
    return texts, np.arange(len(texts)) - (repeats.cumsum() - repeats)[texts]


def cut_into_pieces(lengths: np.ndarray, piece_length: int, most: Any = None) -> pd.DataFrame:
    """Cut each text whole into pieces of about that length. Of more than `most`, take evenly spaced ones."""
    n_pieces = np.maximum(np.round(lengths / piece_length).astype(int), 1)
    n_taken = n_pieces if most is None else np.minimum(n_pieces, most)
    texts, turns = _number_within(n_taken)
    places = (2 * turns + 1) * n_pieces[texts] // (2 * n_taken[texts])
    starts = places * lengths[texts] // n_pieces[texts]
    ends = (places + 1) * lengths[texts] // n_pieces[texts]
    return make_spans(texts, starts, ends - starts)


def sample_passages(lengths: np.ndarray, length: int, most: Any) -> pd.DataFrame:
    """Take up to `most` passages of exactly that length from each text, each in the middle of its share."""
    n_taken = np.minimum(lengths // length, most)
    texts, turns = _number_within(n_taken)
    middles = (2 * turns + 1) * lengths[texts] // (2 * n_taken[texts])
    return make_spans(texts, middles - length // 2, length)


def make_pool(groups: Any, rows: Any = None, n_rows: int | None = None) -> sparse.csr_array:
    """Mark the passages that belong to each group (groups, passages). By default each is in exactly one."""
    groups = np.asarray(groups)
    rows = np.arange(len(groups)) if rows is None else np.asarray(rows)
    shape = (groups.max(initial=-1) + 1, len(groups) if n_rows is None else n_rows)
    return sparse.csr_array((np.ones(len(groups), np.int32), (groups, rows)), shape)


@dataclass(frozen=True)
class Passages:
    """For each feature set there is a table in `counts` (passages, features), and a column of `totals`."""

    counts: tuple[sparse.csr_array, ...]
    totals: np.ndarray

    def __len__(self) -> int:
        return len(self.totals)

    def __getitem__(self, rows: Any) -> "Passages":
        return Passages(tuple(table[rows] for table in self.counts), self.totals[rows])

    def keep_first_set(self) -> "Passages":
        return Passages(self.counts[:1], self.totals[:, :1])

    def add_up(self, pool: sparse.csr_array) -> "Passages":
        """Make one passage of those that each row of `pool` marks."""
        return Passages(tuple(pool @ table for table in self.counts), pool @ self.totals)

    def concatenate(self, more: "Passages") -> "Passages":
        counts = tuple(sparse.vstack(tables, format="csr") for tables in zip(self.counts, more.counts))
        return Passages(counts, np.concatenate([self.totals, more.totals]))


@dataclass
class FeatureCounter:
    """Like scikit-learn's CountVectorizer: `fit_transform` chooses each set's features, and `transform` keeps them."""

    feature_sets: Sequence[FeatureSet]
    lexicon: Any  # a Lexicon; None for a table of counts
    as_typed: bool
    features: list[Ngrams] = field(default_factory=list)

    def fit_transform(self, source: Source, spans: pd.DataFrame, n_features: int) -> Passages:
        tallies_by_set = self._count(source, spans)
        totals = _sum_rows(tallies_by_set)

        def choose_features(tallies: list[Tally]) -> Tally:
            return _drop_placeholders(Ranking(tallies, -1).take_first(n_features))

        chosen = list(map_parallel(choose_features, tallies_by_set, "Choosing features", -1, shared=True))
        self.features = [tally.ngrams for tally in chosen]
        return Passages(tuple(tally.matrix for tally in chosen), self._fix_totals(source, totals))

    def transform(self, source: Source, spans: pd.DataFrame) -> Passages:
        if not len(spans):
            empty = tuple(sparse.csr_array((0, len(features)), dtype=np.int32) for features in self.features)
            return Passages(empty, np.zeros((0, len(empty)), int))
        tallies_by_set = self._count(source, spans)
        counts = [
            align_tallies(tallies, features, -1) for tallies, features in zip(tallies_by_set, self.features)
        ]
        return Passages(tuple(counts), self._fix_totals(source, _sum_rows(tallies_by_set)))

    @staticmethod
    def _fix_totals(source: Source, totals: np.ndarray) -> np.ndarray:
        if isinstance(source, Counts):
            return np.full(totals.shape, NO_LENGTH)
        return np.maximum(totals, 1)  # one short word has no 3-gram

    def _count(self, source: Source, spans: pd.DataFrame) -> list[list[Tally]]:
        """Return for each feature set the tallies of the batches."""
        if isinstance(source, Counts):
            return [[Tally(source.ngrams, source.matrix[spans["text"].to_numpy()])]]
        passages = [
            source[text].between(start, start + length) for text, start, length in spans.to_numpy().tolist()
        ]
        batches = make_batches(passages, lambda tokens: 10**6 * len(tokens) // _BATCH_WORDS)
        tallies_by_batch = map_parallel(self._count_batch, batches, "Counting", -1, shared=True)
        return [list(tallies) for tallies in zip(*tallies_by_batch)]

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


def _sum_rows(tallies_by_set: list[list[Tally]]) -> np.ndarray:
    sums = [[tally.matrix.sum(axis=1, dtype=np.int64) for tally in tallies] for tallies in tallies_by_set]
    return np.column_stack([np.concatenate(by_batch) for by_batch in sums])


def _drop_placeholders(tally: Tally) -> Tally:
    placeholders = np.flatnonzero(pc.is_in(tally.ngrams.symbols, to_arrow([NAME, UNSELECTED])))
    return tally.take_columns(np.flatnonzero(~np.isin(tally.ngrams.grams, placeholders).any(axis=1)))
