"""Check and label the candidates, the background and the questioned texts."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ..core.checks import Refusal, check_choice
from ..core.copies import CopyIndex
from ..core.corpus import Corpus
from ..core.counts import Counts, Texts, require_same_units
from ..core.independence import get_independent_labels, get_independent_units, get_originals, get_works
from ..core.kinds import read_categories, read_years
from ..core.metadata import add_usual_names, get_labels
from ..core.sketches import sketch_rows
from ..core.spelling import require_same_spelling
from ..core.wording import quote_names
from ..features.counting import count
from ..features.normalizing import normalize_like
from .representation.tokens import estimate_counts

SOMEONE_ELSE = "someone else"
KIND_COLUMNS = ["form", "genre", "year"]


def has_lengths(texts: Texts) -> bool:
    """A table from stylo holds percentages, and does not say how long its texts are."""
    return isinstance(texts, Corpus) or texts.totals is not None


def _count_like(texts: Texts, table: Counts) -> Counts:
    if isinstance(texts, Counts):
        return texts
    if table.counting is None:
        return count(texts)
    if table.counting.tokenizer:
        raise ValueError(
            "The table was counted with a tokenizer of your own. Count the other texts with it too."
        )
    return count(texts, **vars(table.counting))


def make_comparable(*sets: Any) -> list[Any]:
    """Give all sets of texts one spelling and one form: corpora, or tables that were counted alike. None stays."""
    given = [texts for texts in sets if texts is not None]
    for texts in given:
        if not isinstance(texts, Corpus | Counts):
            raise TypeError(
                f"Known and questioned texts come from sl.read_corpus or sl.count, not as {type(texts).__name__}. "
                'For one string, pass sl.Corpus({"name": text}).'
            )
    spelling = next((texts.spelling for texts in given if texts.spelling), ())
    table = next((texts for texts in given if isinstance(texts, Counts)), None)

    def convert(texts: Texts) -> Texts:
        if isinstance(texts, Corpus) and not texts.spelling:
            texts = normalize_like(texts, spelling)
        require_same_spelling(spelling, texts.spelling)
        if table is None:
            return texts
        counts = _count_like(texts, table)
        require_same_units(table, counts)
        return counts

    return [None if texts is None else convert(texts) for texts in sets]


def read_kinds(meta: pd.DataFrame) -> pd.DataFrame:
    """Return each text's form, genre and year, as far as the metadata knows them."""
    typed = add_usual_names(meta).reindex(columns=KIND_COLUMNS)
    return typed.apply(read_categories).assign(year=read_years(typed["year"]))


@dataclass(frozen=True)
class KnownTexts:
    """The texts to learn from, in an order that depends on their content and not on any name.

    Attributes
    ----------
    data : the candidates' texts and the background's
    table : for each of them the numbers of its `author` and `work`, and its form, genre and year
    authors : the authors' names by number. The candidates come first, and then the background's authors.
    left_out : the given texts that are copies or lack a single author, with the label of each
    unit : what the column `work` holds: "work", or "author" where the candidates are genders or the like
    """

    data: Texts
    table: pd.DataFrame
    authors: pd.Index
    n_candidates: int
    left_out: dict[str, str]
    candidate_works: frozenset[str]
    unit: str = "work"

    @property
    def candidates(self) -> pd.Index:
        return self.authors[: self.n_candidates]

    @property
    def n_background_authors(self) -> int:
        return len(self.authors) - self.n_candidates

    @property
    def is_by_candidate(self) -> np.ndarray:
        return self.table["author"].to_numpy() < self.n_candidates

    def find_candidate(self, name: object, what: str = "candidate") -> int:
        """Return the number of the candidate that a user has named."""
        names = [str(candidate) for candidate in self.candidates]
        return names.index(check_choice(what, str(name), names))


def label_known_texts(
    known: Texts, by: Any, background: Texts | None = None, *, least: int = 2, across_authors: bool = True
) -> KnownTexts:
    """Keep the known texts that have an author, and add the background.

    Where `by` is something else, such as gender, its values stand for the authors, and the authors for the works.
    """
    authors = get_independent_labels(known.meta, by, as_authors=True).dropna()
    if authors.nunique() < least:
        wanted = "two authors" if least > 1 else "one author"
        advice = " One suspect needs a likelihood ratio, and a background." if authors.nunique() else ""
        raise Refusal(
            f"The known texts need at least {wanted}; found {quote_names(authors.unique()) or 'none'}. "
            f"Name the files author_title.txt, or give metadata.{advice}",
            "sl.likelihood_ratio gives that." if advice else "",
            "author",
        )
    if (authors == SOMEONE_ELSE).any():
        raise ValueError(f"{SOMEONE_ELSE!r} is an answer of its own. Give that candidate another name.")
    data = _sort_by_content(known.subset(authors.index))
    numbers, candidates = pd.factorize(authors[data.meta.index], sort=True)
    units = get_independent_units(known.meta, by, across_authors)
    table = read_kinds(data.meta).assign(author=numbers, work=units)
    candidate_works = frozenset(get_works(data.meta))
    names = candidates

    if background is not None:
        background, others = _label_background(data, background, by, candidates)
        numbers, other_names = pd.factorize(others)
        rows = read_kinds(background.meta)
        rows["author"] = len(candidates) + numbers
        rows["work"] = get_works(background.meta)
        table = pd.concat([table, rows.add_suffix(" (background)", axis=0)])
        data = _concatenate(data, background, table.index)
        names = names.append(other_names)
    if isinstance(by, str) and by in KIND_COLUMNS:  # it is what is asked for, and so no obstacle
        table[by] = np.nan
    table["work"] = table.groupby(["author", "work"], sort=False).ngroup()  # two may each have their "Poems"
    labels = get_labels(known.meta, by).drop(authors.index)
    left_out = labels.astype(object).fillna("unknown").map(str).to_dict()
    return KnownTexts(data, table, names, len(candidates), left_out, candidate_works, str(units.name))


def _label_background(
    known: Texts, background: Texts, by: Any, candidates: pd.Index
) -> tuple[Texts, pd.Series]:
    """Return the background without copies, and its authors. A work with no known author is taken to have its own."""
    meta = background.meta
    column = by if isinstance(by, str) and by in meta else "author"
    named = get_independent_labels(meta, column, as_authors=True)
    shared = candidates.intersection(named)
    if not shared.empty:
        raise ValueError(
            f"The background must be by other people, but it has texts by {quote_names(shared)}. Leave those out."
        )
    is_new = get_originals(meta).isna() & find_copies(known, background).isna()
    if not is_new.any():
        raise ValueError("The background only repeats the known texts. It needs texts by other people.")
    background = _sort_by_content(background.subset(is_new))
    authors = named.astype(object).fillna("? " + get_works(meta)).map(str)
    return background, authors[background.meta.index]


def _sort_by_content(texts: Texts) -> Texts:
    if isinstance(texts, Corpus):
        keys = [sketch.digest for sketch in texts.sketches]
    else:
        rows = np.split(texts.matrix.data.astype(float), texts.matrix.indptr[1:-1])
        keys = [hashlib.sha256(np.sort(row).tobytes()).digest() for row in rows]
    return texts.subset([name for _, name in sorted(zip(keys, texts.meta.index))])


def _concatenate(known: Any, background: Any, names: pd.Index) -> Texts:
    meta = pd.DataFrame({"author": None}, names)
    if isinstance(known, Corpus):
        records = [*known.texts.records.values(), *background.texts.records.values()]
        return known.derive(dict(zip(names, records)), meta)
    if has_lengths(known) != has_lengths(background):
        known = estimate_counts(known)
        background = estimate_counts(background)
    matrix = sparse.vstack([known.matrix, background.align_to(known.ngrams).matrix], format="csr")
    totals = None if known.totals is None else np.append(known.totals, background.totals)
    sketches = _list_sketches(known) + _list_sketches(background)
    by_name = {name: sketch for name, sketch in zip(names, sketches) if sketch is not None}
    return replace(known.with_rows(matrix, totals, meta), sketches=by_name, fixed_order=True)


def _list_sketches(texts: Texts) -> list[Any]:
    """A saved table has None for each text."""
    if isinstance(texts, Corpus):
        return texts.sketches
    return [texts.sketches.get(name) for name in texts.meta.index]


def find_copies(known: Any, others: Any) -> pd.Series:
    """Name the known text that each of the others is a copy or a part of."""
    names = known.meta.index
    sketches = _list_sketches(known) + _list_sketches(others)
    if any(sketch is None for sketch in sketches):  # then only identical counts show a copy
        both = sparse.vstack([known.matrix, others.align_to(known.ngrams).matrix], format="csr")
        sketches = sketch_rows(both, None)
    noted = others.meta["copy_of"].astype(object)
    originals = noted.where(noted.isin(names))
    found = CopyIndex(sketches[: names.size]).find_originals(sketches[names.size :])
    for row, original in found.items():
        originals.iloc[row] = names[original]
    return originals


def compute_checksums(texts: Texts) -> pd.Series:
    """Return the SHA-256 of each text as read, or of its counts in order of spelling."""
    if isinstance(texts, Corpus):
        contents = iter(texts.texts.values())
    else:
        rows = (texts.matrix[[row]] for row in range(len(texts)))
        contents = (repr(sorted(zip(texts.features[row.indices], row.data.tolist()))) for row in rows)
    checksums = [hashlib.sha256(content.encode("utf-8", "replace")).hexdigest() for content in contents]
    return pd.Series(checksums, texts.meta.index)
