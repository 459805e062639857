"""Put labels beside the points of a scatter plot, so that none covers another.

The search is in typographic points from the figure's lower left corner. A box is given by its lower left
and its upper right corner, `low` and `high`.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from .figures import get_figure
from .page import get_page
from .text import POINTS_PER_INCH, measure_text

# A box costs its distance from its point, and these penalties.
_LEADER_LINE_PENALTY = 8
_COVERED_POINT_PENALTY = 20
_MAX_PENALIZED_POINTS = 3
_SHORTLIST_LENGTH = 60  # counting covered points is slow, so it is done for the nearest boxes only


class PointLabel(NamedTuple):
    text: str
    x: float  # in data coordinates
    y: float
    colour: str


def _list_adjacent_offsets(width: float, height: float) -> np.ndarray:
    """List the offsets (8, 2) from a point to the lower left corner of a label next to it, best first."""
    return np.array(
        [
            (4, -height / 2),  # right
            (-width - 3, -height / 2),  # left
            (-width / 2, 3),  # above
            (-width / 2, -height - 3),  # below
            (2, 2),  # the four corners
            (-width - 2, 2),
            (2, -height - 2),
            (-width - 2, -height - 2),
        ]
    )


class _LabelPlacer:
    """Places labels one by one in axes that are laid out, and remembers the boxes that they occupy."""

    def __init__(self, ax: Axes, points: np.ndarray) -> None:
        self.ax = ax
        self.fontsize = 6 if get_page().is_narrow else 7
        self.points_per_pixel = POINTS_PER_INCH / get_figure(ax).dpi
        self.axes_low = np.array(ax.bbox.min) * self.points_per_pixel
        self.axes_high = np.array(ax.bbox.max) * self.points_per_pixel
        self.markers = ax.transData.transform(points) * self.points_per_pixel
        self.occupied_low = np.empty((0, 2))
        self.occupied_high = np.empty((0, 2))

    def place(self, label: PointLabel, *, may_move_away: bool) -> None:
        """Draw a label in the cheapest free box, or leave it out if there is none."""
        width = measure_text(label.text, self.fontsize) * POINTS_PER_INCH * 1.08 + 3
        height = self.fontsize + 3
        anchor = self.ax.transData.transform((label.x, label.y)) * self.points_per_pixel
        offsets = _list_adjacent_offsets(width, height)
        n_adjacent = len(offsets)
        if may_move_away:
            offsets = np.vstack([offsets, self._list_grid_corners(height) - anchor])
        low = anchor + offsets
        high = low + (width, height)
        needs_leader_line = np.arange(len(offsets)) >= n_adjacent

        best = self._choose_box(anchor, low, high, needs_leader_line)
        if best is None:
            return
        self.occupied_low = np.vstack([self.occupied_low, low[best]])
        self.occupied_high = np.vstack([self.occupied_high, high[best]])
        self._draw_text(label, offsets[best] + 1)
        if needs_leader_line[best]:
            self._draw_leader_line(label, end=np.clip(anchor, low[best] + 1, high[best] - 1))

    def _list_grid_corners(self, label_height: float) -> np.ndarray:
        """List lower left corners (boxes, 2) on a grid over the whole axes."""
        left, bottom = self.axes_low
        right, top = self.axes_high
        x, y = np.meshgrid(np.arange(left, right, 9), np.arange(bottom, top, label_height / 2))
        return np.column_stack([x.ravel(), y.ravel()])

    def _find_free_boxes(self, low: np.ndarray, high: np.ndarray) -> np.ndarray:
        """Find the indices of the boxes that lie inside the axes and overlap no label."""
        is_inside = (low >= self.axes_low).all(axis=1) & (high <= self.axes_high).all(axis=1)
        overlaps_along_axis = (low[:, None] < self.occupied_high) & (high[:, None] > self.occupied_low)
        overlaps = np.all(overlaps_along_axis, axis=2)  # (boxes, labels)
        return np.flatnonzero(is_inside & ~np.any(overlaps, axis=1))

    def _count_covered_points(self, low: np.ndarray, high: np.ndarray) -> np.ndarray:
        """Count the markers under each box or just beside it."""
        within_along_axis = (self.markers > low[:, None] - 2) & (self.markers < high[:, None] + 2)
        is_covered = within_along_axis.all(axis=2)  # (boxes, markers)
        return is_covered.sum(axis=1)

    def _choose_box(
        self, anchor: np.ndarray, low: np.ndarray, high: np.ndarray, needs_leader_line: np.ndarray
    ) -> int | None:
        """Choose the index of the free box that costs least, or None if no box is free."""
        free = self._find_free_boxes(low, high)
        if len(free) == 0:
            return None
        gaps = np.clip(anchor, low, high) - anchor
        costs = np.hypot(gaps[:, 0], gaps[:, 1])
        costs[needs_leader_line] += _LEADER_LINE_PENALTY
        nearest_first = free[np.argsort(costs[free], kind="stable")]
        shortlist = nearest_first[:_SHORTLIST_LENGTH]
        n_covered = self._count_covered_points(low[shortlist], high[shortlist])
        penalties = _COVERED_POINT_PENALTY * np.minimum(n_covered, _MAX_PENALIZED_POINTS)
        return shortlist[np.argmin(costs[shortlist] + penalties)]

    def _draw_text(self, label: PointLabel, offset: np.ndarray) -> None:
        """Print a label at an offset from its point."""
        self.ax.annotate(
            label.text,
            xy=(label.x, label.y),
            xytext=tuple(offset),
            textcoords="offset points",
            va="bottom",
            fontsize=self.fontsize,
            color=label.colour,
            in_layout=False,
            zorder=4,
        )

    def _draw_leader_line(self, label: PointLabel, end: np.ndarray) -> None:
        """Join a point to its label, which has moved away from it."""
        end_x, end_y = self.ax.transData.inverted().transform(end / self.points_per_pixel)
        line = Line2D([label.x, end_x], [label.y, end_y], color=label.colour, linewidth=0.4, alpha=0.6)
        self.ax.add_artist(line)


def place_labels(
    ax: Axes, labels: Iterable[PointLabel], points: np.ndarray, optional_labels: Iterable[PointLabel] = ()
) -> None:
    """Put each label where it covers no other label and fewest points. Call it last, since it measures the axes.

    One of `labels` that has no room beside its point goes further off, with a line. An optional one is left out.
    """
    get_figure(ax).draw_without_rendering()
    placer = _LabelPlacer(ax, points)
    for label in labels:
        placer.place(label, may_move_away=True)
    for label in optional_labels:
        placer.place(label, may_move_away=False)
