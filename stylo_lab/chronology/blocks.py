"""One text as counted slices, and any stretch of those as a row of vectors."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from ..attribution.questions.course import Course
from ..attribution.representation.feature_sets import WORDS_AND_MARKS
from ..attribution.representation.masking import Lexicon
from ..attribution.representation.passages import FeatureCounter, make_spans
from ..attribution.representation.tokens import split_corpus
from ..attribution.representation.vectorizer import choose_widespread, take_roots
from ..core.counts import Counts
from ..core.sums import sum_by_group
from ..core.written import spell_as_written
from ..delta.scaling import find_principal_axes, standardize
from ..delta.transforms import normalize_length

MOST_BLOCKS = 40  # with more, the ordinary changes of scene in a novel pass for breaks
LEAST_BLOCKS = 12
LEAST_BLOCK = 500  # words
_SLICE = 100  # words; a break lies between two slices
_MOST_SLICES = 4000
_N_FEATURES = 300
_N_COUNTED = 2000
N_REGISTERS = 3


class Slices:
    """`edges` are the positions of the slices' starts and of the end. A stretch is a `range` of slices."""

    def __init__(self, course: Course) -> None:
        self.edges = course.make_blocks(max(_SLICE, course.length // _MOST_SLICES))
        data = course.data
        self.counts: sparse.csr_array
        if isinstance(data, Counts):
            common = data.take_first(_N_COUNTED)
            self.counts = common.matrix
            self.totals = common.require_raw("Finding breaks")
            self.features = np.asarray(common.features)
            return
        tokens = split_corpus(data, as_typed=False)
        lexicon = Lexicon.fit(tokens, np.zeros(1, int), np.zeros(1, int))
        counter = FeatureCounter([WORDS_AND_MARKS._replace(sizes=(1,))], lexicon, as_typed=False)
        passages = counter.fit_transform(
            tokens, make_spans(0, self.edges[:-1], np.diff(self.edges)), _N_COUNTED
        )
        self.counts = passages.counts[0]
        self.totals = passages.totals[:, 0]
        self.features = np.asarray(spell_as_written(counter.features[0].strings, data))

    def measure_length(self, stretch: range) -> int:
        return int(self.edges[stretch.stop] - self.edges[stretch.start])

    def group(self, stretch: range, n_groups: int) -> np.ndarray:
        """Deal a stretch's slices into up to so many runs of about one length. Returns each slice's run."""
        edges = self.edges[stretch.start : stretch.stop + 1]
        middles = (edges[:-1] + edges[1:]) / 2 - edges[0]
        return np.unique(middles * n_groups // self.measure_length(stretch), return_inverse=True)[1]

    def sum_counts(self, stretch: range, groups: np.ndarray) -> tuple[Any, np.ndarray]:
        rows = slice(stretch.start, stretch.stop)
        return sum_by_group(groups, self.counts[rows]), np.bincount(groups, self.totals[rows])


class Blocks:
    """A stretch in equal blocks, seen through its most widespread features.

    Attributes
    ----------
    starts : the first slice of each block, and the end of the last
    """

    def __init__(self, slices: Slices, stretch: range) -> None:
        self.slices = slices
        self.stretch = stretch
        self._block_of = slices.group(
            stretch, max(min(slices.measure_length(stretch) // LEAST_BLOCK, MOST_BLOCKS), 1)
        )
        self.starts = stretch.start + self._block_of.searchsorted(np.arange(self._block_of[-1] + 2))

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def columns(self) -> np.ndarray:
        counts, _ = self.slices.sum_counts(self.stretch, self._block_of)
        return choose_widespread(counts, np.arange(len(self)), _N_FEATURES)

    def vectorize(self) -> np.ndarray:
        """Return z-scores of root frequencies (blocks, features)."""
        columns = self.columns
        counts, totals = self.slices.sum_counts(self.stretch, self._block_of)
        roots = take_roots(counts[:, columns], totals).toarray().astype(float)
        vectors = standardize(roots, roots)

        # A text swings between a few registers all the time, such as talk and narration. Those are the directions
        # in which neighbours differ most. Each difference counts the same, or a break would be one of them.
        counts, totals = self.slices.sum_counts(self.stretch, self.slices.group(self.stretch, 2 * len(self)))
        halves = standardize(take_roots(counts[:, columns], totals).toarray().astype(float), roots)
        _, axes = find_principal_axes(normalize_length(np.diff(halves, axis=0)))
        registers = axes[:, : min(N_REGISTERS, len(columns) // 10)]
        return vectors - vectors @ registers @ registers.T

    def locate(self, sides: tuple[int, int, int]) -> tuple[int, np.ndarray]:
        """Find the likeliest first slice after a break, within two blocks of the cut between two sides.

        Returns it, and each feature's rise in root frequency at the break.
        """
        columns = self.columns
        start, cut, end = self.starts[list(sides)]
        zone = range(self.starts[sides[1] - 2], self.starts[sides[1] + 2])
        is_after = np.arange(start, end) >= cut
        counts, totals = self.slices.sum_counts(range(start, end), is_after.astype(int))
        uses = counts[:, columns].toarray()
        with_rest = np.column_stack([uses, totals - uses.sum(axis=1)]) + 1
        before, after = with_rest / with_rest.sum(axis=1, keepdims=True)
        log_ratios = np.log(after / before)

        in_zone = self.slices.counts[zone.start : zone.stop][:, columns]
        rest = self.slices.totals[zone.start : zone.stop] - in_zone.sum(axis=1)
        for_after = in_zone @ log_ratios[:-1] + rest * log_ratios[-1]
        first_after = zone.start + int(np.append(0, for_after.cumsum()).argmin())
        return first_after, (np.sqrt(after) - np.sqrt(before))[:-1]
