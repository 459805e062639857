"""Which names mark pieces of one work: roe_war_1 and roe_war_2 do, and roe_01 and roe_02 do not."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import pandas as pd
import regex

_GAP = r"[\W_]"
_ROMAN = r"(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_DIVISION = (
    "chapters?|chap|ch|parts?|pt|volume|vol|act|scene|canto|section|segment|chunk|slice|piece|page"
    "|kapitel|kap|teil|band|akt|chapitre|partie|tome|acte|cap[ií]tulo|capitolo|cap|parte|tomo|hoofdstuk|deel"
    "|rozdzia[lł]|cz[eę][sś][cć]|tom"
)
_BOOK = "book|bk|buch|livre|libro|liber|lib"  # a division after a title, and otherwise a work
_MARKED = regex.compile(
    rf"(?:^|{_GAP}+|(?<=\p{{Ll}})(?=\p{{Lu}}))(?i:(?:{_DIVISION}|(?P<book>{_BOOK}))(?:{_GAP}*\d+|{_GAP}+{_ROMAN}))(?!\p{{L}}{{2}})"
)
_NUMBERED = regex.compile(rf"(?P<gap>{_GAP}+)?(?P<number>\d+|(?<={_GAP})(?i:{_ROMAN}))\)?$")
_WORD = regex.compile(r"[^\W_]+")
_YEAR = re.compile(r"(?:1\d|20)\d\d(?:\d{4})?")
# A number after one of these counts documents, not the pieces of one.
_DOCUMENTS = re.compile(
    r"(?:letter|essay|speech|speeche|talk|text|doc|document|file|item|known|unknown|article|poem|sonnet|sermon|post"
    r"|e?mail|tweet|message|msg|review|story|storie|paper|work|novel|play|sample|column|editorial|interview|lecture"
    r"|tale|opus|novella|drama|comedy|tragedy|fable|satire|ode|entry|note|comment|blog|case"
    r"|report|song|title|row|no|nr|id|w|t|brief|briefe|rede|gedicht|roman|lettre|carta|epistle|epistula|oratio)s?"
)


class _Piece(NamedTuple):
    stem: str  # the name without its numbering
    title: frozenset[str]  # the words of that which are not the author's name
    number: str
    how: str  # "marked" as in chapter1, "set off" as in war_1, or "loose" as in war1 and war_ii


@lru_cache(maxsize=1024)
def _words(text: object) -> list[str]:
    return _WORD.findall(text.casefold()) if isinstance(text, str) else []


def _parsed(name: str, author: object) -> _Piece | None:
    def title(stem: str) -> frozenset[str]:
        return frozenset(_words(stem)) - set(_words(author))

    for mark in _MARKED.finditer(name):
        stem = name[: mark.start()]
        if title(stem) or not mark["book"]:
            return _Piece(stem, title(stem), mark[0], "marked")
    if not (last := _NUMBERED.search(name)) or _YEAR.fullmatch(last["number"]):
        return None
    stem = name[: last.start()]
    if (before := _NUMBERED.search(stem)) and before["gap"] and before["number"].isdecimal():
        if len(before["number"]) < 4:  # book and chapter
            stem = stem[: before.start()]
        if _YEAR.fullmatch((_words(stem) or [""])[-1]):  # a date
            return None
    if not (words := title(stem)) and stem:
        return None
    set_off = last["number"].isdecimal() and (last["gap"] or not stem)
    return _Piece(stem, words, last["number"].lstrip("0").lower(), "set off" if set_off else "loose")


@lru_cache(maxsize=1024)
def _counts_documents(words: frozenset[str]) -> bool:
    return all(_DOCUMENTS.fullmatch(word) or word.isdecimal() or word in _BOOK.split("|") for word in words)


def guess_works(meta: pd.DataFrame, *, whole_corpus: bool) -> dict[str, str]:
    """The work of each text that its name shows to be one of several pieces.

    whole_corpus: also use the signs that can be read only among all the texts, which a subset would misread.
    """
    folders = meta["folder"] if "folder" in meta else [""] * len(meta)
    groups: dict[tuple, dict[str, _Piece]] = defaultdict(dict)
    for name, author, folder in zip(meta.index.tolist(), meta["author"].tolist(), folders):
        inner, _, own = str(name).rpartition("/")
        if (piece := _parsed(own, author)) is None:
            continue
        folder = folder if isinstance(folder, str) and folder else inner
        if not piece.title:  # only the folder can name the work
            named = set(_words(folder.rpartition("/")[2])) - set(_words(author))
            if piece.how != "marked" and _counts_documents(frozenset(named)):
                continue
            label = "/".join(filter(None, [folder, piece.stem])) or str(
                author if pd.notna(author) else "chapters"
            )
        elif piece.how != "marked" and _counts_documents(piece.title):
            continue
        else:
            label = piece.stem
        groups[label.casefold(), None if pd.isna(author) else author][name] = piece._replace(stem=label)
    numbers = defaultdict(list)
    for (label, _), pieces in groups.items():
        numbers[label].append([piece.number for piece in pieces.values()])
    found: dict[str, str] = {}
    for (label, author), pieces in groups.items():
        first = next(iter(pieces.values()))
        sure = first.how == "marked" or (first.how == "set off" and "_" in first.stem)
        if not sure:
            # federalist_01 to _85 run on from author to author; the parts of a work start anew.
            every = [number for own in numbers[label] for number in own]
            a_series = len(numbers[label]) > 1 and len(set(every)) == len(every)
            from_one = first.how != "loose" or any(piece.number in ("1", "i") for piece in pieces.values())
            sure = whole_corpus and author is not None and from_one and not a_series
        if sure and len(pieces) > 1:
            found |= dict.fromkeys(pieces, min(piece.stem for piece in pieces.values()))
    return found
