"""Attribution on refcor. Each of three folds holds out one novel of every author."""

import numpy as np
import pandas as pd

import stylo_lab as sl

from . import LANGUAGES, OUT, in_new_process, leaving_out, show

LENGTHS = (500, 1000, 2000)
_TIMED = {
    "fit 50 novels, and answer 250 passages": """
import stylo_lab as sl
from benchmarks import attribution, seconds
known, _, asked = attribution.split("en", 0)
asked = asked.subset(asked.meta.index.str.endswith("@2000"))
print(seconds(lambda: sl.attribute(known, asked).verdicts))
""",
    "a likelihood ratio among 300 texts": """
import pathlib, tempfile, stylo_lab as sl
from benchmarks import seconds, workloads
with tempfile.TemporaryDirectory() as folder:
    case = workloads.Workload(pathlib.Path(folder, "usual"), authors=25, texts=300, words=1000).one_suspect
print(seconds(lambda: sl.likelihood_ratio(*case).verdicts))
""",
}


def split(language: str, fold: int) -> tuple[sl.Corpus, sl.Corpus, sl.Corpus]:
    """The known novels, the same without a third of the authors, and ten passages of each length."""
    corpus = sl.fetch_corpus(f"refcor-{language}")
    corpus = corpus.subset(corpus.meta.groupby("author")["author"].transform("size") == 3)
    held_out = corpus.meta.groupby("author").cumcount() == fold
    stays = corpus.meta.groupby("author").ngroup() % 3 != fold
    samples = {
        length: sl.sample(corpus.subset(held_out), length, method="spaced", n_samples=10)
        for length in LENGTHS
    }
    questions = {
        f"{name}@{length}": text for length, sample in samples.items() for name, text in sample.texts.items()
    }
    return corpus.subset(~held_out), corpus.subset(~held_out & stays), sl.Corpus(questions)


def answers(known: sl.Corpus, questions: sl.Corpus) -> pd.DataFrame:
    result, truth = sl.attribute(known, questions), questions.meta["author"]
    return pd.DataFrame(
        {
            "length": truth.index.str.split("@").str[-1].astype(int),
            "candidate": truth.isin(known.meta["author"]),
            "right": result.verdicts["nearest"] == truth,
            "probability": result.verdicts["probability"],
            "among candidates": result.verdicts["among candidates"],
        }
    )


def reliability(table: pd.DataFrame) -> pd.DataFrame:
    """The nearest candidate's probability among the candidates, in ten bins of equal width."""
    bins = table.groupby(np.minimum(table["among candidates"] * 10, 9).astype(int))
    columns = {"probability": bins["among candidates"].mean(), "share right": bins["right"].mean()}
    return pd.DataFrame(columns | {"answers": bins.size()})


def calibration_error(table: pd.DataFrame) -> float:
    bins = reliability(table)
    return np.average((bins["probability"] - bins["share right"]).abs(), weights=bins["answers"])


def open_set(table: pd.DataFrame) -> pd.Series:
    sure = table["probability"] >= 0.9
    given = {"strangers given to a candidate": sure[~table["candidate"]].mean()}
    return pd.Series(
        given | {"others given to their author": (sure & table["right"])[table["candidate"]].mean()}
    )


def measure_costs() -> pd.DataFrame:
    """Time both jobs in a new process. The median of three runs counts."""
    rows = {}
    for job, code in _TIMED.items():
        runs = [in_new_process(code) for _ in range(3)]
        rows[job] = np.median([(elapsed, peak) for _, peak, (elapsed,) in runs], axis=0)
    return pd.DataFrame(rows, ["seconds", "peak MB"]).T


def main() -> None:
    runs: dict[str, dict] = {name: {} for name in ("ridge", "open")}
    for language in LANGUAGES:
        for fold in range(3):
            known, fewer, questions = split(language, fold)
            with leaving_out(language):
                runs["ridge"][language, fold] = answers(known, questions)
                if fold == LANGUAGES.index(language):
                    runs["open"][language, fold] = answers(fewer, questions).query("length == 2000")
    tables = {name: pd.concat(run, names=["language", "fold", "row"]) for name, run in runs.items()}
    accuracy = tables["ridge"].groupby(["length", "language"])["right"].mean().unstack()
    show("attribution_accuracy", accuracy[list(LANGUAGES)].assign(mean=accuracy.mean(axis=1)))
    errors = tables["ridge"].groupby(["length", "language"]).apply(calibration_error).unstack()
    errors["all"] = tables["ridge"].groupby("length").apply(calibration_error)
    errors.loc["all"] = {
        **tables["ridge"].groupby("language").apply(calibration_error),
        "all": calibration_error(tables["ridge"]),
    }
    show("calibration_error", errors)
    sl.plot.save(sl.plot.reliability(reliability(tables["ridge"])), OUT / "reliability")
    opened = tables["open"].groupby("language").apply(open_set).T
    show("open_set", opened.assign(mean=opened.mean(axis=1)))
    show("attribution_cost", measure_costs())
