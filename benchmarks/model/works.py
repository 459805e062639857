"""The corpora as works. A kind is a form, a genre or a period of one language, and an author may have several."""

import re
from collections.abc import Iterator
from functools import cache

import pandas as pd

import stylo_lab as sl
from stylo_lab.attribution.representation.passages import measure_lengths
from stylo_lab.attribution.representation.tokens import split_corpus

from ..cases import PAN_SETS, pan, plays

# Each half of the corpora is reported from a fit to the other.
HALVES = ("English", "other languages")
# Kinds that share authors.
RELATED = (
    ("en dialogue", "en narration"),
    ("en Irish plays", "en Irish prose"),
    ("fr dialogue", "fr narration"),
    ("de dialogue", "de narration"),
    ("de verse plays", "de prose plays"),
    ("de verse plays", "de prose plays"),
    ("de comedies", "de tragedies"),
    ("de prose plays", "de novels"),
)
# Kinds whose works have years, for each half.
DATED = (("en early speeches", "en late speeches"), ("de prose plays", "de verse plays"))
_MOST_CHARACTERS = 280_000
_LEAST_WORDS = 50
_OPENS_SPEECH = re.compile(r"""\s*["“„«»‘'—–-]""")
_HOLDS_SPEECH = re.compile(r"""["“”„«»]""")


def _name_surname(author: str) -> str:
    """The German novels and plays spell one author in two ways."""
    return author.split(",")[0] if "," in author else author.split()[-1]


def _list_works(corpus: sl.Corpus, kinds: object) -> pd.DataFrame:
    texts = []
    for text in corpus.texts.values():
        start = max(len(text) - _MOST_CHARACTERS, 0) // 2
        texts.append(text[start : start + _MOST_CHARACTERS])
    return (
        corpus.meta.reindex(columns=["author", "work", "year"])
        .assign(kind=kinds, text=texts)
        .dropna(subset=["author", "kind"])
    )


def _part_speech(novels: pd.DataFrame, language: str) -> Iterator[pd.DataFrame]:
    """A novelist's dialogue and narration stand for two genres by one author."""
    paragraphs = [
        re.split(r"\n\s*\n" if text.count("\n\n") > 200 else r"\n", text) for text in novels["text"]
    ]
    dialogue = ["\n".join(filter(_OPENS_SPEECH.match, own)) for own in paragraphs]
    narration = [
        "\n".join(part for part in own if not (_OPENS_SPEECH.match(part) or _HOLDS_SPEECH.search(part)))
        for own in paragraphs
    ]
    for kind, texts in (("dialogue", dialogue), ("narration", narration)):
        parts = novels.assign(kind=f"{language} {kind}", text=texts)
        yield parts[parts["text"].str.len() > 20_000]


def _list_all() -> Iterator[pd.DataFrame]:
    """The Federalist is left out, so that it can test the model."""
    for language in ("en", "fr", "de"):
        novels = _list_works(sl.fetch_corpus(f"refcor-{language}"), f"{language} novels")
        if language == "de":
            novels["author"] = novels["author"].map(_name_surname)
        yield novels
        yield from _part_speech(novels, language)
    dated = sl.fetch_corpus("dated-fr")
    yield _list_works(dated.subset(dated.meta["author"].isin(["segur", "greville"])), "fr novels")
    yield _list_works(sl.fetch_corpus("novels-hu"), "hu novels")
    irish = sl.fetch_corpus("irish")
    yield _list_works(
        irish, (irish.meta["genre"] == "drama").map({True: "en Irish plays", False: "en Irish prose"})
    )
    speeches = sl.fetch_corpus("speeches")
    yield _list_works(
        speeches, (speeches.meta["year"] > 1912).map({True: "en late speeches", False: "en early speeches"})
    )
    german = sl.fetch_corpus("plays-de-forms")
    for column, kinds in (
        ("form", {"verse": "de verse plays", "prose": "de prose plays"}),
        ("genre", {"Comedy": "de comedies", "Tragedy": "de tragedies"}),
    ):
        works = _list_works(german, german.meta[column].map(kinds))
        yield works.assign(author=works["author"].map(_name_surname))
    for name in PAN_SETS:
        works = _list_works(pan(name)[0], f"{name[:2]} PAN {name[3:]}")
        yield works.assign(author=name + works["author"], work=name + works["work"])


def _split(works: pd.DataFrame, corpus: sl.Corpus) -> pd.DataFrame:
    return works.assign(bare=split_corpus(corpus, False), typed=split_corpus(corpus, True))


@cache
def load_works() -> pd.DataFrame:
    """Return each work's author, kind, language and half, and its tokens, `bare` and as `typed`."""
    works = pd.concat(_list_all(), ignore_index=True)
    corpus = sl.Corpus(
        {str(row): text for row, text in works.pop("text").items()},
        works.rename(index=str).assign(copy_of=None),
    )
    old_plays = plays().meta[["author", "work"]].assign(kind="en old plays")
    works = pd.concat([_split(works, corpus), _split(old_plays, plays())], ignore_index=True)
    works["year"] = works["year"].astype(float)
    works["length"] = measure_lengths(list(works["bare"]))
    works["language"] = works["kind"].str[:2]
    works["half"] = (works["language"] == "en").map({True: HALVES[0], False: HALVES[1]})
    return works[works["length"] >= _LEAST_WORDS]
