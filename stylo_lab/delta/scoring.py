"""Stage: score. How well distances and clusters agree with the known authors."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import Refusal
from ..core.distance_tables import check_distances, order_by_name, reorder
from ..core.independence import describe_units, get_independent_labels, get_independent_units
from ..core.metadata import get_labels
from ..core.names import explain_numbered
from ..core.recording import describe, recorded
from ..core.result_history import get_settings
from ..core.result_meta import get_meta
from ..core.wording import describe_labels, quote_names
from .clustering import cluster

_TIE = 1e-10  # of the largest distance


@recorded
def score(
    d: pd.DataFrame,
    labels: pd.Series | None = None,
    *,
    by: Any = "author",
    across_authors: bool = True,
    meta: pd.DataFrame | None = None,
) -> pd.Series:
    """Say how well distances and clusters agree with the known authors.

    Copies and texts of unknown or joint authorship are left out, and pieces of one work are never compared with each other.
    Where `by` is something else than the author, neither are texts by one author.

    Parameters
    ----------
    d : DataFrame
        Distances, from `sl.distances`; or a list from `sl.neighbours`, which gives only the accuracy.
    labels : Series, optional
        A group for each text, from `sl.cluster`. By default PAM, with as many groups as authors.
    by : str or labels
        The metadata column that holds the authors, or a label for each text.
    across_authors : bool
        Where the labels are not authors, as with gender, take an author's texts together. With False, each
        work is a witness, and any label that goes with the author looks detectable.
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
        describe(f"We counted how often a text's nearest other work has its {describe_labels(by)}.")
        return pd.Series({"accuracy": _score_neighbours(d, by, across_authors, meta)}, name="score")
    matrix = check_distances(d)
    meta = get_meta(d, meta, by=by)
    order = order_by_name(d.index)
    units = get_independent_units(meta, by, across_authors)
    scorer = Scorer(get_independent_labels(meta, by).iloc[order], units.iloc[order])
    scored = "clusters"
    if labels is None:
        labels = cluster(d, by=by, meta=meta)
        scored = "clusters from PAM"
    clusters = get_labels(meta, labels)
    if clusters.isna().any():
        raise ValueError(f"There is no cluster label for {clusters.index[clusters.isna()][0]!r}.")
    k = clusters.nunique()
    describe(
        f"We scored {k} {scored} against {describe_labels(by)}, by the adjusted Rand index, separation and "
        f"nearest-neighbour accuracy.{describe_units(units)}",
        caption=f"{k} {scored}",
        clustering=get_settings(labels).get("clustering"),
        k=k,
    )
    return pd.Series(scorer.score(reorder(matrix, order), clusters.to_numpy()[order]), name="score")


def make_contingency_table(authors: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """Count the texts by author (rows) and cluster (columns). Both are numbers from 0."""
    table = np.zeros((authors.max() + 1, clusters.max() + 1), int)
    np.add.at(table, (authors, clusters), 1)
    return table


def count_pairs(table: np.ndarray) -> np.ndarray:
    """Count the pairs of texts in a contingency table: all, of one author, of one cluster, and of both."""
    groupings = (table.sum(), table.sum(axis=1), table.sum(axis=0), table)
    return np.array([(sizes * (sizes - 1)).sum() / 2 for sizes in groupings])


def score_adjusted_rand(pairs: np.ndarray) -> float:
    """Return Hubert and Arabie's index. scikit-learn's takes longer to check its input than PAM takes to run."""
    n_pairs, same_author, same_cluster, same_both = pairs.tolist()
    expected = same_author * same_cluster / n_pairs
    best = (same_author + same_cluster) / 2
    if best == expected:
        return 1.0
    return (same_both - expected) / (best - expected)


class Scorer:
    """The known authors of a set of texts, ready to score many matrices. Texts without one take no part.

    For other labels, such as gender, those stand for the authors, and the authors for the works.

    Attributes
    ----------
    known : the rows of the texts that have an author. The other attributes have a value for each of these.
    authors, works : numbers from 0
    is_findable : whether the text's author has another work, which could be its nearest
    """

    def __init__(self, authors: pd.Series, works: pd.Series) -> None:
        self.known = np.flatnonzero(authors.notna())
        self.authors = pd.factorize(authors.iloc[self.known])[0]
        self.works = pd.factorize(works.iloc[self.known])[0]
        works_per_author = pd.Series(self.works).groupby(self.authors).nunique().to_numpy()
        self.is_findable = works_per_author[self.authors] > 1
        self._is_across_authors = works.name == "author"
        if not (self.is_findable.any() and len(works_per_author) > 1):
            if self._is_across_authors:
                raise ValueError("Scores need at least two labels, one of them with two different authors.")
            raise Refusal(
                "Scores need at least two known authors, one of them with two different works."
                f"{explain_numbered(pd.DataFrame({'author': authors, 'work': works}))} "
                "Name the files author_title.txt, or give metadata.",
                "sl.check_corpus shows the authors and works.",
                "author",
            )

    @cached_property
    def _same_work(self) -> tuple[np.ndarray, ...]:
        """The rows and columns of the pairs that are never compared: pieces of one work."""
        return np.nonzero(self.works[:, None] == self.works)

    @cached_property
    def _same_author(self) -> tuple[np.ndarray, ...]:
        """The rows and columns of the pairs of two works by one author."""
        return np.nonzero((self.authors[:, None] == self.authors) & (self.works[:, None] != self.works))

    def score(self, matrix: np.ndarray, labels: np.ndarray) -> dict[str, float]:
        if len(self.known) < len(matrix):
            matrix = matrix[np.ix_(self.known, self.known)]
        clusters = pd.factorize(labels[self.known])[0]
        table = make_contingency_table(self.authors, clusters)
        pairs = count_pairs(table)
        if self._is_across_authors:  # an author's texts share a cluster, whatever their label means
            for unit in np.unique(self.works):
                is_own = self.works == unit
                pairs -= count_pairs(make_contingency_table(self.authors[is_own], clusters[is_own]))
        scratch = matrix / (matrix.max() or 1)  # one copy, which the next two steps write on
        separation = self._measure_separation(scratch)
        return {
            "ari": score_adjusted_rand(pairs),
            "errors": int(np.count_nonzero(table) - table.shape[1]),
            "separation": separation,
            "accuracy": self.measure_accuracy(*self._find_nearest(scratch)),
        }

    def _measure_separation(self, distances: np.ndarray) -> float:
        """Return the mean distance between authors minus that within, in standard deviations."""
        n_pairs = distances.size - len(self._same_work[0])
        distances -= (distances.sum() - distances[self._same_work].sum()) / n_pairs
        distances[self._same_work] = 0
        deviation = np.sqrt(np.einsum("ij,ij", distances, distances) / n_pairs)
        within = distances[self._same_author]
        mean_between = -within.sum() / (n_pairs - len(within))  # all together sum to 0 now
        return float((mean_between - within.mean()) / deviation) if deviation > 1e-12 else 0.0

    def _find_nearest(self, distances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the texts and their nearest other works, as pairs. In a tie a text has several."""
        distances[self._same_work] = np.inf
        is_nearest = distances <= distances.min(axis=1, keepdims=True) + _TIE
        return np.divmod(np.flatnonzero(is_nearest), len(distances))

    def measure_accuracy(self, texts: np.ndarray, nearest: np.ndarray) -> float:
        """Say how often the nearest has the text's author. Neighbours that tie share the credit."""
        n_right = np.bincount(texts, self.authors[texts] == self.authors[nearest], len(self.known))
        n_nearest = np.bincount(texts, minlength=len(self.known))
        return float((n_right[self.is_findable] / n_nearest[self.is_findable]).mean())


def _score_neighbours(neighbours: pd.DataFrame, by: Any, across_authors: bool, meta: Any) -> float:
    """Return the accuracy of a list from `sl.neighbours`."""
    if not neighbours["neighbour"].isin(neighbours.index).all():
        raise ValueError("This is a part of a list of neighbours. Score the whole list.")
    meta = get_meta(neighbours, meta, by=by)[~neighbours.index.duplicated()]
    units = get_independent_units(meta, by, across_authors)
    scorer = Scorer(get_independent_labels(meta, by), units)
    known_names = meta.index[scorer.known]
    texts = known_names.get_indexer(neighbours.index)
    others = known_names.get_indexer(neighbours["neighbour"])
    is_fair = (texts >= 0) & (others >= 0) & (scorer.works[texts] != scorer.works[others])
    texts = texts[is_fair]
    others = others[is_fair]
    distances = neighbours["distance"].to_numpy()[is_fair]

    least = np.full(len(known_names), np.inf)
    np.minimum.at(least, texts, distances)
    without_neighbour = known_names[np.isinf(least) & scorer.is_findable]
    if len(without_neighbour):
        wanted = "another work with a known author" if units.name == "work" else "by another author"
        raise Refusal(
            f"No neighbour of {quote_names(without_neighbour, 3)} is {wanted}.",
            "Call sl.neighbours with other_works=True, or with a larger k.",
        )
    is_nearest = distances <= least[texts] + _TIE * distances.max()
    return scorer.measure_accuracy(texts[is_nearest], others[is_nearest])
