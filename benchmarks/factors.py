"""Form taken out of German plays, and the time that PERMANOVA takes."""

from functools import partial

import pandas as pd

import stylo_lab as sl

from . import seconds, show


def main() -> None:
    plays = sl.load_counts("plays-de-forms")
    has_both = (plays.meta["form"] == "prose").groupby(plays.meta["author"]).transform("nunique") > 1
    rows = {}
    for name, counts in {"authors of both forms": plays.subset(has_both), "all": plays}.items():
        table = sl.sweep(counts, n_mfw=[300, 500, 1000], adjust_for=[None, "form"])
        time = seconds(partial(sl.factors, sl.distances(counts), ["author", "form", "year"]), repeats=5)
        rows[name] = table.groupby("adjust_for")["ari"].mean().to_dict() | {
            "texts": len(counts),
            "seconds": time,
        }
    show("factors", pd.DataFrame(rows).T)
