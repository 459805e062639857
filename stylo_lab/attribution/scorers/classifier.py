"""Any classifier of scikit-learn's, on pieces of the known texts."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..representation.passages import KnownPieces, Passages
from ..representation.vectorizer import Vectorizer
from .base import Scorer


@dataclass
class Classifier(Scorer):
    estimator: Any = None

    def _to_features(self, passages: Passages) -> np.ndarray:
        from sklearn.utils import get_tags

        if get_tags(self.model).input_tags.positive_only:  # naive Bayes takes plain counts
            return passages.counts[0][:, self.vectorizer.scalers[0].columns].toarray()
        return self.vectorizer.transform(passages).to_dense()

    def fit(self, known: KnownPieces) -> Self:
        from sklearn.base import clone

        self.vectorizer = Vectorizer(known, self.n_features)
        self.model = clone(self.estimator)
        for name, value in self.model.get_params().items():
            if name.endswith("random_state") and value is None:
                self.model.set_params(**{name: self.seed})
        self.model.fit(self._to_features(known.passages), known.authors)
        return self

    def predict(self, passages: Passages) -> np.ndarray:
        features = self._to_features(passages)
        if hasattr(self.model, "decision_function"):
            values = self.model.decision_function(features)
            return np.column_stack([-values, values]) if values.ndim == 1 else values
        if hasattr(self.model, "predict_proba"):
            return np.log(self.model.predict_proba(features) + 1e-3)
        return np.eye(self.model.classes_.size)[self.model.predict(features)]
