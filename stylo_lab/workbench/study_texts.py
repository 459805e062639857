"""A study's texts: where they are, how they are read, and what the user has corrected."""

import hashlib
import json
import warnings
from typing import Any

import pandas as pd

from ..core.checks import check_choice
from ..core.corpus import FILE, Corpus
from ..core.counts import Counts
from ..core.independence import explain_left_out
from ..exchange.downloads import fetch_corpus
from ..features.normalizing import SPELLINGS, normalize
from ..features.relabelling import relabel
from ..reading.entries import list_entries
from ..reading.sources import read_corpus
from .examples import EXAMPLES, PREPARED
from .study_file import StudyFile

ROLES = ("known", "questioned", "background", "left out")
READING = (
    "encoding",
    "names",
    "author_from",
    "keep",
    "split",
    "divisions",
    "text_column",
    "skip_unreadable",
    "zip_encoding",
    "speakers",
)
_ROLE_OF_FOLDER = {"secondary_set": "questioned", "test_set": "questioned", "background": "background"}
Source = dict[str, Any]  # an entry of the study's "sources"


def places(file: StudyFile, source: Source) -> dict[str, str]:
    """The paths to read, once it is sure that they may be read."""
    found = {"source": file.place_of(source.get("place"))}
    if source.get("metadata"):
        found["metadata"] = file.place_of(source["metadata"])
    if not file.is_consented(source["place"]):
        for entry in list_entries(found["source"], source.get("reading", {}).get("zip_encoding")):
            if not isinstance(entry.origin, bytes) and not entry.origin.resolve().is_relative_to(file.folder):
                raise ValueError(
                    f"{str(entry.path)!r} is a link to a file outside the study. Choose the texts yourself."
                )
    return {name: str(path) for name, path in found.items()}


def as_read(file: StudyFile, source: Source) -> Corpus | Counts:
    if "example" in source:
        name = check_choice("example", source["example"], EXAMPLES)
        return PREPARED[name]() if name in PREPARED else fetch_corpus(name)
    options: dict[str, Any] = {
        check_choice("reading option", name, READING): value
        for name, value in source.get("reading", {}).items()
    }
    options |= places(file, source)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the corpus check lists the same remarks
        return read_corpus(**options)


def checksums(data: Corpus | Counts) -> dict[str, dict[str, str]]:
    """For each text, its file and the SHA-256 of its words as read."""
    if isinstance(data, Counts):
        return {name: {} for name in data.meta.index}
    files = {note.about: note.text for note in data.notes if note.kind == FILE}
    return {
        name: {
            "file": files.get(name, ""),
            "sha256": hashlib.sha256(text.encode("utf-8", "replace")).hexdigest(),
        }
        for name, text in data.texts.items()
    }


def corrected(data: Corpus | Counts, source: Source) -> Any:
    changes: dict[str, dict[str, Any]] = {}
    for name, values in source.get("corrections", {}).items():
        for column in ("author", "work", "copy_of"):
            if column in values and name in data.meta.index:
                changes.setdefault(column, {})[name] = values[column]
    result: Any = relabel(data, **changes) if changes else data  # type: ignore[type-var]
    if (spelling := source.get("spelling")) and isinstance(result, Corpus):
        # Any other string would be taken for a path.
        return normalize(
            result, spelling if isinstance(spelling, dict) else check_choice("spelling", spelling, SPELLINGS)
        )
    return result


def roles(meta: pd.DataFrame, source: Source) -> pd.Series:
    """What the user chose, else what the metadata or a folder says, else questioned if there is no single author."""
    by_label = _ROLE_OF_FOLDER | dict.fromkeys(
        map(str.lower, source.get("questioned_labels", ())), "questioned"
    )
    usual = explain_left_out(meta.drop(columns="copy_of", errors="ignore")).map(
        lambda why: "questioned" if why else "known"
    )
    found = {}
    for name, row in meta.to_dict("index").items():
        labels = [*str(row.get("folder")).lower().split("/"), str(row["author"]).lower()]
        stated = [source.get("corrections", {}).get(name, {}).get("role"), str(row.get("role")).lower()]
        found[name] = next(
            role for role in (*stated, *map(by_label.get, labels), usual[name]) if role in ROLES
        )
    return pd.Series(found, name="role")


def fingerprint(source: Source) -> str:
    """It changes with anything that could change a result. Where the texts lie does not."""
    kept = {name: value for name, value in source.items() if name not in ("place", "metadata", "needs")}
    return hashlib.sha256(json.dumps(kept, sort_keys=True).encode()).hexdigest()[:12]
