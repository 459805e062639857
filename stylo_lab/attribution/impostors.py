"""Verification against one candidate by General Impostors (Koppel and Winter 2014)."""

from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import choose, whole_number
from ..core.corpus import Corpus
from ..core.counts import Counts
from ..core.metadata import carry
from ..core.parallel import progress
from . import passages
from .inputs import labelled, same_form
from .methods import METHODS, Space
from .model import Model

NO_BELOW, YES_ABOVE = 0.4, 0.7  # chosen on the English novels alone
_FEW_IMPOSTORS = 5  # with fewer, a stranger's text often wins by chance


def verify(
    known: Corpus | Counts,
    questioned: Corpus | Counts,
    candidate: Any,
    *,
    by: Any = "author",
    rounds: int = 100,
    seed: int = 0,
) -> pd.DataFrame:
    """Did `candidate` (or each of a list) write the texts? The other known authors are the impostors.

    Each round takes half of the features and half of the impostors' works, and asks whether a work by the
    candidate is nearest. `score` is the share of rounds won. It is no probability, and few impostors inflate it.
    """
    known, questioned = same_form(known, questioned)
    model = Model(*labelled(known, by), METHODS["ridge"], seed, 1)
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
    return carry(table, {"rounds": rounds, "impostor authors": len(names) - 1, "seed": seed})
