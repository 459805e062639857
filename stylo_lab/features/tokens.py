"""The units that a text can be split into, each as an array of integer ids."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.ngrams import numbered
from ..core.text import Text, Tokens, side_by_side, strings, words_of
from ..core.words import Tokenizer, among, code_points, is_letter, lower, straighten

UNITS = ("word", "letter", "char", "pos", "lemma")
ANNOTATIONS = {"pos": "part-of-speech tags", "lemma": "lemmas"}


@dataclass(frozen=True)
class Splitting:
    """How texts become tokens. `joiners` are the apostrophe or hyphen that a word may hold."""

    unit: str = "word"
    lowercase: bool = False
    joiners: str = ""
    tokenizer: Tokenizer | None = None

    @property
    def by_character(self) -> bool:
        return self.unit in ("letter", "char")

    @property
    def gap(self) -> str:
        return "" if self.by_character else " "

    def split(self, texts: Sequence[Text]) -> list[Tokens]:
        if self.unit in ANNOTATIONS:
            return [text.annotations[self.unit] for text in texts]
        if self.by_character:
            contents = [lower(text.read()) if self.lowercase else text.read() for text in texts]
            return characters_of(contents, only_letters=self.unit == "letter")
        if self.tokenizer is not None:
            return _by_tokenizer(self.tokenizer, texts)
        return words_of(texts, self.joiners)

    @property
    def respells(self) -> bool:
        """Whether `respell` can change a token."""
        return self.unit in ("char", "lemma") or (
            self.unit == "word" and (self.lowercase or bool(self.joiners))
        )

    def respell(self, token: str) -> str:
        """What does not count as a difference is taken out of the vocabulary, and not of every token."""
        return straighten(lower(token) if self.lowercase else token)


def characters_of(texts: Sequence[str], *, only_letters: bool) -> list[Tokens]:
    """Letters and marks; or all characters, with one space for any white space within a text."""
    joined, stretches = side_by_side(texts)
    points = code_points(joined)
    if only_letters:
        kept = is_letter(points)
    else:
        blank = among(r"[\s\x1c-\x1f]", points)
        kept = np.append(False, ~(blank[1:] & blank[:-1]))
        kept[[start + len(text.rstrip()) for text, (start, _) in zip(texts, stretches)]] = False
        points = np.where(blank, ord(" "), points)
    starts = np.flatnonzero(kept)
    alphabet, ids = numbered(points.take(starts), int(points.max()) + 1)
    tokens = Tokens(ids, strings(map(chr, alphabet.tolist())), starts.astype(np.int32))
    return [tokens.between(*stretch) for stretch in stretches]


def _by_tokenizer(tokenizer: Tokenizer, texts: Sequence[Text]) -> list[Tokens]:
    """A tokenizer does not say where its words stand, so their places are their numbers."""
    found = []
    for text in texts:
        words = tokenizer(straighten(text.read()))
        if isinstance(words, str):
            raise TypeError("A tokenizer must return a list of words, not one string.")
        found.append(list(words))
    ends = list(itertools.accumulate(map(len, found), initial=0))
    tokens = Tokens.of(strings(itertools.chain.from_iterable(found)), np.arange(ends[-1]))
    return [tokens.between(*stretch) for stretch in itertools.pairwise(ends)]
