"""Where does the style of one text change? This needs no known text by anyone."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..attribution.explanation.verdicts import format_times, grade_ratio
from ..attribution.inputs import make_comparable
from ..attribution.questions.course import Course, make_course
from ..attribution.questions.likelihood import likelihood_ratio
from ..core.authors import keep_single_authors
from ..core.checks import check_share
from ..core.counts import Counts, Texts, override_meta
from ..core.independence import get_works
from ..core.ordering import sort_in_reading_order
from ..core.recording import describe, recorded
from ..core.wording import pluralize, quote_names
from .blocks import LEAST_BLOCK, LEAST_BLOCKS, MOST_BLOCKS, N_REGISTERS, Blocks, Slices
from .cuts import Cuts, score_cuts

_NEAR_DIVISION = 250  # words; a break so near to a division's start is put there
_GAP = 0.1  # of each side, next to the cut
_N_WORDS = 5
_QUOTED_WORDS = 8
_LEAST_ALPHA = 0.001
_CAUTION = (
    "A break is not yet a second hand: a new narrator, subject or edition, or a long pause, can make one too."
)


class _Break(NamedTuple):
    position: int
    p: float
    more: str
    less: str


def _take_as_one_work(text: Texts) -> Texts:
    """Texts whose names are numbered are in an order, whether or not they were read as pieces."""
    meta = text.meta
    if get_works(meta).nunique() == 1:
        return text
    up_to_number = meta.index.str.extract(r"^(\D*)(\d+)").set_axis(["stem", "number"], axis=1)
    are_numbered = up_to_number.notna().all(axis=None) and up_to_number["stem"].nunique() == 1
    if not are_numbered or (meta["author"].nunique() > 1):
        raise ValueError(
            f"These are several works: {quote_names(get_works(meta).unique(), 3)}. Take one. If they are the chapters "
            "of one, name them as in war_ch01 and war_ch02, or give them one work in the metadata."
        )
    return override_meta(text, meta.assign(work="the whole"))


def _search(blocks: Blocks, cuts: Cuts, alpha: float, random: np.random.Generator) -> Iterator[_Break]:
    """Yield a stretch's break, and then those of its sides. A stretch gets the share of `alpha` that it has of the text."""
    slices = blocks.slices
    stretch = blocks.stretch
    p = cuts.p * slices.edges[-1] / slices.measure_length(stretch)
    if p > alpha:
        return
    first_after, rises = blocks.locate(cuts.best)
    by_rise = [
        f"“{feature}”" for feature in slices.features[blocks.columns[np.argsort(-rises, kind="stable")]]
    ]
    yield _Break(
        int(slices.edges[first_after]), p, " ".join(by_rise[:_N_WORDS]), " ".join(by_rise[::-1][:_N_WORDS])
    )
    for side in (range(stretch.start, first_after), range(first_after, stretch.stop)):
        side_blocks = Blocks(slices, side)
        if len(side_blocks) >= LEAST_BLOCKS:
            yield from _search(side_blocks, score_cuts(side_blocks.vectorize(), random), alpha, random)


def _place(position: int, course: Course) -> dict[str, Any]:
    """Give the position and the smallest division that holds it."""
    nearest = min(
        (mark.position for mark in course.marks), key=lambda start: abs(start - position), default=0
    )
    if nearest and abs(nearest - position) <= _NEAR_DIVISION:
        position = nearest
    opened = sorted(
        (mark.position, mark.level, mark.name) for mark in course.marks if mark.position <= position
    )
    return {"position": position, "division": opened[-1][-1] if opened else ""}


def _weigh_sides(course: Course, edges: tuple[int, ...], author: str, background: Texts) -> dict[str, Any]:
    """Ask whether one person wrote both sides. The words next to the cut, which chose it, are left out."""
    start, cut, end = edges
    starts = np.array([start, cut + int(_GAP * (end - cut))])
    ends = np.array([cut - int(_GAP * (cut - start)), end])
    sides = course.cut(starts, ends)
    sides = override_meta(
        sides, sides.meta.assign(author=[author, None], work=["before", "after"], copy_of=None)
    )
    before, after = (sides.subset(name) for name in sides.meta.index)
    log_ratio = likelihood_ratio(before, after, background).log10_lr.iat[0, 0]
    return {"log10 LR": log_ratio, "verdict": _word_ratio(log_ratio)}


def _word_ratio(log_ratio: float) -> str:
    grade = grade_ratio(log_ratio)
    if not grade:
        return "No support for one author or for two."
    favoured, other = ("one author", "two") if log_ratio > 0 else ("two authors", "one")
    likelier = f"two such sides are {format_times(log_ratio)} likelier from {favoured}"
    return f"{grade.capitalize()} support for {favoured} rather than {other}: {likelier}."


def _summarize(table: pd.DataFrame) -> str:
    if table.empty:
        return (
            "No break is found. That does not show one hand: a short insertion, hands that alternate, or a close "
            "imitation would go unnoticed."
        )
    places = []
    for row in table.to_dict("records"):
        division = f" in {row['division']}" if row["division"] else ""
        opening = f", at “{row['words']}…”" if "words" in row else ""
        places.append(f"after {row['position']:,} words{division}{opening}")
    verdict = f" {table['verdict'].iloc[0]}" if len(table) == 1 and "verdict" in table else ""
    return f"The style breaks {'; and '.join(places)}. {_CAUTION}{verdict}"


@recorded
def breaks(
    text: Texts,
    background: Texts | None = None,
    *,
    alpha: float = 0.05,
    seed: int = 0,
    meta: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Find where the style of one text changes more sharply than by drift.

    A break is not yet a second hand: two novels by one author often break too. docs/chronology.md has the method.

    Parameters
    ----------
    text : Corpus or Counts
        One work of 6,000 words or more, whole or in pieces; or the counts of its consecutive pieces.
    background : Corpus or Counts, optional
        Texts of the same kind by other people, best with two works each. They give each break a likelihood ratio.
    alpha : float
        How often a text without a break may get one by chance.
    seed : int
        Sets the random draws, so that a run can be repeated.
    meta : DataFrame, optional
        Metadata to use in place of the text's own.

    Returns
    -------
    DataFrame
        A row for each break: its `position` in words, the `division` that holds it, its first `words`, `p`, and the
        words that are used `more` and `less` after it. With a background, `log10 LR` is above 0 where the evidence
        is for one author. `attrs["summary"]` says it in words, and `sl.plot.breaks` draws it.

    References
    ----------
    Binary segmentation, after Scott and Knott (1974); the wild bootstrap, after Wu (1986).

    Examples
    --------
    >>> texts = sl.example_corpus().texts
    >>> len(sl.breaks(sl.Corpus({"both": texts["eliot_adam"] + " " + texts["dickens_bleak"]})))
    1
    """
    if check_share("alpha", alpha) < _LEAST_ALPHA:
        raise ValueError(f"The test cannot show a p below {_LEAST_ALPHA:g}, so alpha must be at least that.")
    comparable, background = make_comparable(text, background)
    # Beside a table, running text is counted only when it has been cut.
    text = comparable if isinstance(comparable, type(text)) else text
    text = _take_as_one_work(override_meta(text, meta))
    course = make_course(text.subset(text.meta.index[sort_in_reading_order(text.meta)]))
    slices = Slices(course)
    blocks = Blocks(slices, range(len(slices.edges) - 1))
    if len(blocks) < LEAST_BLOCKS:
        pieces = f", in {LEAST_BLOCKS} pieces or more" if isinstance(text, Counts) else ""
        raise ValueError(
            f"Finding breaks needs {LEAST_BLOCKS * LEAST_BLOCK:,} words{pieces}. "
            f"This has {course.length:,}, in {pluralize(len(text), 'text')}."
        )
    random = np.random.default_rng(seed)
    cuts = score_cuts(blocks.vectorize(), random)
    found = [
        place._asdict() | _place(place.position, course) for place in _search(blocks, cuts, alpha, random)
    ]
    table = pd.DataFrame(found, columns=["position", "division", "p", "more", "less"])
    table = table.astype({"position": int, "p": float}).sort_values("position", ignore_index=True)
    positions = table["position"].to_numpy()
    if openings := course.quote(positions, positions + _QUOTED_WORDS):
        table["words"] = [" ".join(opening.split()) for opening in openings]

    method = (
        f"We sought breaks in a text of {course.length:,} tokens by binary segmentation, on the most widespread "
        f"features of up to {MOST_BLOCKS} blocks, without the {N_REGISTERS} directions in which neighbours differ most. "
        "Each cut was tested against gradual drift and the likeness of neighbouring blocks, by a wild bootstrap "
        f"at the level {alpha:g} for the whole text."
    )
    if background is not None:
        author = next(iter(keep_single_authors(text.meta["author"]).dropna()), "the first side's author")
        edges = [0, *table["position"], course.length]
        ratios = [
            _weigh_sides(course, sides, author, background) for sides in zip(edges, edges[1:], edges[2:])
        ]
        table = table.join(pd.DataFrame(ratios, columns=["log10 LR", "verdict"]))
        method += " Likelihood ratios against a background left out the tenth of each side next to the cut."
    describe(
        method,
        caption=f"breaks beyond drift, at the level {alpha:g}",
        alpha=alpha,
        seed=seed,
        quotes=bool(openings) or None,
    )
    table.attrs = {
        "summary": _summarize(table),
        "words": course.length,
        "marks": course.marks,
        "first": found[0]["position"] if found else None,
        "scores": list(zip(slices.edges[blocks.starts[cuts.blocks]].tolist(), cuts.scores.tolist())),
        "threshold": float(np.quantile(cuts.by_chance, 1 - alpha)),
    }
    return table
