"""Attribution methods: `fit` learns from known rows, and `predict` gives any rows a score for each author."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from scipy import sparse

from ..core.parallel import map_parallel
from ..delta.metrics import METRICS
from ..delta.scaling import standardize
from ..delta.transforms import normalize_length
from ..fingerprints.ranks import Ranks
from .passages import Rows
from .space import Known, Space
from .views import WORDS_AND_MARKS

_ONE_FIT = threading.Lock()  # liblinear and libsvm share one random generator between threads


class Fold(NamedTuple):
    """The `works` that are held out, the rows of their `tests`, and whether their authors are `absent` too."""

    works: np.ndarray
    tests: np.ndarray
    absent: bool


class HeldOut(NamedTuple):
    """`scores` is NaN for an absent author. `handicap` is how much stronger each author is in the full fit."""

    scores: np.ndarray
    handicap: np.ndarray


@dataclass
class Method:
    name: str
    description: str
    views: tuple[str, ...] = ("words",)
    n_mfw: int = 2000
    in_pieces: ClassVar[bool] = False  # whether it learns from short pieces or from whole texts
    most_folds: ClassVar[tuple[int, int]] = (6, 3)  # of works, and of authors

    def fit(self, known: Known) -> Self:
        raise NotImplementedError

    def predict(self, rows: Rows) -> np.ndarray:
        raise NotImplementedError

    def fit_and_validate(
        self, known: Known, tests: Rows | None, folds: Sequence[Fold], n_jobs: int
    ) -> list[HeldOut]:
        """Fit, and score each fold's tests as if its works were unknown."""
        self.fit(known)
        return list(map_parallel(partial(self._refitted, known, tests), folds, "Cross-validating", n_jobs))

    def _refitted(self, known: Known, tests: Any, fold: Fold) -> HeldOut:
        scores = np.full((len(fold.tests), known.authors.max() + 1), np.nan)
        present = np.unique(known.author_of_work()[~fold.works])
        scores[:, present] = replace(self).fit(known.without(fold.works)).predict(tests[fold.tests])
        return HeldOut(scores, np.ones(scores.shape[1]))


def _commonest(by_work: Rows, n_mfw: int) -> np.ndarray:
    uses = by_work.counts[0].sum(axis=0)
    return np.argsort(-uses, kind="stable")[: min(n_mfw, np.count_nonzero(uses))]


@dataclass
class Delta(Method):
    """The cosine of z-scores to each author's nearest work, or to the mean of their works."""

    centroids: bool = False

    def _frequencies(self, rows: Rows) -> np.ndarray:
        return rows.counts[0][:, self.columns].toarray() / rows.totals[:, :1]

    def fit(self, known: Known) -> Self:
        by_work, authors = known.rows.summed(known.works), known.author_of_work()
        self.columns = _commonest(by_work, self.n_mfw)
        self.reference = self._frequencies(by_work)
        vectors = standardize(self.reference, self.reference)
        groups = [vectors[authors == author] for author in range(authors.max() + 1)]
        self.groups = [
            normalize_length(group.mean(axis=0, keepdims=True) if self.centroids else group)
            for group in groups
        ]
        return self

    def predict(self, rows: Rows) -> np.ndarray:
        asked = normalize_length(standardize(self._frequencies(rows), self.reference))
        return np.column_stack([(asked @ group.T).max(axis=1) for group in self.groups])


@dataclass
class Vogel(Method):
    """-log p of the Mann-Whitney test on chi-square distances, with the known works brought to one size."""

    def fit(self, known: Known) -> Self:
        by_work, self.authors = known.rows.summed(known.works), known.author_of_work()
        self.columns, totals = _commonest(by_work, self.n_mfw), by_work.totals[:, 0]
        self.balanced = sparse.diags_array(totals.min() / totals) @ by_work.counts[0][:, self.columns]
        return self

    def predict(self, rows: Rows) -> np.ndarray:
        asked, chi2 = rows.counts[0][:, self.columns], METRICS["chi2"]
        scores = np.zeros((len(rows), self.authors.max() + 1))
        some = np.flatnonzero(asked.sum(axis=1))
        d = chi2.compute(chi2.prepare(self.balanced), chi2.prepare(asked[some])).T
        p = Ranks(d, np.ones(d.shape, bool)).test_mann_whitney(self.authors, scores.shape[1], exact=False)
        scores[some] = -np.log(np.maximum(p, 1e-300))
        return scores


@dataclass
class Classifier(Method):
    """Any of scikit-learn's."""

    estimator: Any = None
    in_pieces = True

    @classmethod
    def of(cls, estimator: Any) -> Self:
        description = f"{' '.join(repr(estimator).split())} on pieces of the known texts"
        return cls(type(estimator).__name__, description, (WORDS_AND_MARKS,), estimator=estimator)

    def _vectors(self, rows: Rows) -> np.ndarray:
        from sklearn.utils import get_tags

        if get_tags(self.model).input_tags.positive_only:  # naive Bayes takes plain counts
            return rows.counts[0][:, self.space.columns].toarray()
        return self.space.vectors(rows).dense()

    def fit(self, known: Known) -> Self:
        from sklearn.base import clone

        self.space, self.model = Space(known, 0, self.n_mfw), clone(self.estimator)
        self.n_authors, options = known.authors.max() + 1, self.model.get_params().items()
        self.model.set_params(
            **{name: 0 for name, value in options if name.endswith("random_state") and value is None}
        )
        with _ONE_FIT:
            self.model.fit(self._vectors(known.rows), known.authors)
        return self

    def predict(self, rows: Rows) -> np.ndarray:
        asked = self._vectors(rows)
        if hasattr(self.model, "decision_function"):
            values = self.model.decision_function(asked)
            return np.column_stack([-values, values]) if values.ndim == 1 else values
        if hasattr(self.model, "predict_proba"):
            return np.log(self.model.predict_proba(asked) + 1e-3)
        return np.eye(self.n_authors)[self.model.predict(asked)]
