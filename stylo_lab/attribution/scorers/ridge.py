"""The default: kernel ridge regression of each author against the rest, with every held-out fit in closed form.

The background's authors are among the rest. So whatever varies much among them, as form and genre do, counts for
little between the candidates.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import linalg

from ...core.progress import show_progress
from ...core.sums import sum_by_group
from ..representation.passages import Passages
from ..representation.vectorizer import Vectorizer, Vectors, compute_products
from .base import Fold, HeldOutScores, KnownPieces, Scorer, Tests

PENALTY = 0.05


def invert_penalized(gram: np.ndarray, penalty: float) -> np.ndarray:
    """Return the inverse of gram + penalty * I. Cholesky's way takes a third of the time of `inv`."""
    penalized = np.array(gram.T, float)
    penalized[np.diag_indices(len(gram))] += penalty
    factor = linalg.cholesky(penalized, overwrite_a=True, check_finite=False)
    inverse, _ = linalg.lapack.dpotri(factor, overwrite_c=True)
    inverse += np.triu(inverse, 1).T
    return inverse.T


def _estimate_noise(gram: np.ndarray, authors: np.ndarray, works: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the part of each row's squared length that is its own, and the variance between an author's works."""
    rows = np.arange(len(gram))
    squares = gram.diagonal()
    sum_in_work = sum_by_group(works, gram)[works, rows]
    sum_in_author = sum_by_group(authors, gram)[authors, rows]
    n_in_work = np.bincount(works)[works]
    n_in_author = np.bincount(authors)[authors]

    # A row's own part is what it does not share with the other rows of its work. A short work borrows the usual.
    unshared = squares * n_in_work - sum_in_work
    usual = unshared.sum() / max((n_in_work - 1).sum(), 1)
    own_noise = (np.bincount(works, unshared)[works] / n_in_work + usual) / n_in_work

    has_other_work = n_in_author > n_in_work
    if not has_other_work.any():
        return own_noise, 0
    shared_in_work = (squares - own_noise)[has_other_work]
    shared_across_works = (sum_in_author - sum_in_work)[has_other_work] / (n_in_author - n_in_work)[
        has_other_work
    ]
    return own_noise, max(shared_in_work.mean() - shared_across_works.mean(), 0)


class Solution(NamedTuple):
    dual_coefficients: np.ndarray  # (rows, authors)
    centre: np.ndarray  # each author's score at the mean of all the authors
    strength: np.ndarray  # the sum of each author's coefficients on their own rows


class Solver:
    """Ridge regression with an intercept, on any part of the known rows, from one inverse."""

    def __init__(self, gram: np.ndarray, authors: np.ndarray, works: np.ndarray) -> None:
        self.gram = gram
        self.authors = authors
        self.works = works
        self.inverse = invert_penalized(gram, PENALTY)
        self.duals = sum_by_group(authors, self.inverse).T
        self.own_noise, self.between_work_variance = _estimate_noise(gram, authors, works)

    def leave_out(self, is_out: np.ndarray) -> Solution:
        """Refit without these rows, by downdating the inverse."""
        duals = self.duals
        out = np.flatnonzero(is_out)
        if len(out):
            columns = self.inverse[out].T
            duals = duals - columns @ np.linalg.solve(columns[out], duals[out])
            duals[out] = 0
        duals_of_constant = duals.sum(axis=1)
        intercepts = duals.sum(axis=0) / duals_of_constant.sum()
        coefficients = duals - np.outer(duals_of_constant, intercepts)

        # The mean of the authors holds their rows' noise, most of all that of an author with little text. No new
        # text shares that noise, so it is taken out, or that author would lose their passages.
        n_rows = np.bincount(self.authors, ~is_out)
        weights = ~is_out / np.maximum(n_rows, 1)[self.authors] / np.count_nonzero(n_rows)
        noise = (
            self.own_noise * weights
            + self.between_work_variance * np.bincount(self.works, weights)[self.works]
        )
        centre = (self.gram @ weights.astype(np.float32) - noise) @ coefficients
        strength = np.bincount(self.authors, coefficients[np.arange(len(is_out)), self.authors])
        return Solution(coefficients, centre, strength)


@dataclass
class Ridge(Scorer):
    most_folds = (48, 24)

    def fit(self, known: KnownPieces) -> Self:
        self._fit(known)
        return self

    def _fit(self, known: KnownPieces) -> tuple[Vectors, Solver]:
        weights = [feature_set.weight for feature_set in self.feature_sets]
        self.vectorizer = Vectorizer(known.passages, known.works, self.n_features, weights)
        vectors = self.vectorizer.transform(known.passages)
        self.usual_norms = [rows.norms.mean() for rows in vectors]
        solver = Solver(compute_products(vectors, vectors), known.authors, known.works)
        self.solution = solver.leave_out(np.zeros(len(known.authors), bool))
        self.coefficients = [rows.combine(self.solution.dual_coefficients) for rows in vectors]
        return vectors, solver

    def _weigh_centre(self, vectors: Vectors) -> np.ndarray:
        """A short passage is noisy and far out, so at unit length the centre moves it less."""
        return self.vectorizer.shares @ [usual / rows.norms for usual, rows in zip(self.usual_norms, vectors)]

    def predict(self, passages: Passages) -> np.ndarray:
        vectors = self.vectorizer.transform(passages)
        scores = sum(rows.multiply(coefficients) for rows, coefficients in zip(vectors, self.coefficients))
        return scores - np.outer(self._weigh_centre(vectors), self.solution.centre)

    def fit_and_validate(
        self, known: KnownPieces, tests: Tests, folds: Sequence[Fold], n_jobs: int
    ) -> list[HeldOutScores]:
        vectors, solver = self._fit(known)
        extra = self.vectorizer.transform(tests.extra)
        averaging = (tests.pool / tests.pool.sum(axis=1)[:, None]).tocsr().astype(np.float32)
        products = averaging @ np.vstack([solver.gram, compute_products(extra, vectors)])
        centre_weights = averaging @ np.append(self._weigh_centre(vectors), self._weigh_centre(extra))
        results = []
        for fold in show_progress(folds, "Cross-validating"):
            is_out = fold.is_held_out[known.works]
            coefficients, centre, strength = solver.leave_out(is_out)
            scores = products[fold.tests] @ coefficients - np.outer(centre_weights[fold.tests], centre)
            is_absent = np.bincount(known.authors, ~is_out) == 0
            scores[:, is_absent] = np.nan
            # An author who lost a work has smaller coefficients. With these factors, chance favours nobody.
            handicap = np.ones(len(strength))
            if not is_absent.any():
                handicap = np.sqrt(self.solution.strength / np.maximum(strength, 1e-12))
            results.append(HeldOutScores(scores * handicap, handicap))
        return results
