"""A table about the texts, joined to them by name."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

import pandas as pd

from ..core.characters import clean
from ..core.corpus import Note
from ..core.wording import quote_names
from .sheets import cell_text, heading

KEY_COLUMNS = ("file", "filename")


class _Files:
    """Finds a file by the end of its path, with or without its suffix, and in any case where that is clear."""

    def __init__(self, files: Sequence[PurePosixPath]) -> None:
        self.by_ending: dict[str, set[PurePosixPath]] = defaultdict(set)
        for file in files:
            for depth in range(1, len(file.parts) + 1):
                ending = "/".join(file.parts[-depth:])
                self.by_ending[ending].add(file)
                self.by_ending["\0" + ending.casefold()].add(file)

    def named(self, label: str) -> set[PurePosixPath]:
        parts = label.replace("\\", "/").split("/")
        endings = ["/".join(parts[first:]) for first in range(len(parts))]
        spellings = [spelling for ending in endings for spelling in (ending, ending.rpartition(".")[0])]
        keys = [*spellings, *("\0" + spelling.casefold() for spelling in spellings)]
        return next((self.by_ending[key] for key in keys if key in self.by_ending), set())


def _key(table: pd.DataFrame, files: _Files, paths: Sequence[PurePosixPath]) -> tuple[str | None, list[str]]:
    """The column that names the texts (None for the index), and its labels."""

    def labels(name: str | None) -> list[str]:
        return [clean(cell_text(label)).strip() for label in (table.index if name is None else table[name])]

    def matched(name: str | None) -> list[set[PurePosixPath]]:
        return [files.named(label) for label in labels(name)]

    headed = next((name for name in KEY_COLUMNS if name in table), None)
    if any(matched(headed)) and (headed or not isinstance(table.index, pd.RangeIndex)):
        return headed, labels(headed)
    found = {name: matched(name) for name in table}
    sizes = {
        name: len({frozenset(paths_named) for paths_named in rows if paths_named})
        for name, rows in found.items()
    }
    best = [name for name, size in sizes.items() if size and size == max(sizes.values())]
    if not best:
        shown = (
            f"Its {headed!r} column has {quote_names(labels(headed), 3)}"
            if headed
            else f"It has no column 'file', only {quote_names(table.columns)}"
        )
        raise ValueError(
            f"No row of the metadata names a text. {shown}; "
            f"the texts are {quote_names(dict.fromkeys(path.name for path in paths), 3)}."
        )
    if any(found[name] != found[best[0]] for name in best):
        raise ValueError(
            f"The metadata's columns {quote_names(best)} all name texts, and differently. Head the right one 'file'."
        )
    key = min(best, key=lambda name: name in ("author", "title", "work"))
    return key, labels(key)


def join_by_name(
    meta: pd.DataFrame, paths: Sequence[PurePosixPath], table: pd.DataFrame
) -> tuple[pd.DataFrame, list[str], list[Note]]:
    """Overlay `table` on `meta`, whose texts come from `paths`. Also gives the texts in the table's order."""
    table = table.rename(columns=heading)
    files = _Files(paths)
    key, labels = _key(table, files, paths)
    row_of: dict[PurePosixPath, int] = {}
    notes = []
    for row, label in enumerate(labels):
        found = files.named(label)
        if len(found) > 1:  # as talk1 in two authors' folders
            cells = {cell_text(cell).strip().casefold() for cell in table.iloc[row]}
            if len(found := {file for file in found if file.parent.name.casefold() in cells} or found) > 1:
                raise ValueError(
                    f"The metadata's {label!r} could be any of {quote_names(sorted(map(str, found)), 4)}. "
                    "Write its folder too."
                )
        if not found:
            notes.append(Note(label or f"row {row + 1}", "metadata row without a text"))
        elif row_of.setdefault(file := next(iter(found)), row) != row:
            raise ValueError(f"The metadata has two rows for {file.name!r}. Keep one.")
    notes += [
        Note(name, "no row in the metadata") for name, file in zip(meta.index, paths) if file not in row_of
    ]
    joined = meta.astype(object)
    matched = pd.Series(
        [row_of[file] for file in paths if file in row_of], meta.index[[file in row_of for file in paths]]
    )
    rows = table.drop(columns=[key] if key in KEY_COLUMNS else []).iloc[matched]
    for name, values in rows.items():
        given = pd.Series(values.tolist(), matched.index, dtype=object)
        # A blank author says "unknown"; any other blank leaves what the file itself said.
        given = given if name == "author" else given[[cell_text(value).strip() != "" for value in given]]
        joined[name] = joined[name] if name in joined else pd.Series(None, meta.index, dtype=object)
        joined.loc[given.index, name] = given
    return joined, matched.sort_values(kind="stable").index.tolist(), notes
