"""An exact search for each text's nearest others, for corpora whose table of distances would not fit in memory.

The texts are cut into blocks, and every two blocks are compared once. `neighbours` and the consensus network use it.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..core.checks import require_memory
from ..core.counts import Counts
from ..core.distance_tables import order_by_name
from ..core.parallel import limit_blas_threads, make_chunks, map_parallel
from .distances import apply_scaling, compute_vectors, prepare_for_metric, require_pairs, require_variation
from .measures import Measure
from .metrics import get_metric
from .transforms import get_transform

BLOCK_TEXTS = 2500
VALUES_AT_ONCE = 10**7
_PAIRS_AT_ONCE = 200


class Block(NamedTuple):
    """Some texts. No two of one `group` are compared, and none farther from a text than its `bound` is wanted."""

    vectors: Any
    numbers: np.ndarray  # each text's place in the order of names, which breaks ties
    groups: np.ndarray
    bounds: np.ndarray


class Pairs(NamedTuple):
    """Texts and possible neighbours, by their numbers."""

    texts: np.ndarray
    others: np.ndarray
    values: np.ndarray

    def concatenate(self, more: "Pairs") -> "Pairs":
        return Pairs(*map(np.append, self, more))

    def keep_nearest(self, k: int) -> tuple["Pairs", np.ndarray]:
        """Return each text's k nearest, and their places from 0."""
        order = np.lexsort((self.others, _round(self.values), self.texts))
        texts = self.texts[order]
        places = np.arange(len(order)) - texts.searchsorted(texts)
        kept = order[places < k]
        return Pairs(self.texts[kept], self.others[kept], self.values[kept]), places[places < k]


def _round(distances: np.ndarray) -> np.ndarray:
    """Keep ten digits, so that the last bits of a sum break no tie."""
    fractions, exponents = np.frexp(distances)
    return np.ldexp(np.rint(fractions * 2**34), exponents - 34)


def _get_short_cut(measure: Measure) -> Callable[[np.ndarray], np.ndarray] | None:
    """Return the distance as a function of the squared Euclidean one, if it is one."""
    if measure.metric == "minkowski" and measure.p == 2:
        return np.sqrt
    return get_metric(measure.metric).from_squares


def _estimate_squares(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, float]:
    """Return squared distances in single precision, which is twice as quick, and the most that any can be off."""
    first_norms = np.einsum("ij,ij->i", first, first)
    second_norms = np.einsum("ij,ij->i", second, second)
    single = first.astype(np.float32)
    squares = single @ (single if second is first else second.astype(np.float32)).T
    squares *= -2
    squares += first_norms.astype(np.float32)[:, None]
    squares += second_norms.astype(np.float32)
    error = (first.shape[1] + 8) * np.finfo(np.float32).eps * (first_norms.max() + second_norms.max())
    return squares, float(error)


def _compute_squares(
    first: np.ndarray, second: np.ndarray, rows: np.ndarray, columns: np.ndarray
) -> np.ndarray:
    squares = np.empty(len(rows))
    for chunk in make_chunks(len(rows), _PAIRS_AT_ONCE):
        differences = first[rows[chunk]] - second[columns[chunk]]
        squares[chunk] = np.einsum("ij,ij->i", differences, differences)
    return squares


def _find_limits(estimates: np.ndarray, bounds: np.ndarray, k: int, error: float) -> np.ndarray:
    """Return for each row a value that its k nearest here do not pass."""
    limits = bounds + error
    unbounded = np.flatnonzero(np.isinf(bounds))
    if len(unbounded) and estimates.shape[1] > k:
        limits[unbounded] = np.partition(estimates[unbounded], k - 1, axis=1)[:, k - 1] + 2 * error
    return np.minimum(limits * (1 + 1e-6), np.finfo(estimates.dtype).max).astype(estimates.dtype)


def _compare_blocks(measure: Measure, k: int, blocks: tuple[Block, Block]) -> Pairs:
    """Return the pairs of two blocks, or of one with itself, that may be among the nearest, in both directions."""
    first, second = blocks
    has_short_cut = _get_short_cut(measure) is not None
    if has_short_cut:
        estimates, error = _estimate_squares(first.vectors, second.vectors)
    else:
        estimates = get_metric(measure.metric).compute(
            first.vectors, second.vectors, **measure.metric_options
        )
        error = 0
        if not np.isfinite(estimates).all():
            raise ValueError("Your metric must return a finite number for every two texts.")
    if np.isin(first.groups, second.groups).any():
        estimates[first.groups[:, None] == second.groups] = np.inf

    is_wanted = estimates <= _find_limits(estimates, first.bounds, k, error)[:, None]
    if second is not first:
        is_wanted |= estimates <= _find_limits(estimates.T, second.bounds, k, error)
    rows, columns = np.divmod(np.flatnonzero(is_wanted), is_wanted.shape[1])
    values = estimates[rows, columns]
    if has_short_cut:  # only these few are worked out exactly
        values = _compute_squares(first.vectors, second.vectors, rows, columns)

    pairs = Pairs(first.numbers[rows], second.numbers[columns], values)
    if second is not first:
        pairs = pairs.concatenate(Pairs(pairs.others, pairs.texts, values))
    return pairs.keep_nearest(k)[0]


def _compute_vectors_in_place(counts: Counts, measure: Measure, reference: Counts | None) -> np.ndarray:
    """Do as `compute_vectors`, a few columns or rows at a time, so that the table stands in memory only once."""
    n_texts, n_features = counts.matrix.shape
    require_memory(
        8 * n_texts * n_features, f"A table of {n_texts:,} texts by {n_features:,} features", "Lower nMFW."
    )
    vectors = np.empty((n_texts, n_features))
    for columns in make_chunks(n_features, max(VALUES_AT_ONCE // n_texts, 2)):
        known = None if reference is None else reference.take_columns(columns)
        vectors[:, columns] = apply_scaling(counts.take_columns(columns), measure, known)
    require_variation(vectors, measure)
    for rows in make_chunks(n_texts, BLOCK_TEXTS):
        vectors[rows] = get_transform(measure.transform).apply(vectors[rows])
    return vectors


def _prepare_blocks(counts: Counts, measure: Measure, reference: Counts | None) -> dict[range, Any]:
    """Return the rows of each block, and their vectors, ready for the metric."""
    metric = get_metric(measure.metric)
    if metric.needs_all_texts:
        require_pairs(counts)
    needs_whole_table = metric.takes_counts or measure.rotates or callable(measure.transform)
    is_large = len(counts) * counts.n_features > VALUES_AT_ONCE
    if is_large and measure.scales_per_feature and not needs_whole_table:
        vectors = _compute_vectors_in_place(counts, measure, reference)
    else:
        vectors = compute_vectors(counts, measure, reference)

    blocks = {}
    for rows in make_chunks(len(counts), len(counts) if metric.needs_all_texts else BLOCK_TEXTS):
        prepared = prepare_for_metric(vectors[rows], measure, counts.meta.index[rows], counts.n_features)
        if is_large and not needs_whole_table:
            vectors[rows] = prepared
            prepared = vectors[rows]
        blocks[range(rows.start, rows.stop)] = prepared
    return blocks


def find_nearest(
    counts: Counts,
    measure: Measure,
    k: int,
    *,
    groups: np.ndarray | None = None,
    reference: Counts | None = None,
    n_jobs: int = -1,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows of each text's k nearest outside its group, or -1, and their distances. Both are (texts, k)."""
    order = order_by_name(counts.meta.index)
    numbers = np.argsort(order)
    group_of = numbers if groups is None else groups
    vectors_of = _prepare_blocks(counts, measure, reference)
    nearest = np.full((len(counts), k), -1)  # both are by the texts' numbers
    values = np.full((len(counts), k), np.inf)

    def make_block(rows: range) -> Block:
        return Block(vectors_of[rows], numbers[rows], group_of[rows], bounds=values[numbers[rows], -1])

    def pair_blocks() -> Iterator[tuple[Block, Block]]:
        """Make each pair when its turn comes, with the bounds known by then. They save work, and change no answer."""
        all_rows = list(vectors_of)
        for gap in range(len(all_rows)):
            for rows, other_rows in zip(all_rows, all_rows[gap:]):
                block = make_block(rows)
                yield block, (make_block(other_rows) if gap else block)

    n_pairs = len(vectors_of) * (len(vectors_of) + 1) // 2
    compare = partial(_compare_blocks, measure, k)
    with limit_blas_threads(n_pairs > 1 and n_jobs != 1):
        for found in map_parallel(compare, pair_blocks(), "Finding neighbours", n_jobs, total=n_pairs):
            texts = np.unique(found.texts)
            so_far = Pairs(np.repeat(texts, k), nearest[texts].ravel(), values[texts].ravel())
            best, places = so_far.concatenate(found).keep_nearest(k)
            nearest[best.texts, places] = best.others
            values[best.texts, places] = best.values

    is_found = nearest >= 0
    from_squares = _get_short_cut(measure)
    if from_squares is not None:
        values[is_found] = from_squares(values[is_found])
    values *= measure.get_multiplier(counts.n_features)
    return np.where(is_found, order[nearest], -1)[numbers], values[numbers]
