"""Probabilities in words."""

import numpy as np
import pandas as pd

from .inputs import SOMEONE_ELSE

CONFIDENT = 0.9
_TIE = 0.98  # of the leader's probability: the two would print alike


def is_tie(probabilities: np.ndarray) -> np.ndarray:
    second, first = np.sort(probabilities[..., :-1]).T[-2:]
    return (first >= probabilities[..., -1]) & (second >= _TIE * first)


def sentence(probabilities: pd.Series, obstacle: str) -> str:
    if obstacle and probabilities[SOMEONE_ELSE] < CONFIDENT:
        return obstacle
    top, value = probabilities.idxmax(), probabilities.max()
    percent = f"{min(round(value * 100), 99 if value >= CONFIDENT else 89)}%"
    if value >= CONFIDENT:
        return f"Probably {'none of these' if top == SOMEONE_ELSE else top} ({percent})."
    if is_tie(probabilities.to_numpy()):
        return f"Cannot tell. The likeliest candidates tie ({percent} each)."
    if top != SOMEONE_ELSE and value >= CONFIDENT * (1 - probabilities[SOMEONE_ELSE]):
        return f"Cannot tell. Probably {top} if it is one of these, but someone else is not ruled out."
    return f"Cannot tell. The likeliest is {top} ({percent})."
