"""Stage: read. A folder, zip, file or table becomes a corpus, or one error lists all that is wrong."""

import warnings
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

import pandas as pd

from ..core.checks import choose, listing
from ..core.corpus import Corpus, Texts
from ..core.parallel import progress
from ..core.recording import note_facts, recorded_start
from ..core.text import Source, Text
from .decoding import Undecodable
from .document import Document
from .entries import Entry, close_zip, entry_for, list_entries
from .formats import SUFFIXES, TEXT_SUFFIXES, Options, documents_in, finish, read_entry
from .metadata import KEY_COLUMNS, Notes, authors_from_paths, join_by_name
from .sheets import SHEET_SUFFIXES, MissingColumn, read_sheet, typed

HELD_IN_MEMORY_BYTES = 100 * 10**6
_ABOUT_THE_CORPUS = {"readme", "license", "licence", "copying"}


@dataclass(frozen=True)
class _OnDisk:
    """A text of a large corpus, read again when it is needed."""

    entry: Entry
    options: Options
    checksum: int
    size: int

    def __call__(self) -> str:
        text = read_entry(self.entry, self.options)[0].text
        if zlib.crc32(text.encode()) != self.checksum:
            raise ValueError(f"{str(self.entry.path)!r} changed after it was read. Run sl.read_corpus again.")
        return text


@dataclass
class _Found:
    """A text, with where it came from. A row of a table poses as a file of its name."""

    document: Document
    source: Source
    path: PurePosixPath
    metadata_key: str
    shown: str
    is_ascii: bool


@recorded_start("source", "metadata")
def read_corpus(
    source: Any,
    metadata: Any = None,
    encoding: str | Mapping[str, str] = "utf-8",
    *,
    author_from: str | None = None,
    keep_gutenberg: bool = False,
    speakers: bool = False,
) -> Corpus:
    """Read your texts: plain text, TEI, HTML, Word, CoNLL-U, or the rows of a spreadsheet.

    One error lists every file that cannot be read. Afterwards, look at `sl.check_corpus`. docs/corpus.md says
    what is read from each format.

    Parameters
    ----------
    source : path, bytes, list or DataFrame
        A folder, a zip, a file, a list of these, or a table with a `text` column.
    metadata : path or DataFrame, optional
        A CSV, TSV or xlsx about the texts, with a `file` column. A metadata.csv among the texts is picked up.
    encoding : str or dict
        Of the files without a byte-order mark: one for all, or a dict by file name.
    author_from : {"name", "folder"}, optional
        Where the author stands, if neither the metadata nor a TEI header gives one.
    keep_gutenberg : bool
        Keep Project Gutenberg's header and licence.
    speakers : bool
        Split TEI plays into a text for each speaker.

    Returns
    -------
    Corpus
        The texts by name, with their metadata.

    Examples
    --------
    >>> _ = Path("austen_emma.txt").write_text("Emma Woodhouse, handsome, clever, and rich")
    >>> sl.read_corpus("austen_emma.txt").meta.author.item()
    'austen'
    """
    if author_from is not None:
        choose("author_from", author_from, ["name", "folder"])
    options = Options(encoding, keep_gutenberg, speakers)
    notes: Notes = []
    if isinstance(source, pd.DataFrame):
        found = [_row(document, "the table") for document in finish(documents_in(source, "row"), options)]
        tables: list[pd.DataFrame] = []
    else:
        try:
            found, tables = _read_files(list_entries(source), metadata, options, notes)
        finally:
            close_zip()
    if not found:
        place = (
            repr(str(source)) if isinstance(source, str) or hasattr(source, "__fspath__") else "the source"
        )
        skipped = f" Skipped: {listing(name for name, _ in notes)}." if notes else ""
        raise ValueError(
            f"No texts in {place}. Texts end in {', '.join(TEXT_SUFFIXES)}, "
            f"or are the rows of a table with a column headed 'text'.{skipped}"
        )
    if isinstance(metadata, pd.DataFrame):
        tables = [metadata]
    elif metadata is not None and not tables:
        entry = entry_for(metadata)
        tables = [read_sheet(entry, options.encoding_of(entry), KEY_COLUMNS)]
    found.sort(key=lambda one: one.document.name)
    _refuse_repeated_names(found)
    meta = _describe(found, tables, author_from, notes)
    if notes:
        lines = [f"{name}: {remark}" if name else remark for name, remark in notes]
        warnings.warn(f"{listing(lines)}. sl.check_corpus lists all remarks.", stacklevel=3)
    notes += [(one.document.name, remark) for one in found for remark in one.document.notes]
    note_facts(texts=len(found))
    texts = Texts({one.document.name: Text(one.source, one.document.annotations()) for one in found})
    return Corpus(texts, meta, notes=notes)


def _row(document: Document, shown: str) -> _Found:
    path = PurePosixPath(document.name.replace("/", " ") + ".txt")
    return _Found(document, document.text, path, document.name, shown, document.text.isascii())


def _read_files(
    entries: list[Entry], metadata: Any, options: Options, notes: Notes
) -> tuple[list[_Found], list[pd.DataFrame]]:
    given = None if metadata is None or isinstance(metadata, pd.DataFrame) else entry_for(metadata)
    stay_on_disk = sum(entry.size for entry in entries) > HELD_IN_MEMORY_BYTES
    found: list[_Found] = []
    tables, problems, undecodable = [], [], []
    for entry in progress([*(e for e in entries if e != given), *filter(None, [given])], "Reading"):
        stem, shown = entry.path.stem.lower(), str(entry.path)
        try:
            if entry is given or (stem == "metadata" and entry.suffix in (*SHEET_SUFFIXES, ".txt")):
                if entry is given or metadata is None:
                    tables.append(read_sheet(entry, options.encoding_of(entry), KEY_COLUMNS))
            elif given and entry.origin == given.origin:
                continue
            elif stem in _ABOUT_THE_CORPUS and len(entries) > 1:
                notes += [(shown, "skipped: about the corpus")] if entry.suffix in TEXT_SUFFIXES else []
            elif entry.suffix in SUFFIXES:
                found += _read_texts(entry, options, stay_on_disk)
            else:
                notes.append((shown, "skipped: not a kind of file that holds text"))
        except Undecodable:
            undecodable.append(shown)
        except MissingColumn as error:
            if entry is given or stem == "metadata":
                problems.append(str(error))
            else:
                notes.append(
                    (shown, "skipped: no 'text' column. If it describes the texts, pass it as metadata=")
                )
        except (ValueError, OSError) as error:
            problems.append(str(error))
    if undecodable:
        mixed = not all(one.is_ascii for one in found) or not all(
            table.to_csv().isascii() for table in tables
        )
        problems.append(_encoding_advice(undecodable, mixed))
    if problems:
        raise ValueError("\n".join(problems))
    return found, tables


def _read_texts(entry: Entry, options: Options, stay_on_disk: bool) -> Iterator[_Found]:
    documents = read_entry(entry, options)
    for document in documents:
        if entry.suffix in SHEET_SUFFIXES:
            yield _row(document, str(entry.path))
            continue
        source: Source = document.text
        if stay_on_disk and len(documents) == 1:
            source = _OnDisk(entry, options, zlib.crc32(document.text.encode()), len(document.text))
        described = replace(document, text="")
        yield _Found(described, source, entry.path, entry.path.stem, str(entry.path), document.text.isascii())


def _encoding_advice(names: list[str], mixed: bool) -> str:
    """`mixed`: other files have non-ASCII text that was read correctly, and one encoding for all would garble it."""
    option = repr(dict.fromkeys(names, "windows-1252")).replace("'", '"') if mixed else '"windows-1252"'
    return (
        f"Not in the expected encoding: {listing(names, len(names))}. Save them as UTF-8, or name their encoding. "
        f"For Western European text from Windows, try encoding={option}. Others are "
        '"windows-1250" (Central European), "windows-1251" (Cyrillic), "macintosh" and "utf-16-le".'
    )


def _refuse_repeated_names(found: list[_Found]) -> None:
    clashes = [
        f"{one.document.name!r} ({one.shown} and {other.shown})"
        for one, other in zip(found, found[1:])
        if one.document.name == other.document.name
    ]
    if clashes:
        raise ValueError(
            f"Two texts have the same name: {'; '.join(clashes[:20])}. Rename one, for example to author_title."
        )


def _describe(
    found: list[_Found], tables: list[pd.DataFrame], author_from: str | None, notes: Notes
) -> pd.DataFrame:
    authors, doubts = authors_from_paths([one.path for one in found], author_from)
    records = [{"author": author} | one.document.meta for author, one in zip(authors, found)]
    meta = pd.DataFrame(records, index=[one.document.name for one in found], dtype=object)
    if len({one.path.parent for one in found}) > 1:
        meta["folder"] = ["/".join(one.path.parts[:-1]) for one in found]
    if tables:
        table = (
            pd.concat([table.rename(columns={"filename": "file"}) for table in tables])
            if tables[1:]
            else tables[0]
        )
        meta, unmatched = join_by_name(meta, [one.metadata_key for one in found], table)
        notes += unmatched
    if not any("author" in map(str.lower, map(str, table.columns)) for table in tables):
        notes += doubts if any("author" not in one.document.meta for one in found) else []
    return typed(meta)
