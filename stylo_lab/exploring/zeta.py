"""Craig's Zeta: the words that one group uses throughout, and the other seldom."""

from typing import Any

import numpy as np
import pandas as pd

from ..core.corpus import Corpus
from ..core.counts import Counts, override_meta
from ..core.independence import get_originals
from ..core.metadata import mask_group
from ..core.recording import describe, recorded
from ..features.counting import count
from ..features.sampling import sample


@recorded
def zeta(
    data: Corpus | Counts,
    first: Any,
    second: Any,
    *,
    by: Any = "author",
    size: int = 2000,
    meta: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Find marker words: those in most segments of one group's texts, and in few of the other's.

    Parameters
    ----------
    data : Corpus or Counts
        A corpus is cut into lower-cased segments. The rows of a table are taken as the segments, and should
        be equally long.
    first, second : value or list of names
        Each a value of the column `by`, or a list of texts.
    by : str or labels
        The metadata column that holds the authors, or a label for each text.
    size : int
        The words in a segment of a corpus.
    meta : DataFrame, optional
        Metadata to use in place of the texts' own.

    Returns
    -------
    DataFrame
        For each word, the share of each group's segments that have it, and `zeta`: from 2 for a marker of the
        first group to 0 for one of the second. Draw it with `sl.plot.zeta`.

    References
    ----------
    Craig and Kinney (2009), Shakespeare, Computers, and the Mystery of Authorship.

    Examples
    --------
    >>> sl.zeta(sl.load_counts("federalist-word1-pieces"), "Hamilton", "Madison").index[0]
    'upon'
    """
    meta = override_meta(data, meta).meta
    is_original = get_originals(meta).isna()
    in_first = is_original & mask_group(meta, first, by)
    in_second = is_original & mask_group(meta, second, by)
    if (in_first & in_second).any():
        raise ValueError("The two groups share a text.")
    texts = data.subset(in_first | in_second)
    facts: dict[str, Any] = {}
    if isinstance(texts, Corpus):
        segments = count(sample(texts, size), lowercase=True)
        sources = segments.meta["source"]
        counted = f"{len(segments):,} segments of {size:,} lower-cased words"
        facts = segments.history[-1].facts | {"segment_words": size}
    else:
        segments = texts
        sources = segments.meta.index
        counted = f"{len(segments):,} segments"
    describe(f"We computed Craig's Zeta over {counted}.", caption=counted, **facts, segments=len(segments))

    def measure_spread(in_group: pd.Series) -> np.ndarray:
        """Return the share of the group's segments that have each feature."""
        rows = np.flatnonzero(in_group[sources])
        return (segments.matrix[rows] > 0).sum(axis=0) / len(rows)

    shares = {"first": measure_spread(in_first), "second": measure_spread(in_second)}
    table = pd.DataFrame(shares, pd.Index(segments.features, name="feature"))
    table["zeta"] = 1 + table["first"] - table["second"]
    table.attrs["pair"] = (
        str(first) if np.isscalar(first) else "group 1",
        str(second) if np.isscalar(second) else "group 2",
    )
    return table.sort_values("zeta", ascending=False, kind="stable")
