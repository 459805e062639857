"""Stage: cluster. PAM and the hierarchical methods, on a distance matrix."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import choose, whole_number
from ..core.independence import labels_that_count
from ..core.metadata import column
from ..core.parallel import progress
from ..core.recording import name_of, note, note_facts, recorded
from ..core.results import meta_of, meta_to_draw, with_meta

LINKAGES = ("ward", "ward.D", "ward.D2", "average", "complete", "single")
METHODS = ("pam", *LINKAGES)
Method = str | Callable[[np.ndarray, int], Any]

_CLASSIC_PAM_TEXTS = 500  # it takes about k swaps, and each looks at every pair
_SILHOUETTE_STEPS = 60


def square(d: pd.DataFrame) -> np.ndarray:
    """The values of a distance matrix, checked."""
    if not isinstance(d, pd.DataFrame) or not d.index.equals(d.columns) or len(d) < 2:
        raise ValueError("Expected a square table of distances between 2 or more texts, from sl.distances.")
    matrix = d.to_numpy(dtype=float)
    if not (matrix.min() >= 0 and np.isfinite(matrix.max())):
        raise ValueError("The distances hold missing, infinite or negative values.")
    return matrix


def name_order(names: pd.Index) -> np.ndarray:
    return np.argsort(names.to_numpy(dtype=object), kind="stable")


def in_order(matrix: np.ndarray, order: np.ndarray) -> np.ndarray:
    return matrix if (np.diff(order) == 1).all() else matrix[np.ix_(order, order)]


def on_grid(matrix: np.ndarray) -> np.ndarray:
    """Distances as whole numbers up to 2^32, so that sums are exact.

    Either text of a two-text cluster is an equally good medoid. Without this, the last bit of a
    sum would break such ties, and differently on each machine.
    """
    grid = matrix * (2.0**32 / (matrix.max() or 1))
    return np.rint(grid, out=grid)


def tree_of(matrix: np.ndarray, method: str) -> np.ndarray:
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    choose("linkage method", method, LINKAGES)
    pairs = squareform(matrix, checks=False)
    if method != "ward.D":
        return linkage(pairs, method.removesuffix(".D2"))
    tree = linkage(np.sqrt(pairs), "ward")
    tree[:, 2] **= 2
    return tree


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
    matrix = square(d)
    order = name_order(d.index)
    tree = tree_of(in_order(matrix, order), method)
    children = tree[:, :2]
    leaves = children < len(d)
    children[leaves] = order[children[leaves].astype(int)]
    return tree


def cut(tree: np.ndarray, k: int) -> np.ndarray:
    """Exactly k clusters, also where merges tie in height."""
    from scipy.cluster.hierarchy import fcluster

    by_step = tree.copy()
    by_step[:, 2] = np.arange(1, len(tree) + 1)
    return fcluster(by_step, len(tree) + 1.5 - k, "distance")


def _pam(grid: np.ndarray, most: int) -> Callable[[int], np.ndarray]:
    """For any k up to `most`. FastPAM1 makes classic PAM's swaps, k times as fast, and one BUILD serves every k."""
    import kmedoids

    grid = np.asfortranarray(grid)  # kmedoids reads it by columns
    if len(grid) > _CLASSIC_PAM_TEXTS:
        return lambda k: kmedoids.fasterpam(grid, k, random_state=0, n_cpu=1).labels
    built = kmedoids.pam_build(grid, most).medoids
    return lambda k: kmedoids.fastpam1(grid, built[:k].copy(), max_iter=1000).labels


def partition(matrix: np.ndarray, k: int | str, method: Method) -> np.ndarray:
    """Cluster numbers from 1, in order of first appearance. `k` is a number or "silhouette"."""
    n = len(matrix)
    split: Callable[[int], Any]
    if callable(method):
        split = lambda k: method(matrix, k)  # noqa: E731
    elif choose("clustering method", method, METHODS) == "pam":
        split = _pam(on_grid(matrix), n - 1 if k == "silhouette" else min(whole_number("k", k), n))
    else:
        tree = tree_of(matrix, method)
        split = lambda k: cut(tree, k)  # noqa: E731
    if k == "silhouette":
        if n < 3:
            raise ValueError("Too few texts: choosing k by silhouette needs at least 3.")
        tried = np.unique(np.geomspace(2, n - 1, _SILHOUETTE_STEPS).round()) if n > 100 else range(2, n)
        labels = max(
            (split(int(k)) for k in progress(tried, "Choosing k")),
            key=lambda labels: round(silhouette(matrix, labels), 10),
        )
    elif (k := whole_number("k", k)) > n:
        raise ValueError(f"Too few texts: {n} texts cannot form k={k} clusters.")
    else:
        labels = split(k)
    if np.shape(labels) != (n,):
        raise ValueError(f"Your clustering must return one label for each of the {n} texts.")
    return pd.factorize(np.asarray(labels))[0] + 1


def silhouette(matrix: np.ndarray, labels: np.ndarray) -> float:
    import kmedoids

    numbers = pd.factorize(np.asarray(labels))[0].astype(np.uintp)
    return float(np.nan_to_num(kmedoids.silhouette(matrix, numbers, n_cpu=1)[0])) if numbers.max() else -1.0


def resolve_k(k: int | str | None, authors: pd.Series) -> int | str:
    """None means as many clusters as authors if at least two are known, else the silhouette."""
    if k is None:
        return authors.nunique() if authors.nunique() > 1 else "silhouette"
    if not isinstance(k, str) or choose("k", k, ["authors", "silhouette"]) == "silhouette":
        return k
    if not authors.nunique():
        raise ValueError('k="authors" needs known authors. Give a number, or k="silhouette".')
    return authors.nunique()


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
    matrix, order = square(d), name_order(d.index)
    if not callable(method):
        choose("clustering method", method, METHODS)
    needs_authors = k is None or k == "authors"
    about = meta_of(d, meta, by=by) if needs_authors else meta_to_draw(d, meta)
    clusters = resolve_k(k, labels_that_count(about, by) if needs_authors else about["author"])
    labels = np.empty(len(d), dtype=int)
    labels[order] = partition(in_order(matrix, order), clusters, method)
    note(clustering=name_of(method), k=labels.max())
    note_facts(k_from="silhouette" if clusters == "silhouette" else "authors" if needs_authors else None)
    return with_meta(pd.Series(labels, d.index, name="cluster"), about)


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
    order = name_order(d.index)
    grid, names = on_grid(in_order(square(d), order)), d.index[order]
    labels = column(pd.DataFrame(index=d.index), cluster(d, meta=meta) if labels is None else labels).iloc[
        order
    ]
    central = {
        label: names[rows[grid[np.ix_(rows, rows)].sum(axis=1).argmin()]]
        for label, rows in labels.groupby(labels).indices.items()
    }
    return pd.Series(central, name="medoid").rename_axis("cluster")
