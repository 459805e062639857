"""One text, and its tokens as an array of integers. Every later stage slices and sums that array."""

import itertools
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from .words import in_word, narrow_points, runs

BATCH_CHARACTERS = 1_000_000  # short texts are split together; a batch this size stays in the cache
Source = str | Callable[[], str]


def strings(values: Iterable[str]) -> pa.Array:
    return pa.array(values, pa.large_string())


@dataclass(frozen=True, eq=False, slots=True)
class Tokens:
    """`ids` number the tokens in `vocabulary`, which several texts may share. `starts` are their places."""

    ids: np.ndarray
    vocabulary: pa.Array
    starts: np.ndarray

    def __len__(self) -> int:
        return len(self.ids)

    @classmethod
    def of(cls, tokens: pa.Array, starts: Any, step: int = 1) -> "Tokens":
        """Number the strings. With a step, those in between must be missing."""
        coded = tokens.dictionary_encode()
        numbers = np.frombuffer(coded.indices.buffers()[1] or b"", np.int32, len(coded))
        ids = numbers[::step].astype(np.min_scalar_type(len(coded.dictionary)))
        return cls(ids, coded.dictionary, np.asarray(starts, np.int32))

    @classmethod
    def at(cls, text: str, edges: np.ndarray) -> "Tokens":
        """The stretches of a text that start and end, in turn, at `edges`, without a Python object for each."""
        data = text.encode("utf-8", "replace")
        offsets = edges if len(edges) else np.zeros(1, np.int64)
        if len(data) > len(text):  # a character beyond ASCII takes several bytes
            offsets = np.flatnonzero(np.frombuffer(data + b" ", np.int8) >= -64).take(offsets)
        every_other = bytes([0b01010101]) * (len(offsets) // 8 + 1)  # what lies between tokens is "missing"
        buffers = [pa.py_buffer(part) for part in (every_other, offsets, data)]
        return cls.of(pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers), edges[::2], 2)

    def between(self, start: int, end: int) -> "Tokens":
        """The tokens that start in a stretch, with their places counted from its start."""
        first, last = self.starts.searchsorted(np.array([start, end], self.starts.dtype))
        return Tokens(self.ids[first:last].copy(), self.vocabulary, self.starts[first:last] - int(start))

    def spelled(self) -> list[str]:
        return self.vocabulary.take(self.ids).to_pylist()


def annotations_from(tokens: Sequence[tuple[int, str, str]]) -> dict[str, Tokens]:
    """From each token's place, tag and lemma. Like words, lemmas leave out punctuation and numbers."""
    tags = [(start, tag) for start, tag, _ in tokens if tag]
    lemmas = [(start, lemma) for start, _, lemma in tokens if any(map(str.isalpha, lemma))]
    return {
        unit: Tokens.of(strings([label for _, label in found]), [start for start, _ in found])
        for unit, found in (("pos", tags), ("lemma", lemmas))
        if found
    }


def on_one_vocabulary(parts: Sequence[Tokens]) -> tuple[np.ndarray, pa.Array]:
    """The ids of several texts, end to end. A word may stand in the vocabulary more than once."""
    vocabularies = {id(part.vocabulary): part.vocabulary for part in parts}
    ids = np.concatenate([part.ids for part in parts], dtype=np.int32)
    if len(vocabularies) == 1:
        return ids, parts[0].vocabulary
    first = dict(zip(vocabularies, itertools.accumulate(map(len, vocabularies.values()), initial=0)))
    ids += np.repeat([first[id(part.vocabulary)] for part in parts], [len(part) for part in parts])
    return ids, pa.concat_arrays(list(vocabularies.values()))


@dataclass(frozen=True, eq=False, slots=True)
class Sketch:
    """What copies are recognized by: a hash of all the `words`, and of some of their runs. See copies.py."""

    whole: bytes
    words: int
    runs: np.ndarray


class Division(NamedTuple):
    """An act, a chapter or the like, from the character `start`. `numbers` are its own and those around it, by kind."""

    start: int
    kind: str
    depth: int
    title: str
    numbers: dict[str, int]


@dataclass(frozen=True, eq=False, slots=True)
class Original:
    """The `text` that another was respelled from by `respell`. From each of `places` on, it is `shifts` ahead."""

    text: "Text"
    respell: Callable[[str], str]
    places: np.ndarray
    shifts: np.ndarray

    def place(self, position: Any) -> Any:
        return position + np.append(0, self.shifts)[self.places.searchsorted(position, "right")]

    def new_place(self, position: Any) -> Any:
        """The reverse of `place`."""
        return (
            position - np.append(0, self.shifts)[(self.places + self.shifts).searchsorted(position, "right")]
        )

    def forward(self, divisions: Sequence[Division]) -> Iterator[Division]:
        places = self.new_place(np.array([one.start for one in divisions], int)).tolist()
        return (one._replace(start=place) for one, place in zip(divisions, places))

    def piece(self, start: int, end: int) -> "Original":
        first, last = self.places.searchsorted([start, end], "right")
        before, after = (int(self.shifts[at - 1]) if at else 0 for at in (first, last))
        text = self.text.piece(start + before, end + after, at_words=False)
        return Original(text, self.respell, self.places[first:last] - start, self.shifts[first:last] - before)


@dataclass(eq=False, slots=True)
class Text:
    """`source` is the text, or reads it from disk. `annotations` holds tags by unit, "pos" or "lemma".

    `splits` keeps the tokens that have been found, unless the text is on disk.
    """

    source: Source
    annotations: dict[str, Tokens] = field(default_factory=dict)
    splits: dict[str, Tokens] = field(default_factory=dict)
    original: Original | None = None
    sketch: Sketch | None = None
    divisions: tuple[Division, ...] = ()

    def read(self) -> str:
        return self.source if isinstance(self.source, str) else self.source()

    @property
    def size(self) -> int:
        return len(self.source) if isinstance(self.source, str) else getattr(self.source, "size", 0)

    def keep(self, kind: str, tokens: Tokens) -> Tokens:
        if isinstance(self.source, str):
            self.splits[kind] = tokens
        return tokens

    def held(self) -> "Text":
        """The text in memory, for a stage that needs both its characters and its tokens."""
        if isinstance(self.source, str):
            return self
        original = self.original and replace(self.original, text=self.original.text.held())
        return replace(self, source=self.source(), splits={}, original=original)

    def piece(self, start: int, end: int, *, at_words: bool) -> "Text":
        """A stretch of a text that is held. If it cuts no word in two, its words need no new split."""
        splits = {"word": words_of([self])[0].between(start, end)} if at_words else {}
        annotations = {unit: tokens.between(start, end) for unit, tokens in self.annotations.items()}
        first, last = (bisect_left(self.divisions, at, key=lambda one: one.start) for at in (start, end))
        divisions = tuple(one._replace(start=one.start - int(start)) for one in self.divisions[first:last])
        original = self.original and self.original.piece(start, end)
        return Text(self.read()[start:end], annotations, splits, original, divisions=divisions)


def side_by_side(texts: Sequence[str]) -> tuple[str, list[tuple[int, int]]]:
    """The texts in one string, with a line end before and after each, and where each stands in it."""
    starts = itertools.accumulate((len(text) + 1 for text in texts), initial=1)
    return "\n".join(["", *texts, ""]), [(start, start + len(text)) for start, text in zip(starts, texts)]


def words_of(texts: Sequence[Text], joiners: str = "") -> list[Tokens]:
    """The words of a batch of texts. `joiners` are the apostrophe or hyphen that a word may hold."""
    kind = f"word{joiners}"
    found = {text: text.splits[kind] for text in texts if kind in text.splits}
    if new := [text for text in texts if text not in found]:
        joined, stretches = side_by_side([text.read() for text in new])
        words = Tokens.at(joined, runs(in_word(narrow_points(joined), joiners)))
        found |= {text: text.keep(kind, words.between(*stretch)) for text, stretch in zip(new, stretches)}
    return [found[text] for text in texts]


def batches(items: Iterable[Any], size: Callable[[Any], int] = lambda text: text.size) -> Iterator[list[Any]]:
    """Runs of texts of about equal size, up to about BATCH_CHARACTERS. A longer text is a batch of its own."""
    items = list(items)
    sizes = list(map(size, items))
    # An even number keeps two cores busy to the end.
    most = (
        sum(sizes) / (2 * -(-sum(sizes) // (2 * BATCH_CHARACTERS)))
        if sum(sizes) > BATCH_CHARACTERS / 4
        else np.inf
    )
    middles = (np.cumsum(sizes) - np.divide(sizes, 2)) // most
    firsts = np.flatnonzero(np.diff(middles, prepend=-1)).tolist()
    return (items[first:last] for first, last in itertools.pairwise([*firsts, len(items)]))
