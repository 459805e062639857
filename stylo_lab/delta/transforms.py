"""Stage: transform. Each transform maps the scaled vectors, after the cut to nMFW."""

import re
from collections.abc import Callable
from functools import partial
from statistics import NormalDist

import numpy as np

from ..core.checks import choose
from .scaling import principal_axes

Transform = Callable[[np.ndarray], np.ndarray]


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


_PLAIN: dict[str, Transform] = {
    "none": lambda vectors: vectors,
    "l1": partial(normalize, order=1),
    "l2": normalize,
}
# Each with the number it takes when the name carries none. A third of a normal lies above 0.4307.
_NUMBERED = {
    "clamp": (clamp, 2.0),
    "ternary": (ternarize, NormalDist().inv_cdf(2 / 3)),
    "binary": (binarize, 0.0),
    "damp": (damp, 0.25),
}
TRANSFORMS = ("none", "l1", "l2", "clamp2", "ternary", "binary", "damp")


def transform_named(name: str) -> Transform:
    """Look up "l2", "ternary", or a name with its own threshold such as "clamp1.5"."""
    match = re.fullmatch(rf"({'|'.join(_NUMBERED)})(\d*\.?\d+)?", str(name))
    if match is None:
        return _PLAIN[choose("transform", name, TRANSFORMS)]
    function, default = _NUMBERED[match[1]]
    number = float(match[2] or default)
    if function is clamp and number == 0:
        raise ValueError(f"{name!r} would set every value to 0. Clamp at a threshold above 0.")
    return lambda vectors: function(vectors, number)


def per_feature(name: object) -> bool:
    """Whether a feature's transformed values are the same at any nMFW."""
    return isinstance(name, str) and name.startswith(("none", "clamp", "ternary", "binary"))
