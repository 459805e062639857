"""Which texts are independent evidence of an author. Every score, test and fold asks here.

`settled` decides it once, when a corpus is made, and writes what it finds into the metadata: `work`
for pieces of one work, `copy_of` for copies, and `order` where a table lists pieces in an order of its own.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from natsort import natsort_keygen
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from .authors import is_joint, one_label_each, single_authors
from .checks import listing
from .copies import COINCIDENCE_BELOW, Originals
from .metadata import column
from .numerals import arabic
from .piece_names import works_by_name
from .text import Sketch

ORDER_COLUMNS = ("order", "volume", "book", "part", "act", "scene", "chapter", "section", "piece")
_ROMAN_END = re.compile(r"(?<![^\W_])(?=[ivxl])(xl|l?x{0,3})(ix|iv|v?i{0,3})$", re.IGNORECASE)
_natural = natsort_keygen()


def works(meta: pd.DataFrame) -> pd.Series:
    """A label for each text's work. A sample is named `work#number`, and two authors' "Poems" are two works."""
    labels = pd.Series([re.sub(r"#\d+$", "", str(name)) for name in meta.index], meta.index, dtype=object)
    if "author" not in meta:
        meta = meta.assign(author=None)
    if "work" not in meta:  # as in counts that an earlier release saved
        found = works_by_name(meta, whole_corpus=False)
        labels = pd.Series([found.get(name, own) for name, own in labels.items()], meta.index, dtype=object)
    else:
        labels = meta["work"].astype(object).map(str).where(meta["work"].notna(), labels)
    if labels.is_unique:
        return labels
    author = single_authors(meta["author"])
    shared = (author.groupby(labels).transform("nunique") > 1) & author.notna()
    return labels.where(~shared, author.astype(object).map(str) + ": " + labels) if shared.any() else labels


def copies(meta: pd.DataFrame) -> pd.Series:
    """The text that each one is a copy of, where that text, or a sample of it, is still there."""
    if "copy_of" not in meta:
        return pd.Series(None, meta.index, dtype=object)
    present = meta.index.union(pd.Index(meta["source"].dropna().unique())) if "source" in meta else meta.index
    return meta["copy_of"].astype(object).where(meta["copy_of"].isin(present))


def rival_copies(meta: pd.DataFrame, authors: pd.Series) -> pd.Series:
    """Of the copies, those that are given to another author than their original."""
    original = copies(meta).dropna()
    theirs = authors.groupby(
        meta["source"].fillna(meta.index.to_series()) if "source" in meta else meta.index
    ).first()
    theirs = pd.concat([authors, theirs[~theirs.index.isin(authors.index)]]).reindex(original).to_numpy()
    own = authors[original.index].to_numpy()
    return original[[pd.notna(a) and pd.notna(b) and a != b for a, b in zip(own, theirs)]]


def labels_that_count(meta: pd.DataFrame, by: Any = "author", *, as_authors: bool = False) -> pd.Series:
    """A label for each text, and none for a copy. Among authors, none for an unknown or a joint one either."""
    labels = column(meta, by)
    name = by if isinstance(by, str) else getattr(by, "name", None)
    if as_authors or name is None or "author" in str(name).lower():
        labels = single_authors(labels)
        if len(rivals := rival_copies(meta, labels)):
            pairs = listing((f"{name} = {original}" for name, original in rivals.items()), 5)
            raise ValueError(
                f"One text stands under two authors, as a copy or inside the other: {pairs}. Correct the author, "
                "or leave one of each pair out. If they are no copies, give the metadata an empty copy_of column."
            )
    return labels.mask(copies(meta).notna()) if "copy_of" in meta else labels


def why_left_out(meta: pd.DataFrame) -> pd.Series:
    """For each text that is no evidence of an author, the reason; for the others, nothing."""
    author, original = one_label_each(meta["author"]), copies(meta)
    reasons = np.select(
        [original.notna(), author.map(is_joint).to_numpy(dtype=bool), single_authors(author).isna()],
        ["a copy", "a joint work", "no known author"],
        "",
    )
    return pd.Series(reasons, meta.index)


def _number_key(value: Any) -> tuple:
    """Sorts 2 before 10, and v before ix."""
    return _natural(
        "" if pd.isna(value) else _ROMAN_END.sub(lambda roman: arabic(roman[0]), str(value))
    ), str(value)


def reading_order(meta: pd.DataFrame) -> list[int]:
    """Row numbers: work by work, and within a work by the metadata's numbering, or else by name."""
    work = works(meta)
    numberings = [meta[name] for name in ORDER_COLUMNS if name in meta]
    if "source" in meta and "piece" in meta:
        numberings.insert(-1, meta["source"])
    keys = [[_number_key(value) for value in values] for values in (work, *numberings, meta.index)]
    return sorted(range(len(meta)), key=list(zip(*keys)).__getitem__)


def settled(meta: pd.DataFrame, sketches: Sequence[Sketch], listed: Sequence[str] = ()) -> pd.DataFrame:
    """`listed`: the texts in the order of the user's own table. A `work` or `copy_of` column of theirs stands."""
    meta = meta.assign(author=one_label_each(meta["author"]))
    if "work" not in meta and (found := works_by_name(meta, whole_corpus=True)):
        meta["work"] = [found.get(name, name) for name in meta.index]
    if len(listed) and "work" in meta and not set(ORDER_COLUMNS) & set(meta):
        meta = _with_order(meta, pd.Index(listed).unique())
    return meta if "copy_of" in meta else with_copies(meta, sketches)


def _with_order(meta: pd.DataFrame, listed: pd.Index) -> pd.DataFrame:
    place = pd.Series(listed.get_indexer(meta.index), meta.index)
    for _, own in place.groupby(works(meta)):
        names = list(own.sort_values(kind="stable").index)
        # A list in the order of the alphabet (1, 10, 2) was sorted by a program, and says nothing.
        if own.min() >= 0 and names not in (sorted(names), sorted(names, key=_number_key)):
            return meta.assign(order=place + 1)
    return meta


def with_copies(meta: pd.DataFrame, sketches: Sequence[Sketch]) -> pd.DataFrame:
    """Mark the copies, and make one work of each with its original."""
    author = single_authors(meta["author"]).to_numpy(dtype=object, na_value=None)
    pairs = [
        pair
        for pair in Originals(sketches).among_themselves()
        if sketches[pair[0]].words >= COINCIDENCE_BELOW
    ]
    if not pairs:
        return meta
    linked = defaultdict(list)
    for one, other in pairs:
        linked[one].append(other)
        linked[other].append(one)
    names = meta.index.tolist()
    # The original is the one with an author, then the longer, then the one with the plainer name.
    standing = {n: (author[n] is None, -sketches[n].words, len(names[n]), names[n]) for n in linked}
    twins = {sketches[n].whole: n for n in sorted(linked, key=standing.__getitem__, reverse=True)}
    for number in list(linked):  # identical texts were compared with the others only once
        linked[twins[sketches[number].whole]] += linked[number]
    original: dict[int, int] = {}
    for number in sorted(linked, key=standing.__getitem__):
        near = {twins[sketches[n].whole] for n in (number, *linked[number])}
        earlier = [n for n in near if standing[n] < standing[number]]
        if kept := [n for n in earlier if n not in original]:
            original[number] = min(kept, key=standing.__getitem__)
        elif (twin := twins[sketches[number].whole]) != number:
            original[number] = original[twin]
    found = pd.Series({names[copy]: names[kept] for copy, kept in original.items()}, dtype=object).reindex(
        names
    )
    copy_of = meta["copy_of"].astype(object).fillna(found) if "copy_of" in meta else found
    return meta.assign(
        work=_one_work_each(works(meta), pairs, list(original)), copy_of=copy_of.where(copy_of.notna(), None)
    )


def _one_work_each(work: pd.Series, pairs: list[tuple[int, int]], copied: list[int]) -> list[str]:
    numbers, labels = pd.factorize(work)
    ends = numbers[np.array(pairs)].T
    family = connected_components(sparse.csr_array((np.ones(len(pairs)), ends), (len(labels),) * 2), False)[1]
    is_copy = np.isin(np.arange(len(work)), copied)
    named = {family[numbers[row]]: work.iloc[row] for row in np.lexsort((work.to_numpy(), is_copy))[::-1]}
    return [named[one] for one in family[numbers]]
