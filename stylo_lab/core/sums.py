"""Sums of rows by group, for sparse and dense tables alike."""

from typing import Any

import numpy as np
from scipy import sparse


def sum_by_group(groups: np.ndarray, table: Any, *, rows: Any = None, weights: Any = None) -> Any:
    """Sum the rows of each group. Returns (groups, columns), with the groups numbered from 0.

    rows: the row that each entry of `groups` stands for, where a row may be in several groups or in none.
    """
    if rows is None:
        rows = np.arange(len(groups))
    if weights is None:
        weights = np.ones(len(groups), np.int64)
    membership = sparse.csr_array((weights, (groups, rows)), (groups.max() + 1, table.shape[0]))
    return membership @ table


def average_by_group(groups: np.ndarray, table: Any) -> Any:
    """Return the mean of each group's rows. No number from 0 to the last may be without a row."""
    return sum_by_group(groups, table, weights=1 / np.bincount(groups)[groups])
