"""Craig's Zeta: the words that one group uses throughout, and the other seldom."""

from typing import Any

import numpy as np
import pandas as pd

from ..core.corpus import Corpus
from ..core.counts import Counts, described
from ..core.independence import copies
from ..core.metadata import members
from ..core.recording import note, recorded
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
    about = described(data, meta).meta
    sides = [
        pd.Series(members(about, group, by), about.index) & copies(about).isna() for group in (first, second)
    ]
    if (sides[0] & sides[1]).any():
        raise ValueError("The two groups share a text.")
    segments = data.subset(sides[0] | sides[1])
    if isinstance(segments, Corpus):
        segments = count(sample(segments, size), lowercase=True)
        sides = [side[segments.meta["source"]] for side in sides]
        note(**segments.history[-1].settings, segment_words=size)
    else:
        sides = [side[segments.meta.index] for side in sides]
    shares = [(segments.matrix[np.flatnonzero(side)] > 0).sum(axis=0) / side.sum() for side in sides]
    table = pd.DataFrame(
        {"first": shares[0], "second": shares[1], "zeta": 1 + shares[0] - shares[1]}, segments.features
    )
    table.attrs["pair"] = tuple(
        str(g) if np.isscalar(g) else f"group {n}" for n, g in enumerate((first, second), 1)
    )
    note(segments=len(segments))
    return table.sort_values("zeta", ascending=False, kind="stable").rename_axis("feature")
