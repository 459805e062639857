"""Score a case and the trials that are like it in the same way, against the background alone."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..core.corpus import Corpus
from ..core.parallel import map_parallel
from ..core.tokens import to_arrow
from .cosines import FEATURES, Cosines, Placed, counted
from .inputs import Authors
from .lambdag import lambda_g
from .pairings import Pairings, Side, spread_over
from .passages import Cutter, Texts, evenly
from .ratio_calibration import RatioCalibration
from .space import Known
from .views import FRAMES, NAME, RARE, THREE_VIEWS

MOST_KNOWN, MOST_QUESTIONED = 16_000, 8000  # words; more adds little, and the trials would be slow
_PIECE, _PIECES = 1000, 400
_SENTENCE_ENDS, _PAUSES = [".", "!", "?", "…", "。"], [",", ";", ":", "—", "(", ")", "'", "-", '"', "\n"]
METHODS = {
    "cosine": "the cosine, before and after whitening by the background",
    "lambdag": "LambdaG (Nini et al. 2024)",
    "fused": "the cosine, before and after whitening by the background, and LambdaG (Nini et al. 2024)",
}


def rounded(words: int, most: int) -> int:
    """To 125, 250, 500 and so on, so that like cases share their trials."""
    return min(most, max(8, int(1000 * 2.0 ** round(np.log2(words / 1000)))))


class Prepared(NamedTuple):
    """Some sides in one fold: placed for the cosines, and as token ids for LambdaG."""

    placed: Placed | None
    tokens: list[np.ndarray]


class Comparisons:
    def __init__(self, given: Authors, method: str, seed: int) -> None:
        self.method, self.seed = method, seed
        texts = given.texts.drop(given.candidate_texts.index)
        self.data, self.pairings = given.data.subset(list(texts.index)), Pairings(texts, seed)
        self.cutter, piece = (
            Cutter(THREE_VIEWS, given.as_typed, seed),
            int(min(_PIECE, texts["length"].median())),
        )
        turn = texts.groupby("author")["length"].rank(method="first", ascending=False)
        chosen = set(turn.nsmallest(_PIECES).index)

        def pieces(name: str, total: int) -> list[tuple[int, int]]:
            return evenly(total, min(total, piece), _PIECES // len(chosen)) * (name in chosen)

        rows = self.cutter.learn(
            self.data, pieces, texts["work"].to_numpy(), texts["author"].to_numpy(), 3 * FEATURES
        )
        origin = texts.loc[rows.meta["source"]]
        authors, works = (pd.factorize(origin[name])[0] for name in ("author", "work"))
        fold_of_row = origin["author"].map(self.pairings.fold_of).to_numpy()
        self.folds = range(self.pairings.n_folds)
        if method != "lambdag":
            fold_of_work = fold_of_row[np.unique(works, return_index=True)[1]]
            self.cosines = [
                Cosines(Known(rows, authors, works).without(fold_of_work == fold)) for fold in self.folds
            ]
        if method != "cosine":
            self.symbols = pa.concat_arrays(
                [to_arrow([*_SENTENCE_ENDS, *_PAUSES, NAME, RARE]), self.cutter.lexicon.widespread]
            )
            tokens = self._tokens(self.data, [[passage] for passage in rows.meta.itertuples(index=False)])
            self.references = [
                np.concatenate([tokens[row] for row in np.flatnonzero(fold_of_row != fold)])
                for fold in self.folds
            ]
        self._trial_sides, self.calibration = cache(self._sides_of_trials), cache(self._calibration)

    def _tokens(self, data: Any, sides: list[Side]) -> list[np.ndarray]:
        @cache
        def masked(name: str) -> tuple[np.ndarray, np.ndarray]:
            seen = self.cutter.seen(data.texts.records[name], FRAMES)
            numbers = pc.index_in(pc.utf8_lower(seen.vocabulary), self.symbols).fill_null(len(self.symbols))
            return numbers.to_numpy()[seen.ids], seen.starts

        def passage(name: str, start: int, length: int) -> np.ndarray:
            ids, places = masked(name)
            return ids[slice(*places.searchsorted([start, start + length]))]

        return [np.concatenate([passage(*one) for one in side]) for side in sides]

    def prepared(self, data: Texts, sides: list[Side], folds: np.ndarray | None = None) -> list[Prepared]:
        """For each fold its own sides, or else all."""
        rows = None if self.method == "lambdag" else counted(self.cutter, data, sides)
        tokens = self._tokens(data, sides) if self.method != "cosine" and isinstance(data, Corpus) else []
        own = [
            np.arange(len(sides)) if folds is None else np.flatnonzero(folds == fold) for fold in self.folds
        ]
        return [
            Prepared(
                None if rows is None else self.cosines[fold].place(rows[some]),
                [tokens[row] for row in some if tokens],
            )
            for fold, some in zip(self.folds, own)
        ]

    def _scores(self, fold: int, asked: Prepared, known: Prepared) -> np.ndarray:
        scores = (
            [self.cosines[fold].scores(asked.placed, known.placed)] if asked.placed and known.placed else []
        )
        if asked.tokens:
            ends = np.arange(len(self.symbols) + 1) < len(_SENTENCE_ENDS)
            sums = lambda_g(asked.tokens, known.tokens, self.references[fold], ends, self.seed)
            scores.append(
                sums / np.sqrt([[len(one)] for one in asked.tokens])
            )  # its noise grows with that root
        return np.dstack(scores)

    def _by_fold(self, asked: list[Prepared], known: list[Prepared]) -> list[np.ndarray]:
        return list(
            map_parallel(
                lambda n: self._scores(n, asked[n], known[n]), self.folds, "Comparing", -1, shared=True
            )
        )

    def scores(self, asked: list[Prepared], known: list[Prepared]) -> np.ndarray:
        """Questioned by known by score: the mean over the folds."""
        return np.mean(self._by_fold(asked, known), axis=0)

    def _sides_of_trials(self, kind: str, words: int) -> tuple[pd.DataFrame, list[Prepared]]:
        sides, table = getattr(self.pairings, kind)(words)
        table = table.assign(words=[sum(length for *_, length in side) for side in sides])
        return table, self.prepared(self.data, sides, table["fold"].to_numpy())

    def usual_words(self, kind: str, words: int) -> int:
        return int(self._trial_sides(kind, words)[0]["words"].median())

    def _calibration(self, known_words: int, questioned_words: int) -> RatioCalibration:
        (known, theirs), (asked, its) = (
            self._trial_sides("known", known_words),
            self._trial_sides("questioned", questioned_words),
        )
        scores, tables = [], []
        for fold, own in enumerate(self._by_fold(its, theirs)):
            pairs = asked[asked["fold"] == fold].merge(
                known[known["fold"] == fold], how="cross", suffixes=("", " known")
            )
            pairs["same"] = pairs["work"] == pairs["work known"]
            # The author's other known sides hold the questioned work itself.
            usable = (pairs["same"] | (pairs["author"] != pairs["author known"])).to_numpy()
            scores.append(own.reshape(len(pairs), -1)[usable])
            tables.append(pairs[usable])
        return RatioCalibration(np.concatenate(scores), pd.concat(tables, ignore_index=True))


def sides_of(lengths: pd.Series, groups: Any, most: int) -> list[Side]:
    return [spread_over(own, most) for _, own in lengths.groupby(groups)]
