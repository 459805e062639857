"""Checks on the known and the questioned texts."""

from typing import Any

import pandas as pd

from ..core.checks import listing
from ..core.corpus import Corpus
from ..core.counts import COUNTING_SETTINGS, Counts, require_same_units
from ..core.metadata import column
from ..features.counting import count

SOMEONE_ELSE = "someone else"


def _counted_like(corpus: Corpus, model: Counts) -> Counts:
    if "tokenizer" in model.settings:
        raise ValueError(
            "The table was counted with a tokenizer of your own. Count the other texts with it too."
        )
    return count(
        corpus, **{name: model.settings[name] for name in COUNTING_SETTINGS if name in model.settings}
    )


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
    if isinstance(known, Corpus) and isinstance(questioned, Corpus):
        return known, questioned
    known = _counted_like(known, questioned) if isinstance(known, Corpus) else known
    questioned = _counted_like(questioned, known) if isinstance(questioned, Corpus) else questioned
    require_same_units(known, questioned)
    return known, questioned


def labelled(known: Corpus | Counts, by: Any) -> tuple[Any, pd.Series]:
    """The known texts that have an author, in order of name, and those authors."""
    authors = column(known.meta, by).dropna().sort_index()
    if authors.nunique() < 2:
        raise ValueError(
            f"The known texts need at least two authors; found {listing(authors.unique()) or 'none'}. "
            "Name the files author_title.txt, or give metadata."
        )
    if (authors == SOMEONE_ELSE).any():
        raise ValueError(f"{SOMEONE_ELSE!r} is an answer of its own. Give that candidate another name.")
    return known.subset(authors.index), authors
