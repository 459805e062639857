"""The referee's check: make every result of a package again from its steps, and compare the files."""

import tempfile
import zipfile
from pathlib import Path, PurePosixPath
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd

from ... import __version__
from ...core.corpus import FILE
from ...core.files import PathLike, write_atomically
from ...core.metadata import meta_from_json
from ...core.wording import pluralize, quote_names
from ...reading.entries import list_entries, unpack
from ..rendering.report import list_versions
from .as_read import write_as_read
from .comparing import COMPARED_SUFFIXES, hold_the_same
from .contents import REPORT, Contents, render_contents
from .file import NAME, State, StudyFile, parse_state, stays_inside
from .notebooks import list_installed
from .replay import Replay
from .running import run_notebook
from .saving import WRITERS, Saver
from .texts import Source, list_checksums, read_source

_SAVING_OPTIONS = ("width_cm", "grey", "labels", "caption")
_KEPT_ABOUT = ("title", "view", "stem", "origin", "export")
_OWN_TEXTS = "your_texts"


def _extract(archive: zipfile.ZipFile, name: str, path: Path) -> None:
    with write_atomically(path) as scratch:
        scratch.write_bytes(unpack(archive, name))


def _unpack_source(archive: zipfile.ZipFile, file: StudyFile, source: Source) -> None:
    for pointer in (source.get("place"), source.get("metadata")):
        if isinstance(pointer, dict) and "path" in pointer:
            pointer.pop("consent", None)
            top = file.locate(pointer["path"]).relative_to(file.folder).as_posix()
            for name in archive.namelist():
                if PurePosixPath(name).is_relative_to(top) and not name.endswith("/"):
                    _extract(archive, name, file.locate(name))


def _take_own_texts(file: StudyFile, source: Source, place: PathLike) -> None:
    """Take the study's texts from the referee's copy, with the packed metadata unless that copy has a sheet."""
    source["place"] = file.point_to(place)
    if "meta" not in source:  # the package of an earlier release
        return
    source.pop("as_read", None)
    own: Any = read_source(file, source)
    names = [name for name in source["texts"] if name in own.texts]
    if not names:
        raise ValueError(
            f"{str(place)!r} has none of the study's texts, such as {quote_names(source['texts'], 3)}."
        )
    texts = own.subset(names)
    if not any(
        note.kind == FILE and PurePosixPath(note.text).stem.lower() == "metadata" for note in own.notes
    ):
        texts.meta = meta_from_json(source["meta"]).loc[names]
    write_as_read(texts, file.locate(_OWN_TEXTS))
    source |= {"place": {"path": _OWN_TEXTS}, "as_read": True}


def _compare_metadata(then: pd.DataFrame, now: pd.DataFrame) -> list[str]:
    names = then.index.intersection(now.index)
    cells = [
        meta.reindex(index=names, columns=then.columns).astype("string").fillna("") for meta in (then, now)
    ]
    differs = cells[0] != cells[1]
    return [
        f"The metadata differs from the study's, in the {column} of {quote_names(names[rows])}."
        for column, rows in differs.items()
        if rows.any()
    ]


def _compare_texts(file: StudyFile, source: Source) -> list[str]:
    if "place" not in source:
        return []
    texts = read_source(file, source)
    then = {name: text.get("sha256") for name, text in source.get("texts", {}).items()}
    now = {name: text.get("sha256") for name, text in list_checksums(texts).items()}
    differences = {
        "These texts differ from the study's": [
            name for name in then if name in now and now[name] != then[name]
        ],
        "These texts are missing": [name for name in then if name not in now],
        "These texts are not the study's": [name for name in now if name not in then],
    }
    lines = [f"{kind}: {quote_names(names)}." for kind, names in differences.items() if names]
    if "meta" in source:
        lines += _compare_metadata(meta_from_json(source["meta"]), texts.meta)
    return lines


def _replay_results(file: StudyFile, state: State) -> dict[str, str]:
    """Save each result anew. Returns the reason for each one that failed."""
    saver = Saver(file)
    replay = Replay(file)
    failures = {}
    for name, entry in state["results"].items():
        about = {key: entry[key] for key in _KEPT_ABOUT if key in entry}
        if entry.get("kind") == "remark":
            saver.save(name, f"As packed, and not made again: {entry.get('text')}", about=about)
        elif "steps" not in entry:
            failures[name] = str(entry.get("no steps"))
        else:
            kind = entry.get("kind") if entry.get("kind") in WRITERS else None
            options = {
                key: value for key, value in entry.get("saved with", {}).items() if key in _SAVING_OPTIONS
            }
            try:
                saver.save(name, replay(entry["steps"]), kind, about, **options)
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                failures[name] = str(error)
            plt.close("all")
    return failures


def _make_again(
    archive: zipfile.ZipFile, file: StudyFile, state: State, own_texts: PathLike | None
) -> tuple[list[str], dict[str, str]]:
    """Return how the texts differ from the packed ones, and why any result could not be made."""
    run = state.get("run", {})
    needs_code = any("no steps" in entry for entry in state["results"].values())
    if needs_code and run.get("notebook") in list_installed() and not state["sources"]:
        # This is our own copy of the notebook, and it reads no texts.
        run_notebook(
            list_installed()[run["notebook"]], run.get("parameters", {}), file.folder, is_trusted=False
        )
        return [], {}
    for source in state["sources"].values():
        if source.get("place") == {} and own_texts is None:
            raise ValueError("The zip does not hold its texts. Say where they are with --texts FOLDER.")
        _unpack_source(archive, file, source)
        if "place" in source and own_texts is not None:
            _take_own_texts(file, source, own_texts)
    with file.changing() as own_state:
        own_state |= {name: state[name] for name in ("sources", "current", "controls") if name in state}
    differences = [line for source in state["sources"].values() for line in _compare_texts(file, source)]
    return differences, _replay_results(file, state)


def _compare_result(
    archive: zipfile.ZipFile, file: StudyFile, name: str, entry: dict[str, Any]
) -> tuple[list[str], bool]:
    """Return the files that were compared, and whether all of them agree."""
    made = file.read()["results"].get(name, {}).get("files", ())
    names = [
        part for part in dict.fromkeys([*entry.get("files", ()), *made]) if part.endswith(COMPARED_SUFFIXES)
    ]
    added = [str(column) for column in entry.get("added", ())]
    with tempfile.TemporaryDirectory() as folder:
        for part in names:
            packed = Path(folder, f"packed{Path(part).suffix}")
            if part not in archive.namelist():
                return names, False
            _extract(archive, part, packed)
            if not hold_the_same(packed, file.locate(part), added):
                return names, False
    return names, True


def _list_newly_printed(file: StudyFile, name: str, entry: dict[str, Any]) -> list[str]:
    """The packed picture may print more, which a notebook added by hand."""
    printed = file.read()["results"].get(name, {}).get("prints", ())
    return [" ".join(text.split()[:-1]) for text in printed if text not in entry.get("prints", printed)]


def _check_package(
    archive: zipfile.ZipFile,
    file: StudyFile,
    state: State,
    own_texts: PathLike | None,
) -> bool:
    outside = [name for name in state["results"] if not stays_inside(name)]
    if outside:
        raise ValueError(f"The study names {quote_names(outside)}, which lies outside its folder.")
    problems, failures = _make_again(archive, file, state, own_texts)
    problems += [f"{name} could not be made again: {reason}" for name, reason in failures.items()]
    n_compared = 0
    is_same_release = (
        state.get("versions", {}).get("stylo_lab") == __version__
    )  # another may word a label otherwise
    for name, entry in state["results"].items():
        if name in failures or entry.get("kind") == "remark":
            continue
        names, agree = _compare_result(archive, file, name, entry)
        n_compared += len(names)
        if not agree:
            problems.append(f"{name}: the numbers differ.")
        elif is_same_release and (news := _list_newly_printed(file, name, entry)):
            problems.append(
                f"{name}: the picture differs in its names, colours or scores, at {quote_names(news, 3)}."
            )
        elif not names:
            print(f"{name}: not compared, since it has no numbers.")
        elif entry.get("added"):
            print(
                f"{name}: the numbers match, but for what the notebook added: {quote_names(entry['added'])}."
            )
        else:
            print(f"{name}: the numbers match.")
    if not n_compared:
        problems.append("Nothing was compared: the package holds no numbers that can be made again.")

    left_out = [str(remark) for remark in state.get("left out", ())]
    contents = Contents([], file.read()["results"], [*problems, *left_out])
    Saver(file).save_text(REPORT, render_contents(file, contents))
    for line in (*left_out, *problems):
        print(line)
    if not problems:
        print(
            f"All numbers match, in {pluralize(n_compared, 'file')}. A picture was compared by its numbers and labels, "
            "and a sentence outside a table was not compared. "
            f"The figures, tables and {REPORT} are in {file.folder}."
        )
    return not problems


def rerun(path: PathLike, out: PathLike, *, texts: PathLike | None = None) -> bool:
    """Make every result again in the folder `out`, and say whether all is as in the zip."""
    file = StudyFile(out)
    if file.folder.exists() and any(file.folder.iterdir()):
        raise ValueError(f"{str(out)!r} is not empty. Name a new folder, so that two runs do not mix.")
    if Path(path).is_dir():
        raise ValueError(f"{str(path)!r} is a folder. Name the zip as you got it.")
    list_entries(path, None)  # it refuses a zip that is damaged, too large, or points outside itself
    with zipfile.ZipFile(path) as archive:
        if NAME not in archive.namelist():
            raise ValueError(
                f"{str(path)!r} is no packed study: it has no {NAME} at its top. Name the zip as you got it."
            )
        state = parse_state(unpack(archive, NAME))
        try:
            if _check_package(archive, file, state, texts):
                return True
        except (KeyError, TypeError, AttributeError) as error:
            raise ValueError(f"The {NAME} in {str(path)!r} is damaged ({error!r}).") from None
    then = state.get("versions", {})
    other = [
        f"{name} {then[name]} (here {now})"
        for name, now in list_versions().items()
        if then.get(name, now) != now
    ]
    if other:
        print(f"The study was made with {', '.join(other)}.")
    return False
