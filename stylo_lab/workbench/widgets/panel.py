"""The views in which a study's texts are chosen, checked and corrected."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets
import pandas as pd

from ...core.wording import pluralize, quote_names
from ..rendering.markup import render_prose
from ..study.choosing import choose_texts, correct_texts, return_to_texts
from ..study.contents import tabulate_texts
from ..study.examples import EXAMPLES
from ..study.notebooks import UPLOAD_VARIABLE
from ..study.positions import Entries, Positions
from ..study.texts import ROLES, Source, describe_texts, name_source
from ..study.uploads import add_upload, save_upload
from .controls import Control
from .section import Section
from .study_page import StudyPage
from .text_controls import PASTING, PATTERN, READING, make_pattern, show_pattern
from .view import View

_OWN_SPELLING = "your own"
_LEAST_AUTHORS = 2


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
    if control.kind != "list" or callable(control.options):
        return control

    def list_options(source: Source) -> dict[str, str]:
        value = source.get(name) or source.get("reading", {}).get(name) or ""
        value = value if isinstance(value, str) else _OWN_SPELLING
        return control.options if value in control.options.values() else control.options | {value: value}

    return replace(control, options=list_options)


def _take_upload(page: StudyPage, files: dict[str, bytes], *, adds: bool) -> str:
    source = page.flow.get("source")
    if not adds or "place" not in source:
        choose_texts(page.file, save_upload(page.file, files), default=page.example, must_read=False)
        return ""
    path, replaced = add_upload(page.file, source, files)
    choose_texts(page.file, path, default=page.example, must_read=False)
    news = f"The study now reads {path.name}, a copy of the earlier files together with the new ones."
    if replaced:
        news += f" Newer files of the same name have replaced {quote_names(replaced)}."
    return render_prose(news)


def _show_chooser(page: StudyPage) -> None:
    def make_upload(label: str, style: str, *, adds: bool) -> Any:
        upload = ipywidgets.FileUpload(description=label, multiple=True, button_style=style)

        def receive() -> str:
            files = {file["name"]: bytes(file["content"]) for file in upload.value}
            upload.value = ()  # or the browser would fetch it back at every reload
            return _take_upload(page, files, adds=adds)

        upload.observe(lambda change: chooser.act(receive) if change["new"] else None, "value")
        return upload

    def use_folder() -> None:
        if not chooser.values["path"].strip():
            raise ValueError("Type or paste the path of your texts first.")
        place = _resolve_typed_path(page, chooser.values["path"])
        choose_texts(page.file, place, default=page.example, must_read=False)

    most_bytes = int(os.environ.get(UPLOAD_VARIABLE, 10 * 2**20))  # a server of ours takes more than is usual
    lead = [
        make_upload("Upload a zip, or files", "primary", adds=True),
        make_upload("Replace all texts", "", adds=False),
        ipywidgets.HTML(f'<span class="stylo-limit" data-bytes="{most_bytes}"></span>'),
    ]
    path = Control("", None, "line", "folder", "Or paste the path of a folder, a zip or a spreadsheet.")
    section = Section(page.flow, "the choice", lambda: "", {"path": path}, Positions())
    chooser = View(page, section, actions={"Use this folder": use_folder}, lead=lead)
    chooser.show()


def _show_paste(page: StudyPage) -> None:
    def add_pasted() -> str:
        name = "unknown_" + "-".join(re.findall(r"\w+", view.values["title"]))
        if not view.values["words"].strip():
            raise ValueError("Paste the text first.")
        if name in page.flow.get("roles"):
            raise ValueError(f"There is a text called {name} already. Give this one another title.")
        # The byte-order mark wins over the encoding of the other files.
        _take_upload(page, {f"{name}.txt": view.values["words"].encode("utf-8-sig")}, adds=True)
        page.look_again()
        correct_texts(page.file, page.flow.get("source"), [name], {"author": None, "role": "questioned"})
        section.reset()
        return render_prose(f"It is now the questioned text {name}.")

    section = Section(
        page.flow, "the paste", lambda: "", PASTING, Positions(), title="Paste a questioned text"
    )
    view = View(page, section, actions={"Add this text": add_pasted}, is_folded=True)
    view.show()


def _word_next_step(meta: pd.DataFrame, roles: pd.Series) -> str:
    if meta["author"][roles == "known"].nunique() < _LEAST_AUTHORS and "background" not in roles.to_numpy():
        return "To ask who wrote a text, first give the known texts their authors, in the table."
    if "questioned" not in roles.to_numpy():
        return "To ask who wrote a text, give it the role “questioned” in the table, or upload or paste one."
    return "You can now ask who wrote it."


def _word_names(as_read: Any) -> str:
    """Say where the authors were found, each way with an example."""
    examples: dict[str, str] = {}
    for note in getattr(as_read, "notes", ()):
        if (
            note.option == "author_from"
            and note.about
            and pd.notna(author := as_read.meta["author"].get(note.about))
        ):
            examples.setdefault(note.text, f"“{note.about}” is by {author}")
    return " ".join(f"We took the {way}, so {example}." for way, example in examples.items())


def _check_texts(
    page: StudyPage, source: Source, as_read: Any, everything: Any, roles: dict[str, str], file_check: Any
) -> Any:
    meta = everything.meta
    table = tabulate_texts(meta, roles, file_check)
    sentence = f"{describe_texts(source, meta, roles)} {_word_next_step(meta, pd.Series(roles))}"
    notes = [_word_names(as_read)]
    if "flags" in table:
        table = table.sort_values("flags", key=lambda flags: flags == "", kind="stable")
        notes.append(f"Read the flags of {pluralize((table['flags'] != '').sum(), 'row')}.")
        notes.append(page.point_to(file_check.attrs["options"], "To mend them"))
    if as_read.meta["copy_of"].notna().any():
        table["copy_of"] = meta["copy_of"]
    table = table.reindex(columns=list(dict.fromkeys(["author", "role", "work", "year", "genre", *table])))
    table.attrs["editable"] = {"corrections": source.get("corrections", {}), "roles": ROLES}
    return sentence, " ".join(notes), table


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
    channel = ipywidgets.Text(_dom_classes=["stylo-edits"])
    heard: set[str] = set()

    def correct() -> None:
        """The browser sends all its edits each time. Without values, one undoes the corrections."""
        source = page.flow.get("source")
        for edit in json.loads(channel.value):
            if edit["id"] not in heard:
                heard.add(edit["id"])
                correct_texts(page.file, source, edit["names"], edit.get("values", {}))
                if edit.get("values") == {"copy_of": ""}:  # a copy had the work of its original
                    for name in edit["names"]:
                        correct_texts(page.file, source, [name], {"work": name})

    view = View(page, section, hidden=[channel])
    channel.observe(lambda _: view.act(correct), "value")
    view.show(must_answer=True)


def show_panel(page: StudyPage) -> None:
    _show_chooser(page)
    _show_paste(page)
    _show_texts(page)
