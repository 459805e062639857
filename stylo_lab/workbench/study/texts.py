"""A study's texts: where they are, how they are read, and what the user has corrected."""

import hashlib
import json
import warnings
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from typing import Any

import pandas as pd

from ...core.checks import check_choice
from ...core.corpus import FILE
from ...core.counts import Counts, Texts
from ...core.independence import explain_left_out
from ...core.wording import pluralize
from ...exchange.downloads import fetch_corpus
from ...features.normalizing import SPELLINGS, normalize
from ...features.relabelling import relabel
from ...reading.entries import list_entries
from ...reading.sources import read_corpus
from .as_read import load_as_read
from .examples import EXAMPLES, PREPARED
from .file import NAME, State, StudyFile
from .origins import compute_digest, describe_origin

ROLES = ("known", "questioned", "background", "left out")
CORRECTED_COLUMNS = ("author", "work", "year", "genre", "copy_of")
READING_OPTIONS = (
    "encoding",
    "names",
    "author_from",
    "numbered",
    "strip",
    "keep",
    "split",
    "divisions",
    "text_column",
    "author_column",
    "year_column",
    "genre_column",
    "skip_unreadable",
    "zip_encoding",
    "speakers",
)
_ROLE_OF_FOLDER = {"secondary_set": "questioned", "test_set": "questioned", "background": "background"}
_WRITTEN_BY_US = (NAME, "report.html", "figures", "exports", "views")
Source = dict[str, Any]  # an entry of the study's "sources"


def get_current_source(state: State) -> Source | None:
    """Return the texts that the user has chosen, or None if there has been no choice."""
    if "current" not in state:
        return None
    if not isinstance(state["current"], str) or state["current"] not in state["sources"]:
        raise ValueError(
            f"The study says that its texts are {state['current']!r}, and has none of that name. "
            "Choose the texts again, on the page “Your texts”."
        )
    return state["sources"][state["current"]]


def name_source(source: Source) -> str:
    if "example" in source:
        return EXAMPLES.get(source["example"], "An unknown example")
    return PureWindowsPath(source.get("place", {}).get("path", "")).name or "Your texts"


def find_places(file: StudyFile, source: Source) -> dict[str, str]:
    """Return the paths to read, as options of `read_corpus`, once it is sure that they may be read."""
    places = {"source": file.follow(source.get("place"))}
    if source.get("metadata"):
        places["metadata"] = file.follow(source["metadata"])
    if not file.has_consent(source["place"]) and places["source"].is_dir():
        for entry in list_entries(places["source"], None):
            if isinstance(entry.origin, Path) and not entry.origin.resolve().is_relative_to(file.folder):
                raise ValueError(
                    f"{str(entry.path)!r} is a link to a file outside the study. Choose the texts yourself."
                )
    return {option: str(path) for option, path in places.items()}


def stamp_files(file: StudyFile, source: Source) -> str:
    """Hash the sizes and times of the source's files, which shows an edit without reading them."""
    if "example" in source:
        return ""
    ours = [file.folder / name for name in _WRITTEN_BY_US]
    paths: list[Any] = []
    for place in map(Path, find_places(file, source).values()):
        found: list[Any] = (
            [entry.origin for entry in list_entries(place, None)] if place.is_dir() else [place]
        )
        if file.folder.is_relative_to(place):  # the study lies among its texts
            found = [path for path in found if not any(map(path.is_relative_to, ours))]
        paths += found
    stamps = [(str(path), path.stat()) for path in paths if path.exists()]
    return compute_digest(
        [(path, found.st_size, found.st_mtime_ns, found.st_ctime_ns) for path, found in stamps]
    )


@lru_cache(maxsize=1)  # the notebooks of a report read the same texts
def _read_once(options: str, stamp: str) -> Texts:
    given = json.loads(options)
    if "example" in given:
        name = check_choice("example", given["example"], EXAMPLES)
        return PREPARED[name]() if name in PREPARED else fetch_corpus(name)
    if "as_read" in given:
        return load_as_read(given["source"])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the corpus check lists the same remarks
        return read_corpus(**given)


def read_source(file: StudyFile, source: Source) -> Texts:
    """Read the texts as their files have them."""
    if "example" in source:
        return _read_once(json.dumps({"example": source["example"]}), "")
    options = dict(source.get("reading", {}))
    for name in options:
        check_choice("reading option", name, READING_OPTIONS)
    options |= find_places(file, source)
    if source.get("as_read"):
        options["as_read"] = True
    return _read_once(json.dumps(options, sort_keys=True), stamp_files(file, source))


def apply_spelling(texts: Texts, spelling: Any) -> Texts:
    if not spelling or isinstance(texts, Counts):
        return texts
    if not isinstance(spelling, dict):
        check_choice("spelling", spelling, SPELLINGS)  # any other string would be taken for a path
    return normalize(texts, spelling)


def list_corrections(source: Source) -> dict[str, dict[str, Any]]:
    """Return the user's values by column and text. Roles are no metadata, and are not among them."""
    columns: dict[str, dict[str, Any]] = {}
    for name, values in source.get("corrections", {}).items():
        for column in CORRECTED_COLUMNS:
            if column in values:
                columns.setdefault(column, {})[name] = values[column]
    return columns


def apply_corrections(texts: Any, corrections: dict[str, dict[str, Any]]) -> Texts:
    """A correction to a text that is not there stays in the study, in case the text comes back."""
    columns = {}
    for column, values in corrections.items():
        present = {name: value for name, value in values.items() if name in texts.meta.index}
        if present:
            columns[column] = present
    return relabel(texts, **columns) if columns else texts


def assign_roles(meta: pd.DataFrame, source: Source) -> dict[str, str]:
    """Take what the user chose, else what the metadata or a folder says. A text without one author is questioned."""
    questioned_labels = [label.lower() for label in source.get("questioned_labels", ())]
    role_of_label = _ROLE_OF_FOLDER | dict.fromkeys(questioned_labels, "questioned")
    lacks_author = explain_left_out(meta.drop(columns="copy_of", errors="ignore")) != ""
    roles = {}
    for name, row in meta.to_dict("index").items():
        chosen = source.get("corrections", {}).get(name, {}).get("role")
        labels = [*str(row.get("folder")).lower().split("/"), str(row["author"]).lower()]
        usual = "questioned" if lacks_author[name] else "known"
        offers = (chosen, str(row.get("role")).lower(), *map(role_of_label.get, labels), usual)
        roles[name] = next(role for role in offers if role in ROLES)
    return roles


def load_texts(file: StudyFile, source: Source) -> Texts:
    """Read, respell and correct the texts in one go, where no page follows them."""
    respelled = apply_spelling(read_source(file, source), source.get("spelling"))
    return apply_corrections(respelled, list_corrections(source))


def describe_texts(source: Source, meta: pd.DataFrame, roles: dict[str, str]) -> str:
    """Such as "mine.zip: 9 texts; 8 known, by 3 authors; 1 questioned."."""
    role_of = pd.Series(roles)
    clauses = [f"{name_source(source)}: {pluralize(len(meta), 'text')}"]
    for role in ROLES:
        authors = meta["author"][role_of == role]
        if len(authors) and role in ("known", "background"):
            clauses.append(f"{len(authors):,} {role}, by {pluralize(authors.nunique(), 'author')}")
        elif len(authors):
            clauses.append(f"{len(authors):,} {role}")
    return f"{'; '.join(clauses)}."


def list_checksums(texts: Texts) -> dict[str, dict[str, str]]:
    """Give each text's file, and the SHA-256 of its words as read."""
    if isinstance(texts, Counts):
        return {name: {} for name in texts.meta.index}
    files = {note.about: note.text for note in texts.notes if note.kind == FILE}
    checksums = {}
    for name, text in texts.texts.items():
        digest = hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()
        checksums[name] = {"file": files.get(name, ""), "sha256": digest}
    return checksums


def compute_origin(source: Source, as_read: Texts) -> dict[str, str]:
    origin = describe_origin(source, list_checksums(as_read))
    return origin | {"metadata": compute_digest(as_read.meta.to_csv(lineterminator="\n"))}
