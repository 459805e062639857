"""Sums of rows by group, for sparse and dense tables alike."""

from typing import Any

import numpy as np
from scipy import sparse


def sum_by(groups: np.ndarray, table: Any, *, rows: Any = None, weights: Any = None) -> Any:
    """Row g of the result sums the rows in group g, numbered from 0.

    rows: the row that each entry of `groups` stands for, where a row may be in several groups or in none.
    """
    rows = np.arange(len(groups)) if rows is None else rows
    weights = np.ones(len(groups), np.int64) if weights is None else weights
    return sparse.csr_array((weights, (groups, rows)), (groups.max() + 1, table.shape[0])) @ table
