"""Dated works, and any other texts, as root frequencies of the same words and pairs of words."""

from typing import Any

import numpy as np
import pandas as pd

from ..attribution.inputs import label_known_texts
from ..attribution.reader import Reader, join_tokens
from ..attribution.representation.feature_sets import WORDS
from ..attribution.representation.passages import Passages, measure_lengths, span_whole
from ..attribution.representation.vectorizer import take_roots
from ..core.authors import keep_single_authors
from ..core.counts import Counts, Texts
from ..core.independence import get_authors_or_works, get_originals, get_works
from ..core.kinds import read_years, require_plausible_years
from ..core.metadata import get_labels
from ..core.names import explain_numbered

N_FEATURES = 3000  # of the words, and of the pairs
LEAST_WORKS = 8
LEAST_FOLDS = 4
_MOST_WORKS = 3000
_MOST_FOLDS = 40
_COMMON_WORDS = WORDS._replace(name="words without names", masks_names=True)
_WORD_PAIRS = _COMMON_WORDS._replace(name="pairs of words", sizes=(2,))


def list_dated(meta: pd.DataFrame, when: Any) -> pd.DataFrame:
    """Return the author, work and year of the texts that have a year and are no copies."""
    if isinstance(when, str) and when == "year" and when not in meta:
        meta = meta.assign(year=None)
    table = pd.DataFrame(
        {
            "author": get_authors_or_works(meta),
            "work": get_works(meta),
            "year": require_plausible_years(read_years(get_labels(meta, when))),
        }
    )
    return table[np.isfinite(table["year"]) & get_originals(meta).isna()]


def _assign_folds(works: pd.DataFrame, by_author: bool) -> np.ndarray:
    """Deal whole authors, or else whole years, into folds in order of date. A work is never in two."""
    if by_author:
        keys = [works["year"].groupby(works["author"]).transform("mean"), works["author"].map(str)]
    else:
        keys = [works["year"].groupby(works["work"]).transform("min")]
    return works.groupby(keys).ngroup().to_numpy() % _MOST_FOLDS


class DatedWorks:
    """The pieces of a work that have one year are joined. A feature must be in half of the works, so few are subjects.

    Attributes
    ----------
    table : each work's author, year, length and fold
    fold_unit : what a fold holds, "authors" or "years"
    features, roots : the words and pairs, and their root frequencies (works, features)
    """

    def __init__(self, known: Texts, when: Any, seed: int) -> None:
        if isinstance(known, Counts):
            known.require_raw("Dating")
        dated = list_dated(known.meta, when)
        _require_enough(dated, len(known))
        self.n_left_out = len(known) - len(dated)
        self.data = known.subset(dated.index)
        row_of = dated.groupby(["year", "work"]).ngroup()
        # With the works in the place of authors, a name is what few works have, even where there is one author.
        labelled = label_known_texts(self.data, row_of, least=1, across_authors=False)
        self.reader = Reader(labelled, as_typed=False, most_texts=len(dated), seed=seed)
        rows = row_of[labelled.table.index].to_numpy()
        pieces: Any = self.reader.source
        self.source = [
            join_tokens([pieces[text] for text in np.flatnonzero(rows == row)]) for row in np.unique(rows)
        ]

        self.table = dated.groupby(row_of).first().assign(length=measure_lengths(self.source))
        has_several_authors = keep_single_authors(self.data.meta["author"]).nunique() > 1
        self.fold_unit = "authors" if has_several_authors else "years"
        self.table["fold"] = _assign_folds(self.table, has_several_authors)
        if self.table["fold"].nunique() < LEAST_FOLDS:
            advice = " Keep one author's works, or add other authors." if has_several_authors else ""
            raise ValueError(
                f"Dating is tested on held-out {self.fold_unit}. That needs {LEAST_FOLDS}, and the dated works have "
                f"{self.table['fold'].nunique()}.{advice}"
            )

        self._counter = self.reader.make_counter([_COMMON_WORDS, _WORD_PAIRS])
        counted = self._counter.fit_transform(self.source, span_whole(self.source), 2 * N_FEATURES)
        self._columns = [
            np.flatnonzero((counts > 0).mean(axis=0) >= 0.5)[:N_FEATURES] for counts in counted.counts
        ]
        if not len(self._columns[0]):
            raise ValueError("No word stands in half of the dated works. Are they in one language?")
        strings = [
            features[columns].strings for features, columns in zip(self._counter.features, self._columns)
        ]
        self.features = pd.Index(np.concatenate(strings), name="feature")
        self.roots = self._take_roots(counted)

    def _take_roots(self, counted: Passages) -> np.ndarray:
        by_set = zip(counted.counts, self._columns, counted.totals.T)
        return np.hstack(
            [take_roots(counts[:, columns], totals).toarray() for counts, columns, totals in by_set],
            dtype=float,
        )

    def measure(self, source: Any, spans: pd.DataFrame) -> np.ndarray:
        """Return the root frequencies of these spans (spans, features)."""
        return self._take_roots(self._counter.transform(source, spans))


def _require_enough(dated: pd.DataFrame, n_texts: int) -> None:
    n_works = dated["work"].nunique()
    if n_works < LEAST_WORKS or dated["year"].nunique() < LEAST_FOLDS:
        raise ValueError(
            f"Dating needs {LEAST_WORKS} known works from {LEAST_FOLDS} different years, and these {n_texts:,} texts "
            f"have {n_works} from {dated['year'].nunique()}. Put the year in each file's name, or in the metadata."
            + explain_numbered(dated)
        )
    if n_works > _MOST_WORKS:
        raise ValueError(
            f"Dating takes up to {_MOST_WORKS:,} works, and there are {n_works:,}. Take a sample of them."
        )
