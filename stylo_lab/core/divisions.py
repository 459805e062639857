"""A text's acts, scenes, chapters and other divisions: their numbers, names and ends."""

import itertools
import re
from collections.abc import Sequence

from .headings import RANKS, SECTION, Heading, find_headings
from .hyphens import tidy
from .numerals import parse_number
from .text import Division, Text

KINDS = (*RANKS, SECTION)
_PLACEHOLDER = "\ufdd9"  # a code point that Unicode keeps for internal use
_MILESTONE = re.compile(r"xmilestone(?<!\w.{10})\b ?")  # stylo's mark
_MILESTONE_HEADING = Heading(0, SECTION, depth=99)


def _closes(later: Heading | Division, earlier: Heading | Division) -> bool:
    if later.kind in RANKS and earlier.kind in RANKS:
        return RANKS[later.kind] <= RANKS[earlier.kind]
    return later.depth <= earlier.depth


def _read_own_number(heading: Heading) -> str:
    """Return the last part of a heading's number, in digits: scene "2.3" is the third, and so is "3a"."""
    last_part = heading.number.strip(" .").rpartition(".")[2]
    return parse_number(re.sub(r"(?<=\d)\D+$", "", last_part))


def number_divisions(headings: Sequence[Heading]) -> tuple[Division, ...]:
    """Give each the numbers of those around it. One without its own number follows the last of its kind."""
    enclosing: list[Division] = []
    last_number: dict[str, int] = {}
    divisions = []
    for heading in headings:
        enclosing = [outer for outer in enclosing if not _closes(heading, outer)]
        numbers = dict(enclosing[-1].numbers) if enclosing else {}
        if heading.kind in RANKS:
            # A new act starts the count of scenes afresh.
            last_number = {kind: n for kind, n in last_number.items() if RANKS[kind] <= RANKS[heading.kind]}
            stated = _read_own_number(heading)
            last_number[heading.kind] = int(stated) if stated else last_number.get(heading.kind, 0) + 1
            numbers[heading.kind] = last_number[heading.kind]
        division = Division(heading.start, heading.kind, heading.depth, heading.title, numbers)
        divisions.append(division)
        enclosing.append(division)
    return tuple(divisions)


def _find_milestones(text: str) -> list[tuple[int, int]]:
    """Return the spans of stylo's milestones. Words before the first are a section too."""
    spans = [found.span() for found in _MILESTONE.finditer(text)] if "xmilestone" in text else []
    if spans and text[: spans[0][0]].strip():
        spans.insert(0, (0, 0))
    return spans


def tidy_with_headings(text: str, headings: Sequence[Heading] = ()) -> tuple[str, list[Heading]]:
    """Tidy a text, and move its headings to their new places. stylo's milestones become headings."""
    cuts = [(heading.start, heading.start, heading) for heading in headings]
    cuts += [(start, end, _MILESTONE_HEADING) for start, end in _find_milestones(text)]
    if not cuts:
        return tidy(text), []
    cuts.sort(key=lambda cut: cut[0])
    starts, ends, in_order = zip(*cuts)
    parts = [
        text[start:end].replace(_PLACEHOLDER, "") for start, end in zip([0, *ends], [*starts, len(text)])
    ]
    parts = tidy(_PLACEHOLDER.join(parts)).split(_PLACEHOLDER)
    places = itertools.accumulate(map(len, parts))
    return "".join(parts), [heading._replace(start=place) for heading, place in zip(in_order, places)]


def make_text(typed: str) -> Text:
    content, headings = tidy_with_headings(typed)
    return Text(content, divisions=number_divisions(headings))


def find_divisions(text: Text) -> tuple[Division, ...]:
    """Return those that the file marked, or else those that its lines name. Most jobs never ask for these."""
    if text.divisions:
        return text.divisions
    if text.original is not None:
        return text.original.move_divisions(find_divisions(text.original.text))
    return number_divisions(find_headings(text.read()))


def find_division_ends(divisions: Sequence[Division], text_size: int) -> list[int]:
    ends = [text_size] * len(divisions)
    still_open: list[int] = []
    for number, division in enumerate(divisions):
        for outer in list(still_open):
            if _closes(division, divisions[outer]):
                ends[outer] = division.start
                still_open.remove(outer)
        still_open.append(number)
    return ends


def select_main_sections(divisions: Sequence[Division]) -> list[Division]:
    """Return the sections of the highest level that has several: not the title, and not the subsections."""
    sections = [division for division in divisions if division.kind == SECTION]
    depths = [section.depth for section in sections]
    main_depth = min((depth for depth in set(depths) if depths.count(depth) > 1), default=None)
    return [section for section in sections if section.depth == main_depth]


def format_division(kind: str, numbers: dict[str, int]) -> str:
    """Return a name such as "Act 2", or "2.3" for its third scene."""
    if kind in ("book", "act") or len(numbers) == 1:
        return f"{kind.capitalize()} {numbers[kind]}"
    return ".".join(map(str, numbers.values()))
