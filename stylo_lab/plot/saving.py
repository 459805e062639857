"""Write a figure to files, laid out for a journal's page if that is wanted."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from ..core.checks import choose
from ..core.files import PathLike, atomic
from ..exchange.spreadsheets import export
from .page import Page, on_page, turn_grey
from .style import figure_of, house_style

FORMATS = (".png", ".svg", ".pdf")


def numbers_of(figure: Figure) -> pd.DataFrame | None:
    tables = [ax.numbers for ax in figure.axes if hasattr(ax, "numbers")]
    return pd.concat(tables) if tables else None


def _laid_out_anew(drawn: Any, wanted: Page, grey: bool) -> Figure:
    redraw: Callable[[], Any] | None = getattr(drawn, "redraw", None)
    if redraw is None:
        raise ValueError(
            "Only a figure that one call of sl.plot or sl.live made can be laid out anew. "
            "For several panels, draw them in a function and pass that to sl.live."
        )
    with on_page(wanted):
        figure = figure_of(redraw())
    plt.close(figure)
    if grey:
        turn_grey(figure)
    return figure


def save(
    drawn: Any,
    path: PathLike,
    *,
    width_cm: float | None = None,
    grey: bool = False,
    labels: str | None = None,
    caption: bool = True,
    numbers: pd.DataFrame | None = None,
) -> list[Path]:
    """Write a figure to files.

    Parameters
    ----------
    drawn : Axes, Figure or live view
        What a plot function, `sl.live` or `sl.explore` returned.
    path : str or Path
        Ending in .png, .svg or .pdf, it gets that format. Without a suffix it gets all three, and the
        figure's numbers as CSV.
    width_cm : float, optional
        The width on the page, from 6 to 60. The figure is drawn anew, so that its type stays legible.
    grey : bool
        Without colour.
    labels : str, optional
        The metadata column to name the texts by, such as "title".
    caption : bool
        Whether to print the line of settings.
    numbers : DataFrame, optional
        The numbers to write, for a figure that you drew yourself.

    Returns
    -------
    list of Path
        The files written.

    Examples
    --------
    >>> tree = sl.plot.dendrogram(sl.distances(sl.load_counts("irish")))
    >>> [path.name for path in sl.plot.save(tree, "tree", width_cm=8, grey=True, labels="title")]
    ['tree.png', 'tree.svg', 'tree.pdf', 'tree.csv']
    """
    figure, target, wanted = figure_of(drawn), Path(path), Page(width_cm, labels, caption)
    if target.suffix.lower() in (".jpg", ".jpeg", ".tif", ".tiff", ".eps"):
        choose("figure format", target.suffix, FORMATS)
    single = target.suffix.lower() in FORMATS
    written = [target] if single else [target.with_name(target.name + suffix) for suffix in FORMATS]
    numbers = numbers_of(figure) if numbers is None else numbers
    with house_style():
        figure = _laid_out_anew(drawn, wanted, grey) if grey or wanted != Page() else figure
        dpi = min(600 if wanted.narrow else 300, 9000 / figure.get_size_inches().max())
        for file in written:
            with atomic(file) as scratch:
                figure.savefig(scratch, dpi=dpi)
            figure.set_layout_engine("none")  # the other formats keep this layout
    if numbers is not None and not single:
        written.append(target.with_name(target.name + ".csv"))
        export(numbers, written[-1])
    return written
