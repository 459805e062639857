"""Columns of the metadata, such as form, genre and year, as variables that can account for likeness."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from .authors import keep_single_authors
from .metadata import get_labels

_NOT_KNOWN = ("", "?", "-", "n/a", "n.d.", "undated", "unknown")
_YEAR = (
    r"(?<![\d?])(\d{4}|\d{3}(?![-?x.]\W*$|[?x])|\d\d?(?= ?b\.? ?c))(?:\d{4})?(?!\d)"  # not the decade "198?"
)
_HAS_YEAR = r"\b(?:1\d|20)\d\ds?\b"
_MOSTLY = 0.8
_STRAY = 3  # times the span of all other years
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
    """Take a number as it is, and the year out of "c. 1850", "431 BC" or a date."""
    labels = read_categories(typed).map(str).str.replace(r"(?<=\b\d),(?=\d{3}\b)", "", regex=True)
    numbers = pd.to_numeric(labels, errors="coerce").astype(float)
    numbers = numbers.mask(numbers.between(1e7, 1e8), numbers // 10_000)  # as in 18500312
    in_words = pd.to_numeric(labels.str.extract(_YEAR, expand=False)).astype(float)
    is_before_christ = labels.str.contains(r"\d ?b\.? ?c")
    return numbers.fillna(in_words.mask(is_before_christ, -in_words))


def holds_dates(typed: pd.Series) -> bool:
    """Say whether a column holds years or dates, whatever it is called and however they are typed."""
    if isinstance(typed.dtype, pd.CategoricalDtype) or typed.name in ("author", "work", "title"):
        return False
    if typed.name == "year":
        return bool(read_years(typed).notna().any())
    return read_categories(typed).dropna().map(str).str.contains(_HAS_YEAR).mean() >= _MOSTLY


def require_plausible_years(years: pd.Series) -> pd.Series:
    """Refuse a 0, a 9999 or a slip of the pen. One such value would decide any trend."""
    distinct = np.unique(years.dropna())
    if len(distinct) >= 5:
        for stray, nearest, span in ((0, 1, np.ptp(distinct[1:])), (-1, -2, np.ptp(distinct[:-1]))):
            if abs(distinct[stray] - distinct[nearest]) > max(_STRAY * span, 100):
                name = years.index[years == distinct[stray]][0]
                raise ValueError(
                    f"The year of {name!r} is {distinct[stray]:g}, and the nearest other is {distinct[nearest]:g}. "
                    "Correct it, or leave it empty."
                )
    return years


def read_variable(meta: pd.DataFrame, column: str) -> pd.Series:
    """Return a column as numbers if it holds numbers or dates, and otherwise as categories."""
    typed = get_labels(meta, column)
    if column == "author":
        return keep_single_authors(typed).astype(object)
    if holds_dates(typed):
        return require_plausible_years(read_years(typed))
    categories = read_categories(typed)
    numbers = pd.to_numeric(categories, errors="coerce").astype(float)
    are_numbers = numbers.count() == categories.count() and not isinstance(typed.dtype, pd.CategoricalDtype)
    return numbers if are_numbers else categories


def is_numeric(variable: pd.Series) -> bool:
    return variable.dtype == float


def encode(values: pd.Series) -> np.ndarray:
    """Return the centred design matrix (texts, columns): the standardized numbers, or a column for each category.

    A text without a value gets zeros, and so has no say.
    """
    is_known = values.notna().to_numpy()
    if values.nunique() < 2:
        return np.zeros((len(values), 0))
    if is_numeric(values):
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
