"""Permutation tests: of the difference between two groups, and of change over time."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ..core.checks import Refusal, check_whole_number
from ..core.counts import Counts, override_meta, require_counts
from ..core.distance_tables import check_distances
from ..core.independence import get_authors_or_works, get_independent_labels, get_originals, get_works
from ..core.kinds import read_years, require_plausible_years
from ..core.metadata import get_labels, mask_group
from ..core.parallel import map_parallel
from ..core.recording import describe, recorded
from ..core.result_meta import get_meta
from ..core.sums import sum_by_group
from ..core.wording import describe_labels
from .groups import TwoGroups, compute_p, shuffle_within

_THREADS_FROM = 1000  # works; with fewer, a shuffle is over before a thread has started


@recorded
def cosine_test(
    counts: Counts,
    first: Any,
    second: Any,
    *,
    by: Any = "author",
    whole_works: bool = True,
    across_authors: bool = True,
    permutations: int = 9999,
    seed: int = 0,
    meta: pd.DataFrame | None = None,
) -> pd.Series:
    """Test whether two groups differ more than a random split of their works, or authors, does.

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
    across_authors : bool
        Where the labels are not authors, as with gender, take an author's texts together. With False, each
        work is a witness, and any label that goes with the author looks detectable.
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
    permutations = check_whole_number("permutations", permutations)
    meta = override_meta(counts, meta).meta
    is_original = get_originals(meta).isna().to_numpy()
    in_first = mask_group(meta, first, by) & is_original
    in_second = mask_group(meta, second, by) & is_original

    if not whole_works:
        meta = meta.assign(work=meta.index)
    groups = TwoGroups(
        meta, in_first, in_second, by if np.isscalar(first) else None, across_authors and whole_works
    )
    first_units = np.flatnonzero(groups.is_first)
    second_units = np.flatnonzero(~groups.is_first)
    has_too_few = min(len(first_units), len(second_units)) < 2
    if groups.are_authors and has_too_few:
        raise ValueError(
            "Each group needs at least two authors, or the test would only tell one author from others."
        )
    if not groups.are_authors and (has_too_few or groups.is_shared.any()):
        raise Refusal(
            "Each group needs at least two works of its own.",
            "To compare single works, cut them with sl.sample and pass whole_works=False.",
        )
    unit_counts = sum_by_group(groups.unit_of, counts.matrix, rows=groups.rows).astype(float)
    products = (unit_counts @ unit_counts.T).toarray()

    def measure_pooled_cosine(these: np.ndarray, those: np.ndarray) -> float:
        between = products[np.ix_(these, those)].sum()
        lengths = np.sqrt(products[np.ix_(these, these)].sum() * products[np.ix_(those, those)].sum())
        return 1 - between / (lengths or 1)

    distance = measure_pooled_cosine(first_units, second_units)
    if groups.is_shared.any():
        by_chance = [measure_pooled_cosine(split, ~split) for split in groups.draw_splits(permutations, seed)]
        p = compute_p(np.array(by_chance), distance)
    else:
        samples = [first_units, second_units]
        p = stats.permutation_test(
            samples, measure_pooled_cosine, n_resamples=permutations, alternative="greater", rng=seed
        ).pvalue
    units = "authors" if groups.are_authors else "works" if whole_works else "texts"
    splits = f"up to {permutations:,} random splits of their {units}"
    describe(f"We tested the cosine of two groups' pooled counts against {splits}.", seed=seed)
    return pd.Series({"distance": distance, "p": p})


def _pool_pieces(
    d: pd.DataFrame, works: pd.Series, groups: np.ndarray, dates: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Make one witness of the pieces of a work that share a date, at their mean distance from the others.

    Texts without a group (-1) are left out. Returns the witnesses' distances, groups and dates.
    """
    rows = np.flatnonzero(groups >= 0)
    if not len(rows):
        raise ValueError("No text has a group to be compared within.")
    keys = pd.DataFrame({"group": groups, "work": works.to_numpy(), "date": dates}).iloc[rows]
    witness_of = keys.groupby(list(keys), sort=False).ngroup().to_numpy()
    weights = 1 / np.bincount(witness_of)[witness_of]
    by_row = sum_by_group(witness_of, check_distances(d), rows=rows, weights=weights)
    matrix = sum_by_group(witness_of, by_row.T, rows=rows, weights=weights)
    first_rows = rows[np.unique(witness_of, return_index=True)[1]]
    return matrix, groups[first_rows], dates[first_rows]


def _test_mantel(
    matrix: np.ndarray, groups: np.ndarray, dates: np.ndarray, permutations: int, seed: int
) -> dict[str, float]:
    """Correlate the ranks of distances and of gaps in time, over the pairs within each group."""
    is_pair = np.triu(groups[:, None] == groups, 1)
    distinct_dates, date_of = np.unique(dates, return_inverse=True)
    gaps = np.abs(distinct_dates[:, None] - distinct_dates)
    pair_gaps = np.sort(gaps[date_of][:, date_of][is_pair])
    ranks = stats.rankdata(matrix[is_pair])
    if len(ranks) < 3 or not np.ptp(ranks) or not np.ptp(pair_gaps):
        raise ValueError("Too few pairs of texts that differ in distance and in the time between them.")

    # A shuffle moves the gaps to other pairs, and leaves their ranks as they are. So both are ranked and centred once.
    gap_ranks = (pair_gaps.searchsorted(gaps) + pair_gaps.searchsorted(gaps, "right") - len(pair_gaps)) / 2
    distance_ranks = np.zeros(is_pair.shape)
    distance_ranks[is_pair] = ranks - ranks.mean()
    norms = np.linalg.norm(distance_ranks) * np.linalg.norm(gap_ranks[date_of][:, date_of][is_pair])

    def correlate(dealt_dates: np.ndarray) -> float:
        return np.vdot(sum_by_group(dealt_dates, distance_ranks), gap_ranks[:, dealt_dates]) / norms

    observed = correlate(date_of)
    random = np.random.default_rng(seed)
    shuffles = [shuffle_within(date_of, groups, random) for _ in range(permutations)]
    n_jobs = 1 if len(dates) < _THREADS_FROM else -1
    by_chance = np.array(list(map_parallel(correlate, shuffles, "Shuffling", n_jobs, shared=True)))
    return {"rho": observed, "p": compute_p(by_chance, observed), "pairs": len(ranks)}


@recorded
def drift_test(
    d: pd.DataFrame,
    when: Any = "year",
    *,
    within: Any = None,
    across_authors: bool = True,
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
        The metadata column that holds the years or dates, or a number for each text.
    within : str or labels, optional
        A column such as "author". Only pairs that share it count, and dates are shuffled within it.
    across_authors : bool
        Without `within`, and among several authors, let each count once, at the mean of their dates. With
        False, each work is a witness, and the likeness of an author's works passes for drift.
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
    permutations = check_whole_number("permutations", permutations)
    meta = get_meta(d, meta, by=within if isinstance(within, str) else when)
    dates = require_plausible_years(read_years(get_labels(meta, when))).to_numpy()
    if np.isnan(dates).any():
        raise ValueError(f"{meta.index[np.isnan(dates)][0]!r} has no number for its date.")
    shuffles = f"{permutations:,} permutations"
    witnesses = get_works(meta)
    if within is None:
        is_original = get_originals(meta).isna()
        groups = np.where(is_original, 0, -1)
        authors = get_authors_or_works(meta)
        if across_authors and meta["author"].nunique() > 1 and authors.nunique() < witnesses.nunique():
            if authors.nunique() < 3:
                raise Refusal(
                    "Two authors are too few to show drift between authors.",
                    'Pass within="author".',
                    "within",
                )
            witnesses = authors
            dates = (
                pd.Series(dates, meta.index).where(is_original).groupby(authors).transform("mean").to_numpy()
            )
            shuffles += " of whole authors"
    else:
        groups = pd.factorize(get_independent_labels(meta, within))[0]
        shuffles += f" within {describe_labels(within)}"
    describe(
        f"We correlated distance with the difference in {describe_labels(when)} by Mantel's test "
        f"(Spearman's rho, {shuffles}).",
        seed=seed,
    )
    matrix, groups, dates = _pool_pieces(d, witnesses, groups, dates)
    return pd.Series(_test_mantel(matrix, groups, dates, permutations, seed))
