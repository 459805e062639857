"""Passages of a given length, counted alike, from running text or from a table of counts."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ..core.corpus import Corpus
from ..core.counts import Counts
from ..core.ngrams import Ngrams
from ..core.parallel import make_batches, map_parallel
from ..core.ranking import Ranking
from ..core.sums import sum_by_group
from ..core.tally import Tally, align_tallies, count_ngrams
from ..core.text import Text
from ..core.tokens import Tokens, concatenate_tokens
from ..core.wording import quote_names
from ..features.drawing import make_urns, stack_draws
from .tokens import number_of_words, words_and_marks
from .views import VIEWS, Lexicon

Texts = Corpus | Counts
# For a text of so many words: the (start, length) of each passage to take.
Plan = Callable[[str, int], Sequence[tuple[int, int]]]
NO_LENGTH = 100  # a table from stylo holds percentages, and does not say how long its texts are


@dataclass(frozen=True)
class Rows:
    """Passages. For each view there is a table in `counts`, and a column of `totals`."""

    counts: tuple[sparse.csr_array, ...]
    totals: np.ndarray
    meta: pd.DataFrame  # source, start and length

    def __len__(self) -> int:
        return len(self.totals)

    def __getitem__(self, rows: Any) -> "Rows":
        return Rows(tuple(table[rows] for table in self.counts), self.totals[rows], self.meta.iloc[rows])

    def summed(self, groups: np.ndarray, rows: np.ndarray | None = None) -> "Rows":
        add = partial(sum_by_group, groups, rows=rows)
        lengths = pd.DataFrame({"length": add(self.meta["length"].to_numpy())})
        return Rows(tuple(map(add, self.counts)), add(self.totals), lengths)


def evenly(total: int, length: int, number: int) -> list[tuple[int, int]]:
    """Up to `number` passages that do not overlap, each in the middle of its share of the text."""
    number = min(number, total // length)
    return [((2 * turn + 1) * total // (2 * number) - length // 2, length) for turn in range(number)]


def whole(name: str, total: int) -> list[tuple[int, int]]:
    return [(0, total)]


def has_lengths(data: Texts) -> bool:
    return isinstance(data, Corpus) or data.totals is not None


def split(corpus: Corpus, as_typed: bool) -> list[Tokens]:
    texts = list(corpus.texts.records.values())
    return list(map_parallel(partial(words_and_marks, as_typed=as_typed), texts, "Reading", -1, shared=True))


def lengths(data: Texts, as_typed: bool) -> pd.Series:
    if isinstance(data, Counts):
        return data.lengths if has_lengths(data) else pd.Series(NO_LENGTH, data.meta.index)
    words = pd.Series(map(number_of_words, split(data, as_typed)), data.meta.index)
    if not words.all():
        raise ValueError(f"No words in {quote_names(words.index[words == 0])}. Leave such texts out.")
    return words


def _meta(rows: list[tuple[str, int, int]]) -> pd.DataFrame:
    return pd.DataFrame(rows, [str(number) for number in range(len(rows))], ["source", "start", "length"])


class Cutter:
    """It takes its lexicon and its features from the texts that it `learn`s from, and `cut`s others alike."""

    def __init__(self, views: Sequence[str], as_typed: bool, seed: int) -> None:
        self.views, self.as_typed, self.seed = views, as_typed, seed
        self.features: list[Ngrams] = []

    def learn(self, data: Texts, plan: Plan, works: np.ndarray, authors: np.ndarray, most: int) -> Rows:
        """Each view keeps its `most` commonest features."""
        if isinstance(data, Corpus):
            self.lexicon = Lexicon.of(split(data, self.as_typed), works, authors)
        self.features = []

        def commonest(tallies: list[Tally], _: int) -> sparse.csr_array:
            if isinstance(data, Counts):  # its order stands
                ngrams, matrix = tallies[0].ngrams[:most], tallies[0].matrix[:, :most]
            else:
                ngrams, matrix = Ranking(tallies, -1).take_first(most)
            self.features.append(ngrams)
            return matrix

        return self._rows(data, plan, commonest)

    def cut(self, data: Texts, plan: Plan) -> Rows:
        return self._rows(data, plan, lambda tallies, view: align_tallies(tallies, self.features[view], -1))

    def _rows(
        self, data: Texts, plan: Plan, narrowed: Callable[[list[Tally], int], sparse.csr_array]
    ) -> Rows:
        if isinstance(data, Counts):
            table = _from_counts(data, plan, self.seed)
            matrix = narrowed([Tally(table.ngrams, table.matrix)], 0)
            return Rows((matrix,), table.require_raw("A passage")[:, None], table.meta)
        work = list(make_batches(data.texts.records.items(), lambda item: item[1].size))
        done = list(map_parallel(partial(self._counted, plan), work, "Counting", -1, shared=True))
        counts, totals = [], []
        for view in range(len(self.views)):  # each is let go in turn, since with all its n-grams it is large
            tallies = [views.pop(0) for rows, views in done if rows]
            totals.append(np.concatenate([one.matrix.sum(axis=1, dtype=np.int64) for one in tallies]))
            counts.append(narrowed(tallies, view))
        meta = _meta([row for rows, _ in done for row in rows])
        return Rows(
            tuple(counts), np.maximum(np.column_stack(totals), 1), meta
        )  # one short word has no 3-gram

    def seen(self, text: Text, view: str) -> Tokens:
        return self._through(words_and_marks(text, self.as_typed), [view])[0]

    def _through(self, tokens: Tokens, views: Sequence[str]) -> list[Tokens]:
        nameless = self.lexicon.without_names(tokens)
        return [
            VIEWS[view].tokens(nameless if VIEWS[view].hides_names else tokens, self.lexicon)
            for view in views
        ]

    def _counted(
        self, plan: Plan, batch: list[tuple[str, Text]]
    ) -> tuple[list[tuple[str, int, int]], list[Tally]]:
        """The batch's passages are put end to end on one vocabulary, so each view is made once."""
        rows, passages = [], []
        for name, text in batch:
            tokens = words_and_marks(text, self.as_typed)
            for start, length in plan(name, number_of_words(tokens)):
                rows.append((name, start, length))
                passages.append(tokens.between(start, start + length))
        if not rows:
            return [], []
        numbers = np.arange(len(rows), dtype=np.int32)
        joined = Tokens(*concatenate_tokens(passages), np.repeat(numbers, [len(one) for one in passages]))
        return rows, [
            count_ngrams(
                [seen.between(row, row + 1) for row in range(len(rows))], VIEWS[view].sizes, VIEWS[view].gap
            )
            for view, seen in zip(self.views, self._through(joined, self.views))
        ]


def _from_counts(counts: Counts, plan: Plan, seed: int) -> Counts:
    """Word order is lost, so the tokens are dealt out in a random order."""
    if not has_lengths(counts):
        meta = _meta([(name, 0, NO_LENGTH) for name in counts.meta.index])
        return counts.with_rows(counts.matrix, meta["length"].to_numpy(), meta)
    plans = {name: list(plan(name, total)) for name, total in counts.lengths.items()}
    dealt = (
        (urn, drawn) for urn, own in zip(make_urns(counts, seed), plans.values()) for drawn in urn.deal(own)
    )
    meta = _meta([(name, *passage) for name, own in plans.items() for passage in own])
    return counts.with_rows(stack_draws(dealt, counts.n_features), meta["length"].to_numpy(), meta)


def checksums(data: Corpus | Counts) -> pd.Series:
    """SHA-256 of each text as read, or of its counts in order of spelling."""
    if isinstance(data, Corpus):
        contents = iter(data.texts.values())
    else:
        rows = (data.matrix[[row]] for row in range(len(data)))
        contents = (repr(sorted(zip(data.features[row.indices], row.data.tolist()))) for row in rows)
    return pd.Series(
        [hashlib.sha256(text.encode("utf-8", "replace")).hexdigest() for text in contents], data.meta.index
    )
