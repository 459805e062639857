"""Colours, markers and line styles that survive colour blindness and grey print."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.collections import Collection
from matplotlib.colors import ListedColormap, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text

from ..core.metadata import get_labels

# Okabe and Ito's and Paul Tol's colours that are dark enough for text, and four more. With 9 markers, 99 pairs.
COLOURS = (
    "#0072B2",
    "#D55E00",
    "#117733",
    "#882255",
    "#997700",
    "#332288",
    "#AA4499",
    "#009E9E",
    "#7F3B08",
    "#E0245E",
    "#6B9A00",
)
GREY = "#666666"
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">")
_LINESTYLES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
_MAX_NUMERIC_GROUPS = 30
_N_RANGES = 6
_LUMA_WEIGHTS = (0.299, 0.587, 0.114)  # of red, green and blue


class GroupStyle(NamedTuple):
    colour: str
    marker: str


UNKNOWN_GROUP = "unknown"
UNKNOWN_STYLE = GroupStyle("black", "*")


def pick_style(number: int) -> GroupStyle:
    """Pick the colour and marker of the group with this number, starting over when they run out."""
    return GroupStyle(COLOURS[number % len(COLOURS)], MARKERS[number % len(MARKERS)])


def pick_linestyle(number: int) -> Any:
    """Pick the dashes of the line with this number, starting over when they run out."""
    return _LINESTYLES[number % len(_LINESTYLES)]


def _bin_into_ranges(values: pd.Series) -> pd.Series:
    """Replace each number by the range of its quantile bin, such as "1840–1855"."""
    bins = pd.qcut(values.astype(float), _N_RANGES, duplicates="drop")
    by_bin = values.groupby(bins, observed=True)
    return by_bin.transform(lambda members: f"{members.min():g}–{members.max():g}")


def assign_groups(meta: pd.DataFrame, by: Any) -> tuple[pd.Series, dict[str, GroupStyle]]:
    """Put each text in a group. Returns each text's group as a string, and each group's style."""
    values = get_labels(meta, by)
    if pd.api.types.is_numeric_dtype(values) and values.nunique() > _MAX_NUMERIC_GROUPS:
        values = _bin_into_ranges(values)
    is_known = values.notna()
    group_of = values.astype(object).map(str).where(is_known, UNKNOWN_GROUP)
    known_groups = sorted(set(group_of[is_known]))
    styles = {group: pick_style(number) for number, group in enumerate(known_groups)}
    if not is_known.all():
        styles[UNKNOWN_GROUP] = UNKNOWN_STYLE
    return group_of, styles


def _to_grey_array(colours: Any) -> np.ndarray:
    """Convert colours to greys of the same brightness. Returns RGBA values (colours, 4)."""
    rgba = to_rgba_array(colours).copy()
    brightness = rgba[:, :3] @ _LUMA_WEIGHTS
    rgba[:, :3] = brightness[:, None]
    return rgba


def _to_grey(colour: Any) -> Any:
    """Convert one colour to grey, and leave "none" as it is."""
    greys = _to_grey_array(colour)
    if len(greys) == 0:
        return "none"
    return tuple(greys[0])


def turn_grey(figure: Figure) -> None:
    """Take the colour out of a figure. Its groups still differ by marker, line style or hatch."""
    for artist in figure.findobj():
        if isinstance(artist, Text):
            artist.set_color(_to_grey(artist.get_color()))
        elif isinstance(artist, Line2D):
            artist.set_color(_to_grey(artist.get_color()))
            artist.set_markerfacecolor(_to_grey(artist.get_markerfacecolor()))
            artist.set_markeredgecolor(_to_grey(artist.get_markeredgecolor()))
        elif isinstance(artist, Collection | AxesImage) and artist.get_array() is not None:
            colour_scale = artist.get_cmap()(np.linspace(0, 1, 256))
            artist.set_cmap(ListedColormap(_to_grey_array(colour_scale)))
        elif isinstance(artist, Collection):
            artist.set(
                facecolor=_to_grey_array(artist.get_facecolor()),
                edgecolor=_to_grey_array(artist.get_edgecolor()),
            )
        elif isinstance(artist, Patch):
            artist.set(facecolor=_to_grey(artist.get_facecolor()), edgecolor=_to_grey(artist.get_edgecolor()))
