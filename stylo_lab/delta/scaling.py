"""Stage: scale. Each scaling maps relative frequencies (texts by features), fitted on `known` ones."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..core.checks import choose, whole_number
from ..core.recording import name_of


@dataclass(frozen=True)
class Scaling:
    apply: Callable[..., np.ndarray]
    words: str  # what the values then are, for the methods paragraph
    fitted: bool = True  # it learns a centre from the texts, so values fall on both sides of zero
    per_feature: bool = True  # a feature's values are the same at any nMFW
    rotates: bool = False  # the columns become components


def _standardize(values: np.ndarray, known: np.ndarray, centre: np.ndarray, spread: np.ndarray) -> np.ndarray:
    # A constant feature says nothing. Its spread is rounding noise, so compare the values themselves.
    constant = known.min(axis=0) == known.max(axis=0)
    centred = values - centre
    return np.divide(centred, np.where(constant, np.inf, spread), out=centred)


def z_scores(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    return _standardize(values, known, known.mean(axis=0), known.std(axis=0, ddof=1))


def laplace(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    median = np.median(known, axis=0)
    return _standardize(values, known, median, np.abs(known - median).mean(axis=0))


def eder(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    n = values.shape[1]
    return z_scores(values, known) * (n - np.arange(1, n + 1) + 2) / n


def tempered(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    """z-scores of square roots, clamped at 2, times the root of the share of texts that have the feature."""
    return np.clip(z_scores(np.sqrt(values), np.sqrt(known)), -2, 2) * np.sqrt((known > 0).mean(axis=0))


def principal_axes(centred: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Singular values and directions (as columns), without those that are rounding noise.

    The eigenvectors of the smaller Gram matrix give what an SVD would, several times sooner.
    """
    wide = centred.shape[0] < centred.shape[1]
    squares, vectors = np.linalg.eigh(centred @ centred.T if wide else centred.T @ centred)
    real = np.flatnonzero(squares > max(squares[-1], 0) * 1e-12)[::-1]
    singular = np.sqrt(squares[real])
    return singular, centred.T @ (vectors[:, real] / singular) if wide else vectors[:, real]


def whiten(values: np.ndarray, known: np.ndarray, components: int | None = None) -> np.ndarray:
    """Scores on the leading principal components, each with unit variance (Argamon 2008).

    By default there are half as many components as known texts.
    """
    mean = known.mean(axis=0)
    singular, axes = principal_axes(known - mean)
    wanted = len(known) // 2 if components is None else whole_number("components", components)
    kept = min(wanted, len(singular))
    if values is known and kept >= len(known) - 1:
        raise ValueError(
            f"With {kept} components, whitening puts all {len(known)} texts at the same distance from each "
            f"other. Take fewer than {len(known) - 1} components, or pass another corpus as reference=."
        )
    return (values - mean) @ axes[:, :kept] * (np.sqrt(len(known) - 1) / singular[:kept])


SCALINGS = {
    "none": Scaling(lambda values, known: values, "relative frequencies", fitted=False),
    "z": Scaling(z_scores, "z-scores of the relative frequencies"),
    "laplace": Scaling(laplace, "frequencies less their median, over their mean absolute deviation"),
    "eder": Scaling(eder, "z-scores weighted by rank", per_feature=False),
    "sqrt": Scaling(lambda values, known: np.sqrt(values), "square roots of the frequencies", fitted=False),
    "whiten": Scaling(whiten, "whitened principal components", per_feature=False, rotates=True),
    "tempered": Scaling(tempered, "z-scores of square roots, clamped at 2 and weighted by spread"),
}


def scaling_for(stage: str | Callable[..., np.ndarray]) -> Scaling:
    if callable(stage):
        words = f"frequencies scaled by our own function {name_of(stage)}"
        return Scaling(lambda values, known: stage(values), words, fitted=False, per_feature=False)
    return SCALINGS[choose("scaling", stage, SCALINGS)]
