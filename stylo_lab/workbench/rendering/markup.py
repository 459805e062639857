"""A figure, a table or a sentence as HTML, for a page and for the report. Whatever is the user's stays text."""

import base64
import html
import io
from collections.abc import Sequence
from typing import Any, NamedTuple

import jinja2
import pandas as pd

from ...core.wording import format_share
from ...plot.figures import get_figure
from ...plot.style import house_style
from ...plot.text import make_printable

_MOST_ROWS = 2000
_PIXELS_PER_INCH = 96  # as a browser shows SVG, so that the picture keeps its size
TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("stylo_lab", "workbench"), autoescape=True)
TABLE_STYLE = """
.stylo-table {max-height: 32em; overflow: auto}
.stylo-table table {border-collapse: collapse; font-size: 13px; table-layout: auto; margin: 0}
.stylo-table :is(td, th) {padding: .3em .7em; line-height: 1.35; text-align: left !important; border: none;
  vertical-align: top; max-width: 44em}
.stylo-table thead th {position: sticky; top: 0; background: var(--jp-layout-color0, white)}
.stylo-table tbody tr:nth-child(odd) {background: #8881}
.stylo-concordance td {white-space: nowrap}
.stylo-concordance :is(td, th):nth-last-child(3) {text-align: right !important}
.stylo-concordance :is(td, th):nth-last-child(2) {text-align: center !important; font-weight: bold; padding: .3em 0}
"""


class SavedPicture(NamedTuple):
    """A figure that is there only as a file."""

    svg: bytes


def split_into_parts(drawn: Any) -> tuple[Any, ...]:
    """A view gives a sentence, a table or a figure, or a tuple of these. A tuple of axes is one figure."""
    if isinstance(drawn, tuple) and any(isinstance(part, str | pd.DataFrame | pd.Series) for part in drawn):
        parts = drawn
    else:
        parts = (drawn,)
    parts = tuple(part.to_frame() if isinstance(part, pd.Series) else part for part in parts)
    return tuple(part for part in parts if part is not None and not (isinstance(part, str) and not part))


def find_main_part(parts: Sequence[Any]) -> Any:
    """Return the first table or figure, or None."""
    return next((part for part in parts if not isinstance(part, str)), None)


def format_number(value: float) -> str:
    """Never 0.000 for a small p-value, and never -0.0."""
    if 0 < value < 0.0005:
        return "< 0.001"
    if abs(value) >= 1000:
        return f"{value:.0f}"
    return f"{value:z,.3f}".rstrip("0").rstrip(".")


def render_code(text: str) -> str:
    return f'<pre class="stylo-code mathjax_ignore">{html.escape(text)}</pre>'


def render_prose(text: str, kind: str = "stylo-prose") -> str:
    return f'<p class="{kind} mathjax_ignore">{html.escape(make_printable(text))}</p>'


def render_table(table: pd.DataFrame) -> str:
    """Show every cell in full, in a box that scrolls. `attrs["shares"]` names the columns to show as percentages."""
    shown = table.mask(table.isna(), float("nan"))  # None would be printed
    for place, (name, values) in enumerate(table.items()):
        if name in table.attrs.get("shares", ()) and pd.api.types.is_numeric_dtype(values):
            shown.isetitem(place, values.map(format_share, na_action="ignore"))
    is_numbered = table.index.name is None and pd.api.types.is_integer_dtype(table.index)
    with pd.option_context("display.max_colwidth", None):
        cells = shown.to_html(
            na_rep="",
            max_rows=_MOST_ROWS,
            float_format=format_number,
            border=0,
            index=not is_numbered,
            index_names=False,
        )
    classes = "stylo-table mathjax_ignore"
    if list(table.columns[-3:]) == ["left", "word", "right"]:
        classes += " stylo-concordance"
    remark = render_prose(table.attrs["remark"]) if table.attrs.get("remark") else ""
    cells = cells.replace("<td>&lt;NA&gt;</td>", "<td></td>")  # na_rep misses whole numbers
    return f'{remark}<div class="{classes}">{make_printable(cells)}</div>'


def _render_editable(table: pd.DataFrame) -> str:
    cells = table.convert_dtypes().astype("string").fillna("")
    template = TEMPLATES.get_template("rendering/texts.html")
    return make_printable(template.render(table=cells, most=_MOST_ROWS, **table.attrs["editable"]))


def _quote_for_address(text: str) -> str:
    for character in '%#"&<>\n':  # urllib's quote takes ten times as long
        text = text.replace(character, f"%{ord(character):02X}")
    return text


def render_figure(drawn: Any) -> str:
    figure = get_figure(drawn)
    svg = io.StringIO()
    with house_style({"svg.fonttype": "none"}):
        figure.savefig(svg, format="svg", dpi=144, metadata={"Date": None})
    width, height = (round(_PIXELS_PER_INCH * side) for side in figure.get_size_inches())
    address = f"data:image/svg+xml,{_quote_for_address(svg.getvalue())}"
    return f'<img alt="figure" width="{width}" height="{height}" style="--width: {width}px" src="{address}">'


def render_parts(parts: Sequence[Any]) -> list[str]:
    """A sentence that stands before a table or a figure is the answer, and one after it is a note."""
    pieces = []
    for place, part in enumerate(parts):
        if isinstance(part, SavedPicture):
            address = f"data:image/svg+xml;base64,{base64.b64encode(part.svg).decode()}"
            pieces.append(f'<img alt="figure" src="{address}">')
        elif isinstance(part, pd.DataFrame):
            pieces.append(_render_editable(part) if "editable" in part.attrs else render_table(part))
        elif not isinstance(part, str):
            pieces.append(render_figure(part))
        elif find_main_part(parts) is None:
            pieces.append(render_prose(part))
        else:
            pieces.append(render_prose(part, "stylo-note" if place else "stylo-sentence"))
    return pieces


def render_still(part: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the data and the metadata of an ordinary notebook output. Every viewer shows a PNG."""
    if isinstance(part, str):
        return {"text/html": render_prose(part), "text/plain": part}, {}
    if isinstance(part, pd.DataFrame):
        return {
            "text/html": f"<style>{TABLE_STYLE}</style>{render_table(part)}",
            "text/plain": repr(part),
        }, {}
    figure = get_figure(part)
    png = io.BytesIO()
    with house_style():
        figure.savefig(png, format="png", dpi=2 * _PIXELS_PER_INCH)
    data = {"image/png": base64.b64encode(png.getvalue()).decode(), "text/plain": "<figure>"}
    return data, {"image/png": {"width": round(_PIXELS_PER_INCH * figure.get_figwidth())}}
