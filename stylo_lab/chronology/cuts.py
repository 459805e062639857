"""The test for a break: does any cut through a row of blocks part them more sharply than drift would?

Without a break, the blocks are taken for the sum of three things: noise, a likeness between neighbours (a scene or a
chapter), and a random walk (drift). Whitening by that covariance leaves each block's surprise, which is as likely
to point one way as the other. A break makes the surprises agree, so the test flips their signs at random.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..delta.transforms import normalize_length
from ..inference.groups import compute_p

LEAST_BLOCKS_ON_A_SIDE = 3
# Variances are multiples of the noise's. That of the walk over the whole text is fitted from these.
_DRIFTS = (0, *np.geomspace(0.02, 2000, 26))
_SCENE = 0.5  # fitted to each text it comes out lower, and a quarter of single novels break
_SCENE_DECAY = 0.6  # from one block to the next
_HANDICAP = 1  # of an insertion; they are many, and would otherwise hide a single break
_STRONG_DRIFT = 3
_FLIPS = 1999


class Cuts(NamedTuple):
    """`scores` has a z-score for the cut before each of the `blocks`. `by_chance` has the highest under each flip."""

    blocks: np.ndarray
    scores: np.ndarray
    by_chance: np.ndarray
    best: tuple[int, int, int]  # the blocks at which one side starts, the other starts, and that ends
    drift: float

    @property
    def p(self) -> float:
        """The flips take the fitted drift for the true one. Under strong drift, that alone gives half of the true p."""
        allowance = 1 + self.drift / (self.drift + _STRONG_DRIFT)
        return min(allowance * float(compute_p(self.by_chance, self.scores.max())), 1)


class _Covariance(NamedTuple):
    whitener: np.ndarray  # (blocks, blocks); it takes the mean out too
    log_determinant: float
    drift: float


@lru_cache
def _list_covariances(n_blocks: int) -> list[_Covariance]:
    lags = np.abs(np.arange(n_blocks)[:, None] - np.arange(n_blocks))
    covariances = []
    for drift in _DRIFTS:
        covariance = np.eye(n_blocks) + _SCENE * _SCENE_DECAY**lags + drift * (1 - lags / n_blocks) / 2
        variances, axes = np.linalg.eigh(covariance)
        whitener = (
            axes / np.sqrt(variances) @ axes.T
        )  # the symmetric root, so neither end of the text comes first
        constant = whitener.sum(axis=1)
        whitener -= np.outer(constant, constant @ whitener) / (constant @ constant)
        covariances.append(
            _Covariance(whitener, np.log(variances).sum() + np.log(constant @ constant), drift)
        )
    return covariances


def _fit_covariance(vectors: np.ndarray) -> _Covariance:
    """Choose the covariance by restricted maximum likelihood."""

    def measure_deviance(covariance: _Covariance) -> float:
        sum_of_squares = np.square(covariance.whitener @ vectors).sum()
        return (len(vectors) - 1) * np.log(sum_of_squares + 1e-12) + covariance.log_determinant

    return min(_list_covariances(len(vectors)), key=measure_deviance)


def _list_stretches(n_blocks: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the starts and ends of what a new hand may have written: all from a cut on, and then each insertion."""
    cuts = range(LEAST_BLOCKS_ON_A_SIDE, n_blocks - LEAST_BLOCKS_ON_A_SIDE + 1)
    tails = [(start, n_blocks) for start in cuts]
    insertions = [(start, end) for start in cuts for end in cuts if end - start >= LEAST_BLOCKS_ON_A_SIDE]
    starts, ends = np.array(tails + insertions).T
    return starts, ends


def _score_stretches(
    vectors: np.ndarray, whitener: np.ndarray, is_inside: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Say how far each stretch stands apart, as a z-score (flips, stretches). The first flip is none."""
    # At unit length. A great step is fitted as drift, and the two blocks beside it would then outweigh all others.
    surprises = normalize_length(whitener @ vectors)
    steps = whitener @ is_inside
    # The squared length of a step is the sum over pairs of blocks of step × step × the product of their surprises.
    # A flip changes the sign of each such term, and leaves out of account a block's product with itself.
    first, second = np.triu_indices(len(vectors), 1)
    agreements = (surprises @ surprises.T)[first, second, None] * steps[first] * steps[second]
    agreements = normalize_length(agreements.T).astype(np.float32)  # so that flips give each the variance 1
    signs = random.choice(np.array([-1, 1], np.float32), (1 + _FLIPS, len(vectors)))
    signs[0] = 1
    return (signs[:, first] * signs[:, second]) @ agreements.T


def score_cuts(vectors: np.ndarray, random: np.random.Generator) -> Cuts:
    """Score each cut through `vectors` (blocks, features). An insertion counts for the sharper of its two edges."""
    n_blocks = len(vectors)
    starts, ends = _list_stretches(n_blocks)
    blocks = np.arange(n_blocks)[:, None]
    covariance = _fit_covariance(vectors)
    scores = _score_stretches(vectors, covariance.whitener, (blocks >= starts) & (blocks < ends), random)

    is_tail = ends == n_blocks
    scores[:, ~is_tail] -= _HANDICAP
    sharpness = np.full(n_blocks + 1, -np.inf)
    sharpness[starts[is_tail]] = scores[0, is_tail]
    edges = np.where(sharpness[starts] >= sharpness[ends], starts, ends)
    by_cut = pd.Series(scores[0], dtype=float).groupby(edges).max()
    best = scores[0].argmax()
    sides = (
        (0, starts[best], ends[best]) if edges[best] == starts[best] else (starts[best], ends[best], n_blocks)
    )
    return Cuts(by_cut.index.to_numpy(), by_cut.to_numpy(), scores[1:].max(axis=1), sides, covariance.drift)
