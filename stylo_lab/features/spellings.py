"""What editors of Latin and Greek differ in, and a user's own mapping. Each function respells one word."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

import regex

from ..core.characters import lower

_LATIN_LETTERS = str.maketrans({"v": "u", "j": "i", "æ": "ae", "œ": "oe"})
_LATIN_FORMS = [
    (r"^ad(?=qu(e|i|in)$)", "at"),  # atque and atqui have no prefix
    (r"^ad(?=qu...)", "ac"),
    (r"^ad(?=gn|s[cpt])", "a"),
    (r"^ad(?!ria|rast|rumet)([cfglnprt])(?=..)", r"a\1\1"),  # but Adrianus is not Arrianus
    (r"^ads(?=[aeiou])", "ass"),
    (r"^(i|co)n([lmr])(?=..)", r"\1\2\2"),
    (r"^(i|co)n(?=[pb]..)", r"\1m"),
    (r"^ob([cfgp])(?=..)", r"o\1\1"),
    (r"^sub([cfgmpr])(?=..)", r"su\1\1"),
    (r"^qu[ou]m$", "cum"),
    (r"^michi(?=$|que$|met$)", "mihi"),
    (r"^nichil", "nihil"),
    (r"^(nu|u|ta|qua|nonnu)n(?=quam$)", r"\1m"),
    (r"cunque$", "cumque"),
    (r"^uo(?=l[tgnp])", "uu"),
]


def latin(word: str) -> str:
    """Capitals, u and v, i and j, marks of length, ligatures, and the assimilation of prefixes."""
    plain = unicodedata.normalize("NFD", lower(word))
    plain = plain.replace("e\u0328", "ae")  # the e with a tail of medieval scribes
    plain = regex.sub(r"(?<=\p{Latin})\p{M}+", "", plain)
    plain = unicodedata.normalize("NFC", plain.translate(_LATIN_LETTERS))
    for old, new in _LATIN_FORMS:
        plain = re.sub(old, new, plain)
    return plain


_GRAVE, _ACUTE, _CIRCUMFLEX = "\u0300\u0301\u0342"
_SMOOTH, _ROUGH, _DIAERESIS, _SUBSCRIPT = "\u0313\u0314\u0308\u0345"
_ACCENT = f"[{_ACUTE}{_CIRCUMFLEX}]"
_BREATHING = f"[{_SMOOTH}{_ROUGH}]"
# In the order in which they apply, to a word whose marks are written after their letters.
_GREEK_FORMS = [
    ("[\u0304\u0306\u0323]", ""),  # long, short and doubtful
    (f"(?<=^τι){_GRAVE}(?=[σςϲ]?$)", ""),  # τὶς is the indefinite τις, for the interrogative keeps its acute
    (_GRAVE, _ACUTE),
    (f"({_ACCENT}[^']*){_ACUTE}", r"\1"),  # a second accent is thrown back from an enclitic
    # An iota with a mark of its own is a syllable, and no adscript.
    (f"([ηω]{_BREATHING}?{_ACCENT}?)ι(?!{_ACCENT}|{_BREATHING}|{_DIAERESIS})", rf"\1{_SUBSCRIPT}"),
    (f"(?<=[βγδζθκλμνξπστφχψ]){_SMOOTH}$", ""),  # a breathing typed for an apostrophe
    (f"ρ{_SMOOTH}ρ{_ROUGH}", "ρρ"),
    ("[ςϲ]", "σ"),
    ("σ$", "ς"),
]
# A word comes without the apostrophe after it. With a final sigma these would be others: ὅσ᾽ is not ὅς.
_ELIDED = {"σ", "ὅσ", "οὖσ", "πᾶσ", "ἅπασ", "ἴσ"}


def greek(word: str) -> str:
    """Capitals, the forms of sigma, accents that only the next word causes, and marks of length or doubt."""
    plain = lower(word)
    if plain in _ELIDED:
        return plain
    plain = unicodedata.normalize("NFD", plain)
    for old, new in _GREEK_FORMS:
        plain = re.sub(old, new, plain)
    return unicodedata.normalize("NFC", plain)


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
