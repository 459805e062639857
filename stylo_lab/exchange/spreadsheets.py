"""Tables for spreadsheet programs, in which a user's text never becomes a formula."""

from pathlib import Path
from typing import Any

import pandas as pd

from ..core.checks import choose
from ..core.files import PathLike, atomic


def _defused(cell: Any) -> Any:
    risky = isinstance(cell, str) and (
        cell.lstrip().startswith(("=", "+", "-", "@")) or cell[:1] in ("\t", "\r")
    )
    return "'" + cell if risky else cell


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
    suffix = choose("file type", Path(path).suffix.lower(), [".xlsx", ".csv", ".tsv"])
    frame = pd.DataFrame(table)
    labelled = frame.index.name is not None or not pd.api.types.is_integer_dtype(frame.index)
    with atomic(path) as scratch:
        if suffix == ".xlsx":
            with pd.ExcelWriter(scratch, engine="openpyxl") as writer:
                frame.to_excel(writer, index=labelled)
                for row in writer.book.active.iter_rows():
                    for cell in row:
                        if cell.data_type in ("f", "e"):
                            cell.data_type = "s"
        else:
            safe = frame.rename(index=_defused, columns=_defused)
            safe.index.names = [_defused(name) for name in safe.index.names]
            for position, dtype in enumerate(safe.dtypes):
                if not pd.api.types.is_numeric_dtype(dtype):
                    safe.isetitem(position, safe.iloc[:, position].astype(object).map(_defused))
            safe.to_csv(
                scratch,
                sep="," if suffix == ".csv" else "\t",
                index=labelled,
                encoding="utf-8-sig" if for_excel else "utf-8",
            )
