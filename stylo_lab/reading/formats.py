"""From one file to its documents, by the file's suffix."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import regex

from ..core.characters import clean
from ..core.words import WORD
from . import bystanders
from .columns import has_columns, read_columns, read_conllu
from .decoding import decode
from .document import Document, finish
from .entries import Entry
from .gutenberg import inside_wrapper
from .rows import documents_in
from .sheets import SHEET_SUFFIXES, read_sheet

_PLAIN = (".txt", ".text", ".abc", ".vrt")
_MARKDOWN = (".md", ".markdown")
_HTML = (".html", ".htm", ".xhtml")
_TEI = (".xml", ".tei")
TEXT_SUFFIXES = (*_PLAIN, *_MARKDOWN, *_HTML, *_TEI, ".docx", ".conllu")
_NEEDS_CONVERTING = (".pdf", ".doc", ".rtf", ".odt", ".epub", ".pages", ".mobi", ".xls", ".ods")
SUFFIXES = (*TEXT_SUFFIXES, *SHEET_SUFFIXES, *_NEEDS_CONVERTING)


class NoText(ValueError):
    """The file is in order, but is something other than a text."""


@dataclass(frozen=True)
class Options:
    encoding: str | Mapping[str, str] = "utf-8"
    keep_gutenberg: bool = False
    speakers: bool = False
    keep: frozenset[str] = frozenset()
    text_column: str = "text"
    divisions: regex.Pattern | None = None

    def encoding_of(self, entry: Entry) -> str:
        if isinstance(self.encoding, str):
            return self.encoding
        keys = (str(entry.path), entry.path.name, entry.path.stem)
        return next((self.encoding[key] for key in keys if key in self.encoding), "utf-8")


def _plain(text: str, shown: str) -> Document:
    if reason := bystanders.by_content(text):
        raise NoText(reason)
    return read_columns(text, shown) if has_columns(text) else Document(text)


def read_entry(
    entry: Entry, options: Options, fetch: Callable[[str, str], tuple[str, bytes]]
) -> list[Document]:
    shown, encoding = str(entry.path), options.encoding_of(entry)
    if entry.suffix in SHEET_SUFFIXES:
        table = read_sheet(entry, encoding, (options.text_column,))
        return [
            finished(row, options)
            for row in documents_in(table, entry.path.stem, options.text_column, TEXT_SUFFIXES)
        ]
    data = b"" if entry.suffix in _NEEDS_CONVERTING else entry.read()
    if entry.suffix in _NEEDS_CONVERTING or data.startswith((b"%PDF-", b"{\\rtf")):
        kind = "PDF" if data.startswith(b"%PDF-") else "RTF" if data else entry.suffix[1:].upper()
        raise ValueError(
            f"{shown!r} is in {kind} format, which cannot be read reliably. "
            "Save it as plain text (.txt), .docx or .xlsx, or move it out of the folder."
        )
    if not data:
        raise ValueError(f"{shown!r} is empty. Fill it or remove it.")
    # Each parser loads only when it is needed.
    if entry.suffix in _TEI:
        from .tei import read_tei

        if not (documents := read_tei(data, shown, fetch, options.keep, speakers=options.speakers)):
            raise NoText("it only lists or describes the corpus")
    elif options.speakers:
        raise ValueError(f"{shown!r} is not TEI, so it cannot be split by speaker. Leave out speakers=True.")
    elif entry.suffix == ".docx":
        from .word_documents import read_docx

        documents = [read_docx(data, shown)]
    elif entry.suffix in _HTML:
        from .webpages import read_html

        documents = [read_html(data, encoding, shown, keep_gutenberg=options.keep_gutenberg)]
    else:
        text = decode(data, encoding, shown)
        text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
        if entry.suffix in _MARKDOWN:
            from .webpages import read_markdown

            documents = [read_markdown(clean(text))]
        else:
            documents = [read_conllu(text, shown) if entry.suffix == ".conllu" else _plain(text, shown)]
    marked_up = entry.suffix in _HTML and b"pg-boilerplate" in data
    documents = [finished(document, options, from_gutenberg=marked_up) for document in documents]
    if len(documents) == 1 and not WORD.search(documents[0].text):
        raise ValueError(f"No words in {shown!r}. Fill or remove what is empty.")
    return documents


def finished(document: Document, options: Options, *, from_gutenberg: bool = False) -> Document:
    if not options.keep_gutenberg:
        start, end = inside_wrapper(document.text, from_gutenberg=from_gutenberg)
        if end - start < len(document.text) or from_gutenberg:
            document.cut(start, end)
            document.notes.append("Project Gutenberg header and licence left out")
    return finish(document, options.divisions)
