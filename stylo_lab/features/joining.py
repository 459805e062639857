"""Make one text of several, and one table of several."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..core.checks import listing, whole_number
from ..core.copies import sketch_rows
from ..core.corpus import Corpus, Texts
from ..core.counts import COUNTING_SETTINGS, Counts, Data, described, require_counts, require_same_units
from ..core.headings import SECTION
from ..core.independence import copies, reading_order, with_copies, works
from ..core.metadata import column
from ..core.recording import note, note_facts, recorded, recorded_start
from ..core.sums import sum_by
from ..core.tally import Tally, stack
from ..core.text import Division, Original, Text, Tokens, on_one_vocabulary

_BETWEEN = "\n\n"


def _joined_meta(meta: pd.DataFrame, names: list[str], group: np.ndarray, rows: np.ndarray) -> pd.DataFrame:
    """Keep what the members agree on. Groups that share a work become one work, so that none can leak."""
    members = meta.assign(work=works(meta)).iloc[rows].groupby(group)
    joined = members.first().where(members.nunique(dropna=False) == 1).set_axis(names)
    joined = joined.drop(columns=[name for name in joined if name != "author" and joined[name].isna().all()])
    work, work_names = pd.factorize(works(meta).iloc[rows])
    holds = sparse.csr_array((np.ones(len(rows)), (group, work)))
    family = connected_components(holds.T @ holds, directed=False)[1]
    titles = pd.Series(work_names).groupby(family).agg(lambda own: min(own) + " etc." * (len(own) > 1))
    first_work = work[np.searchsorted(group, np.arange(len(names)))]
    return joined.assign(work=titles[family[first_work]].to_numpy()).rename_axis("text")


def _end_to_end(parts: list[Text], names: Sequence[str] = ()) -> Text:
    """Each part that brings no divisions becomes a section, under its name."""
    contents = [part.read() for part in parts]
    shifts = np.cumsum([0, *(len(content) + len(_BETWEEN) for content in contents)]).tolist()
    annotations = {}
    for unit in set.intersection(*(set(part.annotations) for part in parts)):
        tags = [part.annotations[unit] for part in parts]
        starts = np.concatenate([tokens.starts + shift for tokens, shift in zip(tags, shifts)])
        annotations[unit] = Tokens(*on_one_vocabulary(tags), starts)
    divisions = tuple(
        one._replace(start=one.start + shift)
        for part, name, shift in zip(parts, names, shifts)
        for one in part.divisions or [Division(0, SECTION, 0, name, {})] * (len(parts) > 1)
    )
    originals = [part.original for part in parts if part.original is not None]
    if len(originals) < len(parts):
        return Text(_BETWEEN.join(contents), annotations, divisions=divisions)
    ahead = np.cumsum([0, *(one.shifts[-1] if len(one.shifts) else 0 for one in originals)])
    original = Original(
        _end_to_end([one.text for one in originals]),
        originals[0].respell,
        np.concatenate([one.places + shift for one, shift in zip(originals, shifts)]),
        np.concatenate([one.shifts + before for one, before in zip(originals, ahead)]),
    )
    return Text(_BETWEEN.join(contents), annotations, original=original, divisions=divisions)


def combine(data: Data, groups: dict[str, list[int]]) -> Data:
    """A text for each group of row numbers."""
    rows = np.concatenate(list(groups.values()))
    group = np.repeat(np.arange(len(groups)), [len(members) for members in groups.values()])
    meta = _joined_meta(data.meta, list(groups), group, rows)
    if isinstance(data, Counts):
        names = data.meta.index
        alone = {name: names[members[0]] for name, members in groups.items() if len(members) == 1}
        kept = {name: data.sketches[was] for name, was in alone.items() if was in data.sketches}
        totals = sum_by(group, data.require_raw("Joining"), rows=rows)
        return replace(
            data, matrix=sum_by(group, data.matrix, rows=rows), totals=totals, meta=meta, sketches=kept
        ).ranked()
    texts, labels = list(data.texts.records.values()), list(data.texts)
    joined = {
        name: _end_to_end([texts[row] for row in members], [labels[row] for row in members])
        for name, members in groups.items()
    }
    return Corpus(Texts(joined), meta)


def _works_by_label(meta: pd.DataFrame) -> pd.Series:
    """An anonymous "Poems" may be part of Roe's, so no test sets it against that; but it is not joined to it."""
    work, label = works(meta), meta["author"].astype(object).fillna("unknown").map(str)
    return work.where(label.groupby(work).transform("nunique") == 1, label + ": " + work)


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
    data = described(data, meta)
    labels = _works_by_label(data.meta) if isinstance(by, str) and by == "work" else column(data.meta, by)
    members: dict[str, list[int]] = {}
    groups: dict[str, list[int]] = {}
    source = data.meta.get("source", data.meta.index)
    present = set(zip(source, labels.map(str))) | set(zip(data.meta.index, labels.map(str)))
    original = copies(data.meta)
    for row in reading_order(data.meta):
        if pd.notna(labels.iloc[row]) and (original.iloc[row], str(labels.iloc[row])) in present:
            continue  # a copy adds nothing to its original
        if pd.isna(labels.iloc[row]):
            groups[data.meta.index[row]] = [row]
        else:
            members.setdefault(str(labels.iloc[row]), []).append(row)
    if clashes := sorted(groups.keys() & members.keys()):
        raise ValueError(
            f"{listing(clashes)} would name both a joined text and a single one. Rename the text."
        )
    if every is None:
        groups |= members
    else:
        every = whole_number("every", every)
        for label, rows in members.items():
            full = len(rows) // every
            groups |= {
                f"{label}#{i + 1:0{len(str(full))}}": rows[i * every : (i + 1) * every] for i in range(full)
            }
        if not groups:
            raise ValueError(f"No group has {every} texts to join. Lower every=.")
    note(joined_by=by if isinstance(by, str) else "labels", every=every)
    note(samples=None, sampling=None, balanced_to=None, texts=None)  # those sizes no longer hold
    note_facts(texts=len(groups))
    return combine(data, dict(sorted(groups.items())))


@recorded_start()
def concat(tables: Sequence[Counts]) -> Counts:
    """Put the texts of several tables into one.

    Parameters
    ----------
    tables : list of Counts
        Counted alike, with no features removed and no name in two of them.

    Returns
    -------
    Counts
        All the texts, with the features ranked as if they had been counted together.

    Examples
    --------
    >>> len(sl.concat([sl.load_counts("irish-letter1"), sl.load_counts("lipogram-letter1")]))
    26
    """
    if not len(tables):
        raise ValueError("There are no tables to put together.")
    for table in tables:
        require_counts(table).require_raw("Putting tables together")
        require_same_units(tables[0], table)
        if (table.matrix.sum(axis=1) != table.totals).any():
            raise ValueError(
                "A table has had features removed, which would now count as zero. Select afterwards."
            )
    meta = pd.concat([table.meta for table in tables])
    if meta.index.has_duplicates:
        raise ValueError(f"Two tables hold a text named {meta.index[meta.index.duplicated()][0]!r}.")
    note(
        **{
            name: value
            for name, value in tables[0].settings.items()
            if name in ("spelling", *COUNTING_SETTINGS)
        }
    )
    note(tables=len(tables))
    ngrams, matrix = stack(Tally(table.ngrams, table.matrix) for table in tables)
    totals = matrix.sum(axis=1, dtype=np.int64)
    sketches = {name: one.sketches[name] for one in tables for name in one.meta.index if name in one.sketches}
    found = list(sketches.values()) if len(sketches) == len(meta) else sketch_rows(matrix, totals)
    return Counts(matrix, ngrams, totals, with_copies(meta, found), sketches=sketches)
