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
from ..core.counts import Counts
from ..core.metadata import carry, column, settings_of
from ..core.parallel import each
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
    authors = column(settings[0][0].meta, by)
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
        (replace(counts.columns(np.arange(table["n_features"].max())), fixed_order=True), grid)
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


def uncertainty(
    counts: Counts,
    measure: Any = None,
    *,
    score: str = "ari",
    level: float = 0.95,
    resamples: int = 50,
    by: Any = "author",
    seed: int = 0,
    n_jobs: int = 1,
    **grid: Any,
) -> pd.DataFrame:
    """`sweep`, with a pointwise band from `low` to `high` around one score. To compare two curves, use `compare`."""
    (table,), (runs,), factor, df = _jackknife(
        [(counts, grid | {"measure": measure})], by, score, resamples, seed, n_jobs
    )
    margin = stats.t.ppf((1 + share("level", level)) / 2, df) * factor * runs.std(axis=0, ddof=1)
    limits = {"ari": (-1, 1), "accuracy": (0, 1)}.get(score, (-np.inf, np.inf))
    banded = table.assign(
        low=(table[score] - margin).clip(*limits), high=(table[score] + margin).clip(*limits)
    )
    return carry(banded, settings_of(table) | {"band": f"{level:.0%}"})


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
    n_jobs: int = 1,
    **shared: Any,
) -> pd.Series:
    """The difference in a score between two settings, with an interval and a two-sided p-value.

    A setting is a measure's name, or a dict of `sweep` options; its key "counts" may give another table of
    the same texts. `shared` options apply to both. Over a list, such as of nMFW, the scores are averaged.
    """
    grids: list[dict[str, Any]] = [
        shared | ({"measure": one} if isinstance(one, str) else dict(one)) for one in (first, second)
    ]
    settings = [(grid.pop("counts", counts), grid) for grid in grids]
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
    return carry(pd.Series(result), {"score": score, "level": level, "resamples": resamples, "seed": seed})
