"""Made-up corpora whose truth is known, for checking a test."""

import numpy as np
from scipy import sparse

from ..core.counting_options import CountingOptions
from ..core.counts import Counts
from ..core.metadata import complete_meta
from ..core.ngrams import Ngrams
from ..core.recording import describe, recorded_start
from ..core.tally import Tally

_N_GENRES = 4


@recorded_start()
def simulate(
    *,
    authors: int = 25,
    works: int = 3,
    words: int = 5000,
    features: int = 100,
    habit: float = 0.15,
    seed: int = 0,
) -> Counts:
    """Make up a corpus whose truth is known, to check a method or a test on.

    Authors differ in how marked their habits are, each work drifts from its author, and four genres cut
    across the authors. Tables with different seeds have the same text names and are independent.

    Parameters
    ----------
    authors : int
        How many authors.
    works : int
        How many works each has.
    words : int
        The length of a work.
    features : int
        The size of the vocabulary.
    habit : float
        How far an author shifts each word's frequency, on a log scale. At 0, authors do not differ.
    seed : int
        Sets the random draws, so that a run can be repeated.

    Returns
    -------
    Counts
        Word counts, with the authors in the metadata.

    References
    ----------
    The frequencies fall with rank by the Zipf-Mandelbrot law.

    Examples
    --------
    >>> sl.simulate(authors=4)
    <Counts: 12 texts, 100 words, 60,000 tokens>
    """
    # A work's rates are Zipf's, shifted on the log scale by its author, its genre and itself.
    random = np.random.default_rng(seed)
    author_shifts = random.normal(0, habit, (authors, features)) * random.lognormal(0, 0.3, (authors, 1))
    genre_shifts = random.normal(0, 0.08, (_N_GENRES, features))
    genres = random.integers(_N_GENRES, size=authors * works)
    work_shifts = 0.1 * random.standard_t(5, (authors * works, features))
    shifts = np.repeat(author_shifts, works, axis=0) + genre_shifts[genres] + work_shifts
    rates = np.exp(shifts) / np.arange(10, features + 10)
    table = random.multinomial(words, rates / rates.sum(axis=1, keepdims=True))

    names = [f"author{author:03}_{work}" for author in range(authors) for work in range(works)]
    ngrams = Ngrams.from_strings(f"word{number:05}" for number in range(features))
    sentence = f"We simulated {works} works of {words:,} words by each of {authors} authors."
    describe(sentence, caption="simulated texts", unit="word")
    tally = Tally(ngrams, sparse.csr_array(table))
    return Counts(tally, table.sum(axis=1), complete_meta(names), CountingOptions()).rerank()
