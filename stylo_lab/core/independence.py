"""Which texts are independent evidence of an author. Every score, test and fold asks here.

The answers come from the metadata: `work` for pieces of one work, and `copy_of` for copies.
`mark_works_and_copies` in corpus.py writes those when a corpus is made.
"""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from .authors import is_joint, is_nobody, keep_single_authors, normalize_joint_authors
from .checks import Refusal
from .metadata import get_labels
from .names import find_works, parse_authors
from .wording import quote_names


def get_works(meta: pd.DataFrame) -> pd.Series:
    """Return each text's work. Two authors' "Poems" are two works."""
    if "author" not in meta:
        meta = meta.assign(author=None)
    if "work" in meta:
        works = meta["work"].astype(object).map(str).where(meta["work"].notna(), meta.index.to_series())
    elif meta["author"].notna().any():  # as in the user's own meta=
        works = find_works(meta)
    else:  # or roe_1 and roe_2 would be pieces of a work called "roe"
        works = find_works(meta.assign(author=parse_authors(meta.index.map(str).tolist())))
    if works.is_unique:
        return works
    authors = keep_single_authors(meta["author"])
    is_shared_title = (authors.groupby(works).transform("nunique") > 1) & authors.notna()
    if not is_shared_title.any():
        return works
    return works.mask(is_shared_title, authors.astype(object).map(str) + ": " + works)


def add_work_and_copy_columns(meta: pd.DataFrame) -> pd.DataFrame:
    """Every corpus and table has these two, so that a loop over several can count on them."""
    if "work" not in meta:
        meta = meta.assign(work=get_works(meta))
    elif meta["work"].hasnans:
        meta = meta.assign(work=meta["work"].astype(object).fillna(meta.index.to_series()))
    return meta if "copy_of" in meta else meta.assign(copy_of=None)


def get_originals(meta: pd.DataFrame) -> pd.Series:
    """Return the text that each one is a copy of, where that text, or a sample of it, is still there."""
    if "copy_of" not in meta:
        return pd.Series(None, meta.index, dtype=object)
    if meta["copy_of"].isna().all():
        return meta["copy_of"].astype(object)
    is_present = meta["copy_of"].isin(meta.index)
    if "source" in meta:
        is_present |= meta["copy_of"].isin(meta["source"].dropna())
    return meta["copy_of"].astype(object).where(is_present)


def find_rival_copies(meta: pd.DataFrame, authors: pd.Series) -> pd.Series:
    """Return the originals of the copies that are given to another author than their original is."""
    originals = get_originals(meta).dropna()
    if originals.empty:
        return originals
    author_of = authors.to_dict()
    if "source" in meta:  # an original may be there only as its samples
        author_of = authors.groupby(meta["source"]).first().to_dict() | author_of
    own = authors[originals.index].astype(object)
    theirs = originals.map(author_of).astype(object)
    both_known = own.notna() & theirs.notna()
    return originals[both_known][own[both_known] != theirs[both_known]]


def get_independent_labels(meta: pd.DataFrame, by: Any = "author", *, as_authors: bool = False) -> pd.Series:
    """Return each text's label, and none for a copy. Among authors, none for an unknown or a joint one either."""
    labels = get_labels(meta, by)
    column = by if isinstance(by, str) else getattr(by, "name", None)
    are_authors = column is None or "author" in str(column).lower()
    if are_authors or as_authors:
        labels = (
            keep_single_authors(labels)
            if are_authors
            else labels.mask(labels.map(is_nobody).to_numpy(dtype=bool))
        )
        rivals = find_rival_copies(meta, labels)
        if len(rivals):
            pairs = quote_names((f"{name} = {original}" for name, original in rivals.items()), 5)
            raise Refusal(
                f"One text stands under two authors, as a copy or inside the other: {pairs}. Correct the author, "
                "or leave one of each pair out.",
                "If they are no copies, give the metadata an empty copy_of column.",
                "copy_of",
            )
    if "copy_of" not in meta:
        return labels
    return labels.mask(get_originals(meta).notna())


def get_authors_or_works(meta: pd.DataFrame) -> pd.Series:
    """Return each text's author. A work without a single known author is taken to have its own."""
    authors = keep_single_authors(meta["author"]).astype(object)
    return authors.map(str).where(authors.notna(), "? " + get_works(meta).map(str)).rename("author")


def get_independent_units(meta: pd.DataFrame, by: Any = "author", across_authors: bool = True) -> pd.Series:
    """Return what is held out or permuted whole when labels are tested. The Series is named "work" or "author".

    It is the author where the labels group several authors, as genders do. Their name cannot tell that: it may be
    "playwright" or "author-gender". A few labels with several authors are corrections, or pen names.
    """
    works = get_works(meta).rename("work")
    if not across_authors or (isinstance(by, str) and by == "author"):
        return works
    pairs = _pair_with_authors(meta, get_labels(meta, by))
    if _cover_several_authors(pairs):
        return get_authors_or_works(meta)
    if isinstance(by, str) and _coincide_under_other_names(pairs):
        warnings.warn(f"Each {by} has one author here, so the two cannot be told apart.", stacklevel=2)
    return works


def _pair_with_authors(meta: pd.DataFrame, labels: pd.Series) -> pd.DataFrame:
    authors = keep_single_authors(meta["author"]).astype(object)
    return pd.DataFrame({"label": labels.astype(object), "author": authors}).dropna()


def _cover_several_authors(pairs: pd.DataFrame) -> bool:
    n_authors = pairs.groupby("label")["author"].transform("nunique")
    return (n_authors > 1).mean() >= 0.5


def stand_for_authors(meta: pd.DataFrame, labels: pd.Series) -> bool:
    """Say whether there are several authors, and most texts have a label that only one of them has."""
    pairs = _pair_with_authors(meta, labels)
    return pairs["author"].nunique() > 1 and not _cover_several_authors(pairs)


def _coincide_under_other_names(pairs: pd.DataFrame) -> bool:
    distinct = pairs.drop_duplicates()
    is_one_to_one = distinct["label"].is_unique and distinct["author"].is_unique
    return len(distinct) > 1 and is_one_to_one and not (distinct["label"] == distinct["author"]).any()


def describe_units(units: pd.Series) -> str:
    """Return the sentence for the methods paragraph that says how labels were tested. It opens with a space."""
    return " Texts by one author were never compared with each other." if units.name == "author" else ""


def explain_left_out(meta: pd.DataFrame) -> pd.Series:
    """Give the reason for each text that is no evidence of an author, and an empty string for the others."""
    authors = normalize_joint_authors(meta["author"])
    reasons = {
        "a copy": get_originals(meta).notna(),
        "a joint work": authors.map(is_joint).to_numpy(dtype=bool),
        "no known author": keep_single_authors(authors).isna(),
    }
    return pd.Series(np.select(list(reasons.values()), list(reasons), ""), meta.index)
