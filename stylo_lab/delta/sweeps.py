"""Run all the stages over a grid of settings, and share the work that neighbouring points have in common."""

import itertools
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import check_whole_number
from ..core.counts import Counts, override_meta
from ..core.distance_tables import order_by_name, reorder
from ..core.independence import describe_units, get_independent_labels, get_independent_units
from ..core.parallel import map_parallel
from ..core.recording import describe, get_name, recorded
from ..core.wording import join_with_and, pluralize
from .clustering import resolve_k
from .distances import apply_metric, apply_scaling, apply_transform, compute_distances, require_pairs
from .measures import Measure, MfwOption, resolve_measure
from .metrics import LARGEST_SUMMED_P, get_metric, sum_powers, take_root
from .partitions import Method, name_method, partition
from .scoring import Scorer
from .transforms import get_transform

SETTINGS = ("measure", "scaling", "adjust_for", "transform", "metric", "p", "n_mfw", "clustering")


@recorded
def sweep(
    counts: Counts,
    measure: Any = None,
    *,
    n_mfw: Any = "default",
    scaling: Any = None,
    adjust_for: Any = None,
    transform: Any = None,
    metric: Any = None,
    p: Any = None,
    clustering: Any = "pam",
    k: Any = None,
    by: Any = "author",
    across_authors: bool = True,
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
    adjust_for : str or list, optional
        Metadata columns that are all taken out together. A list that holds None, such as [None, "form"], is
        tried item by item.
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
    across_authors : bool
        Where the labels are not authors, as with gender, take an author's texts together. With False, each
        work is a witness, and any label that goes with the author looks detectable.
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
    counts = override_meta(counts, meta)
    authors = get_independent_labels(counts.meta, by)
    units = get_independent_units(counts.meta, by, across_authors)
    for method in as_list(clustering):
        name_method(method)
    clusterings = list(
        itertools.product(as_list(clustering), [resolve_k(asked, authors) for asked in as_list(k)])
    )
    is_compared = isinstance(adjust_for, list | tuple) and None in adjust_for
    adjustments = adjust_for if is_compared else [adjust_for]
    grid = list(itertools.product(*map(as_list, (measure, scaling, transform, metric, p)), adjustments))
    is_p_used = any(resolve_measure(*stages, ignore_unused_p=True).metric_options for stages in grid)
    measures = [resolve_measure(*stages, ignore_unused_p=is_p_used) for stages in grid]
    asked_sizes = as_list(n_mfw)

    # A curve is one measure at every nMFW. Curves are independent of each other, so they run in parallel.
    sizes_of = {resolved: resolve_sizes(counts, resolved, asked_sizes) for resolved in measures}
    in_use = counts.take_first(max(map(max, sizes_of.values())))
    score_curve = partial(_score_curve, in_use, authors, units, clusterings)
    curves = dict(zip(sizes_of, map_parallel(score_curve, list(sizes_of.items()), "Sweeping", n_jobs)))

    rows = []
    for (asked_measure, *_, asked_p, _), resolved in zip(grid, measures):
        settings = {"measure": asked_measure} if asked_measure else {}
        settings |= resolved.facts
        if is_compared:
            settings.setdefault("adjust_for", "nothing")
        if asked_p is not None:
            settings["p"] = asked_p
        for asked_size, size in zip(asked_sizes, sizes_of[resolved]):
            settings["n_mfw"] = size if asked_size in (None, "default") else int(asked_size)
            settings["n_features"] = size
            for method, n_clusters in clusterings:
                rows.append(
                    settings | {"clustering": get_name(method)} | curves[resolved][size, method, n_clusters]
                )
    table = pd.DataFrame(rows)
    # A setting that only some rows have would be NaN in the others.
    if p is None and "p" in table and table["p"].isna().any():
        table = table.drop(columns="p")
    if "measure" in table:
        table["measure"] = table["measure"].fillna("custom")
    sentence = (
        f"We clustered and scored the texts under {pluralize(len(table), 'setting')}: {list_settings(table)}."
    )
    describe(sentence + describe_units(units), caption=counts.kind)
    return table


def as_list(setting: Any) -> list[Any]:
    values = list(setting) if pd.api.types.is_list_like(setting) else [setting]
    if not values:
        raise ValueError("A list of settings is empty.")
    return values


def list_settings(table: pd.DataFrame) -> str:
    """Say which values a sweep has tried."""
    return "; ".join(
        f"{name} {join_with_and(table[name].unique().tolist())}" for name in SETTINGS if name in table
    )


def resolve_sizes(counts: Counts, measure: Measure, n_mfw: Sequence[MfwOption]) -> list[int]:
    """Return how many features each nMFW gives. The table may have fewer than were asked for."""
    limits = [measure.resolve_n_mfw(asked) for asked in n_mfw]
    numbers = [None if limit is None else check_whole_number("n_mfw", limit) for limit in limits]
    available = counts.take_first(None if None in numbers else max(filter(None, numbers))).n_features
    return [min(number or available, available) for number in numbers]


def _score_curve(
    counts: Counts,
    authors: pd.Series,
    units: pd.Series,
    clusterings: list[tuple[Method, Any]],
    curve: tuple[Measure, list[int]],
) -> dict[tuple, dict]:
    """Return the scores by number of features, clustering method and k."""
    measure, sizes = curve
    sizes = sorted(set(sizes))
    order = order_by_name(counts.meta.index)
    scorer = Scorer(authors.iloc[order], units.iloc[order])
    scores = {}
    for size, matrix in zip(sizes, compute_distances_by_size(counts, measure, sizes)):
        matrix = reorder(matrix, order)
        for method, k in clusterings:
            labels = partition(matrix, k, method)
            scores[size, method, k] = {"k": int(labels.max())} | scorer.score(matrix, labels)
    return scores


def compute_distances_by_size(counts: Counts, measure: Measure, sizes: Sequence[int]) -> Iterator[np.ndarray]:
    """Yield what `compute_distances` gives at each of the rising `sizes`, by a short cut where there is one."""
    if get_metric(measure.metric).takes_counts or not measure.scales_per_feature:
        for size in sizes:
            yield compute_distances(counts.take_first(size), measure)
        return

    # The features are scaled once, for all sizes.
    counts = counts.take_first(sizes[-1])
    scaled = apply_scaling(counts, measure)
    is_sum = measure.metric == "minkowski" and measure.p <= LARGEST_SUMMED_P
    if not (is_sum and get_transform(measure.transform).per_feature):
        for size in sizes:
            vectors = apply_transform(scaled[:, :size], measure, counts)
            yield apply_metric(vectors, measure, counts.take_first(size))
        return

    # Minkowski's sums grow by the features that each size adds.
    vectors = get_transform(measure.transform).apply(scaled)
    apply_transform(scaled[:, : sizes[0]], measure, counts)  # for its checks, which only get easier from here
    sums = np.zeros((len(counts), len(counts)))
    for start, end in itertools.pairwise([0, *sizes]):
        added = np.ascontiguousarray(vectors[:, start:end])
        sums += sum_powers(added, added, measure.p)
        yield take_root(sums, measure.p) * measure.get_multiplier(end)
