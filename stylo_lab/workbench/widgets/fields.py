"""The widget of a control, with its line of help; and the arrangement of several."""

from collections.abc import Mapping
from typing import Any

import ipywidgets

from ..rendering.markup import render_prose
from .controls import Control

SUBJECT = "subject"  # the group of the controls that say which texts or words one kind of picture is about
_LONG_LABEL = 24  # characters


def make_box(children: list[Any], *classes: str, kind: Any = ipywidgets.VBox) -> Any:
    return kind(children, _dom_classes=classes)


def make_row(children: list[Any]) -> Any:
    return make_box(children, "stylo-row", kind=ipywidgets.HBox)


def make_fold(title: str, content: Any) -> Any:
    return ipywidgets.Accordion([content], titles=[title])


def _make_widget(control: Control, label: str) -> Any:
    match control.kind:
        case "tick":
            return ipywidgets.Checkbox(control.start, description=label, indent=False)
        case "number":
            return ipywidgets.BoundedFloatText(control.start, min=0, max=10**6, description=label)
        case "line":
            return ipywidgets.Text(control.start, description=label, continuous_update=False)
        case "lines":
            return ipywidgets.Textarea(control.start, description=label, continuous_update=False, rows=2)
        case "several":
            return ipywidgets.SelectMultiple(description=label, rows=8 if callable(control.options) else 4)
        case "slider":
            return ipywidgets.SelectionSlider(options=[("", control.start)], description=label)
    return ipywidgets.Dropdown(description=label)


class Field:
    def __init__(self, name: str, control: Control) -> None:
        self.control = control
        self.widget = _make_widget(control, control.label or name.replace("_", " "))
        self._help = ipywidgets.HTML()
        self.box = make_box([self.widget, self._help], "stylo-control")
        self._has_value = True
        self.show_idleness(control.group == SUBJECT)

    def show_value(self, value: Any, options: Any) -> None:
        """Either may be an error, if the texts cannot be had."""
        self._has_value = not isinstance(value, BaseException) and options != []
        with self.widget.hold_sync():
            if isinstance(options, list) and tuple(options) != tuple(self.widget.options):
                self.widget.options = options
                if (not self.control.group or self.control.kind == "several") and any(
                    len(label) > _LONG_LABEL for label, _ in options
                ):
                    self.box.add_class("stylo-wide")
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
            parts.append(make_fold(f"More about the {group.lower()}" if front else group, pack(folded)))
    return parts
