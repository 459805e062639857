"""What the names of files and folders say of the texts."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePosixPath
from string import Formatter
from typing import Any

import regex

from ..core.authors import is_nobody, parse_author
from ..core.checks import check_choice
from ..core.wording import quote_names
from .sheets import heading

_NOT_AUTHORS = re.compile(
    r"known|candidates?|corpus|texts?|training|train|test|background|impost[oe]rs|(?:primary|secondary|reference|test)_set"
    r"|(?:novel|letter|play|poem|essay|sermon|article|tale|review|drama|paper|roman|brief|lettre|gedicht)e?s?"
    r"|speeches|stories|diaries|comedies|tragedies|poetry|verse|prose|(?:non-?)?fiction|early|late|data|txt|tei|xml|html|docx?"
    r"|english|french|german|latin|greek|[\d_ -]{4,}s?"
)
_TITLE_WORDS = {"a", "an", "on", "un"}
_MOST_FIELDS = 12


def strip_suffixes(path: PurePosixPath, suffixes: tuple[str, ...]) -> PurePosixPath:
    return path.with_suffix("") if path.suffix.lower() in suffixes else path


def distinct_names(paths: Sequence[PurePosixPath]) -> list[str]:
    """Each path's last part. Only names that clash take folders, and as few as tell them apart."""
    sharing = defaultdict(set)
    for path in paths:
        sharing[path.name].add(path)
    depth = {
        name: next(n for n in range(1, 1000) if len({path.parts[-n:] for path in own}) == len(own))
        for name, own in sharing.items()
    }
    return ["/".join(path.parts[-depth[path.name] :]) for path in paths]


class Pattern:
    """Such as "{author}/{work}.part.{part}". It is matched against the end of a path."""

    def __init__(self, text: Any, suffixes: tuple[str, ...]) -> None:
        def refuse(problem: str) -> ValueError:
            return ValueError(
                f'names={text!r}: {problem}. A pattern looks like "{{author}}_{{work}}_{{part}}".'
            )

        if not isinstance(text, str):
            raise refuse("a pattern is text in quotation marks")
        stem = text.rpartition(".")[0] if text.lower().endswith(suffixes) else text
        try:
            parts = list(Formatter().parse(stem.replace("\\", "/")))
        except ValueError:
            raise refuse("a curly bracket has no partner") from None
        self.fields = [heading(field) for _, field, _, _ in parts if field is not None]
        named = [field for field in self.fields if field not in ("", "_")]
        if not named or len(self.fields) > _MOST_FIELDS:
            raise refuse(f"it needs from 1 to {_MOST_FIELDS} fields in curly brackets")
        if any(spec or conversion for _, _, spec, conversion in parts) or not all(
            re.fullmatch(r"\w[\w -]*", field) for field in named
        ):
            raise refuse("a field is one plain word")
        if len(set(named)) < len(named):
            raise refuse("a field stands twice")
        if any(not literal for literal, _, _, _ in parts[1:]):
            raise refuse("two fields need something between them")
        spelled = "".join(
            regex.escape(literal) + "([^/]+?)" * (field is not None) for literal, field, _, _ in parts
        )
        self._pattern = regex.compile(rf"(?:.*/)?{spelled}", regex.IGNORECASE | regex.DOTALL)

    def parse(self, path: PurePosixPath) -> dict[str, str] | None:
        try:
            found = self._pattern.fullmatch(str(path), timeout=0.2)
        except TimeoutError:
            return None
        return found and {
            field: value.strip()
            for field, value in zip(self.fields, found.groups())
            if field not in ("", "_")
        }


def parsed(
    paths: Sequence[PurePosixPath], patterns: Sequence[Pattern], given: Any
) -> list[dict[str, str] | None]:
    fields = [next(filter(None, (pattern.parse(path) for pattern in patterns)), None) for path in paths]
    if not any(fields):
        raise ValueError(
            f"names={given!r} fits no text. Without their suffixes, the names are {quote_names(map(str, paths), 4)}."
        )
    return fields


def folder_levels(paths: Sequence[PurePosixPath]) -> list[tuple[str, ...]]:
    """Each text's folders, below those that all share."""
    folders = [path.parts[:-1] for path in paths]
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*folders))))
    return [parts[shared:] for parts in folders]


def _author_folders(paths: Sequence[PurePosixPath]) -> list[str | None]:
    """The outermost level that varies, unless a deeper one runs across it and looks more like people."""
    named = [
        PurePosixPath(
            *(part for part in path.parts[:-1] if not _NOT_AUTHORS.fullmatch(part.casefold())), path.name
        )
        for path in paths
    ]
    people = [path for path in named if not any(map(is_nobody, path.parts[:-1]))]
    shared = len(people[0].parts) - 1 - len(folder_levels(people)[0]) if people else 0
    levels = [path.parts[shared:-1] for path in named]
    pairs = {parts[:2] for parts in levels if len(parts) > 1}
    outer, inner = ({pair[n] for pair in pairs} for n in (0, 1))

    def like_people(names: set[str]) -> tuple[bool, int]:
        return all(name[0].isupper() for name in names), len(names)

    level = int(len(inner) < len(pairs) and like_people(inner) > like_people(outer))
    return [
        next(filter(is_nobody, path.parts[:-1]), None) or (parts[level] if len(parts) > level else None)
        for path, parts in zip(named, levels)
    ]


def authors_from_paths(
    paths: Sequence[PurePosixPath], author_from: str | None
) -> tuple[list[tuple[str | None, str]], str]:
    """Each text's author and where that stands, by whichever the layout speaks for; and any doubt about it."""
    by_name = [(parse_author(path.name), "name") for path in paths]
    if author_from not in (None, "name", "folder"):
        levels = folder_levels(paths)
        options = ["name", "folder", *(f"folder_{n + 1}" for n in range(max(map(len, levels))))]
        level = int(check_choice("author_from", author_from, options).removeprefix("folder_")) - 1
        return [(parts[level] if len(parts) > level else None, "folder") for parts in levels], ""
    folders = _author_folders(paths)
    if author_from == "folder":
        return [(folder or path.parent.name or None, "folder") for folder, path in zip(folders, paths)], ""
    names = [name for name, _ in by_name]
    # A text in a folder such as "disputed" has no known author, whatever its name begins with.
    by_name = [
        (None, "folder") if is_nobody(folder) and author_from is None else (name, "name")
        for name, folder in zip(names, folders)
    ]
    folders = [None if is_nobody(folder) else folder for folder in folders]
    pairs = [(name, folder) for (name, origin), folder in zip(by_name, folders) if origin == "name"]
    if author_from == "name" or len({folder for _, folder in pairs} - {None}) < 2:
        return by_name, ""
    if all(name and (not folder or name.casefold() in folder.casefold()) for name, folder in pairs):
        return by_name, ""
    # Prefixes that recur are authors, unless they open a title or numbers follow them: A_Vision, letter_2.
    uses = Counter(name for name, _ in pairs)
    numbered = all(path.name.partition("_")[2].isdecimal() for path in paths)
    recurring = sum(uses[name] > 1 for name, _ in pairs) * 2 > len(pairs)
    titles = any(str(name).casefold() in _TITLE_WORDS for name in uses)
    if all(uses) and len(uses) > 1 and recurring and not (numbered or titles):
        return by_name, 'Authors come from the file names. For the folders, pass author_from="folder".'
    doubt = 'Authors come from the folders. For the file names, pass author_from="name".'
    return [(folder, "folder") if folder else own for folder, own in zip(folders, by_name)], doubt * any(uses)
