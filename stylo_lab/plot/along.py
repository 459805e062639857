"""Figures along one text, with its acts, scenes or chapters."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import StrMethodFormatter

from ..core.recording import recorded
from ..core.results import history_of
from .style import DASHES, canvas, figure_of, finish, inches, look, shorten, side_legend, styled

Marks = Mapping[str, int] | Sequence[int]
_MOST_LINES = 6
_STRANGER = "someone else"
_HATCHES = ("", "//", "..", "\\\\", "xx", "||")
_NAME_SIZE, _ROW = 7, 11  # points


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


def _draw_marks(ax: Axes, rows: list[list[tuple[float, str]]], end: float) -> None:
    """Names stand in rows above the data. A division's name that has no room is left out, and the user's never is."""
    figure = figure_of(ax)
    ax.set_xlim(0, end)
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    figure.draw_without_rendering()
    width, height = ax.get_position().size * figure.get_size_inches()
    placed: list[tuple[float, str, int, bool]] = []  # position, name, line, and whether it ends at its mark
    first_lines = []
    for level, row in enumerate(rows):
        first_lines.append(max((line + 1 for _, _, line, _ in placed), default=0))
        taken = [-1.0]
        for place, name in row:
            span = (inches(name := shorten(name, 22), _NAME_SIZE) + 0.06) / width * end
            is_late = place + span > end
            left = place - span * is_late
            line = next((n for n, edge in enumerate(taken) if edge <= left), len(taken))
            if level == 2 or (line == 0 and not is_late):
                taken[line : line + 1] = [left + span]
                placed.append((place, name, first_lines[level] + line, is_late))
    lines = max((line + 1 for _, _, line, _ in placed), default=0)
    share, (low, high) = min(lines * _ROW / 72 / height, 0.6), ax.get_ylim()
    ax.set_yticks([tick for tick in ax.get_yticks() if low <= tick <= high])
    ax.set_ylim(low, low + (high - low) / (1 - share))
    ax.spines["left"].set_bounds(low, high)
    styles: Any = (("black", 0.8, "-"), ("#333333", 0.6, ":"), ("black", 1.1, "--"))
    for level, (row, (colour, weight, dashes)) in enumerate(zip(rows, styles)):
        top = 1 - share * first_lines[level] / max(lines, 1)
        places = [place for place, _ in row]
        ax.vlines(places, 0, top, colour, dashes, transform=ax.get_xaxis_transform(), linewidth=weight)
    for place, name, line, is_late in placed:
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
    end = table.attrs.get("words", table.index.max())
    named = _rows_of_marks(table, marks, end)
    ax = canvas(ax, 9, 3.6)
    leading = table.columns[np.sort(np.argsort(-table.max().to_numpy(), kind="stable")[:_MOST_LINES])]
    handles = []
    for number, name in enumerate(leading):
        colour, marker = look(number)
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
    _draw_marks(ax, named, end)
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
    rows, end = table.reset_index(drop=True), int(table["end"].max())
    named = _rows_of_marks(table, marks, end)
    ax, handles = canvas(ax, 9, 2.7), list[Any]()
    authors = sorted(set(rows["author"]), key=lambda name: (name == _STRANGER, str(name)))
    for number, name in enumerate(authors):
        own = rows[rows["author"] == name]
        colour, hatch = (
            ("#BBBBBB", "") if name == _STRANGER else (look(number).colour, _HATCHES[number % len(_HATCHES)])
        )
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
    _draw_marks(ax, named, end)
    return ax
