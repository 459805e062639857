"""Spreadsheets: CSV as any locale saves it, TSV and xlsx. Every cell is read as text."""

import contextlib
import csv
import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

import pandas as pd

from ..core.checks import listing
from ..core.words import clean
from .decoding import decode
from .entries import MAX_FILE_BYTES, Entry

SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx")
_HEADER_WITHIN = 20  # rows; a title may stand above the header
_ALWAYS_TEXT = {"author", "title", "work", "name", "text", "file", "filename"}


class MissingColumn(ValueError):
    pass


def heading(cell: Any) -> str:
    name = " ".join(clean(str(cell)).lower().split())
    return "filename" if name in ("file name", "file_name") else name


def cell_text(value: Any) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def _readings(entry: Entry, encoding: str) -> Iterator[Iterator[list[str]]]:
    """The rows of each sheet of a workbook, or of a text file under each possible separator."""
    if entry.suffix == ".xlsx":
        import openpyxl

        data = io.BytesIO(entry.read())
        try:
            if sum(info.file_size for info in zipfile.ZipFile(data).infolist()) > MAX_FILE_BYTES:
                raise ValueError(
                    f"{str(entry.path)!r} unpacks to over {MAX_FILE_BYTES // 10**6} MB. Split it."
                )
            book = openpyxl.load_workbook(data, read_only=True, data_only=True)
        except (zipfile.BadZipFile, KeyError):
            raise ValueError(
                f"{str(entry.path)!r} is not an Excel workbook. Save it again as .xlsx."
            ) from None
        for sheet in book.worksheets:
            sheet.reset_dimensions()
            yield ([cell_text(cell) for cell in row] for row in sheet.iter_rows(values_only=True))
        return
    text = decode(entry.read(), encoding, str(entry.path))
    csv.field_size_limit(MAX_FILE_BYTES)  # a cell may hold a novel
    head = text[:20_000].splitlines()[:_HEADER_WITHIN]
    header_like = next((line for line in head if re.search(r"(?i)\b(file|filename|text)\b", line)), "")
    for separator in sorted(",;\t|", key=header_like.count, reverse=True):
        yield csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
        )


def read_sheet(entry: Entry, encoding: str, wanted: tuple[str, ...]) -> pd.DataFrame:
    """The table whose header has one of the `wanted` columns; headings are lower-cased."""
    for rows in _readings(entry, encoding):
        with contextlib.suppress(csv.Error):  # under the wrong separator, quoted cells look broken
            for number, row in zip(range(1, _HEADER_WITHIN + 1), rows):
                if set(wanted) & set(map(heading, row)):
                    return _table([heading(cell) for cell in row], rows, number, str(entry.path))
    raise MissingColumn(f"{str(entry.path)!r} needs a column headed {' or '.join(map(repr, wanted))}.")


def _table(header: list[str], rows: Iterator[list[str]], header_row: int, shown: str) -> pd.DataFrame:
    if repeated := {name for name in header if name and header.count(name) > 1}:
        raise ValueError(f"{shown!r} has two columns headed {listing(sorted(repeated))}. Rename one.")
    body: list[list[str]] = []
    try:
        body.extend(rows)
    except csv.Error:
        raise ValueError(
            f"{shown!r}, row {header_row + len(body) + 1}: a quotation mark opens a cell but does not close it. "
            "Save the file from a spreadsheet program, or as .xlsx."
        ) from None
    records = []
    for number, row in enumerate(body, header_row + 1):
        if any(cell.strip() for cell in row[len(header) :]):
            raise ValueError(
                f"{shown!r}, row {number}: more cells than headings. Add a heading, or put quotation marks "
                "around a value that holds the separator."
            )
        if any(cell.strip() for cell in row):
            records.append(row[: len(header)] + [""] * (len(header) - len(row)))
    return pd.DataFrame(records, columns=header, dtype=object).drop(columns="", errors="ignore")


def typed(table: pd.DataFrame) -> pd.DataFrame:
    """Blank cells become missing and columns of plain whole numbers numeric. All else stays text."""
    columns = {}
    for name, values in table.items():
        cells = [clean(cell).strip() or None if isinstance(cell, str) else cell for cell in values]
        filled = [cell for cell in cells if not pd.isna(cell)]
        whole = all(re.fullmatch(r"(0|-?[1-9]\d{0,14})([.,]0)?", cell_text(cell)) for cell in filled)
        if filled and whole and name not in _ALWAYS_TEXT:
            numbers = [None if pd.isna(cell) else int(re.split("[.,]", cell_text(cell))[0]) for cell in cells]
            columns[name] = pd.Series(
                numbers, table.index, dtype="int64" if len(filled) == len(cells) else "Int64"
            )
        else:
            columns[name] = pd.Series(cells, table.index)
    return pd.DataFrame(columns, index=table.index)
