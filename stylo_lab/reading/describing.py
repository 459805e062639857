"""The metadata of what was read: from names and folders, overruled in turn by the file, a pattern and a table."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from ..core.corpus import DECIDED, Note
from ..core.names import parse_years
from .folders import find_authors, list_folder_levels, make_names_distinct
from .gathering import Found
from .metadata import join_by_name
from .sheets import heading, typed

# Where an author was found, and how to change that.
_AUTHOR_FROM = {
    "name": ("the file name", "change it with names="),
    "folder": ("the folder", "change it with author_from= or names="),
    "header": ("the file's header", "change it with metadata="),
    "pattern": ("the pattern for the names", "change it with names="),
    "table": ("the author column of the table", ""),
}
_MOST_CLASHES = 20


def name_texts(found: list[Found]) -> dict[str, Found]:
    files = make_names_distinct([text.path for text in found])
    names = [
        str(text.path) if text.is_row else f"{file}/{text.part}".rstrip("/")
        for text, file in zip(found, files)
    ]
    repeated = [name for name, times in Counter(names).items() if times > 1]
    if repeated:
        clashes = []
        for name in repeated[:_MOST_CLASHES]:
            places = " and ".join(text.shown for text, own_name in zip(found, names) if own_name == name)
            clashes.append(f"{name!r} ({places})")
        raise ValueError(
            f"Two texts have the same name: {'; '.join(clashes)}. Rename one, for example to author_title."
        )
    for text, file in zip(found, files):
        if text.part and "work" in text.meta:  # a reader does not know what its file will be called
            text.meta = text.meta | {"work": f"{file}/{text.meta['work']}".rstrip("/")}
    return dict(sorted(zip(names, found), key=lambda pair: pair[0]))


def _unify_header_authors(texts: dict[str, Found]) -> dict[str, str]:
    labels = [text.meta["author"] for text in texts.values() if not text.is_row and "author" in text.meta]
    if not labels:
        return {}
    from .tei_header import each_person_once

    return each_person_once(labels)


def _lacks_author(book: Found, prefix: str | None) -> bool:
    """Say whether a book's name gives no author: it has no prefix, or is only the title, as pride_and_prejudice is."""
    title = book.meta.get("title", "").casefold()
    return prefix is None or title.startswith(book.path.name.casefold().replace("_", " "))


def _add_folder_columns(meta: pd.DataFrame, texts: dict[str, Found]) -> pd.DataFrame:
    paths = [text.path for text in texts.values()]
    if len({path.parent for path in paths}) < 2:
        return meta
    meta = meta.assign(folder=["/".join(path.parts[:-1]) for path in paths])
    levels = pd.DataFrame([dict(enumerate(folders, 1)) for folders in list_folder_levels(paths)], meta.index)
    return meta.join(levels.add_prefix("folder_")) if levels.shape[1] > 1 else meta


def describe_texts(
    texts: dict[str, Found],
    tables: list[pd.DataFrame],
    fields: list[dict[str, str] | None] | None,
    author_from: str | None,
    columns: dict[str, str | None],
) -> tuple[pd.DataFrame, list[str], list[Note]]:
    """Return the metadata, the texts in the order of the user's table, and notes on what was decided.

    fields: what the user's pattern makes of each name, if there is one.
    columns: the headings that stand for "author" and the like, where the user has named any.
    """
    paths = [text.path for text in texts.values()]
    authors, origins, remark = find_authors(paths, author_from)
    # The file's own name comes before its folders, and a table's rows are numbered and not dated.
    years = parse_years(
        ["" if text.is_row else "/".join(reversed(text.path.parts)) for text in texts.values()]
    )
    people = _unify_header_authors(texts)
    records = []
    notes = []
    for row, (name, text) in enumerate(texts.items()):
        record: dict[str, Any] = {"author": authors[row]}
        if years[row] is not None and fields is None:
            record["year"] = years[row]
        record |= text.meta
        if "author" in text.meta:
            origins[row] = "table" if text.is_row else "header"
            record["author"] = text.meta["author"] if text.is_row else people[text.meta["author"]]
        elif (
            "creator" in text.meta
            and not text.is_row
            and origins[row] == "name"
            and _lacks_author(text, authors[row])
        ):
            origins[row] = "header"
            record["author"] = text.meta["creator"]
        if fields is not None:
            if fields[row] is None:
                notes.append(Note(name, "the pattern for the names does not fit it"))
            record = {"work": None} | record | (fields[row] or {})
            if "author" in (fields[row] or {}):
                origins[row] = "pattern"
        records.append(record)
    meta = _add_folder_columns(pd.DataFrame(records, pd.Index(list(texts), name="text"), dtype=object), texts)

    listed: list[str] = []
    if tables:
        table = tables[0]
        if len(tables) > 1:
            table = pd.concat(
                [part.rename(columns={"filename": "file"}) for part in tables], ignore_index=True
            )
        meta, listed, unmatched = join_by_name(meta, paths, table)
        notes += unmatched
        if "author" in map(heading, table.columns):
            origins = np.where(meta.index.isin(listed), "table", origins).tolist()
    for name, given in columns.items():
        if given and heading(given) not in meta:
            notes.append(Note("", f"There is no column {given!r} for the {name}.", option=f"{name}_column"))
        elif given:
            meta[name] = meta[heading(given)]
            origins = ["table"] * len(meta) if name == "author" else origins
    if remark and {"name", "folder"} & set(origins):
        cure = 'To change that, pass author_from="name", "folder", or a level such as "folder_2".'
        notes.append(Note("", remark, in_python=cure, option="author_from"))
    for name, origin in zip(texts, origins):
        place, cure = _AUTHOR_FROM[origin]
        notes.append(Note(name, f"author from {place}", DECIDED, cure, "author_from"))
    return typed(meta), listed, notes
