"""Author, genre or date? Divide the variation among texts between the columns of their metadata."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ..core.checks import check_whole_number
from ..core.counts import Counts, override_meta
from ..core.distance_tables import check_distances
from ..core.kinds import list_columns
from ..core.recording import describe, recorded
from ..core.result_meta import get_meta
from ..core.wording import join_with_and
from ..delta.distances import require_pairs
from ..delta.measures import resolve_measure
from ..delta.phrases import phrase_measure
from ..delta.sweeps import as_list, compute_distances_by_size, resolve_sizes
from .variation import divide_variation, list_factors, summarize_factors


@recorded
def factors(
    d: pd.DataFrame,
    columns: str | Sequence[str] | None = None,
    *,
    permutations: int = 999,
    seed: int = 0,
    meta: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Say how much of the distances goes with the author, the form, the date or any other column.

    A column of numbers counts as a straight trend, and any other as categories. Copies, and texts that lack a
    value, are left out.

    Parameters
    ----------
    d : DataFrame
        Distances, from `sl.distances`.
    columns : str or list, optional
        Names of metadata columns, such as ["author", "form", "year"]. By default those of author, form, genre
        and year that four texts in five have, and other categories that several authors share.
    permutations : int
        How often the labels are shuffled for each p.
    seed : int
        Sets the random draws, so that a run can be repeated.
    meta : DataFrame, optional
        Metadata by text name, in place of what came with the input. A table that was made elsewhere, or put
        together from several, needs it.

    Returns
    -------
    DataFrame
        A row for each column. `alone` is its share of the variation, and `unique` what it adds to the others.
        Both are adjusted for the number of categories. `p` tests what it adds,
        `permuted` says what was shuffled for that, and `note` names the columns that it cannot be told apart
        from. `attrs["summary"]` says it in words, and `sl.plot.factors` draws it.

    References
    ----------
    Anderson (2001), A new method for non-parametric multivariate analysis of variance; McArdle and Anderson
    (2001), Fitting multivariate models to community data; Peres-Neto et al. (2006), Variation partitioning of
    species data matrices, for the adjustment.

    Examples
    --------
    >>> table = sl.factors(sl.distances(sl.load_counts("plays-de-forms")), ["author", "form", "year"])
    >>> table["unique"].idxmax(), table.loc["form", "p"]
    ('author', 0.001)
    """
    permutations = check_whole_number("permutations", permutations)
    check_distances(d)
    meta = get_meta(d, meta)
    names = list_factors(meta) if columns is None else list_columns(columns, "sl.factors")
    table = divide_variation(d, meta, names, permutations, seed)
    n_texts = table.attrs.pop("texts")
    table.attrs["summary"] = summarize_factors(table, len(d) - n_texts)
    shuffled = "; ".join(f"for {name}, of {units}" for name, units in table["permuted"].items())
    describe(
        f"We divided the variation among {n_texts:,} texts between {join_with_and(names)} by PERMANOVA (Anderson "
        f"2001), with adjusted R² and {permutations:,} permutations ({shuffled}).",
        caption=f"PERMANOVA of {n_texts:,} texts",
        seed=seed,
    )
    return table


@recorded
def sweep_factors(
    counts: Counts,
    columns: str | Sequence[str] | None = None,
    *,
    n_mfw: Any = (30, 100, 300, 1000, 2000, 5000),
    meta: pd.DataFrame | None = None,
    **stages: Any,
) -> pd.DataFrame:
    """Show how each factor's share of the distances changes with the number of features.

    Parameters
    ----------
    counts : Counts
        The table, from `sl.count`, `sl.load_counts` or `sl.read_table`.
    columns : str or list, optional
        Names of metadata columns, as in `sl.factors`.
    n_mfw : list of int
        Numbers of most frequent features.
    meta : DataFrame, optional
        Metadata to use in place of the texts' own.
    **stages
        `measure`, `scaling`, `adjust_for`, `transform`, `metric` and `p`, as in `sl.distances`.

    Returns
    -------
    DataFrame
        A row for each `n_mfw` and `factor`, with the shares of `sl.factors`. `sl.plot.curves` draws it.

    References
    ----------
    McArdle and Anderson (2001), Fitting multivariate models to community data.

    Examples
    --------
    >>> table = sl.sweep_factors(sl.load_counts("irish"), ["author", "genre"], n_mfw=[100, 1000])
    >>> ax = sl.plot.curves(table, y="unique", by="factor")
    """
    require_pairs(counts)
    counts = override_meta(counts, meta)
    names = list_factors(counts.meta) if columns is None else list_columns(columns, "sl.sweep_factors")
    measure = resolve_measure(**stages)
    sizes = sorted(set(resolve_sizes(counts, measure, as_list(n_mfw))))
    tables = {}
    for size, matrix in zip(sizes, compute_distances_by_size(counts, measure, sizes)):
        d = pd.DataFrame(matrix, counts.meta.index, counts.meta.index)
        tables[size] = divide_variation(d, counts.meta, names, permutations=0, seed=0)[["alone", "unique"]]
    phrase = phrase_measure(measure, counts, sizes=sizes)
    describe(
        f"We divided the variation between {join_with_and(names)} by PERMANOVA (Anderson 2001), with adjusted R², "
        f"under {phrase.description}.",
        caption=f"PERMANOVA of {phrase.caption}",
    )
    return pd.concat(tables, names=["n_mfw"]).reset_index()
