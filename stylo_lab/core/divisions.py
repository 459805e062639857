"""A text's acts, scenes, chapters and other divisions: their numbers, names and ends."""

import itertools
import re
from collections.abc import Sequence

from .headings import RANKS, SECTION, Heading, headings_in
from .hyphens import tidy
from .numerals import value_of
from .text import Division, Text

KINDS = (*RANKS, SECTION)
_PLACE = "\ufdd9"  # a code point that Unicode keeps for internal use
_MILESTONE = re.compile(r"xmilestone(?<!\w.{10})\b ?")  # stylo's mark


def _closes(later: Heading | Division, one: Heading | Division) -> bool:
    if later.kind in RANKS and one.kind in RANKS:
        return RANKS[later.kind] <= RANKS[one.kind]
    return later.depth <= one.depth


def numbered(headings: Sequence[Heading]) -> tuple[Division, ...]:
    """Each gets the numbers of those around it. One without its own number follows the last of its kind."""
    around: list[Division] = []
    last: dict[str, int] = {}
    divisions = []
    for heading in headings:
        around = [one for one in around if not _closes(heading, one)]
        if heading.kind in RANKS:
            last = {kind: n for kind, n in last.items() if RANKS[kind] <= RANKS[heading.kind]}
        numbers = dict(around[-1].numbers) if around else {}
        if heading.kind in RANKS:
            own = heading.number.strip(" .").rpartition(".")[2]  # scene "2.3" is the third
            stated = value_of(re.sub(r"(?<=\d)\D+$", "", own))
            last[heading.kind] = int(stated) if stated else last.get(heading.kind, 0) + 1
            numbers[heading.kind] = last[heading.kind]
        divisions.append(Division(heading.start, heading.kind, heading.depth, heading.title, numbers))
        around.append(divisions[-1])
    return tuple(divisions)


def tidied(text: str, headings: Sequence[Heading] = ()) -> tuple[str, list[Heading]]:
    """The text as every stage sees it, with the headings at their new places, and stylo's milestones among them."""
    cuts = [(one.start, one.start, one) for one in headings]
    if "xmilestone" in text and (marks := [one.span() for one in _MILESTONE.finditer(text)]):
        marks = [(0, 0)] * bool(text[: marks[0][0]].strip()) + marks
        cuts += [(*span, Heading(0, SECTION, 99)) for span in marks]
    if not cuts:
        return tidy(text), []
    cuts.sort(key=lambda cut: cut[0])
    starts, ends = [0, *(end for _, end, _ in cuts)], [*(start for start, _, _ in cuts), len(text)]
    parts = tidy(_PLACE.join(text[start:end].replace(_PLACE, "") for start, end in zip(starts, ends))).split(
        _PLACE
    )
    places = itertools.accumulate(map(len, parts))
    return "".join(parts), [one._replace(start=place) for (_, _, one), place in zip(cuts, places)]


def text_from(typed: str) -> Text:
    content, headings = tidied(typed)
    return Text(content, divisions=numbered(headings))


def divisions_of(text: Text) -> tuple[Division, ...]:
    """Those that the file marked, or else those that its lines name. Most jobs never ask, so those wait till now."""
    if text.divisions:
        return text.divisions
    if text.original is not None:
        return tuple(text.original.forward(divisions_of(text.original.text)))
    return numbered(headings_in(text.read()))


def ends_of(divisions: Sequence[Division], size: int) -> list[int]:
    ends, around = [size] * len(divisions), list[int]()
    for number, division in enumerate(divisions):
        for outer in [outer for outer in around if _closes(division, divisions[outer])]:
            ends[outer] = division.start
            around.remove(outer)
        around.append(number)
    return ends


def main_sections(divisions: Sequence[Division]) -> list[Division]:
    """The sections of the highest level that has several: not the title, and not the subsections."""
    sections = [one for one in divisions if one.kind == SECTION]
    depths = [one.depth for one in sections]
    level = min((depth for depth in set(depths) if depths.count(depth) > 1), default=None)
    return [one for one in sections if one.depth == level]


def name_of(kind: str, numbers: dict[str, int]) -> str:
    """Such as "Act 2", or "2.3" for its third scene."""
    if kind in ("book", "act") or len(numbers) == 1:
        return f"{kind.capitalize()} {numbers[kind]}"
    return ".".join(map(str, numbers.values()))
