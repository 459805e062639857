"""Running text from HTML and .docx, and safe XML parsing."""

import io
import zipfile
from typing import Any

from lxml import etree

from .document import Document, Writer
from .entries import unpack

_HTML_SKIPPED = {"head", "script", "style", "noscript", "template", "nav", "svg", "rt", "rp"}
_HTML_INLINE = set(
    "a abbr b bdi bdo big cite code data del dfn em font i ins kbd mark nobr q ruby s samp small span "  # noqa: SIM905
    "strike strong sub sup time tt u var wbr".split()
)
_WORD_SKIPPED = {"del", "moveFrom", "Fallback", "pPr"}


def local_name(element: Any) -> str:
    """The tag without its namespace; empty for comments and processing instructions."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def parse_xml(data: bytes, name: str) -> Any:
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, load_dtd=False, collect_ids=False)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise ValueError(
            f"{name!r} is malformed XML, or uses an entity from another file: {error.msg}. Mend it in an XML editor."
        ) from None


def read_html(text: str, name: str, shown: str) -> Document:
    writer = Writer()

    def walk(element: Any) -> None:
        tag = local_name(element)
        if tag and tag not in _HTML_SKIPPED and element.get("hidden") is None:
            _break_unless(tag in _HTML_INLINE, writer)
            for number, line in enumerate(
                (element.text or "").split("\n") if tag == "pre" else [element.text]
            ):
                _break_unless(number == 0, writer)
                writer.write(line)
            for child in element:
                walk(child)
            _break_unless(tag in _HTML_INLINE, writer)
        writer.write(element.tail)

    parser = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True)
    root = etree.fromstring(text.encode(), parser) if text.strip() else None
    try:
        if root is not None:
            walk(root)
    except RecursionError:
        raise ValueError(f"{shown!r} has too many unclosed tags. Save it as plain text.") from None
    return writer.document(name)


def _break_unless(inline: bool, writer: Writer) -> None:
    if not inline:
        writer.separate("\n")


def read_docx(data: bytes, name: str, shown: str) -> Document:
    """The main text with tracked changes accepted; no headers, footnotes or comments."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            root = parse_xml(unpack(archive, "word/document.xml"), shown)
    except (zipfile.BadZipFile, KeyError):
        raise ValueError(
            f"{shown!r} is not a Word document, or has a password. Save it again as .docx."
        ) from None
    writer = Writer()

    def walk(element: Any) -> None:
        tag = local_name(element)
        if tag in _WORD_SKIPPED:
            return
        _break_unless(tag not in ("p", "br", "cr"), writer)
        writer.write({"t": element.text, "tab": " ", "noBreakHyphen": "-"}.get(tag))
        for child in element:
            walk(child)
        _break_unless(tag != "p", writer)

    walk(root)
    return writer.document(name)
