"""What the methods of `sl.attribute` have in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from scipy import sparse

from ..representation.feature_sets import FeatureSet
from ..representation.passages import KnownPieces, Passages


def compute_leads(scores: np.ndarray) -> np.ndarray:
    """Say how far each author is ahead of the mean of all the others."""
    n_authors = scores.shape[1]
    return (scores - scores.mean(axis=1, keepdims=True)) * n_authors / (n_authors - 1)


def find_best_other(scores: np.ndarray) -> np.ndarray:
    """Return for each row and author the highest score among the other authors."""
    second, first = np.hsplit(np.partition(scores, -2, axis=1)[:, -2:], 2)
    return np.where(scores == first, second, first)


def average_pieces(scores: np.ndarray, pieces: Passages, pool: sparse.csr_array) -> np.ndarray:
    """Each row of `pool` marks the pieces of one text."""
    return pool @ (scores * pieces.lengths[:, None]) / (pool @ pieces.lengths)[:, None]


@dataclass
class Scorer(ABC):
    """A method, with the features that it sees."""

    name: str
    description: str
    feature_sets: tuple[FeatureSet, ...]
    n_features: int = 2000
    seed: int = 0
    reads_whole_works: ClassVar[bool] = False  # otherwise it learns from pieces, and averages their scores

    @abstractmethod
    def fit(self, known: KnownPieces) -> Self:
        """Learn from the known pieces."""

    @abstractmethod
    def predict(self, passages: Passages) -> np.ndarray:
        """Give each passage a score for each author."""

    def predict_pooled(self, pieces: Passages, pool: sparse.csr_array) -> np.ndarray:
        """Score texts of any length, by their pieces."""
        if self.reads_whole_works:
            return self.predict(pieces.add_up(pool))
        return average_pieces(self.predict(pieces), pieces, pool)
