"""Tables for spreadsheet programs, in which a user's text never becomes a formula."""

import math
import re
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import check_choice
from ..core.files import PathLike, write_atomically
from ..core.progress import show_progress

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 1_048_576, 16_384, 32_767
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def _defused(cell: Any) -> Any:
    risky = isinstance(cell, str) and (
        cell.lstrip().startswith(("=", "+", "-", "@")) or cell[:1] in ("\t", "\r")
    )
    return "'" + cell if risky else cell


def _for_xlsx(cell: str) -> str:
    """XML cannot hold a control character, so Excel has an escape for it."""
    if len(cell) > _MOST_CHARACTERS:
        raise ValueError(
            f"A cell has {len(cell):,} characters, and Excel holds {_MOST_CHARACTERS:,}. Export to .csv."
        )
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", cell)


def _all_defused(frame: pd.DataFrame) -> pd.DataFrame:
    """Every label, and every cell that may be text."""
    changed = frame.rename(index=_defused, columns=_defused)
    changed.index.names, changed.columns.names = (list(map(_defused, axis.names)) for axis in frame.axes)
    for position, dtype in enumerate(changed.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            changed.isetitem(position, changed.iloc[:, position].astype(object).map(_defused))
    return changed


def _write_xlsx(frame: pd.DataFrame, labelled: bool, path: Path) -> None:
    rows, columns = len(frame) + frame.columns.nlevels, frame.shape[1] + frame.index.nlevels * labelled
    if rows > _MOST_ROWS or columns > _MOST_COLUMNS:
        raise ValueError(
            f"The table has {rows:,} rows and {columns:,} columns, and Excel holds {_MOST_ROWS:,} by {_MOST_COLUMNS:,}. "
            "Export fewer features, as with counts.frame(5000), or export to .csv."
        )
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)  # row by row, where pandas would hold an object for every cell
    sheet = book.create_sheet("Sheet1")

    def cell(value: Any) -> Any:
        if isinstance(value, float | int | np.number | np.bool_):
            return value if math.isfinite(value) else None if value != value else str(value)
        if isinstance(value, date) or (pd.api.types.is_scalar(value) and pd.isna(value)):
            return None if pd.isna(value) else value
        text = WriteOnlyCell(sheet, _for_xlsx(str(value)))
        text.data_type = "s"
        return text

    corner = list(frame.index.names) * labelled
    for level in range(frame.columns.nlevels):
        sheet.append([cell(name) for name in (*corner, *frame.columns.get_level_values(level))])
    labels = frame.index.to_frame().to_numpy(object)[:, : len(corner)]
    for label, row in show_progress(
        zip(labels, frame.itertuples(index=False, name=None)), "Writing", len(frame)
    ):
        sheet.append([cell(value) for value in (*label, *row)])
    book.save(path)


def export(table: pd.DataFrame | pd.Series, path: PathLike, *, for_excel: bool = True) -> None:
    """Write a result for a spreadsheet program.

    In xlsx, text is stored as text. In CSV, which has no types, text that starts with =, +, - or @ gets a
    leading apostrophe, so that no spreadsheet runs it.

    Parameters
    ----------
    table : DataFrame or Series
        Any result.
    path : str or Path
        A file that ends in .xlsx, .csv or .tsv.
    for_excel : bool
        Start a CSV file with the byte-order mark that Excel needs to read UTF-8.

    Examples
    --------
    >>> sl.export(sl.distances(sl.load_counts("irish")), "distances.xlsx")
    >>> Path("distances.xlsx").exists()
    True
    """
    suffix = check_choice("file type", Path(path).suffix.lower(), [".xlsx", ".csv", ".tsv"])
    if hasattr(table, "TABLES"):
        raise TypeError(f"This result has several tables. Export one, such as result.{table.TABLES[0]}.")
    frame = pd.DataFrame(table)
    labelled = frame.index.name is not None or not pd.api.types.is_integer_dtype(frame.index)
    with write_atomically(path) as scratch:
        if suffix == ".xlsx":
            _write_xlsx(frame, labelled, scratch)
        else:
            _all_defused(frame).to_csv(
                scratch,
                sep="," if suffix == ".csv" else "\t",
                index=labelled,
                encoding="utf-8-sig" if for_excel else "utf-8",
            )
