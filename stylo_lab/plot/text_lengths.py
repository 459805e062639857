"""The lengths of a corpus's texts, author by author."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..core.recording import recorded
from ..core.result_history import get_history
from ..reading.check import TRUSTED_WORDS
from .axis import choose_log_locator, set_log_ticks
from .colours import COLOURS, GREY
from .figures import ensure_axes
from .margins import add_caption_and_numbers, add_legend
from .page import get_page
from .style import styled
from .text import shorten

_MAX_AUTHORS = 40
_PLAIN_STYLE: dict[str, Any] = {"color": COLOURS[0], "marker": "o", "alpha": 0.7, "linewidth": 0}
_FLAGGED_STYLE: dict[str, Any] = {"color": COLOURS[1], "marker": "x", "linewidth": 1.4}


def _assign_rows(authors: pd.Series) -> pd.Series:
    """Name each text's row: its author, or one shared row for the authors with fewest texts."""
    names = authors.astype(object).fillna("(unknown)").map(str)
    most_frequent = names.value_counts().index[:_MAX_AUTHORS]
    n_others = names.nunique() - _MAX_AUTHORS
    return names.where(names.isin(most_frequent), f"({n_others} more authors)")


def _draw_strips(
    ax: Axes, words: pd.Series, row_of: pd.Series, rows: list[str], style: dict[str, Any]
) -> None:
    """Draw a marker for each of these texts, in its row."""
    import seaborn

    if len(words) > 0:
        seaborn.stripplot(x=words, y=row_of, order=rows, orient="y", jitter=False, ax=ax, **style)


def _format_words_axis(ax: Axes, words: pd.Series) -> None:
    """Make the x axis logarithmic, and wide enough for every text and for the trusted length."""
    low = min(words.min(), TRUSTED_WORDS) / 1.5
    high = max(words.max(), TRUSTED_WORDS) * 1.5
    ax.set_xscale("log")
    ax.set(xlim=(low, high), xlabel="words")
    max_ratio = 8 if get_page().is_narrow else 60
    set_log_ticks(ax, choose_log_locator(low, high, max_ratio), ",.0f")


def _format_authors_axis(ax: Axes, rows: list[str]) -> None:
    """Name the rows from the top down, each with a faint line to follow."""
    max_length = get_page().limit_label_length(40)
    ax.set(ylim=(len(rows) - 0.4, -0.6), ylabel="")
    ax.set_yticks(range(len(rows)), [shorten(row, max_length) for row in rows], fontsize=8)
    ax.grid(axis="y", color="#EEEEEE")
    ax.set_axisbelow(True)


@recorded
@styled
def lengths(check: pd.DataFrame, *, title: str | None = None, ax: Axes | None = None) -> Axes:
    """Draw how long each author's texts are, and which are flagged. Past 40 authors, the rest share a row.

    Parameters
    ----------
    check : DataFrame
        From `sl.check_corpus`.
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
    >>> ax = sl.plot.lengths(sl.check_corpus(sl.example_corpus()))
    """
    table = check[check["words"] > 0]
    words = table["words"]
    is_flagged = table["flags"] != ""
    row_of = _assign_rows(table["author"])
    rows = sorted(set(row_of))

    ax = ensure_axes(ax, 8.5, 1.5 + 0.19 * len(rows), keep_height=True)
    _draw_strips(ax, words[~is_flagged], row_of[~is_flagged], rows, _PLAIN_STYLE)
    _draw_strips(ax, words[is_flagged], row_of[is_flagged], rows, _FLAGGED_STYLE)
    trusted_line = ax.axvline(TRUSTED_WORDS, color=GREY, linestyle=":")
    _format_words_axis(ax, words)
    _format_authors_axis(ax, rows)

    handles = [
        Line2D([], [], linestyle="", **_PLAIN_STYLE),
        Line2D([], [], linestyle="", **_FLAGGED_STYLE),
        trusted_line,
    ]
    add_legend(ax, handles, ["text", "text with a flag", f"{TRUSTED_WORDS:,} words"])
    return add_caption_and_numbers(ax, table, get_history(check), title)
