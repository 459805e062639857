"""Figures of an attribution."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..core.metadata import settings_of
from .charts import bars
from .style import COLOURS, DASHES, GREY, canvas, finish, look, shorten, side_legend, styled

_MOST_LINES = 6


def evidence(table: pd.DataFrame, *, top: int = 10, title: str | None = None, ax: Axes | None = None) -> Axes:
    """The strongest features for and against, from `Attribution.evidence`."""
    shown = pd.concat([table[table["weight"] > 0].head(top), table[table["weight"] < 0].tail(top)])
    if shown.empty:
        shown = table.head(top)
    names = [
        f"“{name}”  ({uses:g}×, usually {usual:.1f})"
        for name, uses, usual in shown[["uses", "usual"]].itertuples()
    ]
    candidate = shorten(settings_of(table)["candidate"], 24)
    return bars(shown["weight"].set_axis(names), label=f"against ←  {candidate}  → for", title=title, ax=ax)


def zeta(table: pd.DataFrame, *, top: int = 15, title: str | None = None, ax: Axes | None = None) -> Axes:
    """The markers of both groups, from `sl.zeta`."""
    shown = table if len(table) <= 2 * top else pd.concat([table.head(top), table.tail(top)])
    sides = shown[["first", "second"]].set_axis(table.attrs["pair"], axis=1)
    return bars(sides, label="share of the segments that have the word", title=title, ax=ax)


@styled
def rolling(table: pd.DataFrame, *, title: str | None = None, ax: Axes | None = None) -> Axes:
    """The leading candidates along a text, from `Attribution.rolling`."""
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
    calibrated = "someone else" in table
    ax.set(
        xlabel="position in the text (middle of the window)",
        ylabel="probability" if calibrated else "score, not calibrated",
    )
    if calibrated:
        ax.set_ylim(-0.03, 1.03)
    side_legend(ax, handles, [shorten(name, 30) for name in leading])
    return finish(ax, table, settings_of(table), title)


@styled
def reliability(table: pd.DataFrame, *, title: str | None = None, ax: Axes | None = None) -> Axes:
    """Stated `probability` against the `share right`, with the number of `answers` at each point."""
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
    return finish(ax, table, settings_of(table), title)
