"""From scores to probabilities, and how often the method is right, both from cross-validation."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit, log_expit, log_softmax, softmax

_NOVEL_RATIO = 0.1  # assumed: a text unlike all known ones is ten times likelier from a stranger
_SLOPE_DEVIATION = 5  # a weak prior on standardized slopes, for when a few works separate perfectly


@dataclass(frozen=True)
class Trials:
    """Held-out passages. `table` has author, work, length, and `absent` if the author was held out too.

    `scores` is NaN for the candidates that a fold lacked.
    """

    table: pd.DataFrame
    scores: np.ndarray
    head_starts: dict[int, np.ndarray] = field(default_factory=dict)

    def evened(self) -> "Trials":
        """Take off each candidate's head start: their mean score on the passages of other authors.

        Without this, a method that learns from pieces favours whoever has the most text. A work is evened by
        the other works alone, so the accuracy stays that of unseen text.
        """
        scores, head_starts = self.scores.copy(), {}
        for length in self.table["length"].unique():
            rows, tested, weights = self.at(length, absent=False)
            by_others = weights[:, None] * (rows["author"].to_numpy()[:, None] != np.arange(scores.shape[1]))
            sums, mass = (
                pd.DataFrame(part, rows["work"]).groupby("work").sum()
                for part in (by_others * tested, by_others)
            )
            head_starts[length] = (sums.sum() / mass.sum()).fillna(0).to_numpy()
            without_own = ((sums.sum() - sums) / (mass.sum() - mass)).where(mass.sum() - mass > 1e-12, 0)
            scores[(self.table["length"] == length) & self.table["absent"]] -= head_starts[length]
            scores[rows.index] -= without_own.loc[rows["work"]].to_numpy()
        return Trials(self.table, scores, head_starts)

    def head_starts_at(self, lengths: np.ndarray) -> np.ndarray | float:
        if not self.head_starts:
            return 0.0
        ladder = sorted(self.head_starts)
        curves = np.array([self.head_starts[length] for length in ladder]).T
        return np.column_stack([np.interp(np.log(lengths), np.log(ladder), curve) for curve in curves])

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


def _lead(scores: np.ndarray) -> np.ndarray:
    """How far the best candidate is ahead of the mean of the others."""
    n = np.isfinite(scores).sum(axis=1)
    return (np.nanmax(scores, axis=1) - np.nanmean(scores, axis=1)) * n / (n - 1)


def _gain(rows: pd.DataFrame, weights: np.ndarray) -> float:
    """How much stronger the signal is for a questioned text than it was in the tests.

    A held-out work faced n - 1 works by its author, and a questioned text faces n. The mean of n works
    is taken to have reliability n / (n + 1), which fitted the English novels.
    """
    n = rows["author's works"].to_numpy(dtype=float)
    return weights @ (n**2 / (n**2 - 1))


def _sharpness(rows: pd.DataFrame, scores: np.ndarray, weights: np.ndarray) -> float:
    """The factor on the scores under which a softmax best predicts the held-out authors."""
    spread = (scores - scores.mean(axis=1, keepdims=True)).std() or 1
    n_works = rows["work"].nunique()

    def loss(slope: np.ndarray) -> float:
        own = log_softmax(slope[0] * scores / spread, axis=1)[np.arange(len(rows)), rows["author"]]
        return -n_works * weights @ own + (slope[0] / _SLOPE_DEVIATION) ** 2 / 2

    return minimize(loss, [1.0], bounds=[(0, None)]).x[0] / spread * _gain(rows, weights)


def _presence(trials: Trials, length: int) -> tuple[float, float]:
    """Slope and intercept, on the lead, of the log likelihood ratio that the author is a candidate."""
    rows, scores, weights = trials.at(length, absent=False)
    _, absent_scores, absent_weights = trials.at(length, absent=True)
    present = _lead(scores)
    if len(absent_scores):
        absent = _lead(absent_scores)
    else:  # of two candidates none can be held out: take a stranger to fall anywhere between them
        between = np.linspace(0.05, 0.95, 10)
        absent, absent_weights = np.outer(between, present).ravel(), np.tile(weights, 10) / 10
    centre, spread, n_works = absent.mean(), np.append(present, absent).std() or 1, rows["work"].nunique()

    def loss(line: np.ndarray) -> float:
        inside, outside = (line[0] * (lead - centre) / spread + line[1] for lead in (present, absent))
        fit = weights @ log_expit(inside) + absent_weights @ log_expit(-outside)
        return -n_works * fit + (line[0] / _SLOPE_DEVIATION) ** 2 / 2

    slope, intercept = minimize(loss, [1.0, 0.0], bounds=[(0, None), (None, None)]).x
    gain = _gain(rows, weights)  # it moves the candidates' texts away from the strangers', which stay put
    return gain * slope / spread, gain**2 * intercept - gain * slope * centre / spread


class Calibration:
    """Fitted at each tested length, and interpolated between them."""

    def __init__(self, trials: Trials, ladder: list[int]) -> None:
        self.ladder = ladder
        self.curves = np.array(
            [(_sharpness(*trials.at(n, absent=False)), *_presence(trials, n)) for n in ladder]
        ).T
        # Jeffreys's estimate of the error rate after so many works without an error.
        self.doubt = 0.5 / (trials.table.loc[~trials.table["absent"], "work"].nunique() + 1)

    def probabilities(
        self,
        scores: np.ndarray,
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
            slope * _lead(scores) + intercept, np.where(novel, np.log(_NOVEL_RATIO), np.inf)
        )
        with np.errstate(divide="ignore"):
            present = expit(evidence + np.log(1 - prior) - np.log(prior))
        among = softmax(sharpness[:, None] * scores, axis=1)
        before = np.append(np.full(scores.shape[1], (1 - prior) / scores.shape[1]), prior)
        return (1 - self.doubt) * np.column_stack(
            [among * present[:, None], 1 - present]
        ) + self.doubt * before
