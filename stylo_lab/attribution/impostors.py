"""Did this one candidate write it? The verdict of General Impostors."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import check_choice, check_whole_number
from ..core.corpus import Corpus
from ..core.counts import Counts, override_meta
from ..core.recording import describe, recorded
from ..core.sums import sum_by_group
from . import passages
from .inputs import in_known_text, labelled, same_form
from .lineups import Lineup, Standards
from .model import METHODS, Model
from .views import WORDS_AND_MARKS

_FEW_IMPOSTORS = 5
_MOST_ROWS = 1500
_VERDICTS = [
    "nearest, but too few impostors to say yes",
    "nearest, but the impostors are too distant to say yes",
    "yes",
    "no",
]


@recorded
def verify(
    known: Corpus | Counts,
    questioned: Corpus | Counts,
    candidate: Any,
    *,
    by: Any = "author",
    rounds: int = 100,
    seed: int = 0,
    meta: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Ask whether one candidate wrote each text, with the other known authors as impostors.

    Each round takes half of the features and some of the impostors' works, and asks whether a work by the
    candidate is nearest. The thresholds for yes and no come from the same test on the known texts.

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
        Sets the random draws, so that a run can be repeated.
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
    known, questioned = same_form(known, questioned)
    given = labelled(override_meta(known, meta), by)
    names = [str(name) for name in given.candidates]
    asked = [
        check_choice("candidate", str(one), names)
        for one in (candidate if isinstance(candidate, list) else [candidate])
    ]
    model = Model(given, replace(METHODS["ridge"], views=(WORDS_AND_MARKS,)), seed, 1, _MOST_ROWS)
    lineup, lengths = Lineup(model, check_whole_number("rounds", rounds)), passages.lengths(questioned, False)
    windows = model.cutter.cut(questioned, model.windows)
    source = pd.factorize(windows.meta["source"])[0]
    products = np.array(
        [
            sum_by_group(source, block, weights=1 / np.bincount(source)[source])
            for block in lineup.products(windows)
        ]
    )
    tested = model.tested_length(lengths)
    standards = {length: Standards(model, lineup, int(length)) for length in np.unique(tested)}
    likeness, inside, tables = lineup.cosines(products), given.known_texts.holding(questioned), []
    for name in asked:
        own = np.broadcast_to(lineup.authors == names.index(name), likeness.shape)
        score, verdict = (
            lineup.wins(products, own, ~own),
            pd.Series("cannot tell", lengths.index, dtype=object),
        )
        leads = likeness[:, own[0]].max(axis=1) - likeness[:, ~own[0]].max(axis=1)
        for length, standard in standards.items():
            yes, distant = score > standard.yes_above, standard.too_distant(names.index(name), leads)
            cases = [yes & (len(names) <= _FEW_IMPOSTORS), yes & distant, yes, score < standard.no_below]
            verdict = verdict.mask(tested == length, np.select(cases, _VERDICTS, "cannot tell"))
        verdict = inside.map(in_known_text, na_action="ignore").fillna(verdict)
        tables.append(
            pd.DataFrame({"length": lengths, "candidate": name, "score": score, "verdict": verdict})
        )
    table = pd.concat(tables)
    table["length"] = table["length"] if passages.has_lengths(questioned) else np.nan
    describe(
        f"We ran General Impostors (Koppel and Winter 2014) with {len(names) - 1} impostor authors, in {rounds} "
        "rounds that each took half of the features and half of the impostors' works, 20 at most. "
        "The thresholds came from the same test on held-out known texts.",
        caption=f"General Impostors with {len(names) - 1} impostor authors",
        rounds=rounds,
        **{"impostor authors": len(names) - 1},  # type: ignore[arg-type]
        seed=seed,
    )
    return table
