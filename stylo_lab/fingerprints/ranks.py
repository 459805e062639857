"""Rank tests for every text and category at once, from one ranking. The tests hold them to SciPy."""

from functools import lru_cache

import numpy as np
from scipy.special import binom, chdtrc, ndtr

from ..core.parallel import make_chunks
from ..core.sums import sum_by_group

_VALUES_AT_ONCE = 10**6
_EXACT_UP_TO = 8  # texts on the smaller side, as in SciPy


@lru_cache(maxsize=64)
def _tabulate_exact_p(few: int, many: int) -> np.ndarray:
    """Return the chance of each U or less. The ways to reach U are the coefficients of a Gaussian binomial."""
    ways = np.zeros(few * many // 2 + 1)  # the upper half is the mirror image, and would lose digits
    ways[0] = 1
    for size in range(1, few + 1):
        ways[many + size :] -= ways[: max(len(ways) - many - size, 0)].copy()
        for first in range(size):
            ways[first::size] = ways[first::size].cumsum()
    chances = ways / binom(few + many, few)
    lower_half = chances.cumsum()
    upper_half = (1 - lower_half + chances)[: few * many + 1 - len(ways)][::-1]
    return np.append(lower_half, upper_half)


def _rank_rows(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the mid-ranks within each row, and its tie term: the sum of t³ - t over runs of t equal values.

    NaN sorts last, and ties with nothing.
    """
    places = np.arange(values.shape[1])
    order = np.argsort(values, axis=1)
    is_edge = np.diff(np.take_along_axis(values, order, 1), prepend=np.nan, append=np.nan) != 0
    run_starts = np.maximum.accumulate(np.where(is_edge[:, :-1], places, 0), axis=1)
    run_ends = np.where(is_edge[:, 1:], places, len(places))
    run_ends = np.minimum.accumulate(run_ends[:, ::-1], axis=1)[:, ::-1]
    ranks = np.empty(values.shape)
    np.put_along_axis(ranks, order, (run_starts + run_ends) / 2 + 1, 1)
    run_lengths = run_ends - run_starts + 1.0
    return ranks, (run_lengths**2 - 1).sum(axis=1)


class Ranks:
    """Each text's distances (a row), ranked once among those that are allowed, for any categories and shuffles."""

    def __init__(self, distances: np.ndarray, is_allowed: np.ndarray) -> None:
        self._n_allowed = is_allowed.sum(axis=1)
        self._barred = np.nonzero(~is_allowed)
        self._ties = np.zeros(len(distances))
        self._ranks = np.zeros(distances.shape[::-1])  # (columns, texts), which sums quickest by category
        for rows in make_chunks(len(distances), _VALUES_AT_ONCE // distances.shape[1]):
            ranks, self._ties[rows] = _rank_rows(np.where(is_allowed[rows], distances[rows], np.nan))
            self._ranks[:, rows] = (ranks * is_allowed[rows]).T

    def _sum_by_category(self, categories: np.ndarray, n_categories: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the number of distances and the sum of their ranks. Both are (texts, categories)."""
        rank_sums = np.zeros((len(self._ties), n_categories))
        rank_sums[:, : categories.max() + 1] = sum_by_group(categories, self._ranks).T
        barred_texts, barred_columns = self._barred
        cells = barred_texts * n_categories + categories[barred_columns]
        n_barred = np.bincount(cells, minlength=rank_sums.size).reshape(rank_sums.shape)
        return np.bincount(categories, minlength=n_categories) - n_barred, rank_sums

    def test_mann_whitney(
        self, categories: np.ndarray, n_categories: int, *, exact: bool = True
    ) -> np.ndarray:
        """Return one-sided p-values (texts, categories). A small sample without ties gets the exact one."""
        inside, rank_sums = self._sum_by_category(categories, n_categories)
        n = self._n_allowed[:, None]
        ties = self._ties[:, None]
        outside = n - inside
        u = rank_sums - inside * (inside + 1) / 2
        with np.errstate(divide="ignore", invalid="ignore"):
            deviation = np.sqrt(inside * outside / 12 * (n + 1 - ties / (n * (n - 1))))
            z = (u - inside * outside / 2 + 0.5) / deviation
        p = np.where(deviation > 0, ndtr(z), 1)

        few = np.minimum(inside, outside)
        is_exact = exact & (few > 0) & (few <= _EXACT_UP_TO) & (ties == 0)
        sample_sizes = np.where(is_exact, (n - few) * (_EXACT_UP_TO + 1) + few, 0)  # both in one number
        for sizes in np.unique(sample_sizes[is_exact]).tolist():
            n_many, n_few = divmod(sizes, _EXACT_UP_TO + 1)
            cells = sample_sizes == sizes
            p[cells] = _tabulate_exact_p(n_few, n_many)[u[cells].astype(int)]
        return p

    def test_kruskal(
        self, categories: np.ndarray, n_categories: int
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return for each text the nearest category (-1 if nothing can be tested), H and p."""
        inside, rank_sums = self._sum_by_category(categories, n_categories)
        n = self._n_allowed.astype(float)
        n_groups = np.count_nonzero(inside, axis=1)
        with np.errstate(divide="ignore", invalid="ignore"):
            mean_ranks = np.where(inside > 0, rank_sums / inside, np.inf)
            departures = np.where(inside > 0, inside * (mean_ranks - (n[:, None] + 1) / 2) ** 2, 0)
            tie_correction = 1 - self._ties / (n**3 - n)
            h = 12 * departures.sum(axis=1) / (n * (n + 1) * tie_correction)
        is_testable = (n_groups > 1) & (tie_correction > 0)
        h = np.where(is_testable, h, 0)
        nearest = np.where(is_testable, mean_ranks.argmin(axis=1), -1)
        return nearest, h, np.where(is_testable, chdtrc(n_groups - 1, h), 1)
