"""Stage: adjust. Take a factor, such as verse against prose, out of the scaled vectors.

The factor has a direction: that from the mean of the prose to the mean of the verse, or that in which the vectors move
with the year. Every vector loses its part along that direction. No author's label goes into it.
"""

from collections.abc import Sequence
from typing import NoReturn

import numpy as np
import pandas as pd

from ..core.independence import get_originals, stand_for_authors
from ..core.kinds import determines, encode, find_basis, is_numeric, read_variable, remove_span
from ..core.wording import join_with_and


def encode_factors(meta: pd.DataFrame, columns: tuple[str, ...]) -> np.ndarray:
    """Return the design matrix (texts, contrasts) of these columns. Refuse those that cannot be taken out."""
    is_original = get_originals(meta).isna()
    designs = []
    for column in columns:
        values = read_variable(meta, column).where(is_original)
        if stand_for_authors(meta, values) and (not is_numeric(values) or _are_codes(values, meta)):
            _refuse_as_author([column])
        if not is_numeric(values):
            # The direction of a category with one text would be that text's own.
            values = values.where(values.duplicated(keep=False))
        if column == "form":  # "mixed" lies between verse and prose
            values = values.where(values != "mixed")
        if values.nunique() < 2:
            raise ValueError(
                f"There is no difference in {column} to take out. That needs two values, with two texts or more each."
            )
        designs.append(encode(values))

    design = np.hstack(designs)
    authors = read_variable(meta, "author").where(is_original)
    is_known = authors.notna().to_numpy()
    with_constant = np.column_stack([design, np.ones(len(design))])
    if authors.nunique() > 1 and determines(with_constant[is_known], encode(authors[is_known])):
        _refuse_as_author(columns)
    return design


def _are_codes(numbers: pd.Series, meta: pd.DataFrame) -> bool:
    """Say whether all texts of each author have one number, where the years of their works would differ."""
    by_author = numbers.groupby(read_variable(meta, "author"))
    return by_author.nunique().max() == 1 and by_author.count().median() > 1


def _refuse_as_author(columns: Sequence[str]) -> NoReturn:
    raise ValueError(
        f"In these texts {join_with_and(columns)} coincides with the author, so taking it out would take out "
        "the authors too. Choose a column whose values several authors share."
    )


def project_out(values: np.ndarray, reference: np.ndarray, design: np.ndarray) -> np.ndarray:
    """Take out of `values` the directions in which the `reference` vectors vary with their `design`."""
    covariances = reference.T @ design
    directions = find_basis(covariances / (np.abs(covariances).max() or 1))
    if directions.shape[1] >= min(values.shape[1], len(reference) - 1):
        raise ValueError("Taking that out would leave nothing. Take more features, or fewer categories.")
    mean = reference.mean(axis=0)
    return remove_span((values - mean).T, directions).T + mean
