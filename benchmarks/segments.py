"""Handovers in texts that are spliced from held-out works."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

import stylo_lab as sl
from stylo_lab.core.independence import get_works
from stylo_lab.core.words import WORD

from . import cases, leaving_out, show

WORDS, INSERTED = 16_000, 2000
MASSINGERS_ACTS = (1, 5)


def spliced(parts: list[tuple[str, int, int]]) -> sl.Corpus:
    """From (text, first word, number of words). Line ends go, so that no heading marks a seam."""
    pieces = []
    for text, first, number in parts:
        starts = [word.start() for word, _ in zip(WORD.finditer(text), range(first + number + 1))]
        pieces.append(" ".join(text[starts[first] : starts[first + number]].split()))
    return sl.Corpus({"spliced": " ".join(pieces)})


def by_word(table: pd.DataFrame, column: str) -> np.ndarray:
    return np.repeat(table[column].to_numpy(), table["end"] - table["start"])


def alternating(result: Any, pair: sl.Corpus, random: np.random.Generator) -> dict[str, Any]:
    """Stretches of 400 to 3,000 words, from the two works in turn."""
    sizes = random.integers(400, 3001, 40)
    sizes, texts = sizes[: sizes.cumsum().searchsorted(WORDS)], list(pair.texts.values())
    parts = [(texts[n % 2], 300 + int(sizes[n % 2 : n : 2].sum()), int(size)) for n, size in enumerate(sizes)]
    table, truth = (
        result.segments(spliced(parts)),
        np.repeat(np.resize(pair.meta["author"], len(sizes)), sizes),
    )
    seams, found = sizes.cumsum()[:-1], table.iloc[1:]
    low, high = found["earliest"].to_numpy()[:, None], found["latest"].to_numpy()[:, None]
    given = by_word(table, "author")[: len(truth)]  # respelling the splice may join or part a word or two
    return {
        "right": (given == truth[: len(given)]).mean(),
        "stated": by_word(table, "probability").mean(),
        "errors": np.abs(seams[:, None] - np.append(found["start"], 0)).min(axis=1),
        "covered": ((low <= seams) & (seams <= high)).any(axis=1),
    }


def draws(corpus: sl.Corpus, candidates: int, background: int, number: int) -> Iterator[cases.Case]:
    """One work of each author is held out. Three authors are strangers, as far as there are any."""
    random = np.random.default_rng(1)
    long_enough = sl.count(corpus).lengths > 13_000
    for _ in range(number):
        authors = random.permutation(sorted(set(corpus.meta["author"])))
        held = corpus.meta[long_enough].groupby("author").sample(1, random_state=random).index
        known = cases.by_authors(corpus.subset(~corpus.meta.index.isin(held)), authors[:candidates])
        asked = cases.by_authors(corpus.subset(list(held)), authors[: candidates + 3 * bool(background)])
        yield cases.Case(
            known, asked, cases.by_authors(corpus, authors[-background:]) if background else None
        )


def scores(problems: Iterator[cases.Case]) -> dict[str, float]:
    random, splices, handovers, inserted = np.random.default_rng(1), [], [], []
    for known, asked, background in problems:
        result = sl.attribute(known, asked, background=background)
        is_candidate = asked.meta["author"].isin(known.meta["author"])
        own = list(asked.meta.index[is_candidate])
        handovers += [len(result.segments(name)) > 1 for name in own]
        splices += [alternating(result, asked.subset(list(random.permutation(own)[:2])), random) for _ in own]
        for stranger in asked.meta.index[~is_candidate]:
            host, at = asked.texts[random.choice(own)], int(random.integers(2000, 8000))
            table = result.segments(
                spliced([(host, 0, at), (asked.texts[stranger], at, INSERTED), (host, at, 4000)])
            )
            inserted.append((by_word(table, "author")[at : at + INSERTED] == "someone else").mean())
    found = pd.DataFrame(splices)
    return {
        "words to their author": found["right"].mean(),
        "stated probability": found["stated"].mean(),
        "median boundary error": np.median(np.concatenate(found["errors"])),
        "intervals that hold one": np.concatenate(found["covered"]).mean(),
        "handover in one author's work": np.mean(handovers),
        "works": len(handovers),
        "stranger's words withheld": np.mean(inserted) if inserted else np.nan,
    }


def false_one() -> pd.DataFrame:
    corpus = sl.normalize(sl.fetch_corpus("plays-en"), "early-modern")
    play, pair = corpus.subset("fletcher-massinger-the-false-one"), ["John Fletcher", "Philip Massinger"]
    scenes, rows = sl.divide(play, "scene"), {}
    accepted = np.where(scenes.meta["act"].isin(MASSINGERS_ACTS), pair[1], pair[0])
    for name, known in {"two candidates": cases.by_authors(corpus, pair), "eleven": cases.plays()}.items():
        result = sl.attribute(known, scenes)
        hands = pd.Series(by_word(result.segments(play), "author"))
        most = hands.groupby(np.repeat(range(len(scenes)), sl.count(scenes).lengths)).agg(
            lambda one: one.mode()[0]
        )
        rows[name] = {
            "each alone": (result.verdicts["nearest"] == accepted).sum(),
            "by segments": (most == accepted).sum(),
        }
    return pd.DataFrame(rows).T


def main() -> None:
    sets = {
        "two playwrights": ("en", draws(cases.plays(), 2, 0, 16)),
        "the same, with six as background": ("en", draws(cases.plays(), 2, 6, 12)),
        "eleven playwrights": ("en", draws(cases.plays(), 11, 0, 2)),
    }
    for language in ("en", "fr", "de"):
        novels = sl.fetch_corpus(f"refcor-{language}")
        novels = novels.subset(
            get_works(novels.meta).groupby(novels.meta["author"]).transform("nunique") == 3
        )
        sets[f"two novelists, {language}"] = (language, draws(novels, 2, 0, 6))
    rows = {}
    for name, (language, problems) in sets.items():
        with leaving_out(language):
            rows[name] = scores(problems)
    show("segments", pd.DataFrame(rows).T)
    with leaving_out("en"):
        show("false_one_scenes", false_one())
