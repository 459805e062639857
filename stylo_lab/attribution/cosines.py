"""How alike two sides are: by the cosine, and by the cosine once the background's main directions are damped."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from .pairings import Side
from .passages import Cutter, Rows, Texts
from .space import Known, Space, Vectors, mean_products

FEATURES = 20_000
WHITENING_PENALTY = 1.0


def counted(cutter: Cutter, data: Texts, sides: list[Side]) -> Rows:
    """A row for each side."""
    plans, owners = defaultdict(list), defaultdict(list)
    for number, side in enumerate(sides):
        for name, start, length in side:
            plans[name].append((start, length))
            owners[name].append(number)
    data = data.subset(list(plans))
    groups = np.concatenate([owners[name] for name in data.meta.index])
    return cutter.cut(data, lambda name, _: plans[name]).summed(groups)


class Placed(NamedTuple):
    """Rows in one fold's space: their products with its background, and the part that it explains."""

    vectors: list[Vectors]
    products: np.ndarray
    explained: np.ndarray


class Cosines:
    """The space of one fold, from the background without that fold's authors."""

    def __init__(self, background: Known) -> None:
        self.spaces = [Space(background, view, FEATURES) for view in range(len(background.rows.counts))]
        self.background = [space.vectors(background.rows) for space in self.spaces]
        gram = mean_products(self.background, self.background)
        self.inverse = np.linalg.inv(gram + WHITENING_PENALTY * np.eye(len(gram)))

    def place(self, rows: Rows) -> Placed:
        vectors = [space.vectors(rows) for space in self.spaces]
        products = mean_products(vectors, self.background)
        return Placed(vectors, products, products @ self.inverse)

    def scores(self, asked: Placed, known: Placed) -> np.ndarray:
        """Questioned by known by the two scores. The first is in units of both sides' spread over the background."""
        cosine = mean_products(asked.vectors, known.vectors)
        spreads = [np.maximum(one.products.std(axis=1), 1e-9) for one in (asked, known)]
        rests = [np.maximum(1 - (one.explained * one.products).sum(axis=1), 1e-9) for one in (asked, known)]
        whitened = (cosine - asked.explained @ known.products.T) / np.sqrt(np.outer(*rests))
        return np.dstack([cosine / np.sqrt(np.outer(*spreads)), whitened])
