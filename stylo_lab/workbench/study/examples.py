"""The texts that a study can take with one click."""

from collections.abc import Callable
from typing import Any

from ...core.corpus import Corpus
from ...core.counts import Counts
from ...exchange.bundled import example_corpus, load_counts
from ...exchange.downloads import fetch_corpus
from ...features.normalizing import normalize
from ...features.relabelling import relabel

EXAMPLES = {
    "practice": "Practice texts (offline)",
    "federalist counts": "The Federalist as counts (offline)",
    "lincoln counts": "Lincoln's messages as counts (offline)",
    "collaborations counts": "Two shared plays as counts (offline)",
    "forms counts": "German plays in verse and prose as counts (offline)",
    "zola counts": "Zola's dated works as counts (offline)",
    "collaborations": "Two shared plays",
    "federalist": "The Federalist papers",
    "plays-en": "56 early modern plays",
    "refcor-en": "75 English novels",
    "refcor-fr": "75 French novels",
    "refcor-de": "73 German novels",
}


def _lincoln() -> Counts:
    """One message is Lincoln's and one his successor's, whose other messages are left out."""
    speeches = load_counts("speeches")
    asked = ["1863_abraham-lincoln", "1865_andrew-johnson"]
    period = speeches.meta["year"].between(1817, 1912) & (speeches.meta["author"] != "Andrew Johnson")
    texts = speeches.subset(period | speeches.meta.index.isin(asked))
    others = texts.meta.index[texts.meta["author"] != "Abraham Lincoln"]
    return relabel(texts, role=dict.fromkeys(others, "background") | dict.fromkeys(asked, "questioned"))


def _collaborations(plays: Any) -> Corpus | Counts:
    """The four playwrights of the two joint plays are the candidates, and the other seven the background."""
    others = plays.meta.index[~plays.meta["author"].str.contains("Fletcher|Massinger|Middleton|Rowley")]
    return relabel(plays, role=dict.fromkeys(others, "background"))


def _forms() -> Counts:
    """The playwrights who wrote both verse and prose."""
    plays = load_counts("plays-de-forms")
    is_prose = plays.meta["form"] == "prose"
    return plays.subset(is_prose.groupby(plays.meta["author"]).transform("nunique") > 1)


def _zola() -> Counts:
    """An early, a middle and a late novel are asked about, and three contemporaries are the background."""
    works = load_counts("dated-fr")
    is_zola = works.meta["author"] == "zola"
    asked = works.meta.index[is_zola & works.meta["year"].isin([1868, 1883, 1899])]
    roles = dict.fromkeys(works.meta.index[~is_zola], "background") | dict.fromkeys(asked, "questioned")
    return relabel(works, role=roles)


# The others are fetched as they are.
PREPARED: dict[str, Callable[[], Corpus | Counts]] = {
    "collaborations": lambda: _collaborations(normalize(fetch_corpus("plays-en"), "early-modern")),
    "collaborations counts": lambda: _collaborations(load_counts("plays-en")),
    "practice": example_corpus,
    "federalist counts": lambda: load_counts("federalist"),
    "lincoln counts": _lincoln,
    "forms counts": _forms,
    "zola counts": _zola,
}
