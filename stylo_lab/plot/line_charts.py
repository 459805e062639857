"""The curves of a sweep."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator

from ..core.checks import Refusal, check_choice
from ..core.history import Step
from ..core.recording import recorded
from ..core.result_history import get_history
from ..delta.phrases import phrase_settings
from ..delta.sweeps import SETTINGS
from .axis import choose_log_locator, set_log_ticks, show_as_percent, spell_out
from .colours import GREY, pick_linestyle, pick_style
from .figures import ensure_axes
from .margins import add_caption_and_numbers, add_legend
from .page import get_page
from .style import styled

_MAX_MARKERS_PER_LINE = 10
_PUBLISHED_STYLE: dict[str, Any] = {
    "marker": "o",
    "linestyle": "",
    "fillstyle": "none",
    "markeredgewidth": 0.6,
}


def _find_varying_settings(table: pd.DataFrame, x: str) -> list[str]:
    """List the settings other than `x` that have more than one value in the table."""
    settings = [name for name in SETTINGS if name in table and name != x]
    return [name for name in settings if table[name].nunique(dropna=False) > 1]


def _measure_implies(table: pd.DataFrame, settings: list[str]) -> bool:
    """Tell whether these settings vary only with the named measure."""
    if "measure" not in settings:
        return False
    n_values = table.groupby("measure")[settings].nunique()
    return (n_values <= 1).all(axis=None)


def _find_fixed_settings(table: pd.DataFrame, varying: list[str]) -> dict[str, Any]:
    """Read the value of each setting that is not among the `varying` ones, for the caption."""
    fixed = {}
    for name in SETTINGS:
        if name in table and name not in varying:
            value = table[name].iloc[0]
            if pd.notna(value):
                fixed[name] = value
    return fixed


def _label_line(by: list[str], values: tuple) -> str:
    """Name a line after its values in the columns `by`, as in "cosine, p = 2"."""
    parts = []
    for name, value in zip(by, values):
        if isinstance(value, str):
            parts.append(value)
        elif pd.notna(value):
            parts.append(f"{name} = {value:g}")
    return ", ".join(parts)


def _split_into_lines(table: pd.DataFrame, by: list[str]) -> dict[str, pd.DataFrame]:
    """Split the table into the rows of each line, under the line's label."""
    if not by:
        return {"": table}
    grouped = table.groupby(by, sort=False, dropna=False)
    return {_label_line(by, values): rows for values, rows in grouped}


def _have_same_points(first: pd.DataFrame, second: pd.DataFrame, x: str, y: str) -> bool:
    """Tell whether one line would lie exactly on the other."""
    return len(first) == len(second) and np.allclose(first[[x, y]], second[[x, y]])


def _draw_line(ax: Axes, rows: pd.DataFrame, x: str, y: str, number: int, *, is_repeat: bool) -> Line2D:
    """Draw one line, and its band if it has one. A repeat goes broad and pale behind the line it would hide."""
    colour, marker = pick_style(number)
    (line,) = ax.plot(
        rows[x],
        rows[y],
        color=colour,
        linestyle=pick_linestyle(number),
        linewidth=1.4,
        marker=marker,
        markersize=4,
        markevery=math.ceil(len(rows) / _MAX_MARKERS_PER_LINE),
    )
    if is_repeat:
        line.set(linestyle="-", linewidth=6, alpha=0.3, marker="", zorder=1)
    if "low" in rows and "high" in rows:
        ax.fill_between(rows[x], rows["low"], rows["high"], color=colour, alpha=0.15, linewidth=0)
    return line


def _merge_published(rows: pd.DataFrame, published: pd.DataFrame, y: str) -> pd.DataFrame:
    """Add the column `published` to a line's rows: the published value of `y` for the same settings."""
    shared = [name for name in SETTINGS if name in published and name in rows]
    keys = [name for name in shared if rows[name].notna().all()]
    points = published[[*keys, y]].rename(columns={y: "published"})
    if "p" in keys:
        rows = rows.astype({"p": float})
    decimals = {"p": 4}  # so that exponents match in spite of rounding errors
    return rows.round(decimals).merge(points.round(decimals), on=keys, how="left")


def _use_log_axis(ax: Axes, values: pd.Series) -> None:
    """Make the x axis logarithmic, with ticks that suit this column."""
    ax.set_xscale("log")
    if values.name == "p":
        locator = LogLocator(base=2)
    else:
        max_ratio = 10 if get_page().is_narrow else 100
        locator = choose_log_locator(values.min(), values.max(), max_ratio)
    set_log_ticks(ax, locator, ",g")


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
        A heading above the caption.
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
    check_choice("column", x, table.columns)
    check_choice("column", y, table.columns)
    varying = _find_varying_settings(table, x)
    if by is None:
        if _measure_implies(table, varying):
            varying = ["measure"]
        by = varying
    elif isinstance(by, str):
        by = [by]
    lines = _split_into_lines(table, list(by))

    ax = ensure_axes(ax, 8, 4.2)
    handles = []
    drawn: list[pd.DataFrame] = []
    for number, rows in enumerate(lines.values()):
        if rows[x].duplicated().any():
            raise Refusal(f"A line has several values at one {x}.", "Name what tells them apart in by=.")
        rows = rows.sort_values(x)
        is_repeat = any(_have_same_points(earlier, rows, x, y) for earlier in drawn)
        line = _draw_line(ax, rows, x, y, number, is_repeat=is_repeat)
        if published is not None:
            rows = _merge_published(rows, published, y)
            ax.plot(rows[x], rows["published"], color=line.get_color(), markersize=5, **_PUBLISHED_STYLE)
        handles.append(line)
        drawn.append(rows)
    numbers = pd.concat(drawn, ignore_index=True)

    if log:
        _use_log_axis(ax, table[x])
    ax.set(xlabel=spell_out(x), ylabel=spell_out(y))
    if y == "accuracy" or spell_out(y).startswith("share "):
        show_as_percent(ax.yaxis)
    ax.grid(color="#E5E5E5", linewidth=0.6)
    labels = list(lines)
    if "published" in numbers and numbers["published"].notna().any():
        handles.append(Line2D([], [], color=GREY, **_PUBLISHED_STYLE))
        labels.append("published")
    if legend and any(labels):
        add_legend(ax, handles, labels)

    fixed = _find_fixed_settings(table, [x, *varying, *by])
    step = Step("curves", caption=phrase_settings(fixed))
    return add_caption_and_numbers(ax, numbers, get_history(table).then(step), title)
