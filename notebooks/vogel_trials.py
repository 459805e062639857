"""Vogel's experiment on the bundled stand-ins for his data, as notebooks 06 and 07 run it."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import pandas as pd

import stylo_lab as sl

PIECE_WORDS = 500
HELP = {
    "unit": "What the last row counts.",
    "n": "The length of its runs; 2 counts pairs.",
    "size": "The words that are taken from each text.",
}
_MOST_NAMED = 10


class Method(NamedTuple):
    unit: str
    n: int
    measure: str


USUAL_METHODS = {
    "letters": Method("letter", 1, "chi2"),
    "letter pairs": Method("letter", 2, "chi2"),
    "words": Method("word", 1, "chi2"),
    "Cosine Delta": Method("word", 1, "cosine"),
}


def list_methods(unit: str, n: int) -> dict[str, Method]:
    """List the rows of a table. The last is the reader's choice."""
    return USUAL_METHODS | {f"yours: {unit} {n}-grams": Method(unit, n, "chi2")}


def make_controls(unit: str, n: int, size: int) -> dict[str, Any]:
    """Give these start values the options that the bundled tables allow, for `sl.live`."""
    return {
        "unit": (unit, ["letter", "char", "word"]),
        "n": (n, [1, 2, 3]),
        "size": (size, [500, 1000, 2000]),
        "help": HELP,
    }


def measure_rates(counts: sl.Counts, measure: str, by: str, alpha: float, draws: int = 5) -> pd.Series:
    """Average the test's rates over several balanced draws. With draws=0, take the counts as they are."""
    tables = [sl.balance(counts, by=by, seed=seed) for seed in range(draws)] or [counts]
    rates = []
    for table in tables:
        # A table that keeps only its top n-grams may have none of a very short text's.
        table = table.subset(table.matrix.sum(axis=1) > 0)
        # Vogel's plain test takes every work for a witness, whoever wrote it.
        p = sl.category_test(sl.distances(table, measure), by, across_authors=False)
        rates.append(sl.category_scores(p, alpha=alpha))
    return pd.DataFrame(rates).mean()


def _name_left_out(names: Any, reason: str) -> str:
    names = list(map(str, names))
    if not names:
        return ""
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return f"Left out, as {reason}: {', '.join(names[:_MOST_NAMED])}{more}. "


def _find_copies(counts: sl.Counts) -> pd.Series:
    if "copy_of" not in counts.meta:
        return pd.Series(False, counts.meta.index)
    return counts.meta["copy_of"].isin(counts.meta["source"])


class Trial:
    """One bundled corpus, with the column `by` that holds its categories. `keep` picks the texts that take part."""

    def __init__(
        self, corpus: str, by: str = "author", keep: Callable[[sl.Counts], sl.Counts] | None = None
    ) -> None:
        self.corpus = corpus
        self.by = by
        self._keep = keep
        self.cut_passages = cache(self._cut_passages)
        self._measure = cache(self._measure_rates)

    def _load(self, table: str) -> sl.Counts:
        counts = sl.load_counts(f"{self.corpus}-{table}")
        return counts if self._keep is None else self._keep(counts)

    def _cut_passages(self, unit: str, n: int, size: int) -> sl.Counts:
        """Take the same running words from the middle of every text that has so many, in whole pieces."""
        pieces = self._load(f"{unit}{n}-pieces")
        n_pieces = int(min(max(size // PIECE_WORDS, 1), pieces.meta["piece"].max()))
        return sl.join(pieces.subset(pieces.meta["piece"] <= n_pieces), "source", every=n_pieces)

    def describe_passages(self, size: int, *, balanced: bool = True) -> str:
        """Say how many texts and words the passages have, and which texts are left out."""
        whole = self._load("word1")
        passages = self.cut_passages("word", 1, size)
        n_words = int(passages.lengths.iloc[0])
        said = f"Passages of {n_words:,} words"
        if n_words != size:
            said += f" (the texts come in pieces of {PIECE_WORDS}, so not {size:,})"
        said += f" from {len(passages)} of {len(whole)} texts. "
        said += _name_left_out(whole.meta.index.difference(passages.meta["source"]), "too short")
        if balanced:
            is_copy = _find_copies(passages)
            sizes = passages.meta[self.by][~is_copy].value_counts()
            said += _name_left_out(passages.meta["source"][is_copy], "copies")
            said += _name_left_out(sizes.index[sizes == 1], "having one passage only")
            said += (
                f"A balanced draw has {sizes[sizes > 1].min()} for each of {(sizes > 1).sum()} categories."
            )
        return said

    def _measure_rates(self, method: Method, size: int | None, alpha: float) -> pd.Series:
        if size is None:
            return measure_rates(
                self._load(f"{method.unit}{method.n}"), method.measure, self.by, alpha, draws=0
            )
        counts = self.cut_passages(method.unit, method.n, size)
        labels = counts.meta[self.by].mask(_find_copies(counts))
        has_company = (
            labels.map(labels.value_counts()) > 1
        )  # a category needs a second text to be tested against
        if not (has_company | labels.isna()).all():
            counts = counts.subset(has_company)
        return measure_rates(counts, method.measure, self.by, alpha)

    def tabulate(self, unit: str, n: int, size: int, alpha: float = 0.05) -> pd.DataFrame:
        """Give the rates of each method on balanced passages, and of the usual ones on whole texts."""
        rows = {name: self._measure(method, size, alpha) for name, method in list_methods(unit, n).items()}
        rows |= {
            f"unbalanced {name}": self._measure(method, None, alpha) for name, method in USUAL_METHODS.items()
        }
        table = pd.DataFrame(rows).T
        table.attrs = {"settings": {"corpus": self.corpus, "by": self.by, "alpha": alpha}}
        return table

    def draw(self, unit: str, n: int, size: int, alpha: float = 0.05) -> Any:
        ax = sl.plot.grid(self.tabulate(unit, n, size, alpha), percent=True)
        return sl.plot.footnote(ax, self.describe_passages(size))
