"""Attribution with few candidates, little text, or a change of genre."""

from collections.abc import Iterable
from functools import partial

import pandas as pd

import stylo_lab as sl

from . import cases, show

SETS = {
    "two playwrights": (partial(cases.two_playwrights, False), False),
    "two playwrights, background": (partial(cases.two_playwrights, True), False),
    "one short work against twelve times the text": (cases.unequal_playwrights, False),
    "across genres": (cases.across_genres, False),
    "speeches, two each": (partial(cases.speeches, 2), False),
    "speeches, four each": (partial(cases.speeches, 4), False),
    "PAN 2014": (cases.pan_attribution, False),
    "PAN 2014, as typed": (cases.pan_attribution, True),
}


def scores(problems: Iterable[cases.Case], as_typed: bool) -> dict[str, float]:
    tables = []
    for known, questioned, background in problems:
        result, truth = (
            sl.attribute(known, questioned, background=background, as_typed=as_typed),
            questioned.meta["author"],
        )
        facts = {
            "right": result.scores.idxmax(axis=1) == truth,
            "candidate": truth.isin(known.meta["author"]),
        }
        tables.append(result.verdicts.reindex(columns=["probability", "right in tests"]).assign(**facts))
    table = pd.concat(tables).assign(sure=lambda rows: rows["probability"] >= 0.9)
    own, strangers = table[table["candidate"]], table[~table["candidate"]]
    return {
        "accuracy": own["right"].mean(),
        "quoted": own["right in tests"].mean(),
        "named": (own["sure"] & own["right"]).mean(),
        "misnamed": (own["sure"] & ~own["right"]).mean(),
        "strangers accused": strangers["sure"].mean(),
    }


def main() -> None:
    show("small_cases", pd.DataFrame({name: scores(make(), typed) for name, (make, typed) in SETS.items()}).T)
