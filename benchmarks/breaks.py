"""Seams between two novelists, and false breaks in one novel."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

import stylo_lab as sl
from stylo_lab.attribution.representation.tokens import locate_word_starts

from . import show

CORPORA = ("refcor-en", "refcor-fr", "refcor-de", "novels-hu")
WORDS = 40_000
CASES = 60


class Novels:
    def __init__(self, name: str) -> None:
        self.corpus = sl.fetch_corpus(name)
        self.starts = {name: locate_word_starts(text) for name, text in self.corpus.texts.records.items()}
        meta = self.corpus.meta[self.corpus.meta["copy_of"].isna()]
        self.authors = meta["author"][[len(self.starts[name]) > WORDS for name in meta.index]]
        self.random = np.random.default_rng(24)

    def cut(self, name: str, words: int) -> str:
        first = self.random.integers(len(self.starts[name]) - words)
        return self.corpus.texts[name][self.starts[name][first] : self.starts[name][first + words]]

    def splice(self, kind: str, words: int = WORDS) -> Iterator[tuple[sl.Corpus, int, str, str]]:
        """Yield texts with a seam in their middle half, the seam, and the authors of both sides."""
        for _ in range(CASES):
            first, second = self.random.choice(self.authors.index, 2, replace=False)
            while (self.authors[first] == self.authors[second]) != (kind == "one novelist"):
                first, second = self.random.choice(self.authors.index, 2, replace=False)
            seam = int(self.random.integers(words // 4, 3 * words // 4))
            text = (
                self.cut(first, words)
                if kind == "one novel"
                else self.cut(first, seam) + self.cut(second, words - seam)
            )
            yield sl.Corpus({"text": text}), seam, self.authors[first], self.authors[second]

    def insert(self, words: int) -> Iterator[tuple[sl.Corpus, int, int]]:
        """Yield texts with another novelist's words in their middle, and where those start and end."""
        for _ in range(CASES):
            host = self.random.choice(self.authors.index)
            guest = self.random.choice(self.authors.index[self.authors != self.authors[host]])
            middle = (WORDS - words) // 2
            start, cut, end = self.starts[host][[0, middle, 2 * middle]]
            text = self.corpus.texts[host]
            yield (
                sl.Corpus({"text": text[start:cut] + self.cut(guest, words) + text[cut:end]}),
                middle,
                middle + words,
            )


def _has_both_edges(text: sl.Corpus, *edges: int) -> bool:
    positions = sl.breaks(text)["position"]
    return all(((positions - edge).abs() <= 1000).any() for edge in edges)


def measure_finding(novels: Novels) -> dict[str, float]:
    def find(kind: str, words: int = WORDS) -> list[pd.Series]:
        return [(sl.breaks(text)["position"] - seam).abs() for text, seam, *_ in novels.splice(kind, words)]

    two = find("two novelists")
    return {
        "seams found": np.mean([(misses <= 1000).any() for misses in two]),
        "further breaks": np.mean([(misses > 1000).any() for misses in two]),
        "seams found in 12,000": np.mean(
            [(misses <= 1000).any() for misses in find("two novelists", 12_000)]
        ),
        "insertions found": np.mean([_has_both_edges(*case) for case in novels.insert(5000)]),
        "one novelist": np.mean([(misses <= 1000).any() for misses in find("one novelist")]),
        "one novel": np.mean([len(misses) > 0 for misses in find("one novel")]),
        "one novel, 12,000": np.mean([len(misses) > 0 for misses in find("one novel", 12_000)]),
        "whole novel": np.mean(
            [len(sl.breaks(novels.corpus.subset(name))) > 0 for name in novels.authors.index]
        ),
    }


def measure_ratios(novels: Novels, kind: str) -> dict[str, float]:
    """In one novel the best cut is taken whether or not it is significant, to show what choosing it does."""
    ratios = []
    for text, _, *authors in list(novels.splice(kind))[:20]:
        table = sl.breaks(text)
        p = 0.05 if len(table) or kind != "one novel" else 0.999
        background = novels.corpus.subset(~novels.corpus.meta["author"].isin(authors))
        ratios += sl.breaks(text, background, alpha=p).nsmallest(1, "p")["log10 LR"].tolist()
    logs = np.array(ratios)
    return {"breaks": len(logs), "10 for one author": np.mean(logs >= 1), "10 against": np.mean(logs <= -1)}


def main() -> None:
    show("breaks", pd.DataFrame({name: measure_finding(Novels(name)) for name in CORPORA}).T)
    novels = Novels("refcor-en")
    kinds = ("two novelists", "one novelist", "one novel")
    show("breaks_ratios", pd.DataFrame({kind: measure_ratios(novels, kind) for kind in kinds}).T)
