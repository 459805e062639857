"""Stage: test. Is a text closer to one category than to the rest? (Vogel, section 1, and its open ends.)"""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ..core.checks import choose, require_memory, share, whole_number
from ..core.metadata import carry, column, meta_of, settings_of, works
from ..core.parallel import each
from ..delta.clustering import square

_TEXTS_PER_BATCH = 200


def ranked_pairs(d: pd.DataFrame, *, by: Any = "author") -> pd.DataFrame:
    """Every pair of texts, closest first, and whether they share a category or a work."""
    require_memory(60 * len(d) ** 2, f"The list of all pairs of {len(d):,} texts", "Take fewer texts.")
    first, second = np.triu_indices(len(square(d)), 1)
    meta = meta_of(d)
    category, work = pd.factorize(column(meta, by))[0], pd.factorize(works(meta))[0]
    table = pd.DataFrame(
        {"first": d.index[first], "second": d.index[second], "distance": square(d)[first, second]}
    )
    table["same category"] = (category[first] == category[second]) & (category[first] >= 0)
    table["same work"] = work[first] == work[second]
    table = table.sort_values(["distance", "first", "second"], ignore_index=True)
    return carry(table.set_axis(pd.RangeIndex(1, len(table) + 1, name="rank")), settings_of(d))


class _Design:
    """Each text's distances to the labelled texts (or works), and which of them it may be compared with."""

    def __init__(self, d: pd.DataFrame, labels: Any, per_work: bool) -> None:
        matrix, meta = square(d), meta_of(d)
        labelled = column(meta, labels)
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
        self.distances = matrix[:, self.known]
        if per_work:
            self.distances = pd.DataFrame(self.distances.T).groupby(self.unit).mean().to_numpy().T
            self.unit = np.arange(len(units))
        self.allowed = work[:, None] != units[self.unit, 0]

    def rows(self, unit_labels: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each text, the distances that count and the category of each."""
        labels = unit_labels[self.unit]
        return ((row[allowed], labels[allowed]) for row, allowed in zip(self.distances, self.allowed))

    def warn_of_pieces(self) -> None:
        if len(self.unit) > len(self.unit_labels):
            warnings.warn(
                "Several labelled texts come from one work. The test takes them as independent, so its "
                "p-values are too small. Pass per_work=True to count each work once.",
                stacklevel=3,
            )

    def mann_whitney(self, unit_labels: np.ndarray) -> np.ndarray:
        """SciPy picks its method by sample sizes and ties, so tests that agree in both go in one call."""
        p = np.ones((len(self.distances), len(self.categories)))
        batches = defaultdict(list)
        for text, (values, among) in enumerate(self.rows(unit_labels)):
            tied = len(np.unique(values)) < len(values)
            for category in range(p.shape[1]):
                inside = among == category
                if 0 < (size := inside.sum()) < len(values):
                    batches[size, len(values), tied].append((text, category, values[inside], values[~inside]))
            if (text + 1) % _TEXTS_PER_BATCH == 0 or text + 1 == len(p):
                for batch in batches.values():
                    texts, categories, near, rest = zip(*batch)
                    p[texts, categories] = stats.mannwhitneyu(near, rest, alternative="less", axis=1).pvalue
                batches.clear()
        return p


def category_test(d: pd.DataFrame, labels: Any = "author", *, per_work: bool = False) -> pd.DataFrame:
    """p-values, texts by categories: are a text's distances to the category smaller than those to the rest?

    One-sided Mann-Whitney tests. A text without a label is questioned, and is on neither side of any test.
    Pieces of a text's own work are left out; where that leaves nothing to compare with, p is 1.
    per_work: take the mean distance to each work, since pieces of one work are not independent.
    """
    design = _Design(d, labels, per_work)
    design.warn_of_pieces()
    p = pd.DataFrame(design.mann_whitney(design.unit_labels), d.index, design.categories.rename(None))
    return carry(p, settings_of(d) | ({"per_work": True} if per_work else {}), design.meta)


def _shuffled(design: _Design, alpha: float, seed: int, shuffle: int) -> float:
    labels = np.random.default_rng([seed, shuffle]).permutation(design.unit_labels)
    return (design.mann_whitney(labels)[design.known] <= alpha).mean()


def shuffled_rate(
    d: pd.DataFrame,
    labels: Any = "author",
    *,
    per_work: bool = False,
    alpha: float = 0.05,
    shuffles: int = 100,
    seed: int = 0,
    n_jobs: int = 1,
) -> float:
    """The share of category tests that are significant when the labels of whole works are shuffled."""
    one = partial(_shuffled, _Design(d, labels, per_work), share("alpha", alpha), seed)
    return float(np.mean(list(each(one, range(whole_number("shuffles", shuffles)), "Shuffling", n_jobs))))


def kruskal_test(d: pd.DataFrame, labels: Any = "author", *, per_work: bool = False) -> pd.DataFrame:
    """One Kruskal-Wallis test for each text: do its distances differ between the categories at all?"""
    design = _Design(d, labels, per_work)
    design.warn_of_pieces()
    rows = []
    for values, among in design.rows(design.unit_labels):
        if len(set(among)) < 2 or np.ptp(values) == 0:
            rows.append((None, 0.0, 1.0))
            continue
        nearest = design.categories[pd.Series(stats.rankdata(values)).groupby(among).mean().idxmin()]
        rows.append((nearest, *stats.kruskal(*(values[among == one] for one in np.unique(among)))))
    return carry(pd.DataFrame(rows, d.index, ["nearest", "H", "p"]), settings_of(d), design.meta)


def _aligned(tests: Sequence[pd.DataFrame] | Mapping[str, pd.DataFrame]) -> list[pd.DataFrame]:
    tables = list(tests.values() if isinstance(tests, Mapping) else tests)
    first = tables[0]
    if any(set(p.index) != set(first.index) or set(p.columns) != set(first.columns) for p in tables):
        raise ValueError("The tests must cover the same texts and categories.")
    return [p.loc[first.index, first.columns] for p in tables]


def combine_tests(
    tests: Sequence[pd.DataFrame] | Mapping[str, pd.DataFrame], *, method: str = "mean"
) -> pd.DataFrame:
    """Merge category tests on different units. They see the same texts, so Fisher's method would be wrong.

    Each of these is valid under any dependence. "mean": twice the mean p-value (Rüschendorf).
    "any": the smallest times the number of tests (Bonferroni). "all": the largest, so every unit must agree.
    """
    tables = _aligned(tests)
    p = np.array(tables)
    merged = {"mean": 2 * p.mean(axis=0), "any": len(p) * p.min(axis=0), "all": p.max(axis=0)}
    result = pd.DataFrame(
        np.minimum(merged[choose("method", method, merged)], 1), tables[0].index, tables[0].columns
    )
    return carry(result, {"combined": method, "tests": len(p)}, meta_of(tables[0]))


def agreement(tests: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """For each two tests, the share of texts for which the same category comes first."""
    best = np.array([p.to_numpy().argmin(axis=1) for p in _aligned(tests)])
    return pd.DataFrame((best[:, None] == best).mean(axis=2), list(tests), list(tests))
