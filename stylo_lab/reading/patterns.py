"""What repeats in a pattern and is not the author's: labels, page marks, headers, time stamps and running heads."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import regex

from ..core.headings import SECTION, Heading, read_heading
from ..core.words import WORD

_SAMPLE_CHARACTERS = 30_000  # of a text
_ALL_SAMPLES = 3_000_000
_LEAST_USES = 5
_LEAST_SHARE = 0.001  # of a text's words
_MOST_PATTERNS = 12
_SECONDS_FOR_A_TEXT = 20
_LINES_OF_A_HEADER = 12
_PAGE_CHARACTERS = (300, 10_000)  # between two uses of a running head


class Pattern(NamedTuple):
    """`words` has, for each text in which it matters, the number of words that it adds."""

    pattern: str
    example: str
    words: dict[str, int]


def _generalize(example: str) -> str:
    """Write a pattern for this string with any other numbers in it."""
    pattern = regex.sub(r"\d+", r"\\d+", regex.escape(example, literal_spaces=True))
    return regex.sub(" +", " +", pattern)


# Each finder matches one kind of thing. Its function gives the pattern for the like of a match; else it is its own.
_FINDERS: list[tuple[str, Callable[[regex.Match], str] | None]] = [
    (r"^#+\p{L}+#*(?= )", lambda found: f"^{found[0]} .*"),  # a line with a marker
    (
        r"^\W?\d[\d/.-]{4,9},? \d\d?:\d\d(?::\d\d)?(?:\s?[AaPp]\.?[Mm]\.?)?\W{1,3}(?:[^:\n]{1,40}: )?",
        None,
    ),  # time, sender
    (r"^\W?\d\d?:\d\d(?::\d\d)?\W{1,3}[^:\n]{1,40}: ", None),
    *(
        (rf"{left}[^{left}{right}\n]{{1,200}}{right}", None)
        for left, right in ("<>", (r"\[", r"\]"), (r"\{", r"\}"), "《》", "［］")
    ),
    (r"^(?=[^\t\n]*\d)[^\t\n]{1,40}\t", None),  # a label before a tab
    (r"^(?:\d )?\p{L}+\.? ?\d+[.:]\d+\b", None),  # book, chapter and verse
    (r"\b(?:\p{Latin}+\d+)+\b", lambda found: rf"\b{_generalize(found[0])}\b"),  # a page mark
]
_COMPILED = [(regex.compile(finder, regex.MULTILINE), make_pattern) for finder, make_pattern in _FINDERS]
_KEY = regex.compile(r"^\p{Lu}[\w .'-]{0,30}:[ \t]", regex.MULTILINE)


def _find_running_heads(sample: str) -> Iterator[str]:
    """Yield a pattern for each short line that comes back at even steps, whatever its number."""
    lines = sample.split("\n")
    places = defaultdict(list)
    for line, end in zip(lines, accumulate(len(line) + 1 for line in lines)):
        if len(line) < 80 and line.strip():
            places[line.strip(" \t\f0123456789")].append(end)
    for line, ends in places.items():
        if len(ends) >= _LEAST_USES and WORD.search(line):
            steps = np.diff(ends)
            usual = np.median(steps)
            is_even = np.mean(np.abs(steps - usual) < 0.25 * usual) >= 0.7
            is_heading = read_heading(0, f"{line} 1")[0].kind != SECTION
            if is_even and _PAGE_CHARACTERS[0] < usual < _PAGE_CHARACTERS[1] and not is_heading:
                yield from [rf"^[\d \t\f]*{_generalize(line)}[\d \t]*$"] * len(ends)


def _propose_patterns(samples: list[str]) -> list[str]:
    uses: Counter[str] = Counter()
    joined = "\n".join(samples)
    for finder, make_pattern in _COMPILED:
        uses.update(
            make_pattern(found) if make_pattern else finder.pattern for found in finder.finditer(joined)
        )
    openings: Counter[str] = Counter()
    for sample in samples:
        uses.update(_find_running_heads(sample))
        keys = _KEY.findall(sample)
        if (
            2 * len(keys) > sample.count("\n") - sample.count("\n\n") >= 2 * len(set(keys))
        ):  # senders, or speakers
            uses[_KEY.pattern] += len(keys)
        openings.update(set(_KEY.findall("\n".join(sample.split("\n", _LINES_OF_A_HEADER)[:-1]))))
    patterns = [pattern for pattern, number in uses.items() if number >= _LEAST_USES]
    if _KEY.pattern not in patterns:  # a header such as "Subject:" opens most texts
        patterns += [
            f"^{_generalize(key[:-1])} .*"
            for key, number in sorted(openings.items())
            if number >= max(3, len(samples) / 2)
        ]
    return patterns


def find_patterns(texts: Mapping[str, str], lengths: Mapping[str, int]) -> list[Pattern]:
    """Find the patterns in the texts' openings, and count their words in the whole texts. `lengths` are in words."""
    names = list(texts)
    step = -(-sum(min(6 * lengths[name], _SAMPLE_CHARACTERS) for name in names) // _ALL_SAMPLES) or 1
    samples = {name: texts[name][:_SAMPLE_CHARACTERS] for name in names[::step]}
    found = []
    for pattern in _propose_patterns(list(samples.values())):
        compiled = regex.compile(pattern, regex.MULTILINE)
        # What an earlier pattern takes is not counted again.
        matches = [match[0] for sample in samples.values() for match in compiled.finditer(sample)]
        example = next((match for match in matches if WORD.search(match)), None)
        if example is None:
            continue
        words = {}
        for name in names:
            if name not in samples or compiled.search(samples[name]):
                n_words = len(WORD.findall("\n".join(compiled.findall(texts[name]))))
                if n_words and n_words >= _LEAST_SHARE * lengths[name]:
                    words[name] = n_words
        if words:
            found.append(Pattern(pattern, " ".join(example.split())[:60], words))
            samples = {name: compiled.sub("", sample) for name, sample in samples.items()}
    return sorted(found, key=lambda pattern: -sum(pattern.words.values()))[:_MOST_PATTERNS]


def strip_patterns(
    text: str, headings: Sequence[Heading], patterns: Sequence[regex.Pattern]
) -> tuple[str, list[Heading]]:
    """Take out every match, with its line end if it fills a line. The headings move to their new places."""
    for pattern in patterns:
        try:
            spans = [
                found.span() for found in pattern.finditer(text, timeout=_SECONDS_FOR_A_TEXT) if found[0]
            ]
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
