"""Maps of a corpus: principal components and classical multidimensional scaling."""

from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy.linalg import eigh
from scipy.sparse.linalg import eigsh

from ..core.checks import whole_number
from ..core.counts import Counts
from ..core.history import History
from ..core.recording import note, recorded
from ..core.results import history_of, meta_to_draw, with_meta
from ..delta.clustering import square
from ..delta.distances import vectors
from ..delta.measures import Stage, Width

_FULL_SOLUTION_UP_TO = 200  # texts; its time grows with their cube


@dataclass(frozen=True, repr=False, eq=False)
class Projection:
    """`scores` places the texts, `explained` is each axis's share, and `loadings` (PCA) places the features."""

    scores: pd.DataFrame
    explained: pd.Series
    loadings: pd.DataFrame | None = None
    history: History = field(default_factory=History)

    TABLES: ClassVar = ("scores", "explained", "loadings")

    def __repr__(self) -> str:
        return f"<Projection: {len(self.scores):,} texts, {self.explained.sum():.0%} shown on {len(self.explained)} axes>"


def _signs(scores: np.ndarray) -> np.ndarray:
    """An axis has no direction of its own; point it at its most extreme text."""
    return np.where(scores[np.abs(scores).argmax(axis=0), np.arange(scores.shape[1])] < 0, -1, 1)


@recorded
def pca(
    counts: Counts,
    *,
    n_mfw: Width = "default",
    scaling: Stage = "z",
    transform: Stage = "none",
    components: int = 2,
) -> Projection:
    """Map the texts on the axes along which they differ most: principal component analysis.

    Parameters
    ----------
    counts : Counts
        The table, from `sl.count`, `sl.load_counts` or `sl.read_table`.
    n_mfw : int or None
        How many of the most frequent features to use: 2,000 by default, and all for None.
    scaling : str or function
        With "z" this is stylo's PCA of the correlation matrix; with "none", of the covariances.
    transform : str or function
        What is then done to each text's vector, such as "l2"; see `sl.distances`.
    components : int
        How many axes.

    Returns
    -------
    Projection
        `scores` places the texts, `loadings` the features, and `explained` is each axis's share of the
        variance. Draw it with `sl.plot.projection`.

    References
    ----------
    scikit-learn's PCA; Burrows (1987), Computation into Criticism, for its use on common words.

    Examples
    --------
    >>> sl.pca(sl.load_counts("refcor-en"), n_mfw=100).scores.shape
    (75, 2)
    """
    from sklearn.decomposition import PCA

    table = vectors(counts, n_mfw=n_mfw, scaling=scaling, transform=transform)
    note(**history_of(table)[-1].settings)
    components, values = whole_number("components", components), table.to_numpy()
    if not np.ptp(values, axis=0).any():
        raise ValueError("Every feature is constant: the texts have identical frequencies.")
    # ARPACK is exact like the full SVD, and far quicker for a few axes of a large table.
    solver = "arpack" if components < min(values.shape) // 10 else "full"
    model = PCA(min(components, *values.shape), svd_solver=solver, random_state=0)
    places = model.fit_transform(values)
    if components > (spanned := np.count_nonzero(model.explained_variance_ratio_ > 1e-12)):
        raise ValueError(f"Too few texts or features: they span {spanned} dimensions, not {components}.")
    signs, names = _signs(places), [f"PC{number + 1}" for number in range(components)]
    return Projection(
        with_meta(pd.DataFrame(places * signs, table.index, names), counts.meta),
        pd.Series(model.explained_variance_ratio_, names),
        pd.DataFrame(model.components_.T * signs, table.columns, names),
    )


@recorded
def mds(d: pd.DataFrame, *, components: int = 2, meta: pd.DataFrame | None = None) -> Projection:
    """Map the texts so that their distances are kept as well as possible: multidimensional scaling.

    Parameters
    ----------
    d : DataFrame
        Distances, from `sl.distances`.
    components : int
        How many axes.
    meta : DataFrame, optional
        Metadata by text name, in place of what came with the input. A table that was made elsewhere, or put
        together from several, needs it.

    Returns
    -------
    Projection
        `scores` places the texts, and `explained` is each axis's share of the squared distances. Draw it with
        `sl.plot.projection`.

    References
    ----------
    Classical scaling (Torgerson 1952), as in R's `cmdscale`.

    Examples
    --------
    >>> sl.mds(sl.distances(sl.load_counts("refcor-en"))).scores.columns.tolist()
    ['Axis 1', 'Axis 2']
    """
    inner: Any = -(square(d) ** 2) / 2
    if whole_number("components", components) >= len(d):
        raise ValueError(f"Too few texts: a map with {components} axes needs at least {components + 1}.")
    inner -= inner.mean(axis=0)
    inner -= inner.mean(axis=1, keepdims=True)
    if len(d) > _FULL_SOLUTION_UP_TO and components < len(d) // 10 and inner.any():
        values, axes = eigsh(inner, components, which="LA", v0=np.random.default_rng(0).random(len(d)))
    else:
        values, axes = eigh(inner, subset_by_index=[len(d) - components, len(d) - 1])
    values = np.maximum(values[::-1], 0)
    places = axes[:, ::-1] * np.sqrt(values)
    names = [f"Axis {number + 1}" for number in range(components)]
    scores = with_meta(pd.DataFrame(places * _signs(places), d.index, names), meta_to_draw(d, meta))
    return Projection(scores, pd.Series(np.minimum(values / (np.trace(inner) or 1), 1), names))
