"""Colours, markers and line styles that survive colour blindness and grey print."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.collections import Collection
from matplotlib.colors import ListedColormap, to_hex, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text

from ..core.kinds import holds_dates, read_categories, read_numbers, read_years
from ..core.metadata import get_labels
from ..core.ordering import make_natural_key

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
_MAX_STEPS = 10  # of a colour ramp; more values are put into ranges
_N_RANGES = 8
_RAMP_END = 0.8  # the rest is too light for text
_NUMBERED = re.compile(r"(?:[^\W\d_]+\.? )?-?\d")  # as in "1–20" or "chapter 3"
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


def _keep_known(values: pd.Series) -> pd.Series:
    """Make "?" missing, and among dates whatever has no year."""
    readings = read_years(values) if holds_dates(values) else read_categories(values)
    return values.where(readings.notna())


def rank_values(values: pd.Series) -> pd.Series:
    """Number the values from 0 in their order: that of numbers, dates or an ordered Categorical, or 2 before 10."""
    known = _keep_known(values).dropna()
    if isinstance(known.dtype, pd.CategoricalDtype) and known.cat.ordered:
        in_order = known.cat.remove_unused_categories().cat.categories.tolist()
    else:
        in_order = sorted(known.unique(), key=make_natural_key)
        numbers = read_years(known) if holds_dates(known) else read_numbers(known)
        if numbers.notna().all():
            in_order.sort(key=dict(zip(known, numbers)).__getitem__)
    return values.astype(object).map({value: rank for rank, value in enumerate(in_order)}).astype(float)


def is_ordered(values: pd.Series) -> bool:
    """Say whether the values are steps, as years and chapters are. The numbers of authors and clusters are names."""
    if values.name in ("author", "cluster", "work", "title") or values.nunique() < 3:
        return False
    if isinstance(values.dtype, pd.CategoricalDtype):
        return values.cat.ordered
    if pd.api.types.is_numeric_dtype(values) or holds_dates(values):
        return True
    return all(_NUMBERED.match(str(value)) for value in _keep_known(values).dropna())


def _write(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _name_range(names: pd.Series) -> str:
    first, last = names.iloc[0], names.iloc[-1]
    if first == last:
        return first
    return f"{first}–{last}" if f"{first}{last}".isdecimal() else f"{first} to {last}"


def assign_groups(meta: pd.DataFrame, by: Any) -> tuple[pd.Series, dict[str, GroupStyle]]:
    """Put each text in a group. Returns each text's group as a string, and the groups' styles in their order."""
    values = get_labels(meta, by)
    ranks = rank_values(values).dropna().sort_values()
    group_of = values[ranks.index].astype(object).map(_write)
    if is_ordered(values):
        if ranks.nunique() > _MAX_STEPS:
            if holds_dates(values):
                group_of = read_years(values)[ranks.index].map(_write)
            group_of = group_of.groupby(ranks * _N_RANGES // ranks.nunique()).transform(_name_range)
        groups = group_of.unique()
        ramp = colormaps["plasma"](np.linspace(0, _RAMP_END, len(groups)))
        styles = {group: GroupStyle(to_hex(colour), MARKERS[0]) for group, colour in zip(groups, ramp)}
    else:
        styles = {group: pick_style(number) for number, group in enumerate(group_of.unique())}
    if len(ranks) < len(values):
        styles[UNKNOWN_GROUP] = UNKNOWN_STYLE
    return group_of.astype(object).reindex(meta.index, fill_value=UNKNOWN_GROUP), styles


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
