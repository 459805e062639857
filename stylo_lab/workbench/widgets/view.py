"""The one kind of live view: a section's controls and its answer, as widgets that follow the state."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import ipywidgets
import pandas as pd

from ...core.checks import UnknownName
from ...core.history import History
from ...core.progress import progress_shown_by
from ...core.result_history import get_history
from ...plot.figures import get_figure
from ..rendering.markup import find_main_part, render_parts, render_prose
from ..study.notebooks import Mode
from .actions import attempt, make_button, offer_files
from .fields import SUBJECT, Field, arrange, make_box, make_fold, make_row
from .flow import is_same
from .kernel import HINT, LOCK, show_stills, show_widget
from .page import Page
from .save_form import SaveForm
from .section import Section

_NOTHING_YET = object()


class View:
    """`controls` holds the widgets by name, `figure` the figure or table on show, and `error` why there is none.

    Parameters
    ----------
    is_result : bool
        Offer to save it.
    is_folded : bool
        Show only its title, and compute nothing, until that is clicked.
    note : str
        How to read it.
    actions : dict
        Its buttons: for each label, a function that may return markup to show.
    lead : list
        Widgets that stand first, in one row with the controls and the buttons.
    hidden : list
        Widgets through which the answer's own markup reaches the kernel.
    explain : function
        From the figure to the markup of a fold below it. It makes this an explorer, with the controls at its side.
    """

    def __init__(
        self,
        page: Page,
        section: Section,
        *,
        is_result: bool = False,
        is_folded: bool = False,
        note: str | None = None,
        actions: Mapping[str, Callable[[], str | None]] | None = None,
        lead: Sequence[Any] = (),
        hidden: Sequence[Any] = (),
        explain: Callable[[Any], str] | None = None,
    ) -> None:
        self.page = page
        self.section = section
        self.parts: tuple[Any, ...] = ()
        self.error: str | None = None
        self._shown: dict[str, Any] = {}  # the flow's outcomes as the widgets have them
        self._explain = explain
        self._is_folded = is_folded
        self._fields = {name: self._make_field(name) for name in section.controls}
        self.status = ipywidgets.HTML(_dom_classes=["stylo-status"])
        self._progress = ipywidgets.HTML()
        self.sentence = ipywidgets.HTML(_dom_classes=["stylo-lead"])
        self.answer = ipywidgets.HTML(_dom_classes=["stylo-answer"])
        self._explanation = ipywidgets.HTML()
        self.save_form = (
            SaveForm(lambda options: self.act(partial(self._save, options))) if is_result else None
        )
        self.buttons = {
            label: make_button(label, partial(self.act, action), "primary")
            for label, action in (actions or {}).items()
        }
        if explain is not None:
            self.buttons["Reset"] = make_button("Reset", partial(self.act, section.reset))
        self._note = ipywidgets.HTML(render_prose(" ".join(note.split()), "stylo-note") if note else "")
        self._box = self._lay_out(lead, hidden)
        self.fold = make_fold(section.title, self._box) if is_folded and page.mode in Mode.LIVE else None
        if self.fold is not None:
            self.fold.observe(lambda _: self.act(lambda: ""), "selected_index")

    def _make_field(self, name: str) -> Field:
        """A slider is made as it will stand. A list gets its options later, since they may wait for the texts."""
        control = self.section.controls[name]
        value = control.start
        options = control.list_options(control.options, value) if control.kind == "slider" else []
        if options and not isinstance(self.section.look_up(name), BaseException):
            value = self.section.look_up(name)
            options = self.section.look_up(f"options of {name}")
        return Field(name, control, partial(self._on_move, name), value, options)

    def _lay_out(self, lead: Sequence[Any], hidden: Sequence[Any]) -> Any:
        buttons = list(self.buttons.values())
        if lead:
            row = make_row([*lead, *(field.box for field in self._fields.values()), *buttons])
            return make_box([row, self.answer, self.status], "stylo-view")
        saving = [self.save_form.button] if self.save_form else []
        foot = [make_row(saving + buttons), *([self.save_form.box] if self.save_form else []), self.status]
        if self._explain is None:
            controls = arrange(self._fields, in_column=False)
            parts = [self.sentence, *controls, self._progress, self.answer, self._note, *foot, *hidden]
            return make_box(parts, "stylo-view")
        subject = [field.box for field in self._fields.values() if field.control.group == SUBJECT]
        others = {name: field for name, field in self._fields.items() if field.control.group != SUBJECT}
        side = make_box(arrange(others, in_column=True), "stylo-side")
        below = make_fold("How this was made", self._explanation)
        main = make_box(
            [*foot, make_row(subject), self.sentence, self._progress, self.answer, below], "stylo-main"
        )
        return make_box([make_box([side, main], "stylo-beside", kind=ipywidgets.HBox)], "stylo-view")

    @property
    def controls(self) -> dict[str, Any]:
        return {name: field.widget for name, field in self._fields.items()}

    @property
    def figure(self) -> Any:
        """A table as it is, and a plot as its Matplotlib figure."""
        main = find_main_part(self.parts)
        return main if main is None or hasattr(main, "columns") else get_figure(main)

    @property
    def drawn(self) -> Any:
        """The plot or table as its function gave it, or else the words that stand in its place."""
        main = find_main_part(self.parts)
        if main is None:
            return self.error or " ".join(self.parts)
        return main

    @property
    def history(self) -> History:
        return get_history(find_main_part(self.parts))

    @property
    def values(self) -> dict[str, Any]:
        return {name: widget.value for name, widget in self.controls.items()}

    def redraw(self) -> Any:
        return self.section.redraw()

    def show(self, *, must_answer: bool = False) -> None:
        """Display the view and draw it. Without a reader, a mistake stops the run; so does any error if `must_answer`."""
        name = self.section.name
        mode = self.page.mode
        with LOCK:
            if name in self.page.views:
                self.page.views[name].close()
            self.page.views[name] = self
            self.page.look_again(at_files=False)
            self._show_controls(with_texts=False)
            if mode in Mode.LIVE:
                self.mark_busy()
                show_widget(make_box([self.fold], "stylo-view", "stylo-fold") if self.fold else self._box)
            self.page.draw_new_view(self)
        outcome: Any = self._shown.get(self.section.answer_name)
        is_refusal = isinstance(outcome, ValueError | MemoryError) and not isinstance(outcome, UnknownName)
        may_refuse = is_refusal and not must_answer and (mode is Mode.PAPERMILL or self._is_folded)
        stops_run = mode in Mode.SCRIPT | Mode.PAPERMILL and not may_refuse
        if self.error and (stops_run or isinstance(outcome, KeyboardInterrupt)):
            raise outcome
        if mode is Mode.PAPERMILL:
            show_stills([self.error] if self.error else self.parts)

    def is_stale(self) -> bool:
        if self.fold is not None and self.fold.selected_index is None:
            return False
        if self.section.answer_name not in self._shown:
            return True
        return any(self.page.flow.may_have_changed(name, outcome) for name, outcome in self._shown.items())

    def mark_busy(self, is_busy: bool = True) -> None:
        if is_busy:
            self.answer.add_class("stylo-busy")
        else:
            self.answer.remove_class("stylo-busy")

    def _show_progress(self, bar: str) -> None:
        if bar:  # the end of one loop is not the end of the work
            self._progress.value = bar

    def _look_up(self, name: str) -> Any:
        """Get one of the section's values, and note that the widgets rest on it."""
        name = f"{self.section.name}/{name}"
        self._shown[name] = self.page.flow.get_outcome(name)
        return self._shown[name]

    def _show_controls(self, *, with_texts: bool) -> None:
        """Without the texts, show only the values that do not have to wait for them."""
        for name, field in self._fields.items():
            control = field.control
            if with_texts or not callable(control.options):
                options = None if control.options is None else self._look_up(f"options of {name}")
                field.show_value(self._look_up(name), options)
            if with_texts:
                field.show_idleness(control.idle and self._look_up(f"idleness of {name}"))

    def _is_first_to_fail(self, error: BaseException) -> bool:
        for view in self.page.views.values():
            if is_same(view._shown.get(view.section.answer_name), error):
                return view is self
        return True

    def _render(self, outcome: Any) -> tuple[str, str]:
        """Take over an outcome. Returns the markup of its opening sentence, and of the rest."""
        self.parts = ()
        self.error = None
        if not isinstance(outcome, BaseException):
            try:
                pieces = [] if self.page.mode in Mode.PAPERMILL | Mode.REPORT else render_parts(outcome)
                self.parts = outcome
                if len(pieces) > 1 and isinstance(outcome[0], str):
                    return pieces[0], "".join(pieces[1:])
                return "", "".join(pieces)
            except Exception as error:  # the function gave something that is no figure, table or sentence
                outcome = self._shown[self.section.answer_name] = error
        self.error = self.page.explain(outcome)
        is_told = self.fold is None and not self._is_first_to_fail(outcome)
        return "", "" if is_told else render_prose(self.error, "stylo-problem")

    def refresh(self) -> None:
        """Show the present state. While this runs the browser holds back changes and then sends only the last."""
        if not self.is_stale():
            self.mark_busy(False)
            return
        self.mark_busy()
        before = self._shown.get(self.section.answer_name, _NOTHING_YET)
        token = progress_shown_by.set(self._show_progress)
        try:
            self._show_controls(with_texts=False)
            outcome = self.page.flow.get_outcome(self.section.answer_name)
            self._shown[self.section.answer_name] = outcome
            self._show_controls(with_texts=True)
        finally:
            progress_shown_by.reset(token)
            self._progress.value = ""
        with self.answer.hold_sync():
            if outcome is not before or self.error:
                self.sentence.value, self.answer.value = self._render(outcome)
            self.mark_busy(False)
        self.status.value = ""
        self._note.layout.display = None if self.parts else "none"
        if self.save_form is not None:
            self.save_form.follow(self.figure, self.section.label_columns)
        if self._explain is not None:
            self._explanation.value = "" if self.figure is None else self._explain(self.drawn)

    def act(self, action: Callable[[], str | None]) -> None:
        """Run what a click asks for, and then show the state that it leaves."""
        with LOCK:
            outcome = attempt(action, self.status, self.page.explain)
            self.page.follow_change(self)
            self.status.value = outcome

    def _on_move(self, name: str, value: Any) -> None:
        problem = ""
        try:
            self.section.move(name, value)
        except (ValueError, OSError) as error:
            problem = render_prose(self.page.explain(error), "stylo-problem")
        self._shown[f"{self.section.name}/{name}"] = _NOTHING_YET  # the widget may hold a refused value
        self.page.follow_change(self)
        self.status.value = problem

    def _save(self, options: dict[str, Any]) -> str:
        on_show = self.parts
        self.page.look_again()
        self.refresh()
        if self.figure is None or self.parts is not on_show:
            raise ValueError(
                "The texts or the settings have just changed. Look at the new answer, and save again."
            )
        saver = self.page.saver
        about = self.page.describe_origin()
        if isinstance(self.figure, pd.DataFrame):
            files = saver.save(saver.make_name("figures/table"), self.figure, "xlsx", about)
        else:
            files = saver.save(saver.make_name("figures/figure"), self, "figure", about, **options)
        return offer_files([saver.file.locate(name) for name in files])

    def close(self) -> None:
        self._box.children = [ipywidgets.HTML(render_prose(HINT))]

    def _ipython_display_(self) -> None:
        """It showed itself when it was made."""
