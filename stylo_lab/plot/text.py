"""Clean, shorten and measure the text in a figure."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from .page import get_page
from .style import FONT_FAMILY

POINTS_PER_INCH = 72
SMALL_FONTSIZE = 7  # of captions and footnotes
SMALL_CHARACTERS_PER_INCH = 17  # at that size
_CONTROL_CHARACTER = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def make_printable(text: str) -> str:
    """Replace control characters, which no font has and no SVG file may hold."""
    return _CONTROL_CHARACTER.sub("\ufffd", text)


def shorten(label: object, max_length: int = 60) -> str:
    """Put a label on one line, and cut out its middle if it is too long."""
    text = make_printable(" ".join(str(label).split()))
    if len(text) <= max_length:
        return text
    tail_length = max_length // 2
    head_length = max_length - tail_length - 1
    return f"{text[:head_length]}…{text[-tail_length:]}"


def shorten_apart(labels: Iterable[object], max_length: int) -> list[str]:
    """Shorten labels so that different ones stay different: where they are cut is moved, or else they stay whole."""
    whole = [shorten(label, 1000) for label in labels]
    for head in sorted(range(max_length), key=lambda length: abs(length - max_length // 2)):
        tail = max_length - head - 1
        short = [
            f"{text[:head]}…{text[len(text) - tail :]}" if len(text) > max_length else text for text in whole
        ]
        if len(set(short)) == len(set(whole)):
            return short
    if get_page().width_cm is not None:
        raise ValueError(
            f"At {get_page().width_cm:g} cm, several texts would get one label. Choose a greater width, or shorter labels."
        )
    return whole


def format_feature(feature: object) -> str:
    """Turn a feature into a label. Spaces at the edge of an n-gram would not show, so they become ␣."""
    text = str(feature)
    if text != text.strip():
        text = text.replace(" ", "␣")
    return shorten(text, 30)


@lru_cache(maxsize=20_000)
def measure_text(text: str, fontsize: float) -> float:
    """Measure the width of one line of text, in inches."""
    font = FontProperties(family=FONT_FAMILY, size=fontsize)
    width, _, _ = text_to_path.get_text_width_height_descent(text, font, ismath=False)
    return width / POINTS_PER_INCH


def measure_widest(texts: Iterable[str], fontsize: float) -> float:
    """Measure the width of the widest of several lines, in inches."""
    return max(measure_text(text, fontsize) for text in texts)


class UnmeasuredText(Text):
    """Text that starts at its position needs no measuring. A plain Text adds a quarter to each slider step."""

    def _can_skip_layout(self) -> bool:
        """Tell whether this is still one visible line, without a box, that starts at its position."""
        return (
            self.get_horizontalalignment() == "left"
            and self.get_verticalalignment() == "baseline"
            and self.get_visible()
            and self.get_text().isprintable()
            and self.get_bbox_patch() is None
        )

    def draw(self, renderer: Any) -> None:
        if not self._can_skip_layout():
            super().draw(renderer)
            return
        x, y = self.get_transform().transform(self.get_position())
        if renderer.flipy():
            _, canvas_height = renderer.get_canvas_width_height()
            y = canvas_height - y
        gc = renderer.new_gc()
        gc.set_foreground(self.get_color())
        renderer.draw_text(gc, x, y, self.get_text(), self.get_fontproperties(), self.get_rotation())
        gc.restore()
