"""Inputs of a given size for every function, cut from the English novels. Each is made when it is first asked for."""

from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import stylo_lab as sl

FOOTER = " This message is for the named reader only. If it reached you by mistake, please tell us and delete it at once."


@cache
def _novels() -> sl.Corpus:
    return sl.fetch_corpus("refcor-en")


def write(folder: Path, texts: Any, suffix: str = ".txt") -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / f"{name}{suffix}").write_text(text, "utf-8")
    return folder


class Workload:
    """Neighbouring passages are taken for separate works by one author."""

    def __init__(self, folder: Path, *, authors: int, texts: int, words: int) -> None:
        self.scratch, self.n_authors, self.n_texts, self.n_words = folder, authors, texts, words
        folder.mkdir()
        passages = list(sl.sample(_novels(), words).texts.values())
        each, share = texts // authors, len(passages) // authors
        self.strings = {
            f"a{author:03}_t{turn:03}": passages[author * share + turn * share // each]
            for author in range(authors)
            for turn in range(each)
        }
        self.names = list(self.strings)
        years = np.random.default_rng(0).integers(1800, 1900, len(self.names))
        self.meta = pd.DataFrame({"work": self.names, "year": years}, self.names)

    def fresh(self) -> sl.Corpus:
        return sl.Corpus(self.strings, self.meta)

    @cached_property
    def corpus(self) -> sl.Corpus:
        return self.fresh()

    @cached_property
    def folder(self) -> Path:
        return write(self.scratch / "texts", self.strings)

    @cached_property
    def with_footers(self) -> sl.Corpus:
        return sl.Corpus({name: text[: self.n_words // 2] + FOOTER for name, text in self.strings.items()})

    @cached_property
    def in_chapters(self) -> sl.Corpus:
        return sl.Corpus({name: text.replace("?", "?\nCHAPTER 1\n") for name, text in self.strings.items()})

    @cached_property
    def tagged_tei(self) -> sl.Corpus:
        words = " ".join(self.strings.values()).replace("<", "").replace("&", "").split()
        body = " ".join(f'<w pos="T{len(word)}">{word}</w>' for word in words[: len(words) // 15])
        return sl.read_corpus(
            write(self.scratch / "tei", {"a_tagged": f"<TEI><body><p>{body}</p></body></TEI>"}, ".xml")
        )

    @cached_property
    def counts(self) -> sl.Counts:
        return sl.count(self.corpus)

    @cached_property
    def d(self) -> pd.DataFrame:
        return sl.distances(self.counts)

    @cached_property
    def p(self) -> pd.DataFrame:
        return sl.category_test(self.d)

    @cached_property
    def known(self) -> sl.Corpus:
        return self.corpus.subset(~self.corpus.meta.index.str.endswith("t000"))

    @cached_property
    def questioned(self) -> sl.Corpus:
        return self.corpus.subset([name for name in self.names if name.endswith("t000")][:8])

    @cached_property
    def shared(self) -> sl.Corpus:
        return sl.Corpus({"shared": " ".join(self.questioned.texts.values())})

    @cached_property
    def one_suspect(self) -> tuple[sl.Corpus, ...]:
        is_suspect = self.known.meta["author"] == "a000"
        return (
            self.known.subset(is_suspect),
            self.questioned.subset("a000_t000"),
            self.known.subset(~is_suspect),
        )

    @cached_property
    def result(self) -> Any:
        return sl.attribute(self.known, self.questioned)

    def written(self, writer: Any, name: str) -> Path:
        writer(self.counts, self.scratch / name)
        return self.scratch / name
