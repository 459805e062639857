"""From the scores of trials to bounded likelihood ratios, and how good those are."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

# ENFSI Guideline for Evaluative Reporting in Forensic Science (Willis et al. 2015), by the ratio where each starts.
SCALE = {2: "weak", 10: "moderate", 100: "moderately strong", 1000: "strong"}
# Two halves of a work are more alike than two works. Their lead over other people's counts for this share.
HALVES_COUNT = 0.6


def in_words(log10_lr: float, suspect: str) -> str:
    grades = [grade for ratio, grade in SCALE.items() if abs(log10_lr) >= np.log10(ratio)]
    if not grades:
        return "No support either way."
    favoured, other = (suspect, "someone else") if log10_lr > 0 else ("someone else", suspect)
    return f"{grades[-1].capitalize()} support for {favoured} rather than {other}."


def weights_of(trials: pd.DataFrame) -> np.ndarray:
    """They sum to 1 among the trials of one author, and to 1 among the others. Every author weighs the same."""
    sizes = trials.groupby(["same", "author"])["same"].transform("size")
    return (1 / sizes / trials.groupby("same")["author"].transform("nunique")).to_numpy()


def cllr(log10_lr: np.ndarray, same: np.ndarray, weights: np.ndarray) -> float:
    """0 is perfect, and 1 is what always answering "no support either way" would score."""
    return float(weights @ np.logaddexp(0, np.where(same, -1, 1) * np.log(10) * log10_lr) / np.log(2) / 2)


def _bound(for_it: np.ndarray, is_right: np.ndarray, weights: np.ndarray, n: int) -> float:
    """The highest ratio that the trials bear out, had one more of `n` been misleading (Vergeer et al. 2016)."""
    steps = np.arange(0, np.log10(n + 1), 0.05)
    reached = (for_it >= steps[:, None]) * weights
    holds = reached @ is_right >= 10**steps * (n * (reached @ ~is_right) + 1) / (n + 1)
    return float(steps[holds].max(initial=0))


class RatioCalibration:
    """One logistic regression. `trials` has `same`, `halved`, and the questioned side's author, work and fold."""

    def __init__(self, scores: np.ndarray, trials: pd.DataFrame) -> None:
        same, weights = trials["same"].to_numpy(), weights_of(trials)
        self.centre, self.spread = scores[~same].mean(axis=0), np.maximum(scores[~same].std(axis=0), 1e-9)
        scaled = (scores - self.centre) / self.spread
        if (halved := same & trials["halved"].to_numpy()).any():
            scaled[halved] -= (1 - HALVES_COUNT) * np.maximum(scaled[halved].mean(axis=0), 0)
        self.curve, held_out = _curve(scaled, trials), np.zeros(len(trials))
        for fold in trials["fold"].unique():
            out = (trials["fold"] == fold).to_numpy()
            held_out[out] = _curve(scaled[~out], trials[~out]).decision_function(scaled[out]) / np.log(10)
        works = trials["work"].nunique()
        self.bounds = (-_bound(-held_out, ~same, weights, works), _bound(held_out, same, weights, works))
        self.trials = trials[["same"]].assign(log10_lr=held_out.clip(*self.bounds), weight=weights)
        self.cllr = cllr(self.trials["log10_lr"].to_numpy(), same, weights)

    def log10_lr(self, scores: np.ndarray) -> np.ndarray:
        return (self.curve.decision_function((scores - self.centre) / self.spread) / np.log(10)).clip(
            *self.bounds
        )


def _curve(scaled: np.ndarray, trials: pd.DataFrame) -> LogisticRegression:
    """Each kind of trial counts for as many as there are works, so few works give a flat curve."""
    return LogisticRegression().fit(scaled, trials["same"], weights_of(trials) * trials["work"].nunique() / 2)
