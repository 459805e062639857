"""Correct the metadata, as a step that the history records."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ..core.authors import one_label_each
from ..core.checks import choose
from ..core.counts import Data, described
from ..core.independence import works
from ..core.recording import note_facts, recorded


@recorded
def relabel(data: Data, **columns: Mapping[str, Any]) -> Data:
    """Correct authors, works or any other metadata, so that the methods paragraph and the code know of it.

    Parameters
    ----------
    data : Corpus or Counts
        The texts.
    **columns
        For each column, a dict from a text's name to its new value. None means unknown. With
        `copy_of={name: None}` a text is no longer taken for a copy.

    Returns
    -------
    Corpus or Counts
        Whichever was given.

    Examples
    --------
    >>> sl.relabel(sl.example_corpus(), author={"eliot_adam": "Evans"}).meta.author["eliot_adam"]
    'Evans'
    """
    meta = data.meta.copy()
    for name, values in columns.items():
        if not isinstance(values, Mapping | pd.Series):
            raise TypeError(f'{name}= takes a dict by text name, such as {{"{meta.index[0]}": "new value"}}.')
        column = meta[name] if name in meta else works(meta) if name == "work" else None
        changed = dict.fromkeys(meta.index) if column is None else column.to_dict()
        changed |= {
            text if text in changed else choose("text", text, changed): value
            for text, value in values.items()
        }
        meta[name] = list(changed.values())
    note_facts(changed={name: len(values) for name, values in columns.items()})
    return described(data, meta.assign(author=one_label_each(meta["author"])))
