"""The widget of a control, with its line of help; and the arrangement of several."""

import html
import json
from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets

from ..rendering.markup import render_prose
from .controls import Control, get_label, name_fold
from .kernel import LOCK

SUBJECT = "subject"  # the group of the controls that say which texts or words one kind of picture is about
_LONG_LABEL = 24  # characters


def make_box(children: list[Any], *classes: str, kind: Any = ipywidgets.VBox) -> Any:
    return kind(children, _dom_classes=classes)


def make_row(children: list[Any]) -> Any:
    return make_box(children, "stylo-row", kind=ipywidgets.HBox)


def make_fold(title: str, content: Any) -> Any:
    return ipywidgets.Accordion([content], titles=[title])


def _make_widget(control: Control, label: str, value: Any, options: Any) -> Any:
    match control.kind:
        case "tick":
            return ipywidgets.Checkbox(value, description=label, indent=False)
        case "number":
            return ipywidgets.BoundedFloatText(value, min=0, max=10**6, description=label)
        case "line":
            return ipywidgets.Text(value, description=label, continuous_update=False)
        case "lines":
            return ipywidgets.Textarea(value, description=label, continuous_update=False, rows=2)
        case "several":
            rows = 8 if callable(control.options) else 4
            return ipywidgets.SelectMultiple(options=options, value=value or (), description=label, rows=rows)
        case "slider":
            return ipywidgets.SelectionSlider(options=options, value=value, description=label)
    return ipywidgets.Dropdown(options=options, value=value if options else None, description=label)


class Field:
    """`on_move` hears the values that the user chooses, and not those that are shown."""

    def __init__(
        self, name: str, control: Control, on_move: Callable[[Any], None], value: Any, options: Any
    ) -> None:
        self.control = control
        self._label = get_label(name, control)
        self._on_move = on_move
        self._is_showing = False
        self._has_value = True
        self._help = ipywidgets.HTML()
        self._heard = ipywidgets.HTML(_dom_classes=["stylo-heard"])
        self.box = make_box([], "stylo-control")
        self._put_new_widget(value, options)
        self.show_idleness(control.group == SUBJECT)

    def _put_new_widget(self, value: Any, options: Any) -> None:
        self.widget = _make_widget(self.control, self._label, value, options)
        self.widget.observe(self._hear, "value")
        self.box.children = [self.widget, self._help, self._heard]

    def _hear(self, change: Any) -> None:
        with LOCK:
            if not self._is_showing:
                self._on_move(change["new"])

    def show_value(self, value: Any, options: Any) -> None:
        """Either may be an error, if the texts cannot be had."""
        self._has_value = not isinstance(value, BaseException) and options != []
        is_new_range = isinstance(options, list) and tuple(options) != tuple(self.widget.options)
        if (
            is_new_range and self.control.kind == "slider"
        ):  # a browser's slider can miss a change of its range
            self._put_new_widget(value, options)
        self._is_showing = True
        try:
            self._update_widget(value, options if is_new_range else None)
        finally:
            self._is_showing = False
        has_long_label = isinstance(options, list) and any(len(label) > _LONG_LABEL for label, _ in options)
        if has_long_label and (not self.control.group or self.control.kind == "several"):
            self.box.add_class("stylo-wide")
        # The browser fades the answer for as long as the widget shows anything else than this.
        self._heard.value = html.escape(json.dumps(getattr(self.widget, "index", self.widget.value)))

    def _update_widget(self, value: Any, new_options: Any) -> None:
        with self.widget.hold_sync():
            if new_options is not None:
                self.widget.options = new_options
            if self._has_value:
                self.widget.value = value
            elif self.control.kind in ("list", "several"):  # its options were those of other texts
                self.widget.options = []

    def show_idleness(self, idleness: Any) -> None:
        """Disable the control if it has no effect. A reason takes the place of its help."""
        is_idle = bool(idleness) and not isinstance(idleness, BaseException)
        self.widget.disabled = is_idle or not self._has_value
        line = idleness if is_idle and isinstance(idleness, str) else self.control.help
        self._help.value = render_prose(line, "stylo-help") if line else ""
        if self.control.group == SUBJECT:
            self.box.layout.display = "none" if is_idle else None


def arrange(fields: Mapping[str, Field], *, in_column: bool) -> list[Any]:
    """Put the fields under their groups' headings, with the folded ones behind one line for each group."""
    groups: dict[str, list[Field]] = {}
    for field in fields.values():
        groups.setdefault(field.control.group, []).append(field)
    pack = make_box if in_column else make_row
    parts = []
    for group, members in groups.items():
        front = [field.box for field in members if not field.control.is_folded]
        folded = [field.box for field in members if field.control.is_folded]
        if group and front:
            parts.append(ipywidgets.HTML(render_prose(group, "stylo-heading")))
        if front:
            parts.append(pack(front))
        if folded:
            parts.append(make_fold(name_fold(group, (field.control for field in members)), pack(folded)))
    return parts
