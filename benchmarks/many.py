"""100,000 texts of 500 words, from a folder to their neighbours."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import stylo_lab as sl

from . import in_new_process, show

TEXTS, WORDS = 100_000, 500
PIPELINE = """
import stylo_lab as sl, time
marks = [time.perf_counter()]
corpus = sl.read_corpus({folder!r}); marks.append(time.perf_counter())
counts = sl.count(corpus); marks.append(time.perf_counter())
near = sl.neighbours(counts); marks.append(time.perf_counter())
print(*(later - earlier for earlier, later in zip(marks, marks[1:])))
"""


def write_texts(folder: Path, number: int) -> None:
    """The novels are too few, so each text is drawn at random from 2,000 running words of one."""
    novels, random = sl.fetch_corpus("refcor-en"), np.random.default_rng(0)
    for turn, (name, text) in enumerate(novels.texts.items()):
        words = np.array(text.split(), dtype=object)
        for own in range(turn, number, len(novels)):
            drawn = words[random.integers(len(words) - 2000) + random.permutation(2000)[:WORDS]]
            (folder / f"{name.partition('_')[0]}_article{own:06}.txt").write_text(" ".join(drawn), "utf-8")


def main() -> None:
    rows = {}
    for number in (TEXTS // 10, TEXTS):
        with tempfile.TemporaryDirectory() as folder:
            write_texts(Path(folder), number)
            total, peak, stages = in_new_process(PIPELINE.format(folder=folder))
        rows[f"{number:,} texts"] = [*stages, total, peak]
    show(
        "many", pd.DataFrame(rows, ["read, s", "count, s", "neighbours, s", "whole process, s", "peak MB"]).T
    )
