"""Likeness is not authorship: texts are also alike by form, genre, date and edition. Those are their *kind*.

An answer about an author needs a rival of the same kind. The metadata may say who has one, and the texts do:
an author who stands much further from everyone than authors usually do from their nearest has none.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..core.sums import average_by_group, sum_by_group
from .inputs import KIND_COLUMNS
from .representation.passages import Passages
from .representation.vectorizer import choose_widespread, take_roots
from .scorers.base import KnownPieces

SAME_PERIOD = 30  # years
MOST_ISOLATION = 2  # times the usual distinctness; an author beyond it has no rival of the same kind
_N_FEATURES = 1000
_POWER = 0.75
_N_COMMONEST = 200
# How distinct an author usually is from others of one kind, as a share of the variance among 1,000-word pieces.
# It stands in for the measured value where the authors are too few to show it.
_USUAL_DISTINCTNESS = 0.045
_ENOUGH_AUTHORS = 4


def match_kinds(texts: pd.DataFrame, others: pd.DataFrame, column: str) -> np.ndarray:
    """Say for every two texts whether they may be of one form, genre or period (texts, others). Unknown may be."""
    if column == "year":
        return ~(np.abs(texts["year"].to_numpy()[:, None] - others["year"].to_numpy()) > SAME_PERIOD)
    labels = pd.concat([texts[column], others[column]])
    numbers = pd.factorize(labels.where(labels != "mixed"))[0]
    own = numbers[: len(texts), None]
    theirs = numbers[len(texts) :]
    return (own == theirs) | (own < 0) | (theirs < 0)


def match_authors(texts: pd.DataFrame, known: pd.DataFrame, column: str) -> np.ndarray:
    """Say whether each author is known in each text's form, genre or period (texts, authors)."""
    distinct = known.drop_duplicates(["author", column])
    matches = match_kinds(distinct, texts, column)
    return sum_by_group(distinct["author"].to_numpy(), matches.astype(int)).T > 0


class KindsCompared(NamedTuple):
    """For each text and candidate, the column of the metadata that stands in the way, or an empty string."""

    crossed: np.ndarray  # the candidate is known only in other kinds than the text's
    alone: np.ndarray  # no rival is known in the candidate's kind


def compare_kinds(
    texts: pd.DataFrame, known: pd.DataFrame, n_candidates: int, first_rival: int = 0
) -> KindsCompared:
    """`texts` and `known` have the columns of kinds. The authors from the number `first_rival` on are rivals."""
    crossed = np.full((len(texts), n_candidates), "", dtype=object)
    alone = crossed.copy()
    n_authors = known["author"].max() + 1
    is_rival = (np.arange(n_authors) >= first_rival) & ~np.eye(n_candidates, n_authors, dtype=bool)
    for column in reversed(KIND_COLUMNS):  # form matters most, and so has the last word
        if known[column].isna().all():
            continue
        is_known_in_kind = match_authors(texts, known, column)
        crossed[~is_known_in_kind[:, :n_candidates]] = column
        has_rival = is_known_in_kind @ is_rival.T

        # A text of unknown kind may be of any that the candidate is known in.
        own = known[known["author"] < n_candidates].drop_duplicates(["author", column])
        shares_kind = (
            sum_by_group(own["author"].to_numpy(), match_authors(own, known, column).astype(int)) > 0
        )
        has_rival[texts[column].isna().to_numpy()] = (shares_kind & is_rival).any(axis=1)
        alone[is_known_in_kind[:, :n_candidates] & ~has_rival] = column
    return KindsCompared(crossed, alone)


class AuthorMap:
    """Each author's mean use of the most widespread features, and how much of that mean is noise."""

    def __init__(self, known: KnownPieces, piece_length: float) -> None:
        pieces = known.passages
        columns = choose_widespread(pieces.counts[0], known.works, _N_FEATURES)
        roots = take_roots(pieces.counts[0][:, columns], pieces.totals[:, 0]).toarray()
        roots -= roots.mean(axis=0)
        roots /= np.maximum(roots.std(axis=0), 1e-6) ** _POWER

        work_means, work_scatter, n_pieces = _average(roots, known.works)
        author_of_work = known.author_of_work
        means, scatter, n_works = _average(work_means, author_of_work)
        # The mean of several works shows its own noise. A single work is taken to vary as the others' works do.
        piece_variance = work_scatter.sum() / max((n_pieces - 1).sum(), 1)
        sampling_noise = np.bincount(author_of_work, piece_variance / n_pieces) / n_works
        between_work_variance = max((scatter - (n_works - 1) * sampling_noise).sum(), 0) / max(
            (n_works - 1).sum(), 1
        )
        work_noise = np.where(
            n_works > 1, scatter / np.maximum(n_works - 1, 1), sampling_noise + between_work_variance
        )
        self._noise = work_noise / n_works

        self._products = means.astype(float) @ means.T
        self._assumed_usual = (
            _USUAL_DISTINCTNESS * (piece_variance + between_work_variance) * piece_length / 1000
        )

    def measure_isolation(self, rivals: np.ndarray) -> np.ndarray:
        """Say for every author how many times as distinct from the `rivals` they are as those are from each other.

        Distinctness is the squared length of what no blend of the rivals accounts for, without the author's noise.
        """
        # A large constant in every product makes the blend's weights sum to 1.
        products = self._products + 1000 * self._products.diagonal().max() + 1e-12
        inverse = np.linalg.inv(products[np.ix_(rivals, rivals)] + 1e-9 * np.eye(len(rivals)))
        residuals = products.diagonal() - ((products[:, rivals] @ inverse) * products[:, rivals]).sum(axis=1)
        residuals[rivals] = 1 / inverse.diagonal()
        distinctness = np.maximum(residuals - self._noise, 0)
        if len(rivals) >= _ENOUGH_AUTHORS:
            # An author with more text shows more of what is usual.
            precisions = 1 / (self._noise[rivals] + 1e-12)
            usual = np.quantile(distinctness[rivals], 0.5, weights=precisions, method="inverted_cdf")
            return self._relate(distinctness, max(usual, np.median(distinctness[rivals])), self._noise)
        # A blend of few rivals has peculiarities of its own.
        usual = self._assumed_usual * len(rivals) / (len(rivals) - 1)
        if len(rivals) > 2:  # three who are all distinct are more often of one kind than of three
            usual = np.clip(np.median(distinctness[rivals]), usual, MOST_ISOLATION * usual)
        return self._relate(distinctness, usual, self._noise)

    @staticmethod
    def _relate(values: np.ndarray, usual: float, noise: np.ndarray) -> np.ndarray:
        """An estimate from little text is uncertain, and must not pass for a large one."""
        return (values + noise / 4) / (usual + noise / 4 + 1e-12)

    def _measure_distances(self) -> np.ndarray:
        """Return the squared distances between the authors, without their noise."""
        squares = self._products.diagonal() - self._noise
        return np.maximum(squares[:, None] + squares - 2 * self._products, 0)

    def order_by_likeness(self, authors: np.ndarray) -> np.ndarray:
        """Return an order of these authors in which those of one kind stand together."""
        from scipy.cluster.hierarchy import leaves_list, linkage

        distances = self._measure_distances()[np.ix_(authors, authors)]
        pairs = np.sqrt(distances[np.triu_indices(len(authors), 1)])
        return leaves_list(linkage(pairs, "average", optimal_ordering=True))

    def find_linked(self, n_candidates: int) -> np.ndarray:
        """Say which authors a chain of near neighbours links to a candidate."""
        from scipy.sparse.csgraph import connected_components

        distances = self._measure_distances()
        np.fill_diagonal(distances, np.inf)
        usual = (
            np.median(distances.min(axis=1)) if len(distances) >= _ENOUGH_AUTHORS else 2 * self._assumed_usual
        )
        is_near = self._relate(distances, usual, self._noise[:, None] + self._noise) <= MOST_ISOLATION
        _, chains = connected_components(is_near, directed=False)
        return np.isin(chains, chains[:n_candidates])


def _average(rows: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each group's mean, the sum of its rows' squared distances from that, and its size."""
    sizes = np.bincount(groups)
    means = average_by_group(groups, rows)
    scatter = np.bincount(groups, np.einsum("ij,ij->i", rows, rows)) - sizes * np.einsum(
        "ij,ij->i", means, means
    )
    return means, np.maximum(scatter, 0), sizes


class Profiles:
    """Each author's use of the commonest features. A text far from all of them is of a kind that nobody is known in."""

    def __init__(self, known: KnownPieces) -> None:
        self.columns = np.argsort(-known.passages.counts[0].sum(axis=0), kind="stable")[:_N_COMMONEST]
        self.by_work = sum_by_group(known.works, self._count(known.passages))
        self.author_of_work = known.author_of_work
        self.by_author = sum_by_group(self.author_of_work, self.by_work)

    def _count(self, passages: Passages) -> np.ndarray:
        """Return the counts of the commonest features, and of all the rest together."""
        common = passages.counts[0][:, self.columns].toarray()
        return np.column_stack([common, np.maximum(passages.totals[:, 0] - common.sum(axis=1), 0)])

    def measure_distance(self, passages: Passages, own_works: np.ndarray | None = None) -> np.ndarray:
        """Return the Hellinger distance to the nearest author. `own_works` gives the works of known passages."""
        roots = _to_roots(self._count(passages))
        likeness = roots @ _to_roots(self.by_author).T
        if own_works is not None:
            authors = self.author_of_work[own_works]
            other_works = self.by_author[authors] - self.by_work[own_works]
            likeness[np.arange(len(roots)), authors] = (roots * _to_roots(other_works)).sum(axis=1)
        return np.sqrt(np.maximum(1 - likeness.max(axis=1), 0))


def _to_roots(counts: np.ndarray) -> np.ndarray:
    return np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
