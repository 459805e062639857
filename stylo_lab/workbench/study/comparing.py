"""Whether a file that was made again holds what the packed one does."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd

from ...exchange.bundled import load_counts

COMPARED_SUFFIXES = (".csv", ".xlsx", ".txt", ".nwk", ".counts")  # a picture is compared by its CSV
_NUMBER = re.compile(r"(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)")


def _read_cells(path: Path) -> np.ndarray:
    """Read a file as an array of strings and numbers. A table's first row has its headings."""
    if path.suffix == ".counts":
        counts = load_counts(path)
        matrix = counts.matrix.sorted_indices()
        parts = [counts.meta.index, counts.features, matrix.indptr, matrix.indices, matrix.data]
        return np.concatenate([np.asarray(part, dtype=object) for part in parts])
    if path.suffix in (".txt", ".nwk"):
        return np.array(_NUMBER.split(path.read_text("utf-8")), dtype=object)
    read = pd.read_csv if path.suffix == ".csv" else pd.read_excel
    table = read(io.BytesIO(path.read_bytes()), header=None, dtype=str, keep_default_na=False)
    return table.to_numpy()


def hold_the_same(packed: Path, again: Path, added: list[str]) -> bool:
    """Numbers must agree to four digits. Attribution multiplies in single precision, which processors round apart."""
    try:
        first = _read_cells(packed)
        second = _read_cells(again)
    except Exception:  # a file that is missing, or damaged in any way
        return False
    if first.ndim == 2:  # a notebook may have `added` columns, and so may a later release
        first = first[:, ~np.isin(first[0], added)]
        second = second[:, np.isin(second[0], first[0])]
    if first.shape != second.shape:
        return False
    differ = first != second
    numbers = [pd.to_numeric(cells[differ], errors="coerce") for cells in (first, second)]
    return bool(np.allclose(numbers[0], numbers[1], rtol=1e-4, atol=1e-6))
