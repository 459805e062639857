"""Attribution methods. Each learns from known rows, and returns a function that scores any rows."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from ..core.checks import choose
from ..core.sums import sum_by
from ..delta.metrics import chi_square_rows
from ..delta.scaling import z_scores
from ..delta.transforms import normalize
from ..fingerprints.ranks import rank_test
from .passages import WORDS_AND_MARKS

Scorer = Callable[[sparse.csr_array, np.ndarray], np.ndarray]  # counts, totals -> passages by candidates

# Chosen on the English novels alone.
_LEAST_SHARE_OF_WORKS = 0.3
_ENOUGH_WORKS = 15  # among many short texts, few words reach that share
_PENALTY = 0.5

_ONE_FIT = threading.Lock()  # liblinear and libsvm share one random generator between threads


class Known(NamedTuple):
    """Rows to learn from. `authors` and `works` number them from 0."""

    counts: sparse.csr_array
    totals: np.ndarray
    authors: np.ndarray
    works: np.ndarray

    def summed(self, groups: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
        return sum_by(groups, self.counts), sum_by(groups, self.totals)

    def author_of_work(self) -> np.ndarray:
        return self.authors[np.unique(self.works, return_index=True)[1]]


@dataclass(frozen=True)
class Method:
    """`in_pieces`: whether it learns from short pieces or from whole texts. `kind` names its features."""

    name: str
    learn: Callable[[Known, int], Scorer]
    in_pieces: bool
    kind: str
    n_mfw: int
    description: str


def vocabulary(known: Known, n_mfw: int, least_share: float = 0) -> np.ndarray:
    """The commonest columns among those in enough works, of all or of one author; that leaves out most names.

    Columns come in order of spelling, which breaks ties.
    """
    by_work = known.summed(known.works)[0]
    authors = known.author_of_work()
    by_author = sum_by(authors, by_work > 0).tocoo()
    spread = by_author.sum(axis=0)
    habits = by_author.col[by_author.data >= np.maximum(2, least_share * np.bincount(authors))[by_author.row]]
    least = min(least_share * by_work.shape[0], _ENOUGH_WORKS)
    usable = np.union1d(np.flatnonzero(spread >= max(least, 1)), habits)
    if not len(usable):
        raise ValueError("The known texts have no features in common. Are they in one language?")
    return usable[np.argsort(-by_work.sum(axis=0)[usable], kind="stable")[:n_mfw]]


class Space:
    """Square roots of frequencies, centred, divided by the root of their deviation, at unit length.

    Centring would fill the table, so a vector is kept as (its sparse part - mean) / length.
    """

    def __init__(self, known: Known, n_mfw: int) -> None:
        self.columns = np.sort(vocabulary(known, n_mfw, _LEAST_SHARE_OF_WORKS))
        # Each author weighs the same, however much of them is known.
        sizes = np.bincount(known.authors)
        self.weights = len(known.authors) / (len(sizes) * sizes[known.authors])
        roots = self._roots(known.counts, known.totals)
        mean = self.weights @ roots / len(self.weights)
        variance = self.weights @ roots.power(2) / len(self.weights) - mean**2
        self.scale = np.where(variance > 1e-9 * mean**2, np.maximum(variance, 1e-30) ** -0.25, 0)
        self.mean = mean * self.scale

    def _roots(self, counts: sparse.csr_array, totals: np.ndarray) -> sparse.csr_array:
        roots = counts[:, self.columns].astype(float)
        roots.data = np.sqrt(roots.data / np.repeat(totals, np.diff(roots.indptr)))
        return roots

    def parts(self, counts: sparse.csr_array, totals: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
        rows = self._roots(counts, totals)
        rows.data *= self.scale[rows.indices]
        squares = rows.power(2).sum(axis=1) - 2 * (rows @ self.mean) + self.mean @ self.mean
        return rows, np.sqrt(np.maximum(squares, 1e-12))[:, None]

    def dense(self, counts: sparse.csr_array, totals: np.ndarray) -> np.ndarray:
        rows, length = self.parts(counts, totals)
        return (rows.toarray() - self.mean) / length

    def means(self, counts: sparse.csr_array, totals: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """The mean vector of each group of rows."""
        rows, length = self.parts(counts, totals)
        weights = 1 / length[:, 0] / np.bincount(groups)[groups]
        return sum_by(groups, rows, weights=weights).toarray() - np.outer(
            np.bincount(groups, weights), self.mean
        )


def ridge(known: Known, n_mfw: int) -> Scorer:
    """One ridge regression for each author, solved together by conjugate gradients."""
    space = Space(known, n_mfw)
    rows, length = space.parts(known.counts, known.totals)
    rows = rows.astype(np.float32)  # the products are bound by memory traffic
    n_authors = known.authors.max() + 1
    root_weights = np.sqrt(space.weights)[:, None]
    factor = root_weights / length

    def coefficients(dual: np.ndarray) -> np.ndarray:
        scaled = dual.reshape(-1, n_authors) * factor
        return rows.T @ scaled.astype(np.float32) - np.outer(space.mean, scaled.sum(axis=0))

    def kernel_times(dual: np.ndarray) -> np.ndarray:
        weights = coefficients(dual)
        return ((rows @ weights.astype(np.float32) - space.mean @ weights) * factor).ravel() + _PENALTY * dual

    targets = ((np.eye(n_authors)[known.authors] - 1 / n_authors) * root_weights).ravel()
    system = LinearOperator((len(targets), len(targets)), kernel_times, dtype=float)
    weights = coefficients(cg(system, targets, rtol=1e-2)[0])  # finer solutions rank no better
    # Even at equal weight, an author with little text gets small coefficients and would lose passages to the others.
    sizes = np.bincount(known.authors)
    weights *= np.sqrt(np.exp(np.log(sizes).mean()) / sizes)

    def score(counts: sparse.csr_array, totals: np.ndarray) -> np.ndarray:
        asked, asked_length = space.parts(counts, totals)
        return (asked @ weights - space.mean @ weights) / asked_length

    return score


def delta(known: Known, n_mfw: int, *, centroids: bool) -> Scorer:
    """The cosine of z-scores to each author's nearest work, or to the mean of their works."""
    columns = vocabulary(known, n_mfw)
    by_work, totals = known.summed(known.works)
    frequencies, authors = by_work[:, columns].toarray() / totals[:, None], known.author_of_work()
    vectors = z_scores(frequencies, frequencies)
    groups = [vectors[authors == author] for author in range(authors.max() + 1)]
    groups = [normalize(group.mean(axis=0, keepdims=True) if centroids else group) for group in groups]

    def score(counts: sparse.csr_array, totals: np.ndarray) -> np.ndarray:
        asked = normalize(z_scores(counts[:, columns].toarray() / totals[:, None], frequencies))
        return np.column_stack([(asked @ group.T).max(axis=1) for group in groups])

    return score


def vogel(known: Known, n_mfw: int) -> Scorer:
    """-log p of the Mann-Whitney test on chi-square distances, with the known works brought to one size."""
    columns, authors = vocabulary(known, n_mfw), known.author_of_work()
    by_work, totals = known.summed(known.works)
    balanced = sparse.diags_array(totals.min() / totals) @ by_work[:, columns]

    def score(counts: sparse.csr_array, totals: np.ndarray) -> np.ndarray:
        asked = counts[:, columns]
        scores = np.zeros((asked.shape[0], authors.max() + 1))
        some = np.flatnonzero(asked.sum(axis=1))
        d = chi_square_rows(sparse.vstack([balanced, asked[some]], format="csr"), len(authors))[
            :, len(authors) :
        ]
        # SciPy's own choice of method would depend on the passages that share a call.
        p = rank_test(((row, authors) for row in d.T), scores.shape[1], "asymptotic")
        scores[some] = -np.log(np.maximum(p, 1e-300))
        return scores

    return score


def classifier(estimator: Any, known: Known, n_mfw: int) -> Scorer:
    from sklearn.base import clone
    from sklearn.utils import get_tags

    space, model = Space(known, n_mfw), clone(estimator)
    unseeded = [
        name for name, value in model.get_params().items() if name.endswith("random_state") and value is None
    ]
    model.set_params(**dict.fromkeys(unseeded, 0))
    positive = get_tags(model).input_tags.positive_only  # naive Bayes takes plain counts

    def vectors(counts: sparse.csr_array, totals: np.ndarray) -> np.ndarray:
        return counts[:, space.columns].toarray() if positive else space.dense(counts, totals)

    with _ONE_FIT:
        model.fit(vectors(known.counts, known.totals), known.authors)

    def score(counts: sparse.csr_array, totals: np.ndarray) -> np.ndarray:
        asked = vectors(counts, totals)
        if hasattr(model, "decision_function"):
            values = model.decision_function(asked)
            return np.column_stack([-values, values]) if values.ndim == 1 else values
        if hasattr(model, "predict_proba"):
            return np.log(model.predict_proba(asked) + 1e-3)
        return np.eye(known.authors.max() + 1)[model.predict(asked)]

    return score


METHODS = {
    "ridge": Method(
        "ridge", ridge, True, WORDS_AND_MARKS, 40_000, "ridge regression on pieces of the known texts"
    ),
    "delta": Method(
        "delta",
        partial(delta, centroids=False),
        False,
        "words",
        2000,
        "Cosine Delta to the nearest known work",
    ),
    "centroid": Method(
        "centroid", partial(delta, centroids=True), False, "words", 2000, "Cosine Delta to each author's mean"
    ),
    "vogel": Method("vogel", vogel, False, "letters", 2000, "Vogel's rank test on chi-square distances"),
}


def method_for(method: Any) -> Method:
    if hasattr(method, "fit") and hasattr(method, "predict"):
        name = " ".join(repr(method).split())
        return Method(
            type(method).__name__,
            partial(classifier, method),
            True,
            WORDS_AND_MARKS,
            2000,
            f"{name} on pieces of the known texts",
        )
    return METHODS[choose("method (or pass a scikit-learn classifier)", method, METHODS)]
