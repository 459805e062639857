"""Tokens as an array of integers. Every later stage slices and sums that array."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .characters import ENCODINGS, POOL

Span = tuple[int, int]  # a start and an end


@dataclass(frozen=True, eq=False, slots=True)
class TokenIds:
    """`ids` are the tokens in their order, as numbers into `vocabulary`, which several texts may share."""

    ids: np.ndarray
    vocabulary: pa.Array

    def __len__(self) -> int:
        return len(self.ids)

    def spell(self) -> list[str]:
        return self.vocabulary.take(self.ids).to_pylist()


@dataclass(frozen=True, eq=False, slots=True)
class Tokens(TokenIds):
    """The same, with the place in the text where each token starts."""

    starts: np.ndarray

    @classmethod
    def from_strings(cls, tokens: Iterable[str], starts: Any) -> "Tokens":
        coded = to_arrow(tokens).dictionary_encode()
        return cls(coded.indices.to_numpy(), coded.dictionary, np.asarray(starts, np.int32))

    def between(self, start: int, end: int) -> "Tokens":
        """Return the tokens that start in a stretch, with their places counted from its start."""
        first, last = self.starts.searchsorted(np.array([start, end], self.starts.dtype))
        return Tokens(self.ids[first:last].copy(), self.vocabulary, self.starts[first:last] - int(start))


def to_arrow(strings: Iterable[str]) -> pa.Array:
    return pa.array(strings, pa.large_string())


def get_bytes(strings: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Return the strings' bytes end to end, and the offset of each string and of the end."""
    _, offset_buffer, data = strings.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64)[strings.offset : strings.offset + len(strings) + 1]
    return np.frombuffer(data, np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]


def cut_string(text: str, offsets: np.ndarray) -> pa.Array:
    """Cut a text at the given characters, from 0 to its length, without a Python object for each part."""
    data = text.encode()
    if len(data) > len(text):  # a character beyond ASCII takes several bytes
        starts_character = np.frombuffer(data + b" ", np.int8) >= -64
        offsets = np.flatnonzero(starts_character).take(offsets)
    return pa.LargeStringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(data))


def encode_spans(points: np.ndarray, edges: np.ndarray) -> TokenIds:
    """Number the stretches of a text that start and end, in turn, at `edges`.

    Arrow hashes them where they lie. It sees what is between two tokens as a missing value.
    """
    if points.nbytes >= 2**31:
        raise ValueError(f"A text of {len(points):,} characters is too long. Cut it into several files.")
    if not len(edges):
        return TokenIds(np.zeros(0, np.uint8), to_arrow([]))
    is_token = bytes([0b01010101]) * (len(edges) // 8 + 1)
    byte_edges = np.multiply(edges, points.itemsize, dtype=np.int32, casting="unsafe")
    buffers = [pa.py_buffer(part) for part in (is_token, byte_edges, points)]
    stretches = pa.Array.from_buffers(pa.binary(), len(edges) - 1, buffers)
    coded = pc.dictionary_encode(stretches, memory_pool=POOL)
    numbers = np.frombuffer(coded.indices.buffers()[1], np.int32, len(coded))
    data, offsets = get_bytes(coded.dictionary.cast(pa.large_binary()))
    vocabulary = cut_string(data.tobytes().decode(ENCODINGS[points.itemsize]), offsets // points.itemsize)
    return TokenIds(numbers[::2].astype(np.min_scalar_type(len(vocabulary))), vocabulary)


def join_with_spans(texts: Sequence[str]) -> tuple[str, list[Span]]:
    """Put texts into one string, with a line end before and after each. Returns it, and where each stands."""
    starts = itertools.accumulate((len(text) + 1 for text in texts), initial=1)
    spans = [(start, start + len(text)) for start, text in zip(starts, texts)]
    return "\n".join(["", *texts, ""]), spans


def concatenate_tokens(parts: Sequence[TokenIds]) -> tuple[np.ndarray, pa.Array]:
    """Return the ids of several texts end to end, and their vocabulary, in which a word may stand twice."""
    ids = np.concatenate([part.ids for part in parts], dtype=np.int32)
    vocabularies = {id(part.vocabulary): part.vocabulary for part in parts}
    if len(vocabularies) == 1:
        return ids, parts[0].vocabulary
    offsets = itertools.accumulate(map(len, vocabularies.values()), initial=0)
    offset_of = dict(zip(vocabularies, offsets))
    ids += np.repeat([offset_of[id(part.vocabulary)] for part in parts], [len(part) for part in parts])
    return ids, pa.concat_arrays(list(vocabularies.values()))


def make_annotations(tokens: Sequence[tuple[int, str, str]]) -> dict[str, Tokens]:
    """Collect the "pos" and "lemma" tokens from each token's place, tag and lemma."""
    tags = [(start, tag) for start, tag, _ in tokens if tag]
    # Like words, lemmas leave out punctuation and numbers.
    lemmas = [(start, lemma) for start, _, lemma in tokens if any(map(str.isalpha, lemma))]
    annotations = {}
    for unit, found in (("pos", tags), ("lemma", lemmas)):
        if found:
            starts, labels = zip(*found)
            annotations[unit] = Tokens.from_strings(labels, starts)
    return annotations
