"""Write a figure to files, laid out for a journal's page if that is wanted."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from ..core.checks import Refusal, check_choice
from ..core.files import PathLike, write_atomically
from ..exchange.spreadsheets import export
from .colours import turn_grey
from .figures import get_figure
from .page import DEFAULT_PAGE, Page, on_page
from .style import house_style

FORMATS = (".png", ".svg", ".pdf")
_UNSUPPORTED_FORMATS = (".jpg", ".jpeg", ".tif", ".tiff", ".eps")  # any other suffix is part of the name
_MAX_PIXELS = 9000  # along the longer side


def collect_numbers(figure: Figure) -> pd.DataFrame | None:
    """Gather the numbers behind all the plots in a figure, or None if none of them has any."""
    tables = [ax.numbers for ax in figure.axes if hasattr(ax, "numbers")]
    if not tables:
        return None
    return pd.concat(tables)


def list_printed(figure: Figure) -> list[str]:
    """List the names, scores and legends that a figure prints, each with its colour."""
    texts = list(figure.texts)
    texts += [text for legend in figure.findobj(Legend) for text in legend.get_texts()]
    texts += [text for ax in figure.axes for text in ax.texts]
    return sorted({f"{text.get_text()} {to_hex(text.get_color())}" for text in texts})


def _redraw_on_page(drawn: Any, page: Page) -> Figure:
    """Draw a plot again for another page, in a figure that a notebook will not show."""
    redraw: Callable[[], Any] | None = getattr(drawn, "redraw", None)
    if redraw is None:
        raise Refusal(
            "This figure cannot be laid out anew.",
            "Only a figure that one call of sl.plot or sl.live made can be. "
            "For several panels, draw them in a function and pass that to sl.live.",
        )
    with on_page(page):
        figure = get_figure(redraw())
    plt.close(figure)
    return figure


def _write_images(figure: Figure, paths: list[Path], page: Page) -> None:
    """Write a figure to each path, in the format that the suffix names."""
    dpi = 600 if page.is_narrow else 300
    dpi = min(dpi, _MAX_PIXELS / figure.get_size_inches().max())
    for path in paths:
        with write_atomically(path) as scratch:
            figure.savefig(scratch, dpi=dpi)
        figure.set_layout_engine("none")  # the other formats keep this layout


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
        The width on the page, from 6 to 60. The figure is drawn anew, so that its type stays legible. What you
        changed by hand is not carried over, here or under the next three options.
    grey : bool
        Without colour.
    labels : str, optional
        The metadata column to name the texts by, such as "title".
    caption : bool
        Whether to print the caption.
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
    figure = get_figure(drawn)
    target = Path(path)
    page = Page(width_cm, labels, caption)
    if target.suffix.lower() in _UNSUPPORTED_FORMATS:
        check_choice("figure format", target.suffix, FORMATS)  # raises, and lists the formats
    is_single_format = target.suffix.lower() in FORMATS
    paths = [target]
    if not is_single_format:
        paths = [target.with_name(target.name + suffix) for suffix in FORMATS]
    if numbers is None:
        numbers = collect_numbers(figure)

    with house_style():
        if grey or page != DEFAULT_PAGE:
            figure = _redraw_on_page(drawn, page)
        if grey:
            turn_grey(figure)
        _write_images(figure, paths, page)

    if numbers is not None and not is_single_format:
        csv_path = target.with_name(target.name + ".csv")
        export(numbers, csv_path)
        paths.append(csv_path)
    return paths
