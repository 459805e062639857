"""Passages of a given length, counted alike, from running text or from a table of counts."""

import hashlib
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import regex

from ..core.checks import listing
from ..core.corpus import Corpus
from ..core.counts import Counts
from ..core.parallel import each
from ..core.tally import Tally, stack, tally
from ..core.text import Text, Tokens, batches
from ..core.words import IDEOGRAPHS, UNSPACED_ALPHABETS, among, code_points, in_word, runs, straighten
from ..features.drawing import as_rows, urns
from ..features.sampling import spaced
from ..features.tokens import characters_of

WORDS_AND_MARKS = "words, punctuation and their pairs"
_SIZES = {WORDS_AND_MARKS: (1, 2), "words": (1,), "character 3-grams": (3,), "letters": (1,)}
_BY_CHARACTER = ("character 3-grams", "letters")

# Quotation marks, italics marks and spacing belong to the edition, so they are no tokens.
_MARKS = r"[—…()\p{Terminal_Punctuation}]"
_DASHES = regex.compile(r"[-–—―]{2,}|[–―]|(?<!\S)-(?!\S)")
_UNSPACED = f"[{IDEOGRAPHS}{UNSPACED_ALPHABETS}]"

# For a text of so many words: the (start, length) of each passage to take.
Plan = Callable[[str, int], Sequence[tuple[int, int]]]


def _plain_typography(text: str) -> str:
    if not text.isascii() and among(_UNSPACED, code_points(text)).any():
        text = regex.sub(_UNSPACED, r" \g<0> ", text)  # each character then stands for a word
    text = straighten(unicodedata.normalize("NFKC", text)).replace("_", "")
    return _DASHES.sub("—", text.replace(". . .", "...").replace("...", "…"))


def _tokens(text: Text, kind: str) -> Tokens:
    """The place of a token is the number of its word, or of the word before it."""
    if (key := f"attribution: {kind}") in text.splits:
        return text.splits[key]
    plain = f"\n{_plain_typography(text.read())}\n"
    plain = plain.lower() if kind == "letters" else plain
    points = code_points(plain)
    inside = in_word(points)
    edges = runs(inside)
    if kind in _BY_CHARACTER:
        (tokens,) = characters_of([plain], only_letters=kind == "letters")
    elif kind == WORDS_AND_MARKS:
        marks = np.flatnonzero(among(_MARKS, points) | (in_word(points, "'-") & ~inside))
        tokens = Tokens.at(plain, np.sort(np.concatenate([edges, marks, marks + 1])))
    else:
        tokens = Tokens.at(plain, edges)
    tokens = replace(tokens, starts=edges[::2].searchsorted(tokens.starts, "right").astype(np.int32) - 1)
    return tokens if kind in _BY_CHARACTER else text.keep(key, tokens)


def _n_words(tokens: Tokens) -> int:
    return int(tokens.starts[-1]) + 1 if len(tokens) else 0


def evenly(total: int, length: int, number: int) -> list[tuple[int, int]]:
    """Up to `number` passages that do not overlap."""
    return [(start, length) for start in spaced(total, length, number, centred=True).tolist()]


def whole(name: str, total: int) -> list[tuple[int, int]]:
    return [(0, total)]


def cut(data: Corpus | Counts, plan: Plan, kind: str, seed: int) -> Counts:
    """The planned passages; their metadata is `source`, `start` and `length`."""
    return _from_counts(data, plan, seed) if isinstance(data, Counts) else _from_text(data, plan, kind)


def _meta(rows: list[tuple[str, int, int]]) -> pd.DataFrame:
    return pd.DataFrame(rows, [str(number) for number in range(len(rows))], ["source", "start", "length"])


def lengths(data: Corpus | Counts) -> pd.Series:
    if isinstance(data, Counts):
        return data.lengths
    texts = list(data.texts.records.values())
    found = each(partial(_tokens, kind=WORDS_AND_MARKS), texts, "Reading", -1, shared=True)
    words = pd.Series(map(_n_words, found), data.meta.index)
    if not words.all():
        raise ValueError(f"No words in {listing(words.index[words == 0])}. Leave such texts out.")
    return words


def _from_text(corpus: Corpus, plan: Plan, kind: str) -> Counts:
    def counted(batch: list[tuple[str, Text]]) -> tuple[list[tuple[str, int, int]], list[Tally]]:
        rows, passages = [], []
        for name, text in batch:
            tokens = _tokens(text, kind)
            for start, length in plan(name, _n_words(tokens)):
                rows.append((name, start, length))
                passages.append(tokens.between(start, start + length))
        return rows, [tally(passages, _SIZES[kind], "" if kind in _BY_CHARACTER else " ")] if rows else []

    work = list(batches(corpus.texts.records.items(), lambda item: item[1].size))
    done = list(each(counted, work, "Counting", -1, shared=True))
    ngrams, matrix = stack((one for _, tallies in done for one in tallies), n_jobs=-1)
    totals = np.maximum(matrix.sum(axis=1, dtype=np.int64), 1)  # one short word has no 3-gram
    return Counts(matrix, ngrams, totals, _meta([row for rows, _ in done for row in rows]))


def _from_counts(counts: Counts, plan: Plan, seed: int) -> Counts:
    """Word order is lost, so the tokens are dealt out in a random order."""
    plans = {name: list(plan(name, total)) for name, total in counts.lengths.items()}
    dealt = ((urn, drawn) for urn, own in zip(urns(counts, seed), plans.values()) for drawn in urn.deal(own))
    meta = _meta([(name, *passage) for name, own in plans.items() for passage in own])
    return replace(
        counts, matrix=as_rows(dealt, len(counts.ngrams)), totals=meta["length"].to_numpy(), meta=meta
    )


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
