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
from ..core.history import History, Step
from ..core.recording import recorded
from ..core.results import history_of, settings_of
from ..reading.check import TRUSTED_WORDS
from .page import page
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


@recorded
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
    """Draw a line for each setting of a sweep, with a band if the table has `low` and `high` columns.

    Parameters
    ----------
    table : DataFrame
        From `sl.sweep` or `sl.uncertainty`, or any table with a row for each point.
    x, y : str
        The columns for the two axes.
    by : str or list, optional
        The columns that tell the lines apart. By default, the settings that vary.
    published : DataFrame, optional
        Points to lay over the lines, from `sl.published`.
    log : bool
        Give x a logarithmic axis.
    legend : bool
        Whether to draw the legend.
    title : str, optional
        A heading above the line of settings.
    ax : Axes, optional
        Where to draw, such as one of `sl.plot.panels`. By default, a new figure.

    Returns
    -------
    Axes
        The plot, for `sl.plot.save`, `sl.methods` or Matplotlib's own calls.

    References
    ----------
    Evert et al. (2017), Understanding and explaining Delta measures for authorship attribution, Figs 7 to 14.

    Examples
    --------
    >>> ax = sl.plot.curves(sl.sweep(sl.load_counts("refcor-en"), p=[1, 2], n_mfw=[100, 500, 2000]))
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
    numbers: list[pd.DataFrame] = []
    handles, series = [], _series(table, by)
    for number, rows in enumerate(series.values()):
        if rows[x].duplicated().any():
            raise ValueError(f"A line has several values at one {x}. Name what tells them apart in by=.")
        rows, (colour, marker) = rows.sort_values(x), look(number)
        line: Any = {"color": colour, "linestyle": DASHES[number % len(DASHES)], "linewidth": 1.4}
        line |= {"marker": marker, "markersize": 4, "markevery": -(-len(rows) // 10)}
        if any(len(other) == len(rows) and np.allclose(other[[x, y]], rows[[x, y]]) for other in numbers):
            # It would hide an earlier line, so it goes behind that as a broad band.
            line |= {"linestyle": "-", "linewidth": 6, "alpha": 0.3, "marker": "", "zorder": 1}
        handles += ax.plot(rows[x], rows[y], **line)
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
        steps = (
            LogLocator(2)
            if x == "p"
            else LogLocator(subs=(1,) if span > (10 if page().narrow else 100) else (1, 2, 5))
        )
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
    return finish(
        ax,
        pd.concat(numbers, ignore_index=True),
        history_of(table).then(Step("curves", settings=fixed)),
        title,
    )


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


@recorded
@styled
def profile(
    table: pd.DataFrame, *, label: str = "value", title: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw a few texts' values side by side, feature by feature.

    Parameters
    ----------
    table : DataFrame
        Up to five rows and 200 columns of `sl.vectors`.
    label : str
        What the values are.
    title : str, optional
        A heading above the line of settings.
    ax : Axes, optional
        Where to draw, such as one of `sl.plot.panels`. By default, a new figure.

    Returns
    -------
    Axes
        The plot, for `sl.plot.save`, `sl.methods` or Matplotlib's own calls.

    References
    ----------
    Evert et al. (2017), Understanding and explaining Delta measures for authorship attribution, Fig. 1.

    Examples
    --------
    >>> ax = sl.plot.profile(sl.vectors(sl.load_counts("irish"), n_mfw=30).head(2), label="z-score")
    """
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
    return finish(ax, table, history_of(table), title)


@recorded
def bars(
    values: pd.Series | pd.DataFrame,
    *,
    label: str = "",
    legend: bool = True,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw horizontal bars: one for each row and column of a table.

    Parameters
    ----------
    values : Series or DataFrame
        The numbers.
    label : str
        What they are.
    legend : bool
        Whether to draw the legend.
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
    >>> ax = sl.plot.bars(sl.load_counts("irish").lengths, label="words")
    """
    return draw_bars(values, history_of(values), label=label, legend=legend, title=title, ax=ax)


@styled
def draw_bars(
    values: pd.Series | pd.DataFrame,
    history: History,
    *,
    label: str,
    legend: bool = True,
    title: str | None,
    ax: Axes | None,
) -> Axes:
    table = pd.DataFrame(values)
    names = [
        visible(name) if table.index.name == "feature" else shorten(name, page().room(60) + 6)
        for name in table.index
    ]
    row_inches = 0.1 + 0.08 * table.shape[1]
    ax = canvas(ax, 6.5 + max(inches(name, 8) for name in names), 1.4 + row_inches * len(table), rows=True)
    patches = _grouped_bars(ax, table, upright=False)
    ax.set_yticks(range(len(names)), names, fontsize=8)
    ax.set(ylim=(len(names) - 0.4, -0.6), xlabel=_AXIS_NAMES.get(label, label))
    if legend and table.shape[1] > 1:
        side_legend(ax, patches, [shorten(name, 34) for name in table.columns])
    return finish(ax, table, history, title)


@recorded
def contributions(
    table: pd.DataFrame,
    *,
    top: int = 20,
    shared: bool = False,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the features that weigh most in a difference, with the values of both sides.

    Parameters
    ----------
    table : DataFrame
        From `sl.contributions` or `sl.distinctive`.
    top : int
        How many features.
    shared : bool
        Show instead the habits that two texts have in common.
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
    >>> ax = sl.plot.contributions(sl.distinctive(sl.load_counts("federalist"), "Hamilton", n_mfw=100))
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
    ax = draw_bars(
        sides,
        history_of(table),
        label=value + " (in brackets: share of the distance)" * ("share" in shown),
        title=title,
        ax=ax,
    )
    vars(ax)["features"] = list(shown.index)  # for the explorer's concordance
    return ax


@recorded
@styled
def lengths(check: pd.DataFrame, *, title: str | None = None, ax: Axes | None = None) -> Axes:
    """Draw how long each author's texts are, and which are flagged. Past 40 authors, the rest share a row.

    Parameters
    ----------
    check : DataFrame
        From `sl.check_corpus`.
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
    >>> ax = sl.plot.lengths(sl.check_corpus(sl.example_corpus()))
    """
    import seaborn

    table = check[check["words"] > 0]
    authors = table["author"].astype(object).fillna("(unknown)").map(str)
    largest = authors.value_counts().index[:40]
    authors = authors.where(authors.isin(largest), f"({authors.nunique() - 40} more authors)")
    names, flagged = sorted(set(authors)), table["flags"] != ""
    ax = canvas(ax, 8.5, 1.5 + 0.19 * len(names), rows=True)
    plain: Any = {"color": COLOURS[0], "marker": "o", "alpha": 0.7, "linewidth": 0}
    marked: Any = {"color": COLOURS[1], "marker": "x", "linewidth": 1.4}
    for rows, style in ((~flagged, plain), (flagged, marked)):
        if rows.any():
            x, y = table["words"][rows], authors[rows]
            seaborn.stripplot(x=x, y=y, order=names, orient="y", jitter=False, ax=ax, **style)
    limit = ax.axvline(TRUSTED_WORDS, color=GREY, linestyle=":")
    ax.set(xscale="log", xlabel="words", ylabel="", ylim=(len(names) - 0.4, -0.6))
    low, high = min(table["words"].min(), TRUSTED_WORDS) / 1.5, max(table["words"].max(), TRUSTED_WORDS) * 1.5
    steps = LogLocator(subs=(1,) if high / low > (8 if page().narrow else 60) else (1, 2, 5))
    ax.set_xlim(low, high)
    ax.xaxis.set(
        major_locator=steps,
        major_formatter=FuncFormatter(lambda v, _: f"{v:,.0f}"),
        minor_locator=NullLocator(),
    )
    ax.set_yticks(range(len(names)), [shorten(name, page().room(40)) for name in names], fontsize=8)
    ax.grid(axis="y", color="#EEEEEE")
    ax.set_axisbelow(True)
    marks = [Line2D([], [], linestyle="", **style) for style in (plain, marked)]
    side_legend(ax, [*marks, limit], ["text", "text with a flag", f"{TRUSTED_WORDS:,} words"])
    return finish(ax, table, history_of(check), title)
