"""The views in which a study's texts are chosen, checked and corrected."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets
import pandas as pd

from ...core.wording import pluralize
from ..rendering.markup import render_prose
from ..study.choosing import choose_texts, correct_texts, forget_corrections, return_to_texts
from ..study.contents import tabulate_texts
from ..study.examples import EXAMPLES
from ..study.notebooks import UPLOAD_VARIABLE
from ..study.positions import Entries, Positions
from ..study.texts import Source, describe_texts, name_source
from .controls import Control
from .section import Section
from .study_page import StudyPage
from .text_controls import CORRECTING, PATTERN, READING, make_pattern, show_pattern
from .view import View

_OWN_SPELLING = "your own"
_ORDER_OF_ROLES = {
    "questioned": 1,
    "known": 2,
    "background": 3,
    "left out": 4,
}  # after the rows that are no texts


def _list_stripped(source: Source) -> list[str]:
    patterns = source.get("reading", {}).get("strip", [])
    return [patterns] if isinstance(patterns, str) else list(map(str, patterns))


def _list_patterns(file_check: pd.DataFrame | None) -> dict[str, str]:
    found = (
        {} if file_check is None else dict(zip(file_check.attrs["examples"], file_check.attrs["patterns"]))
    )
    return {"(choose one to remove)" if found else "(none found)": ""} | found


class _SourcePositions(Positions):
    """The controls whose values are the study's texts and the options for reading them."""

    def __init__(self, page: StudyPage) -> None:
        super().__init__()
        self._page = page

    def read(self) -> Entries:
        state = self._page.file.read()
        source = state["sources"].get(str(state.get("current")), {})
        values = dict(source.get("reading", {}))
        values["spelling"] = (
            _OWN_SPELLING if isinstance(source.get("spelling"), dict) else source.get("spelling")
        )
        values["strip"] = "\n".join(show_pattern(pattern, "strip") for pattern in _list_stripped(source))
        if "divisions" in values:
            values["divisions"] = show_pattern(values["divisions"], "divisions")
        values["metadata"] = source.get("metadata", {}).get("path")
        values["texts_in_use"] = (
            f"example {source['example']}" if "example" in source else state.get("current")
        )
        return {name: {"value": value} for name, value in values.items()}

    def write(self, changes: Entries, *, afresh: bool = False) -> None:
        page = self._page
        ((name, value),) = ((name, entry["value"]) for name, entry in changes.items() if "value" in entry)
        if name == "texts_in_use" and value.startswith("example "):
            choose_texts(
                page.file, example=value.removeprefix("example "), default=page.example, must_read=False
            )
        elif name == "texts_in_use":
            return_to_texts(page.file, value)
        elif value != _OWN_SPELLING:
            choose_texts(page.file, default=page.example, must_read=False, **self._make_option(name, value))

    def _make_option(self, name: str, value: Any) -> dict[str, Any]:
        if name == "pattern":
            return {"strip": [*_list_stripped(self._page.flow.get("source")), value]}
        if name == "strip":
            value = [make_pattern(line, name) for line in value.splitlines() if line.strip()]
        elif name == "divisions":
            value = value.strip() and make_pattern(value, name)
        elif name in ("metadata", "spelling_file") and value:
            value = str(_resolve_typed_path(self._page, value))
        return {name.removesuffix("_file"): value}


def _resolve_typed_path(page: StudyPage, typed: str) -> Path:
    """Windows copies a path with quotation marks around it."""
    return page.file.folder / Path(typed.strip().strip("\"'")).expanduser()


def _list_sets_of_texts(sources: Mapping[str, Source]) -> dict[str, str]:
    options = {"(each page shows its own example)": ""}
    for key, source in sources.items():
        if "place" in source:
            label = f"Your texts: {name_source(source)}"
            options[f"{label} ({key})" if label in options else label] = key
    return options | {f"Example: {label}": f"example {name}" for name, label in EXAMPLES.items()}


def _offer_stored_value(name: str, control: Control) -> Control:
    """Python may have set an option to a value that the list does not have."""
    if control.kind != "list":
        return control

    def list_options(source: Source) -> dict[str, str]:
        value = source.get(name) or source.get("reading", {}).get(name) or ""
        value = value if isinstance(value, str) else _OWN_SPELLING
        return control.options if value in control.options.values() else control.options | {value: value}

    return replace(control, options=list_options)


def _show_chooser(page: StudyPage) -> None:
    flow = page.flow
    upload = ipywidgets.FileUpload(
        description="Upload a zip, or files", multiple=True, button_style="primary"
    )
    most_bytes = int(os.environ.get(UPLOAD_VARIABLE, 10 * 2**20))  # a server of ours takes more than is usual
    limit = ipywidgets.HTML(f'<span class="stylo-limit" data-bytes="{most_bytes}"></span>')

    def receive() -> None:
        files = {file["name"]: bytes(file["content"]) for file in upload.value}
        upload.value = ()  # or the browser would fetch it back at every reload
        choose_texts(page.file, page.saver.save_upload(files), default=page.example, must_read=False)

    def use_folder() -> None:
        if not chooser.values["path"].strip():
            raise ValueError("Type or paste the path of your texts first.")
        place = _resolve_typed_path(page, chooser.values["path"])
        choose_texts(page.file, place, default=page.example, must_read=False)

    path = Control(
        "", None, "line", "folder", "Or paste the path of a folder, a zip or a spreadsheet on this computer."
    )
    section = Section(flow, "the choice", lambda: "", {"path": path}, Positions())
    chooser = View(page, section, actions={"Use this folder": use_folder}, lead=[upload, limit])
    upload.observe(lambda change: chooser.act(receive) if change["new"] else None, "value")
    chooser.show()


def _check_texts(
    page: StudyPage, source: Source, everything: Any, roles: dict[str, str], file_check: pd.DataFrame | None
) -> Any:
    table = tabulate_texts(everything.meta, roles, file_check)
    sentence = describe_texts(source, everything.meta, roles)
    corrections = source.get("corrections", {})
    if set(corrections) & set(roles):
        table.insert(
            2,
            "corrected by you",
            [", ".join(corrections.get(name, ())).replace("_", " ") for name in table.index],
        )
    rank = table["role"].map(_ORDER_OF_ROLES).fillna(0)
    if "flags" in table:
        sentence += f" Read the flags of {pluralize((table['flags'] != '').sum(), 'row')}."
        rank -= 0.5 * (table["flags"] != "")
    cures = "" if file_check is None else page.point_to(file_check.attrs["options"], "For the flags")
    return sentence, table.loc[rank.sort_values(kind="stable").index], cures


def _show_texts(page: StudyPage) -> None:
    def is_example(source: Source) -> str | None:
        return "An example is read in its own way." if "example" in source else None

    controls = {
        "texts_in_use": Control("", _list_sets_of_texts, help="Go back to earlier texts, or take an example.")
    }
    controls["pattern"] = replace(
        PATTERN,
        options=_list_patterns,
        idle=lambda source, file_check: (
            is_example(source)
            or (len(_list_patterns(file_check)) == 1 and "No repeated pattern is left in the texts.")
        ),
    )
    for name, control in READING.items():
        idle = None if name.startswith("spelling") else is_example
        controls[name] = replace(_offer_stored_value(name, control), idle=idle)
    section = Section(page.flow, "the texts", partial(_check_texts, page), controls, _SourcePositions(page))
    View(page, section).show(must_answer=True)


def _list_texts_and_authors(everything: Any) -> dict[str, tuple[str, ...]]:
    authors = everything.meta["author"].dropna().astype(str)
    options = {
        f"all by {author}": tuple(names.index) for author, names in authors.groupby(authors) if len(names) > 1
    }
    return {name: (name,) for name in everything.meta.index} | options


def _show_corrector(page: StudyPage) -> None:
    last_outcome = render_prose("Choose texts in the list, and say what to change.")

    def list_chosen() -> list[str]:
        names = [name for group in corrector.values["texts"] for name in group]
        if not names:
            raise ValueError("Choose one or more texts in the list first.")
        return names

    def correct() -> str:
        nonlocal last_outcome
        if not any(corrector.values.values()):  # a second press finds the form cleared
            return last_outcome
        names = list_chosen()
        source = page.flow.get("source")
        values = {
            name: value
            for name, value in corrector.values.items()
            if isinstance(value, str) and value.strip()
        }
        if not (values or corrector.values["copy_of"]):
            raise ValueError("Give the chosen texts an author, a role, a work, a year or a genre.")
        if corrector.values["copy_of"]:
            for name in names:
                correct_texts(page.file, source, [name], {"copy_of": None, "work": name})
        correct_texts(page.file, source, names, values)
        section.reset()
        last_outcome = render_prose(f"You have corrected {pluralize(len(names), 'text')}.")
        return last_outcome

    def undo() -> None:
        forget_corrections(page.file, page.flow.get("source"), list_chosen())

    choice = Control(
        (),
        _list_texts_and_authors,
        "several",
        help="Hold Ctrl or Shift for several. Whole authors stand at the end.",
    )
    controls = {
        name: replace(control, group="Correct a text")
        for name, control in ({"texts": choice} | CORRECTING).items()
    }
    section = Section(page.flow, "the corrections", lambda: "", controls, Positions())
    corrector = View(page, section, actions={"Correct": correct, "Undo corrections": undo})
    corrector.show()


def show_panel(page: StudyPage) -> None:
    _show_chooser(page)
    _show_texts(page)
    _show_corrector(page)
