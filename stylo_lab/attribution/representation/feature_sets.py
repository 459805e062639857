"""The kinds of features that a passage is seen through. Each turns words and marks into the tokens to count."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.characters import to_code_points
from ...core.keys import factorize
from ...core.tokens import Tokens, to_arrow
from .masking import Lexicon, mask_among, mask_marks
from .tokens import filter_tokens, mask_word_types, respell_tokens


def _drop_spaces(tokens: Tokens, _: Lexicon) -> Tokens:
    return filter_tokens(tokens, ~mask_among(tokens.vocabulary, [" "])[tokens.ids])


def _drop_marks(tokens: Tokens, _: Lexicon) -> Tokens:
    return filter_tokens(tokens, ~mask_marks(tokens.vocabulary)[tokens.ids])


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
    return _spell_out(_drop_marks(tokens, lexicon), pc.utf8_lower(tokens.vocabulary))


def _make_characters(tokens: Tokens, lexicon: Lexicon) -> Tokens:
    """Spell out a text as it was typed; or else its words alone, each after a space."""
    if mask_among(tokens.vocabulary, [" "]).any():
        return _spell_out(tokens, tokens.vocabulary)
    return _spell_out(_drop_marks(tokens, lexicon), pc.utf8_replace_slice(tokens.vocabulary, 0, 0, " "))


class FeatureSet(NamedTuple):
    name: str
    make_tokens: Callable[[Tokens, Lexicon], Tokens] = lambda tokens, _: tokens
    sizes: tuple[int, ...] = (1,)  # of the n-grams
    separator: str = " "
    masks_names: bool = True
    needs_mark: bool = False  # keep only the n-grams that hold a mark


# The verdict's three sets. An editor's marks can change only the last.
WORDS_AND_PAIRS = FeatureSet("words and their pairs", _drop_marks, (1, 2))
CHARACTERS = FeatureSet("character 1- to 4-grams", _make_characters, (1, 2, 3, 4), "")
MARK_FRAMES = FeatureSet("frames with punctuation", _make_frames, (1, 2, 3), needs_mark=True)
FOR_A_VERDICT = (WORDS_AND_PAIRS, CHARACTERS, MARK_FRAMES)

WORDS_AND_MARKS = FeatureSet("words, punctuation and their pairs", _drop_spaces, (1, 2))
WORDS = FeatureSet("words", _keep_words, masks_names=False)
CHARACTER_TRIGRAMS = FeatureSet("character 3-grams", _make_characters, (3,), "")
LETTERS = FeatureSet("letters", _make_letters, separator="", masks_names=False)
