"""All that is learned before a questioned text is read."""

from dataclasses import replace
from functools import cached_property

from ..core.counts import Counts
from .calibration import Calibration, Trials
from .hands import Habits
from .inputs import Authors
from .methods import Method
from .model import Model
from .novelty import Novelty
from .passages import has_lengths

_ROWS_WITH_BACKGROUND = 2400


class Fitted:
    """`model` chooses among the candidates. `wider` also knows the background, and says if it is any of them.

    One model for both would spend itself on what the candidates share against a distant background, and would
    give that to the one with the most text.
    """

    def __init__(self, given: Authors, method: Method, seed: int, n_jobs: int) -> None:
        self.given = given
        self.trials: Trials | None = None
        self.calibration: Calibration | None = None
        self.model = self.wider = Model(given.without_background(), method, seed, n_jobs)
        if self.model.ladder:
            self._validate(method, seed, n_jobs)
        else:
            method.fit(self.model.known)
        self.model.learn_the_rest()

    def _validate(self, method: Method, seed: int, n_jobs: int) -> None:
        model, alone = self.model, not self.given.background_authors
        tests = model.tests(model.ladder)
        self.trials = wider_trials = model.fit_and_validate(tests, strangers=alone)
        drawn = isinstance(self.given.data, Counts) and has_lengths(self.given.data)
        self.novelty = Novelty(
            model.known, tests, model.texts["work"][tests.meta["source"]].to_numpy(), drawn=drawn
        )
        if not alone:
            self.wider = Model(self.given, replace(method), seed, n_jobs, _ROWS_WITH_BACKGROUND)
            wider_trials = self.wider.fit_and_validate(self.wider.tests(model.ladder), strangers=True)
        self.calibration = Calibration(self.trials, wider_trials, model.ladder)
        self.doubt, self._wider_trials = self.calibration.doubt, wider_trials

    @cached_property
    def habits(self) -> Habits:
        if self.calibration is None:
            raise ValueError(
                "Finding handovers needs two candidates with two known works each, to learn how much an author "
                "varies. With fewer, result.rolling shows the scores along the text."
            )
        return Habits(self._wider_trials, self.model.ladder)
