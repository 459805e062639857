"""One text from its first word to its last: its divisions by word, and any stretches of it as texts."""

import itertools
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...core.corpus import Corpus
from ...core.counts import Counts, Texts
from ...core.divisions import find_divisions, format_division, select_main_sections
from ...core.headings import RANKS
from ...core.independence import get_works
from ...core.text import Text
from ...core.wording import quote_names
from ...features.joining import join, join_groups
from ..representation.tokens import locate_word_starts


class Mark(NamedTuple):
    """Where a division starts, in words. Level 0 is the largest kind."""

    position: int
    name: str
    level: int


def _renumber_levels(marks: list[Mark]) -> list[Mark]:
    levels = sorted({mark.level for mark in marks})
    return [mark._replace(level=levels.index(mark.level)) for mark in marks]


def _mark_divisions(text: Text, word_starts: np.ndarray) -> list[Mark]:
    """Mark the acts, chapters and the like; or else the main sections."""
    divisions = find_divisions(text)
    found = [
        (start, format_division(kind, numbers), RANKS[kind])
        for start, kind, _, _, numbers in divisions
        if kind in RANKS
    ]
    if not found:
        sections = enumerate(select_main_sections(divisions), 1)
        found = [(section.start, section.title or f"{number}", 0) for number, section in sections]
    return _renumber_levels(
        [Mark(int(word_starts.searchsorted(start)), name, level) for start, name, level in found]
    )


class RunningText:
    """Running text can be cut at any word."""

    def __init__(self, corpus: Corpus) -> None:
        if get_works(corpus.meta).nunique() > 1:
            raise ValueError(
                f"These are {len(corpus)} texts: {quote_names(corpus.texts, 3)}. Pass one, as corpus.subset(name), "
                "or the pieces of one work."
            )
        self.data = join(corpus, "work") if len(corpus) > 1 else corpus
        self._text = next(iter(self.data.texts.records.values())).load()
        word_starts = locate_word_starts(self._text)
        self.length = word_starts.size
        if not self.length:
            raise ValueError(f"No words in {quote_names(corpus.texts)}.")
        self._edges = np.concatenate([[0], word_starts[1:], [self._text.size]])
        self.marks = _mark_divisions(self._text, word_starts)

    def make_blocks(self, size: int) -> np.ndarray:
        """Return the edges of blocks of about that size, none of which runs across a division's start."""
        fixed = sorted({0, self.length, *(mark.position for mark in self.marks)})
        starts = []
        for start, end in itertools.pairwise(fixed):
            starts.append(np.linspace(start, end, max(1, round((end - start) / size)), endpoint=False))
        return np.append(np.concatenate(starts).astype(int), self.length)

    def cut(self, starts: np.ndarray, ends: np.ndarray) -> Corpus:
        """Make a text of each stretch."""
        text = Text(self._text.read(), original=self._text.original)
        spans = zip(self._edges[starts], self._edges[ends])
        records = {
            str(number): text.cut(start, end, at_words=False) for number, (start, end) in enumerate(spans)
        }
        return self.data.derive(records, pd.DataFrame({"author": None}, list(records)))

    def quote(self, starts: np.ndarray, ends: np.ndarray) -> list[str]:
        """Return stretches as the file spells them."""
        spans = self._edges[np.column_stack([starts, np.minimum(ends, self.length)])]
        printed, places = self._text.find_as_printed(spans)
        return [printed[start:end] for start, end in places.tolist()]


class ConsecutiveSamples:
    """The counts of consecutive samples can be cut only between two of them."""

    def __init__(self, counts: Counts) -> None:
        self.data = counts
        self._edges = np.append(0, counts.lengths.cumsum())
        self.length = int(self._edges[-1])
        self.marks = _renumber_levels(self._mark_numbered_divisions() or self._mark_sources())

    def _mark_numbered_divisions(self) -> list[Mark]:
        meta = self.data.meta
        kinds = [kind for kind in RANKS if kind in meta and pd.api.types.is_numeric_dtype(meta[kind])]
        marks = []
        numbers_before: dict[str, int] = {}
        for position, row in zip(self._edges.tolist(), meta[kinds].to_dict("records")):
            numbers = {}
            for kind in row:
                if pd.notna(row[kind]):
                    numbers[kind] = int(row[kind])
                    if numbers.items() - numbers_before.items():
                        marks.append(Mark(position, format_division(kind, numbers), RANKS[kind]))
            numbers_before = numbers
        return marks

    def _mark_sources(self) -> list[Mark]:
        sources = self.data.meta.get("source", self.data.meta.index.to_series())
        if sources.nunique() < 2:
            return []
        return [
            Mark(int(self._edges[row]), str(sources.iloc[row]), 0)
            for row in np.flatnonzero(sources != sources.shift())
        ]

    def make_blocks(self, size: int) -> np.ndarray:
        return self._edges

    def cut(self, starts: np.ndarray, ends: np.ndarray) -> Counts:
        """Make a text of each stretch. It takes the samples whose middle it holds."""
        middles = (self._edges[:-1] + self._edges[1:]) / 2
        spans = middles.searchsorted([starts, ends]).T
        return join_groups(self.data, {f"{number}": [*range(*span)] for number, span in enumerate(spans)})

    def quote(self, starts: np.ndarray, ends: np.ndarray) -> list[str]:
        return []


Course = RunningText | ConsecutiveSamples


def make_course(text: Texts) -> Course:
    if not isinstance(text, Corpus | Counts):
        raise TypeError(
            f"Pass a corpus of one text, or the name of a questioned text, not {type(text).__name__}."
        )
    return ConsecutiveSamples(text) if isinstance(text, Counts) else RunningText(text)


def make_windows(course: Course, size: int, step: int) -> tuple[np.ndarray, np.ndarray]:
    """Return their starts and ends, as near to that size and step as the text can be cut."""
    edges = course.make_blocks(1)
    block = np.median(np.diff(edges))
    n_blocks, stride = np.rint([size / block, step / block]).clip(1, edges.size - 1).astype(int)
    return edges[:-n_blocks:stride], edges[n_blocks::stride]
