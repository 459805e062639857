"""Figures of dating: estimated against true years, and a word's use over time."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..chronology.dating import Dating
from ..core.recording import recorded
from ..core.result_history import get_history
from .colours import GREY, pick_linestyle, pick_style
from .figures import ensure_axes
from .margins import add_caption_and_numbers, add_legend
from .style import styled
from .text import shorten

_MAX_QUESTIONED = 6


@recorded
@styled
def dates(result: Dating, *, title: str | None = None, ax: Axes | None = None) -> Axes:
    """Draw each held-out work's estimated year against its true one, and the questioned texts as bands.

    Parameters
    ----------
    result : Dating
        From `sl.date`. The first six texts that have a year are drawn.
    title : str, optional
        A heading above the caption.
    ax : Axes, optional
        Where to draw, such as one of `sl.plot.panels`. By default, a new figure.

    Returns
    -------
    Axes
        The nearer the points are to the diagonal, the better style tells the date.

    Examples
    --------
    >>> ax = sl.plot.dates(sl.date(sl.load_counts("speeches")))
    """
    if not isinstance(result, Dating):
        raise TypeError("Expected what sl.date returns.")
    ax = ensure_axes(ax, 8.5, 5)
    works = result.held_out
    span = [works["year"].min(), works["year"].max()]
    if title is None and not result.follows_date:
        title = "Style does not follow the date closely enough"
    handles = ax.plot(works["year"], works["estimate"], "o", color="black", markersize=4, zorder=3)
    handles += ax.plot(span, span, color=GREY, linewidth=0.8)
    labels = ["a dated work, held out", "no error"]
    shown = result.estimates.dropna(subset="year").head(_MAX_QUESTIONED)
    for number, (name, estimate) in enumerate(shown.iterrows()):
        colour = pick_style(number).colour
        ax.axhspan(estimate["earliest"], estimate["latest"], color=colour, alpha=0.13, linewidth=0)
        handles.append(ax.axhline(estimate["year"], color=colour, linestyle=pick_linestyle(number)))
        labels.append(shorten(name, 30))
    ax.set(xlabel="true year", ylabel="estimated year")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    add_legend(ax, handles, labels)
    return add_caption_and_numbers(ax, works, result.history, title)


@recorded
@styled
def trend(curve: pd.DataFrame, *, title: str | None = None, ax: Axes | None = None) -> Axes:
    """Draw how often a word is used over the years, by the dated works and by any contemporaries.

    Parameters
    ----------
    curve : DataFrame
        From `result.curve(word)`.
    title : str, optional
        A heading above the caption.
    ax : Axes, optional
        Where to draw, such as one of `sl.plot.panels`. By default, a new figure.

    Returns
    -------
    Axes
        The line is a straight trend in the square root of the frequency, as the method sees it.

    Examples
    --------
    >>> ax = sl.plot.trend(sl.date(sl.load_counts("speeches")).curve("which"))
    """
    if not (isinstance(curve, pd.DataFrame) and {"year", "uses", "texts"} <= set(curve)):
        raise TypeError("Expected the table that result.curve(word) returns.")
    ax = ensure_axes(ax, 8, 3.8)
    handles = []
    for number, (_, rows) in enumerate(curve.groupby("texts", sort=False)):
        colour, marker = pick_style(number)
        handles += ax.plot(
            rows["year"], rows["uses"], linestyle="", marker=marker, markersize=4, color=colour
        )
        years = np.linspace(rows["year"].min(), rows["year"].max())
        roots = np.polyval(np.polyfit(rows["year"], np.sqrt(rows["uses"]), 1), years)
        ax.plot(years, roots.clip(min=0) ** 2, color=colour, linestyle=pick_linestyle(number))
    ax.set(xlabel="year", ylabel="uses in 10,000 words")
    ax.set_ylim(bottom=0)
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    if len(handles) > 1:
        add_legend(ax, handles, list(curve["texts"].unique()))
    return add_caption_and_numbers(ax, curve, get_history(curve), title)
