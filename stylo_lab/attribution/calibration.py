"""From scores to probabilities, and how often the method is right, both from cross-validation."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit, log_expit, log_softmax, softmax

# Assumed where two authors are all there is: a stranger gets up to this share of a true author's usual lead.
_STRANGER_SHARES = np.linspace(0.1, 0.95, 10)
_NOVEL_RATIO = 0.1  # assumed: a text unlike all known ones is ten times likelier from a stranger
_LEAST_LEAD = 0.3  # of the mean, so that a candidate who was never recognized does not win by any small lead
# Weak priors on standardized slopes, for when a few works separate perfectly. Less is known of strangers.
_AMONG_DEVIATION, _PRESENCE_DEVIATION = 8, 3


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
            rows = self.at(length, absent=False)[0]
            scores[rows.index, rows["author"]] += max(self.lead(length), 0) * (rows["handicap"] - 1)
        return replace(self, scores=scores)

    def lead(self, length: int) -> float:
        """How far the true author is ahead of the mean of the others, on average."""
        rows, scores, weights = self.at(length, absent=False)
        return float(weights @ _leads(scores)[np.arange(len(rows)), rows["author"]])

    def drift(self, ladder: list[int], piece: int) -> np.ndarray:
        """For each length, how much each author gains merely because a passage is not as long as a piece.

        The same works are scored at both lengths, so what is peculiar to them cancels out.
        """
        usual = ladder[np.abs(np.log(np.divide(ladder, piece))).argmin()]
        drifts = []
        for length in ladder:
            works = self.at(max(length, usual), absent=False)[0]["work"]  # a short work has no long passage
            shared = self.table["work"].isin(works).to_numpy()
            both = replace(self, table=self.table[shared], scores=self.scores[shared])
            here, there = (
                weights @ scores for _, scores, weights in (both.at(n, absent=False) for n in (length, usual))
            )
            leads = np.array([both.lead(length), both.lead(usual)])
            drifts.append(here - leads[0] / leads[1] * there if (leads > 0).all() else 0 * here)
        return np.array(drifts)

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


def between(ladder: list[int], lengths: Any) -> np.ndarray:
    """For each length, the share that each tested length has in its answer."""
    return np.column_stack([np.interp(np.log(lengths), np.log(ladder), step) for step in np.eye(len(ladder))])


def _leads(scores: np.ndarray) -> np.ndarray:
    """How far each author is ahead of the mean of all the others."""
    n = np.isfinite(scores).sum(axis=1, keepdims=True)
    return (scores - np.nanmean(scores, axis=1, keepdims=True)) * n / (n - 1)


def _sharpness(trials: Trials, length: int) -> float:
    """The factor on the scores under which a softmax best predicts the held-out authors."""
    rows, scores, weights = trials.at(length, absent=False)
    spread = (scores - scores.mean(axis=1, keepdims=True)).std() or 1
    n_works = rows["work"].nunique()

    def loss(slope: np.ndarray) -> float:
        own = log_softmax(slope[0] * scores / spread, axis=1)[np.arange(len(rows)), rows["author"]]
        return -n_works * weights @ own + (slope[0] / _AMONG_DEVIATION) ** 2 / 2

    return minimize(loss, [1.0], bounds=[(0, None)]).x[0] / spread


class _Presence:
    """The log likelihood ratio that the author is a candidate: a line in the best candidate's relative lead.

    A candidate who stands apart, as the only modern one does, has a large lead on their own texts and on those of
    any stranger like them. So a lead counts as a share of that candidate's usual one.
    """

    def __init__(self, trials: Trials, length: int) -> None:
        rows, scores, weights = trials.at(length, absent=False)
        _, absent_scores, absent_weights = trials.at(length, absent=True)
        self.usual, without_own_work = _usual_leads(rows, scores, weights, trials.n_candidates)
        present = self._relative(scores, without_own_work)
        if len(absent_scores):
            absent = self._relative(absent_scores, self.usual)
        else:  # of two candidates none can be held out
            absent = np.abs(present - (1 - _STRANGER_SHARES[:, None]) * (weights @ present)).ravel()
            absent_weights = np.tile(weights, len(_STRANGER_SHARES)) / len(_STRANGER_SHARES)
        self.centre, self.spread = absent.mean(), np.append(present, absent).std() or 1
        n_works = rows["work"].nunique()

        def loss(line: np.ndarray) -> float:
            inside, outside = (self._on(line, lead) for lead in (present, absent))
            fit = weights @ log_expit(inside) + absent_weights @ log_expit(-outside)
            return -n_works * fit + (line[0] / _PRESENCE_DEVIATION) ** 2 / 2

        self.line = minimize(loss, [1.0, 0.0], bounds=[(0, None), (None, None)]).x

    def _on(self, line: np.ndarray, relative: np.ndarray) -> np.ndarray:
        return line[0] * (relative - self.centre) / self.spread + line[1]

    @staticmethod
    def _relative(scores: np.ndarray, usual: np.ndarray) -> np.ndarray:
        leads = _leads(scores)[:, : usual.shape[-1]]
        return (leads / usual)[np.arange(len(leads)), np.nanargmax(leads, axis=1)]

    def evidence(self, scores: np.ndarray) -> np.ndarray:
        return self._on(self.line, self._relative(scores, self.usual))


def _usual_leads(
    rows: pd.DataFrame, scores: np.ndarray, weights: np.ndarray, n_candidates: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each candidate's mean lead on their own works; and the same for each row, without that row's work.

    The mean of all candidates counts as one more work.
    """
    authors, places = rows["author"].to_numpy(), np.arange(len(rows))
    own = pd.Series(_leads(scores)[places, authors])
    overall, by_work = max(weights @ own, 1e-9), own.groupby(rows["work"].to_numpy())
    of_work, share = by_work.transform("mean").to_numpy(), 1 / by_work.transform("size").to_numpy()
    sums, n_works = (np.bincount(authors, share * value, n_candidates) for value in (of_work, 1))
    usual = (sums + overall) / (n_works + 1)
    for_rows = np.tile(usual, (len(rows), 1))
    for_rows[places, authors] = (sums[authors] - of_work + overall) / n_works[authors]
    return np.maximum(usual, _LEAST_LEAD * overall), np.maximum(for_rows, _LEAST_LEAD * overall)


class Calibration:
    """Fitted at each tested length, and interpolated between them. `wider` trials include any background."""

    def __init__(self, trials: Trials, wider: Trials, ladder: list[int]) -> None:
        self.ladder = ladder
        self.sharpness = np.array([_sharpness(trials, length) for length in ladder])
        self.presence = [_Presence(wider, length) for length in ladder]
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
        shares = between(self.ladder, lengths) * np.reshape(np.logical_not(too_short), (-1, 1))
        sharpness = shares @ self.sharpness
        evidence = sum(share * one.evidence(wider_scores) for share, one in zip(shares.T, self.presence))
        evidence = np.minimum(evidence, np.where(novel, np.log(_NOVEL_RATIO), np.inf))
        with np.errstate(divide="ignore"):
            present = expit(evidence + np.log(1 - prior) - np.log(prior))
        among = softmax(sharpness[:, None] * scores, axis=1)
        before = np.append(np.full(scores.shape[1], (1 - prior) / scores.shape[1]), prior)
        return (1 - self.doubt) * np.column_stack(
            [among * present[:, None], 1 - present]
        ) + self.doubt * before
