"""Stage: read. A folder, zip, file or table becomes a corpus, or one error lists all that is wrong."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import regex

from ..core.checks import check_choice
from ..core.corpus import DECIDED, FILE, REMARK, SKIPPED, Corpus, Note, Texts, mark_works_and_copies
from ..core.divisions import KINDS
from ..core.recording import describe, recorded_start
from ..core.sketches import sketch_texts
from ..core.wording import join_with_and, pluralize, quote_names
from .dividing import in_divisions, word_division
from .entries import close_zip, entry_for, list_entries
from .formats import SUFFIXES, TEXT_SUFFIXES, Options, finished
from .gathering import Found, Gathering, found_in, one_message, wordless
from .metadata import join_by_name
from .names import Pattern, authors_from_paths, distinct_names, folder_levels, parsed
from .rows import documents_in
from .sheets import heading, typed

_TEI_PARTS = {"speaker": "speaker labels", "stage": "stage directions", "head": "headings", "note": "notes"}
_AUTHOR_FROM = {
    "name": "the file name (change it with names=)",
    "folder": "the folder (change it with author_from= or names=)",
    "header": "the file's header (change it with metadata=)",
    "pattern": "the pattern in names=",
    "table": "the author column of the table",
}


@recorded_start("source", "metadata")
def read_corpus(
    source: Any,
    metadata: Any = None,
    encoding: str | Mapping[str, str] = "utf-8",
    *,
    names: str | Sequence[str] | None = None,
    author_from: str | None = None,
    keep: Sequence[str] = (),
    split: str | None = None,
    divisions: str | None = None,
    keep_gutenberg: bool = False,
    speakers: bool = False,
    text_column: str = "text",
    skip_unreadable: bool = False,
    zip_encoding: str | None = None,
) -> Corpus:
    """Read your texts: plain text, TEI, HTML, Markdown, Word, tagged text, or the rows of a spreadsheet.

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
        "name" or "folder", or a level such as "folder_2", where nothing else gives the author.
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
    >>> sl.read_corpus(".", names="{author}.{work}.part.{part}").meta.iloc[0].to_dict()
    {'author': 'virgil', 'work': 'aeneid', 'part': 1}
    """
    kept = [
        check_choice("element to keep", name, ["speaker", "stage", "head", "note"])
        for name in ([keep] if isinstance(keep, str) else keep)
    ]
    if split is not None and check_choice("division to split by", split, KINDS) and speakers:
        raise ValueError(
            "A play can be split by speaker or by division, but not both. Leave one of the two out."
        )
    options = Options(
        encoding, keep_gutenberg, speakers, frozenset(kept), heading(text_column), _compiled(divisions)
    )
    patterns = [
        Pattern(one, SUFFIXES)
        for one in (names if isinstance(names, list | tuple) else [names] * (names is not None))
    ]
    is_table = isinstance(source, pd.DataFrame)
    given = None if metadata is None or isinstance(metadata, pd.DataFrame) else entry_for(metadata)
    try:
        entries = [] if is_table else list_entries(source, zip_encoding)
        files = Gathering(entries, given, options, own_metadata=metadata is not None)
    finally:
        close_zip()
    found, notes = files.found, files.notes
    if is_table:
        rows = documents_in(source, "row", options.text_column, TEXT_SUFFIXES)
        found = [found_in(finished(row, options), "the table") for row in rows]
    if problems := files.problems | wordless(found):
        if not skip_unreadable:
            raise ValueError(one_message(problems, files.beyond_ascii))
        notes += [Note(name, str(error), SKIPPED) for name, error in problems.items()]
        found = [one for one in found if f"{one.path}/{one.part}".rstrip("/") not in problems]
    if not found:
        place = (
            repr(str(source)) if isinstance(source, str) or hasattr(source, "__fspath__") else "the source"
        )
        skipped = "".join(f"\nLeft out {one.about}: {one.text}" for one in notes[:12])
        raise ValueError(
            f"No texts in {place}. Texts end in {', '.join(TEXT_SUFFIXES)}, "
            f"or are the rows of a table with a column headed {text_column!r}.{skipped}"
        )
    texts = _by_name(found)
    tables = [metadata] if isinstance(metadata, pd.DataFrame) else files.tables
    meta, listed = _describe(
        texts,
        tables,
        parsed([one.path for one in texts.values()], patterns, names) if patterns else None,
        author_from,
        notes,
    )
    if told := [
        f"{one.about}: {one.text}" if one.about else one.text for one in notes if one.kind != DECIDED
    ]:
        warnings.warn(f"{quote_names(told)}. sl.check_corpus lists all remarks.", stacklevel=3)
    notes += [Note(name, remark, REMARK) for name, one in texts.items() for remark in one.notes]
    notes += [Note(name, one.shown, FILE) for name, one in texts.items()] + [
        Note("", other, FILE) for other in files.needed
    ]
    records = {name: one.text for name, one in texts.items()}
    meta = mark_works_and_copies(meta, sketch_texts(list(records.values())), listed)
    if split is not None:
        records, meta, notes = in_divisions(Corpus(Texts(records), meta, notes=notes), split)
    clauses = [f"We read {pluralize(len(texts), 'text')}"]
    if speakers:
        clauses.append("one for each speaker")
    if keep_gutenberg:
        clauses.append("with Project Gutenberg's notices")
    left_out = [words for part, words in _TEI_PARTS.items() if part not in options.keep]
    if left_out and any(text.shown.lower().endswith((".xml", ".tei")) for text in found):
        clauses.append(f"without the {join_with_and(left_out)} that TEI marks")
    if problems:
        clauses.append(f"leaving out {len(problems):,} that could not be read")
    sentence = f"{', '.join(clauses)}."
    if split is None:
        describe(sentence)
    else:
        describe(
            f"{sentence} {word_division(split, len(records))}", caption=f"divided into {split}s", split=split
        )
    return Corpus(Texts(records), meta, notes=notes)


def _compiled(divisions: Any) -> regex.Pattern | None:
    try:
        return regex.compile(getattr(divisions, "pattern", divisions), regex.MULTILINE) if divisions else None
    except regex.error as error:
        raise ValueError(
            f"divisions={divisions!r} is not a regular expression ({error}). To mean a sign such as * or ( itself, "
            "put a backslash before it."
        ) from None


def _by_name(found: list[Found]) -> dict[str, Found]:
    files = distinct_names([one.path for one in found])
    names = [
        str(one.path) if one.is_row else f"{file}/{one.part}".rstrip("/") for one, file in zip(found, files)
    ]
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        clashes = [
            f"{name!r} ({' and '.join(one.shown for one, own in zip(found, names) if own == name)})"
            for name in repeated[:20]
        ]
        raise ValueError(
            f"Two texts have the same name: {'; '.join(clashes)}. Rename one, for example to author_title."
        )
    for one, file in zip(found, files):
        if one.part and "work" in one.meta:  # a reader does not know what its file will be called
            one.meta = one.meta | {"work": f"{file}/{one.meta['work']}".rstrip("/")}
    return dict(sorted(zip(names, found), key=lambda pair: pair[0]))


def _describe(
    texts: dict[str, Found],
    tables: list[pd.DataFrame],
    fields: list[dict[str, str] | None] | None,
    author_from: str | None,
    notes: list[Note],
) -> tuple[pd.DataFrame, list[str]]:
    """The metadata: from names and folders, overruled in turn by the file itself, a pattern, and a table."""
    paths = [one.path for one in texts.values()]
    authors, doubt = authors_from_paths(paths, author_from)
    in_headers = [one.meta["author"] for one in texts.values() if not one.is_row and "author" in one.meta]
    people = {}
    if in_headers:
        from .tei_header import each_person_once

        people = each_person_once(in_headers)
    records, origins = [], []
    for number, ((name, one), (author, origin)) in enumerate(zip(texts.items(), authors)):
        record = {"author": author} | one.meta
        if "author" in one.meta:
            record["author"], origin = (
                (one.meta["author"], "table") if one.is_row else (people[one.meta["author"]], "header")
            )
        if fields is not None:
            if (own := fields[number]) is None:
                notes.append(Note(name, "names= does not fit it"))
            record = {"author": None, "work": None} | record | (own or {})
            origin = "pattern" if "author" in (own or {}) else origin
        records.append(record)
        origins.append(origin)
    meta = pd.DataFrame(records, index=pd.Index(list(texts), name="text"), dtype=object)
    if len({path.parent for path in paths}) > 1:
        meta["folder"] = ["/".join(path.parts[:-1]) for path in paths]
        levels = pd.DataFrame([dict(enumerate(parts)) for parts in folder_levels(paths)], meta.index)
        meta = meta.join(levels.rename(columns=lambda n: f"folder_{n + 1}")) if levels.shape[1] > 1 else meta
    listed: list[str] = []
    if tables:
        table = (
            pd.concat([one.rename(columns={"filename": "file"}) for one in tables], ignore_index=True)
            if tables[1:]
            else tables[0]
        )
        meta, listed, unmatched = join_by_name(meta, paths, table)
        notes += unmatched
        if "author" in map(heading, table.columns):
            origins = np.where(meta.index.isin(listed), "table", origins).tolist()
    if doubt and {"name", "folder"} & set(origins):
        notes.append(Note("", doubt))
    notes += [
        Note(name, f"author from {_AUTHOR_FROM[origin]}", DECIDED) for name, origin in zip(texts, origins)
    ]
    return typed(meta), listed
