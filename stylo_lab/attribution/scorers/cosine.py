"""How alike two sides are: their cosine, once the main directions of the background are damped."""

from typing import NamedTuple

import numpy as np

from .ridge import invert_penalized

_WHITENING_PENALTY = 0.3


class Sides(NamedTuple):
    """The products of some vectors with the background's pieces (sides, pieces), and with themselves."""

    products: np.ndarray
    squared_norms: np.ndarray

    def select(self, rows: np.ndarray) -> "Sides":
        return Sides(self.products[rows], self.squared_norms[rows])


class _Whitened(NamedTuple):
    with_mean: np.ndarray  # each side's product with the mean of the pieces
    products: np.ndarray  # with the pieces, about that mean
    coefficients: np.ndarray  # the blend of the pieces that comes nearest to it
    residuals: np.ndarray  # the squared length of what that blend leaves


class Cosine:
    """Fitted on the pieces that `is_kept` marks, from the products of all pieces with each other."""

    def fit(self, gram: np.ndarray, is_kept: np.ndarray) -> "Cosine":
        self.is_kept = is_kept
        gram = gram[np.ix_(is_kept, is_kept)].astype(float)
        self.pieces_with_mean = gram.mean(axis=0)
        self.squared_mean = gram.mean()
        centred = gram - self.pieces_with_mean - self.pieces_with_mean[:, None] + self.squared_mean
        self.inverse = invert_penalized(centred, _WHITENING_PENALTY)
        return self

    def _whiten(self, sides: Sides) -> _Whitened:
        products = sides.products[:, self.is_kept].astype(float)
        with_mean = products.mean(axis=1)
        products += self.squared_mean - with_mean[:, None] - self.pieces_with_mean
        coefficients = products @ self.inverse
        squared_norms = sides.squared_norms - 2 * with_mean + self.squared_mean
        residuals = np.maximum(squared_norms - (coefficients * products).sum(axis=1), 1e-9)
        return _Whitened(with_mean, products, coefficients, residuals)

    def predict(self, questioned: Sides, known: Sides, products: np.ndarray) -> np.ndarray:
        """Score each questioned side against each known one. `products` are their plain products."""
        first = self._whiten(questioned)
        second = self._whiten(known)
        centred = products - first.with_mean[:, None] - second.with_mean + self.squared_mean
        unexplained = centred - first.coefficients @ second.products.T
        return unexplained / np.sqrt(np.outer(first.residuals, second.residuals))
