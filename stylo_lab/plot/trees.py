"""Dendrograms and consensus trees."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FixedLocator, MaxNLocator
from matplotlib.transforms import Transform

from ..core.counts import override_meta
from ..core.recording import describe, recorded
from ..core.wording import format_share
from ..delta.partitions import name_method
from ..exploring.trees import Tree, make_tree
from .figures import get_figure, measure_axes_width
from .page import get_page
from .style import styled
from .text import SMALL_CHARACTERS_PER_INCH, SMALL_FONTSIZE
from .tree_drawing import draw_tree

_SCORE_LABELS = {
    "ari": "adjusted Rand index",
    "errors": "clustering errors",
    "separation": "separation",
    "accuracy": "nearest-neighbour\naccuracy",
}


def _format_distance_axis(ax: Axes) -> None:
    """Label the x axis, with ticks under the branches only and at least one besides zero."""
    max_height, right_limit = ax.get_xlim()
    branches_width = measure_axes_width(ax) * max_height / (max_height - right_limit)
    n_bins = int(np.clip(branches_width / 0.6, 1, 4))
    round_values = MaxNLocator(n_bins, min_n_ticks=1).tick_values(0, max_height)
    ticks = [value for value in round_values if 0 <= value <= max_height]
    if len(ticks) < 2:
        near_root = float(f"{0.94 * max_height:.2g}")  # rounded to two digits
        ticks = [0, near_root]
    ax.xaxis.set_major_locator(FixedLocator(ticks))
    ax.set_xlabel("distance at which branches join", loc="left")


def _format_scores(scores: pd.Series) -> list[str]:
    """Write each score as its label, with its value on the next line."""
    entries = []
    for name, value in scores.items():
        digits = 0 if name == "errors" else 3
        number = format_share(value) if name == "accuracy" else f"{value:z.{digits}f}"
        entries.append(f"{_SCORE_LABELS[name]}\n{number}")
    return entries


def _print_scores_in_box(ax: Axes, scores: pd.Series, x: float, y: float, transform: Transform) -> None:
    """Print the scores in a grey box, with its upper left corner at (x, y)."""
    text = "\n\n".join(_format_scores(scores))
    box = {"boxstyle": "square,pad=0.5", "facecolor": "#F2F2F2", "linewidth": 0}
    ax.text(x, y, text, transform=transform, va="top", fontsize=8, bbox=box)


def _print_scores_beside(ax: Axes, scores: pd.Series) -> None:
    """Print the scores in the figure's right margin."""
    figure = get_figure(ax)
    x = 1 - 1.35 / figure.get_figwidth()
    _print_scores_in_box(ax, scores, x, ax.get_position().y1, figure.transFigure)


def _print_scores_below(ax: Axes, scores: pd.Series) -> None:
    """Print the scores as running text at the foot of the figure."""
    figure = get_figure(ax)
    text = ", ".join(_format_scores(scores)).replace("\n", " ")
    wrapped = textwrap.fill(text, int(SMALL_CHARACTERS_PER_INCH * figure.get_figwidth()))
    figure.text(0.03, 0.04 / figure.get_figheight(), wrapped, va="bottom", fontsize=SMALL_FONTSIZE)


@recorded
@styled
def dendrogram(
    d: pd.DataFrame,
    *,
    method: str = "ward",
    by: Any = "author",
    meta: pd.DataFrame | None = None,
    scores: pd.Series | None = None,
    rows: int | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the texts as a tree. Those that join far to the right are alike.

    Parameters
    ----------
    d : DataFrame
        Distances, from `sl.distances`.
    method : str
        How branches are joined; see `sl.linkage`.
    by : str or labels
        The metadata column to colour by, or a label for each text.
    meta : DataFrame, optional
        Metadata by text name, in place of what came with the input. Texts without any are drawn in black.
    scores : Series, optional
        The result of `sl.score`, to print beside the tree.
    rows : int, optional
        Fold branches to fit this many rows. By default up to 300 texts are listed, and more fold to 60.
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
    Evert et al. (2017), Understanding and explaining Delta measures for authorship attribution, Fig. 3.

    Examples
    --------
    >>> d = sl.distances(sl.load_counts("irish"))
    >>> ax = sl.plot.dendrogram(d, method="ward.D", by="genre")
    """
    tree = make_tree(d, method, meta, by)
    describe(f"We joined the texts into a tree by {name_method(method).description}.")
    if scores is None:
        ax, _ = draw_tree(tree, by, rows, title, ax)
    elif ax is not None:  # the margins of the user's figure are not ours to write in
        draw_tree(tree, by, rows, title, ax)
        _print_scores_in_box(ax, scores, 0.02, 0.98, ax.transAxes)
    elif get_page().is_narrow:
        ax, _ = draw_tree(tree, by, rows, title, ax, extra_bottom_margin=0.3)
        _print_scores_below(ax, scores)
    else:
        ax, _ = draw_tree(tree, by, rows, title, ax, right_margin=1.5)
        _print_scores_beside(ax, scores)
    _format_distance_axis(ax)
    return ax


@recorded
@styled
def consensus_tree(
    tree: Tree,
    *,
    by: Any = "author",
    meta: pd.DataFrame | None = None,
    rows: int | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a consensus tree. Branch lengths mean nothing; the numbers are support.

    Parameters
    ----------
    tree : Tree
        From `sl.consensus_tree`.
    by : str or labels
        The metadata column to colour by, or a label for each text.
    meta : DataFrame, optional
        Metadata by text name, in place of what came with the input. Texts without any are drawn in black.
    rows : int, optional
        Fold branches to fit this many rows. By default up to 300 texts are listed, and more fold to 60.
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
    >>> ax = sl.plot.consensus_tree(sl.consensus_tree(sl.load_counts("irish")))
    """
    if not isinstance(tree, Tree):
        raise TypeError("Expected the result of sl.consensus_tree(counts).")
    tree = override_meta(tree, meta)
    ax, layout = draw_tree(tree, by, rows, title, ax)
    for fork in layout.forks:
        if fork.support is not None:
            ax.annotate(
                f"{fork.support * 100:.0f}",
                xy=layout.positions[fork],
                xytext=(-1.5, 1),
                textcoords="offset points",
                ha="right",
                va="bottom",
                fontsize=6,
            )
    ax.set_xticks([])
    ax.set_xlabel("numbers: % of the trees that hold the group", loc="left", fontsize=8)
    ax.spines["bottom"].set_visible(False)
    return ax
