"""The corpus check: what was read, and what might mislead."""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd
import regex
from scipy import sparse

from ..core.corpus import Corpus, require_corpus
from ..core.counts import Counts
from ..core.independence import works
from ..core.recording import recorded
from ..core.results import with_meta
from ..core.tally import stack, tally
from ..core.text import batches, words_of
from ..core.words import IDEOGRAPHS, code_points, is_letter

TRUSTED_WORDS = 2000
UNSPACED = ("Chinese or Japanese", "Thai")
_SCRIPTS = {
    name: regex.compile(rf"\p{{{name}}}")
    for name in (
        "Latin",
        "Greek",
        "Cyrillic",
        "Arabic",
        "Hebrew",
        "Devanagari",
        "Bengali",
        "Tamil",
        "Thai",
        "Hangul",
    )
} | {"Chinese or Japanese": regex.compile(f"[{IDEOGRAPHS}]")}
_GARBLED = regex.compile("â€|Ã[\u0080-\u00bf]|\ufffd")
_DUPLICATE_SHARE = 0.5


@recorded
def check_corpus(corpus: Corpus) -> pd.DataFrame:
    """See what was read, and what might mislead.

    Parameters
    ----------
    corpus : Corpus
        The texts.

    Returns
    -------
    DataFrame
        A row for each text: its author, words and script, and `flags` for what needs a look. Files that were
        skipped and metadata rows without a text follow. Draw it with `sl.plot.lengths`.

    Examples
    --------
    >>> sl.check_corpus(sl.example_corpus(words=500))["flags"].iloc[0]
    'short: under 2,000 words'
    """
    require_corpus(corpus, "The corpus check")
    flags: dict[str, list[str]] = defaultdict(list)
    for name, remark in corpus.notes:
        flags[name or "(corpus)"].append(remark)
    scripts, shingles = {}, []
    for name, record in corpus.texts.held("Checking", split=False):
        text = record.read()
        points = code_points(text.lower())
        letters = points[is_letter(points)]
        probe = letters[:: max(1, len(letters) // 300)].tobytes().decode("utf-32-le")
        found = {script: len(pattern.findall(probe)) for script, pattern in _SCRIPTS.items()}
        scripts[name] = max(found, key=found.__getitem__) if 2 * max(found.values()) > len(probe) else "other"
        shingles.append(_shingles(letters))
        if _GARBLED.search(text):
            flags[name].append("garbled characters: probably read or saved in the wrong encoding")
    words = _word_counts(corpus)
    table = corpus.meta[["author"]].assign(words=words.lengths, script=pd.Series(scripts))
    usual_script = Counter(scripts.values()).most_common(1)[0][0]
    n_works = works(corpus.meta).groupby(table["author"]).transform("nunique")
    authors = table["author"].dropna().astype(str)
    spellings = authors.groupby(authors.str.casefold()).transform("nunique")
    unspaced = table["script"].isin(UNSPACED)
    problems = {
        f"short: under {TRUSTED_WORDS:,} words": (table["words"] < TRUSTED_WORDS) & ~unspaced,
        "this script may have no spaces between words: count characters": unspaced,
        f"odd script: most texts are {usual_script}": table["script"] != usual_script,
        "odd language: few of the other texts' commonest words": _odd_language(words),
        "the only text by this author": n_works.reindex(table.index) == 1,
        "this author is also spelled with other capitals": spellings.reindex(table.index) > 1,
        "author unknown": table["author"].isna(),
    }
    for name, values in corpus.meta.drop(columns="author").items():
        odd = values.notna() & ~values.astype(str).str.fullmatch(r"-?[\d.,]+").astype(bool)
        if 0 < odd.sum() <= values.count() / 4:
            problems[f"its {name} is not a number, so the column is text"] = odd
    for remark, applies in problems.items():
        for name in table.index[applies]:
            flags[name].append(remark)
    for one, other, shared in _near_duplicates(shingles):
        flags[table.index[one]].append(f"near-duplicate of {table.index[other]} ({shared:.0%} shared)")
    table = table.reindex([*table.index, *(name for name in flags if name not in table.index)])
    table["words"] = table["words"].fillna(0).astype(int)
    table["flags"] = ["; ".join(flags[name]) for name in table.index]
    return with_meta(table.rename_axis("text"), corpus.meta)


def _word_counts(corpus: Corpus) -> Counts:
    tallies = (tally(words_of(batch)) for batch in batches(corpus.texts.records.values()))
    ngrams, matrix = stack(tallies, str.lower)
    return Counts(matrix, ngrams, matrix.sum(axis=1, dtype=np.int64), corpus.meta)


def _odd_language(words: Counts) -> np.ndarray:
    """The most widespread words make up a third of any text in their language, and little of any other."""
    spread = (words.matrix > 0).sum(axis=0)
    lengths = np.maximum(words.lengths.to_numpy(), 1)
    typical = (words.matrix.T @ (1 / lengths)) * spread**2
    common = np.argsort(-typical, kind="stable")[:30]
    shares = words.matrix[:, common].toarray() / lengths[:, None]
    usual = np.median(shares, axis=0)
    overlap = np.minimum(shares, usual).sum(axis=1)
    return overlap < 0.4 * np.median(overlap)


def _shingles(letters: np.ndarray) -> np.ndarray:
    """Hashes of runs of letters. Which are kept depends on the run alone, so copies keep the same ones."""
    points = letters.astype(np.uint64)
    hashes = points * np.uint64(0x9E3779B97F4A7C15)
    for span in (1, 2, 4, 8, 16):  # doubling gives runs of 32 letters
        hashes = (hashes[:-span] ^ (hashes[:-span] >> np.uint64(29))) * np.uint64(
            0xBF58476D1CE4E5B9
        ) + hashes[span:]
    # One in 32, and always the smallest, so that even a short copy is noticed.
    return np.unique(hashes[hashes <= max(hashes.min(initial=2**64 - 1), np.uint64(2**59))])


def _near_duplicates(shingles: list[np.ndarray]) -> list[tuple[int, int, float]]:
    """For each text, the other that shares most with it, if that is half of the shorter one."""
    sizes = np.array([len(hashes) for hashes in shingles])
    columns = pd.factorize(np.concatenate(shingles))[0]
    if not len(columns):
        return []
    holds = sparse.csr_array((np.ones(len(columns)), columns, np.cumsum([0, *sizes])))
    shared = (holds @ holds.T).tocoo()
    share = shared.data / np.minimum(sizes[shared.row], sizes[shared.col])
    close = np.flatnonzero((shared.row != shared.col) & (share >= _DUPLICATE_SHARE))
    best = {int(shared.row[i]): i for i in close[np.argsort(share[close], kind="stable")]}
    return [(row, int(shared.col[i]), float(share[i])) for row, i in best.items()]
