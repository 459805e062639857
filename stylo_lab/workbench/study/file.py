"""study.json, and the rule that nothing in it can reach outside its folder. docs/study.md describes the format."""

import copy
import hashlib
import itertools
import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

from filelock import FileLock

from ...core.files import PathLike, write_text
from .migration import migrate_from_1

NAME = "study.json"
FORMAT = "stylo_lab study"
VERSION = 3
LOCK_FILE = ".study.lock"
_RETRIES = 50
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
    return state | {"version": VERSION}  # version 3 only added keys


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


def _wait_for_turn(action: Callable[[], Any]) -> Any:
    """Windows refuses to read a file while it is replaced, and to replace it while it is read."""
    for _ in range(_RETRIES):
        with suppress(PermissionError):
            return action()
        time.sleep(0.02)
    return action()


class StudyFile:
    """The state of a study. Several pages may have it open, so each change reads it anew, under a lock."""

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder).expanduser().resolve()
        self._state = make_empty_state()
        self._content: bytes | None = None

    def locate(self, relative: Any) -> Path:
        if not stays_inside(relative) or not (self.folder / relative).resolve().is_relative_to(self.folder):
            raise ValueError(f"The study names {relative!r}, which lies outside its folder.")
        return self.folder / relative

    def read(self) -> State:
        """Return the present state, which must not be altered."""
        path = self.locate(NAME)
        content = _wait_for_turn(path.read_bytes) if path.exists() else None
        if content != self._content:
            self._state = make_empty_state() if content is None else parse_state(content)
            self._content = content
        return self._state

    @contextmanager
    def changing(self) -> Iterator[State]:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.locate(LOCK_FILE), timeout=30):
                before = self.read()
                state = copy.deepcopy(before)
                yield state
                if state != before or self._content is None:
                    _wait_for_turn(partial(write_text, self.locate(NAME), format_state(state) + "\n"))
        except PermissionError:
            raise PermissionError(
                f"The study in {self.folder} is read-only, so this change is not kept. Copy it to a folder of your own."
            ) from None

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


class StudyDraft(StudyFile):
    """A study whose changes stay in memory."""

    def __init__(self, folder: PathLike) -> None:
        super().__init__(folder)
        self._draft = super().read()

    def read(self) -> State:
        return self._draft

    @contextmanager
    def changing(self) -> Iterator[State]:
        state = copy.deepcopy(self._draft)
        yield state
        self._draft = state
