"""Trials like a case, from the background: a known side and a questioned side, by one author or by two."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from .passages import evenly

Side = list[tuple[str, int, int]]  # passages, as text, start and length
LEAST_AUTHORS = 4
_MOST_FOLDS = 4
_TRIALS = 160
_ENOUGH_AUTHORS = 8  # with fewer who have two works, single works are cut in halves


class Sides(NamedTuple):
    """`table` has the `author` and `fold` of each side, and the `work` that is questioned in its trial."""

    sides: list[Side]
    table: pd.DataFrame


def spread_over(lengths: pd.Series, words: int) -> Side:
    """So many words in all, from the middle of each text in proportion to its length."""
    share = min(1, words / lengths.sum())
    return [(name, *evenly(total, max(1, int(total * share)), 1)[0]) for name, total in lengths.items()]


class Pairings:
    """`texts` has the background's author, work and length. A fold's authors shape nothing that scores them."""

    def __init__(self, texts: pd.DataFrame, seed: int) -> None:
        random, self.texts = np.random.default_rng(seed), texts
        n_works = texts.groupby("author")["work"].nunique()
        if len(n_works) < LEAST_AUTHORS:
            raise ValueError(
                f"A likelihood ratio needs a background by {LEAST_AUTHORS} other people at the very least, and "
                f"this one has {len(n_works)}. Add texts of the same kind; twenty authors with two each is a fair start."
            )
        self.in_halves = (n_works > 1).sum() < min(_ENOUGH_AUTHORS, len(n_works) / 2) or (
            n_works > 1
        ).sum() < LEAST_AUTHORS
        authors = n_works.sample(frac=1, random_state=random).sort_values(key=lambda n: n == 1, kind="stable")
        tried = authors[(authors > 1) | self.in_halves][:_TRIALS]
        self.n_folds = min(_MOST_FOLDS, len(tried) // 2)
        self.fold_of = pd.Series(np.arange(len(tried)) % self.n_folds, tried.index)
        each = _TRIALS // len(tried)
        own = texts[texts["author"].isin(tried.index)].sort_values("length", ascending=False, kind="stable")
        asked = own.drop_duplicates("work").sample(frac=1, random_state=random).groupby("author").head(each)
        self.asked = asked.assign(
            fold=asked["author"].map(self.fold_of),
            halved=asked["author"].map(n_works) == 1,
            passages=(each // asked["author"].map(n_works)).clip(lower=1),
        )
        self._by_author = dict(list(own.groupby("author")))

    def known(self, words: int) -> Sides:
        """For each questioned work, its author's longest other texts, up to so many words."""
        sides = []
        for name, trial in self.asked.iterrows():
            own = self._by_author[trial["author"]]
            others = own["length"][own["work"] != trial["work"]]
            if trial["halved"]:
                sides.append([(name, 0, max(1, min(words, trial["length"] // 2)))])
            else:
                sides.append(spread_over(others[others.cumsum() - others < words], words))
        return Sides(sides, self.asked.reset_index(drop=True))

    def questioned(self, words: int) -> Sides:
        sides, rows = [], []
        for row, (name, trial) in enumerate(self.asked.iterrows()):
            first = trial["length"] // 2 * trial["halved"]
            for start, length in evenly(
                trial["length"] - first, min(words, trial["length"] - first), trial["passages"]
            ):
                sides.append([(name, first + start, length)])
                rows.append(row)
        return Sides(sides, self.asked.iloc[rows].reset_index(drop=True))
