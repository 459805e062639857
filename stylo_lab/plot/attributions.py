"""Figures of an attribution."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle

from ..core.recording import recorded
from ..core.results import history_of, settings_of
from .charts import draw_bars
from .page import page
from .style import COLOURS, DASHES, GREY, canvas, finish, inches, shorten, side_legend, styled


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
    >>> ax = sl.plot.evidence(result.evidence("federalist_51"))
    """
    shown = pd.concat([table[table["weight"] > 0].head(top), table[table["weight"] < 0].tail(top)])
    if shown.empty:
        shown = table.head(top)
    names = [
        f"“{name}”  ({uses:g}×, usually {usual:.1f})"
        for name, uses, usual in shown[["uses", "usual"]].itertuples()
    ]
    candidate = shorten(settings_of(table).get("candidate", "the candidate"), 24)
    return draw_bars(
        shown["weight"].set_axis(names),
        history_of(table),
        label=f"against ←  {candidate}  → for",
        title=title,
        ax=ax,
    )


@recorded
def zeta(table: pd.DataFrame, *, top: int = 15, title: str | None = None, ax: Axes | None = None) -> Axes:
    """Draw the marker words of two groups.

    Parameters
    ----------
    table : DataFrame
        From `sl.zeta`.
    top : int
        How many for each group.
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
    >>> ax = sl.plot.zeta(sl.zeta(sl.load_counts("federalist-word1-pieces"), "Hamilton", "Madison"))
    """
    shown = table if len(table) <= 2 * top else pd.concat([table.head(top), table.tail(top)])
    sides = shown[["first", "second"]].set_axis(table.attrs["pair"], axis=1)
    return draw_bars(
        sides, history_of(table), label="share of the segments that have the word", title=title, ax=ax
    )


@recorded
@styled
def reliability(table: pd.DataFrame, *, title: str | None = None, ax: Axes | None = None) -> Axes:
    """Draw stated probabilities against how often they came true. Honest ones lie on the diagonal.

    Parameters
    ----------
    table : DataFrame
        A row for each point, with the columns `probability`, `share right` and `answers`.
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
    >>> points = {"probability": [0.6, 0.9], "share right": [0.55, 0.92], "answers": [40, 200]}
    >>> ax = sl.plot.reliability(pd.DataFrame(points))
    """
    ax = canvas(ax, 4.6, 4.4)
    ax.plot([0, 1], [0, 1], ":", color=GREY)
    ax.plot(table["probability"], table["share right"], "o-", color=COLOURS[0])
    for x, y, n in table[["probability", "share right", "answers"]].to_numpy():
        ax.annotate(f"{n:,.0f}", (x, y), (-4, 5), textcoords="offset points", ha="right", fontsize=7)
    ax.set(
        xlabel="stated probability (numbers: answers)",
        ylabel="share that was right",
        xlim=(0, 1.03),
        ylim=(0, 1.06),
    )
    return finish(ax, table, history_of(table), title)


@recorded
@styled
def tippett(trials: pd.DataFrame, *, title: str | None = None, ax: Axes | None = None) -> Axes:
    """Draw how often trials by one author, and by two, reached each likelihood ratio.

    Parameters
    ----------
    trials : DataFrame
        From the `trials` of `sl.likelihood_ratio`'s result.
    title : str, optional
        A heading above the line of settings.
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
    ax, curves = canvas(ax, 6.6, 3.8), {}
    steps = np.linspace(trials["log10_lr"].min() - 0.2, trials["log10_lr"].max() + 0.2, 121)
    for number, (same, label) in enumerate(((True, "same author"), (False, "different authors"))):
        own = trials[trials["same"] == same]
        curves[label] = (own["log10_lr"].to_numpy() >= steps[:, None]) @ own["weight"].to_numpy()
        ax.plot(steps, curves[label], color=COLOURS[number], linestyle=DASHES[number], label=label)
    if (ratio := settings_of(trials).get("log10_lr")) is not None:
        ax.axvline(ratio, color="black", linewidth=1, label="this case")
    ax.axvline(0, color=GREY, linewidth=0.6, linestyle=":")
    ax.set(xlabel="log10 likelihood ratio", ylabel="share of trials at or above it", ylim=(-0.02, 1.02))
    side_legend(ax, *ax.get_legend_handles_labels())
    return finish(ax, pd.DataFrame(curves, pd.Index(steps, name="log10_lr")), history_of(trials), title)


@recorded
@styled
def coloured(phrases: pd.DataFrame, *, title: str | None = None, ax: Axes | None = None) -> Axes:
    """Print a questioned text, coloured by what speaks for and against a candidate.

    Parameters
    ----------
    phrases : DataFrame
        From an attribution's `coloured`.
    title : str, optional
        A heading above the line of settings.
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
    width, size, placed, left, line = (page().inches or 7.6) - 0.3, 8.5, [], 0.0, 0
    for phrase in phrases["phrase"]:
        shown = shorten(" ".join(phrase.split()), int(11 * width))
        span = inches(shown, size) + 0.06
        left, line = (0, line + 1) if left + span > width and left else (left, line)
        placed.append((shown, left, span, line))
        left += span
    ax = canvas(ax, width + 0.3, 1.1 + 0.21 * (line + 1), rows=True)
    strongest = phrases["weight"].abs().quantile(0.95) or 1
    for (shown, left, span, row), weight in zip(placed, phrases["weight"]):
        tint = to_rgba(COLOURS[int(weight < 0)], 0.6 * min(abs(weight) / strongest, 1))
        ax.add_artist(Rectangle((left, row - 0.45), span, 0.9, facecolor=tint, linewidth=0))
        ax.text(left + 0.03, row, shown, size=size, va="center", style="italic" if weight < 0 else "normal")
    ax.set(xlim=(0, width), ylim=(line + 0.6, -0.6), xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    candidate = shorten(settings_of(phrases).get("candidate", "the candidate"), 30)
    ax.set_xlabel(f"upright: for {candidate}; italic: against")
    return finish(ax, phrases, history_of(phrases), title)
