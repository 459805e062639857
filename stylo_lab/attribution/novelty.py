"""Is a text unlike every known one? A method that only tells the candidates apart cannot notice that."""

import numpy as np
import pandas as pd

from ..core.sums import sum_by_group
from .passages import Rows
from .space import Known

_COMMON_FEATURES = 200
_USUAL_SHARE = 0.99
_MARGIN = 1.1


class Novelty:
    """Hellinger distance to the nearest candidate, on the commonest features, against that of known passages."""

    def __init__(self, known: Known, tests: Rows, work_of_test: np.ndarray, *, drawn: bool) -> None:
        """`drawn`: the tests are words drawn at random, which vary about as little as real passages twice as long."""
        self.columns = np.argsort(-known.rows.counts[0].sum(axis=0), kind="stable")[:_COMMON_FEATURES]
        by_work, author_of_work = sum_by_group(known.works, self._counts(known.rows)), known.author_of_work()
        self.by_author = sum_by_group(author_of_work, by_work)
        own_work, roots = work_of_test, _roots(self._counts(tests))
        own_author = author_of_work[own_work]
        likeness, other_works = (
            roots @ _roots(self.by_author).T,
            self.by_author[own_author] - by_work[own_work],
        )
        likeness[np.arange(len(roots)), own_author] = (roots * _roots(other_works)).sum(axis=1)
        lengths = tests.meta["length"].to_numpy() * (1 + drawn)
        self.limits = _MARGIN * pd.Series(_distance(likeness)).groupby(lengths).quantile(_USUAL_SHARE)

    def _counts(self, rows: Rows) -> np.ndarray:
        """The counts of the common features, and of all the rest together."""
        common = rows.counts[0][:, self.columns].toarray()
        return np.column_stack([common, np.maximum(rows.totals[:, 0] - common.sum(axis=1), 0)])

    def of(self, windows: Rows) -> np.ndarray:
        """Above 1 for a window that is further from every candidate than known passages of its length are."""
        limits = np.interp(np.log(windows.meta["length"]), np.log(self.limits.index), self.limits)
        return _distance(_roots(self._counts(windows)) @ _roots(self.by_author).T) / np.maximum(limits, 1e-6)


def _roots(counts: np.ndarray) -> np.ndarray:
    return np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))


def _distance(likeness: np.ndarray) -> np.ndarray:
    return np.sqrt(np.maximum(1 - likeness.max(axis=1), 0))
