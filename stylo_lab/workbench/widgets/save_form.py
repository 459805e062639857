"""One button that saves a view. For a figure, it first opens the options that a journal may ask for."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import pandas as pd

from ...plot.page import NARROWEST_CM, WIDEST_CM
from ..study.saving import Saver
from .actions import attempt, make_button, offer_files
from .controls import Control
from .fields import Field, make_box, make_row

if TYPE_CHECKING:
    from .view import View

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
    """`describe_origin` gives what the study notes of the texts that a figure was made from."""

    def __init__(
        self, view: "View", saver: Saver, describe_origin: Callable[[], dict[str, Any]] = dict
    ) -> None:
        self._view = view
        self._saver = saver
        self._describe_origin = describe_origin
        self.button = make_button("Save figure", self._open)
        self.box = make_box([])
        self.fields: dict[str, Field] = {}  # made when they are first wanted, since a page has many figures

    def follow(self) -> None:
        """Offer what suits the present answer."""
        figure = self._view.figure
        is_table = isinstance(figure, pd.DataFrame)
        self.button.description = "Save table" if is_table else "Save figure"
        self.button.layout.display = "none" if figure is None else None
        self.box.layout.display = "none" if figure is None or is_table or not self.fields else None
        if self.fields:
            labels = self.fields["labels"]
            columns = self._view.section.label_columns
            options = [_OWN_NAMES, *zip(columns, columns)]
            chosen = labels.widget.value if labels.widget.value in columns else ""
            labels.show_value(chosen, options)
            labels.show_idleness(not columns and "This figure names no texts.")

    def _open(self) -> None:
        if isinstance(self._view.figure, pd.DataFrame):
            self.save()
        elif self.fields:
            self.box.layout.display = None if self.box.layout.display else "none"
        else:
            self.fields = {name: Field(name, control) for name, control in _OPTIONS.items()}
            button = make_button("Save", self.save, "primary")
            self.box.children = [make_row([field.box for field in self.fields.values()]), make_row([button])]
            self.follow()

    def save(self) -> None:
        attempt(self._write, self._view.status)

    def _write(self) -> str:
        view = self._view
        on_show = view.parts
        view.page.look_again()
        view.refresh()
        if view.figure is None or view.parts is not on_show:
            raise ValueError(
                "The texts or the settings have just changed. Look at the new answer, and save again."
            )
        about = self._describe_origin()
        if isinstance(view.figure, pd.DataFrame):
            files = self._saver.save(self._saver.make_name("figures/table"), view.figure, "xlsx", about)
        else:
            options = {name: field.widget.value for name, field in self.fields.items()}
            for name in ("width_cm", "labels"):
                options[name] = options.get(name) or None
            files = self._saver.save(
                self._saver.make_name("figures/figure"), view, "figure", about, **options
            )
        return offer_files([self._saver.file.locate(name) for name in files])
