"""Who wrote which part: the stretches of a text by each hand, and how sure their boundaries are."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import softmax

from ...core.corpus import Corpus
from ..explanation.verdicts import Finding, judge
from ..inputs import SOMEONE_ELSE, make_comparable
from ..isolation import apply_bound
from ..model import Model, Reading
from ..ratios import USUAL_PRIOR, compute_probabilities
from ..representation.passages import Passages, make_pool, span_whole
from .course import Course
from .hands import Decoding, decode_hands

BLOCK = 100  # words
_LEAST_SHARED = 1500  # words; a shorter text cannot show two hands
_LEAST_SUPPORT = 0.5  # log10; a piece with a lower ratio for the author of the whole raises doubt
_N_RIVALS = 3
# The log10 odds between two hands must swing by this much from the words of one to those of the other, if the smaller
# has 1,000 words. The fewer it has, the more easily the search has picked them by chance.
_LEAST_SWING = 3
_ENOUGH_WORDS = 4000
_INTERVAL = (0.05, 0.95)
_INDEPENDENCE = 0.5  # neighbouring blocks lean together, so each counts for this much in an interval
_QUOTED_WORDS = 8


class Hands(NamedTuple):
    """The hands of a text, the main one first. They are found under the usual prior, so a user's moves no handover.

    Attributes
    ----------
    words : how many each has, by the name of its likeliest author
    log_ratios : of all those words together (hands, candidates), before their bound
    of_block : the number of each block's hand
    """

    words: pd.Series
    log_ratios: np.ndarray
    of_block: np.ndarray
    blocks: Passages
    edges: np.ndarray
    decoding: Any  # None for a text that was not searched


def mask_uneven(model: Model, reading: Reading) -> np.ndarray:
    """Say which texts have a piece that does not go with the whole. Only these are searched for handovers."""
    by_piece = model.score(reading.pieces, reading.pieces.apart)
    texts, pieces = reading.pool.nonzero()
    is_doubtful = by_piece[pieces, (reading.pool @ by_piece).argmax(axis=1)[texts]] < _LEAST_SUPPORT
    is_any_candidates = by_piece.max(axis=1) > 0
    is_long = reading.questioned.lengths >= _LEAST_SHARED
    return is_long & (reading.pool @ is_doubtful > 0) & (reading.pool @ is_any_candidates > 0)


def _weigh_hands(model: Model, blocks: Passages, hand_of_block: np.ndarray) -> np.ndarray:
    """Weigh all the words of each hand as one text, in pieces like the known ones. The ratios are not yet bounded."""
    by_hand = pd.Series(blocks.lengths).groupby(hand_of_block)
    words = by_hand.transform("sum")
    n_pieces = np.maximum((words / model.cutter.piece_length).round(), 1)
    turns = (by_hand.cumsum() - blocks.lengths / 2) * n_pieces // words
    by_piece = pd.Series(hand_of_block).groupby([hand_of_block, turns])
    return model.score(blocks.add_up(make_pool(by_piece.ngroup())), make_pool(by_piece.first()))


def _choose_authors(log_ratios: np.ndarray, prior: float) -> list[int]:
    """Give each hand its likeliest author, among the candidates who have no hand yet and someone else."""
    free = list(range(log_ratios.shape[1]))
    authors = []
    for row in log_ratios:
        likeliest = compute_probabilities(row[None, free], prior).argmax() if free else 0
        authors.append(free.pop(likeliest) if likeliest < len(free) else row.size)
    return authors


def _find_weakest(log_ratios: np.ndarray, words: np.ndarray) -> int | None:
    """Return the hand that its own words bear out least, if they fail to. The first is the main hand."""
    authors = _choose_authors(log_ratios, USUAL_PRIOR)
    log_odds = np.pad(log_ratios, ((0, 0), (0, 1)))[:, authors]  # (whose words, for whom)
    for_own = log_odds.diagonal()[:, None] - log_odds
    least_swing = _LEAST_SWING * (1000 / np.minimum.outer(words, words).clip(max=_ENOUGH_WORDS)) ** 0.5
    support = np.minimum(for_own, for_own + for_own.T - least_swing)
    against_earlier = np.tril(support, -1)
    # A hand that fails against the main one goes first, or it could take a true one with it.
    return against_earlier[:, 0].argmin() or against_earlier.min(axis=1).argmin() or None


def _list_answers(model: Model) -> np.ndarray:
    return np.array([*model.known.candidates, SOMEONE_ELSE], dtype=object)


def find_hands(model: Model, course: Course, *, is_uneven: bool = True) -> Hands:
    """Let the likeliest rivals and a stranger take blocks from the main hand, and drop those who cannot keep them."""
    edges = course.make_blocks(BLOCK)
    questioned = model.reader.read(make_comparable(model.known.data, course.cut(edges[:-1], edges[1:]))[1])
    blocks = model.counter.transform(questioned.source, span_whole(questioned.source))
    unquoted_words = np.where(questioned.is_mostly_quoted, 1e-9, blocks.lengths)
    opens_division = np.isin(edges[:-1], [mark.position for mark in course.marks if mark.position])
    by_block = np.pad(model.score(blocks, blocks.apart), ((0, 0), (0, 1)))
    *others, main = np.quantile(by_block[:, :-1], 0.9, axis=0).argsort()
    rivals = [*others[-_N_RIVALS:], -1] if is_uneven else []
    decoding = None
    while rivals:
        decoding = decode_hands(by_block[:, rivals] - by_block[:, [main]], unquoted_words, opens_division)
        of_block = decoding.posterior.argmax(axis=1)
        words = np.bincount(of_block, blocks.lengths, len(rivals) + 1)
        if words[0] == 0:
            rivals = []
        elif not words.all():
            rivals = [rival for rival, own in zip(rivals, words[1:]) if own]
        elif weakest := _find_weakest(_weigh_hands(model, blocks, of_block), words):
            del rivals[weakest - 1]
        else:
            break
    else:
        of_block = np.zeros_like(blocks.lengths)
    log_ratios = _weigh_hands(model, blocks, of_block)
    authors = _list_answers(model)[_choose_authors(log_ratios, USUAL_PRIOR)]
    words_by_hand = pd.Series(np.bincount(of_block, np.diff(edges)), authors)
    return Hands(words_by_hand, log_ratios, of_block, blocks, edges, decoding)


def _find_interval(decoding: Decoding, hands: np.ndarray, before: int, at: int, after: int) -> list[int]:
    """Return the blocks between which a handover falls, given that these two stretches have these two hands."""
    blocks = decoding.log_likelihoods[before : after - 1]
    gains = blocks[:, hands[before]] - blocks[:, hands[at]]
    chances = softmax(_INDEPENDENCE * gains.cumsum() + np.log(decoding.hazards[before + 1 : after]))
    low, high = before + 1 + chances.cumsum().searchsorted(_INTERVAL)
    return [min(low, at), max(high, at)]


def find_stretches(model: Model, course: Course, prior: float) -> pd.DataFrame:
    if model.ratios is None:
        raise ValueError(
            "Handovers are found by the default method alone, since the others give no probabilities."
        )
    whole = make_comparable(model.known.data, course.data)[1]
    if isinstance(whole, Corpus):  # by the same test as for its verdict
        is_uneven = mask_uneven(model, model.read(whole))[0]
    else:  # counted whole, a text has lost its order, and would always look even
        is_uneven = course.length >= _LEAST_SHARED and len(course.make_blocks(BLOCK)) > 2
    found = find_hands(model, course, is_uneven=is_uneven)
    edges = found.edges
    is_first = np.diff(found.of_block, prepend=-1) != 0
    handovers = np.flatnonzero([*is_first, True])
    starts = edges[handovers[:-1]]
    authors = np.take(_choose_authors(found.log_ratios, prior), found.of_block[is_first])
    table = pd.DataFrame(
        {"start": starts, "end": edges[handovers[1:]], "author": _list_answers(model)[authors]}
    )

    log_ratios = apply_bound(_weigh_hands(model, found.blocks, is_first.cumsum() - 1), model.highest)
    probabilities = compute_probabilities(log_ratios, prior)
    findings = judge(log_ratios, prior)
    found_for = np.where(findings == Finding.AMONG, log_ratios.argmax(axis=1), probabilities.argmax(axis=1))
    table["probability"] = probabilities[table.index, authors]
    table["finding"] = np.where(found_for == authors, findings, Finding.UNSURE.value)

    positions = [mark.position for mark in course.marks]
    intervals = [
        _find_interval(found.decoding, found.of_block, *handovers[n : n + 3]) for n in table.index[:-1]
    ]
    limits = edges[np.array([[0, 0], *intervals])]
    # A handover may lie anywhere in a block, unless it is at a division.
    slack = ~np.isin(limits, [0, *positions]) * [-BLOCK // 2, BLOCK // 2]
    table[["earliest", "latest"]] = (limits + slack).clip(0, course.length)
    if positions:
        names = np.array(["", *(mark.name for mark in course.marks)], dtype=object)
        table["division"] = names[np.searchsorted(positions, starts, "right")]
    openings = course.quote(starts, starts + _QUOTED_WORDS)
    if openings:
        table["words"] = [" ".join(opening.split()) for opening in openings]
    return table
