"""Writes a study's results and uploads. Nothing of the user's is overwritten, and each result keeps its steps."""

import itertools
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ...core.files import write_atomically, write_text
from ...core.result_history import get_history
from ...exchange.graphs import write_gephi, write_newick
from ...exchange.spreadsheets import export
from ...exchange.stylo import write_table
from ...plot.figures import get_figure
from ...plot.saving import FORMATS, list_printed, save
from ..rendering.methods import methods
from ..rendering.report import Result
from .file import NAME, StudyFile, find_unused_path
from .replay import NotRedoable, make_storable
from .texts import find_places


class Writer(NamedTuple):
    """The `files` of a result, in which {} stands for its name, and the call that writes them."""

    files: tuple[str, ...]
    write: Callable[..., Any]


WRITERS = {
    "figure": Writer(tuple("{}" + suffix for suffix in (*FORMATS, ".csv")), save),
    "table": Writer(("{}.csv",), lambda table, path: export(table, f"{path}.csv")),
    "xlsx": Writer(("{}.xlsx",), lambda table, path: export(table, f"{path}.xlsx")),
    "counts": Writer(("{}.counts",), lambda counts, path: counts.save(f"{path}.counts")),
    "stylo": Writer(("{}.txt",), lambda counts, path: write_table(counts, f"{path}.txt")),
    "newick": Writer(("{}.nwk",), lambda tree, path: write_newick(tree, f"{path}.nwk")),
    "gephi": Writer(("NODES.csv", "EDGES.csv"), lambda network, path: write_gephi(network, path.parent)),
    "remark": Writer((), lambda text, path: None),
}


def choose_kind(value: Any) -> str:
    if isinstance(value, str):
        return "remark"
    return "table" if isinstance(value, pd.DataFrame | pd.Series) else "figure"


def _compute_checksum(path: Path) -> str:
    return f"{zlib.crc32(path.read_bytes()):08x}"


class Saver:
    """Writes into the folder of `file`. The results are of the texts of `study`, which for a package is another."""

    def __init__(self, file: StudyFile, study: StudyFile | None = None) -> None:
        self.file = file
        self._study = study or file

    @contextmanager
    def _writing(self, names: list[str]) -> Iterator[None]:
        """A file in the way is moved aside, unless we wrote it and nobody has changed it."""
        ours = self.file.read()["files"]
        paths = {name: self.file.locate(name) for name in names}
        for name, path in paths.items():
            if path.is_file() and ours.get(name) != _compute_checksum(path):
                path.rename(find_unused_path(path.with_stem(f"{path.stem}-yours")))
        yield
        with self.file.changing() as state:
            state["files"] |= {
                name: _compute_checksum(path) for name, path in paths.items() if path.is_file()
            }

    def _name_places(self) -> dict[str, str]:
        """Give the study's name for each path that it reads, so that no step holds a path."""
        state = self._study.read()
        key_of_path: dict[str, str] = {}
        for key, source in sorted(state["sources"].items(), key=lambda item: item[0] == state.get("current")):
            with suppress(ValueError, OSError):  # an example, or texts that may not be read
                key_of_path |= dict.fromkeys(find_places(self._study, source).values(), key)
        return key_of_path

    def describe(self, value: Any) -> dict[str, Any]:
        """Return what the study notes of a result: its methods and its steps."""
        if isinstance(value, str):
            return {"text": value}
        history = get_history(value)
        entry: dict[str, Any] = {"methods": methods(value)}
        if any(step.facts.get("quotes") for step in history):
            entry["quotes"] = True
        if history[-1].facts.get("added"):
            entry["added"] = history[-1].facts["added"]
        try:
            entry["steps"] = make_storable(history, self._name_places())
        except NotRedoable as reason:
            entry["no steps"] = str(reason)
        return entry

    def save(
        self,
        name: str,
        value: Any,
        kind: str | None = None,
        about: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> list[str]:
        """Write a result, and return its files. `about` goes into its entry, and `options` to `sl.plot.save`."""
        kind = kind or choose_kind(value)
        path = Path(name)
        files = [path.with_name(pattern.format(path.name)).as_posix() for pattern in WRITERS[kind].files]
        with self._writing(files):
            WRITERS[kind].write(value, self.file.locate(name), **options)
        files = [file for file in files if self.file.locate(file).is_file()]
        entry = {"kind": kind, **(about or {}), **self.describe(value), "files": files}
        if kind == "figure":
            entry["prints"] = list_printed(get_figure(value))
        options.pop("numbers", None)
        if options:
            entry["saved with"] = options
        with self.file.changing() as state:
            state["results"][name] = entry
        return files

    def save_view(self, stem: str, result: Result, about: Mapping[str, Any]) -> dict[str, Any]:
        """Save each part of a view, the first table or figure under `stem`. Returns the parts by their names."""
        saved: dict[str, Any] = {}
        for place, part in enumerate(result.parts, 1):
            is_main = stem not in saved and (not isinstance(part, str) or len(result.parts) == 1)
            saved[stem if is_main else f"{stem}-{place}"] = part
        with self.file.changing() as state:  # an earlier run may have had other parts
            for name in [name for name, entry in state["results"].items() if entry.get("stem") == stem]:
                del state["results"][name]
        for name, part in saved.items():
            self.save(name, part, about={"title": result.title, "view": result.name, "stem": stem, **about})
        return saved

    def save_text(self, name: str, text: str) -> str:
        with self._writing([name]):
            write_text(self.file.locate(name), text)
        return name

    def save_zip(self, name: str, members: list[str]) -> str:
        with (
            self._writing([name]),
            write_atomically(self.file.locate(name)) as scratch,
            zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive,
        ):
            for member in members:
                archive.write(self.file.locate(member), Path(member).name)
        return name

    def make_name(self, stem: str) -> str:
        """Number a name so that it is new, whatever its suffix will be."""
        taken = self.file.read()["results"]
        names = (f"{stem}-{number}" for number in itertools.count(1))
        return next(
            name
            for name in names
            if name not in taken
            and not self.file.locate(name).exists()
            and not any(self.file.folder.glob(f"{name}.*"))
        )

    def set_aside(self, also: tuple[str, ...] = ()) -> Path | None:
        """Move an earlier run's files to a folder beside this one. What the user added stays where it is.

        A run of version 0.1.0 kept no list of its files, so there all pictures and tables are moved.
        """
        folder = self.file.folder
        names = [
            name for name in (*self.file.read()["files"], NAME, *also) if self.file.locate(name).is_file()
        ]
        if not (folder / NAME).exists() and (folder / "key_numbers.json").exists():
            suffixes = (*FORMATS, ".csv", ".html", ".json")
            names += [path.name for path in folder.iterdir() if path.suffix in suffixes]
        if not names:
            return None
        earlier = find_unused_path(folder.with_name(f"{folder.name}-earlier"))
        for name in dict.fromkeys(names):
            (earlier / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).rename(earlier / name)
        return earlier
