"""Figures along one text, with its acts, scenes or chapters."""

import itertools
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import StrMethodFormatter

from ..core.recording import recorded
from ..core.results import history_of
from .style import DASHES, canvas, figure_of, finish, inches, look, printable, shorten, side_legend, styled

Marks = Mapping[str, int] | Sequence[int]
_MOST_LINES = 6
_STRANGER = "someone else"
_HATCHES = ("", "//", "..", "\\\\", "xx", "||")
_NAME_SIZE, _ROW = 7, 11  # points


class _Name(NamedTuple):
    place: float
    text: str
    level: int
    line: int
    is_late: bool  # it ends at its mark, for lack of room after it


def _rows_of_marks(table: pd.DataFrame, marks: Marks | None, end: float) -> list[list[tuple[float, str]]]:
    """The two largest kinds of division, and then the user's marks."""
    rows = [
        [(place, name) for place, name, own in table.attrs.get("marks", ()) if own == level]
        for level in (0, 1)
    ]
    given = (
        marks.items()
        if isinstance(marks, Mapping)
        else [(place, place) for place in ([] if marks is None else marks)]
    )
    for _, place in given:
        if not (isinstance(place, Real) and 0 <= float(place) <= end):
            raise ValueError(
                f'A mark is a position in words, from 0 to {end:,}, as in {{"Letter": 1200}}; not {place!r}.'
            )
    return [*rows, sorted((place, str(name)) for name, place in given)]


def _look_of(table: pd.DataFrame, author: object) -> tuple[int, str, str]:
    """An author's number, colour and marker, which are the same in every picture of one result."""
    names = table.attrs.get("candidates") or sorted(map(str, set(table.get("author", table.columns))))
    number = names.index(str(author)) if str(author) in names else len(names)
    return (0, "#999999", ".") if author == _STRANGER else (number, *look(number))


def _place_names(
    rows: list[list[tuple[float, str]]], end: float, width: float, first: set[float]
) -> list[_Name]:
    """A division's name that has no room is left out, unless it is among the `first`. The user's go a line down."""
    placed: list[_Name] = []
    for level, row in enumerate(rows):
        top = max((one.line + 1 for one in placed), default=0)
        # A scene's name must not reach into the next act.
        taken = [(top, place - end / 1e6, place - end / 2e6) for place, _ in rows[0]] * (level == 1)
        for place, name in sorted(row, key=lambda mark: mark[0] not in first):
            most = 40 if level == 2 else 24
            name = printable(name if len(name) <= most else name[: most - 1].rstrip() + "…")
            span = (inches(name, _NAME_SIZE) + 0.06) / width * end
            left = place - span * (is_late := place + span > end)
            full = {line for line, low, high in taken if low < left + span and left < high}
            line = next(n for n in itertools.count(top) if n not in full)
            if level == 2 or (line == top and not is_late):
                taken.append((line, left, left + span))
                placed.append(_Name(place, name, level, line, is_late))
    return placed


def _draw_marks(ax: Axes, rows: list[list[tuple[float, str]]], end: float, first: set[float]) -> None:
    """Names stand in lines above the data."""
    figure = figure_of(ax)
    ax.set_xlim(0, end)
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    figure.draw_without_rendering()
    width, height = ax.get_position().size * figure.get_size_inches()
    placed = _place_names(rows, end, width, first)
    lines = max((one.line + 1 for one in placed), default=0)
    share, (low, high) = min(lines * _ROW / 72 / height, 0.6), ax.get_ylim()
    ax.set_yticks([tick for tick in ax.get_yticks() if low <= tick <= high])
    ax.set_ylim(low, low + (high - low) / (1 - share))
    ax.spines["left"].set_bounds(low, high)
    styles: Any = (("black", 0.8, "-"), ("#333333", 0.6, ":"), ("black", 1.1, "--"))
    for level, (row, (colour, weight, dashes)) in enumerate(zip(rows, styles)):
        named = {one.place: one.line for one in placed if one.level == level}
        places = [place for place, _ in row]
        # Where rules would crowd out the data, those without a name shrink to ticks.
        bottoms = [0 if place in named or len(row) < 3 * width else 1 - share - 0.03 for place in places]
        tops = [1 - share * (named[place] / lines if place in named else 1) for place in places]
        ax.vlines(places, bottoms, tops, colour, dashes, transform=ax.get_xaxis_transform(), linewidth=weight)
    for place, name, _, line, is_late in placed:
        where = (place, 1 - share * (line + 0.5) / lines)
        side: dict = {
            "xytext": (-2 if is_late else 2, 0),
            "ha": "right" if is_late else "left",
            "va": "center",
        }
        ax.annotate(
            name,
            where,
            xycoords=("data", "axes fraction"),
            textcoords="offset points",
            size=_NAME_SIZE,
            bbox={"facecolor": "white", "linewidth": 0, "pad": 0.5},
            **side,
        )


@recorded
@styled
def rolling(
    table: pd.DataFrame, *, marks: Marks | None = None, title: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw how the leading candidates fare along a text.

    Parameters
    ----------
    table : DataFrame
        From `result.rolling`. The text's own divisions are marked and named.
    marks : dict or list, optional
        Marks of your own, by position in words, as in `{"the letter": 1200}`.
    title : str, optional
        A heading above the line of settings.
    ax : Axes, optional
        Where to draw, such as one of `sl.plot.panels`. By default, a new figure.

    Returns
    -------
    Axes
        The plot, for `sl.plot.save`, `sl.methods` or Matplotlib's own calls.

    Examples
    --------
    >>> papers = sl.load_counts("federalist")
    >>> known = papers.subset(papers.meta.author.isin(["Hamilton", "Madison", "Jay"]))
    >>> result = sl.attribute(known, papers.subset("federalist_51"))
    >>> ax = sl.plot.rolling(result.rolling(sl.load_counts("federalist-joint-pieces")))
    """
    if not (isinstance(table, pd.DataFrame) and len(table.select_dtypes("number").columns) == table.shape[1]):
        raise TypeError("Expected the table that result.rolling(text) returns.")
    end = table.attrs.get("words", table.index.max())
    named = _rows_of_marks(table, marks, end)
    ax = canvas(ax, 9, 3.6)
    leading = table.columns[np.sort(np.argsort(-table.max().to_numpy(), kind="stable")[:_MOST_LINES])]
    handles = []
    for number, name in enumerate(leading):
        _, colour, marker = _look_of(table, name)
        every = -(-len(table) // 25)
        handles += ax.plot(
            table.index, table[name], color=colour, marker=marker, markersize=4, markevery=every
        )
        handles[-1].set_linestyle(DASHES[number % len(DASHES)])
    calibrated = _STRANGER in table
    ax.set(
        xlabel="position in the text (middle of the window)",
        ylabel="probability" if calibrated else "score, not calibrated",
    )
    if calibrated:
        ax.set_ylim(-0.03, 1.03)
    side_legend(ax, handles, [shorten(name, 30) for name in leading])
    finish(ax, table, history_of(table), title)
    _draw_marks(ax, named, end, set())
    return ax


@recorded
@styled
def segments(
    table: pd.DataFrame, *, marks: Marks | None = None, title: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw a text as a band of authors, with its divisions and the uncertainty of each handover.

    Parameters
    ----------
    table : DataFrame
        From `result.segments`.
    marks : dict or list, optional
        Marks of your own, by position in words, as in `{"the letter": 1200}`.
    title : str, optional
        A heading above the line of settings.
    ax : Axes, optional
        Where to draw, such as one of `sl.plot.panels`. By default, a new figure.

    Returns
    -------
    Axes
        The height of a stretch is its probability.

    Examples
    --------
    >>> plays = sl.load_counts("plays-en")
    >>> known = plays.subset(plays.meta.author.isin(["John Fletcher", "Philip Massinger"]))
    >>> pieces = sl.load_counts("plays-en-false-one-pieces")
    >>> ax = sl.plot.segments(sl.attribute(known, sl.join(pieces, "work")).segments(pieces))
    """
    if not (isinstance(table, pd.DataFrame) and {"start", "end", "author", "earliest"} <= set(table)):
        raise TypeError("Expected the table that result.segments(text) returns.")
    rows, end = table.reset_index(drop=True), int(table["end"].max())
    named = _rows_of_marks(table, marks, end)
    ax, handles = canvas(ax, 9, 2.7), list[Any]()
    authors = sorted(set(rows["author"]), key=lambda name: (name == _STRANGER, str(name)))
    for name in authors:
        own = rows[rows["author"] == name]
        number, colour, _ = _look_of(table, name)
        hatch = _HATCHES[number % len(_HATCHES)]
        paint: dict = {"facecolor": colour, "hatch": hatch, "edgecolor": "white", "linewidth": 0}
        ax.bar(own["start"], own["probability"], own["end"] - own["start"], align="edge", **paint)
        handles.append(Patch(**paint))
    labels = [shorten(name, 30) for name in authors]
    if len(handovers := rows[rows["start"] > 0]):
        spans = [handovers["start"] - handovers["earliest"], handovers["latest"] - handovers["start"]]
        below = -0.06 - 0.05 * (np.arange(len(handovers)) % 2)  # neighbours may overlap
        handles.append(
            ax.errorbar(handovers["start"], below, None, spans, fmt="k.", ms=4, elinewidth=1, capsize=2)
        )
        labels.append("handover, 90% interval")
    ax.set(
        xlabel="position in the text (words)", ylabel="probability", ylim=(-0.17, 1.02), yticks=[0, 0.5, 1]
    )
    side_legend(ax, handles, labels)
    finish(ax, rows.drop(columns="words", errors="ignore"), history_of(table), title)
    _draw_marks(ax, named, end, set(handovers["start"]))
    return ax
