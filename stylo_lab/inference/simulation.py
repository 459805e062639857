"""Made-up corpora whose truth is known, for checking a test."""

import numpy as np
import pandas as pd
from scipy import sparse

from ..core.counts import Counts
from ..core.metadata import complete


def simulate(
    *,
    authors: int = 25,
    works: int = 3,
    words: int = 5000,
    features: int = 100,
    habit: float = 0.15,
    seed: int = 0,
) -> Counts:
    """Counts of words with Zipf's frequencies, which each author shifts at random by `habit` on a log scale.

    Authors differ in how marked their habits are, each work drifts from its author, and four genres cut
    across the authors. Tables with different seeds have the same text names and are independent.
    """
    random = np.random.default_rng(seed)
    own = random.normal(0, habit, (authors, features)) * random.lognormal(0, 0.3, (authors, 1))
    genre = random.normal(0, 0.08, (4, features))[random.integers(4, size=authors * works)]
    shift = np.repeat(own, works, axis=0) + genre + 0.1 * random.standard_t(5, genre.shape)
    rates = np.exp(shift) / np.arange(10, features + 10)
    table = random.multinomial(words, rates / rates.sum(axis=1, keepdims=True))
    names = [f"author{author:03}_{work}" for author in range(authors) for work in range(works)]
    spellings = pd.RangeIndex(features).map("word{:05}".format).to_numpy(dtype=object)
    return Counts(
        sparse.csr_array(table), spellings, table.sum(axis=1), complete(names), {"unit": "word"}
    ).ranked()
