"""What counts as a letter and a word, and which differences between files never matter."""

import unicodedata
from collections.abc import Callable
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

Tokenizer = Callable[[str], list[str]]

# Marks stay with their letter. Persian and Indic joiners, and the dot of Catalan l·l, stay inside a word.
WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:(?:[\u200c\u200d]+|(?<=[lL])·(?=[lL]))[\p{L}\p{M}]+)*")
_LETTER, _MARK, _JOINER, _DOT = 1, 2, 3, 4
IDEOGRAPHS = r"\p{Han}\p{Hiragana}\p{Katakana}"
UNSPACED_ALPHABETS = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

_IN_USE = ((0, 0x40000), (0xE0000, 0xE1000))  # Unicode's other planes are empty or private
_STRAIGHT = {"'": "’‘ʼ‚‛", '"': "“”„‟", "-": "\u2010\u2011"}
_SOFT_HYPHEN = regex.compile("\u00ad(?:[ \t]*[\n\ufdd5][ \t\ufdd5]*)?")
_INVISIBLE = "\ufeff\u2060\u200e\u200f"
# Long s, ligatures, Arabic's shapes by position and its stretching stroke, and Greek's second letter forms.
_LETTER_SHAPES = regex.compile("[ſẛĲĳĿŀϐϑϕϖϰϱϵ\u0640\ufb00-\ufb06\ufb50-\ufdcf\ufe70-\ufefc]")
# A table of these shows at a glance that most texts need nothing done.
_UNCLEAN = rf"[\u00ad{_INVISIBLE}{_LETTER_SHAPES.pattern[1:-1]}\p{{M}}\p{{NFC_QC=No}}\p{{NFC_QC=Maybe}}]"


def clean(text: str) -> str:
    """Undo what saving and typesetting do to a text: line ends, soft hyphens, split accents, long s, ligatures."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii() or (len(text) > 500 and not among(_UNCLEAN, code_points(text)).any()):
        return text
    text = _SOFT_HYPHEN.sub("", text) if "\u00ad" in text else text
    for invisible in _INVISIBLE:
        text = text.replace(invisible, "")
    if len(text) < 500 or among(_LETTER_SHAPES.pattern, code_points(text)).any():
        text = _LETTER_SHAPES.sub(lambda shape: unicodedata.normalize("NFKC", shape[0]), text).replace(
            "ـ", ""
        )
    return unicodedata.normalize("NFC", text)


def lower(text: str) -> str:
    """Python would leave the dot of a Turkish İ behind as a mark."""
    return text.replace("İ", "i").lower()


def straighten(text: str) -> str:
    """Give apostrophes, quotation marks and hyphens their typewriter form. The length is unchanged."""
    if not text.isascii():
        for plain, variants in _STRAIGHT.items():
            for variant in variants:
                text = text.replace(variant, plain)
    return text


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")


def narrow_points(text: str) -> np.ndarray:
    """The same in a quarter of the room where that is possible, for a caller that only looks them up."""
    return np.frombuffer(text.encode(), np.uint8) if text.isascii() else code_points(text)


def looked_up(table: np.ndarray, places: np.ndarray) -> np.ndarray:
    """`table[places]`. NumPy would first widen every place to 64 bits, which takes longer than the look-up."""
    values = pa.array(table.view(np.uint8) if table.dtype == bool else table)
    return pc.take(values, pa.array(places)).to_numpy().view(table.dtype)


def among(pattern: str, points: np.ndarray) -> np.ndarray:
    """Which code points are in a class such as `[aeiou]`."""
    return looked_up(_members(pattern), points)


@cache
def _members(pattern: str) -> np.ndarray:
    table = np.zeros(0x110000, bool)
    for first, last in _IN_USE:
        everything = np.arange(first, last, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
        for run in regex.finditer(f"{pattern}+", everything):
            table[first + run.start() : first + run.end()] = True
    return table


@cache
def _kinds() -> np.ndarray:
    table = _LETTER * _members(r"\p{L}").astype(np.uint8)
    table[_members(r"\p{M}")] = _MARK
    table[code_points("\u200c\u200d")] = _JOINER
    table[ord("·")] = _DOT
    table[code_points("".join(_STRAIGHT.values()))] = 0  # Unicode counts one apostrophe as a letter
    return table


def is_letter(points: np.ndarray) -> np.ndarray:
    """Letters and their marks."""
    kinds = looked_up(_kinds(), points)
    return (kinds == _LETTER) | (kinds == _MARK)


def in_word(points: np.ndarray, joiners: str = "") -> np.ndarray:
    """Which code points belong to a match of WORD, or stand as one of `joiners` between two matches.

    The first and the last point must be no letter or mark.
    """
    kinds = looked_up(_kinds(), points)
    inside, highest = kinds == _LETTER, kinds.max()
    if highest == _DOT:
        at = np.flatnonzero(kinds == _DOT)
        inside[at] = (points[at - 1] | 32 == ord("l")) & (points[at + 1] | 32 == ord("l"))
        kinds = np.where(kinds == _DOT, 0, kinds)
    if highest > _LETTER:
        at = np.flatnonzero(kinds > _LETTER)
        run_start = np.maximum.accumulate(np.where(kinds[at - 1] > _LETTER, 0, at))
        inside[at] = kinds[run_start - 1] == _LETTER
        at = np.flatnonzero(kinds == _JOINER)
        run_end = np.minimum.accumulate(np.where(kinds[at + 1] == _JOINER, len(kinds), at)[::-1])[::-1]
        inside[at] &= kinds[run_end + 1] > 0
    if joiners:
        variants = "".join(joiner + _STRAIGHT[joiner] for joiner in joiners)
        at = np.flatnonzero(among(f"[{regex.escape(variants)}]", points))
        inside[at] = inside[at - 1] & (kinds[at + 1] == _LETTER)
    return inside


def runs(inside: np.ndarray) -> np.ndarray:
    """Where each run of True starts and ends, in turn. The first and the last value must be False."""
    return np.flatnonzero(inside[1:] != inside[:-1]) + 1
