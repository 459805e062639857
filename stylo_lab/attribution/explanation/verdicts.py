"""What was found, as a code; and then in words."""

from enum import StrEnum

import numpy as np
import pandas as pd

from ...core.wording import format_share
from ..inputs import SOMEONE_ELSE
from ..ratios import compute_probabilities

CONFIDENT = 0.9
# ENFSI Guideline for Evaluative Reporting in Forensic Science (Willis et al. 2015), by the ratio where each starts.
SCALE = {2: "weak", 10: "moderate", 100: "moderately strong", 1000: "strong"}
_NUMBERS = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six", 7: "seven", 8: "eight", 9: "nine"}


class Finding(StrEnum):
    NAMED = "named"
    NONE = "none of these"
    AMONG = "sure among the candidates"
    UNSURE = "unsure"
    SEVERAL = "several hands"
    OVERLAP = "overlaps a known text"
    RANKING = "ranking only"


def judge(log_ratios: np.ndarray, prior: float) -> np.ndarray:
    """The one rule for a text and for a stretch."""
    is_sure = compute_probabilities(log_ratios, prior) >= CONFIDENT
    is_sure_among = compute_probabilities(log_ratios, 0) >= CONFIDENT
    findings = np.full(is_sure.shape[0], Finding.UNSURE.value, object)
    findings[is_sure_among.any(axis=1)] = Finding.AMONG.value
    findings[is_sure.any(axis=1)] = Finding.NAMED.value
    findings[is_sure[:, -1]] = Finding.NONE.value
    return findings


def word_finding(finding: str, among_candidates: pd.Series, someone_else: float) -> str:
    """Answer two questions in their order: which of the candidates, and whether it could be someone else."""
    order = among_candidates.sort_values(ascending=False, kind="stable")
    nearest = order.index[0]
    if finding == Finding.NAMED:
        any_candidate = 1 - someone_else
        probability = any_candidate * among_candidates[nearest]
        return f"Probably {nearest} ({format_share(probability)})."
    if finding == Finding.NONE:
        return f"Probably none of these ({format_share(someone_else)}). The nearest is {nearest}."

    among = f"Among the {_NUMBERS.get(order.size, order.size)}"
    first, second = (f"{name} ({format_share(share)})" for name, share in order.iloc[:2].items())
    sentence = f"{among}, {first}."
    if finding == Finding.UNSURE:
        sentence = f"{among}, it is open: the nearest is {first}, and the next {second}."
    if someone_else == 0:
        return sentence
    how_likely = "is not ruled out" if someone_else < 0.5 else "is likelier than any of them"
    return f"{sentence} Someone else {how_likely} ({format_share(someone_else)})."


def word_ranking(nearest: object) -> str:
    opening = "The nearest candidates tie" if pd.isna(nearest) else f"The nearest candidate is {nearest}"
    return f"{opening}. This method gives a ranking only."


def word_several_hands(words_by_hand: pd.Series) -> str:
    shares = (words_by_hand / words_by_hand.sum()).sort_values(ascending=False)
    listed = ", ".join(f"{format_share(share)} to {hand}" for hand, share in shares.items())
    return (
        f"It may be by more than one hand, since its words are nearest as follows: {listed}. "
        "A change of narrator, subject or form can look the same."
    )


def word_overlap(known_text: str) -> str:
    return f"Cannot tell: it overlaps the known text {known_text}. Leave that out, and ask again."


def grade_ratio(log_ratio: float) -> str:
    """Return the strength of the support, such as "weak"; or nothing where there is none."""
    grades = [grade for ratio, grade in SCALE.items() if abs(log_ratio) >= np.log10(ratio)]
    return grades[-1] if grades else ""


def word_ratio(log_ratio: float, suspect: object) -> str:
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
