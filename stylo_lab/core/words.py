"""What counts as a letter and a word, and which differences between files never matter."""

import unicodedata
from collections.abc import Callable
from functools import cache

import numpy as np
import regex

Tokenizer = Callable[[str], list[str]]

# Marks stay with their letter; Persian and Indic joiners stay inside a word.
_RUN = r"\p{L}[\p{L}\p{M}]*(?:[\u200c\u200d]+[\p{L}\p{M}]+)*"
WORD = regex.compile(_RUN)
LETTER = regex.compile(r"[\p{L}\p{M}]")
_BASE_LETTER = regex.compile(r"\p{L}")
_JOINER = regex.compile("[\u200c\u200d]")
IDEOGRAPHS = r"\p{Han}\p{Hiragana}\p{Katakana}"
UNSPACED_ALPHABETS = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

_STRAIGHT = {"'": "’‘ʼ‚‛", '"': "“”„‟", "-": "\u2010\u2011"}
_SOFT_HYPHEN = regex.compile("\u00ad(?:[ \t]*\n[ \t]*)?")


@cache
def word_pattern(joiners: str = "") -> regex.Pattern:
    """Words that may hold `joiners` (an apostrophe, a hyphen) between their letters."""
    return regex.compile(rf"{_RUN}(?:[{regex.escape(joiners)}]{_RUN})*") if joiners else WORD


def clean(text: str) -> str:
    """Undo what saving a file does to a text: line ends, byte-order marks, soft hyphens, split accents."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\u00ad" in text:
        text = _SOFT_HYPHEN.sub("", text)
    return unicodedata.normalize("NFC", text.replace("\ufeff", "").replace("\u2060", ""))


def straighten(text: str) -> str:
    """Give apostrophes, quotation marks and hyphens their typewriter form. The length is unchanged."""
    if not text.isascii():
        for plain, variants in _STRAIGHT.items():
            for variant in variants:
                text = text.replace(variant, plain)
    return text


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")


def matching(points: np.ndarray, character: regex.Pattern) -> np.ndarray:
    """Which code points match, asking the pattern once for each distinct one."""
    table = np.bincount(points, minlength=1) > 0
    for point in np.flatnonzero(table).tolist():
        table[point] = character.match(chr(point)) is not None
    return table[points]


def word_spans(text: str) -> np.ndarray:
    """Where each match of WORD starts and ends, without a Python object for each."""
    points = code_points(text)
    inside = matching(points, _BASE_LETTER)
    if not text.isascii():
        letter_or_mark, joiner = matching(points, LETTER), matching(points, _JOINER)
        if joiner.any() or (letter_or_mark != inside).any():
            places = np.arange(len(points))
            next_visible = np.minimum.accumulate(np.where(joiner, len(points) - 1, places)[::-1])[::-1]
            attached = letter_or_mark[next_visible] & ~inside  # marks and joiners go with what precedes them
            inside = inside[np.maximum.accumulate(np.where(attached, 0, places))]
    return np.flatnonzero(np.diff(inside, prepend=False, append=False)).reshape(-1, 2)
