"""Vogel's experiment on the bundled stand-ins, as notebooks 06 and 07 both run it."""

from collections.abc import Callable
from functools import cache
from typing import Any

import pandas as pd

from ..core.counts import Counts
from ..core.independence import get_independent_labels, get_originals
from ..core.wording import pluralize
from ..delta.distances import distances
from ..exchange.bundled import load_counts
from ..features.balancing import balance
from ..features.joining import join
from ..fingerprints.categories import category_test
from ..fingerprints.summaries import category_scores
from ..plot.margins import footnote
from ..plot.matrices import grid

PIECE_WORDS = 500
_MOST_NAMED = 10
_USUAL = {
    "letters": ("letter", 1, "chi2"),
    "letter pairs": ("letter", 2, "chi2"),
    "words": ("word", 1, "chi2"),
    "Cosine Delta": ("word", 1, "cosine"),
}


def _left_out(names: Any, why: str) -> str:
    names = list(map(str, names))
    more = f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
    return f"Left out, as {why}: {', '.join(names[:_MOST_NAMED])}{more}. " if names else ""


class Trial:
    """One of the bundled stand-ins for Vogel's data, ready for his category test.

    Parameters
    ----------
    corpus : str
        Such as "federalist" or "speeches"; see `sl.bundled_tables`.
    by : str
        The metadata column that holds the categories.
    keep : function, optional
        From a table of counts to the part of it that takes part.

    Examples
    --------
    >>> sl.Trial("irish").table("letter", 3, size=1000).columns.tolist()
    ['right first', 'right significant', 'wrong significant']
    """

    def __init__(
        self, corpus: str, by: str = "author", keep: Callable[[Counts], Counts] = lambda counts: counts
    ) -> None:
        self.corpus, self.by, self.keep = corpus, by, keep
        self._rates = cache(self._rates_of)

    @staticmethod
    def methods(unit: str, n: int) -> dict[str, tuple[str, int, str]]:
        """The unit, n and measure of each row of a table. The last is the reader's choice."""
        return _USUAL | {f"yours: {unit} {n}-grams": (unit, n, "chi2")}

    @staticmethod
    def controls(unit: str, n: int, size: int, alpha: float) -> dict[str, Any]:
        """These start values with the options that the bundled tables allow, for `sl.live`."""
        options = {
            "unit": (unit, ["letter", "char", "word"]),
            "n": (n, [1, 2, 3]),
            "size": (size, [500, 1000, 2000]),
        }
        return options | {"alpha": alpha}

    @staticmethod
    def rates(counts: Counts, measure: str, by: str, alpha: float, draws: int = 5) -> pd.Series:
        """The test's rates, averaged over several balanced draws; with draws=0, on the counts as they are."""
        tables = [balance(counts, by=by, seed=seed) for seed in range(draws)] or [counts]
        # A table that keeps only its top n-grams may have none of a very short text's.
        tables = [table.subset(table.matrix.sum(axis=1) > 0) for table in tables]
        tests = [category_test(distances(table, measure), by) for table in tables]
        return pd.DataFrame([category_scores(p, alpha=alpha) for p in tests]).mean()

    def whole(self, unit: str, n: int) -> Counts:
        return self.keep(load_counts(f"{self.corpus}-{unit}{n}"))

    def passages(self, unit: str, n: int, size: int) -> Counts:
        """The same running words from the middle of every text that has so many, in whole pieces of 500."""
        pieces = self.keep(load_counts(f"{self.corpus}-{unit}{n}-pieces"))
        number = int(min(max(size // PIECE_WORDS, 1), pieces.meta["piece"].max()))
        return join(pieces.subset(pieces.meta["piece"] <= number), "source", every=number)

    def rests_on(self, size: int, *, balanced: bool = True) -> str:
        """In words: how many texts and words the passages have, and which texts are left out."""
        whole, cut = self.whole("word", 1), self.passages("word", 1, size)
        words, labels = int(cut.lengths.iloc[0]), get_independent_labels(cut.meta, self.by)
        sizes = labels.value_counts()
        rounded = f" (the texts come in pieces of {PIECE_WORDS}, so not {size:,})" * (words != size)
        short = whole.meta.index.difference(cut.meta["source"])
        said = f"Passages of {words:,} words{rounded} from {len(cut)} of {pluralize(len(whole), 'text')}. "
        said += _left_out(short, "too short")
        if balanced:
            said += _left_out(cut.meta["source"][get_originals(cut.meta).notna()], "copies")
            said += _left_out(sizes.index[sizes == 1], "having one passage only")
            said += (
                f"A balanced draw has {sizes[sizes > 1].min()} for each of {(sizes > 1).sum()} categories."
            )
        return said

    def _rates_of(self, unit: str, n: int, measure: str, size: int | None, alpha: float) -> pd.Series:
        counts = self.whole(unit, n) if size is None else self.passages(unit, n, size)
        if size is not None:  # a category needs a second text to be tested against
            labels = get_independent_labels(counts.meta, self.by)
            enough = labels.map(labels.value_counts()) > 1
            counts = counts if (enough | labels.isna()).all() else counts.subset(enough)
        return self.rates(counts, measure, self.by, alpha, 0 if size is None else 5)

    def table(self, unit: str, n: int, size: int, alpha: float = 0.05) -> pd.DataFrame:
        """The rates of each method on balanced passages, and of the usual ones on whole texts."""
        rows = {name: self._rates(*method, size, alpha) for name, method in self.methods(unit, n).items()}
        rows |= {f"unbalanced {name}": self._rates(*method, None, alpha) for name, method in _USUAL.items()}
        table = pd.DataFrame(rows).T
        table.attrs = {"settings": {"corpus": self.corpus, "by": self.by, "alpha": alpha}}
        return table

    def figure(self, unit: str, n: int, size: int, alpha: float = 0.05) -> Any:
        return footnote(grid(self.table(unit, n, size, alpha)), self.rests_on(size))
