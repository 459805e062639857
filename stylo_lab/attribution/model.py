"""A method fitted to the known texts, and cross-validated on them by whole works."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from ..core.corpus import Corpus
from ..core.counts import Counts
from ..core.independence import works
from ..core.parallel import each
from . import passages
from .calibration import Trials
from .inputs import KnownTexts
from .methods import Known, Method, Scorer
from .novelty import Novelty

PIECE = 1000
_MOST_PIECES = 5000
# The passage lengths that are tested, and the number of passages wanted at each.
_TESTED = {50: 400, 125: 400, 250: 400, 500: 400, 1000: 400, 2000: 300, 4000: 150, 16_000: 50}
_WORK_FOLDS = 6
_AUTHOR_FOLDS = 3
_SPARE_FEATURES = 5  # each fold chooses its vocabulary from this many times nMFW


def per_text(values: np.ndarray, windows: Counts) -> np.ndarray:
    return pd.DataFrame(values).groupby(windows.meta["source"].to_numpy(), sort=False).mean().to_numpy()


class Model:
    """Everything here comes from the known texts alone."""

    def __init__(
        self, known: Corpus | Counts, authors: pd.Series, method: Method, seed: int, n_jobs: int
    ) -> None:
        self.known, self.method, self.seed, self.n_jobs = known, method, seed, n_jobs
        self.authors = authors
        numbers, self.candidates = pd.factorize(authors, sort=True)
        self.texts = pd.DataFrame({"author": numbers, "length": passages.lengths(known)}, known.meta.index)
        # Two authors may each have a work called "Poems".
        self.texts["work"] = self.texts.groupby([numbers, works(known.meta)]).ngroup()
        self.author_of_work = self.texts.groupby("work")["author"].first().to_numpy()
        self.piece = int(min(PIECE, self.texts["length"].median()))
        rows = passages.cut(known, self._pieces if method.in_pieces else passages.whole, method.kind, seed)
        commonest = rows.ngrams[: _SPARE_FEATURES * method.n_mfw]
        self.rows = rows.aligned(commonest[np.argsort(commonest.spelling_ranks())])
        self.usual_rates = self.rows.matrix.sum(axis=0) / rows.require_raw("Attribution").sum()

    def _pieces(self, name: str, total: int) -> list[tuple[int, int]]:
        number = max(1, round(total / self.piece))
        return passages.evenly(total, total // number, min(number, max(1, _MOST_PIECES // len(self.texts))))

    def _tested(self, name: str, total: int) -> list[tuple[int, int]]:
        plans = (
            passages.evenly(total, length, -(-_TESTED.get(length, 300) // len(self.texts)))
            for length in self.ladder
        )
        return [passage for plan in plans for passage in plan]

    def cut(self, data: Corpus | Counts, plan: passages.Plan) -> Counts:
        return passages.cut(data, plan, self.method.kind, self.seed).aligned(self.rows.ngrams)

    def windows(self, name: str, total: int) -> list[tuple[int, int]]:
        """A questioned text longer than any tested passage is read in windows of the longest tested length."""
        number = max(1, round(total / (self.ladder or [self.piece if self.method.in_pieces else total])[-1]))
        return passages.evenly(total, total // number, number)

    def mean_scores(self, score: Scorer, windows: Counts) -> np.ndarray:
        return per_text(score(windows.matrix, windows.require_raw("Attribution")), windows)

    def training(self, kept_works: np.ndarray | None = None) -> Known:
        origin = self.texts.loc[self.rows.meta["source"]]
        rows = np.arange(len(origin)) if kept_works is None else np.flatnonzero(kept_works[origin["work"]])
        authors, work = (
            np.unique(origin[name].iloc[rows], return_inverse=True)[1] for name in ("author", "work")
        )
        return Known(self.rows.matrix[rows], self.rows.require_raw("Attribution")[rows], authors, work)

    def fit(self, kept_works: np.ndarray | None = None, n_mfw: int | None = None) -> Scorer:
        """Vocabulary, scaling and weights are all learned anew from the kept works."""
        return self.method.learn(self.training(kept_works), n_mfw or self.method.n_mfw)

    @cached_property
    def score(self) -> Scorer:
        return self.fit()

    def rebuilt(self, method: Method) -> "Model":
        return Model(self.known, self.authors, method, self.seed, self.n_jobs)

    @cached_property
    def testable(self) -> np.ndarray:
        """A work can be held out if its author has another."""
        return np.bincount(self.author_of_work)[self.author_of_work] > 1

    @cached_property
    def ladder(self) -> list[int]:
        """The lengths that two authors or more, and two thirds of the average author's works, can supply."""
        longest = self.texts.groupby("work")["length"].max().to_numpy()[self.testable]
        by_author = np.sort(pd.Series(longest).groupby(self.author_of_work[self.testable]).max())
        if len(by_author) < 2:
            return []
        weights = 1 / np.bincount(self.author_of_work)[self.author_of_work[self.testable]]
        reach = int(min(np.quantile(longest, 1 / 3, weights=weights, method="inverted_cdf"), by_author[-2]))
        return [length for length in _TESTED if length <= reach] or [reach]

    def _folds(self) -> list[tuple[np.ndarray, bool]]:
        """The works that each fold holds out, and whether their authors go with them."""
        lots = np.random.default_rng(self.seed).random(len(self.author_of_work))
        turn = np.argsort(np.lexsort((lots, self.author_of_work)))  # an author's works get consecutive turns
        folds = [(self.testable & (turn % _WORK_FOLDS == fold), False) for fold in range(_WORK_FOLDS)]
        if len(self.candidates) > 2:
            folds += [(self.author_of_work % _AUTHOR_FOLDS == fold, True) for fold in range(_AUTHOR_FOLDS)]
        return [fold for fold in folds if fold[0].any()]

    def _run_fold(
        self, tests: Counts, n_mfw: int | None, fold: tuple[np.ndarray, bool]
    ) -> tuple[np.ndarray, np.ndarray]:
        held_out = fold[0]
        rows = np.flatnonzero(held_out[self.texts["work"][tests.meta["source"]]])
        scores = np.full((len(rows), len(self.candidates)), np.nan)
        if len(rows):
            present = np.unique(self.author_of_work[~held_out])
            scores[:, present] = self.fit(~held_out, n_mfw)(
                tests.matrix[rows], tests.require_raw("Attribution")[rows]
            )
        return rows, scores

    def _trials(
        self, tests: Counts, folds: list[tuple[np.ndarray, bool]], n_mfw: int | None = None
    ) -> Trials:
        results = list(each(partial(self._run_fold, tests, n_mfw), folds, "Cross-validating", self.n_jobs))
        rows = np.concatenate([rows for rows, _ in results])
        table = self.texts.loc[tests.meta["source"].iloc[rows], ["author", "work"]].reset_index(drop=True)
        table["length"] = tests.meta["length"].to_numpy()[rows]
        table["absent"] = np.repeat([absent for _, absent in folds], [len(rows) for rows, _ in results])
        table["author's works"] = np.bincount(self.author_of_work)[table["author"]]
        return Trials(table, np.concatenate([scores for _, scores in results]))

    @cached_property
    def tests(self) -> Counts:
        return self.cut(self.known, self._tested)

    @cached_property
    def known_texts(self) -> KnownTexts:
        return KnownTexts(self.known)

    @cached_property
    def novelty(self) -> Novelty:
        return Novelty(self.rows, self.tests, self.texts, self.author_of_work)

    def cross_validate(self) -> Trials | None:
        if not self.ladder:
            return None
        trials = self._trials(self.tests, self._folds())
        return trials.evened() if self.method.in_pieces else trials

    def head_starts(self, n_mfw: int) -> np.ndarray:
        """What `Trials.evened` would take off, for another nMFW, from the pieces that are counted already."""
        if not (self.ladder and self.method.in_pieces):
            return np.zeros(len(self.candidates))
        pieces = replace(self.rows, meta=self.rows.meta.assign(length=self.piece))
        return (
            self._trials(pieces, [fold for fold in self._folds() if not fold[1]], n_mfw)
            .evened()
            .head_starts[self.piece]
        )
