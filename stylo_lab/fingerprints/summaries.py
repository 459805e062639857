"""Readable summaries of the p-values from `category_test`."""

from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import choose, share
from ..core.independence import copies, labels_that_count, works
from ..core.recording import note, recorded
from ..core.results import meta_of


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's adjustment along the last axis, which is valid under any dependence."""
    order = np.argsort(p, axis=-1)
    stepped = np.take_along_axis(p, order, -1) * np.arange(p.shape[-1], 0, -1)
    adjusted = np.empty_like(p)
    np.put_along_axis(adjusted, order, np.minimum(np.maximum.accumulate(stepped, axis=-1), 1), -1)
    return adjusted


def _own(p: pd.DataFrame, meta: Any) -> tuple[pd.Series, np.ndarray, np.ndarray]:
    """The labels, each text's own cell, and whether its category has another work to test it against."""
    given, meta = meta is not None, meta_of(p, meta)
    if "category" not in meta:
        if not (given and meta["author"].isin(p.columns).any()):
            raise ValueError(
                "Expected the p-values that sl.category_test returns, or meta= with a category or author column."
            )
        meta = meta.assign(category=labels_that_count(meta))
    own = p.columns.get_indexer(meta["category"])[:, None] == np.arange(p.shape[1])
    n_works = works(meta).groupby(meta["category"]).transform("nunique").reindex(p.index)
    return meta["category"], own, (n_works > 1).to_numpy()


@recorded
def verdicts(
    p: pd.DataFrame, *, alpha: float = 0.05, family: str = "text", meta: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Say in words which categories each text matches, allowing for the number of tests.

    Parameters
    ----------
    p : DataFrame
        The result of `sl.category_test` or `sl.combine_tests`.
    alpha : float
        The significance level.
    family : {"text", "table"}
        Correct for the several categories tried on one text, or for all texts too.
    meta : DataFrame, optional
        The texts' labels, in a column `category` or `author`, if `p` has lost them.

    Returns
    -------
    DataFrame
        For each text its label, the nearest category, the p-value before and after correction, and a verdict.

    References
    ----------
    Holm (1979), A simple sequentially rejective multiple test procedure.

    Examples
    --------
    >>> d = sl.distances(sl.balance(sl.load_counts("irish-letter2")), "chi2")
    >>> p = sl.category_test(d)
    >>> sl.verdicts(p).loc["edgeworth_belinda", "verdict"]
    'matches Edgeworth'
    """
    labels, own, testable = _own(p, meta)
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
        "label": labels.astype(object)
        .mask(copies(meta_of(p, meta)).notna(), "(copy)")
        .fillna("(questioned)"),
        "nearest": [" = ".join(map(str, p.columns[row])) for row in lowest],
        "p": values.min(axis=1),
        "adjusted p": adjusted.min(axis=1),
        "verdict": sentences,
    }
    note(alpha=alpha, family=family)
    return pd.DataFrame(table, p.index)


def _outcomes(
    p: pd.DataFrame, alpha: float, meta: Any
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The cells of own and of wrong categories, the credit for coming first (shared in a tie), and significance."""
    _, own, testable = _own(p, meta)
    values = p.to_numpy()
    lowest = values == values.min(axis=1, keepdims=True)
    wrong = ~own & own.any(axis=1, keepdims=True)
    return (
        own & testable[:, None],
        wrong,
        lowest / lowest.sum(axis=1, keepdims=True),
        values <= share("alpha", alpha),
    )


@recorded
def homogeneity(p: pd.DataFrame, *, alpha: float = 0.05, meta: pd.DataFrame | None = None) -> pd.DataFrame:
    """Say how much of a piece each category is.

    Parameters
    ----------
    p : DataFrame
        The result of `sl.category_test` or `sl.combine_tests`.
    alpha : float
        The significance level.
    meta : DataFrame, optional
        The texts' labels, in a column `category` or `author`, if `p` has lost them.

    Returns
    -------
    DataFrame
        For each category with two works or more: the shares of its texts that put it `first` and that match
        it, and the share of other texts that match it too. No correction is applied.

    References
    ----------
    Vogel, N-gram distributions in texts as proxy for textual fingerprints, on the depth of fingerprints.

    Examples
    --------
    >>> d = sl.distances(sl.balance(sl.load_counts("irish-letter2")), "chi2")
    >>> p = sl.category_test(d)
    >>> sl.homogeneity(p)["texts"].tolist()
    [5, 5, 5, 5, 5]
    """
    own, wrong, first, significant = _outcomes(p, alpha, meta)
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
    note(alpha=alpha)
    return pd.DataFrame.from_dict(rows, "index")


@recorded
def category_scores(p: pd.DataFrame, *, alpha: float = 0.05, meta: pd.DataFrame | None = None) -> pd.Series:
    """Sum up how well the category test does on the labelled texts.

    Parameters
    ----------
    p : DataFrame
        The result of `sl.category_test` or `sl.combine_tests`.
    alpha : float
        The significance level.
    meta : DataFrame, optional
        The texts' labels, in a column `category` or `author`, if `p` has lost them.

    Returns
    -------
    Series
        How often the right category is first, how often it is significant, and how often a wrong one is.

    References
    ----------
    Vogel, N-gram distributions in texts as proxy for textual fingerprints, section 2.

    Examples
    --------
    >>> d = sl.distances(sl.balance(sl.load_counts("irish-letter2")), "chi2")
    >>> p = sl.category_test(d)
    >>> sl.category_scores(p).index.tolist()
    ['right first', 'right significant', 'wrong significant']
    """
    own, wrong, first, significant = _outcomes(p, alpha, meta)
    if not own.any():
        raise ValueError("No category has two different works, so no text can be tested against its own.")
    scores = {
        "right first": first[own].mean(),
        "right significant": significant[own].mean(),
        "wrong significant": significant[wrong].mean(),
    }
    note(alpha=alpha)
    return pd.Series(scores)
