"""JSON and JSON Lines as tables."""

import json
import re
from typing import Any

import pandas as pd

from ..core.wording import quote_names
from .decoding import decode, mend_surrogates
from .entries import Entry
from .sheets import MissingColumn, heading

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_LARGEST_EXACT = 2**53  # a column with gaps would round a longer identifier
_NOT_SPACE = re.compile(r"\S")


def _parse_values(text: str, shown: str) -> list[Any]:
    """Parse one value, or one on each line."""
    decoder = json.JSONDecoder()
    values = []
    start = _NOT_SPACE.search(text)
    try:
        while start:
            value, end = decoder.raw_decode(text, start.start())
            values.append(value)
            start = _NOT_SPACE.search(text, end)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"{shown!r} is not valid JSON; see line {error.lineno} ({error.msg}). Export it again."
        ) from None
    return values


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(record, dict) for record in value)


def _find_records(value: Any, wanted: tuple[str, ...]) -> list[Any]:
    """A table is a list of records, an object of columns or of records by name, or an object around such a list."""
    if not isinstance(value, dict):
        return value if _is_records(value) else []
    cells = [cell for key, cell in value.items() if heading(key) in wanted]
    if cells and all(isinstance(cell, list | dict) for cell in value.values()):
        return pd.DataFrame(value, dtype=object).to_dict("records")
    if cells:
        return [value]
    lists = [inner for inner in value.values() if _is_records(inner)]
    if len(lists) == 1:
        return lists[0]
    if all(isinstance(record, dict) for record in value.values()):
        return [{"id": name} | record for name, record in value.items()]
    return []


def _flatten(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, cell in record.items():
        if isinstance(cell, dict):
            fields |= _flatten(cell, f"{prefix}{key}.")
        elif isinstance(cell, int) and abs(cell) > _LARGEST_EXACT:
            fields[f"{prefix}{key}"] = str(cell)
        else:
            fields[f"{prefix}{key}"] = mend_surrogates(cell) if isinstance(cell, str) else cell
    return fields


def _make_table(values: list[Any], wanted: tuple[str, ...], shown: str) -> pd.DataFrame:
    try:
        records = _find_records(values[0] if len(values) == 1 else values, wanted)
    except ValueError:
        raise ValueError(f"The columns of {shown!r} differ in length. Export it again.") from None
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise ValueError(f"Record {number} of {shown!r} has no fields. Remove it.")
    return pd.DataFrame([_flatten(record) for record in records], dtype=object).rename(columns=heading)


def read_json(entry: Entry, encoding: str, wanted: tuple[str, ...], *, or_any: bool = False) -> pd.DataFrame:
    """Read the table that has one of the `wanted` columns, or with `or_any` whatever table there is."""
    shown = str(entry.path)
    text = decode(entry.read(), encoding, shown)
    try:
        table = _make_table(_parse_values(text, shown), wanted, shown)
    except RecursionError:
        raise ValueError(f"{shown!r} is nested too deeply to be a table.") from None
    if table.empty or not (or_any or set(wanted) & set(table)):
        others = "" if table.empty else f", only {quote_names(table.columns)}"
        raise MissingColumn(f"it has no records with a field named {wanted[0]!r}{others}.")
    if table.columns.has_duplicates:
        repeated = table.columns[table.columns.duplicated()][0]
        raise ValueError(f"{shown!r} has two fields named {repeated!r}. Rename one.")
    texts = table[[name for name in wanted if name in table]]
    if texts.map(lambda cell: isinstance(cell, list)).any(axis=None):
        raise ValueError(f"In {shown!r}, the field {wanted[0]!r} holds lists. Join each into one string.")
    for name, cells in table.items():
        joined = ["; ".join(map(str, cell)) if isinstance(cell, list) else cell for cell in cells]
        table[name] = pd.Series(joined, dtype=object)
    return table
