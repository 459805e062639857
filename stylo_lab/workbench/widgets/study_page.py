"""A page on a study. Its flow leads from study.json and the files to `known` and `questioned`, and follows them."""

import asyncio
import time
from typing import Any

import pandas as pd

from ...core.corpus import Corpus
from ...core.counts import Texts
from ...reading.check import check_corpus
from ..study import texts
from ..study.file import StudyFile
from ..study.notebooks import Mode
from ..study.texts import ROLES, Source
from .flow import Flow
from .kernel import LOCK
from .page import Page
from .section import TEXTS_KEY
from .text_controls import locate_on_texts_page

_WHAT_IS_READ = ("example", "place", "metadata", "reading")
_SHARE_OF_TIME = 0.05  # that a page may spend on looking at a large folder
_TICK_SECONDS = 0.2
_REST_SECONDS = 0.6  # the other views wait until a slider has come to rest
_BETWEEN_CELLS_SECONDS = 0.1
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

    flow.define(f"the {name}/names", list_names)
    flow.define(name, _select_roles, scopes=(f"the {name}",))


def _check_used_texts(
    file_check: pd.DataFrame | None, corpus: Texts, everything: Texts
) -> pd.DataFrame | None:
    """Texts that are left out, and the folder's other files, are no part of any result."""
    if not isinstance(corpus, Corpus) or file_check is None:
        return None
    check = file_check if corpus is everything else check_corpus(corpus)
    return check if len(check) == len(corpus) else check.loc[list(corpus.texts)]


def _define_texts(flow: Flow, file: StudyFile, example: Source, watch: FileWatch) -> None:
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


class StudyPage(Page):
    """With a reader, a timer draws the views that other pages, or edits to the files, have made stale."""

    def __init__(self, mode: Mode, file: StudyFile, example: Source) -> None:
        super().__init__(mode, file)
        self.example = example
        self._watch = FileWatch(file)
        self._next_drawing = 0.0
        _define_texts(self.flow, file, example, self._watch)
        if mode in Mode.LIVE:
            self._timer = asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick)

    def look_again(self, *, at_files: bool = True) -> None:
        self._watch.look(at_files)
        super().look_again()

    def draw_new_view(self, view: Any) -> None:
        """Voilà shows no progress of a cell that is still running, so there the timer draws."""
        if self.mode is Mode.PAGE:
            self._next_drawing = time.monotonic() + _BETWEEN_CELLS_SECONDS
        else:
            view.refresh()

    def follow_change(self, view: Any) -> None:
        """Redraw the view in which the user has changed something, and soon the others."""
        if self.mode not in Mode.LIVE:
            super().follow_change(view)
            return
        self.flow.look_again(retry=(KeyboardInterrupt, OSError, MemoryError))
        self.look_again(at_files=False)
        self.mark_stale_views()
        view.refresh()
        self._next_drawing = time.monotonic() + _REST_SECONDS

    def locate_option(self, option: str) -> str:
        return super().locate_option(option) or locate_on_texts_page(option)

    def describe_origin(self) -> dict[str, Any]:
        return {"origin": self.flow.get("made_from")}

    def draw_next(self) -> bool:
        """Draw one stale view, so that the controls are heard before the next. Returns whether there was any."""
        with LOCK:
            self.look_again(at_files=False)
            stale = self.mark_stale_views()
            if stale and time.monotonic() > self._next_drawing:
                stale[0].refresh()
            return bool(stale)

    def _tick(self) -> None:
        has_work = False
        try:
            has_work = self.draw_next()
        finally:
            self._timer = asyncio.get_running_loop().call_later(
                0.03 if has_work else _TICK_SECONDS, self._tick
            )

    def close(self) -> None:
        """A notebook that opens its study again leaves these views behind, and nothing would keep them current."""
        self._timer.cancel()
        for view in self.views.values():
            view.close()
