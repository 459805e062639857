"""Which hand wrote each block of a text: a hidden Markov model over the blocks' likelihood ratios.

A whole work may lean towards a rival. So each hand's level is fitted in the text itself, and what counts is how far a
rival's blocks stand out from the main hand's.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

_USUAL_STRETCHES = np.array([8000, 3000, 1200])  # words; each is tried, and weighed by its fit
_SHARES_AT_DIVISIONS = np.array([0, 0.5, 0.95])  # of the handovers; likewise
_FIRST_LEVELS = (0.25, 0.97)  # quantiles of a rival's lead, at which the main hand's level and theirs start
_ROUNDS = 6
_LEAST_CONTRAST = 1.0  # between two hands, in deviations of a block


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


def decode_hands(leads: np.ndarray, words: np.ndarray, opens_division: np.ndarray) -> Decoding:
    """`leads` (blocks, rivals) has each rival's log ratio against the main hand, who becomes the first of the hands."""
    noise = (
        np.median(abs(leads[1:] - leads[:-1]), axis=0) / 0.954 + 1e-6
    )  # a deviation that handovers hardly raise
    leads = leads / noise
    weights = np.minimum(words / np.median(words), 1)
    hazards = _list_hazards(words, opens_division)
    shares = np.full(leads.shape[1] + 1, 1 / (leads.shape[1] + 1))
    main_levels, own_levels = np.quantile(leads, _FIRST_LEVELS, axis=0)
    for _ in range(_ROUNDS):
        contrasts = np.maximum(own_levels - main_levels, _LEAST_CONTRAST)
        gains = weights[:, None] * contrasts * (leads - main_levels - contrasts / 2)
        log_likelihoods = np.pad(gains, ((0, 0), (1, 0)))
        posteriors, evidences = forward_backward(log_likelihoods, shares, hazards)
        posterior = softmax(evidences) @ posteriors
        sizes = weights @ posterior + 1e-9
        levels = (posterior.T * weights) @ leads / sizes[:, None]
        main_levels, own_levels = levels[0], levels[1:].diagonal()
        shares = (sizes / sizes.sum() + 0.1) / (1 + 0.1 * len(sizes))
    return Decoding(posterior, log_likelihoods, hazards @ softmax(evidences))
