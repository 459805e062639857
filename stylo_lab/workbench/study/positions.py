"""Where the controls of one view stand."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from .file import StudyFile

Entries = dict[
    str, dict[str, Any]
]  # for each control its "value", and the "start" that it had in the notebook


def to_plain(value: Any) -> Any:
    """Give a value the form that it has after a visit to study.json."""
    return json.loads(
        json.dumps(value, default=lambda other: other.item() if hasattr(other, "item") else str(other))
    )


class Positions:
    """Kept in the study under `key`, or in memory if there is no study.

    A view's plain name is where format 1, and a script, keep its controls.
    """

    def __init__(self, file: StudyFile | None = None, key: str = "") -> None:
        self._file = file
        self._key = key
        self._in_memory: Entries = {}

    def _find_entries(self, state: dict[str, Any]) -> Entries:
        stored = state["controls"]
        entries = stored.get(self._key, stored.get(self._key.rpartition("/")[2], {}))
        return {name: entry for name, entry in entries.items() if isinstance(entry, dict)}

    def read(self) -> Entries:
        if self._file is None:
            return self._in_memory
        return self._find_entries(self._file.read())

    def write(self, changes: Entries, *, afresh: bool = False) -> None:
        """Merge these entries with the stored ones, or with `afresh` put them in their place."""

        def merge(entries: Entries) -> Entries:
            merged = {} if afresh else dict(entries)
            for name, change in changes.items():
                is_new_value = "value" in change
                merged[name] = change if is_new_value else merged.get(name, {}) | change
            return merged

        if self._file is None:
            self._in_memory = merge(self._in_memory)
            return
        try:
            with self._file.changing() as state:
                state["controls"][self._key] = merge(self._find_entries(state))
        except OSError as error:  # the controls go on working
            self._in_memory = merge(self.read())
            self._file = None
            raise OSError(
                f"These settings could not be kept in the study ({error.strerror or error})."
            ) from None

    def start_from(self, starts: Mapping[str, Any], parameters: Iterable[str] = ()) -> None:
        """Let the notebook's code win. Any changed start value resets the view, and a parameter always holds."""
        stored = self.read()
        fresh = {name: {"value": to_plain(start), "start": to_plain(start)} for name, start in starts.items()}
        if any(
            entry.get("start", fresh[name]["start"]) != fresh[name]["start"]
            for name, entry in stored.items()
            if name in fresh
        ):
            self.write(fresh, afresh=True)
        elif parameters:
            self.write({name: fresh[name] for name in parameters})
