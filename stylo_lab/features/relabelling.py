"""Correct the metadata, as a step that the history records."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ..core.authors import unify_authors
from ..core.checks import check_choice
from ..core.counts import Data, override_meta
from ..core.independence import get_works
from ..core.names import find_works
from ..core.recording import describe, recorded
from ..core.wording import join_with_and, pluralize


def _get_present_values(meta: pd.DataFrame, column: str) -> dict[str, Any]:
    if column in meta:
        return meta[column].to_dict()
    if column == "work":
        return get_works(meta).to_dict()
    return dict.fromkeys(meta.index)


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
    changes = []
    for column, new_values in columns.items():
        if not isinstance(new_values, Mapping | pd.Series):
            raise TypeError(
                f'{column}= takes a dict by text name, such as {{"{meta.index[0]}": "new value"}}.'
            )
        values = _get_present_values(meta, column)
        for name, value in new_values.items():
            if name not in values:
                check_choice("text", name, values)
            values[name] = value
        changes.append(f"the {column} of {pluralize(len(new_values), 'text')}")
        meta[column] = list(values.values())
        if (
            pd.api.types.infer_dtype(list(values.values())) in ("integer", "integer-na")
            and meta[column].hasnans
        ):
            meta[column] = meta[column].astype("Int64")  # a year stays a whole number
    if changes:
        describe(f"We set {join_with_and(changes)}.")
    meta["author"] = unify_authors(meta["author"])
    if "author" in columns and "work" in data.meta:
        meta["work"] = _find_works_anew(meta, data.meta)
    return override_meta(data, meta)


def _find_works_anew(meta: pd.DataFrame, before: pd.DataFrame) -> pd.Series:
    """A work that was guessed from the names is guessed again if it now has several authors, as a series has."""
    has_several = meta.groupby("work")["author"].transform("nunique", dropna=False) > 1
    if not has_several.any():
        return meta["work"]
    was_guessed = meta["work"] == find_works(before)
    return meta["work"].mask(has_several & was_guessed, find_works(meta))
