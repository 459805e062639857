"""The table about the texts: its columns, its rows, and its stored form."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from .checks import check_choice
from .names import parse_authors, parse_years
from .wording import quote_names


def add_usual_names(meta: pd.DataFrame) -> pd.DataFrame:
    """A column "Author" is the author. It stays under its own name too."""
    usual = {str(column).strip().casefold(): column for column in meta.columns}
    names = [
        name for name in ("author", "work", "year", "form", "genre") if name in usual and name not in meta
    ]
    return meta.assign(**{name: meta[usual[name]] for name in names})


def complete_meta(names: Iterable[str], meta: pd.DataFrame | None = None) -> pd.DataFrame:
    """Return a row for each name, with the `author` and the `year` that the names give, if it has no authors."""
    index = pd.Index(list(names), name="text")
    table = pd.DataFrame(index=index) if meta is None else add_usual_names(meta.reindex(index))
    if "author" not in table:
        table.insert(0, "author", pd.Series(parse_authors(index.tolist()), index=index))
        years = pd.Series(parse_years(index.tolist()), index, dtype="Int64")
        if "year" not in table and years.notna().any():
            table["year"] = years if years.hasnans else years.astype(int)
    return table


def get_labels(meta: pd.DataFrame, by: Any) -> pd.Series:
    """Return a label for each text, from a column's name, a Series or dict by text name, or a list in order."""
    if isinstance(by, str):
        return meta[check_choice("metadata column", by, meta.columns)]
    if isinstance(by, pd.Series | Mapping):
        labels = pd.Series(by)
        if not labels.index.isin(meta.index).any():
            raise ValueError(f"The labels must be indexed by text name, such as {meta.index[0]!r}.")
        return labels.reindex(meta.index)
    if len(by) != len(meta):
        raise ValueError(f"There are {len(by)} labels for {len(meta)} texts.")
    return pd.Series(list(by), index=meta.index)


def check_meta(meta: Any, names: pd.Index, own: pd.DataFrame | None = None) -> pd.DataFrame:
    """Return the rows of a user's `meta=` for these texts. Nothing is taken from the names.

    A table without authors leaves the texts their `own` authors and works, or no test could keep those apart.
    """
    if not isinstance(meta, pd.DataFrame) or meta.index.has_duplicates:
        raise ValueError("meta= takes a DataFrame with one row for each text, such as counts.meta.")
    missing = names.difference(meta.index)
    if len(missing):
        raise ValueError(
            f"meta= has no row for {quote_names(missing, 3)}. Its index must hold the texts' names."
        )
    rows = add_usual_names(meta.reindex(names.rename("text")))
    if "author" not in rows and own is not None:
        kept = [column for column in ("author", "work", "copy_of") if column in own and column not in rows]
        rows = rows.join(own[kept])
    return rows if "author" in rows else rows.assign(author=None)


def mask_group(meta: pd.DataFrame, group: Any, by: Any) -> np.ndarray:
    """Say which texts are in a group: a value of the column `by`, or a list of names."""
    if not np.isscalar(group):
        return np.isin(np.arange(len(meta)), find_rows(meta, group))
    labels = get_labels(meta, by)
    names = labels.astype(str).where(labels.notna())
    check_choice("group", str(group), names.dropna().unique())
    return (names == str(group)).to_numpy(dtype=bool)


def find_rows(meta: pd.DataFrame, texts: Any) -> np.ndarray:
    """Return the row numbers for one name, several names, or a condition on the metadata."""
    if isinstance(texts, pd.Series) and pd.api.types.is_bool_dtype(texts):
        texts = get_labels(meta, texts).astype("boolean").fillna(False).to_numpy(dtype=bool)
    chosen = [texts] if isinstance(texts, str) else list(texts)
    if chosen and all(isinstance(item, bool | np.bool_) for item in chosen):
        rows = np.flatnonzero(get_labels(meta, chosen))
    else:
        rows = meta.index.get_indexer(list(dict.fromkeys(chosen)))
        if (rows < 0).any():
            check_choice("text", next(name for name in chosen if name not in meta.index), meta.index)
    if not len(rows):
        raise ValueError(
            f"No text meets that condition. The metadata columns are {quote_names(meta.columns)}."
        )
    return rows


def meta_to_json(meta: pd.DataFrame) -> str:
    columns = [[name, str(values.dtype), _list_values(values)] for name, values in meta.items()]
    return json.dumps({"texts": meta.index.tolist(), "columns": columns}, ensure_ascii=False, default=str)


def _list_values(values: pd.Series) -> list[Any]:
    return [None if missing else value for value, missing in zip(values.tolist(), values.isna().tolist())]


def meta_from_json(text: str) -> pd.DataFrame:
    stored = json.loads(text)
    index = pd.Index(stored["texts"], name="text")
    columns = {
        # Before pandas 3 the type "str" would turn a missing value into the word "None".
        name: pd.Series(values, index=index, dtype=pd.Series([""]).dtype if dtype == "str" else dtype)
        for name, dtype, values in stored["columns"]
    }
    return pd.DataFrame(columns, index=index)
