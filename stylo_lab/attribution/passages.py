"""Passages of a given length, counted alike, from running text or from a table of counts."""

import hashlib
import itertools
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import regex
from scipy import sparse

from ..core.checks import listing
from ..core.corpus import Corpus, Texts
from ..core.counts import Counts
from ..core.words import IDEOGRAPHS, UNSPACED_ALPHABETS, WORD, code_points, matching, straighten, word_spans
from ..features.counting import count
from ..features.sampling import generator

# Quotation marks, italics marks and spacing belong to the edition, so they are no tokens.
_TOKEN = regex.compile(rf"{WORD.pattern}|\.\.\.|[—()\p{{Terminal_Punctuation}}]|(?<=\p{{L}})['-](?=\p{{L}})")
_DASHES = regex.compile(r"[-–—―]{2,}|[–―]|(?<!\S)-(?!\S)")
_UNSPACED = regex.compile(f"[{IDEOGRAPHS}{UNSPACED_ALPHABETS}]")

# For a text of so many words: the (start, length) of each passage to take.
Plan = Callable[[str, int], Sequence[tuple[int, int]]]


def plain_typography(text: str) -> str:
    text = straighten(unicodedata.normalize("NFKC", text)).replace("_", "")
    return _DASHES.sub("—", text)


@lru_cache(maxsize=2**18)
def _tokens_in(chunk: str) -> tuple[str, ...]:
    """What lies between two spaces recurs so often that the rules need to see it only once."""
    return tuple(_TOKEN.findall(plain_typography(chunk)))


def words_and_punctuation(text: str) -> list[str]:
    return list(itertools.chain.from_iterable(map(_tokens_in, text.replace(". . .", "...").split())))


KINDS: dict[str, dict[str, Any]] = {
    "words, punctuation and their pairs": {"tokenizer": words_and_punctuation, "n": [1, 2]},
    "words": {},
    "character 3-grams": {"unit": "char", "n": 3},
    "letters": {"unit": "letter", "lowercase": True},
}


def evenly(total: int, length: int, number: int) -> list[tuple[int, int]]:
    """Up to `number` passages that do not overlap, each in the middle of its share of the text."""
    number = min(number, total // length)
    return [((2 * i + 1) * total // (2 * number) - length // 2, length) for i in range(number)]


def whole(name: str, total: int) -> list[tuple[int, int]]:
    return [(0, total)]


def cut(data: Corpus | Counts, plan: Plan, kind: str, seed: int) -> Counts:
    """The planned passages; their metadata is `source`, `start` and `length`."""
    return _from_counts(data, plan, seed) if isinstance(data, Counts) else _from_text(data, plan, kind)


def _meta(rows: list[tuple[str, int, int]]) -> pd.DataFrame:
    return pd.DataFrame(rows, [str(number) for number in range(len(rows))], ["source", "start", "length"])


def _spaced(text: str) -> str:
    """In a script without spaces, each character stands for a word."""
    if text.isascii() or not matching(code_points(text), _UNSPACED).any():
        return text
    return _UNSPACED.sub(r" \g<0> ", text)


def lengths(data: Corpus | Counts) -> pd.Series:
    if isinstance(data, Counts):
        return data.lengths
    words = pd.Series(
        [len(word_spans(straighten(_spaced(text)))) for text in data.texts.values()], data.meta.index
    )
    if not words.all():
        raise ValueError(f"No words in {listing(words.index[words == 0])}. Leave such texts out.")
    return words


def _from_text(corpus: Corpus, plan: Plan, kind: str) -> Counts:
    rows, texts = [], []
    for name, original in corpus.texts.items():
        text = _spaced(original)
        edges = np.append(word_spans(straighten(text))[:, 0], len(text))
        for start, length in plan(name, len(edges) - 1):
            rows.append((name, start, length))
            passage = text[edges[start] : edges[start + length]] + " . ." * (
                length < 3
            )  # never without a 3-gram
            texts.append(plain_typography(passage) if KINDS[kind].get("unit") == "char" else passage)
    meta = _meta(rows)
    return count(Corpus(Texts(dict(zip(meta.index, texts))), meta), **KINDS[kind])


def _from_counts(counts: Counts, plan: Plan, seed: int) -> Counts:
    """Word order is lost, so the tokens are dealt out in a random order."""
    rows, blocks = [], []
    width = len(counts.features)
    for row, (name, total) in enumerate(counts.lengths.items()):
        span = slice(*counts.matrix.indptr[row : row + 2])
        columns, values = counts.matrix.indices[span], counts.matrix.data[span]
        by_spelling = np.argsort(counts.features[columns])  # ranks depend on the other texts
        unlisted = np.full(total - values.sum(), width)
        tokens = generator(seed, name).permutation(
            np.append(np.repeat(columns[by_spelling], values[by_spelling]), unlisted)
        )
        for start, length in plan(name, total):
            rows.append((name, start, length))
            blocks.append(np.unique(tokens[start : start + length], return_counts=True))
    starts = np.cumsum([0, *(len(columns) for columns, _ in blocks)])
    columns, values = map(np.concatenate, zip(*blocks))
    matrix = sparse.csr_array((values, columns, starts), (len(rows), width + 1))[:, :width]
    meta = _meta(rows)
    return replace(counts, matrix=matrix, totals=meta["length"].to_numpy(), meta=meta)


def checksums(data: Corpus | Counts) -> pd.Series:
    """SHA-256 of each text as read, or of its counts in order of spelling."""
    if isinstance(data, Corpus):
        contents = iter(data.texts.values())
    else:
        rows = (data.matrix[[row]] for row in range(len(data)))
        contents = (repr(sorted(zip(data.features[row.indices], row.data.tolist()))) for row in rows)
    return pd.Series(
        [hashlib.sha256(text.encode("utf-8", "replace")).hexdigest() for text in contents], data.meta.index
    )
