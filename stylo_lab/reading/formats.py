"""From one file to its documents, by the file's suffix. Each parser loads only when it is needed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

import pandas as pd
import regex

from ..core.characters import clean
from ..core.checks import Refusal
from ..core.words import WORD
from . import bystanders
from .columns import has_columns, read_columns, read_conllu
from .decoding import decode
from .document import Document, NoText, finish
from .entries import Entry
from .gutenberg import inside_wrapper
from .json_tables import JSON_SUFFIXES, read_json
from .office import read_odt, read_rtf
from .rows import documents_in
from .sheets import SHEET_SUFFIXES, read_sheet

_PLAIN = (".txt", ".text", ".abc", ".vrt")
_MARKDOWN = (".md", ".markdown")
_HTML = (".html", ".htm", ".xhtml")
_TEI = (".xml", ".tei")
TEXT_SUFFIXES = (*_PLAIN, *_MARKDOWN, *_HTML, *_TEI, ".docx", ".odt", ".rtf", ".epub", ".pdf", ".conllu")
TABLE_SUFFIXES = (*SHEET_SUFFIXES, *JSON_SUFFIXES)
_NEEDS_CONVERTING = (
    ".doc",
    ".pages",
    ".mobi",
    ".xls",
    ".ods",
)  # these are surely meant as texts, so they are not just left out
SUFFIXES = (*TEXT_SUFFIXES, *TABLE_SUFFIXES, *_NEEDS_CONVERTING)
_SIGNATURES = {b"%PDF-": ".pdf", b"{\\rtf": ".rtf"}
Fetch = Callable[[str, str], tuple[str, bytes]]


@dataclass(frozen=True)
class Options:
    encoding: str | Mapping[str, str] = "utf-8"
    keep_gutenberg: bool = False
    speakers: bool = False
    keep: frozenset[str] = frozenset()
    text_column: str = "text"
    divisions: regex.Pattern | None = None
    strip: tuple[regex.Pattern, ...] = ()

    def get_encoding(self, entry: Entry) -> str:
        if isinstance(self.encoding, str):
            return self.encoding
        keys = (str(entry.path), entry.path.name, entry.path.stem)
        return next((self.encoding[key] for key in keys if key in self.encoding), "utf-8")


def has_suffix(path: PurePosixPath) -> bool:
    """What follows the point in "acta.1" or in "Mr. Roe" is no suffix."""
    return regex.fullmatch(r"\.[A-Za-z][A-Za-z0-9]*", path.suffix) is not None


def strip_suffix(path: PurePosixPath) -> PurePosixPath:
    return path.with_suffix("") if path.suffix.lower() in SUFFIXES else path


def read_table(
    entry: Entry, options: Options, wanted: tuple[str, ...], *, or_any: bool = False
) -> pd.DataFrame:
    read = read_json if entry.suffix in JSON_SUFFIXES else read_sheet
    return read(entry, options.get_encoding(entry), wanted, or_any=or_any)


def _read_plain(entry: Entry, data: bytes, options: Options) -> Document:
    shown = str(entry.path)
    text = decode(data, options.get_encoding(entry), shown)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if entry.suffix in _MARKDOWN:
        from .webpages import read_markdown

        return read_markdown(clean(text))
    if entry.suffix == ".conllu":
        return read_conllu(text, shown)
    reason = None if entry.named_directly else bystanders.by_content(text)
    if reason:
        raise NoText(reason)
    return read_columns(text, shown) if has_columns(text) else Document(text)


def _read_document(entry: Entry, data: bytes, options: Options) -> Document:
    shown = str(entry.path)
    if entry.suffix in _HTML:
        from .webpages import read_html

        return read_html(data, options.get_encoding(entry), shown, keep_gutenberg=options.keep_gutenberg)
    if entry.suffix == ".epub":
        from .epub import read_epub

        return read_epub(data, shown, keep_gutenberg=options.keep_gutenberg)
    if entry.suffix == ".pdf":
        from .pdf import read_pdf

        return read_pdf(data, shown)
    if entry.suffix == ".docx":
        from .word_documents import read_docx

        return read_docx(data, shown)
    if entry.suffix == ".odt":
        return read_odt(data, shown)
    if entry.suffix == ".rtf":
        return read_rtf(data, shown)
    return _read_plain(entry, data, options)


def _read_bytes(entry: Entry) -> bytes:
    shown = str(entry.path)
    if has_suffix(entry.path) and entry.suffix not in TEXT_SUFFIXES:
        raise ValueError(
            f"{shown!r} is in {entry.suffix[1:].upper()} format, which is not read. Save it as plain text (.txt), "
            ".docx or .xlsx, or move it out of the folder."
        )
    data = entry.read()
    if not data:
        raise ValueError(f"{shown!r} is empty. Fill it or remove it.")
    for signature, suffix in _SIGNATURES.items():
        if data.startswith(signature) and entry.suffix != suffix:
            raise ValueError(f"{shown!r} is in {suffix[1:].upper()} format. Give it the suffix {suffix}.")
    return data


def read_entry(entry: Entry, options: Options, fetch: Fetch) -> list[Document]:
    shown = str(entry.path)
    if entry.suffix in TABLE_SUFFIXES:
        table = read_table(entry, options, (options.text_column,))
        rows = documents_in(table, entry.path.stem, options.text_column, TEXT_SUFFIXES)
        return [finish_document(row, options) for row in rows]
    data = _read_bytes(entry)
    if entry.suffix in _TEI:
        from .tei import read_tei

        documents = read_tei(data, shown, fetch, options.keep, speakers=options.speakers)
    elif options.speakers:
        raise Refusal(
            f"{shown!r} is not TEI, so it cannot be split by speaker.", "Leave out speakers=True.", "speakers"
        )
    else:
        documents = [_read_document(entry, data, options)]
    is_marked = entry.suffix in _HTML and b"pg-boilerplate" in data
    documents = [finish_document(document, options, from_gutenberg=is_marked) for document in documents]
    if len(documents) == 1 and not WORD.search(documents[0].text):
        raise ValueError(f"No words in {shown!r}. Fill or remove what is empty.")
    return documents


def finish_document(document: Document, options: Options, *, from_gutenberg: bool = False) -> Document:
    if not options.keep_gutenberg:
        start, end = inside_wrapper(document.text, from_gutenberg=from_gutenberg)
        if end - start < len(document.text) or from_gutenberg:
            document.cut(start, end)
            document.notes.append("Project Gutenberg header and licence left out")
    return finish(document, options.divisions, options.strip)
