"""What an attribution rests on, for any scorer: features, phrases, and the passages that were left out."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from ...core.corpus import Corpus
from ...core.counts import Texts
from ...core.progress import show_progress
from ...core.written import spell_as_written
from ..model import Model
from ..questions.course import RunningText
from ..reader import Questioned, Reader
from ..representation.feature_sets import CHARACTER_TRIGRAMS, WORDS
from ..representation.passages import Passages, make_spans
from ..scorers.base import compute_leads

_FEATURES_WEIGHED = 1000  # those whose use departs most from the usual
_PHRASE_WORDS = 3
_PIECES_FOR_STABILITY = 1000
_SIZES_FOR_STABILITY = (100, 500, 2000, 5000)


def _measure_lost_lead(
    model: Model, passage: Passages, changes: list[sparse.csr_array], candidate: int
) -> np.ndarray:
    """Say what a candidate's lead on one passage loses by each row of changes to its first feature sets."""
    copies = passage[[0] * changes[0].shape[0]]
    changed = [table + change for table, change in zip(copies.counts, changes)]
    changed_copies = replace(copies, counts=(*changed, *copies.counts[len(changed) :]), tokens=())
    losses = model.scorer.predict(passage) - model.scorer.predict(changed_copies)
    return compute_leads(losses[:, : model.known.n_candidates])[:, candidate]


def weigh_features(model: Model, text: Texts, candidate: int) -> pd.DataFrame:
    """Score a text again with one feature of the first set at a time set to its usual rate."""
    _, pieces, pool = model.read(text)
    whole = pieces.add_up(pool)
    known = model.cutter.known.passages
    uses = whole.counts[0].sum(axis=0)
    usual = known.counts[0].sum(axis=0) * whole.totals[0, 0] / known.totals[:, 0].sum()
    surprise = abs(uses**0.5 - usual**0.5) * np.minimum(usual, 1) ** 0.25
    columns = np.argsort(-surprise, kind="stable")[:_FEATURES_WEIGHED]
    changes = sparse.diags_array(usual - uses, format="csr")[columns]
    weights = _measure_lost_lead(model, whole, [changes], candidate)
    table = {"weight": weights, "uses": uses[columns], "usual": usual[columns]}
    features = pd.Index(spell_as_written(model.counter.features[0][columns].strings, text), name="feature")
    return pd.DataFrame(table, features).sort_values("weight", ascending=False, kind="stable")


def weigh_phrases(model: Model, text: Corpus, candidate: int, start: int, end: int) -> pd.DataFrame:
    """Score a stretch of one text again with one phrase at a time left out. A quoted phrase has no weight."""
    starts = np.arange(start, end, _PHRASE_WORDS)
    ends = np.append(starts[1:], end)
    spans = make_spans(0, np.append(start, starts), np.append(end - start, ends - starts))
    counted = model.counter.transform(model.reader.split(text), spans)
    weights = _measure_lost_lead(model, counted[[0]], [-table[1:] for table in counted.counts], candidate)
    (quoted_from,) = model.reader.read(text).quoted_from
    weights[quoted_from[starts] >= 0] = 0
    phrases = RunningText(text).quote(starts, ends)
    return pd.DataFrame({"phrase": phrases, "weight": weights}, pd.Index(starts, name="position"))


def list_shared_passages(reader: Reader, texts: Texts, questioned: Questioned) -> pd.DataFrame:
    """List each run of words that a questioned text shares with a known one."""
    rows = []
    for name, origins in zip(texts.meta.index, questioned.quoted_from):
        edges = np.flatnonzero(np.diff(origins >= 0, prepend=False, append=False))
        if edges.size and isinstance(texts, Corpus):
            starts, ends = edges.reshape(-1, 2).T
            passages = RunningText(texts.subset([name])).quote(starts, ends)
            for start, end, passage in zip(starts, ends, passages):
                rows.append(
                    (name, start, end, reader.known.table.index[origins[start]], " ".join(passage.split()))
                )
    return pd.DataFrame(rows, columns=["text", "start", "end", "known text", "words"])


def vary_features(model: Model, questioned: Texts) -> pd.DataFrame:
    """Name the nearest candidate under each kind and number of features."""
    feature_sets = [model.counter.feature_sets[0]]
    if isinstance(model.known.data, Corpus):
        feature_sets += [other for other in (WORDS, CHARACTER_TRIGRAMS) if other not in feature_sets]
    candidates = model.known.candidates
    nearest = {}
    for feature_set in show_progress(feature_sets, "Trying other features"):
        scorer = replace(model.scorer, feature_sets=(feature_set,), n_features=max(_SIZES_FOR_STABILITY))
        other = Model(
            model.known,
            scorer,
            as_typed=model.reader.as_typed,
            n_jobs=model.n_jobs,
            most_pieces=_PIECES_FOR_STABILITY,
        )
        _, pieces, pool = other.read(questioned)
        for size in sorted({min(size, len(other.counter.features[0])) for size in _SIZES_FOR_STABILITY}):
            scores = replace(scorer, n_features=size).fit(other.cutter.known).predict_pooled(pieces, pool)
            nearest[feature_set.name, size] = candidates[scores[:, : candidates.size].argmax(axis=1)]
    return pd.DataFrame(nearest, questioned.meta.index).T.rename_axis(["features", "n_mfw"])
