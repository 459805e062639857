"""Permutation tests: of the difference between two groups, and of change over time."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ..core.checks import whole_number
from ..core.counts import Counts, described, require_counts
from ..core.independence import copies, labels_that_count, works
from ..core.metadata import column, members
from ..core.parallel import each
from ..core.recording import note, recorded
from ..core.results import meta_of
from ..core.sums import sum_by
from ..delta.clustering import square


@recorded
def cosine_test(
    counts: Counts,
    first: Any,
    second: Any,
    *,
    by: Any = "author",
    whole_works: bool = True,
    permutations: int = 9999,
    seed: int = 0,
    meta: pd.DataFrame | None = None,
) -> pd.Series:
    """Test whether two groups differ more than a random split of their works does.

    Parameters
    ----------
    counts : Counts
        The table, from `sl.count`, `sl.load_counts` or `sl.read_table`.
    first, second : value or list of names
        Each a value of the column `by`, or a list of texts.
    by : str or labels
        The metadata column that holds the authors, or a label for each text.
    whole_works : bool
        Shuffle whole works. To compare two single works, cut them with `sl.sample` and pass False.
    permutations : int
        How many random splits to try. With few works, all splits are tried.
    seed : int
        Sets the random draws, so that a run can be repeated.
    meta : DataFrame, optional
        Metadata to use in place of the texts' own.

    Returns
    -------
    Series
        The `distance`, which is 1 - cosine of the groups' pooled counts, and its `p`.

    References
    ----------
    Nerbonne and Wiersma (2006), A measure of aggregate syntactic distance.

    Examples
    --------
    >>> sl.cosine_test(sl.load_counts("federalist-letter2"), "Hamilton", "Jay")["p"] < 0.05
    True
    """
    require_counts(counts).require_raw("The cosine test")
    counts = described(counts, meta)
    sides = [
        members(counts.meta, group, by) & copies(counts.meta).isna().to_numpy() for group in (first, second)
    ]
    unit = pd.factorize(works(counts.meta) if whole_works else counts.meta.index, sort=True)[0]
    units = [np.unique(unit[side]) for side in sides]
    if np.intersect1d(units[0], units[1]).size or min(map(len, units)) < 2:
        raise ValueError(
            "Each group needs at least two works of its own. To compare single works, cut them with "
            "sl.sample and pass whole_works=False."
        )
    rows = np.flatnonzero(sides[0] | sides[1])
    pooled = sum_by(unit[rows], counts.matrix, rows=rows).astype(float)
    products = (pooled @ pooled.T).toarray()

    def distance(one: np.ndarray, other: np.ndarray) -> float:
        between, *within = (
            products[np.ix_(a, b)].sum() for a, b in ((one, other), (one, one), (other, other))
        )
        return 1 - between / (np.sqrt(np.prod(within)) or 1)

    n = whole_number("permutations", permutations)
    result = stats.permutation_test(units, distance, n_resamples=n, alternative="greater", rng=seed)
    note(seed=seed)
    return pd.Series({"distance": result.statistic, "p": result.pvalue})


@recorded
def drift_test(
    d: pd.DataFrame,
    when: Any = "year",
    *,
    within: Any = None,
    permutations: int = 999,
    seed: int = 0,
    meta: pd.DataFrame | None = None,
) -> pd.Series:
    """Test whether texts are further apart the more time lies between them.

    Parameters
    ----------
    d : DataFrame
        Distances, from `sl.distances`.
    when : str or numbers
        The metadata column that holds the dates as numbers, or a number for each text.
    within : str or labels, optional
        A column such as "author". Only pairs that share it count, and dates are shuffled within it. Without
        it every text is taken as independent, so give one text for each author.
    permutations : int
        How often the dates are shuffled.
    seed : int
        Sets the random draws, so that a run can be repeated.
    meta : DataFrame, optional
        Metadata by text name, in place of what came with the input. A table that was made elsewhere, or put
        together from several, needs it.

    Returns
    -------
    Series
        Spearman's `rho` between distance and time, its `p`, and the number of `pairs`.

    References
    ----------
    Mantel (1967), The detection of disease clustering and a generalized regression approach.

    Examples
    --------
    >>> sl.drift_test(sl.distances(sl.load_counts("speeches")), within="author")["rho"] > 0
    True
    """
    meta = meta_of(d, meta, by=within if isinstance(within, str) else when)
    dates = pd.to_numeric(column(meta, when), errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    if np.isnan(dates).any():
        raise ValueError(f"{meta.index[np.isnan(dates)][0]!r} has no number for its date.")
    labels = (
        pd.Series(0, meta.index).mask(copies(meta).notna())
        if within is None
        else labels_that_count(meta, within)
    )
    # The pieces of a work that share a date are one witness, at their mean distance from the others.
    units = pd.DataFrame({"group": pd.factorize(labels)[0], "work": works(meta).to_numpy(), "date": dates})
    rows = np.flatnonzero(units["group"] >= 0)
    if not len(rows):
        raise ValueError("No text has a group to be compared within.")
    unit = units.iloc[rows].groupby(list(units), sort=False).ngroup().to_numpy()
    weights, firsts = 1 / np.bincount(unit)[unit], rows[np.unique(unit, return_index=True)[1]]
    matrix = sum_by(unit, sum_by(unit, square(d), rows=rows, weights=weights).T, rows=rows, weights=weights)
    group, dates = units["group"].to_numpy()[firsts], dates[firsts]
    pairs = np.triu(group[:, None] == group, 1)
    times, when_of = np.unique(dates, return_inverse=True)
    apart = np.abs(times[:, None] - times)
    ranks, gaps = stats.rankdata(matrix[pairs]), np.sort(apart[when_of][:, when_of][pairs])
    if len(ranks) < 3 or not np.ptp(ranks) or not np.ptp(gaps):
        raise ValueError("Too few pairs of texts that differ in distance and in the time between them.")
    # A shuffle moves the gaps in time to other pairs, and leaves their ranks as they are. So both are ranked once.
    gap_ranks = (gaps.searchsorted(apart) + gaps.searchsorted(apart, "right") - len(gaps)) / 2
    by_pair = np.zeros(pairs.shape)
    by_pair[pairs] = ranks - ranks.mean()
    scale = np.linalg.norm(by_pair) * np.linalg.norm(gap_ranks[when_of][:, when_of][pairs])

    def rho(own: np.ndarray) -> float:
        return np.vdot(sum_by(own, by_pair), gap_ranks[:, own]) / scale

    random, observed = np.random.default_rng(seed), rho(when_of)
    back = np.argsort(np.argsort(group, kind="stable"))
    shuffles = [
        when_of[np.lexsort((random.random(len(dates)), group))][back]
        for _ in range(whole_number("permutations", permutations))
    ]
    as_large = sum(
        one >= observed - 1e-12
        for one in each(rho, shuffles, "Shuffling", 1 if len(dates) < 1000 else -1, shared=True)
    )
    result = {"rho": observed, "p": (1 + as_large) / (1 + permutations), "pairs": len(ranks)}
    note(seed=seed)
    return pd.Series(result)
