"""The texts that a study can take with one click."""

from collections.abc import Callable

from ..core.corpus import Corpus
from ..core.counts import Counts
from ..exchange.bundled import example_corpus, load_counts
from ..features.joining import concat
from ..features.relabelling import relabel

EXAMPLES = {
    "practice": "Practice texts (offline)",
    "federalist counts": "The Federalist as counts (offline)",
    "lincoln counts": "Lincoln's messages as counts (offline)",
    "federalist": "The Federalist papers",
    "plays-en": "56 early modern plays",
    "refcor-en": "75 English novels",
    "refcor-fr": "75 French novels",
    "refcor-de": "73 German novels",
}


def _federalist() -> Counts:
    """The background is five early presidents. Washington is left out, since the candidates drafted for him."""
    speeches = load_counts("speeches")
    early = speeches.subset(
        speeches.meta["year"].between(1797, 1836) & (speeches.meta["author"] != "James Madison")
    )
    return relabel(
        concat([load_counts("federalist"), early]), role=dict.fromkeys(early.meta.index, "background")
    )


def _lincoln() -> Counts:
    """One message is Lincoln's and one his successor's, whose other messages are left out."""
    speeches, asked = load_counts("speeches"), ["1863_abraham-lincoln", "1865_andrew-johnson"]
    period = speeches.meta["year"].between(1817, 1912) & (speeches.meta["author"] != "Andrew Johnson")
    texts = speeches.subset(period | speeches.meta.index.isin(asked))
    others = texts.meta.index[texts.meta["author"] != "Abraham Lincoln"]
    return relabel(texts, role=dict.fromkeys(others, "background") | dict.fromkeys(asked, "questioned"))


OFFLINE: dict[str, Callable[[], Corpus | Counts]] = {
    "practice": example_corpus,
    "federalist counts": _federalist,
    "lincoln counts": _lincoln,
}
