"""A table of distances as an input: its check, and the order by name that makes ties break alike."""

import numpy as np
import pandas as pd


def check_distances(d: pd.DataFrame) -> np.ndarray:
    """Return the values of a distance table (texts, texts)."""
    if not isinstance(d, pd.DataFrame) or not d.index.equals(d.columns) or len(d) < 2:
        raise ValueError("Expected a square table of distances between 2 or more texts, from sl.distances.")
    matrix = d.to_numpy(dtype=float)
    if not (matrix.min() >= 0 and np.isfinite(matrix.max())):
        raise ValueError("The distances hold missing, infinite or negative values.")
    return matrix


def order_by_name(names: pd.Index) -> np.ndarray:
    """Return the row numbers in order of name, so that the order of the files cannot change a result."""
    return np.argsort(names.to_numpy(dtype=object), kind="stable")


def reorder(matrix: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Put the rows and the columns in the given order. A matrix that is in it already is not copied."""
    if (np.diff(order) == 1).all():
        return matrix
    return matrix[np.ix_(order, order)]
