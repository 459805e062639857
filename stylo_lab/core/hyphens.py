"""Words that a printer broke at the end of a line."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
import regex

from .characters import clean
from .text import Text, split_words
from .tokens import to_arrow
from .words import UNSPACED_SIGN

TYPESET_BREAK = "\ufdd5"  # a line end that an edition records, so that a hyphen before it is the printer's
_LINE_END = rf"[ \t]*[\n{TYPESET_BREAK}][ \t{TYPESET_BREAK}]*"
_BREAK_AFTER = {hyphen: re.compile(hyphen + _LINE_END) for hyphen in "-\u2010\u2e17¬"}
_WORD_BEFORE = regex.compile(r"(?r)\p{L}[\p{L}\p{M}]*")
_WORD_AFTER = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_AFTER_A_SUSPENDED_HYPHEN = {"und", "oder", "bzw", "and", "or"}  # as in "Ein- und Ausgang"
_UNSPACED = regex.compile(UNSPACED_SIGN)
_SCRIPT_SAMPLE = 20_000  # characters
_LEAST_FOR_A_HABIT = 5  # breaks


class _Break(NamedTuple):
    """A hyphen and a line end, from `start` to `end`, between two runs of letters."""

    start: int
    end: int
    before: str
    after: str


def _find_breaks(text: str) -> list[_Break]:
    breaks = []
    for hyphen, pattern in _BREAK_AFTER.items():
        if hyphen not in text:
            continue
        for found in pattern.finditer(text):
            before = _WORD_BEFORE.match(text, max(0, found.start() - 60), found.start())
            after = _WORD_AFTER.match(text, found.end())
            if before and after:
                breaks.append(_Break(found.start(), found.end(), before[0], after[0]))
    return sorted(breaks)


def _count_uses(text: str, words: list[str]) -> list[int]:
    """Say how often the text has each of these words, in any letter case and with any hyphen."""
    (tokens,) = split_words([Text(text)], "-")
    vocabulary = pc.replace_substring_regex(pc.utf8_lower(tokens.vocabulary), "[\u2010\u2011]", "-")
    sought = pc.utf8_lower(to_arrow(words))
    frequencies = np.bincount(tokens.ids, minlength=len(vocabulary))
    uses: Counter[str] = Counter()
    for number in np.flatnonzero(pc.is_in(vocabulary, sought)):
        uses[vocabulary[number].as_py()] += frequencies[number]
    return [uses[word] for word in sought.to_pylist()]


def _looks_like_compound(broken: _Break) -> bool:
    starts_a_name = broken.after[0].isupper() and not broken.before.isupper()
    return starts_a_name or broken.after in _AFTER_A_SUSPENDED_HYPHEN


def join_broken_words(text: str) -> str:
    """Join a broken word if the text has it mostly whole elsewhere, or if it breaks words throughout."""
    breaks = _find_breaks(text)
    if not breaks:
        return text
    forms = [broken.before + hyphen + broken.after for broken in breaks for hyphen in ("", "-")]
    uses_whole, uses_hyphenated = np.reshape(_count_uses(text, forms), (-1, 2)).T
    is_mostly_whole = uses_whole >= np.maximum(uses_hyphenated, 1)
    breaks_many_lines = 20 * len(breaks) >= text.count("\n")
    breaks_whole_words = 3 * is_mostly_whole.sum() >= len(breaks)
    is_habit = len(breaks) >= _LEAST_FOR_A_HABIT and (breaks_many_lines or breaks_whole_words)

    parts = []
    copied_to = 0
    for broken, mostly_whole, hyphenated in zip(breaks, is_mostly_whole, uses_hyphenated):
        is_printers = is_habit or TYPESET_BREAK in text[broken.start : broken.end]
        is_compound = hyphenated > 0 or _looks_like_compound(broken)
        if text[broken.start] == "¬" or mostly_whole or (is_printers and not is_compound):
            parts.append(text[copied_to : broken.start])
            copied_to = broken.end
    parts.append(text[copied_to:])
    return "".join(parts)


def close_unspaced_lines(text: str, line_end: str = TYPESET_BREAK) -> str:
    """In a script without spaces, a line end of the layout or of the markup stands for nothing."""
    if text.isascii() or line_end not in text or not _UNSPACED.search(text, 0, _SCRIPT_SAMPLE):
        return text
    return regex.sub(
        rf"(?<={_UNSPACED.pattern})[ \t\r{TYPESET_BREAK}]*{line_end}[\s{TYPESET_BREAK}]*(?={_UNSPACED.pattern})",
        "",
        text,
    )


def tidy(text: str) -> str:
    """Return a text as every stage sees it."""
    return join_broken_words(close_unspaced_lines(clean(text))).replace(TYPESET_BREAK, "\n")
