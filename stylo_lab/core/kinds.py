"""Columns of the metadata, such as form, genre and year, as variables that can account for likeness."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from .authors import keep_single_authors
from .metadata import get_labels

_NOT_KNOWN = ("", "?", "-", "n/a", "unknown")
_TOLERANCE = 1e-9


def list_columns(columns: Any, option: str) -> tuple[str, ...]:
    """Take one column's name, or several."""
    if columns is None:
        return ()
    names = tuple(columns) if isinstance(columns, Sequence) and not isinstance(columns, str) else (columns,)
    if not all(isinstance(name, str) for name in names):
        raise TypeError(f'{option} takes names of metadata columns, such as "form" or ["form", "year"].')
    return tuple(dict.fromkeys(names))


def read_categories(typed: pd.Series) -> pd.Series:
    """Take "Verse" and "verse " for one category, and "?" for none."""
    categories = typed.astype(object).map(lambda label: str(label).strip().casefold(), na_action="ignore")
    return categories.astype(object).mask(categories.isin(_NOT_KNOWN))


def read_years(typed: pd.Series) -> pd.Series:
    """Take numbers as they are, and the year out of "c. 1850" or a date."""
    labels = read_categories(typed)
    in_words = labels.map(str).str.extract(r"((?:^-)?\d{3,4})", expand=False)
    return pd.to_numeric(labels, errors="coerce").fillna(pd.to_numeric(in_words)).astype(float)


def read_variable(meta: pd.DataFrame, column: str) -> pd.Series:
    """Return a column as floats if it holds numbers, and otherwise as categories."""
    typed = get_labels(meta, column)
    if column == "author":
        return keep_single_authors(typed).astype(object)
    categories = read_categories(typed)
    if column.casefold() == "year" and read_years(typed).notna().any():
        return read_years(typed)
    numbers = pd.to_numeric(categories, errors="coerce").astype(float)
    are_numbers = numbers.count() == categories.count() and not isinstance(typed.dtype, pd.CategoricalDtype)
    return numbers if are_numbers else categories


def encode(values: pd.Series) -> np.ndarray:
    """Return the centred design matrix (texts, columns): the standardized numbers, or a column for each category.

    A text without a value gets zeros, and so has no say.
    """
    is_known = values.notna().to_numpy()
    if values.nunique() < 2:
        return np.zeros((len(values), 0))
    if values.dtype == float:
        known = values[is_known].to_numpy()[:, None] / values.std()
    else:
        known = pd.get_dummies(pd.factorize(values[is_known])[0]).to_numpy(dtype=float)
    design = np.zeros((len(values), known.shape[1]))
    design[is_known] = known - known.mean(axis=0)
    return design


def find_basis(columns: np.ndarray) -> np.ndarray:
    """Return orthonormal columns that span the same space. Their number is the rank."""
    directions, singular_values, _ = np.linalg.svd(columns, full_matrices=False)
    return directions[:, singular_values > _TOLERANCE]


def remove_span(columns: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """Return the residuals of the columns, regressed on an orthonormal basis."""
    return columns - basis @ (basis.T @ columns)


def determines(design: np.ndarray, other: np.ndarray) -> bool:
    """Say whether one design leaves nothing of another, as the author leaves nothing of the author's gender."""
    residuals = remove_span(other, find_basis(design))
    return bool(np.abs(residuals).max(initial=0) < _TOLERANCE)
