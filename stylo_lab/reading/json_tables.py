"""JSON and JSON Lines as tables."""

import json
from typing import Any

import pandas as pd

from .decoding import decode
from .entries import Entry
from .sheets import MissingColumn, heading

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")


def _parse_values(text: str, shown: str) -> list[Any]:
    """Parse one value, or one on each line."""
    decoder = json.JSONDecoder()
    values = []
    place = 0
    try:
        while (place := json.decoder.WHITESPACE.match(text, place).end()) < len(text):  # type: ignore[attr-defined]
            value, place = decoder.raw_decode(text, place)
            values.append(value)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"{shown!r} is not valid JSON; see line {error.lineno} ({error.msg}). Export it again."
        ) from None
    except RecursionError:
        raise ValueError(f"{shown!r} is nested too deeply to be a table.") from None
    return values


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(record, dict) for record in value)


def _find_records(value: Any, wanted: tuple[str, ...]) -> list[dict[str, Any]]:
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
    return (
        [{"id": name} | record for name, record in value.items()] if _is_records(list(value.values())) else []
    )


def read_json(entry: Entry, encoding: str, wanted: tuple[str, ...], *, or_any: bool = False) -> pd.DataFrame:
    """Read the table that has one of the `wanted` columns, or with `or_any` whatever table there is."""
    shown = str(entry.path)
    values = _parse_values(decode(entry.read(), encoding, shown), shown)
    records = _find_records(values[0] if len(values) == 1 else values, wanted)
    table = pd.json_normalize(records).rename(columns=heading).astype(object)
    if table.empty or not (or_any or set(wanted) & set(table)):
        raise MissingColumn(f"it has no records with a field named {wanted[0]!r}.")
    if table.columns.has_duplicates:
        raise ValueError(
            f"{shown!r} has two fields named {table.columns[table.columns.duplicated()][0]!r}. Rename one."
        )
    is_list = table.map(lambda cell: isinstance(cell, list))
    if is_list[[name for name in wanted if name in table]].any(axis=None):
        raise ValueError(f"In {shown!r}, the field {wanted[0]!r} holds lists. Join each into one string.")
    return table.map(lambda cell: "; ".join(map(str, cell)) if isinstance(cell, list) else cell)
