"""Curves and bars."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from ..core.checks import choose
from ..core.metadata import settings_of
from ..reading.check import TRUSTED_WORDS
from .style import COLOURS, DASHES, GREY, canvas, finish, inches, look, shorten, side_legend, styled, visible

_AXIS_NAMES = {
    "n_mfw": "most frequent features (nMFW)",
    "p": "Minkowski exponent p",
    "ari": "adjusted Rand index",
    "errors": "clustering errors",
    "length": "length of the passage (words, or the table's own units)",
}
_SETTINGS = ("measure", "scaling", "transform", "metric", "p", "n_mfw", "clustering")
_BAR_LOOKS = (
    ("#0072B2", ""),
    ("#F0B070", "////"),
    ("#BBBBBB", "...."),
    ("#117733", "xx"),
    ("#FFFFFF", "\\\\"),
)


def _series(table: pd.DataFrame, by: list[str]) -> dict[str, pd.DataFrame]:
    def named(setting: str, value: Any) -> str:
        return value if isinstance(value, str) else f"{setting} = {value:g}"

    grouped = table.groupby(by, sort=False, dropna=False) if by else [((), table)]
    return {", ".join(named(s, v) for s, v in zip(by, key) if not pd.isna(v)): rows for key, rows in grouped}


@styled
def curves(
    table: pd.DataFrame,
    x: str = "n_mfw",
    y: str = "ari",
    *,
    by: str | Sequence[str] | None = None,
    published: pd.DataFrame | None = None,
    log: bool = True,
    legend: bool = True,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A line for each setting of a sweep, with a band if the table has `low` and `high` columns.

    by: the columns that tell the lines apart; by default the settings that vary.
    published: points to lay over the lines, from `sl.published`.
    """
    for name in (x, y):
        choose("column", name, table.columns)
    varying = [
        name for name in _SETTINGS if name in table and name != x and table[name].nunique(dropna=False) > 1
    ]
    if (
        by is None
        and "measure" in varying
        and (table.groupby("measure")[varying].nunique() <= 1).all(axis=None)
    ):
        varying = ["measure"]
    by = varying if by is None else [by] if isinstance(by, str) else list(by)
    ax = canvas(ax, 8, 4.2)
    handles, numbers, series = [], [], _series(table, by)
    for number, rows in enumerate(series.values()):
        if rows[x].duplicated().any():
            raise ValueError(f"A line has several values at one {x}. Name what tells them apart in by=.")
        rows, (colour, marker) = rows.sort_values(x), look(number)
        line: Any = {"color": colour, "linestyle": DASHES[number % len(DASHES)], "linewidth": 1.4}
        handles += ax.plot(
            rows[x], rows[y], marker=marker, markersize=4, markevery=-(-len(rows) // 10), **line
        )
        if {"low", "high"} <= set(rows):
            ax.fill_between(rows[x], rows["low"], rows["high"], color=colour, alpha=0.15, linewidth=0)
        if published is not None:
            keys = [
                name for name in _SETTINGS if name in published and name in rows and rows[name].notna().all()
            ]
            points = published[[*keys, y]].rename(columns={y: "published"}).round({"p": 4})
            rows = (
                rows.astype(dict.fromkeys({"p"} & set(keys), float))
                .round({"p": 4})
                .merge(points, on=keys, how="left")
            )
            ax.plot(rows[x], rows["published"], "o", markersize=5, color=colour, fillstyle="none", mew=0.6)
        numbers.append(rows)
    labels = list(series)
    if any("published" in rows and rows["published"].notna().any() for rows in numbers):
        handles.append(Line2D([], [], marker="o", linestyle="", color=GREY, fillstyle="none", mew=0.6))
        labels.append("published")
    if log:
        ax.set_xscale("log")
        span = table[x].max() / table[x].min()
        steps = LogLocator(2) if x == "p" else LogLocator(subs=(1,) if span > 100 else (1, 2, 5))
        ax.xaxis.set(
            major_locator=steps,
            major_formatter=FuncFormatter(lambda v, _: f"{v:,g}"),
            minor_locator=NullLocator(),
        )
    if legend and any(labels):
        side_legend(ax, handles, labels)
    ax.set(xlabel=_AXIS_NAMES.get(x, x), ylabel=_AXIS_NAMES.get(y, y))
    ax.grid(color="#E5E5E5", linewidth=0.6)
    fixed = {
        name: table[name].iloc[0] for name in _SETTINGS if name in table and name not in (x, *varying, *by)
    }
    fixed = {name: value for name, value in fixed.items() if not pd.isna(value)}
    return finish(ax, pd.concat(numbers, ignore_index=True), fixed | settings_of(table), title)


def _grouped_bars(ax: Axes, table: pd.DataFrame, *, upright: bool) -> list[Patch]:
    """A cluster of bars for each row, hatched so that the columns differ in grey."""
    step = 0.8 / table.shape[1]
    patches = []
    for number in range(table.shape[1]):
        colour, hatch = _BAR_LOOKS[number % len(_BAR_LOOKS)]
        style: Any = {"facecolor": colour, "hatch": hatch, "edgecolor": "#333333", "linewidth": 0.3}
        places = np.arange(len(table)) - 0.4 + step * (number + 0.5)
        (ax.bar if upright else ax.barh)(places, table.iloc[:, number], step, **style)
        patches.append(Patch(**style))
    (ax.axhline if upright else ax.axvline)(0, color="black", linewidth=0.6)
    return patches


@styled
def profile(
    table: pd.DataFrame, *, label: str = "value", title: str | None = None, ax: Axes | None = None
) -> Axes:
    """A few texts' values (rows of `sl.vectors`), feature by feature."""
    if table.shape[0] > len(_BAR_LOOKS) or table.shape[1] > 200:
        raise ValueError(
            f"A profile shows up to {len(_BAR_LOOKS)} texts and 200 features, not {table.shape}."
        )
    ax = canvas(ax, max(6, 0.15 * table.shape[1] + 2.2), 3.2)
    patches = _grouped_bars(ax, table.T, upright=True)
    names = [visible(name) for name in table.columns]
    ax.set_xticks(range(len(names)), names, rotation=90 * (max(map(len, names)) > 1), fontsize=7.5)
    ax.set(xlim=(-0.7, len(names) - 0.3), ylabel=label)
    side_legend(ax, patches, [shorten(name, 30) for name in table.index])
    return finish(ax, table, settings_of(table), title)


@styled
def bars(
    values: pd.Series | pd.DataFrame,
    *,
    label: str = "",
    legend: bool = True,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Horizontal bars: one for each row and column."""
    table = pd.DataFrame(values)
    names = [visible(name) if table.index.name == "feature" else shorten(name) for name in table.index]
    row_inches = 0.1 + 0.08 * table.shape[1]
    ax = canvas(ax, 6.5 + max(inches(name, 8) for name in names), 1.4 + row_inches * len(table))
    patches = _grouped_bars(ax, table, upright=False)
    ax.set_yticks(range(len(names)), names, fontsize=8)
    ax.set(ylim=(len(names) - 0.4, -0.6), xlabel=_AXIS_NAMES.get(label, label))
    if legend and table.shape[1] > 1:
        side_legend(ax, patches, [shorten(name, 34) for name in table.columns])
    return finish(ax, table, settings_of(values), title)


def contributions(
    table: pd.DataFrame,
    *,
    top: int = 20,
    shared: bool = False,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The top rows of `sl.contributions` or `sl.distinctive`, with the values of both sides.

    shared: show instead the habits that the two texts have in common, by `agreement`.
    """
    if shared and "agreement" not in table:
        raise ValueError('Only a measure on scaled frequencies, such as "cosine", has shared habits to show.')
    shown = table.nlargest(top, "agreement").drop(columns="share") if shared else table.head(top)
    sides = shown[["first", "second"]].set_axis(table.attrs.get("pair", ["first", "second"]), axis=1)
    settings = settings_of(table)
    if "share" in shown:
        sides.index = pd.Index([f"{visible(name)}  ({share:.1%})" for name, share in shown["share"].items()])
    value = (
        "count"
        if settings.get("metric") == "chi2"
        else {"z": "z-score", "none": "relative frequency"}.get(
            settings.get("scaling", ""), "scaled frequency"
        )
    )
    return bars(
        sides, label=value + " (in brackets: share of the distance)" * ("share" in shown), title=title, ax=ax
    )


@styled
def lengths(check: pd.DataFrame, *, title: str | None = None, ax: Axes | None = None) -> Axes:
    """The texts of `sl.check_corpus` by author and length. Past 40 authors, the rest share a row."""
    table = check[check["words"] > 0]
    authors = table["author"].astype(object).fillna("(unknown)").map(str)
    largest = authors.value_counts().index[:40]
    authors = authors.where(authors.isin(largest), f"({authors.nunique() - 40} more authors)")
    rows, names = pd.factorize(authors, sort=True)
    ax = canvas(ax, 8.5, 1.5 + 0.19 * len(names))
    flagged = (table["flags"] != "").to_numpy()
    plain = ax.scatter(table["words"][~flagged], rows[~flagged], 24, COLOURS[0], alpha=0.7, linewidths=0)
    marked = ax.scatter(table["words"][flagged], rows[flagged], 30, COLOURS[1], marker="x")
    limit = ax.axvline(TRUSTED_WORDS, color=GREY, linestyle=":")
    ax.set(xscale="log", xlabel="words", ylim=(len(names) - 0.4, -0.6))
    low, high = min(table["words"].min(), TRUSTED_WORDS) / 1.5, max(table["words"].max(), TRUSTED_WORDS) * 1.5
    steps = LogLocator(subs=(1,) if high / low > 60 else (1, 2, 5))
    ax.set_xlim(low, high)
    ax.xaxis.set(
        major_locator=steps,
        major_formatter=FuncFormatter(lambda v, _: f"{v:,.0f}"),
        minor_locator=NullLocator(),
    )
    ax.set_yticks(range(len(names)), [shorten(name, 40) for name in names], fontsize=8)
    ax.grid(axis="y", color="#EEEEEE")
    ax.set_axisbelow(True)
    side_legend(ax, [plain, marked, limit], ["text", "text with a flag", f"{TRUSTED_WORDS:,} words"])
    return finish(ax, table, {}, title)
