"""Readable summaries of the p-values from `category_test`."""

import numpy as np
import pandas as pd

from ..core.checks import choose, share
from ..core.metadata import carry, meta_of, settings_of, works


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's adjustment along the last axis, which is valid under any dependence."""
    order = np.argsort(p, axis=-1)
    stepped = np.take_along_axis(p, order, -1) * np.arange(p.shape[-1], 0, -1)
    adjusted = np.empty_like(p)
    np.put_along_axis(adjusted, order, np.minimum(np.maximum.accumulate(stepped, axis=-1), 1), -1)
    return adjusted


def _own(p: pd.DataFrame) -> tuple[pd.Series, np.ndarray, np.ndarray]:
    """The labels, each text's own cell, and whether its category has another work to test it against."""
    meta = meta_of(p)
    if "category" not in meta:
        raise ValueError("Expected the p-values that sl.category_test returns.")
    own = p.columns.get_indexer(meta["category"])[:, None] == np.arange(p.shape[1])
    n_works = works(meta).groupby(meta["category"]).transform("nunique").reindex(p.index)
    return meta["category"], own, (n_works > 1).to_numpy()


def verdicts(p: pd.DataFrame, *, alpha: float = 0.05, family: str = "text") -> pd.DataFrame:
    """For each text, the nearest category and those that it matches after Holm's correction.

    family: "text" allows for the several categories tried on one text, and "table" for all texts too.
    """
    labels, own, testable = _own(p)
    values = p.to_numpy()
    by_text = choose("family", family, ["text", "table"]) == "text"
    adjusted = holm(values) if by_text else holm(values.ravel()).reshape(values.shape)
    matches = adjusted <= share("alpha", alpha)
    sentences = []
    for row, mine, can_test in zip(matches, own, testable):
        sentence = "matches " + (" and ".join(map(str, p.columns[row])) or "no category")
        if mine.any() and not can_test:
            sentence += "; its own has no other work to test against"
        elif mine.any() and row.any() and not row[mine].any():
            sentence += ", not its own"
        sentences.append(sentence)
    lowest = values == values.min(axis=1, keepdims=True)
    table = {
        "label": labels.astype(object).fillna("(questioned)"),
        "nearest": [" = ".join(map(str, p.columns[row])) for row in lowest],
        "p": values.min(axis=1),
        "adjusted p": adjusted.min(axis=1),
        "verdict": sentences,
    }
    return carry(pd.DataFrame(table, p.index), settings_of(p) | {"alpha": alpha, "family": family})


def _outcomes(p: pd.DataFrame, alpha: float) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The cells of own and of wrong categories, the credit for coming first (shared in a tie), and significance."""
    _, own, testable = _own(p)
    values = p.to_numpy()
    lowest = values == values.min(axis=1, keepdims=True)
    wrong = ~own & own.any(axis=1, keepdims=True)
    return (
        own & testable[:, None],
        wrong,
        lowest / lowest.sum(axis=1, keepdims=True),
        values <= share("alpha", alpha),
    )


def homogeneity(p: pd.DataFrame, *, alpha: float = 0.05) -> pd.DataFrame:
    """For each category with two works or more, the shares of its texts that put it first and that match it.

    `others significant` is the share of other categories' texts that match it too. No correction is applied.
    """
    own, wrong, first, significant = _outcomes(p, alpha)
    rows = {
        category: {
            "texts": int(own[:, number].sum()),
            "first": first[own[:, number], number].mean(),
            "own significant": significant[own[:, number], number].mean(),
            "others significant": significant[wrong[:, number], number].mean(),
        }
        for number, category in enumerate(p.columns)
        if own[:, number].any()
    }
    return carry(pd.DataFrame.from_dict(rows, "index"), settings_of(p) | {"alpha": alpha})


def category_scores(p: pd.DataFrame, *, alpha: float = 0.05) -> pd.Series:
    """Over the labelled texts: how often the right category is first or significant, and a wrong one significant."""
    own, wrong, first, significant = _outcomes(p, alpha)
    if not own.any():
        raise ValueError("No category has two different works, so no text can be tested against its own.")
    scores = {
        "right first": first[own].mean(),
        "right significant": significant[own].mean(),
        "wrong significant": significant[wrong].mean(),
    }
    return carry(pd.Series(scores), settings_of(p) | {"alpha": alpha})
