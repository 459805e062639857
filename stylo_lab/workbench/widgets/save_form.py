"""One button that saves a view. For a figure, it first opens the options that a journal may ask for."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from ...plot.page import NARROWEST_CM, WIDEST_CM
from .actions import make_button
from .controls import Control
from .fields import Field, make_box, make_row

_OWN_NAMES = ("their names", "")
_OPTIONS = {
    "width_cm": Control(
        0.0,
        kind="number",
        label="width (cm)",
        help=f"From {NARROWEST_CM} to {WIDEST_CM}; 0 keeps the size on screen.",
    ),
    "labels": Control(label="labels", help="What the texts are called in the figure."),
    "grey": Control(False, kind="tick", help="For print without colour."),
    "caption": Control(True, kind="tick", help="The line above the figure, which gives its settings."),
}


class SaveForm:
    """`write` takes the options of `sl.plot.save`."""

    def __init__(self, write: Callable[[dict[str, Any]], None]) -> None:
        self._write = write
        self.button = make_button("Save figure", self._open)
        self.box = make_box([])
        self.fields: dict[str, Field] = {}  # made when they are first wanted, since a page has many figures
        self._figure: Any = None
        self._columns: list[str] = []

    def save(self) -> None:
        options = {name: field.widget.value for name, field in self.fields.items()}
        self._write(options | {name: options.get(name) or None for name in ("width_cm", "labels")})

    def follow(self, figure: Any, label_columns: list[str]) -> None:
        """Offer what suits the present answer."""
        self._figure = figure
        self._columns = label_columns
        is_table = isinstance(figure, pd.DataFrame)
        self.button.description = "Save table" if is_table else "Save figure"
        self.button.layout.display = "none" if figure is None else None
        self.box.layout.display = "none" if figure is None or is_table or not self.fields else None
        if self.fields:
            labels = self.fields["labels"]
            chosen = labels.widget.value if labels.widget.value in label_columns else ""
            labels.show_value(chosen, [_OWN_NAMES, *zip(label_columns, label_columns)])
            labels.show_idleness(not label_columns and "This figure names no texts.")

    def _open(self) -> None:
        if isinstance(self._figure, pd.DataFrame):
            self.save()
        elif self.fields:
            self.box.layout.display = None if self.box.layout.display else "none"
        else:
            for name, control in _OPTIONS.items():
                self.fields[name] = Field(name, control, lambda value: None, control.start, [])
            row = make_row([field.box for field in self.fields.values()]).add_class("stylo-form")
            self.box.children = [row, make_row([make_button("Save", self.save, "primary")])]
            self.follow(self._figure, self._columns)
