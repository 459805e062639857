"""Which hand wrote each block of a text: a hidden Markov model over the blocks' scores.

An author's scores lean one way in one work and another way in the next. So the model allows each hand a level of its
own in this text, by variational Bayes, as speaker diarization does.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls
from scipy.special import gammaln, logsumexp, softmax

from .calibration import Trials, between

_FITTED_LENGTHS = (125, 2000)
_OVERLAP = 1.5  # neighbouring windows share words and subjects, so each tells less than it would alone
_USUAL_STRETCHES = np.array([8000, 3000, 1200])  # words; each is tried, and weighed by its fit
_SHARES_AT_DIVISIONS = np.array([0, 0.5, 0.95])  # of the handovers; likewise
_ODDS_OF_ONE_HAND = 3
_ROUNDS = 2
_CAST = 2  # the weight of the prior shares of the hands, in stretches


class Habits:
    """How held-out known passages score, in units of a true author's lead.

    `means` has a row for each candidate. `of_work` is the variance between works, and `of_word` that within one.
    """

    def __init__(self, trials: Trials, ladder: list[int]) -> None:
        self.ladder, self.leads = ladder, np.array([trials.lead(length) for length in ladder])
        if (self.leads[-3:] <= 0).any():
            raise ValueError(
                "The method cannot tell the candidates' own known works apart, so it cannot find their handovers."
            )
        n_authors = trials.scores.shape[1]
        ideal = np.eye(n_authors)[: trials.n_candidates] - 1 / n_authors
        lengths = [n for n in ladder if _FITTED_LENGTHS[0] <= n <= _FITTED_LENGTHS[1]] or ladder[-1:]
        variances, means = [], []
        for length in lengths:
            rows, scores, weights = trials.at(length, absent=False)
            scaled, authors = self.scaled(scores, [length]), rows["author"].to_numpy()
            variances.append(
                max(weights @ ((scaled - ideal[authors]) ** 2).sum(axis=1) / (n_authors - 1), 1e-6)
            )
            means.append(
                [
                    scaled[authors == one].mean(axis=0) if one in authors else row
                    for one, row in enumerate(ideal)
                ]
            )
        self.means = np.mean(means, axis=0)
        parts = np.column_stack([np.ones(len(lengths)), np.reciprocal(lengths, dtype=float)])
        of_work, of_word = nnls(parts / np.array(variances)[:, None], np.ones(len(lengths)))[0]
        self.of_work, self.of_word = max(of_work, 1e-4), max(of_word, variances[0] * lengths[0] / 2)

    def scaled(self, scores: np.ndarray, lengths: object) -> np.ndarray:
        leads = between(self.ladder, lengths) @ np.maximum(self.leads, self.leads.max() / 20)
        return (scores - scores.mean(axis=1, keepdims=True)) / leads[:, None]


class Reading(NamedTuple):
    """By block and hand: `posterior`, and the log likelihood `fit`. `hazard` is the chance of a change before a block."""

    posterior: np.ndarray
    fit: np.ndarray
    hazard: np.ndarray


def forward_backward(
    fit: np.ndarray, shares: np.ndarray, hazards: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Posteriors (block, model, hand), and each model's log likelihood.

    Before a block, with the chance `hazards[block, model]`, the hand is drawn anew by `shares`.
    """
    top = fit.max(axis=1, keepdims=True)
    likely, change = np.exp(np.maximum(fit - top, -500)), hazards[:, :, None]
    stay, fresh = 1 - change, change * shares
    posterior, totals = np.empty(fresh.shape), np.empty(change.shape)
    belief = np.broadcast_to(shares, fresh.shape[1:])
    for block in range(len(fit)):
        belief = (stay[block] * belief + fresh[block]) * likely[block]
        totals[block] = belief.sum(axis=1, keepdims=True)
        posterior[block] = belief = belief / totals[block]
    ahead = np.ones_like(belief)
    for block in reversed(range(len(fit))):
        posterior[block] *= ahead
        ahead = ahead * likely[block] / totals[block]
        ahead = stay[block] * ahead + (fresh[block] * ahead).sum(axis=1, keepdims=True)
    return posterior, np.log(totals).sum(axis=(0, 2)) + top.sum()


def _hazards(words: np.ndarray, opens: np.ndarray) -> np.ndarray:
    at_divisions = _SHARES_AT_DIVISIONS if opens.any() else np.zeros(1)
    exposure = np.outer(words, 1 - at_divisions) + np.outer(
        opens * words.sum() / max(opens.sum(), 1), at_divisions
    )
    return -np.expm1(-np.minimum(exposure[:, :, None] / _USUAL_STRETCHES, 3)).reshape(len(words), -1)


def _cost_of_cast(uses: np.ndarray, before: np.ndarray, shares: np.ndarray) -> float:
    """The divergence of a Dirichlet posterior from its prior."""
    after = before + uses
    return (
        gammaln(after.sum())
        - gammaln(before.sum())
        - (gammaln(after) - gammaln(before)).sum()
        + uses @ np.log(shares)
    )


def read_hands(
    scores: np.ndarray, words: np.ndarray, opens: np.ndarray, habits: Habits, prior: np.ndarray
) -> Reading:
    """The hands are the candidates and then a stranger, each with its `prior`. `opens` marks the divisions."""
    cast, free = np.flatnonzero(prior), scores.shape[1] - 1
    to_all = np.eye(len(prior))[cast]
    usual, prior = np.vstack([habits.means, np.zeros(free + 1)])[cast], prior[cast] / prior.sum()
    precision, hazards = words / (_OVERLAP * habits.of_word), _hazards(words, opens)

    def fit_at(levels: np.ndarray, variances: np.ndarray) -> np.ndarray:
        return precision[:, None] * (scores @ levels.T - ((levels**2).sum(axis=1) + free * variances) / 2)

    def refitted(posterior: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The blocks' fit once each hand has its level in this text, and what each level's departure costs."""
        shrunk = 1 / (1 + habits.of_work * (precision @ posterior))
        levels = shrunk[:, None] * (usual + habits.of_work * (posterior.T * precision) @ scores)
        costs = free * (shrunk - 1 - np.log(shrunk)) + ((levels - usual) ** 2).sum(axis=1) / habits.of_work
        return fit_at(levels, shrunk * habits.of_work), costs / 2

    fit, costs = refitted(np.ones((len(words), len(prior))))
    alone = fit.sum(axis=0) - costs + np.log(_ODDS_OF_ONE_HAND * prior)
    fit, shares, cost = fit_at(usual, np.zeros(1)), prior, 0.0
    for turn in range(_ROUNDS + 1):
        posteriors, evidence = forward_backward(fit, shares, hazards)
        posterior, hazard = softmax(evidence) @ posteriors, hazards @ softmax(evidence)
        if turn < _ROUNDS:
            fit, costs = refitted(posterior)
            uses = hazard.sum() * (words @ posterior) / words.sum()
            shares = (uses + _CAST * prior) / (uses.sum() + _CAST)
            cost = costs.sum() + _cost_of_cast(uses, _CAST * prior, shares)
    *one_hand, several = softmax(np.append(alone, logsumexp(evidence) - np.log(len(evidence)) - cost))
    return Reading((several * posterior + one_hand) @ to_all, fit @ to_all, hazard)
