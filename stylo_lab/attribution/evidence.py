"""What an attribution rests on, for any method."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from ..core.characters import to_code_points
from ..core.corpus import Corpus
from ..core.progress import show_progress
from ..core.words import find_run_edges, mask_words
from .model import Model, per_text
from .passages import Rows, Texts
from .tokens import prepared

_FEATURES_WEIGHED = 1000  # those whose use departs most from the usual
_MOST_WINDOWS = 4
_PHRASE = 3
_ROWS_FOR_STABILITY = 1000


def _lost_leads(model: Model, window: Rows, changes: list[sparse.csr_array], candidate: int) -> np.ndarray:
    """What the candidate's lead loses by each row of changes to the first views."""
    copies = window[np.zeros(changes[0].shape[0], int)]
    changed = [table + change for table, change in zip(copies.counts, changes)]
    rows = replace(copies, counts=(*changed, *copies.counts[len(changed) :]))
    before, after = (model.method.predict(one) for one in (window, rows))
    lost = before - after
    return lost[:, candidate] - np.delete(lost, candidate, axis=1).mean(axis=1)


def weigh_features(model: Model, windows: Rows, text: str, candidate: int) -> pd.DataFrame:
    """Score the text again with one feature of the first view at a time set to its usual rate."""
    own, known = windows[np.flatnonzero(windows.meta["source"] == text)], model.known.rows
    rates = known.counts[0].sum(axis=0) / known.totals[:, 0].sum()
    used, usual = own.counts[0].sum(axis=0), rates * own.totals[:, 0].sum()
    surprise = np.abs(np.sqrt(used) - np.sqrt(usual)) * np.minimum(usual, 1) ** 0.25
    columns = np.argsort(-surprise, kind="stable")[:_FEATURES_WEIGHED]
    losses = []
    for row in range(0, len(own), -(-len(own) // _MOST_WINDOWS)):
        window = own[[row]]
        change = rates[columns] * window.totals[0, 0] - window.counts[0].toarray()[0, columns]
        changes = sparse.csr_array((change, (np.arange(len(columns)), columns)), (len(columns), len(rates)))
        losses.append(_lost_leads(model, window, [changes], candidate))
    table = {"weight": np.mean(losses, axis=0), "uses": used[columns], "usual": usual[columns]}
    features = pd.Index(model.cutter.features[0][columns].strings, name="feature")
    return pd.DataFrame(table, features).sort_values("weight", ascending=False, kind="stable")


def weigh_phrases(model: Model, text: Corpus, candidate: int, start: int, end: int) -> pd.DataFrame:
    """Score a stretch of one text again with one phrase at a time left out."""
    firsts = np.arange(start, end, _PHRASE)
    ends = np.append(firsts[1:], end)
    rows = model.cutter.cut(text, lambda *_: [(start, end - start), *zip(firsts, ends - firsts)])
    weights = _lost_leads(model, rows[[0]], [-table[1:] for table in rows.counts], candidate)
    plain = prepared(next(iter(text.texts.records.values())), model.given.as_typed)
    places = np.append(find_run_edges(mask_words(to_code_points(plain)))[::2], len(plain) - 1)
    phrases = [plain[first:last] for first, last in zip(places[firsts], places[ends])]
    return pd.DataFrame({"phrase": phrases, "weight": weights}, pd.Index(firsts, name="position"))


def vary_features(model: Model, questioned: Texts) -> pd.DataFrame:
    """The nearest candidate under each kind and number of features."""
    data, rows = model.given.data, {}
    kinds = [model.method.views[0], "words", "character 3-grams"] if isinstance(data, Corpus) else [data.kind]
    for kind in show_progress(list(dict.fromkeys(kinds)), "Trying other features"):
        method = replace(model.method, views=(kind,), n_mfw=5000)
        other = Model(model.given, method, model.seed, model.n_jobs, _ROWS_FOR_STABILITY)
        windows = other.cutter.cut(questioned, model.windows)
        for n_mfw in sorted({min(n, len(other.cutter.features[0])) for n in (100, 500, 2000, 5000)}):
            scores = per_text(replace(method, n_mfw=n_mfw).fit(other.known).predict(windows), windows)
            rows[kind, n_mfw] = list(model.candidates[scores.argmax(axis=1)])
    index = pd.MultiIndex.from_tuples(rows, names=["features", "n_mfw"])
    return pd.DataFrame(list(rows.values()), index, questioned.meta.index)
