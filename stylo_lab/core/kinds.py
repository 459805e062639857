"""Columns of the metadata, such as form, genre and year, as variables that can account for likeness."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from .authors import keep_single_authors
from .metadata import get_labels

_NOT_KNOWN = ("", "?", "-", "n/a", "n.d.", "undated", "unknown")
_EXPORTED_BLANKS = ("NA", "NaN", "nan", "NULL", "null", "#N/A")  # in this case only, since Nan is a name
_BEFORE_CHRIST = r" ?(?:b\.? ?c|v\.? ?chr|av?\.? ?[cj]\b)"
_AROUND_A_YEAR = r"^(?:ca?\.|a\.? ?d\.?) ?|(?<=\d) ?(?:a\.? ?d|c\.? ?e)\.?$|(?<=\b\d),(?=\d{3}\b)"
# The decade "198?" is no year.
_YEAR = rf"(?<![\d?])(\d{{4}}|\d{{3}}(?![-?x.]\W*$|[?x])|\d\d?(?={_BEFORE_CHRIST}))(?:\d{{4}})?(?!\d)"
_HAS_YEAR = rf"\b(?:1\d|20)\d\ds?\b|\d{_BEFORE_CHRIST}"
_MOSTLY = 0.8
_STRAY = 3  # times the span of all other years
_MOST_STRAY = 3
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
    return categories.astype(object).mask(
        categories.isin(_NOT_KNOWN) | typed.astype(object).isin(_EXPORTED_BLANKS)
    )


def read_years(typed: pd.Series) -> pd.Series:
    """Take a number as it is, and the year out of "c. 1850", "431 BC" or a date."""
    labels = read_categories(typed).map(str).str.replace(_AROUND_A_YEAR, "", regex=True)
    numbers = pd.to_numeric(labels, errors="coerce").astype(float)
    numbers = numbers.mask(numbers.between(1e7, 1e8), numbers // 10_000)  # as in 18500312
    in_words = pd.to_numeric(labels.str.extract(_YEAR, expand=False)).astype(float)
    is_before_christ = labels.str.contains(rf"\d{_BEFORE_CHRIST}")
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
    for n_stray in range(1, min(len(distinct) // 5, _MOST_STRAY) + 1):
        for from_one_end in (distinct, distinct[::-1]):
            stray = from_one_end[n_stray - 1]
            rest = from_one_end[n_stray:]
            if abs(stray - rest[0]) > max(_STRAY * np.ptp(rest), 100):
                name = years.index[years == stray][0]
                raise ValueError(
                    f"The year of {name!r} is {stray:g}, far from the {rest.min():g} to {rest.max():g} of most "
                    "others. Correct it, or leave it empty."
                )
    return years


def read_numbers(typed: pd.Series) -> pd.Series:
    """Take "2.5" and "2,5" for a number, and leave anything else missing."""
    labels = read_categories(typed).map(str).str.replace(r",(?=\d\d?$)", ".", regex=True)
    return pd.to_numeric(labels, errors="coerce").astype(float).replace([np.inf, -np.inf], np.nan)


def holds_numbers(typed: pd.Series) -> bool:
    if isinstance(typed.dtype, pd.CategoricalDtype):
        return False
    return read_numbers(typed).count() >= _MOSTLY * read_categories(typed).count()


def read_variable(meta: pd.DataFrame, column: str) -> pd.Series:
    """Return a column as numbers if it holds numbers or dates, and otherwise as categories."""
    typed = get_labels(meta, column)
    if column == "author":
        return keep_single_authors(typed).astype(object)
    if holds_dates(typed):
        return require_plausible_years(read_years(typed))
    categories = read_categories(typed)
    if not holds_numbers(typed):
        return categories
    numbers = read_numbers(typed)
    odd = categories[numbers.isna()].dropna()
    if len(odd):
        raise ValueError(
            f"The {column} of {odd.index[0]!r} is {odd.iloc[0]!r}, and that of most texts is a number. "
            "Correct it, or leave it empty."
        )
    return numbers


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
