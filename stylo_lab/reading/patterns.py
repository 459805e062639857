"""What repeats in a pattern and is not the author's: labels, page marks, headers, time stamps and running heads."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import regex

from ..core.headings import SECTION, Heading, read_heading
from ..core.words import WORD

_SAMPLE_CHARACTERS = 30_000  # of a text
_ALL_SAMPLES = 15_000_000
_LEAST_USES = 5
_LEAST_SHARE = 0.001  # of a text's words
_MOST_PATTERNS = 12
_SECONDS_FOR_A_TEXT = 20
_LINES_OF_A_HEADER = 12
_PAGE_CHARACTERS = (300, 10_000)  # between two uses of a running head
_LONGEST_STEP = 10  # between two numbers that count up, as where every tenth line has one
_YEARS = range(1000, 2100)

_NAME = r"\p{Lu}[\w.'-]*(?: \p{Lu}[\w.'-]*){0,3}"
_DATE = r"(?:\p{L}+\.? )?\d[\d/., -]{4,12}(?:\p{L}{1,2} ?)?"
_TIME = r"\d\d?:\d\d(?::\d\d)?(?:Z|\s?[AaPp]\.?\s?[Mm]\b\.?)?[^\w\n]{1,3}"
_LABELS = [
    r"^#\p{L}+#.*",  # a line of a header
    rf"^[^\w\n]{{0,2}}{_DATE}{_TIME}(?:[^:\t\n]{{1,40}}(?:: |\t))?",  # with any sender
    rf"^[^\w\n]?{_TIME}{_NAME}: ",  # without a date it could be a verse, so a name must follow
    r"<[^<>\n]{1,200}>",
    r"^\\\p{L}+ \d+",  # \v 12
    r"^(?=[^\t\n]*\d)[^\t\n]{1,40}\t",
    r"^(?:\d ?)?(?:\p{Lu}\p{L}*\.? (?:\p{Ll}{2} )?){0,2}[\p{Lu}\p{Lo}]\p{L}*\.? ?\d+(?:[.:]\d+)+\b",  # Gen 1:1
]
_BRACKETS = [r"\[[^\[\]\n]{1,200}\]", r"\{[^{}\n]{1,200}\}", r"《[^《》\n]{1,200}》", r"［[^［］\n]{1,200}］"]
# How far a numbered mark may reach, widest first, each with the frame for its pattern.
_MARKS = [
    (regex.compile(r"^.{1,60}$"), "^{}$"),
    (regex.compile(r"[(\[{|][^()\[\]{}|\d]{0,20}\d[^()\[\]{}|]{0,20}[)\]}|]"), "{}"),
    (regex.compile(r"\b(?:\p{Lu}{2,}|\p{L}+\.) \d+\p{Ll}?\b"), r"\b{}\b"),  # not a diary's "May 4"
    (regex.compile(r"\b[\p{Latin}_]*+\d(?:[\p{Latin}\d_]|[.,]\d)*+"), r"\b{}\b"),
]
_NUMBER = re.compile(r"\d{1,9}")
_CODE = re.compile(r"[A-Za-z]{4,}\d+[A-Za-z]+\d+")
_DIGIT_OR_SIGN = re.compile(r"[\d#<]")  # every label has one, and few lines of prose do
_SPEAKERS = [
    rf"^\*?{_NAME}:[ \t]",
    r"^[ \t]*(?:\p{Lu}{2,3}\. +)?\p{Lu}[\p{Lu} '’-]{1,30}\p{Lu}(?:\.(?=\s)|(?= ?[(\[]))",  # MRS. DOE.
]
_KEY = regex.compile(r"^\p{Lu}[\w .'-]{0,30}:(?=[ \t])", regex.MULTILINE)


class Use(NamedTuple):
    """A pattern in one text."""

    example: str
    n_words: int


class Pattern(NamedTuple):
    """`uses` has the texts in which it matters."""

    pattern: str
    uses: dict[str, Use]

    @property
    def example(self) -> str:
        return max(self.uses.values(), key=lambda use: use.n_words).example

    @property
    def n_words(self) -> int:
        return sum(use.n_words for use in self.uses.values())


def _generalize(example: str) -> str:
    """Write a pattern for this string with any other numbers in it. A letter after one counts too, as in 12r."""
    pattern = regex.escape(example, literal_spaces=True)
    pattern = regex.sub(r"(?<=\d)[a-z](?![a-z])", "[a-z]", pattern)
    pattern = regex.sub(r"\d+", r"\\d+", pattern)
    return regex.sub(" +", " +", pattern)


def _is_heading(line: str) -> bool:
    return read_heading(0, line)[0].kind != SECTION


def _are_marks(marks: list[str]) -> bool:
    """Say whether these marks number pages or lines, which the numbers in a sentence do not."""
    if len(marks) < _LEAST_USES:
        return False
    if _CODE.fullmatch(marks[0]):  # no word looks so, even where its numbers stand still
        return True
    numbers = [tuple(map(int, _NUMBER.findall(mark))) for mark in marks]
    are_dates = all(own[0] in _YEARS or own[-1] in _YEARS for own in numbers)
    if are_dates or len(set(numbers)) < _LEAST_USES or 2 * len(set(marks)) < len(marks):
        return False
    steps = [
        next((new - old for old, new in zip(before, after) if new != old), 0)
        for before, after in pairwise(numbers)
    ]
    return sum(0 <= step <= _LONGEST_STEP for step in steps) >= 0.85 * len(steps)


def _find_numbered_marks(lines: list[str]) -> Iterator[str]:
    """Yield a pattern for each mark that comes back with a rising number."""
    numbered = [line for line in filter(_NUMBER.search, lines) if not _is_heading(line[:60])]
    for finder, frame in _MARKS:
        marks = defaultdict(list)
        for line in numbered:
            for mark in filter(WORD.search, finder.findall(line)):
                marks[_generalize(mark)].append(mark)
        yield from (frame.format(shape) for shape, alike in marks.items() if _are_marks(alike))


def _find_running_heads(lines: list[str]) -> Iterator[str]:
    """Yield a pattern for each short line that comes back at even steps, whatever its number."""
    places = defaultdict(list)
    for line, end in zip(lines, accumulate(map(len, lines))):
        if 0 < len(line) < 80:
            places[line.strip(" \t\f0123456789")].append(end)
    for line, ends in places.items():
        if len(ends) >= _LEAST_USES and WORD.search(line):
            steps = np.diff(ends)
            usual = np.median(steps)
            n_even = np.sum(np.abs(steps - usual) < 0.25 * usual)
            is_even = n_even >= max(0.7 * len(steps), _LEAST_USES - 1)
            if is_even and _PAGE_CHARACTERS[0] < usual < _PAGE_CHARACTERS[1] and not _is_heading(f"{line} 1"):
                yield rf"^[\d \t\f]*{_generalize(line)}[\d \t]*$"


def _has_speakers(sample: str, pattern: str) -> bool:
    """Say whether recurring names open most lines, or most paragraphs."""
    names = regex.findall(f"(?m){pattern}", sample)
    n_paragraphs = sample.count("\n\n")
    n_turns = n_paragraphs if n_paragraphs >= _LEAST_USES else sample.count("\n")
    return len(names) >= max(_LEAST_USES, n_turns / 2, 2 * len(set(names)))


def _find_header_lines(samples: list[str]) -> list[str]:
    """Return a pattern for each line such as "Subject:" that opens most texts."""
    n_texts: Counter[str] = Counter()
    for sample in samples:
        opening = sample.split("\n", _LINES_OF_A_HEADER)[:-1]
        n_texts.update(set(_KEY.findall("\n".join(opening))))
    least = max(3, len(samples) / 2)
    return [f"^{_generalize(key)} .*" for key, number in sorted(n_texts.items()) if number >= least]


def _keep_recurring(patterns: list[str], text: str) -> list[str]:
    return [pattern for pattern in patterns if len(regex.findall(f"(?m){pattern}", text)) >= _LEAST_USES]


def _propose_patterns(samples: list[str]) -> list[str]:
    """Of two patterns that match the same words, the better comes first."""
    heads: list[str] = []
    marks: list[str] = []
    marked_lines: list[str] = []
    for sample in samples:
        lines = sample.split("\n")
        heads += _find_running_heads(lines)
        marked = list(filter(_DIGIT_OR_SIGN.search, lines))
        marks += _find_numbered_marks(marked)
        marked_lines += marked
    labels = _keep_recurring(_LABELS, "\n".join(marked_lines))
    brackets = _keep_recurring(_BRACKETS, "\n".join(samples))
    speakers = [pattern for pattern in _SPEAKERS if any(_has_speakers(sample, pattern) for sample in samples)]
    keys = speakers or _find_header_lines(samples)
    return list(dict.fromkeys([*labels, *heads, *marks, *brackets, *keys]))


def find_patterns(texts: Mapping[str, str], lengths: Mapping[str, int]) -> list[Pattern]:
    """Find the patterns in the texts' openings, and count their words in the whole texts. `lengths` are in words."""
    names = list(texts)
    n_characters = sum(min(6 * lengths[name], _SAMPLE_CHARACTERS) for name in names)
    step = n_characters // _ALL_SAMPLES + 1
    samples = [texts[name][:_SAMPLE_CHARACTERS] for name in names[::step]]
    uses: dict[regex.Pattern, dict[str, Use]] = {
        regex.compile(pattern, regex.MULTILINE): {} for pattern in _propose_patterns(samples)
    }
    for name in names if uses else []:
        text = texts[name]
        for pattern in uses:
            if not pattern.search(text, 0, _SAMPLE_CHARACTERS):
                continue
            matches = list(filter(WORD.search, pattern.findall(text)))
            n_words = len(WORD.findall("\n".join(matches)))
            if matches and n_words >= _LEAST_SHARE * lengths[name]:
                commonest, _ = Counter(matches).most_common(1)[0]
                uses[pattern][name] = Use(" ".join(commonest.split())[:60], n_words)
                text = pattern.sub("", text)  # so that no word is counted twice
    found = [Pattern(pattern.pattern, own) for pattern, own in uses.items() if own]
    largest = sorted(found, key=lambda pattern: -pattern.n_words)[:_MOST_PATTERNS]
    return [pattern for pattern in found if pattern in largest]  # in the order in which to strip them


def strip_patterns(
    text: str, headings: Sequence[Heading], patterns: Sequence[regex.Pattern]
) -> tuple[str, list[Heading]]:
    """Take out every match, with its line end if it fills a line. The headings move to their new places."""
    for pattern in patterns:
        try:
            matches = pattern.finditer(text, timeout=_SECONDS_FOR_A_TEXT)
            spans = [found.span() for found in matches if found[0]]
        except TimeoutError:
            raise ValueError(
                f"The pattern {pattern.pattern!r} takes too long to search for. Make it simpler."
            ) from None
        kept = []
        starts = []
        n_removed = [0]
        copied_to = 0
        for start, end in spans:
            start = max(start, copied_to)
            if text[start - 1 : start] in ("", "\n") and text[end : end + 1] == "\n":
                end += 1
            kept.append(text[copied_to:start])
            starts.append(start)
            n_removed.append(n_removed[-1] + end - start)
            copied_to = end
        text = "".join([*kept, text[copied_to:]])
        moved = []
        for heading in headings:
            n_before = int(np.searchsorted(starts, heading.start))
            last_cut = starts[n_before - 1] - n_removed[n_before - 1] if n_before else 0
            moved.append(heading._replace(start=max(heading.start - n_removed[n_before], last_cut)))
        headings = moved
    return text, list(headings)
