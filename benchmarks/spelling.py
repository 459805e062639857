"""Cosine Delta on the 54 single-author plays, as printed and normalized: the ARI of PAM."""

import pandas as pd

import stylo_lab as sl

from . import show


def main() -> None:
    plays = sl.fetch_corpus("plays-en")
    plays = plays.subset(~plays.meta["author"].str.contains("&"))
    corpora = {"as printed": plays, "early-modern": sl.normalize(plays, "early-modern")}
    runs = {name: sl.sweep(sl.count(corpus), n_mfw=[500, 1000, 2000]) for name, corpus in corpora.items()}
    table = pd.DataFrame({name: run.set_index("n_mfw")["ari"] for name, run in runs.items()}).T
    show("spelling", table.assign(mean=table.mean(axis=1)))
