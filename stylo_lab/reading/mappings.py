"""A file with two columns: a spelling, and what it becomes."""

import csv

from ..core.characters import clean
from ..core.files import PathLike
from .entries import entry_for
from .sheets import readings

_HEADINGS = {
    "old",
    "new",
    "from",
    "to",
    "original",
    "normalized",
    "normalised",
    "variant",
    "standard",
    "modern",
    "word",
    "form",
    "source",
    "target",
    "replacement",
    "spelling",
}


def read_mapping(path: PathLike) -> dict[str, str]:
    entry = entry_for(path)
    best: list[tuple[int, list[str]]] = []
    for rows in readings(entry, "utf-8", ",;\t| "):
        try:
            found = [(number, [clean(cell).strip() for cell in row]) for number, row in enumerate(rows, 1)]
        except csv.Error:  # under the wrong separator, quoted cells look broken
            continue
        found = [
            (number, row[: max(i for i, cell in enumerate(row) if cell) + 1])
            for number, row in found
            if any(row) and not row[0].startswith(("#", "sep="))
        ]
        if sum(len(row) == 2 for _, row in found) > sum(len(row) == 2 for _, row in best):
            best = found
    if not best:
        raise ValueError(f"{entry.path.name!r} needs two columns: a spelling, and what it becomes.")
    best = best[next(place for place, (_, row) in enumerate(best) if len(row) == 2) :]  # below any title
    if all(set(cell.lower().replace("_", " ").split()) <= _HEADINGS for cell in best[0][1]):
        best = best[1:]
    mapping: dict[str, str] = {}
    for number, row in best:
        if len(row) != 2 or not row[0]:
            raise ValueError(
                f"{entry.path.name!r}, row {number}: expected a spelling and what it becomes; found {row}."
            )
        if mapping.setdefault(row[0], row[1]) != row[1]:
            raise ValueError(
                f"{entry.path.name!r}, row {number}: {row[0]!r} already becomes {mapping[row[0]]!r}. Keep one."
            )
    return mapping
