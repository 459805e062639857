"""A method fitted to the known texts, and cross-validated on them by whole works."""

from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import check_choice
from .calibration import Trials, between
from .inputs import Authors
from .methods import Classifier, Delta, Fold, Method, Vogel
from .passages import NO_LENGTH, Cutter, Rows, evenly, has_lengths, whole
from .ridge import Ridge
from .space import Known
from .views import THREE_VIEWS

PIECE = 1000
MOST_ROWS = 3000  # ridge regression inverts a matrix of this size
# The passage lengths that are tested, and the number of passages wanted at each.
_TESTED = {50: 250, 125: 250, 250: 250, 500: 250, 1000: 200, 2000: 100, 4000: 50, 8000: 40}
_WORTH_A_SECOND_FIT = 0.1  # the share of the known words that the first left unread
_MOST_TESTED_TEXTS = 400
_SPARE_FEATURES = 3  # a method chooses its vocabulary from this many times nMFW
METHODS: dict[str, Method] = {
    "ridge": Ridge("ridge", "kernel ridge regression on pieces of the known texts", THREE_VIEWS, 30_000),
    "delta": Delta("delta", "Cosine Delta to the nearest known work"),
    "centroid": Delta("centroid", "Cosine Delta to each author's mean", centroids=True),
    "vogel": Vogel("vogel", "Vogel's rank test on chi-square distances", ("letters",)),
}


def method_for(method: Any) -> Method:
    if hasattr(method, "fit") and hasattr(method, "predict"):
        return Classifier.of(method)
    return replace(METHODS[check_choice("method (or pass a scikit-learn classifier)", method, METHODS)])


def per_text(values: np.ndarray, windows: Rows) -> np.ndarray:
    return pd.DataFrame(values).groupby(windows.meta["source"].to_numpy(), sort=False).mean().to_numpy()


class Model:
    """Everything here comes from the known texts and the background alone. The candidates are the first authors."""

    def __init__(
        self, given: Authors, method: Method, seed: int, n_jobs: int, most_rows: int = MOST_ROWS
    ) -> None:
        self.given, self.method, self.seed, self.n_jobs = given, method, seed, n_jobs
        self.candidates, self.texts = given.candidates, _in_few_works(given.texts, most_rows // 2)
        self.author_of_work = self.texts.groupby("work")["author"].first().to_numpy()
        is_candidate = self.texts["author"] < len(self.candidates)
        self.piece = int(min(PIECE, self.texts["length"][is_candidate].median()))
        # However large the background, the candidates keep half of the pieces and of the tests.
        self._peers = is_candidate.groupby(is_candidate).transform("size") * is_candidate.nunique()
        self._most_rows = most_rows
        self._drift: tuple[list[int], np.ndarray] | None = None
        self.cutter = Cutter(method.views, given.as_typed, seed)
        numbers = self.texts["work"].to_numpy(), self.texts["author"].to_numpy()
        plan = partial(self._pieces, 0) if method.in_pieces else whole
        self.known = self._known(
            self.cutter.learn(given.data, plan, *numbers, _SPARE_FEATURES * method.n_mfw)
        )

    def _known(self, rows: Rows) -> Known:
        origin = self.texts.loc[rows.meta["source"]].reset_index(drop=True)
        if len(rows) > 1.25 * self._most_rows:  # very many short texts: those of one work are pooled
            turn = origin.groupby("work").cumcount() // -(-len(rows) // self._most_rows)
            pools = origin.groupby([origin["work"], turn])
            rows, origin = rows.summed(pools.ngroup().to_numpy()), pools[["author", "work"]].first()
        return Known(rows, origin["author"].to_numpy(), origin["work"].to_numpy())

    def _pieces(self, deal: int, name: str, total: int) -> list[tuple[int, int]]:
        """A text with more pieces than its share has them dealt in turn to two fits."""
        number = max(1, round(total / self.piece))
        taken, length = min(number, max(1, self._most_rows // self._peers[name])), total // number
        return [((4 * turn + 2 * deal + 1) * number // (4 * taken) * length, length) for turn in range(taken)]

    def learn_the_rest(self) -> None:
        """Two fits on few pieces do better than one on all, in which the longest works would rule."""
        unread = 1 - self.known.rows.meta["length"].sum() / self.texts["length"].sum()
        if isinstance(self.method, Ridge) and unread > _WORTH_A_SECOND_FIT:
            self.method.average_with(self._known(self.cutter.cut(self.given.data, partial(self._pieces, 1))))

    def windows(self, name: str, total: int) -> list[tuple[int, int]]:
        """A questioned text longer than any tested passage is read in windows of the longest tested length."""
        number = max(1, round(total / (self.ladder or [self.piece if self.method.in_pieces else total])[-1]))
        return evenly(total, total // number, number)

    def predict(self, rows: Rows) -> np.ndarray:
        """For the candidates and then the authors of the background."""
        return self._without_drift(self.method.predict(rows), rows.meta["length"])

    def _without_drift(self, scores: np.ndarray, lengths: pd.Series) -> np.ndarray:
        return scores if self._drift is None else scores - between(self._drift[0], lengths) @ self._drift[1]

    def scores(self, windows: Rows) -> np.ndarray:
        return per_text(self.predict(windows), windows)

    @cached_property
    def testable(self) -> np.ndarray:
        """A candidate's work can be held out if its author has another."""
        authors = self.author_of_work
        return (np.bincount(authors)[authors] > 1) & (authors < len(self.candidates))

    @cached_property
    def ladder(self) -> list[int]:
        """The lengths that two authors or more, and two thirds of the average author's works, can supply."""
        longest = self.texts.groupby("work")["length"].max().to_numpy()[self.testable]
        by_author = np.sort(pd.Series(longest).groupby(self.author_of_work[self.testable]).max())
        if len(by_author) < 2:
            return []
        if not has_lengths(self.given.data):
            return [NO_LENGTH]
        weights = 1 / np.bincount(self.author_of_work)[self.author_of_work[self.testable]]
        reach = int(min(np.quantile(longest, 1 / 3, weights=weights, method="inverted_cdf"), by_author[-2]))
        steps = [length for length in _TESTED if length <= reach]
        return steps + [reach] * (not steps or 1.25 * steps[-1] < reach < max(_TESTED))

    def tested_length(self, lengths: Any) -> Any:
        """The next shorter length that was tested, or else the shortest."""
        ladder = self.ladder or [self.piece]
        return np.take(ladder, np.maximum(np.searchsorted(ladder, lengths, side="right") - 1, 0))

    def _folds(self, work_of_test: np.ndarray, strangers: bool) -> list[Fold]:
        authors, (by_work, by_author) = self.author_of_work, self.method.most_folds
        lots = np.random.default_rng(self.seed).random(len(authors))
        turn = np.argsort(np.lexsort((lots, authors)))  # an author's works get consecutive turns
        sets = [(self.testable & (turn % by_work == fold), False) for fold in range(by_work)]
        if strangers and authors.max() > 1:
            sets += [(authors % by_author == fold, True) for fold in range(by_author)]
        folds = (Fold(works, np.flatnonzero(works[work_of_test]), absent) for works, absent in sets)
        return [fold for fold in folds if len(fold.tests)]

    def tests(self, lengths: list[int]) -> Rows:
        """Passages to hold out. Of very many texts, each author's longest few are enough."""
        turn = self.texts.groupby("author")["length"].rank(method="first", ascending=False)
        wanted = (
            turn.groupby(self.texts["author"] < len(self.candidates)).rank(method="first")
            <= _MOST_TESTED_TEXTS
        )

        def plan(name: str, total: int) -> list[tuple[int, int]]:
            numbers = {
                length: wanted[name] * -(-_TESTED.get(length, 200) // self._peers[name]) for length in lengths
            }
            return [
                passage for length, number in numbers.items() for passage in evenly(total, length, number)
            ]

        return self.cutter.cut(self.given.data, plan)

    def fit_and_validate(self, tests: Rows, *, strangers: bool) -> Trials:
        """`strangers`: also hold out whole authors."""
        origin = self.texts.loc[tests.meta["source"]].assign(length=tests.meta["length"].to_numpy())
        folds = self._folds(origin["work"].to_numpy(), strangers)
        results = self.method.fit_and_validate(self.known, tests, folds, self.n_jobs)
        tables = []
        for fold, result in zip(folds, results):
            table = origin.iloc[fold.tests]
            tables.append(table.assign(absent=fold.absent, handicap=result.handicap[table["author"]]))
        scores = np.concatenate([result.scores for result in results])
        trials = Trials(pd.concat(tables, ignore_index=True), scores, len(self.candidates)).at_full_strength()
        if isinstance(self.method, Ridge):
            ladder = sorted(set(origin["length"]))
            self._drift = ladder, trials.drift(ladder, self.piece)
        return replace(trials, scores=self._without_drift(trials.scores, trials.table["length"]))


def _in_few_works(texts: pd.DataFrame, most: int) -> pd.DataFrame:
    """Past `most` works, several by one author are taken for one."""
    if (size := -(-texts["work"].nunique() // most)) == 1:
        return texts
    turn = texts.groupby("author")["work"].rank(method="dense").astype(int) - 1
    few = turn.groupby(texts["author"]).transform("max") < 2 * size
    return texts.assign(work=texts.groupby(["author", turn.where(few, turn // size)]).ngroup())
