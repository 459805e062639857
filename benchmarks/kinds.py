"""Attribution where form, genre, period, a quotation or bad OCR could pass for the author."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import pandas as pd

import stylo_lab as sl
from stylo_lab.attribution.calibration import compute_cllr

from . import crossed_cases as crossed
from . import show
from .cases import Case

_KIND_PAIRS = (
    ("novels", "early speeches"),
    ("modern speeches", "early speeches"),
    ("verse", "prose"),
    ("prose", "verse"),
    ("comedies", "tragedies"),
)


def judge_attributions(cases: Iterable[Case]) -> dict[str, float]:
    """A verdict is wrong if it names another author, or says "none of these" of a candidate's text."""
    tables = []
    for known, questioned, background in cases:
        verdicts = sl.attribute(known, questioned, background=background).verdicts
        truth = questioned.meta["author"]
        says_none = verdicts["verdict"].str.startswith("Probably none")
        columns = {
            "by a candidate": truth.isin(known.meta["author"]),
            "nearest": verdicts["nearest"] == truth,
            "names": verdicts["verdict"].str.startswith("Probably") & ~says_none,
            "says none": says_none,
            "quoted": verdicts["right in tests"],
        }
        tables.append(pd.DataFrame(columns))
    table = pd.concat(tables)
    own = table[table["by a candidate"]]
    return {
        "texts": len(table),
        "author nearest": own["nearest"].mean(),
        "quoted accuracy": own["quoted"].mean(),
        "author named": (own["names"] & own["nearest"]).mean(),
        "wrong verdicts": ((own["names"] & ~own["nearest"]) | own["says none"]).mean(),
        "innocents accused": table.loc[~table["by a candidate"], "names"].mean(),
    }


def judge_ratios(cases: Iterable[Case], accusing: float) -> dict[str, float]:
    """A text counts as given to the suspect from the ratio `accusing` on."""
    log_ratios = []
    same = []
    for known, questioned, background in cases:
        log_ratios += list(sl.likelihood_ratio(known, questioned, background).log10_lr.iloc[:, 0])
        same += list(questioned.meta["author"] == known.meta["author"].iloc[0])
    values = np.array(log_ratios)
    is_same = np.array(same)
    return {
        "texts": len(values),
        "author named": (values[is_same] >= np.log10(accusing)).mean(),
        "wrong verdicts": (values[is_same] <= -np.log10(accusing)).mean(),
        "innocents accused": (values[~is_same] >= np.log10(accusing)).mean(),
        "Cllr": compute_cllr(values, is_same, 1 / np.where(is_same, is_same.sum(), (~is_same).sum())),
    }


def _cross(with_background: bool, *, bare: bool) -> Iterator[Case]:
    for case in (*crossed.across_forms(with_background), *crossed.across_genres(with_background)):
        yield crossed.strip_kinds(case) if bare else case


def _mix_kinds(with_background: bool) -> Iterator[Case]:
    for own, other in _KIND_PAIRS:
        yield from crossed.two_kinds(own, other, with_background)


def _mismatch() -> Iterator[Case]:
    for own, other in (*_KIND_PAIRS, ("novels", "French novels")):
        yield from crossed.one_suspect(own, other)


ROWS = {
    "crossed, with a background": partial(judge_attributions, _cross(True, bare=False)),
    "crossed, with a background, as bare text": partial(judge_attributions, _cross(True, bare=True)),
    "crossed": partial(judge_attributions, _cross(False, bare=False)),
    "crossed, as bare text": partial(judge_attributions, _cross(False, bare=True)),
    "two kinds": partial(judge_attributions, _mix_kinds(False)),
    "two kinds, a background like the other": partial(judge_attributions, _mix_kinds(True)),
    "new subjects": partial(judge_attributions, crossed.new_subjects()),
    "a stranger quotes a candidate": partial(judge_attributions, crossed.with_quotations()),
    "OCR noise": partial(judge_attributions, crossed.with_ocr_noise()),
    "one suspect, another genre, ratio 10": partial(judge_ratios, _mismatch(), 10),
    "one suspect, shorter background, ratio 2": partial(judge_ratios, crossed.shorter_background(), 2),
    "one suspect, a century of plays, ratio 10": partial(judge_ratios, crossed.over_a_century("plays"), 10),
    "one suspect, two centuries of speeches, ratio 10": partial(
        judge_ratios, crossed.over_a_century("speeches"), 10
    ),
}


def main() -> None:
    show("kinds", pd.DataFrame({name: judge() for name, judge in ROWS.items()}).T)
