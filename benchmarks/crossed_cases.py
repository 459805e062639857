"""Attribution problems in which form, genre or period could pass for the author."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import pandas as pd

import stylo_lab as sl

from .cases import Case, by_authors, passages

# An author who wrote both forms, a rival in verse, and a rival in prose.
_RIVALS = (
    ("Goethe", "Grillparzer", "Iffland"),
    ("Schiller", "Kleist", "Klinger"),
    ("Hebbel", "Grillparzer", "Lessing"),
    ("Grabbe", "Kleist", "Tieck"),
)


@cache
def load(name: str) -> sl.Corpus:
    return sl.fetch_corpus(name)


@cache
def german_plays() -> sl.Corpus:
    plays = load("plays-de-forms")
    return sl.relabel(plays, author=plays.meta["author"].str.split().str[-1])


def combine(*corpora: sl.Corpus) -> sl.Corpus:
    texts = {name: text for corpus in corpora for name, text in corpus.texts.items()}
    return sl.Corpus(texts, pd.concat([corpus.meta for corpus in corpora]).assign(copy_of=None))


def strip_kinds(case: Case) -> Case:
    """Return the case as bare text, of which only the authors are known."""

    def strip(corpus: sl.Corpus) -> sl.Corpus:
        return sl.Corpus(corpus.texts, corpus.meta.drop(columns=["form", "genre", "year"], errors="ignore"))

    return Case(*(None if corpus is None else strip(corpus) for corpus in case))


def first_works(corpus: sl.Corpus, number: int) -> sl.Corpus:
    return corpus.subset(corpus.meta.groupby("author").cumcount() < number)


def openings(corpus: sl.Corpus, words: int) -> sl.Corpus:
    """Return a passage from the middle of each text, as a work of its own."""
    return passages(corpus, words, 1)


def across_forms(with_background: bool) -> Iterator[Case]:
    """An author is known in one form and a rival in the other. The author's plays in that other are questioned."""
    plays = german_plays()
    authors, forms = plays.meta["author"], plays.meta["form"]
    for author, verse_rival, prose_rival in _RIVALS:
        for rival, form in ((verse_rival, "verse"), (prose_rival, "prose")):
            is_known = ((authors == author) & (forms != form)) | ((authors == rival) & (forms == form))
            others = plays.subset(~authors.isin([author, rival]))
            background = openings(others.subset(others.meta.groupby(["author", "form"]).cumcount() < 3), 6000)
            questioned = plays.subset((authors == author) & (forms == form))
            yield Case(plays.subset(is_known), questioned, background if with_background else None)


def across_genres(with_background: bool) -> Iterator[Case]:
    """The same for comedies and tragedies, in German prose."""
    plays = german_plays()
    plays = plays.subset((plays.meta["form"] == "prose") & plays.meta["genre"].isin(["Comedy", "Tragedy"]))
    authors, genres = plays.meta["author"], plays.meta["genre"]
    sizes = pd.crosstab(authors, genres)
    years = plays.meta.groupby("author")["year"].mean()
    for asked, other in (("Comedy", "Tragedy"), ("Tragedy", "Comedy")):
        for author in sizes.index[(sizes[other] >= 2) & (sizes[asked] >= 1)]:
            rivals = sizes.index[sizes[asked] >= 2].drop(author, errors="ignore")
            rival = (years[rivals] - years[author]).abs().idxmin()
            is_known = ((authors == author) & (genres == other)) | ((authors == rival) & (genres == asked))
            background = openings(plays.subset(~authors.isin([author, rival])), 6000)
            questioned = plays.subset((authors == author) & (genres == asked))
            yield Case(plays.subset(is_known), questioned, background if with_background else None)


@cache
def list_kinds() -> dict[str, sl.Corpus]:
    """Return sets of texts that are each of one kind, with three works or more by every author."""
    plays, speeches = german_plays(), load("speeches")
    kinds = {
        "novels": openings(load("refcor-en"), 12_000),
        "French novels": openings(load("refcor-fr"), 8000),
        "early speeches": speeches.subset(speeches.meta["year"].between(1797, 1880)),
        "modern speeches": speeches.subset(speeches.meta["year"] > 1933),
        "verse": plays.subset(plays.meta["form"] == "verse"),
        "prose": plays.subset(plays.meta["form"] == "prose"),
        "comedies": plays.subset((plays.meta["genre"] == "Comedy") & (plays.meta["form"] == "prose")),
        "tragedies": plays.subset((plays.meta["genre"] == "Tragedy") & (plays.meta["form"] == "verse")),
    }
    for name, corpus in kinds.items():
        n_works = corpus.meta.groupby("author")["author"].transform("size")
        kinds[name] = first_works(corpus.subset(n_works >= 3), 4)
    return kinds


def _draw_authors(corpus: sl.Corpus, random: np.random.Generator, but: object = ()) -> np.ndarray:
    return random.permutation(sorted(set(corpus.meta["author"]) - set(but)))


def two_kinds(own: str, other: str, with_background: bool, n_cases: int = 4) -> Iterator[Case]:
    """One candidate of each kind, as bare text. Strangers of the first kind are questioned."""
    random = np.random.default_rng(0)
    kinds = list_kinds()
    for _ in range(n_cases):
        first, *strangers = _draw_authors(kinds[own], random)[:5]
        second, *others = _draw_authors(kinds[other], random, [first, *strangers])[:9]
        known = combine(by_authors(kinds[own], [first]), by_authors(kinds[other], [second]))
        questioned = passages(first_works(by_authors(kinds[own], strangers), 2), 2000, 2)
        background = by_authors(kinds[other], others) if with_background else None
        yield strip_kinds(Case(known, questioned, background))


def one_suspect(own: str, other: str, n_cases: int = 3) -> Iterator[Case]:
    """A suspect of one kind, as bare text, and a background of another or the same. All but one text are innocents'."""
    random = np.random.default_rng(0)
    kinds = list_kinds()
    for _ in range(n_cases):
        authors = _draw_authors(kinds[own], random)[:5]
        texts = by_authors(kinds[own], authors)
        is_asked = texts.meta.groupby("author").cumcount() == 0
        background = by_authors(kinds[other], _draw_authors(kinds[other], random, authors)[:16])
        known = by_authors(texts.subset(~is_asked), authors[:1])
        yield strip_kinds(Case(known, passages(texts.subset(is_asked), 2000, 2), background))


def shorter_background() -> Iterator[Case]:
    """Novelists: the suspects have two passages of 8,000 words, and the background's authors two of 3,000."""
    novels = load("refcor-en")
    authors = _draw_authors(novels, np.random.default_rng(0))
    turn = novels.meta.groupby("author").cumcount()
    for suspect in authors[:4]:
        known = openings(by_authors(novels.subset(turn < 2), [suspect]), 8000)
        questioned = openings(by_authors(novels.subset(turn == 2), authors[:8]), 8000)
        yield Case(known, questioned, openings(by_authors(novels.subset(turn < 2), authors[8:]), 3000))


def over_a_century(kind: str) -> Iterator[Case]:
    """The background spans a century or more, as bare text. The innocents are the suspect's contemporaries."""
    corpus = german_plays() if kind == "plays" else load("speeches")
    if kind == "plays":
        corpus = corpus.subset(corpus.meta["form"] == "prose")
    corpus = openings(corpus, 4000 if kind == "plays" else 3000)
    corpus = first_works(corpus.subset(corpus.meta.groupby("author")["author"].transform("size") >= 3), 4)
    by_date = corpus.meta.groupby("author")["year"].mean().sort_values().index
    is_asked = corpus.meta.groupby("author").cumcount() == 1
    for place in range(1, len(by_date) - 1, 3):
        contemporaries = by_date[place - 1 : place + 2]
        questioned = passages(by_authors(corpus.subset(is_asked), contemporaries), 1500, 2)
        background = corpus.subset(~corpus.meta["author"].isin(contemporaries))
        for suspect in contemporaries:
            yield strip_kinds(Case(by_authors(corpus.subset(~is_asked), [suspect]), questioned, background))


def new_subjects(*names: str) -> Iterator[Case]:
    """As in PAN 2019: nine candidates with seven short texts each, and questioned texts from another work."""
    random = np.random.default_rng(0)
    for corpus in map(load, names):
        corpus = corpus.subset(corpus.meta.groupby("author")["author"].transform("size") >= 3)
        turn = corpus.meta.groupby("author").cumcount()
        for _ in range(2):
            authors = _draw_authors(corpus, random)[:18]
            known = passages(by_authors(corpus.subset(turn < 2), authors[:9]), 800, 4)
            known = sl.Corpus(known.texts, known.meta[["author"]].assign(work=known.meta.index, copy_of=None))
            yield strip_kinds(Case(known, passages(by_authors(corpus.subset(turn == 2), authors), 800, 5)))


def _draw_novelists(random: np.random.Generator) -> tuple[sl.Corpus, sl.Corpus]:
    """Return three openings by each of eight candidates, and 2,000 words from twenty novels by strangers."""
    novels = list_kinds()["novels"]
    authors = _draw_authors(novels, random)
    strangers = by_authors(novels, authors[8:])
    return by_authors(novels, authors[:8]), openings(strangers.subset(strangers.meta.index[:20]), 2000)


def with_quotations() -> Iterator[Case]:
    """Each stranger's text quotes 400 words from a known one."""
    random = np.random.default_rng(0)
    for _ in range(3):
        known, strangers = _draw_novelists(random)
        texts = {}
        for name, text in strangers.texts.items():
            words = text.split()
            quotation = known.texts[random.choice(known.meta.index)].split()[3000:3400]
            texts[name] = " ".join([*words[:800], *quotation, *words[1200:]])
        yield Case(known, sl.Corpus(texts, strangers.meta))


def add_ocr_noise(text: str, random: np.random.Generator) -> str:
    """Misread 2% of the characters."""
    characters = np.array(list(text))
    is_misread = random.random(len(characters)) < 0.02
    characters[is_misread] = random.choice(list("abcdefghijklmnopqrstuvwxyz.,'1 "), is_misread.sum())
    return "".join(characters)


def with_ocr_noise() -> Iterator[Case]:
    """One candidate's texts and all the strangers' are badly scanned."""
    random = np.random.default_rng(0)
    for _ in range(3):
        known, strangers = _draw_novelists(random)
        is_scanned = known.meta["author"] == known.meta["author"].iloc[0]
        texts = {
            name: add_ocr_noise(text, random) if is_scanned[name] else text
            for name, text in known.texts.items()
        }
        scanned = {name: add_ocr_noise(text, random) for name, text in strangers.texts.items()}
        yield Case(sl.Corpus(texts, known.meta), sl.Corpus(scanned, strangers.meta))
