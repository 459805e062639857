"""LambdaG (Nini et al., arXiv 2403.08462): is a text likelier under the suspect's grammar than under others'?

A grammar is a Kneser-Ney model of sentences in which all but the most widespread words are masked.
"""

from collections.abc import Sequence

import numpy as np

ORDER, DISCOUNT, REFERENCES = 10, 0.75, 10


class Grams:
    """The n-grams of every order that end at each place of some sentences, numbered once for all models.

    `ids` number the tokens from 0, and `firsts` marks where a sentence starts.
    """

    def __init__(self, ids: np.ndarray, firsts: np.ndarray, n_symbols: int, order: int = ORDER) -> None:
        self.n_symbols, self.grams, self.contexts = n_symbols, list[np.ndarray](), list[np.ndarray]()
        context = np.zeros(len(ids), np.int64)
        for _ in range(order):
            self.contexts.append(context)
            self.grams.append(np.unique(context * n_symbols + ids, return_inverse=True)[1])
            context = np.where(firsts, 0, np.roll(self.grams[-1], 1) + 1)

    def log10_probabilities(self, learned: np.ndarray, asked: np.ndarray) -> np.ndarray:
        """At the places `asked`, under interpolated Kneser-Ney smoothing of the places `learned`."""
        size, probabilities, carried = len(self.grams[0]) + 1, np.zeros(len(asked)), np.ones(len(asked))
        for grams, contexts in zip(self.grams[::-1], self.contexts[::-1]):
            distinct, firsts, uses = np.unique(grams[learned], return_index=True, return_counts=True)
            counts = np.zeros(size, np.int32)
            counts[distinct] = uses
            totals = np.bincount(contexts[learned], minlength=size)[contexts[asked]]
            learned = learned[firsts]  # a shorter n-gram counts the longer ones that end in it
            seen = np.flatnonzero(totals)
            kinds = np.bincount(contexts[learned], minlength=size)[contexts[asked[seen]]]
            probabilities[seen] += (
                carried[seen] * np.maximum(counts[grams[asked[seen]]] - DISCOUNT, 0) / totals[seen]
            )
            carried[seen] *= DISCOUNT * kinds / totals[seen]
        return np.log10(probabilities + carried / self.n_symbols)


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
