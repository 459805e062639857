"""Tables as coloured grids."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..core.recording import recorded
from ..core.results import history_of, meta_to_draw
from ..delta.clustering import linkage, square
from .page import page
from .style import canvas, finish, groups, inches, shorten, styled

_LABELS_UP_TO = 100
_PIXELS_UP_TO = 1000
# seaborn draws the figure once to fit its labels, so ours are put on afterwards.
_BARE: dict[str, Any] = {"xticklabels": False, "yticklabels": False, "rasterized": True}


def _label_inches(labels: list[str], size: float) -> float:
    return max(inches(label, size) for label in labels)


@recorded
@styled
def heatmap(
    d: pd.DataFrame,
    *,
    method: str = "ward",
    by: Any = "author",
    meta: pd.DataFrame | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw all distances as a coloured square, with the texts in the dendrogram's order.

    Past 100 texts they are sorted by group, and the groups are named.

    Parameters
    ----------
    d : DataFrame
        Distances, from `sl.distances`.
    method : str
        How branches are joined; see `sl.linkage`.
    by : str or labels
        The metadata column that holds the groups, or a label for each text.
    meta : DataFrame, optional
        Metadata by text name, in place of what came with the input. Texts without any are drawn in black.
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
    >>> d = sl.distances(sl.load_counts("irish"))
    >>> ax = sl.plot.heatmap(d)
    """
    import seaborn
    from scipy.cluster.hierarchy import leaves_list

    order = leaves_list(linkage(d, method=method))
    n = len(order)
    about = meta_to_draw(d, meta, by=by)
    group_of, looks = groups(about, by)
    names, longest = group_of.to_numpy(), page().room(36) - 6 * page().narrow
    fitting = _LABELS_UP_TO if (wide := page().inches) is None else int(wide * 4.6)
    ticks, labels = np.arange(n), [shorten(name, longest) for name in page().names(about).iloc[order]]
    colours = [looks[name].colour for name in names[order]]
    if n > fitting:
        order = order[np.argsort(names[order], kind="stable")]
        distinct, starts, sizes = np.unique(names[order], return_index=True, return_counts=True)
        ticks = starts + sizes // 2
        room = [0]
        for position in range(1, len(ticks)):
            room += [position] if ticks[position] - ticks[room[-1]] >= n / min(60, fitting) else []
        ticks, labels = ticks[room], [shorten(name, longest) for name in distinct[room]]
        colours = [looks[name].colour for name in distinct[room]]
    side = max(3.5, 0.115 * (n if n <= _LABELS_UP_TO else 65)) + _label_inches(labels, 7)
    ax = canvas(ax, side + 1.2, (wide + 1 if wide else side + 0.7), rows=True)
    shown = order[:: -(-n // _PIXELS_UP_TO)]
    values = square(d)[np.ix_(shown, shown)]
    np.fill_diagonal(values, np.nan)  # the zeros would use up the colour scale
    low, high = np.nanpercentile(
        values, [0.5, 99.5] if n > _LABELS_UP_TO else [0, 100]
    )  # or a few close pairs
    bar = {
        "shrink": 0.5,
        "label": "distance (dark is close)",
        "location": "bottom" if page().narrow else "right",
    }
    seaborn.heatmap(values, vmin=low, vmax=high, cmap="cividis", cbar_kws=bar, ax=ax, **_BARE)
    places = (ticks + 0.5) * len(shown) / n
    ax.set_xticks(places, labels, rotation=90, fontsize=7)
    ax.set_yticks(places, labels, rotation=0, fontsize=7)
    for label, colour in zip(ax.get_xticklabels() + ax.get_yticklabels(), 2 * colours):
        label.set_color(colour)
    numbers = pd.DataFrame(np.nan_to_num(values), d.index[shown], d.index[shown])
    return finish(ax, numbers, history_of(d), title, side - _label_inches(labels, 7))


def _cell(value: float, digits: int, is_p: bool) -> str:
    if is_p and value < 10**-digits:
        return f"<{10**-digits:.{digits}f}"
    return f"{value:z.{digits}f}" if value or digits else ""


@recorded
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
    """Draw a small table with its values written in: a confusion matrix, p-values, accuracies.

    Parameters
    ----------
    table : DataFrame
        Numbers, with named rows and columns.
    label : str
        What the columns are.
    digits : int
        Decimal places. With 0, a zero is left blank.
    low_is_dark : bool
        Shade small values most, as suits p-values.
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
    >>> d = sl.distances(sl.load_counts("irish"))
    >>> ax = sl.plot.grid(sl.category_test(d), digits=3, low_is_dark=True)
    """
    import seaborn

    rows, columns = (
        [shorten(name, page().room(36)) for name in names] for names in (table.index, table.columns)
    )
    cell = 0.26 + 0.09 * digits
    upright = len(columns) > (2 if page().narrow else 7)
    wrapped = columns if upright else [textwrap.fill(name, 12, break_long_words=False) for name in columns]
    columns = [line for name in wrapped for line in name.split("\n")] or [""]
    body = max(3.2, len(wrapped) * (cell if upright else max(cell, _label_inches(columns, 8) + 0.15)))
    height = 1.3 + 0.22 * len(rows) + upright * _label_inches(columns, 8)
    ax = canvas(ax, body + _label_inches(rows, 8) + 0.8, height, rows=True)
    values = table.to_numpy(dtype=float)
    shade = (values - np.nanmin(values)) / ((np.nanmax(values) - np.nanmin(values)) or 1)
    shade = 1 - np.cbrt(shade) if low_is_dark else shade
    cells = np.vectorize(lambda value: _cell(value, digits, low_is_dark), otypes=[object])(values)
    written = {
        "annot": cells,
        "fmt": "",
        "annot_kws": {"fontsize": 6 if page().narrow else 7.5, "in_layout": False},
    }
    seaborn.heatmap(shade, vmin=0, vmax=1, cmap="Blues", cbar=False, ax=ax, **written, **_BARE)
    ax.set_xticks(np.arange(len(wrapped)) + 0.5, wrapped, rotation=90 * upright, fontsize=8)
    ax.set_yticks(np.arange(len(rows)) + 0.5, rows, rotation=0, fontsize=8)
    ax.set(xlabel=label or table.columns.name, ylabel=table.index.name)
    return finish(ax, table, history_of(table), title, body)
