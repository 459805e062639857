"""Checks on the known and the questioned texts."""

from typing import Any

import pandas as pd
from scipy import sparse

from ..core.checks import listing
from ..core.copies import Originals, sketch_rows
from ..core.corpus import Corpus
from ..core.counts import COUNTING_SETTINGS, Counts, require_same_spelling, require_same_units
from ..core.independence import labels_that_count
from ..core.text import Sketch
from ..features.counting import count
from ..features.normalizing import spelled_like

SOMEONE_ELSE = "someone else"


def _counted_like(corpus: Corpus, model: Counts) -> Counts:
    if "tokenizer" in model.settings:
        raise ValueError(
            "The table was counted with a tokenizer of your own. Count the other texts with it too."
        )
    return count(
        corpus, **{name: model.settings[name] for name in COUNTING_SETTINGS if name in model.settings}
    )


def _spelled_alike(data: Corpus | Counts, other: Corpus | Counts) -> Corpus | Counts:
    as_printed = isinstance(data, Corpus) and "spelling" not in data.history.settings
    return spelled_like(data, other.history) if isinstance(data, Corpus) and as_printed else data


def same_form(known: Any, questioned: Any) -> tuple[Any, Any]:
    """Two corpora, or two tables that were counted alike."""
    for data in (known, questioned):
        if not isinstance(data, Corpus | Counts):
            raise TypeError(
                f"Known and questioned texts come from sl.read_corpus or sl.count, not as {type(data).__name__}. "
                'For one string, pass sl.Corpus({"name": text}).'
            )
        if isinstance(data, Counts):
            data.require_raw("Attribution")
    known, questioned = _spelled_alike(known, questioned), _spelled_alike(questioned, known)
    require_same_spelling(known, questioned)
    if isinstance(known, Corpus) and isinstance(questioned, Corpus):
        return known, questioned
    known = _counted_like(known, questioned) if isinstance(known, Corpus) else known
    questioned = _counted_like(questioned, known) if isinstance(questioned, Corpus) else questioned
    require_same_units(known, questioned)
    return known, questioned


def labelled(known: Corpus | Counts, by: Any) -> tuple[Any, pd.Series]:
    """The known texts that have an author, in order of name, and those authors."""
    authors = labels_that_count(known.meta, by, as_authors=True).dropna().sort_index()
    if authors.nunique() < 2:
        raise ValueError(
            f"The known texts need at least two authors; found {listing(authors.unique()) or 'none'}. "
            "Name the files author_title.txt, or give metadata."
        )
    if (authors == SOMEONE_ELSE).any():
        raise ValueError(f"{SOMEONE_ELSE!r} is an answer of its own. Give that candidate another name.")
    return known.subset(authors.index), authors


def _sketches(data: Corpus | Counts) -> list[Sketch] | None:
    if isinstance(data, Corpus):
        return data.sketches()
    return (
        [data.sketches[name] for name in data.meta.index]
        if data.meta.index.isin(data.sketches).all()
        else None
    )


class KnownTexts:
    """Tells which questioned texts are in a known one. The method would only recognize its own lesson."""

    def __init__(self, known: Corpus | Counts) -> None:
        self.known, sketches = known, _sketches(known)
        self.originals = None if sketches is None else Originals(sketches)

    def holding(self, questioned: Corpus | Counts) -> pd.Series:
        names, sketches = self.known.meta.index, _sketches(questioned)
        if self.originals is not None and sketches is not None:
            found = self.originals.behind(sketches)
        else:
            assert isinstance(self.known, Counts) and isinstance(questioned, Counts)
            both = sparse.vstack(
                [self.known.matrix, questioned.aligned(self.known.ngrams).matrix], format="csr"
            )
            rows = sketch_rows(both, None)
            found = Originals(rows[: len(names)]).behind(rows[len(names) :])
        held = pd.Series(
            [names[found[row]] if row in found else None for row in range(len(questioned))],
            questioned.meta.index,
            dtype=object,
        )
        noted = questioned.meta.get("copy_of")
        return held if noted is None else held.fillna(noted.astype(object).where(noted.isin(names)))


def in_known_text(name: str) -> str:
    return f"Cannot tell: it overlaps the known text {name}. Leave that out, and ask again."
