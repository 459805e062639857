"""Where the controls of one view stand."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from .file import StudyFile

# For each control its "value", the "start" that it had in the notebook, and the "texts" that offered the value.
Entries = dict[str, dict[str, Any]]


def to_plain(value: Any) -> Any:
    """Give a value the form that it has after a visit to study.json."""
    return json.loads(
        json.dumps(value, default=lambda other: other.item() if hasattr(other, "item") else str(other))
    )


def _merge(entries: Entries, changes: Entries) -> Entries:
    merged = dict(entries)
    for name, change in changes.items():
        merged[name] = change if "value" in change else merged.get(name, {}) | change
    return merged


class Positions:
    """Kept in memory, and so forgotten with their view."""

    def __init__(self) -> None:
        self._entries: Entries = {}

    def read(self) -> Entries:
        return self._entries

    def write(self, changes: Entries, *, afresh: bool = False) -> None:
        """Merge these entries with the present ones, or with `afresh` put them in their place."""
        self._entries = _merge({} if afresh else self.read(), changes)

    def start_from(self, starts: Mapping[str, Any], parameters: Iterable[str]) -> None:
        """Let the notebook's code win. Any changed start value resets the view, and a parameter always holds."""
        fresh = {name: {"value": to_plain(start), "start": to_plain(start)} for name, start in starts.items()}
        stored = {name: entry for name, entry in self.read().items() if name in fresh and "start" in entry}
        with suppress(OSError):
            if any(entry["start"] != fresh[name]["start"] for name, entry in stored.items()):
                self.write(fresh, afresh=True)
            elif parameters:
                self.write({name: fresh[name] for name in parameters})


class StoredPositions(Positions):
    """Kept in a study under `key`. A view's plain name is where format 1, and a script, keep its controls."""

    def __init__(self, file: StudyFile, key: str) -> None:
        self._file = file
        self._key = key
        self._unsaved: Entries | None = None

    def read(self) -> Entries:
        if self._unsaved is not None:
            return self._unsaved
        stored = self._file.read()["controls"]
        entries = stored.get(self._key, stored.get(self._key.rpartition("/")[2], {}))
        return {name: entry for name, entry in entries.items() if isinstance(entry, dict)}

    def write(self, changes: Entries, *, afresh: bool = False) -> None:
        try:
            with self._file.changing() as state:
                state["controls"][self._key] = _merge({} if afresh else self.read(), changes)
            self._unsaved = None
        except OSError:  # the controls go on working
            self._unsaved = _merge({} if afresh else self.read(), changes)
            raise
