"""Stage: test. Is a text closer to one category than to the rest? (Vogel, section 1, and its open ends.)"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import choose, require_memory, share, whole_number
from ..core.independence import labels_that_count, works
from ..core.parallel import each
from ..core.recording import note, recorded, recorded_start
from ..core.results import meta_of, meta_to_draw, with_meta
from ..delta.clustering import name_order, square
from .ranks import Ranks


@recorded
def ranked_pairs(d: pd.DataFrame, *, by: Any = "author", meta: pd.DataFrame | None = None) -> pd.DataFrame:
    """List every pair of texts, the closest first.

    Parameters
    ----------
    d : DataFrame
        Distances, from `sl.distances`.
    by : str or labels
        The metadata column that holds the authors, or a label for each text.
    meta : DataFrame, optional
        Metadata by text name, in place of what came with the input. A table that was made elsewhere, or put
        together from several, needs it.

    Returns
    -------
    DataFrame
        The two texts, their distance, and whether they share a category or a work.

    References
    ----------
    Vogel, N-gram distributions in texts as proxy for textual fingerprints.

    Examples
    --------
    >>> d = sl.distances(sl.balance(sl.load_counts("irish-letter2")), "chi2")
    >>> len(sl.ranked_pairs(d))
    300
    """
    require_memory(150 * len(d) ** 2, f"The list of all pairs of {len(d):,} texts", "Take fewer texts.")
    matrix, meta = square(d), meta_of(d, meta, by=by)
    first, second = (one.astype(np.int32) for one in np.triu_indices(len(d), 1))
    by_name = np.argsort(name_order(d.index)).astype(np.int32)
    order = np.lexsort((by_name[second], by_name[first], matrix[first, second]))
    first, second = first[order], second[order]
    category, work = pd.factorize(labels_that_count(meta, by))[0], pd.factorize(works(meta))[0]
    table = pd.DataFrame(
        {"first": d.index[first], "second": d.index[second], "distance": matrix[first, second]}
    )
    table["same category"] = (category[first] == category[second]) & (category[first] >= 0)
    table["same work"] = work[first] == work[second]
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="rank"))


class _Design:
    """Each text's distances to the labelled texts (or works), and which of them it may be compared with."""

    def __init__(self, d: pd.DataFrame, labels: Any, per_work: bool, meta: Any) -> None:
        matrix, meta = square(d), meta_of(d, meta, by=labels)
        labelled = labels_that_count(meta, labels)
        numbers, self.categories = pd.factorize(labelled.where(labelled != ""), sort=True)
        if len(self.categories) < 2:
            raise ValueError(
                f"A category test needs at least two categories; the labels have {len(self.categories)}."
            )
        self.meta = meta.assign(category=labelled.where(numbers >= 0))
        self.known = np.flatnonzero(numbers >= 0)
        work = pd.factorize(works(meta), sort=True)[0]
        # A unit is what one work has in one category.
        units, self.unit = np.unique(np.c_[work, numbers][self.known], axis=0, return_inverse=True)
        self.unit, self.unit_labels = self.unit.ravel(), units[:, 1]
        self.has_pieces = len(units) < len(self.known)
        if per_work and self.has_pieces:
            distances = pd.DataFrame(matrix[:, self.known].T).groupby(self.unit).mean().to_numpy().T
            self.unit = np.arange(len(units))
        else:
            distances = matrix if len(self.known) == len(matrix) else matrix[:, self.known]
        self.ranks = Ranks(distances, work[:, None] != units[self.unit, 0])

    def mann_whitney(self, unit_labels: np.ndarray) -> np.ndarray:
        return self.ranks.mann_whitney(unit_labels[self.unit], len(self.categories))


@recorded
def category_test(
    d: pd.DataFrame, labels: Any = "author", *, per_work: bool = True, meta: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Test whether each text is closer to each category than to the rest of the corpus.

    A small p-value does not prove authorship: a shared genre or period is enough, and the true author may be
    missing. A text without a label is questioned, and is on neither side of any test. No text is compared
    with pieces of its own work; where that leaves nothing to compare with, p is 1.

    Parameters
    ----------
    d : DataFrame
        Distances, from `sl.distances`.
    labels : str or labels
        The metadata column that holds the categories, or a category for each text.
    per_work : bool
        Count each work once, by the mean distance to its pieces. False takes every text as independent, as
        SciPy's plain test does; the p-values of pieces are then too small.
    meta : DataFrame, optional
        Metadata by text name, in place of what came with the input. A table that was made elsewhere, or put
        together from several, needs it.

    Returns
    -------
    DataFrame
        Texts by categories: the p-values of one-sided Mann-Whitney tests. `sl.verdicts` puts them in words.

    References
    ----------
    Vogel, N-gram distributions in texts as proxy for textual fingerprints, section 1.

    Examples
    --------
    >>> d = sl.distances(sl.balance(sl.load_counts("irish-letter2")), "chi2")
    >>> sl.category_test(d).loc["edgeworth_helen"].idxmin()
    'Edgeworth'
    """
    design = _Design(d, labels, per_work, meta)
    p = pd.DataFrame(design.mann_whitney(design.unit_labels), d.index, design.categories.rename(None))
    note(per_work=per_work if design.has_pieces else None)
    return with_meta(p, design.meta)


def _shuffled(design: _Design, alpha: float, seed: int, shuffle: int) -> float:
    labels = np.random.default_rng([seed, shuffle]).permutation(design.unit_labels)
    return (design.mann_whitney(labels)[design.known] <= alpha).mean()


def shuffled_rate(
    d: pd.DataFrame,
    labels: Any = "author",
    *,
    per_work: bool = True,
    alpha: float = 0.05,
    shuffles: int = 100,
    seed: int = 0,
    meta: pd.DataFrame | None = None,
    n_jobs: int = 1,
) -> float:
    """Check the category test: how often is it significant when the labels mean nothing?

    Parameters
    ----------
    d : DataFrame
        Distances, from `sl.distances`.
    labels : str or labels
        The metadata column that holds the categories, or a category for each text.
    per_work : bool
        Count each work once, by the mean distance to its pieces. False takes every text as independent, as
        SciPy's plain test does; the p-values of pieces are then too small.
    alpha : float
        The significance level.
    shuffles : int
        How often the labels of whole works are shuffled.
    seed : int
        Sets the random draws, so that a run can be repeated.
    meta : DataFrame, optional
        Metadata by text name, in place of what came with the input. A table that was made elsewhere, or put
        together from several, needs it.
    n_jobs : int
        How many workers run at once; -1 uses every core. The result is the same with any number.

    Returns
    -------
    float
        The share of significant tests. It should be near `alpha` or below.

    References
    ----------
    A permutation check of the test in Vogel, N-gram distributions in texts as proxy for textual fingerprints.

    Examples
    --------
    >>> d = sl.distances(sl.balance(sl.load_counts("irish-letter2")), "chi2")
    >>> sl.shuffled_rate(d, shuffles=20) < 0.1
    True
    """
    one = partial(_shuffled, _Design(d, labels, per_work, meta), share("alpha", alpha), seed)
    return float(np.mean(list(each(one, range(whole_number("shuffles", shuffles)), "Shuffling", n_jobs))))


@recorded
def kruskal_test(
    d: pd.DataFrame, labels: Any = "author", *, per_work: bool = True, meta: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Test, for each text, whether its distances differ between the categories at all.

    Parameters
    ----------
    d : DataFrame
        Distances, from `sl.distances`.
    labels : str or labels
        The metadata column that holds the categories, or a category for each text.
    per_work : bool
        Count each work once, by the mean distance to its pieces. False takes every text as independent, as
        SciPy's plain test does; the p-values of pieces are then too small.
    meta : DataFrame, optional
        Metadata by text name, in place of what came with the input. A table that was made elsewhere, or put
        together from several, needs it.

    Returns
    -------
    DataFrame
        For each text the `nearest` category by mean rank, the statistic `H`, and `p`.

    References
    ----------
    Kruskal and Wallis (1952), Use of ranks in one-criterion variance analysis.

    Examples
    --------
    >>> d = sl.distances(sl.balance(sl.load_counts("irish-letter2")), "chi2")
    >>> sl.kruskal_test(d).columns.tolist()
    ['nearest', 'H', 'p']
    """
    design = _Design(d, labels, per_work, meta)
    nearest, h, p = design.ranks.kruskal(design.unit_labels[design.unit], len(design.categories))
    table = {"nearest": [design.categories[one] if one >= 0 else None for one in nearest], "H": h, "p": p}
    note(per_work=per_work if design.has_pieces else None)
    return with_meta(pd.DataFrame(table, d.index), design.meta)


def _aligned(tests: Sequence[pd.DataFrame] | Mapping[str, pd.DataFrame]) -> list[pd.DataFrame]:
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
    tables = _aligned(tests)
    p = np.array(tables)
    merged = {"mean": 2 * p.mean(axis=0), "any": len(p) * p.min(axis=0), "all": p.max(axis=0)}
    result = pd.DataFrame(
        np.minimum(merged[choose("method", method, merged)], 1), tables[0].index, tables[0].columns
    )
    note(combined=method, tests=len(p))
    return with_meta(result, meta_to_draw(tables[0]))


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
    best = np.array([p.to_numpy().argmin(axis=1) for p in _aligned(tests)])
    return pd.DataFrame((best[:, None] == best).mean(axis=2), list(tests), list(tests))
