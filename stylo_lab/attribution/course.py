"""One text from its first word to its last: its divisions by word, and any stretches of it as texts."""

import itertools
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..core.corpus import Corpus
from ..core.counts import Counts
from ..core.divisions import find_divisions, format_division, select_main_sections
from ..core.headings import RANKS
from ..core.independence import get_works
from ..core.text import Text
from ..core.wording import quote_names
from ..features.joining import join, join_groups
from .tokens import word_starts

_QUOTED_WORDS = 8


class Mark(NamedTuple):
    """Where a division starts, in words. Level 0 is the largest kind."""

    position: int
    name: str
    level: int


def _levelled(marks: list[Mark]) -> list[Mark]:
    levels = sorted({mark.level for mark in marks})
    return [mark._replace(level=levels.index(mark.level)) for mark in marks]


class Running:
    """Running text can be cut at any word."""

    def __init__(self, corpus: Corpus) -> None:
        if get_works(corpus.meta).nunique() > 1:
            raise ValueError(
                f"These are {len(corpus)} texts: {quote_names(corpus.texts, 3)}. Pass one, as corpus.subset(name), "
                "or the pieces of one work."
            )
        self.data = join(corpus, "work") if len(corpus) > 1 else corpus
        self._text = next(iter(self.data.texts.records.values())).load()
        starts = word_starts(self._text)
        self.length, self._edges = len(starts), np.concatenate([[0], starts[1:], [self._text.size]])
        if not self.length:
            raise ValueError(f"No words in {quote_names(corpus.texts)}.")
        divisions = find_divisions(self._text)
        named = [
            (one.start, format_division(one.kind, one.numbers), RANKS[one.kind])
            for one in divisions
            if one.kind in RANKS
        ]
        named = named or [
            (one.start, one.title or str(n), 0) for n, one in enumerate(select_main_sections(divisions), 1)
        ]
        self.marks = _levelled(
            [Mark(int(starts.searchsorted(start)), name, level) for start, name, level in named]
        )

    def blocks(self, size: int) -> np.ndarray:
        """The edges of blocks of about that size, none of which runs across a division's start."""
        fixed = sorted({0, self.length, *(mark.position for mark in self.marks)})
        inner = (
            np.linspace(a, b, max(1, round((b - a) / size)), endpoint=False)
            for a, b in itertools.pairwise(fixed)
        )
        return np.append(np.concatenate(list(inner)).astype(int), self.length)

    def windows(self, size: int, step: int) -> tuple[np.ndarray, np.ndarray]:
        starts = np.arange(0, self.length - size + 1, step)
        return starts, starts + size

    def stretches(self, starts: np.ndarray, ends: np.ndarray) -> Corpus:
        content = self._text.read()
        texts = {
            str(n): Text(content[a:b]) for n, (a, b) in enumerate(zip(self._edges[starts], self._edges[ends]))
        }
        return self.data.derive(texts, pd.DataFrame({"author": None, "source": ""}, list(texts)))

    def words_from(self, position: int) -> str:
        """As the file spells them."""
        span = self._edges[[position, min(position + _QUOTED_WORDS, self.length)]]
        content, (start, end) = self._text.find_as_printed(span)
        return " ".join(content[start:end].split())


class Sampled:
    """The counts of consecutive samples can be cut only between two of them."""

    def __init__(self, counts: Counts) -> None:
        self.data, self._edges = counts, np.append(0, counts.lengths.cumsum())
        self.length, meta, marks = int(self._edges[-1]), counts.meta, []
        kinds = [kind for kind in RANKS if kind in meta and pd.api.types.is_numeric_dtype(meta[kind])]
        before: dict[str, int] = {}
        for position, row in zip(self._edges.tolist(), meta[kinds].to_dict("records")):
            numbers = {kind: int(number) for kind, number in row.items() if pd.notna(number)}
            for depth, kind in enumerate(numbers, 1):
                if (own := dict(list(numbers.items())[:depth])).items() - before.items():
                    marks.append(Mark(position, format_division(kind, own), RANKS[kind]))
            before = numbers
        if not marks and "source" in meta and meta["source"].nunique() > 1:
            firsts = np.flatnonzero(meta["source"] != meta["source"].shift())
            marks = [Mark(int(self._edges[row]), str(meta["source"].iloc[row]), 0) for row in firsts]
        self.marks = _levelled(marks)

    def blocks(self, size: int) -> np.ndarray:
        return self._edges

    def windows(self, size: int, step: int) -> tuple[np.ndarray, np.ndarray]:
        piece = np.median(np.diff(self._edges))
        rows = min(max(1, round(size / piece)), len(self.data))
        firsts = np.arange(0, len(self.data) - rows + 1, max(1, round(step / piece)))
        return self._edges[firsts], self._edges[firsts + rows]

    def stretches(self, starts: np.ndarray, ends: np.ndarray) -> Counts:
        """Each takes the samples whose middle it holds, and one at least."""
        middles = (self._edges[:-1] + self._edges[1:]) / 2
        firsts = np.minimum(middles.searchsorted(starts), len(middles) - 1)
        lasts = np.maximum(middles.searchsorted(ends), firsts + 1)
        return join_groups(
            self.data, {str(n): list(range(a, b)) for n, (a, b) in enumerate(zip(firsts, lasts))}
        )

    def words_from(self, position: int) -> str:
        return ""


Course = Running | Sampled


def course_of(text: Corpus | Counts) -> Course:
    if not isinstance(text, Corpus | Counts):
        raise TypeError(
            f"Pass a corpus of one text, or the name of a questioned text, not {type(text).__name__}."
        )
    return Sampled(text) if isinstance(text, Counts) else Running(text)
