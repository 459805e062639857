"""Stage: scale. Make the features comparable, so that "the" does not drown all the others.

Each scaling takes relative frequencies (texts, features), and those of the `reference` that it is fitted on. Those are
the same array, unless the user gave a reference corpus.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..core.checks import Refusal, check_choice, check_whole_number
from ..core.recording import get_name


def _centre_and_divide(
    values: np.ndarray, reference: np.ndarray, centre: np.ndarray, spread: np.ndarray
) -> np.ndarray:
    # A constant feature says nothing. Its spread is rounding noise, so compare the values themselves.
    is_constant = reference.min(axis=0) == reference.max(axis=0)
    scaled = values - centre
    scaled /= np.where(is_constant, np.inf, spread)
    return scaled


def standardize(values: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Return z-scores: how many standard deviations each frequency is from the feature's mean."""
    return _centre_and_divide(values, reference, reference.mean(axis=0), reference.std(axis=0, ddof=1))


def standardize_by_median(values: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Do the same with the centre and the spread of a Laplace distribution (Argamon 2008)."""
    median = np.median(reference, axis=0)
    mean_deviation = np.abs(reference - median).mean(axis=0)
    return _centre_and_divide(values, reference, median, mean_deviation)


def weight_by_rank(values: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Return Eder's z-scores, which count for less the rarer the feature is."""
    n_features = values.shape[1]
    ranks = np.arange(1, n_features + 1)
    return standardize(values, reference) * (n_features - ranks + 2) / n_features


def temper(values: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Return z-scores of square roots, clamped at 2, times the root of the share of texts with the feature."""
    z_scores = standardize(np.sqrt(values), np.sqrt(reference))
    share_of_texts = (reference > 0).mean(axis=0)
    return np.clip(z_scores, -2, 2) * np.sqrt(share_of_texts)


def find_principal_axes(centred: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the singular values and their directions (features, axes), without those that are rounding noise.

    The eigenvectors of the smaller Gram matrix give what an SVD would, several times sooner.
    """
    is_wide = centred.shape[0] < centred.shape[1]
    gram = centred @ centred.T if is_wide else centred.T @ centred
    eigenvalues, eigenvectors = np.linalg.eigh(gram)
    largest_first = np.flatnonzero(eigenvalues > max(eigenvalues[-1], 0) * 1e-12)[::-1]
    singular_values = np.sqrt(eigenvalues[largest_first])
    axes = eigenvectors[:, largest_first]
    if is_wide:
        axes = centred.T @ (axes / singular_values)
    return singular_values, axes


def whiten(values: np.ndarray, reference: np.ndarray, components: int | None = None) -> np.ndarray:
    """Return scores on the leading principal components, each with unit variance (Argamon 2008).

    By default there are half as many components as reference texts.
    """
    mean = reference.mean(axis=0)
    singular_values, axes = find_principal_axes(reference - mean)
    wanted = len(reference) // 2 if components is None else check_whole_number("components", components)
    kept = min(wanted, len(singular_values))
    if values is reference and kept >= len(reference) - 1:
        raise Refusal(
            f"With {kept} components, whitening puts all {len(reference)} texts at the same distance from each "
            "other.",
            f"Take fewer than {len(reference) - 1} components. Or pass another corpus as reference=.",
            "scaling",
            "measure",
        )
    scores = (values - mean) @ axes[:, :kept]
    return scores * (np.sqrt(len(reference) - 1) / singular_values[:kept])


@dataclass(frozen=True)
class Scaling:
    apply: Callable[..., np.ndarray]
    caption: str  # what the values then are, in a word or two
    description: str  # the same for the methods paragraph
    centres: bool = True  # it learns a centre from the texts, so values fall on both sides of zero
    per_feature: bool = True  # a feature's values are the same at any nMFW
    rotates: bool = False  # the columns become components


SCALINGS = {
    "none": Scaling(
        lambda values, reference: values, "relative frequencies", "relative frequencies", centres=False
    ),
    "z": Scaling(standardize, "z-scores", "z-scores of the relative frequencies"),
    "laplace": Scaling(
        standardize_by_median,
        "Laplace scores",
        "frequencies less their median, over their mean absolute deviation",
    ),
    "eder": Scaling(weight_by_rank, "rank-weighted z-scores", "z-scores weighted by rank", per_feature=False),
    "sqrt": Scaling(
        lambda values, reference: np.sqrt(values),
        "root frequencies",
        "square roots of the frequencies",
        centres=False,
    ),
    "whiten": Scaling(
        whiten, "whitened components", "whitened principal components", per_feature=False, rotates=True
    ),
    "tempered": Scaling(
        temper, "tempered z-scores", "z-scores of square roots, clamped at 2 and weighted by spread"
    ),
}


def get_scaling(stage: str | Callable[..., np.ndarray]) -> Scaling:
    """Look up a scaling by its name, or make one of the user's own function."""
    if callable(stage):
        words = f"frequencies scaled by our own function {get_name(stage)}"
        return Scaling(
            lambda values, reference: stage(values), words, words, centres=False, per_feature=False
        )
    return SCALINGS[check_choice("scaling", stage, SCALINGS)]
