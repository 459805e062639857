"""Make one text of several."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ..core.checks import Refusal, check_whole_number
from ..core.counts import Counts, Data, override_meta
from ..core.headings import SECTION
from ..core.independence import get_originals, get_works
from ..core.metadata import get_labels
from ..core.ordering import sort_in_reading_order
from ..core.recording import describe, recorded
from ..core.sums import sum_by_group
from ..core.text import Division, Original, Text
from ..core.tokens import Tokens, concatenate_tokens
from ..core.wording import describe_labels, pluralize, quote_names

_BETWEEN = "\n\n"
Groups = dict[str, list[int]]  # the name of each new text, and the rows that it is made of


def _name_joined_works(works: pd.Series, group_numbers: np.ndarray) -> list[str]:
    """Name each group's work. Groups that share a work become one work, so that none can leak."""
    from scipy.sparse.csgraph import connected_components

    work_numbers, work_names = pd.factorize(works)
    holds = sparse.csr_array((np.ones(len(works)), (group_numbers, work_numbers)))
    _, family_of_work = connected_components(holds.T @ holds, directed=False)
    titles = {}
    for family, names in pd.Series(work_names).groupby(family_of_work):
        titles[family] = names.min() if len(names) == 1 else f"{names.min()} etc."
    _, first_members = np.unique(group_numbers, return_index=True)
    return [titles[family] for family in family_of_work[work_numbers[first_members]]]


def _join_meta(
    meta: pd.DataFrame, names: list[str], group_numbers: np.ndarray, rows: np.ndarray
) -> pd.DataFrame:
    """Keep the values that all members of a group agree on."""
    members = meta.assign(work=get_works(meta)).iloc[rows]
    grouped = members.groupby(group_numbers)
    joined = grouped.first().where(grouped.nunique(dropna=False) == 1).set_axis(names)
    empty = [column for column in joined if column != "author" and joined[column].isna().all()]
    works = _name_joined_works(members["work"], group_numbers)
    return joined.drop(columns=empty).assign(work=works).rename_axis("text")


def _join_originals(originals: list[Original], starts: list[int]) -> Original:
    last_shifts = [original.shifts[-1] if len(original.shifts) else 0 for original in originals]
    shifts_before = np.cumsum([0, *last_shifts])
    return Original(
        _join_texts([original.text for original in originals]),
        originals[0].respell,
        np.concatenate([original.places + start for original, start in zip(originals, starts)]),
        np.concatenate([original.shifts + before for original, before in zip(originals, shifts_before)]),
    )


def _join_texts(parts: list[Text], names: Sequence[str] = ()) -> Text:
    """Put texts end to end. Each that brings no divisions becomes a section, under its name."""
    contents = [part.read() for part in parts]
    starts = np.cumsum([0, *(len(content) + len(_BETWEEN) for content in contents)]).tolist()
    joined = Text(_BETWEEN.join(contents))
    for unit in set.intersection(*(set(part.annotations) for part in parts)):
        tags = [part.annotations[unit] for part in parts]
        places = np.concatenate([tokens.starts + start for tokens, start in zip(tags, starts)])
        joined.annotations[unit] = Tokens(*concatenate_tokens(tags), places)
    divisions = []
    for part, name, start in zip(parts, names, starts):
        divisions += [division._replace(start=division.start + start) for division in part.divisions]
        if not part.divisions and len(parts) > 1:
            divisions.append(Division(start, SECTION, 0, name, {}))
    joined.divisions = tuple(divisions)
    originals = [part.original for part in parts if part.original is not None]
    if len(originals) == len(parts):
        joined.original = _join_originals(originals, starts)
    return joined


def join_groups(data: Data, groups: Groups) -> Data:
    """Make a text of each group of rows."""
    rows = np.concatenate(list(groups.values()))
    group_numbers = np.repeat(np.arange(len(groups)), [len(members) for members in groups.values()])
    meta = _join_meta(data.meta, list(groups), group_numbers, rows)
    names = data.meta.index
    if isinstance(data, Counts):
        totals = sum_by_group(group_numbers, data.require_raw("Joining"), rows=rows)
        matrix = sum_by_group(group_numbers, data.matrix, rows=rows)
        unjoined = {name: names[members[0]] for name, members in groups.items() if len(members) == 1}
        sketches = {name: data.sketches[old] for name, old in unjoined.items() if old in data.sketches}
        return replace(data.with_rows(matrix, totals, meta), sketches=sketches).rerank()
    records = {}
    for name, members in groups.items():
        member_names = names[members].tolist()
        records[name] = _join_texts([data.texts.records[member] for member in member_names], member_names)
    return data.derive(records, meta)


def _label_works(meta: pd.DataFrame) -> pd.Series:
    """An anonymous "Poems" may be part of Roe's, so no test sets it against that; but it is not joined to it."""
    works = get_works(meta)
    authors = meta["author"].astype(object).fillna("unknown").map(str)
    has_one_author = authors.groupby(works).transform("nunique") == 1
    return works.where(has_one_author, authors + ": " + works)


def _group_by_label(meta: pd.DataFrame, labels: pd.Series) -> tuple[Groups, Groups]:
    """Return the rows of each label in reading order, and the texts that have no label."""
    label_names = labels.map(str)
    present = set(zip(meta.index, label_names)) | set(zip(meta.get("source", meta.index), label_names))
    originals = get_originals(meta)
    labelled: Groups = {}
    unlabelled: Groups = {}
    for row in sort_in_reading_order(meta):
        label = str(labels.iloc[row])
        if pd.isna(labels.iloc[row]):
            unlabelled[meta.index[row]] = [row]
        elif (originals.iloc[row], label) not in present:  # a copy adds nothing to its original
            labelled.setdefault(label, []).append(row)
    return labelled, unlabelled


def _split_groups(groups: Groups, size: int) -> Groups:
    """Cut each group into full ones of `size` texts."""
    smaller = {}
    for label, rows in groups.items():
        n_full = len(rows) // size
        digits = len(str(n_full))
        for number in range(n_full):
            smaller[f"{label}#{number + 1:0{digits}}"] = rows[number * size : (number + 1) * size]
    return smaller


@recorded
def join(
    data: Data, by: Any = "author", *, every: int | None = None, meta: pd.DataFrame | None = None
) -> Data:
    """Make one text of all those that share an author, a work or any other value.

    The pieces of a work follow the metadata's order, or else their names' (1, 2, 10). Copies are left out.

    Parameters
    ----------
    data : Corpus or Counts
        The texts.
    by : str or labels
        A column of the metadata, or a label for each text. A text without a value stays as it is.
    every : int, optional
        Join this many texts at a time instead, and drop what is left over.
    meta : DataFrame, optional
        Metadata to use in place of the texts' own.

    Returns
    -------
    Corpus or Counts
        Whichever was given. The metadata keeps the values that all parts of a text agree on.

    Examples
    --------
    >>> sl.join(sl.example_corpus(), "author").meta.index.tolist()
    ['cbronte', 'dickens', 'eliot', 'thackeray']
    """
    data = override_meta(data, meta)
    is_by_work = isinstance(by, str) and by == "work"
    labels = _label_works(data.meta) if is_by_work else get_labels(data.meta, by)
    labelled, unlabelled = _group_by_label(data.meta, labels)
    clashes = sorted(labelled.keys() & unlabelled.keys())
    if clashes:
        raise ValueError(
            f"{quote_names(clashes)} would name both a joined text and a single one. Rename the text."
        )
    how = f"by {describe_labels(by)}"
    if every is not None:
        every = check_whole_number("every", every)
        labelled = _split_groups(labelled, every)
        how += f", {every} at a time"
    groups = unlabelled | labelled
    if not groups:
        raise Refusal(f"No group has {every} texts to join.", "Lower every=.", "every")
    describe(
        f"We joined the texts {how}, which gave {pluralize(len(groups), 'text')}.",
        caption=f"joined {how}",
        joined_by=by if isinstance(by, str) else "labels",
        every=every,
        **dict.fromkeys(["samples", "sampling", "balanced_to", "texts"]),  # those sizes no longer hold
    )
    return join_groups(data, dict(sorted(groups.items())))
