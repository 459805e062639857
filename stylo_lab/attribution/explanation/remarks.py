"""What must be said beside a verdict: that a kind, an edition or a quotation could pass for the author."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...core.counts import Texts
from ...core.independence import get_works
from ...core.wording import join_with_and
from ..inputs import KIND_COLUMNS, KnownTexts, read_kinds
from ..model import Model, Reading

_SAME_PERIOD = 30  # years
_LOW_BOUND = 1.5  # log10; a higher one hardly holds a verdict back
_QUOTATION_WORTH_A_REMARK = 0.02  # of the words
_CLEAR_PREFERENCE = 0.03  # of one ridge regression for one candidate over another, in cosines
Remarks = Iterator[tuple[int | np.integer, str]]  # each with the number of its text


def _word_crossing(known: KnownTexts, column: str, own: Any) -> str:
    """Name the candidates who are known only in other kinds than this one, if any."""
    table = known.table[known.is_by_candidate]
    kinds = table[column]
    if column == "year":
        is_other = abs(kinds - own) > _SAME_PERIOD
    else:
        is_other = kinds.notna() & (kinds != own) & (kinds != "mixed") & (own != "mixed")
    is_crossed = is_other.groupby(table["author"]).transform("all")
    names = join_with_and(known.candidates[np.unique(table["author"][is_crossed])])
    if not names:
        return ""
    if column == "year":
        fact = f"The text's year, {own:.0f}, is over {_SAME_PERIOD} years from every known work of {names}"
        return f"{fact}, so the period may pass for the author."
    fact = f"The text's {column} is {own}, and we know {names} only in {join_with_and(np.unique(kinds[is_crossed]))}"
    return f"{fact}, so the {column} may pass for the author. Add a background by people who wrote both."


def _remark_on_kinds(known: KnownTexts, texts: Texts) -> Remarks:
    kinds = read_kinds(texts.meta)
    for column in KIND_COLUMNS:
        for own, numbers in kinds.groupby(column).indices.items():
            if sentence := _word_crossing(known, column, own):
                yield from ((number, sentence) for number in numbers)


def _remark_on_isolation(model: Model, scores: np.ndarray) -> Remarks:
    """`scores` are those after the bound."""
    is_nearest = scores == scores.max(axis=1, keepdims=True)
    is_held_down = (np.isclose(scores, model.highest) & (model.highest < _LOW_BOUND)) | (
        is_nearest & (model.highest <= 0)
    )
    for number, candidate in zip(*np.nonzero(is_held_down)):
        name = model.known.candidates[candidate]
        sentence = (
            f"Nobody else here writes much like {name}. That may come from a form, a genre, a period or an edition, "
            f"which a stranger could share. Add a background of the same kind as {name}'s texts."
        )
        yield number, sentence


def _remark_on_edition(model: Model, reading: Reading) -> Remarks:
    ridges = {} if model.ratios is None else model.ratios.statistics.ridges
    if "marks" not in ridges:
        return
    cosines = []
    for ridge in ridges.values():
        scores, _ = ridge.predict(reading.pieces, reading.pool)
        cosines.append(ridge.to_cosines(scores)[:, : model.known.n_candidates])
    for number, (words, marks) in enumerate(zip(*cosines)):
        first, second = words.argmax(), marks.argmax()
        if min(words[first] - words[second], marks[second] - marks[first]) > _CLEAR_PREFERENCE:
            by_words, by_marks = model.known.candidates[[first, second]]
            fact = f"Its words point to {by_words}, and its punctuation to {by_marks}."
            yield number, f"{fact} The edition is a likely cause."


def _remark_on_sources(known: KnownTexts, texts: Texts, reading: Reading) -> Remarks:
    questioned = reading.questioned
    n_quoted = questioned.full_lengths - questioned.lengths
    for number in np.flatnonzero(n_quoted >= _QUOTATION_WORTH_A_REMARK * questioned.full_lengths):
        source = known.table.index[questioned.find_most_quoted(number)]
        yield (
            number,
            f"We left out {n_quoted[number]:,} words that it shares with known texts, mostly with {source}.",
        )
    for number in np.flatnonzero(get_works(texts.meta).isin(known.candidate_works)):
        yield number, "This work is also among the known texts."


def gather_remarks(model: Model, texts: Texts, reading: Reading, scores: np.ndarray) -> list[str]:
    """Return each text's remarks, as one string that opens with a space."""
    by_text = [""] * len(texts)
    for number, sentence in (
        *_remark_on_edition(model, reading),
        *_remark_on_isolation(model, scores),
        *_remark_on_kinds(model.known, texts),
        *_remark_on_sources(model.known, texts, reading),
    ):
        by_text[number] += f" {sentence}"
    return by_text


def remark_on_left_out(known: KnownTexts) -> str:
    """A label such as "Madison & Co" is taken for a joint work, and its texts teach nothing."""
    labels = pd.Series(known.left_out, dtype=object)
    lost = labels[~labels.isin(known.candidates.map(str))]
    if lost.empty:
        return ""
    listed = join_with_and(f"“{label}” ({number:,})" for label, number in lost.value_counts().items())
    return f"We left out known texts that are copies, or whose author is unknown or reads as several people: {listed}."
