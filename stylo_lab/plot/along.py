"""Figures of who wrote what along one text, and of where its style breaks."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.container import ErrorbarContainer
from matplotlib.patches import Patch

from ..core.recording import recorded
from ..core.result_history import get_history
from .axis import show_as_percent
from .colours import GREY, pick_linestyle, pick_style
from .figures import ensure_axes
from .margins import add_caption_and_numbers, add_legend
from .position_marks import Marks, collect_marks, draw_marks
from .style import styled
from .text import shorten

_MAX_LINES = 6
_MAX_MARKERS_PER_LINE = 25
_STRANGER = "someone else"
_HATCHES = ("", "//", "..", "\\\\", "xx", "||")


class _AuthorStyle(NamedTuple):
    colour: str
    marker: str
    hatch: str


def _list_candidates(table: pd.DataFrame) -> list[str]:
    """List the result's candidates, or the authors that a table made by hand names."""
    if table.attrs.get("candidates"):
        return table.attrs["candidates"]
    authors = table.get("author", default=table.columns)
    return sorted(str(author) for author in set(authors))


def _pick_author_style(table: pd.DataFrame, author: object) -> _AuthorStyle:
    """Pick an author's colour, marker and hatch, which are the same in every picture of one result."""
    if author == _STRANGER:
        return _AuthorStyle("#999999", ".", "")
    candidates = _list_candidates(table)
    number = len(candidates)
    if str(author) in candidates:
        number = candidates.index(str(author))
    colour, marker = pick_style(number)
    return _AuthorStyle(colour, marker, _HATCHES[number % len(_HATCHES)])


def _find_leading_authors(table: pd.DataFrame) -> pd.Index:
    """Find the authors whose lines peak highest, in the table's own order."""
    highest_first = np.argsort(-table.max().to_numpy(), kind="stable")
    return table.columns[np.sort(highest_first[:_MAX_LINES])]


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
        A heading above the caption.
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
    if not (isinstance(table, pd.DataFrame) and table.select_dtypes("number").shape == table.shape):
        raise TypeError("Expected the table that result.rolling(text) returns.")
    n_words = table.attrs.get("words", table.index.max())
    all_marks = collect_marks(table, marks, n_words)
    ax = ensure_axes(ax, 9, 3.6)

    authors = _find_leading_authors(table)
    handles = []
    for number, author in enumerate(authors):
        style = _pick_author_style(table, author)
        (line,) = ax.plot(
            table.index,
            table[author],
            color=style.colour,
            linestyle=pick_linestyle(number),
            marker=style.marker,
            markersize=4,
            markevery=math.ceil(len(table) / _MAX_MARKERS_PER_LINE),
        )
        handles.append(line)

    ax.set_xlabel("position in the text (middle of the window)")
    is_calibrated = _STRANGER in table
    if is_calibrated:
        ax.set(ylabel="probability", ylim=(-0.03, 1.03))
        show_as_percent(ax.yaxis)
    else:
        ax.set_ylabel("score, not calibrated")
    add_legend(ax, handles, [shorten(author, 30) for author in authors])
    add_caption_and_numbers(ax, table, get_history(table), title)
    draw_marks(ax, all_marks, n_words)
    return ax


def _draw_stretches(ax: Axes, stretches: pd.DataFrame, style: _AuthorStyle) -> Patch:
    """Draw one author's stretches as bars. Returns their legend handle."""
    fill: dict[str, Any] = {
        "facecolor": style.colour,
        "hatch": style.hatch,
        "edgecolor": "white",
        "linewidth": 0,
    }
    widths = stretches["end"] - stretches["start"]
    bars = ax.bar(
        stretches["start"], stretches["probability"].clip(lower=0.03), width=widths, align="edge", **fill
    )
    for bar, finding in zip(bars, stretches["finding"]):
        bar.set_alpha(0.4 if finding == "unsure" else 1)
    return Patch(**fill)


def _draw_handovers(ax: Axes, handovers: pd.DataFrame) -> ErrorbarContainer:
    """Draw below the bars how early and how late each handover may be. Returns their legend handle."""
    before = handovers["start"] - handovers["earliest"]
    after = handovers["latest"] - handovers["start"]
    y = np.resize([-0.06, -0.11], len(handovers))  # two heights in turn, since neighbours may overlap
    return ax.errorbar(
        handovers["start"], y, xerr=[before, after], fmt="k.", markersize=4, elinewidth=1, capsize=2
    )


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
        A heading above the caption.
    ax : Axes, optional
        Where to draw, such as one of `sl.plot.panels`. By default, a new figure.

    Returns
    -------
    Axes
        The height of a stretch is its probability, and an unsure one is pale.

    Examples
    --------
    >>> plays = sl.load_counts("plays-en")
    >>> known = plays.subset(plays.meta.author.isin(["John Fletcher", "Philip Massinger"]))
    >>> pieces = sl.load_counts("plays-en-false-one-pieces")
    >>> ax = sl.plot.segments(sl.attribute(known, sl.join(pieces, "work")).segments(pieces))
    """
    if not (isinstance(table, pd.DataFrame) and {"start", "end", "author", "earliest"} <= set(table)):
        raise TypeError("Expected the table that result.segments(text) returns.")
    stretches = table.reset_index(drop=True)
    n_words = int(table["end"].max())
    all_marks = collect_marks(table, marks, n_words)
    ax = ensure_axes(ax, 9, 2.7)

    authors = sorted(set(stretches["author"]) - {_STRANGER}, key=str)
    if _STRANGER in set(stretches["author"]):
        authors.append(_STRANGER)
    handles: list[Patch | ErrorbarContainer] = []
    labels = []
    for author in authors:
        own_stretches = stretches[stretches["author"] == author]
        handles.append(_draw_stretches(ax, own_stretches, _pick_author_style(table, author)))
        labels.append(shorten(author, 30))
    handovers = stretches[stretches["start"] > 0]
    if len(handovers) > 0:
        handles.append(_draw_handovers(ax, handovers))
        labels.append("handover, 90% interval")

    ax.set_xlabel("position in the text (words)")
    ax.set(ylabel="probability", ylim=(-0.17, 1.02), yticks=[0, 0.5, 1])
    show_as_percent(ax.yaxis)
    add_legend(ax, handles, labels)
    numbers = stretches.drop(columns="words", errors="ignore")
    add_caption_and_numbers(ax, numbers, get_history(table), title)
    draw_marks(ax, all_marks, n_words, preferred=set(handovers["start"]))
    return ax


@recorded
@styled
def breaks(
    table: pd.DataFrame, *, marks: Marks | None = None, title: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw how sharply the style changes at each place in a text, with its divisions and its breaks.

    Parameters
    ----------
    table : DataFrame
        From `sl.breaks`.
    marks : dict or list, optional
        Marks of your own, by position in words, as in `{"the letter": 1200}`.
    title : str, optional
        A heading above the caption.
    ax : Axes, optional
        Where to draw, such as one of `sl.plot.panels`. By default, a new figure.

    Returns
    -------
    Axes
        The curve is that of the first search. A break that was found within one side may lie below the line.

    Examples
    --------
    >>> ax = sl.plot.breaks(sl.breaks(sl.load_counts("plays-en-false-one-pieces")))
    """
    if not (isinstance(table, pd.DataFrame) and "threshold" in table.attrs):
        raise TypeError("Expected the table that sl.breaks returns.")
    n_words = table.attrs["words"]
    all_marks = collect_marks(table, marks, n_words)
    scores = pd.DataFrame(table.attrs["scores"], columns=["position", "score"]).set_index("position")
    ax = ensure_axes(ax, 9, 3.6)
    handles = ax.plot(scores.index, scores["score"], color=pick_style(0).colour, marker="o", markersize=3)
    handles.append(ax.axhline(table.attrs["threshold"], color=GREY, linestyle="--", linewidth=1))
    labels = ["a cut here", "beyond drift"]
    positions = table["position"]
    is_first = positions == table.attrs["first"]
    for label, found, fill in (("a break", is_first, "full"), ("a break within one side", ~is_first, "none")):
        if found.any():
            heights = np.interp(positions[found], scores.index, scores["score"])
            style: dict[str, Any] = {
                "color": pick_style(1).colour,
                "fillstyle": fill,
                "markersize": 10,
                "zorder": 4,
            }
            handles += ax.plot(positions[found], heights, "v", **style)
            labels.append(label)
    ax.set(xlabel="position in the text (words)", ylabel="sharpness of the change (z)")
    add_legend(ax, handles, labels)
    add_caption_and_numbers(ax, scores, get_history(table), title)
    draw_marks(ax, all_marks, n_words, preferred=set(table["position"]))
    return ax
