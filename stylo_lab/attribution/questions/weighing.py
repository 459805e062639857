"""What the model makes of whole questioned texts. All four questions start from this."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...core.corpus import Corpus
from ...core.counts import Texts
from ...core.progress import show_progress
from ..inputs import compute_checksums
from ..isolation import apply_bound
from ..model import Model, Reading
from ..ratios import USUAL_PRIOR, compute_probabilities, make_priors
from .course import RunningText
from .segments import find_hands, mask_uneven


class Weighing(NamedTuple):
    """`scores` is (texts, candidates). The two dicts are by a text's number.

    Attributes
    ----------
    overlaps : the known text that one is a copy of, or mostly quotes
    hands : for one by several hands, the words of each
    """

    reading: Reading
    scores: np.ndarray
    overlaps: dict[int, str]
    hands: dict[int, pd.Series]


def weigh_texts(model: Model, texts: Texts, *, each_by_one_hand: bool = False) -> Weighing:
    reading = model.read(texts)
    scores = model.score(reading.pieces, reading.pool)
    originals = model.reader.find_overlaps(texts, reading.questioned)
    overlaps = {number: name for number, name in enumerate(originals) if pd.notna(name)}
    if model.ratios is None:
        return Weighing(reading, scores, overlaps, {})
    scores[[*overlaps]] = 0  # the model would only recognize such a text

    hands = {}
    if isinstance(texts, Corpus) and not each_by_one_hand:
        for number in np.flatnonzero(mask_uneven(model, reading) & originals.isna()).tolist():
            found = find_hands(model, RunningText(texts.subset([texts.meta.index[number]])))
            if found.words.size > 1:
                hands[number] = found.words
                # Such a text's ratios are those of a word drawn from it at random.
                shares = found.words.to_numpy() @ compute_probabilities(
                    apply_bound(found.log_ratios, model.highest), USUAL_PRIOR
                )
                odds = shares / make_priors(scores.shape[1], USUAL_PRIOR)
                scores[number] = np.log10(odds[:-1] / odds[-1])
    return Weighing(reading, apply_bound(scores, model.highest), overlaps, hands)


def weigh_suspects_alone(model: Model, weighing: Weighing) -> np.ndarray:
    """Fit each suspect against the background alone. A text that repeats one of those known texts gets the ratio 1."""
    known = model.cutter.known
    n_suspects = model.known.n_candidates
    authors = model.known.table["author"]
    checksums = compute_checksums(model.known.data)
    columns = []
    for suspect in show_progress(range(n_suspects), "Weighing each suspect"):
        is_kept = (known.authors == suspect) | (known.authors >= n_suspects)
        alone: Any = replace(model.scorer).fit(known.select(is_kept))
        log_ratios = apply_bound(alone.predict_pooled(*weighing.reading[1:])[:, :1], alone.find_highest([0]))
        at_hand = checksums[(authors == suspect) | (authors >= n_suspects)]
        repeats = [number for number, name in weighing.overlaps.items() if checksums[name] in at_hand.values]
        log_ratios[repeats] = 0
        columns.append(log_ratios)
    return np.hstack(columns)
