"""What counts as a letter and a word. `WORD` defines it, and `mask_words` finds the same far sooner."""

from collections.abc import Callable
from functools import cache

import numpy as np
import regex

from .characters import CURLY_FORMS, look_up, mask_characters, tabulate_class, to_code_points

Tokenizer = Callable[[str], list[str]]

# Marks stay with their letter. Persian and Indic joiners, and the dot of Catalan l·l, stay inside a word.
WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:(?:[\u200c\u200d]+|(?<=[lL])·(?=[lL]))[\p{L}\p{M}]+)*")
IDEOGRAPHS = r"\p{Han}\p{Hiragana}\p{Katakana}"
UNSPACED_ALPHABETS = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
UNSPACED_SIGN = (
    rf"[{IDEOGRAPHS}{UNSPACED_ALPHABETS}\u3001-\u303f\u30fc\uff01-\uff1f]"  # with their punctuation
)

_OTHER, _LETTER, _MARK, _ZERO_WIDTH_JOINER, _MIDDLE_DOT = range(5)


@cache
def _tabulate_kinds() -> np.ndarray:
    kinds = np.zeros(0x110000, np.uint8)
    kinds[tabulate_class(r"\p{L}")] = _LETTER
    kinds[tabulate_class(r"\p{M}")] = _MARK
    kinds[to_code_points("\u200c\u200d")] = _ZERO_WIDTH_JOINER
    kinds[ord("·")] = _MIDDLE_DOT
    kinds[to_code_points(CURLY_FORMS["'"])] = _OTHER  # Unicode counts one apostrophe as a letter
    return kinds


def mask_letters(points: np.ndarray) -> np.ndarray:
    """Say which code points are letters or their marks."""
    kinds = look_up(_tabulate_kinds(), points)
    return (kinds == _LETTER) | (kinds == _MARK)


def _add_marks(in_word: np.ndarray, kinds: np.ndarray, points: np.ndarray) -> None:
    """Add to the letters the marks, zero-width joiners and middle dots that WORD takes with them."""
    dots = np.flatnonzero(kinds == _MIDDLE_DOT)
    either_l = [ord("l"), ord("L")]
    in_word[dots] = np.isin(points[dots - 1], either_l) & np.isin(points[dots + 1], either_l)

    # A run of marks and joiners belongs to a word if it follows a letter.
    is_attached = (kinds == _MARK) | (kinds == _ZERO_WIDTH_JOINER)
    starts, ends = find_run_edges(is_attached).reshape(-1, 2).T
    in_word[is_attached] = np.repeat(kinds[starts - 1] == _LETTER, ends - starts)

    # Joiners also need a letter or a mark after them.
    is_joiner = kinds == _ZERO_WIDTH_JOINER
    starts, ends = find_run_edges(is_joiner).reshape(-1, 2).T
    in_word[is_joiner] &= np.repeat(np.isin(kinds[ends], [_LETTER, _MARK]), ends - starts)


def mask_words(points: np.ndarray, joiners: str = "") -> np.ndarray:
    """Say which code points belong to a match of WORD, or stand as one of `joiners` between two matches.

    The first and the last point must be no part of a word, such as a line end.
    """
    kinds = look_up(_tabulate_kinds(), points)
    in_word = kinds == _LETTER
    if kinds.max() > _LETTER:
        _add_marks(in_word, kinds, points)
    if joiners:
        variants = "".join(joiner + CURLY_FORMS[joiner] for joiner in joiners)
        places = np.flatnonzero(mask_characters(f"[{regex.escape(variants)}]", points))
        in_word[places] = in_word[places - 1] & (kinds[places + 1] == _LETTER)
    return in_word


def find_run_edges(mask: np.ndarray) -> np.ndarray:
    """Return where each run of True starts and ends, in turn. The first and the last value must be False."""
    is_edge = np.zeros(len(mask), bool)
    np.not_equal(mask[1:], mask[:-1], out=is_edge[1:])
    return np.flatnonzero(is_edge)
