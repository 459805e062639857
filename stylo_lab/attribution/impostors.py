"""Verification against one candidate by General Impostors (Koppel and Winter 2014)."""

from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import choose, whole_number
from ..core.corpus import Corpus
from ..core.counts import Counts, described
from ..core.parallel import progress
from ..core.recording import note, recorded
from . import passages
from .inputs import in_known_text, labelled, same_form
from .methods import METHODS, Space
from .model import Model

NO_BELOW, YES_ABOVE = 0.4, 0.7  # chosen on the English novels alone
_FEW_IMPOSTORS = 5  # with fewer, a stranger's text often wins by chance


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

    Each round takes half of the features and half of the impostors' works, and asks whether a work by the
    candidate is nearest.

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
    model = Model(*labelled(described(known, meta), by), METHODS["ridge"], seed, 1)
    names = [str(name) for name in model.candidates]
    asked = [
        choose("candidate", str(one), names)
        for one in (candidate if isinstance(candidate, list) else [candidate])
    ]
    rows = model.training()
    space = Space(rows, model.method.n_mfw)
    works, texts = space.means(rows.counts, rows.totals, rows.works), model.cut(questioned, model.windows)
    vectors = space.means(
        texts.matrix, texts.require_raw("Verification"), pd.factorize(texts.meta["source"])[0]
    )
    random = np.random.default_rng(seed)
    wins = np.zeros((len(asked), len(vectors)))
    for _ in progress(range(whole_number("rounds", rounds)), "Verifying"):
        half = works * (random.random(works.shape[1]) < 0.5)
        # A text's own length is the same against every work, so it cannot change which is nearest.
        likeness = vectors @ half.T / np.maximum(np.linalg.norm(half, axis=1), 1e-12)
        order = random.permutation(len(works))
        for won, name in zip(wins, asked):
            own = model.author_of_work == names.index(name)
            impostors = order[~own[order]]
            won += likeness[:, own].max(axis=1) > likeness[:, impostors[: -(-len(impostors) // 2)]].max(
                axis=1
            )
    lengths = passages.lengths(questioned)
    table = pd.concat(
        pd.DataFrame({"length": lengths, "candidate": name, "score": won / rounds})
        for name, won in zip(asked, wins)
    )
    table["verdict"] = np.select(
        [table["score"] > YES_ABOVE, table["score"] < NO_BELOW], ["yes", "no"], "cannot tell"
    )
    if len(names) <= _FEW_IMPOSTORS:
        table["verdict"] = table["verdict"].replace("yes", "nearest, but too few impostors to say yes")
    inside = model.known_texts.holding(questioned).map(in_known_text, na_action="ignore").reindex(table.index)
    table["verdict"] = table["verdict"].where(inside.isna().to_numpy(), inside.to_numpy())
    note(rounds=rounds, **{"impostor authors": len(names) - 1}, seed=seed)
    return table
