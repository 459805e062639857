"""Make one text of several, and one table of several."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..core.checks import listing, whole_number
from ..core.corpus import Corpus, Texts
from ..core.counts import COUNTING_SETTINGS, Counts, Data, described, require_counts, require_same_units
from ..core.independence import works
from ..core.metadata import column
from ..core.recording import note, note_facts, recorded, recorded_start
from ..core.sums import sum_by
from ..core.tally import Tally, stack
from ..core.text import Text, Tokens, on_one_vocabulary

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


def _end_to_end(parts: list[Text]) -> Text:
    contents = [part.read() for part in parts]
    shifts = np.cumsum([0, *(len(content) + len(_BETWEEN) for content in contents)]).tolist()
    annotations = {}
    for unit in set.intersection(*(set(part.annotations) for part in parts)):
        tags = [part.annotations[unit] for part in parts]
        starts = np.concatenate([tokens.starts + shift for tokens, shift in zip(tags, shifts)])
        annotations[unit] = Tokens(*on_one_vocabulary(tags), starts)
    return Text(_BETWEEN.join(contents), annotations)


def combine(data: Data, groups: dict[str, list[int]]) -> Data:
    """A text for each group of row numbers."""
    rows = np.concatenate(list(groups.values()))
    group = np.repeat(np.arange(len(groups)), [len(members) for members in groups.values()])
    meta = _joined_meta(data.meta, list(groups), group, rows)
    if isinstance(data, Counts):
        totals = sum_by(group, data.require_raw("Joining"), rows=rows)
        return replace(data, matrix=sum_by(group, data.matrix, rows=rows), totals=totals, meta=meta).ranked()
    texts = list(data.texts.records.values())
    joined = {name: _end_to_end([texts[row] for row in members]) for name, members in groups.items()}
    return Corpus(Texts(joined), meta)


@recorded
def join(
    data: Data, by: Any = "author", *, every: int | None = None, meta: pd.DataFrame | None = None
) -> Data:
    """Make one text of all those that share an author, a work or any other value.

    Parameters
    ----------
    data : Corpus or Counts
        The texts.
    by : str or labels
        A column of the metadata, or a label for each text. A text without a value stays as it is.
    every : int, optional
        Join this many texts at a time instead, in order of name, and drop what is left over.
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
    labels = works(data.meta) if isinstance(by, str) and by == "work" else column(data.meta, by)
    members: dict[str, list[int]] = {}
    groups: dict[str, list[int]] = {}
    for row in np.argsort(data.meta.index.to_numpy(dtype=object)).tolist():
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
    note(**{name: value for name, value in tables[0].settings.items() if name in COUNTING_SETTINGS})
    note(tables=len(tables))
    ngrams, matrix = stack(Tally(table.ngrams, table.matrix) for table in tables)
    return Counts(matrix, ngrams, matrix.sum(axis=1, dtype=np.int64), meta)
