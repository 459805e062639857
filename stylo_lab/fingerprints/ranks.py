"""Vogel's test: are a text's distances to one category smaller than those to the rest?"""

import itertools
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from scipy import stats

_TEXTS_PER_BATCH = 200


def rank_test(
    rows: Iterable[tuple[np.ndarray, np.ndarray]], n_categories: int, method: str = "auto"
) -> np.ndarray:
    """One-sided Mann-Whitney p-values, texts by categories, from each text's distances and their categories.

    SciPy picks its method by sample sizes and ties, so only tests that agree in both go in one call.
    """
    blocks, remaining = [np.ones((0, n_categories))], iter(rows)
    while block := list(itertools.islice(remaining, _TEXTS_PER_BATCH)):
        p, batches = np.ones((len(block), n_categories)), defaultdict(list)
        for text, (values, among) in enumerate(block):
            tied = len(np.unique(values)) < len(values)
            for category in range(n_categories):
                inside = among == category
                if 0 < (size := inside.sum()) < len(values):
                    batches[size, len(values), tied].append((text, category, values[inside], values[~inside]))
        for batch in batches.values():
            texts, categories, near, rest = zip(*batch)
            p[texts, categories] = stats.mannwhitneyu(
                near, rest, alternative="less", axis=1, method=method
            ).pvalue
        blocks.append(p)
    return np.concatenate(blocks)
