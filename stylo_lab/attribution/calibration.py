"""From trials to likelihood ratios, and how far those may go. All logarithms here are to the base 10."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from .inputs import KIND_COLUMNS
from .kinds import MOST_ISOLATION
from .trials import AUTHOR, WORK, Trials, weigh_equally

_SLOPE_DEVIATION = 5  # a weak prior on each standardized slope, for when a few works separate perfectly
_DECADES_PER_ISOLATION = 3.5
# Few authors show little of how strangers differ. So a stranger's lead is taken to vary beyond what the trials show,
# by these shares of a true author's lead at these numbers of authors.
_STRANGER_SPREADS = {2: 0.55, 3: 0.3, 8: 0.16, 25: 0.04}
_NEW_WORK_SPREAD = 0.2  # likewise for a true author, whose held-out works had a part in choosing the features
# As a share of the mean lead, so that a candidate who was never recognized does not win by any small lead.
_LEAST_USUAL_LEAD = 0.6


class Curve:
    """A logistic regression from scores (trials, kinds of score) to the log likelihood ratio of one author.

    The `weights` sum to 1 among the trials of one author, and to 1 among the others. Each of the two groups counts
    for `n_works`, so few works give a flat curve. No slope is negative: a higher score never speaks against.

    Among many candidates only a high ratio decides. `odds_against` weighs the others so many times more, which
    makes the line fit best at that ratio.
    """

    def __init__(
        self,
        scores: np.ndarray,
        is_same: np.ndarray,
        weights: np.ndarray,
        n_works: int,
        odds_against: int = 1,
    ) -> None:
        self.centre = weights @ scores / 2
        self.spread = np.maximum(np.sqrt(weights @ (scores - self.centre) ** 2 / 2), 1e-12)
        signs = np.where(is_same, 1, -1)
        design = (
            np.column_stack([(scores - self.centre) / self.spread, np.ones(len(scores))]) * signs[:, None]
        )
        weights = weights * np.where(is_same, 1, odds_against)
        precision = np.append(np.full(scores.shape[1], _SLOPE_DEVIATION**-2.0), 0)

        def compute_loss(line: np.ndarray) -> tuple[float, np.ndarray]:
            margins = design @ line
            loss = -n_works * weights @ log_expit(margins) + precision @ line**2 / 2
            gradient = -n_works * (weights * expit(-margins)) @ design + precision * line
            return loss, gradient

        bounds = [*[(0, None)] * scores.shape[1], (None, None)]
        self.line = minimize(compute_loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x
        self.line[-1] += np.log(odds_against)

    def predict(self, scores: np.ndarray) -> np.ndarray:
        return ((scores - self.centre) / self.spread @ self.line[:-1] + self.line[-1]) / np.log(10)


def compute_cllr(log_ratios: np.ndarray, is_same: np.ndarray, weights: np.ndarray) -> float:
    """Return the log-likelihood-ratio cost: 0 is perfect, and always answering "no support" scores 1."""
    misleading = np.where(is_same, -log_ratios, log_ratios)
    return float(weights @ np.logaddexp(0, np.log(10) * misleading) / np.log(2) / 2)


def find_bound(log_ratios: np.ndarray, is_right: np.ndarray, weights: np.ndarray, n_works: int) -> float:
    """Return the highest log ratio up to which the trials bear out every one, had one more been misleading.

    These are the empirical bounds of Vergeer et al. (2016).
    """
    steps = np.arange(0.05, np.log10(n_works + 1), 0.05)
    reached = (log_ratios >= steps[:, None]) * weights
    misleading_share = (n_works * (reached @ ~is_right) + 1) / (n_works + 1)
    holds = reached @ is_right >= 10**steps * misleading_share
    return float(steps[np.logical_and.accumulate(holds)].max(initial=0))


def limit_by_isolation(isolation: np.ndarray) -> np.ndarray:
    """Return the highest log ratio for an author. Distinctness beyond the usual is kind, which strangers share."""
    return _DECADES_PER_ISOLATION * np.maximum(MOST_ISOLATION - isolation, 0)


def make_priors(n_candidates: int, prior: float) -> np.ndarray:
    """Return each candidate's probability beforehand, and then that of someone else."""
    return np.append(np.full(n_candidates, (1 - prior) / n_candidates), prior)


def interpolate_lengths(tested: list[int], lengths: Any) -> np.ndarray:
    """Return the share that each tested length has in the answer for each length (lengths, tested)."""
    return np.column_stack([np.interp(np.log(lengths), np.log(tested), unit) for unit in np.eye(len(tested))])


def _measure_usual_leads(trials: Trials, n_candidates: int) -> tuple[np.ndarray, np.ndarray]:
    """Return each candidate's mean lead on their own works; and the same for each trial, without that trial's work.

    The mean of all the candidates counts as one more work.
    """
    authors = trials.table["author"].to_numpy()
    mean_lead = max(weigh_equally(trials.table) @ trials.own_leads, 1e-9)
    by_work = pd.Series(trials.own_leads).groupby(trials.table["work"].to_numpy())
    work_leads = by_work.transform("mean").to_numpy()
    shares = 1 / by_work.transform("size").to_numpy()
    sums = np.bincount(authors, shares * work_leads, n_candidates) + mean_lead
    n_works = np.bincount(authors, shares, n_candidates)
    least = _LEAST_USUAL_LEAD * mean_lead
    return np.maximum(sums / (n_works + 1), least), np.maximum(
        (sums[authors] - work_leads) / n_works[authors], least
    )


def _widen(shares: np.ndarray, weights: np.ndarray, spread: float) -> tuple[np.ndarray, np.ndarray]:
    """Move each share both ways by `spread`. Those that are nearly equal are pooled, which leaves far fewer to fit."""
    widened = np.append(shares - spread, shares + spread)
    pooled, bins = np.unique(widened.round(3), return_inverse=True)
    return pooled, np.bincount(bins, np.tile(weights, 2)) / (2 * weights.sum())


class LeadCalibration:
    """From a candidate's lead to the likelihood ratio of that candidate against a stranger.

    A lead counts as a share of that candidate's usual one. There is a curve for each tested length, and for each
    way in which the true author's works were held out: a work, or a form, genre or period.
    """

    def __init__(self, trials: Trials, n_candidates: int) -> None:
        self.usual_leads: dict[int, np.ndarray] = {}
        self.curves: dict[str, dict[int, Curve]] = {}
        for length in sorted(trials.table.loc[trials.table["held_out"] == WORK, "length"].unique()):
            self._fit_length(trials, length, n_candidates)
        # Jeffreys's estimate of the error rate after so many works without an error.
        self.doubt = 0.5 / (trials.table.loc[trials.table["held_out"] == WORK, "work"].nunique() + 1)

    def _fit_length(self, trials: Trials, length: int, n_candidates: int) -> None:
        own = trials.select(WORK, length)
        usual, usual_without_work = _measure_usual_leads(own, n_candidates)
        self.usual_leads[length] = usual
        own_shares = own.own_leads / usual_without_work

        absent = trials.select(AUTHOR, length)
        if len(absent.table):
            shares = absent.leads[:, :n_candidates] / usual
            is_present = np.isfinite(shares)
            stranger_shares = shares[is_present]
            stranger_weights = np.broadcast_to(weigh_equally(absent.table)[:, None], shares.shape)[is_present]
        else:  # with two authors, only the noise of a passage can be measured
            stranger_weights = weigh_equally(own.table)
            stranger_shares = own_shares - stranger_weights @ own_shares
        spread = np.interp(trials.leads.shape[1], list(_STRANGER_SPREADS), list(_STRANGER_SPREADS.values()))
        stranger_shares, stranger_weights = _widen(stranger_shares, stranger_weights, spread)

        for held_out in (WORK, *KIND_COLUMNS):
            true = trials.select(held_out, length)
            if not len(true.table):
                continue
            true_shares = own_shares if held_out == WORK else true.own_leads / usual.mean()
            true_shares, true_weights = _widen(true_shares, weigh_equally(true.table), _NEW_WORK_SPREAD)
            shares = np.append(true_shares, stranger_shares)[:, None]
            is_same = np.arange(len(shares)) < len(true_shares)
            weights = np.append(true_weights, stranger_weights)
            curve = Curve(shares, is_same, weights, true.table["work"].nunique(), n_candidates)
            self.curves.setdefault(held_out, {})[length] = curve

    def predict(self, leads: np.ndarray, lengths: np.ndarray, held_out: str = WORK) -> np.ndarray:
        """Return the log likelihood ratios (passages, candidates)."""
        curves = self.curves[held_out]
        log_ratios = np.zeros(leads.shape)
        for (length, curve), shares in zip(curves.items(), interpolate_lengths(list(curves), lengths).T):
            log_ratios += shares[:, None] * curve.predict((leads / self.usual_leads[length])[..., None])
        return log_ratios

    def compute_probabilities(self, log_ratios: np.ndarray, prior: float) -> np.ndarray:
        """Apply Bayes's rule. Returns (passages, candidates and then someone else)."""
        priors = make_priors(log_ratios.shape[1], prior)
        odds = priors * 10 ** np.pad(log_ratios.clip(-100, 100), ((0, 0), (0, 1)))
        return (1 - self.doubt) * odds / odds.sum(axis=1, keepdims=True) + self.doubt * priors
