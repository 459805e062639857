"""Two groups of texts, as the units that a permutation moves whole."""

from typing import Any

import numpy as np
import pandas as pd

from ..core.independence import get_authors_or_works, get_independent_units, get_works
from ..core.parallel import make_chunks

_N_SPLITS = 999
_SPLITS_AT_ONCE = 100


def shuffle_within(values: np.ndarray, strata: np.ndarray, random: np.random.Generator) -> np.ndarray:
    shuffled = np.empty_like(values)
    shuffled[np.argsort(strata, kind="stable")] = values[np.lexsort((random.random(len(values)), strata))]
    return shuffled


def compute_p(by_chance: np.ndarray, observed: Any) -> Any:
    """Return the share of the permutations, with the observed one, whose statistic is at least as large."""
    n_smaller = np.sort(by_chance).searchsorted(observed - 1e-9 * np.abs(observed) - 1e-12)
    return (1 + len(by_chance) - n_smaller) / (1 + len(by_chance))


class TwoGroups:
    """A unit is what one work, or one author, has in one group.

    Attributes
    ----------
    are_authors : whether the units are authors
    rows, unit_of : the texts of either group, and their units
    is_first : for each unit, whether it is of the first group
    is_shared : for each unit, whether its work or author is in the other group too
    """

    def __init__(
        self, meta: pd.DataFrame, in_first: np.ndarray, in_second: np.ndarray, by: Any, across_authors: bool
    ) -> None:
        """`by` is None where the groups were given as lists of texts."""
        if (in_first & in_second).any():
            raise ValueError("The two groups share a text.")
        if by is not None:
            owners = get_independent_units(meta, by, across_authors)
        elif across_authors and min(meta["author"][side].nunique() for side in (in_first, in_second)) > 1:
            owners = get_authors_or_works(meta)
        else:
            owners = get_works(meta).rename("work")
        self.are_authors = owners.name == "author"
        self.rows = np.flatnonzero(in_first | in_second)
        keys = np.column_stack([pd.factorize(owners, sort=True)[0], in_first])[self.rows]
        units, unit_of = np.unique(keys, axis=0, return_inverse=True)
        self.unit_of = unit_of.ravel()
        self._owners = units[:, 0]
        self.is_first = units[:, 1].astype(bool)
        self.is_shared = np.bincount(self._owners)[self._owners] > 1

    def draw_splits(self, n_splits: int, seed: int) -> np.ndarray:
        """Deal the units anew (splits, units). An author who is in both groups can only have them swapped."""
        strata = np.where(self.is_shared, self._owners, -1)
        random = np.random.default_rng(seed)
        return np.array([shuffle_within(self.is_first, strata, random) for _ in range(n_splits)])

    @staticmethod
    def describe_significant(p: np.ndarray) -> str:
        return f"; authors weighed equally and permuted whole, {np.count_nonzero(p <= 0.05):,} features significant at 5%"

    def compare_means(self, values: np.ndarray) -> dict[str, np.ndarray]:
        """Return each group's mean of the units' `values` (units, features), and a p for each feature.

        The p is that of the largest difference in any feature, and so allows for their number (Westfall and Young 1993).
        """
        first = values[self.is_first].mean(axis=0)
        second = values[~self.is_first].mean(axis=0)
        splits = self.draw_splits(_N_SPLITS, seed=0)
        contrasts = np.where(splits, 1 / self.is_first.sum(), -1 / (~self.is_first).sum())
        largest = [
            np.abs(contrasts[chunk] @ values).max(axis=1) for chunk in make_chunks(_N_SPLITS, _SPLITS_AT_ONCE)
        ]
        return {
            "first": first,
            "second": second,
            "p": compute_p(np.concatenate(largest), np.abs(first - second)),
        }
