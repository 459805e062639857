"""The main text of a .docx, with tracked changes accepted; no headers, footnotes, comments or hidden text.

python-docx leaves out insertions and text boxes, and Mammoth keeps hidden text, so the parts are read here.
"""

import io
import posixpath
import re
import zipfile
from typing import Any

from .document import DIVISION, LINE, PARAGRAPH, Document, heading_mark, with_headings
from .entries import unpack
from .xml_parsing import local_name, parse_xml

_SKIPPED = {"del", "moveFrom", "Fallback", "pPr", "rPr", "rt"}
_STANDS_FOR = {"tab": " ", "ptab": " ", "noBreakHyphen": "-", "br": LINE, "cr": LINE, "p": PARAGRAPH}


def _related(archive: zipfile.ZipFile, part: str, kind: str, shown: str) -> str | None:
    folder, name = posixpath.split(part)
    listed = posixpath.join(folder, "_rels", f"{name}.rels")
    if listed not in archive.namelist():
        return None
    targets = [
        relation.get("Target", "")
        for relation in parse_xml(unpack(archive, listed), shown)
        if relation.get("Type", "").endswith(kind)
    ]
    return posixpath.normpath(posixpath.join("/", folder, targets[0])).lstrip("/") if targets else None


def _value(element: Any, name: str = "val") -> str | None:
    found = (
        [] if element is None else [value for key, value in element.items() if key.rpartition("}")[2] == name]
    )
    return found[0] if found else None


def _vanishes(holder: Any) -> bool | None:
    vanish = holder.find("{*}rPr/{*}vanish")
    return None if vanish is None else _value(vanish) not in ("0", "false", "off")


def _outline_level(holder: Any) -> int | None:
    """From 1 for a heading. Word calls its styles "heading 1" in the file, whatever language it shows."""
    named = re.fullmatch(r"heading ([1-9])", (_value(holder.find("{*}name")) or "").lower())
    level = _value(holder.find("{*}pPr/{*}outlineLvl")) or ""
    return int(level) + 1 if re.fullmatch("[0-8]", level) else int(named[1]) if named else None


def read_docx(data: bytes, shown: str) -> Document:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            main = _related(archive, "", "/officeDocument", shown) or "word/document.xml"
            root, styles = parse_xml(unpack(archive, main), shown), _related(archive, main, "/styles", shown)
            defined = (
                list(parse_xml(unpack(archive, styles), shown).iter("{*}style"))
                if styles in archive.namelist()
                else []
            )
    except (zipfile.BadZipFile, KeyError):
        raise ValueError(
            f"{shown!r} is not a Word document, or has a password. Save it again as .docx."
        ) from None
    hidden_styles = {_value(style, "styleId") for style in defined if _vanishes(style)}
    levels = {_value(style, "styleId"): _outline_level(style) for style in defined}
    parts: list[str] = []

    def walk(element: Any, hidden: bool) -> None:
        tag = local_name(element)
        if hidden_styles and tag in ("p", "r"):
            style = _value(element.find("{*}pPr/{*}pStyle" if tag == "p" else "{*}rPr/{*}rStyle"))
            hidden = hidden or (style is not None and style in hidden_styles)
        if tag in _SKIPPED or (tag == "r" and (hidden if (own := _vanishes(element)) is None else own)):
            return
        first = len(parts)
        parts.append((element.text or "").replace(DIVISION, "") if tag == "t" else _STANDS_FOR.get(tag, ""))
        for child in element:
            walk(child, hidden)
        if tag == "p" and (
            level := _outline_level(element) or levels.get(_value(element.find("{*}pPr/{*}pStyle")))
        ):
            parts[first] += heading_mark(
                level, re.sub(f"[{LINE}{PARAGRAPH}]", " ", "".join(parts[first:])[:200])
            )
        parts.append(PARAGRAPH * (tag == "p"))

    walk(root, False)
    return with_headings("".join(parts))
