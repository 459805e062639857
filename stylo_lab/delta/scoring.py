"""Stage: score. How well distances and clusters agree with known authors."""

from typing import Any

import numpy as np
import pandas as pd

from ..core.independence import labels_that_count, works
from ..core.metadata import column
from ..core.recording import note, recorded
from ..core.results import meta_of, settings_of
from .clustering import cluster, in_order, name_order, square

SCORES = ("ari", "errors", "separation", "accuracy")


def contingency(authors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Texts by author (rows) and cluster (columns); both are numbers from 0."""
    width = labels.max() + 1
    return np.bincount(authors * width + labels, minlength=(authors.max() + 1) * width).reshape(-1, width)


def adjusted_rand(table: np.ndarray) -> float:
    """Hubert and Arabie's index. scikit-learn's takes longer to check its input than PAM takes to run."""

    def pairs(sizes: np.ndarray) -> float:
        return float((sizes * (sizes - 1)).sum() / 2)

    by_author, by_cluster = pairs(table.sum(axis=1)), pairs(table.sum(axis=0))
    expected = by_author * by_cluster / pairs(table.sum())
    best = (by_author + by_cluster) / 2
    return 1.0 if best == expected else (pairs(table) - expected) / (best - expected)


class Truth:
    """The known authors of a set of texts, ready to score many matrices. Unknown authors take no part."""

    def __init__(self, authors: pd.Series, work: pd.Series) -> None:
        self.known = np.flatnonzero(authors.notna())
        self.authors = pd.factorize(authors.iloc[self.known])[0]
        work_numbers = pd.factorize(work.iloc[self.known])[0]
        self.comparable = work_numbers[:, None] != work_numbers
        same_author = self.authors[:, None] == self.authors
        self.within, self.between = same_author & self.comparable, ~same_author & self.comparable
        self.findable = self.within.any(axis=1)
        if not (self.within.any() and self.between.any()):
            raise ValueError(
                "Scores need at least two known authors, one of them with two different works. "
                "Name the files author_title.txt, or give metadata. sl.check_corpus shows the authors and works."
            )

    def score(self, matrix: np.ndarray, labels: np.ndarray) -> dict[str, float]:
        if len(self.known) < len(matrix):
            matrix = matrix[np.ix_(self.known, self.known)]
        table = contingency(self.authors, pd.factorize(labels[self.known])[0])
        matrix = matrix / (matrix.max() or 1)
        spread = matrix.std(where=self.comparable)
        gap = matrix.mean(where=self.between) - matrix.mean(where=self.within)
        # Neighbours that tie share the credit, so the order of the texts cannot matter.
        least = matrix.min(axis=1, where=self.comparable, initial=np.inf, keepdims=True)
        nearest = (matrix <= least + 1e-10) & self.comparable
        right = (nearest & self.within).sum(axis=1)[self.findable] / nearest.sum(axis=1)[self.findable]
        return {
            "ari": adjusted_rand(table),
            "errors": int(np.count_nonzero(table) - table.shape[1]),
            "separation": float(gap / spread) if spread > 1e-12 else 0.0,
            "accuracy": float(right.mean()),
        }


@recorded
def score(
    d: pd.DataFrame, labels: pd.Series | None = None, *, by: Any = "author", meta: pd.DataFrame | None = None
) -> pd.Series:
    """Say how well distances and clusters agree with the known authors.

    Copies and texts of unknown or joint authorship are left out, and pieces of one work are never compared with each other.

    Parameters
    ----------
    d : DataFrame
        Distances, from `sl.distances`.
    labels : Series, optional
        A group for each text, from `sl.cluster`. By default PAM, with as many groups as authors.
    by : str or labels
        The metadata column that holds the authors, or a label for each text.
    meta : DataFrame, optional
        Metadata by text name, in place of what came with the input. A table that was made elsewhere, or put
        together from several, needs it.

    Returns
    -------
    Series
        `ari` is 1 if the groups are the authors, and 0 by chance. `errors` sums, over the groups, the number
        of authors in each minus one. `separation` is the mean distance between authors minus that within, in
        standard deviations. `accuracy` is how often a text's nearest other work has its author.

    References
    ----------
    Hubert and Arabie (1985), Comparing partitions; Evert et al. (2017), Understanding and explaining Delta
    measures for authorship attribution, Figs 4 and 5.

    Examples
    --------
    >>> scores = sl.score(sl.distances(sl.load_counts("refcor-en")))
    >>> scores["ari"] > 0.9
    True
    """
    matrix, meta = square(d), meta_of(d, meta, by=by)
    order = name_order(d.index)
    truth = Truth(labels_that_count(meta, by).iloc[order], works(meta).iloc[order])
    labels = cluster(d, by=by, meta=meta) if labels is None else labels
    aligned = column(meta, labels)
    if aligned.isna().any():
        raise ValueError(f"There is no cluster label for {aligned.index[aligned.isna()][0]!r}.")
    note(clustering=settings_of(labels).get("clustering"), k=aligned.nunique())
    return pd.Series(truth.score(in_order(matrix, order), aligned.to_numpy()[order]), name="score")
