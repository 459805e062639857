"""A study's texts as values of a flow, from study.json and the files to `known` and `questioned`."""

import time
from typing import Any

import pandas as pd

from ...core.corpus import Corpus
from ...core.counts import Texts
from ...reading.check import check_corpus
from ..study import texts
from ..study.file import StudyFile
from ..study.texts import ROLES, Source
from .flow import Flow
from .section import TEXTS_KEY

_WHAT_IS_READ = ("example", "place", "metadata", "reading")
_SHARE_OF_TIME = 0.05  # that a page may spend on looking at a large folder
_MISSING_ROLE = {
    "known": "No text is known. On the page “Your texts”, give some texts an author and the role “known”.",
    "questioned": "No text is questioned. On the page “Your texts”, give one the role “questioned”.",
}


class FileWatch:
    """Notes when a file of the texts is edited, added or removed."""

    def __init__(self, file: StudyFile) -> None:
        self._file = file
        self._next_look = 0.0
        self._stamps: tuple[Any, str] = (None, "")

    def look(self, now: bool) -> None:
        if now or time.monotonic() > self._next_look:
            self._stamps = (None, "")

    def get_stamp(self, origin: Source) -> str:
        if self._stamps[0] != origin:
            started = time.monotonic()
            try:
                self._stamps = (origin, texts.stamp_files(self._file, origin))
            finally:
                self._next_look = started + max(1, (time.monotonic() - started) / _SHARE_OF_TIME)
        return self._stamps[1]


def _select_roles(everything: Texts, names: list[str]) -> Texts | None:
    if len(names) == len(everything):
        return everything
    return everything.subset(names) if names else None


def _define_role(flow: Flow, name: str, *wanted: str) -> None:
    """A change to other texts' roles leaves this value as it is."""

    def list_names(roles: dict[str, str]) -> list[str]:
        names = [text for text, role in roles.items() if role in wanted]
        if not names and name != "background":
            raise ValueError(_MISSING_ROLE[wanted[0]])
        return names

    flow.define(f"{name}/names", list_names)
    flow.define(name, _select_roles, scope=name)


def _check_used_texts(file_check: pd.DataFrame | None, roles: dict[str, str]) -> pd.DataFrame | None:
    """The folder's other files are no part of the study, and their names stay out of a package."""
    if file_check is None or len(file_check) == len(roles):
        return file_check
    return file_check.loc[list(roles)]


def define_texts(flow: Flow, file: StudyFile, example: Source, watch: FileWatch) -> None:
    """The functions without parameters are the finest parts of the state, so that a change wakes only what it must."""

    def get_part(*names: str) -> Source:
        source = flow.get("source")
        return {name: source[name] for name in names if name in source}

    flow.define("state", file.read)
    flow.define(TEXTS_KEY, lambda: flow.get("state").get("current", ""))
    flow.define("sources", lambda: flow.get("state")["sources"])
    flow.define("source", lambda: texts.get_current_source(flow.get("state")) or example)
    flow.define("example", lambda: flow.get("source").get("example"))
    flow.define("origin", lambda: get_part(*_WHAT_IS_READ))
    flow.define("stamp", lambda: watch.get_stamp(flow.get("origin")))
    flow.define("chosen_spelling", lambda: flow.get("source").get("spelling"))
    flow.define("corrections", lambda: texts.list_corrections(flow.get("source")))

    flow.define("as_read", lambda origin, stamp: texts.read_source(file, origin))
    flow.define("respelled", lambda as_read, chosen_spelling: texts.apply_spelling(as_read, chosen_spelling))
    flow.define("everything", lambda respelled, corrections: texts.apply_corrections(respelled, corrections))
    flow.define("roles", lambda everything, source: texts.assign_roles(everything.meta, source))
    flow.define("made_from", lambda source, as_read: texts.compute_origin(source, as_read))
    flow.define(
        "file_check", lambda everything: check_corpus(everything) if isinstance(everything, Corpus) else None
    )
    flow.define("check", _check_used_texts)
    _define_role(flow, "corpus", *ROLES[:3])
    for role in ROLES[:3]:
        _define_role(flow, role, role)
