"""Scores over a grid of settings, sharing the work that neighbouring points have in common."""

import itertools
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import choose
from ..core.counts import Counts, described
from ..core.independence import labels_that_count, works
from ..core.parallel import each
from ..core.recording import name_of, note_facts, recorded
from .clustering import METHODS, in_order, name_order, partition, resolve_k
from .distances import apply_metric, distance_matrix, require_pairs, scale, transformed
from .measures import Measure, resolve
from .metrics import LARGEST_SUMMED_P, metric_for, power_sums, root
from .scaling import scaling_for
from .scoring import Truth
from .transforms import transform_for

SETTINGS = ("measure", "scaling", "transform", "metric", "p", "n_mfw", "clustering")


def as_list(value: Any) -> list[Any]:
    values = list(value) if pd.api.types.is_list_like(value) else [value]
    if not values:
        raise ValueError("A list of settings is empty.")
    return values


def matrices(counts: Counts, chosen: Measure, widths: Sequence[int]) -> Iterator[np.ndarray]:
    """The distance matrix at each of the rising `widths`."""
    if not scaling_for(chosen.scaling).per_feature or metric_for(chosen.metric).raw:
        yield from (distance_matrix(counts, chosen, width) for width in widths)
        return
    scaled, names = scale(counts, chosen.scaling, widths[-1]), counts.meta.index
    transform = transform_for(chosen.transform)
    if chosen.exponent and chosen.p <= LARGEST_SUMMED_P and transform.per_feature:
        sums = np.zeros((len(names), len(names)))
        for start, width in itertools.pairwise([0, *widths]):
            more = (
                transform.apply(scaled[:, start:width])
                if start
                else transformed(scaled[:, :width], chosen, names)
            )
            sums += power_sums(more := np.ascontiguousarray(more), more, chosen.p)
            yield root(sums, chosen.p) * chosen.unit(width)
    else:
        for width in widths:
            yield apply_metric(transformed(scaled[:, :width], chosen, names), chosen, width, names)


def _curve(
    counts: Counts, by: pd.Series, cuts: list[tuple], job: tuple[Measure, list[int]]
) -> dict[tuple, dict]:
    order = name_order(counts.meta.index)
    truth = Truth(by.iloc[order], works(counts.meta).iloc[order])
    points = {}
    for width, matrix in zip(job[1], matrices(counts, *job)):
        matrix = in_order(matrix, order)
        for method, k in cuts:
            labels = partition(matrix, k, method)
            points[width, method, k] = {"k": int(labels.max())} | truth.score(matrix, labels)
    return points


@recorded
def sweep(
    counts: Counts,
    measure: Any = None,
    *,
    n_mfw: Any = "default",
    scaling: Any = None,
    transform: Any = None,
    metric: Any = None,
    p: Any = None,
    clustering: Any = "pam",
    k: Any = None,
    by: Any = "author",
    meta: pd.DataFrame | None = None,
    n_jobs: int = -1,
) -> pd.DataFrame:
    """Score every combination of several settings.

    Each setting is one value or a list, and means what it does in `sl.distances` and `sl.cluster`.

    Parameters
    ----------
    counts : Counts
        The table, from `sl.count`, `sl.load_counts` or `sl.read_table`.
    measure : str or list, optional
        Named measures. The default is "cosine".
    n_mfw : int or list
        Numbers of most frequent features.
    scaling : str, function or list, optional
        Scalings, in place of the measure's own.
    transform : str, function or list, optional
        Transforms, in place of the measure's own.
    metric : str, function or list, optional
        Metrics, in place of the measure's own.
    p : float or list, optional
        Exponents for "minkowski". Other metrics in the same sweep give the same row at each.
    clustering : str, function or list
        Methods of `sl.cluster`.
    k : int, str or list, optional
        Numbers of clusters. By default, that of the authors.
    by : str or labels
        The metadata column that holds the authors, or a label for each text.
    meta : DataFrame, optional
        Metadata to use in place of the texts' own.
    n_jobs : int
        How many workers run at once; -1 uses every core. The result is the same with any number.

    Returns
    -------
    DataFrame
        A row for each combination, with its settings and the scores of `sl.score`. `n_mfw` is what was asked
        for, and `n_features` what the table had. `sl.plot.curves` draws it.

    References
    ----------
    Evert et al. (2017), Understanding and explaining Delta measures for authorship attribution, Figs 7 to 14.

    Examples
    --------
    >>> table = sl.sweep(sl.load_counts("refcor-en"), ["burrows", "cosine"], n_mfw=[100, 5000])
    >>> table.loc[table.ari.idxmax(), ["measure", "n_mfw"]].tolist()
    ['cosine', 5000]
    """
    require_pairs(counts)
    counts = described(counts, meta)
    authors = labels_that_count(counts.meta, by)
    methods = [m if callable(m) else choose("clustering method", m, METHODS) for m in as_list(clustering)]
    cuts = list(itertools.product(methods, [resolve_k(one, authors) for one in as_list(k)]))
    grid = list(itertools.product(*map(as_list, (measure, scaling, transform, metric, p))))
    spare_p = any(resolve(*stages, spare_p=True).exponent for stages in grid)
    chosen = [resolve(*stages, spare_p=spare_p) for stages in grid]
    sizes = as_list(n_mfw)
    widths = {one: [one.width(counts, size) for size in sizes] for one in chosen}
    jobs = [(one, sorted(set(used))) for one, used in widths.items()]
    in_use = counts.first(max(map(max, widths.values())))
    curves = dict(zip(widths, each(partial(_curve, in_use, authors, cuts), jobs, "Sweeping", n_jobs)))
    rows = []
    for stages, one in zip(grid, chosen):
        settings = {"measure": stages[0]} if stages[0] else {}
        settings |= one.settings() | ({} if stages[-1] is None else {"p": stages[-1]})
        for (size, width), (method, clusters) in itertools.product(zip(sizes, widths[one]), cuts):
            asked = {"n_mfw": width if size in (None, "default") else int(size), "n_features": width}
            how = {"clustering": name_of(method)}
            rows.append(settings | asked | how | curves[one][width, method, clusters])
    table = pd.DataFrame(rows)
    # A setting that only some rows have would be NaN in the others.
    table = table.drop(columns="p") if "p" in table and p is None and table["p"].isna().any() else table
    if "measure" in table:
        table["measure"] = table["measure"].fillna("custom")
    tried = [name for name in SETTINGS if name in table]
    note_facts(tried={name: table[name].drop_duplicates().tolist() for name in tried}, points=len(table))
    return table
