"""The views that share one flow, and when each of them is drawn anew."""

import asyncio
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..study.notebooks import get_run
from .flow import Flow
from .kernel import has_reader
from .section import TEXTS_KEY

if TYPE_CHECKING:
    from .view import View

# JupyterLab hands a widget's messages to another thread than the one that runs cells and timers.
LOCK = threading.RLock()
_TICK_SECONDS = 0.2
_BETWEEN_CELLS_SECONDS = 0.15
_REST_SECONDS = 0.6  # the other views wait until a slider has come to rest


class Page:
    """`look_outside` notes changes to files. It takes whether it must look now, or may put that off."""

    def __init__(self, look_outside: Callable[[bool], None] | None = None) -> None:
        self.flow = Flow()
        self.flow.define(TEXTS_KEY, lambda: "")
        self.views: dict[str, View] = {}
        self.has_reader = has_reader()
        self._look_outside = look_outside
        self._next_drawing = 0.0
        self._is_ticking = self.has_reader and look_outside is not None
        if self._is_ticking:
            asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick)

    def look_again(self, *, at_files: bool = True) -> None:
        if self._look_outside is not None:
            self._look_outside(at_files)
        self.flow.look_again()

    def _mark_stale_views(self) -> list["View"]:
        """A view may turn out to be current once another has computed what they share."""
        stale = [view for view in self.views.values() if view.is_stale()]
        for view in self.views.values():
            view.mark_busy(view in stale)
        return stale

    def refresh(self) -> None:
        """Bring every view up to date, with changes from other pages and to the files."""
        with LOCK:
            self.look_again()
            for view in self._mark_stale_views():
                view.refresh()

    def follow_change(self, view: "View") -> None:
        """Redraw the view in which the user has changed something, and soon the others."""
        self.flow.look_again(retry=(KeyboardInterrupt, OSError, MemoryError))
        if self._is_ticking:
            self.look_again(at_files=False)
            self._mark_stale_views()
            view.refresh()
            self._next_drawing = time.monotonic() + _REST_SECONDS
        else:
            self.refresh()
            view.refresh()

    def put_off(self) -> bool:
        """Say whether a new view can wait for the timer. Voilà shows no progress of a cell that is still running."""
        self._next_drawing = time.monotonic() + _BETWEEN_CELLS_SECONDS
        return self._is_ticking and get_run() is not None

    def draw_next(self) -> bool:
        """Draw one stale view, so that the controls are heard before the next. Returns whether there was any."""
        with LOCK:
            self.look_again(at_files=False)
            stale = self._mark_stale_views()
            if stale and time.monotonic() > self._next_drawing:
                stale[0].refresh()
            return bool(stale)

    def _tick(self) -> None:
        has_work = False
        try:
            has_work = self._is_ticking and self.draw_next()
        finally:
            if self._is_ticking:
                asyncio.get_running_loop().call_later(0.03 if has_work else _TICK_SECONDS, self._tick)

    def close(self) -> None:
        """A notebook that opens its study again leaves these views behind, and nothing would keep them current."""
        self._is_ticking = False
        for view in self.views.values():
            view.close()
