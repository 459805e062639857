"""What a reader finds in a file.

A reader returns its text with marks in it, made of code points that Unicode keeps for internal use. The
text is tidied with the marks in place, so their positions are right whatever the tidying removes.
"""

import itertools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import regex

from ..core.divisions import tidy_with_headings
from ..core.headings import SECTION, Heading, find_headings, read_heading
from ..core.hyphens import TYPESET_BREAK, close_unspaced_lines
from ..core.tokens import Tokens, make_annotations
from .patterns import strip_patterns

LINE, PARAGRAPH, JOIN, OPEN, CLOSE, FIELD = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3", "\ufdd4", "\ufdd6"
_MARK = re.compile(f"{OPEN}(.*?){CLOSE}", re.DOTALL)
DIVISION = "\ufdda"  # on both sides of what a reader knows of a division
_JOINS = re.compile(f"{JOIN}[ {TYPESET_BREAK}{JOIN}]*")
_MANY_BREAKS = re.compile("\n\n\n+")


class NoText(ValueError):
    """The file is in order, but is something other than a text."""


@dataclass
class Document:
    """`name` is empty where the file's name serves. `notes` are remarks for the corpus check."""

    text: str
    name: str = ""
    meta: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    annotations: dict[str, Tokens] = field(default_factory=dict)
    headings: list[Heading] = field(default_factory=list)

    def cut(self, start: int, end: int) -> None:
        self.text = self.text[start:end]
        self.headings = [
            heading._replace(start=heading.start - start)
            for heading in self.headings
            if start <= heading.start < end
        ]


def token_mark(tag: str | None, lemma: str | None) -> str:
    """It stands before the token."""
    return f"{OPEN}{(tag or '').lstrip('#').replace(' ', '_')}{FIELD}{lemma or ''}{CLOSE}"


def laid_out(marked: str) -> str:
    """Markup's white space means one space at most; only LINE and PARAGRAPH end a line."""
    text = " ".join(close_unspaced_lines(marked, "\n").split())
    if JOIN in text:
        *starts, last = _JOINS.split(text)
        text = "".join(
            [*(start.rstrip(f" {TYPESET_BREAK}").rstrip("-¬\u2010\u2e17") for start in starts), last]
        )
    for mark, end in ((LINE, "\n"), (PARAGRAPH, "\n\n")):
        text = text.replace(mark, end)
    return _MANY_BREAKS.sub("\n\n", text.replace(" \n", "\n").replace("\n ", "\n")).strip()


def divided(text: str, read: Callable[[int, str], list[Heading]]) -> Document:
    """From a text that is laid out with its DIVISION marks. `read` takes a mark's place and its content."""
    first, *rest = text.split(DIVISION)
    parts = [first.rstrip()]
    size = len(parts[0])
    gap = first[size:]
    headings: list[Heading] = []
    waiting: list[str] = []
    for mark, after in itertools.zip_longest(rest[::2], rest[1::2], fillvalue=""):
        waiting.append(mark)
        gap += after[: len(after) - len(after.lstrip())]
        content = after.strip()
        if content:  # the white space around the marks becomes what it would have been without them
            line_ends = "\n" * min(gap.count("\n"), 2)
            gap = (line_ends or gap[:1]) if size else ""
            start = size + len(gap)
            for own_mark in waiting:
                headings += read(start, own_mark)
            parts += [gap, content]
            size = start + len(content)
            gap = after[len(after.rstrip()) :]
            waiting = []
    return Document("".join(parts), headings=headings)


def heading_mark(level: int, title: str) -> str:
    if not title.strip():
        return ""
    return f"{PARAGRAPH}{DIVISION}{level}{title.replace(DIVISION, '')}{DIVISION}"


def with_headings(marked: str) -> Document:
    """For a text with a `heading_mark` before each heading. A title right under "Chapter 1" opens nothing."""
    document = divided(laid_out(marked), lambda start, mark: read_heading(start, mark[1:], int(mark[0])))
    subtitles = {
        after
        for heading, after in itertools.pairwise(document.headings)
        if heading.kind != SECTION == after.kind and after.start - heading.start <= len(heading.title) + 4
    }
    document.headings = [heading for heading in document.headings if heading not in subtitles]
    return document


def finish(
    document: Document, pattern: regex.Pattern | None, strip: Sequence[regex.Pattern] = ()
) -> Document:
    """Tidy the text, and turn its marks into positions. The user's `pattern` replaces the file's own divisions."""
    text, headings = tidy_with_headings(document.text, document.headings)
    if strip:  # a running head may have stood inside a broken word
        text, headings = tidy_with_headings(*strip_patterns(text, headings, strip))
    parts = _MARK.split(text)
    tokens = []
    position = 0
    for before, mark in zip(parts[::2], parts[1::2]):
        position += len(before)
        tag, _, lemma = mark.partition(FIELD)
        tokens.append((position, tag, lemma))
    if tokens and headings:
        removed = np.cumsum([0, *(len(mark) + 2 for mark in parts[1::2])])
        places = np.array([start for start, _, _ in tokens]) + removed[:-1]
        headings = [
            heading._replace(start=heading.start - int(removed[places.searchsorted(heading.start)]))
            for heading in headings
        ]
    document.text = "".join(parts[::2])
    document.annotations = make_annotations(tokens)
    document.headings = headings if pattern is None else find_headings(document.text, pattern)
    return document
