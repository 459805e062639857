"""Stage: test. Is a text closer to one category than to the rest? (Vogel, section 1, and its open ends.)"""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import check_share, check_whole_number
from ..core.distance_tables import check_distances
from ..core.independence import get_independent_labels, get_independent_units
from ..core.parallel import map_parallel
from ..core.recording import describe, recorded
from ..core.result_meta import attach_meta, get_meta
from ..core.wording import describe_labels
from .ranks import Ranks


class _Comparisons:
    """Each text's distances to the labelled texts or works, ranked without those to its own work.

    A unit is what one work has in one category. A shuffle of the labels moves whole units.
    Where the categories are not authors, whole authors take the place of the works.
    """

    def __init__(self, d: pd.DataFrame, labels: Any, per_work: bool, across_authors: bool, meta: Any) -> None:
        matrix = check_distances(d)
        meta = get_meta(d, meta, by=labels)
        label_of = get_independent_labels(meta, labels)
        category_of, self.categories = pd.factorize(label_of.where(label_of != ""), sort=True)
        if len(self.categories) < 2:
            raise ValueError(
                f"A category test needs at least two categories; the labels have {len(self.categories)}."
            )
        witnesses = get_independent_units(meta, labels, across_authors and per_work)
        self.witness = str(witnesses.name)
        self.meta = meta.assign(category=label_of.where(category_of >= 0), witness=witnesses)
        self.known = np.flatnonzero(category_of >= 0)
        works = pd.factorize(witnesses, sort=True)[0]
        units, unit_of = np.unique(np.c_[works, category_of][self.known], axis=0, return_inverse=True)
        unit_works, self.unit_categories = units.T
        self.has_pieces = len(units) < len(self.known)

        distances = matrix if len(self.known) == len(matrix) else matrix[:, self.known]
        self.column_units = unit_of.ravel()
        if per_work and self.has_pieces:
            distances = pd.DataFrame(distances.T).groupby(self.column_units).mean().to_numpy().T
            self.column_units = np.arange(len(units))
        self.ranks = Ranks(distances, is_allowed=works[:, None] != unit_works[self.column_units])

    def test_mann_whitney(self, unit_categories: np.ndarray) -> np.ndarray:
        return self.ranks.test_mann_whitney(unit_categories[self.column_units], len(self.categories))


def _describe_test(test: str, labels: Any, comparisons: _Comparisons, per_work: bool) -> None:
    witness = comparisons.witness
    sentence = f"For each text we ran {test}, by {describe_labels(labels)}, leaving out its own {witness}."
    if not comparisons.has_pieces:  # so per_work makes no difference
        describe(sentence)
    elif per_work:
        sentence += f" Each {witness} counted once, by its mean distance."
        describe(sentence, caption=f"each {witness} counted once", per_work=True)
    else:
        describe(sentence, caption="each piece counted", per_work=False)


@recorded
def category_test(
    d: pd.DataFrame,
    labels: Any = "author",
    *,
    per_work: bool = True,
    across_authors: bool = True,
    meta: pd.DataFrame | None = None,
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
    across_authors : bool
        Where the labels are not authors, as with gender, take an author's texts together. With False, each
        work is a witness, and any label that goes with the author looks detectable.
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
    comparisons = _Comparisons(d, labels, per_work, across_authors, meta)
    p = comparisons.test_mann_whitney(comparisons.unit_categories)
    test = "a one-sided Mann-Whitney test against each category"
    _describe_test(test, labels, comparisons, per_work)
    return attach_meta(pd.DataFrame(p, d.index, comparisons.categories.rename(None)), comparisons.meta)


def _test_shuffled(comparisons: _Comparisons, alpha: float, seed: int, shuffle: int) -> float:
    categories = np.random.default_rng([seed, shuffle]).permutation(comparisons.unit_categories)
    p = comparisons.test_mann_whitney(categories)
    return (p[comparisons.known] <= alpha).mean()


def shuffled_rate(
    d: pd.DataFrame,
    labels: Any = "author",
    *,
    per_work: bool = True,
    across_authors: bool = True,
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
    across_authors : bool
        Where the labels are not authors, as with gender, take an author's texts together. With False, each
        work is a witness, and any label that goes with the author looks detectable.
    alpha : float
        The significance level.
    shuffles : int
        How often the labels of whole works, or authors, are shuffled.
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
    comparisons = _Comparisons(d, labels, per_work, across_authors, meta)
    test_once = partial(_test_shuffled, comparisons, check_share("alpha", alpha), seed)
    rates = map_parallel(test_once, range(check_whole_number("shuffles", shuffles)), "Shuffling", n_jobs)
    return float(np.mean(list(rates)))


@recorded
def kruskal_test(
    d: pd.DataFrame,
    labels: Any = "author",
    *,
    per_work: bool = True,
    across_authors: bool = True,
    meta: pd.DataFrame | None = None,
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
    across_authors : bool
        Where the labels are not authors, as with gender, take an author's texts together. With False, each
        work is a witness, and any label that goes with the author looks detectable.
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
    comparisons = _Comparisons(d, labels, per_work, across_authors, meta)
    categories = comparisons.categories
    column_categories = comparisons.unit_categories[comparisons.column_units]
    nearest, h, p = comparisons.ranks.test_kruskal(column_categories, len(categories))
    table = {"nearest": [categories[number] if number >= 0 else None for number in nearest], "H": h, "p": p}
    test = "a Kruskal-Wallis test across the categories"
    _describe_test(test, labels, comparisons, per_work)
    return attach_meta(pd.DataFrame(table, d.index), comparisons.meta)
