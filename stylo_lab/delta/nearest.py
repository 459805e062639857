"""Each text's nearest others, found exactly, one block of texts against another."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..core.checks import require_memory, whole_number
from ..core.counts import Counts, require_counts
from ..core.independence import works
from ..core.parallel import each, one_thread_each
from ..core.recording import note, recorded
from ..core.results import with_meta
from .clustering import name_order
from .distances import VALUES_AT_ONCE, cut_to, naming, require_pairs, scale, transformed
from .measures import Measure, Width, resolve
from .metrics import metric_for
from .transforms import transform_for

BLOCK = 2500  # texts
_PAIRS_AT_ONCE = 200


class Side(NamedTuple):
    """A block of texts. No two of one `group` are compared, and none farther from a text than its `bound` is wanted."""

    vectors: Any
    rows: np.ndarray
    groups: np.ndarray
    bounds: np.ndarray


def rounded(distances: np.ndarray) -> np.ndarray:
    """To ten digits, so that the last bits of a sum break no tie."""
    fractions, exponents = np.frexp(distances)
    return np.ldexp(np.rint(fractions * 2**34), exponents - 34)


def _of_squares(chosen: Measure) -> Any:
    return np.sqrt if chosen.exponent.get("p") == 2 else metric_for(chosen.metric).of_squares


def _rough_squares(one: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, float]:
    """Squared distances in single precision, which is twice as quick, and the most that any can be off."""
    own, theirs = (np.einsum("ij,ij->i", side, side) for side in (one, other))
    single = one.astype(np.float32)
    squares = single @ (single if other is one else other.astype(np.float32)).T
    squares *= -2
    squares += own.astype(np.float32)[:, None]
    squares += theirs.astype(np.float32)
    return squares, float((one.shape[1] + 8) * np.finfo(np.float32).eps * (own.max() + theirs.max()))


def _squares(one: np.ndarray, other: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    squares = np.empty(len(rows))
    for first in range(0, len(rows), _PAIRS_AT_ONCE):
        some = slice(first, first + _PAIRS_AT_ONCE)
        differences = one[rows[some]] - other[columns[some]]
        squares[some] = np.einsum("ij,ij->i", differences, differences)
    return squares


def _limits(rough: np.ndarray, bounds: np.ndarray, k: int, error: float) -> np.ndarray:
    """For each row, a value that its k nearest here do not pass."""
    limits, unknown = bounds + error, np.flatnonzero(np.isinf(bounds))
    if len(unknown) and rough.shape[1] > k:
        limits[unknown] = np.partition(rough[unknown], k - 1, axis=1)[:, k - 1] + 2 * error
    return np.minimum(limits * (1 + 1e-6), np.finfo(rough.dtype).max).astype(rough.dtype)


def _best(texts: np.ndarray, others: np.ndarray, values: np.ndarray, k: int) -> tuple[np.ndarray, ...]:
    """Of these pairs each text's k nearest, and their places from 0. In a tie, the lower number is nearer."""
    order = np.lexsort((others, rounded(values), texts))
    places = np.arange(len(order)) - texts[order].searchsorted(texts[order])
    kept = order[places < k]
    return texts[kept], others[kept], values[kept], places[places < k]


def _compare(chosen: Measure, k: int, sides: tuple[Side, ...]) -> tuple[np.ndarray, ...]:
    """The pairs of two blocks, or of one with itself, that may be among the nearest, in both directions."""
    one, other, screened = sides[0], sides[-1], _of_squares(chosen) is not None
    if screened:
        rough, error = _rough_squares(one.vectors, other.vectors)
    else:
        rough, error = metric_for(chosen.metric).between(one.vectors, other.vectors, **chosen.exponent), 0
        if not np.isfinite(rough).all():
            raise ValueError("Your metric must return a finite number for every two texts.")
    if np.isin(one.groups, other.groups).any():
        rough[one.groups[:, None] == other.groups] = np.inf
    wanted = rough <= _limits(rough, one.bounds, k, error)[:, None]
    if other is not one:
        wanted |= rough <= _limits(rough.T, other.bounds, k, error)
    rows, columns = np.divmod(np.flatnonzero(wanted), wanted.shape[1])
    values = _squares(one.vectors, other.vectors, rows, columns) if screened else rough[rows, columns]
    texts, others = one.rows[rows], other.rows[columns]
    if other is not one:
        texts, others, values = np.append(texts, others), np.append(others, texts), np.tile(values, 2)
    return _best(texts, others, values, k)[:3]


def _blocks(counts: Counts, chosen: Measure, width: int, reference: Counts | None) -> list[Any]:
    """The texts' vectors, ready for the metric. They are changed in place, since a second copy may not fit."""
    metric, names = metric_for(chosen.metric), counts.meta.index
    if metric.needs_all:
        require_pairs(counts)
    if metric.raw:
        counts.require_raw("Chi-square")
    values = counts.matrix[:, :width] if metric.raw else scale(counts, chosen.scaling, width, reference)
    transform, size = transform_for(chosen.transform), len(counts) if metric.needs_all else BLOCK
    at_once = transform.rotates or callable(chosen.transform) or len(counts) * width <= VALUES_AT_ONCE
    if at_once and not metric.raw:
        values = transformed(values, chosen, names)
    blocks = []
    for first in range(0, len(counts), size):
        block = values[first : first + size]
        with naming(chosen, width, names[first : first + size]):
            if at_once or metric.raw:
                block = metric.ready(block)
            else:
                block[:] = metric.ready(transform.apply(block))
        blocks.append(block)
    return blocks


def nearest(
    counts: Counts,
    chosen: Measure,
    width: int,
    k: int,
    *,
    groups: np.ndarray | None = None,
    reference: Counts | None = None,
    n_jobs: int = -1,
) -> tuple[np.ndarray, np.ndarray]:
    """For each text the rows of its k nearest outside its group, or -1, and their distances. Ties break by name."""
    order, n = name_order(counts.meta.index), len(counts)
    numbers, blocks = np.argsort(order), _blocks(counts, chosen, width, reference)
    edges = np.cumsum([0, *(block.shape[0] for block in blocks)])
    found, values = np.full((n, k), -1), np.full((n, k), np.inf)  # by the number of the name

    def side(block: int) -> Side:
        span = slice(edges[block], edges[block + 1])
        return Side(
            blocks[block],
            numbers[span],
            (numbers if groups is None else groups)[span],
            values[numbers[span], -1],
        )

    def tasks() -> Iterator[tuple[Side, ...]]:
        """Each is made when its turn comes, with the bounds that are known by then. They save work, and change no answer."""
        for gap in range(len(blocks)):
            yield from (
                (side(first), side(first + gap)) if gap else (side(first),)
                for first in range(len(blocks) - gap)
            )

    total = len(blocks) * (len(blocks) + 1) // 2
    with one_thread_each(total > 1 and n_jobs != 1):
        for new in each(partial(_compare, chosen, k), tasks(), "Finding neighbours", n_jobs, total=total):
            own = np.unique(new[0])
            before = (np.repeat(own, k), found[own].ravel(), values[own].ravel())
            texts, others, nearer = (np.append(*both) for both in zip(before, new))
            texts, others, nearer, places = _best(texts, others, nearer, k)
            found[texts, places], values[texts, places] = others, nearer
    known = found >= 0
    values[known] = (_of_squares(chosen) or np.asarray)(values[known]) * chosen.unit(width)
    return np.where(known, order[found], -1)[numbers], values[numbers]


@recorded
def neighbours(
    counts: Counts,
    measure: str | None = None,
    *,
    k: int = 10,
    n_mfw: Width = "default",
    other_works: bool = False,
    reference: Counts | None = None,
    n_jobs: int = -1,
    **stages: Any,
) -> pd.DataFrame:
    """List each text's nearest others, without a table of all distances.

    The answer is exact. The cosine and Euclidean measures serve 100,000 texts; the others take about thirty
    times as long. Adaptive Delta needs the whole table after all.

    Parameters
    ----------
    counts : Counts
        The table, from `sl.count`, `sl.load_counts` or `sl.read_table`.
    measure : str, optional
        A named measure, such as "burrows". The default is "cosine"; docs/measures.md lists all.
    k : int
        How many neighbours for each text.
    n_mfw : int or None
        How many of the most frequent features to use: 2,000 by default, and all for None.
    other_works : bool
        Pass over the pieces and the copies of a text's own work.
    reference : Counts, optional
        Another table that supplies the ranking of the features and fits the scaling.
    n_jobs : int
        How many workers run at once; -1 uses every core. The result is the same with any number.
    **stages
        `scaling`, `transform`, `metric` and `p`, as in `sl.distances`.

    Returns
    -------
    DataFrame
        `k` rows for each text: the `rank`, the `neighbour` and its `distance`. Ties break by name. `sl.score`
        takes it, and gives the accuracy.

    References
    ----------
    Evert et al. (2017), Understanding and explaining Delta measures for authorship attribution, for the
    measures.

    Examples
    --------
    >>> near = sl.neighbours(sl.load_counts("refcor-en"), k=2)
    >>> near.loc["cbronte_jane", "neighbour"].tolist()
    ['cbronte_shirley', 'cbronte_villette']
    """
    chosen = resolve(measure, **stages)
    if len(require_counts(counts)) < 2:
        raise ValueError("Too few texts: neighbours need at least 2, and there is 1.")
    k = min(whole_number("k", k), len(counts) - 1)
    require_memory(
        100 * len(counts) * k, f"A list of {k:,} neighbours for each of {len(counts):,} texts", "Lower k."
    )
    counts, width = cut_to(counts, chosen, n_mfw, reference)
    groups = pd.factorize(works(counts.meta))[0] if other_works else None
    found, distances = nearest(counts, chosen, width, k, groups=groups, reference=reference, n_jobs=n_jobs)
    if (found < 0).all():
        raise ValueError("All these texts are pieces of one work, so none has a neighbour in another.")
    (rows, places), names = np.nonzero(found >= 0), counts.meta.index
    table = {"rank": places + 1, "neighbour": names[found[rows, places]], "distance": distances[rows, places]}
    note(k=k, other_works=other_works or None)
    return with_meta(pd.DataFrame(table, names[rows].rename("text")), counts.meta)
