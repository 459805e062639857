"""Words and marks as attribution sees them. The words are those of `sl.count`.

In attribution's tokens, `starts` holds the number of the token's word; a mark has that of the word before it.
"""

import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ...core.characters import mask_characters, straighten, to_code_points
from ...core.corpus import Corpus
from ...core.counts import Counts
from ...core.parallel import make_batches, map_parallel
from ...core.text import Text
from ...core.tokens import Tokens, encode_spans, to_arrow
from ...core.words import IDEOGRAPHS, UNSPACED_ALPHABETS, mask_words

UNSELECTED = "‹unselected›"  # stands for the tokens that a table of counts has no column for

# Quotation marks, italics marks and spacing belong to the edition, so they are no tokens.
_MARKS = r"[—…()（）\p{Terminal_Punctuation}]"
_DASHES = "[-\u2010\u2011–—―]"
_MOST_CAPITALIZED = 0.9  # of the words; past it, the text is written in capitals
_LONGEST_ESTIMATE = 100_000  # words
_UNSPACED = f"[{IDEOGRAPHS}{UNSPACED_ALPHABETS}]"


def _mask_word_starts(points: np.ndarray, in_word: np.ndarray) -> np.ndarray:
    """In a script without spaces, each character counts as a word."""
    is_start = in_word & ~np.roll(in_word, 1)
    if points.max() >= ord("ก"):
        stands_alone = mask_characters(_UNSPACED, points)
        is_start |= in_word & (stands_alone | np.roll(stands_alone, 1))
    return is_start


def locate_word_starts(text: Text) -> np.ndarray:
    """Return the character at which each word starts."""
    points = to_code_points(f"\n{text.read()}\n")
    return np.flatnonzero(_mask_word_starts(points, mask_words(points))) - 1


def _find_marks(points: np.ndarray, in_word: np.ndarray) -> np.ndarray:
    """Return the places of the punctuation. Every dash becomes "—" and every row of dots "…", in `points` too."""
    is_joiner = mask_words(points, "'-") & ~in_word
    points[mask_characters(_DASHES, points) & ~is_joiner] = ord("—")
    dots = np.flatnonzero(points == ord("."))
    rows_of_three = np.flatnonzero(dots[2:] - dots[:-2] <= 4)
    rows_of_three = rows_of_three[~in_word[dots[rows_of_three] + 1] & ~in_word[dots[rows_of_three + 2] - 1]]
    points[dots[rows_of_three[:, None] + np.arange(3)]] = ord("…")

    marks = np.flatnonzero(mask_characters(_MARKS, points) | is_joiner)
    is_long = np.isin(points[marks], [ord("—"), ord("…")])
    continues = (np.diff(marks) <= 2) & (np.diff(points[marks]) == 0) & ~in_word[marks[1:] - 1]
    return marks[~(is_long & np.append(False, continues))]


def _restore_capitals(points: np.ndarray, word_starts: np.ndarray, text: Text) -> None:
    """Give a normalized text its capitals back, since they are what shows its names."""
    printed, places = text.find_as_printed(word_starts - 1)
    printed_initials = to_code_points(printed).take(places, mode="clip")
    capitalized = word_starts[mask_characters(r"\p{Lu}", printed_initials)]
    initials, numbers = np.unique(points[capitalized], return_inverse=True)
    capitals = np.array([ord(chr(initial).upper()[0]) for initial in initials], points.dtype)
    points[capitalized] = capitals[numbers]


def _split_text(text: Text, as_typed: bool) -> Tokens:
    points = to_code_points(f"\n{text.read().rstrip()}\n")
    points = points.astype(np.promote_types(points.dtype, np.uint16))  # wide enough for a dash
    in_word = mask_words(points)
    starts_word = _mask_word_starts(points, in_word)
    word_starts = np.flatnonzero(starts_word)
    word_ends = np.flatnonzero(in_word[:-1] & (starts_word[1:] | ~in_word[1:])) + 1
    if not len(word_starts):
        return Tokens.from_strings([], [])
    if text.original is not None:
        _restore_capitals(points, word_starts, text)
    if as_typed:
        points[mask_characters(r"\d", points)] = ord("0")  # which number it is belongs to the subject
        marks = np.flatnonzero(~in_word[:-1])
    else:
        marks = _find_marks(points, in_word)
    marks = marks[marks > word_starts[0]]

    edges = np.sort(np.concatenate([word_starts, word_ends, marks, marks + 1]), kind="stable")
    tokens = encode_spans(points, edges)
    vocabulary = tokens.vocabulary
    if not as_typed and not pc.all(pc.string_is_ascii(vocabulary)).as_py():
        vocabulary = to_arrow(map(_even_out, vocabulary.to_pylist()))
    if mask_characters(r"\p{Lu}", points[word_starts]).mean() > _MOST_CAPITALIZED:
        vocabulary = pc.utf8_lower(vocabulary)  # or every rare word would pass for a name
    word_numbers = np.cumsum(starts_word[edges[::2]], dtype=np.int32) - 1
    return Tokens(tokens.ids, vocabulary, word_numbers)


def _even_out(token: str) -> str:
    return token if token.isascii() or token == "…" else straighten(unicodedata.normalize("NFKC", token))


def split_corpus(corpus: Corpus, as_typed: bool) -> list[Tokens]:
    """Return each text's words and marks. As typed, every character between the words is a mark, spaces too."""
    kind = "words and all else" if as_typed else "words and marks"

    def split_batch(texts: list[Text]) -> list[Tokens]:
        tokens = [text.splits[kind] if kind in text.splits else _split_text(text, as_typed) for text in texts]
        for text, own in zip(texts, tokens):
            text.remember(kind, own)
        return tokens

    batches = map_parallel(
        split_batch, make_batches(corpus.texts.records.values()), "Reading", -1, shared=True
    )
    return [tokens for batch in batches for tokens in batch]


def estimate_counts(percentages: Counts) -> Counts:
    """Take each text's rarest feature to stand in it once. The text is at least that long. Raw counts stay."""
    if percentages.totals is not None:
        return percentages
    matrix = percentages.matrix
    rarest = [row[row > 0].min(initial=100) for row in np.split(matrix.data, matrix.indptr[1:-1])]
    totals = np.minimum(np.round(100 / np.array(rarest)), _LONGEST_ESTIMATE).astype(int)
    counts = (sparse.diags_array(totals / 100) @ matrix).rint().astype(int)
    return percentages.with_rows(counts, np.maximum(totals, counts.sum(axis=1)), percentages.meta)


def deal_counts(counts: Counts, seed: int = 0) -> list[Tokens]:
    """Make texts of a table. Word order is lost, so each text's tokens come in a random order."""
    counts = estimate_counts(counts)
    totals = counts.require_raw("Cutting passages")
    vocabulary = pa.concat_arrays([to_arrow(counts.features), to_arrow([UNSELECTED])])
    alphabetical_rank = counts.ngrams.rank_by_spelling()  # the ranks by count depend on the other texts
    word_numbers = np.arange(totals.max(), dtype=np.int32)
    matrix = counts.matrix
    texts = []
    for row, total in enumerate(totals.tolist()):
        entries = slice(matrix.indptr[row], matrix.indptr[row + 1])
        order = np.argsort(alphabetical_rank[matrix.indices[entries]])
        ids = np.full(total, counts.n_features, np.min_scalar_type(counts.n_features))
        selected = np.repeat(matrix.indices[entries][order], matrix.data[entries][order])
        ids[: len(selected)] = selected
        np.random.default_rng([seed, total]).shuffle(ids)
        texts.append(Tokens(ids, vocabulary, word_numbers[:total]))
    return texts


def count_words(tokens: Tokens) -> int:
    return int(tokens.starts[-1]) + 1 if len(tokens) else 0


def mask_word_types(vocabulary: pa.Array) -> np.ndarray:
    """Say which entries of a vocabulary are words, and not marks."""
    return pc.match_substring_regex(vocabulary, r"^\pL").to_numpy(zero_copy_only=False)


def respell_tokens(tokens: Tokens, vocabulary: pa.Array) -> Tokens:
    """Give each entry of the vocabulary a new spelling. Entries that are now alike become one."""
    coded = vocabulary.dictionary_encode()
    return Tokens(coded.indices.to_numpy().take(tokens.ids), coded.dictionary, tokens.starts)


def filter_tokens(tokens: Tokens, is_kept: np.ndarray) -> Tokens:
    return Tokens(tokens.ids[is_kept], tokens.vocabulary, tokens.starts[is_kept])
