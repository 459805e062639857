"""What a heading says of its division: "ACT II", "Erstes Kapitel", "Actus primus, Scena prima"."""

import itertools
import re
import statistics
from typing import NamedTuple

import regex

from .numerals import ROMAN, arabic, value_of

SECTION = "section"  # a division of no known kind
RANKS = {"book": 0, "act": 1, "chapter": 1, "scene": 2}
_NAMES = {
    "book": "book|part|volume|buch|teil|theil|band|livre|partie|tome|libro|liber|parte|deel|księga|часть",
    "act": "act|actus|akt|aufzug|acte|acto|atto|jornada|bedrijf|действие",
    "chapter": "chapter|chap|canto|[kc]apitel|chapitre|cap[ií]tulo|capitolo|caput|hoofdstuk|rozdział|глава",
    "scene": "sc(?:[ao]?e|[æœè])n[ae]?|szene|auftritt|escena|toneel|явление",
}
_KIND = "|".join(f"(?P<{kind}>{names})" for kind, names in _NAMES.items())
_ORDINAL = (
    r"(?:\w+-)?(?:first|second|third|last|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\w+tie)th)"
    r"|premi[eè]re?|\w+ième|(?:ers|zwei|drit|vier|fünf|sechs|sieb(?:en)?|ach|neun|\w*zehn|ei?lf|zwölf|\w+igs|letz)te[rs]?"
)
_NUMBER_AFTER = (
    rf"\d+|{ROMAN}|(?:the )?(?:{_ORDINAL})|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:-\w+)?"
    r"|(?:prim|secund|terti|quart|quint|sext|septim|octav)(?:us|[aio]|ero?)"
)
_NAMED = rf"(?i:(?:{_KIND})\.? *(?P<number>{_NUMBER_AFTER})|(?:the )?(?P<number>{_ORDINAL}) (?:{_KIND}))\b"
_A_KIND = regex.compile(_KIND, regex.IGNORECASE)
_ONE = regex.compile(rf"\W*{_NAMED}")
# In plain text it fills a short line, or a title follows it.
_LINE = regex.compile(
    rf"(?m)^[ \t*_#\[]*(?=\p{{Lu}})(?P<title>{_NAMED}(?:[^\w\n]*|[^\w\n]+\p{{Lu}}.{{0,100}}))$"
)
_NUMERAL = regex.compile(rf"(?m)^[ \t]*(?P<number>{ROMAN.upper()})\.?[ \t]*$")
_BEFORE, _AFTER = (
    regex.compile(rf"(?mi)^[ \t*_]*(?P<title>(?:the )?(?:{names}))[.*_ \t]*$")
    for names in (
        "prolog(?:ue|us)?|induction|pr[eé]face|introduction|vorwort|vorrede",
        "epilog(?:ue|us)?|appendix|nachwort",
    )
)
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


def read_heading(start: int, title: str, depth: int | None = None) -> list[Heading]:
    """One heading may open an act and its first scene. Without markup, the kind gives the depth."""
    title, at = " ".join(title.split()), 0
    found: list[Heading] = []
    while named := _ONE.match(title, at):
        kind, number = next(kind for kind in RANKS if named[kind]), value_of(named["number"])
        own_depth = RANKS[kind] if depth is None else depth
        found.append(Heading(start, kind, own_depth, title, number))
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
    # A half-title repeats the heading that follows it.
    again = {after for one, after in itertools.pairwise(lines) if text[one[0] : after[0]].strip() == after[1]}
    lines = [line for line in lines if line not in again]
    found = [heading for line in _without_contents(lines) for heading in read_heading(*line)]
    if pattern is not None:
        return found
    found = sorted(found + _numerals(text)) if all(one.kind == "book" for one in found) else found
    # Elsewhere in a play, "Prologue" is the name of a speaker.
    ends = [_BEFORE.search(text, 0, found[0].start), _AFTER.search(text, found[-1].start)] if found else []
    return sorted(
        found
        + [
            Heading(line.start(), SECTION, depth, line["title"])
            for line, depth in zip(ends, (len(RANKS), 0))
            if line
        ]
    )


def _numerals(text: str) -> list[Heading]:
    """Roman numerals on lines of their own are chapters, as long as they count up."""
    found, last = list[Heading](), 0
    for line in _NUMERAL.finditer(text):
        if (number := int(arabic(line["number"]))) in (1, last + 1) or (number == 2 and not found):
            found.append(Heading(line.start(), "chapter", RANKS["chapter"], line[0].strip(), str(number)))
            last = number
    return found if any(int(one.number) > 2 for one in found) and len(found) > 2 else []


def _without_contents(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """A table of contents is a run of headings close together, after which the first comes again."""
    keys = [re.findall(r"\w+", title.casefold())[:2] for _, title in lines]
    if not keys or keys[0] not in keys[2:-1]:
        return lines
    again, gaps = keys.index(keys[0], 2), [after[0] - one[0] for one, after in itertools.pairwise(lines)]
    listed = statistics.median(gaps[: again - 1])
    return lines[again:] if listed < min(_ENTRY, statistics.mean(gaps[again:]) / 5) else lines
