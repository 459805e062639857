"""A sparse table of texts by features, with the features in order of rank."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

from .checks import plural, require_memory, whole_number
from .corpus import Corpus, note_subset
from .files import PathLike
from .history import History
from .metadata import covering
from .ngrams import Ngrams
from .recording import recorded
from .results import with_meta
from .tally import Tally, by_rank, onto
from .text import Sketch

COUNTING_SETTINGS = ("unit", "n", "lowercase", "contractions", "hyphens", "tokenizer")


@dataclass(frozen=True, repr=False, eq=False)
class Counts:
    """How often each feature occurs in each text: raw counts, or the percentages of a table from stylo.

    `sl.count`, `sl.load_counts` and `sl.read_table` make one.

    Attributes
    ----------
    matrix : sparse array
        Texts by features, the most frequent feature first.
    features : array
        The features in writing.
    ngrams : Ngrams
        The same as numbers, which is how the stages use them.
    lengths : Series
        The number of all tokens in each text, whichever features were selected.
    totals : array or None
        The same without labels, and None for percentages.
    meta : DataFrame
        The author, and all else that is known of each text.
    history : History
        The steps that made the table. `settings` sums them up in a dict.
    fixed_order : bool
        Whether the ranking came from a list, and not from the counts.
    sketches : dict
        What copies of the texts are recognized by. A saved table has none.

    Examples
    --------
    >>> sl.load_counts("refcor-en").features[:3].tolist()
    ['the', 'and', 'to']
    """

    matrix: sparse.csr_array
    ngrams: Ngrams
    totals: np.ndarray | None
    meta: pd.DataFrame
    history: History = field(default_factory=History)
    fixed_order: bool = False
    sketches: Mapping[str, Sketch] = field(default_factory=dict)

    def __len__(self) -> int:
        return self.matrix.shape[0]

    def __repr__(self) -> str:
        tokens = "percentages" if self.totals is None else plural(self.totals.sum(), "token")
        return f"<Counts: {plural(len(self), 'text')}, {len(self.ngrams):,} {self.kind}, {tokens}>"

    @property
    def features(self) -> np.ndarray:
        return self.ngrams.spelled

    @property
    def settings(self) -> dict[str, Any]:
        return self.history.settings

    @property
    def kind(self) -> str:
        return kind_of(self.settings)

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
        most = len(self.ngrams)
        return most if n_mfw is None else min(whole_number("n_mfw", n_mfw), most)

    def top(self, n_mfw: int | None) -> np.ndarray:
        """The first features, in writing."""
        return self.ngrams[: self.width(n_mfw)].spelled

    def dense(self, n_mfw: int | None, first: int = 0) -> np.ndarray:
        width = self.width(n_mfw)
        job = f"A table of {len(self):,} texts by {width:,} features"
        require_memory(32 * len(self) * (width - first), job, "Lower n_mfw, or take fewer texts.")
        return self.matrix[:, first:width].toarray()

    def relative(self, n_mfw: int | None, first: int = 0) -> np.ndarray:
        """Each count over all the tokens of its text."""
        return self.dense(n_mfw, first) / (100 if self.totals is None else self.totals[:, None])

    @recorded
    def frame(self, n_mfw: int | None = None) -> pd.DataFrame:
        """Show the counts as a pandas table.

        Parameters
        ----------
        n_mfw : int, optional
            How many of the most frequent features to show. By default, all.

        Returns
        -------
        DataFrame
            Texts by features: raw counts, or percentages for a table from stylo.

        Examples
        --------
        >>> sl.count(sl.Corpus({"sea": "the wind and the sea"})).frame(2).to_dict("list")
        {'the': [2], 'and': [1]}
        """
        values = self.dense(n_mfw)
        return self.labelled(values.astype(np.result_type(values, np.int64), copy=False))

    def labelled(self, values: np.ndarray) -> pd.DataFrame:
        columns = pd.Index(self.top(values.shape[1]), name="feature")
        return with_meta(pd.DataFrame(values, self.meta.index, columns, copy=False), self.meta)

    @recorded
    def subset(self, texts: Any) -> "Counts":
        """Keep some of the texts, without counting again.

        Parameters
        ----------
        texts : name, list of names, or condition
            A condition is written on the metadata, as in `counts.meta.year > 1900`.

        Returns
        -------
        Counts
            Those texts, with the features ranked as if only they had been counted.

        Examples
        --------
        >>> novels = sl.load_counts("refcor-en")
        >>> len(novels.subset(novels.meta.author == "dickens"))
        3
        """
        rows = self.meta.index.get_indexer(note_subset(self.meta, texts))
        totals = None if self.totals is None else self.totals[rows]
        return replace(self, matrix=self.matrix[rows], totals=totals, meta=self.meta.iloc[rows]).ranked()

    def ranked(self) -> "Counts":
        """Order the features by summed count, ties by spelling, and drop those that never occur."""
        if self.fixed_order:
            return self
        return self.columns(by_rank(self.matrix.sum(axis=0, dtype=np.int64), self.ngrams.spelling_ranks()))

    def first(self, width: int) -> "Counts":
        return replace(self, matrix=self.matrix[:, :width], ngrams=self.ngrams[:width])

    def columns(self, order: np.ndarray) -> "Counts":
        matrix = self.matrix[:, order]
        matrix.sort_indices()
        return replace(self, matrix=matrix, ngrams=self.ngrams[order])

    def aligned(self, wanted: Ngrams) -> "Counts":
        """The same texts over the given features, in that order; one that never occurs counts zero."""
        matrix = onto([Tally(self.ngrams, self.matrix)], wanted)
        return replace(self, matrix=matrix, ngrams=wanted, fixed_order=True)

    def save(self, path: PathLike) -> None:
        """Write the table, with its metadata and history, to one file that `sl.load_counts` reads.

        Parameters
        ----------
        path : str or Path
            The file to write. An old one is replaced only once the new one is complete.

        Examples
        --------
        >>> sl.count(sl.example_corpus()).save("mine.counts")
        >>> len(sl.load_counts("mine.counts"))
        12
        """
        from .counts_file import write_counts

        write_counts(self, path)


Data = TypeVar("Data", Corpus, Counts)


def kind_of(settings: Mapping[str, Any]) -> str:
    """The features in plain words, such as 'words' or 'letter 2-grams'."""
    unit, n = settings.get("unit", "feature"), settings.get("n", 1)
    unit = {"char": "character", "pos": "tag"}.get(unit, unit)
    return f"{unit}s" if n == 1 else f"{unit} {','.join(map(str, np.atleast_1d(n)))}-grams"


def described(data: Any, meta: Any) -> Any:
    """The same texts with the user's `meta=`, if there is one, in place of their own."""
    if meta is None:
        return data
    other = copy.copy(data)
    object.__setattr__(other, "meta", covering(meta, data.meta.index))
    return other


def require_counts(value: Any) -> Counts:
    if not isinstance(value, Counts):
        raise TypeError(
            f"Expected a table of counts, not {type(value).__name__}. "
            "Make one with sl.count(corpus), sl.load_counts or sl.read_table."
        )
    return value


def require_same_spelling(first: Corpus | Counts, second: Corpus | Counts) -> None:
    one, other = (data.history.settings.get("spelling") for data in (first, second))
    # Texts that were typed in may have come from a normalized corpus.
    told = all(
        data.history and ("spelling" in data.history.settings or data.history[0].function != "Corpus")
        for data in (first, second)
    )
    if one != other and told:
        raise ValueError(
            f"The spelling of one set of texts is {one or 'as printed'}, and of the other {other or 'as printed'}. "
            "Call sl.normalize on both, or on the corpus before you divide it."
        )


def require_same_units(first: Counts, second: Counts) -> None:
    """Tables that were counted differently share too few features for any comparison to be right."""
    one, other = first.settings, second.settings
    require_same_spelling(first, second)
    for option in COUNTING_SETTINGS if "unit" in one and "unit" in other else ():
        if one.get(option) != other.get(option):
            raise ValueError(
                f"The tables were counted differently: {option} is {one.get(option)!r} and {other.get(option)!r}."
            )
