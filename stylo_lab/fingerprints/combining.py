"""Category tests on several units, such as letters and their pairs, taken together."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..core.checks import check_choice
from ..core.recording import describe, recorded_start
from ..core.result_meta import attach_meta, get_meta_or_blank

# Each rule takes the p-values (tests, texts, categories), and is valid however the tests depend on each other.
_RULES = {
    "mean": (lambda p: 2 * p.mean(axis=0), "twice their mean p-value"),
    "any": (lambda p: len(p) * p.min(axis=0), "Bonferroni's rule"),
    "all": (lambda p: p.max(axis=0), "their largest p-value"),
}


def _align(tests: Sequence[pd.DataFrame] | Mapping[str, pd.DataFrame]) -> list[pd.DataFrame]:
    tables = list(tests.values() if isinstance(tests, Mapping) else tests)
    first = tables[0]
    if any(set(p.index) != set(first.index) or set(p.columns) != set(first.columns) for p in tables):
        raise ValueError("The tests must cover the same texts and categories.")
    return [p.loc[first.index, first.columns] for p in tables]


@recorded_start()
def combine_tests(
    tests: Sequence[pd.DataFrame] | Mapping[str, pd.DataFrame], *, method: str = "mean"
) -> pd.DataFrame:
    """Merge category tests on different units into one p-value.

    They see the same texts, so Fisher's method would be wrong. Each method here is valid under any
    dependence.

    Parameters
    ----------
    tests : list or dict of DataFrame
        Results of `sl.category_test` for the same texts and categories.
    method : {"mean", "any", "all"}
        Twice the mean p-value; the smallest times the number of tests (Bonferroni); or the largest, so that
        every unit must agree.

    Returns
    -------
    DataFrame
        p-values, texts by categories.

    References
    ----------
    Rüschendorf (1982), Random variables with maximum sums, for twice the mean.

    Examples
    --------
    >>> tables = {unit: sl.load_counts(f"irish-{unit}") for unit in ("letter1", "letter2")}
    >>> tests = {unit: sl.category_test(sl.distances(table, "chi2")) for unit, table in tables.items()}
    >>> sl.combine_tests(tests).shape
    (25, 5)
    """
    tables = _align(tests)
    combine, rule = _RULES[check_choice("method", method, _RULES)]
    p = np.minimum(combine(np.array(tables)), 1)
    describe(
        f"We combined {len(tables)} category tests by {rule}.",
        caption=f"{len(tables)} tests combined by {rule}",
        combined=method,
        tests=len(tables),
    )
    return attach_meta(pd.DataFrame(p, tables[0].index, tables[0].columns), get_meta_or_blank(tables[0]))


@recorded_start()
def agreement(tests: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Say how often category tests on different units put the same category first.

    Parameters
    ----------
    tests : dict of DataFrame
        Results of `sl.category_test` for the same texts, each under a name.

    Returns
    -------
    DataFrame
        For each two tests, the share of texts on which they agree.

    References
    ----------
    An open question of Vogel, N-gram distributions in texts as proxy for textual fingerprints.

    Examples
    --------
    >>> tables = {unit: sl.load_counts(f"irish-{unit}") for unit in ("letter1", "letter2")}
    >>> tests = {unit: sl.category_test(sl.distances(table, "chi2")) for unit, table in tables.items()}
    >>> sl.agreement(tests).loc["letter1", "letter1"]
    1.0
    """
    firsts = np.array([p.to_numpy().argmin(axis=1) for p in _align(tests)])
    describe("We counted how often the category tests put the same category first.")
    return pd.DataFrame((firsts[:, None] == firsts).mean(axis=2), list(tests), list(tests))
