"""How much would a score move with other authors? By the delete-d jackknife (Shao and Wu 1989).

Authors are the independent unit. They are left out, never drawn twice: a copy of a text would cluster with it.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ..core.checks import choose, share, whole_number
from ..core.counts import Counts, described
from ..core.independence import labels_that_count
from ..core.parallel import each
from ..core.recording import note, note_facts, recorded
from ..core.results import history_of
from ..delta.scoring import SCORES
from ..delta.sweeps import sweep

LEAST_AUTHORS = 8
_LEFT_OUT = 0.5

Setting = tuple[Counts, dict[str, Any]]


def _scores_without(
    settings: list[Setting], authors: pd.Series, score: str, left_out: np.ndarray
) -> list[np.ndarray]:
    kept = authors.index[~authors.isin(left_out)]
    return [
        sweep(counts.subset(kept), by=authors, n_jobs=1, **grid)[score].to_numpy()
        for counts, grid in settings
    ]


def _jackknife(
    settings: list[Setting], by: Any, score: str, resamples: int, seed: int, n_jobs: int
) -> tuple[list[pd.DataFrame], list[np.ndarray], float, int]:
    """The full sweeps, their scores in each subsample, the factor from those scores' spread to a standard
    error, and the degrees of freedom."""
    choose(
        "score", score, [name for name in SCORES if name != "errors"]
    )  # a sum, which shrinks with the corpus
    authors = labels_that_count(settings[0][0].meta, by)
    names = np.array(sorted(authors.dropna().unique()), dtype=object)
    if len(names) < LEAST_AUTHORS:
        raise ValueError(
            f"Too few authors: an interval needs at least {LEAST_AUTHORS}, and there are {len(names)}."
        )
    if any(grid.get("k") not in (None, "authors", "silhouette") for _, grid in settings):
        raise ValueError(
            'The number of authors varies between subsamples, so k must be "authors" or "silhouette".'
        )
    if any(set(counts.meta.index) != set(authors.index) for counts, _ in settings):
        raise ValueError("Both settings must count the same texts.")
    tables = [sweep(counts, by=authors, n_jobs=1, **grid) for counts, grid in settings]
    # The ranking of features stays that of the whole corpus; scaling and clustering are done anew.
    trimmed = [
        (replace(counts.first(table["n_features"].max()), fixed_order=True), grid)
        for (counts, grid), table in zip(settings, tables)
    ]
    random, d = np.random.default_rng(seed), round(_LEFT_OUT * len(names))
    draws = [
        random.choice(names, d, replace=False) for _ in range(whole_number("resamples", resamples, least=10))
    ]
    runs = list(each(partial(_scores_without, trimmed, authors, score), draws, "Resampling", n_jobs))
    return (
        tables,
        [np.array(one) for one in zip(*runs)],
        np.sqrt((len(names) - d) / d),
        min(len(names), resamples) - 1,
    )


@recorded
def uncertainty(
    counts: Counts,
    measure: Any = None,
    *,
    score: str = "ari",
    level: float = 0.95,
    resamples: int = 50,
    by: Any = "author",
    seed: int = 0,
    meta: pd.DataFrame | None = None,
    n_jobs: int = 1,
    **grid: Any,
) -> pd.DataFrame:
    """Run a sweep, and say how much each score would move with other authors.

    It needs eight authors. Overlapping bands prove nothing: to compare two settings, use `sl.compare`.

    Parameters
    ----------
    counts : Counts
        The table, from `sl.count`, `sl.load_counts` or `sl.read_table`.
    measure : str, optional
        A named measure, such as "burrows". The default is "cosine"; docs/measures.md lists all.
    score : {"ari", "separation", "accuracy"}
        Which score of `sl.score`.
    level : float
        The confidence level of the interval.
    resamples : int
        How many random halves of the authors to try.
    by : str or labels
        The metadata column that holds the authors, or a label for each text.
    seed : int
        Sets the random draws, so that a run can be repeated.
    meta : DataFrame, optional
        Metadata to use in place of the texts' own.
    n_jobs : int
        How many workers run at once; -1 uses every core. The result is the same with any number.
    **grid
        Settings of `sl.sweep`, such as a list for `n_mfw`.

    Returns
    -------
    DataFrame
        The sweep, with a band from `low` to `high` around the score. `sl.plot.curves` draws it.

    References
    ----------
    Shao and Wu (1989), A general theory for jackknife variance estimation.

    Examples
    --------
    >>> band = sl.uncertainty(sl.simulate(), n_mfw=[20, 100], resamples=10)
    >>> (band.low < band.high).all()
    True
    """
    (table,), (runs,), factor, df = _jackknife(
        [(described(counts, meta), grid | {"measure": measure})], by, score, resamples, seed, n_jobs
    )
    margin = stats.t.ppf((1 + share("level", level)) / 2, df) * factor * runs.std(axis=0, ddof=1)
    limits = {"ari": (-1, 1), "accuracy": (0, 1)}.get(score, (-np.inf, np.inf))
    banded = table.assign(
        low=(table[score] - margin).clip(*limits), high=(table[score] + margin).clip(*limits)
    )
    note(band=f"{level:.0%}")
    note_facts(**history_of(table)[-1].facts)
    return banded


@recorded
def compare(
    counts: Counts,
    first: str | Mapping[str, Any],
    second: str | Mapping[str, Any],
    *,
    score: str = "ari",
    level: float = 0.95,
    resamples: int = 50,
    by: Any = "author",
    seed: int = 0,
    meta: pd.DataFrame | None = None,
    n_jobs: int = 1,
    **shared: Any,
) -> pd.Series:
    """Test whether one setting sorts the texts by author better than another.

    Both are run on the same random halves of the authors, of whom there must be eight. The test is cautious,
    so a large p-value does not show that the two are equal.

    Parameters
    ----------
    counts : Counts
        The table, from `sl.count`, `sl.load_counts` or `sl.read_table`.
    first, second : str or dict
        A measure's name, or a dict of settings of `sl.sweep`. Its key "counts" may give another table of the
        same texts.
    score : {"ari", "separation", "accuracy"}
        Which score of `sl.score`.
    level : float
        The confidence level of the interval.
    resamples : int
        How many random halves of the authors to try.
    by : str or labels
        The metadata column that holds the authors, or a label for each text.
    seed : int
        Sets the random draws, so that a run can be repeated.
    meta : DataFrame, optional
        Metadata to use in place of the texts' own.
    n_jobs : int
        How many workers run at once; -1 uses every core. The result is the same with any number.
    **shared
        Settings for both. Over a list, such as of `n_mfw`, the scores are averaged.

    Returns
    -------
    Series
        The two scores, their `difference`, its interval from `low` to `high`, and a two-sided `p`.

    References
    ----------
    Shao and Wu (1989), A general theory for jackknife variance estimation.

    Examples
    --------
    >>> sl.compare(sl.simulate(habit=0.2), {"n_mfw": 100}, {"n_mfw": 10}, resamples=20)["p"] < 0.05
    True
    """
    grids: list[dict[str, Any]] = [
        shared | ({"measure": one} if isinstance(one, str) else dict(one)) for one in (first, second)
    ]
    settings = [(described(grid.pop("counts", counts), meta), grid) for grid in grids]
    tables, runs, factor, df = _jackknife(settings, by, score, resamples, seed, n_jobs)
    means = [table[score].mean() for table in tables]
    difference = means[0] - means[1]
    # Subsamples can agree by luck, above all near a perfect score; one misplaced text is always in doubt.
    error = np.hypot(factor * (runs[0].mean(axis=1) - runs[1].mean(axis=1)).std(ddof=1), 1 / len(counts))
    margin = stats.t.ppf((1 + share("level", level)) / 2, df) * error
    result = {"first": means[0], "second": means[1], "difference": difference}
    result |= {
        "low": difference - margin,
        "high": difference + margin,
        "p": 2 * stats.t.sf(abs(difference) / error, df),
    }
    note(score=score, level=level, resamples=resamples, seed=seed)
    note_facts(sides=[history_of(table)[-1].facts for table in tables])
    return pd.Series(result)
