"""Vogel's test: are a text's distances to one category smaller than those to the rest? The tests hold it to SciPy."""

from functools import lru_cache

import numpy as np
from scipy.special import binom, chdtrc, ndtr

from ..core.sums import sum_by

_VALUES_AT_ONCE = 10**6
_EXACT_UP_TO = 8  # texts on the smaller side, as in SciPy


@lru_cache(maxsize=64)
def _exact(few: int, many: int) -> np.ndarray:
    """The chance of each U or less. The ways to reach U are the coefficients of a Gaussian binomial."""
    ways = np.zeros(few * many // 2 + 1)  # the upper half is the mirror image, and would lose digits
    ways[0] = 1
    for size in range(1, few + 1):
        ways[many + size :] -= ways[: max(len(ways) - many - size, 0)].copy()
        for first in range(size):
            ways[first::size] = ways[first::size].cumsum()
    chances = ways / binom(few + many, few)
    below = chances.cumsum()
    return np.append(below, (1 - below + chances)[: few * many + 1 - len(ways)][::-1])


class Ranks:
    """Each text's distances are ranked once, among those that are `allowed`, for any categories and shuffles."""

    def __init__(self, distances: np.ndarray, allowed: np.ndarray) -> None:
        self.sizes, self.ties = allowed.sum(axis=1)[:, None], np.zeros((len(distances), 1))
        self._ranks, places = np.zeros(distances.shape[::-1]), np.arange(distances.shape[1])
        self._barred = np.nonzero(~allowed)
        for first in range(0, len(distances), step := _VALUES_AT_ONCE // len(places) + 1):
            rows = slice(first, first + step)
            values = np.where(allowed[rows], distances[rows], np.nan)  # these sort last, and tie with nothing
            order = np.argsort(values, axis=1)
            opens = np.diff(np.take_along_axis(values, order, 1), prepend=np.nan, append=np.nan) != 0
            low = np.maximum.accumulate(places * opens[:, :-1], axis=1)
            high = np.minimum.accumulate(np.where(opens[:, :0:-1], places[::-1], len(places)), axis=1)[
                :, ::-1
            ]
            self.ties[rows, 0] = ((high - low + 1.0) ** 2 - 1).sum(axis=1)
            np.put_along_axis(values, order, (low + high) / 2 + 1, 1)
            self._ranks[:, rows] = (values * allowed[rows]).T

    def _by_category(self, labels: np.ndarray, n_categories: int) -> tuple[np.ndarray, np.ndarray]:
        """For each text and category, the number of distances and the sum of their ranks."""
        sums = np.zeros((len(self.sizes), n_categories))
        sums[:, : labels.max() + 1] = sum_by(labels, self._ranks).T
        barred = np.bincount(self._barred[0] * n_categories + labels[self._barred[1]], minlength=sums.size)
        return np.bincount(labels, minlength=n_categories) - barred.reshape(sums.shape), sums

    def mann_whitney(self, labels: np.ndarray, n_categories: int, *, exact: bool = True) -> np.ndarray:
        """One-sided p-values, texts by categories. A small sample without ties gets the exact one."""
        (inside, sums), n = self._by_category(labels, n_categories), self.sizes
        outside, u = n - inside, sums - inside * (inside + 1) / 2
        with np.errstate(divide="ignore", invalid="ignore"):
            spread = np.sqrt(inside * outside / 12 * (n + 1 - self.ties / (n * (n - 1))))
            p = np.where(spread > 0, ndtr((u - inside * outside / 2 + 0.5) / spread), 1)
        few = np.minimum(inside, outside)
        shapes = np.where(exact & (few > 0) & (few <= _EXACT_UP_TO) & (self.ties == 0), n * 10 + few, 0)
        for shape in np.unique(shapes[shapes > 0]).tolist():
            p[shapes == shape] = _exact(shape % 10, shape // 10 - shape % 10)[u[shapes == shape].astype(int)]
        return p

    def kruskal(self, labels: np.ndarray, n_categories: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each text the nearest category (-1 if nothing can be tested), H and p."""
        (inside, sums), n = self._by_category(labels, n_categories), self.sizes[:, 0].astype(float)
        groups = np.count_nonzero(inside, axis=1)
        with np.errstate(divide="ignore", invalid="ignore"):
            means, untied = np.where(inside > 0, sums / inside, np.inf), 1 - self.ties[:, 0] / (n**3 - n)
            departures = np.where(inside > 0, inside * (means - (n[:, None] + 1) / 2) ** 2, 0).sum(axis=1)
            testable = (groups > 1) & (untied > 0)
            h = np.where(testable, 12 * departures / (n * (n + 1) * untied), 0)
        return np.where(testable, means.argmin(axis=1), -1), h, np.where(testable, chdtrc(groups - 1, h), 1)
