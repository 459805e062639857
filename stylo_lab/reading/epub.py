"""An EPUB: its pages in the order of its spine, without its title page, contents and colophon."""

import posixpath
import zipfile
from typing import Any
from urllib.parse import unquote

from ..core.authors import JOINED_BY
from .document import PARAGRAPH, Document, heading_mark, with_headings
from .entries import open_package, unpack
from .webpages import mark_up_html
from .xml_parsing import parse_xml

_ENCRYPTION = "META-INF/encryption.xml"
# As EPUB 2's guide names them.
_AROUND_THE_TEXT = ("cover", "title-page", "toc", "colophon", "copyright-page", "loi")
_LONGEST_AROUND = 12_000  # bytes; a longer page holds a part of the text too


def _list_spine(archive: zipfile.ZipFile, package: Any, folder: str) -> list[str]:
    def locate(element: Any) -> str:
        return posixpath.normpath(posixpath.join(folder, unquote(element.get("href", ""))))

    items = {item.get("id"): item for item in package.iter("{*}item")}
    # A reference with a # points into a page, which may hold text besides.
    around = {
        locate(reference)
        for reference in package.iter("{*}reference")
        if reference.get("type") in _AROUND_THE_TEXT
    }
    around -= {member.filename for member in archive.infolist() if member.file_size >= _LONGEST_AROUND}
    pages = []
    for entry in package.iter("{*}itemref"):
        item = items[entry.get("idref")]
        is_text = "html" in item.get("media-type", "html") and "nav" not in item.get("properties", "").split()
        if is_text and entry.get("linear") != "no" and locate(item) not in around:
            pages.append(locate(item))
    return list(dict.fromkeys(pages))


def _read_pages(archive: zipfile.ZipFile, shown: str, keep_gutenberg: bool) -> tuple[list[str], Any]:
    container = parse_xml(unpack(archive, "META-INF/container.xml"), shown)
    path = next(container.iter("{*}rootfile")).get("full-path")
    package = parse_xml(unpack(archive, path), shown)
    spine = _list_spine(archive, package, posixpath.dirname(path))
    if _ENCRYPTION in archive.namelist():
        locked = parse_xml(unpack(archive, _ENCRYPTION), shown).iter("{*}CipherReference")
        if {unquote(reference.get("URI", "")) for reference in locked} & set(spine):
            raise ValueError(
                f"{shown!r} is copy-protected (DRM), so its text cannot be read. Find an edition that is not."
            )
    pages = [
        mark_up_html(unpack(archive, page), "utf-8", shown, keep_gutenberg=keep_gutenberg) for page in spine
    ]
    return pages, package


def _list_authors(package: Any) -> list[str]:
    """A creator may be a translator or an illustrator too. EPUB 2 says so in an attribute, and EPUB 3 in an element."""
    roles = {role.get("refines"): role.text for role in package.iterfind(".//{*}meta[@property='role']")}
    authors = []
    for creator in package.iter("{*}creator"):
        role = (
            creator.get("{http://www.idpf.org/2007/opf}role") or roles.get(f"#{creator.get('id')}") or "aut"
        )
        if role.strip() == "aut" and (creator.text or "").strip():
            authors.append(creator.text.strip())
    return authors


def read_epub(data: bytes, shown: str, *, keep_gutenberg: bool) -> Document:
    try:
        with open_package(data, shown) as archive:
            pages, package = _read_pages(archive, shown, keep_gutenberg)
    except (zipfile.BadZipFile, KeyError, StopIteration):
        raise ValueError(
            f"{shown!r} is not an EPUB, or a part of it is missing. Download it again."
        ) from None
    document = with_headings(PARAGRAPH.join(pages))
    if not document.headings:  # then its pages are its chapters
        document = with_headings(
            "".join(heading_mark(1, str(number)) + page for number, page in enumerate(pages, 1))
        )
    fields = {
        "title": package.findtext(".//{*}title", "").strip(),
        "creator": JOINED_BY.join(_list_authors(package)),
    }
    document.meta |= {field: value for field, value in fields.items() if value}
    return document
