"""What all figures share: colours that survive colour blindness and grey print, captions, and saving."""

import re
import textwrap
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache, wraps
from pathlib import Path
from typing import Any, NamedTuple, ParamSpec, TypeVar

import matplotlib as mpl
import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.textpath import text_to_path

from ..core.checks import choose
from ..core.files import PathLike, atomic
from ..core.history import History
from ..core.metadata import column
from ..exchange.spreadsheets import export
from .captions import caption_of

# From Okabe and Ito's and Paul Tol's palettes, those dark enough for text. 7 x 9 gives 63 distinct pairs.
COLOURS = ("#0072B2", "#D55E00", "#117733", "#882255", "#997700", "#332288", "#AA4499")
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


def canvas(ax: Axes | None, width: float, height: float) -> Axes:
    return plt.subplots(figsize=(width, height), layout="constrained")[1] if ax is None else ax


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
    axes = plt.subplots(
        rows, columns, figsize=(size[0] * columns, size[1] * rows), layout="constrained", **options
    )[1]
    return axes if rows * columns == 1 else axes.ravel()


def finish(ax: Axes, numbers: pd.DataFrame, history: History, title: str | None, width: float = 0) -> Axes:
    """Print the settings above the plot, and keep its numbers for `save`."""
    figure = figure_of(ax)
    width = width or 0.85 * ax.get_position().width * figure.get_figwidth()
    caption = textwrap.fill(printable(caption_of(history)), max(24, int(width * 17)))
    ax.set_title(caption, loc="left", fontsize=7, color=GREY, y=1, pad=4)
    if title:
        rise = 5 + 9 * len(caption.splitlines())
        wrapped = textwrap.fill(printable(title), max(20, int(width * 12)))
        ax.annotate(wrapped, (0, 1), (0, rise), "axes fraction", "offset points", va="bottom", weight="bold")
    ax.set(xlabel=printable(ax.get_xlabel()), ylabel=printable(ax.get_ylabel()))
    ax.__dict__["numbers"] = numbers.assign(panel=title) if title else numbers
    return ax


def side_legend(
    ax: Axes, handles: list, labels: list[str], title: str | None = None, markerscale: float = 1
) -> None:
    ax.legend(
        handles,
        list(map(printable, labels)),
        title=title and printable(title),
        loc="upper left",
        bbox_to_anchor=(1.01, 1),
        alignment="left",
        borderaxespad=0,
        markerscale=markerscale,
    )


def figure_of(drawn: Any) -> Figure:
    """The figure behind axes, several axes or a live view."""
    first = drawn[0] if pd.api.types.is_list_like(drawn) else drawn
    figure = first if isinstance(first, Figure) else getattr(first, "figure", None)
    if not isinstance(figure, Figure):
        raise TypeError(f"Expected what a plot function returns, not {type(drawn).__name__}.")
    return figure


@styled
def save(drawn: Any, path: PathLike, *, numbers: pd.DataFrame | None = None) -> list[Path]:
    """Write a figure to files.

    Parameters
    ----------
    drawn : Axes, Figure or live view
        What a plot function, `sl.live` or `sl.explore` returned.
    path : str or Path
        Ending in .png, .svg or .pdf, it gets that format. Without a suffix it gets all three, and the
        figure's numbers as CSV.
    numbers : DataFrame, optional
        The numbers to write, for a figure that you drew yourself.

    Returns
    -------
    list of Path
        The files written.

    Examples
    --------
    >>> d = sl.distances(sl.load_counts("irish"))
    >>> [path.name for path in sl.plot.save(sl.plot.dendrogram(d), "tree")]
    ['tree.png', 'tree.svg', 'tree.pdf', 'tree.csv']
    """
    figure, target = figure_of(drawn), Path(path)
    formats = [".png", ".svg", ".pdf"]
    if target.suffix.lower() in (".jpg", ".jpeg", ".tif", ".tiff", ".eps"):
        choose("figure format", target.suffix, formats)
    single = target.suffix.lower() in formats
    written = [target] if single else [target.with_name(target.name + suffix) for suffix in formats]
    dpi = min(300, 9000 / figure.get_size_inches().max())
    for file in written:
        with atomic(file) as scratch:
            figure.savefig(scratch, dpi=dpi)
        figure.set_layout_engine("none")  # the other formats keep this layout
    tables = (
        [numbers] if numbers is not None else [ax.numbers for ax in figure.axes if hasattr(ax, "numbers")]
    )
    if tables and not single:
        written.append(target.with_name(target.name + ".csv"))
        export(pd.concat(tables), written[-1])
    return written
