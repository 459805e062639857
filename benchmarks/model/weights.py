"""Fit the features' weights by gradient through the ridge regression, on the cross-entropy of the true candidate."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import autograd.numpy as anp
import numpy as np
from autograd import value_and_grad
from autograd.scipy.special import logsumexp
from scipy import sparse

from stylo_lab.attribution.representation.feature_sets import FOR_A_VERDICT
from stylo_lab.attribution.representation.vectorizer import FACTS, Vectorizer, blend_sizes
from stylo_lab.attribution.scorers.ridge import PENALTY
from stylo_lab.attribution.statistics import FOR_A_TABLE, divide_sets

from .cases import N_FEATURES, STRANGER, USUAL_WORDS, Case, draw_case

SETS = (*(feature_set.name for feature_set in FOR_A_VERDICT), FOR_A_TABLE)
_SIZES = {False: range(3, 140), True: range(200, 520)}  # pieces, of a small problem and of a large one
_LARGE_EVERY = 12
_EPOCHS = 3
_STEP = 0.02


class View(NamedTuple):
    """The unweighted vectors of the known pieces and then the questioned ones, and the features' facts."""

    part: sparse.csr_array
    mean: np.ndarray
    facts: np.ndarray
    set_of_feature: np.ndarray


class Problem(NamedTuple):
    views: list[View]
    is_own: np.ndarray  # (known pieces, authors)
    truth: np.ndarray  # of each questioned piece
    lengths: np.ndarray


def make_adam(step: float) -> Callable[[np.ndarray, np.ndarray, float], np.ndarray]:
    """Return Adam's update (Kingma and Ba 2015), whose step falls to nothing as the `progress` nears 1."""
    moments: list[Any] = [0, 0, 0]

    def update(values: np.ndarray, gradient: np.ndarray, progress: float) -> np.ndarray:
        moments[:] = (
            0.9 * moments[0] + 0.1 * gradient,
            0.995 * moments[1] + 0.005 * gradient**2,
            moments[2] + 1,
        )
        mean = moments[0] / (1 - 0.9 ** moments[2])
        square = moments[1] / (1 - 0.995 ** moments[2])
        return values - step * (1 - progress) * mean / (np.sqrt(square) + 1e-8)

    return update


def make_problem(case: Case) -> Problem:
    """Take the first pieces of each text by a candidate."""
    rows = [row for text in np.flatnonzero(case.truth != STRANGER) for row in case.pool[[text]].indices[:6]]
    asked = case.pieces[rows]
    views = []
    for sets in divide_sets(case.known).values():
        vectorizer = Vectorizer(case.known, N_FEATURES, dict.fromkeys(sets, np.zeros((2, len(FACTS)))))
        known = vectorizer.transform(case.known.passages)
        part = sparse.vstack([known.part, vectorizer.transform(asked).part], format="csr")
        facts = [scaler.facts for scaler in vectorizer.scalers]
        numbers = np.repeat([SETS.index(name) for name in sets.values()], [len(own) for own in facts])
        views.append(
            View(
                part,
                known.mean.astype(np.float32),
                np.vstack(facts).astype(np.float16),
                numbers.astype(np.int8),
            )
        )
    is_own = np.eye(case.known.authors.max() + 1)[case.known.authors]
    return Problem(views, is_own, case.truth[case.pool.T.tocsr().indices[rows]], asked.lengths)


def draw_problems(half: str, n_problems: int) -> Iterator[Problem]:
    seed = 0
    while n_problems:
        seed += 1
        is_large = n_problems % _LARGE_EVERY == 0
        case = draw_case(half, [0, len(half), seed], most_words=420_000 if is_large else USUAL_WORDS)
        is_natural = case.about["design"] != "habits"
        if is_natural and len(case.known.authors) in _SIZES[is_large] and case.known.authors.max() >= 2:
            n_problems -= 1
            yield make_problem(case)


def _compute_loss(unknowns: Sequence[Any], problem: Problem) -> Any:
    """`unknowns` are the views' products of vectors, and the three numbers that turn scores into log odds."""
    *grams, (log_scale, length_power, marks_share) = unknowns
    n_known = len(problem.is_own)
    total = 0
    for gram, share in zip(grams, [1, marks_share]):
        norms = anp.sqrt(anp.diag(gram) + 1e-12)
        cosines = gram / norms / norms[:, None]
        targets = problem.is_own - problem.is_own.mean(axis=0)
        duals = anp.linalg.solve(cosines[:n_known, :n_known] + PENALTY * np.eye(n_known), targets)
        total = total + share * (cosines[n_known:, :n_known] @ duals) / anp.sqrt(
            anp.sum(duals * (targets - PENALTY * duals), axis=0) + 1e-9
        )
    log_odds = (
        total
        / anp.sqrt(anp.mean(total**2))
        * anp.exp(log_scale)
        * (problem.lengths[:, None] / 500) ** length_power
    )
    return anp.mean(logsumexp(log_odds, axis=1) - log_odds[np.arange(len(problem.truth)), problem.truth])


def compute_gradient(
    slopes: np.ndarray, scaling: np.ndarray, problem: Problem
) -> tuple[float, np.ndarray, np.ndarray]:
    """A weight enters only through the products, so its gradient is a quadratic form in its feature's column."""
    vectors = []
    for view in problem.views:
        weights = np.exp((view.facts * slopes.astype(np.float32)[view.set_of_feature]).sum(axis=1))
        vectors.append((view.part.toarray() - view.mean) * weights)
    grams = [(own @ own.T).astype(float) for own in vectors]
    loss, (*by_gram, by_scaling) = value_and_grad(_compute_loss)([*grams, scaling], problem)
    by_slope = np.zeros(slopes.shape)
    for view, own, gradient in zip(problem.views, vectors, by_gram):
        by_log_weight = 2 * np.einsum("ij,ij->j", own, gradient.astype(np.float32) @ own)
        by_slope += (
            np.eye(len(SETS), dtype=np.float32)[view.set_of_feature].T * by_log_weight
        ) @ view.facts.astype(np.float32)
    return loss, by_slope, by_scaling


def fit_weights(problems: list[Problem]) -> np.ndarray:
    """Return the slopes (SETS, few pieces and many, FACTS)."""
    slopes = np.zeros((len(SETS), 2, len(FACTS)))
    scaling = np.array([0.5, 0.3, 0.5])
    update_slopes, update_scaling = make_adam(_STEP), make_adam(_STEP)
    order = np.concatenate(
        [np.random.default_rng(epoch).permutation(len(problems)) for epoch in range(_EPOCHS)]
    )
    for turn, number in enumerate(order):
        shares = blend_sizes(len(problems[number].is_own))
        _, by_blend, by_scaling = compute_gradient(shares @ slopes, scaling, problems[number])
        # The large problems are few, and each has more texts.
        by_slope = by_blend[:, None] * shares[:, None] * (4 if shares[1] > shares[0] else 1)
        slopes = update_slopes(slopes, by_slope + 0.001 * slopes, turn / len(order))
        scaling = update_scaling(scaling, by_scaling, turn / len(order))
    return slopes
