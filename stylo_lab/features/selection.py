"""Stage: select. Decide which features take part, before the cut to the most frequent."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..core.checks import share, whole_number
from ..core.counts import Counts, require_counts
from ..core.words import clean, straighten


def select(
    counts: Counts,
    *,
    words: Iterable[str] | None = None,
    stop_words: Iterable[str] = (),
    culling: float = 0,
    skip: int = 0,
    n_mfw: int | None = None,
) -> Counts:
    """Keep some features. The options apply in the order listed, and text lengths stay as they were.

    words: a fixed list, in its own order. stop_words: left out in any letter case.
    culling: keep what occurs in at least this share of the texts. skip: drop the top ranks.
    """
    counts = require_counts(counts)
    made_with: dict[str, object] = {}
    if words is not None:
        listed = _as_counted("words", words, counts)
        counts = counts.aligned(dict.fromkeys(listed))
        made_with["word_list"] = len(counts.features)
    keep = np.ones(len(counts.features), dtype=bool)
    if stopped := {word.lower() for word in _as_counted("stop_words", stop_words, counts)}:
        keep &= np.array([feature.lower() not in stopped for feature in counts.features])
        made_with["stop_words"] = len(stopped)
    if share("culling", culling):
        keep &= (counts.matrix > 0).sum(axis=0) >= culling * len(counts) - 1e-9
        made_with["culling"] = culling
    if skip := whole_number("skip", skip, least=0):
        made_with["skip"] = skip
    selected = counts.columns(np.flatnonzero(keep)[skip:][: counts.width(n_mfw)])
    if not selected.matrix.count_nonzero():
        raise ValueError(
            f"No feature that occurs in the texts is left after {made_with}. Select less strictly."
        )
    return replace(selected, settings=counts.settings | made_with)


def _as_counted(option: str, words: Iterable[str], counts: Counts) -> list[str]:
    """Spell a user's list the way the table does."""
    if isinstance(words, str):
        raise TypeError(f"{option} takes a list of words. For a file, pass sl.read_wordlist(path).")
    listed = [straighten(clean(word)) for word in words]
    if counts.settings.get("contractions"):
        listed = [word.replace("^", "'") for word in listed]  # stylo writes don^t
    return [word.lower() for word in listed] if counts.settings.get("lowercase") else listed
