"""Words and marks as attribution sees them. The place of a token is the number of its word, or of the word before."""

import unicodedata
from dataclasses import replace

import numpy as np
import regex

from ..core.characters import mask_characters, straighten, to_code_points
from ..core.text import Text, locate_words
from ..core.tokens import Tokens, locate_spans
from ..core.words import IDEOGRAPHS, UNSPACED_ALPHABETS, find_run_edges, mask_words

# Quotation marks, italics marks and spacing belong to the edition, so they are no tokens.
_MARKS = r"[—…()\p{Terminal_Punctuation}]"
_DASHES = regex.compile(r"[-–—―]{2,}|[–―]|(?<!\S)-(?!\S)")
_UNSPACED = f"[{IDEOGRAPHS}{UNSPACED_ALPHABETS}]"
_DIGIT = regex.compile(r"\d")


def prepared(text: Text, as_typed: bool) -> str:
    """The characters that are split, with a line end before and after."""
    plain = text.read().strip()
    if not plain.isascii() and mask_characters(_UNSPACED, to_code_points(plain)).any():
        plain = regex.sub(_UNSPACED, r" \g<0> ", plain)  # each character then stands for a word
    if as_typed:
        return f"\n{_DIGIT.sub('0', plain)}\n"  # which number it is belongs to the subject
    plain = straighten(unicodedata.normalize("NFKC", plain)).replace("_", "")
    return "\n" + _DASHES.sub("—", plain.replace(". . .", "...").replace("...", "…")) + "\n"


def words_and_marks(text: Text, as_typed: bool) -> Tokens:
    """As typed, every character between the words is a mark, spaces too."""
    if (key := f"attribution, as typed: {as_typed}") in text.splits:
        return text.splits[key]
    points = to_code_points(prepared(text, as_typed))
    inside = mask_words(points)
    edges = find_run_edges(inside)
    is_mark = ~inside if as_typed else mask_characters(_MARKS, points) | (mask_words(points, "'-") & ~inside)
    marks = np.flatnonzero(is_mark[1:-1]) + 1
    tokens = locate_spans(points, np.sort(np.concatenate([edges, marks, marks + 1])))
    places = edges[::2].searchsorted(tokens.starts, "right").astype(np.int32) - 1
    tokens = replace(tokens, starts=places)
    text.remember(key, tokens)
    return tokens


def word_starts(text: Text) -> np.ndarray:
    """The place of each word among the text's own characters."""
    starts = locate_words(text).starts
    return (
        starts
        if text.read().isascii()
        else np.union1d(starts, np.flatnonzero(mask_characters(_UNSPACED, to_code_points(text.read()))))
    )


def number_of_words(tokens: Tokens) -> int:
    return int(tokens.starts[-1]) + 1 if len(tokens) else 0
