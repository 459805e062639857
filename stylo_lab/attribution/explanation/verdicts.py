"""Probabilities and ratios in words, and the causes for which there is no verdict."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...core.wording import format_share, join_with_and
from ..inputs import SOMEONE_ELSE
from ..kinds import SAME_PERIOD

CONFIDENT = 0.9
# ENFSI Guideline for Evaluative Reporting in Forensic Science (Willis et al. 2015), by the ratio where each starts.
SCALE = {2: "weak", 10: "moderate", 100: "moderately strong"}
_TIE = 0.98  # of the leader's probability: the two would print alike

# How each kind of verdict opens. A summary counts them by that.
BY_ONE = "Probably"
BY_NONE = "Probably none of these"
BY_SEVERAL = "It seems to be"
NO_VERDICT = "Cannot tell"
RANKING_ONLY = f"{NO_VERDICT}: ranking only. Calibration needs at least two candidates with two works each."
STRANGE = f"{NO_VERDICT}: it is unlike all the known texts. Is it another author, genre or language?"


def is_tie(probabilities: np.ndarray) -> np.ndarray:
    """Say whether two candidates share the first place. The last column is "someone else"."""
    second, first = np.sort(probabilities[..., :-1]).T[-2:]
    return (first >= probabilities[..., -1]) & (second >= _TIE * first)


def word_probabilities(
    probabilities: pd.Series, nearest: object, *, may_name: bool, may_exclude: bool
) -> str:
    """`may_name` and `may_exclude` say whether the likeliest candidate, and "none of these", can be a verdict."""
    likeliest = probabilities.idxmax()
    percent = format_share(probabilities.max())
    is_confident = probabilities.max() >= CONFIDENT
    if likeliest == SOMEONE_ELSE:
        if is_confident and may_exclude:
            return f"{BY_NONE} ({percent})."
        return f"{NO_VERDICT}. The likeliest is {SOMEONE_ELSE} ({percent})."
    if is_confident and may_name:
        return f"{BY_ONE} {likeliest} ({percent})."
    if pd.isna(nearest):
        return f"{NO_VERDICT}. The likeliest candidates tie ({percent} each)."
    if may_name and probabilities[nearest] >= CONFIDENT * (1 - probabilities[SOMEONE_ELSE]):
        return f"{NO_VERDICT}. Probably {nearest} if it is one of these, but someone else is not ruled out."
    return f"{NO_VERDICT}. The nearest is {nearest} ({format_share(probabilities[nearest])})."


def grade_ratio(log_ratio: float) -> str:
    """Return the strength of the support, such as "weak"; or nothing where there is none."""
    grades = [grade for ratio, grade in SCALE.items() if abs(log_ratio) >= np.log10(ratio)]
    return grades[-1] if grades else ""


def word_ratio(log_ratio: float, suspect: str) -> str:
    grade = grade_ratio(log_ratio)
    if not grade:
        return "No support either way."
    favoured, other = (suspect, SOMEONE_ELSE) if log_ratio > 0 else (SOMEONE_ELSE, suspect)
    return (
        f"{grade.capitalize()} support for {favoured} rather than {other}: such a text is "
        f"{format_times(log_ratio)} likelier from {favoured}."
    )


def format_times(log_ratio: float) -> str:
    """Return such as "about 5 times" or "about 30 times"."""
    return f"about {float(f'{10 ** abs(log_ratio):.1g}'):,.0f} times"


def word_overlap(known_text: str) -> str:
    return f"{NO_VERDICT}: it overlaps the known text {known_text}. Leave that out, and ask again."


def word_too_short(shortest: int) -> str:
    return f"{NO_VERDICT}: it is shorter than the {shortest} words that were tested."


def word_several_hands(hands: Sequence[object], *, is_sure: bool) -> str:
    opening = BY_SEVERAL if is_sure else f"{NO_VERDICT}. It may be"
    return f"{opening} by several hands: {join_with_and(map(str, hands))}. Its segments show the stretches of each."


def word_quotation(n_words: int, known_text: str) -> str:
    return f"{n_words:,} words that it shares with known texts, mostly with {known_text}, were left out."


def word_crossing(
    column: str, own: object, authors: Sequence[object], their_kinds: pd.Series, *, is_tested: bool
) -> str:
    """Say that the text is of a form, genre or year that some authors are not known in."""
    names = join_with_and(map(str, authors))
    if column == "year":
        fact = f"The text's year, {own:.0f}, is over {SAME_PERIOD} years from every known work of {names}"
    else:
        verb = "is" if len(authors) == 1 else "are"
        theirs = join_with_and(sorted(set(their_kinds.dropna())))
        fact = f"The text's {column} is {own}, and {names} {verb} known only in {theirs}"
    kind = "period" if column == "year" else column
    sentence = f"{fact}, so {kind} may pass for the author, and nobody is ruled out."
    if is_tested:
        return f"{sentence} The trials crossed {kind}s likewise."
    return (
        f"{sentence} Add known texts of the text's {kind}, or a background by people who are known in both."
    )


def word_lack_of_rival(author: object, column: str, isolation: float) -> str:
    """Say that nobody else is of this author's kind: by a column of the metadata, or else by the texts."""
    if column:
        kind = "period" if column == "year" else column
        return (
            f"Nobody but {author} is known in that {kind}, so nothing can tell the author from the {kind}. "
            f"Add a background of that {kind} by other people."
        )
    return (
        f"{author} stands {isolation:.1f} times as far from the other authors as is usual. That may come from "
        "another kind of text (form, genre, period or edition), which a stranger could share, so the support is held "
        f"down. Add a background of the same kind as {author}'s texts."
    )
