"""From the statistics of a text and an author to a likelihood ratio against a stranger.

Three small networks do that, and their mean counts. `make model` fitted them to simulated cases, and wrote their
coefficients to data/.
"""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import softmax

from ..core.files import find_bundled
from .isolation import find_highest
from .representation.passages import KnownPieces, Passages
from .scorers.base import Scorer
from .statistics import Columns, Statistics

USUAL_PRIOR = 0.15


@cache
def load_coefficients() -> dict[str, Any]:
    return json.loads((find_bundled("data") / "verdict_model.json").read_bytes())


def _apply_network(network: dict[str, Any], columns: Columns) -> np.ndarray:
    """Return the log10 ratios (texts, authors). An input that a case lacks, as a table lacks marks, is 0."""
    log_ratios = network["intercept"]
    first = network["first intercepts"]
    for name, weights in network["inputs"].items():
        values = np.clip(columns.get(name, 0), weights["least"], weights["most"])
        log_ratios = log_ratios + values * weights["direct"]
        first = first + np.multiply.outer(values, weights["first"])
    second = np.tanh(first) @ network["first to second"] + network["second intercepts"]
    return log_ratios + np.tanh(second) @ network["second to output"]


def apply_networks(networks: list[dict[str, Any]], columns: Columns) -> np.ndarray:
    return np.mean([_apply_network(network, columns) for network in networks], axis=0)


def make_priors(n_candidates: int, prior: float) -> np.ndarray:
    """Return each candidate's probability beforehand, and then that of someone else."""
    return np.append(np.full(n_candidates, (1 - prior) / n_candidates), prior)


def compute_probabilities(log_ratios: np.ndarray, prior: float) -> np.ndarray:
    """Apply Bayes's rule. Returns (texts, candidates and then someone else)."""
    with np.errstate(divide="ignore"):
        log_priors = np.log(make_priors(log_ratios.shape[1], prior))
    return softmax(log_priors + np.log(10) * np.pad(log_ratios, ((0, 0), (0, 1))), axis=1)


@dataclass
class Ratios(Scorer):
    """A passage's scores are the ridges', and a whole text's are log10 likelihood ratios, before their bound."""

    def fit(self, known: KnownPieces) -> Self:
        self.coefficients = load_coefficients()
        self.statistics = Statistics(known, self.n_features, self.coefficients["feature weights"])
        return self

    def find_highest(self, candidates: Any) -> np.ndarray:
        """Return the bound on the log10 ratio of each of these authors, if they are the candidates."""
        return find_highest(self.statistics.isolation[candidates], self.coefficients["ceiling"])

    def predict(self, passages: Passages) -> np.ndarray:
        by_view = [ridge.predict(passages, passages.apart)[0] for ridge in self.statistics.ridges.values()]
        return np.sum(by_view, axis=0)

    def predict_pooled(self, pieces: Passages, pool: sparse.csr_array) -> np.ndarray:
        return apply_networks(self.coefficients["networks"], self.statistics.describe(pieces, pool))
