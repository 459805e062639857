"""The clustering methods: PAM, which the paper uses, and the hierarchical ones. They work on plain arrays."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..core.checks import check_choice, check_whole_number
from ..core.progress import show_progress
from ..core.recording import get_name

Method = str | Callable[[np.ndarray, int], Any]  # a name in METHODS, or the user's own function

_CLASSIC_PAM_TEXTS = 500  # it takes about k swaps, and each looks at every pair
_SILHOUETTE_STEPS = 60


class MethodName(NamedTuple):
    caption: str
    description: str  # for the methods paragraph


METHODS = {
    "pam": MethodName("PAM", "partitioning around medoids (PAM)"),
    "ward": MethodName("Ward's method", "Ward's method (R's ward.D2)"),
    "ward.D": MethodName("Ward's method (ward.D)", "Ward's method (R's ward.D)"),
    "ward.D2": MethodName("Ward's method", "Ward's method (R's ward.D2)"),
    "average": MethodName("average linkage", "average linkage"),
    "complete": MethodName("complete linkage", "complete linkage"),
    "single": MethodName("single linkage", "single linkage"),
}
LINKAGES = tuple(name for name in METHODS if name != "pam")


def name_method(method: Method) -> MethodName:
    """Check a clustering method, and put it in words."""
    if callable(method):
        words = f"our own clustering {get_name(method)}"
        return MethodName(words, words)
    return METHODS[check_choice("clustering method", method, METHODS)]


def build_tree(matrix: np.ndarray, method: str) -> np.ndarray:
    """Return SciPy's linkage matrix: a row for each merge."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    check_choice("linkage method", method, LINKAGES)
    pairs = squareform(matrix, checks=False)
    if method == "ward.D":  # R's older rule, which takes the distances for squares
        tree = linkage(np.sqrt(pairs), "ward")
        tree[:, 2] **= 2
        return tree
    return linkage(pairs, "ward" if method == "ward.D2" else method)


def cut_tree(tree: np.ndarray, k: int) -> np.ndarray:
    """Undo the last k - 1 merges. That gives exactly k clusters, also where merges tie in height."""
    from scipy.cluster.hierarchy import fcluster

    by_step = tree.copy()
    by_step[:, 2] = np.arange(1, len(tree) + 1)
    last_step = len(tree) - (k - 1)
    return fcluster(by_step, last_step + 0.5, "distance")


def round_to_integers(matrix: np.ndarray) -> np.ndarray:
    """Scale the distances to whole numbers up to 2^32, so that sums are exact.

    Either text of a two-text cluster is an equally good medoid. Without this, the last bit of a
    sum would break such ties, and differently on each machine.
    """
    scaled = matrix * (2.0**32 / (matrix.max() or 1))
    return np.rint(scaled, out=scaled)


def _prepare_pam(matrix: np.ndarray, largest_k: int) -> Callable[[int], np.ndarray]:
    """FastPAM1 makes classic PAM's swaps, k times as fast, and one BUILD phase serves every k."""
    import kmedoids

    integers = np.asfortranarray(round_to_integers(matrix))  # kmedoids reads it by columns
    if len(matrix) > _CLASSIC_PAM_TEXTS:
        return lambda k: kmedoids.fasterpam(integers, k, random_state=0, n_cpu=1).labels
    first_medoids = kmedoids.pam_build(integers, largest_k).medoids
    return lambda k: kmedoids.fastpam1(integers, first_medoids[:k].copy(), max_iter=1000).labels


def _prepare_method(matrix: np.ndarray, method: Method, largest_k: int) -> Callable[[int], Any]:
    """Do the work that all k share, and return a function from k to labels."""
    if callable(method):
        return partial(method, matrix)
    if check_choice("clustering method", method, METHODS) == "pam":
        return _prepare_pam(matrix, largest_k)
    return partial(cut_tree, build_tree(matrix, method))


def score_silhouette(matrix: np.ndarray, labels: np.ndarray) -> float:
    """Say from -1 to 1 how much nearer the texts are to their own cluster than to the next."""
    import kmedoids

    numbers = pd.factorize(np.asarray(labels))[0].astype(np.uintp)
    if numbers.max() == 0:
        return -1.0
    silhouette, _ = kmedoids.silhouette(matrix, numbers, n_cpu=1)
    return float(np.nan_to_num(silhouette))


def _partition_by_silhouette(matrix: np.ndarray, method: Method) -> Any:
    n_texts = len(matrix)
    if n_texts < 3:
        raise ValueError("Too few texts: choosing k by silhouette needs at least 3.")
    tried = np.arange(2, n_texts)
    if n_texts > 100:
        tried = np.unique(np.geomspace(2, n_texts - 1, _SILHOUETTE_STEPS).round())
    split_into = _prepare_method(matrix, method, n_texts - 1)
    partitions = (split_into(int(k)) for k in show_progress(tried, "Choosing k"))
    return max(partitions, key=lambda labels: round(score_silhouette(matrix, labels), 10))


def partition(matrix: np.ndarray, k: int | str, method: Method) -> np.ndarray:
    """Return cluster numbers from 1, in order of first appearance. `k` is a number or "silhouette"."""
    if k == "silhouette":
        labels = _partition_by_silhouette(matrix, method)
    else:
        k = check_whole_number("k", k)
        if k > len(matrix):
            raise ValueError(f"Too few texts: {len(matrix)} texts cannot form {k} clusters.")
        labels = _prepare_method(matrix, method, k)(k)
    if np.shape(labels) != (len(matrix),):
        raise ValueError(f"Your clustering must return one label for each of the {len(matrix)} texts.")
    return pd.factorize(np.asarray(labels))[0] + 1
