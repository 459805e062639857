"""What a reader finds in a file.

A reader returns its text with marks in it, made of code points that Unicode keeps for internal use. The
text is tidied with the marks in place, so their positions are right whatever the tidying removes.
"""

import re
from dataclasses import dataclass, field
from typing import Any

from ..core.hyphens import TYPESET_BREAK, tidy
from ..core.text import Tokens, annotations_from

LINE, PARAGRAPH, JOIN, OPEN, CLOSE, FIELD = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3", "\ufdd4", "\ufdd6"
_MARK = re.compile(f"{OPEN}(.*?){CLOSE}", re.DOTALL)
_JOINS = re.compile(f"{JOIN}[ {TYPESET_BREAK}{JOIN}]*")
_MANY_BREAKS = re.compile("\n\n\n+")


@dataclass
class Document:
    """`name` is empty where the file's name serves. `notes` are remarks for the corpus check."""

    text: str
    name: str = ""
    meta: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    annotations: dict[str, Tokens] = field(default_factory=dict)


def token_mark(tag: str | None, lemma: str | None) -> str:
    """It stands before the token."""
    return f"{OPEN}{(tag or '').lstrip('#').replace(' ', '_')}{FIELD}{lemma or ''}{CLOSE}"


def laid_out(marked: str) -> str:
    """Markup's white space means one space at most; only LINE and PARAGRAPH end a line."""
    text = " ".join(marked.split())
    if JOIN in text:
        *starts, last = _JOINS.split(text)
        text = "".join(
            [*(start.rstrip(f" {TYPESET_BREAK}").rstrip("-¬\u2010\u2e17") for start in starts), last]
        )
    for mark, end in ((LINE, "\n"), (PARAGRAPH, "\n\n")):
        text = text.replace(mark, end)
    return _MANY_BREAKS.sub("\n\n", text.replace(" \n", "\n").replace("\n ", "\n")).strip()


def finish(document: Document) -> Document:
    """Tidy the text, and turn its marks into positions."""
    parts = _MARK.split(tidy(document.text))
    tokens, position = [], 0
    for before, mark in zip(parts[::2], parts[1::2]):
        position += len(before)
        tag, _, lemma = mark.partition(FIELD)
        tokens.append((position, tag, lemma))
    document.text, document.annotations = "".join(parts[::2]), annotations_from(tokens)
    return document
