"""Did this one candidate write it? And what do the other methods say?"""

from typing import Any

import numpy as np
import pandas as pd

from ...core.checks import check_whole_number
from ...core.counts import Texts, override_meta
from ...core.recording import describe, recorded
from ..explanation.verdicts import word_overlap
from ..inputs import has_lengths, label_known_texts, make_comparable
from ..model import Model, Weighing
from ..representation.feature_sets import WORDS_AND_MARKS
from ..scorers.impostors import MOST_IN_A_ROUND, Impostors
from ..scorers.methods import METHODS, make_scorer
from .attribution import Attribution

_LEAST_IMPOSTORS = 5
_MOST_PIECES = 1500
_DECISIVE = 4  # the likelihood ratio from which the answer is yes; its inverse gives no


def _make_impostors() -> Impostors:
    return Impostors("impostors", "General Impostors", (WORDS_AND_MARKS,), 30_000)


def _decide(model: Model, weighing: Weighing, candidate: int) -> np.ndarray:
    """Return the verdict on each text."""
    if model.calibration is None:
        return np.full(len(weighing.leads), "cannot tell")
    log_ratios = np.minimum(weighing.log_ratios, weighing.highest)[:, candidate]
    is_yes = log_ratios >= np.log10(_DECISIVE)
    is_nearest = weighing.leads.argmax(axis=1) == candidate
    verdicts = {
        "nearest, but too few impostors to say yes": is_yes & (model.known.n_candidates <= _LEAST_IMPOSTORS),
        "yes": is_yes,
        "nearest, but the impostors are too distant to say yes": is_nearest
        & weighing.is_limited[:, candidate],
        "no": (log_ratios <= -np.log10(_DECISIVE))
        & (weighing.kinds.crossed[:, candidate] == "")
        & ~weighing.is_strange,
    }
    return np.select(list(verdicts.values()), list(verdicts), "cannot tell")


@recorded
def verify(
    known: Texts,
    questioned: Texts,
    candidate: Any,
    *,
    by: Any = "author",
    rounds: int = 100,
    seed: int = 0,
    meta: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Ask whether one candidate wrote each text, with the other known authors as impostors.

    Each round takes half of the features and some of the impostors' works, and asks whether a work by the
    candidate is nearest. The verdict is calibrated on held-out works and authors, so it needs two known
    authors with two works each. It is the same at any `seed` and any number of `rounds`.

    Parameters
    ----------
    known : Corpus or Counts
        Texts whose authors are known.
    questioned : Corpus or Counts
        The texts to ask about. Nothing is learned from them.
    candidate : str or list
        The author to ask about, or several.
    by : str or labels
        The metadata column that holds the authors, or a label for each text.
    rounds : int
        How many rounds.
    seed : int
        Sets the random draws of the rounds.
    meta : DataFrame, optional
        Metadata to use in place of the known texts' own.

    Returns
    -------
    DataFrame
        For each text and candidate the `score`, which is the share of rounds won, and a `verdict`. The score
        is no probability, and few impostors inflate it.

    References
    ----------
    Koppel and Winter (2014), Determining if two documents are written by the same author.

    Examples
    --------
    >>> papers = sl.load_counts("federalist")
    >>> known = papers.subset(papers.meta.author.isin(["Hamilton", "Madison", "Jay"]))
    >>> sl.verify(known, papers.subset("federalist_51"), "Madison").score.item() > 0.5
    True
    """
    rounds = check_whole_number("rounds", rounds)
    known, questioned = make_comparable(override_meta(known, meta), questioned)
    labelled = label_known_texts(known, by)
    names = [str(name) for name in labelled.candidates]
    asked = candidate if isinstance(candidate, list) else [candidate]
    numbers = [labelled.find_candidate(name) for name in asked]
    # The verdict comes from rounds that are always the same, so that no seed can turn it.
    impostors = _make_impostors()
    model = Model(labelled, impostors, most_pieces=_MOST_PIECES).fit_and_calibrate(n_jobs=1)
    weighing = model.weigh(questioned)
    impostors.rounds = rounds
    impostors.seed = seed
    pieces, pool = model.reader.count_in_pieces(model.counter, weighing.questioned)
    scores = impostors.predict_pooled(pieces, pool)[:, numbers]

    lengths = weighing.questioned.full_lengths if has_lengths(questioned) else np.nan
    overlaps = model.reader.find_overlaps(questioned, weighing.questioned).map(
        word_overlap, na_action="ignore"
    )
    tables = []
    for number, own_scores in zip(numbers, scores.T):
        verdicts = overlaps.where(overlaps.notna(), _decide(model, weighing, number))
        columns = {"length": lengths, "candidate": names[number], "score": own_scores, "verdict": verdicts}
        tables.append(pd.DataFrame(columns))
    n_impostors = len(names) - 1
    facts: dict[str, Any] = {"rounds": rounds, "impostor authors": n_impostors, "seed": seed}
    describe(
        f"We ran General Impostors (Koppel and Winter 2014) with {n_impostors} impostor authors, in {rounds} rounds "
        f"that each took half of the features and half of the works as impostors, {MOST_IN_A_ROUND} at most. The "
        f"verdict was yes from a likelihood ratio of {_DECISIVE} and no from one of 1/{_DECISIVE}, "
        "calibrated on held-out works and authors.",
        caption=f"General Impostors with {n_impostors} impostor authors",
        **facts,
    )
    return pd.concat(tables)


@recorded
def second_opinions(result: Attribution) -> pd.DataFrame:
    """Ask every other method for its nearest candidate, and list those that disagree.

    Parameters
    ----------
    result : Attribution
        From `sl.attribute`.

    Returns
    -------
    DataFrame
        For each questioned text, the nearest candidate by each method; under `impostors`, the score of
        `sl.verify` for the first of them; and under `dissent`, the methods that name another.

    Examples
    --------
    >>> papers = sl.load_counts("federalist")
    >>> known = papers.subset(papers.meta.author.isin(["Hamilton", "Madison", "Jay"]))
    >>> sl.second_opinions(sl.attribute(known, papers.subset("federalist_51"))).centroid.item()
    'Madison'
    """
    known = result.known
    reader = result.model.reader
    nearest = result.scores.idxmax(axis=1)
    table = pd.DataFrame({result.model.scorer.name: nearest})
    others = []
    for name in METHODS:
        if name != result.model.scorer.name and (name != "vogel" or has_lengths(known.data)):
            model = Model(known, make_scorer(name), seed=reader.seed).fit()
            table[name] = known.candidates[model.weigh(result.questioned).leads.argmax(axis=1)]
            others.append(model.scorer.description)
    dissents = table.iloc[:, 1:].ne(nearest, axis=0)

    model = Model(known, _make_impostors(), seed=reader.seed, most_pieces=_MOST_PIECES).fit()
    scores = model.weigh(result.questioned).scores
    table["impostors"] = scores[np.arange(len(table)), known.candidates.get_indexer(nearest)]
    table["dissent"] = [", ".join(dissents.columns[row]) for row in dissents.to_numpy()]
    describe(
        f"The same texts were attributed by each of the other methods ({'; '.join(others)}), and checked by the "
        "impostors method.",
        prior=None,
    )
    return table
