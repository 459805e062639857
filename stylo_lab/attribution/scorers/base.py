"""What the scorers of `sl.attribute` have in common."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, NamedTuple, Self

import numpy as np
from scipy import sparse

from ...core.parallel import map_parallel
from ..representation.feature_sets import FeatureSet
from ..representation.passages import Passages


class KnownPieces(NamedTuple):
    """Passages to learn from. `authors` and `works` number them from 0."""

    passages: Passages
    authors: np.ndarray
    works: np.ndarray

    @property
    def author_of_work(self) -> np.ndarray:
        return self.authors[np.unique(self.works, return_index=True)[1]]

    def select(self, is_kept: np.ndarray) -> "KnownPieces":
        """Keep some of the pieces, and number their authors and works anew."""
        authors = np.unique(self.authors[is_kept], return_inverse=True)[1]
        works = np.unique(self.works[is_kept], return_inverse=True)[1]
        return KnownPieces(self.passages[np.flatnonzero(is_kept)], authors, works)


class Tests(NamedTuple):
    """Passages to hold out. Each row of `pool` marks those of the known pieces and the `extra` ones that it joins."""

    extra: Passages
    pool: sparse.csr_array


class Fold(NamedTuple):
    """Which works are held out, and the numbers of the tests that are then scored."""

    is_held_out: np.ndarray
    tests: np.ndarray


class HeldOutScores(NamedTuple):
    """`scores` (tests, authors) is NaN for an absent author. `handicap` is how much stronger each is in the full fit."""

    scores: np.ndarray
    handicap: np.ndarray


@dataclass
class Scorer:
    """`fit` learns from known pieces, and `predict` gives any passages a score for each author."""

    name: str
    description: str
    feature_sets: tuple[FeatureSet, ...]
    n_features: int = 2000
    reads_whole_works: ClassVar[bool] = False  # otherwise it learns from pieces, and averages their scores
    most_folds: ClassVar[tuple[int, int]] = (6, 3)  # of works, and of authors

    def fit(self, known: KnownPieces) -> Self:
        raise NotImplementedError

    def predict(self, passages: Passages) -> np.ndarray:
        raise NotImplementedError

    def predict_pooled(
        self, pieces: Passages, pool: sparse.csr_array, scores: np.ndarray | None = None
    ) -> np.ndarray:
        """Score longer passages. Each row of `pool` marks the pieces of one, whose `scores` may be at hand."""
        if self.reads_whole_works:
            return self.predict(pieces.add_up(pool))
        used = np.unique(pool.indices)
        used_scores = self.predict(pieces[used]) if scores is None else scores[used]
        return pool[:, used] @ used_scores / pool.sum(axis=1)[:, None]

    def fit_and_validate(
        self, known: KnownPieces, tests: Tests, folds: Sequence[Fold], n_jobs: int
    ) -> list[HeldOutScores]:
        """Fit, and score each fold's tests as if its works were unknown."""
        self.fit(known)
        refit = partial(self._refit, known, known.passages.concatenate(tests.extra), tests.pool)
        return list(map_parallel(refit, folds, "Cross-validating", n_jobs))

    def _refit(
        self, known: KnownPieces, pieces: Passages, pool: sparse.csr_array, fold: Fold
    ) -> HeldOutScores:
        is_kept = ~fold.is_held_out[known.works]
        scores = np.full((len(fold.tests), known.authors.max() + 1), np.nan)
        refitted = replace(self).fit(known.select(is_kept))
        scores[:, np.unique(known.authors[is_kept])] = refitted.predict_pooled(pieces, pool[fold.tests])
        return HeldOutScores(scores, np.ones(scores.shape[1]))
