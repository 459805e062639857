"""The button that saves a view for a journal, with its options."""

from typing import TYPE_CHECKING, Any

import ipywidgets
import pandas as pd

from ..plot.page import WIDEST_CM
from .frames import as_prose, download_link
from .shelf import Shelf

if TYPE_CHECKING:
    from .live import Live

_OWN_NAMES = "text name"


class SaveForm:
    def __init__(self, view: "Live", shelf: Shelf) -> None:
        self.view, self.shelf = view, shelf
        self.button = ipywidgets.Button(description="Save figure", icon="download")
        self.controls = {
            "width_cm": ipywidgets.BoundedFloatText(
                0, max=WIDEST_CM, description="width (cm)", layout={"width": "170px"}
            ),
            "grey": ipywidgets.Checkbox(False, description="grey", indent=False, layout={"width": "70px"}),
            "caption": ipywidgets.Checkbox(
                True, description="settings line", indent=False, layout={"width": "120px"}
            ),
            "labels": ipywidgets.Dropdown(
                options=[_OWN_NAMES], description="labels", layout={"width": "220px"}
            ),
        }
        self.controls["width_cm"].tooltip = "0 keeps the size on screen"
        self.answer = ipywidgets.HTML()
        self.box = ipywidgets.VBox(
            [
                ipywidgets.Box([self.button, *self.controls.values()], layout={"flex_flow": "row wrap"}),
                self.answer,
            ]
        )
        self.button.on_click(self._save)

    def follow(self, figure: Any, columns: list[str]) -> None:
        """Offer what suits the present view. `columns` are those that could name its texts."""
        is_table = isinstance(figure, pd.DataFrame)
        self.button.disabled, self.button.description = (
            figure is None,
            "Save table" if is_table else "Save figure",
        )
        self.button.layout.display = "none" if figure is None else None
        for name, control in self.controls.items():
            control.layout.display = (
                "none" if is_table or figure is None or (name == "labels" and not columns) else None
            )
        self.view.offer(self.controls["labels"], [_OWN_NAMES, *columns], "saved labels")
        self.answer.value = ""

    def _save(self, _: Any) -> None:
        values = {name: control.value for name, control in self.controls.items()}
        values |= {
            "width_cm": values["width_cm"] or None,
            "labels": None if values["labels"] == _OWN_NAMES else values["labels"],
        }
        try:
            if isinstance(self.view.figure, pd.DataFrame):
                files = self.shelf.keep(self.shelf.next_name("figures/table"), self.view.figure, "xlsx")
            else:
                files = self.shelf.keep(self.shelf.next_name("figures/figure"), self.view, "figure", **values)
        except (OSError, ValueError) as error:
            self.answer.value = as_prose(f"Could not save: {error}")
            return
        links = [download_link(path.name, path.read_bytes()) for path in map(self.shelf.file.inside, files)]
        self.answer.value = f"Saved beside this notebook, in figures. Download {', '.join(links)}"
