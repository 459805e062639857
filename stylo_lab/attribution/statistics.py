"""Describe each pair of a text and an author by a row of numbers, once by the words and once by the marks."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse

from ..core.sums import average_by_group, sum_by_group
from .isolation import measure_isolation
from .representation.passages import KnownPieces, Passages
from .representation.vectorizer import Vectorizer, choose_widespread
from .scorers.base import compute_leads, find_best_other
from .scorers.ridge import Ridge

FOR_A_TABLE = "a table of counts"  # the name of its weights, whatever its features are
_N_PROFILED = {"words": 1000, "marks": 100}
_DAMPING = 0.0005  # added to a rate, or one burst of a rare word would decide a chi-square
# The network sees the arcsinh of each value over its usual size, so that an extreme one does not carry it away.
_USUAL_LEAD = 0.2
_USUAL_DISTANCE = 0.2
_USUAL_COSINE = 0.03
Columns = dict[str, Any]  # each can be broadcast to (texts, authors)


def _describe_scores(ridge: Ridge, scores: np.ndarray, likeness: np.ndarray) -> Columns:
    n_others = scores.shape[1] - 1
    cosines = ridge.to_cosines(scores) / _USUAL_COSINE
    leads = compute_leads(cosines)
    others_variance = cosines**2 - compute_leads(cosines**2) - (cosines - leads) ** 2
    return {
        "lead": compute_leads(scores) / _USUAL_LEAD,
        "margin": (scores - find_best_other(scores)) / _USUAL_LEAD,
        "cosine": cosines,
        "lead over the others' spread": leads / (others_variance + 0.3 / n_others) ** 0.5,
        "likeness": likeness / _USUAL_COSINE,
        "likeness to the nearest other": find_best_other(likeness) / _USUAL_COSINE,
        "likeness among the author's works": ridge.consistency / _USUAL_COSINE,
        "likeness among anyone's works": ridge.consistency.mean() / _USUAL_COSINE,
    }


class _Profiles:
    """The authors' rates of the most widespread features, and chi-square distances without their sampling noise."""

    def __init__(self, known: KnownPieces, counts: np.ndarray) -> None:
        author_of_work = known.author_of_work
        by_work = sum_by_group(known.works, counts)
        work_lengths = np.bincount(known.works, known.passages.lengths)
        self._by_author = sum_by_group(author_of_work, by_work)
        self._lengths = np.bincount(author_of_work, work_lengths)
        mean_rates = (self._by_author / self._lengths[:, None]).mean(axis=0)
        self._coverage = mean_rates.sum()
        self._weights = 1 / (mean_rates + _DAMPING) / _USUAL_DISTANCE

        rest_lengths = self._lengths[author_of_work] - work_lengths
        has_rest = rest_lengths > 0
        rates, squares = self._to_rates(by_work, work_lengths)
        rest_rates, rest_squares = self._to_rates(
            self._by_author[author_of_work] - by_work, rest_lengths + ~has_rest
        )
        to_rest = squares + rest_squares - 2 * (rates * rest_rates) @ self._weights
        within_all = to_rest[has_rest].mean() if has_rest.any() else 0
        between = self._measure(self._by_author, self._lengths)
        np.fill_diagonal(between, np.nan)
        self._among_known = {
            "within the author": average_by_group(author_of_work, np.where(has_rest, to_rest, within_all)),
            "within all authors": within_all,
            "author to the nearest other": np.nanmin(between, axis=1),
            "author to the median other": np.nanmedian(between, axis=1),
        }

    def _to_rates(self, counts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the rates, and their weighted squares without the part that chance alone gives."""
        rates = counts / lengths[:, None]
        return rates, (rates**2 - rates / lengths[:, None]) @ self._weights

    def _measure(self, counts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        rates, squares = self._to_rates(counts, lengths)
        author_rates, author_squares = self._to_rates(self._by_author, self._lengths)
        return squares[:, None] + author_squares - 2 * (rates * self._weights) @ author_rates.T

    def describe(self, counts: np.ndarray, lengths: np.ndarray) -> Columns:
        distances = self._measure(counts, lengths)
        return self._among_known | {
            # A text in another language has few of these features, which no distance on them shows.
            "coverage": np.log(counts.sum(axis=1) / lengths / self._coverage + 0.05)[:, None]
            / _USUAL_DISTANCE,
            "text to the author": distances,
            "text to the nearest other": -find_best_other(-distances),
            "text to the median author": np.median(distances, axis=1, keepdims=True),
        }


def divide_sets(known: KnownPieces) -> dict[str, dict[int, str]]:
    """Return the numbers of the feature sets that stand for the words and for the marks, with their weights' names."""
    views: dict[str, dict[int, str]] = {}
    for number, feature_set in enumerate(known.counter.feature_sets):
        name = FOR_A_TABLE if known.counter.lexicon is None else feature_set.name
        if choose_widespread(known.passages.counts[number], known.works, 1).size:
            views.setdefault("marks" if feature_set.needs_mark else "words", {})[number] = name
    if "words" not in views:
        raise ValueError("The known texts have no features in common. Are they in one language?")
    return views


class Statistics:
    """`ridges` has a regression for the "words", and one for the "marks" if there are any."""

    def __init__(self, known: KnownPieces, n_features: int, weights: Mapping[str, Any]) -> None:
        self.ridges = {}
        self._profiled = {}
        for view, sets in divide_sets(known).items():
            slopes = {number: weights.get(name, weights[FOR_A_TABLE]) for number, name in sets.items()}
            self.ridges[view] = Ridge(known, Vectorizer(known, n_features, slopes))
            number = min(sets)
            columns = choose_widespread(known.passages.counts[number], known.works, _N_PROFILED[view])
            self._profiled[view] = (number, columns)
        counts = self._count_profiled(known.passages)
        self._profiles = {view: _Profiles(known, table) for view, table in counts.items()}
        self.isolation = measure_isolation(known, np.hstack([*counts.values()]))

        words = np.bincount(known.authors, known.passages.lengths)
        n_works = np.bincount(known.author_of_work)
        self._piece_length = known.passages.lengths.mean()
        sizes = {
            "the author's words": words,
            "the usual author's words": np.median(words),
            "the author's works": n_works,
            "the usual author's works": n_works.mean(),
            "authors": words.size,
            "the author's piece, to the usual": words / np.bincount(known.authors) / self._piece_length,
            "isolation": self.isolation,
            "features": self.ridges["words"].n_features,
        }
        self._of_the_case = {f"log {name}": np.log(size) for name, size in sizes.items()}
        self._of_the_case["as typed"] = known.counter.as_typed
        self._of_the_case["from counts"] = known.counter.lexicon is None
        self._of_the_case["with marks"] = "marks" in self.ridges

    def _count_profiled(self, passages: Passages) -> dict[str, np.ndarray]:
        return {
            view: passages.counts[number][:, columns].toarray()
            for view, (number, columns) in self._profiled.items()
        }

    def describe(self, pieces: Passages, pool: sparse.csr_array) -> Columns:
        """Each row of `pool` marks the pieces of one text."""
        lengths = pool @ pieces.lengths
        piece_lengths = lengths / pool.sum(axis=1)
        columns = self._of_the_case | {
            "log the text's words": np.log(lengths[:, None]),
            "log the text's piece, to the usual": np.log(piece_lengths[:, None] / self._piece_length),
        }
        for view, counts in self._count_profiled(pieces).items():
            ridge = self.ridges[view]
            own = _describe_scores(ridge, *ridge.predict(pieces, pool))
            own |= self._profiles[view].describe(pool @ counts, lengths)
            columns |= {f"{view}: {name}": np.arcsinh(values) for name, values in own.items()}
        return columns
