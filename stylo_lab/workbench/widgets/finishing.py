"""The end of a study's notebook: its report, its files and its package, each computed when it is asked for."""

from collections.abc import Callable, Mapping
from typing import Any

from ...core.wording import pluralize
from ..rendering.report import Chapter
from ..study.contents import gather_contents, render_contents
from ..study.packing import pack
from ..study.positions import Positions
from .actions import offer_files
from .controls import Control
from .section import Section
from .study_page import StudyPage
from .view import View


def write_report(page: StudyPage, chapter: Chapter, name: str) -> list[str]:
    """Write the report under this name, and return what it leaves out. `chapter` is this notebook's."""
    contents = gather_contents(page.file, chapter)
    page.saver.save_text(name, render_contents(page.file, contents))
    return contents.remarks


def write_files(page: StudyPage, kinds: Mapping[str, str], folder: str) -> dict[str, Any]:
    """Write each of the notebook's files into a folder of the study. Returns the value behind each path."""
    page.look_again()
    values = {name: page.flow.get(f"the files/{name}") for name in kinds}
    about = page.describe_origin() | {"export": True}
    written: dict[str, Any] = {}
    for name, value in values.items():
        written |= dict.fromkeys(page.saver.save(folder + name, value, kinds[name], about), value)
    return written


def _announce_texts(example: str | None, roles: dict[str, str], without_texts: bool, **_: Any) -> str:
    if example or without_texts:
        return "A package will hold none of your texts."
    n_usable = sum(role != "left out" for role in roles.values())
    return (
        f"A package will hold up to {n_usable:,} of your {pluralize(len(roles), 'text')}, in full: "
        "those that its results use, and none that is left out."
    )


def show_downloads(page: StudyPage, compute_chapter: Callable[[], Chapter], kinds: Mapping[str, str]) -> None:
    def download_report() -> str:
        name = f"{page.saver.make_name('exports/report')}.html"
        remarks = write_report(page, compute_chapter(), name)
        return offer_files([page.file.locate(name)], remarks)

    def download_files() -> str:
        folder = page.saver.make_name("exports/export")
        name = page.saver.save_zip(f"{folder}.zip", list(write_files(page, kinds, f"{folder}/")))
        return offer_files([page.file.locate(name)])

    def download_package() -> str:
        path = page.file.locate(f"{page.saver.make_name('exports/package')}.zip")
        with_texts = not view.values["without_texts"]
        remarks: list[str] = []
        pack(page.file.folder, path, with_texts=with_texts, at_hand=compute_chapter(), tell=remarks.append)
        return offer_files([path], remarks)

    actions = {"Download the report": download_report}
    if kinds:
        actions["Download the tables"] = download_files
    actions["Pack for a referee"] = download_package
    tick = Control(
        False, None, "tick", "pack without the texts", "For texts in copyright, or confidential ones."
    )

    # The links go as soon as anything changes, since that makes this view draw again.
    flow = page.flow
    flow.define("the downloads/controls", lambda: flow.get("state")["controls"])
    inputs = ["example", "roles", "without_texts", "source", "stamp", "controls"]
    section = Section(
        flow, "the downloads", _announce_texts, {"without_texts": tick}, Positions(), inputs=inputs
    )
    view = View(page, section, actions=actions)
    view.show()
