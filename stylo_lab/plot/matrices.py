"""Tables as coloured grids."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..core.metadata import meta_of, settings_of
from ..delta.clustering import linkage, square
from .style import canvas, figure_of, finish, groups, inches, shorten, styled

_LABELS_UP_TO = 100
_PIXELS_UP_TO = 1500


def _label_inches(labels: list[str], size: float) -> float:
    return max(inches(label, size) for label in labels)


@styled
def heatmap(
    d: pd.DataFrame,
    *,
    method: str = "ward",
    by: Any = "author",
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Distances in the dendrogram's order. Past 100 texts they are sorted by group, and the groups are named."""
    from scipy.cluster.hierarchy import leaves_list

    order = leaves_list(linkage(d, method=method))
    n = len(order)
    ticks, labels = np.arange(n), [shorten(name, 36) for name in d.index[order]]
    if n > _LABELS_UP_TO:
        names = groups(meta_of(d), by)[0].to_numpy()
        order = order[np.argsort(names[order], kind="stable")]
        distinct, starts, sizes = np.unique(names[order], return_index=True, return_counts=True)
        ticks = starts + sizes // 2
        room = [0]
        for position in range(1, len(ticks)):
            room += [position] if ticks[position] - ticks[room[-1]] >= n / 60 else []
        ticks, labels = ticks[room], [shorten(name, 36) for name in distinct[room]]
    side = max(3.5, 0.115 * (n if n <= _LABELS_UP_TO else 65)) + _label_inches(labels, 7)
    ax = canvas(ax, side + 1.2, side + 0.7)
    shown = order[:: -(-n // _PIXELS_UP_TO)]
    values = square(d)[np.ix_(shown, shown)]
    np.fill_diagonal(values, np.nan)  # the zeros would use up the colour scale
    image = ax.imshow(values, cmap="cividis", interpolation="nearest", extent=(-0.5, n - 0.5, n - 0.5, -0.5))
    if n > _LABELS_UP_TO:  # and so would a few very close pairs
        image.set_clim(*np.nanpercentile(values, [0.5, 99.5]))
    ax.set_xticks(ticks, labels, rotation=90, fontsize=7)
    ax.set_yticks(ticks, labels, fontsize=7)
    figure_of(ax).colorbar(image, ax=ax, shrink=0.5, label="distance (dark is close)")
    numbers = pd.DataFrame(np.nan_to_num(values), d.index[shown], d.index[shown])
    return finish(ax, numbers, settings_of(d), title, side - _label_inches(labels, 7))


@styled
def grid(
    table: pd.DataFrame,
    *,
    label: str = "",
    digits: int = 2,
    low_is_dark: bool = False,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A small table with its values written in: a confusion matrix, p-values, accuracies."""
    rows, columns = ([shorten(name, 36) for name in names] for names in (table.index, table.columns))
    cell = 0.26 + 0.09 * digits
    upright = len(columns) > 7
    wrapped = columns if upright else [textwrap.fill(name, 12, break_long_words=False) for name in columns]
    columns = [line for name in wrapped for line in name.split("\n")] or [""]
    body = max(3.2, len(wrapped) * (cell if upright else max(cell, _label_inches(columns, 8) + 0.15)))
    height = 1.3 + 0.22 * len(rows) + upright * _label_inches(columns, 8)
    ax = canvas(ax, body + _label_inches(rows, 8) + 0.8, height)
    values = table.to_numpy(dtype=float)
    shade = (values - np.nanmin(values)) / ((np.nanmax(values) - np.nanmin(values)) or 1)
    shade = 1 - np.cbrt(shade) if low_is_dark else shade
    ax.imshow(shade, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for (row, place), value in np.ndenumerate(values):
        if not np.isnan(value) and (value or digits):
            colour = "white" if shade[row, place] > 0.6 else "black"
            tiny = low_is_dark and value < 10**-digits
            text = f"<{10**-digits:.{digits}f}" if tiny else f"{value:.{digits}f}"
            ax.text(place, row, text, ha="center", va="center", fontsize=7.5, color=colour)
    ax.set_xticks(range(len(wrapped)), wrapped, rotation=90 * upright, fontsize=8)
    ax.set_yticks(range(len(rows)), rows, fontsize=8)
    ax.set(xlabel=label or table.columns.name, ylabel=table.index.name)
    return finish(ax, table, settings_of(table), title, body)
