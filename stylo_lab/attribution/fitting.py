"""All that is learned before a questioned text is read."""

from dataclasses import replace

from .calibration import Calibration, Trials
from .inputs import Authors
from .methods import Method
from .model import Model
from .novelty import Novelty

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
        if not self.model.ladder:
            method.fit(self.model.known)
            return
        tests = self.model.tests(self.model.ladder)
        self.trials = wider_trials = self.model.fit_and_validate(tests)
        self.novelty = Novelty(
            self.model.known, tests, self.model.texts["work"][tests.meta["source"]].to_numpy()
        )
        if given.background_authors:
            self.wider = Model(given, replace(method), seed, n_jobs, _ROWS_WITH_BACKGROUND)
            wider_trials = self.wider.fit_and_validate(self.wider.tests(self.model.ladder))
        self.calibration = Calibration(self.trials, wider_trials, self.model.ladder)
