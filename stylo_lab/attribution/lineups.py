"""General Impostors: its rounds, and the thresholds that the known texts give it."""

import numpy as np

from .model import Model
from .passages import Rows
from .space import Space

_BLOCKS = 32  # a round takes half of these blocks of features, so their products are computed once
_MOST_IN_A_ROUND = 20  # against very many impostors, even the true author would seldom be nearest
_TRUE_DENIED, _STRANGERS_ACCEPTED = 0.1, 0.05
_FEW_TRIALS = 5
_FAR = 1.75  # standard deviations


class Lineup:
    """The known works, and how alike other rows are to each on every block of features."""

    def __init__(self, model: Model, rounds: int) -> None:
        known, random = model.known, np.random.default_rng(model.seed)
        self.space, self.authors = Space(known, 0, model.method.n_mfw), model.author_of_work
        self.works = self.space.vectors(known.rows).summed(known.works)
        self.blocks = np.array_split(random.permutation(len(self.works)), _BLOCKS)
        self.halves = random.permuted(np.tile(np.arange(_BLOCKS) % 2.0, (rounds, 1)), axis=1)
        self.orders = random.permuted(np.tile(np.arange(len(self.authors)), (rounds, 1)), axis=1)
        self.squares = np.array([np.square(self.works[block]).sum(axis=0) for block in self.blocks])

    def products(self, rows: Rows) -> np.ndarray:
        """Blocks by rows by works."""
        part, mean, _, length = self.space.vectors(rows)
        columns = part.tocsc()
        return (
            np.array([columns[:, b] @ self.works[b] - mean[b] @ self.works[b] for b in self.blocks])
            / length[:, None]
        )

    def cosines(self, products: np.ndarray, half: np.ndarray | None = None) -> np.ndarray:
        half = np.ones(_BLOCKS) if half is None else half
        return np.tensordot(half, products, 1) / np.sqrt(np.maximum(half @ self.squares, 1e-24))

    def wins(self, products: np.ndarray, own: np.ndarray, impostors: np.ndarray) -> np.ndarray:
        """The share of rounds in which one of a row's `own` works is nearest. Both masks are rows by works."""
        wins, wanted = (
            np.zeros(products.shape[1]),
            np.minimum(-(-impostors.sum(axis=1) // 2), _MOST_IN_A_ROUND),
        )
        for half, order in zip(self.halves, self.orders):
            likeness = self.cosines(products, half)[:, order]
            drawn = impostors[:, order] & (impostors[:, order].cumsum(axis=1) <= wanted[:, None])
            wins += _nearest(likeness, own[:, order]) > _nearest(likeness, drawn)
        return wins / len(self.halves)


def _nearest(likeness: np.ndarray, among: np.ndarray) -> np.ndarray:
    return np.where(among, likeness, -np.inf).max(axis=1)


class Standards:
    """What held-out passages of one length score: against their own author, and against another in their absence."""

    def __init__(self, model: Model, lineup: Lineup, length: int) -> None:
        tests = model.tests([length])
        work = model.texts["work"][tests.meta["source"]].to_numpy()
        authors, products = lineup.authors, lineup.products(tests)
        self.author, n_authors = authors[work], authors.max() + 1
        theirs = authors == self.author[:, None]
        own = theirs & (np.arange(len(authors)) != work[:, None])
        self.testable = own.any(axis=1)
        drawn = (
            self.author + np.random.default_rng(model.seed).integers(1, n_authors, len(work))
        ) % n_authors
        accused = authors == drawn[:, None]
        strangers = lineup.wins(products, accused, ~accused & ~theirs) if n_authors > 2 else np.array([0.5])
        yes_above, no_below = np.quantile(strangers, [1 - _STRANGERS_ACCEPTED, 0.5])
        if len(np.unique(work[self.testable])) >= _FEW_TRIALS:
            no_below = np.quantile(lineup.wins(products, own, ~theirs)[self.testable], _TRUE_DENIED)
        # Where the two kinds of trial lie apart, one line midway serves for both answers.
        middle = (yes_above + no_below) / 2
        self.yes_above, self.no_below = (middle, middle) if no_below > yes_above else (yes_above, no_below)
        likeness = lineup.cosines(products)
        self.leads = _nearest(likeness, own) - _nearest(likeness, ~theirs)

    def too_distant(self, candidate: int, leads: np.ndarray) -> np.ndarray:
        """Whether anyone who writes in the candidate's genre might have beaten these impostors.

        That is so if the candidate or the text leads them by far more than other true authors do, or if the text
        leads by far less than the candidate's own passages.
        """
        distant = np.zeros(len(leads), bool)
        usual, own = (
            self.leads[self.testable & ((self.author == candidate) == side)] for side in (False, True)
        )
        if len(usual) >= _FEW_TRIALS:
            distant |= leads > usual.mean() + 2 * _FAR * usual.std()
            distant |= len(own) > 0 and own.mean() > usual.mean() + _FAR * usual.std()
        if len(own) >= 2 * _FEW_TRIALS:
            distant |= leads < own.mean() - _FAR * own.std()
        return distant
