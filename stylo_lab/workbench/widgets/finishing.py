"""The end of a study's notebook: its report, its files and its package, each computed when it is asked for."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..study.contents import gather_contents, render_contents
from ..study.packing import pack
from ..study.positions import Positions
from .actions import offer_files
from .controls import Control
from .section import Section
from .view import View

if TYPE_CHECKING:
    from .study import Study


def write_report(study: "Study", name: str) -> list[str]:
    """Write the report under this name, and return what it leaves out."""
    contents = gather_contents(study.file, study.compute_chapter())
    study.saver.save_text(name, render_contents(study.file, contents))
    return contents.remarks


def write_files(study: "Study", kinds: Mapping[str, str], folder: str) -> dict[str, Any]:
    """Write each of the notebook's files into a folder of the study. Returns the value behind each path."""
    study.page.look_again()
    values = {name: study.page.flow.get(f"files/the {name}") for name in kinds}
    about = study.describe_origin() | {"export": True}
    written: dict[str, Any] = {}
    for name, value in values.items():
        written |= dict.fromkeys(study.saver.save(folder + name, value, kinds[name], about), value)
    return written


def show_downloads(study: "Study", kinds: Mapping[str, str]) -> None:
    def download_report() -> str:
        name = f"{study.saver.make_name('exports/report')}.html"
        remarks = write_report(study, name)
        return offer_files([study.file.locate(name)], remarks)

    def download_files() -> str:
        folder = study.saver.make_name("exports/export")
        name = study.saver.save_zip(f"{folder}.zip", list(write_files(study, kinds, f"{folder}/")))
        return offer_files([study.file.locate(name)])

    def download_package() -> str:
        path = study.file.locate(f"{study.saver.make_name('exports/package')}.zip")
        with_texts = not view.values["without_texts"]
        remarks = pack(study.file.folder, path, with_texts=with_texts, at_hand=study.compute_chapter())
        return offer_files([path], remarks)

    actions = {"Download the report": download_report}
    if kinds:
        actions["Download the tables"] = download_files
    actions["Pack for a referee"] = download_package
    tick = Control(
        False, None, "tick", "pack without the texts", "For texts in copyright, or confidential ones."
    )

    # The links go as soon as anything changes, since that makes this view draw again.
    flow = study.page.flow
    flow.define("downloads/controls", lambda: flow.get("state")["controls"])
    inputs = ["source", "stamp", "controls"]
    section = Section(
        flow,
        "downloads",
        lambda **_: "",
        {"without_texts": tick},
        Positions(),
        inputs=inputs,
        is_private=True,
    )
    view = View(study.page, section, actions=actions)
    view.show()
