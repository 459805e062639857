"""Features as their texts write them. Counting parts “qu’on” into two words, and may take the capital from “I”."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

import regex

from .corpus import Corpus
from .counts import Texts
from .words import WORD

_MOST_TEXTS = 10
_MOST_CHARACTERS = 30_000  # of each
_WITH_APOSTROPHES = regex.compile(rf"(?:(?<=\p{{L}}(['’])))?({WORD.pattern})(?:(?=(['’])\p{{L}}))?")


def spell_as_written(features: Iterable[str], texts: Texts) -> list[str]:
    """Give each word of these lower-cased features its commonest form, with the apostrophe that joins it to another."""
    if not isinstance(texts, Corpus):
        return list(features)
    sample = "\n".join(text[:_MOST_CHARACTERS] for text in islice(texts.texts.values(), _MOST_TEXTS))
    form_of: dict[str, str] = {}
    for (before, word, after), _ in Counter(_WITH_APOSTROPHES.findall(sample)).most_common():
        form_of.setdefault(word.lower(), before + word + after)
    written = (" ".join(form_of.get(word, word) for word in feature.split(" ")) for feature in features)
    return [regex.sub(r"['’] ['’]?| ['’]", "’", feature) for feature in written]


def spell_as_counted(feature: str) -> str:
    """Do the reverse."""
    return " ".join(regex.sub(r"['’]", " ", feature).lower().split())
