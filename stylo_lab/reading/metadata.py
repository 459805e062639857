"""Who wrote each text: from a metadata table, joined by name, or else from names and folders."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePosixPath

import pandas as pd

from ..core.checks import listing
from ..core.metadata import author_in
from ..core.words import clean
from .sheets import cell_text, heading

KEY_COLUMNS = ("file", "filename")
_NOT_AUTHORS = {
    *(
        "known",
        "candidates",
        "corpus",
        "texts",
        "training",
        "test",
        "unknown",
        "anonymous",
        "disputed",
        "questioned",
    ),
    *("primary_set", "secondary_set", "reference_set", "test_set"),  # stylo's
}
_TITLE_WORDS = {
    "the",
    "a",
    "an",
    "on",
    "der",
    "die",
    "das",
    "ein",
    "eine",
    "le",
    "la",
    "les",
    "un",
    "une",
    "el",
    "il",
}
Notes = list[tuple[str, str]]


def authors_from_paths(
    paths: Sequence[PurePosixPath], author_from: str | None
) -> tuple[list[str | None], Notes]:
    """The author by file name or by folder, whichever the layout speaks for."""
    by_name = [author_in(path.stem) for path in paths]
    folders = [
        tuple(part for part in path.parts[:-1] if part.casefold() not in _NOT_AUTHORS) for path in paths
    ]
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*folders))))
    by_folder: list[str | None] = [parts[shared] if len(parts) > shared else None for parts in folders]
    if author_from == "folder":
        return [author or (parts[-1] if parts else None) for author, parts in zip(by_folder, folders)], []
    if author_from == "name" or len(set(by_folder) - {None}) < 2:
        return by_name, []
    pairs = list(zip(by_name, by_folder))
    if all(name and (not folder or name.casefold() in folder.casefold()) for name, folder in pairs):
        return by_name, []
    # Prefixes that recur are authors, unless they open a title or numbers follow them: The_Tower, letter_2.
    uses = Counter(by_name)
    numbered = all(path.stem.partition("_")[2].isdecimal() for path in paths)
    recurring = sum(uses[name] > 1 for name in by_name) * 2 > len(paths)
    titles = any(str(name).casefold() in _TITLE_WORDS for name in by_name)
    if all(by_name) and len(uses) > 1 and recurring and not (numbered or titles):
        return by_name, [
            ("", 'Authors come from the file names. For the folders, pass author_from="folder".')
        ]
    doubt = [("", 'Authors come from the folders. For the file names, pass author_from="name".')]
    return [folder or name for name, folder in pairs], doubt if any(by_name) else []


def join_by_name(meta: pd.DataFrame, files: Sequence[str], table: pd.DataFrame) -> tuple[pd.DataFrame, Notes]:
    """Overlay `table` on `meta`. `files` holds the name of the file that each text came from."""
    table = table.rename(columns=heading)
    key = next((name for name in KEY_COLUMNS if name in table), None)
    labels = [clean(cell_text(label)).strip() for label in (table[key] if key else table.index)]
    exact = set(files)
    folded = Counter(file.casefold() for file in exact)
    loose = {file.casefold(): file for file in exact if folded[file.casefold()] == 1}
    row_of: dict[str, int] = {}
    notes: Notes = []
    for row, label in enumerate(labels):
        path = PurePosixPath(label.replace("\\", "/"))
        spellings = (label, path.name, path.stem)
        matches = [s for s in spellings if s in exact] or [
            loose[s.casefold()] for s in spellings if s.casefold() in loose
        ]
        if not matches:
            notes.append((label or f"row {row + 1}", "metadata row without a text"))
        elif matches[0] in row_of:
            raise ValueError(f"The metadata has two rows for {matches[0]!r}. Keep one.")
        else:
            row_of[matches[0]] = row
    if not row_of:
        raise ValueError(
            f"No row of the metadata names a text. Its 'file' column has {listing(labels, 3)}; "
            f"the texts are {listing(dict.fromkeys(files), 3)}."
        )
    notes += [(name, "no row in the metadata") for name, file in zip(meta.index, files) if file not in row_of]
    joined = meta.astype(object)
    matched = [file in row_of for file in files]
    rows = table.drop(columns=key or []).iloc[[row_of[file] for file in files if file in row_of]]
    for name, values in rows.items():
        given = pd.Series(values.tolist(), meta.index[matched], dtype=object)
        # A blank author says "unknown"; any other blank leaves what the file itself said.
        given = given if name == "author" else given[[cell_text(value).strip() != "" for value in given]]
        joined[name] = joined[name] if name in joined else pd.Series(None, meta.index, dtype=object)
        joined.loc[given.index, name] = given
    return joined, notes
