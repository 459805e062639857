"""A sparse table of texts by features, with the features in order of rank."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

from .checks import Refusal, check_whole_number, require_memory
from .corpus import Corpus, describe_subset
from .counting_options import CountingOptions
from .counts_file import write_counts_file
from .files import PathLike
from .history import History
from .independence import add_work_and_copy_columns
from .metadata import check_meta, find_rows
from .ngrams import Ngrams
from .ranking import Ranking
from .recording import recorded
from .result_meta import attach_meta
from .spelling import Spelling, require_same_spelling
from .tally import Tally, align_tallies
from .text import Sketch
from .wording import pluralize


@dataclass(frozen=True, repr=False, eq=False)
class Counts:
    """How often each feature occurs in each text: raw counts, or the percentages of a table from stylo.

    `sl.count`, `sl.load_counts` and `sl.read_table` make one.

    Attributes
    ----------
    matrix : sparse array
        Texts by features, the most frequent feature first.
    features : array
        The features in writing. `ngrams` has them as numbers, which is how the stages use them.
    lengths : Series
        The number of all tokens in each text, whichever features were selected.
    tally : Tally or Ranking
        What `matrix` and `features` come from. A Ranking sorts only as many features as are asked for.
    totals : array or None
        The lengths without labels, and None for percentages.
    meta : DataFrame
        The author, and all else that is known of each text.
    counting : CountingOptions or None
        The options of `sl.count` that made the table. A table from stylo does not say.
    spelling : tuple or None
        The spellings that `sl.normalize` applied to the texts, in their order.
    fixed_order : bool
        Whether the ranking came from a list, and not from the counts.
    sketches : dict
        What copies of the texts are recognized by. A saved table has none.
    history : History
        The steps that made the table. `settings` sums them up in a dict.

    Examples
    --------
    >>> sl.load_counts("refcor-en").features[:3].tolist()
    ['the', 'and', 'to']
    """

    tally: Tally | Ranking
    totals: np.ndarray | None
    meta: pd.DataFrame
    counting: CountingOptions | None = None
    spelling: Spelling = ()
    fixed_order: bool = False
    sketches: Mapping[str, Sketch] = field(default_factory=dict)
    history: History = field(default_factory=History)

    def __post_init__(self) -> None:
        if not {"work", "copy_of"} <= set(self.meta.columns):
            object.__setattr__(self, "meta", add_work_and_copy_columns(self.meta))

    def __len__(self) -> int:
        return len(self.meta)

    def __repr__(self) -> str:
        tokens = "percentages" if self.totals is None else pluralize(self.totals.sum(), "token")
        return f"<Counts: {pluralize(len(self), 'text')}, {len(self.ngrams):,} {self.kind}, {tokens}>"

    @property
    def matrix(self) -> sparse.csr_array:
        return self.tally.take_first(None).matrix

    @property
    def ngrams(self) -> Ngrams:
        return self.tally.take_first(None).ngrams

    @property
    def features(self) -> np.ndarray:
        return self.ngrams.strings

    @property
    def n_features(self) -> int:
        return len(self.ngrams)

    @property
    def settings(self) -> dict[str, Any]:
        return self.history.settings

    @property
    def kind(self) -> str:
        """The features in plain words, such as "words" or "letter 2-grams"."""
        return "features" if self.counting is None else self.counting.kind

    @property
    def lengths(self) -> pd.Series:
        return pd.Series(self.require_raw("Text length"), index=self.meta.index, name="length")

    def require_raw(self, purpose: str) -> np.ndarray:
        """Return the texts' lengths, which a table of percentages lacks."""
        if self.totals is None:
            raise Refusal(
                f"{purpose} needs raw counts, and this table holds only relative frequencies.",
                "Count the texts with sl.count.",
            )
        return self.totals

    def take_first(self, n_mfw: int | None) -> "Counts":
        """Keep the first `n_mfw` features: all of them if it is None or above their number."""
        if n_mfw is not None:
            n_mfw = check_whole_number("n_mfw", n_mfw)
        return replace(self, tally=self.tally.take_first(n_mfw))

    def take_columns(self, columns: np.ndarray | slice) -> "Counts":
        return replace(self, tally=self.tally.take_first(None).take_columns(columns))

    def align_to(self, features: Ngrams) -> "Counts":
        """Put the texts over the given features, in that order. One that never occurs counts zero."""
        matrix = align_tallies([self.tally.take_first(None)], features)
        return replace(self, tally=Tally(features, matrix), fixed_order=True)

    def with_rows(self, matrix: sparse.csr_array, totals: np.ndarray | None, meta: pd.DataFrame) -> "Counts":
        """Make a table of other texts over the same features, in the same order."""
        return replace(self, tally=Tally(self.ngrams, matrix), totals=totals, meta=meta)

    def rerank(self) -> "Counts":
        """Order the features by their summed counts, and drop those that never occur. A fixed order stays."""
        if self.fixed_order:
            return self
        return replace(self, tally=Ranking([self.tally.take_first(None)]))

    def to_dense(self, dtype: type = float) -> np.ndarray:
        job = f"A table of {len(self):,} texts by {self.n_features:,} features"
        require_memory(32 * len(self) * self.n_features, job, "Lower nMFW, or take fewer texts.")
        return self.matrix.astype(dtype).toarray()

    def to_frequencies(self) -> np.ndarray:
        """Divide each count by all the tokens of its text. Returns (texts, features)."""
        frequencies = self.to_dense()
        frequencies /= 100 if self.totals is None else self.totals[:, None]
        return frequencies

    def label(self, values: np.ndarray) -> pd.DataFrame:
        """Give an array (texts, features) this table's names and metadata."""
        columns = pd.Index(self.features, name="feature")
        return attach_meta(pd.DataFrame(values, self.meta.index, columns, copy=False), self.meta)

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
        shown = self.take_first(n_mfw)
        return shown.label(shown.to_dense(np.result_type(shown.matrix.dtype, np.int64).type))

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
        rows = find_rows(self.meta, texts)
        describe_subset(self.meta.index[rows].tolist(), len(self))
        totals = None if self.totals is None else self.totals[rows]
        return self.with_rows(self.matrix[rows], totals, self.meta.iloc[rows]).rerank()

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
        write_counts_file(
            path,
            tally=self.tally.take_first(None),
            totals=self.totals,
            meta=self.meta,
            counting=self.counting,
            spelling=self.spelling,
            fixed_order=self.fixed_order,
            history=self.history,
        )


Data = TypeVar("Data", Corpus, Counts)


Texts = Corpus | Counts


def override_meta(data: Any, meta: Any) -> Any:
    """Return the same texts with the user's `meta=`, if there is one, in place of their own."""
    if meta is None:
        return data
    other = copy.copy(data)
    object.__setattr__(other, "meta", check_meta(meta, data.meta.index, data.meta))
    return other


def require_counts(value: Any) -> Counts:
    if not isinstance(value, Counts):
        raise TypeError(
            f"Expected a table of counts, not {type(value).__name__}. "
            "Make one with sl.count(corpus), sl.load_counts or sl.read_table."
        )
    return value


def require_same_units(first: Counts, second: Counts) -> None:
    """Tables that were counted differently share too few features for any comparison to be right."""
    require_same_spelling(first.spelling, second.spelling)
    if first.counting is None or second.counting is None:
        return
    for option, value in vars(first.counting).items():
        other_value = getattr(second.counting, option)
        if value != other_value:
            raise ValueError(
                f"The tables were counted differently: {option} is {value!r} and {other_value!r}."
            )
