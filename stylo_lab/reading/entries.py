"""List the files of a folder, a zip or a list. Nothing is ever unpacked to disk."""

import io
import os
import struct
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any

from ..core.checks import Refusal, require_memory

MAX_FILES = 1_000_000
MAX_FILE_BYTES = 500 * 10**6
MAX_CORPUS_BYTES = 100 * 10**9

_UNICODE_PATH = 0x7075
_LITTER = {"__macosx", "thumbs.db", "desktop.ini", "icon\r", "$recycle.bin", "system volume information"}


@dataclass(frozen=True)
class Entry:
    """A file: `path` is how the user knows it, `origin` its place on disk or its uploaded bytes."""

    path: PurePosixPath
    size: int
    origin: Path | bytes
    member: str | None = None
    named_directly: bool = False

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def read(self) -> bytes:
        if isinstance(self.origin, bytes):
            return self.origin
        if self.member is None:
            return self.origin.read_bytes()
        return unpack(_open_zip(self.origin, self.origin.stat().st_mtime_ns, os.getpid()), self.member)


@lru_cache(maxsize=1)
def _open_zip(path: Path, modified: int, process: int) -> zipfile.ZipFile:
    """Opening reads the whole directory, so do it once; again if the file changed or the process forked."""
    return zipfile.ZipFile(path)


def close_zip() -> None:
    _open_zip.cache_clear()


def unpack(archive: zipfile.ZipFile, member: str) -> bytes:
    size = archive.getinfo(member).file_size
    _check_size(member, size)
    try:
        with archive.open(member) as stream:
            return stream.read(size + 1)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise ValueError(f"{member!r} is damaged or has a password ({error}). Zip it again.") from None


def open_package(data: bytes, shown: str) -> zipfile.ZipFile:
    """Open a document that is a zip, unless it would unpack to more than a file may hold."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    _check_size(shown, sum(info.file_size for info in archive.infolist()))
    return archive


def _check_size(name: object, size: int) -> None:
    if size > MAX_FILE_BYTES:
        limit = f"{MAX_FILE_BYTES // 10**6} MB"
        raise ValueError(
            f"{str(name)!r} holds {size // 10**6:,} MB; the limit for one file is {limit}. Split it."
        )


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _LITTER


def _shown(path: str) -> PurePosixPath:
    return PurePosixPath(unicodedata.normalize("NFC", path.replace("\\", "/")))


def _in_folder(folder: Path) -> Iterator[Entry]:
    def unreadable(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=unreadable, followlinks=True):
        here = Path(parent).resolve()
        # A link back to an enclosing folder would never end.
        folders[:] = [
            f for f in folders if not _is_litter(f) and not here.is_relative_to((here / f).resolve())
        ]
        for name in names:
            if not _is_litter(name):
                file = Path(parent, name)
                yield Entry(_shown(file.relative_to(folder).as_posix()), file.stat().st_size, file)


def _member_name(info: zipfile.ZipInfo, encoding: str | None, label: str) -> str:
    if info.flag_bits & 0x800 or info.orig_filename.isascii():
        return info.filename
    raw = info.orig_filename.encode("cp437")
    extra = info.extra
    while len(extra) >= 4:
        kind, size = struct.unpack("<HH", extra[:4])
        if kind == _UNICODE_PATH and extra[5:9] == struct.pack("<I", zlib.crc32(raw)):
            return extra[9 : 4 + size].decode("utf-8", "replace")
        extra = extra[4 + size :]
    try:
        return raw.decode(encoding or "utf-8")  # macOS writes UTF-8 names without saying so
    except (UnicodeError, LookupError):
        raise Refusal(
            f"{label} has names in an old Windows code page, such as {raw.decode('ascii', 'replace')!r}, and does not "
            "say which. Unpack it, and read the folder.",
            'Or pass zip_encoding="cp850" (Western European), "cp852" (Central European) or "cp866" (Cyrillic).',
            "zip_encoding",
        ) from None


def _in_zip(source: Path | io.BytesIO, encoding: str | None) -> list[Entry]:
    label = source.name if isinstance(source, Path) else "The upload"
    try:
        archive = zipfile.ZipFile(source)
    except zipfile.BadZipFile:
        raise ValueError(f"{label} is not a zip file, or it is damaged. Zip the folder again.") from None
    with archive:
        members = []
        for info in archive.infolist():
            name = _member_name(info, encoding, label)
            path = _shown(name)
            if path.is_absolute() or ".." in path.parts:
                raise ValueError(
                    f"{label} holds {name!r}, which points outside the zip. Zip the folder again."
                )
            if not name.endswith(("/", "\\")) and not any(map(_is_litter, path.parts)):
                members.append((path, info))
        if isinstance(source, Path):
            return [Entry(path, info.file_size, source, info.filename) for path, info in members]
        require_memory(4 * sum(info.file_size for _, info in members), label, "Give the zip's path instead.")
        return [Entry(path, info.file_size, unpack(archive, info.filename)) for path, info in members]


def entry_for(file: Any) -> Entry:
    path = Path(file).expanduser().absolute()
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {str(file)!r}. Check the spelling; looked for {path}.")
    _check_size(path.name, path.stat().st_size)
    return Entry(_shown(path.name), path.stat().st_size, path, named_directly=True)


def _walk(source: Any, zip_encoding: str | None) -> Iterator[Entry]:
    if isinstance(source, bytes | memoryview):
        yield from _in_zip(io.BytesIO(source), zip_encoding)
    elif not isinstance(source, str | os.PathLike):
        items = [(item, list(_walk(item, zip_encoding))) for item in source]
        paths = Counter(
            path
            for _, entries in items
            for path in {entry.path for entry in entries if entry.path.stem.lower() != "metadata"}
        )
        for item, entries in items:
            if max(paths.values(), default=0) > 1 and isinstance(
                item, str | os.PathLike
            ):  # their folders tell them apart
                place = Path(item).expanduser().absolute()
                folder = place.parent.name if entries and entries[0].named_directly else place.stem
                entries = [replace(entry, path=_shown(folder) / entry.path) for entry in entries]
            yield from entries
    elif not str(source).strip():
        raise ValueError("The path is empty. Give a folder, a zip or a file.")
    elif (path := Path(source).expanduser().absolute()).is_dir():
        yield from _in_folder(path)
    elif not path.exists():
        raise FileNotFoundError(
            f"There is no folder or file {str(source)!r}. Check the spelling; looked for {path}."
        )
    else:
        yield from _in_zip(path, zip_encoding) if path.suffix.lower() == ".zip" else [entry_for(path)]


def list_entries(source: Any, zip_encoding: str | None) -> list[Entry]:
    entries: list[Entry] = []
    total = 0
    for entry in _walk(source, zip_encoding):
        _check_size(entry.path, entry.size)
        entries.append(entry)
        total += entry.size
        if len(entries) > MAX_FILES or total > MAX_CORPUS_BYTES:
            raise ValueError(
                f"The corpus is past the limit of {MAX_FILES:,} files or {MAX_CORPUS_BYTES // 10**9} GB. "
                "Check the path, or read a part of it."
            )
    return sorted(entries, key=lambda entry: entry.path)
