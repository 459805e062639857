"""Adaptive Delta against Cosine Delta: the mean ARI of PAM over 500, 1,000, 2,000 and 5,000 words."""

import pandas as pd

import stylo_lab as sl

from . import LANGUAGES, show


def main() -> None:
    scores = {
        (length or "whole", language): sl.sweep(
            sl.load_counts(f"refcor-{language}{length and '-'}{length}"),
            ["cosine", "adaptive"],
            n_mfw=[500, 1000, 2000, 5000],
        )
        .groupby("measure", sort=False)["ari"]
        .mean()
        for length in ("", "19k", "5k", "2k")
        for language in LANGUAGES
    }
    show("adaptive", pd.DataFrame(scores).T.unstack(sort=False))
