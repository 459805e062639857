"""Texts as they were read, apart from their files. A package holds them so, if a file may hold more than was used."""

import json
import re
from pathlib import Path
from typing import Any

from ...core.corpus import DECIDED, FILE, Corpus, TextsByName
from ...core.files import write_text
from ...core.history import History, Step
from ...core.metadata import meta_from_json, meta_to_json
from ...core.text import Division, Text
from ...core.tokens import Tokens
from ...core.wording import pluralize
from .file import StudyFile

_MANIFEST = "as_read.json"


def write_as_read(corpus: Corpus, folder: Path) -> None:
    """Write a plain file for each text, and one with their metadata, divisions and tags."""
    entries = {}
    for number, (name, text) in enumerate(corpus.texts.records.items(), 1):
        file_name = re.sub(r"\W+", "_", f"{number} {name[:80]}") + ".txt"
        write_text(folder / file_name, text.read())
        tags = {unit: [tokens.spell(), tokens.starts.tolist()] for unit, tokens in text.annotations.items()}
        entries[name] = {"file": file_name, "divisions": text.divisions, "tags": tags}
    notes = [
        note
        for note in corpus.notes
        if note.kind != FILE and (note.about in entries or (note.kind == DECIDED and not note.about))
    ]
    manifest = {"texts": entries, "meta": meta_to_json(corpus.meta), "notes": notes}
    write_text(folder / _MANIFEST, json.dumps(manifest, ensure_ascii=False, default=int))


def _load_text(path: Path, entry: dict[str, Any]) -> Text:
    tags = {unit: Tokens.from_strings(*parts) for unit, parts in entry["tags"].items()}
    divisions = tuple(Division(*parts) for parts in entry["divisions"])
    return Text(path.read_bytes().decode(), tags, divisions=divisions)


def load_as_read(folder: str) -> Corpus:
    inside = StudyFile(folder)
    manifest = json.loads(inside.locate(_MANIFEST).read_bytes())
    records = {
        name: _load_text(inside.locate(entry["file"]), entry) for name, entry in manifest["texts"].items()
    }
    corpus = Corpus(TextsByName(records), meta_from_json(manifest["meta"]), notes=manifest["notes"])
    sentence = f"We took {pluralize(len(records), 'text')} from the package, as the study had read them."
    corpus.history = History(
        [Step("read_corpus", {"source": {"path": folder}}, sentence=sentence, starts=True)]
    )
    return corpus
