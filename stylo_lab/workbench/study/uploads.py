"""Uploaded files, as zips in the study's folder. Adding texts makes a new zip, so the earlier one can be taken again."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from ...core.files import write_atomically
from ...reading.entries import Entry, close_zip, list_entries
from ...reading.folders import ROLE_FOLDERS, list_folder_levels
from .file import StudyFile, find_unused_path
from .texts import Source, find_places


def _make_zip(files: Mapping[str, bytes]) -> tuple[str, bytes]:
    """Return its name without the suffix, and its content. One zip stays as it is."""
    names = [PureWindowsPath(name) for name in files]
    if len(files) == 1 and names[0].suffix.lower() == ".zip":
        return names[0].stem, next(iter(files.values()))
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        for name, content in zip(names, files.values()):
            archive.writestr(zipfile.ZipInfo(name.name), content)
    return "texts", zipped.getvalue()


def save_upload(file: StudyFile, files: Mapping[str, bytes]) -> Path:
    stem, content = _make_zip(files)
    path = file.locate(f"uploads/{stem}.zip")
    if not zipfile.is_zipfile(io.BytesIO(content)):
        raise ValueError(f"{path.name} is not a zip file, or it is damaged. Zip the folder again.")
    if not (path.is_file() and path.read_bytes() == content):
        path = find_unused_path(path)
        with write_atomically(path) as scratch:
            scratch.write_bytes(content)
    return path


def _shorten_paths(entries: list[Entry], *, by_folder: bool = False) -> dict[PurePosixPath, Entry]:
    """Drop the folders that all files share, but for their own if it can be their author's or their role's."""
    paths = [entry.path for entry in entries]
    levels = list_folder_levels(paths)
    has_authors = any("_" in path.name for path in paths) and not by_folder
    if not any(levels) and (not has_authors or paths[0].parent.name.casefold() in ROLE_FOLDERS):
        levels = [(path.parent.name,) for path in paths]
    return {PurePosixPath(*level, entry.path.name): entry for level, entry in zip(levels, entries)}


def add_upload(file: StudyFile, source: Source, files: Mapping[str, bytes]) -> tuple[Path, list[str]]:
    """Save a source's files together with new ones. Returns that zip, and the earlier files that were replaced."""
    place = Path(find_places(file, source)["source"])
    encoding = source.get("reading", {}).get("zip_encoding")
    members: dict[Any, Entry] = _shorten_paths(list_entries(place, encoding))
    author_folders = {path.parent.name.casefold() for path in members} - {"", *ROLE_FOLDERS}
    added = _shorten_paths(list_entries(_make_zip(files)[1], encoding), by_folder=len(author_folders) > 1)
    replaced = [path for path in added if path in members]
    if len(added) > len(replaced) and all(path.stem.lower() == "metadata" for path in replaced):
        # This sheet is about the new texts, and the earlier one still holds.
        added = {
            PurePosixPath(str(len(members)), path) if path in replaced else path: entry
            for path, entry in added.items()
        }
        replaced = []
    path = find_unused_path(file.locate(f"uploads/{place.stem.partition(' with more')[0]} with more.zip"))
    with (
        write_atomically(path) as scratch,
        zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name, entry in (members | added).items():
            archive.writestr(str(name), entry.read())
    close_zip()
    return path, list(map(str, replaced))
