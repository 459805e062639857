"""The table of trials, which calibration and every quoted accuracy come from."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import comb

from .scorers.base import Fold, HeldOutScores

# What a trial held out. It may also be a column of kinds: "form", "genre" or "year".
WORK = "work"
AUTHOR = "author"


def compute_leads(scores: np.ndarray) -> np.ndarray:
    """Say how far each author is ahead of the mean of all the others."""
    n_present = np.isfinite(scores).sum(axis=1, keepdims=True)
    return (scores - np.nanmean(scores, axis=1, keepdims=True)) * n_present / (n_present - 1)


def weigh_equally(trials: pd.DataFrame) -> np.ndarray:
    """Return weights that sum to 1, and treat all authors alike, and then all of an author's works."""
    works = trials["work"].to_numpy(int)
    authors = trials["author"].to_numpy(int)
    share_of_work = 1 / np.bincount(works)[works]
    n_works = np.bincount(authors, share_of_work)
    return share_of_work / n_works[authors] / np.count_nonzero(n_works)


@dataclass(frozen=True)
class Trials:
    """`table` has each passage's author, work, length and handicap, and what was `held_out`.

    `leads` is (passages, authors).
    """

    table: pd.DataFrame
    leads: np.ndarray

    @classmethod
    def collect(
        cls, tests: pd.DataFrame, folds: list[tuple[str, Fold]], results: list[HeldOutScores]
    ) -> "Trials":
        tables = []
        for (held_out, fold), result in zip(folds, results):
            rows = tests.iloc[fold.tests]
            tables.append(rows.assign(held_out=held_out, handicap=result.handicap[rows["author"]]))
        table = pd.concat(tables, ignore_index=True)
        scores = np.concatenate([result.scores for result in results])

        # A held-out work faced less text by its author than a questioned text will. Its author gets back that
        # share of the mean lead. A crossing trial is like the case as it is.
        for length in table["length"].unique():
            trials = cls(table, compute_leads(scores)).select(WORK, length)
            if len(trials.table):
                mean_lead = max(weigh_equally(trials.table) @ trials.own_leads, 0)
                scores[trials.table.index, trials.table["author"]] += mean_lead * (
                    trials.table["handicap"] - 1
                )
        return cls(table, compute_leads(scores))

    def select(self, held_out: str, length: int) -> "Trials":
        is_chosen = ((self.table["held_out"] == held_out) & (self.table["length"] == length)).to_numpy()
        return Trials(self.table[is_chosen], self.leads[is_chosen])

    @property
    def own_leads(self) -> np.ndarray:
        return self.leads[np.arange(len(self.leads)), self.table["author"]]

    def measure_accuracy(self, n_candidates: int, *, among_all: bool = False) -> dict[str, float]:
        """Say how often the true author beats the other candidates; or as many rivals, drawn from all authors.

        The interval is Wilson's at 95%, on the number of works, since passages of one work are not independent.
        """
        leads = self.leads if among_all else self.leads[:, :n_candidates]
        own = self.own_leads[:, None]
        n_beaten = (leads < own).sum(axis=1) + ((leads == own).sum(axis=1) - 1) / 2
        is_right = comb(n_beaten, n_candidates - 1) / comb(leads.shape[1] - 1, n_candidates - 1)
        weights = weigh_equally(self.table)
        accuracy = float(weights @ is_right)

        effective_works = 1 / (pd.Series(weights).groupby(self.table["work"].to_numpy()).sum() ** 2).sum()
        z_squared = 1.96**2 / effective_works
        centre = (accuracy + z_squared / 2) / (1 + z_squared)
        margin = np.sqrt(max(0, z_squared * accuracy * (1 - accuracy)) + z_squared**2 / 4) / (1 + z_squared)
        counted = {"works": self.table["work"].nunique(), "passages": len(self.table)}
        return {"accuracy": accuracy, "low": centre - margin, "high": centre + margin} | counted
