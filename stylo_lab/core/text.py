"""One text, with what has been found in it: its words, its divisions, and the spelling that it had before."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from .characters import to_code_points
from .tokens import TokenIds, Tokens, encode_spans, join_with_spans
from .words import find_run_edges, mask_words


@dataclass(frozen=True, eq=False, slots=True)
class Sketch:
    """What copies are recognized by: a hash of all the words, and of some of their runs. See sketches.py."""

    digest: bytes
    n_words: int
    shingles: np.ndarray


class Division(NamedTuple):
    """An act, a chapter or the like, from the character `start`. `numbers` are its own and those around it, by kind."""

    start: int
    kind: str
    depth: int
    title: str
    numbers: dict[str, int]


@dataclass(frozen=True, eq=False, slots=True)
class Original:
    """The `text` that another was respelled from by `respell`.

    From each of `places` in the new text on, the original is so many characters ahead as `shifts` says.
    """

    text: "Text"
    respell: Callable[[str], str]
    places: np.ndarray
    shifts: np.ndarray

    def to_old_place(self, new_place: Any) -> Any:
        changes_before = self.places.searchsorted(new_place, "right")
        return new_place + np.append(0, self.shifts)[changes_before]

    def to_new_place(self, old_place: Any) -> Any:
        changes_before = (self.places + self.shifts).searchsorted(old_place, "right")
        return old_place - np.append(0, self.shifts)[changes_before]

    def move_divisions(self, divisions: Sequence[Division]) -> tuple[Division, ...]:
        """Give the original's divisions their places in the new text."""
        starts = self.to_new_place(np.array([division.start for division in divisions], int))
        return tuple(division._replace(start=start) for division, start in zip(divisions, starts.tolist()))

    def cut(self, start: int, end: int) -> "Original":
        """Return the original of a stretch of the new text."""
        first, last = self.places.searchsorted([start, end], "right")
        shift_at_start = int(self.shifts[first - 1]) if first else 0
        shift_at_end = int(self.shifts[last - 1]) if last else 0
        text = self.text.cut(start + shift_at_start, end + shift_at_end, at_words=False)
        places = self.places[first:last] - start
        return Original(text, self.respell, places, self.shifts[first:last] - shift_at_start)


@dataclass(eq=False, slots=True)
class Text:
    """`source` is the text, or reads it from disk. `annotations` holds tags by unit, "pos" or "lemma".

    `splits` keeps the tokens that have been found, unless the text is on disk.
    """

    source: str | Callable[[], str]
    annotations: dict[str, Tokens] = field(default_factory=dict)
    splits: dict[str, Any] = field(default_factory=dict)
    original: Original | None = None
    sketch: Sketch | None = None
    divisions: tuple[Division, ...] = ()

    def read(self) -> str:
        return self.source if isinstance(self.source, str) else self.source()

    @property
    def size(self) -> int:
        """The number of characters."""
        return len(self.source) if isinstance(self.source, str) else getattr(self.source, "size", 0)

    def remember(self, kind: str, tokens: TokenIds) -> None:
        if isinstance(self.source, str):
            self.splits[kind] = tokens

    def load(self) -> "Text":
        """Return the text in memory, for a stage that needs both its characters and its tokens."""
        if isinstance(self.source, str):
            return self
        original = self.original
        if original is not None:
            original = replace(original, text=original.text.load())
        return replace(self, source=self.source(), splits={}, original=original)

    def find_as_printed(self, places: np.ndarray) -> tuple[str, np.ndarray]:
        """Return the text before any normalization, and where these places are in it."""
        if self.original is None:
            return self.read(), places
        return self.original.text.find_as_printed(self.original.to_old_place(places))

    def cut(self, start: int, end: int, *, at_words: bool) -> "Text":
        """Return a stretch of a loaded text. If it cuts no word in two, its words need no new split."""
        piece = Text(self.read()[start:end])
        piece.annotations = {unit: tokens.between(start, end) for unit, tokens in self.annotations.items()}
        piece.divisions = tuple(
            division._replace(start=division.start - int(start))
            for division in self.divisions
            if start <= division.start < end
        )
        if at_words:
            piece.remember("word", locate_words(self).between(start, end))
        if self.original is not None:
            piece.original = self.original.cut(start, end)
        return piece


def split_words(texts: Sequence[Text], joiners: str = "") -> list[TokenIds]:
    """Return the words of a batch of texts. `joiners` are the apostrophe or hyphen that a word may hold."""
    kind = f"word{joiners}"
    words_of = {text: text.splits[kind] for text in texts if kind in text.splits}
    new = [text for text in texts if text not in words_of]
    if new:
        joined, spans = join_with_spans([text.read() for text in new])
        points = to_code_points(joined)
        del joined  # the longest text sets the peak of memory
        edges = find_run_edges(mask_words(points, joiners)).astype(np.int32)
        words = encode_spans(points, edges)
        ends = edges.searchsorted([end for _, end in spans], "right") // 2
        for text, ids in zip(new, np.split(words.ids, ends)):
            words_of[text] = TokenIds(ids, words.vocabulary)
            text.remember(kind, words_of[text])
    return [words_of[text] for text in texts]


def locate_words(text: Text, joiners: str = "") -> Tokens:
    """Return a text's words with their places. Those take twice the memory of the words, so they wait till now."""
    (words,) = split_words([text], joiners)
    if isinstance(words, Tokens):
        return words
    edges = find_run_edges(mask_words(to_code_points(f"\n{text.read()}\n"), joiners))
    located = Tokens(words.ids, words.vocabulary, edges[::2].astype(np.int32) - 1)
    text.remember(f"word{joiners}", located)
    return located
