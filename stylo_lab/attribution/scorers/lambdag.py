"""LambdaG (Nini et al., arXiv 2403.08462): is a text likelier under the suspect's grammar than under others'?

A grammar is a Kneser-Ney model of sentences in which all but the most widespread words are masked.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.keys import factorize
from ...core.tokens import Tokens, to_arrow
from ..representation.feature_sets import FRAMES
from ..representation.masking import RARE, Lexicon

ORDER = 10
DISCOUNT = 0.75
_N_REFERENCES = 4
_SENTENCE_ENDS = [".", "!", "?", "…", "。"]
_PAUSES = [",", ";", ":", "—", "(", ")", "'", "-", '"', "\n"]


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
        self._scratch = np.zeros(
            len(ids) + 1, np.int32
        )  # kept, so that a small model does not pay for a large table

    def _count(self, sought: np.ndarray, among: np.ndarray) -> np.ndarray:
        np.add.at(self._scratch, among, np.int32(1))
        counts = self._scratch.take(sought)
        self._scratch[among] = 0
        return counts

    def _keep_distinct(self, grams: np.ndarray, places: np.ndarray) -> np.ndarray:
        """Return one of the places for each n-gram at them."""
        own = grams.take(places)
        self._scratch[own] = places
        is_kept = self._scratch.take(own) == places
        self._scratch[own] = 0
        return places[is_kept]

    def compute_log_probabilities(self, learned: np.ndarray, asked: np.ndarray) -> np.ndarray:
        """Return log10 at the places `asked`, under interpolated Kneser-Ney smoothing of the places `learned`."""
        counted = [learned]
        for grams in self.grams[::-1]:  # a shorter n-gram counts the longer ones that end in it
            counted.insert(0, self._keep_distinct(grams, counted[0]))
        probabilities = np.full(len(asked), 1 / self.n_symbols)
        active = np.arange(len(asked))
        for grams, contexts, distinct, uses in zip(self.grams, self.contexts, counted, counted[1:]):
            own_contexts = contexts.take(asked)
            totals = self._count(own_contexts, contexts.take(uses))
            is_known = np.flatnonzero(totals)  # no longer context is known where a shorter is not
            active = active.take(is_known)
            asked = asked.take(is_known)
            kept = np.maximum(self._count(grams.take(asked), grams.take(uses)) - DISCOUNT, 0)
            freed = DISCOUNT * self._count(own_contexts.take(is_known), contexts.take(distinct))
            probabilities[active] = (kept + freed * probabilities.take(active)) / totals.take(is_known)
        return np.log10(probabilities)


class LambdaG:
    def __init__(self, lexicon: Lexicon, seed: int) -> None:
        self.lexicon = lexicon
        self.seed = seed
        self.symbols = pa.concat_arrays([to_arrow([*_SENTENCE_ENDS, *_PAUSES, RARE]), lexicon.widespread])

    def encode(self, tokens: Tokens) -> Tokens:
        """Number a text's frames by `symbols`. Any other mark gets the number after the last."""
        frames = FRAMES.make_tokens(self.lexicon.mask_names(tokens, keep_case=False), self.lexicon)
        numbers = pc.index_in(frames.vocabulary, self.symbols).fill_null(len(self.symbols)).to_numpy()
        return Tokens(numbers.take(frames.ids), self.symbols, frames.starts)

    def _draw_references(self, reference: np.ndarray, size: int) -> list[np.ndarray]:
        """Draw sentences at random until each reference has so many tokens."""
        sentence_starts = np.flatnonzero(np.append(True, reference[:-1] < len(_SENTENCE_ENDS)))
        lengths = np.diff(sentence_starts, append=len(reference))
        random = np.random.default_rng(self.seed)
        draws = []
        for _ in range(_N_REFERENCES):
            order = random.permutation(len(lengths))
            order = order[: lengths[order].cumsum().searchsorted(size) + 1]
            shifts = sentence_starts[order] - (lengths[order].cumsum() - lengths[order])
            places = np.repeat(shifts, lengths[order]) + np.arange(lengths[order].sum())
            draws.append(reference[places[:size]])
        return draws

    def predict(
        self, questioned: Sequence[np.ndarray], known: Sequence[np.ndarray], reference: np.ndarray
    ) -> np.ndarray:
        """Return the log ratios (questioned, known) of encoded sides, over the root of each questioned length.

        A model of more text fits better, so the references are as large as the known side. Sizes between two powers
        of 2 are interpolated, which lets all known sides share them.
        """
        log_sizes = np.log2([len(side) for side in known])
        steps = sorted({int(size) + step for size in log_sizes for step in (0, 1)})
        parts = [*questioned, *known, *self._draw_references(reference, 2 ** steps[-1])]
        edges = np.cumsum([0, *map(len, parts)])
        ids = np.concatenate(parts)
        starts_sentence = np.roll(ids < len(_SENTENCE_ENDS), 1)
        starts_sentence[edges[:-1]] = True
        grams = Grams(ids, starts_sentence, len(self.symbols) + 1)
        asked = np.arange(edges[len(questioned)])

        def measure_fit(part: int, size: int | None = None) -> np.ndarray:
            learned = np.arange(edges[part], edges[part + 1])[:size]
            return np.add.reduceat(grams.compute_log_probabilities(learned, asked), edges[: len(questioned)])

        references = range(len(questioned) + len(known), len(parts))
        usual = {step: np.mean([measure_fit(part, 2**step) for part in references], axis=0) for step in steps}
        columns = []
        for part, log_size in enumerate(log_sizes, len(questioned)):
            step, fraction = divmod(log_size, 1)
            columns.append(measure_fit(part) - (1 - fraction) * usual[step] - fraction * usual[step + 1])
        return np.column_stack(columns) / np.sqrt([[len(side)] for side in questioned])
