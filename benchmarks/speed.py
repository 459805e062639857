"""Each job beside its baseline, in one run."""

import shutil
import statistics
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import regex
from scipy.spatial.distance import pdist
from sklearn.feature_extraction.text import CountVectorizer

import stylo_lab as sl

from . import in_new_process, seconds, show, slider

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
MANY_TEXTS = """
import stylo_lab as sl, time
marks = [time.perf_counter()]
counts = sl.count(sl.read_corpus({folder!r})); marks.append(time.perf_counter())
d = sl.distances(counts); marks.append(time.perf_counter())
sl.plot.save(sl.plot.dendrogram(d), {folder!r} + ".png"); marks.append(time.perf_counter())
print(*(later - earlier for earlier, later in zip(marks, marks[1:])))
"""


def write(folder: Path, texts: Iterator[tuple[str, str]]) -> str:
    folder.mkdir()
    for name, text in texts:
        (folder / f"{name}.txt").write_text(text, "utf-8")
    return str(folder)


def unsplit(corpus: sl.Corpus) -> sl.Corpus:
    """A new corpus splits its texts, and keeps the tokens. So making it is part of what is timed."""
    return sl.Corpus(dict(corpus.texts))


def plain_ngrams(text: str, n: int) -> Counter:
    words = regex.findall(r"\p{L}+", text)
    return Counter(zip(*(words[shift:] for shift in range(n))))


def counting(corpus: sl.Corpus) -> Iterator[Row]:
    texts = list(corpus.texts.values())
    plain = seconds(lambda: [Counter(regex.findall(r"\p{L}+", text)) for text in texts], 3)
    yield "count words", "s", plain, seconds(lambda: sl.count(unsplit(corpus)), 3)
    for n in (2, 3):
        plain = seconds(lambda n=n: [plain_ngrams(text, n) for text in texts])
        ours = seconds(partial(lambda n: sl.distances(sl.count(unsplit(corpus), n=n)), n))
        yield f"word {n}-grams to distances", "s", plain, ours
    vectorizer = CountVectorizer(analyzer="char", ngram_range=(1, 4), lowercase=False)
    ours = seconds(lambda: sl.count(corpus, "char", [1, 2, 3, 4]))
    yield "count character 1- to 4-grams", "s", seconds(lambda: vectorizer.fit_transform(texts)), ours


def sweeping() -> Iterator[Row]:
    counts, sizes = sl.load_counts("refcor-en"), sorted(set(sl.published("en")["n_mfw"]))
    grid = {"transform": ["none", "l2", "clamp2", "ternary"], "p": [0.5, 1, 2, 4], "n_mfw": sizes}
    plain = 0.0
    for transform in grid["transform"]:
        for size in sizes:
            vectors = np.ascontiguousarray(sl.vectors(counts, n_mfw=size, transform=transform))
            plain += seconds(lambda v=vectors: [pdist(v, "minkowski", p=p) for p in grid["p"]])
    yield "sweep of 480 points", "s", plain, seconds(lambda: sl.sweep(counts, **grid), 3)


def starting(folder: str) -> Iterator[Row]:
    def best(code: str) -> tuple:
        return min(in_new_process(code) for _ in range(3))

    plain = best(PLAIN_PIPELINE.format(folder=folder))
    ours = best(f"import stylo_lab as sl; sl.distances(sl.count(sl.read_corpus({folder!r})))")
    yield "folder to distances", "s", plain[0], ours[0]
    yield "folder to distances", "MB", plain[1], ours[1]


def streaming(corpus: sl.Corpus, folder: str, scratch: Path) -> Iterator[Row]:
    larger = write(
        scratch / "tenfold", ((f"{name}{n}", text) for n in range(10) for name, text in corpus.texts.items())
    )
    once, tenfold = (
        in_new_process(f"import stylo_lab as sl; sl.count(sl.read_corpus({f!r}))") for f in (folder, larger)
    )
    shutil.rmtree(larger)
    yield "ten times the novels, against once", "s", once[0], tenfold[0]
    yield "ten times the novels, against once", "MB", once[1], tenfold[1]


def many_texts(corpus: sl.Corpus, scratch: Path) -> Iterator[Row]:
    runs = []
    for n in (1000, 10_000):
        samples = sl.sample(corpus, 5000, method="spaced", n_samples=-(-n // len(corpus)))
        runs.append(
            in_new_process(
                MANY_TEXTS.format(folder=write(scratch / str(n), iter(list(samples.texts.items())[:n])))
            )
        )
    small, large = runs
    for stage, one, other in zip(
        ("reading and counting", "Cosine Delta", "Ward and picture"), small[2], large[2]
    ):
        yield f"10,000 texts against 1,000: {stage}", "s", one, other
    yield "10,000 texts against 1,000: whole process", "s", small[0], large[0]
    yield "10,000 texts against 1,000: whole process", "MB", small[1], large[1]


def sliding(scratch: Path) -> Iterator[Row]:
    if slider.BROWSER is None:
        print("No Chromium on the PATH, so the slider is not measured.", file=sys.stderr)
        return
    times = [
        statistics.median(slider.key_presses(code, scratch)) for code in (slider.BASELINE, slider.EXPLORER)
    ]
    yield "key press to picture", "ms", times[0], times[1]


def main() -> None:
    corpus = sl.fetch_corpus("refcor-en")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        folder = write(scratch / "novels", iter(corpus.texts.items()))
        rows = [*counting(corpus), *starting(folder), *sweeping(), *sliding(scratch)]
        rows += [*streaming(corpus, folder, scratch), *many_texts(corpus, scratch)]
    table = pd.DataFrame(rows, columns=["job", "unit", "baseline", "ours"]).set_index("job")
    show("speed", table.assign(ratio=table["ours"] / table["baseline"]))
