"""What editors of Latin and Greek differ in, and a user's own mapping. Each function respells one word."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

import regex

from ..core.characters import lower

_LATIN_LETTERS = str.maketrans({"v": "u", "j": "i", "æ": "ae", "œ": "oe", "ę": "ae"})
_LATIN_FORMS = [
    (r"^ad(?=([cfglprt])|(q))(?=..[a-z])", lambda found: "a" + (found[1] or "c")),
    (r"^ads(?=[aeiou])", "ass"),
    (r"^ads(?=[cpt])", "as"),
    (r"^(i|co)n([lmr])(?=..)", r"\1\2\2"),
    (r"^(i|co)n(?=[pb]..)", r"\1m"),
    (r"^(?:ob(?=p)|sub(?=[cfgp]))(.)(?=..)", lambda found: found[0][:-2] + 2 * found[1]),
    (r"^qu[ou]m$", "cum"),
    (r"^michi", "mihi"),
    (r"^nichil", "nihil"),
    (r"^(nu|u|ta|qua|nonnu)n(?=quam$)", r"\1m"),
    (r"cunque$", "cumque"),
    (r"^uo(?=l[tgnp])", "uu"),
]


def latin(word: str) -> str:
    """Capitals, u and v, i and j, marks of length, ligatures, and the assimilation of prefixes."""
    plain = regex.sub(
        r"(?<=\p{Latin})\p{M}+", "", unicodedata.normalize("NFD", lower(word).translate(_LATIN_LETTERS))
    )
    plain = unicodedata.normalize("NFC", plain)
    for old, new in _LATIN_FORMS:
        plain = re.sub(old, new, plain)  # type: ignore[call-overload]
    return plain


_GREEK_MARKS = str.maketrans(
    {"\u0300": "\u0301", "ϲ": "σ", "ς": "σ"} | dict.fromkeys("\u0304\u0306\u0308\u0323")
)


def greek(word: str) -> str:
    """Capitals, the forms of sigma, accents that only the next word causes, and marks of length or doubt."""
    plain = unicodedata.normalize("NFD", lower(word)).translate(_GREEK_MARKS)
    plain = re.sub("([\u0301\u0342].*)\u0301", r"\1", plain)  # thrown back from an enclitic
    plain = re.sub(
        "(?<=[ηω])([\u0313\u0314]?[\u0301\u0342]?)ι(?![\u0301\u0342\u0313\u0314])", "\\1\u0345", plain
    )
    plain = re.sub("(?<=[^αεηιουωρ\u0300-\u036f])\u0313$", "", plain)  # a breathing typed for an apostrophe
    return unicodedata.normalize("NFC", re.sub("σ$", "ς", plain.replace("ρ\u0313ρ\u0314", "ρρ")))


def turkish(word: str) -> str:
    """Lower case, with the dotted and the dotless i kept apart."""
    return lower(word.replace("I", "ı"))


@dataclass(frozen=True)
class Own:
    """`words` are replaced whole, and `parts` wherever their pattern matches in any other word."""

    words: Mapping[str, str]
    parts: tuple[tuple[str, str], ...]

    def __call__(self, word: str) -> str:
        if word in self.words:
            return self.words[word]
        plain = new = lower(word)
        if plain in self.words:
            new = self.words[plain]
        else:
            for pattern, replacement in self.parts:
                new = re.sub(pattern, replacement.replace("\\", "\\\\"), new)
        if new == plain:
            return "'".join(map(self, word.split("'"))) if "'" in word else word
        return (
            new.upper()
            if word.isupper() and word[1:]
            else new[:1].upper() + new[1:]
            if word[0].isupper()
            else new
        )
