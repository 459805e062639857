"""The inner loops of counting. The tests hold each function to a plain regex and Counter."""

import itertools
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
import pandas as pd
from scipy import sparse

from ..core.words import LETTER, code_points, matching

Tally = tuple[list, np.ndarray]  # distinct features, and how often each occurs

_LONGEST_PACKED = 32
_LOW_BYTES = np.array([2 ** (8 * size) - 1 for size in range(9)], dtype="<u8")


@cache
def _blanking(joiners: str) -> bytes:
    return bytes(b if b > 127 or chr(b).isalpha() or chr(b) in joiners else 0 for b in range(256))


def _packed(data: bytes, starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Up to 8 bytes from each start, as one integer."""
    eight_bytes_from = np.ndarray(len(data) - 7, "V8", data, strides=(1,))
    packed = eight_bytes_from[starts].view("<u8")
    packed &= _LOW_BYTES.take(sizes, mode="clip")
    return packed


def _number_long(data: bytes, starts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, list[bytes]]:
    """Equal numbers for equal chunks, refined 8 bytes at a time, and the chunk that each number stands for."""
    numbers = pd.factorize(_packed(data, starts, sizes))[0]
    for offset in range(8, _LONGEST_PACKED + 1, 8):
        rest = np.flatnonzero(sizes > offset)
        if offset < _LONGEST_PACKED:
            more = _packed(data, starts[rest] + offset, sizes[rest] - offset)
        else:
            more = np.array(
                [data[start : start + size] for start, size in zip(starts[rest], sizes[rest])], object
            )
        refined = pd.factorize(pd.factorize(more)[0] * (numbers.max(initial=0) + 1) + numbers[rest])[0]
        numbers[rest] = numbers.max(initial=0) + 1 + refined
    numbers, distinct = pd.factorize(numbers)
    somewhere = np.empty(len(distinct), np.int64)
    somewhere[numbers] = np.arange(len(numbers))
    return numbers, [
        data[a:b] for a, b in zip(starts[somewhere].tolist(), (starts + sizes)[somewhere].tolist())
    ]


def of_chunks(texts: Iterable[str], joiners: str) -> tuple[list, sparse.csr_array]:
    """Count the stretches of UTF-8 between ASCII non-letters.

    No word crosses such a byte, so the slow Unicode rules need to see each distinct chunk only once.
    Most chunks fit in 8 bytes, and are counted by sorting them as integers.
    """
    blanked = [
        b"\0%b\0\0\0\0\0\0\0\0" % text.encode("utf-8", "replace").translate(_blanking(joiners))
        for text in texts
    ]
    keys, long, long_starts, long_sizes, offset = [], [], [], [], 0
    for data in blanked:  # a text at a time stays in the processor's cache
        inside = np.frombuffer(data, np.uint8) != 0
        edges = np.flatnonzero(inside[1:] != inside[:-1])
        starts, sizes = edges[::2] + 1, edges[1::2] - edges[::2]
        keys.append(_packed(data, starts, sizes))
        long.append(np.flatnonzero(sizes > 8))
        long_starts.append(starts[long[-1]] + offset)
        long_sizes.append(sizes[long[-1]])
        offset += len(data)
    numbers, long_chunks = _number_long(
        b"".join(blanked), np.concatenate(long_starts), np.concatenate(long_sizes)
    )
    for own_keys, places, own_numbers in zip(keys, long, np.split(numbers, np.cumsum(list(map(len, long))))):
        own_keys[places] = own_numbers << 8  # no short chunk starts with a zero byte
    distinct, counts = zip(*(np.unique(own_keys, return_counts=True) for own_keys in keys))
    columns, vocabulary = pd.factorize(np.concatenate(distinct))
    chunks = vocabulary.view("S8").astype(object)
    is_long = vocabulary % 256 == 0
    chunks[is_long] = np.array(long_chunks, object)[vocabulary[is_long] >> 8]
    rows = (np.concatenate(counts), columns, np.cumsum([0, *map(len, counts)]))
    return chunks.tolist(), sparse.csr_array(rows, (len(blanked), len(chunks)))


def letters_of(text: str) -> str:
    points = code_points(text)
    return points[matching(points, LETTER)].tobytes().decode("utf-32-le")


def _renumbered(keys: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Numbers from 0 for keys below `limit`, the key behind each number, and its count."""
    if limit > 8 * len(keys):  # a table would be mostly empty
        numbers, distinct = pd.factorize(keys)
        return numbers, distinct, np.bincount(numbers)
    table = np.bincount(keys)
    distinct = np.flatnonzero(table)
    counts = table[distinct]
    table[distinct] = np.arange(len(distinct))
    return table.take(keys), distinct, counts


def of_characters(text: str, sizes: Sequence[int]) -> Tally:
    """Count character n-grams. An n-gram's number comes from its first n-1 characters' and its last's."""
    points = code_points(text).astype(np.int64)
    symbols, distinct, counts = _renumbered(points, points.max(initial=0) + 1)
    alphabet = np.array(list(map(chr, distinct)), dtype=object)
    numbers, grams = symbols, alphabet
    found = [(grams, counts)]
    for n in range(2, max(sizes) + 1):
        keys = numbers[:-1] * len(alphabet)
        keys += symbols[n - 1 :]
        numbers, distinct, counts = _renumbered(keys, len(grams) * len(alphabet))
        start, last = np.divmod(distinct, len(alphabet) or 1)
        grams = grams[start] + alphabet[last]
        found.append((grams, counts))
    all_grams, all_counts = map(np.concatenate, zip(*(found[n - 1] for n in sizes)))
    return all_grams.tolist(), all_counts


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
