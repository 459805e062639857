"""General Impostors (Koppel and Winter 2014): how often a candidate stays nearest when features and rivals vary."""

import numpy as np
from scipy import sparse

from ..representation.passages import Passages, make_pool
from ..representation.vectorizer import Vectorizer, average_vectors
from .base import KnownPieces

_N_FEATURES = 30_000
_N_BLOCKS = 32  # a round takes half of these blocks of features, so their products are computed once
_MOST_IN_A_ROUND = 20  # against very many impostors, even the true author would seldom be nearest


class Impostors:
    """Each round takes half of the features and half of the other authors' works."""

    def __init__(self, rounds: int, seed: int) -> None:
        self.rounds = rounds
        self.seed = seed

    def fit(self, known: KnownPieces) -> "Impostors":
        self.vectorizer = Vectorizer(known.passages, known.works, _N_FEATURES, [1])
        (works,) = average_vectors(self.vectorizer.transform(known.passages), make_pool(known.works))
        self.works = works.to_dense().T.astype(np.float32)  # (features, works)
        self.authors = known.author_of_work
        random = np.random.default_rng(self.seed)
        self.blocks = np.array_split(random.permutation(len(self.works)), _N_BLOCKS)
        self.blocks_taken = random.permuted(np.tile(np.arange(_N_BLOCKS) % 2.0, (self.rounds, 1)), axis=1)
        self.work_orders = random.permuted(np.tile(np.arange(len(self.authors)), (self.rounds, 1)), axis=1)
        return self

    def predict(self, pieces: Passages, pool: sparse.csr_array, candidates: list[int]) -> np.ndarray:
        """Return the share of rounds in which one of a candidate's works is nearest (texts, candidates)."""
        ((part, mean, _),) = average_vectors(self.vectorizer.transform(pieces), pool)
        by_feature = part.tocsc()
        products = np.array(
            [
                by_feature[:, block] @ self.works[block] - mean[block] @ self.works[block]
                for block in self.blocks
            ]
        )
        squares = np.array([np.square(self.works[block]).sum(axis=0) for block in self.blocks])
        wins = np.zeros((part.shape[0], len(candidates)))
        for is_taken, order in zip(self.blocks_taken, self.work_orders):
            likeness = np.tensordot(is_taken, products, 1) / np.sqrt(np.maximum(is_taken @ squares, 1e-24))
            for column, candidate in enumerate(candidates):
                others = order[self.authors[order] != candidate]
                impostors = others[: min(-(-len(others) // 2), _MOST_IN_A_ROUND)]
                nearest_own = likeness[:, self.authors == candidate].max(axis=1)
                wins[:, column] += nearest_own > likeness[:, impostors].max(axis=1)
        return wins / self.rounds
