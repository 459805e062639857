"""Every pair of texts in order of distance, which is where Vogel's method starts."""

from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import require_memory
from ..core.distance_tables import check_distances, order_by_name
from ..core.independence import get_independent_labels, get_works
from ..core.recording import describe, recorded
from ..core.result_meta import get_meta


@recorded
def ranked_pairs(d: pd.DataFrame, *, by: Any = "author", meta: pd.DataFrame | None = None) -> pd.DataFrame:
    """List every pair of texts, the closest first.

    Parameters
    ----------
    d : DataFrame
        Distances, from `sl.distances`.
    by : str or labels
        The metadata column that holds the authors, or a label for each text.
    meta : DataFrame, optional
        Metadata by text name, in place of what came with the input. A table that was made elsewhere, or put
        together from several, needs it.

    Returns
    -------
    DataFrame
        The two texts, their distance, and whether they share a category or a work.

    References
    ----------
    Vogel, N-gram distributions in texts as proxy for textual fingerprints.

    Examples
    --------
    >>> d = sl.distances(sl.balance(sl.load_counts("irish-letter2")), "chi2")
    >>> len(sl.ranked_pairs(d))
    300
    """
    require_memory(150 * len(d) ** 2, f"The list of all pairs of {len(d):,} texts", "Take fewer texts.")
    matrix = check_distances(d)
    meta = get_meta(d, meta, by=by)
    pairs = np.array(np.triu_indices(len(d), 1), np.int32)
    name_ranks = np.argsort(order_by_name(d.index)).astype(np.int32)
    order = np.lexsort((name_ranks[pairs[1]], name_ranks[pairs[0]], matrix[pairs[0], pairs[1]]))
    first, second = pairs[:, order]

    categories = pd.factorize(get_independent_labels(meta, by))[0]
    works = pd.factorize(get_works(meta))[0]
    columns = {
        "first": d.index[first],
        "second": d.index[second],
        "distance": matrix[first, second],
        "same category": (categories[first] == categories[second]) & (categories[first] >= 0),
        "same work": works[first] == works[second],
    }
    describe("We ranked all pairs of texts by their distance.")
    return pd.DataFrame(columns, pd.RangeIndex(1, len(first) + 1, name="rank"))
