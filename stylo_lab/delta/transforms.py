"""Stage: transform. Each transform maps the scaled vectors, after the cut to nMFW."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from statistics import NormalDist

import numpy as np

from ..core.checks import choose
from ..core.recording import name_of
from .scaling import principal_axes


@dataclass(frozen=True)
class Transform:
    apply: Callable[..., np.ndarray]
    words: str  # for the methods paragraph
    number: float | None = None  # the threshold or power that it takes when its name carries none
    per_feature: bool = False  # a feature's values are the same at any nMFW
    rotates: bool = False  # the columns become components
    two_sided: bool = False  # it tells over-use from under-use, so zero must be the usual value


def normalize(vectors: np.ndarray, order: int = 2) -> np.ndarray:
    lengths = np.linalg.norm(vectors, order, axis=1, keepdims=True)
    return vectors / np.where(lengths == 0, 1, lengths)


def clamp(vectors: np.ndarray, threshold: float) -> np.ndarray:
    return np.clip(vectors, -threshold, threshold)


def ternarize(vectors: np.ndarray, threshold: float) -> np.ndarray:
    return (vectors > threshold).astype(float) - (vectors < -threshold)


def binarize(vectors: np.ndarray, threshold: float) -> np.ndarray:
    return (vectors > threshold).astype(float)


def damp(vectors: np.ndarray, power: float) -> np.ndarray:
    """Partial whitening of the unit vectors: coordinates U * S^power of their centred SVD."""
    unit = normalize(vectors)
    centred = unit - unit.mean(axis=0)
    singular, axes = principal_axes(centred)
    return centred @ axes * singular ** (power - 1)


_THIRD_ABOVE = NormalDist().inv_cdf(2 / 3)  # 0.4307
TRANSFORMS = {
    "none": Transform(lambda vectors: vectors, "", per_feature=True),
    "l1": Transform(partial(normalize, order=1), "normalized to unit L1 length"),
    "l2": Transform(normalize, "normalized to unit length"),
    "clamp2": Transform(clamp, "clamped at ±{:g}", 2, per_feature=True),
    "ternary": Transform(ternarize, "ternarized at ±{:.4g}", _THIRD_ABOVE, per_feature=True, two_sided=True),
    "binary": Transform(binarize, "set to 1 above {:g} and to 0 otherwise", 0, per_feature=True),
    "damp": Transform(damp, "partially whitened with the power {:g}", 0.25, rotates=True),
}
_NUMBERED = {name.rstrip("2"): row for name, row in TRANSFORMS.items() if row.number is not None}


def transform_for(stage: str | Callable[..., np.ndarray]) -> Transform:
    """Look up "l2", "ternary", or a name with its own threshold such as "clamp1.5"."""
    if callable(stage):
        return Transform(stage, f"transformed by our own function {name_of(stage)}")
    match = re.fullmatch(rf"({'|'.join(_NUMBERED)})(\d*\.?\d+)?", str(stage))
    if match is None:
        return TRANSFORMS[choose("transform", stage, TRANSFORMS)]
    row = _NUMBERED[match[1]]
    number = float(match[2]) if match[2] else row.number
    if row.apply is clamp and number == 0:
        raise ValueError(f"{stage!r} would set every value to 0. Clamp at a threshold above 0.")
    return replace(row, apply=lambda vectors: row.apply(vectors, number), words=row.words.format(number))
