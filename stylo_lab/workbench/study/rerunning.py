"""The referee's check: make every result of a package again from its steps, and compare the files."""

import tempfile
import zipfile
from pathlib import Path, PurePosixPath
from typing import Any

import matplotlib.pyplot as plt

from ...core.files import PathLike, write_atomically
from ...core.wording import pluralize, quote_names
from ...reading.entries import list_entries, unpack
from ..rendering.report import list_versions
from .comparing import COMPARED_SUFFIXES, hold_the_same
from .contents import REPORT, Contents, render_contents
from .file import NAME, State, StudyFile, parse_state, stays_inside
from .notebooks import list_installed
from .replay import Replay
from .running import run_notebook
from .saving import WRITERS, Saver
from .texts import Source, find_places, list_checksums, read_source

_SAVING_OPTIONS = ("width_cm", "grey", "labels", "caption")
_KEPT_ABOUT = ("title", "view", "stem", "origin", "export")


def _extract(archive: zipfile.ZipFile, name: str, path: Path) -> None:
    with write_atomically(path) as scratch:
        scratch.write_bytes(unpack(archive, name))


def _unpack_source(
    archive: zipfile.ZipFile, file: StudyFile, source: Source, own_texts: PathLike | None
) -> None:
    for option in ("place", "metadata"):
        pointer = source.get(option)
        if not isinstance(pointer, dict):
            continue
        pointer.pop("consent", None)
        if option == "place" and own_texts is not None:
            source["place"] = file.point_to(own_texts)
        elif "path" in pointer:
            top = file.locate(pointer["path"]).relative_to(file.folder).as_posix()
            for name in archive.namelist():
                if PurePosixPath(name).is_relative_to(top) and not name.endswith("/"):
                    _extract(archive, name, file.locate(name))
        elif option == "place":
            raise ValueError("The zip does not hold its texts. Say where they are with --texts FOLDER.")


def _compare_texts(file: StudyFile, source: Source) -> list[str]:
    if "place" not in source:
        return []
    then = {name: text.get("sha256") for name, text in source.get("texts", {}).items()}
    now = {name: text.get("sha256") for name, text in list_checksums(read_source(file, source)).items()}
    differences = {
        "These texts differ from the study's": [
            name for name in then if name in now and now[name] != then[name]
        ],
        "These texts are missing": [name for name in then if name not in now],
        "These texts are not the study's": [name for name in now if name not in then],
    }
    return [f"{kind}: {quote_names(names)}." for kind, names in differences.items() if names]


def _replay_results(file: StudyFile, state: State) -> dict[str, str]:
    """Save each result anew. Returns the reason for each one that failed."""
    saver = Saver(file)
    replay = Replay(lambda key: find_places(file, state["sources"][key]))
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
        _unpack_source(archive, file, source, own_texts)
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
    for name, entry in state["results"].items():
        if name in failures or entry.get("kind") == "remark":
            continue
        names, agree = _compare_result(archive, file, name, entry)
        n_compared += len(names)
        if not agree:
            problems.append(f"{name}: the numbers differ.")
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
            f"All numbers match, in {pluralize(n_compared, 'file')}. A picture was compared by its numbers, and a "
            f"sentence outside a table was not compared. The figures, tables and {REPORT} are in {file.folder}."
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
