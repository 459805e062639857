"""The words that rise and fall, and whether they do so among contemporaries too (Klaussner and Vogel 2015)."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from ..attribution.representation.passages import span_whole
from ..core.counts import Texts
from ..core.wording import quote_names
from ..core.written import spell_as_written
from .dated_works import DatedWorks, list_dated
from .regression import YearRegression

PER = 10_000  # words
OWN = "the writer's own"
SHARED = "shared with contemporaries"
_N_EACH_WAY = 10
_LEAST_AUTHORS = 3
_MARGIN = 10  # years before and after the dated works, in which a text is still contemporary


class DatedRoots(NamedTuple):
    table: pd.DataFrame  # each text's author, work and year
    roots: np.ndarray


def read_contemporaries(works: DatedWorks, background: Texts, when: Any) -> DatedRoots:
    dated = list_dated(background.meta, when if isinstance(when, str) else "year")
    shared = set(dated["author"]) & set(works.table["author"])
    if shared:
        raise ValueError(
            f"The background must be by other people, but it has texts by {quote_names(sorted(shared))}. Leave those out."
        )
    first = works.table["year"].min() - _MARGIN
    last = works.table["year"].max() + _MARGIN
    dated = dated[dated["year"].between(first, last)]
    if min(dated["author"].nunique(), dated["year"].nunique()) < _LEAST_AUTHORS:
        raise ValueError(
            f"The background needs dated texts by {_LEAST_AUTHORS} authors, from as many years between {first:g} and "
            f"{last:g}. It has {dated['author'].nunique()} such authors. Add some, or leave the background out."
        )
    source = works.reader.split(background.subset(dated.index))
    return DatedRoots(dated, works.measure(source, span_whole(source)))


def _fit_slopes(years: np.ndarray, roots: np.ndarray) -> np.ndarray:
    offsets = years - years.mean()
    return offsets @ roots / (offsets @ offsets or np.nan)


def _compare_slopes(
    own_slopes: np.ndarray, own_errors: np.ndarray, table: pd.DataFrame, roots: np.ndarray
) -> dict[str, np.ndarray]:
    """Give the contemporaries' slope as a share of the writer's, and judge it by a jackknife over their authors.

    `own_errors` are the standard errors of the writer's slopes, as shares of them.
    """
    years = table["year"].to_numpy()
    authors = pd.factorize(table["author"])[0]
    n_authors = authors.max() + 1
    shares = _fit_slopes(years, roots) / own_slopes
    without = [_fit_slopes(years[authors != author], roots[authors != author]) for author in range(n_authors)]
    standard_errors = np.std(without / own_slopes, axis=0) * np.sqrt(n_authors - 1)
    margins = stats.t.ppf(0.95, n_authors - 1) * standard_errors
    half_at_least = (
        1 - stats.norm.ppf(0.95) * own_errors
    ) / 2  # the writer's slopes were chosen for being steep
    whose = np.select([shares + margins < half_at_least, shares - margins > 0], [OWN, SHARED], "cannot tell")
    return {"share among contemporaries": shares, "whose change": whose}


def list_trends(works: DatedWorks, fit: YearRegression, contemporaries: DatedRoots | None) -> pd.DataFrame:
    """List the features with the most weight, those that rise first."""
    by_weight = np.argsort(-fit.weights, kind="stable")
    rising = by_weight[fit.correlations[by_weight] > 0][:_N_EACH_WAY]
    falling = by_weight[fit.correlations[by_weight] < 0][:_N_EACH_WAY]
    columns = np.append(rising, falling)
    years = works.table["year"].to_numpy()
    roots = works.roots[:, columns]
    slopes = _fit_slopes(years, roots)

    def read_off(year: float) -> np.ndarray:
        on_line = roots.mean(axis=0) + slopes * (year - years.mean())
        return (PER * on_line.clip(min=0) ** 2).round(1)

    table = {
        "trend": np.where(fit.correlations[columns] > 0, "rises", "falls"),
        "correlation": fit.correlations[columns],
        "at first": read_off(years.min()),
        "at last": read_off(years.max()),
    }
    if contemporaries is not None:
        errors = np.sqrt((1 / fit.correlations[columns] ** 2 - 1) / (len(years) - 2))
        table |= _compare_slopes(slopes, errors, contemporaries.table, contemporaries.roots[:, columns])
    return pd.DataFrame(
        table, pd.Index(spell_as_written(works.features[columns], works.data), name="feature")
    )
