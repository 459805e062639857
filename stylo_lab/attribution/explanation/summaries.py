"""A table of verdicts as the sentence or two that a page opens with."""

from collections import defaultdict

import numpy as np
import pandas as pd

from ...core.wording import join_with_and, pluralize
from .verdicts import SCALE, Finding

_MOST_TOLD = 3  # verdicts that are given in full
_CLAIMS = {
    Finding.NAMED: "probably by {}",
    Finding.AMONG: "by {} if by one of the candidates",
    Finding.NONE: "probably by none of the candidates",
    Finding.SEVERAL: "apparently by more than one hand",
    Finding.UNSURE: "nearest to {} without certainty",
    Finding.RANKING: "nearest to {}",
    Finding.OVERLAP: "among the known texts",
}


def _tell_cautions(verdicts: pd.DataFrame) -> str:
    """Return the commonest, on a line of its own."""
    cautions = verdicts["caution"][verdicts["caution"] != ""]
    commonest = cautions[cautions.isin(cautions.mode()[:1])]
    texts = commonest.index.unique(0)
    named = join_with_and(texts) if texts.size <= _MOST_TOLD else f"{texts.size:,} of them"
    return f"\nAbout {named}: {commonest.iloc[0]}" if texts.size else ""


def summarize_attribution(verdicts: pd.DataFrame) -> str:
    if len(verdicts) <= _MOST_TOLD:
        return "\n".join(f"{name}: {verdict}" for name, verdict in verdicts["verdict"].items())
    nearest = verdicts["nearest"].astype(object).fillna("nobody")
    names_by_claim = defaultdict(list)
    for finding, claim in _CLAIMS.items():
        for name, author in nearest[verdicts["finding"] == finding].items():
            names_by_claim[claim.format(author)].append(name)
    clauses = []
    for claim, names in names_by_claim.items():
        subject = join_with_and(names) if len(names) <= _MOST_TOLD else f"{len(names):,}"
        clauses.append(f"{subject} {'are' if names[1:] else 'is'} {claim}")
    return f"Of the {len(verdicts):,} questioned texts, {'; '.join(clauses)}.{_tell_cautions(verdicts)}"


def summarize_ratios(verdicts: pd.DataFrame) -> str:
    if len(verdicts) <= _MOST_TOLD:
        return "\n".join(
            f"{text}, with {suspect} as the suspect: {verdict}"
            for (text, suspect), verdict in verdicts["verdict"].items()
        )
    ratios = verdicts["log10 LR"]
    opening = f"Of {pluralize(len(ratios.index.unique('text')), 'questioned text')}"
    n_supporting = ratios[ratios >= np.log10(min(SCALE))].groupby("suspect").size()
    if n_supporting.empty:
        return f"{opening}, none gives support for a suspect.{_tell_cautions(verdicts)}"
    counted = join_with_and(f"{suspect} in {number:,}" for suspect, number in n_supporting.items())
    text, suspect = ratios.idxmax()
    return f"{opening}, there is support for {counted}. The strongest is in {text}. {verdicts['verdict'][text, suspect]}"
