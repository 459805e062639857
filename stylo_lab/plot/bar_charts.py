"""Bar charts: of any table, of a few texts' profiles, and of the features that set texts apart."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from ..core.history import History
from ..core.recording import recorded
from ..core.result_history import get_history, get_settings
from .axis import show_as_percent, spell_out
from .figures import ensure_axes
from .margins import add_caption_and_numbers, add_legend
from .page import get_page
from .style import styled
from .text import format_feature, measure_widest, shorten, shorten_apart


class _BarStyle(NamedTuple):
    colour: str
    hatch: str  # so that the bars differ in grey too


_BAR_STYLES = (
    _BarStyle("#0072B2", ""),
    _BarStyle("#F0B070", "////"),
    _BarStyle("#BBBBBB", "...."),
    _BarStyle("#117733", "xx"),
    _BarStyle("#FFFFFF", "\\\\"),
)
_CLUSTER_WIDTH = 0.8  # of the step from one cluster of bars to the next
_MAX_PROFILE_FEATURES = 200


def _draw_grouped_bars(ax: Axes, table: pd.DataFrame, *, vertical: bool) -> list[Patch]:
    """Draw a cluster of bars for each row. Returns a legend handle for each column."""
    n_rows, n_columns = table.shape
    bar_width = _CLUSTER_WIDTH / n_columns
    cluster_starts = np.arange(n_rows) - _CLUSTER_WIDTH / 2
    handles = []
    for number in range(n_columns):
        colour, hatch = _BAR_STYLES[number % len(_BAR_STYLES)]
        style: dict[str, Any] = {
            "facecolor": colour,
            "hatch": hatch,
            "edgecolor": "#333333",
            "linewidth": 0.3,
        }
        positions = cluster_starts + bar_width * (number + 0.5)
        if vertical:
            ax.bar(positions, table.iloc[:, number], width=bar_width, **style)
        else:
            ax.barh(positions, table.iloc[:, number], height=bar_width, **style)
        handles.append(Patch(**style))
    if vertical:
        ax.axhline(0, color="black", linewidth=0.6)
    else:
        ax.axvline(0, color="black", linewidth=0.6)
    return handles


@styled
def draw_horizontal_bars(
    values: pd.Series | pd.DataFrame,
    history: History,
    *,
    label: str,
    legend: bool = True,
    title: str | None,
    ax: Axes | None,
) -> Axes:
    """Draw what `bars` draws, with the caption of `history` and without recording a step."""
    table = pd.DataFrame(values)
    n_rows, n_columns = table.shape
    if table.index.name == "feature":
        row_labels = [format_feature(feature) for feature in table.index]
    else:
        max_length = get_page().limit_label_length(60) + 6
        row_labels = shorten_apart(table.index, max_length)
    row_height = 0.1 + 0.08 * n_columns
    width = 6.5 + measure_widest(row_labels, 8)
    ax = ensure_axes(ax, width, 1.4 + row_height * n_rows, keep_height=True)

    handles = _draw_grouped_bars(ax, table, vertical=False)
    ax.set_yticks(range(n_rows), row_labels, fontsize=8)
    ax.set(ylim=(n_rows - 0.4, -0.6), xlabel=spell_out(label))
    if label.startswith("share "):
        show_as_percent(ax.xaxis)
    if legend and n_columns > 1:
        add_legend(ax, handles, [shorten(name, 34) for name in table.columns])
    return add_caption_and_numbers(ax, table, history, title)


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
        A heading above the caption.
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
    return draw_horizontal_bars(values, get_history(values), label=label, legend=legend, title=title, ax=ax)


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
        A heading above the caption.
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
    n_texts, n_features = table.shape
    if n_texts > len(_BAR_STYLES) or n_features > _MAX_PROFILE_FEATURES:
        raise ValueError(
            f"A profile shows up to {len(_BAR_STYLES)} texts and {_MAX_PROFILE_FEATURES} features, "
            f"not {table.shape}."
        )
    ax = ensure_axes(ax, max(6, 0.15 * n_features + 2.2), 3.2)
    handles = _draw_grouped_bars(ax, table.T, vertical=True)
    feature_labels = [format_feature(feature) for feature in table.columns]
    longest = max(len(text) for text in feature_labels)
    rotation = 90 if longest > 1 else 0
    ax.set_xticks(range(n_features), feature_labels, rotation=rotation, fontsize=7.5)
    ax.set(xlim=(-0.7, n_features - 0.3), ylabel=label)
    add_legend(ax, handles, [shorten(name, 30) for name in table.index])
    return add_caption_and_numbers(ax, table, get_history(table), title)


def _name_values(settings: dict[str, Any]) -> str:
    """Say what kind of value a measure with these settings compares."""
    if settings.get("metric") == "chi2":
        return "count"
    if settings.get("scaling") == "z":
        return "z-score"
    if settings.get("scaling") == "none":
        return "relative frequency"
    return "scaled frequency"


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
        A heading above the caption.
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
    shown = table.head(top)
    if shared:
        shown = table.nlargest(top, "agreement").drop(columns="share")
    pair = table.attrs.get("pair", ["first", "second"])
    sides = shown[["first", "second"]].set_axis(pair, axis=1)
    settings = get_settings(table)
    label = _name_values(settings)
    if "share" in shown:
        row_labels = [
            f"{format_feature(feature)}  ({share:.1%})" for feature, share in shown["share"].items()
        ]
        sides.index = pd.Index(row_labels)
        label += " (in brackets: share of the distance)"
    ax = draw_horizontal_bars(sides, get_history(table), label=label, title=title, ax=ax)
    vars(ax)["features"] = list(shown.index)  # for the explorer's concordance
    return ax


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
        A heading above the caption.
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
    shown = table
    if len(table) > 2 * top:
        shown = pd.concat([table.head(top), table.tail(top)])
    sides = shown[["first", "second"]].set_axis(table.attrs["pair"], axis=1)
    label = "share of the segments that have the word"
    return draw_horizontal_bars(sides, get_history(table), label=label, title=title, ax=ax)


@recorded
def factors(table: pd.DataFrame, *, title: str | None = None, ax: Axes | None = None) -> Axes:
    """Draw how much of the distances each factor accounts for, alone and beside the others.

    Parameters
    ----------
    table : DataFrame
        From `sl.factors`.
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
    >>> ax = sl.plot.factors(sl.factors(sl.distances(sl.load_counts("irish")), ["author", "genre"]))
    """
    shares = table[["alone", "unique"]].set_axis(["alone", "beside the others"], axis=1)
    labels = []
    for name, row in table.iterrows():
        test = "no test" if np.isnan(row["p"]) else f"p = {row['p']:.2g}"
        labels.append(f"{name}{'*' if row['note'] else ''}  ({test})")
    shares.index = pd.Index(labels)
    label = "share of the variation"
    if (table["note"] != "").any():
        label += " (* cannot be told apart from another)"
    return draw_horizontal_bars(shares, get_history(table), label=label, title=title, ax=ax)
