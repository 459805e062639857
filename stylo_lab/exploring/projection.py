"""Maps of a corpus: principal components and classical multidimensional scaling."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import eigh

from ..core.checks import whole_number
from ..core.counts import Counts
from ..core.metadata import carry, meta_of, settings_of
from ..delta.clustering import square
from ..delta.measures import Stage, Width, vectors
from ..delta.scaling import principal_axes


@dataclass(frozen=True, repr=False, eq=False)
class Projection:
    """`scores` places the texts, `explained` is each axis's share, and `loadings` (PCA) places the features."""

    scores: pd.DataFrame
    explained: pd.Series
    loadings: pd.DataFrame | None = None

    def __repr__(self) -> str:
        return f"<Projection: {len(self.scores):,} texts, {self.explained.sum():.0%} shown on {len(self.explained)} axes>"


def _signs(scores: np.ndarray) -> np.ndarray:
    """An axis has no direction of its own; point it at its most extreme text."""
    return np.where(scores[np.abs(scores).argmax(axis=0), np.arange(scores.shape[1])] < 0, -1, 1)


def pca(
    counts: Counts,
    *,
    n_mfw: Width = "default",
    scaling: Stage = "z",
    transform: Stage = "none",
    components: int = 2,
) -> Projection:
    """With z-scores this is stylo's PCA of the correlation matrix; with "none", of the covariances."""
    table = vectors(counts, n_mfw=n_mfw, scaling=scaling, transform=transform)
    centred = table.to_numpy() - table.to_numpy().mean(axis=0)
    singular, axes = principal_axes(centred)
    if whole_number("components", components) > len(singular):
        raise ValueError(
            f"Too few texts or features: they span {len(singular)} dimensions, not {components}."
        )
    axes = axes[:, :components] * _signs(centred @ axes[:, :components])
    names = [f"PC{number + 1}" for number in range(components)]
    scores = carry(pd.DataFrame(centred @ axes, table.index, names), settings_of(table), counts.meta)
    explained = pd.Series(singular[:components] ** 2 / (singular**2).sum(), names)
    return Projection(scores, explained, pd.DataFrame(axes, table.columns, names))


def mds(d: pd.DataFrame, *, components: int = 2) -> Projection:
    """Classical scaling, as R's cmdscale. `explained` is the share of the squared distances."""
    inner: Any = -(square(d) ** 2) / 2
    if whole_number("components", components) >= len(d):
        raise ValueError(f"Too few texts: a map with {components} axes needs at least {components + 1}.")
    inner -= inner.mean(axis=0)
    inner -= inner.mean(axis=1, keepdims=True)
    values, axes = eigh(inner, subset_by_index=[len(d) - components, len(d) - 1])
    values = np.maximum(values[::-1], 0)
    places = axes[:, ::-1] * np.sqrt(values)
    names = [f"Axis {number + 1}" for number in range(components)]
    scores = carry(pd.DataFrame(places * _signs(places), d.index, names), settings_of(d), meta_of(d))
    return Projection(scores, pd.Series(np.minimum(values / (np.trace(inner) or 1), 1), names))
