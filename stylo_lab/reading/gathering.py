"""Go through the files of a source: read the texts and the metadata, and note all that is something else."""

import itertools
import json
import posixpath
import zlib
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

import pandas as pd

from ..core.checks import Refusal
from ..core.corpus import SKIPPED, Note
from ..core.divisions import number_divisions
from ..core.parallel import make_batches, map_parallel
from ..core.sketches import sketch_batch
from ..core.text import Text
from ..core.wording import quote_names
from ..core.words import WORD
from . import bystanders
from .decoding import Undecodable
from .document import Document, NoText
from .entries import Entry
from .formats import (
    SUFFIXES,
    TABLE_SUFFIXES,
    TEXT_SUFFIXES,
    Options,
    has_suffix,
    read_entry,
    read_table,
    strip_suffix,
)
from .metadata import KEY_COLUMNS
from .sheets import MissingColumn

HELD_IN_MEMORY_CHARACTERS = 100 * 10**6
_MOST_PROBLEMS = 50


def _no_includes(address: str, within: str) -> tuple[str, bytes]:
    raise Refusal(f"{within!r} changed after it was read.", "Run sl.read_corpus again.")


@dataclass(frozen=True)
class _OnDisk:
    """A text of a large corpus, read again when it is needed."""

    entry: Entry
    options: Options
    checksum: int
    size: int

    def __call__(self) -> str:
        text = read_entry(self.entry, self.options, _no_includes)[0].text
        if zlib.crc32(text.encode("utf-8", "replace")) != self.checksum:
            _no_includes("", str(self.entry.path))
        return text


@dataclass
class Found:
    """A text, and the file that it is in, without its suffix. A row of a table poses as a file of its name."""

    text: Text
    path: PurePosixPath
    shown: str
    part: str = ""  # such as a speaker, where a file holds several texts
    meta: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    is_row: bool = False


def found_in(document: Document, shown: str, path: PurePosixPath | None = None) -> Found:
    text = Text(document.text, document.annotations, divisions=number_divisions(document.headings))
    if path is None:
        own = PurePosixPath(document.name.replace("\\", "/").strip("/") or "text")
        return Found(text, own, shown, "", document.meta, document.notes, is_row=True)
    return Found(text, path, shown, document.name, document.meta, document.notes)


class Gathering:
    """`found` holds the texts, `tables` the metadata, and `problems` the message for each unreadable file or row."""

    def __init__(
        self, entries: list[Entry], metadata: Entry | None, options: Options, *, own_metadata: bool
    ) -> None:
        self.found: list[Found] = []
        self.tables: list[pd.DataFrame] = []
        self.notes: list[Note] = []
        self.problems: dict[str, ValueError | OSError] = {}
        self.needed: list[str] = []  # the metadata among the texts, and included files
        self._options = options
        self._by_path = {str(entry.path): entry for entry in entries}
        self._included: dict[str, str] = {}
        self._includers: set[str] = set()
        self._held = 0
        self.beyond_ascii = False
        wanted = []
        bare = []
        for entry in entries:
            stem = entry.path.stem.lower()
            shown = str(entry.path)
            if metadata is not None and entry.origin == metadata.origin:
                continue
            if stem == "metadata" and entry.suffix in (*TABLE_SUFFIXES, ".txt"):
                if not own_metadata:
                    self._read_metadata(entry)
                    self.needed.append(shown)
            elif (reason := bystanders.by_name(stem)) and not entry.named_directly:
                if entry.suffix in TEXT_SUFFIXES:
                    self._skip(shown, reason)
            elif entry.suffix in SUFFIXES or entry.named_directly:
                wanted.append(entry)
            elif not has_suffix(entry.path):
                bare.append(entry)
            else:
                self._skip(shown, "this kind of file is not read")
        if metadata is not None:
            self._read_metadata(metadata)
        self._read_all(wanted)
        if self.found or self.problems:
            for entry in bare:
                self._skip(str(entry.path), "it has no suffix. If it is a text, add .txt")
        else:
            self._read_all(bare)

    def _skip(self, shown: str, reason: str) -> None:
        self.notes.append(Note(shown, reason, SKIPPED))

    def _read_metadata(self, entry: Entry) -> None:
        table = read_table(entry, self._options, KEY_COLUMNS, or_any=True)
        self.beyond_ascii |= not table.to_csv().isascii()
        self.tables.append(table)

    def _fetch(self, address: str, within: str) -> tuple[str, bytes]:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(within), unquote(address)))
        self._includers.add(within)
        if path not in self._by_path:
            raise ValueError(
                f"{within!r} includes {address!r}, which is not in the corpus. Put it there, and read the folder."
            )
        self._included[path] = within
        return path, self._by_path[path].read()

    def _read_batch(self, entries: list[Entry]) -> list[tuple[Entry, list[Found] | ValueError | OSError]]:
        results: list[tuple[Entry, Any]] = []
        for entry in entries:
            try:
                path = None if entry.suffix in TABLE_SUFFIXES else strip_suffix(entry.path)
                documents = read_entry(entry, self._options, self._fetch)
                results.append((entry, [found_in(document, str(entry.path), path) for document in documents]))
            except (ValueError, OSError) as error:
                results.append((entry, error))
        texts = [text.text for _, found in results if isinstance(found, list) for text in found]
        for batch in make_batches(texts):
            sketch_batch(batch)  # while the texts are at hand
        return results

    def _read_all(self, entries: list[Entry]) -> None:
        work = list(make_batches(entries, lambda entry: entry.size))
        batches = map_parallel(self._read_batch, work, "Reading", -1, shared=True)
        for entry, result in itertools.chain.from_iterable(batches):
            shown = str(entry.path)
            if isinstance(result, list):
                self._take(entry, result)
            elif isinstance(result, MissingColumn):
                cure = "Name the column that holds the texts with text_column=, or pass the file as metadata="
                self.notes.append(Note(shown, str(result), SKIPPED, cure, "text_column"))
            elif isinstance(result, NoText):
                self._skip(shown, str(result))
            else:
                self.problems[shown] = result
        for shown, within in sorted(self._included.items()):
            self.problems.pop(shown, None)
            self.needed.append(shown)
            self._skip(shown, f"it is read as a part of {within}")
        self.found = [text for text in self.found if text.shown not in self._included]

    def _take(self, entry: Entry, found: list[Found]) -> None:
        self._held += sum(text.text.size for text in found)
        self.beyond_ascii |= not all(text.text.read().isascii() for text in found)
        can_be_read_again = len(found) == 1 and not found[0].is_row and found[0].shown not in self._includers
        if (
            self._held > HELD_IN_MEMORY_CHARACTERS
            and can_be_read_again
            and not isinstance(entry.origin, bytes)
        ):
            text = found[0].text
            checksum = zlib.crc32(text.read().encode("utf-8", "replace"))
            text.source = _OnDisk(entry, self._options, checksum, text.size)
            text.splits = {}
        self.found += found


def wordless(found: list[Found]) -> dict[str, ValueError]:
    """The rows and parts that hold no word."""
    problems = {}
    for text in found:
        content = text.text.source
        if (text.is_row or text.part) and isinstance(content, str) and not WORD.search(content):
            name = f"{text.path}/{text.part}".rstrip("/")
            problems[name] = ValueError(
                f"No words in {name!r} of {text.shown}. Fill or remove what is empty."
            )
    return problems


def combine_problems(problems: dict[str, ValueError | OSError], beyond_ascii: bool) -> Refusal:
    """`beyond_ascii`: other files were read rightly, and one encoding for all would garble them."""
    undecodable = {name: error for name, error in problems.items() if isinstance(error, Undecodable)}
    errors = [error for name, error in problems.items() if name not in undecodable]
    refusals = [
        error if isinstance(error, Refusal) else Refusal(str(error)) for error in errors[:_MOST_PROBLEMS]
    ]
    if len(errors) > _MOST_PROBLEMS:
        refusals.append(Refusal(f"The same for {len(errors) - _MOST_PROBLEMS:,} more."))
    if undecodable:
        encoding = dict.fromkeys(undecodable, "windows-1252") if beyond_ascii else "windows-1252"
        places = "; ".join(f"{name}, {error.place}" for name, error in list(undecodable.items())[:5])
        cause = (
            f"Not in the expected encoding: {quote_names(undecodable, len(undecodable))} (see {places}). "
            "Save them as UTF-8, or name their encoding."
        )
        in_python = (
            f"For Western European text from Windows, try encoding={json.dumps(encoding, ensure_ascii=False)}. "
            'Others are "windows-1250" (Central European), "windows-1251" (Cyrillic), "macintosh" and "utf-16-le".'
        )
        refusals.append(Refusal(cause, in_python, "encoding"))
    cures = dict.fromkeys(refusal.in_python for refusal in refusals if refusal.in_python)
    return Refusal(
        "\n".join(refusal.cause for refusal in refusals),
        " ".join([*cures, "To leave these out and read the rest, pass skip_unreadable=True."]),
        *(option for refusal in refusals for option in refusal.options),
        "skip_unreadable",
    )
