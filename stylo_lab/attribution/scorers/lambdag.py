"""LambdaG (Nini et al., arXiv 2403.08462): is a text likelier under an author's grammar than under others'?

A grammar is a Kneser-Ney model of sentences in which all but the most widespread words are masked.
"""

from functools import cache
from typing import Self

import numpy as np
import pyarrow.compute as pc

from ...core.keys import factorize
from ...core.tokens import Tokens, to_arrow
from ..representation.feature_sets import MARK_FRAMES
from ..representation.masking import RARE
from ..representation.passages import KnownPieces, Passages
from .base import Scorer

ORDER = 10
DISCOUNT = 0.75
_N_REFERENCES = 4
_MOST_KNOWN_TOKENS = 16_000  # of one author
_SENTENCE_ENDS = [".", "!", "?", "…", "。"]
_PAUSES = [",", ";", ":", "—", "(", ")", "'", "-", '"', "\n"]


def _count(sought: np.ndarray, among: np.ndarray) -> np.ndarray:
    return np.bincount(among, minlength=sought.max(initial=0) + 1)[sought]


class Grams:
    """The n-grams of every order that end at each place of some sentences, numbered once for all models.

    `ids` number the tokens from 0, and `starts_sentence` marks where a sentence starts.
    """

    def __init__(
        self, ids: np.ndarray, starts_sentence: np.ndarray, n_symbols: int, order: int = ORDER
    ) -> None:
        self.n_symbols = n_symbols
        self.grams: list[np.ndarray] = []
        self.contexts: list[np.ndarray] = []
        context = np.zeros(len(ids), np.int32)
        for _ in range(order):
            _, grams = factorize(context * np.int64(n_symbols) + ids, (int(context.max()) + 1) * n_symbols)
            self.contexts.append(context)
            self.grams.append(grams)
            context = np.where(starts_sentence, 0, np.roll(grams, 1) + 1)

    def compute_log_probabilities(self, learned: np.ndarray, asked: np.ndarray) -> np.ndarray:
        """Return log10 at the places `asked`, under interpolated Kneser-Ney smoothing of the places `learned`."""
        counted = [learned]
        for grams in self.grams[::-1]:  # a shorter n-gram counts the longer ones that end in it
            firsts = np.unique(grams[counted[0]], return_index=True)[1]
            counted.insert(0, counted[0][firsts])
        probabilities = np.full(len(asked), 1 / self.n_symbols)
        active = np.arange(len(asked))
        for grams, contexts, distinct, uses in zip(self.grams, self.contexts, counted, counted[1:]):
            totals = _count(contexts[asked], contexts[uses])
            is_known = totals > 0  # no longer context is known where a shorter is not
            active = active[is_known]
            asked = asked[is_known]
            kept = np.maximum(_count(grams[asked], grams[uses]) - DISCOUNT, 0)
            freed = DISCOUNT * _count(contexts[asked], contexts[distinct])
            probabilities[active] = (kept + freed * probabilities[active]) / totals[is_known]
        return np.log10(probabilities)


class LambdaG(Scorer):
    def _encode(self, tokens: Tokens) -> np.ndarray:
        """Number a text's frames by `symbols`. Any other mark gets the number after the last."""
        frames = MARK_FRAMES.make_tokens(self.lexicon.mask_names(tokens, keep_case=False), self.lexicon)
        numbers = pc.index_in(frames.vocabulary, self.symbols).fill_null(len(self.symbols)).to_numpy()
        return numbers[frames.ids]

    def fit(self, known: KnownPieces) -> Self:
        self.lexicon = known.counter.lexicon
        if self.lexicon is None:
            raise ValueError("LambdaG needs running text, and these texts are a table of counts.")
        self.symbols = to_arrow([*_SENTENCE_ENDS, *_PAUSES, RARE, *self.lexicon.widespread.to_pylist()])
        random = np.random.default_rng(self.seed)
        n_pieces = 1 + int(_MOST_KNOWN_TOKENS / known.passages.lengths.mean())
        self.known = []
        for author in np.unique(known.authors):
            rows = random.permutation(np.flatnonzero(known.authors == author))[:n_pieces]
            pieces = [self._encode(known.passages.tokens[row]) for row in rows]
            self.known.append(np.concatenate(pieces)[:_MOST_KNOWN_TOKENS])

        everyones = np.concatenate(self.known)
        sentences = np.split(everyones, 1 + np.flatnonzero(everyones < len(_SENTENCE_ENDS)))
        self.references = []
        for _ in range(_N_REFERENCES):
            random.shuffle(sentences)
            self.references.append(np.concatenate(sentences)[:_MOST_KNOWN_TOKENS])
        return self

    def predict(self, passages: Passages) -> np.ndarray:
        """Return the log ratios, over the root of each passage's length."""
        if not passages.tokens:
            raise ValueError("LambdaG weighs whole sentences, and cannot say what one word or phrase adds.")
        n_asked = len(passages)
        parts = [*map(self._encode, passages.tokens), *self.known, *self.references]
        edges = np.cumsum([0, *map(len, parts)])
        ids = np.concatenate(parts)
        starts_sentence = np.roll(ids < len(_SENTENCE_ENDS), 1)
        starts_sentence[edges[:-1]] = True
        grams = Grams(ids, starts_sentence, len(self.symbols) + 1)

        @cache
        def measure_fit(start: int, size: int) -> np.ndarray:
            by_token = grams.compute_log_probabilities(start + np.arange(size), np.arange(edges[n_asked]))
            return np.add.reduceat(by_token, edges[:n_asked])

        columns = []
        for start, size in zip(edges[n_asked:], map(len, self.known)):
            # A model of more text fits better, so the references learn from as much as the author's.
            usual = [measure_fit(reference, size) for reference in edges[-1 - _N_REFERENCES : -1]]
            columns.append(measure_fit(start, size) - np.mean(usual, axis=0))
        return np.column_stack(columns) / np.sqrt(passages.lengths)[:, None]
