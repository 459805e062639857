"""The one bound on a ratio. An author who stands much further from everyone than is usual has no rival of their kind.

Texts are also alike by form, genre, date and edition, and a stranger of the same kind would share all that.
"""

import numpy as np

from ..core.sums import average_by_group
from .representation.passages import KnownPieces

_MOST_ISOLATION = 2  # times the usual distinctness; an author beyond it is never named
_DECADES_PER_ISOLATION = 3.5
_POWER = 0.75
# How distinct an author usually is from others of one kind, as a share of the variance among 1,000-word pieces.
# It stands in for the measured value where the authors are too few to show it.
_USUAL_DISTINCTNESS = 0.045
_ENOUGH_AUTHORS = 4


def _average(rows: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each group's mean, the sum of its rows' squared distances from that, and its size."""
    sizes = np.bincount(groups)
    means = average_by_group(groups, rows)
    squares = ((rows - means[groups]) ** 2).sum(axis=1)
    return means, np.bincount(groups, squares), sizes


def _average_authors(known: KnownPieces, roots: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """Return each author's mean, how much of its squared length is noise, and the variance of a piece."""
    work_means, work_scatter, n_pieces = _average(roots, known.works)
    author_of_work = known.author_of_work
    means, scatter, n_works = _average(work_means, author_of_work)
    # The mean of several works shows its own noise. A single work is taken to vary as the others' works do.
    piece_variance = work_scatter.sum() / max((n_pieces - 1).sum(), 1)
    sampling_noise = np.bincount(author_of_work, piece_variance / n_pieces) / n_works
    between_works = max((scatter - (n_works - 1) * sampling_noise).sum(), 0) / max((n_works - 1).sum(), 1)
    work_noise = np.where(n_works > 1, scatter / np.maximum(n_works - 1, 1), sampling_noise + between_works)
    return means, work_noise / n_works, piece_variance + between_works


def measure_isolation(known: KnownPieces, counts: np.ndarray) -> np.ndarray:
    """Say for every author how many times as distinct from the others they are as is usual.

    counts: those of the most widespread features in each piece.
    Distinctness is the squared length of what no blend of the others accounts for, without the author's noise.
    """
    roots = np.sqrt(counts / known.passages.lengths[:, None])
    roots -= roots.mean(axis=0)
    roots /= np.maximum(roots.std(axis=0), 1e-6) ** _POWER
    means, noise, variance = _average_authors(known, roots)
    n_authors = noise.size
    if variance < 1e-9:  # one piece for each author shows nothing of how an author varies
        return np.ones(n_authors)

    products = means @ means.T
    # A large constant makes the blend's weights sum to 1.
    products += 1000 * products.diagonal().max() + 1e-12
    residuals = 1 / np.linalg.inv(products + 1e-9 * np.eye(n_authors)).diagonal()
    distinctness = np.maximum(residuals - noise, 0)
    usual = np.median(distinctness)
    if n_authors >= _ENOUGH_AUTHORS:  # an author with more text shows more of what is usual
        usual = max(usual, np.quantile(distinctness, 0.5, weights=1 / (noise + 1e-12), method="inverted_cdf"))
    else:
        assumed = _USUAL_DISTINCTNESS * variance * np.median(known.passages.lengths) / 1000
        assumed *= n_authors / (n_authors - 1)  # a blend of few rivals has peculiarities of its own
        # Three who are all distinct are more often of one kind than of three.
        usual = np.clip(usual, assumed, assumed * (_MOST_ISOLATION if n_authors > 2 else 1))
    # An estimate from little text is uncertain, and must not pass for a large one.
    return (distinctness + noise / 4) / (usual + noise / 4 + 1e-12)


def find_highest(isolation: np.ndarray, ceiling: float) -> np.ndarray:
    """Return the highest log10 ratio of each candidate. Among many, few strangers are of any one's kind."""
    for_kind_alone = max(np.log10(isolation.size / 2), 0)
    bound = np.minimum(_DECADES_PER_ISOLATION * (_MOST_ISOLATION - isolation), ceiling)
    return np.maximum(bound, for_kind_alone)


def apply_bound(log_ratios: np.ndarray, highest: np.ndarray) -> np.ndarray:
    """Lower all of a text's candidates alike until none is over their bound. Their order and their odds stay."""
    return log_ratios - np.maximum(log_ratios - highest, 0).max(axis=1, keepdims=True)
