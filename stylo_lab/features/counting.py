"""Stage: count. Texts stream through in batches, so memory follows the counts and not the corpus."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ..core.checks import choose, listing, whole_number
from ..core.corpus import Corpus, require_corpus
from ..core.counts import Counts, kind_of
from ..core.parallel import each
from ..core.recording import name_of, note, recorded
from ..core.tally import Tally, stack, tally
from ..core.text import Text, batches
from ..core.words import Tokenizer
from .tokens import ANNOTATIONS, UNITS, Splitting
from .unspaced import has_unspaced_script, refuse_unspaced

LONGEST_NGRAM = 50


@recorded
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
    """Count the words, letters, characters or tags of each text, singly or in runs (n-grams).

    Parameters
    ----------
    corpus : Corpus
        The texts, as `sl.read_corpus` returns them.
    unit : {"word", "letter", "char", "pos", "lemma"}
        A word is a run of letters with their combining marks. "letter" drops everything else, so its n-grams
        run across words. "char" keeps punctuation, and one space for any white space. "pos" counts
        part-of-speech tags, and "lemma" dictionary forms, where the texts have them.
    n : int or list of int
        How many units make a feature, up to 50. A list such as `[1, 2]` counts several sizes together.
    lowercase : bool
        Whether "The" and "the" are one feature. Evert et al. keep case; stylo does not.
    contractions : bool
        Keep "don't" as one word.
    hyphens : bool
        Keep "well-known" as one word.
    tokenizer : function, optional
        Your own function from a text to a list of its words.
    n_jobs : int
        How many workers count at once; -1 uses every core.

    Returns
    -------
    Counts
        Texts by features. Features rank by their summed count, and ties by spelling.

    References
    ----------
    The defaults reproduce Evert et al. (2017), Understanding and explaining Delta measures for authorship
    attribution. Letter n-grams follow Vogel, N-gram distributions in texts as proxy for textual fingerprints.

    Examples
    --------
    >>> corpus = sl.Corpus({"sea": "The wind and the sea"})
    >>> sl.count(corpus, lowercase=True).features.tolist()
    ['the', 'and', 'sea', 'wind']
    >>> sl.count(corpus, n=2).features.tolist()
    ['The wind', 'and the', 'the sea', 'wind and']
    """
    require_corpus(corpus, "Counting")
    choose("unit", unit, UNITS)
    sizes = sorted({whole_number("n", size) for size in np.atleast_1d(n).tolist()})
    if not sizes or sizes[-1] > LONGEST_NGRAM:
        raise ValueError(f"n must be from 1 to {LONGEST_NGRAM}, not {n!r}. Most studies take 1 to 4.")
    if unit != "word" and (contractions or hyphens or tokenizer):
        raise ValueError(f'contractions, hyphens and tokenizer apply to unit="word", not {unit!r}.')
    if unit in ANNOTATIONS and len(bare := corpus.meta.index.difference(corpus.annotated(unit))):
        raise ValueError(
            f"No {ANNOTATIONS[unit]} in {listing(bare)}. Read CoNLL-U, tagged TEI or a tagger's columns, "
            "or use sl.tag(corpus)."
        )
    settings = {"unit": unit, "n": sizes[0] if len(sizes) == 1 else sizes, "lowercase": lowercase}
    extras = {"contractions": contractions, "hyphens": hyphens, "tokenizer": tokenizer and name_of(tokenizer)}
    note(**settings, **{option: value for option, value in extras.items() if value})

    splitting = Splitting(unit, lowercase, "'" * contractions + "-" * hyphens, tokenizer)
    ngrams, matrix = found = _tally_all(corpus, splitting, sizes, n_jobs)
    if unit == "word" and tokenizer is None and has_unspaced_script(ngrams):
        refuse_unspaced(
            found if sizes == [1] else _tally_all(corpus, splitting, [1], n_jobs), corpus.meta.index
        )
    totals = matrix.sum(axis=1, dtype=np.int64)
    if (totals == 0).any():
        raise ValueError(
            f"No {kind_of(settings)} in {listing(corpus.meta.index[totals == 0])}: empty or too short. "
            "Leave such texts out with corpus.subset."
        )
    sketches = dict(zip(corpus.texts, corpus.sketches()))
    return Counts(matrix, ngrams, totals, corpus.meta.copy(), sketches=sketches)


def _tally_all(corpus: Corpus, splitting: Splitting, sizes: list[int], n_jobs: int) -> Tally:
    work = partial(_tally_batch, splitting, sizes)
    tallies = each(work, list(batches(corpus.texts.records.values())), "Counting", n_jobs)
    return stack(tallies, splitting.respell if splitting.respells else None, n_jobs)


def _tally_batch(splitting: Splitting, sizes: list[int], texts: list[Text]) -> Tally:
    return tally(splitting.split(texts), sizes, splitting.gap)
