"""The views in which a study's texts are chosen, checked and corrected."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ipywidgets
import pandas as pd

from ...core.divisions import KINDS
from ...core.wording import pluralize
from ...features.normalizing import SPELLINGS
from ..study.choosing import choose_texts, correct_texts, forget_corrections, return_to_texts
from ..study.contents import tabulate_texts
from ..study.examples import EXAMPLES
from ..study.positions import Entries, Positions
from ..study.texts import ROLES, Source, describe_texts, name_source
from .controls import Control
from .section import Section
from .view import View

if TYPE_CHECKING:
    from .study import Study

_OWN_SPELLING = "your own"
_ORDER_OF_ROLES = {
    "questioned": 1,
    "known": 2,
    "background": 3,
    "left out": 4,
}  # after the rows that are no texts
_ENCODINGS = {
    "UTF-8": "",
    "Windows, Western European": "windows-1252",
    "Windows, Central European": "windows-1250",
    "Windows, Cyrillic": "windows-1251",
    "Windows, Greek": "windows-1253",
    "old Macintosh": "macintosh",
    "UTF-16": "utf-16-le",
}
_ZIP_ENCODINGS = {
    "as it says": "",
    "Western European": "cp850",
    "Central European": "cp852",
    "Cyrillic": "cp866",
}
_TEI_PARTS = {"speaker labels": "speaker", "stage directions": "stage", "headings": "head", "notes": "note"}
_AUTHOR_SOURCES = {
    "whichever fits": "",
    "the file name": "name",
    "the folder": "folder",
    "the inner folder": "folder_2",
}
_READING = {
    "spelling": Control(
        "",
        {"as printed": ""} | {name: name for name in SPELLINGS},
        help="Even out the conventions of printers and editors.",
    ),
    "encoding": Control("", _ENCODINGS, help="Change it if letters come out garbled."),
    "author_from": Control("", _AUTHOR_SOURCES, help="Where the author's name is found."),
    "numbered": Control(
        "",
        {"pieces, if they run from 1": "", "separate works": "works", "pieces of one work": "pieces"},
        help="What files such as war_1 and war_2 are.",
    ),
    "strip": Control(
        "", None, "lines", "leave out", "Regular expressions for what is not the author's, one on a line."
    ),
    "names": Control("", None, "line", help="A pattern for the file names, such as {author}_{year}_{title}."),
    "split": Control(
        "",
        {"whole files": ""} | {kind: kind for kind in KINDS},
        label="split by",
        help="Make a text of each part.",
    ),
    "divisions": Control("", None, "line", "headings", "How unusual headings begin, such as ^LETTER."),
    "text_column": Control("", None, "line", help="The column of a spreadsheet that holds the texts."),
    "zip_encoding": Control(
        "", _ZIP_ENCODINGS, label="alphabet of the zip", help="For the file names in an old zip."
    ),
    "keep": Control((), _TEI_PARTS, "several", "keep in TEI", "These are left out unless you choose them."),
    "speakers": Control(
        False, None, "tick", "split by speaker", "Make a text of each character in a TEI play."
    ),
    "skip_unreadable": Control(False, None, "tick", "skip unreadable files", "They are listed in the table."),
    "metadata": Control(
        "", None, "line", "metadata file", "The path of a table about the texts, if it lies elsewhere."
    ),
    "spelling_file": Control("", None, "line", help="The path of a table of your own old and new spellings."),
}
_CORRECTING = {
    "author": Control("", None, "line", help="Type ? if the author is unknown."),
    "role": Control(
        "",
        {"(as it is)": ""} | {role: role for role in ROLES},
        help="Known, questioned, background or left out.",
    ),
    "work": Control("", None, "line", help="Give the chapters of one book the same work."),
    "year": Control("", None, "line", help="When it was written."),
    "genre": Control("", None, "line", help="Any word of your own, such as letter or sermon."),
    "no_copy": Control(
        False, None, "tick", "it is no copy", "For a text that is wrongly flagged as a near-duplicate."
    ),
}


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

    def __init__(self, study: "Study") -> None:
        super().__init__()
        self._study = study

    def read(self) -> Entries:
        state = self._study.file.read()
        source = state["sources"].get(str(state.get("current")), {})
        values = dict(source.get("reading", {}))
        values["spelling"] = (
            _OWN_SPELLING if isinstance(source.get("spelling"), dict) else source.get("spelling")
        )
        values["strip"] = "\n".join(_list_stripped(source))
        values["metadata"] = source.get("metadata", {}).get("path")
        values["texts_in_use"] = (
            f"example {source['example']}" if "example" in source else state.get("current")
        )
        return {name: {"value": value} for name, value in values.items()}

    def write(self, changes: Entries, *, afresh: bool = False) -> None:
        study = self._study
        ((name, value),) = ((name, entry["value"]) for name, entry in changes.items() if "value" in entry)
        if name == "texts_in_use" and value.startswith("example "):
            choose_texts(
                study.file, example=value.removeprefix("example "), default=study.example, must_read=False
            )
        elif name == "texts_in_use":
            return_to_texts(study.file, value)
        elif name in ("strip", "pattern"):
            patterns = value.splitlines() if name == "strip" else [*_list_stripped(study["source"]), value]
            choose_texts(
                study.file,
                default=study.example,
                must_read=False,
                strip=[pattern for pattern in patterns if pattern.strip()],
            )
        elif value != _OWN_SPELLING:
            if name in ("metadata", "spelling_file") and value:
                value = str(_resolve_typed_path(study, value))
            options = {name.removesuffix("_file"): value}
            choose_texts(study.file, default=study.example, must_read=False, **options)


def _resolve_typed_path(study: "Study", typed: str) -> Path:
    """Windows copies a path with quotation marks around it."""
    return study.file.folder / Path(typed.strip().strip("\"'")).expanduser()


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


def _show_chooser(study: "Study") -> None:
    flow = study.page.flow
    upload = ipywidgets.FileUpload(
        description="Upload a zip, or files", multiple=True, button_style="primary"
    )

    def receive() -> None:
        files = {file["name"]: bytes(file["content"]) for file in upload.value}
        upload.value = ()  # or the browser would fetch it back at every reload
        choose_texts(study.file, study.saver.save_upload(files), default=study.example, must_read=False)

    def use_folder() -> None:
        if not chooser.values["path"].strip():
            raise ValueError("Type or paste the path of your texts first.")
        place = _resolve_typed_path(study, chooser.values["path"])
        choose_texts(study.file, place, default=study.example, must_read=False)

    path = Control(
        "", None, "line", "folder", "Or paste the path of a folder, a zip or a spreadsheet on this computer."
    )
    section = Section(flow, "choosing", lambda: "", {"path": path}, Positions(), is_private=True)
    chooser = View(study.page, section, actions={"Use this folder": use_folder}, lead=[upload])
    upload.observe(lambda change: chooser.act(receive) if change["new"] else None, "value")
    chooser.show()


def _check_texts(
    source: Source, everything: Any, roles: dict[str, str], file_check: pd.DataFrame | None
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
    return sentence, table.loc[rank.sort_values(kind="stable").index]


def _show_texts(study: "Study") -> None:
    def is_example(source: Source) -> str | None:
        return "An example is read in its own way." if "example" in source else None

    controls = {
        "texts_in_use": Control("", _list_sets_of_texts, help="Go back to earlier texts, or take an example.")
    }
    controls["pattern"] = Control(
        "",
        _list_patterns,
        label="remove a pattern",
        help="Page marks, labels and the like. To put one back, delete its line under “How the texts are read”.",
        idle=lambda source, file_check: (
            is_example(source)
            or (len(_list_patterns(file_check)) == 1 and "No repeated pattern is left in the texts.")
        ),
    )
    for name, control in _READING.items():
        idle = None if name.startswith("spelling") else is_example
        controls[name] = replace(
            _offer_stored_value(name, control), group="How the texts are read", is_folded=True, idle=idle
        )
    section = Section(
        study.page.flow, "reading", _check_texts, controls, _SourcePositions(study), is_private=True
    )
    View(study.page, section).show(must_answer=True)


def _list_texts_and_authors(everything: Any) -> dict[str, tuple[str, ...]]:
    authors = everything.meta["author"].dropna().astype(str)
    options = {
        f"all by {author}": tuple(names.index) for author, names in authors.groupby(authors) if len(names) > 1
    }
    return {name: (name,) for name in everything.meta.index} | options


def _show_corrector(study: "Study") -> None:
    def list_chosen() -> list[str]:
        names = [name for group in corrector.values["texts"] for name in group]
        if not names:
            raise ValueError("Choose one or more texts in the list first.")
        return names

    def correct() -> None:
        names = list_chosen()
        source = study.page.flow.get("source")
        values = {
            name: value
            for name, value in corrector.values.items()
            if isinstance(value, str) and value.strip()
        }
        if not (values or corrector.values["no_copy"]):
            raise ValueError("Give the chosen texts an author, a role, a work, a year or a genre.")
        if corrector.values["no_copy"]:
            for name in names:
                correct_texts(study.file, source, [name], {"copy_of": None, "work": name})
        correct_texts(study.file, source, names, values)
        section.reset()

    def undo() -> None:
        forget_corrections(study.file, study.page.flow.get("source"), list_chosen())
        section.reset()

    choice = Control(
        (),
        _list_texts_and_authors,
        "several",
        help="Hold Ctrl or Shift for several. Whole authors stand at the end.",
    )
    controls = {
        name: replace(control, group="Correct a text")
        for name, control in ({"texts": choice} | _CORRECTING).items()
    }
    section = Section(study.page.flow, "correcting", lambda: "", controls, Positions(), is_private=True)
    corrector = View(study.page, section, actions={"Correct": correct, "Undo corrections": undo})
    corrector.show()


def show_panel(study: "Study") -> None:
    _show_chooser(study)
    _show_texts(study)
    _show_corrector(study)
