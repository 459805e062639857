"""Stage: transform. Reshape each text's scaled vector, as the paper does to find out why Delta works.

Each transform takes the scaled vectors (texts, features), and perhaps one number.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from statistics import NormalDist

import numpy as np

from ..core.checks import check_choice
from ..core.recording import get_name
from .scaling import find_principal_axes


def normalize_length(vectors: np.ndarray, order: int = 2) -> np.ndarray:
    """Give each vector the length 1, under the L1 or the L2 norm."""
    lengths = np.linalg.norm(vectors, order, axis=1, keepdims=True)
    return vectors / np.where(lengths == 0, 1, lengths)


def clamp(vectors: np.ndarray, threshold: float) -> np.ndarray:
    """Cut extreme values back to the threshold."""
    return np.clip(vectors, -threshold, threshold)


def ternarize(vectors: np.ndarray, threshold: float) -> np.ndarray:
    """Keep only whether a feature is over-used (1), under-used (-1) or neither (0)."""
    return (vectors > threshold).astype(float) - (vectors < -threshold)


def binarize(vectors: np.ndarray, threshold: float) -> np.ndarray:
    return (vectors > threshold).astype(float)


def damp(vectors: np.ndarray, power: float) -> np.ndarray:
    """Whiten the unit vectors in part: return the coordinates U * S^power of their centred SVD."""
    unit_vectors = normalize_length(vectors)
    centred = unit_vectors - unit_vectors.mean(axis=0)
    singular_values, axes = find_principal_axes(centred)
    return centred @ axes * singular_values ** (power - 1)


@dataclass(frozen=True)
class Transform:
    apply: Callable[..., np.ndarray]
    description: str  # for a caption and the methods paragraph; the number goes in the braces
    number: float | None = None  # the threshold or power that it takes when its name carries none
    per_feature: bool = False  # a feature's values are the same at any nMFW
    rotates: bool = False  # the columns become components
    two_sided: bool = False  # it tells over-use from under-use, so zero must be the usual value


_THIRD_ABOVE = NormalDist().inv_cdf(2 / 3)  # 0.4307, which makes the three values equally common
TRANSFORMS = {
    "none": Transform(lambda vectors: vectors, "", per_feature=True),
    "l1": Transform(partial(normalize_length, order=1), "normalized to unit L1 length"),
    "l2": Transform(normalize_length, "normalized to unit length"),
    "clamp2": Transform(clamp, "clamped at ±{:g}", 2, per_feature=True),
    "ternary": Transform(ternarize, "ternarized at ±{:.4g}", _THIRD_ABOVE, per_feature=True, two_sided=True),
    "binary": Transform(binarize, "set to 1 above {:g} and to 0 otherwise", 0, per_feature=True),
    "damp": Transform(damp, "partially whitened with the power {:g}", 0.25, rotates=True),
}
_NAME_AND_NUMBER = re.compile(r"(?P<name>[a-z]+)(?P<number>\d*\.?\d+)?")


def get_transform(stage: str | Callable[..., np.ndarray]) -> Transform:
    """Look up "l2", "ternary", or a name with its own number such as "clamp1.5"; or take the user's function."""
    if callable(stage):
        return Transform(stage, f"transformed by our own function {get_name(stage)}")
    with_number = {
        name.rstrip("0123456789"): row for name, row in TRANSFORMS.items() if row.number is not None
    }
    match = _NAME_AND_NUMBER.fullmatch(str(stage))
    if match is None or match["name"] not in with_number:
        return TRANSFORMS[check_choice("transform", stage, TRANSFORMS)]
    row = with_number[match["name"]]
    number = float(match["number"]) if match["number"] else row.number
    if row.apply is clamp and number == 0:
        raise ValueError(f"{stage!r} would set every value to 0. Clamp at a threshold above 0.")
    return replace(
        row, apply=lambda vectors: row.apply(vectors, number), description=row.description.format(number)
    )
