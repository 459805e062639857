"""Words that a printer broke at the end of a line."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc
import regex

from .text import Text, strings, words_of
from .words import clean

TYPESET_BREAK = "\ufdd5"  # a line end that an edition records, so that a hyphen before it is the printer's
_HYPHENS = "-\u2010\u2e17¬"
_LINE_END = rf"[ \t]*[\n{TYPESET_BREAK}][ \t{TYPESET_BREAK}]*"
_BREAKS = {hyphen: re.compile(hyphen + _LINE_END) for hyphen in _HYPHENS}
_BEFORE = regex.compile(r"(?r)\p{L}[\p{L}\p{M}]*")
_AFTER = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_SUSPENDED_BEFORE = {"und", "oder", "bzw", "and", "or"}  # as in "Ein- und Ausgang"
_THROUGHOUT = 5  # breaks, of which a third are shown to be no compounds


def _breaks(text: str) -> Iterator[tuple[int, int, str, str]]:
    for hyphen, pattern in _BREAKS.items():
        for found in pattern.finditer(text) if hyphen in text else ():
            first = _BEFORE.match(text, max(0, found.start() - 60), found.start())
            if first and (second := _AFTER.match(text, found.end())):
                yield found.start(), found.end(), first[0], second[0]


def with_whole_words(text: str) -> str:
    """Join a broken word if the text has it mostly whole elsewhere, or if it breaks words throughout."""
    if not (breaks := sorted(_breaks(text))):
        return text
    (tokens,) = words_of([Text(text)], "-")
    folded = pc.replace_substring_regex(pc.utf8_lower(tokens.vocabulary), "[\u2010\u2011]", "-")
    sought = strings(f"{first}{hyphen}{second}" for _, _, first, second in breaks for hyphen in ("", "-"))
    places = pc.index_in(folded, sought := pc.utf8_lower(sought)).fill_null(len(sought)).to_numpy()
    uses = np.bincount(places, np.bincount(tokens.ids, minlength=len(places)), len(sought))
    uses_of = uses[pc.index_in(sought, sought).to_numpy()].reshape(-1, 2).tolist()
    whole = [joined >= max(hyphenated, 1) for joined, hyphenated in uses_of]
    often = 20 * len(breaks) >= text.count("\n")
    throughout = len(breaks) >= _THROUGHOUT and (often or 3 * sum(whole) >= len(breaks))
    parts, done = [], 0
    for (start, end, first, second), seen, (_, hyphenated) in zip(breaks, whole, uses_of):
        compound = hyphenated > 0 or second in _SUSPENDED_BEFORE
        compound |= second[0].isupper() and not first.isupper()
        typeset = throughout or TYPESET_BREAK in text[start:end]
        if text[start] == "¬" or seen or (typeset and not compound):
            parts.append(text[done:start])
            done = end
    return "".join([*parts, text[done:]])


def tidy(text: str) -> str:
    """A text as every stage sees it."""
    return with_whole_words(clean(text)).replace(TYPESET_BREAK, "\n")
