"""Figures of an attribution: its evidence, and how far its answers can be trusted."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch, Rectangle

from ..core.recording import recorded
from ..core.result_history import get_history, get_settings
from .axis import show_as_percent
from .bar_charts import draw_horizontal_bars
from .colours import COLOURS, GREY, pick_linestyle
from .figures import ensure_axes
from .margins import add_caption_and_numbers, add_legend
from .page import get_page
from .style import styled
from .text import measure_text, shorten

_PHRASE_FONTSIZE = 8.5
_PHRASE_CHARACTERS_PER_INCH = 11


def _name_candidate(table: pd.DataFrame, max_length: int) -> str:
    """Name the candidate whom a table of evidence is about."""
    settings = get_settings(table)
    return shorten(settings.get("candidate", "the candidate"), max_length)


@recorded
def evidence(table: pd.DataFrame, *, top: int = 10, title: str | None = None, ax: Axes | None = None) -> Axes:
    """Draw the strongest features for and against a candidate.

    Parameters
    ----------
    table : DataFrame
        From `result.evidence`.
    top : int
        How many on each side.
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
    >>> ax = sl.plot.evidence(result.evidence("federalist_51"))
    """
    strongest_for = table[table["weight"] > 0].head(top)
    strongest_against = table[table["weight"] < 0].tail(top)
    shown = pd.concat([strongest_for, strongest_against])
    if shown.empty:
        shown = table.head(top)
    row_labels = [
        f"“{feature}”  ({uses:g}×, usually {usual:.1f})"
        for feature, uses, usual in shown[["uses", "usual"]].itertuples()
    ]
    weights = shown["weight"].set_axis(row_labels)
    label = f"against ←  {_name_candidate(table, 24)}  → for"
    return draw_horizontal_bars(weights, get_history(table), label=label, title=title, ax=ax)


@recorded
@styled
def reliability(table: pd.DataFrame, *, title: str | None = None, ax: Axes | None = None) -> Axes:
    """Draw stated probabilities against how often they came true. Honest ones lie on the diagonal.

    Parameters
    ----------
    table : DataFrame
        A row for each point, with the columns `probability`, `share right` and `answers`.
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
    >>> points = {"probability": [0.6, 0.9], "share right": [0.55, 0.92], "answers": [40, 200]}
    >>> ax = sl.plot.reliability(pd.DataFrame(points))
    """
    ax = ensure_axes(ax, 4.6, 4.4)
    ax.plot([0, 1], [0, 1], ":", color=GREY)
    ax.plot(table["probability"], table["share right"], "o-", color=COLOURS[0])
    for x, y, n_answers in table[["probability", "share right", "answers"]].to_numpy():
        label = f"{n_answers:,.0f}"
        ax.annotate(label, (x, y), xytext=(-4, 5), textcoords="offset points", ha="right", fontsize=7)
    ax.set(xlabel="stated probability (numbers: answers)", xlim=(0, 1.03))
    ax.set(ylabel="share that was right", ylim=(0, 1.06))
    return add_caption_and_numbers(ax, table, get_history(table), title)


def _sum_weights_above(trials: pd.DataFrame, thresholds: np.ndarray) -> np.ndarray:
    """Add up, for each threshold, the weights of the trials whose log ratio reaches it."""
    reaches = trials["log10_lr"].to_numpy() >= thresholds[:, None]  # (thresholds, trials)
    return reaches @ trials["weight"].to_numpy()


@recorded
@styled
def tippett(trials: pd.DataFrame, *, title: str | None = None, ax: Axes | None = None) -> Axes:
    """Draw how often trials by one author, and by two, reached each likelihood ratio.

    Parameters
    ----------
    trials : DataFrame
        From the `trials` of `sl.likelihood_ratio`'s result.
    title : str, optional
        A heading above the caption.
    ax : Axes, optional
        Where to draw, such as one of `sl.plot.panels`. By default, a new figure.

    Returns
    -------
    Axes
        The further apart the two curves, the better the method tells the cases apart.

    Examples
    --------
    >>> novels = sl.load_counts("refcor-en-2k")
    >>> others = novels.subset(novels.meta.author != "eliot")
    >>> result = sl.likelihood_ratio(novels.subset("eliot_adam#1"), novels.subset("eliot_felix#1"), others)
    >>> ax = sl.plot.tippett(result.trials())
    """
    ax = ensure_axes(ax, 6.6, 3.8)
    thresholds = np.linspace(trials["log10_lr"].min() - 0.2, trials["log10_lr"].max() + 0.2, 121)
    shares = {
        "same author": _sum_weights_above(trials[trials["same"].eq(True)], thresholds),
        "different authors": _sum_weights_above(trials[trials["same"].eq(False)], thresholds),
    }
    for number, label in enumerate(shares):
        ax.plot(
            thresholds, shares[label], color=COLOURS[number], linestyle=pick_linestyle(number), label=label
        )
    settings = get_settings(trials)
    if settings.get("log10_lr") is not None:
        ax.axvline(settings["log10_lr"], color="black", linewidth=1, label="this case")
    ax.axvline(0, color=GREY, linewidth=0.6, linestyle=":")
    ax.set(xlabel="log10 likelihood ratio", ylabel="share of trials at or above it", ylim=(-0.02, 1.02))
    show_as_percent(ax.yaxis)
    handles, labels = ax.get_legend_handles_labels()
    add_legend(ax, handles, labels)
    numbers = pd.DataFrame(shares, index=pd.Index(thresholds, name="log10_lr"))
    return add_caption_and_numbers(ax, numbers, get_history(trials), title)


class _PhraseBox(NamedTuple):
    text: str
    line: int
    left: float  # inches
    width: float


def _wrap_phrases(phrases: pd.Series, line_width: float) -> list[_PhraseBox]:
    """Set phrases one after another in lines of a width in inches, without breaking any."""
    max_length = int(_PHRASE_CHARACTERS_PER_INCH * line_width)
    boxes = []
    line = 0
    left = 0.0
    for phrase in phrases:
        text = shorten(phrase, max_length)
        width = measure_text(text, _PHRASE_FONTSIZE) + (0.06 if phrase[-1:].isspace() else 0.015)
        if left > 0 and left + width > line_width:
            line += 1
            left = 0.0
        boxes.append(_PhraseBox(text, line, left, width))
        left += width
    return boxes


def _draw_phrase(ax: Axes, box: _PhraseBox, weight: float, full_weight: float) -> None:
    """Print a phrase on a tint that deepens with its weight, up to `full_weight`."""
    if weight < 0:
        colour = COLOURS[1]
        fontstyle = "italic"
    else:
        colour = COLOURS[0]
        fontstyle = "normal"
    strength = min(abs(weight) / full_weight, 1)
    tint = to_rgba(colour, alpha=0.6 * strength)
    ax.add_artist(Rectangle((box.left, box.line - 0.45), box.width, 0.9, facecolor=tint, linewidth=0))
    ax.text(box.left + 0.03, box.line, box.text, fontsize=_PHRASE_FONTSIZE, fontstyle=fontstyle, va="center")


@recorded
@styled
def coloured(phrases: pd.DataFrame, *, title: str | None = None, ax: Axes | None = None) -> Axes:
    """Print a questioned text, coloured by what speaks for and against a candidate.

    Parameters
    ----------
    phrases : DataFrame
        From an attribution's `coloured`.
    title : str, optional
        A heading above the caption.
    ax : Axes, optional
        Where to draw, such as one of `sl.plot.panels`. By default, a new figure.

    Returns
    -------
    Axes
        The stronger the colour, the more the phrase weighs.

    Examples
    --------
    >>> texts = sl.example_corpus()
    >>> result = sl.attribute(texts.subset(texts.meta.index[1:]), texts.subset("cbronte_jane"))
    >>> ax = sl.plot.coloured(result.coloured("cbronte_jane", words=90))
    """
    figure_width = get_page().width_inches
    if figure_width is None:
        figure_width = 7.6
    line_width = figure_width - 0.3
    boxes = _wrap_phrases(phrases["phrase"], line_width)
    last_line = max((box.line for box in boxes), default=0)
    ax = ensure_axes(ax, figure_width, 1.1 + 0.21 * (last_line + 1), keep_height=True)

    full_weight = phrases["weight"].abs().quantile(0.95)
    if full_weight == 0:
        full_weight = 1
    for box, weight in zip(boxes, phrases["weight"]):
        _draw_phrase(ax, box, weight, full_weight)
    ax.set(xlim=(0, line_width), ylim=(last_line + 0.6, -0.6), xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    candidate = _name_candidate(phrases, 30)
    key = [Patch(facecolor=colour, alpha=0.5) for colour in COLOURS[:2]]
    labels = [f"speaks for {candidate}", f"speaks against {candidate} (in italics)"]
    ax.legend(key, labels, loc="upper left", bbox_to_anchor=(0, 0), ncols=1 if get_page().is_narrow else 2)
    return add_caption_and_numbers(ax, phrases, get_history(phrases), title)
