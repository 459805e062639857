"""Stage: read. A folder, zip, file or table becomes a corpus, or one error lists all that is wrong."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import regex

from ..core.checks import Refusal, check_choice
from ..core.corpus import DECIDED, FILE, REMARK, SKIPPED, Corpus, Note, TextsByName, mark_works_and_copies
from ..core.divisions import KINDS
from ..core.names import NUMBERINGS
from ..core.ordering import are_numbered
from ..core.recording import describe, recorded_start
from ..core.sketches import sketch_texts
from ..core.wording import MOST_LISTED, join_with_and, pluralize
from .describing import describe_texts, name_texts
from .dividing import in_divisions, word_division
from .entries import close_zip, entry_for, list_entries
from .formats import SUFFIXES, TEXT_SUFFIXES, Options, finish_document
from .gathering import Found, Gathering, combine_problems, found_in, wordless
from .name_patterns import NamePattern, parse_paths
from .rows import documents_in
from .sheets import heading

_TEI_PARTS = {"speaker": "speaker labels", "stage": "stage directions", "head": "headings", "note": "notes"}


@recorded_start("source", "metadata")
def read_corpus(
    source: Any,
    metadata: Any = None,
    encoding: str | Mapping[str, str] = "utf-8",
    *,
    names: str | Sequence[str] | None = None,
    author_from: str | None = None,
    numbered: str | None = None,
    strip: str | Sequence[str] = (),
    keep: Sequence[str] = (),
    split: str | None = None,
    divisions: str | None = None,
    keep_gutenberg: bool = False,
    speakers: bool = False,
    text_column: str = "text",
    author_column: str | None = None,
    year_column: str | None = None,
    genre_column: str | None = None,
    skip_unreadable: bool = False,
    zip_encoding: str | None = None,
) -> Corpus:
    """Read your texts: plain text, TEI, HTML, Markdown, Word, EPUB, PDF, tagged text, or the rows of a table.

    One error lists every file that cannot be read. Afterwards, `sl.check_corpus` shows each text's author and
    work, and what was left out. docs/corpus.md says what is read from each format.

    Parameters
    ----------
    source : path, bytes, list or DataFrame
        A folder, a zip, a file, a list of these, or a table with a text in each row.
    metadata : path or DataFrame, optional
        A CSV, TSV or xlsx about the texts, with a column of their names. A metadata.csv among the texts is
        picked up.
    encoding : str or dict
        Of the files that do not declare their own: one for all, or a dict by file name.
    names : str or list of str, optional
        What the parts of a file's name mean, such as "{author}.{work}.part.{part}" or
        "{genre}/{author}/{title}". Each field becomes a metadata column, and `{}` is passed over. Of
        several patterns, the first that fits is taken.
    author_from : str, optional
        "name" for Roe_Sea, "last" for Sea_Roe, "folder", or a level such as "folder_2", where nothing else gives
        the author.
    numbered : {"pieces", "works"}, optional
        What a bare number means in names such as roe_war_1. By default it marks the pieces of one work where
        the numbers run from 1 without a gap.
    strip : str or list of str
        Regular expressions for what is not the author's, such as page marks. `sl.check_corpus` proposes some.
    keep : list of str
        What else to count in TEI: any of "speaker", "stage", "head" and "note".
    split : {"act", "scene", "chapter", "book", "section"}, optional
        Make a text of each such division, as `sl.divide` does.
    divisions : str, optional
        A regular expression for the headings, such as "^LETTER", where the files mark none that are recognized.
    keep_gutenberg : bool
        Keep Project Gutenberg's header and licence.
    speakers : bool
        Split TEI plays into a text for each speaker.
    text_column : str
        The heading of the column that holds the texts, in a table.
    author_column : str, optional
        The column of the metadata that holds the authors, if it has another heading than "author".
    year_column : str, optional
        The same for the years.
    genre_column : str, optional
        The same for the genres.
    skip_unreadable : bool
        Leave out the files and rows that cannot be read, and list them in the corpus check.
    zip_encoding : str, optional
        The code page of the names in a zip from an older Windows, such as "cp852".

    Returns
    -------
    Corpus
        The texts by name, with their metadata.

    Examples
    --------
    >>> _ = Path("virgil.aeneid.part.1.txt").write_text("Arma virumque cano")
    >>> sl.read_corpus(".", names="{author}.{work}.part.{part}").meta.iloc[0][["author", "work", "part"]].tolist()
    ['virgil', 'aeneid', 1]
    """
    if split is not None and check_choice("division to split by", split, KINDS) and speakers:
        raise ValueError(
            "A play can be split by speaker or by division, but not both. Leave one of the two out."
        )
    if numbered is not None:
        check_choice("meaning of a number", numbered, NUMBERINGS)
    options = Options(
        encoding,
        keep_gutenberg,
        speakers,
        frozenset(check_choice("element to keep", name, _TEI_PARTS) for name in _as_list(keep)),
        heading(text_column),
        _compile("divisions", divisions) if divisions else None,
        tuple(_compile("strip", pattern) for pattern in _as_list(strip)),
    )
    patterns = [NamePattern(pattern, SUFFIXES) for pattern in _as_list(names)]

    files = _gather(source, metadata, options, zip_encoding)
    found, n_unreadable = _drop_unreadable(files, skip_unreadable)
    if not found:
        raise _explain_emptiness(source, files.notes, text_column)
    texts = name_texts(found)
    records = {name: text.text for name, text in texts.items()}
    fields = parse_paths([text.path for text in texts.values()], patterns, names) if patterns else None
    tables = [metadata] if isinstance(metadata, pd.DataFrame) else files.tables
    columns = {"author": author_column, "year": year_column, "genre": genre_column}
    meta, listed, described = describe_texts(texts, tables, fields, author_from, columns)
    if not listed and all(text.is_row for text in found) and not are_numbered(texts):
        listed = [str(text.path) for text in found]  # only the rows can give the order of a work's pieces
    meta, decided = mark_works_and_copies(meta, sketch_texts(list(records.values())), listed, numbered)

    notes = [*decided, *described, *files.notes]
    _warn_of(notes)
    notes += [Note(name, remark, REMARK) for name, text in texts.items() for remark in text.notes]
    notes += [Note(name, text.shown, FILE) for name, text in texts.items()]
    notes += [Note("", other, FILE) for other in files.needed]
    sentence = _word_reading(found, options, n_unreadable)
    if split is None:
        describe(sentence)
    else:
        records, meta, notes = in_divisions(Corpus(TextsByName(records), meta, notes=notes), split)
        describe(
            f"{sentence} {word_division(split, len(records))}", caption=f"divided into {split}s", split=split
        )
    return Corpus(TextsByName(records), meta, notes=notes)


def _as_list(option: Any) -> list[Any]:
    if option is None:
        return []
    return list(option) if isinstance(option, list | tuple | set | frozenset) else [option]


def _compile(option: str, pattern: Any) -> regex.Pattern:
    try:
        return regex.compile(getattr(pattern, "pattern", pattern), regex.MULTILINE)
    except regex.error as error:
        raise ValueError(
            f"The pattern {pattern!r} for “{option}” is not a regular expression ({error}). To mean a sign such as "
            "* or ( itself, put a backslash before it."
        ) from None


def _gather(source: Any, metadata: Any, options: Options, zip_encoding: str | None) -> Gathering:
    is_table = isinstance(source, pd.DataFrame)
    metadata_file = None if metadata is None or isinstance(metadata, pd.DataFrame) else entry_for(metadata)
    try:
        entries = [] if is_table else list_entries(source, zip_encoding)
        files = Gathering(entries, metadata_file, options, own_metadata=metadata is not None)
    finally:
        close_zip()
    if is_table:
        rows = documents_in(source, "row", options.text_column, TEXT_SUFFIXES)
        files.found = [found_in(finish_document(row, options), "the table") for row in rows]
    return files


def _drop_unreadable(files: Gathering, skip_unreadable: bool) -> tuple[list[Found], int]:
    """Return the texts that could be read, and how many could not."""
    problems = files.problems | wordless(files.found)
    if problems and not skip_unreadable:
        raise combine_problems(problems, files.beyond_ascii)
    files.notes += [
        Note(name, getattr(error, "cause", str(error)), SKIPPED) for name, error in problems.items()
    ]
    readable = [text for text in files.found if f"{text.path}/{text.part}".rstrip("/") not in problems]
    return readable, len(problems)


def _explain_emptiness(source: Any, notes: list[Note], text_column: str) -> Refusal:
    place = repr(str(source)) if isinstance(source, str) or hasattr(source, "__fspath__") else "the source"
    skipped = "".join(f"\nLeft out {note.about}: {note.text}" for note in notes[:MOST_LISTED])
    cures = {note.option: note.in_python for note in notes if note.option}
    return Refusal(
        f"No texts in {place}. Texts end in {', '.join(TEXT_SUFFIXES)}, "
        f"or are the rows of a table with a column headed {text_column!r}.{skipped}",
        " ".join(cures.values()),
        *cures,
    )


def _warn_of(notes: list[Note]) -> None:
    remarks = [note.word_for_python() for note in notes if note.kind != DECIDED]
    if len(remarks) > MOST_LISTED:
        remarks[MOST_LISTED:] = [f"and {len(remarks) - MOST_LISTED:,} more"]
    if remarks:
        listed = "; ".join(remark.rstrip(".") for remark in remarks)
        warnings.warn(f"{listed}. sl.check_corpus lists all remarks.", stacklevel=4)


def _word_reading(found: list[Found], options: Options, n_unreadable: int) -> str:
    clauses = [f"We read {pluralize(len(found), 'text')}"]
    if options.speakers:
        clauses.append("one for each speaker")
    if options.keep_gutenberg:
        clauses.append("with Project Gutenberg's notices")
    left_out = [words for part, words in _TEI_PARTS.items() if part not in options.keep]
    if left_out and any(text.shown.lower().endswith((".xml", ".tei")) for text in found):
        clauses.append(f"without the {join_with_and(left_out)} that TEI marks")
    if options.strip:
        clauses.append(
            f"without whatever matches {join_with_and(f'“{pattern.pattern}”' for pattern in options.strip)}"
        )
    if n_unreadable:
        clauses.append(f"leaving out {n_unreadable:,} that could not be read")
    return f"{', '.join(clauses)}."
