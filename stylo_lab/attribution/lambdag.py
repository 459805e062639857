"""LambdaG (Nini et al., arXiv 2403.08462): is a text likelier under the suspect's grammar than under others'?

A grammar is a Kneser-Ney model of sentences in which all but the most widespread words are masked.
"""

from collections.abc import Sequence

import numpy as np

from ..core.keys import factorize

ORDER, DISCOUNT, REFERENCES = 10, 0.75, 10


class Grams:
    """The n-grams of every order that end at each place of some sentences, numbered once for all models.

    `ids` number the tokens from 0, and `firsts` marks where a sentence starts.
    """

    def __init__(self, ids: np.ndarray, firsts: np.ndarray, n_symbols: int, order: int = ORDER) -> None:
        self.n_symbols, self.grams, self.contexts = n_symbols, list[np.ndarray](), list[np.ndarray]()
        context = np.zeros(len(ids), np.int32)
        for _ in range(order):
            self.contexts.append(context)
            self.grams.append(
                factorize(context * np.int64(n_symbols) + ids, (int(context.max()) + 1) * n_symbols)[1]
            )
            context = np.where(firsts, 0, np.roll(self.grams[-1], 1) + 1)
        self._scratch = np.zeros(len(ids) + 1, np.int32)

    def _times(self, among: np.ndarray, sought: np.ndarray) -> np.ndarray:
        """How often each sought number is among the others. A small model must not pay for a large table."""
        np.add.at(self._scratch, among, np.int32(1))
        found, self._scratch[among] = self._scratch.take(sought), 0
        return found

    def _distinct(self, grams: np.ndarray, places: np.ndarray) -> np.ndarray:
        """One of the places for each n-gram at them."""
        own = grams.take(places)
        self._scratch[own] = places
        kept, self._scratch[own] = self._scratch.take(own) == places, 0
        return places[kept]

    def log10_probabilities(self, learned: np.ndarray, asked: np.ndarray) -> np.ndarray:
        """At the places `asked`, under interpolated Kneser-Ney smoothing of the places `learned`."""
        counted = [learned]
        for grams in self.grams[::-1]:  # a shorter n-gram counts the longer ones that end in it
            counted.insert(0, self._distinct(grams, counted[0]))
        probabilities, seen = np.full(len(asked), 1 / self.n_symbols), np.arange(len(asked))
        for grams, contexts, distinct, uses in zip(self.grams, self.contexts, counted, counted[1:]):
            own = contexts.take(asked)
            known = np.flatnonzero(totals := self._times(contexts.take(uses), own))
            seen, asked = (
                seen.take(known),
                asked.take(known),
            )  # no longer context is known where a shorter is not
            kept = np.maximum(self._times(grams.take(uses), grams.take(asked)) - DISCOUNT, 0)
            freed = DISCOUNT * self._times(contexts.take(distinct), own.take(known))
            probabilities[seen] = (kept + freed * probabilities.take(seen)) / totals.take(known)
        return np.log10(probabilities)


def lambda_g(
    asked: Sequence[np.ndarray],
    known: Sequence[np.ndarray],
    reference: np.ndarray,
    ends: np.ndarray,
    seed: int,
) -> np.ndarray:
    """Questioned by known, in log10. Each is an array of token ids, and `ends` says which ids close a sentence."""
    parts = [*asked, *known, reference]
    edges, ids = np.cumsum([0, *map(len, parts)]), np.concatenate(parts)
    firsts = np.roll(ends[ids], 1)
    firsts[edges[:-1]] = True
    grams, questioned = Grams(ids, firsts, len(ends)), np.arange(edges[len(asked)])

    def fit_of(learned: np.ndarray) -> np.ndarray:
        return np.add.reduceat(grams.log10_probabilities(learned, questioned), edges[: len(asked)])

    # A model of more text fits better, so the references are as large as the known side. Sizes in between are
    # interpolated, which lets all known sides share them.
    sentences, random = np.cumsum(firsts[edges[-2] :]) - 1, np.random.default_rng(seed)
    draws = [
        edges[-2] + np.argsort(random.permutation(sentences[-1] + 1)[sentences], kind="stable")
        for _ in range(REFERENCES)
    ]
    sizes = np.log2([len(one) for one in known])
    steps = {int(step) for size in sizes for step in (size, size + 1)}
    usual = {step: np.mean([fit_of(draw[: 2**step]) for draw in draws], axis=0) for step in steps}
    return np.column_stack(
        [
            fit_of(np.arange(first, last))
            - (1 - size % 1) * usual[int(size)]
            - size % 1 * usual[int(size) + 1]
            for first, last, size in zip(edges[len(asked) :], edges[len(asked) + 1 :], sizes)
        ]
    )
