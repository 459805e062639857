"""Saved counts: one zip of JSON and integer arrays. docs/exchange.md describes the format."""

import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from .checks import require_memory
from .counting_options import CountingOptions
from .counts_migration import migrate_manifest
from .files import PathLike, write_atomically
from .history import LOAD, History
from .metadata import meta_from_json, meta_to_json
from .ngrams import Ngrams
from .spelling import Spelling
from .tally import Tally

FORMAT = "stylo_lab counts"
VERSION = 3
_MOST_DEFLATED = 1100  # no zip member is more than so many times its packed size


def _shuffle_bytes(values: np.ndarray, dtype: str) -> bytes:
    """Write all first bytes, then all second bytes, and so on: small numbers then compress far better."""
    by_value = np.ascontiguousarray(values, dtype).view(np.uint8).reshape(len(values), -1)
    return by_value.T.tobytes()


def _unshuffle_bytes(data: bytes, dtype: str) -> np.ndarray:
    by_byte = np.frombuffer(data, np.uint8).reshape(np.dtype(dtype).itemsize, -1)
    return by_byte.T.copy().view(dtype).ravel()


def _get_value_type(totals: np.ndarray | None) -> str:
    return "<f8" if totals is None else "<i8"


def write_counts_file(
    path: PathLike,
    *,
    tally: Tally,
    totals: np.ndarray | None,
    meta: pd.DataFrame,
    counting: CountingOptions | None,
    spelling: Spelling,
    fixed_order: bool,
    history: History,
) -> None:
    """Write the fields of a Counts."""
    matrix = tally.matrix.sorted_indices()
    making = History(step for step in history if step.function != LOAD)
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "history": making.without_folders().to_json(),
        "counting": None if counting is None else vars(counting),
        "spelling": spelling,
        "fixed_order": fixed_order,
        "lengths": None if totals is None else totals.tolist(),
        "entries": np.diff(matrix.indptr).tolist(),
    }
    members: dict[str, str | bytes] = {
        "manifest.json": json.dumps(manifest),
        "meta.json": meta_to_json(meta),
        "features.json": json.dumps(tally.ngrams.strings.tolist(), ensure_ascii=False, separators=(",", ":")),
        "column_steps.bin": _shuffle_bytes(np.diff(matrix.indices, prepend=0), "<i4"),
        "values.bin": _shuffle_bytes(matrix.data, _get_value_type(totals)),
    }
    with write_atomically(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, content in members.items():
            info = zipfile.ZipInfo(name)  # no date and no platform, so equal counts give equal bytes
            info.create_system = 3
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)


def read_counts_file(path: Path) -> dict[str, Any]:
    """Return the fields of a Counts, from a file of this or any earlier version."""
    try:
        with zipfile.ZipFile(path) as archive:
            sizes = [min(info.file_size, _MOST_DEFLATED * info.compress_size) for info in archive.infolist()]
            require_memory(3 * sum(sizes), path.name, "Use a larger machine.")
            manifest = json.loads(archive.read("manifest.json"))
            if manifest["format"] != FORMAT:
                raise ValueError("It is another kind of file.")
            if manifest["version"] <= VERSION:
                return _read_fields(archive, migrate_manifest(manifest))
    except (PermissionError, MemoryError):
        raise
    except Exception as error:  # damage can surface as nearly anything, in zipfile, JSON, NumPy or pandas
        raise ValueError(
            f"{path.name!r} is damaged, or is not a file from counts.save. For stylo's table use sl.read_table."
        ) from error
    raise ValueError(f"{path.name!r} was saved by a newer stylo_lab (format {manifest['version']}). Upgrade.")


def _read_fields(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> dict[str, Any]:
    meta = meta_from_json(archive.read("meta.json").decode())
    ngrams = Ngrams.from_strings(json.loads(archive.read("features.json")))
    totals = None if manifest["lengths"] is None else np.array(manifest["lengths"], dtype=np.int64)
    values = _unshuffle_bytes(archive.read("values.bin"), _get_value_type(totals))
    columns = np.cumsum(_unshuffle_bytes(archive.read("column_steps.bin"), "<i4"))
    row_starts = np.cumsum([0, *manifest["entries"]])
    matrix = sparse.csr_array((values, columns, row_starts), (len(meta), len(ngrams)))
    matrix.check_format()

    checks = [
        meta.index.is_unique and "author" in meta,
        len(ngrams.symbols.drop_null().unique()) == len(ngrams),
        matrix.nnz == len(values),
        ((values >= 0) & (values < 2**53)).all(),
    ]
    if totals is not None:
        checks.append(totals.shape == (len(meta),) and (np.maximum(matrix.sum(axis=1), 1) <= totals).all())
    if not all(checks):
        raise ValueError("The parts of the file do not fit together.")
    return {
        "tally": Tally(ngrams, matrix),
        "totals": totals,
        "meta": meta,
        "counting": None if manifest["counting"] is None else CountingOptions(**manifest["counting"]),
        "spelling": None if manifest["spelling"] is None else tuple(manifest["spelling"]),
        "fixed_order": manifest["fixed_order"],
        "history": History.from_json(manifest["history"]),
    }
