"""The Deltas and Vogel's test, which compare a text with whole known works."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from ...core.sums import average_by_group
from ...delta.measures import MEASURES, Measure
from ...delta.metrics import METRICS, get_metric
from ...delta.scaling import get_scaling
from ...delta.transforms import get_transform
from ...fingerprints.ranks import Ranks
from ..representation.passages import KnownPieces, Passages, make_pool
from .base import Scorer


def _choose_commonest(works: Passages, n_features: int) -> np.ndarray:
    uses = works.counts[0].sum(axis=0)
    return np.argsort(-uses, kind="stable")[: min(n_features, np.count_nonzero(uses))]


@dataclass
class Delta(Scorer):
    """One less the distance to each author's nearest work, or to the mean of their works."""

    measure: Measure = MEASURES["cosine"]
    to_centroids: bool = False
    reads_whole_works = True

    def _scale(self, passages: Passages) -> Any:
        counts = passages.counts[0][:, self.columns]
        if get_metric(self.measure.metric).takes_counts:
            return counts
        return get_scaling(self.measure.scaling).apply(
            counts.toarray() / passages.totals[:, :1], self.reference
        )

    def fit(self, known: KnownPieces) -> Self:
        works = known.passages.add_up(make_pool(known.works))
        self.columns = _choose_commonest(works, self.n_features)
        self.reference = works.counts[0][:, self.columns].toarray() / works.totals[:, :1]
        self.vectors = self._scale(works)
        self.authors = known.author_of_work
        if self.to_centroids:
            self.vectors = average_by_group(self.authors, self.vectors)
            self.authors = np.unique(self.authors)
        return self

    def predict(self, passages: Passages) -> np.ndarray:
        metric = get_metric(self.measure.metric)
        transform = get_transform(self.measure.transform)

        def prepare(vectors: Any) -> Any:
            return metric.prepare(transform.apply(vectors))

        measure = partial(metric.compute, **self.measure.metric_options)
        asked = self._scale(passages)
        distances: Any
        if metric.needs_all_texts or transform.rotates:  # no questioned text may bear on another's distances
            distances = [measure(prepare(np.vstack([row, self.vectors])), None)[0, 1:] for row in asked]
        else:
            distances = measure(prepare(asked), prepare(self.vectors))
        nearest = pd.DataFrame(distances).T.groupby(self.authors).min().to_numpy().T
        return 1 - nearest * self.measure.get_multiplier(self.columns.size)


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
        ranks = Ranks(distances, np.ones(distances.shape, bool))
        p = ranks.test_mann_whitney(self.authors, n_authors, exact=False)
        scores = np.zeros((len(passages), n_authors))
        scores[rows] = -np.log(p + 1e-300)
        return scores
