"""Each job beside its baseline, in one run."""

import os
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import regex
from lxml import etree
from scipy.spatial.distance import pdist
from sklearn.feature_extraction.text import CountVectorizer

import stylo_lab as sl
from stylo_lab.workbench.widgets.pictures import PICTURES

from . import cases, growth, in_new_process, many, opening, seconds, show, slider
from .workloads import write

Row = tuple[str, str, float, float]  # the job, its unit, the baseline, ours

PLAIN_PIPELINE = """
import pathlib, regex, pandas as pd
from collections import Counter
from scipy.spatial.distance import pdist
rows = [Counter(regex.findall(r"\\p{{L}}+", p.read_text("utf-8"))) for p in sorted(pathlib.Path({folder!r}).iterdir())]
total = Counter()
for row in rows: total.update(row)
words = [word for word, _ in total.most_common(2000)]
f = pd.DataFrame([[row[word] / n for word in words] for row in rows for n in [row.total()]])
pdist((f - f.mean()) / f.std(), "cosine")
"""


def unsplit(corpus: sl.Corpus) -> sl.Corpus:
    """A new corpus splits its texts, and keeps the tokens. So making it is part of what is timed."""
    return sl.Corpus(dict(corpus.texts))


def plain_ngrams(text: str, n: int) -> Counter:
    words = regex.findall(r"\p{L}+", text)
    if n == 1:
        return Counter(words)
    return Counter(zip(*(words[shift:] for shift in range(n))))


def counting(label: str, corpus: sl.Corpus) -> Iterator[Row]:
    texts = dict(corpus.texts)

    def count_plainly(n: int) -> list[Counter]:
        return [plain_ngrams(text, n) for text in texts.values()]

    def measure_distances(n: int) -> pd.DataFrame:
        return sl.distances(sl.count(sl.Corpus(texts), n=n))

    for n, kind in ((1, "words"), (2, "2-grams"), (3, "3-grams")):
        plain = seconds(partial(count_plainly, n), 5)
        if n == 1:
            yield f"{label}: count words", "s", plain, seconds(lambda: sl.count(sl.Corpus(texts)), 5)
        yield f"{label}: {kind} to distances", "s", plain, seconds(partial(measure_distances, n), 5)


def characters(corpus: sl.Corpus) -> Iterator[Row]:
    vectorizer = CountVectorizer(analyzer="char", ngram_range=(1, 4), lowercase=False)
    ours = seconds(lambda: sl.count(corpus, "char", [1, 2, 3, 4]))
    yield (
        "count character 1- to 4-grams",
        "s",
        seconds(lambda: vectorizer.fit_transform(corpus.texts.values())),
        ours,
    )


def reading_tei(scratch: Path) -> Iterator[Row]:
    shutil.unpack_archive(Path(os.environ["STYLO_LAB_CORPORA"], "plays-en.zip"), folder := scratch / "plays")

    def plain() -> list[Counter]:
        bodies = (etree.parse(path).find(".//{*}body") for path in folder.rglob("*.xml"))
        return [Counter(regex.findall(r"\p{L}+", "".join(body.itertext()))) for body in bodies]

    yield "TEI folder to counts", "s", seconds(plain, 3), seconds(lambda: sl.count(sl.read_corpus(folder)), 3)


def sweeping(language: str) -> Iterator[Row]:
    counts, sizes = sl.load_counts(f"refcor-{language}"), sorted(set(sl.published("en")["n_mfw"]))
    grid = {"transform": ["none", "l2", "clamp2", "ternary"], "p": [0.5, 1, 2, 4], "n_mfw": sizes}
    plain = 0.0
    for transform in grid["transform"]:
        for size in sizes:
            vectors = np.ascontiguousarray(sl.vectors(counts, n_mfw=size, transform=transform))
            plain += seconds(lambda v=vectors: [pdist(v, "minkowski", p=p) for p in grid["p"]])
    yield f"sweep of 480 points, {language}", "s", plain, seconds(lambda: sl.sweep(counts, **grid), 3)


def answering_again() -> Iterator[Row]:
    papers, plays = sl.fetch_corpus("federalist"), cases.plays()
    pairs = {
        "Federalist": (
            cases.by_authors(papers, ["Hamilton", "Madison", "Jay"]),
            papers.subset("federalist_51"),
        ),
        "plays": (plays.subset(plays.meta.index[1:]), plays.subset(plays.meta.index[0])),
    }
    for name, (known, asked) in pairs.items():
        fit, result = seconds(partial(sl.attribute, known, asked)), sl.attribute(known, asked)
        yield f"{name}: another prior", "s", fit, seconds(partial(result.answer, prior=0.5), 3)
        yield f"{name}: another text", "s", fit, seconds(partial(result.answer, unsplit(asked)))
        yield f"{name}: another window", "s", fit, seconds(partial(result.rolling, asked, size=500))


def starting(folder: Path) -> Iterator[Row]:
    pipeline = f"import stylo_lab as sl; sl.distances(sl.count(sl.read_corpus({str(folder)!r})))"
    scripts = (PLAIN_PIPELINE.format(folder=str(folder)), pipeline)
    plain, ours = np.median([[in_new_process(script)[:2] for script in scripts] for _ in range(7)], axis=0)
    yield "folder to distances", "s", plain[0], ours[0]
    yield "folder to distances", "MB", plain[1], ours[1]


def sliding(scratch: Path) -> Iterator[Row]:
    if slider.BROWSER is None:
        print("No Chromium on the PATH, so the slider is not measured.", file=sys.stderr)
        return
    (plain,) = slider.key_presses(slider.BASELINE, scratch).values()
    views = slider.key_presses(slider.EXPLORER, scratch, [name for name in PICTURES if name != "concordance"])
    yield "key press to picture", "ms", plain["picture"], views["dendrogram"]["picture"]
    for name, times in views.items():
        for what, time in times.items():
            yield f"{name}: key press to {what}", "ms", views["dendrogram"]["picture"], time


def opening_pages(scratch: Path) -> Iterator[Row]:
    if slider.BROWSER is not None:
        texts = write(scratch / "irish", sl.fetch_corpus("irish").texts)
        for name, (without_spare, with_spare) in opening.measure_openings(texts, scratch).items():
            yield f"{name}: request to first picture", "s", without_spare, with_spare


def main() -> None:
    english = sl.fetch_corpus("refcor-en")
    corpora = {
        "English": english,
        "German": sl.fetch_corpus("refcor-de"),
        "Hungarian": sl.fetch_corpus("novels-hu"),
        "Greek": cases.pan("gr_articles")[0],
        "2,000 short texts": sl.Corpus(
            {f"text{n}": text for n, text in enumerate(cases.passages(english, 500, 27).texts.values())}
        ),
    }
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        rows = [row for label, corpus in corpora.items() for row in counting(label, corpus)]
        rows += [
            *characters(english),
            *reading_tei(scratch),
            *starting(write(scratch / "novels", english.texts)),
        ]
        rows += [
            *sweeping("en"),
            *sweeping("fr"),
            *answering_again(),
            *sliding(scratch),
            *opening_pages(scratch),
        ]
    table = pd.DataFrame(rows, columns=["job", "unit", "baseline", "ours"]).set_index("job")
    show("speed", table.assign(**{"baseline / ours": table["baseline"] / table["ours"]}))
    growth.main()
    many.main()
