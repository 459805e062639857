"""All that a study has to show, computed now: for its report, and for its package."""

import json
from typing import Any, NamedTuple

import pandas as pd

from ...core.corpus import Corpus
from ...core.wording import quote_names
from ...reading.check import check_corpus
from ..rendering.markup import SavedPicture
from ..rendering.messages import describe_error
from ..rendering.report import Chapter, Result, render_report
from .file import State, StudyFile
from .notebooks import find_notebook, get_title, run_for_report
from .origins import compute_digest
from .texts import (
    Source,
    assign_roles,
    compute_origin,
    describe_texts,
    get_current_source,
    list_checksums,
    load_texts,
    read_source,
)

REPORT = "report.html"
_TITLE = "Report of a stylometric study"


class Contents(NamedTuple):
    """The `chapters` of the notebooks, the entries of the `saved` results, and `remarks` on what is left out."""

    chapters: list[Chapter]
    saved: dict[str, dict[str, Any]]
    remarks: list[str]


def _compute_chapter(file: StudyFile, name: str) -> Chapter:
    notebook, is_copy = find_notebook(file.folder, name)
    if notebook is None:
        raise ValueError(
            "It is gone, or you have not saved it on this computer. Run it in JupyterLab, and save it."
        )
    studies = run_for_report(notebook, file.folder, name, is_copy=is_copy)
    results = [result for study in studies for result in study.compute_results()]
    return Chapter(name, get_title(notebook) or name, results)


def _is_present(entry: dict[str, Any], state: State, origin: dict[str, str] | None) -> bool:
    """Say whether a saved result is of the present texts. A saved view must have the present controls too."""
    steps = json.dumps(entry.get("steps"))
    if any(json.dumps({"texts": key}) in steps for key in state["sources"] if key != state.get("current")):
        return False
    if origin is not None and not entry.get("origin", {}).items() <= origin.items():
        return False
    return all(
        compute_digest(state["controls"].get(key)) == then for key, then in entry.get("controls", {}).items()
    )


def gather_contents(file: StudyFile, at_hand: Chapter | None = None) -> Contents:
    """Run every notebook that the study has used. `at_hand` is that of the caller, which needs no running."""
    state = file.read()
    source = get_current_source(state)
    origin = None if source is None else compute_origin(source, read_source(file, source))
    chapters = [at_hand] if at_hand is not None else []
    remarks = []
    for name in state["notebooks"]:
        if at_hand is None or name != at_hand.name:
            try:
                chapters.append(_compute_chapter(file, name))
            except Exception as error:  # a notebook of the user's may do anything
                remarks.append(f"The notebook {name!r} is left out. {describe_error(error)}")

    computed = {result.name for chapter in chapters for result in chapter.results}
    if chapters:
        computed |= {
            "check",
            "lengths",
        }  # format 1 kept these views of the texts, which the report now has anyway
    saved = {name: entry for name, entry in state["results"].items() if entry.get("view") not in computed}
    outdated = [name for name, entry in saved.items() if not _is_present(entry, state, origin)]
    if outdated:
        remarks.append(
            f"These saved results are left out, since the texts or their settings have changed: {quote_names(outdated)}."
        )
    saved = {name: entry for name, entry in saved.items() if name not in outdated}
    gone = [
        name
        for name, entry in saved.items()
        if not all(file.locate(part).is_file() for part in entry.get("files", ()))
    ]
    if gone:
        remarks.append(f"These saved results are left out, since their files are gone: {quote_names(gone)}.")
    saved = {name: entry for name, entry in saved.items() if name not in gone}
    if state != file.read() and get_current_source(file.read()) != source:
        raise ValueError("The texts were changed on another page meanwhile. Try again.")
    return Contents(sorted(chapters, key=lambda chapter: chapter.name), saved, remarks)


def _read_saved_part(file: StudyFile, entry: dict[str, Any]) -> Any:
    paths = {name.rpartition(".")[2]: file.locate(name) for name in entry.get("files", ())}
    if "svg" in paths:
        return SavedPicture(paths["svg"].read_bytes())
    if "csv" in paths and entry.get("kind") in ("table", "view") and not entry.get("export"):
        table = pd.read_csv(paths["csv"], keep_default_na=False, na_values=[""])
        return table.rename(columns=lambda heading: "" if heading.startswith("Unnamed: ") else heading)
    return entry.get("text")


def _read_saved(file: StudyFile, saved: dict[str, dict[str, Any]]) -> list[Result]:
    """The parts of one view come together again."""
    results: dict[str, Result] = {}
    for name, entry in saved.items():
        part = _read_saved_part(file, entry)
        if part is None:
            continue
        stem = entry.get("stem", name)
        result = results.get(stem, Result(stem, entry.get("title", name), (), ""))
        paragraph = entry.get("methods", "") if "steps" in entry else ""
        results[stem] = result._replace(parts=(*result.parts, part), methods=result.methods or paragraph)
    return list(results.values())


def tabulate_texts(meta: pd.DataFrame, roles: dict[str, str], check: pd.DataFrame | None) -> pd.DataFrame:
    """List each text with its role and what the corpus check says of it. Empty columns are left out."""
    table = meta[[name for name in ("author", "work", "year", "genre") if name in meta]].assign(
        role=pd.Series(roles)
    )
    if check is not None:
        table = check[["work", "words", "flags"]].join(table.drop(columns="work", errors="ignore"))
    if (table["work"].isna() | (table["work"] == table.index)).all():
        table = table.drop(columns="work")
    columns = [
        name for name in ("author", "role", "work", "year", "genre", "words", "flags") if name in table
    ]
    return table[[name for name in columns if (table[name].notna() & (table[name] != "")).any()]]


def _list_texts(file: StudyFile, source: Source, names: list[str] | None) -> Result:
    texts = load_texts(file, source)
    if names is not None:
        texts = texts.subset(names)
    roles = assign_roles(texts.meta, source)
    check = check_corpus(texts) if isinstance(texts, Corpus) else None
    table = tabulate_texts(texts.meta, roles, check).loc[list(roles)]  # other files are no part of the study
    parts: list[Any] = [describe_texts(source, texts.meta, roles), table]
    if check is not None:
        checksums = list_checksums(read_source(file, source))
        table["SHA-256"] = [checksums[name]["sha256"] for name in table.index]
        parts.append("The checksums are of each text as it was read, in UTF-8.")
    return Result("texts", "Authors, roles and checksums", tuple(parts), "")


def render_contents(file: StudyFile, contents: Contents, names: list[str] | None = None) -> str:
    """`names` are the texts to list, if not all."""
    chapters = list(contents.chapters)
    title = "Saved earlier, with the settings of that time" if chapters else ""
    chapters.append(Chapter("saved", title, _read_saved(file, contents.saved)))
    source = get_current_source(file.read())
    if source is not None and names != []:
        chapters.append(Chapter("texts", "The texts", [_list_texts(file, source, names)]))
    remarks = list(contents.remarks)
    if source is None and contents.chapters:
        remarks.append("No texts were chosen for this study, so each part shows its own example.")
    return render_report(_TITLE, chapters, remarks)
