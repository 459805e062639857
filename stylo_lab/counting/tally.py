"""The inner loops of counting. The tests hold each function to a plain regex and Counter."""

import itertools
from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd
from scipy import sparse

from ..words import LETTER, code_points, matching

Tally = tuple[list, np.ndarray]  # distinct features, and how often each occurs

_LOW_BYTES = np.array([2 ** (8 * size) - 1 for size in range(9)], dtype="<u8")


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
    return keys.view("S8").tolist() + list(rest), np.append(
        counts, np.fromiter(rest.values(), int, len(rest))
    )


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


def of_tokens(texts: Sequence[Sequence[str]], sizes: Sequence[int]) -> tuple[list, sparse.csr_array]:
    """Count the token n-grams of several texts. Only the distinct ones are ever spelled out."""
    lengths = np.array([len(tokens) for tokens in texts])
    symbols, alphabet = pd.factorize(np.fromiter(itertools.chain.from_iterable(texts), object, lengths.sum()))
    row = np.repeat(np.arange(len(texts), dtype=np.int32), lengths)
    starts, numbers = np.arange(len(symbols)), np.zeros(len(symbols), np.int64)
    grams: list[str] = []
    tables = []
    for n in range(1, max(sizes) + 1):
        fits = starts + n <= np.cumsum(lengths)[row[starts]]
        starts = starts[fits]
        numbers, distinct = pd.factorize(numbers[fits] * len(alphabet) + symbols[starts + n - 1])
        if n in sizes:
            somewhere = np.empty(len(distinct), np.int64)
            somewhere[numbers] = starts
            grams += map(
                " ".join, zip(*(alphabet[symbols[somewhere + shift]].tolist() for shift in range(n)))
            )
            ones = np.ones(len(starts), np.int32)
            # By way of columns, the rows come out sorted and need no sort to be summed.
            tables.append(
                sparse.csc_array((ones, (row[starts], numbers)), (len(texts), len(distinct))).tocsr()
            )
    return grams, sparse.hstack(tables, format="csr")
