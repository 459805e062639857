"""A study as one zip for a referee, and the check that its numbers come out again."""

import io
import json
import zipfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from ..core.files import PathLike, write_atomically, write_text
from ..core.wording import quote_names
from ..reading.entries import close_zip, list_entries, unpack
from . import study_texts
from .replay import Replay
from .running import bundled_notebooks, run_one
from .shelf import WRITERS, Shelf
from .study_file import NAME, StudyFile, is_plain, parse, spelled
from .study_report import REPORT, in_the_report, report_page, versions, write_study_report

_SAVING = ("width_cm", "grey", "labels", "caption")


def _used_sources(state: dict[str, Any]) -> dict[str, Any]:
    steps = json.dumps([result.get("steps") for result in state["results"].values()])
    return {
        key: source
        for key, source in state["sources"].items()
        if json.dumps({"texts": key}) in steps or study_texts.fingerprint(source) == state["reported"]
    }


def _pack_texts(
    archive: zipfile.ZipFile, file: StudyFile, key: str, source: dict[str, Any], with_texts: bool
) -> None:
    """Only the files that were read go in, and the entry then points to them."""
    places = (
        study_texts.places(file, source)
        if with_texts
        else {"metadata": str(file.place_of(source["metadata"]))}
        if source.get("metadata")
        else {}
    )
    if "metadata" in places:
        source["metadata"] = {"path": f"{key}-metadata/{Path(places['metadata']).name}"}
        archive.write(places["metadata"], source["metadata"]["path"])
    source["place"] = {}
    if with_texts:
        wanted = {*source.get("needs", ()), *(text.get("file") for text in source["texts"].values())}
        entries = [
            entry
            for entry in list_entries(places["source"], source.get("reading", {}).get("zip_encoding"))
            if str(entry.path) in wanted
        ]
        for entry in entries:
            archive.writestr(f"{key}/{entry.path}", entry.read())
        alone = len(entries) == 1 and entries[0].named_directly
        source["place"] = {"path": f"{key}/{entries[0].path}" if alone else key}
        close_zip()


def pack(folder: PathLike, path: PathLike, *, with_texts: bool = True) -> list[str]:
    """Write the zip, and give any remarks."""
    file, target = StudyFile(folder), Path(path)
    if not (file.folder / NAME).is_file():
        raise ValueError(f"{str(folder)!r} is no study: it has no {NAME}.")
    if target.suffix.lower() != ".zip" or target.exists():
        raise ValueError(
            f"{str(path)!r} {'exists already' if target.exists() else 'must end in .zip'}. Choose another name."
        )
    state = file.read()
    current = state["sources"].get(state.get("current"))
    state["reported"] = state.get("reported") if current is None else study_texts.fingerprint(current)
    results = {
        name: one
        for name, one in in_the_report(state, state["reported"]).items()
        if with_texts or not one.get("quotes")
    }
    for result in results.values():
        result["files"] = [name for name in result.get("files", ()) if file.inside(name).is_file()]
    state |= {"results": results, "versions": versions()}
    state["sources"] = _used_sources(state)
    names = dict.fromkeys(name for result in results.values() for name in result["files"])
    state["files"] = {name: checksum for name, checksum in state["files"].items() if name in names}
    state["controls"] = state["controls"] if with_texts else {}
    remarks = []
    with (
        write_atomically(target) as scratch,
        zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        for key, source in state["sources"].items():
            if "place" in source:
                remarks += _differences(file, source) if with_texts else []
                _pack_texts(archive, file, key, source, with_texts)
        for name in names:
            archive.write(file.inside(name), name)
        archive.writestr(
            REPORT, report_page(state, state["reported"], lambda name: file.inside(name).read_bytes())
        )
        archive.writestr(NAME, spelled(state))
    return remarks


def _differences(file: StudyFile, source: dict[str, Any]) -> list[str]:
    then = {name: text.get("sha256") for name, text in source.get("texts", {}).items()}
    now = {
        name: text.get("sha256")
        for name, text in study_texts.checksums(study_texts.as_read(file, source)).items()
    }
    kinds = {
        "These texts differ from the study's": [
            name for name in then if name in now and now[name] != then[name]
        ],
        "These texts are missing": [name for name in then if name not in now],
        "These texts are not the study's": [name for name in now if name not in then],
    }
    return [f"{kind}: {quote_names(names)}." for kind, names in kinds.items() if names]


def _same_numbers(one: bytes, other: bytes, added: list[str]) -> bool:
    """The columns that a notebook `added` to the first come from no step."""
    """To four digits, since attribution multiplies in single precision, which processors round differently."""
    first, second = (
        pd.read_csv(io.BytesIO(data), header=None, dtype=str, keep_default_na=False) for data in (one, other)
    )
    first = first.loc[:, ~first.iloc[0].isin(added)]
    if first.shape != second.shape:
        return False
    differ = first.to_numpy() != second.to_numpy()
    numbers = [pd.to_numeric(table.to_numpy()[differ], errors="coerce") for table in (first, second)]
    return bool(np.allclose(numbers[0], numbers[1], rtol=1e-4, atol=1e-6))


def _unpack_texts(
    archive: zipfile.ZipFile, file: StudyFile, state: dict[str, Any], texts: PathLike | None
) -> None:
    for source in state["sources"].values():
        for pointer in (source[name] for name in ("place", "metadata") if isinstance(source.get(name), dict)):
            pointer.pop("consent", None)
            if "path" not in pointer or (texts is not None and pointer is source.get("place")):
                continue
            top = PurePosixPath(file.inside(pointer["path"]).relative_to(file.folder).as_posix())
            for name in archive.namelist():
                if PurePosixPath(name).is_relative_to(top) and not name.endswith("/"):
                    with write_atomically(file.inside(name)) as scratch:
                        scratch.write_bytes(unpack(archive, name))
        if "place" in source and texts is not None:
            source["place"] = file.pointer_to(texts)
        elif "place" in source and not source["place"]:
            raise ValueError("The zip does not hold its texts. Say where they are with --texts FOLDER.")


def _redo(shelf: Shelf, replay: Replay, name: str, result: dict[str, Any]) -> None:
    about: dict[str, Any] = {key: result[key] for key in ("title", "texts") if key in result}
    if result.get("kind") == "remark":
        shelf.keep_view(name, str(result.get("text")), about)
        return
    made = replay(result["steps"])
    if result.get("kind") in WRITERS:
        options = {key: value for key, value in result.get("saved with", {}).items() if key in _SAVING}
        shelf.keep(name, made, result["kind"], about, **options)
    else:
        shelf.keep_view(name, made, about)
    plt.close("all")


def rerun(
    path: PathLike, out: PathLike, *, texts: PathLike | None = None, say: Callable[[str], None] = print
) -> bool:
    """Make every result again in the folder `out`, and say whether all is as in the zip."""
    file = StudyFile(out)
    if file.folder.exists() and any(file.folder.iterdir()):
        raise ValueError(f"{str(out)!r} is not empty. Name a new folder, so that two runs do not mix.")
    list_entries(path, None)  # it refuses a zip that is damaged, too large, or points outside itself
    with zipfile.ZipFile(path) as archive:
        if NAME not in archive.namelist():
            raise ValueError(f"{str(path)!r} is no packed study: it has no {NAME}.")
        state = parse(unpack(archive, NAME), NAME)
        try:
            problems = _rerun(archive, state, file, texts, say)
        except (KeyError, TypeError, AttributeError) as error:
            raise ValueError(f"The {NAME} in {str(path)!r} is damaged ({error!r}).") from None
    for problem in problems:
        say(problem)
    if not problems:
        say(f"All numbers match. The figures, tables and {REPORT} are in {out}.")
    elif other := [
        f"{name} {was} (here {now})"
        for name, now in versions().items()
        if (was := state.get("versions", {}).get(name, now)) != now
    ]:
        say(f"The study was made with {', '.join(other)}.")
    return not problems


def _rerun(
    archive: zipfile.ZipFile,
    state: dict[str, Any],
    file: StudyFile,
    texts: PathLike | None,
    say: Callable[[str], None],
) -> list[str]:
    results, shelf = state["results"], Shelf(file)
    if outside := [name for name in results if not is_plain(name)]:
        raise ValueError(f"The study names {quote_names(outside)}, which lies outside its folder.")
    by_code = [
        name for name, result in results.items() if "steps" not in result and result.get("kind") != "remark"
    ]
    run = state.get("run", {})
    if by_code and run.get("notebook") in bundled_notebooks() and not state["sources"]:
        # Our own copy of the notebook, never the study's; and it reads no texts.
        run_one(bundled_notebooks()[run["notebook"]], run.get("parameters", {}), file.folder, own_texts=False)
        problems, failed = [], {}
    else:
        _unpack_texts(archive, file, state, texts)
        write_text(file.inside(NAME), spelled(state | {"results": {}, "files": {}}))
        problems = [line for source in state["sources"].values() for line in _differences(file, source)]
        replay = Replay(lambda key: study_texts.places(file, state["sources"][key]))
        for key, source in state["sources"].items():
            shelf.source_of |= dict.fromkeys(
                study_texts.places(file, source).values() if "place" in source else (), key
            )
        failed = {name: str(results[name].get("no steps")) for name in by_code}
        for name in (name for name in results if name not in failed):
            try:
                _redo(shelf, replay, name, results[name])
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                failed[name] = str(error)
    write_study_report(shelf, state.get("reported"))
    problems += [f"{name} could not be made again: {reason}" for name, reason in failed.items()]
    for name, result in results.items():
        added = [str(column) for column in result.get("added", ())]
        tables = (
            [table for table in result.get("files", ()) if table.endswith(".csv")]
            if name not in failed
            else []
        )
        if not all(
            file.inside(table).is_file()
            and _same_numbers(unpack(archive, table), file.inside(table).read_bytes(), added)
            for table in tables
        ):
            problems.append(f"{name}: the numbers differ.")
        elif tables:
            say(
                f"{name}: the numbers match."
                + f" Not made again, since the notebook added it: {quote_names(added)}." * bool(added)
            )
    return problems
