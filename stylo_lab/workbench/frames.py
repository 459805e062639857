"""A figure, a table or a message, as a notebook shows it. Whatever is the user's stays text."""

import base64
import html
import io
from typing import Any, NamedTuple

import pandas as pd

from ..plot.figures import get_figure
from ..plot.style import house_style
from ..plot.text import make_printable

_MOST_ROWS = 2000
_PIXELS_PER_INCH = 96  # as a browser shows SVG, so the picture keeps its size
TABLE_STYLE = (
    ".stylo-table {max-height: 32em; overflow: auto} .stylo-table table {border-collapse: collapse; font-size: 12px}"
    ".stylo-table :is(td, th) {padding: .25em .6em; line-height: 1.35; text-align: left !important; border: none}"
    ".stylo-wide table {width: max-content} .stylo-wide td {max-width: 32em}"
    ".stylo-table tbody tr:nth-child(odd) {background: #8881}"
)


class Frame(NamedTuple):
    markup: str  # for the widget
    still: dict[str, str]  # the same as a notebook's output
    svg: str | None = None
    width: int = 0


def number(value: float) -> str:
    """Never 0.000 for a small p-value, and never -0.0."""
    if 0 < value < 0.0005:
        return "< 0.001"
    return f"{value:z,.3f}".rstrip("0").rstrip(".") if abs(value) < 1000 else f"{value:.0f}"


def as_text(text: str) -> str:
    return f'<pre class="mathjax_ignore" style="white-space: pre-wrap; line-height: 1.4">{html.escape(text)}</pre>'


def as_prose(text: str) -> str:
    style = "white-space: pre-wrap; line-height: 1.5; max-width: 60em"
    return f'<p class="mathjax_ignore" style="{style}">{html.escape(text)}</p>'


def as_table(table: pd.DataFrame) -> str:
    """Every cell in full, in a box that scrolls. pandas would cut long cells and the middle rows."""
    numbered = table.index.name is None and pd.api.types.is_integer_dtype(table.index)
    shown = table.mask(table.isna(), float("nan"))  # None would be printed
    cells = shown.to_html(
        na_rep="", max_rows=_MOST_ROWS, float_format=number, border=0, index=not numbered, index_names=False
    )
    return (
        f'<style>{TABLE_STYLE}</style><div class="stylo-table mathjax_ignore">{make_printable(cells)}</div>'
    )


def _in_an_address(text: str) -> str:
    for character in '%#"&<>\n':
        text = text.replace(character, f"%{ord(character):02X}")
    return text


def frame_of(drawn: Any, *, first: bool = False) -> Frame:
    """The first picture is also a PNG, which every viewer of a saved notebook shows."""
    if isinstance(drawn, str):
        return Frame(as_prose(drawn), {"text/html": as_prose(drawn), "text/plain": drawn})
    if isinstance(drawn, pd.DataFrame):
        caption = drawn.attrs.get("remark")
        markup = (as_prose(caption) if caption else "") + as_table(drawn)
        return Frame(markup, {"text/html": markup, "text/plain": repr(drawn)})
    figure, picture = get_figure(drawn), io.BytesIO()
    with house_style({"svg.fonttype": "none"}):
        figure.savefig(picture, format="svg", dpi=144, metadata={"Date": None})
        svg = picture.getvalue().decode()
        still = {"image/svg+xml": svg}
        if first:
            figure.savefig(picture := io.BytesIO(), format="png", dpi=2 * _PIXELS_PER_INCH)
            still = {"image/png": base64.b64encode(picture.getvalue()).decode()}
    width, height = (round(_PIXELS_PER_INCH * side) for side in figure.get_size_inches())
    address = "data:image/svg+xml," + _in_an_address(svg)
    markup = f'<img alt="figure" width="{width}" height="{height}" style="max-width: 100%; height: auto" src="{address}">'
    return Frame(markup, still | {"text/plain": "<figure>"}, svg, width)


def download_link(name: str, content: bytes) -> str:
    address = "data:application/octet-stream;base64," + base64.b64encode(content).decode()
    shown, style = html.escape(name), "color: #0072B2; text-decoration: underline"
    return f'<a download="{shown}" href="{address}" style="{style}">{shown}</a>'
