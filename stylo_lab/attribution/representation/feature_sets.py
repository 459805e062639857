"""The kinds of features that a passage is seen through. Each turns words and marks into the tokens to count."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.characters import to_code_points
from ...core.keys import factorize
from ...core.tokens import Tokens, to_arrow
from .masking import NAME, Lexicon
from .tokens import filter_tokens, mask_word_types, respell_tokens


def _drop_spaces(tokens: Tokens, _: Lexicon) -> Tokens:
    is_space = pc.equal(tokens.vocabulary, " ").to_numpy(zero_copy_only=False)
    return filter_tokens(tokens, ~is_space[tokens.ids]) if is_space.any() else tokens


def _make_frames(tokens: Tokens, lexicon: Lexicon) -> Tokens:
    return lexicon.mask_rare_words(_drop_spaces(tokens, lexicon))


def _keep_words(tokens: Tokens, _: Lexicon) -> Tokens:
    words = filter_tokens(tokens, mask_word_types(tokens.vocabulary)[tokens.ids])
    return respell_tokens(words, pc.utf8_lower(tokens.vocabulary))


def _spell_out(tokens: Tokens, spellings: pa.Array) -> Tokens:
    """Return the characters of each token in turn. `spellings` stands for the vocabulary."""
    points = to_code_points("".join(spellings.to_pylist()))
    sizes = pc.utf8_length(spellings).to_numpy()
    alphabet, letters = factorize(points, int(points.max(initial=0)) + 1)
    letters_by_entry = pa.LargeListArray.from_arrays(np.append(0, sizes.cumsum()), letters)
    ids = letters_by_entry.take(tokens.ids).flatten().to_numpy()
    return Tokens(ids, to_arrow(map(chr, alphabet.tolist())), np.repeat(tokens.starts, sizes[tokens.ids]))


def _make_letters(tokens: Tokens, lexicon: Lexicon) -> Tokens:
    words = _keep_words(tokens, lexicon)
    return _spell_out(words, words.vocabulary)


def _make_characters(tokens: Tokens, _: Lexicon) -> Tokens:
    """Unless the typed spaces were kept, one goes before each word."""
    spellings = tokens.vocabulary
    if not pc.any(pc.equal(spellings, " ")).as_py():
        is_word = pc.or_(pa.array(mask_word_types(spellings)), pc.equal(spellings, NAME))
        spellings = pc.if_else(is_word, pc.utf8_replace_slice(spellings, 0, 0, " "), spellings)
    return _spell_out(tokens, spellings)


class FeatureSet(NamedTuple):
    name: str
    make_tokens: Callable[[Tokens, Lexicon], Tokens]
    sizes: tuple[int, ...] = (1,)  # of the n-grams
    separator: str = " "
    masks_names: bool = True
    weight: float = 1  # beside the other sets


WORDS_AND_MARKS = FeatureSet("words, punctuation and their pairs", _drop_spaces, (1, 2), weight=2)
CHARACTERS = FeatureSet("character 1- to 4-grams", _make_characters, (1, 2, 3, 4), "")
FRAMES = FeatureSet("frames", _make_frames, (1, 2, 3))
WORDS = FeatureSet("words", _keep_words, masks_names=False)
SINGLE_WORDS_AND_MARKS = FeatureSet("words and punctuation", _drop_spaces)
COMMON_WORDS = FeatureSet("words without names", _keep_words)
WORD_PAIRS = FeatureSet("pairs of words", _keep_words, (2,))
CHARACTER_TRIGRAMS = FeatureSet("character 3-grams", _make_characters, (3,), "")
LETTERS = FeatureSet("letters", _make_letters, separator="", masks_names=False)
THREE_SETS = (WORDS_AND_MARKS, CHARACTERS, FRAMES)


def make_counted_set(kind: str) -> FeatureSet:
    """A table of counts is seen through the features that it has."""
    return FeatureSet(kind, lambda tokens, _: tokens, masks_names=False)
