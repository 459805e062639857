"""Attribution with few candidates, little text, or a change of genre."""

from collections.abc import Iterable
from functools import partial

import pandas as pd

import stylo_lab as sl

from . import cases, leaving_out, show

# Each with its language, and whether it is read as typed.
SETS = {
    "two playwrights": (partial(cases.two_playwrights, False), "en", False),
    "two playwrights, background": (partial(cases.two_playwrights, True), "en", False),
    "one short work against twelve times the text": (cases.unequal_playwrights, "en", False),
    "across genres": (cases.across_genres, "en", False),
    "speeches, two each": (partial(cases.speeches, 2), "en", False),
    "speeches, four each": (partial(cases.speeches, 4), "en", False),
    "Greek and Spanish articles": (cases.pan_attribution, "el", False),
    "the same, as typed": (cases.pan_attribution, "el", True),
}


def judge(problems: Iterable[cases.Case], as_typed: bool = False) -> dict[str, float]:
    """A verdict is wrong if it names another author, or says "none of these" of a candidate's text."""
    tables = []
    for known, questioned, background in problems:
        verdicts = sl.attribute(known, questioned, background=background, as_typed=as_typed).verdicts
        truth = questioned.meta["author"]
        tables.append(
            verdicts.assign(right=verdicts["nearest"] == truth, own=truth.isin(known.meta["author"]))
        )
    table = pd.concat(tables).assign(named=lambda rows: rows["finding"] == "named")
    own = table[table["own"]]
    is_sure = own["among candidates"] >= 0.9
    return {
        "texts": len(table),
        "nearest": own["right"].mean(),
        "sure among candidates": is_sure.mean(),
        "wrong among those": 1 - own["right"][is_sure].mean(),
        "named": (own["named"] & own["right"]).mean(),
        "wrong verdicts": ((own["named"] & ~own["right"]) | (own["finding"] == "none of these")).mean(),
        "strangers named": table["named"][~table["own"]].mean(),
    }


def main() -> None:
    rows = {}
    for name, (make, language, as_typed) in SETS.items():
        with leaving_out(language):
            rows[name] = judge(make(), as_typed)
    show("small_cases", pd.DataFrame(rows).T)
