"""What a heading says of its division: "ACT II", "Erstes Kapitel", "Actus primus, Scena prima"."""

import itertools
import re
import statistics
from typing import NamedTuple

import regex

SECTION = "section"  # a division of no known kind
RANKS = {"book": 0, "act": 1, "chapter": 1, "scene": 2}
_NAMES = {
    "book": "book|part|volume|buch|teil|theil|band|livre|partie|tome|libro|liber|parte|deel|księga|часть",
    "act": "act|actus|akt|aufzug|acte|acto|atto|jornada|bedrijf|действие",
    "chapter": "chapter|chap|canto|[kc]apitel|chapitre|cap[ií]tulo|capitolo|caput|hoofdstuk|rozdział|глава",
    "scene": "sc(?:[ao]?e|[æœè])n[ae]?|szene|auftritt|escena|toneel|явление",
}
_KIND = "|".join(f"(?P<{kind}>{names})" for kind, names in _NAMES.items())
_ROMAN = r"(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,4})"
_ORDINAL = r"(?:\w+-)?(?:first|second|third|\w{3,}th|last)|premi[eè]re?|\w+ième"
_NUMBER_AFTER = (
    rf"\d+|{_ROMAN}|(?:the )?(?:{_ORDINAL})|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen"
    r"|\w+ty(?:-\w+)?|(?:prim|secund|terti|quart|quint|sext|septim|octav)(?:us|[aio]|ero?)"
)
_NAMED = rf"(?i:(?:{_KIND})\.? *(?P<number>{_NUMBER_AFTER})|(?:the )?(?P<number>{_ORDINAL}|\w+te[rs]?) (?:{_KIND}))\b"
_A_NUMERAL, _A_KIND = (regex.compile(one, regex.IGNORECASE) for one in (_ROMAN, _KIND))
_ONE = regex.compile(rf"\W*{_NAMED}")
# In plain text it fills a short line, or a title follows it.
_LINE = regex.compile(
    rf"(?m)^[ \t*_#\[]*(?=\p{{Lu}})(?P<title>{_NAMED}(?:[^\w\n]*|[^\w\n]+\p{{Lu}}.{{0,100}}))$"
)
_NUMERAL = regex.compile(rf"(?m)^[ \t]*(?P<number>{_ROMAN.upper()})\.?[ \t]*$")
_ENTRY = 200  # characters; a table of contents has less between two headings


class Heading(NamedTuple):
    """`start` counts characters. `number` is empty where the divisions have to be counted."""

    start: int
    kind: str
    depth: int
    title: str = ""
    number: str = ""


def kind_named(word: str) -> str | None:
    found = _A_KIND.fullmatch(word)
    return found and found.lastgroup


def arabic(number: str) -> str:
    """Of a Roman numeral; anything else stays."""
    if not _A_NUMERAL.fullmatch(number):
        return number
    digits = [{"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}[letter] for letter in number.lower()]
    return str(sum(-one if one < after else one for one, after in zip(digits, [*digits[1:], 0])))


def read_heading(start: int, title: str, depth: int | None = None) -> list[Heading]:
    """One heading may open an act and its first scene. Without markup, the kind gives the depth."""
    title, at = " ".join(title.split()), 0
    found: list[Heading] = []
    while named := _ONE.match(title, at):
        kind, number = next(kind for kind in RANKS if named[kind]), arabic(named["number"])
        own_depth = RANKS[kind] if depth is None else depth
        found.append(Heading(start, kind, own_depth, title, number if number.isdecimal() else ""))
        at = named.end()
    return found or [Heading(start, SECTION, len(RANKS) if depth is None else depth, title)]


def headings_in(text: str, pattern: regex.Pattern | None = None) -> list[Heading]:
    """The lines that name an act, a scene, a chapter or a book; or else the matches of the user's pattern."""
    if pattern is None:
        lines = [(line.start(), line["title"].rstrip(" *_]")) for line in _LINE.finditer(text)]
    else:
        matches = pattern.finditer(text, timeout=10)
        lines = [
            (one.start(), text[one.start() : one.end() + 100].strip().split("\n")[0])
            for one in matches
            if one[0]
        ]
    found = [heading for line in _without_contents(lines) for heading in read_heading(*line)]
    return (
        sorted(found + _numerals(text))
        if pattern is None and all(one.kind == "book" for one in found)
        else found
    )


def _numerals(text: str) -> list[Heading]:
    """Roman numerals on lines of their own are chapters, as long as they count up from I."""
    found, last = [], 0
    for line in _NUMERAL.finditer(text):
        if (number := int(arabic(line["number"]))) in (1, last + 1):
            found.append(Heading(line.start(), "chapter", RANKS["chapter"], line[0].strip(), str(number)))
            last = number
    return found if any(one.number == "3" for one in found) else []


def _without_contents(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """A table of contents is a run of headings close together, after which the first comes again."""
    keys = [re.findall(r"\w+", title.casefold())[:2] for _, title in lines]
    if not keys or keys[0] not in keys[2:-1]:
        return lines
    again, gaps = keys.index(keys[0], 2), [after[0] - one[0] for one, after in itertools.pairwise(lines)]
    listed = statistics.median(gaps[: again - 1])
    return lines[again:] if listed < min(_ENTRY, statistics.mean(gaps[again:]) / 5) else lines
