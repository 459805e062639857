"""From scores to probabilities, and how often the method is right, both from cross-validation."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit, log_expit, log_softmax, softmax

# Assumed where two authors are all there is: a stranger gets up to this share of a true author's usual lead.
_STRANGER_SHARES = np.linspace(0.05, 0.75, 10)
_NOVEL_RATIO = 0.1  # assumed: a text unlike all known ones is ten times likelier from a stranger
_SLOPE_DEVIATION = 3  # a weak prior on standardized slopes, for when a few works separate perfectly


@dataclass(frozen=True)
class Trials:
    """Held-out passages. `table` has author, work, length, handicap, and `absent` if the author was held out too.

    `scores` has the candidates first, and is NaN for the authors that a fold lacked.
    """

    table: pd.DataFrame
    scores: np.ndarray
    n_candidates: int

    def at_full_strength(self) -> "Trials":
        """A held-out work faced one work fewer by its author than a questioned text will.

        Its author's score gets back that share of the mean lead. Where there is no lead, nothing is added.
        """
        scores = self.scores.copy()
        for length in self.table["length"].unique():
            rows, tested, weights = self.at(length, absent=False)
            own = tested[np.arange(len(rows)), rows["author"]]
            lead = weights @ (own - (tested.sum(axis=1) - own) / (tested.shape[1] - 1))
            scores[rows.index, rows["author"]] += max(lead, 0) * (rows["handicap"] - 1)
        return replace(self, scores=scores)

    def at(self, length: int, *, absent: bool) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
        """The rows, their scores, and weights that sum to 1 and treat all authors, then works, alike."""
        chosen = ((self.table["length"] == length) & (self.table["absent"] == absent)).to_numpy()
        rows = self.table[chosen]
        shares = rows.groupby("work")["work"].transform("size") * rows.groupby("author")["work"].transform(
            "nunique"
        )
        return rows, self.scores[chosen], (1 / shares / rows["author"].nunique()).to_numpy()

    def accuracy(self, length: int) -> dict[str, float]:
        """With Wilson's 95% interval on the number of works, since passages of one work are not independent."""
        rows, scores, weights = self.at(length, absent=False)
        best = scores == scores.max(axis=1, keepdims=True)
        right = float(weights @ (best[np.arange(len(rows)), rows["author"]] / best.sum(axis=1)))
        n = 1 / (pd.Series(weights).groupby(rows["work"].to_numpy()).sum() ** 2).sum()
        z2 = 1.96**2 / n
        centre, half = (
            (right + z2 / 2) / (1 + z2),
            np.sqrt(max(0, z2 * right * (1 - right)) + z2**2 / 4) / (1 + z2),
        )
        counted = {"works": rows["work"].nunique(), "passages": len(rows)}
        return {"length": length, "accuracy": right, "low": centre - half, "high": centre + half} | counted


def _lead(scores: np.ndarray, n_candidates: int) -> np.ndarray:
    """How far the best candidate is ahead of the mean of all other authors."""
    n = np.isfinite(scores).sum(axis=1)
    return (np.nanmax(scores[:, :n_candidates], axis=1) - np.nanmean(scores, axis=1)) * n / (n - 1)


def _sharpness(trials: Trials, length: int) -> float:
    """The factor on the scores under which a softmax best predicts the held-out authors."""
    rows, scores, weights = trials.at(length, absent=False)
    spread = (scores - scores.mean(axis=1, keepdims=True)).std() or 1
    n_works = rows["work"].nunique()

    def loss(slope: np.ndarray) -> float:
        own = log_softmax(slope[0] * scores / spread, axis=1)[np.arange(len(rows)), rows["author"]]
        return -n_works * weights @ own + (slope[0] / _SLOPE_DEVIATION) ** 2 / 2

    return minimize(loss, [1.0], bounds=[(0, None)]).x[0] / spread


def _presence(trials: Trials, length: int) -> tuple[float, float]:
    """Slope and intercept, on the lead, of the log likelihood ratio that the author is a candidate."""
    rows, scores, weights = trials.at(length, absent=False)
    _, absent_scores, absent_weights = trials.at(length, absent=True)
    present = _lead(scores, trials.n_candidates)
    if len(absent_scores):
        absent = _lead(absent_scores, trials.n_candidates)
    else:  # of two candidates none can be held out
        absent = np.abs(present - (1 - _STRANGER_SHARES[:, None]) * (weights @ present)).ravel()
        absent_weights = np.tile(weights, len(_STRANGER_SHARES)) / len(_STRANGER_SHARES)
    centre, spread, n_works = absent.mean(), np.append(present, absent).std() or 1, rows["work"].nunique()

    def loss(line: np.ndarray) -> float:
        inside, outside = (line[0] * (lead - centre) / spread + line[1] for lead in (present, absent))
        fit = weights @ log_expit(inside) + absent_weights @ log_expit(-outside)
        return -n_works * fit + (line[0] / _SLOPE_DEVIATION) ** 2 / 2

    slope, intercept = minimize(loss, [1.0, 0.0], bounds=[(0, None), (None, None)]).x
    return slope / spread, intercept - slope * centre / spread


class Calibration:
    """Fitted at each tested length, and interpolated between them. `wider` trials include any background."""

    def __init__(self, trials: Trials, wider: Trials, ladder: list[int]) -> None:
        self.ladder = ladder
        self.curves = np.array([(_sharpness(trials, n), *_presence(wider, n)) for n in ladder]).T
        # Jeffreys's estimate of the error rate after so many works without an error.
        self.doubt = 0.5 / (trials.table.loc[~trials.table["absent"], "work"].nunique() + 1)

    def probabilities(
        self,
        scores: np.ndarray,
        wider_scores: np.ndarray,
        lengths: np.ndarray,
        prior: float,
        *,
        too_short: Any = False,
        novel: Any = False,
    ) -> np.ndarray:
        """Candidates, then "someone else". A text that is too short keeps the prior."""
        sharpness, slope, intercept = (
            np.where(too_short, 0, np.interp(np.log(lengths), np.log(self.ladder), curve))
            for curve in self.curves
        )
        evidence = np.minimum(
            slope * _lead(wider_scores, scores.shape[1]) + intercept,
            np.where(novel, np.log(_NOVEL_RATIO), np.inf),
        )
        with np.errstate(divide="ignore"):
            present = expit(evidence + np.log(1 - prior) - np.log(prior))
        among = softmax(sharpness[:, None] * scores, axis=1)
        before = np.append(np.full(scores.shape[1], (1 - prior) / scores.shape[1]), prior)
        return (1 - self.doubt) * np.column_stack(
            [among * present[:, None], 1 - present]
        ) + self.doubt * before
