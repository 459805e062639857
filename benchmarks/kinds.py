"""Attribution where form, genre, period, a quotation or bad OCR could pass for the author."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

import numpy as np
import pandas as pd

import stylo_lab as sl
from stylo_lab.attribution.validation import compute_cllr

from . import crossed_cases as crossed
from . import leaving_out, show
from .cases import Case
from .small_cases import judge

_KIND_PAIRS = (
    ("novels", "early speeches", "en"),
    ("modern speeches", "early speeches", "en"),
    ("verse", "prose", "de"),
    ("prose", "verse", "de"),
    ("comedies", "tragedies", "de"),
)


def _in_language(language: str, cases: Iterable[Case]) -> Iterator[Case]:
    """Each case is answered while the model without its language is in force."""
    with leaving_out(language):
        yield from cases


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
        "named": (values[is_same] >= np.log10(accusing)).mean(),
        "wrong verdicts": (values[is_same] <= -np.log10(accusing)).mean(),
        "strangers named": (values[~is_same] >= np.log10(accusing)).mean(),
        "Cllr": compute_cllr(values, is_same, 1 / np.where(is_same, is_same.sum(), (~is_same).sum())),
    }


def _cross(with_background: bool) -> Iterator[Case]:
    return _in_language(
        "de", chain(crossed.across_forms(with_background), crossed.across_genres(with_background))
    )


def _mix_kinds(with_background: bool) -> Iterator[Case]:
    for own, other, language in _KIND_PAIRS:
        yield from _in_language(language, crossed.two_kinds(own, other, with_background))


def _mismatch() -> Iterator[Case]:
    for own, other, language in _KIND_PAIRS:
        yield from _in_language(language, crossed.one_suspect(own, other))


ROWS = {
    "crossed, with a background": partial(judge, _cross(True)),
    "crossed": partial(judge, _cross(False)),
    "two kinds": partial(judge, _mix_kinds(False)),
    "two kinds, a background like the other": partial(judge, _mix_kinds(True)),
    "new subjects": partial(
        judge,
        chain(
            _in_language("en", crossed.new_subjects("refcor-en")),
            _in_language("de", crossed.new_subjects("refcor-fr", "refcor-de", "plays-de-forms")),
        ),
    ),
    "a stranger quotes a candidate": partial(judge, _in_language("en", crossed.with_quotations())),
    "OCR noise": partial(judge, _in_language("en", crossed.with_ocr_noise())),
    "one suspect, another genre, ratio 10": partial(judge_ratios, _mismatch(), 10),
    "one suspect, shorter background, ratio 2": partial(
        judge_ratios, _in_language("en", crossed.shorter_background()), 2
    ),
    "one suspect, a century of plays, ratio 10": partial(
        judge_ratios, _in_language("de", crossed.over_a_century("plays")), 10
    ),
    "one suspect, two centuries of speeches, ratio 10": partial(
        judge_ratios, _in_language("en", crossed.over_a_century("speeches")), 10
    ),
}


def main() -> None:
    show("kinds", pd.DataFrame({name: measure() for name, measure in ROWS.items()}).T)
