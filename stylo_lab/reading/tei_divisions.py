"""The acts, scenes, chapters and books that TEI marks, by `div` or by `milestone`."""

from ..core.headings import SECTION, Heading, parse_kind, read_heading, stands_outside
from .document import DIVISION, FIELD, PARAGRAPH

_DIVS = ["div", *(f"div{level}" for level in range(8))]
_DEPTH = f"count(ancestor-or-self::*[{' or '.join(f'self::t:{name}' for name in _DIVS)}])"
# A play or a letter that is quoted inside the text does not divide it.
_OUTERMOST = "[count(ancestor::t:body) = 1][not(ancestor::t:note or ancestor::t:quote or ancestor::t:sp and self::t:div)]"


def _mark(kind: str, title: str) -> str:
    fields = f"<text>{FIELD}</text>".join(
        f'<value-of select="{field}"/>' for field in (_DEPTH, kind, "@n", title)
    )
    return f"<text>{DIVISION}</text>{fields}<text>{DIVISION}</text>"


TEMPLATES = f"""
    <template match="{"|".join(f"t:{name}{_OUTERMOST}" for name in _DIVS)}" priority="2">
        <text>{PARAGRAPH}</text>
        {_mark("concat(@type, ' ', @subtype)", "substring(normalize-space(t:head), 1, 100)")}
        <apply-templates/><text>{PARAGRAPH}</text>
    </template>
    <template match="t:milestone[@unit][not(@break='no')]{_OUTERMOST}" priority="2">
        <text> </text>{_mark("@unit", "'milestone'")}<text> </text>
    </template>"""


def read_mark(start: int, mark: str) -> list[Heading]:
    depth, types, number, title = (field.strip() for field in [*mark.split(FIELD), "", "", ""][:4])
    if not depth.isdecimal():
        return []
    named = read_heading(start, title, int(depth))
    if stands_outside(title):
        return named
    if kind := next(filter(None, map(parse_kind, types.split())), None):
        stated = next((heading.number for heading in named if heading.kind == kind), "")
        return [Heading(start, kind, int(depth), "" if title == "milestone" else title, stated or number)]
    if title == "milestone":  # of a page, a line or a card
        return []
    if types == "group":  # ELTeC's name for a part or a book
        return [Heading(start, "book", int(depth), title, number)]
    return named if named[0].kind != SECTION else [named[0]._replace(title=title or types.replace("_", " "))]


def set_interludes_apart(headings: list[Heading]) -> list[Heading]:
    """What is marked as an act is none where the headings around it leave no number free, as between I and II."""
    checked = list(headings)
    last_number = 0
    unnumbered: list[int] = []
    for place, heading in enumerate(headings):
        if heading.kind != "act":
            continue
        stated = read_heading(heading.start, heading.title)[0]
        if stated.kind != "act" or not stated.number:
            unnumbered.append(place)
            continue
        if int(stated.number) == last_number + 1:
            for interlude in unnumbered:
                checked[interlude] = headings[interlude]._replace(kind=SECTION, number="")
        last_number = int(stated.number)
        unnumbered = []
    return checked
