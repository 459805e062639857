"""Readable summaries of the p-values from `category_test`."""

from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import check_choice, check_share
from ..core.independence import get_independent_labels, get_originals, get_works
from ..core.recording import describe, recorded
from ..core.result_meta import get_meta


def adjust_holm(p: np.ndarray) -> np.ndarray:
    """Apply Holm's correction along the last axis. It is valid under any dependence."""
    order = np.argsort(p, axis=-1)
    multiplied = np.take_along_axis(p, order, -1) * np.arange(p.shape[-1], 0, -1)
    rising = np.maximum.accumulate(multiplied, axis=-1)
    adjusted = np.empty_like(p)
    np.put_along_axis(adjusted, order, np.minimum(rising, 1), -1)
    return adjusted


class _Outcomes:
    """What each cell of a table of p-values stands for. The arrays are (texts, categories)."""

    def __init__(self, p: pd.DataFrame, given_meta: Any) -> None:
        self.meta = get_meta(p, given_meta)
        if "category" in self.meta:
            self.labels = self.meta["category"]
        elif given_meta is not None and self.meta["author"].isin(p.columns).any():
            self.labels = get_independent_labels(self.meta)
        else:
            raise ValueError(
                "Expected the p-values that sl.category_test returns, or meta= with a category or author column."
            )
        self.p = p.to_numpy()
        self.is_own = p.columns.get_indexer(self.labels)[:, None] == np.arange(p.shape[1])
        self.is_wrong = ~self.is_own & self.is_own.any(axis=1, keepdims=True)
        # A text can match its own category only if that has another work.
        witnesses = self.meta["witness"] if "witness" in self.meta else get_works(self.meta)
        works_in_category = witnesses.groupby(self.labels).transform("nunique").reindex(p.index)
        self.is_right = self.is_own & (works_in_category > 1).to_numpy()[:, None]
        self.is_first = self.p == self.p.min(axis=1, keepdims=True)
        self.credit = self.is_first / self.is_first.sum(axis=1, keepdims=True)  # shared in a tie


def _word_verdict(categories: pd.Index, matches: np.ndarray, is_own: np.ndarray, is_right: np.ndarray) -> str:
    verdict = "matches " + (" and ".join(map(str, categories[matches])) or "no category")
    if is_own.any() and not is_right.any():
        return f"{verdict}; its own has no other work to test against"
    if is_own.any() and matches.any() and not matches[is_own].any():
        return f"{verdict}, not its own"
    return verdict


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
    outcomes = _Outcomes(p, meta)
    if check_choice("family", family, ["text", "table"]) == "text":
        adjusted = adjust_holm(outcomes.p)
    else:
        adjusted = adjust_holm(outcomes.p.ravel()).reshape(p.shape)
    matches = adjusted <= check_share("alpha", alpha)
    is_copy = get_originals(outcomes.meta).notna()
    table = {
        "label": outcomes.labels.astype(object).mask(is_copy, "(copy)").fillna("(questioned)"),
        "nearest": [" = ".join(map(str, p.columns[row])) for row in outcomes.is_first],
        "p": outcomes.p.min(axis=1),
        "adjusted p": adjusted.min(axis=1),
        "verdict": [
            _word_verdict(p.columns, *rows) for rows in zip(matches, outcomes.is_own, outcomes.is_right)
        ],
    }
    correction = f"Holm's correction for each {family}, at the level {alpha:g}"
    describe(f"We applied {correction}.", caption=correction, alpha=alpha, family=family)
    return pd.DataFrame(table, p.index)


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
    outcomes = _Outcomes(p, meta)
    is_significant = outcomes.p <= check_share("alpha", alpha)
    rows = {}
    for column, category in enumerate(p.columns):
        is_member = outcomes.is_right[:, column]
        if is_member.any():
            rows[category] = {
                "texts": int(is_member.sum()),
                "first": outcomes.credit[is_member, column].mean(),
                "own significant": is_significant[is_member, column].mean(),
                "others significant": is_significant[outcomes.is_wrong[:, column], column].mean(),
            }
    level = f"at the uncorrected level {alpha:g}"
    describe(f"We counted each category's matches {level}.", caption=level, alpha=alpha)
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
    outcomes = _Outcomes(p, meta)
    is_significant = outcomes.p <= check_share("alpha", alpha)
    if not outcomes.is_right.any():
        raise ValueError("No category has two different works, so no text can be tested against its own.")
    scores = {
        "right first": outcomes.credit[outcomes.is_right].mean(),
        "right significant": is_significant[outcomes.is_right].mean(),
        "wrong significant": is_significant[outcomes.is_wrong].mean(),
    }
    level = f"at the uncorrected level {alpha:g}"
    describe(f"We counted right and wrong matches {level}.", caption=level, alpha=alpha)
    return pd.Series(scores)
