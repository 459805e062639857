"""General Impostors (Koppel and Winter 2014): how often an author stays nearest when features and rivals vary."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from ..representation.passages import KnownPieces, Passages, make_pool
from ..representation.vectorizer import Vectorizer, average_vectors
from .base import Scorer, find_best_other

_N_BLOCKS = 32  # a round takes half of these blocks of features, so their products are computed once
MOST_IN_A_ROUND = 20  # against very many impostors, even the true author would seldom be nearest


@dataclass
class Impostors(Scorer):
    """Each round takes half of the features, and half of the works as impostors."""

    rounds: int = 100

    def fit(self, known: KnownPieces) -> Self:
        self.vectorizer = Vectorizer(known, self.n_features)
        works = average_vectors(self.vectorizer.transform(known.passages), make_pool(known.works))
        by_author = known.author_of_work.argsort(kind="stable")
        self.works = works.to_dense()[by_author].T.astype(np.float32)  # (features, works)
        self.authors = known.author_of_work[by_author]
        return self

    def predict(self, passages: Passages) -> np.ndarray:
        return self.predict_pooled(passages, passages.apart)

    def predict_pooled(self, pieces: Passages, pool: sparse.csr_array) -> np.ndarray:
        """Return the share of rounds in which one of an author's works is nearer than every impostor's."""
        random = np.random.default_rng(self.seed)
        blocks = np.array_split(random.permutation(len(self.works)), _N_BLOCKS)
        part, mean, _ = average_vectors(self.vectorizer.transform(pieces), pool)
        part = part.tocsc()
        products = [part[:, block] @ self.works[block] - mean[block] @ self.works[block] for block in blocks]
        squares = np.array([(self.works[block] ** 2).sum(axis=0) for block in blocks])
        stacked = np.array(products, np.float32)
        firsts = np.unique(self.authors, return_index=True)[1]

        wins = np.zeros((part.shape[0], firsts.size))
        for _ in range(self.rounds):
            is_taken = random.permutation(_N_BLOCKS) % 2 == 0
            likeness = (
                np.tensordot(is_taken.astype(np.float32), stacked, 1) / (is_taken @ squares + 1e-24) ** 0.5
            )
            order = random.permutation(self.authors.size)
            first_rival = np.argmax(self.authors[order] != self.authors[order[0]])  # everyone must have one
            n_impostors = max(min(order.size // 2, MOST_IN_A_ROUND), int(first_rival) + 1)
            as_impostor = np.where(order.argsort() < n_impostors, likeness, -np.inf)
            to_beat = find_best_other(np.maximum.reduceat(as_impostor, firsts, axis=1))
            wins += np.maximum.reduceat(likeness, firsts, axis=1) > to_beat
        return wins / self.rounds
