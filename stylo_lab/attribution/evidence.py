"""What an attribution rests on, for any method."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from ..core.corpus import Corpus
from ..core.counts import Counts
from ..core.parallel import progress
from .model import Model

_FEATURES_WEIGHED = 1000  # those whose use departs most from the usual
_MOST_WINDOWS = 8


def weigh_features(model: Model, windows: Counts, text: str, candidate: int) -> pd.DataFrame:
    """Score the text again with one feature at a time set to its usual rate."""
    rows = np.flatnonzero(windows.meta["source"] == text)
    counts, totals = windows.matrix[rows], windows.require_raw("Attribution")[rows]
    used, usual = counts.sum(axis=0), model.usual_rates * totals.sum()
    surprise = np.abs(np.sqrt(used) - np.sqrt(usual)) * np.minimum(usual, 1) ** 0.25
    columns = np.argsort(-surprise, kind="stable")[:_FEATURES_WEIGHED]
    losses = []
    for row in range(0, len(rows), -(-len(rows) // _MOST_WINDOWS)):
        copies = counts[np.full(len(columns) + 1, row)]  # the first stays as it is
        change = model.usual_rates[columns] * totals[row] - counts[[row]].toarray()[0, columns]
        changed = copies + sparse.csr_array((change, (np.arange(len(columns)) + 1, columns)), copies.shape)
        scores = model.score(changed, np.full(len(columns) + 1, totals[row]))
        lead = scores[:, candidate] - np.delete(scores, candidate, axis=1).mean(axis=1)
        losses.append(lead[0] - lead[1:])
    table = {"weight": np.mean(losses, axis=0), "uses": used[columns], "usual": usual[columns]}
    features = pd.Index(model.rows.ngrams[columns].spelled, name="feature")
    return pd.DataFrame(table, features).sort_values("weight", ascending=False, kind="stable")


def vary_features(model: Model, questioned: Corpus | Counts) -> pd.DataFrame:
    """The nearest candidate under each kind and number of features."""
    kinds = (
        [model.method.kind, "words", "character 3-grams"]
        if isinstance(model.known, Corpus)
        else [model.known.kind]
    )
    rows = {}
    for kind in progress(list(dict.fromkeys(kinds)), "Trying other features"):
        other = model if kind == kinds[0] else model.rebuilt(replace(model.method, kind=kind))
        windows = other.cut(questioned, model.windows)
        for n_mfw in sorted({min(n, len(other.rows.ngrams)) for n in (100, 500, 2000, 5000)}):
            scores = other.mean_scores(other.fit(n_mfw=n_mfw), windows) - other.head_starts(n_mfw)
            rows[kind, n_mfw] = list(model.candidates[scores.argmax(axis=1)])
    index = pd.MultiIndex.from_tuples(rows, names=["features", "n_mfw"])
    return pd.DataFrame(list(rows.values()), index, questioned.meta.index)
