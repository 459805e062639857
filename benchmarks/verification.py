"""One suspect at a time, on the training problems of PAN 2014."""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import stylo_lab as sl
from stylo_lab.attribution.validation import compute_cllr

from . import cases, leaving_out, show


def ratios(name: str) -> dict[str, float]:
    found, same = [], []
    for case, problems in cases.pan_verification(name):
        table = sl.likelihood_ratio(*case, as_typed=name != "en_novels").log10_lr
        found += [table.loc[text, problem] for problem, text in problems["questioned"].items()]
        same += list(problems["same"])
    weights = 1 / np.where(same, sum(same), len(same) - sum(same))
    return {"AUC": roc_auc_score(same, found), "Cllr": compute_cllr(np.array(found), np.array(same), weights)}


def impostors(name: str) -> dict[str, float]:
    """Every author of the set is a candidate, and so an impostor for the others."""
    corpus, problems = cases.pan(name)
    asked = corpus.subset(list(problems["questioned"].unique()))
    known = corpus.subset(corpus.meta["author"].notna() & ~corpus.meta.index.isin(asked.meta.index))
    problems = problems[problems["author"].isin(known.meta["author"])]
    table = sl.verify(known, asked, sorted(set(problems["author"]))).set_index("candidate", append=True)
    answers, same = (
        table.loc[list(zip(problems["questioned"], problems["author"]))],
        problems["same"].to_numpy(),
    )
    return {
        "AUC": roc_auc_score(same, answers["score"]),
        "authors denied": (answers["verdict"][same] == "no").mean(),
        "authors accepted": (answers["verdict"][same] == "yes").mean(),
        "strangers accepted": (answers["verdict"][~same] == "yes").mean(),
    }


def main() -> None:
    for label, run in {"ratios": ratios, "verify": impostors}.items():
        columns = {}
        for name in cases.PAN_SETS:
            with leaving_out(name[:2]):
                columns[name] = run(name)
        table = pd.DataFrame(columns)
        show(f"verification, {label}", table.assign(mean=table.mean(axis=1)))
