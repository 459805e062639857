"""Texts as counted pieces of one length, so that no length can pass for an author."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from .passages import FeatureCounter, KnownPieces, Passages, Source, cut_into_pieces, make_pool

LONGEST_PIECE = 1000  # words
MOST_PIECES = 3000  # ridge regression solves a system of this size
_SPARE_FEATURES = 3  # a scorer chooses its features from this many times as many


class Cutter:
    """Fitted to the known texts: `texts` has their author, work and length, and the candidates are numbered first.

    `known` holds their pieces. However large the background, the candidates keep half of `most_pieces`.
    """

    def __init__(
        self,
        source: Source,
        texts: pd.DataFrame,
        n_candidates: int,
        counter: FeatureCounter,
        n_features: int,
        most_pieces: int = MOST_PIECES,
    ) -> None:
        is_by_candidate = texts["author"] < n_candidates
        by_role = texts["length"].groupby(is_by_candidate)
        self.piece_length = int(min(LONGEST_PIECE, by_role.median().min()))
        most = np.maximum(most_pieces // (by_role.transform("size").to_numpy() * by_role.ngroups), 1)
        spans = cut_into_pieces(texts["length"].to_numpy(), self.piece_length, most)
        passages = counter.fit_transform(source, spans, _SPARE_FEATURES * n_features)
        origins = texts.iloc[spans["text"]]
        self.known = KnownPieces(passages, origins["author"].to_numpy(), origins["work"].to_numpy(), counter)

    def count(self, source: Source, passages: Any) -> tuple[Passages, sparse.csr_array]:
        """Cut the spans of `passages` like the known texts. Returns their pieces, and which of those each has."""
        pieces = cut_into_pieces(passages["length"].to_numpy(), self.piece_length)
        whole = passages.iloc[pieces["text"]]
        spans = pieces.assign(
            text=whole["text"].to_numpy(), start=pieces["start"] + whole["start"].to_numpy()
        )
        return self.known.counter.transform(source, spans), make_pool(pieces["text"])
