"""Put labels beside the points of a scatter plot, so that none covers another label or a point.

The search is in typographic points from the figure's lower left corner. A box is given by its lower left
and its upper right corner, `low` and `high`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.transforms import offset_copy

from .figures import get_figure
from .page import get_page
from .text import POINTS_PER_INCH, UnmeasuredText, measure_text

_CLEARANCE = 3  # between a label and any point
_SHORTEST_LEADER = 9  # a shorter line would not be seen
_BOXES_AT_ONCE = 200


class PointLabel(NamedTuple):
    text: str
    x: float  # in data coordinates
    y: float
    colour: str


def _list_adjacent_offsets(width: float, height: float) -> np.ndarray:
    """List the offsets (8, 2) from a point to the lower left corner of a label next to it, best first."""
    return np.array(
        [
            (3, -height / 2),  # right
            (-width - 3, -height / 2),  # left
            (-width / 2, 3),  # above
            (-width / 2, -height - 3),  # below
            (2, 2),  # the four corners
            (-width - 2, 2),
            (2, -height - 2),
            (-width - 2, -height - 2),
        ]
    )


def _measure_gaps(points: np.ndarray, low: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Measure how far each box is from each point. Returns (boxes, points)."""
    steps = np.clip(points, low[:, None], low[:, None] + size) - points
    return np.hypot(steps[..., 0], steps[..., 1])


class _LabelPlacer:
    """Places labels one by one in axes that are laid out, and remembers the boxes that they occupy."""

    def __init__(self, ax: Axes, points: np.ndarray) -> None:
        self.ax = ax
        self.fontsize = 6 if get_page().is_narrow else 7
        self.points_per_pixel = POINTS_PER_INCH / get_figure(ax).dpi
        self.axes_low = np.array(ax.bbox.min) * self.points_per_pixel
        self.axes_high = np.array(ax.bbox.max) * self.points_per_pixel
        self.markers = ax.transData.transform(points) * self.points_per_pixel
        left, bottom = self.axes_low
        right, top = self.axes_high
        x, y = np.meshgrid(np.arange(left, right, 9), np.arange(bottom, top, 5))
        self.grid = np.column_stack([x.ravel(), y.ravel()])  # lower left corners
        self.occupied_low = np.empty((0, 2))
        self.occupied_high = np.empty((0, 2))

    def place(self, label: PointLabel) -> bool:
        """Draw a label beside its point, or else further off with a line. Returns whether there was room."""
        width = measure_text(label.text, self.fontsize) * POINTS_PER_INCH + 2
        size = np.array([width, self.fontsize + 3])
        anchor = self.ax.transData.transform((label.x, label.y)) * self.points_per_pixel
        low = self._choose_adjacent_box(anchor, size)
        if low is None:
            low = self._choose_distant_box(anchor, size)
            if low is None:
                return False
            self._draw_leader_line(label, end=np.clip(anchor, low + 1, low + size - 1))
        self.occupied_low = np.vstack([self.occupied_low, low])
        self.occupied_high = np.vstack([self.occupied_high, low + size])
        self._draw_text(label, low - anchor + (1, 2.5))
        return True

    def _find_free_boxes(self, low: np.ndarray, high: np.ndarray) -> np.ndarray:
        """Find the indices of the boxes that lie inside the axes and overlap no label."""
        is_inside = (low >= self.axes_low).all(axis=1) & (high <= self.axes_high).all(axis=1)
        overlaps_along_axis = (low[:, None] < self.occupied_high) & (high[:, None] > self.occupied_low)
        overlaps = np.all(overlaps_along_axis, axis=2)  # (boxes, labels)
        return np.flatnonzero(is_inside & ~np.any(overlaps, axis=1))

    def _choose_adjacent_box(self, anchor: np.ndarray, size: np.ndarray) -> np.ndarray | None:
        """Choose a free box that no other point is as near to, since it would seem to name that one."""
        low = anchor + _list_adjacent_offsets(*size)
        low = low[self._find_free_boxes(low, low + size)]
        others = self.markers[np.abs(self.markers - anchor).max(axis=1) > 1e-6]
        own_gaps = _measure_gaps(anchor[None], low, size)[:, 0]
        is_clear = _measure_gaps(others, low, size).min(axis=1, initial=np.inf) > own_gaps + 2
        return low[is_clear][0] if is_clear.any() else None

    def _choose_distant_box(self, anchor: np.ndarray, size: np.ndarray) -> np.ndarray | None:
        """Choose the nearest free box of a grid that covers no point."""
        gaps = _measure_gaps(anchor[None], self.grid, size)[:, 0]
        nearest_first = np.argsort(gaps, kind="stable")
        nearest_first = nearest_first[gaps[nearest_first] >= _SHORTEST_LEADER]
        for start in range(0, len(nearest_first), _BOXES_AT_ONCE):
            boxes = nearest_first[start : start + _BOXES_AT_ONCE]
            boxes = boxes[self._find_free_boxes(self.grid[boxes], self.grid[boxes] + size)]
            is_clear = (_measure_gaps(self.markers, self.grid[boxes], size) >= _CLEARANCE).all(axis=1)
            if is_clear.any():
                return self.grid[boxes[is_clear.argmax()]]
        return None

    def _draw_text(self, label: PointLabel, offset: np.ndarray) -> None:
        """Print a label at an offset from its point."""
        transform = offset_copy(self.ax.transData, get_figure(self.ax), offset[0], offset[1], units="points")
        text = UnmeasuredText(
            label.x,
            label.y,
            label.text,
            color=label.colour,
            fontsize=self.fontsize,
            transform=transform,
            zorder=4,
        )
        text.set_in_layout(False)
        self.ax.add_artist(text)

    def _draw_leader_line(self, label: PointLabel, end: np.ndarray) -> None:
        """Join a point to its label, which has moved away from it."""
        end_x, end_y = self.ax.transData.inverted().transform(end / self.points_per_pixel)
        line = Line2D([label.x, end_x], [label.y, end_y], color=label.colour, linewidth=0.4, alpha=0.6)
        self.ax.add_artist(line)


def place_labels(ax: Axes, labels: Sequence[PointLabel], points: np.ndarray) -> None:
    """Put each label where it covers no other label and no point. Call it last, since it measures the axes."""
    figure = get_figure(ax)
    if figure.get_layout_engine() is not None:
        figure.draw_without_rendering()
    ax.autoscale_view()
    placer = _LabelPlacer(ax, points)
    n_left_out = sum(not placer.place(label) for label in labels)
    if n_left_out and get_page().width_cm is not None:
        raise ValueError(
            f"At {get_page().width_cm:g} cm there is no room for {n_left_out} of the {len(labels)} labels. "
            "Choose a greater width, or shorter labels."
        )
