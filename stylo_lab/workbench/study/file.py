"""study.json, and the rule that nothing in it can reach outside its folder. docs/study.md describes the format."""

import copy
import hashlib
import itertools
import json
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path, PureWindowsPath
from typing import Any

from filelock import FileLock

from ...core.files import PathLike, write_text
from .migration import migrate_from_1

NAME = "study.json"
FORMAT = "stylo_lab study"
VERSION = 2
_LOCK = ".study.lock"
_TABLES_OF_ENTRIES = ("sources", "controls", "notebooks", "results")
_ON_ONE_LINE = 4  # the depth of a step, a control's value or a text's checksum
State = dict[str, Any]


def make_empty_state() -> State:
    return {"format": FORMAT, "version": VERSION} | {name: {} for name in (*_TABLES_OF_ENTRIES, "files")}


def parse_state(text: str | bytes) -> State:
    try:
        stored = json.loads(text)
        is_ours = stored["format"] == FORMAT and isinstance(stored["version"], int)
        is_newer = is_ours and stored["version"] > VERSION
        state = make_empty_state() | stored
        if is_ours and not is_newer:
            entries = [entry for name in _TABLES_OF_ENTRIES for entry in state[name].values()]
            is_ours = all(isinstance(entry, dict) for entry in (*entries, state["files"]))
        if is_ours and state["version"] == 1:
            migrate_from_1(state)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"{NAME} is damaged ({error}). Mend it in a text editor, or move it away.") from None
    if is_newer:
        raise ValueError(f"{NAME} was saved by a newer stylo_lab. Upgrade.")
    if not is_ours:
        raise ValueError(f"{NAME} is not a study of stylo_lab. Move it away.")
    return state


def format_state(value: Any, depth: int = 0) -> str:
    """Write JSON that is indented down to each text, control and step."""
    if depth >= _ON_ONE_LINE or not value or not isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, list):
        brackets = "[]"
        items = [format_state(item, _ON_ONE_LINE) for item in value]
    else:
        brackets = "{}"
        items = [f"{format_state(str(key))}: {format_state(item, depth + 1)}" for key, item in value.items()]
    lines = ",".join(f"\n{' ' * (depth + 1)}{item}" for item in items)
    return f"{brackets[0]}{lines}\n{' ' * depth}{brackets[1]}"


def stays_inside(relative: Any) -> bool:
    """Say whether a path from a study stays below where it starts, on any system."""
    if not isinstance(relative, str) or not relative or "\0" in relative:
        return False
    path = PureWindowsPath(relative)
    return not (path.anchor or ".." in path.parts or ":" in relative[:2])


def find_unused_path(path: Path) -> Path:
    """Return `path`, or the first like it with a number that does not exist yet."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(other for other in itertools.chain([path], numbered) if not os.path.lexists(other))


class StudyFile:
    """The state of a study. Several pages may have it open, so each change reads it anew, under a lock.

    With `is_kept=False` the changes stay in memory.
    """

    def __init__(self, folder: PathLike, *, is_kept: bool = True) -> None:
        self.folder = Path(folder).expanduser().resolve()
        self.is_kept = is_kept
        self._state = make_empty_state()
        self._content: bytes | None = None
        self._has_unkept_changes = False

    def locate(self, relative: Any) -> Path:
        if not stays_inside(relative) or not (self.folder / relative).resolve().is_relative_to(self.folder):
            raise ValueError(f"The study names {relative!r}, which lies outside its folder.")
        return self.folder / relative

    def _lock(self) -> AbstractContextManager:
        return FileLock(self.locate(_LOCK), timeout=30)

    def _load(self) -> State:
        path = self.locate(NAME)
        content = path.read_bytes() if path.exists() else None
        if content != self._content and not self._has_unkept_changes:
            self._state = make_empty_state() if content is None else parse_state(content)
            self._content = content
        return self._state

    def read(self) -> State:
        """Return the present state, which must not be altered."""
        # Windows cannot replace a file while it is being read.
        must_wait = os.name == "nt" and os.access(self.folder / _LOCK, os.W_OK)
        with self._lock() if must_wait else nullcontext():
            return self._load()

    @contextmanager
    def changing(self) -> Iterator[State]:
        if self.is_kept:
            self.folder.mkdir(parents=True, exist_ok=True)
        with self._lock() if self.is_kept else nullcontext():
            before = self._load()
            state = copy.deepcopy(before)
            yield state
            if not self.is_kept:
                self._state = state
                self._has_unkept_changes = True
            elif state != before or self._content is None:
                write_text(self.locate(NAME), format_state(state) + "\n")

    def _compute_consent(self, place: Path) -> str:
        """It holds for this folder on this disk alone, so a study from elsewhere cannot bring it along."""
        self.folder.mkdir(parents=True, exist_ok=True)
        return hashlib.sha256(ascii([self.folder.stat().st_ino, str(place)]).encode()).hexdigest()[:24]

    def point_to(self, path: PathLike) -> dict[str, str]:
        """Make the stored form of a file or folder that the user has just named."""
        place = Path(path).expanduser().resolve()
        try:
            relative = Path(os.path.relpath(place, self.folder))
        except ValueError:  # another drive
            relative = place
        return {"path": relative.as_posix(), "consent": self._compute_consent(place)}

    def has_consent(self, pointer: dict[str, Any]) -> bool:
        place = (self.folder / str(pointer.get("path"))).resolve()
        return pointer.get("consent") == self._compute_consent(place)

    def follow(self, pointer: Any) -> Path:
        if not isinstance(pointer, dict) or "path" not in pointer:
            raise ValueError("The study does not hold its texts. Choose the folder that has them.")
        if self.has_consent(pointer):
            return (self.folder / pointer["path"]).resolve()
        try:
            return self.locate(pointer["path"])
        except ValueError:
            raise ValueError(
                f"The study's texts lie outside its folder, in {pointer['path']!r}. If you want them read, choose "
                "that folder yourself."
            ) from None
