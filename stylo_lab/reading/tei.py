"""TEI: the body as running text, and author and title from the header."""

import re
from collections import defaultdict
from typing import Any

from .document import Document, Writer
from .markup import local_name, parse_xml


def _names(text: str) -> set[str]:
    return set(text.split())


_SKIPPED = _names("teiHeader front back note noteGrp fw del rdg figDesc desc index")
_NOT_CHOSEN = _names("sic abbr reg")  # inside <choice>: the author's spelling, with misprints corrected
_NOT_SPOKEN = _names("speaker stage")
_BLOCKS = _names(
    "ab argument body byline castGroup castItem castList cb cell closer dateline div div1 div2 div3 div4 "
    "div5 div6 div7 epigraph figure head item l label lb lg list milestone opener p postscript row salute "
    "signed sp speaker stage table trailer u addrLine"
)
_SPACED = _names("s gap space caesura role roleDesc")
_TAG_ATTRIBUTES = ("pos", "upos", "ana", "type")


def _write(element: Any, writer: Writer, skipped: set[str]) -> None:
    tag = local_name(element)
    joins = element.get("break") == "no"
    gap = "" if joins else "\n" if tag in _BLOCKS else " " if tag in _SPACED else ""
    if joins or element.get("join") in ("left", "both"):
        writer.join()
    elif gap or (tag == "w" and _follows_word(element)):
        writer.separate(gap or " ")
    if tag in ("w", "pc") and (pos := next(filter(None, map(element.get, _TAG_ATTRIBUTES)), None)):
        writer.mark(pos.lstrip("#").replace(" ", "_"))
    if tag != "choice":
        writer.write(element.text)
    for child in _chosen(element) if tag == "choice" else element:
        name = local_name(child)
        if name and name not in skipped:
            _write(child, writer, skipped)
        elif name in _NOT_SPOKEN:
            writer.separate(" ")
        if tag != "choice":
            writer.write((child.tail or "").lstrip() if name and child.get("break") == "no" else child.tail)
    if gap:
        writer.separate(gap)


def _follows_word(token: Any) -> bool:
    """Tokenized editions often leave out the spaces between their tokens."""
    before = token.getprevious()
    if before is None or not local_name(before):
        return True
    return local_name(before) != "pc" and before.get("join") not in ("right", "both")


def _chosen(choice: Any) -> list[Any]:
    options = [child for child in choice if local_name(child)]
    return sorted(options, key=lambda child: local_name(child) in _NOT_CHOSEN)[:1]


def _plain(element: Any) -> str:
    writer = Writer()
    _write(element, writer, _SKIPPED | {"idno"})
    return " ".join(writer.document("").text.split())


def _author(element: Any) -> str:
    person = element.find("{*}persName")
    person = element if person is None else person
    parts = [_plain(part) for part in person if local_name(part) in ("forename", "nameLink", "surname")]
    name = " ".join(parts) if parts else _plain(person)
    return re.sub(r"\s*\([^()]*\d{3}[^()]*\)\.?$", "", name)  # ELTeC adds the years of life


def _header(root: Any) -> dict[str, Any]:
    statement = "{*}teiHeader/{*}fileDesc/{*}titleStmt/"
    authors = " & ".join(filter(None, map(_author, root.findall(statement + "{*}author"))))
    titles = sorted(
        root.findall(statement + "{*}title"), key=lambda title: title.get("type", "main") != "main"
    )
    title = re.sub(r"\s*:[^:]*ELTeC[^:]*$", "", _plain(titles[0])) if titles else ""
    return {key: value for key, value in {"author": authors, "title": title}.items() if value}


def read_tei(data: bytes, name: str, shown: str, *, speakers: bool) -> list[Document]:
    root = parse_xml(data, shown)
    bodies = [
        body
        for body in root.iter("{*}body")
        if not any(local_name(outer) in _SKIPPED | {"body"} for outer in body.iterancestors())
    ]
    if not bodies:
        raise ValueError(f"{shown!r} is XML without a TEI <body>. Convert it to TEI or to plain text.")
    header = _header(root)
    if not speakers:
        writer = Writer()
        for body in bodies:
            _write(body, writer, _SKIPPED)
        return [writer.document(name, header)]
    parts: dict[str, Writer] = defaultdict(Writer)
    for speech in (speech for body in bodies for speech in body.iter("{*}sp")):
        who = speech.get("who", "").split()
        if len(who) == 1:  # a chorus is nobody's own voice
            _write(speech, parts[who[0].lstrip("#")], _SKIPPED | _NOT_SPOKEN | {"sp"})
    if not parts:
        raise ValueError(
            f'{shown!r} has no <sp who="..."> to split by speaker. Read it without speakers=True.'
        )
    return [
        writer.document(f"{name}/{speaker}", header | {"work": name, "speaker": speaker})
        for speaker, writer in parts.items()
        if any(character.isalpha() for part in writer.parts for character in part)
    ]
