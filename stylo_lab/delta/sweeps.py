"""Scores over a grid of settings, sharing the work that neighbouring points have in common."""

import itertools
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import choose
from ..core.counts import Counts
from ..core.metadata import carry, column, works
from ..core.parallel import each
from .clustering import METHODS, in_order, name_order, partition, resolve_k
from .measures import Measure, apply_metric, distance_matrix, prepare, require_pairs, resolve
from .metrics import LARGEST_SUMMED_P, power_sums, root
from .scaling import PER_FEATURE
from .scoring import Truth
from .transforms import per_feature, transform_named


def as_list(value: Any) -> list[Any]:
    values = list(value) if pd.api.types.is_list_like(value) else [value]
    if not values:
        raise ValueError("A list of settings is empty.")
    return values


def matrices(counts: Counts, chosen: Measure, widths: Sequence[int]) -> Iterator[np.ndarray]:
    """The distance matrix at each of the rising `widths`."""
    if chosen.scaling not in PER_FEATURE or chosen.metric == "chi2" or callable(chosen.transform):
        yield from (distance_matrix(counts, chosen, width) for width in widths)
        return
    scaled = prepare(counts, Measure(chosen.scaling), widths[-1])
    transform = transform_named(chosen.transform)
    if chosen.metric == "minkowski" and chosen.p <= LARGEST_SUMMED_P and per_feature(chosen.transform):
        sums = np.zeros((len(counts), len(counts)))
        for start, width in itertools.pairwise([0, *widths]):
            sums += power_sums(transform(scaled[:, start:width]), chosen.p)
            yield root(sums, chosen.p) * chosen.unit(width)
    else:
        for width in widths:
            yield apply_metric(transform(scaled[:, :width]), chosen, width, counts.meta.index)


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
    n_jobs: int = -1,
) -> pd.DataFrame:
    """A row of settings and scores for each combination. Each setting is one value or a list.

    The settings are those of `distances` and `cluster`, and the scores those of `score`.
    `n_mfw` is what was asked for and `n_features` what the table had.
    """
    require_pairs(counts)
    authors = column(counts.meta, by)
    methods = [m if callable(m) else choose("clustering method", m, METHODS) for m in as_list(clustering)]
    cuts = list(itertools.product(methods, [resolve_k(one, authors) for one in as_list(k)]))
    grid = list(itertools.product(*map(as_list, (measure, scaling, transform, metric, p))))
    chosen = [resolve(*stages) for stages in grid]
    sizes = as_list(n_mfw)
    widths = {one: [one.width(counts, size) for size in sizes] for one in chosen}
    jobs = [(one, sorted(set(used))) for one, used in widths.items()]
    in_use = counts.columns(np.arange(max(map(max, widths.values()))))
    curves = dict(zip(widths, each(partial(_curve, in_use, authors, cuts), jobs, "Sweeping", n_jobs)))
    rows = []
    for stages, one in zip(grid, chosen):
        settings = one.settings() | ({} if stages[-1] is None else {"p": stages[-1]})
        for (size, width), (method, clusters) in itertools.product(zip(sizes, widths[one]), cuts):
            asked = {"n_mfw": width if size in (None, "default") else int(size), "n_features": width}
            how = {"clustering": getattr(method, "__name__", method)}
            rows.append(settings | asked | how | curves[one][width, method, clusters])
    table = pd.DataFrame(rows)
    # A setting that only some rows have would be NaN in the others.
    table = table.drop(columns="p") if "p" in table and p is None and table["p"].isna().any() else table
    if "measure" in table:
        table["measure"] = table["measure"].fillna("custom")
    return carry(table, counts.settings)
