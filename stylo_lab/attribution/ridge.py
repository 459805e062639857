"""The default method: kernel ridge regression over several views, with every held-out fit in closed form."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from scipy import linalg

from ..core.progress import show_progress
from ..core.sums import sum_by_group
from .methods import Fold, HeldOut, Method
from .passages import Rows
from .space import Known, Space, Vectors, mean_products, view_weights

PENALTY = 0.05


def _inverse(gram: np.ndarray) -> np.ndarray:
    """Of the matrix with its penalty. Cholesky's way takes a third of the time of `inv`."""
    penalized = np.array(gram.T, float)
    penalized[np.diag_indices(len(gram))] += PENALTY
    half = linalg.lapack.dpotri(
        linalg.cholesky(penalized, overwrite_a=True, check_finite=False), overwrite_c=True
    )[0]
    half += np.triu(half, 1).T
    return half.T


class Solver:
    """Ridge regression with an intercept, of each author against the rest, on any part of the known rows."""

    def __init__(self, gram: np.ndarray, authors: np.ndarray, works: np.ndarray) -> None:
        self.gram, self.authors, self.works = gram, authors, works
        self.inverse = _inverse(gram)
        self.duals = sum_by_group(authors, self.inverse).T
        self.own_noise, self.work_noise = self._noise()

    def _noise(self) -> tuple[np.ndarray, float]:
        """The shares of a row's squared length that belong to it alone, and to its work but not its author."""
        rows, diagonal = np.arange(len(self.gram)), self.gram.diagonal()
        with_work, with_author = (
            sum_by_group(one, self.gram)[one, rows] for one in (self.works, self.authors)
        )
        in_work, in_author = (np.bincount(one)[one] for one in (self.works, self.authors))
        apart = diagonal * in_work - with_work  # summed over the work's other rows
        usual = apart.sum() / max((in_work - 1).sum(), 1)
        own = (np.bincount(self.works, apart)[self.works] / in_work + usual) / in_work  # a short work borrows
        if not (several := in_author > in_work).any():
            return own, 0
        across_works = (with_author - with_work)[several] / (in_author - in_work)[several]
        return own, max((diagonal - own)[several].mean() - across_works.mean(), 0)

    def without(self, out: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each row's factor for each author; each author's score at the centre; and each author's strength."""
        duals, gone = self.duals, np.flatnonzero(out)
        if len(gone):
            columns = self.inverse[gone].T
            duals = (duals - columns @ np.linalg.solve(columns[gone], duals[gone])) * ~out[:, None]
        constant = duals.sum(axis=1)
        factors = duals - np.outer(constant, duals.sum(axis=0) / constant.sum())
        # The centre is the mean of the authors, and holds their rows' noise, most of all that of an author with
        # little text. No new text shares that noise, so it is taken out, or that author would lose their passages.
        sizes = np.bincount(self.authors, ~out)
        weights = ~out / np.maximum(sizes, 1)[self.authors] / np.count_nonzero(sizes)
        noise = self.own_noise * weights + self.work_noise * np.bincount(self.works, weights)[self.works]
        strength = np.bincount(self.authors, factors[np.arange(len(out)), self.authors])
        return factors, (self.gram @ weights.astype(np.float32) - noise) @ factors, strength


@dataclass
class Ridge(Method):
    in_pieces = True
    most_folds = (48, 24)
    coefficients: list[np.ndarray] = field(init=False, repr=False)
    centre: np.ndarray = field(init=False, repr=False)

    def _vectors(self, rows: Rows) -> list[Vectors]:
        return [space.vectors(rows) for space in self.spaces]

    def _reach(self, vectors: list[Vectors]) -> np.ndarray:
        """A short passage is noisy and far out, so at unit length the centre moves it less."""
        return (self.weights * self.usual_lengths) @ [1 / one.length for one in vectors]

    def _solved(
        self, solver: Solver, vectors: list[Vectors]
    ) -> tuple[list[np.ndarray], np.ndarray, np.ndarray]:
        factors, centre, strength = solver.without(np.zeros(len(solver.gram), bool))
        return (
            [weight * one.combined(factors) for weight, one in zip(self.weights, vectors)],
            centre,
            strength,
        )

    def average_with(self, more: Known) -> None:
        """Fit other pieces of the same works, in the same space."""
        vectors = self._vectors(more.rows)
        solver = Solver(mean_products(vectors, vectors), more.authors, more.works)
        coefficients, centre, _ = self._solved(solver, vectors)
        self.coefficients = [(first + second) / 2 for first, second in zip(self.coefficients, coefficients)]
        self.centre = (self.centre + centre) / 2

    def fit(self, known: Known) -> Self:
        self.fit_and_validate(known, None, [], 1)
        return self

    def fit_and_validate(
        self, known: Known, tests: Rows | None, folds: Sequence[Fold], n_jobs: int
    ) -> list[HeldOut]:
        self.weights = view_weights(len(known.rows.counts))
        self.spaces = [Space(known, view, self.n_mfw) for view in range(len(self.weights))]
        vectors = self._vectors(known.rows)
        self.usual_lengths = np.array([one.length.mean() for one in vectors])
        solver = Solver(mean_products(vectors, vectors), known.authors, known.works)
        self.coefficients, self.centre, strength = self._solved(solver, vectors)
        if tests is None:
            return []
        asked = self._vectors(tests)
        products, reach, results = mean_products(asked, vectors), self._reach(asked), []
        for fold in show_progress(folds, "Cross-validating"):
            out = fold.works[known.works]
            factors, centre, left = solver.without(out)
            scores = products[fold.tests] @ factors - np.outer(reach[fold.tests], centre)
            scores[:, np.bincount(known.authors, ~out) == 0] = np.nan
            # An author who lost a work has smaller factors. With these, chance favours nobody.
            handicap = np.ones(len(left)) if fold.absent else np.sqrt(strength / np.maximum(left, 1e-12))
            results.append(HeldOut(scores * handicap, handicap))
        return results

    def predict(self, rows: Rows) -> np.ndarray:
        vectors = self._vectors(rows)
        scores = sum(one.times(coefficients) for one, coefficients in zip(vectors, self.coefficients))
        return scores - np.outer(self._reach(vectors), self.centre)
