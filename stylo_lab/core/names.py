"""What a text's name says of its author, its year and its work. docs/corpus.md gives these rules under "Names"."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
import regex

from .authors import is_nobody
from .headings import DIVISION_WORDS
from .numerals import NUMBER_WORD, ROMAN, convert_roman
from .wording import quote_names

NUMBERINGS = ("pieces", "works")
_GAP = r"[\W_]"
_WORD = regex.compile(r"[^\W_]+")
_FOUR_DIGITS = regex.compile(
    r"(?<![\p{L}\d#])(?:ca?)?(\d{4})(?:[a-h]|(?:[-_.]?[01]\d[-_.]?[0-3]\d)|[-.][01]\d)?(?![\p{L}\d])"
)
_YEARS = range(1000, 2100)
_LEADING_NUMBERS = regex.compile(
    r"(?:(?:[\d\W]*\d[\d\W]*|(?:ca?\.?)?\d{4}[a-h]?|undated)_|\d+\.?[ -]+(?=[^_]+_))+"
)
_INNER_SUFFIX = regex.compile(r"\.(?:epub|pdf|docx?|html?|xml|tei|txt)$")  # as in "war_1.epub.txt"
_DIVISION = "|".join([*DIVISION_WORDS.values(), "ch|kap|pt|vol|section|segment|chunk"])
_EXPLICIT = regex.compile(
    rf"(?:^|{_GAP}+|(?<=\p{{Ll}})(?=\p{{Lu}}))(?i:(?P<kind>{_DIVISION})"
    rf"(?:{_GAP}*0*\d{{1,3}}(?!\d)"  # "Stamp Act 1765" has a year
    rf"|{_GAP}+(?:{ROMAN}|(?:{NUMBER_WORD})(?!\p{{L}}))))(?!\p{{L}}{{2}})"
)
_A_CHAPTER = regex.compile(rf"(?i)(?:{DIVISION_WORDS['chapter']})_\d+")
_A_BOOK = regex.compile("(?i)book|buch|livre|libro|liber")
_BARE = regex.compile(
    rf"{_GAP}*(?:(?<![^\W_])(?P<number>\d{{1,2}})(?:[-_.]|{_GAP}of{_GAP})\d+"  # book and chapter, or "1 of 3"
    rf"|(?P<number>\d+)|(?<={_GAP})(?P<number>(?i:{ROMAN})))\)?$"
)


def _drop_leading_numbers(name: str) -> str:
    numbers = _LEADING_NUMBERS.match(name)
    return name[numbers.end() :] if numbers else name


def is_division(name: str) -> bool:
    """Say whether a name is no more than "Volume 2" or the like."""
    return _EXPLICIT.fullmatch(name) is not None


def drop_numbering(name: str) -> str:
    """Return a name without its "chapter 3" and what follows that, or without its last number."""
    mark = _EXPLICIT.search(name) or _BARE.search(name)
    return name[: mark.start()] if mark else name


def parse_author(name: str) -> str | None:
    """Return what precedes the first underscore. Numbers are passed over, and "the" opens a title."""
    author, underscore, _ = _drop_leading_numbers(name).partition("_")
    if not underscore or author.casefold() == "the" or _A_CHAPTER.match(name):
        return None
    return author.strip() or None


def parse_authors(names: Sequence[str]) -> list[str | None]:
    """After a year, a name may go on with its author or with its title. It is the author only if all have one."""
    authors = [parse_author(name) for name in names]
    numbered = {row for row, name in enumerate(names) if _LEADING_NUMBERS.match(name)}
    if all(authors[row] or is_nobody(_drop_leading_numbers(names[row])) for row in numbered):
        return authors
    return [
        None if row in numbered and not is_nobody(author) else author for row, author in enumerate(authors)
    ]


def parse_years(names: Sequence[str]) -> list[int | None]:
    """Return each name's first number of four digits. If a third are no years, they are all serial numbers."""
    numbers = [int(found[1]) if found else None for found in map(_FOUR_DIGITS.search, names)]
    years = [number if number in _YEARS else None for number in numbers]
    n_numbers = len(names) - numbers.count(None)
    n_others = years.count(None) - numbers.count(None)
    return years if 3 * n_others < n_numbers else [None] * len(names)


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
    outer, _, inner = folder.rpartition("/")
    is_only_numbered = not _find_title(drop_numbering(name), author)
    if is_only_numbered and is_division(inner) and _find_title(outer.rpartition("/")[2], author):
        return _Piece(outer, None)  # as in "Emma/Volume 2/Chapter 1"
    folder_has_title = bool(_find_title(inner, author))
    for mark in _EXPLICIT.finditer(name):
        stem = name[: mark.start()]
        if mark["kind"].casefold() == str(author).casefold():
            continue
        if _find_title(stem, author):
            return _Piece(stem, None)
        if _A_BOOK.fullmatch(mark["kind"]) and not folder_has_title:
            return None  # an author's book 1 and book 2 are two works
        work = "/".join(filter(None, [folder, stem]))
        return _Piece(work or str(author or "chapters"), None)
    undated = _FOUR_DIGITS.sub(lambda found: "" if int(found[1]) in _YEARS else found[0], name)
    last = _BARE.search(undated)
    if last is None or not name.endswith(last["number"] + undated[last.end("number") :]):
        return None
    stem = undated[: last.start()].strip("_- ")
    number = int(convert_roman(last["number"]))
    if _find_title(stem, author):
        return _Piece(stem, number)
    if not stem and folder_has_title:
        return _Piece(folder, number)
    return None


def _group_pieces(meta: pd.DataFrame) -> dict[tuple[str, object], dict[str, _Piece]]:
    """Group the names that could be pieces, by their work and their author."""
    folders = meta["folder"].tolist() if "folder" in meta else [None] * len(meta)
    groups: dict[tuple[str, object], dict[str, _Piece]] = defaultdict(dict)
    for name, author, folder in zip(meta.index.tolist(), meta["author"].tolist(), folders):
        author = None if pd.isna(author) else author
        in_name, _, own_name = str(name).rpartition("/")
        own_folder = folder if isinstance(folder, str) and folder else in_name
        piece = _parse_piece(own_name, own_folder, author)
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
        is_one_work = len(names) > 1 and len(own_works) == 1
        if is_one_work and own_works.pop().endswith(pieces[names[0]].work.casefold()):
            return (
                f" Numbered names such as {quote_names(names[:2])} were taken for pieces of one work. If they are "
                "separate works, set the reading option “numbered” to “works”."
            )
    return ""
