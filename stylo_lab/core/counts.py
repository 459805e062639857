"""A sparse table of texts by features, with the features in order of rank."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from .checks import require_memory, whole_number
from .files import PathLike
from .metadata import carry, positions


@dataclass(frozen=True, repr=False, eq=False)
class Counts:
    """Raw counts, or the percentages of a table from stylo.

    `totals` is the number of all tokens in each text, whichever features were selected. It is
    None for percentages. `fixed_order` marks a ranking that came from the user, not from the counts.
    """

    matrix: sparse.csr_array
    features: np.ndarray
    totals: np.ndarray | None
    meta: pd.DataFrame
    settings: dict[str, Any] = field(default_factory=dict)
    fixed_order: bool = False

    def __len__(self) -> int:
        return self.matrix.shape[0]

    def __repr__(self) -> str:
        tokens = "percentages" if self.totals is None else f"{self.totals.sum():,} tokens"
        return f"<Counts: {len(self):,} texts, {len(self.features):,} {self.kind}, {tokens}>"

    @property
    def kind(self) -> str:
        """The features in plain words, such as 'words' or 'letter 2-grams'."""
        unit, n = self.settings.get("unit", "feature"), self.settings.get("n", 1)
        unit = {"char": "character", "pos": "tag"}.get(unit, unit)
        return f"{unit}s" if n == 1 else f"{unit} {','.join(map(str, np.atleast_1d(n)))}-grams"

    @property
    def lengths(self) -> pd.Series:
        return pd.Series(self.require_raw("Text length"), index=self.meta.index, name="length")

    def require_raw(self, purpose: str) -> np.ndarray:
        if self.totals is None:
            raise ValueError(
                f"{purpose} needs raw counts, and this table holds only relative frequencies. "
                "Count the texts with sl.count."
            )
        return self.totals

    def width(self, n_mfw: int | None) -> int:
        """How many features `n_mfw` stands for: all of them if it is None or above their number."""
        most = len(self.features)
        return most if n_mfw is None else min(whole_number("n_mfw", n_mfw), most)

    def dense(self, n_mfw: int | None) -> np.ndarray:
        width = self.width(n_mfw)
        job = f"A table of {len(self):,} texts by {width:,} features"
        require_memory(32 * len(self) * width, job, "Lower n_mfw, or take fewer texts.")
        return self.matrix[:, :width].toarray()

    def relative(self, n_mfw: int | None) -> np.ndarray:
        """Each count over all the tokens of its text."""
        return self.dense(n_mfw) / (100 if self.totals is None else self.totals[:, None])

    def frame(self, n_mfw: int | None = None) -> pd.DataFrame:
        """Raw counts (percentages for a table from stylo), texts by features."""
        values = self.dense(n_mfw)
        return self.labelled(values.astype(np.result_type(values, np.int64), copy=False), self.settings)

    def labelled(self, values: np.ndarray, settings: dict[str, Any]) -> pd.DataFrame:
        columns = pd.Index(self.features[: values.shape[1]], name="feature")
        return carry(pd.DataFrame(values, self.meta.index, columns, copy=False), settings, self.meta)

    def subset(self, texts: Any) -> "Counts":
        """The texts named or meeting a condition, ranked as if only they had been counted."""
        rows = positions(self.meta, texts)
        totals = None if self.totals is None else self.totals[rows]
        return replace(self, matrix=self.matrix[rows], totals=totals, meta=self.meta.iloc[rows]).ranked()

    def ranked(self) -> "Counts":
        """Order the features by summed count, ties by spelling, and drop those that never occur."""
        if self.fixed_order:
            return self
        sums = self.matrix.sum(axis=0, dtype=np.int64)
        used = np.flatnonzero(sums)
        spelling = np.array(sorted(used.tolist(), key=self.features.tolist().__getitem__), dtype=int)
        return self.columns(spelling[np.argsort(-sums[spelling], kind="stable")])

    def columns(self, order: np.ndarray) -> "Counts":
        matrix = self.matrix.tocsc()[:, order].tocsr()  # by way of columns, the rows come out sorted
        return replace(self, matrix=matrix, features=self.features[order])

    def aligned(self, features: Any) -> "Counts":
        """The same texts over the given features, in that order; one that never occurs counts zero."""
        wanted = np.array(list(features), dtype=object)
        found = pd.Index(self.features, dtype=object).get_indexer(pd.Index(wanted, dtype=object))
        blank = sparse.csr_array((len(self), 1), dtype=self.matrix.dtype)
        padded = sparse.hstack(
            [self.matrix.tocsc(), blank.tocsc()], format="csc"
        )  # -1, not found, picks the blank
        matrix = padded[:, found].tocsr()
        return replace(self, matrix=matrix, features=wanted, fixed_order=True)

    def save(self, path: PathLike) -> None:
        """Write one file that `sl.load_counts` reads back."""
        from ..exchange.bundled import save_counts

        save_counts(self, path)


def require_counts(value: Any) -> Counts:
    if not isinstance(value, Counts):
        raise TypeError(
            f"Expected a table of counts, not {type(value).__name__}. "
            "Make one with sl.count(corpus), sl.load_counts or sl.read_table."
        )
    return value


def require_same_units(first: Counts, second: Counts) -> None:
    """Tables that were counted differently share too few features for any comparison to be right."""
    for option in ("unit", "n", "lowercase", "contractions", "hyphens", "tokenizer"):
        if "unit" in first.settings and "unit" in second.settings:
            one, other = first.settings.get(option), second.settings.get(option)
            if one != other:
                raise ValueError(f"The tables were counted differently: {option} is {one!r} and {other!r}.")


def concat(tables: Sequence[Counts]) -> Counts:
    """The texts of several tables in one, ranked as if they had been counted together."""
    for table in tables:
        require_counts(table).require_raw("Putting tables together")
        require_same_units(tables[0], table)
        if (table.matrix.sum(axis=1) != table.totals).any():
            raise ValueError(
                "A table has had features removed, which would now count as zero. Select afterwards."
            )
    meta = pd.concat([table.meta for table in tables])
    if meta.index.has_duplicates:
        raise ValueError(f"Two tables hold a text named {meta.index[meta.index.duplicated()][0]!r}.")
    features = np.array(
        list(dict.fromkeys(np.concatenate([table.features for table in tables]))), dtype=object
    )
    matrix = sparse.vstack([table.aligned(features).matrix for table in tables], format="csr")
    return Counts(matrix, features, matrix.sum(axis=1, dtype=np.int64), meta, tables[0].settings).ranked()
