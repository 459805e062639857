"""Trials: passages of the known texts, scored by a fit that has not seen their work. No verdict rests on them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..core.names import explain_numbered
from ..core.parallel import limit_workers
from ..core.progress import show_progress
from .model import Model
from .representation.passages import cut_into_pieces

_LENGTHS = (50, 125, 250, 500, 1000, 2000, 4000, 8000)  # in words
_MOST_TESTS = 250  # at one length
_MOST_TESTED_WORDS = 400_000  # likewise
_MOST_FOLDS = 5
_FOLDS_OF_A_BACKGROUND = 4


def choose_length(lengths: Any, tested: Any = _LENGTHS) -> Any:
    """Return the next shorter length that is tested, or else the shortest."""
    tested = np.unique(tested)
    return tested[tested[1:].searchsorted(lengths, side="right")]


def _take_passages(texts: pd.DataFrame, lengths: Iterable[int]) -> pd.DataFrame:
    """Return spans with their author and work, and the length that they are `tested at`. Some are shorter."""
    tables = []
    for length in lengths:
        most = max(min(_MOST_TESTS, _MOST_TESTED_WORDS // length) // len(texts), 1)
        spans = cut_into_pieces(texts["length"].to_numpy(), length, most)
        origins = texts.iloc[spans["text"]].reset_index(names="text")
        passages = origins.assign(start=spans["start"], length=spans["length"].clip(upper=length))
        tables.append(passages.assign(**{"tested at": length}))
    return pd.concat(tables, ignore_index=True)


def _deal_works(model: Model) -> pd.DataFrame:
    """Give each work its `turn` among its author's, and say whether that author `has another`."""
    works = model.reader.texts.groupby("work")[["author"]].first()
    by_author = works.groupby("author")
    return works.assign(turn=by_author.cumcount(), **{"has another": by_author.transform("size") > 1})


def _score_held_out(model: Model, tests: pd.DataFrame, is_held_out: np.ndarray) -> tuple[pd.DataFrame, Any]:
    """Fit again without some works. Returns the scores of the `tests` by author, and that fit."""
    known = model.cutter.known
    is_kept = ~is_held_out[known.works]
    with limit_workers(model.n_jobs):
        scorer = replace(model.scorer).fit(known.select(is_kept))
        pieces, pool = model.cutter.count(model.reader.source, tests)
        scores = scorer.predict_pooled(pieces, pool)
    return pd.DataFrame(scores, tests.index, np.unique(known.authors[is_kept])), scorer


def try_candidates(model: Model) -> pd.DataFrame:
    """Return held-out passages of the candidates' works, with the candidate that each was `given to`."""
    n_candidates = model.known.n_candidates
    works = _deal_works(model)
    is_testable = works["has another"] & (works["author"] < n_candidates)
    if works["author"][is_testable].nunique() < 2:
        raise ValueError(
            "The accuracy can be measured only where two candidates have two works each."
            + explain_numbered(model.known.data.meta)
        )
    texts = model.reader.texts[is_testable[model.reader.texts["work"]].to_numpy()]
    reach = texts.groupby("author")["length"].median().median()
    tests = _take_passages(texts, [length for length in _LENGTHS if length <= reach] or [int(reach)])
    for fold in show_progress(np.unique(works["turn"][is_testable] % _MOST_FOLDS), "Cross-validating"):
        is_held_out = (is_testable & (works["turn"] % _MOST_FOLDS == fold)).to_numpy()
        scores, _ = _score_held_out(model, tests[is_held_out[tests["work"]]], is_held_out)
        tests.loc[scores.index, "given to"] = scores.iloc[:, :n_candidates].idxmax(axis=1)
    return tests.astype({"given to": int})


def weigh_equally(trials: pd.DataFrame) -> pd.Series:
    """Return weights that sum to 1, and treat all authors alike, and then all of an author's works."""
    n_passages = np.bincount(trials["work"])[trials["work"]]
    n_works = trials.groupby("author")["work"].transform("nunique")
    return 1 / (n_passages * n_works * trials["author"].nunique())


def measure_accuracy(trials: pd.DataFrame) -> dict[str, float]:
    """The interval is Wilson's at 95%, on the number of works, since passages of one work are not independent."""
    weights = weigh_equally(trials)
    accuracy = min(weights @ (trials["given to"] == trials["author"]), 1)
    z_squared = 1.96**2 * (np.bincount(trials["work"], weights) ** 2).sum()
    centre = (accuracy + z_squared / 2) / (1 + z_squared)
    margin = (z_squared * accuracy * (1 - accuracy) + z_squared**2 / 4) ** 0.5 / (1 + z_squared)
    counted = {"works": trials["work"].nunique(), "passages": len(trials)}
    return {"accuracy": accuracy, "low": centre - margin, "high": centre + margin} | counted


def _pair_background(model: Model, tests: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Each fold takes a quarter of the background's authors for strangers, and one work from each of the rest."""
    works = _deal_works(model)
    turn_of_author = works["author"] - model.known.n_candidates
    n_works = works.groupby("author")["turn"].transform("size")
    for fold in show_progress(range(_FOLDS_OF_A_BACKGROUND), "Trying the background"):
        is_stranger = (turn_of_author >= 0) & (turn_of_author % _FOLDS_OF_A_BACKGROUND == fold)
        is_asked = (turn_of_author >= 0) & works["has another"] & (works["turn"] == fold % n_works)
        is_held_out = (is_stranger | is_asked).to_numpy()
        scores, scorer = _score_held_out(model, tests[is_held_out[tests["work"]]], is_held_out)
        # Each author is a lone suspect here, and has a bound of their own.
        highest = [scorer.find_highest([author])[0] for author in range(scores.shape[1])]
        log_ratios = np.minimum(scores, highest).iloc[:, model.known.n_candidates :]
        pairs = log_ratios.melt(var_name="suspect", value_name="log10_lr", ignore_index=False).join(tests)
        pairs["same"] = pairs["suspect"] == pairs["author"]
        yield pairs[pairs["same"] | is_stranger.to_numpy()[pairs["work"]]]


def try_background(model: Model, lengths: Iterable[int]) -> pd.DataFrame:
    """Put the case's question about the background's own authors. The `weight`s sum to 1 for each length and truth."""
    texts = model.reader.texts[model.reader.texts["author"] >= model.known.n_candidates]
    pairs = pd.concat(_pair_background(model, _take_passages(texts, lengths)), ignore_index=True)
    for _, group in pairs.groupby(["tested at", "same"]):
        pairs.loc[group.index, "weight"] = weigh_equally(group)
    return pairs[["tested at", "same", "log10_lr", "weight"]]


def compute_cllr(log_ratios: Any, is_same: Any, weights: Any) -> float:
    """Return the log-likelihood-ratio cost: 0 is perfect, and always answering "no support" scores 1."""
    misleading = np.where(is_same, -log_ratios, log_ratios)
    return float(np.average(np.logaddexp(0, np.log(10) * misleading), weights=weights) / np.log(2))
