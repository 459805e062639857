"""Stage: select. Decide which features take part, before the cut to the most frequent."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..core.characters import clean, lower, straighten
from ..core.checks import check_share, check_whole_number
from ..core.counts import Counts, require_counts
from ..core.ngrams import Ngrams, find_ngrams
from ..core.recording import describe, record_option, recorded
from ..core.wording import join_with_and, pluralize


@recorded
def select(
    counts: Counts,
    *,
    words: Iterable[str] | None = None,
    stop_words: Iterable[str] = (),
    culling: float = 0,
    skip: int = 0,
    n_mfw: int | None = None,
) -> Counts:
    """Keep some of the features. The options apply in the order below.

    Parameters
    ----------
    counts : Counts
        The table to choose from.
    words : list of str, optional
        Use exactly these features, in this order. One that never occurs counts as zero.
    stop_words : list of str
        Leave these out, in any letter case. `sl.pronouns` has lists.
    culling : float
        Keep only what occurs in at least this share of the texts; 0.5 means half. That removes most names
        and topic words.
    skip : int
        Leave out this many features from the top of the list.
    n_mfw : int, optional
        Keep at most this many of the rest.

    Returns
    -------
    Counts
        The same texts with fewer features. Their lengths stay as they were, so no frequency changes.

    References
    ----------
    Culling is from Hoover (2004), Testing Burrows's Delta.

    Examples
    --------
    >>> sl.select(sl.load_counts("refcor-en"), stop_words=["and"], skip=1, n_mfw=2).features.tolist()
    ['to', 'of']
    """
    counts = require_counts(counts)
    stop_words = _check_list("stop_words", stop_words)
    facts: dict[str, Any] = {}
    if words is not None:
        listed = _spell_as_counted(_check_list("words", words), counts)
        counts = counts.align_to(Ngrams.from_strings(dict.fromkeys(listed)))
        facts["word_list"] = counts.n_features

    is_kept = np.ones(counts.n_features, dtype=bool)
    if stop_words:
        stopped = {lower(word) for word in _spell_as_counted(stop_words, counts)}
        (places,) = find_ngrams([counts.ngrams.respell(lower)], Ngrams.from_strings(stopped))
        is_kept &= places < 0
        facts["stop_words"] = len(stopped)
    if check_share("culling", culling):
        n_texts_with = (counts.matrix > 0).sum(axis=0)
        is_kept &= n_texts_with >= culling * len(counts) - 1e-9
        facts |= {"culling": culling, "culled_among": len(counts)}
    skip = check_whole_number("skip", skip, least=0)
    if skip:
        facts["skip"] = skip

    columns = np.flatnonzero(is_kept)[skip:]
    if n_mfw is not None:
        columns = columns[: check_whole_number("n_mfw", n_mfw)]
    selected = counts.take_columns(columns)
    if not selected.matrix.count_nonzero():
        raise ValueError(
            "No feature that occurs in the texts is left. Check the word list, or select less strictly."
        )
    if n_mfw is not None:
        facts["top"] = len(columns)
    _describe_selection(len(columns), stop_words, **facts)
    return selected


def _check_list(option: str, words: Iterable[str]) -> list[str]:
    if isinstance(words, str):
        raise TypeError(f"{option} takes a list of words. For a file, pass sl.read_wordlist(path).")
    listed = sorted(words) if isinstance(words, set | frozenset) else list(words)
    if listed:
        record_option(option, listed)
    return listed


def _spell_as_counted(words: list[str], counts: Counts) -> list[str]:
    """Spell a user's list the way the table does."""
    words = [straighten(clean(word)) for word in words]
    if counts.counting is None:
        return words
    if counts.counting.contractions:
        words = [word.replace("^", "'") for word in words]  # stylo writes don^t
    if counts.counting.lowercase:
        words = [lower(word) for word in words]
    return words


def _describe_selection(n_left: int, stopped: list[str], **facts: Any) -> None:
    steps = []
    captions = []
    if "word_list" in facts:
        steps.append(f"took the features from a list of {facts['word_list']:,}")
        captions.append(f"a list of {pluralize(facts['word_list'], 'feature')}")
    if "stop_words" in facts:
        removed = pluralize(facts["stop_words"], "feature")
        steps.append(f"removed {removed} ({join_with_and(stopped)})")
        named = join_with_and(f"“{word}”" for word in stopped[:3])
        captions.append(f"without {removed}, such as {named}" if named else f"without {removed}")
    if "culling" in facts:
        percent = f"{100 * facts['culling']:g}%"
        n_texts = facts["culled_among"]
        steps.append(f"kept the features found in at least {percent} of the {n_texts:,} texts (culling)")
        captions.append(f"culled at {percent} of {n_texts:,} texts")
    if "skip" in facts:
        steps.append(f"skipped the first {pluralize(facts['skip'], 'feature')}")
        captions.append(f"first {facts['skip']:,} skipped")
    ending = f", which left {pluralize(n_left, 'feature')}"
    if "top" in facts:
        steps.append(f"kept the first {pluralize(n_left, 'feature')}")
        captions.append(f"first {n_left:,} kept")
        ending = ""
    if steps:
        describe(f"We {', then '.join(steps)}{ending}.", caption=", ".join(captions), **facts)
