"""The units that a text can be split into, each as an array of integer ids."""

import itertools
from collections.abc import Sequence

import numpy as np

from ..core.characters import lower, mask_characters, straighten, to_code_points
from ..core.counting_options import CountingOptions
from ..core.keys import factorize
from ..core.text import Text, locate_words, split_words
from ..core.tokens import TokenIds, Tokens, join_with_spans, to_arrow
from ..core.words import UNSPACED_SIGN, Tokenizer, mask_letters

CHARACTER_UNITS = ("letter", "char")
RUNNING_UNITS = ("word", *CHARACTER_UNITS)  # those that any text has
ANNOTATIONS = {"pos": "part-of-speech tags", "lemma": "lemmas"}
UNITS = (*RUNNING_UNITS, *ANNOTATIONS)


def get_separator(unit: str) -> str:
    """Return what stands between two tokens in writing."""
    return "" if unit in CHARACTER_UNITS else " "


def split_texts(
    texts: Sequence[Text], options: CountingOptions, tokenizer: Tokenizer | None = None
) -> Sequence[TokenIds]:
    """Return the tokens of each text of a batch."""
    if options.unit in ANNOTATIONS:
        return [text.annotations[options.unit] for text in texts]
    if options.unit in CHARACTER_UNITS:
        contents = [text.read() for text in texts]
        if options.lowercase:
            contents = [lower(content) for content in contents]
        return locate_characters(contents, only_letters=options.unit == "letter")
    if tokenizer is not None:
        return _split_by_tokenizer(texts, tokenizer)
    return split_words(texts, options.joiners)


def locate_units(text: Text, unit: str) -> Tokens:
    """Return a text's words, letters or characters, with their places."""
    if unit == "word":
        return locate_words(text)
    (characters,) = locate_characters([text.read()], only_letters=unit == "letter")
    return characters


def _find_unspaced_line_ends(points: np.ndarray, is_blank: np.ndarray) -> np.ndarray:
    """Return the start of each run of white space that only ends a line in a script without spaces."""
    is_unspaced = mask_characters(UNSPACED_SIGN, points)
    if not is_unspaced.any():
        return np.zeros(0, int)
    signs = np.flatnonzero(~is_blank)
    is_unspaced = is_unspaced[signs]
    line_numbers = np.cumsum(points == ord("\n"))[signs]
    return signs[:-1][is_unspaced[:-1] & is_unspaced[1:] & (np.diff(line_numbers) > 0)] + 1


def locate_characters(texts: Sequence[str], *, only_letters: bool) -> list[Tokens]:
    """Return the letters and their marks; or all characters, with one space for any white space within a text."""
    joined, spans = join_with_spans(texts)
    points = to_code_points(joined)
    if only_letters:
        is_kept = mask_letters(points)
    else:
        is_blank = mask_characters(r"[\s\x1c-\x1f]", points)
        is_kept = np.append(False, ~(is_blank[1:] & is_blank[:-1]))
        last_blanks = [start + len(text.rstrip()) for text, (start, _) in zip(texts, spans)]
        is_kept[last_blanks] = False
        if points.max() >= ord("ก"):  # no script without spaces comes before Thai
            is_kept[_find_unspaced_line_ends(points, is_blank)] = False
        points = np.where(is_blank, ord(" "), points)
    starts = np.flatnonzero(is_kept)
    alphabet, ids = factorize(points.take(starts), int(points.max()) + 1)
    tokens = Tokens(ids, to_arrow(map(chr, alphabet.tolist())), starts.astype(np.int32))
    return [tokens.between(start, end) for start, end in spans]


def _split_by_tokenizer(texts: Sequence[Text], tokenizer: Tokenizer) -> list[TokenIds]:
    words_by_text = []
    for text in texts:
        words = tokenizer(straighten(text.read()))
        if isinstance(words, str):
            raise TypeError("A tokenizer must return a list of words, not one string.")
        words_by_text.append(list(words))
    coded = to_arrow(itertools.chain.from_iterable(words_by_text)).dictionary_encode()
    vocabulary = coded.dictionary
    ends = np.cumsum([len(words) for words in words_by_text])
    return [TokenIds(ids, vocabulary) for ids in np.split(coded.indices.to_numpy(), ends[:-1])]
