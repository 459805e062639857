"""Cosine Delta and Vogel's test, which compare a text with whole known works."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from ...delta.metrics import METRICS
from ...delta.scaling import standardize
from ...delta.transforms import normalize_length
from ...fingerprints.ranks import Ranks
from ..representation.passages import Passages, make_pool
from .base import KnownPieces, Scorer


def _choose_commonest(works: Passages, n_features: int) -> np.ndarray:
    uses = works.counts[0].sum(axis=0)
    return np.argsort(-uses, kind="stable")[: min(n_features, np.count_nonzero(uses))]


@dataclass
class Delta(Scorer):
    """The cosine of z-scores to each author's nearest work, or to the mean of their works."""

    to_centroids: bool = False
    reads_whole_works = True

    def _to_frequencies(self, passages: Passages) -> np.ndarray:
        return passages.counts[0][:, self.columns].toarray() / passages.totals[:, :1]

    def fit(self, known: KnownPieces) -> Self:
        works = known.passages.add_up(make_pool(known.works))
        self.columns = _choose_commonest(works, self.n_features)
        self.reference = self._to_frequencies(works)
        z_scores = standardize(self.reference, self.reference)
        self.vectors_by_author = []
        for author in range(known.authors.max() + 1):
            own = z_scores[known.author_of_work == author]
            if self.to_centroids:
                own = own.mean(axis=0, keepdims=True)
            self.vectors_by_author.append(normalize_length(own))
        return self

    def predict(self, passages: Passages) -> np.ndarray:
        vectors = normalize_length(standardize(self._to_frequencies(passages), self.reference))
        return np.column_stack([(vectors @ own.T).max(axis=1) for own in self.vectors_by_author])


@dataclass
class Vogel(Scorer):
    """-log p of the Mann-Whitney test on chi-square distances, with the known works brought to one size."""

    reads_whole_works = True

    def fit(self, known: KnownPieces) -> Self:
        works = known.passages.add_up(make_pool(known.works))
        self.authors = known.author_of_work
        self.columns = _choose_commonest(works, self.n_features)
        totals = works.totals[:, 0]
        self.balanced = sparse.diags_array(totals.min() / totals) @ works.counts[0][:, self.columns]
        return self

    def predict(self, passages: Passages) -> np.ndarray:
        counts = passages.counts[0][:, self.columns]
        rows = np.flatnonzero(counts.sum(axis=1))
        chi_square = METRICS["chi2"]
        distances = chi_square.compute(chi_square.prepare(self.balanced), chi_square.prepare(counts[rows])).T
        n_authors = self.authors.max() + 1
        p = Ranks(distances, np.ones(distances.shape, bool)).test_mann_whitney(
            self.authors, n_authors, exact=False
        )
        scores = np.zeros((len(passages), n_authors))
        scores[rows] = -np.log(np.maximum(p, 1e-300))
        return scores
