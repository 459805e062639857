"""The results in a study's folder: their files, and the steps behind them. Nothing of the user's is overwritten."""

import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from ..core.files import write_text
from ..core.result_history import get_history
from ..exchange.graphs import write_gephi, write_newick
from ..exchange.spreadsheets import export
from ..exchange.stylo import write_table
from ..plot.figures import get_figure
from ..plot.saving import FORMATS, collect_numbers, save
from .frames import Frame, frame_of
from .methods import methods
from .replay import NotRedoable, storable
from .study_file import NAME, StudyFile, unused

# What a result can be written as: the files for its name, and the call that writes them.
WRITERS: dict[str, tuple[Callable[[str], list[str]], Callable[..., Any]]] = {
    "figure": (lambda name: [name + suffix for suffix in (*FORMATS, ".csv")], save),
    "table": (lambda name: [f"{name}.csv"], lambda table, path: export(table, f"{path}.csv")),
    "xlsx": (lambda name: [f"{name}.xlsx"], lambda table, path: export(table, f"{path}.xlsx")),
    "counts": (lambda name: [f"{name}.counts"], lambda counts, path: counts.save(f"{path}.counts")),
    "stylo": (lambda name: [f"{name}.txt"], lambda counts, path: write_table(counts, f"{path}.txt")),
    "newick": (lambda name: [f"{name}.nwk"], lambda tree, path: write_newick(tree, f"{path}.nwk")),
    "gephi": (
        lambda name: [Path(name).with_name(file).as_posix() for file in ("NODES.csv", "EDGES.csv")],
        lambda network, path: write_gephi(network, path.parent),
    ),
}
_QUOTING_STEPS = ("concordance", "Attribution.coloured")


def _checksum(path: Path) -> str:
    return f"{zlib.crc32(path.read_bytes()):08x}"


class Shelf:
    """`source_of` gives the study's name for each path that it has read."""

    def __init__(self, file: StudyFile) -> None:
        self.file, self.source_of = file, dict[str, str]()

    @contextmanager
    def writing(self, names: list[str], result: tuple[str, dict[str, Any]] | None = None) -> Iterator[None]:
        """A file in the way is moved aside, unless we wrote it and nobody has changed it."""
        ours = self.file.read()["files"]
        for name in names:
            if (path := self.file.inside(name)).is_file() and ours.get(name) != _checksum(path):
                path.rename(unused(path.with_stem(f"{path.stem}-yours")))
        yield
        with self.file.changing() as state:
            written = {name: _checksum(path) for name in names if (path := self.file.inside(name)).is_file()}
            state["files"] |= written
            if result is not None:
                state["results"][result[0]] = result[1] | {"files": list(written)}

    def _entry(self, value: Any, kind: str, about: Mapping[str, Any]) -> dict[str, Any]:
        history = get_history(value)
        entry = {"kind": kind, **about, "methods": methods(value)}
        if any(step.function in _QUOTING_STEPS for step in history) or history[-1].facts.get("quotes"):
            entry["quotes"] = True
        if added := history[-1].facts.get("added"):
            entry["added"] = added
        try:
            return entry | {"steps": storable(history, self.source_of)}
        except NotRedoable as reason:
            return entry | {"no steps": str(reason)}

    def keep(
        self, name: str, value: Any, kind: str, about: Mapping[str, Any] | None = None, **options: Any
    ) -> list[str]:
        """Write a result in full. `options` are those of `sl.plot.save`."""
        files, write = WRITERS[kind]
        stored = {key: option for key, option in options.items() if key != "numbers"}
        entry = self._entry(value, kind, dict(about or {}) | ({"saved with": stored} if stored else {}))
        with self.writing(files(name), (name, entry)):
            write(value, self.file.inside(name), **options)
        return [file for file in files(name) if self.file.inside(file).is_file()]

    def keep_view(self, name: str, value: Any, about: Mapping[str, Any], frame: Frame | None = None) -> None:
        """Write what is on show, as it has been drawn already: quick enough for every move of a slider."""
        frame = frame or frame_of(value)
        if isinstance(value, str):
            with self.writing([], (name, {"kind": "remark", **about, "text": value})):
                return
        numbers = value if isinstance(value, pd.DataFrame) else collect_numbers(get_figure(value))
        files = [f"{name}.csv"] * (numbers is not None) + [f"{name}.svg"] * (frame.svg is not None)
        with self.writing(files, (name, self._entry(value, "view", about))):
            if numbers is not None:
                export(numbers, self.file.inside(f"{name}.csv"))
            if frame.svg is not None:
                write_text(self.file.inside(f"{name}.svg"), frame.svg)

    def next_name(self, stem: str) -> str:
        taken = self.file.read()["results"]
        names = (f"{stem}-{number}" for number in range(1, 10**6))
        return next(
            name for name in names if name not in taken and not any(self.file.folder.glob(f"{name}.*"))
        )

    def set_aside(self, also: tuple[str, ...] = ()) -> Path | None:
        """Move an earlier run's files to a folder beside this one. What the user added stays where it is."""
        folder = self.file.folder
        names = [
            name for name in (*self.file.read()["files"], NAME, *also) if self.file.inside(name).is_file()
        ]
        if not (folder / NAME).exists() and (folder / "key_numbers.json").exists():  # a run that kept no list
            names += [
                path.name for path in folder.iterdir() if path.suffix in (*FORMATS, ".csv", ".html", ".json")
            ]
        if not names:
            return None
        earlier = unused(folder.with_name(f"{folder.name}-earlier"))
        for name in dict.fromkeys(names):
            (earlier / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).rename(earlier / name)
        return earlier
