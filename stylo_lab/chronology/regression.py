"""From root frequencies to a year: ridge regression on the features that go with the year."""

from typing import Self

import numpy as np
from scipy import linalg

_PENALTY = 0.05  # for vectors of unit length
_CLIP = 3  # standard deviations; a word that is one work's subject counts for no more
_N_COMMONEST = 200


class YearRegression:
    """Everything is learned in `fit`, the weights too, so a held-out work has no part in it.

    Attributes
    ----------
    correlations : each feature's with the year
    weights : its mean root frequency times its squared correlation
    """

    def fit(self, roots: np.ndarray, years: np.ndarray) -> Self:
        self._mean = roots.mean(axis=0)
        self._deviation = np.where(np.ptp(roots, axis=0) > 0, roots.std(axis=0), np.inf)
        scores = self._standardize(roots)
        self._centre = scores.mean(axis=0)
        self.mean_year = years.mean()
        offsets = years - self.mean_year
        self.correlations = offsets @ scores / len(years) / (years.std() or 1)
        self.weights = self._mean * self.correlations**2

        vectors = (scores - self._centre) * self.weights
        gram = vectors @ vectors.T
        usual_square = gram.diagonal().mean() or 1
        duals = linalg.solve(gram + _PENALTY * usual_square * np.eye(len(gram)), offsets, assume_a="pos")
        self._coefficients = self.weights * (duals @ vectors)
        return self

    def _standardize(self, roots: np.ndarray) -> np.ndarray:
        return np.clip((roots - self._mean) / self._deviation, -_CLIP, _CLIP)

    def predict(self, roots: np.ndarray) -> np.ndarray:
        return self.mean_year + (self._standardize(roots) - self._centre) @ self._coefficients

    def measure_distance(self, roots: np.ndarray) -> np.ndarray:
        """Return each text's Delta from the mean of the dated works, on the commonest words."""
        common = slice(_N_COMMONEST)
        return np.abs((roots[:, common] - self._mean[common]) / self._deviation[common]).mean(axis=1)
