"""A text's sketch: the hashes of its shingles, which are its runs of six words (Broder 1997).

Which shingles are kept depends on the shingle alone, so a copy keeps the same ones.
"""

import hashlib
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from .characters import POOL, look_up
from .parallel import make_batches, map_parallel
from .text import Sketch, Text, split_words
from .tokens import concatenate_tokens, get_bytes

SHINGLE_WORDS = 6  # as _hash_shingles joins them
ONE_IN = 8  # so many shingles of a long text are kept
SAMPLED_BELOW = 2**32 // ONE_IN
ALL_SHINGLES_UP_TO = 200  # words; a sample of a shorter text's shingles would say too little
_ACCENTS = "[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]"
COINCIDENCE_BELOW = 20  # words; two people may well write the same short message


def _tabulate_byte_hashes() -> np.ndarray:
    """Editions differ in u and v, in i, j and y, and in a silent e, so these make no difference."""
    hashes = np.frombuffer(hashlib.shake_128(b"letters").digest(1024), "<u4").copy()
    hashes[list(b"vjy")] = hashes[list(b"uii")]
    hashes[ord("e")] = 0
    return hashes


_BYTE_HASHES = _tabulate_byte_hashes()


def _hash_words(vocabulary: pa.Array) -> np.ndarray:
    if not len(vocabulary):
        return np.zeros(0, np.uint32)
    words = pc.utf8_lower(vocabulary, memory_pool=POOL)
    is_accented = pc.invert(pc.string_is_ascii(words))
    if pc.any(is_accented).as_py():  # editions differ in their accents and vowel points, too
        decomposed = pc.utf8_normalize(words.filter(is_accented), "NFD")
        plain = pc.replace_substring(pc.replace_substring_regex(decomposed, _ACCENTS, ""), "ς", "σ")
        words = pc.replace_with_mask(words, is_accented, plain)
    data, offsets = get_bytes(words)
    sums = np.add.reduceat(look_up(_BYTE_HASHES, data), offsets[:-1], dtype=np.uint32)
    return (sums ^ (sums >> 15)) * np.uint32(0x2C1B3C6D) + np.uint32(1)


def _hash_shingles(words: np.ndarray) -> np.ndarray:
    """Hash each run of six words, as three pairs."""
    pairs = words[:-1] * np.uint32(0x9E3779B1) + words[1:]
    fours = pairs[:-4] * np.uint32(0x85EBCA6B) + pairs[2:-2]
    return fours * np.uint32(0xC2B2AE35) + pairs[4:]


def _digest(content: bytes | memoryview) -> bytes:
    return hashlib.sha1(content, usedforsecurity=False).digest()


def sketch_batch(texts: Sequence[Text]) -> None:
    """Give each text of a batch its sketch."""
    loaded = [text.load() for text in texts]
    tokens = split_words(loaded)
    ids, vocabulary = concatenate_tokens(tokens)
    all_words = look_up(_hash_words(vocabulary), ids)
    all_shingles = _hash_shingles(all_words)
    start = 0
    for text, content, n_words in zip(texts, loaded, map(len, tokens)):
        if n_words < COINCIDENCE_BELOW:  # so few words are the same text only if the rest is too
            digest = _digest(ascii(content.read().split()).encode())
        else:
            digest = _digest(all_words[start : start + n_words].data)
        shingles = all_shingles[start : start + max(n_words - SHINGLE_WORDS + 1, 0)]
        if n_words > ALL_SHINGLES_UP_TO:
            shingles = shingles.compress(shingles < SAMPLED_BELOW)
        text.sketch = Sketch(digest, n_words, shingles.copy())
        start += n_words


def sketch_texts(texts: Sequence[Text]) -> list[Sketch]:
    """Return each text's sketch, after making those that are missing."""
    batches = make_batches(text for text in texts if text.sketch is None)
    list(map_parallel(sketch_batch, batches, "Looking for copies", -1, shared=True))
    return [text.sketch for text in texts if text.sketch is not None]


def sketch_rows(matrix: sparse.csr_array, lengths: np.ndarray | None) -> list[Sketch]:
    """Sketch the rows of a table. Without word order, only identical counts show a copy."""
    matrix = matrix.sorted_indices()
    sketches = []
    for row, (start, end) in enumerate(zip(matrix.indptr, matrix.indptr[1:])):
        if end - start < COINCIDENCE_BELOW:  # with a few features, two texts can agree by chance
            content = b"%d" % row
        else:
            columns = matrix.indices[start:end].astype(np.int64)
            content = columns.tobytes() + matrix.data[start:end].astype(float).tobytes()
        n_words = end - start if lengths is None else int(lengths[row])
        sketches.append(Sketch(_digest(content), n_words, np.zeros(0, np.uint32)))
    return sketches
