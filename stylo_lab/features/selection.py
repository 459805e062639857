"""Stage: select. Decide which features take part, before the cut to the most frequent."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..core.checks import share, whole_number
from ..core.counts import Counts, require_counts
from ..core.ngrams import Ngrams
from ..core.recording import note, note_facts, note_options, recorded
from ..core.words import clean, lower, straighten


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
    made_with: dict[str, Any] = {}
    if words is not None:
        counts = counts.aligned(Ngrams.of(dict.fromkeys(_as_counted("words", words, counts))))
        made_with["word_list"] = len(counts.ngrams)
    keep = np.ones(len(counts.ngrams), dtype=bool)
    if stopped := {lower(word) for word in _as_counted("stop_words", stop_words, counts)}:
        keep &= counts.ngrams.respelled(lower).places_in(Ngrams.of(stopped)) < 0
        made_with["stop_words"] = len(stopped)
    if share("culling", culling):
        keep &= (counts.matrix > 0).sum(axis=0) >= culling * len(counts) - 1e-9
        made_with |= {"culling": culling, "culled_among": len(counts)}
    if skip := whole_number("skip", skip, least=0):
        made_with["skip"] = skip
    selected = counts.columns(np.flatnonzero(keep)[skip:][: counts.width(n_mfw)])
    if not selected.matrix.count_nonzero():
        raise ValueError(
            f"No feature that occurs in the texts is left after {made_with}. Select less strictly."
        )
    note(**made_with, **{} if n_mfw is None else {"top": len(selected.ngrams)})
    note_facts(features=len(selected.ngrams))
    return selected


def _as_counted(option: str, words: Iterable[str], counts: Counts) -> list[str]:
    """Spell a user's list the way the table does."""
    if isinstance(words, str):
        raise TypeError(f"{option} takes a list of words. For a file, pass sl.read_wordlist(path).")
    if given := sorted(words) if isinstance(words, set | frozenset) else list(words):
        note_options(**{option: given})
    listed = [straighten(clean(word)) for word in given]
    if counts.settings.get("contractions"):
        listed = [word.replace("^", "'") for word in listed]  # stylo writes don^t
    return [lower(word) for word in listed] if counts.settings.get("lowercase") else listed
