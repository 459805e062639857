"""Which hand wrote each block of a text: a hidden Markov model over the blocks' leads.

An author's leads lean one way in one work and another way in the next. So each hand has a level of its own in this
text, fitted by variational Bayes, as in speaker diarization (Diez et al. 2018).
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls
from scipy.special import gammaln, logsumexp, softmax

from ..calibration import interpolate_lengths
from ..trials import WORK, Trials, weigh_equally

_FITTED_LENGTHS = (125, 2000)
_USUAL_STRETCHES = np.array([8000, 3000, 1200])  # words; each is tried, and weighed by its fit
_SHARES_AT_DIVISIONS = np.array([0, 0.5, 0.95])  # of the handovers; likewise
_ODDS_OF_ONE_HAND = 3
_ROUNDS = 2
_PRIOR_STRETCHES = 2  # how much the prior shares of the hands count for


class LeadModel:
    """How held-out known passages score, in units of a true author's mean lead.

    Attributes
    ----------
    means : the leads of each candidate's passages, and last a stranger's (hands, candidates)
    between_work_variance, word_variance : a passage of n words varies by the first plus the second over n
    """

    def __init__(self, trials: Trials, tested_lengths: list[int], n_candidates: int, window: int) -> None:
        by_length = {length: trials.select(WORK, length) for length in tested_lengths}
        self.tested_lengths = tested_lengths
        self.mean_leads = np.array([weigh_equally(own.table) @ own.own_leads for own in by_length.values()])
        n_authors = trials.leads.shape[1]
        self.n_dimensions = min(n_candidates, n_authors - 1)  # all authors' leads sum to 0
        ideal = (n_authors * np.eye(n_candidates) - 1) / (n_authors - 1)
        lengths = [
            n for n in tested_lengths if _FITTED_LENGTHS[0] <= n <= _FITTED_LENGTHS[1]
        ] or tested_lengths[-1:]
        variances = []
        for length in lengths:
            own = by_length[length]
            leads = self.scale(own.leads[:, :n_candidates], [length])
            squared_errors = ((leads - ideal[own.table["author"]]) ** 2).sum(axis=1)
            variances.append(max(weigh_equally(own.table) @ squared_errors / self.n_dimensions, 1e-6))
        terms = np.column_stack([np.ones(len(lengths)), np.reciprocal(lengths, dtype=float)])
        (between_works, by_word), _ = nnls(terms / np.array(variances)[:, None], np.ones(len(lengths)))
        self.between_work_variance = max(between_works, 1e-4)
        self.word_variance = max(by_word, variances[0] * lengths[0] / 2)

        # Passages shorter than a piece favour some authors, so the means are those at the windows' own length.
        length = min(tested_lengths, key=lambda tested: abs(tested - window))
        leads = self.scale(by_length[length].leads[:, :n_candidates], [length])
        self.means = np.vstack([ideal, np.zeros(n_candidates)])
        for author, rows in by_length[length].table.groupby("author").indices.items():
            self.means[author] = leads[rows].mean(axis=0)

    def scale(self, leads: np.ndarray, lengths: object) -> np.ndarray:
        units = np.maximum(self.mean_leads, self.mean_leads.max() / 20)
        return leads / (interpolate_lengths(self.tested_lengths, lengths) @ units)[:, None]


class Decoding(NamedTuple):
    """`posterior` and `log_likelihoods` are (blocks, hands). `hazards` are the chances of a change before each block."""

    posterior: np.ndarray
    log_likelihoods: np.ndarray
    hazards: np.ndarray


def forward_backward(
    log_likelihoods: np.ndarray, shares: np.ndarray, hazards: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the posteriors (blocks, models, hands), and each model's log likelihood.

    Before a block, with the chance `hazards[block, model]`, the hand is drawn anew by `shares`.
    """
    highest = log_likelihoods.max(axis=1, keepdims=True)
    likelihoods = np.exp(np.maximum(log_likelihoods - highest, -500))
    stay = 1 - hazards[:, :, None]
    draw = hazards[:, :, None] * shares
    posterior = np.empty(draw.shape)
    totals = np.empty(stay.shape)
    forward = np.broadcast_to(shares, draw.shape[1:])
    for block in range(len(likelihoods)):
        forward = (stay[block] * forward + draw[block]) * likelihoods[block]
        totals[block] = forward.sum(axis=1, keepdims=True)
        forward = forward / totals[block]
        posterior[block] = forward
    backward = np.ones_like(forward)
    for block in reversed(range(len(likelihoods))):
        posterior[block] *= backward
        backward = backward * likelihoods[block] / totals[block]
        backward = stay[block] * backward + (draw[block] * backward).sum(axis=1, keepdims=True)
    return posterior, np.log(totals).sum(axis=(0, 2)) + highest.sum()


def _list_hazards(words: np.ndarray, opens_division: np.ndarray) -> np.ndarray:
    """Return the chance of a change before each block, for each usual stretch and share at divisions."""
    at_divisions = _SHARES_AT_DIVISIONS if opens_division.any() else np.zeros(1)
    words_per_division = opens_division * words.sum() / max(opens_division.sum(), 1)
    exposure = np.outer(words, 1 - at_divisions) + np.outer(words_per_division, at_divisions)
    return -np.expm1(-np.minimum(exposure[:, :, None] / _USUAL_STRETCHES, 3)).reshape(len(words), -1)


def _compute_dirichlet_divergence(uses: np.ndarray, prior_uses: np.ndarray, shares: np.ndarray) -> float:
    after = prior_uses + uses
    normalizers = (
        gammaln(after.sum()) - gammaln(prior_uses.sum()) - (gammaln(after) - gammaln(prior_uses)).sum()
    )
    return normalizers + uses @ np.log(shares)


def decode_hands(
    leads: np.ndarray,
    words: np.ndarray,
    opens_division: np.ndarray,
    model: LeadModel,
    prior: np.ndarray,
    extra_log_likelihoods: np.ndarray,
) -> Decoding:
    """The hands are the candidates and then a stranger. One with the `prior` 0 takes no part."""
    hands = np.flatnonzero(prior)
    usual_levels = model.means[hands]
    shares = hand_prior = prior[hands] / prior.sum()
    precisions = words / model.word_variance
    hazards = _list_hazards(words, opens_division)
    level_variance = model.between_work_variance

    def compute_log_likelihoods(levels: np.ndarray, variances: np.ndarray) -> np.ndarray:
        expected_squares = (levels**2).sum(axis=1) + model.n_dimensions * variances
        fit_per_precision = leads @ levels.T - expected_squares / 2
        return precisions[:, None] * fit_per_precision + extra_log_likelihoods[:, hands]

    def fit_levels(posterior: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the log likelihoods once each hand has its level in this text, and each level's divergence."""
        shrinkage = 1 / (1 + level_variance * (precisions @ posterior))
        block_weights = level_variance * (posterior.T * precisions)
        levels = shrinkage[:, None] * (usual_levels + block_weights @ leads)
        of_variance = model.n_dimensions * (shrinkage - 1 - np.log(shrinkage))
        of_mean = ((levels - usual_levels) ** 2).sum(axis=1) / level_variance
        return compute_log_likelihoods(levels, shrinkage * level_variance), (of_variance + of_mean) / 2

    log_likelihoods, divergences = fit_levels(np.ones((len(words), len(hands))))
    evidence_of_one_hand = log_likelihoods.sum(axis=0) - divergences + np.log(_ODDS_OF_ONE_HAND * hand_prior)

    log_likelihoods = compute_log_likelihoods(usual_levels, np.zeros(1))
    divergence = 0.0
    for turn in range(_ROUNDS + 1):
        posteriors, evidences = forward_backward(log_likelihoods, shares, hazards)
        posterior = softmax(evidences) @ posteriors
        mean_hazards = hazards @ softmax(evidences)
        if turn < _ROUNDS:
            log_likelihoods, divergences = fit_levels(posterior)
            uses = mean_hazards.sum() * (words @ posterior) / words.sum()
            shares = (uses + _PRIOR_STRETCHES * hand_prior) / (uses.sum() + _PRIOR_STRETCHES)
            divergence = divergences.sum() + _compute_dirichlet_divergence(
                uses, _PRIOR_STRETCHES * hand_prior, shares
            )
    evidence_of_several = logsumexp(evidences) - np.log(len(evidences)) - divergence

    *one_hand, several = softmax(np.append(evidence_of_one_hand, evidence_of_several))
    to_all_hands = np.eye(len(prior))[hands]
    return Decoding(
        (several * posterior + one_hand) @ to_all_hands, log_likelihoods @ to_all_hands, mean_hazards
    )
