"""Count the features of one text. The tests hold each function to a plain regex and Counter."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd

from ..words import LETTER, code_points, matching

Tally = tuple[list, np.ndarray]  # distinct features, and how often each occurs

_LOW_BYTES = np.array([2 ** (8 * size) - 1 for size in range(9)], dtype="<u8")


def of_items(counter: Counter) -> Tally:
    return list(counter), np.fromiter(counter.values(), np.int64, len(counter))


def of_tokens(tokens: Sequence[str], n: int) -> Tally:
    return of_items(Counter(map(" ".join, zip(*(tokens[start:] for start in range(n))))))


@cache
def _blanking(joiners: str) -> bytes:
    return bytes(b if b > 127 or chr(b).isalpha() or chr(b) in joiners else 0 for b in range(256))


def of_chunks(text: str, joiners: str) -> Tally:
    """Count the stretches of UTF-8 between ASCII non-letters.

    No word crosses such a byte, so the slow Unicode rules need to see each distinct chunk only once.
    Most chunks fit in 8 bytes, and are counted by sorting them as integers.
    """
    data = b"\0" + text.encode("utf-8", "replace").translate(_blanking(joiners)) + bytes(8)
    inside = np.frombuffer(data, np.uint8) != 0
    edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
    starts, ends = edges[::2], edges[1::2]
    sizes = ends - starts
    short = sizes <= 8
    eight_bytes_from = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    keys, counts = np.unique(eight_bytes_from[starts[short]] & _LOW_BYTES[sizes[short]], return_counts=True)
    long = np.flatnonzero(~short)
    rest = Counter([data[start:end] for start, end in zip(starts[long].tolist(), ends[long].tolist())])
    long_chunks, long_counts = of_items(rest)
    return keys.view("S8").tolist() + long_chunks, np.concatenate([counts, long_counts])


def letters_of(text: str) -> str:
    points = code_points(text)
    return points[matching(points, LETTER)].tobytes().decode("utf-32-le")


def of_characters(text: str, sizes: Sequence[int]) -> Tally:
    """Count character n-grams. An n-gram's number comes from its first n-1 characters' and its last's."""
    points = code_points(text)
    grams: list[str] = []
    counts = [np.zeros(0, np.int64)]
    numbers = np.zeros(len(points) + 1, np.int64)
    for n in range(1, min(max(sizes), len(points)) + 1):
        numbers, distinct = pd.factorize(numbers[:-1] * 0x110000 + points[n - 1 :])
        if n in sizes:
            somewhere = np.empty(len(distinct), np.int64)
            somewhere[numbers] = np.arange(len(numbers))
            grams += [text[start : start + n] for start in somewhere.tolist()]
            counts.append(np.bincount(numbers))
    return grams, np.concatenate(counts)
