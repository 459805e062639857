"""Is a text unlike every known one? A method that only tells the candidates apart cannot notice that."""

import numpy as np
import pandas as pd

from ..core.counts import Counts
from ..core.sums import sum_by

_COMMON_FEATURES = 200
_USUAL_SHARE = 0.99
_MARGIN = 1.1


class Novelty:
    """Hellinger distance to the nearest candidate, on the commonest features, against that of known passages."""

    def __init__(self, rows: Counts, tests: Counts, texts: pd.DataFrame, author_of_work: np.ndarray) -> None:
        self.columns = np.argsort(-rows.matrix.sum(axis=0), kind="stable")[:_COMMON_FEATURES]
        work = texts["work"][rows.meta["source"]].to_numpy()
        by_work = sum_by(work, self._counts(rows))
        self.by_author = sum_by(author_of_work, by_work)
        own_work = texts["work"][tests.meta["source"]].to_numpy()
        own_author = author_of_work[own_work]
        roots, others = _roots(self._counts(tests)), self.by_author[own_author] - by_work[own_work]
        likeness = roots @ _roots(self.by_author).T
        likeness[np.arange(len(roots)), own_author] = (roots * _roots(others)).sum(
            axis=1
        )  # without its own work
        distances = pd.Series(_distance(likeness))
        self.limits = _MARGIN * distances.groupby(tests.meta["length"].to_numpy()).quantile(_USUAL_SHARE)

    def _counts(self, rows: Counts) -> np.ndarray:
        """The counts of the common features, and of all the rest together."""
        common = rows.matrix[:, self.columns].toarray()
        return np.column_stack([common, rows.require_raw("Attribution") - common.sum(axis=1)])

    def of(self, windows: Counts) -> np.ndarray:
        """Above 1 for a window that is further from every candidate than known passages of its length are."""
        limits = np.interp(np.log(windows.meta["length"]), np.log(self.limits.index), self.limits)
        return _distance(_roots(self._counts(windows)) @ _roots(self.by_author).T) / np.maximum(limits, 1e-6)


def _roots(counts: np.ndarray) -> np.ndarray:
    return np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))


def _distance(likeness: np.ndarray) -> np.ndarray:
    return np.sqrt(np.maximum(1 - likeness.max(axis=1), 0))
