"""Saved counts: one zip of JSON and integer arrays. docs/exchange.md describes the format."""

import json
import zipfile
from pathlib import Path

import numpy as np
from scipy import sparse

from .checks import require_memory
from .counts import Counts
from .files import PathLike, atomic
from .history import FORMAT_1, History, Step
from .metadata import from_json, to_json
from .ngrams import Ngrams

FORMAT = "stylo_lab counts"
VERSION = 2


def _planes(values: np.ndarray, dtype: str) -> bytes:
    """All first bytes, then all second bytes, and so on: small numbers then compress far better."""
    return np.ascontiguousarray(values, dtype).view(np.uint8).reshape(len(values), -1).T.tobytes()


def _unplanes(data: bytes, dtype: str) -> np.ndarray:
    return np.frombuffer(data, np.uint8).reshape(np.dtype(dtype).itemsize, -1).T.copy().view(dtype).ravel()


def write_counts(counts: Counts, path: PathLike) -> None:
    matrix = counts.matrix.sorted_indices()
    steps = History(step for step in counts.history if not step.facts.get("loaded"))
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "history": steps.shareable().to_plain(),
        "fixed_order": counts.fixed_order,
        "lengths": None if counts.totals is None else counts.totals.tolist(),
        "entries": np.diff(matrix.indptr).tolist(),
    }
    members: dict[str, str | bytes] = {
        "manifest.json": json.dumps(manifest),
        "meta.json": to_json(counts.meta),
        "features.json": json.dumps(counts.features.tolist(), ensure_ascii=False, separators=(",", ":")),
        "column_steps.bin": _planes(np.diff(matrix.indices, prepend=0), "<i4"),
        "values.bin": _planes(matrix.data, "<f8" if counts.totals is None else "<i8"),
    }
    with atomic(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, content in members.items():
            info = zipfile.ZipInfo(name)  # no date and no platform, so equal counts give equal bytes
            info.create_system = 3
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)


def read_counts(path: Path) -> Counts:
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(
                min(i.file_size, 1100 * i.compress_size) for i in archive.infolist()
            )  # Deflate's limit
            require_memory(3 * size, path.name, "Use a larger machine.")
            manifest = json.loads(archive.read("manifest.json"))
            if manifest["format"] != FORMAT:
                raise ValueError("It is another kind of file.")
            if manifest["version"] <= VERSION:
                return _read(archive, manifest)
    except (PermissionError, MemoryError):
        raise
    except Exception as error:  # damage can surface as nearly anything, in zipfile, JSON, NumPy or pandas
        raise ValueError(
            f"{path.name!r} is damaged, or is not a file from counts.save. For stylo's table use sl.read_table."
        ) from error
    raise ValueError(f"{path.name!r} was saved by a newer stylo_lab (format {manifest['version']}). Upgrade.")


def _read(archive: zipfile.ZipFile, manifest: dict) -> Counts:
    meta = from_json(archive.read("meta.json").decode())
    ngrams = Ngrams.of(json.loads(archive.read("features.json")))
    totals = None if manifest["lengths"] is None else np.array(manifest["lengths"], dtype=np.int64)
    values = _unplanes(archive.read("values.bin"), "<f8" if totals is None else "<i8")
    columns = np.cumsum(_unplanes(archive.read("column_steps.bin"), "<i4"))
    matrix = sparse.csr_array(
        (values, columns, np.cumsum([0, *manifest["entries"]])), (len(meta), len(ngrams))
    )
    matrix.check_format()
    sums = matrix.sum(axis=1)
    counts_fit = totals is None or (
        totals.shape == sums.shape and (totals > 0).all() and (sums <= totals).all()
    )
    labels_fit = (
        meta.index.is_unique and "author" in meta and len(ngrams.symbols.drop_null().unique()) == len(ngrams)
    )
    if not (
        counts_fit
        and labels_fit
        and matrix.nnz == len(values)
        and (values >= 0).all()
        and (values < 2**53).all()
    ):
        raise ValueError("The parts of the file do not fit together.")
    if manifest["version"] == 1:  # it has the settings, but not their order
        history = History([Step(FORMAT_1, settings=dict(manifest["settings"]), starts=True)])
    else:
        history = History.from_plain(manifest["history"])
    return Counts(matrix, ngrams, totals, meta, history, manifest["fixed_order"])
