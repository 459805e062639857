"""A table of verdicts as the sentence or two that a page opens with."""

import numpy as np
import pandas as pd

from ...core.wording import join_with_and, pluralize
from .verdicts import BY_NONE, BY_ONE, BY_SEVERAL, SCALE

_MOST_TOLD = 3  # verdicts that are given in full


def _count_by_name(names: pd.Series, preposition: str) -> str:
    return join_with_and(f"{name} {preposition} {number:,}" for name, number in names.value_counts().items())


def summarize_attribution(verdicts: pd.DataFrame) -> str:
    if len(verdicts) <= _MOST_TOLD:
        return "\n".join(f"{name}: {verdict}" for name, verdict in verdicts["verdict"].items())
    is_stranger = verdicts["verdict"].str.startswith(BY_NONE)
    is_named = verdicts["verdict"].str.startswith(BY_ONE) & ~is_stranger
    is_shared = verdicts["verdict"].str.startswith(BY_SEVERAL)
    is_open = ~(is_stranger | is_named | is_shared)

    findings = {
        f"probably by {name}": number for name, number in verdicts["nearest"][is_named].value_counts().items()
    }
    findings["probably by none of the candidates"] = is_stranger.sum()
    findings["apparently by several hands"] = is_shared.sum()
    findings["without a verdict"] = is_open.sum()
    clauses = [
        f"{number:,} {'is' if number == 1 else 'are'} {finding}"
        for finding, number in findings.items()
        if number
    ]
    summary = f"Of {pluralize(len(verdicts), 'questioned text')}, {join_with_and(clauses)}."
    nearest = verdicts["nearest"][is_open].dropna()
    if len(nearest):
        summary += f" Where there is no verdict, the nearest candidate is {_count_by_name(nearest, 'for')}."
    return summary


def summarize_ratios(verdicts: pd.DataFrame) -> str:
    if len(verdicts) <= _MOST_TOLD:
        return "\n".join(
            f"{text}, with {suspect} as the suspect: {verdict}"
            for (text, suspect), verdict in verdicts["verdict"].items()
        )
    ratios = verdicts["log10 LR"]
    n_texts = ratios.index.get_level_values("text").nunique()
    supported = ratios[ratios >= np.log10(min(SCALE))]
    if supported.empty:
        return f"Of {pluralize(n_texts, 'questioned text')}, none gives support for a suspect."
    suspects = supported.index.get_level_values("suspect").to_series()
    text, suspect = supported.idxmax()
    return (
        f"Of {pluralize(n_texts, 'questioned text')}, there is support for {_count_by_name(suspects, 'in')}. "
        f"The strongest is in {text}. {verdicts['verdict'][text, suspect]}"
    )
