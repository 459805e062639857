"""What a heading says of its division: "ACT II", "Erstes Kapitel", "Actus primus, Scena prima"."""

import itertools
import re
from typing import NamedTuple

import regex

from .numerals import CHINESE_NUMBER, NUMBER_WORD, ORDINAL, ROMAN, convert_roman, parse_number

SECTION = "section"  # a division of no known kind
RANKS = {"book": 0, "act": 1, "chapter": 1, "scene": 2}
DIVISION_WORDS = {
    "book": "book|part|volume|buch|teil|theil|band|livre|partie|tome|libro|liber|parte|deel|księga|часть",
    "act": "act|actus|akt|aufzug|acte|acto|atto|jornada|bedrijf|действие",
    "chapter": "chapter|chap|canto|[kc]apitel|chapitre|cap[ií]tulo|capitolo|caput|hoofdstuk|rozdział|fejezet|глава",
    "scene": "sc(?:[ao]?e|[æœè])n[ae]?|szene|auftritt|escena|toneel|явление",
}
_KIND = "|".join(f"(?P<{kind}>{names})" for kind, names in DIVISION_WORDS.items())
_NUMBER_AFTER = rf"\d+|{ROMAN}|{NUMBER_WORD}"
_NAMED = (
    rf"(?i:(?:{_KIND})\.? *(?P<number>{_NUMBER_AFTER})"
    rf"|(?:(?:the )?(?P<number>{ORDINAL})|(?P<number>\d+|{ROMAN})\.) (?:{_KIND})(?!\.? *(?:{_NUMBER_AFTER})\b)"
    rf"|第 ?(?P<number>\d+|{CHINESE_NUMBER}) ?(?P<chapter>[回章]))\b"
)
_A_KIND = regex.compile(_KIND, regex.IGNORECASE)
_NAMED_DIVISION = regex.compile(rf"\W*{_NAMED}")
# In plain text it fills a short line, or a title follows it: after a mark, or else with a capital.
# After a comma, the line must stand alone.
_HEADING_LINE = regex.compile(
    rf"(?m)^[ \t\u3000*_#\[]*(?=[\p{{Lu}}\d第])(?P<title>{_NAMED}"
    r"(?:[^\w\n]*|(?P<rest>(?: *[.:–—]| -+|--).{1,100}|[^\w\n]+[\p{Lu}\p{Han}].{0,100}|,.{1,100}(?=\n\n))))$"
)
_SENTENCE_GOES_ON = regex.compile(r"(?r)[\p{Ll},] *\n")
_NUMERAL = regex.compile(rf"(?m)^[ \t]*(?P<number>{ROMAN.upper()})\.?[ \t]*$")
_ALONE = r"(?mi)^[ \t*_]*(?P<title>(?:the )?(?:{}))[.*_ \t]*$"
_PROLOGUE = regex.compile(_ALONE.format("prolog(?:ue|us)?|induction|pr[eé]face|introduction|vorwort|vorrede"))
_EPILOGUE = regex.compile(_ALONE.format("epilog(?:ue|us)?|appendix|nachwort"))
_WRAPPED_FROM = 50  # characters in a line
_LONGEST_ENTRY = 200  # characters; a table of contents has less between two headings


class Heading(NamedTuple):
    """`start` counts characters. `number` is empty where the divisions have to be counted."""

    start: int
    kind: str
    depth: int
    title: str = ""
    number: str = ""


def parse_kind(word: str) -> str | None:
    found = _A_KIND.fullmatch(word)
    return found.lastgroup if found else None


def stands_outside(title: str) -> bool:
    """Say whether a title names a prologue, an epilogue or the like, which takes no act's or chapter's number."""
    return bool(_PROLOGUE.match(title) or _EPILOGUE.match(title))


def read_heading(start: int, title: str, depth: int | None = None) -> list[Heading]:
    """One heading may open an act and its first scene. Without markup, the kind gives the depth."""
    title = " ".join(title.split())
    headings = []
    position = 0
    while named := _NAMED_DIVISION.match(title, position):
        kind = next(kind for kind in RANKS if named[kind])
        own_depth = RANKS[kind] if depth is None else depth
        headings.append(Heading(start, kind, own_depth, title, parse_number(named["number"])))
        position = named.end()
    return headings or [Heading(start, SECTION, len(RANKS) if depth is None else depth, title)]


class _Line(NamedTuple):
    start: int
    title: str


def _is_prose(line: regex.Match, text: str) -> bool:
    """A wrapped line may happen to open like a heading: "The first book I ever read was"."""
    if not line["rest"]:
        return False
    line_before = text[text.rfind("\n", 0, max(line.start() - 1, 0)) + 1 : line.start()]
    is_inside_sentence = len(line_before) > _WRAPPED_FROM and _SENTENCE_GOES_ON.match(line_before) is not None
    kind_word = next(line[kind] for kind in RANKS if line[kind])
    return (kind_word.islower() and line["rest"][0] not in ".:") or (
        is_inside_sentence and not kind_word.isupper() and line["rest"][0] in " ,"
    )


def _find_lines(text: str, pattern: regex.Pattern | None) -> list[_Line]:
    if pattern is None:
        matches = (line for line in _HEADING_LINE.finditer(text) if not _is_prose(line, text))
        return [_Line(line.start(), line["title"].rstrip(" *_]")) for line in matches]
    lines = []
    for found in pattern.finditer(text, timeout=10):
        if found[0]:
            title = text[found.start() : found.end() + 100].strip().partition("\n")[0]
            lines.append(_Line(found.start(), title))
    return lines


def _drop_half_titles(lines: list[_Line], text: str) -> list[_Line]:
    """Of a heading that stands twice with nothing between, keep the first."""
    repeats = set()
    for line, following in itertools.pairwise(lines):
        if text[line.start : following.start].strip() == following.title:
            repeats.add(following)
    return [line for line in lines if line not in repeats]


def _identify(line: _Line) -> tuple[str, str]:
    """Return what a heading has in common with its entry in the contents: its kind and number, or its first words."""
    heading = read_heading(line.start, line.title)[0]
    return heading.kind, heading.number or " ".join(re.findall(r"\w+", line.title.casefold())[:2])


def _count_openers(keys: list[tuple[str, str]]) -> int:
    """Count the headings at the end of a run that open the text itself: they start again, where an entry would go on."""
    kind, number = keys[-1]
    earlier = [other for other_kind, other in keys[:-1] if other_kind == kind]
    is_next = bool(earlier) and number.isdecimal() and earlier[-1] == str(int(number) - 1)
    if is_next or number not in earlier:
        return 0
    n_openers = 1
    while n_openers < len(keys) and RANKS.get(keys[-n_openers - 1][0], len(RANKS)) < RANKS.get(
        keys[-n_openers][0], 0
    ):
        n_openers += 1  # a book's heading before its first chapter's
    return n_openers


def _drop_contents(lines: list[_Line], text_size: int) -> list[_Line]:
    """A table of contents is a run of headings close together, which stand elsewhere too."""
    if len(lines) < 4:
        return lines
    keys = [_identify(line) for line in lines]
    close = min(_LONGEST_ENTRY, (text_size - lines[0].start) / len(lines) / 2)
    run_starts = [
        0,
        *(row for row in range(1, len(lines)) if lines[row].start - lines[row - 1].start >= close),
    ]
    entries = set()
    for start, end in itertools.pairwise([*run_starts, len(lines)]):
        kinds = [kind for kind, _ in keys[start:end]]
        if len(set(kinds)) < len(kinds):  # one kind stands twice
            entries |= set(range(start, end - _count_openers(keys[start:end])))
    elsewhere = {key for row, key in enumerate(keys) if row not in entries}
    return [line for row, line in enumerate(lines) if row not in entries or keys[row] not in elsewhere]


def _find_numerals(text: str) -> list[Heading]:
    """Roman numerals on lines of their own are chapters, as long as they count up."""
    chapters: list[Heading] = []
    last = 0
    for line in _NUMERAL.finditer(text):
        number = int(convert_roman(line["number"]))
        if number in (1, last + 1) or (number == 2 and not chapters):
            chapters.append(Heading(line.start(), "chapter", RANKS["chapter"], line[0].strip(), str(number)))
            last = number
    if len(chapters) > 2 and any(int(chapter.number) > 2 for chapter in chapters):
        return chapters
    return []


def find_headings(text: str, pattern: regex.Pattern | None = None) -> list[Heading]:
    """Find the lines that name an act, a scene, a chapter or a book; or else the matches of the user's pattern."""
    lines = _drop_contents(_drop_half_titles(_find_lines(text, pattern), text), len(text))
    headings = [heading for line in lines for heading in read_heading(line.start, line.title)]
    if pattern is not None:
        return headings
    if all(heading.kind == "book" for heading in headings):
        headings = sorted(headings + _find_numerals(text))
    if not headings:
        return []
    # Elsewhere in a play, "Prologue" is the name of a speaker.
    prologue = _PROLOGUE.search(text, 0, headings[0].start)
    epilogue = _EPILOGUE.search(text, headings[-1].start)
    if prologue:
        headings.append(Heading(prologue.start(), SECTION, len(RANKS), prologue["title"]))
    if epilogue:
        headings.append(Heading(epilogue.start(), SECTION, 0, epilogue["title"]))
    return sorted(headings)
