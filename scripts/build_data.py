"""Rebuild the bundled count tables from the zips in STYLO_LAB_CORPORA. Arguments limit it to some recipes."""

import itertools
import os
import sys
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd
import regex

import stylo_lab as sl
from stylo_lab.core.corpus import TextsByName
from stylo_lab.core.files import find_bundled, write_text
from stylo_lab.core.text import Text
from stylo_lab.core.words import WORD
from stylo_lab.features.early_modern import LEXICON

Tables = Iterator[tuple[str, sl.Counts]]

PIECE_WORDS = 500
MOST_NGRAMS = 1500  # of the 3-grams and word 2-grams, which would otherwise outgrow the bundle
UNITS = list(itertools.product(["letter", "char", "word"], [1, 2, 3]))
PARTY_NAMES = regex.compile(
    r"\b(?:democra|republican|whig|progressive|populist)\w*|\bpeople'?s party|\bconstitutional union", regex.I
)


def counted(corpus: sl.Corpus, unit: str, n: int, *, lowercase: bool = True) -> sl.Counts:
    counts = sl.count(corpus, unit, n, lowercase and unit != "pos")
    return sl.select(counts, n_mfw=MOST_NGRAMS) if n == 3 or (unit, n) == ("word", 2) else counts


def middle_pieces(corpus: sl.Corpus, most: int) -> sl.Corpus:
    """Up to `most` consecutive pieces from the middle of each text, numbered from 1."""
    pieces = sl.sample(corpus, PIECE_WORDS, drop_short=True)
    meta = pieces.meta.copy()
    meta["piece"] -= (meta.groupby("source")["piece"].transform("max") - most).clip(lower=0) // 2
    return sl.Corpus(pieces.texts, meta).subset(meta["piece"].between(1, most))


def rewritten(corpus: sl.Corpus, change: Callable[[str], str]) -> sl.Corpus:
    return sl.Corpus({name: change(text) for name, text in corpus.texts.items()}, corpus.meta)


def running_text(name: str) -> sl.Corpus:
    if name == "plays-de":
        parts = sl.read_corpus(Path(os.environ["STYLO_LAB_CORPORA"], "plays-de.zip"), speakers=True)
        return parts.subset(sl.count(parts).lengths >= PIECE_WORDS)
    corpus = sl.fetch_corpus(name)
    if name == "manifestos":
        return rewritten(corpus, partial(PARTY_NAMES.sub, " "))
    if name == "music":
        return rewritten(corpus, partial(regex.sub, r"(?m)^[XMLK]:.*\n", ""))
    return corpus


def novels(name: str) -> Tables:
    corpus = sl.fetch_corpus(name)
    yield name, sl.count(corpus)
    for thousands in (2, 5, 19):  # the shortest novel has 19,818 words
        passages = sl.sample(corpus, 1000 * thousands, method="spaced")
        yield f"{name}-{thousands}k", sl.select(sl.count(passages), n_mfw=5000)
    yield f"{name}-19k-char3", sl.select(sl.count(passages, "char", 3), n_mfw=5000)


def fingerprints(name: str, most_pieces: int) -> Tables:
    corpus = running_text(name)
    yield name, sl.count(corpus)
    for unit, n in (("letter", 1), ("letter", 2), ("word", 1)):
        yield f"{name}-{unit}{n}", counted(corpus, unit, n)
    if name == "federalist":
        yield (
            "federalist-joint-pieces",
            sl.count(sl.sample(corpus.subset(corpus.meta["author"] == "joint"), 250)),
        )
    pieces = middle_pieces(corpus, most_pieces)
    for unit, n in UNITS:
        yield f"{name}-{unit}{n}-pieces", counted(pieces, unit, n)


def short_texts(name: str) -> Tables:
    corpus = running_text(name)
    yield name, sl.count(corpus)
    for unit, n in UNITS:
        yield f"{name}-{unit}{n}", counted(corpus, unit, n, lowercase=name != "music")
    if name == "music":
        yield "music-letter1-lower", counted(corpus, "letter", 1)


def federalist_tags() -> Tables:
    corpus = sl.tag(sl.fetch_corpus("federalist"))
    pieces = middle_pieces(corpus, 4)
    for n in (1, 2, 3):
        yield f"federalist-pos{n}", sl.count(corpus, "pos", n)
        yield f"federalist-pos{n}-pieces", counted(pieces, "pos", n)


def in_blocks(parts: sl.Corpus) -> sl.Corpus:
    """Each part in equal blocks of about 100 words, with none left over."""
    texts, sources = {}, []
    for name, text in parts.texts.items():
        starts = [word.start() for word in WORD.finditer(text)]
        number = max(1, round(len(starts) / 100))
        edges = [starts[turn * len(starts) // number] for turn in range(number)]
        for turn, (start, end) in enumerate(itertools.pairwise([*edges, len(text)]), 1):
            texts[f"{name}#{turn:02}"] = Text(text[start:end])
            sources.append(name)
    meta = (
        parts.meta.loc[sources].assign(source=sources, order=range(1, len(sources) + 1)).set_axis(list(texts))
    )
    return sl.Corpus(TextsByName(texts, parts.spelling, parts.history), meta.drop(columns="heading"))


def plays() -> Tables:
    corpus = sl.normalize(sl.fetch_corpus("plays-en"), "early-modern")
    yield "plays-en", sl.count(corpus)
    for short, name, kind in (
        ("false-one", "fletcher-massinger-the-false-one", "scene"),
        ("changeling", "middleton-rowley-the-changeling", "act"),
    ):
        yield f"plays-en-{short}-pieces", sl.count(in_blocks(sl.divide(corpus.subset(name), kind)))


def common_words(name: str, columns: list[str]) -> Tables:
    corpus = sl.fetch_corpus(name)
    meta = corpus.meta
    if name == "novels-hu":
        with zipfile.ZipFile(Path(os.environ["STYLO_LAB_CORPORA"], "novels-hu.zip")) as archive:
            table = pd.read_csv(archive.open("ELTeC-hun_metadata.tsv"), sep="\t", index_col="filename")
        meta = meta.assign(gender=table["author-gender"])
    yield name, sl.select(sl.count(sl.Corpus(corpus.texts, meta[[*columns, "work"]])), n_mfw=5000)


def english_words() -> str:
    """The modern words that early modern spellings are mapped to: those in three novels by two authors, by rank."""
    counts = sl.count(sl.fetch_corpus("refcor-en"), lowercase=True)
    novels = (counts.matrix > 0).sum(axis=0)
    authors = (sl.join(counts).align_to(counts.ngrams).matrix > 0).sum(axis=0)
    kept = (novels >= 3) & (authors >= 2)
    rows = zip(counts.features[kept], counts.matrix.sum(axis=0)[kept])
    return "".join(
        f"{word}\t{uses}\n" for word, uses in rows if regex.fullmatch("(?=.*[aeiouy])[a-z]+", word)
    )


_MOST_PIECES = {"federalist": 4, "irish": 8, "plays-de": 4, "speeches": 4, "manifestos": 4, "lipogram": 32}
RECIPES: dict[str, Callable[[], Tables]] = {
    **{name: partial(novels, name) for name in ("refcor-en", "refcor-fr", "refcor-de")},
    **{name: partial(fingerprints, name, most) for name, most in _MOST_PIECES.items()},
    **{name: partial(short_texts, name) for name in ("spam", "music")},
    "federalist-pos": federalist_tags,
    "plays-en": plays,
    "plays-de-forms": partial(common_words, "plays-de-forms", ["author", "title", "year", "form"]),
    "novels-hu": partial(common_words, "novels-hu", ["author", "title", "year", "gender"]),
    "dated-fr": partial(common_words, "dated-fr", ["author", "year"]),
}

if __name__ == "__main__":
    write_text(find_bundled("data") / LEXICON, english_words())
    for recipe in sys.argv[1:] or RECIPES:
        for table_name, table in RECIPES[recipe]():
            table.save(find_bundled("data") / "counts" / recipe.removesuffix("-pos") / f"{table_name}.counts")
            print(table_name, table)
