"""The views that share one flow."""

from collections.abc import Iterable
from typing import Any

from ...core.checks import Refusal
from ..rendering.messages import describe_error
from ..study.file import StudyFile
from ..study.notebooks import Mode
from ..study.saving import Saver
from .controls import locate_control
from .flow import Flow
from .kernel import LOCK
from .section import TEXTS_KEY


class Page:
    """`views` holds each View by the name of its section."""

    def __init__(self, mode: Mode, file: StudyFile) -> None:
        self.mode = mode
        self.file = file
        self.saver = Saver(file)
        self.flow = Flow()
        self.flow.define(TEXTS_KEY, lambda: "")
        self.views: dict[str, Any] = {}

    def look_again(self, *, at_files: bool = True) -> None:
        self.flow.look_again()

    def mark_stale_views(self) -> list[Any]:
        """A view may turn out to be current once another has computed what they share."""
        stale = [view for view in self.views.values() if view.is_stale()]
        for view in self.views.values():
            view.mark_busy(view in stale)
        return stale

    def refresh(self) -> None:
        """Bring every view up to date."""
        with LOCK:
            self.look_again()
            for view in self.mark_stale_views():
                view.refresh()

    def draw_new_view(self, view: Any) -> None:
        view.refresh()

    def follow_change(self, view: Any) -> None:
        """Show what the user has changed in a view."""
        self.flow.look_again(retry=(KeyboardInterrupt, OSError, MemoryError))
        self.refresh()
        view.refresh()

    def describe_origin(self) -> dict[str, Any]:
        """Say what a result that is saved now was made from."""
        return {}

    def locate_option(self, option: str) -> str:
        """Say where its control is, or return an empty string."""
        for view in self.views.values():
            if option in view.section.controls:
                return locate_control(option, view.section.controls)
        return ""

    def point_to(self, options: Iterable[str], opening: str = "To change this") -> str:
        places = [place for place in map(self.locate_option, dict.fromkeys(options)) if place]
        return f"{opening}, see {', or '.join(places)}." if places else ""

    def explain(self, error: BaseException) -> str:
        """Give an error's cause, and the controls that cure it. Without such a control, a programmer gets the code."""
        if not isinstance(error, Refusal):
            return describe_error(error)
        in_python = "" if self.mode is Mode.PAGE else error.in_python
        return f"{error.cause} {self.point_to(error.options) or in_python}".rstrip()
