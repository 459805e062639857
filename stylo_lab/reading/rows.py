"""A table with a text in each row."""

import re

import pandas as pd

from ..core.characters import clean
from ..core.checks import Refusal
from ..core.wording import quote_names
from .document import Document
from .sheets import cell_text, heading

_NAME_COLUMNS = ("file", "filename", "name", "id")
_AN_IDENTIFIER = re.compile(
    r"(?:doc|document|text|file)[ _.-]?(?:id|name|no|number)?|idno|identifier|.*[ _.-]id"
)


def _name_column(table: pd.DataFrame, text_column: str) -> str | None:
    headed = [name for name in _NAME_COLUMNS if name in table]
    headed += [name for name in table if name != text_column and _AN_IDENTIFIER.fullmatch(name)]
    telling = [name for name in headed if table[name].map(cell_text).is_unique]
    # A repeated file name is a mistake to report, but a repeated speaker's name is just a column.
    return next(iter(telling or [name for name in headed if name in ("file", "filename", "id")]), None)


def documents_in(
    table: pd.DataFrame, source_name: str, text_column: str, suffixes: tuple[str, ...]
) -> list[Document]:
    """Each is named by a column of file names or identifiers, else by the index or the row number."""
    table = table.rename(columns=heading)
    if text_column not in table:
        raise Refusal(
            f"The table has no column headed {text_column!r}; it has {quote_names(table.columns)}.",
            "Name the one that holds the texts with text_column=.",
            "text_column",
        )
    key = _name_column(table, text_column)
    if key or not pd.api.types.is_integer_dtype(table.index):
        names = [clean(cell_text(label)).strip() for label in (table[key] if key else table.index)]
    else:
        stem = source_name.replace("_", "-")
        names = [f"{stem}-{row + 1:0{len(str(len(table)))}}" for row in range(len(table))]
        table = table.assign(work=table.get("work", names))  # our own numbers mark no pieces
    if "" in names:
        raise ValueError(f"Row {names.index('') + 1} of {source_name!r} has no {key or 'name'}. Give it one.")
    return [
        Document(
            cell_text(record.pop(text_column)),
            name.rpartition(".")[0] if name.lower().endswith(suffixes) else name,
            record,
        )
        for name, record in zip(names, table.drop(columns=key or []).to_dict("records"))
    ]
