"""Permutation tests: of the difference between two groups, and of change over time."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, stats

from ..core.checks import whole_number
from ..core.counts import Counts, require_counts
from ..core.metadata import carry, column, meta_of, settings_of, works
from ..delta.clustering import square
from ..exploring.contributions import members


def cosine_test(
    counts: Counts,
    first: Any,
    second: Any,
    *,
    by: Any = "author",
    whole_works: bool = True,
    permutations: int = 9999,
    seed: int = 0,
) -> pd.Series:
    """Do two groups differ more than a random split of their texts? After Nerbonne and Wiersma (2006).

    The distance is 1 - cosine of the groups' pooled counts. `first` and `second` are values of the column
    `by`, or lists of texts. To compare two single works, sample them and pass `whole_works=False`.
    """
    require_counts(counts).require_raw("The cosine test")
    sides = [members(counts.meta, group, by) for group in (first, second)]
    unit = pd.factorize(works(counts.meta) if whole_works else counts.meta.index, sort=True)[0]
    units = [np.unique(unit[side]) for side in sides]
    if np.intersect1d(units[0], units[1]).size or min(map(len, units)) < 2:
        raise ValueError(
            "Each group needs at least two works of its own. To compare single works, cut them with "
            "sl.sample and pass whole_works=False."
        )
    rows = np.flatnonzero(sides[0] | sides[1])
    pooled = (
        sparse.csr_array((np.ones(len(rows)), (unit[rows], rows)), (unit.max() + 1, len(counts)))
        @ counts.matrix
    )
    products = (pooled @ pooled.T).toarray()

    def distance(one: np.ndarray, other: np.ndarray) -> float:
        between, *within = (
            products[np.ix_(a, b)].sum() for a, b in ((one, other), (one, one), (other, other))
        )
        return 1 - between / (np.sqrt(np.prod(within)) or 1)

    n = whole_number("permutations", permutations)
    result = stats.permutation_test(units, distance, n_resamples=n, alternative="greater", rng=seed)
    return carry(
        pd.Series({"distance": result.statistic, "p": result.pvalue}), counts.settings | {"seed": seed}
    )


def drift_test(
    d: pd.DataFrame, when: Any = "year", *, within: Any = None, permutations: int = 999, seed: int = 0
) -> pd.Series:
    """Are texts further apart the more time lies between them? Mantel's test, with Spearman's rho.

    within: a column such as "author". Only pairs that share it count, and dates are shuffled within it.
    Without it every text is taken as independent, so give one text for each author.
    """
    meta = meta_of(d)
    dates = pd.to_numeric(column(meta, when), errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    group = np.zeros(len(d), int) if within is None else pd.factorize(column(meta, within))[0]
    if np.isnan(dates).any() or (group < 0).any():
        raise ValueError(
            f"{meta.index[np.isnan(dates) | (group < 0)][0]!r} has no number for its date, or no group."
        )
    first, second = np.nonzero(np.triu(group[:, None] == group, 1))
    ranks = stats.rankdata(square(d)[first, second])
    if len(ranks) < 3 or not np.ptp(ranks) or not np.ptp(np.abs(dates[first] - dates[second])):
        raise ValueError("Too few pairs of texts that differ in distance and in the time between them.")

    def rho(years: np.ndarray) -> float:
        return np.corrcoef(ranks, stats.rankdata(np.abs(years[first] - years[second])))[0, 1]

    random, observed, as_large = np.random.default_rng(seed), rho(dates), 0
    shuffled, by_group = dates.copy(), np.argsort(group, kind="stable")
    for _ in range(whole_number("permutations", permutations)):
        shuffled[by_group] = dates[np.lexsort((random.random(len(d)), group))]
        as_large += rho(shuffled) >= observed - 1e-12
    result = {"rho": observed, "p": (1 + as_large) / (1 + permutations), "pairs": len(ranks)}
    return carry(pd.Series(result), settings_of(d) | {"seed": seed})
