"""From one file to its documents, by the file's suffix."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from ..core.checks import listing
from ..core.words import WORD, clean
from .conllu import read_conllu
from .decoding import decode
from .document import Document
from .entries import Entry
from .gutenberg import without_wrapper
from .sheets import SHEET_SUFFIXES, cell_text, heading, read_sheet

_PLAIN = (".txt", ".text", ".md", ".abc")
_HTML = (".html", ".htm", ".xhtml")
_TEI = (".xml", ".tei")
TEXT_SUFFIXES = (*_PLAIN, *_HTML, *_TEI, ".docx", ".conllu")
_NEEDS_CONVERTING = (".pdf", ".doc", ".rtf", ".odt", ".epub", ".pages", ".mobi", ".xls", ".ods")
SUFFIXES = (*TEXT_SUFFIXES, *SHEET_SUFFIXES, *_NEEDS_CONVERTING)
_NAME_COLUMNS = ("file", "filename", "name", "id")


@dataclass(frozen=True)
class Options:
    encoding: str | Mapping[str, str] = "utf-8"
    keep_gutenberg: bool = False
    speakers: bool = False

    def encoding_of(self, entry: Entry) -> str:
        if isinstance(self.encoding, str):
            return self.encoding
        keys = (str(entry.path), entry.path.name, entry.path.stem)
        return next((self.encoding[key] for key in keys if key in self.encoding), "utf-8")


def read_entry(entry: Entry, options: Options) -> list[Document]:
    name, shown, encoding = entry.path.stem, str(entry.path), options.encoding_of(entry)
    if entry.suffix in SHEET_SUFFIXES:
        return finish(documents_in(read_sheet(entry, encoding, ("text",)), name), options)
    data = b"" if entry.suffix in _NEEDS_CONVERTING else entry.read()
    if entry.suffix in _NEEDS_CONVERTING or data.startswith((b"%PDF-", b"{\\rtf")):
        kind = "PDF" if data.startswith(b"%PDF-") else "RTF" if data else entry.suffix[1:].upper()
        raise ValueError(
            f"{shown!r} is in {kind} format, which cannot be read reliably. "
            "Save it as plain text (.txt), .docx or .xlsx, or move it out of the folder."
        )
    if not data:
        raise ValueError(f"{shown!r} is empty. Fill it or remove it.")
    if entry.suffix in (*_TEI, *_HTML, ".docx"):
        from . import markup, tei  # lxml loads only when needed

    if entry.suffix in _TEI:
        documents = tei.read_tei(data, name, shown, speakers=options.speakers)
    elif options.speakers:
        raise ValueError(f"{shown!r} is not TEI, so speakers=True cannot split it.")
    elif entry.suffix == ".docx":
        documents = [markup.read_docx(data, name, shown)]
    else:
        text = clean(decode(data, encoding, shown))
        if entry.suffix in _HTML:
            documents = [markup.read_html(text, name, shown)]
        else:
            documents = [
                read_conllu(text, name, shown) if entry.suffix == ".conllu" else Document(name, text)
            ]
    return finish(documents, options, shown)


def finish(documents: list[Document], options: Options, shown: str | None = None) -> list[Document]:
    for document in documents:
        if not options.keep_gutenberg and not document.tags:
            body = without_wrapper(document.text)
            if len(body) < len(document.text):
                document.text = body
                document.notes.append("Project Gutenberg header and licence left out")
    if wordless := [shown or document.name for document in documents if not WORD.search(document.text)]:
        raise ValueError(f"No words in {listing(wordless)}. Fill or remove what is empty.")
    return documents


def documents_in(table: pd.DataFrame, source_name: str) -> list[Document]:
    """A text for each row, named by a file, name or id column, else by the index or the row number."""
    table = table.rename(columns=heading)
    if "text" not in table:
        raise ValueError(f"The table needs a column headed 'text'; it has {listing(table.columns)}.")
    key = next((name for name in _NAME_COLUMNS if name in table), None)
    if key or not pd.api.types.is_integer_dtype(table.index):
        names = [clean(cell_text(label)).strip() for label in (table[key] if key else table.index)]
    else:
        names = [
            f"{source_name.replace('_', '-')}-{row + 1:0{len(str(len(table)))}}" for row in range(len(table))
        ]
    if "" in names:
        raise ValueError(f"Row {names.index('') + 1} of {source_name!r} has no {key or 'name'}. Give it one.")
    records = table.drop(columns=key or []).to_dict("records")
    return [
        Document(_without_suffix(name), clean(cell_text(record.pop("text"))), record)
        for name, record in zip(names, records)
    ]


def _without_suffix(name: str) -> str:
    return name.rpartition(".")[0] if name.lower().endswith(TEXT_SUFFIXES) else name
