"""study.json, and the rule that nothing in it can reach outside its folder. docs/study.md describes the format."""

import hashlib
import itertools
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from filelock import FileLock

from ..core.files import PathLike, write_text

NAME = "study.json"
FORMAT, VERSION = "stylo_lab study", 1
_SECTIONS = ("sources", "controls", "results", "files")


def parse(text: str | bytes, shown: str) -> dict[str, Any]:
    try:
        state = json.loads(text)
        fits = state["format"] == FORMAT and isinstance(state["version"], int)
        if fits and state["version"] > VERSION:
            raise NotImplementedError
        fits = fits and all(isinstance(state.setdefault(name, {}), dict) for name in _SECTIONS)
        fits = fits and all(isinstance(one, dict) for name in _SECTIONS[:3] for one in state[name].values())
    except NotImplementedError:
        raise ValueError(f"{shown} was saved by a newer stylo_lab. Upgrade.") from None
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise ValueError(
            f"{shown} is damaged ({error}). Mend it in a text editor, or move it away."
        ) from None
    if not fits:
        raise ValueError(f"{shown} is not a study of stylo_lab. Move it away.")
    return state


def spelled(state: dict[str, Any]) -> str:
    """Indented down to each text, control and step, which then stand on one line."""

    def lines(value: Any, depth: int) -> str:
        if depth > 3 or not value or not isinstance(value, dict | list):
            return json.dumps(value, ensure_ascii=False)
        indent = "\n" + " " * (depth + 1)
        if isinstance(value, list):
            return "[" + ",".join(indent + lines(one, 4) for one in value) + indent[:-1] + "]"
        items = (f"{indent}{lines(str(key), 4)}: {lines(one, depth + 1)}" for key, one in value.items())
        return "{" + ",".join(items) + indent[:-1] + "}"

    return lines(state, 0) + "\n"


def is_plain(relative: Any) -> bool:
    """Whether a path from a study stays below where it starts, on any system."""
    if not isinstance(relative, str) or not relative or "\0" in relative:
        return False
    return not (
        PureWindowsPath(relative).anchor or ".." in PureWindowsPath(relative).parts or ":" in relative[:2]
    )


def unused(path: Path) -> Path:
    """`path`, or the first like it with a number that does not exist yet."""
    others = (path.with_stem(f"{path.stem}-{n}") for n in itertools.count(2))
    return next(one for one in itertools.chain([path], others) if not os.path.lexists(one))


class StudyFile:
    """Each change reads the file anew, since several notebooks may have it open."""

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder).expanduser().resolve()

    def inside(self, relative: Any) -> Path:
        if not is_plain(relative) or not (self.folder / relative).resolve().is_relative_to(self.folder):
            raise ValueError(f"The study names {relative!r}, which lies outside its folder.")
        return self.folder / relative

    def read(self) -> dict[str, Any]:
        if not (path := self.inside(NAME)).exists():
            return {"format": FORMAT, "version": VERSION} | {name: {} for name in _SECTIONS}
        return parse(path.read_bytes(), NAME)

    @contextmanager
    def changing(self) -> Iterator[dict[str, Any]]:
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.inside(".study.lock"), timeout=30):
            state = self.read()
            yield state
            write_text(self.inside(NAME), spelled(state))

    def _consent(self, place: Path) -> str:
        """It holds for this folder on this disk alone, so a study from elsewhere cannot bring it along."""
        self.folder.mkdir(parents=True, exist_ok=True)
        return hashlib.sha256(ascii([self.folder.stat().st_ino, str(place)]).encode()).hexdigest()[:24]

    def pointer_to(self, path: PathLike) -> dict[str, str]:
        """For a file or folder that the user has just named."""
        place = Path(path).expanduser().resolve()
        try:
            relative = PurePosixPath(Path(os.path.relpath(place, self.folder))).as_posix()
        except ValueError:  # another drive
            relative = place.as_posix()
        return {"path": relative, "consent": self._consent(place)}

    def is_consented(self, pointer: dict[str, Any]) -> bool:
        return pointer.get("consent") == self._consent((self.folder / str(pointer.get("path"))).resolve())

    def place_of(self, pointer: Any) -> Path:
        if not isinstance(pointer, dict) or "path" not in pointer:
            raise ValueError("The study does not hold its texts. Choose the folder that has them.")
        if self.is_consented(pointer):
            return (self.folder / pointer["path"]).resolve()
        try:
            return self.inside(pointer["path"])
        except ValueError:
            raise ValueError(
                f"The study's texts lie outside its folder, in {pointer['path']!r}. If you want them read, choose "
                "that folder yourself."
            ) from None
