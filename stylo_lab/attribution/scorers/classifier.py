"""Any classifier of scikit-learn's, on pieces of the known texts."""

import threading
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..representation.passages import Passages
from ..representation.vectorizer import Vectorizer
from .base import KnownPieces, Scorer

_ONE_FIT = threading.Lock()  # liblinear and libsvm share one random generator between threads


@dataclass
class Classifier(Scorer):
    estimator: Any = None

    def _to_features(self, passages: Passages) -> np.ndarray:
        from sklearn.utils import get_tags

        if get_tags(self.model).input_tags.positive_only:  # naive Bayes takes plain counts
            return passages.counts[0][:, self.vectorizer.scalers[0].columns].toarray()
        return self.vectorizer.transform(passages)[0].to_dense()

    def fit(self, known: KnownPieces) -> Self:
        from sklearn.base import clone

        self.vectorizer = Vectorizer(known.passages, known.works, self.n_features, [1])
        self.n_authors = known.authors.max() + 1
        self.model = clone(self.estimator)
        for name, value in self.model.get_params().items():
            if name.endswith("random_state") and value is None:
                self.model.set_params(**{name: 0})
        with _ONE_FIT:
            self.model.fit(self._to_features(known.passages), known.authors)
        return self

    def predict(self, passages: Passages) -> np.ndarray:
        features = self._to_features(passages)
        if hasattr(self.model, "decision_function"):
            values = self.model.decision_function(features)
            return np.column_stack([-values, values]) if values.ndim == 1 else values
        if hasattr(self.model, "predict_proba"):
            return np.log(self.model.predict_proba(features) + 1e-3)
        return np.eye(self.n_authors)[self.model.predict(features)]
