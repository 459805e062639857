"""Find texts that are copies of others: exact, nearly exact, or one inside another.

A text is sketched by hashes of its runs of six words. Which runs are kept depends on the run alone, so a
copy keeps the same ones.
"""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from .parallel import each
from .text import Sketch, Text, batches, on_one_vocabulary, words_of
from .words import looked_up

_RUN = 6
_ONE_IN = 8
_SAMPLED_BELOW = 2**32 // _ONE_IN
_ALL_RUNS_UP_TO = 200  # words; a sample of a shorter text's runs would say too little
_LEAST_WORDS = 30  # that two texts must share, unless they are identical
_LEAST_SHARE = 0.5  # of the shorter text
_STOCK_ABOVE = 25  # a run in more texts than this is a formula; leaving those out keeps the work linear
_LONGEST_FOOTER = 1000  # words
_LEAST_OWN_WORDS = 12
COINCIDENCE_BELOW = 20  # words; two people may well write the same short message


@cache
def _letter_values() -> np.ndarray:
    """Editions differ in u and v, in i, j and y, and in a silent e, so these make no difference."""
    values = np.frombuffer(hashlib.shake_128(b"letters").digest(1024), "<u4").copy()
    values[list(b"vjy")], values[ord("e")] = values[list(b"uii")], 0
    return values


def _word_hashes(vocabulary: pa.Array) -> np.ndarray:
    _, offsets, data = pc.utf8_lower(vocabulary).buffers()
    starts = np.frombuffer(offsets, np.int64, len(vocabulary) + 1)
    sums = np.add.reduceat(
        looked_up(_letter_values(), np.frombuffer(data, np.uint8, starts[-1])), starts[:-1], dtype=np.uint32
    )
    return (sums ^ (sums >> 15)) * np.uint32(0x2C1B3C6D) + np.uint32(1)


def sketch_batch(texts: Sequence[Text]) -> list[Sketch]:
    if new := [text for text in texts if text.sketch is None]:
        held = [text.held() for text in new]
        tokens = words_of(held)
        ids, vocabulary = on_one_vocabulary(tokens)
        words = looked_up(_word_hashes(vocabulary), ids) if len(ids) else np.zeros(0, np.uint32)
        twos = words[:-1] * np.uint32(0x9E3779B1) + words[1:]
        runs = (twos[:-4] * np.uint32(0x85EBCA6B) + twos[2:-2]) * np.uint32(0xC2B2AE35) + twos[4:]
        start = 0
        for text, content, length in zip(new, held, map(len, tokens)):
            own = runs[start : start + max(length - _RUN + 1, 0)]
            whole = (
                words[start : start + length].tobytes()
                if length >= COINCIDENCE_BELOW
                else ascii(content.read().split()).encode()
            )
            kept = own.copy() if length <= _ALL_RUNS_UP_TO else own[own < _SAMPLED_BELOW]
            text.sketch = Sketch(hashlib.sha1(whole, usedforsecurity=False).digest(), length, kept)
            start += length
    return [text.sketch for text in texts if text.sketch is not None]


def sketches_of(texts: Sequence[Text]) -> list[Sketch]:
    if missing := list(batches(text for text in texts if text.sketch is None)):
        for _ in each(sketch_batch, missing, "Looking for copies", -1, shared=True):
            pass
    return sketch_batch(texts)


def _all_runs(sketches: Sequence[Sketch]) -> tuple[np.ndarray, np.ndarray]:
    """Each distinct run of each text, by run: the run, and the text's number."""
    texts = np.repeat(np.arange(len(sketches), dtype=np.uint64), [len(one.runs) for one in sketches])
    keys = np.concatenate([one.runs for one in sketches], dtype=np.uint64) << 32 | texts
    keys.sort()
    keys = keys[np.append(True, keys[1:] != keys[:-1])] if len(keys) else keys
    return (keys >> 32).astype(np.uint32), keys.astype(np.uint32)


class Originals:
    """Sketches to look others up in."""

    def __init__(self, sketches: Sequence[Sketch]) -> None:
        self.sketches = sketches
        self._first = {one.whole: number for number, one in reversed(list(enumerate(sketches)))}
        self._distinct = sorted(self._first.values())
        runs, texts = _all_runs([sketches[number] for number in self._distinct])
        starts = np.flatnonzero(np.append(True, runs[1:] != runs[:-1]))[: len(runs)]
        self._runs, self._spread = runs[starts], np.diff(np.append(starts, len(runs)))
        entries = (np.repeat(self._spread <= _STOCK_ABOVE, self._spread), texts, np.append(starts, len(runs)))
        self._holders = sparse.csr_array(entries, (len(starts), len(self._distinct)), dtype=np.int32)
        self._holders.eliminate_zeros()

    def _places(self, runs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where each run stands in the index, and how many texts have it."""
        if not len(self._runs):
            return np.zeros(len(runs), int), np.zeros(len(runs), int)
        places = np.minimum(self._runs.searchsorted(runs), len(self._runs) - 1)
        return places, np.where(self._runs[places] == runs, self._spread[places], 0)

    def _own_runs(self, sketch: Sketch) -> np.ndarray:
        """Without formulas, and without a header or footer that three texts or more share."""
        spread, per_run = self._places(sketch.runs)[1], 1 if sketch.words <= _ALL_RUNS_UP_TO else _ONE_IN
        kept, shared, sampled = spread <= _STOCK_ABOVE, spread >= 3, sketch.runs < _SAMPLED_BELOW
        if np.count_nonzero(~shared) * per_run >= _LEAST_OWN_WORDS:
            for side in (slice(None), slice(None, None, -1)):
                # Only the sampled runs show what a short text shares with long ones.
                edge = np.append((~shared & sampled)[side], True).argmax()
                if edge * per_run <= _LONGEST_FOOTER:
                    kept[side][: np.flatnonzero(shared[side][:edge]).max(initial=-1) + 1] = False
        return sketch.runs[kept]

    def _confirmed(self, short: tuple[Sketch, np.ndarray], long: tuple[Sketch, np.ndarray]) -> bool:
        sampled = long[0].words > _ALL_RUNS_UP_TO
        asked = np.unique(short[1][short[1] < _SAMPLED_BELOW] if sampled else short[1])
        distinct = np.unique(long[1])
        shared = int(np.count_nonzero(np.isin(asked, distinct, assume_unique=True)))
        # A text that repeats itself has so few runs that another shares them by chance.
        chance = min(1.4 * (1 - len(distinct) / max(len(long[1]), 1)), 1)
        if shared <= len(asked) * chance + 5 * (len(asked) * chance * (1 - chance)) ** 0.5:
            return False
        if sampled and 3 <= shared < _LEAST_WORDS / 4:
            return shared >= 0.9 * len(asked)
        return shared >= (_LEAST_WORDS / 4 if sampled else _LEAST_WORDS) and shared >= _LEAST_SHARE * len(
            asked
        )

    def _near(self, others: Sequence[Sketch], pairs: sparse.coo_array) -> Iterator[tuple[int, int]]:
        """Of the pairs with their numbers of shared runs, those that are copies."""

        def sizes(sketches: Sequence[Sketch]) -> np.ndarray:
            return np.array([min(len(one.runs), one.words // _ONE_IN) for one in sketches])

        mine = [self.sketches[number] for number in self._distinct]
        least = np.minimum(sizes(others)[pairs.row], sizes(mine)[pairs.col])
        likely = (pairs.data >= 3) & ((pairs.data > least / 8) | (pairs.data * _ONE_IN > _LONGEST_FOOTER))
        own = cache(lambda sketch: (sketch, self._own_runs(sketch)))
        for row, column in zip(pairs.row[likely].tolist(), pairs.col[likely].tolist()):
            if self._confirmed(
                *map(own, sorted([others[row], mine[column]], key=lambda one: (one.words, one.whole)))
            ):
                yield row, self._distinct[column]

    def among_themselves(self) -> list[tuple[int, int]]:
        """The pairs of which one is a copy of the other, or is inside it."""
        exact = [
            (n, self._first[one.whole]) for n, one in enumerate(self.sketches) if self._first[one.whole] != n
        ]
        shared = self._holders[self._spread > 1]
        near = self._near(
            [self.sketches[n] for n in self._distinct], sparse.triu(shared.T @ shared, 1).tocoo()
        )
        return exact + [(self._distinct[row], other) for row, other in near]

    def behind(self, others: Sequence[Sketch]) -> dict[int, int]:
        """For each of other texts that is a copy of one of these, or holds one, the number of that."""
        runs, texts = _all_runs(others)
        places, spread = self._places(runs)
        entries = (np.ones(np.count_nonzero(spread), np.int32), (texts[spread > 0], places[spread > 0]))
        pairs = (sparse.csr_array(entries, (len(others), len(self._runs))) @ self._holders).tocoo()
        exact = {n: self._first[one.whole] for n, one in enumerate(others) if one.whole in self._first}
        return dict(sorted(self._near(others, pairs), reverse=True)) | exact


def sketch_rows(matrix: sparse.csr_array, lengths: np.ndarray | None) -> list[Sketch]:
    """Without word order, only texts with identical counts can be told to be copies."""
    matrix, sketches = matrix.sorted_indices(), []
    for row, (start, end) in enumerate(zip(matrix.indptr, matrix.indptr[1:])):
        content = (
            matrix.indices[start:end].astype(np.int64).tobytes()
            + matrix.data[start:end].astype(float).tobytes()
        )
        # With a few features, two texts can agree by chance.
        telling = end - start >= COINCIDENCE_BELOW
        whole = hashlib.sha1(content if telling else b"%d" % row, usedforsecurity=False).digest()
        sketches.append(
            Sketch(whole, end - start if lengths is None else int(lengths[row]), np.zeros(0, np.uint32))
        )
    return sketches
