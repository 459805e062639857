"""Stage: count. Texts stream through in batches, so memory follows the counts and not the corpus."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ..core.characters import lower, straighten
from ..core.checks import Refusal, check_choice, check_whole_number
from ..core.corpus import Corpus, require_corpus
from ..core.counting_options import CountingOptions
from ..core.counts import Counts
from ..core.parallel import make_batches, map_parallel
from ..core.ranking import Ranking
from ..core.recording import describe, get_name, recorded
from ..core.tally import Tally, count_ngrams
from ..core.text import Text
from ..core.wording import quote_names
from ..core.words import Tokenizer
from .splitting import ANNOTATIONS, UNITS, get_separator, split_texts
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
    check_choice("unit", unit, UNITS)
    if unit != "word" and (contractions or hyphens or tokenizer):
        raise ValueError(f'contractions, hyphens and tokenizer apply to unit="word", not {unit!r}.')
    if unit in ANNOTATIONS:
        _require_annotations(corpus, unit)
    tokenizer_name = None if tokenizer is None else get_name(tokenizer)
    options = CountingOptions(
        unit, _check_sizes(n), bool(lowercase), bool(contractions), bool(hyphens), tokenizer_name
    )
    _describe_counting(options)

    tallies = _count_batches(corpus, options, tokenizer, n_jobs)
    if unit == "word" and tokenizer is None and any(has_unspaced_script(tally.ngrams) for tally in tallies):
        words = tallies if options.n == 1 else _count_batches(corpus, replace(options, n=1), None, n_jobs)
        refuse_unspaced(Ranking(words).take_first(None), corpus.meta.index)
    totals = np.concatenate([tally.matrix.sum(axis=1, dtype=np.int64) for tally in tallies])
    if (totals == 0).any():
        raise ValueError(
            f"No {options.kind} in {quote_names(corpus.meta.index[totals == 0])}: empty or too short. "
            "Leave such texts out with corpus.subset."
        )
    sketches = dict(zip(corpus.texts, corpus.sketches))
    ranking = Ranking(tallies, n_jobs)
    return Counts(ranking, totals, corpus.meta.copy(), options, corpus.spelling, sketches=sketches)


def _check_sizes(n: int | Sequence[int]) -> int | list[int]:
    sizes = sorted({check_whole_number("n", size) for size in np.atleast_1d(n).tolist()})
    if not sizes or sizes[-1] > LONGEST_NGRAM:
        raise ValueError(f"n must be from 1 to {LONGEST_NGRAM}, not {n!r}. Most studies take 1 to 4.")
    return sizes[0] if len(sizes) == 1 else sizes


def _require_annotations(corpus: Corpus, unit: str) -> None:
    bare = corpus.meta.index.difference(corpus.list_annotated(unit))
    if len(bare):
        raise Refusal(
            f"No {ANNOTATIONS[unit]} in {quote_names(bare)}. Read CoNLL-U, tagged TEI or a tagger's columns.",
            "Or use sl.tag(corpus).",
            "unit",
        )


def _describe_counting(options: CountingOptions) -> None:
    choices = []
    if options.lowercase and options.unit != "pos":
        choices.append("lower-cased")
    if options.contractions:
        choices.append("contractions as one word")
    if options.hyphens:
        choices.append("hyphenated words as one")
    if options.tokenizer:
        choices.append(f"split by our own function {options.tokenizer}")
    counted = options.kind
    if options.unit == "word" and not options.tokenizer:
        counted += " (a word being a run of letters)"
    if not options.lowercase and options.unit != "pos":
        counted += ", with case kept"
    describe(f"We counted {', '.join([counted, *choices])}.", caption=", ".join(choices), **options.facts)


def _count_batches(
    corpus: Corpus, options: CountingOptions, tokenizer: Tokenizer | None, n_jobs: int
) -> list[Tally]:
    batches = make_batches(corpus.texts.records.values())
    return list(map_parallel(partial(_count_batch, options, tokenizer), batches, "Counting", n_jobs))


def _count_batch(options: CountingOptions, tokenizer: Tokenizer | None, texts: list[Text]) -> Tally:
    tokens = split_texts(texts, options, tokenizer)
    sizes = np.atleast_1d(options.n).tolist()
    ngrams, matrix = count_ngrams(tokens, sizes, get_separator(options.unit))
    # What does not count as a difference is taken out of the vocabulary, and not out of every token.
    if options.lowercase and options.unit in ("word", "lemma"):
        ngrams = ngrams.respell(lower)
    if options.joiners or options.unit in ("char", "lemma"):
        ngrams = ngrams.respell(straighten)
    return Tally(ngrams, matrix)
