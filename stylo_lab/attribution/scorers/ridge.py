"""Kernel ridge regression of each author against the rest.

The background's authors are among the rest. So whatever varies much among them, as form and genre do, counts for
little between the candidates.
"""

import numpy as np
from scipy import linalg, sparse

from ...core.sums import average_by_group
from ..representation.passages import KnownPieces, Passages
from ..representation.vectorizer import Vectorizer
from .base import average_pieces

PENALTY = 0.05


def _measure_consistency(gram: np.ndarray, known: KnownPieces) -> np.ndarray:
    """Return the mean cosine between different works of each author. One with a single work gets the usual."""
    by_work = average_by_group(known.works, average_by_group(known.works, gram).T)
    authors = known.author_of_work
    is_pair = (authors[:, None] == authors) & ~np.eye(len(authors), dtype=bool)
    usual = by_work[is_pair].mean() if is_pair.any() else 0
    n_pairs = np.bincount(authors, is_pair.sum(axis=1))
    sums = np.bincount(authors, (by_work * is_pair).sum(axis=1))
    return (sums + usual * (n_pairs == 0)) / np.maximum(n_pairs, 1)


class Ridge:
    """Fitted on construction.

    Attributes
    ----------
    consistency : how alike each author's works are, as `predict` would give the likeness of one to the others
    """

    def __init__(self, known: KnownPieces, vectorizer: Vectorizer) -> None:
        self._vectorizer = vectorizer
        vectors = vectorizer.transform(known.passages)
        self.n_features = vectors.mean.size
        gram = vectors.compute_gram()
        self.consistency = _measure_consistency(gram, known)
        gram[np.diag_indices_from(gram)] += PENALTY
        is_own = np.eye(known.authors.max() + 1, dtype=np.float32)[known.authors]
        factor = linalg.cho_factor(gram.T, overwrite_a=True, check_finite=False)
        duals = linalg.cho_solve(factor, is_own - is_own.mean(axis=0))
        self._coefficients = vectors.combine(np.hstack([duals, is_own / is_own.sum(axis=0)]))
        self._lengths = np.linalg.norm(self._coefficients[:, : is_own.shape[1]], axis=0) + 1e-9

    def predict(self, pieces: Passages, pool: sparse.csr_array) -> list[np.ndarray]:
        """Return each text's score for each author, and its likeness to them: its mean cosine with their pieces."""
        by_piece = self._vectorizer.transform(pieces).multiply(self._coefficients)
        return np.hsplit(average_pieces(by_piece, pieces, pool), 2)

    def to_cosines(self, scores: np.ndarray) -> np.ndarray:
        """Divide by the length of each author's coefficients, which grows with their text."""
        return scores / self._lengths
