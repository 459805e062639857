"""The main text of an ODT or RTF file, without headers, footnotes, comments and deleted text."""

import io
import re
import zipfile

from .decoding import mend_surrogates
from .document import Document
from .entries import open_package

_UNSEEN_IN_ODT = (
    "text:note",
    "office:annotation",
    "text:tracked-changes",
    "text:table-of-content",
    "text:ruby-text",
    "draw:frame",
)
# Deleted text, hidden text, and a link's address.
_UNSEEN_GROUP = re.compile(r"\{(?:\\[a-z]+-?\d*|\\\*|\s)*?\\(?:deleted|v|fldinst)\b")


def read_odt(data: bytes, shown: str) -> Document:
    import odfdo

    try:
        open_package(data, shown).close()
        body = odfdo.Document(io.BytesIO(data)).body
    except (zipfile.BadZipFile, KeyError, TypeError, SyntaxError):
        raise ValueError(f"{shown!r} is not an ODT document, or has a password. Save it again.") from None
    for element in body.get_elements(" | ".join(f".//{name}" for name in _UNSEEN_IN_ODT)):
        element.delete()
    for link in body.get_elements(".//text:a"):
        link.tag = "text:span"  # or its address would be read too
    paragraphs = body.get_elements(".//*[self::text:p or self::text:h][not(ancestor::text:p)]")
    return Document("\n\n".join(paragraph.inner_text for paragraph in paragraphs))


def read_rtf(data: bytes, shown: str) -> Document:
    from striprtf.striprtf import rtf_to_text

    if b"{\\rtf" not in data[:100]:
        raise ValueError(f"{shown!r} is not RTF, whatever its name says. Save it again as .docx.")
    source = data.decode("latin-1")  # the file itself is ASCII, and names its code page
    source = _UNSEEN_GROUP.sub(r"{\\*\\deleted", source)  # the star makes a reader pass over a group
    source = re.sub(r"\\column\b", r"\\par", source)
    try:
        return Document(mend_surrogates(rtf_to_text(source)))
    except (UnicodeError, LookupError, IndexError):
        raise ValueError(f"{shown!r} is damaged RTF. Save it again as .docx.") from None
