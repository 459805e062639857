"""Trials like the case: dated works, or passages as long as the questioned text, dated by a fit that has not seen them."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from ..attribution.representation.passages import make_spans
from .dated_works import LEAST_FOLDS, DatedWorks
from .regression import YearRegression

WHOLE = 0  # in place of a length
LEVEL = 0.9
_MOST_ERROR = 0.75  # of the error of guessing the mean year
_PASSAGES = 400


def _sample_passages(lengths: np.ndarray, length: int, most: int) -> pd.DataFrame:
    """Take up to `most` passages of exactly that length from each text, each in the middle of its share."""
    n_taken = np.minimum(lengths // length, most)
    texts = np.repeat(np.arange(len(lengths)), n_taken)
    turns = np.concatenate([np.arange(number) for number in n_taken])
    middles = (2 * turns + 1) * lengths[texts] // (2 * n_taken[texts])
    return make_spans(texts, middles - length // 2, length)


class Trials(NamedTuple):
    """`table` has each trial's true `year`, its estimate, the mean year of its fit, and its distance from that fit."""

    table: pd.DataFrame
    line: np.ndarray  # slope and intercept, from the regression's output to an estimate

    @property
    def error(self) -> float:
        return _measure_error(self.table["estimate"], self.table["year"])

    @property
    def error_of_guessing(self) -> float:
        return _measure_error(self.table["guess"], self.table["year"])

    @property
    def follows_date(self) -> bool:
        return self.error < _MOST_ERROR * self.error_of_guessing

    @property
    def margin(self) -> float:
        """Half of the interval. The folds are the independent witnesses of the error."""
        return stats.t.ppf((1 + LEVEL) / 2, self.table["fold"].nunique() - 1) * self.error


def _measure_error(estimates: pd.Series, years: pd.Series) -> float:
    return float(np.sqrt(np.square(estimates - years).mean()))


def choose_tested_length(works: DatedWorks, length: int) -> int:
    """A text much shorter than the dated works is tested at the power of two below its length."""
    lengths = works.table["length"]
    tested = 2 ** int(np.log2(length))
    has_enough = works.table["fold"][lengths >= tested].nunique() >= LEAST_FOLDS
    return tested if length < lengths.median() / 2 and has_enough else WHOLE


class CrossValidation:
    def __init__(self, works: DatedWorks) -> None:
        self._works = works
        years = works.table["year"].to_numpy()
        folds = works.table["fold"].to_numpy()
        self._fits = {
            fold: YearRegression().fit(works.roots[folds != fold], years[folds != fold])
            for fold in np.unique(folds)
        }
        self._trials: dict[int, Trials] = {}

    def run(self, length: int) -> Trials:
        if length not in self._trials:
            self._trials[length] = self._run(length)
        return self._trials[length]

    def _run(self, length: int) -> Trials:
        works = self._works
        table = works.table.copy()
        roots = works.roots
        if length != WHOLE:
            spans = _sample_passages(table["length"].to_numpy(), length, max(_PASSAGES // len(table), 1))
            table = table.iloc[spans["text"]].reset_index(drop=True)
            roots = works.measure(works.source, spans)
        outputs, guesses, distances = np.zeros((3, len(table)))
        for fold, rows in table.groupby("fold").indices.items():
            fit = self._fits[fold]
            outputs[rows] = fit.predict(roots[rows])
            guesses[rows] = fit.mean_year
            distances[rows] = fit.measure_distance(roots[rows])
        line = np.array([1.0, 0.0])
        if length != WHOLE:  # a passage lacks most of the rarer words, which shifts and scatters the output
            slope = max(np.cov(outputs, table["year"])[0, 1], 0) / (outputs.var(ddof=1) or 1)
            line = np.array([slope, table["year"].mean() - slope * outputs.mean()])
        return Trials(
            table.assign(estimate=np.polyval(line, outputs), guess=guesses, distance=distances), line
        )
