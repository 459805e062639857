"""General Impostors (Koppel and Winter 2014): how often an author stays nearest when features and rivals vary."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from ..representation.passages import Passages, make_pool
from ..representation.vectorizer import Vectorizer, average_vectors
from .base import Fold, HeldOutScores, KnownPieces, Scorer, Tests

_N_BLOCKS = 32  # a round takes half of these blocks of features, so their products are computed once
MOST_IN_A_ROUND = 20  # against very many impostors, even the true author would seldom be nearest


@dataclass
class Impostors(Scorer):
    """Each round takes half of the features, and half of the works as impostors."""

    rounds: int = 100
    seed: int = 0
    most_folds = (48, 24)

    def fit(self, known: KnownPieces) -> Self:
        self.vectorizer = Vectorizer(known.passages, known.works, self.n_features, [1])
        (works,) = average_vectors(self.vectorizer.transform(known.passages), make_pool(known.works))
        self.works = works.to_dense().T.astype(np.float32)  # (features, works)
        self.authors = known.author_of_work
        return self

    def predict(self, passages: Passages) -> np.ndarray:
        return self.predict_pooled(passages, make_pool(np.arange(len(passages))))

    def predict_pooled(
        self, pieces: Passages, pool: sparse.csr_array, scores: np.ndarray | None = None
    ) -> np.ndarray:
        return self._play_rounds(pieces, pool, np.zeros((pool.shape[0], len(self.authors)), bool))

    def fit_and_validate(
        self, known: KnownPieces, tests: Tests, folds: Sequence[Fold], n_jobs: int
    ) -> list[HeldOutScores]:
        """Nothing is fitted to a work but its own vector, so holding it out is only hiding it."""
        self.fit(known)
        sizes = [len(fold.tests) for fold in folds]
        is_hidden = np.repeat([fold.is_held_out for fold in folds], sizes, axis=0)
        pool = tests.pool[np.concatenate([fold.tests for fold in folds])]
        scores = self._play_rounds(known.passages.concatenate(tests.extra), pool, is_hidden)
        return [HeldOutScores(own, np.ones(own.shape[1])) for own in np.split(scores, np.cumsum(sizes)[:-1])]

    def _play_rounds(self, pieces: Passages, pool: sparse.csr_array, is_hidden: np.ndarray) -> np.ndarray:
        """Return the share of rounds in which one of an author's works is nearer than every impostor's."""
        random = np.random.default_rng(self.seed)
        blocks = np.array_split(random.permutation(len(self.works)), _N_BLOCKS)
        ((part, mean, _),) = average_vectors(self.vectorizer.transform(pieces), pool)
        part = part.tocsc()
        products = [part[:, block] @ self.works[block] - mean[block] @ self.works[block] for block in blocks]
        squares = np.array([np.square(self.works[block]).sum(axis=0) for block in blocks])
        by_author = np.argsort(self.authors, kind="stable")
        firsts = np.unique(self.authors[by_author], return_index=True)[1]
        stacked = np.array(products, np.float32)

        def find_nearest_by_author(likeness: np.ndarray) -> np.ndarray:
            return np.maximum.reduceat(likeness[:, by_author], firsts, axis=1)

        wins = np.zeros((part.shape[0], len(firsts)))
        for _ in range(self.rounds):
            is_taken = random.permutation(_N_BLOCKS) % 2 == 0
            likeness = np.tensordot(is_taken.astype(np.float32), stacked, 1) / np.sqrt(
                is_taken @ squares + 1e-24
            )
            likeness[is_hidden] = -np.inf
            order = random.permutation(len(self.authors))
            first_rival = np.argmax(self.authors[order] != self.authors[order[0]])  # everyone must have one
            n_impostors = max(min(len(order) // 2, MOST_IN_A_ROUND), int(first_rival) + 1)
            is_impostor = np.argsort(order) < n_impostors
            as_impostor = find_nearest_by_author(np.where(is_impostor, likeness, -np.inf))
            second, first = np.partition(as_impostor, -2, axis=1)[:, -2:].T
            to_beat = np.where(as_impostor == first[:, None], second[:, None], first[:, None])
            wins += find_nearest_by_author(likeness) > to_beat
        is_absent = find_nearest_by_author(~is_hidden) == 0
        return np.where(is_absent, np.nan, wins / self.rounds)
