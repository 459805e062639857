"""Draw a tree's branches, markers and labels, quickly enough to follow a slider."""

import math
from collections import defaultdict
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform, offset_copy

from ..core.history import History
from ..exploring.trees import Tree
from .colours import GREY, MARKERS, UNKNOWN_STYLE, GroupStyle, assign_groups
from .figures import get_figure, make_axes_with_margins, measure_axes_height, measure_axes_width
from .margins import add_caption_and_numbers, wrap_caption
from .page import get_page
from .text import POINTS_PER_INCH, SMALL_CHARACTERS_PER_INCH, UnmeasuredText, measure_widest, shorten_apart
from .tree_layout import TreeLayout

_ROW_HEIGHT = 0.135  # inches
_BRANCHES_WIDTH = 4.4
_MIN_FONTSIZE = 4.5
_MAX_UNFOLDED_TEXTS = 300
_N_FOLDED_ROWS = 60
_MIXED_STYLE = GroupStyle(GREY, "o")
_LINE_BREAK = (math.nan, math.nan)  # Matplotlib lifts the pen at this point


def _make_marker_path(marker: str) -> Path:
    """Make a marker's outline at unit size."""
    style = MarkerStyle(marker)
    return style.get_path().transformed(style.get_transform())


_MARKER_PATHS = {marker: _make_marker_path(marker) for marker in (*MARKERS, UNKNOWN_STYLE.marker)}


def _measure_room_for_rows(ax: Axes | None) -> float:
    """Measure the height that the rows may fill, in points. A new figure grows as far as they need."""
    if ax is None:
        return math.inf
    return 0.8 * POINTS_PER_INCH * measure_axes_height(ax)


def _choose_max_rows(n_texts: int, room_for_rows: float) -> int:
    """Choose how many rows a tree may have, so that its labels stay legible."""
    wanted = n_texts if n_texts <= _MAX_UNFOLDED_TEXTS else _N_FOLDED_ROWS
    fitting = room_for_rows / _MIN_FONTSIZE
    return max(2, int(min(wanted, fitting)))


def _shorten_row_labels(layout: TreeLayout, right_margin: float) -> None:
    """Shorten the labels. On a page of fixed width, the branches keep a third of it."""
    width_cm = get_page().width_cm
    max_length = 80 if width_cm is None else int(4.3 * width_cm - SMALL_CHARACTERS_PER_INCH * right_margin)
    layout.labels = dict(zip(layout.labels, shorten_apart(layout.labels.values(), max_length)))


def _choose_top_margin(history: History, title: str | None, caption_width: float) -> float:
    """Choose the height in inches that the caption and the title need."""
    margin = 0.2 + 0.125 * len(wrap_caption(history, caption_width))
    if title:
        margin += 0.3
    if get_page().caption:
        margin = max(margin, 0.55)
    return margin


def _make_tree_axes(n_rows: int, width: float, *, top: float, right: float, bottom: float) -> Axes:
    left = 0.12 if get_page().is_narrow else 0.3
    height = max(2.0, _ROW_HEIGHT * n_rows) + top + bottom
    return make_axes_with_margins(width, height, left=left, right=right, top=top, bottom=bottom)


def _get_group_style(styles: dict[str, GroupStyle], group: str | None) -> GroupStyle:
    """Get a group's style, or the grey one of a branch that mixes groups."""
    if group is None:
        return _MIXED_STYLE
    return styles[group]


def _draw_branches(ax: Axes, layout: TreeLayout, styles: dict[str, GroupStyle]) -> None:
    """Draw the lines as one path for each colour, which is far quicker than one for each line."""
    paths: dict[str, list] = defaultdict(list)
    for line in layout.trace_lines():
        colour = _get_group_style(styles, line.group).colour
        paths[colour].extend([line.start, line.end, _LINE_BREAK])
    branches = LineCollection(list(paths.values()), colors=list(paths), linewidths=1.1, capstyle="projecting")
    ax.add_collection(branches, autolim=False)


def _draw_row_markers(ax: Axes, layout: TreeLayout, styles: dict[str, GroupStyle], fontsize: float) -> None:
    """Draw each row's marker just after the end of its branch."""
    row_styles = [_get_group_style(styles, layout.groups[node]) for node in layout.labels]
    markers = PathCollection(
        [_MARKER_PATHS[style.marker] for style in row_styles],
        sizes=[0.4 * fontsize**2],
        offsets=[layout.positions[node] for node in layout.labels],
        offset_transform=offset_copy(ax.transData, get_figure(ax), x=5, units="points"),
        transform=IdentityTransform(),
        facecolor=[style.colour for style in row_styles],
        linewidth=0,
    )
    ax.add_collection(markers, autolim=False)


def _draw_row_labels(ax: Axes, layout: TreeLayout, styles: dict[str, GroupStyle], fontsize: float) -> None:
    """Print each row's label after its marker."""
    font = FontProperties(size=fontsize)
    transform = offset_copy(ax.transData, get_figure(ax), x=11, y=-0.33 * fontsize, units="points")
    for node, label in layout.labels.items():
        x, y = layout.positions[node]
        colour = _get_group_style(styles, layout.groups[node]).colour
        text = UnmeasuredText(
            x, y, label, color=colour, fontproperties=font, transform=transform, clip_on=False
        )
        ax.add_artist(text)


def _set_tree_limits(ax: Axes, layout: TreeLayout, labels_width: float) -> None:
    """Run the x axis from the root down to zero, and on past it so that no figure can clip the labels."""
    max_height = 1.03 * max(fork.height for fork in layout.forks)
    if max_height == 0:
        max_height = 1
    axes_width = measure_axes_width(ax)
    branches_width = max(axes_width - labels_width, 0.15 * axes_width)
    ax.set_xlim(max_height, -max_height * labels_width / branches_width)
    ax.set_ylim(len(layout.labels) - 0.3, -0.7)
    ax.spines["bottom"].set_bounds(0, max_height)
    ax.spines[["left", "top", "right"]].set_visible(False)
    ax.yaxis.set_visible(False)


def draw_tree(
    tree: Tree,
    by: Any,
    max_rows: int | None,
    title: str | None,
    ax: Axes | None,
    *,
    right_margin: float = 0,
    extra_bottom_margin: float = 0,
) -> tuple[Axes, TreeLayout]:
    """Lay a tree out and draw it with its caption. The margins, in inches, are left free in a new figure."""
    page = get_page()
    group_of, styles = assign_groups(tree.meta, by)
    room_for_rows = _measure_room_for_rows(ax)
    if not max_rows:
        max_rows = _choose_max_rows(len(group_of), room_for_rows)
    layout = TreeLayout(tree.root, group_of.to_dict(), page.name_texts(tree.meta).to_dict(), max_rows)
    _shorten_row_labels(layout, right_margin)

    n_rows = len(layout.labels)
    max_fontsize = 7 if page.is_narrow else 7.5
    fontsize = min(max_fontsize, room_for_rows / n_rows)
    labels_width = 0.3 + 1.05 * measure_widest(layout.labels.values(), fontsize)
    if ax is None:
        width = page.width_inches
        if width is None:
            width = 0.3 + _BRANCHES_WIDTH + labels_width + right_margin
        top = _choose_top_margin(tree.history, title, caption_width=width - right_margin - 0.6)
        ax = _make_tree_axes(n_rows, width, top=top, right=right_margin, bottom=0.5 + extra_bottom_margin)

    _draw_branches(ax, layout, styles)
    _draw_row_markers(ax, layout, styles, fontsize)
    _draw_row_labels(ax, layout, styles, fontsize)
    _set_tree_limits(ax, layout, labels_width)
    add_caption_and_numbers(ax, layout.to_frame(), tree.history, title, width=measure_axes_width(ax) - 0.3)
    return ax, layout
