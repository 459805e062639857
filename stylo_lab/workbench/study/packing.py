"""A study as one zip for a referee: its results as they are now, with their steps and their texts."""

import shutil
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from ...core.corpus import FILE
from ...core.files import PathLike, write_atomically
from ...core.result_history import get_history
from ...core.wording import quote_names
from ...reading.entries import close_zip, list_entries
from ..rendering.markup import find_main_part
from ..rendering.report import Chapter, list_versions
from .contents import REPORT, Contents, gather_contents, render_contents
from .file import NAME, StudyFile, format_state
from .saving import Saver, quotes_text
from .texts import Source, compute_origin, find_places, get_current_source, list_checksums, read_source


def _pack_source(
    archive: zipfile.ZipFile, file: StudyFile, key: str, source: Source, with_texts: bool
) -> Source:
    """Add the files that were read, and no others. Returns an entry that points to them."""
    if "example" in source:
        return source
    texts: Any = read_source(file, source)
    places = find_places(file, source)
    packed: Source = source | {"place": {}, "texts": list_checksums(texts)}
    packed.pop("needs", None)
    if "metadata" in places:
        packed["metadata"] = {"path": f"{key}-metadata/{Path(places['metadata']).name}"}
        archive.write(places["metadata"], packed["metadata"]["path"])
    if with_texts:
        wanted = {note.text for note in texts.notes if note.kind == FILE}
        entries = list_entries(places["source"], source.get("reading", {}).get("zip_encoding"))
        entries = [entry for entry in entries if str(entry.path) in wanted]
        for entry in entries:
            archive.writestr(f"{key}/{entry.path}", entry.read())
        close_zip()
        is_one_file = len(entries) == 1 and entries[0].named_directly
        packed["place"] = {"path": f"{key}/{entries[0].path}" if is_one_file else key}
    return packed


def _drop_quotations(contents: Contents) -> Contents:
    dropped = []
    chapters = []
    for chapter in contents.chapters:
        kept = []
        for result in chapter.results:
            if quotes_text(get_history(find_main_part(result.parts))):
                dropped.append(result.title)
            else:
                kept.append(result)
        chapters.append(chapter._replace(results=kept))
    saved = {name: entry for name, entry in contents.saved.items() if not entry.get("quotes")}
    dropped += [name for name in contents.saved if name not in saved]
    remarks = list(contents.remarks)
    if dropped:
        remarks.append(f"These results are left out, since they quote the texts: {quote_names(dropped)}.")
    return Contents(chapters, saved, remarks)


def _write_results(file: StudyFile, package: StudyFile, contents: Contents) -> None:
    saver = Saver(package, file)
    source = get_current_source(file.read())
    about = {} if source is None else {"origin": compute_origin(source, read_source(file, source))}
    for chapter in contents.chapters:
        for result in chapter.results:
            saver.save_view(f"{chapter.name or 'views'}/{result.name}", result, about)
    for entry in contents.saved.values():
        for name in entry.get("files", ()):
            package.locate(name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file.locate(name), package.locate(name))
    with package.changing() as state:
        state["results"] |= contents.saved
    saver.save_text(REPORT, render_contents(file, contents))


def pack(
    folder: PathLike, path: PathLike, *, with_texts: bool = True, at_hand: Chapter | None = None
) -> list[str]:
    """Write the zip, and say what it leaves out."""
    file = StudyFile(folder)
    target = Path(path)
    if not (file.folder / NAME).is_file():
        raise ValueError(f"{str(folder)!r} is no study: it has no {NAME}.")
    if target.suffix.lower() != ".zip":
        raise ValueError(f"{str(path)!r} must end in .zip. Choose another name.")
    if target.exists():
        raise ValueError(f"{str(path)!r} exists already. Choose another name.")
    contents = gather_contents(file, at_hand)
    if not with_texts:
        contents = _drop_quotations(contents)
    if not (contents.saved or any(chapter.results for chapter in contents.chapters)):
        raise ValueError(
            " ".join(["The study has no results to pack. Open a page first.", *contents.remarks])
        )

    study = file.read()
    source = get_current_source(study)
    with tempfile.TemporaryDirectory() as scratch_folder, write_atomically(target) as scratch:
        package = StudyFile(scratch_folder)
        _write_results(file, package, contents)
        state: dict[str, Any] = package.read() | {"versions": list_versions(), "left out": contents.remarks}
        state |= {name: study[name] for name in ("current", "run") if name in study}
        if with_texts:  # a control may hold words of a text
            state["controls"] = _keep_present_choices(study)
        with zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            if source is not None:
                state["sources"] = {
                    study["current"]: _pack_source(archive, file, study["current"], source, with_texts)
                }
            for name in dict.fromkeys(
                name for entry in state["results"].values() for name in entry.get("files", ())
            ):
                archive.write(package.locate(name), name)
            archive.write(package.locate(REPORT), REPORT)
            archive.writestr(NAME, format_state(state) + "\n")
    return contents.remarks


def _keep_present_choices(study: dict[str, Any]) -> dict[str, Any]:
    """A choice among the names of other texts would show that those are in the study."""
    controls = {}
    for view, entries in study["controls"].items():
        controls[view] = {
            name: entry
            for name, entry in entries.items()
            if isinstance(entry, dict) and entry.get("texts", study.get("current")) == study.get("current")
        }
    return controls
