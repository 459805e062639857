"""What all figures share: colours that survive colour blindness and grey print, captions, and saving."""

import re
import textwrap
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache, wraps
from typing import Any, NamedTuple, ParamSpec, TypeVar

import matplotlib as mpl
import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.textpath import text_to_path

from ..core.history import History
from ..core.metadata import column
from .captions import caption_of
from .page import page

# Okabe and Ito's and Paul Tol's colours that are dark enough for text, and four more. With 9 markers, 99 pairs.
COLOURS = (
    *("#0072B2", "#D55E00", "#117733", "#882255", "#997700", "#332288", "#AA4499"),
    *("#009E9E", "#7F3B08", "#E0245E", "#6B9A00"),
)
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">")
DASHES: tuple[Any, ...] = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
GREY = "#666666"
_FALLBACK_FONTS = (
    *("Noto Sans", "Noto Sans Devanagari", "Noto Sans Thai", "Noto Sans CJK JP"),
    *("Nirmala UI", "Microsoft YaHei", "Malgun Gothic", "Leelawadee UI", "Arial Unicode MS"),
)
_INSTALLED = {font.name for font in fontManager.ttflist}
STYLE: Any = {
    "font.family": ["DejaVu Sans", *(name for name in _FALLBACK_FONTS if name in _INSTALLED), "sans-serif"],
    "font.size": 9,
    "text.parse_math": False,  # a user's $ is a dollar sign
    "text.usetex": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": mpl.rcsetup.cycler(color=COLOURS),
    "figure.facecolor": "white",
    "legend.frameon": False,
    "legend.fontsize": 8,
    "pdf.fonttype": 42,
    "svg.hashsalt": "stylo_lab",
}
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
Options = ParamSpec("Options")
Result = TypeVar("Result")


class Look(NamedTuple):
    colour: str
    marker: str


@contextmanager
def house_style(extra: Mapping[str, Any] | None = None) -> Iterator[None]:
    """Like rc_context, which would also undo Jupyter's switch to inline figures if that happened inside it."""
    wanted = STYLE | dict(extra or {})
    before = {key: mpl.rcParams[key] for key in wanted}
    mpl.rcParams.update(wanted)
    try:
        yield
    finally:
        mpl.rcParams.update(before)


def styled(draw: Callable[Options, Result]) -> Callable[Options, Result]:
    @wraps(draw)
    def with_style(*args: Options.args, **kwargs: Options.kwargs) -> Result:
        with house_style():
            return draw(*args, **kwargs)

    return with_style


def look(number: int) -> Look:
    return Look(COLOURS[number % len(COLOURS)], MARKERS[number % len(MARKERS)])


def groups(meta: pd.DataFrame, by: Any) -> tuple[pd.Series, dict[str, Look]]:
    """Each text's group as a string, and each group's look. Many different numbers become ranges."""
    labels = column(meta, by)
    if pd.api.types.is_numeric_dtype(labels) and labels.nunique() > 30:
        bands = labels.groupby(pd.qcut(labels.astype(float), 6, duplicates="drop"), observed=True)
        labels = bands.transform(lambda values: f"{values.min():g}–{values.max():g}")
    names = labels.astype(object).map(str).where(labels.notna(), "unknown")
    looks = {name: look(number) for number, name in enumerate(sorted(set(names[labels.notna()])))}
    return names, looks | ({"unknown": Look("black", "*")} if labels.isna().any() else {})


def printable(text: str) -> str:
    """No font has a control character, and no SVG file may."""
    return _CONTROL.sub("\ufffd", text)


def shorten(label: object, most: int = 60) -> str:
    text = printable(" ".join(str(label).split()))
    return text if len(text) <= most else f"{text[: most - most // 2 - 1]}…{text[-(most // 2) :]}"


def visible(feature: object) -> str:
    """Spaces at the edge of an n-gram would not show."""
    text = str(feature)
    return shorten(text.replace(" ", "␣") if text != text.strip() else text, 30)


@lru_cache(maxsize=20_000)
def inches(text: str, size: float) -> float:
    font = FontProperties(family=STYLE["font.family"], size=size)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / 72


def canvas(ax: Axes | None, width: float, height: float, *, rows: bool = False) -> Axes:
    """`rows`: the height is that of lines of type, and stays on a narrower page."""
    if ax is not None:
        return ax
    if inches_wide := page().inches:
        width, height = (
            inches_wide,
            height + 0.3 if rows else max(height * inches_wide / width, min(height, 3.2)),
        )
    return plt.subplots(figsize=(width, height), layout="constrained")[1]


@styled
def panels(columns: int = 1, rows: int = 1, *, size: tuple[float, float] = (4.6, 3.4), **options: Any) -> Any:
    """Make empty axes in the house style, to pass to the plots as `ax=`.

    Parameters
    ----------
    columns, rows : int
        How many panels side by side, and one above another.
    size : pair of float
        The width and height of each, in inches.
    **options
        Options of Matplotlib's `subplots`, such as `sharey=True`.

    Returns
    -------
    Axes or array of Axes
        One for each panel, row by row.

    Examples
    --------
    >>> left, right = sl.plot.panels(2)
    """
    if inches_wide := page().inches:
        if inches_wide / columns < 3:
            columns, rows, options = 1, rows * columns, options | {"sharey": False}
        size = (inches_wide / columns, size[1])
    axes = plt.subplots(
        rows, columns, figsize=(size[0] * columns, size[1] * rows), layout="constrained", **options
    )[1]
    return axes if rows * columns == 1 else axes.ravel()


def caption_lines(history: History, width: float) -> list[str]:
    return textwrap.wrap(printable(caption_of(history)), max(24, int(width * 17))) if page().caption else []


def finish(ax: Axes, numbers: pd.DataFrame, history: History, title: str | None, width: float = 0) -> Axes:
    """Print the settings above the plot, and keep its numbers for `save`."""
    figure = figure_of(ax)
    width = width or 0.85 * ax.get_position().width * figure.get_figwidth()
    ax.set(xlabel=printable(ax.get_xlabel()), ylabel=printable(ax.get_ylabel()))
    if page().inches and figure.get_layout_engine() is not None:
        label = ax.get_xlabel()
        ax.set_xlabel("")
        figure.draw_without_rendering()
        width = ax.get_position().width * figure.get_figwidth()
        ax.set_xlabel(textwrap.fill(label, max(16, int(width * 14))), fontsize=8)
    lines = caption_lines(history, width)
    ax.set_title("\n".join(lines), loc="left", fontsize=7, color=GREY, y=1, pad=4)
    if page().inches and figure.get_layout_engine() is not None:
        figure.set_figheight(figure.get_figheight() + 0.12 * max(len(lines) - 2, 0))
    if title:
        wrapped = textwrap.fill(printable(title), max(20, int(width * 12)))
        rise = (0, 5 + 9 * len(lines))
        ax.annotate(wrapped, (0, 1), rise, "axes fraction", "offset points", va="bottom", weight="bold")
    vars(ax)["numbers"] = numbers.assign(panel=title) if title else numbers
    return ax


@styled
def footnote(ax: Axes, text: str) -> Axes:
    """Print a remark below a figure, such as which texts it leaves out.

    Parameters
    ----------
    ax : Axes
        What a plot function returned.
    text : str
        The remark. If it is empty, nothing is printed.

    Returns
    -------
    Axes
        The same plot.

    Examples
    --------
    >>> ax = sl.plot.footnote(sl.plot.bars(sl.load_counts("irish").lengths), "Prefaces are left out.")
    """
    figure = figure_of(ax)
    width, height = figure.get_size_inches()
    if lines := [
        line for part in text.split("\n") for line in textwrap.wrap(printable(part), int(17 * width) - 3)
    ]:
        added = 0.12 * len(lines) + 0.08
        figure.set_figheight(height + added)
        if figure.get_layout_engine() is None:  # its axes were placed by hand
            for one in figure.axes:
                left, bottom, wide, high = one.get_position().bounds
                one.set_position(
                    (
                        left,
                        (bottom * height + added) / (height + added),
                        wide,
                        high * height / (height + added),
                    )
                )
        figure.supxlabel("\n".join(lines), x=0.01, ha="left", fontsize=7, color=GREY)
    return ax


def side_legend(
    ax: Axes, handles: list, labels: list[str], title: str | None = None, markerscale: float = 1
) -> None:
    """Beside the plot, or below it on a narrow page."""
    figure, labels = figure_of(ax), list(map(printable, labels))
    shared: dict[str, Any] = {
        "title": title and printable(title),
        "alignment": "left",
        "markerscale": markerscale,
    }
    if not page().narrow:
        ax.legend(handles, labels, loc="upper left", bbox_to_anchor=(1.01, 1), borderaxespad=0, **shared)
        return
    columns = max(1, int((figure.get_figwidth() - 0.1) / (0.45 + max(inches(label, 7) for label in labels))))
    figure.set_figheight(figure.get_figheight() + 0.16 * (-(-len(labels) // columns) + 1))
    figure.legend(
        handles, labels, loc="outside lower center", ncols=columns, fontsize=7, columnspacing=1, **shared
    )


def figure_of(drawn: Any) -> Figure:
    """The figure behind axes, several axes or a live view."""
    first = drawn[0] if pd.api.types.is_list_like(drawn) else drawn
    figure = first if isinstance(first, Figure) else getattr(first, "figure", None)
    if not isinstance(figure, Figure):
        raise TypeError(f"Expected what a plot function returns, not {type(drawn).__name__}.")
    return figure
