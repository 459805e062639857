"""The stretches of a text by each author, and how sure their boundaries are."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from .course import Course
from .fitting import Fitted
from .hands import Reading, read_hands
from .inputs import SOMEONE_ELSE, same_form
from .passages import whole
from .verdicts import CONFIDENT

BLOCK, WINDOW = 100, 250  # words; a block is judged by the window around it
_CANDIDATE_HOLDS = 0.8  # a probability among the candidates
_STRANGER_HOLDS = 0.6
# Without a background, a stranger with this much of the text is more often a candidate in an unusual work.
_LARGE_SHARE = 0.25
_MAIN_SHARE = 0.15  # of the words; a long text has odd passages by chance, but not so many
_INTERVAL = (0.05, 0.95)


def _windows(edges: np.ndarray, divisions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each stays inside its block's division, if that is long enough."""
    sizes, own = np.maximum(np.diff(edges), WINDOW), divisions.searchsorted(edges[:-1], "right")
    roomy = divisions[own] - divisions[own - 1] >= sizes
    low, high = np.where(roomy, divisions[own - 1], 0), np.where(roomy, divisions[own], edges[-1])
    starts = np.maximum(np.minimum((edges[:-1] + edges[1:] - sizes) // 2, high - sizes), low)
    return starts, np.minimum(starts + sizes, high)


def _firsts(hands: np.ndarray) -> np.ndarray:
    return np.append(np.flatnonzero(np.diff(hands, prepend=-1)), len(hands))


def _hands(posterior: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The likeliest for each block. A stretch shorter than a window is below what can be seen, and joins a neighbour."""
    hands = posterior.argmax(axis=1)
    for first, last in itertools.pairwise(_firsts(hands)):
        beside = [hands[block] for block in (first - 1, last) if 0 <= block < len(hands)]
        if edges[last] - edges[first] < 0.8 * WINDOW and beside:
            hands[first:last] = max(beside, key=lambda hand: posterior[first:last, hand].sum())
    return hands


def _interval(reading: Reading, hands: np.ndarray, before: int, at: int, after: int) -> list[int]:
    """The blocks between which the handover falls, given that these two stretches have these two hands."""
    gain = reading.fit[before : after - 1, hands[before]] - reading.fit[before : after - 1, hands[at]]
    chances = softmax(np.cumsum(gain) + np.log(reading.hazard[before + 1 : after]))
    low, high = before + 1 + np.cumsum(chances).searchsorted(_INTERVAL)
    return [min(low, at), max(high, at)]


def _unconfirmed(
    hands: np.ndarray, words: np.ndarray, verdicts: np.ndarray, has_background: bool
) -> int | None:
    """The least of the hands that their stretches do not bear out, when each is attributed alone."""

    def holds(hand: int) -> bool:
        own, sizes = verdicts[hands == hand], words[hands == hand]
        if hand == verdicts.shape[1] - 1:
            needs_verdict = not has_background and sizes.sum() > _LARGE_SHARE * words.sum()
            return bool(
                np.average(own[:, -1], weights=sizes) >= (CONFIDENT if needs_verdict else _STRANGER_HOLDS)
            )
        return sizes.sum() >= _MAIN_SHARE * words.sum() or any(
            own[:, hand] >= _CANDIDATE_HOLDS * (1 - own[:, -1])
        )

    return next(
        (hand for hand in sorted(set(hands), key=lambda hand: words[hands == hand].sum()) if not holds(hand)),
        None,
    )


def segments_of(fitted: Fitted, course: Course, prior: float, answer: Callable[[Any], Any]) -> pd.DataFrame:
    """`answer` attributes texts as a whole."""
    habits, model = fitted.habits, fitted.wider
    edges, divisions = (
        course.blocks(BLOCK),
        np.unique([0, course.length, *(mark.position for mark in course.marks)]),
    )
    words, windows = np.diff(edges), course.stretches(*_windows(edges, divisions))
    rows = model.cutter.cut(same_form(model.given.data, windows)[1], whole)
    scores = habits.scaled(model.predict(rows), rows.meta["length"])
    opens = np.isin(edges[:-1], divisions[1:])
    n, names = len(model.candidates), np.array([*model.candidates, SOMEONE_ELSE], dtype=object)
    # Two authors alone cannot show what a stranger looks like.
    cast = np.append(np.full(n, (1 - prior) / n), prior * (scores.shape[1] > 2))
    posteriors = []
    while True:
        reading = read_hands(scores, words, opens, habits, cast)
        posteriors.append(reading.posterior)
        hands = _hands(reading.posterior, edges)
        firsts = _firsts(hands)
        starts, ends, own = edges[firsts[:-1]], edges[firsts[1:]], hands[firsts[:-1]]
        verdicts = answer(course.stretches(starts, ends)).probabilities.to_numpy()
        if (doubtful := _unconfirmed(own, ends - starts, verdicts, model is not fitted.model)) is None:
            break
        cast[doubtful] = 0
    posterior = np.mean(posteriors, axis=0)  # a hand that was dropped still leaves some doubt
    sure = np.add.reduceat(words * posterior[np.arange(len(hands)), hands], firsts[:-1]) / (ends - starts)
    # The model knows only how candidates vary. What is known of strangers and of foreign texts caps its confidence.
    sure = np.minimum(sure * (1 - fitted.doubt), np.where(own < n, 1 - verdicts[:, -1], verdicts[:, -1]))
    spans = [[0, 0], *(_interval(reading, hands, *firsts[n : n + 3]) for n in range(len(own) - 1))]
    earliest, latest = edges[np.array(spans)].T
    table = pd.DataFrame({"start": starts, "end": ends, "author": names[own], "probability": sure})
    # A handover may lie anywhere in a block, unless it is at a division.
    slack = np.where(np.isin([earliest, latest], divisions), 0, BLOCK // 2)
    table = table.assign(
        earliest=np.maximum(earliest - slack[0], 0), latest=np.minimum(latest + slack[1], course.length)
    )
    if course.marks:
        places = np.array([mark.position for mark in course.marks]).searchsorted(starts, "right")
        table["division"] = [course.marks[place - 1].name if place else "" for place in places]
    quoted = [course.words_from(start) for start in starts]
    return table.assign(words=quoted) if any(quoted) else table
