"""A study as one zip for a referee: its results as they are now, with their steps and the texts that they used."""

import json
import shutil
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...core.corpus import FILE, Corpus
from ...core.files import PathLike, write_atomically
from ...core.metadata import meta_to_json
from ...core.wording import pluralize, quote_names
from ...reading.entries import close_zip, list_entries
from ..rendering.report import Chapter, list_versions
from .as_read import write_as_read
from .contents import REPORT, Contents, gather_contents, render_contents
from .file import LOCK_FILE, NAME, State, StudyFile, format_state
from .saving import Saver
from .texts import (
    Source,
    assign_roles,
    compute_origin,
    find_places,
    get_current_source,
    list_checksums,
    load_texts,
    read_source,
)
from .usage import drop_other_texts, find_used_texts

Entry = dict[str, Any]  # what a study notes of one result


def _drop_results(
    contents: Contents, saver: Saver, is_unfit: Callable[[Entry], Any], reason: str
) -> Contents:
    dropped = []
    chapters = []
    for chapter in contents.chapters:
        kept = []
        for result in chapter.results:
            if any(is_unfit(saver.describe(part)) for part in result.parts):
                dropped.append(result.title)
            else:
                kept.append(result)
        chapters.append(chapter._replace(results=kept))
    saved = {name: entry for name, entry in contents.saved.items() if not is_unfit(entry)}
    dropped += [name for name in contents.saved if name not in saved]
    remarks = list(contents.remarks)
    if dropped:
        remarks.append(f"These results are left out, since {reason}: {quote_names(dropped)}.")
    return Contents(chapters, saved, remarks)


def _write_results(file: StudyFile, package: StudyFile, contents: Contents) -> dict[str, Entry]:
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
    return package.read()["results"] | json.loads(json.dumps(contents.saved))


def _list_used_texts(results: dict[str, Entry], roles: dict[str, str]) -> list[str]:
    """A result of the user's own code has no steps, and may have used any text that is not left out."""
    usable = [name for name, role in roles.items() if role != "left out"]
    if any("no steps" in entry for entry in results.values()):
        return usable
    used = set().union(*(find_used_texts(entry.get("steps", []), usable) for entry in results.values()))
    return [name for name in usable if name in used]


def _copy_files(file: StudyFile, source: Source, texts: Corpus, package: StudyFile, key: str) -> Source:
    """Copy the files that were read, and no others. Returns the pointers to them."""
    places = find_places(file, source)
    wanted = {note.text for note in texts.notes if note.kind == FILE}
    entries = list_entries(places["source"], source.get("reading", {}).get("zip_encoding"))
    contents = {f"{key}/{entry.path}": entry.read() for entry in entries if str(entry.path) in wanted}
    close_zip()
    is_one_file = len(entries) == 1 and entries[0].named_directly
    pointers = {"place": {"path": next(iter(contents)) if is_one_file else key}}
    if "metadata" in places:
        sheet = Path(places["metadata"])
        pointers["metadata"] = {"path": f"{key}-metadata/{sheet.name}"}
        contents[pointers["metadata"]["path"]] = sheet.read_bytes()
    for name, content in contents.items():
        with write_atomically(package.locate(name)) as scratch:
            scratch.write_bytes(content)
    return pointers


def _pack_source(file: StudyFile, package: StudyFile, used: list[str], with_texts: bool) -> Source:
    """Write the used texts into the package, and return their entry."""
    key = file.read()["current"]
    source = file.read()["sources"][key]
    everything: Any = read_source(file, source)
    texts = everything.subset(used)
    packed = {name: part for name, part in source.items() if name not in ("metadata", "needs")}
    packed["corrections"] = {
        name: part for name, part in source.get("corrections", {}).items() if name in used
    }
    packed |= {"place": {}, "texts": list_checksums(texts), "meta": meta_to_json(texts.meta)}
    if with_texts and len(texts) == len(everything) and not source.get("as_read"):
        packed |= _copy_files(file, source, texts, package, key)
    elif with_texts:
        write_as_read(texts, package.locate(key))
        packed |= {"place": {"path": key}, "as_read": True}
    return packed


def _keep_present_choices(study: State, unused: set[str]) -> dict[str, Any]:
    """A choice among the names of other texts would show that those are in the study."""

    def is_present(entry: Any) -> bool:
        if not isinstance(entry, dict) or entry.get("texts", study.get("current")) != study.get("current"):
            return False
        return not any(json.dumps(name) in json.dumps(entry) for name in unused)

    return {
        view: {name: entry for name, entry in entries.items() if is_present(entry)}
        for view, entries in study["controls"].items()
    }


def _check_paths(file: StudyFile, target: Path) -> None:
    if not (file.folder / NAME).is_file():
        raise ValueError(f"{str(file.folder)!r} is no study: it has no {NAME}.")
    if target.suffix.lower() != ".zip":
        raise ValueError(f"{str(target)!r} must end in .zip. Choose another name.")
    if target.exists():
        raise ValueError(f"{str(target)!r} exists already. Choose another name.")


def pack(
    folder: PathLike,
    path: PathLike,
    *,
    with_texts: bool = True,
    at_hand: Chapter | None = None,
    tell: Callable[[str], None],
) -> None:
    """Write the zip. Before that, `tell` hears what it leaves out, and how many texts it holds."""
    file = StudyFile(folder)
    _check_paths(file, Path(path))
    contents = gather_contents(file, at_hand)
    study = file.read()
    source = get_current_source(study) or {}
    roles = assign_roles(load_texts(file, source).meta, source) if "place" in source else {}

    def uses_left_out(entry: Entry) -> bool:
        return any(roles.get(name) == "left out" for name in find_used_texts(entry.get("steps", []), roles))

    contents = _drop_results(contents, Saver(file), uses_left_out, "they use texts that are left out")
    if not with_texts:
        contents = _drop_results(
            contents, Saver(file), lambda entry: entry.get("quotes"), "they quote the texts"
        )
    if not (contents.saved or any(chapter.results for chapter in contents.chapters)):
        raise ValueError(
            " ".join(["The study has no results to pack. Open a page first.", *contents.remarks])
        )

    with tempfile.TemporaryDirectory() as scratch_folder:
        package = StudyFile(scratch_folder)
        results = _write_results(file, package, contents)
        used = _list_used_texts(results, roles)
        for entry in results.values():
            drop_other_texts(entry.get("steps", []), used)
        for remark in contents.remarks:
            tell(remark)
        if roles:
            tell(
                f"The package holds {len(used) if with_texts else 0:,} of your {pluralize(len(roles), 'text')}."
            )

        state = package.read() | {
            "results": results,
            "versions": list_versions(),
            "left out": contents.remarks,
        }
        if "run" in study:
            state["run"] = study["run"]
        if used or "example" in source:
            packed = _pack_source(file, package, used, with_texts) if used else source
            state |= {"current": study["current"], "sources": {study["current"]: packed}}
        if with_texts:  # a control may hold words of a text
            state["controls"] = _keep_present_choices(study, set(roles) - set(used))
        Saver(package).save_text(REPORT, render_contents(file, contents, used if roles else None))
        with (
            write_atomically(path) as scratch,
            zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive,
        ):
            for member in sorted(package.folder.rglob("*")):
                name = member.relative_to(package.folder).as_posix()
                if member.is_file() and name not in (NAME, LOCK_FILE):
                    archive.write(member, name)
            archive.writestr(NAME, format_state(state) + "\n")
