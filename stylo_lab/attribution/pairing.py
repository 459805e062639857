"""Trials like a case of one suspect, from the background: a known side and a questioned one, by one author or two.

A *side* is a few pieces, given by their row numbers. A text or a suspect with more pieces than the trials' sides
is cut into several, so that the case and its trials always have the same sizes.
"""

import numpy as np
import pandas as pd

from .calibration import Curve, compute_cllr, find_bound
from .trials import weigh_equally

LEAST_AUTHORS = 4
KNOWN = "known"
QUESTIONED = "questioned"
_LARGEST_SIDE = 4  # pieces
_N_FOLDS = 6
_N_TRIALS = 160  # of one author
_MOST_WORKS_TRIED = 4  # of each author
_ENOUGH_AUTHORS = 8  # with fewer who have two works, single works are cut in halves
_HALVES_COUNT = 0.6  # two halves of a work are more alike than two works, so their lead counts for this share


def needs_halves(texts: pd.DataFrame) -> bool:
    has_two_works = texts.groupby("author")["work"].nunique() > 1
    return has_two_works.sum() < max(LEAST_AUTHORS, min(_ENOUGH_AUTHORS, len(has_two_works) / 2))


def split_authors(authors: np.ndarray, works: np.ndarray, order: np.ndarray, in_halves: bool) -> pd.DataFrame:
    """Hold out some works of each author in turn. Returns their author, work and fold, and the pieces of both sides.

    `order` lists the authors so that those of one kind stand together. A fold is a run of them, so a trial of two
    authors sets rivals of the same kind against each other.
    """
    splits_by_author: dict[int, list[tuple]] = {}
    for author in order:
        rows = np.flatnonzero(authors == author)
        own_works = pd.unique(works[rows])
        if len(own_works) > 1:
            splits_by_author[author] = [
                (work, rows[works[rows] != work], rows[works[rows] == work], False) for work in own_works
            ]
        elif in_halves and len(rows) > 1:
            splits_by_author[author] = [(own_works[0], *np.array_split(rows, 2), True)]
    if len(splits_by_author) < LEAST_AUTHORS:
        raise ValueError(
            "The background's texts are too short to be tried against each other. Add longer ones."
        )
    tried = _take_evenly(np.array(list(splits_by_author)), _N_TRIALS)
    n_folds = min(_N_FOLDS, len(tried) // 2)
    most_each = min(_N_TRIALS // len(tried), _MOST_WORKS_TRIED)
    rows_of_table = []
    for turn, author in enumerate(tried):
        fold = turn * n_folds // len(tried)
        rows_of_table += [(author, fold, *split) for split in splits_by_author[author][:most_each]]
    return pd.DataFrame(rows_of_table, columns=["author", "fold", "work", KNOWN, QUESTIONED, "halved"])


def _take_evenly(rows: np.ndarray, number: int) -> np.ndarray:
    number = min(number, len(rows))
    return rows[(2 * np.arange(number) + 1) * len(rows) // (2 * number)]


def choose_side_size(splits: pd.DataFrame, role: str, words: int, piece_length: int) -> int:
    """Return the words in a side: a piece times a power of 2, and no more than half the trials can supply."""
    available = min(_LARGEST_SIDE, 2 ** int(np.log2(splits[role].map(len).median())))
    wanted = 2.0 ** round(np.log2(words / piece_length))
    return max(int(piece_length * min(wanted, available)), 1)


def make_trial_sides(splits: pd.DataFrame, role: str, n_pieces: int) -> tuple[pd.DataFrame, list[np.ndarray]]:
    """Return the sides of the trials, and each one's row of `splits`. A long questioned work gives several."""
    sides = []
    origins = []
    for split, rows in splits[role].items():
        own = [_take_evenly(rows, n_pieces)]
        if role == QUESTIONED:
            runs = np.array_split(rows, max(len(rows) // n_pieces, 1))
            own = [
                runs[run][:n_pieces] for run in _take_evenly(np.arange(len(runs)), _N_TRIALS // len(splits))
            ]
        sides += own
        origins += [split] * len(own)
    return splits.loc[origins, ["author", "fold", "work", "halved"]], sides


def cut_into_sides(rows: np.ndarray, role: str, n_pieces: int) -> list[np.ndarray]:
    """Cut a case's pieces as those of the trials are: a questioned side is a run, and a known one is spread out."""
    n_sides = max(round(len(rows) / n_pieces), 1)
    if role == QUESTIONED:
        return np.array_split(rows, n_sides)
    return [rows[turn::n_sides] for turn in range(n_sides)]


def _weigh(trials: pd.DataFrame) -> np.ndarray:
    weights = np.zeros(len(trials))
    for rows in trials.groupby("same").indices.values():
        weights[rows] = weigh_equally(trials.iloc[rows])
    return weights


def _fit_curve(scores: np.ndarray, trials: pd.DataFrame) -> Curve:
    return Curve(scores, trials["same"].to_numpy(), _weigh(trials), trials["work"].nunique())


class PairCalibration:
    """The curve for one pair of sizes, its bounds, and how well it did on folds that it was not fitted to.

    `trials` has `same`, `halved`, and the questioned side's author, work and fold.
    """

    def __init__(self, scores: np.ndarray, trials: pd.DataFrame) -> None:
        is_same = trials["same"].to_numpy()
        is_halved = is_same & trials["halved"].to_numpy()
        if is_halved.any():
            lead = scores[is_halved].mean(axis=0) - scores[~is_same].mean(axis=0)
            scores = scores - np.outer(is_halved, (1 - _HALVES_COUNT) * np.maximum(lead, 0))
        self.curve = _fit_curve(scores, trials)
        log_ratios = np.zeros(len(trials))
        for fold in trials["fold"].unique():
            is_out = (trials["fold"] == fold).to_numpy()
            log_ratios[is_out] = _fit_curve(scores[~is_out], trials[~is_out]).predict(scores[is_out])

        weights = _weigh(trials)
        n_works = trials["work"].nunique()
        self.lowest = -find_bound(-log_ratios, ~is_same, weights, n_works)
        self.highest = find_bound(log_ratios, is_same, weights, n_works)
        log_ratios = log_ratios.clip(self.lowest, self.highest)
        self.trials = trials[["same"]].assign(log10_lr=log_ratios, weight=weights)
        self.cllr = compute_cllr(log_ratios, is_same, weights)
