"""One result of a notebook, as a function of the state. It has no widgets, so a report can compute it too."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any
from unittest.mock import patch

import matplotlib.pyplot as plt

from ...core.checks import check_choice
from ...plot.page import columns_offered
from ...plot.style import house_style
from ..rendering.markup import find_main_part, split_into_parts
from ..study.positions import Entries, Positions, to_plain
from .controls import Control, Options
from .flow import Flow

TEXTS_KEY = "key of the texts"  # a value of every flow


def _get_default(control: Control, options: Options) -> Any:
    values = [value for _, value in options]
    if control.kind == "several":
        return ()
    if control.start in values or not values:
        return control.start
    return values[0]


def _resolve_typed(control: Control, entry: dict[str, Any]) -> Any:
    value = entry.get("value")
    return value if type(value) is type(control.start) else control.start


def _resolve_choice(control: Control, entry: dict[str, Any], options: Options, texts: str) -> Any:
    """A choice holds while it is on offer. One among options that come with the texts lapses with those texts."""
    default = _get_default(control, options)
    if entry.get("texts", texts) != texts:
        return default
    wanted = entry.get("value")
    plain_values = to_plain([value for _, value in options])
    if control.kind == "several":
        chosen = wanted if isinstance(wanted, list) else []
        return tuple(value for (_, value), plain in zip(options, plain_values) if plain in chosen)
    return options[plain_values.index(wanted)][1] if wanted in plain_values else default


class Section:
    """Defines on the flow the value of each control, and the parts that `draw` gives for them.

    adjust: a function of the moved control's name and all the values, which gives the controls that move with it.
    outer_scopes: where its functions look for their inputs, after its own controls and before the plain names.
    """

    def __init__(
        self,
        flow: Flow,
        name: str,
        draw: Callable[..., Any],
        controls: Mapping[str, Control],
        positions: Positions,
        *,
        title: str = "",
        inputs: list[str] | None = None,
        adjust: Callable[[str, dict[str, Any]], dict[str, Any]] | None = None,
        outer_scopes: tuple[str, ...] = (),
    ) -> None:
        self.flow = flow
        self.name = name
        self.title = title
        self.controls = dict(controls)
        self.positions = positions
        self.label_columns: list[str] = []  # those that could name the texts of the present figure
        self._draw = draw
        self._adjust = adjust
        self._last_inputs: dict[str, Any] = {}
        self._scopes = (name, *outer_scopes)
        flow.define(f"{name}/stored positions", positions.read)
        for setting, control in controls.items():
            self._define_control(setting, control)
        parameters = inspect.signature(draw).parameters if inputs is None else inputs
        flow.define(self.answer_name, self._draw_parts, scopes=self._scopes, parameters=parameters)

    @property
    def answer_name(self) -> str:
        return f"{self.name}/the answer"

    def _define(self, name: str, function: Callable[..., Any], inputs: list[str]) -> None:
        """Define a value of this view whose function takes its inputs in their order."""
        self.flow.define(
            f"{self.name}/{name}",
            lambda **values: function(*values.values()),
            scopes=self._scopes,
            parameters=inputs,
        )

    def _define_control(self, setting: str, control: Control) -> None:
        stored = f"stored {setting}"
        offered = f"offered {setting}"
        options = f"options of {setting}"
        self._define(stored, partial(self._find_entry, setting), [])
        if control.options is None:
            self._define(setting, partial(_resolve_typed, control), [stored])
        else:
            if callable(control.options):
                self._define(f"{setting}/chosen", lambda entry: entry.get("value"), [stored])
                scopes = (f"{self.name}/{setting}", *self._scopes)
                self.flow.define(f"{self.name}/{offered}", control.options, scopes=scopes)
                self._define(options, control.list_options, [offered])
            else:
                self._define(options, partial(self._list_fixed_options, control), [stored])
            self._define(setting, partial(_resolve_choice, control), [stored, options, TEXTS_KEY])
        if control.idle is not None:
            self.flow.define(f"{self.name}/idleness of {setting}", control.idle, scopes=self._scopes)

    def _find_entry(self, setting: str) -> dict[str, Any]:
        return self.flow.get(f"{self.name}/stored positions").get(setting, {})

    @staticmethod
    def _list_fixed_options(control: Control, entry: dict[str, Any]) -> Options:
        """A parameter may have set a value that is not on offer, in this notebook or where the study was last open."""
        options = control.list_options(control.options, control.start)
        if isinstance(control.options, Mapping):
            return options
        return control.list_options([value for _, value in options], entry.get("start"))

    def _call_draw(self) -> tuple[Any, ...]:
        """A function may end in plt.show(), and return nothing. Its figures are then the answer."""
        open_before = plt.get_fignums()
        with house_style(), patch.object(plt, "show", lambda *_, **__: None):
            parts = split_into_parts(self._draw(**self._last_inputs))
        return parts or tuple(plt.figure(number) for number in plt.get_fignums() if number not in open_before)

    def _draw_parts(self, **inputs: Any) -> tuple[Any, ...]:
        self._last_inputs = inputs
        open_before = set(plt.get_fignums())
        columns: list[str] = []
        token = columns_offered.set(columns)
        try:
            return self._call_draw()
        finally:
            columns_offered.reset(token)
            self.label_columns = list(dict.fromkeys(columns))
            for number in set(plt.get_fignums()) - open_before:
                plt.close(number)  # or the notebook would show it once more

    def redraw(self) -> Any:
        """Draw the present figure anew, as `sl.plot.save` does for another page."""
        return find_main_part(self._call_draw())

    def look_up(self, name: str) -> Any:
        """Return a value of this view, such as a control's, or the error that stands in its place."""
        return self.flow.get_outcome(f"{self.name}/{name}")

    def list_starts(self) -> dict[str, Any]:
        return {setting: control.start for setting, control in self.controls.items()}

    def check_starts(self, settings: Iterable[str]) -> None:
        """Refuse a start value that the texts do not offer. Silence would show an answer to another question."""
        for setting in settings:
            control = self.controls[setting]
            options = self.look_up(f"options of {setting}") if callable(control.options) else None
            if isinstance(options, list) and control.start not in [value for _, value in options]:
                check_choice(setting, control.start, [str(value) for _, value in options])

    def move(self, setting: str, value: Any) -> None:
        """Store a control's new value. Every start goes with it, so that a later change of one is noticed."""
        moved = {setting: value}
        if self._adjust is not None:
            values = {name: self.look_up(name) for name in self.controls}
            moved |= self._adjust(setting, values | moved)
        entries: Entries = {name: {"start": to_plain(start)} for name, start in self.list_starts().items()}
        for name, new_value in moved.items():
            entries[name]["value"] = to_plain(new_value)
            if callable(self.controls[name].options):
                entries[name]["texts"] = self.flow.get(TEXTS_KEY)
        self.positions.write(entries)

    def reset(self) -> None:
        self.positions.write({}, afresh=True)
