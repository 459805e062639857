"""XML, parsed without ever fetching anything."""

import html.entities
import re
from typing import Any

from lxml import etree

_ENTITY = re.compile(rb"&(\w+);")
_DOCTYPE = re.compile(rb"<!DOCTYPE[^\[>]*(?:\[(.*?)\]\s*)?>", re.DOTALL)
_OWN_ENTITY = re.compile(rb"""<!ENTITY\s+([\w.-]+)\s+(?:"[^"]*"|'[^']*')\s*>""")


def local_name(element: Any) -> str:
    """The tag without its namespace; empty for comments and processing instructions."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _without_dtd(data: bytes) -> bytes:
    """Older TEI takes its named characters from a DTD elsewhere. They are the ISO names that HTML has too."""
    doctype = _DOCTYPE.search(data, 0, 200_000)
    own = {found[1]: found[0] for found in _OWN_ENTITY.finditer(doctype[1] or b"")} if doctype else {}
    if doctype:
        lines = b"\n" * doctype[0].count(b"\n")  # so that a message names the right line
        data = b"%b<!DOCTYPE TEI [%b]>%b%b" % (
            data[: doctype.start()],
            b"".join(own.values()),
            lines,
            data[doctype.end() :],
        )

    def by_number(entity: re.Match) -> bytes:
        characters = None if entity[1] in own else html.entities.html5.get(entity[1].decode() + ";")
        return (
            entity[0]
            if characters is None
            else b"".join(b"&#%d;" % ord(character) for character in characters)
        )

    return _ENTITY.sub(by_number, data)


def parse_xml(data: bytes, name: str) -> Any:
    options = {"load_dtd": False, "collect_ids": False, "remove_comments": True, "remove_pis": True}
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, **options)
    try:
        return etree.fromstring(_without_dtd(data) if b"<!DOCTYPE" in data[:2000] else data, parser)
    except etree.XMLSyntaxError as error:
        raise ValueError(
            f"{name!r} is malformed XML, or uses an entity from another file: {error.msg}. Mend it in an XML editor."
        ) from None


def remove(element: Any, instead: str = "") -> None:
    """Take an element out of its parent's text, and keep what follows it."""
    tail = element.tail
    element.clear()
    element.tag = "removed"
    element.text = instead
    element.tail = tail
