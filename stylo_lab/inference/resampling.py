"""How much would a score move with other authors? By the delete-d jackknife (Shao and Wu 1989).

Authors are the independent unit. They are left out, never drawn twice: a copy of a text would cluster with it.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from ..core.checks import check_choice, check_share, check_whole_number
from ..core.counts import Counts, override_meta
from ..core.independence import get_independent_labels, get_independent_units
from ..core.parallel import map_parallel
from ..core.recording import describe, recorded
from ..delta.sweeps import list_settings, sweep

LEAST_AUTHORS = 8
# "errors" is missing: it is a sum, which shrinks with the corpus.
_SCORE_RANGES = {"ari": (-1, 1), "separation": (-np.inf, np.inf), "accuracy": (0, 1)}


class _Setting(NamedTuple):
    counts: Counts
    grid: dict[str, Any]  # the options of sl.sweep


class _Jackknife(NamedTuple):
    """For each setting, its sweep on all the texts, and its scores in the subsamples (subsamples, rows)."""

    tables: list[pd.DataFrame]
    scores: list[np.ndarray]
    error_factor: float  # from the scores' standard deviation to a standard error
    degrees_of_freedom: int

    def get_critical_t(self, level: float) -> float:
        return stats.t.ppf((1 + level) / 2, self.degrees_of_freedom)


def _score_without(
    settings: list[_Setting], labels: pd.Series, authors: pd.Series, score: str, left_out: np.ndarray
) -> list[np.ndarray]:
    kept = authors.index[~authors.isin(left_out)]
    tables = [sweep(counts.subset(kept), by=labels, n_jobs=1, **grid) for counts, grid in settings]
    return [table[score].to_numpy() for table in tables]


def _draw_from_each_label(names: np.ndarray, labels: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Draw half of the authors with each label, so that no label goes missing."""
    by_label = names[np.lexsort((random.random(len(names)), labels))]
    return by_label[random.integers(2) :: 2]


def _run_jackknife(
    settings: list[_Setting], by: Any, score: str, resamples: int, seed: int, n_jobs: int
) -> _Jackknife:
    check_choice("score", score, _SCORE_RANGES)
    resamples = check_whole_number("resamples", resamples, least=10)
    meta = settings[0].counts.meta
    labels = get_independent_labels(meta, by)
    units = get_independent_units(meta, by, settings[0].grid.get("across_authors", True))
    authors = units.where(labels.notna()) if units.name == "author" else labels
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
    tables = [sweep(counts, by=labels, n_jobs=1, **grid) for counts, grid in settings]

    # The ranking of features stays that of the whole corpus; scaling and clustering are done anew.
    fixed_settings = []
    for (counts, grid), table in zip(settings, tables):
        in_use = counts.take_first(table["n_features"].max())
        fixed_settings.append(_Setting(replace(in_use, fixed_order=True), grid))
    n_left_out = round(len(names) / 2)
    random = np.random.default_rng(seed)
    if units.name == "author":
        label_numbers = pd.factorize(labels.groupby(authors).first()[names])[0]
        draws = [_draw_from_each_label(names, label_numbers, random) for _ in range(resamples)]
    else:
        draws = [random.choice(names, n_left_out, replace=False) for _ in range(resamples)]
    score_without = partial(_score_without, fixed_settings, labels, authors, score)
    runs = map_parallel(score_without, draws, "Resampling", n_jobs)
    return _Jackknife(
        tables,
        scores=[np.array(runs_of_setting) for runs_of_setting in zip(*runs)],
        error_factor=np.sqrt((len(names) - n_left_out) / n_left_out),
        degrees_of_freedom=min(len(names), resamples) - 1,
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
    check_share("level", level)
    setting = _Setting(override_meta(counts, meta), grid | {"measure": measure})
    jackknife = _run_jackknife([setting], by, score, resamples, seed, n_jobs)
    (table,) = jackknife.tables
    standard_errors = jackknife.error_factor * jackknife.scores[0].std(axis=0, ddof=1)
    margins = jackknife.get_critical_t(level) * standard_errors
    band = f"{level:.0%}"
    describe(
        f"We clustered and scored the texts ({list_settings(table)}), with a {band} band for {score} from a "
        f"jackknife over {resamples} random halves of the authors.",
        caption=f"{counts.kind}; {band} band",
        band=band,
        seed=seed,
    )
    return table.assign(
        low=(table[score] - margins).clip(*_SCORE_RANGES[score]),
        high=(table[score] + margins).clip(*_SCORE_RANGES[score]),
    )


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
    check_share("level", level)
    settings = []
    for side in (first, second):
        grid = shared | ({"measure": side} if isinstance(side, str) else dict(side))
        own_counts = grid.pop("counts", counts)
        settings.append(_Setting(override_meta(own_counts, meta), grid))
    jackknife = _run_jackknife(settings, by, score, resamples, seed, n_jobs)
    first_table, second_table = jackknife.tables
    difference = first_table[score].mean() - second_table[score].mean()
    resampled_differences = jackknife.scores[0].mean(axis=1) - jackknife.scores[1].mean(axis=1)
    # Subsamples can agree by luck, above all near a perfect score; one misplaced text is always in doubt.
    standard_error = np.hypot(jackknife.error_factor * resampled_differences.std(ddof=1), 1 / len(counts))
    margin = jackknife.get_critical_t(level) * standard_error
    describe(
        f"We compared {score} under two settings ({list_settings(first_table)}; against "
        f"{list_settings(second_table)}), by a paired jackknife over {resamples} random halves of the authors.",
        caption=f"{level:.0%} interval from {resamples} random halves of the authors",
        score=score,
        level=level,
        resamples=resamples,
        seed=seed,
    )
    result = {
        "first": first_table[score].mean(),
        "second": second_table[score].mean(),
        "difference": difference,
        "low": difference - margin,
        "high": difference + margin,
        "p": 2 * stats.t.sf(abs(difference) / standard_error, jackknife.degrees_of_freedom),
    }
    return pd.Series(result)
