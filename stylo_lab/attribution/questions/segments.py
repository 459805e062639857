"""Who wrote which part: the stretches of a text by each hand, and how sure their boundaries are."""

import itertools

import numpy as np
import pandas as pd
from scipy.special import softmax

from ...core.names import explain_numbered
from ..calibration import make_priors
from ..inputs import SOMEONE_ELSE, make_comparable
from ..model import Model, Weighing
from ..trials import WORK, weigh_equally
from .course import Course
from .hands import Decoding, LeadModel, decode_hands

BLOCK = 100  # words
WINDOW = 250  # a block is judged by so many words around it
_LEAST_CONTRAST = 0.5  # of that between two hands in the trials
_STRANGER_HOLDS = 0.6  # the probability of "someone else"
# A window speaks for a stranger by how far its strangeness passes the first of these, times the second for each word.
_ORDINARY_UP_TO = 0.95
_STRANGENESS_WEIGHT = 0.15
_INTERVAL = (0.05, 0.95)
_QUOTED_WORDS = 8


def _make_windows(edges: np.ndarray, division_edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the start and end of each block's window. It stays inside the block's division, if that has room."""
    sizes = np.maximum(np.diff(edges), WINDOW)
    divisions = division_edges.searchsorted(edges[:-1], "right")
    has_room = division_edges[divisions] - division_edges[divisions - 1] >= sizes
    lowest = np.where(has_room, division_edges[divisions - 1], 0)
    highest = np.where(has_room, division_edges[divisions], edges[-1])
    centred = (edges[:-1] + edges[1:] - sizes) // 2
    starts = np.maximum(np.minimum(centred, highest - sizes), lowest)
    return starts, np.minimum(starts + sizes, highest)


def _find_handovers(hands: np.ndarray) -> np.ndarray:
    """Return the first block of each stretch, and then the number of blocks."""
    return np.append(np.flatnonzero(np.diff(hands, prepend=-1)), len(hands))


def _choose_hands(posterior: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Return the likeliest for each block. A stretch shorter than a window cannot be seen, and joins a neighbour."""
    hands = posterior.argmax(axis=1)
    for first, last in itertools.pairwise(_find_handovers(hands)):
        neighbours = [hands[block] for block in (first - 1, last) if 0 <= block < len(hands)]
        if edges[last] - edges[first] < 0.8 * WINDOW and neighbours:
            hands[first:last] = max(neighbours, key=lambda hand: posterior[first:last, hand].sum())
    return hands


def _find_interval(decoding: Decoding, hands: np.ndarray, before: int, at: int, after: int) -> list[int]:
    """Return the blocks between which a handover falls, given that these two stretches have these two hands."""
    blocks = decoding.log_likelihoods[before : after - 1]
    gains = blocks[:, hands[before]] - blocks[:, hands[at]]
    chances = softmax(np.cumsum(gains) + np.log(decoding.hazards[before + 1 : after]))
    low, high = before + 1 + np.cumsum(chances).searchsorted(_INTERVAL)
    return [min(low, at), max(high, at)]


def _weigh(model: Model, course: Course, starts: np.ndarray, ends: np.ndarray) -> Weighing:
    return model.weigh(make_comparable(model.known.data, course.cut(starts, ends))[1])


def _find_doubtful_hand(
    hands: np.ndarray, words: np.ndarray, stretches: Weighing, is_stranger: np.ndarray, lead_model: LeadModel
) -> int | None:
    """Return the least of the hands that their stretches do not bear out, when each is weighed as a whole.

    A whole work may lean towards a rival. So what counts is the contrast between a hand's stretches and the main one's.
    """
    leads = lead_model.scale(stretches.leads, words)
    stranger = len(lead_model.means) - 1
    sizes = np.bincount(hands, words)
    main = int(sizes.argmax())

    def average(values: np.ndarray, hand: int) -> np.ndarray:
        return np.average(values[hands == hand], axis=0, weights=words[hands == hand])

    for hand in sorted(set(hands), key=sizes.__getitem__):
        if hand == stranger and average(is_stranger, hand) < _STRANGER_HOLDS:
            return hand
        is_strange = hand == stranger and average(stretches.is_strange, hand) > 0.5
        if hand != main and not is_strange:
            usual = lead_model.means[hand] - lead_model.means[main]
            if (average(leads, hand) - average(leads, main)) @ usual < _LEAST_CONTRAST * (usual @ usual):
                return hand
    return None


def can_find_stretches(model: Model) -> bool:
    """Say whether the true author leads in the trials of the longer lengths."""
    trials = [model.trials.select(WORK, length) for length in model.tested_lengths[-3:]]
    return all(weigh_equally(own.table) @ own.own_leads > 0 for own in trials)


def find_stretches(model: Model, course: Course, prior: float) -> pd.DataFrame:
    if model.calibration is None:
        raise ValueError(
            "Finding handovers needs two candidates with two known works each, to learn how much an author "
            "varies. With fewer, result.rolling shows the scores along the text."
            + explain_numbered(model.known.data.meta)
        )
    if not can_find_stretches(model):
        raise ValueError(
            "The method cannot tell the candidates' own known works apart, so it cannot find their handovers."
        )
    n_candidates = model.known.n_candidates
    lead_model = LeadModel(model.trials, model.tested_lengths, n_candidates, WINDOW)
    edges = course.make_blocks(BLOCK)
    words = np.diff(edges)
    division_edges = np.unique([0, course.length, *(mark.position for mark in course.marks)])
    opens_division = np.isin(edges[:-1], division_edges[1:])
    windows = _weigh(model, course, *_make_windows(edges, division_edges))
    leads = lead_model.scale(windows.leads, windows.questioned.lengths)
    unquoted_words = np.where(windows.questioned.is_mostly_quoted, 1e-9, words)
    for_stranger = np.zeros((len(words), n_candidates + 1))
    for_stranger[:, -1] = (
        np.maximum(windows.strangeness - _ORDINARY_UP_TO, -0.02) * _STRANGENESS_WEIGHT * words
    )

    hand_prior = make_priors(n_candidates, prior)
    posteriors = []
    while True:
        decoding = decode_hands(leads, unquoted_words, opens_division, lead_model, hand_prior, for_stranger)
        posteriors.append(decoding.posterior)
        hands = _choose_hands(decoding.posterior, edges)
        handovers = _find_handovers(hands)
        starts = edges[handovers[:-1]]
        ends = edges[handovers[1:]]
        stretch_hands = hands[handovers[:-1]]
        stretches = _weigh(model, course, starts, ends)
        probabilities = model.calibration.compute_probabilities(stretches.log_ratios, prior)
        is_stranger = probabilities[:, -1]
        doubtful = _find_doubtful_hand(stretch_hands, ends - starts, stretches, is_stranger, lead_model)
        if doubtful is None:
            break
        hand_prior[doubtful] = 0

    # The model knows only how candidates vary. What is known of strangers and of other kinds caps its confidence.
    cap = np.where(stretch_hands < n_candidates, 1 - is_stranger, is_stranger)
    if (
        len(starts) == 1 and stretch_hands[0] < n_candidates
    ):  # an ordinary attribution, which has the last word
        stretch_hands = probabilities[:, :-1].argmax(axis=1)
        hands[:] = stretch_hands[0]
        cap = probabilities[0, stretch_hands]

    posterior = np.mean(posteriors, axis=0)  # a hand that was dropped still leaves some doubt
    certainty = np.add.reduceat(words * posterior[np.arange(len(hands)), hands], handovers[:-1]) / (
        ends - starts
    )
    names = np.array([*model.known.candidates, SOMEONE_ELSE], dtype=object)
    table = pd.DataFrame({"start": starts, "end": ends, "author": names[stretch_hands]})
    table["probability"] = np.minimum(certainty * (1 - model.calibration.doubt), cap)

    intervals = [_find_interval(decoding, hands, *handovers[n : n + 3]) for n in range(len(starts) - 1)]
    earliest, latest = edges[np.array([[0, 0], *intervals])].T
    # A handover may lie anywhere in a block, unless it is at a division.
    slack_before, slack_after = np.where(np.isin([earliest, latest], division_edges), 0, BLOCK // 2)
    table["earliest"] = np.maximum(earliest - slack_before, 0)
    table["latest"] = np.minimum(latest + slack_after, course.length)
    if course.marks:
        places = np.searchsorted([mark.position for mark in course.marks], starts, "right")
        table["division"] = [course.marks[place - 1].name if place else "" for place in places]
    openings = course.quote(starts, starts + _QUOTED_WORDS)
    if openings:
        table["words"] = [" ".join(opening.split()) for opening in openings]
    return table
