"""Stage: cluster. From a table of distances to groups of texts, or to a tree. The methods are in partitions.py.

The texts are put in order of name first, so that ties break alike whatever the order of the files.
"""

from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import check_choice
from ..core.distance_tables import check_distances, order_by_name, reorder
from ..core.independence import get_independent_labels
from ..core.metadata import get_labels
from ..core.recording import describe, get_name, recorded
from ..core.result_meta import attach_meta, get_meta, get_meta_or_blank
from ..core.wording import pluralize
from .partitions import Method, build_tree, name_method, partition, round_to_integers


@recorded
def cluster(
    d: pd.DataFrame,
    k: int | str | None = None,
    *,
    method: Method = "pam",
    by: Any = "author",
    meta: pd.DataFrame | None = None,
) -> pd.Series:
    """Sort the texts into groups by their distances.

    Parameters
    ----------
    d : DataFrame
        Distances, from `sl.distances`.
    k : int, "authors" or "silhouette", optional
        How many groups: a number, as many as there are authors, or the number that fits the distances best.
        By default it is the number of authors if two or more are known, and otherwise the silhouette.
    method : str or function
        "pam" gathers the texts around k typical ones. "ward", "ward.D", "average", "complete" and "single"
        cut a tree. Your own function maps `(matrix, k)` to a label for each text.
    by : str or labels
        The metadata column that holds the authors, or a label for each text.
    meta : DataFrame, optional
        Metadata by text name, in place of what came with the input. A table that was made elsewhere, or put
        together from several, needs it.

    Returns
    -------
    Series
        A group number for each text, from 1.

    References
    ----------
    PAM is from Kaufman and Rousseeuw (1990), Finding Groups in Data, as used by Evert et al. (2017),
    Understanding and explaining Delta measures for authorship attribution.

    Examples
    --------
    >>> labels = sl.cluster(sl.distances(sl.load_counts("refcor-en")), 25)
    >>> labels["dickens_bleak"] == labels["dickens_oliver"]
    True
    """
    matrix = check_distances(d)
    method_name = name_method(method)
    if k is None or k == "authors":
        meta = get_meta(d, meta, by=by)
        k = resolve_k(k, get_independent_labels(meta, by))
        reason = f", one for each {by if isinstance(by, str) else 'label'}"
    else:
        meta = get_meta_or_blank(d, meta)
        k = resolve_k(k, meta["author"])
        reason = ""
    if k == "silhouette":
        reason = ", the number with the best silhouette"

    order = order_by_name(d.index)
    labels = np.empty(len(d), dtype=int)
    labels[order] = partition(reorder(matrix, order), k, method)

    clusters = pluralize(labels.max(), "cluster")
    describe(
        f"We formed {clusters} by {method_name.description}{reason}.",
        caption=f"{clusters} by {method_name.caption}",
        clustering=get_name(method),
        k=labels.max(),
    )
    return attach_meta(pd.Series(labels, d.index, name="cluster"), meta)


def resolve_k(k: int | str | None, authors: pd.Series) -> int | str:
    """Return a number or "silhouette". None means as many clusters as authors, if at least two are known."""
    n_authors = authors.nunique()
    if k is None:
        return n_authors if n_authors > 1 else "silhouette"
    if isinstance(k, str) and check_choice("k", k, ["authors", "silhouette"]) == "authors":
        if not n_authors:
            raise ValueError('k="authors" needs known authors. Give a number, or k="silhouette".')
        return n_authors
    return k


def linkage(d: pd.DataFrame, *, method: str = "ward") -> np.ndarray:
    """Compute the tree behind a dendrogram, for use with SciPy.

    Parameters
    ----------
    d : DataFrame
        Distances, from `sl.distances`.
    method : {"ward", "ward.D", "ward.D2", "average", "complete", "single"}
        How branches are joined. "ward" is R's ward.D2, and "ward.D" is stylo's default.

    Returns
    -------
    array
        A row for each merge, as from `scipy.cluster.hierarchy.linkage`: the two branches, the height, and the
        number of texts.

    References
    ----------
    Ward (1963), Hierarchical grouping to optimize an objective function.

    Examples
    --------
    >>> sl.linkage(sl.distances(sl.load_counts("refcor-en"))).shape
    (74, 4)
    """
    matrix = check_distances(d)
    order = order_by_name(d.index)
    tree = build_tree(reorder(matrix, order), method)
    branches = tree[:, :2]
    is_text = branches < len(d)
    branches[is_text] = order[branches[is_text].astype(int)]  # back to the table's own rows
    return tree


@recorded
def medoids(
    d: pd.DataFrame, labels: pd.Series | None = None, *, meta: pd.DataFrame | None = None
) -> pd.Series:
    """Name the most typical text of each cluster: the one whose distances to the others sum to the least.

    These are the texts that PAM gathers its clusters around. In a cluster of two, either would do, and the
    first by name is given.

    Parameters
    ----------
    d : DataFrame
        Distances, from `sl.distances`.
    labels : Series, optional
        A group for each text, from `sl.cluster` or the metadata. By default PAM, with as many groups as
        authors.
    meta : DataFrame, optional
        Metadata by text name, in place of what came with the input. A table that was made elsewhere, or put
        together from several, needs it.

    Returns
    -------
    Series
        A text's name for each cluster.

    References
    ----------
    Kaufman and Rousseeuw (1990), Finding Groups in Data.

    Examples
    --------
    >>> len(sl.medoids(sl.distances(sl.load_counts("refcor-en"))))
    25
    """
    order = order_by_name(d.index)
    matrix = round_to_integers(reorder(check_distances(d), order))
    if labels is None:
        labels = cluster(d, meta=meta)
    labels = get_labels(pd.DataFrame(index=d.index), labels).iloc[order]
    medoid_of = {}
    for label, rows in labels.groupby(labels).indices.items():
        summed_distances = matrix[np.ix_(rows, rows)].sum(axis=1)
        medoid_of[label] = labels.index[rows[summed_distances.argmin()]]
    describe("We took the medoid of each cluster.")
    return pd.Series(medoid_of, name="medoid").rename_axis("cluster")
