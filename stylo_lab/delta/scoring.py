"""Stage: score. How well distances and clusters agree with known authors."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import listing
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
        self.works = pd.factorize(work.iloc[self.known])[0]
        n_works = pd.Series(self.works).groupby(self.authors).nunique().to_numpy()
        self.findable = n_works[self.authors] > 1
        if not (self.findable.any() and len(n_works) > 1):
            raise ValueError(
                "Scores need at least two known authors, one of them with two different works. "
                "Name the files author_title.txt, or give metadata. sl.check_corpus shows the authors and works."
            )

    @cached_property
    def _pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """Those that are pieces of one work, and those of two works by one author, as places in the flat matrix."""
        same_work = self.works[:, None] == self.works
        return np.flatnonzero(same_work), np.flatnonzero((self.authors[:, None] == self.authors) & ~same_work)

    def accuracy(self, texts: np.ndarray, nearest: np.ndarray) -> float:
        """From pairs of known texts. Neighbours that tie share the credit, so the order of the texts cannot matter."""
        right = np.bincount(texts, self.authors[texts] == self.authors[nearest], len(self.known))
        return float(
            (right[self.findable] / np.bincount(texts, minlength=len(self.known))[self.findable]).mean()
        )

    def score(self, matrix: np.ndarray, labels: np.ndarray) -> dict[str, float]:
        if len(self.known) < len(matrix):
            matrix = matrix[np.ix_(self.known, self.known)]
        table, (barred, within) = contingency(self.authors, pd.factorize(labels[self.known])[0]), self._pairs
        flat, n_pairs = (matrix / (matrix.max() or 1)).ravel(), matrix.size - len(barred)
        flat -= (flat.sum() - flat[barred].sum()) / n_pairs
        flat[barred] = 0
        spread = np.sqrt(np.einsum("i,i", flat, flat) / n_pairs)
        gap = -flat[within].sum() * (1 / len(within) + 1 / (n_pairs - len(within)))  # all together sum to 0
        flat[barred], rows = np.inf, flat.reshape(matrix.shape)
        nearest = np.flatnonzero(rows <= rows.min(axis=1, keepdims=True) + 1e-10)
        return {
            "ari": adjusted_rand(table),
            "errors": int(np.count_nonzero(table) - table.shape[1]),
            "separation": float(gap / spread) if spread > 1e-12 else 0.0,
            "accuracy": self.accuracy(*np.divmod(nearest, len(rows))),
        }


def _accuracy_of_list(near: pd.DataFrame, by: Any, meta: Any) -> float:
    names = near.index.unique()
    if not near["neighbour"].isin(names).all():
        raise ValueError("This is a part of a list of neighbours. Score the whole list.")
    meta = meta_of(near, meta, by=by)[~near.index.duplicated()]
    truth = Truth(labels_that_count(meta, by), works(meta))
    texts, others = (names[truth.known].get_indexer(side) for side in (near.index, near["neighbour"]))
    fair = (texts >= 0) & (others >= 0) & (truth.works[texts] != truth.works[others])
    texts, others, distances = texts[fair], others[fair], near["distance"].to_numpy()[fair]
    least = np.full(len(truth.known), np.inf)
    np.minimum.at(least, texts, distances)
    if len(lost := names[truth.known][np.isinf(least) & truth.findable]):
        raise ValueError(
            f"No neighbour of {listing(lost, 3)} is another work with a known author. "
            "Call sl.neighbours with other_works=True, or with a larger k."
        )
    nearest = distances <= least[texts] + 1e-10 * distances.max()
    return truth.accuracy(texts[nearest], others[nearest])


@recorded
def score(
    d: pd.DataFrame, labels: pd.Series | None = None, *, by: Any = "author", meta: pd.DataFrame | None = None
) -> pd.Series:
    """Say how well distances and clusters agree with the known authors.

    Copies and texts of unknown or joint authorship are left out, and pieces of one work are never compared with each other.

    Parameters
    ----------
    d : DataFrame
        Distances, from `sl.distances`; or a list from `sl.neighbours`, which gives only the accuracy.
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
    if isinstance(d, pd.DataFrame) and list(d.columns) == ["rank", "neighbour", "distance"]:
        return pd.Series({"accuracy": _accuracy_of_list(d, by, meta)}, name="score")
    matrix, meta = square(d), meta_of(d, meta, by=by)
    order = name_order(d.index)
    truth = Truth(labels_that_count(meta, by).iloc[order], works(meta).iloc[order])
    labels = cluster(d, by=by, meta=meta) if labels is None else labels
    aligned = column(meta, labels)
    if aligned.isna().any():
        raise ValueError(f"There is no cluster label for {aligned.index[aligned.isna()][0]!r}.")
    note(clustering=settings_of(labels).get("clustering"), k=aligned.nunique())
    return pd.Series(truth.score(in_order(matrix, order), aligned.to_numpy()[order]), name="score")
