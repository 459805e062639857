"""What a text's name says of its author, its year and its work. docs/corpus.md gives these rules under "Names"."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
import regex

from .authors import is_nobody
from .headings import DIVISION_WORDS
from .numerals import ROMAN, convert_roman
from .wording import quote_names

NUMBERINGS = ("pieces", "works")
_GAP = r"[\W_]"
_WORD = regex.compile(r"[^\W_]+")
_FOUR_DIGITS = regex.compile(
    r"(?<![\p{L}\d#])(\d{4})(?:(?:[-_.]?[01]\d[-_.]?[0-3]\d)|[-.][01]\d)?(?![\p{L}\d])"
)
_YEARS = range(1000, 2100)
_LEADING_NUMBERS = regex.compile(r"(?:[\d\W]*\d[\d\W]*_)+")
_INNER_SUFFIX = regex.compile(r"\.(?:epub|pdf|docx?|html?|xml|tei|txt)$")  # as in "war_1.epub.txt"
_DIVISION = "|".join([*DIVISION_WORDS.values(), "ch|kap|pt|vol|section|segment|chunk"])
_EXPLICIT = regex.compile(
    rf"(?:^|{_GAP}+|(?<=\p{{Ll}})(?=\p{{Lu}}))(?i:(?P<kind>{_DIVISION})(?:{_GAP}*\d+|{_GAP}+{ROMAN}))(?!\p{{L}}{{2}})"
)
_BARE = regex.compile(
    rf"{_GAP}*(?:(?<![^\W_])(?P<number>\d{{1,2}})[-_.]\d+"  # book and chapter
    rf"|(?P<number>\d+)|(?<={_GAP})(?P<number>(?i:{ROMAN})))\)?$"
)


def parse_author(name: str) -> str | None:
    """Return what precedes the first underscore. Numbers are passed over, and "the" opens a title."""
    numbers = _LEADING_NUMBERS.match(name)
    author, underscore, _ = name[numbers.end() if numbers else 0 :].partition("_")
    if not underscore or author.casefold() == "the":
        return None
    return author.strip() or None


def parse_authors(names: Sequence[str]) -> list[str | None]:
    """After a year, a name may go on with its author or with its title. It is the author only if all have one."""
    authors = [parse_author(name) for name in names]
    is_numbered = [_LEADING_NUMBERS.match(name) is not None for name in names]
    if all(author for author, numbered in zip(authors, is_numbered) if numbered):
        return authors
    return [
        None if numbered and not is_nobody(author) else author
        for author, numbered in zip(authors, is_numbered)
    ]


def parse_years(names: Sequence[str]) -> list[int | None]:
    """Return the first year in each name. If any number of four digits is no year, they are all serial numbers."""
    numbers = [[int(found[1]) for found in _FOUR_DIGITS.finditer(name)] for name in names]
    if any(number not in _YEARS for own in numbers for number in own):
        return [None] * len(names)
    return [own[0] if own else None for own in numbers]


class _Piece(NamedTuple):
    work: str
    number: int | None  # None where a word such as "chapter" says that it is a piece


def _find_title(stem: str, author: object) -> tuple[str, ...]:
    """Return the words that are left besides the author's name, numbers, and a word such as "known"."""
    not_title = ["known", *_WORD.findall(author.casefold())] if isinstance(author, str) else ["known"]
    words = _WORD.findall(stem.casefold())
    return tuple(word for word in words if not (word in not_title or word.isdecimal() or is_nobody(word)))


def _parse_piece(name: str, folder: str, author: object) -> _Piece | None:
    name = _INNER_SUFFIX.sub("", name)
    for mark in _EXPLICIT.finditer(name):
        stem = name[: mark.start()]
        if mark["kind"].casefold() == str(author).casefold():
            continue
        if _find_title(stem, author):
            return _Piece(stem, None)
        if _find_title(folder.rpartition("/")[2], author) or not regex.fullmatch(
            "book|buch|livre|libro|liber", mark["kind"].lower()
        ):
            return _Piece("/".join(filter(None, [folder, stem])) or str(author or "chapters"), None)
        return None  # an author's book 1 and book 2 are two works
    undated = _FOUR_DIGITS.sub(lambda found: "" if int(found[1]) in _YEARS else found[0], name)
    last = _BARE.search(undated)
    if last is None or not name.endswith(last["number"] + undated[last.end("number") :]):
        return None
    stem = undated[: last.start()].strip("_- ")
    number = int(convert_roman(last["number"]))
    if _find_title(stem, author):
        return _Piece(stem, number)
    if not stem and _find_title(folder.rpartition("/")[2], author):
        return _Piece(folder, number)
    return None


def _group_pieces(meta: pd.DataFrame) -> dict[tuple[str, object], dict[str, _Piece]]:
    """Group the names that could be pieces, by their work and their author."""
    folders = meta["folder"].tolist() if "folder" in meta else [None] * len(meta)
    groups: dict[tuple[str, object], dict[str, _Piece]] = defaultdict(dict)
    for name, author, folder in zip(meta.index.tolist(), meta["author"].tolist(), folders):
        author = None if pd.isna(author) else author
        in_name, _, own_name = str(name).rpartition("/")
        piece = _parse_piece(own_name, folder if isinstance(folder, str) and folder else in_name, author)
        if piece is not None:
            groups[piece.work.casefold(), author][name] = piece
    return groups


def find_works(meta: pd.DataFrame, numbered: str | None = None) -> pd.Series:
    """Give each text its work: that of its fellow pieces, or else its own name.

    numbered: "pieces" or "works" settles what a bare number means. Otherwise it marks a piece if it runs from 1.
    """
    groups = _group_pieces(meta)
    numbers_by_title = defaultdict(list)
    for work, pieces in groups.items():
        numbers_by_title[_find_title(*work)].append({piece.number for piece in pieces.values()})
    works: dict[str, str] = {}
    for work, pieces in groups.items():
        explicit = {name: piece for name, piece in pieces.items() if piece.number is None}
        numbers = {piece.number for piece in pieces.values()} - {None}
        # Where another author goes on from the last number, they count the items of one series.
        goes_on = any(
            len(numbers) + 1 in other and 1 not in other for other in numbers_by_title[_find_title(*work)]
        )
        runs_from_one = numbers == set(range(1, len(numbers) + 1)) and not goes_on
        are_pieces = (runs_from_one and len(numbers) > 1) if numbered is None else numbered == "pieces"
        chosen = pieces if are_pieces else explicit
        if len(chosen) > 1:
            works |= dict.fromkeys(chosen, min(piece.work for piece in chosen.values()))
    return pd.Series([works.get(name, name) for name in meta.index.tolist()], meta.index, dtype=object)


def explain_numbered(meta: pd.DataFrame) -> str:
    """Name the decision that bare numbers mark pieces, if these texts rest on it. It opens with a space."""
    works = meta["work"].to_dict()
    for pieces in _group_pieces(meta.sort_index()).values():
        names = sorted(name for name, piece in pieces.items() if piece.number is not None)
        own_works = {str(works[name]).casefold() for name in names}
        if (
            len(names) > 1
            and len(own_works) == 1
            and own_works.pop().endswith(pieces[names[0]].work.casefold())
        ):
            break
    else:
        return ""
    return (
        f" Numbered names such as {quote_names(names[:2])} were taken for pieces of one work. If they are "
        "separate works, set the reading option “numbered” to “works”."
    )
