"""Attribution problems with known answers, from the corpora. A questioned text's true author is in its metadata."""

import os
import zipfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import coo_array, csgraph

import stylo_lab as sl

PAN_SETS = ("du_essays", "du_reviews", "en_essays", "en_novels", "gr_articles", "sp_articles")


class Case(NamedTuple):
    known: sl.Corpus
    questioned: sl.Corpus
    background: sl.Corpus | None = None


def by_authors(corpus: sl.Corpus, authors: object) -> sl.Corpus:
    return corpus.subset(corpus.meta["author"].isin(authors))


def passages(corpus: sl.Corpus, words: int, number: int) -> sl.Corpus:
    return sl.sample(corpus, words, method="spaced", n_samples=number, drop_short=True)


def _turn(corpus: sl.Corpus) -> pd.Series:
    return corpus.meta.groupby("author").cumcount()


@cache
def plays() -> sl.Corpus:
    corpus = sl.fetch_corpus("plays-en")
    return sl.normalize(corpus.subset(~corpus.meta["author"].str.contains("&")), "early-modern")


def two_playwrights(with_background: bool) -> Iterator[Case]:
    """Twelve pairs, each without one play of both. Four other playwrights are strangers, and five the background."""
    corpus, random = plays(), np.random.default_rng(0)
    for _ in range(12):
        authors = random.permutation(sorted(set(corpus.meta["author"])))
        asked = _turn(corpus) == random.integers(3)
        questioned = by_authors(corpus.subset(asked), authors[:6])
        background = by_authors(corpus, authors[6:]) if with_background else None
        yield Case(by_authors(corpus.subset(~asked), authors[:2]), passages(questioned, 1000, 8), background)


def unequal_playwrights() -> Iterator[Case]:
    """One candidate has 5,000 words from one play, and the other twelve times as much from four."""
    corpus = plays()
    authors = sorted(corpus.meta["author"].value_counts().loc[lambda sizes: sizes > 4].index)
    for poor, rich in zip(authors, np.roll(authors, 1)):
        pair = by_authors(corpus, [poor, rich])
        words = pair.meta["author"].map({poor: 5000, rich: 15_000})
        is_known = _turn(pair) < pair.meta["author"].map({poor: 1, rich: 4})
        known = {
            name: " ".join(pair.texts[name].split()[: words[name]]) for name in pair.meta.index[is_known]
        }
        asked = pair.subset(_turn(pair) == 4)
        yield Case(sl.Corpus(known, pair.meta.loc[list(known), ["author"]]), passages(asked, 1000, 8))


def across_genres() -> Iterator[Case]:
    """The Irish authors' prose against their plays, and the reverse."""
    corpus = sl.fetch_corpus("irish")
    for is_known in (corpus.meta["genre"] != "drama", corpus.meta["genre"] == "drama"):
        yield Case(corpus.subset(is_known), passages(corpus.subset(~is_known), 1000, 8))


def _short_texts(corpus: sl.Corpus, sizes: tuple[int, ...], n_known: int) -> Iterator[Case]:
    """So many candidates with `n_known` texts each, and half as many strangers."""
    random = np.random.default_rng(0)
    authors = sorted(corpus.meta["author"].value_counts().loc[lambda texts: texts > n_known].index)
    for size in sizes:
        chosen = random.permutation(authors)[: size + size // 2]
        turn = corpus.meta.sample(frac=1, random_state=size).groupby("author").cumcount()[corpus.meta.index]
        asked = corpus.subset(turn.between(n_known, n_known + 3))
        yield Case(by_authors(corpus.subset(turn < n_known), chosen[:size]), by_authors(asked, chosen))


def speeches(n_known: int) -> Iterator[Case]:
    """800 words from the middle of each address."""
    return _short_texts(
        passages(sl.fetch_corpus("speeches"), 800, 1), (3, 4, 5, 6, 7, 8, 9, 10, 12, 14), n_known
    )


@cache
def pan(name: str) -> tuple[sl.Corpus, pd.DataFrame]:
    """A set's distinct texts, and its problems. Problems that share a text of their author's are one author."""
    with zipfile.ZipFile(Path(os.environ["STYLO_LAB_CORPORA"], "pan14-train.zip")) as archive:
        paths = sorted(PurePosixPath(path) for path in archive.namelist() if path.startswith(f"{name}/"))
        files = {path: archive.read(str(path)).decode("utf-8-sig") for path in paths if path.suffix == ".txt"}
    truth = dict(line.split() for line in files.pop(PurePosixPath(name, "truth.txt")).splitlines() if line)
    numbers, texts = pd.factorize(pd.Series(files.values()))
    table = pd.DataFrame({"problem": [path.parent.name for path in files], "text": numbers})
    table["known"] = [path.name.startswith("known") for path in files]
    own = table[table["known"] | (table["problem"].map(truth) == "Y")]
    links = (np.ones(len(own)), (own["text"], own.groupby("problem")["text"].transform("first")))
    authors = csgraph.connected_components(coo_array(links, (len(texts),) * 2))[1]
    names = np.array([f"t{number:03}" for number in range(len(texts))])
    labels = pd.Series([f"a{author:03}" for author in authors], names).where(
        np.isin(range(len(texts)), own["text"])
    )
    problems = (
        table[table["known"]].groupby("problem")["text"].agg(lambda rows: list(names[rows])).to_frame("known")
    )
    problems["questioned"] = table[~table["known"]].set_index("problem")["text"].map(names.__getitem__)
    problems["same"], problems["author"] = (
        problems.index.map(truth) == "Y",
        problems["known"].str[0].map(labels),
    )
    meta = pd.DataFrame({"author": labels, "work": names, "copy_of": None})
    return sl.Corpus(dict(zip(names.tolist(), texts)), meta), problems


def pan_attribution() -> Iterator[Case]:
    for name in ("gr_articles", "sp_articles"):
        yield from _short_texts(pan(name)[0], (3, 4, 5, 7, 9, 10), 3)


def pan_verification(name: str) -> Iterator[tuple[Case, pd.DataFrame]]:
    """Each third of the authors in turn are suspects, one for each problem, and the rest are the background."""
    corpus, problems = pan(name)
    third = problems["author"].map(
        {author: turn % 3 for turn, author in enumerate(problems["author"].unique())}
    )
    for _, asked in problems.groupby(third):
        files = asked["known"].map(lambda names: sorted(set(names))).explode()
        meta = pd.DataFrame({"author": files.index, "copy_of": None}, files.index + " " + files.to_numpy())
        suspects = sl.Corpus(dict(zip(meta.index, map(corpus.texts.get, files))), meta)
        others = corpus.meta["author"].notna() & ~corpus.meta["author"].isin(asked["author"])
        others &= ~corpus.meta.index.isin(asked["questioned"])
        yield Case(suspects, corpus.subset(list(asked["questioned"].unique())), corpus.subset(others)), asked
