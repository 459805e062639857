"""Stage: count. Texts stream through in batches, so memory follows the counts and not the corpus."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import sparse

from ..core.checks import choose, listing, whole_number
from ..core.corpus import Corpus, Tags, Texts, require_corpus
from ..core.counts import Counts
from ..core.parallel import each
from ..core.words import Tokenizer, straighten, word_pattern
from . import tally
from .unspaced import refuse_unspaced

UNITS = ("word", "letter", "char", "pos")
_BATCH_CHARACTERS = 8_000_000


@dataclass(frozen=True)
class _Rule:
    unit: str
    sizes: tuple[int, ...]
    lowercase: bool
    joiners: str
    tokenizer: Tokenizer | None

    @property
    def by_chunks(self) -> bool:
        return self.unit == "word" and self.sizes == (1,) and self.tokenizer is None

    def words(self, text: str) -> list[str]:
        words = (self.tokenizer or word_pattern(self.joiners).findall)(straighten(text))
        if isinstance(words, str):
            raise TypeError("A tokenizer must return a list of words, not one string.")
        return [word.lower() for word in words] if self.lowercase else list(words)

    def characters(self, text: str) -> str:
        text = straighten(text.lower() if self.lowercase else text)
        return tally.letters_of(text) if self.unit == "letter" else " ".join(text.split())


def count(
    corpus: Corpus,
    unit: str = "word",
    n: int | Sequence[int] = 1,
    lowercase: bool = False,
    *,
    contractions: bool = False,
    hyphens: bool = False,
    tokenizer: Tokenizer | None = None,
    n_jobs: int = -1,
) -> Counts:
    """Count the n-grams of each text. Features rank by summed count, ties by spelling.

    unit: "word" is a run of letters with their combining marks; "letter" drops everything else, so
    n-grams run across words; "char" keeps punctuation, and one space for any white space; "pos" counts tags.
    n: one size, or several such as `[1, 2, 3]`. Case is kept, as in Evert et al. (2017).
    contractions, hyphens: keep "don't" or "well-known" whole. tokenizer: your own text -> list of words.
    """
    require_corpus(corpus, "Counting")
    choose("unit", unit, UNITS)
    sizes = tuple(sorted({whole_number("n", size) for size in np.atleast_1d(n).tolist()}))
    if unit != "word" and (contractions or hyphens or tokenizer):
        raise ValueError(f'contractions, hyphens and tokenizer apply to unit="word", not {unit!r}.')
    if unit == "pos" and (untagged := [name for name in corpus.texts if name not in corpus.tags]):
        raise ValueError(
            f"No part-of-speech tags in {listing(untagged)}. Read CoNLL-U or tagged TEI, or use sl.tag(corpus)."
        )
    rule = _Rule(unit, sizes, lowercase, "'" * contractions + "-" * hyphens, tokenizer)
    if unit == "word" and tokenizer is None and not rule.by_chunks:
        count(corpus, n_jobs=n_jobs)  # refuses unspaced scripts

    features, matrix = _merge(each(partial(_count_batch, rule), _batches(corpus, unit), "Counting", n_jobs))
    if rule.by_chunks:
        features, chunk_to_words = _split_chunks(features, rule)
        matrix = matrix @ chunk_to_words
    totals = matrix.sum(axis=1, dtype=np.int64)
    settings: dict[str, object] = {
        "unit": unit,
        "n": sizes[0] if len(sizes) == 1 else list(sizes),
        "lowercase": lowercase,
    }
    named_tokenizer = getattr(tokenizer, "__name__", "custom") if tokenizer else None
    extras = {"contractions": contractions, "hyphens": hyphens, "tokenizer": named_tokenizer}
    settings |= {option: value for option, value in extras.items() if value}
    counts = Counts(matrix, np.array(features, dtype=object), totals, corpus.meta.copy(), settings)
    if (totals == 0).any():
        raise ValueError(
            f"No {counts.kind} in {listing(corpus.meta.index[totals == 0])}: empty or too short. "
            "Leave such texts out with corpus.subset."
        )
    if rule.by_chunks:
        refuse_unspaced(counts)
    return replace(counts, matrix=matrix.astype(np.int32)).ranked()


def _batches(corpus: Corpus, unit: str) -> list[tuple[Texts, Mapping[str, Tags]]]:
    groups: dict[int, list[str]] = defaultdict(list)
    size = 0
    for name, source in corpus.texts.sources.items():
        groups[size // _BATCH_CHARACTERS].append(name)
        size += len(source) if isinstance(source, str) else getattr(source, "size", _BATCH_CHARACTERS)
    return [
        (corpus.texts.only(names), {name: corpus.tags[name] for name in names if unit == "pos"})
        for names in groups.values()
    ]


def _count_batch(rule: _Rule, batch: tuple[Texts, Mapping[str, Tags]]) -> tuple[list, sparse.csr_array]:
    texts, tags = batch
    if rule.unit == "pos":
        return tally.of_tokens([[tag for _, tag in tags[name]] for name in texts], rule.sizes)
    if rule.by_chunks:
        return tally.of_chunks(texts.values(), rule.joiners)
    if rule.unit == "word":
        return tally.of_tokens([rule.words(text) for text in texts.values()], rule.sizes)
    tallies = (tally.of_characters(rule.characters(text), rule.sizes) for text in texts.values())
    return _stack((features, counts, None, [len(counts)]) for features, counts in tallies)


def _merge(tables: Iterable[tuple[list, sparse.csr_array]]) -> tuple[list, sparse.csr_array]:
    return _stack((features, rows.data, rows.indices, np.diff(rows.indptr)) for features, rows in tables)


def _stack(parts: Iterable[tuple]) -> tuple[list, sparse.csr_array]:
    """Put rows with their own features over one shared vocabulary.

    A part is (features, values, the feature of each value or None if they pair up, values per row).
    """
    vocabulary: dict = defaultdict(itertools.count().__next__)
    values, columns, widths = [], [], [[0]]
    for features, counts, local, row_widths in parts:
        shared = np.fromiter(map(vocabulary.__getitem__, features), np.int32, len(features))
        values.append(counts.astype(np.int32, copy=False))
        columns.append(shared if local is None else shared[local])
        widths.append(row_widths)
    starts = np.cumsum(np.concatenate(widths))
    starts = starts.astype(np.int32) if starts[-1] < 2**31 else starts
    shape = (len(starts) - 1, len(vocabulary))
    return list(vocabulary), sparse.csr_array(
        (np.concatenate(values), np.concatenate(columns), starts), shape
    )


def _split_chunks(chunks: list[bytes], rule: _Rule) -> tuple[list, sparse.csr_array]:
    """The words, and a table of how often each occurs in each chunk."""
    decoded = straighten(b" ".join(chunks).decode()).split(" ") if chunks else []
    find = word_pattern(rule.joiners).findall
    split = [(chunk,) if chunk.isalpha() else find(chunk) for chunk in decoded]
    found = itertools.chain.from_iterable(split)
    words = list(map(str.lower, found) if rule.lowercase else found)
    return _stack([(words, np.ones(len(words)), None, np.fromiter(map(len, split), int, len(split)))])
