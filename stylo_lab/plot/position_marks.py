"""Named rules along a text: its acts, scenes or chapters, and the user's own marks."""

from collections.abc import Collection, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import StrMethodFormatter

from .figures import get_figure, measure_axes_height, measure_axes_width
from .text import POINTS_PER_INCH, make_printable, measure_text

Marks = Mapping[str, int] | Sequence[int]

# The levels of marks: the text's largest divisions (acts), those inside them (scenes), and the user's.
_DIVISION = 0
_SUBDIVISION = 1
_USER = 2
_RULE_STYLES: dict[int, dict[str, Any]] = {
    _DIVISION: {"colors": "black", "linewidth": 0.8, "linestyles": "-"},
    _SUBDIVISION: {"colors": "#333333", "linewidth": 0.6, "linestyles": ":"},
    _USER: {"colors": "black", "linewidth": 1.1, "linestyles": "--"},
}
_FONTSIZE = 7
_LINE_HEIGHT = 11  # points
_MAX_HEADROOM = 0.6  # of the axes' height
_MAX_RULES_PER_INCH = 3


class Mark(NamedTuple):
    position: float  # in words
    name: str
    level: int


class _Span(NamedTuple):
    """A stretch of one line of labels, in words. Line 0 is the highest."""

    line: int
    left: float
    right: float


class _Label(NamedTuple):
    mark: Mark
    text: str
    line: int
    ends_at_mark: bool  # for lack of room after it


def _read_user_marks(marks: Marks, n_words: float) -> list[Mark]:
    """Check the user's marks and sort them. In a list, each is named by its position."""
    names = list(marks)
    positions: list[Any] = list(marks.values()) if isinstance(marks, Mapping) else names
    for position in positions:
        if not (isinstance(position, Real) and 0 <= float(position) <= n_words):
            raise ValueError(
                f"A mark is a position in words, from 0 to {n_words:,}, "
                f'as in {{"Letter": 1200}}; not {position!r}.'
            )
    return sorted(Mark(position, str(name), _USER) for position, name in zip(positions, names))


def collect_marks(table: pd.DataFrame, user_marks: Marks | None, n_words: float) -> dict[int, list[Mark]]:
    """Collect the marks of each level: the divisions that came with the table, and the user's."""
    marks: dict[int, list[Mark]] = {_DIVISION: [], _SUBDIVISION: [], _USER: []}
    for position, name, level in table.attrs.get("marks", ()):
        if level in (_DIVISION, _SUBDIVISION):
            marks[level].append(Mark(position, name, level))
    if user_marks is not None:
        marks[_USER] = _read_user_marks(user_marks, n_words)
    return marks


def _truncate_name(mark: Mark) -> str:
    """Cut off the end of a long name."""
    max_length = 40 if mark.level == _USER else 24
    name = mark.name
    if len(name) > max_length:
        name = name[: max_length - 1].rstrip() + "…"
    return make_printable(name)


def _count_lines(labels: list[_Label]) -> int:
    """Count the lines that these labels take up."""
    return max((label.line + 1 for label in labels), default=0)


def _find_free_line(occupied: list[_Span], left: float, right: float, first_line: int) -> int:
    """Find the highest line, from `first_line` down, in which this stretch is free."""
    blocked = {span.line for span in occupied if span.left < right and left < span.right}
    line = first_line
    while line in blocked:
        line += 1
    return line


def _assign_lines(
    marks: dict[int, list[Mark]], n_words: float, axes_width: float, preferred: Collection[float]
) -> list[_Label]:
    """Give each level's labels a line below those of the level before.

    A division's label that has no room is left out; those at `preferred` positions get their room first.
    A user's label that has no room goes a line down.
    """
    labels: list[_Label] = []
    for level, level_marks in marks.items():
        first_line = _count_lines(labels)
        occupied = []
        if level == _SUBDIVISION:
            # A scene's name must not reach into the next act, so block a sliver just before each act.
            sliver = n_words / 1e6
            for act in marks[_DIVISION]:
                occupied.append(_Span(first_line, act.position - sliver, act.position - sliver / 2))
        for mark in sorted(level_marks, key=lambda mark: mark.position not in preferred):
            text = _truncate_name(mark)
            length = (measure_text(text, _FONTSIZE) + 0.06) / axes_width * n_words
            ends_at_mark = mark.position + length > n_words
            left = mark.position - length if ends_at_mark else mark.position
            line = _find_free_line(occupied, left, left + length, first_line)
            has_room = line == first_line and not ends_at_mark
            if has_room or level == _USER:
                occupied.append(_Span(line, left, left + length))
                labels.append(_Label(mark, text, line, ends_at_mark))
    return labels


def _add_headroom(ax: Axes, n_lines: int) -> float:
    """Raise the y limit to make room for lines of labels. Returns their share of the axes' height."""
    needed = n_lines * _LINE_HEIGHT / POINTS_PER_INCH
    headroom = min(needed / measure_axes_height(ax), _MAX_HEADROOM)
    low, high = ax.get_ylim()
    ax.set_yticks([tick for tick in ax.get_yticks() if low <= tick <= high])
    ax.set_ylim(low, low + (high - low) / (1 - headroom))
    ax.spines["left"].set_bounds(low, high)
    return headroom


def _draw_rules(ax: Axes, marks: list[Mark], level: int, labels: list[_Label], headroom: float) -> None:
    """Draw a vertical rule at each mark of one level, up to its label if it has one."""
    n_lines = _count_lines(labels)
    line_at = {label.mark.position: label.line for label in labels if label.mark.level == level}
    is_crowded = len(marks) >= _MAX_RULES_PER_INCH * measure_axes_width(ax)
    positions = [mark.position for mark in marks]
    bottoms = []
    tops = []
    for position in positions:
        bottom = 0.0
        top = 1 - headroom
        if position in line_at:
            top = 1 - headroom * (line_at[position] / n_lines)
        elif is_crowded:  # rules would hide the data, so this one shrinks to a tick
            bottom = top - 0.03
        bottoms.append(bottom)
        tops.append(top)
    ax.vlines(positions, bottoms, tops, transform=ax.get_xaxis_transform(), **_RULE_STYLES[level])


def _draw_label(ax: Axes, label: _Label, y: float) -> None:
    """Print a label beside its rule, at a height given as a share of the axes."""
    if label.ends_at_mark:
        offset = -2
        alignment = "right"
    else:
        offset = 2
        alignment = "left"
    ax.annotate(
        label.text,
        xy=(label.mark.position, y),
        xycoords=("data", "axes fraction"),
        xytext=(offset, 0),
        textcoords="offset points",
        ha=alignment,
        va="center",
        fontsize=_FONTSIZE,
        bbox={"facecolor": "white", "linewidth": 0, "pad": 0.5},
    )


def draw_marks(
    ax: Axes, marks: dict[int, list[Mark]], n_words: float, preferred: Collection[float] = ()
) -> None:
    """Draw the marks, with their names above the data. Call it last, since it measures the axes."""
    ax.set_xlim(0, n_words)
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    get_figure(ax).draw_without_rendering()
    labels = _assign_lines(marks, n_words, measure_axes_width(ax), preferred)
    n_lines = _count_lines(labels)
    headroom = _add_headroom(ax, n_lines)
    for level, level_marks in marks.items():
        _draw_rules(ax, level_marks, level, labels, headroom)
    for label in labels:
        _draw_label(ax, label, y=1 - headroom * (label.line + 0.5) / n_lines)
