"""The choices for `method=` in `sl.attribute`."""

from dataclasses import replace
from typing import Any

from ...core.checks import check_choice
from ..representation.feature_sets import LETTERS, THREE_SETS, WORDS, WORDS_AND_MARKS
from .base import Scorer
from .classics import Delta, Vogel
from .classifier import Classifier
from .ridge import Ridge

METHODS: dict[str, Scorer] = {
    "ridge": Ridge("ridge", "kernel ridge regression on pieces of the known texts", THREE_SETS, 30_000),
    "delta": Delta("delta", "Cosine Delta to the nearest known work", (WORDS,)),
    "centroid": Delta("centroid", "Cosine Delta to each author's mean", (WORDS,), to_centroids=True),
    "vogel": Vogel("vogel", "Vogel's rank test on chi-square distances", (LETTERS,)),
}


def make_scorer(method: Any) -> Scorer:
    """Return a new scorer for a method's name, or for a classifier of scikit-learn's."""
    if hasattr(method, "fit"):
        description = f"{' '.join(repr(method).split())} on pieces of the known texts"
        return Classifier(type(method).__name__, description, (WORDS_AND_MARKS,), estimator=method)
    return replace(METHODS[check_choice("method (or give a scikit-learn classifier)", method, METHODS)])
