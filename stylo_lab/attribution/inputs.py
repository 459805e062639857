"""Checks on the known and the questioned texts."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ..core.copies import CopyIndex
from ..core.corpus import Corpus
from ..core.counts import Counts, require_same_units
from ..core.independence import get_independent_labels, get_originals, get_works
from ..core.sketches import sketch_rows
from ..core.spelling import require_same_spelling
from ..core.text import Sketch
from ..core.wording import quote_names
from ..features.counting import count
from ..features.normalizing import normalize_like
from .passages import NO_LENGTH, has_lengths, lengths

SOMEONE_ELSE = "someone else"


def _counted_like(corpus: Corpus, model: Counts) -> Counts:
    if model.counting is not None and model.counting.tokenizer:
        raise ValueError(
            "The table was counted with a tokenizer of your own. Count the other texts with it too."
        )
    return count(corpus, **({} if model.counting is None else vars(model.counting)))


def _spelled_alike(data: Corpus | Counts, other: Corpus | Counts) -> Corpus | Counts:
    return normalize_like(data, other.spelling) if isinstance(data, Corpus) and not data.spelling else data


def _as_percentages(counts: Counts) -> Counts:
    if counts.totals is None:
        return counts
    return counts.with_rows(sparse.diags_array(NO_LENGTH / counts.totals) @ counts.matrix, None, counts.meta)


def same_form(known: Any, questioned: Any) -> tuple[Any, Any]:
    """Two corpora, or two tables that were counted alike."""
    for data in (known, questioned):
        if not isinstance(data, Corpus | Counts):
            raise TypeError(
                f"Known and questioned texts come from sl.read_corpus or sl.count, not as {type(data).__name__}. "
                'For one string, pass sl.Corpus({"name": text}).'
            )
    known, questioned = _spelled_alike(known, questioned), _spelled_alike(questioned, known)
    require_same_spelling(known.spelling, questioned.spelling)
    if isinstance(known, Corpus) and isinstance(questioned, Corpus):
        return known, questioned
    known = _counted_like(known, questioned) if isinstance(known, Corpus) else known
    questioned = _counted_like(questioned, known) if isinstance(questioned, Corpus) else questioned
    require_same_units(known, questioned)
    if not (has_lengths(known) and has_lengths(questioned)):
        return _as_percentages(known), _as_percentages(questioned)
    return known, questioned


@dataclass(frozen=True)
class Authors:
    """The texts to learn from. `texts` has their `length`, and numbers their `author` and `work` from 0.

    The `candidates` have the first numbers, and the authors of the background follow.
    """

    data: Corpus | Counts
    texts: pd.DataFrame
    candidates: pd.Index
    as_typed: bool
    left_out: int
    works: frozenset[str]  # the candidates'

    @cached_property
    def known_texts(self) -> "KnownTexts":
        return KnownTexts(self.data)

    def without_background(self) -> "Authors":
        return replace(
            self, data=self.data.subset(list(self.candidate_texts.index)), texts=self.candidate_texts
        )

    @property
    def background_authors(self) -> int:
        return int(self.texts["author"].max()) + 1 - len(self.candidates)

    @property
    def candidate_texts(self) -> pd.DataFrame:
        return self.texts[self.texts["author"] < len(self.candidates)]


def _together(known: Any, background: Any) -> Corpus | Counts:
    names = [*known.meta.index, *(f"{name} (background)" for name in background.meta.index)]
    meta = pd.DataFrame({"author": None}, names)
    if isinstance(known, Corpus):
        return known.derive(
            dict(zip(names, [*known.texts.records.values(), *background.texts.records.values()])), meta
        )
    matrix = sparse.vstack([known.matrix, background.align_to(known.ngrams).matrix], format="csr")
    totals = None if known.totals is None else np.append(known.totals, background.totals)
    sketches = [one.sketches.get(name) for one in (known, background) for name in one.meta.index]
    found = {name: sketch for name, sketch in zip(names, sketches) if sketch is not None}
    return replace(known.with_rows(matrix, totals, meta), sketches=found, fixed_order=True)


def _strangers(known: Any, background: Any, by: Any, candidates: pd.Index) -> tuple[Any, pd.Series]:
    """The background without copies, and its authors. A work with no known author is taken to have its own."""
    meta = background.meta
    named = get_independent_labels(
        meta, by if isinstance(by, str) and by in meta else "author", as_authors=True
    )
    if len(shared := candidates.intersection(named.dropna())):
        raise ValueError(
            f"The background must be by other people, but it has texts by {quote_names(shared)}. Leave those out."
        )
    is_new = get_originals(meta).isna() & KnownTexts(known).holding(background).isna()
    if not is_new.any():
        raise ValueError("The background only repeats the known texts. It needs texts by other people.")
    authors = named.astype(object).fillna("? " + get_works(meta)).map(str)[is_new].sort_index()
    return background.subset(authors.index), authors


def labelled(
    known: Any, by: Any, background: Any = None, *, as_typed: bool = False, least: int = 2
) -> Authors:
    """The known texts that have an author, in order of name, and then the background."""
    authors = get_independent_labels(known.meta, by, as_authors=True).dropna().sort_index()
    if authors.nunique() < least:
        raise ValueError(
            f"The known texts need at least {'two authors' if least > 1 else 'one author'}; found "
            f"{quote_names(authors.unique()) or 'none'}. Name the files author_title.txt, or give metadata."
            + " For one suspect, use sl.likelihood_ratio."
            * authors.nunique()
        )
    if (authors == SOMEONE_ELSE).any():
        raise ValueError(f"{SOMEONE_ELSE!r} is an answer of its own. Give that candidate another name.")
    if as_typed and not isinstance(known, Corpus):
        raise ValueError(
            "as_typed=True needs running text. A table of counts has lost its punctuation and spacing."
        )
    data = known.subset(authors.index)
    numbers, candidates = pd.factorize(authors, sort=True)
    titles = get_works(data.meta).to_numpy()
    if background is not None:
        background, strangers = _strangers(data, background, by, candidates)
        numbers = np.append(numbers, len(candidates) + pd.factorize(strangers, sort=True)[0])
        data, titles = _together(data, background), np.append(titles, get_works(background.meta))
    texts = pd.DataFrame({"author": numbers, "length": lengths(data, as_typed)}, data.meta.index)
    texts["work"] = texts.groupby([numbers, titles]).ngroup()  # two authors may each have their "Poems"
    return Authors(
        data, texts, candidates, as_typed, len(known) - len(authors), frozenset(titles[: len(authors)])
    )


def in_one_form(known: Any, questioned: Any, background: Any) -> tuple[Any, Any, Any]:
    known, questioned = same_form(known, questioned)
    if background is not None:
        known, background = same_form(known, background)
        known, questioned = same_form(known, questioned)
    return known, questioned, background


def _sketches(data: Corpus | Counts) -> list[Sketch] | None:
    if isinstance(data, Corpus):
        return data.sketches
    return (
        [data.sketches[name] for name in data.meta.index]
        if data.meta.index.isin(data.sketches).all()
        else None
    )


class KnownTexts:
    """Tells which questioned texts are in a known one. The method would only recognize its own lesson."""

    def __init__(self, known: Corpus | Counts) -> None:
        self.known, sketches = known, _sketches(known)
        self.originals = None if sketches is None else CopyIndex(sketches)

    def holding(self, questioned: Corpus | Counts) -> pd.Series:
        names, sketches = self.known.meta.index, _sketches(questioned)
        if self.originals is not None and sketches is not None:
            found = self.originals.find_originals(sketches)
        else:
            assert isinstance(self.known, Counts) and isinstance(questioned, Counts)
            both = sparse.vstack(
                [self.known.matrix, questioned.align_to(self.known.ngrams).matrix], format="csr"
            )
            rows = sketch_rows(both, None)
            found = CopyIndex(rows[: len(names)]).find_originals(rows[len(names) :])
        held = pd.Series(
            [names[found[row]] if row in found else None for row in range(len(questioned))],
            questioned.meta.index,
            dtype=object,
        )
        noted = questioned.meta.get("copy_of")
        return held if noted is None else held.fillna(noted.astype(object).where(noted.isin(names)))


def in_known_text(name: str) -> str:
    return f"Cannot tell: it overlaps the known text {name}. Leave that out, and ask again."
