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

from ..core.characters import clean
from ..core.wording import quote_names
from .decoding import decode
from .entries import MAX_FILE_BYTES, Entry

SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx")
_HEADER_WITHIN = 20  # rows; a title may stand above the header
_USUAL_HEADING = re.compile(r"(?i)\b(?:file|filename|text|author|title|id|idno|doc_id|year)\b")
_ALWAYS_TEXT = {"copy_of", "author", "title", "work", "name", "text", "file", "filename"}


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


def _raw_lines(text: str) -> list[list[str]] | None:
    """Many programs write TSV without quoting, so a cell may simply begin with a quotation mark."""
    rows = [line.split("\t") for line in re.split("\r\n|\r|\n", text)]
    filled = [row for row in rows if len(row) > 1]
    quoted = [cell for row in filled for cell in row if cell.startswith('"')]
    if all(re.fullmatch(r'"(?:[^"]|"")*"', cell) for cell in quoted):
        return None
    first = next(number for number, row in enumerate(rows) if len(row) > 1)
    return rows if all(len(row) == len(rows[first]) for row in rows[first:] if row != [""]) else None


def readings(entry: Entry, encoding: str, separators: str = ",;\t|") -> Iterator[Iterator[list[str]]]:
    """The rows of each sheet of a workbook, or of a text file under each separator, the likeliest first."""
    if entry.suffix == ".xlsx":
        import openpyxl
        from openpyxl.utils.escape import unescape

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
            yield ([unescape(cell_text(cell)) for cell in row] for row in sheet.iter_rows(values_only=True))
        return
    text = decode(entry.read(), encoding, str(entry.path))
    csv.field_size_limit(MAX_FILE_BYTES)  # a cell may hold a novel
    head = text[:20_000].splitlines()[:_HEADER_WITHIN]
    header_like = next((line for line in head if _USUAL_HEADING.search(line)), head[0] if head else "")
    uses = {separator: 0 if separator == " " else header_like.count(separator) for separator in separators}
    for separator in sorted(uses, key=uses.__getitem__, reverse=True):
        raw = _raw_lines(text) if separator == "\t" and "\t" in text else None
        stream = io.StringIO(text, newline="")
        yield (
            iter(raw) if raw else csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True)
        )


def read_sheet(entry: Entry, encoding: str, wanted: tuple[str, ...], *, or_any: bool = False) -> pd.DataFrame:
    """The table whose header has one of the `wanted` columns; headings are lower-cased.

    or_any: failing that, the first table at all.
    """

    def is_header(row: list[str], attempt: int) -> bool:
        headings = set(map(heading, row)) - {""}
        usual = any(map(_USUAL_HEADING.fullmatch, headings))
        return bool(set(wanted) & headings) if attempt == 0 else len(headings) > 1 and (usual or attempt == 2)

    for attempt in range(3):
        for rows in readings(entry, encoding):
            with contextlib.suppress(csv.Error):  # under the wrong separator, quoted cells look broken
                for number, row in zip(range(1, _HEADER_WITHIN + 1), rows):
                    if not is_header(row, attempt):
                        continue
                    if attempt and not or_any:
                        raise MissingColumn(
                            f"it has no column headed {wanted[0]!r}, only {quote_names(filter(None, row), 8)}."
                        )
                    return _table([heading(cell) for cell in row], rows, number, str(entry.path))
    raise MissingColumn(f"{str(entry.path)!r} needs a column headed {' or '.join(map(repr, wanted))}.")


def _table(header: list[str], rows: Iterator[list[str]], header_row: int, shown: str) -> pd.DataFrame:
    if repeated := {name for name in header if name and header.count(name) > 1}:
        raise ValueError(f"{shown!r} has two columns headed {quote_names(sorted(repeated))}. Rename one.")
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
