"""Did this one candidate write it? And what do the other methods say?"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...core.checks import check_whole_number
from ...core.corpus import Corpus
from ...core.counts import Texts, override_meta
from ...core.recording import describe, recorded
from ..explanation.verdicts import Finding
from ..inputs import KnownTexts, has_lengths, label_known_texts, make_comparable
from ..methods import METHODS, make_scorer
from ..model import Model
from ..ratios import USUAL_PRIOR
from ..representation.feature_sets import WORDS_AND_MARKS
from ..scorers.impostors import MOST_IN_A_ROUND, Impostors
from .attribution import Attribution

_MOST_PIECES = 1500
_RULED_OUT = -1  # the log10 ratio up to which the answer is no


def _run_impostors(
    known: KnownTexts, questioned: Texts, rounds: int = 100, seed: int = 0, **options: Any
) -> np.ndarray:
    impostors = Impostors("impostors", "General Impostors", (WORDS_AND_MARKS,), 30_000, seed, rounds)
    model = Model(known, impostors, most_pieces=_MOST_PIECES, **options)
    return model.score(*model.read(questioned)[1:])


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
    candidate is nearest. The verdict comes from `sl.attribute`: it is "yes" where that names the candidate,
    and "no" at a likelihood ratio of 1/10 or less. So it is the same at any `seed` and any number of `rounds`.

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
    asked = candidate if isinstance(candidate, list) else [candidate]
    numbers = [labelled.find_candidate(name) for name in asked]
    scores = _run_impostors(labelled, questioned, rounds, seed)
    result = Attribution(Model(labelled, make_scorer("ridge")), questioned, USUAL_PRIOR)
    found = result.verdicts
    tables = []
    for number in numbers:
        name = labelled.candidates[number]
        conditions = [
            found["finding"] == Finding.OVERLAP,
            (found["finding"] == Finding.NAMED) & (found["nearest"] == name),
            result.scores[name] <= _RULED_OUT,
        ]
        verdicts = np.select(conditions, [found["verdict"], "yes", "no"], "cannot tell")
        columns = {"candidate": str(name), "score": scores[:, number], "verdict": verdicts}
        tables.append(found.reindex(columns=["length"]).assign(**columns))
    n_impostors = labelled.n_candidates - 1
    facts: dict[str, Any] = {"rounds": rounds, "impostor authors": n_impostors, "seed": seed}
    describe(
        f"We ran General Impostors (Koppel and Winter 2014) with {n_impostors} impostor authors, in {rounds} rounds "
        f"that each took half of the features and half of the works as impostors, {MOST_IN_A_ROUND} at most. The "
        "verdict was yes where stylo_lab's verdict model named the candidate, and no at a likelihood ratio of 1/10 or less.",
        caption=f"General Impostors with {n_impostors} impostor authors",
        **facts,
    )
    return pd.concat(tables)


@recorded
def second_opinions(result: Attribution, *, methods: Sequence[Any] | None = None) -> pd.DataFrame:
    """Ask every other method for its nearest candidate, and list those that disagree.

    Parameters
    ----------
    result : Attribution
        From `sl.attribute`.
    methods : list, optional
        Any that `sl.attribute` takes, such as the names of measures. By default, the named methods that suit the texts.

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
    options: dict[str, Any] = {"as_typed": result.model.reader.as_typed, "n_jobs": result.model.n_jobs}
    if methods is None:
        suits = {"vogel": has_lengths(known.data), "lambdag": isinstance(known.data, Corpus)}
        methods = [name for name in METHODS if name != result.model.scorer.name and suits.get(name, True)]
    nearest = result.scores.idxmax(axis=1)
    table = pd.DataFrame({result.model.scorer.name: nearest})
    others = []
    for method in methods:
        model = Model(known, make_scorer(method), **options)
        scores = model.score(*model.read(result.questioned)[1:])
        table[model.scorer.name] = known.candidates[scores.argmax(axis=1)]
        others.append(model.scorer.description)
    dissents = table.iloc[:, 1:].ne(nearest, axis=0)
    scores = _run_impostors(known, result.questioned, **options)
    table["impostors"] = scores[np.arange(len(table)), known.candidates.get_indexer(nearest)]
    table["dissent"] = [", ".join(dissents.columns[row]) for row in dissents.to_numpy()]
    describe(
        f"The same texts were attributed by each of the other methods ({'; '.join(others)}), and checked by the "
        "impostors method.",
        prior=None,
    )
    return table
