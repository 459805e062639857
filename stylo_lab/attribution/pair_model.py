"""The scorers of a likelihood ratio, fitted to the background. They score a case and its trials in the same way."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..core.parallel import map_parallel
from .inputs import KnownTexts
from .kinds import AuthorMap
from .pairing import (
    KNOWN,
    LEAST_AUTHORS,
    QUESTIONED,
    PairCalibration,
    choose_side_size,
    cut_into_sides,
    make_trial_sides,
    needs_halves,
    split_authors,
)
from .reader import Questioned, Reader
from .representation.feature_sets import THREE_SETS
from .representation.passages import Passages, Source, cut_into_pieces, make_pool
from .representation.vectorizer import (
    Vectorizer,
    Vectors,
    average_vectors,
    compute_products,
    compute_squared_norms,
)
from .scorers.cosine import Cosine, Sides
from .scorers.lambdag import LambdaG

METHODS = {
    "cosine": "the cosine after whitening by the background",
    "lambdag": "LambdaG (Nini et al. 2024)",
    "fused": "the cosine after whitening by the background, and LambdaG (Nini et al. 2024)",
}
MOST_KNOWN = 16_000  # words; more adds little
MOST_QUESTIONED = 8000
_MOST_PIECES = 1000
_N_FEATURES = 20_000


class _Pieces(NamedTuple):
    """Pieces or sides as each scorer needs them. What the method does not use is empty."""

    vectors: Vectors
    products: np.ndarray  # with the background's pieces
    frames: list[np.ndarray]

    def pool(self, sides: list[np.ndarray]) -> "_Pieces":
        owners = np.repeat(np.arange(len(sides)), [len(side) for side in sides])
        pool = make_pool(owners, np.concatenate(sides), len(self.products))
        frames = [np.concatenate([self.frames[row] for row in side]) for side in sides if self.frames]
        return _Pieces(
            average_vectors(self.vectors, pool), pool @ self.products / pool.sum(axis=1)[:, None], frames
        )


class _Group(NamedTuple):
    """Some questioned sides, the known ones that they are scored against, and the background's pieces to fit on."""

    questioned_rows: np.ndarray
    known_rows: np.ndarray
    is_kept: np.ndarray


class CaseScores(NamedTuple):
    """`scores` is (texts, suspects, scorers). The sizes are the words in a side of each text and each suspect."""

    scores: np.ndarray
    questioned_sizes: np.ndarray
    known_sizes: np.ndarray


class PairModel:
    def __init__(self, known: KnownTexts, method: str, as_typed: bool, seed: int) -> None:
        if known.n_background_authors < LEAST_AUTHORS:
            raise ValueError(
                f"A likelihood ratio needs a background by {LEAST_AUTHORS} other people at the very least, and this "
                f"one has {known.n_background_authors}. Add texts of the same kind; twenty authors with two each is a "
                "fair start."
            )
        self.known = known
        self.method = method
        self.reader = reader = Reader(known, as_typed, seed, _MOST_PIECES)
        background = reader.texts[reader.texts["author"] >= known.n_candidates]
        self.in_halves = needs_halves(background)
        if self.in_halves:
            reader.piece_length = max(min(reader.piece_length, int(background["length"].median()) // 2), 1)
        texts_by_author = reader.texts.groupby("author")["author"].transform("size").to_numpy()
        share_of_author = -(-MOST_KNOWN // (reader.piece_length * texts_by_author))
        most = np.minimum(reader.share_out(_MOST_PIECES), share_of_author)
        self._spans = cut_into_pieces(reader.texts["length"].to_numpy(), reader.piece_length, most)
        self._counter, pieces = reader.learn_pieces(THREE_SETS, _N_FEATURES, self._spans)
        self._authors = pieces.authors

        rivals = np.arange(known.n_candidates, len(known.authors))
        author_map = AuthorMap(pieces, reader.piece_length)
        self.isolation = author_map.measure_isolation(rivals)[: known.n_candidates]
        in_order = rivals[author_map.order_by_likeness(rivals)]
        self._splits = split_authors(pieces.authors, pieces.works, in_order, self.in_halves)

        self._background_rows = np.flatnonzero(pieces.authors >= known.n_candidates)
        if method != "lambdag":
            fitted_on = pieces.select(pieces.authors >= known.n_candidates)
            weights = [feature_set.weight for feature_set in self._counter.feature_sets]
            self._vectorizer = Vectorizer(fitted_on.passages, fitted_on.works, _N_FEATURES, weights)
            self._background = self._vectorizer.transform(fitted_on.passages)
        if method != "cosine":
            self._lambda_g = LambdaG(reader.lexicon, seed)
        self._pieces = self._encode(reader.source, self._spans, pieces.passages)
        self._trial_sides: dict[tuple[str, int], tuple[pd.DataFrame, _Pieces]] = {}
        self._calibrations: dict[tuple[int, int], PairCalibration] = {}

    def _encode(self, source: Source, spans: pd.DataFrame, counted: Passages | None = None) -> _Pieces:
        vectors = []
        products = np.zeros((len(spans), 0))
        if self.method != "lambdag":
            vectors = self._vectorizer.transform(counted or self._counter.transform(source, spans))
            products = compute_products(vectors, self._background)
        frames = []
        if self.method != "cosine" and isinstance(source, list):
            encode = cache(lambda text: self._lambda_g.encode(source[text]))
            frames = [
                encode(text).between(start, start + size).ids
                for text, start, size in spans.to_numpy().tolist()
            ]
        return _Pieces(vectors, products, frames)

    def _count_pieces(self, words: int) -> int:
        return max(words // self.reader.piece_length, 1)

    def _get_trial_sides(self, role: str, words: int) -> tuple[pd.DataFrame, _Pieces]:
        if (role, words) not in self._trial_sides:
            table, sides = make_trial_sides(self._splits, role, self._count_pieces(words))
            if words >= self.reader.piece_length:
                encoded = self._pieces.pool(sides)
            else:  # the opening words of one piece
                spans = self._spans.iloc[np.concatenate(sides)]
                encoded = self._encode(
                    self.reader.source, spans.assign(length=spans["length"].clip(upper=words))
                )
            self._trial_sides[role, words] = table, encoded
        return self._trial_sides[role, words]

    def _score(self, questioned: _Pieces, known: _Pieces, groups: list[_Group]) -> list[np.ndarray]:
        """Return each group's scores (questioned sides, known sides, scorers)."""
        if self.method != "lambdag":
            gram = self._pieces.products[self._background_rows]
            products = compute_products(questioned.vectors, known.vectors)
            first, second = (
                Sides(own.products, compute_squared_norms(own.vectors)) for own in (questioned, known)
            )

        def score_group(group: _Group) -> np.ndarray:
            rows, columns, is_kept = group
            scores = []
            if self.method != "lambdag":
                cosine = Cosine().fit(gram, is_kept)
                scores.append(
                    cosine.predict(
                        first.select(rows), second.select(columns), products[np.ix_(rows, columns)]
                    )
                )
            if self.method != "cosine":
                reference = np.concatenate(
                    [self._pieces.frames[row] for row in self._background_rows[is_kept]]
                )
                asked = [questioned.frames[row] for row in rows]
                scores.append(
                    self._lambda_g.predict(asked, [known.frames[row] for row in columns], reference)
                )
            return np.dstack(scores)

        return list(map_parallel(score_group, groups, "Comparing", -1, shared=True))

    def calibrate(self, known_words: int, questioned_words: int) -> PairCalibration:
        """Run the trials of these sizes, once. A fold's authors have no part in what whitens or models them."""
        if (known_words, questioned_words) in self._calibrations:
            return self._calibrations[known_words, questioned_words]
        known_table, known = self._get_trial_sides(KNOWN, known_words)
        questioned_table, questioned = self._get_trial_sides(QUESTIONED, questioned_words)
        groups = []
        tables = []
        for fold, splits in self._splits.groupby("fold"):
            rows = np.flatnonzero(questioned_table["fold"] == fold)
            columns = np.flatnonzero(known_table["fold"] == fold)
            groups.append(
                _Group(rows, columns, ~np.isin(self._authors[self._background_rows], splits["author"]))
            )
            tables.append(
                questioned_table.iloc[rows].merge(known_table.iloc[columns], "cross", suffixes=("", " known"))
            )
        scores = np.concatenate(
            [own.reshape(-1, own.shape[-1]) for own in self._score(questioned, known, groups)]
        )
        trials = pd.concat(tables, ignore_index=True)
        trials["same"] = trials["work"] == trials["work known"]
        # An author's other known sides hold the questioned work itself.
        is_fair = (trials["same"] | (trials["author"] != trials["author known"])).to_numpy()
        calibration = PairCalibration(scores[is_fair], trials[is_fair].reset_index(drop=True))
        self._calibrations[known_words, questioned_words] = calibration
        return calibration

    def _cut_case(
        self, role: str, owners: np.ndarray, lengths: np.ndarray, n_owners: int
    ) -> tuple[np.ndarray, list, np.ndarray]:
        """Return each owner's size of side; the sides; and the weights that average them (owners, sides)."""
        sizes = []
        sides = []
        side_owners = []
        for owner in range(n_owners):
            rows = np.flatnonzero(owners == owner)
            sizes.append(choose_side_size(self._splits, role, lengths[rows].sum(), self.reader.piece_length))
            own_sides = cut_into_sides(rows, role, self._count_pieces(sizes[-1]))
            sides += own_sides
            side_owners += [owner] * len(own_sides)
        pool = make_pool(side_owners)
        return np.array(sizes), sides, (pool / pool.sum(axis=1)[:, None]).toarray()

    def score_case(self, questioned: Questioned) -> CaseScores:
        piece_length = self.reader.piece_length
        spans = cut_into_pieces(questioned.lengths, piece_length, max(MOST_QUESTIONED // piece_length, 1))
        text_sizes, text_sides, by_text = self._cut_case(
            QUESTIONED, spans["text"].to_numpy(), spans["length"].to_numpy(), len(questioned.lengths)
        )
        suspect_sizes, suspect_sides, by_suspect = self._cut_case(
            KNOWN, self._authors, self._spans["length"].to_numpy(), self.known.n_candidates
        )
        everything = _Group(
            np.arange(len(text_sides)), np.arange(len(suspect_sides)), self._background_rows >= 0
        )
        asked = self._encode(questioned.source, spans).pool(text_sides)
        (scores,) = self._score(asked, self._pieces.pool(suspect_sides), [everything])
        averaged = np.einsum("ti,ijk,sj->tsk", by_text, scores, by_suspect, optimize=True)
        return CaseScores(averaged, text_sizes, suspect_sizes)
