"""What a reader finds in a file."""

from dataclasses import dataclass, field
from typing import Any

from ..core.text import Tokens, strings
from ..core.words import clean


@dataclass
class Document:
    name: str
    text: str
    meta: dict[str, Any] = field(default_factory=dict)
    tags: list[tuple[int, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def annotations(self) -> dict[str, Tokens]:
        if not self.tags:
            return {}
        starts, labels = zip(*self.tags)
        return {"pos": Tokens.of(strings(labels), starts)}


class Writer:
    """Builds a text from fragments, and knows where its tagged tokens start."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.tags: list[tuple[int, str]] = []
        self.length = 0
        self.gap = ""  # white space that is owed before the next fragment

    def separate(self, gap: str) -> None:
        if self.gap != "\n":
            self.gap = gap

    def join(self) -> None:
        self.gap = ""

    def mark(self, tag: str) -> None:
        self.tags.append((self.length + (len(self.gap) if self.parts else 0), tag))

    def write(self, fragment: str | None) -> None:
        fragment = clean(fragment or "")
        if fragment[:1].isspace():
            self.separate(" ")
        if words := " ".join(fragment.split()):
            self.parts.append((self.gap if self.parts else "") + words)
            self.length += len(self.parts[-1])
            self.gap = " " if fragment[-1].isspace() else ""

    def document(self, name: str, meta: dict[str, Any] | None = None) -> Document:
        return Document(name, clean("".join(self.parts)), meta or {}, self.tags)
