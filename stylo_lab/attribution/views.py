"""The kinds of features that a passage is seen through, and the words that they hide."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ..core.characters import to_code_points
from ..core.keys import factorize
from ..core.tokens import Tokens, to_arrow

NAME, RARE = "‹name›", "‹word›"
_FRAME_WORDS = 300
_LOWER_CASE_SHARE = 0.1  # "Grace" is a name where "grace" is rarer than this beside it


def _is_word(vocabulary: pa.Array) -> np.ndarray:
    return pc.match_substring_regex(vocabulary, r"^\pL").to_numpy(zero_copy_only=False)


def _has(vocabulary: pa.Array, words: pa.Array) -> np.ndarray:
    return pc.is_in(vocabulary, words).to_numpy(zero_copy_only=False)


def _hidden(vocabulary: pa.Array, which: np.ndarray, mask: str) -> pa.Array:
    return pc.if_else(which, pa.scalar(mask, vocabulary.type), vocabulary)


@dataclass(frozen=True)
class Lexicon:
    """From the known texts: the capitalized words that are no names, and the most widespread words."""

    ordinary: pa.Array
    widespread: pa.Array

    @classmethod
    def of(cls, texts: Sequence[Tokens], works: np.ndarray, authors: np.ndarray) -> "Lexicon":
        sizes = [len(tokens.vocabulary) for tokens in texts]
        words = pa.concat_arrays([tokens.vocabulary for tokens in texts])
        folded = pc.utf8_lower(words)
        uses = np.concatenate([np.bincount(one.ids, minlength=size) for one, size in zip(texts, sizes)])
        is_lower = pc.equal(words, folded).to_numpy(zero_copy_only=False)
        coded = folded.dictionary_encode()
        ids, found = coded.indices.to_numpy(), coded.dictionary

        def spread(groups: np.ndarray) -> np.ndarray:
            entries = (np.ones(len(ids), bool), (ids, np.repeat(groups, sizes)))
            return np.diff(sparse.csr_array(entries, (len(found), groups.max() + 1)).indptr)

        all_uses, lower = (np.bincount(ids, weights, len(found)) for weights in (uses, uses * is_lower))
        in_works, by_authors = spread(works), spread(authors)
        # "I", "Mr" and common German nouns are always capitalized, but everybody uses them.
        everybodys = (in_works >= len(set(works)) / 2) & (by_authors >= max(2, 2 / 3 * len(set(authors))))
        is_initial = pc.utf8_length(found).to_numpy() == 1
        is_ordinary = (lower >= _LOWER_CASE_SHARE * all_uses) | everybodys | is_initial
        ordinary = pa.table({"works": -in_works, "uses": -all_uses, "word": found}).filter(
            is_ordinary & _is_word(found)
        )
        widespread = ordinary.sort_by([(name, "ascending") for name in ordinary.column_names])["word"][
            :_FRAME_WORDS
        ]
        return cls(ordinary["word"].combine_chunks(), widespread.combine_chunks())

    def without_names(self, tokens: Tokens) -> Tokens:
        folded = pc.utf8_lower(tokens.vocabulary)
        is_capitalized = pc.not_equal(tokens.vocabulary, folded).to_numpy(zero_copy_only=False)
        return _respelled(
            tokens, _hidden(tokens.vocabulary, is_capitalized & ~_has(folded, self.ordinary), NAME)
        )

    def frames(self, tokens: Tokens) -> Tokens:
        is_rare = ~_has(pc.utf8_lower(tokens.vocabulary), self.widespread) & _is_word(tokens.vocabulary)
        return _respelled(tokens, _hidden(tokens.vocabulary, is_rare, RARE))


def _respelled(tokens: Tokens, vocabulary: pa.Array) -> Tokens:
    coded = vocabulary.dictionary_encode()
    return Tokens(coded.indices.to_numpy()[tokens.ids], coded.dictionary, tokens.starts)


def _only(tokens: Tokens, kept: np.ndarray) -> Tokens:
    places = kept[tokens.ids]
    return replace(tokens, ids=tokens.ids[places], starts=tokens.starts[places])


def _unspaced(tokens: Tokens) -> Tokens:
    return _only(tokens, ~_has(tokens.vocabulary, to_arrow([" "])))


def _characters(tokens: Tokens, spellings: pa.Array) -> Tokens:
    """The characters of each token in turn. `spellings` stands for the vocabulary."""
    points, sizes = to_code_points("".join(spellings.to_pylist())), pc.utf8_length(spellings).to_numpy()
    alphabet, letters = factorize(points, int(points.max(initial=0)) + 1)
    spelled = pa.LargeListArray.from_arrays(np.append(0, sizes.cumsum()), letters)
    ids = spelled.take(tokens.ids).flatten().to_numpy()
    return Tokens(ids, to_arrow(map(chr, alphabet.tolist())), np.repeat(tokens.starts, sizes[tokens.ids]))


def _running_characters(tokens: Tokens) -> Tokens:
    """A name is one character. Where the typed spaces were dropped, one goes before each word."""
    words = tokens.vocabulary
    is_name = _has(words, to_arrow([NAME]))
    spellings = _hidden(words, is_name, "§")
    if not _has(words, to_arrow([" "])).any():
        spaced = pc.utf8_replace_slice(spellings, 0, 0, " ")
        spellings = pc.if_else(_is_word(words) | is_name, spaced, spellings)
    return _characters(tokens, spellings)


def _words(tokens: Tokens) -> Tokens:
    return _only(tokens, _is_word(tokens.vocabulary))


class View(NamedTuple):
    """`tokens` takes a text's words and marks, with or without its names. N-grams of `sizes` are counted."""

    tokens: Callable[[Tokens, Lexicon], Tokens]
    sizes: tuple[int, ...]
    gap: str = " "
    hides_names: bool = True


WORDS_AND_MARKS, CHARACTERS, FRAMES = (
    "words, punctuation and their pairs",
    "character 1- to 4-grams",
    "frames",
)
THREE_VIEWS = (WORDS_AND_MARKS, CHARACTERS, FRAMES)
VIEWS = {
    WORDS_AND_MARKS: View(lambda tokens, _: _unspaced(tokens), (1, 2)),
    CHARACTERS: View(lambda tokens, _: _running_characters(tokens), (1, 2, 3, 4), ""),
    FRAMES: View(lambda tokens, lexicon: lexicon.frames(_unspaced(tokens)), (1, 2, 3)),
    "words": View(lambda tokens, _: _words(tokens), (1,), hides_names=False),
    "character 3-grams": View(lambda tokens, _: _running_characters(tokens), (3,), ""),
    "letters": View(
        lambda tokens, _: _characters(_words(tokens), pc.utf8_lower(tokens.vocabulary)), (1,), "", False
    ),
}
