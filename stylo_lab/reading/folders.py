"""Whether the authors stand in the folders or in the file names. docs/corpus.md gives the rules under "Names"."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePosixPath
from typing import NamedTuple

import regex

from ..core.authors import is_nobody
from ..core.checks import check_choice
from ..core.names import drop_numbering, is_division, parse_authors

# These say what a text is for, here and in stylo.
ROLE_FOLDERS = (
    "known",
    "background",
    "primary_set",
    "secondary_set",
    "reference_set",
    "test_set",
    "training_set",
)
_A_NUMBER = regex.compile(r"[\d\W_]+s?")
_SHORTEST_PREFIX = 3  # letters; a shorter one is likely an article
Levels = tuple[str, ...]


class Authorship(NamedTuple):
    """Each text's author and where that stands, "name" or "folder"; and what to say of a doubtful layout."""

    authors: list[str | None]
    origins: list[str]
    remark: str = ""


def make_names_distinct(paths: Sequence[PurePosixPath]) -> list[str]:
    """Return each path's last part. Only names that clash take folders, and as few as tell them apart."""
    sharing = defaultdict(set)
    for path in paths:
        sharing[path.name].add(path)
    depths = {}
    for name, namesakes in sharing.items():
        depths[name] = next(
            n for n in range(1, 1000) if len({path.parts[-n:] for path in namesakes}) == len(namesakes)
        )
    return ["/".join(path.parts[-depths[path.name] :]) for path in paths]


def list_folder_levels(paths: Sequence[PurePosixPath]) -> list[Levels]:
    """Return each text's folders, below those that all share."""
    folders = [path.parts[:-1] for path in paths]
    n_shared = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*folders))))
    return [parts[n_shared:] for parts in folders]


def _may_be_author(folder: str) -> bool:
    return not (folder.casefold() in ROLE_FOLDERS or _A_NUMBER.fullmatch(folder) or is_division(folder))


def _choose_folders(levels: list[Levels]) -> list[str | None]:
    """Take the outer folder, unless only the inner ones have capitals, or they are more and recur across it."""
    pairs = {folders[:2] for folders in levels if len(folders) > 1}
    outer = {pair[0] for pair in pairs}
    inner = {pair[1] for pair in pairs}

    def rank(folders: set[str]) -> tuple[bool, bool]:
        has_capitals = all(not folder[0].islower() for folder in folders)
        return has_capitals, len(inner) < len(pairs) and len(folders) > len(outer)

    level = 1 if rank(inner) > rank(outer) else 0
    return [folders[min(level, len(folders) - 1)] if folders else None for folders in levels]


def _have_authors(names: list[str], prefixes: list[str | None], folders: list[str]) -> bool:
    """Say whether these names, which lie in these folders, have the form author_title."""
    if not all(prefixes):
        return False
    if all(str(prefix).casefold() in folder.casefold() for prefix, folder in zip(prefixes, folders)):
        return True
    # The chapters of Bleak_House share their first word too, so they count once.
    stems = [drop_numbering(name) for name in names]
    works = set(zip(map(str, prefixes), folders, stems))
    uses = Counter(prefix for prefix, _, _ in works)
    most_recur = 2 * sum(number for number in uses.values() if number > 1) > len(works)
    titles = [stem.partition("_")[2] for stem in stems]
    has_titles = any(title and not _A_NUMBER.fullmatch(title) for title in titles)
    return most_recur and has_titles and len(uses) > 1 and min(map(len, uses)) >= _SHORTEST_PREFIX


def _take_level(levels: list[Levels], author_from: str) -> Authorship:
    options = ["name", "last", "folder", *(f"folder_{number + 1}" for number in range(max(map(len, levels))))]
    level = int(check_choice("author_from", author_from, options).removeprefix("folder_")) - 1
    return Authorship(
        [folders[level] if len(folders) > level else None for folders in levels], ["folder"] * len(levels)
    )


def find_authors(paths: Sequence[PurePosixPath], author_from: str | None) -> Authorship:
    levels = list_folder_levels(paths)
    authors = parse_authors([path.name for path in paths])
    origins = ["name"] * len(paths)
    if author_from == "name":
        return Authorship(authors, origins)
    if author_from == "last":
        return Authorship(parse_authors(["_".join(path.name.split("_")[::-1]) for path in paths]), origins)
    if author_from not in (None, "folder"):
        return _take_level(levels, author_from)

    rows_by_role: dict[Levels, list[int]] = defaultdict(list)
    for row, folders in enumerate(levels):
        if any(is_nobody(folder) for folder in folders):  # whatever its name begins with
            authors[row] = None
            origins[row] = "folder"
        else:
            rows_by_role[tuple(folder for folder in folders if folder.casefold() in ROLE_FOLDERS)].append(row)

    remark = ""
    for rows in rows_by_role.values():
        named = [tuple(filter(_may_be_author, levels[row])) for row in rows]
        folder_of = {row: folder for row, folder in zip(rows, _choose_folders(named)) if folder}
        if author_from == "folder":
            folder_of = {row: paths[row].parent.name for row in rows if paths[row].parent.name} | folder_of
        prefixes = [authors[row] for row in folder_of]
        if author_from is None and _have_authors(
            [paths[row].name for row in folder_of], prefixes, list(folder_of.values())
        ):
            if any(
                str(authors[row]).casefold() not in folder.casefold() for row, folder in folder_of.items()
            ):
                remark = "Authors come from the file names, and could come from the folders."
            continue
        if author_from is None and any(prefixes):
            remark = "Authors come from the folders, and could come from the file names."
        elif author_from is None and any(len(folders) > 1 for folders in named):
            example = next(iter(folder_of.values()))
            remark = f"Authors come from folders such as {example!r}, and could come from another level."
        for row, folder in folder_of.items():
            authors[row] = folder
            origins[row] = "folder"
    return Authorship(authors, origins, remark)
