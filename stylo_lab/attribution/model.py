"""A scorer fitted to the known texts. It weighs any text for each candidate."""

import sys
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..core.counts import Texts
from ..core.parallel import limit_workers
from .inputs import KnownTexts
from .ratios import Ratios
from .reader import Questioned, Reader
from .representation.passages import Passages, span_whole
from .representation.pieces import MOST_PIECES, Cutter
from .scorers.base import Scorer


class Reading(NamedTuple):
    """Questioned texts as counted `pieces`. Each row of `pool` marks those of one text."""

    questioned: Questioned
    pieces: Passages
    pool: sparse.csr_array


class Model:
    """`ratios` is the scorer if its scores are log10 likelihood ratios, and None if they only rank."""

    def __init__(
        self,
        known: KnownTexts,
        scorer: Scorer,
        *,
        as_typed: bool = False,
        n_jobs: int = -1,
        most_pieces: int = MOST_PIECES,
    ) -> None:
        self.known = known
        self.scorer = scorer
        self.ratios = scorer if isinstance(scorer, Ratios) else None
        self.n_jobs = n_jobs
        with limit_workers(n_jobs):
            self.reader = reader = Reader(known, as_typed, most_pieces)
            self.counter = reader.make_counter(scorer.feature_sets)
            most = sys.maxsize if scorer.reads_whole_works else most_pieces
            self.cutter = Cutter(
                reader.source, reader.texts, known.n_candidates, self.counter, scorer.n_features, most
            )
            scorer.fit(self.cutter.known)

    def read(self, texts: Texts) -> Reading:
        with limit_workers(self.n_jobs):
            questioned = self.reader.read(texts)
            return Reading(questioned, *self.cutter.count(questioned.source, span_whole(questioned.source)))

    def score(self, pieces: Passages, pool: sparse.csr_array) -> np.ndarray:
        """Return the scores (texts, candidates). Ratios are not yet bounded."""
        with limit_workers(self.n_jobs):
            return self.scorer.predict_pooled(pieces, pool)[:, : self.known.n_candidates]

    @property
    def highest(self) -> np.ndarray:
        """The bound on each candidate's log10 ratio."""
        return self.ratios.find_highest(np.s_[: self.known.n_candidates]) if self.ratios else np.array(np.inf)
