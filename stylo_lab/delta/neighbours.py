"""Each text's nearest others, in place of the whole table of distances."""

from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import check_whole_number, require_memory
from ..core.counts import Counts, override_meta, require_counts
from ..core.independence import get_works
from ..core.recording import describe, recorded
from ..core.result_meta import attach_meta
from .distances import cut_to_mfw
from .measures import MfwOption, resolve_measure
from .neighbour_search import find_nearest
from .phrases import phrase_measure


@recorded
def neighbours(
    counts: Counts,
    measure: str | None = None,
    *,
    k: int = 10,
    n_mfw: MfwOption = "default",
    other_works: bool = False,
    reference: Counts | None = None,
    meta: pd.DataFrame | None = None,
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
    meta : DataFrame, optional
        Metadata to use in place of the texts' own.
    n_jobs : int
        How many workers run at once; -1 uses every core. The result is the same with any number.
    **stages
        `scaling`, `adjust_for`, `transform`, `metric` and `p`, as in `sl.distances`.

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
    resolved = resolve_measure(measure, **stages)
    if len(require_counts(counts)) < 2:
        raise ValueError("Too few texts: neighbours need at least 2, and there is 1.")
    k = min(check_whole_number("k", k), len(counts) - 1)
    require_memory(
        100 * len(counts) * k, f"A list of {k:,} neighbours for each of {len(counts):,} texts", "Lower k."
    )
    counts, reference = cut_to_mfw(override_meta(counts, meta), resolved.resolve_n_mfw(n_mfw), reference)
    works = pd.factorize(get_works(counts.meta))[0] if other_works else None
    nearest, distances = find_nearest(counts, resolved, k, groups=works, reference=reference, n_jobs=n_jobs)
    if (nearest < 0).all():
        raise ValueError("All these texts are pieces of one work, so none has a neighbour in another.")

    phrase = phrase_measure(resolved, counts, reference)
    sought = f"each text's {k:,} nearest in other works" if other_works else f"each text's {k:,} nearest"
    describe(
        f"We found {sought} by {phrase.description}.",
        caption=f"{phrase.caption}; {sought}",
        **phrase.facts,
        k=k,
        other_works=other_works or None,
    )
    rows, places = np.nonzero(nearest >= 0)
    names = counts.meta.index
    table = {
        "rank": places + 1,
        "neighbour": names[nearest[rows, places]],
        "distance": distances[rows, places],
    }
    return attach_meta(pd.DataFrame(table, names[rows].rename("text")), counts.meta)
