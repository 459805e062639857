"""Craig's Zeta: the words that one group uses throughout, and the other seldom."""

from typing import Any

import numpy as np
import pandas as pd

from ..core.corpus import Corpus
from ..core.counts import Counts, override_meta
from ..core.independence import get_originals
from ..core.metadata import mask_group
from ..core.recording import describe, recorded
from ..core.sums import average_by_group
from ..core.wording import pluralize
from ..features.counting import count
from ..features.sampling import sample
from ..inference.groups import TwoGroups


@recorded
def zeta(
    data: Corpus | Counts,
    first: Any,
    second: Any,
    *,
    by: Any = "author",
    across_authors: bool = True,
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
    across_authors : bool
        Where the labels are not authors, as with gender, take an author's texts together. With False, each
        work is a witness, and any label that goes with the author looks detectable.
    size : int
        The words in a segment of a corpus. A shorter text is left out.
    meta : DataFrame, optional
        Metadata to use in place of the texts' own.

    Returns
    -------
    DataFrame
        For each word, the share of each group's segments that have it, and `zeta`: from 2 for a marker of the
        first group to 0 for one of the second. Draw it with `sl.plot.zeta`. Where the groups are not authors,
        each author weighs the same, and `p` says how often dealing the authors anew gives any word such a gap.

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
    texts = data.subset(in_first | in_second)
    facts: dict[str, Any] = {}
    if isinstance(texts, Corpus):
        segments = count(sample(texts, size, drop_short=True), lowercase=True)
        sources = segments.meta["source"]
        counted = f"{len(segments):,} segments of {size:,} lower-cased words"
        facts = segments.history[-1].facts | {"segment_words": size}
    else:
        segments = texts
        sources = segments.meta.index
        counted = f"{len(segments):,} segments"
    has_segments = meta.index.isin(sources)
    n_short = int(((in_first | in_second) & ~has_segments).sum())
    if n_short:
        counted += f", without {pluralize(n_short, 'shorter text')}"
    sides = [(side & has_segments).to_numpy() for side in (in_first, in_second)]
    if not all(side.any() for side in sides):
        raise ValueError(f"One of the groups has no text of {size:,} words. Lower the size.")
    groups = TwoGroups(meta, sides[0], sides[1], by if np.isscalar(first) else None, across_authors)

    def measure_spread(owners: np.ndarray) -> np.ndarray:
        """Return the share of each owner's segments that have each feature (owners, features)."""
        return average_by_group(owners, segments.matrix > 0).toarray()

    if groups.are_authors:
        unit_of = pd.Series(groups.unit_of, meta.index[groups.rows])
        columns = groups.compare_means(measure_spread(unit_of[sources].to_numpy()))
        counted += groups.describe_significant(columns["p"])
    else:
        columns = dict(zip(["first", "second"], measure_spread(in_second[sources].to_numpy(dtype=int))))
    describe(f"We computed Craig's Zeta over {counted}.", caption=counted, **facts, segments=len(segments))
    table = pd.DataFrame(columns, pd.Index(segments.features, name="feature"))
    table.insert(2, "zeta", 1 + table["first"] - table["second"])
    table.attrs["pair"] = (
        str(first) if np.isscalar(first) else "group 1",
        str(second) if np.isscalar(second) else "group 2",
    )
    return table.sort_values("zeta", ascending=False, kind="stable")
