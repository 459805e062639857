"""Maps of a corpus: principal components and classical multidimensional scaling."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy.linalg import eigh
from scipy.sparse.linalg import eigsh

from ..core.checks import check_whole_number
from ..core.counts import Counts, override_meta, require_counts
from ..core.distance_tables import check_distances
from ..core.history import History
from ..core.recording import describe, recorded
from ..core.result_meta import attach_meta, get_meta_or_blank
from ..delta.distances import compute_vectors, label_vectors
from ..delta.measures import Columns, MfwOption, Stage, resolve_measure
from ..delta.phrases import phrase_vectors
from ..inference.permanova import compute_gram_matrix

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


def _choose_signs(scores: np.ndarray) -> np.ndarray:
    """An axis has no direction of its own, so point each at its most extreme text."""
    extremes = scores[np.abs(scores).argmax(axis=0), np.arange(scores.shape[1])]
    return np.where(extremes < 0, -1, 1)


@recorded
def pca(
    counts: Counts,
    *,
    n_mfw: MfwOption = "default",
    scaling: Stage = "z",
    adjust_for: Columns = None,
    transform: Stage = "none",
    components: int = 2,
    meta: pd.DataFrame | None = None,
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
    adjust_for : str or list, optional
        Metadata columns, such as "form" or "year", whose effect is taken out of the scaled vectors.
    transform : str or function
        What is then done to each text's vector, such as "l2"; see `sl.distances`.
    components : int
        How many axes.
    meta : DataFrame, optional
        Metadata to use in place of the texts' own.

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

    components = check_whole_number("components", components)
    stages = resolve_measure(None, scaling, transform, adjust_for=adjust_for)
    counts = override_meta(require_counts(counts), meta).take_first(stages.resolve_n_mfw(n_mfw))
    vectors = compute_vectors(counts, stages)
    if not np.ptp(vectors, axis=0).any():
        raise ValueError("Every feature is constant: the texts have identical frequencies.")

    # ARPACK is exact like the full SVD, and far quicker for a few axes of a large table.
    solver = "arpack" if components < min(vectors.shape) // 10 else "full"
    model = PCA(min(components, *vectors.shape), svd_solver=solver, random_state=0)
    scores = model.fit_transform(vectors)
    n_spanned = np.count_nonzero(model.explained_variance_ratio_ > 1e-12)
    if components > n_spanned:
        raise ValueError(f"Too few texts or features: they span {n_spanned} dimensions, not {components}.")

    phrase = phrase_vectors(stages, counts)
    sentence = f"We ran a principal component analysis of {phrase.description}."
    describe(sentence, caption=f"PCA of {phrase.caption}", **phrase.facts)
    signs = _choose_signs(scores)
    axis_names = [f"PC{number + 1}" for number in range(components)]
    features = label_vectors(vectors, counts, stages).columns
    return Projection(
        attach_meta(pd.DataFrame(scores * signs, counts.meta.index, axis_names), counts.meta),
        pd.Series(model.explained_variance_ratio_, axis_names),
        pd.DataFrame(model.components_.T * signs, features, axis_names),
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
    gram = compute_gram_matrix(check_distances(d))
    n_texts = len(d)
    components = check_whole_number("components", components)
    if components >= n_texts:
        raise ValueError(f"Too few texts: a map with {components} axes needs at least {components + 1}.")
    if n_texts > _FULL_SOLUTION_UP_TO and components < n_texts // 10 and gram.any():
        start = np.random.default_rng(0).random(n_texts)
        eigenvalues, axes = eigsh(gram, components, which="LA", v0=start)
    else:
        eigenvalues, axes = eigh(gram, subset_by_index=[n_texts - components, n_texts - 1])
    eigenvalues = np.maximum(eigenvalues[::-1], 0)
    scores = axes[:, ::-1] * np.sqrt(eigenvalues)
    explained = np.minimum(eigenvalues / (np.trace(gram) or 1), 1)

    describe("We mapped the distances by classical multidimensional scaling.", caption="classical MDS")
    axis_names = [f"Axis {number + 1}" for number in range(components)]
    table = pd.DataFrame(scores * _choose_signs(scores), d.index, axis_names)
    return Projection(attach_meta(table, get_meta_or_blank(d, meta)), pd.Series(explained, axis_names))
