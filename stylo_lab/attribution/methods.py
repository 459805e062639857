"""The choices for `method=` in `sl.attribute`. Only the first gives probabilities, and the others rank."""

from dataclasses import replace
from typing import Any

from ..core.checks import check_choice
from ..delta.measures import MEASURES
from .ratios import Ratios
from .representation.feature_sets import (
    FOR_A_VERDICT,
    LETTERS,
    MARK_FRAMES,
    WORDS,
    WORDS_AND_MARKS,
)
from .scorers.base import Scorer
from .scorers.classics import Delta, Vogel
from .scorers.classifier import Classifier
from .scorers.lambdag import LambdaG

METHODS: dict[str, Scorer] = {
    "ridge": Ratios("ridge", "kernel ridge regression on pieces of the known texts", FOR_A_VERDICT, 30_000),
    "delta": Delta("delta", "Cosine Delta to the nearest known work", (WORDS,)),
    "centroid": Delta("centroid", "Cosine Delta to each author's mean", (WORDS,), to_centroids=True),
    "vogel": Vogel("vogel", "Vogel's rank test on chi-square distances", (LETTERS,)),
    "lambdag": LambdaG("lambdag", "LambdaG, a model of each author's grammar", (MARK_FRAMES,)),
}


def make_scorer(method: Any, seed: int = 0) -> Scorer:
    """Return a new scorer for a method's name, a measure's name, or a classifier of scikit-learn's."""
    if hasattr(method, "fit"):
        description = f"{' '.join(repr(method).split())} on pieces of the known texts"
        return Classifier(type(method).__name__, description, (WORDS_AND_MARKS,), estimator=method, seed=seed)
    if check_choice("method (or give a scikit-learn classifier)", method, [*METHODS, *MEASURES]) in MEASURES:
        description = f"{MEASURES[method].title or method} to the nearest known work"
        return Delta(method, description, (WORDS,), measure=MEASURES[method])
    return replace(METHODS[method], seed=seed)
