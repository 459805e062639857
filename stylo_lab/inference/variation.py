"""Each column's share of the variation, the level at which it is tested, and the result in words."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..core.distance_tables import check_distances, order_by_name
from ..core.independence import get_authors_or_works, get_originals, get_works, stand_for_authors
from ..core.kinds import (
    determines,
    encode,
    find_basis,
    holds_dates,
    holds_numbers,
    is_numeric,
    read_categories,
    read_variable,
    remove_span,
)
from ..core.sums import average_by_group
from ..core.wording import join_with_and, pluralize
from .permanova import compute_gram_matrix, measure_share, permute_residuals

_KINDS = ("author", "form", "genre", "year")
_BOOKKEEPING = ("work", "title", "copy_of", "source", "folder", "role", "note", "heading")
_LEAST_FILLED = 0.8
_CLOSE = 0.9  # a share is about as large as another from this part of it on
_ALPHA = 0.05
Designs = dict[str, np.ndarray]


class _Level(NamedTuple):
    """One way to permute: each text's unit, and the stratum that the unit stays in."""

    name: str
    units: np.ndarray
    strata: np.ndarray


def _list_levels(meta: pd.DataFrame, column: str) -> list[_Level]:
    """Pieces belong to a work, and works to an author. A column that names authors or works skips that level."""
    groupings = {
        "the corpus": pd.Series(0, meta.index),
        "authors": get_authors_or_works(meta),
        "works": get_works(meta),
        "texts": meta.index,
    }
    if _names_authors(meta, column):
        del groupings["authors"]
    if column == "work":
        del groupings["works"]
    numbers = {name: pd.factorize(labels)[0] for name, labels in groupings.items()}
    return [
        _Level(f"{unit} within {stratum}", numbers[unit], numbers[stratum])
        for stratum, unit in pairwise(numbers)
    ]


def _names_authors(meta: pd.DataFrame, column: str) -> bool:
    """Say whether a column is the author, or much the same under another name."""
    values = read_variable(meta, column)
    return column != "work" and not is_numeric(values) and stand_for_authors(meta, values)


def _measure_variation(design: np.ndarray, level: _Level) -> float:
    """Return the sum of squares of a design between the units of a level, within their strata."""
    unit_means = average_by_group(level.units, design)[level.units]
    stratum_means = average_by_group(level.strata, design)[level.strata]
    return np.square(unit_means - stratum_means).sum()


def _join(designs: Sequence[np.ndarray], n_texts: int) -> np.ndarray:
    return np.hstack([np.zeros((n_texts, 0)), *designs])


def _test_column(
    gram: np.ndarray, meta: pd.DataFrame, designs: Designs, column: str, permutations: int, seed: int
) -> dict[str, object]:
    """Test a column at the level where it varies most, beside the others that leave something of it."""
    design = designs[column]
    others = _join([other for other in designs.values() if not determines(other, design)], len(gram))
    own_part = remove_span(design, find_basis(others))
    level = max(_list_levels(meta, column), key=lambda level: _measure_variation(own_part, level))

    def pool(rows: np.ndarray) -> np.ndarray:
        return average_by_group(level.units, rows)

    strata = level.strata[np.unique(level.units, return_index=True)[1]]
    p = permute_residuals(pool(pool(gram).T), pool(design), pool(others), strata, permutations, seed)
    return {"p": p, "permuted": level.name.removesuffix(" within the corpus")}


def _find_confounders(designs: Designs, column: str) -> list[str]:
    """Name the other columns that leave nothing of this one: each alone if possible, or else all together."""
    others = {name: design for name, design in designs.items() if name != column}
    alone = [name for name, design in others.items() if determines(design, designs[column])]
    together = determines(_join(list(others.values()), len(designs[column])), designs[column])
    return alone or (list(others) if together else [])


def _is_worth_comparing(meta: pd.DataFrame, column: str) -> bool:
    typed = meta[column]
    labels = read_categories(typed).dropna()
    if labels.nunique() < 2 or len(labels) < _LEAST_FILLED * len(meta):
        return False
    if holds_dates(typed):
        return column == ("year" if "year" in meta else "date")
    if column in _KINDS:
        return not labels.is_unique
    is_shared = labels.nunique() <= len(meta) / 3 and not stand_for_authors(meta, labels)
    is_other_spelling = column.strip().casefold() in _KINDS
    return is_shared and not is_other_spelling and not holds_numbers(typed)


def list_factors(meta: pd.DataFrame) -> tuple[str, ...]:
    """List the columns worth comparing: author, form, genre, year, and categories that authors share."""
    columns = [*(name for name in _KINDS if name in meta), *(name for name in meta if name not in _KINDS)]
    named = [column for column in columns if isinstance(column, str) and column not in _BOOKKEEPING]
    return tuple(column for column in named if _is_worth_comparing(meta, column))


def _read_columns(meta: pd.DataFrame, columns: tuple[str, ...]) -> pd.DataFrame:
    """Keep the texts that have all the values, and are no copies."""
    if not columns:
        raise ValueError(
            "There is nothing to compare. Give the texts their authors, and a form, genre or year."
        )
    table = pd.DataFrame({column: read_variable(meta, column) for column in columns})
    complete = table[get_originals(meta).isna()].dropna()
    if len(complete) < 3:
        emptiest = table.count().idxmin()
        raise ValueError(
            f"Too few texts have a value in each of {join_with_and(columns)}: {len(complete)}. "
            f"The column {emptiest} is filled for {table[emptiest].count()} of {len(table)}."
        )
    for column, values in complete.items():
        if values.nunique() < 2:
            raise ValueError(f"All these texts have one {column}, so it accounts for nothing. Leave it out.")
        if not is_numeric(values) and values.is_unique:
            raise ValueError(
                f"No two of these texts share their {column}, so it cannot be tested. Leave it out."
            )
    return complete


def divide_variation(
    d: pd.DataFrame, meta: pd.DataFrame, columns: tuple[str, ...], permutations: int, seed: int
) -> pd.DataFrame:
    """Return the table of `factors`, and the number of its texts in `attrs`. Without permutations it has no p."""
    variables = _read_columns(meta, columns)
    variables = variables.iloc[order_by_name(variables.index)]
    rows = meta.index.get_indexer(variables.index)
    gram = compute_gram_matrix(check_distances(d)[np.ix_(rows, rows)])
    if not gram.any():
        raise ValueError("All these distances are 0, so there is no variation to divide.")
    designs = {column: encode(variables[column]) for column in columns}
    together = measure_share(gram, _join(list(designs.values()), len(gram)))
    if np.isnan(together):
        raise ValueError(
            f"There are too few texts for all the values of {join_with_and(columns)}. Leave a column out."
        )

    table = {}
    for column, design in designs.items():
        others = _join([designs[other] for other in columns if other != column], len(gram))
        confounders = _find_confounders(designs, column)
        row: dict[str, object] = {
            "alone": measure_share(gram, design),
            "unique": 0.0 if confounders else together - measure_share(gram, others),
        }
        if permutations:
            row |= _test_column(gram, meta.iloc[rows], designs, column, permutations, seed)
        if "author" not in columns and _names_authors(meta, column):
            confounders.append("author")
        row["note"] = f"cannot be told apart from {join_with_and(confounders)}" if confounders else ""
        table[column] = row
    result = pd.DataFrame.from_dict(table, "index").rename_axis("factor")
    result.attrs["texts"] = len(gram)
    return result


def _compare_largest(table: pd.DataFrame) -> str:
    shares = table["alone"].sort_values(ascending=False, kind="stable")
    first = shares.index[0]
    if shares.iloc[0] < 0.005:
        return f"Next to nothing in these distances goes with {' or '.join(shares.index)}."
    if len(shares) == 1:
        return f"{first.capitalize()} accounts for {shares.iloc[0]:.0%} of these distances."
    second = shares.index[1]
    figures = f"({shares.iloc[0]:.0%} against {max(shares.iloc[1], 0):.0%})"
    if shares.iloc[1] >= _CLOSE * shares.iloc[0]:
        return f"{first.capitalize()} and {second} account for about as much of these distances {figures}."
    return f"{first.capitalize()} accounts for more of these distances than {second} does {figures}."


def summarize_factors(table: pd.DataFrame, n_left_out: int = 0) -> str:
    """Say which factor accounts for most, and which results are not to be trusted."""
    sentences = [_compare_largest(table)]
    sentences += [f"{str(name).capitalize()} {note}." for name, note in table["note"].items() if note]
    if "p" in table:
        for name, p in table["p"].items():
            if np.isnan(p):
                sentences.append(f"Too few texts are left to test {name}.")
            elif p > _ALPHA:
                sentences.append(f"What {name} adds could be chance (p = {p:.2f}).")
    if n_left_out:
        sentences.append(f"Left out, as copies or for lack of a value: {pluralize(n_left_out, 'text')}.")
    return " ".join(sentences)
