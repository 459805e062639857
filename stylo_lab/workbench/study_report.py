"""One HTML page with all that a study's notebooks showed."""

import base64
import io
import platform
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import jinja2
import pandas as pd

from .. import __version__
from ..core.files import write_text
from .frames import as_table
from .shelf import Shelf
from .study_texts import fingerprint

REPORT = "report.html"
_LIBRARIES = (
    "numpy",
    "scipy",
    "pandas",
    "scikit-learn",
    "pyarrow",
    "regex",
    "lxml",
    "matplotlib",
    "kmedoids",
)


def versions() -> dict[str, str]:
    return {"stylo_lab": __version__, "Python": platform.python_version()} | {
        name: version(name) for name in _LIBRARIES
    }


def render(template: str, facts: dict[str, Any]) -> str:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("stylo_lab", "workbench"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    pages.filters["table"] = as_table
    return pages.get_template(template).render(facts | {"versions": versions()})


def in_the_report(state: dict[str, Any], texts: str | None) -> dict[str, Any]:
    """All saved figures, and the views of these texts. A view of other texts belongs to another run."""
    return {name: one for name, one in state["results"].items() if one.get("texts", texts) == texts}


def report_page(state: dict[str, Any], texts: str | None, read: Callable[[str], bytes]) -> str:
    sections, told = [], set()
    for name, result in in_the_report(state, texts).items():
        files = {file.rpartition(".")[2]: file for file in result.get("files", ())}
        section = {
            "title": result.get("title", name),
            "text": result.get("text"),
            "picture": None,
            "table": None,
        }
        if "svg" in files:
            kind = "png" if "png" in files else "svg"
            section["picture"] = (
                f"image/{kind.replace('svg', 'svg+xml')};base64,{base64.b64encode(read(files[kind])).decode()}"
            )
        elif "csv" in files and result.get("kind") in ("table", "view"):
            table = pd.read_csv(io.BytesIO(read(files["csv"])), keep_default_na=False, na_values=[""])
            section["table"] = table.rename(
                columns=lambda heading: "" if heading.startswith("Unnamed: ") else heading
            )
        elif not section["text"]:
            continue
        paragraph = result.get("methods")
        sections.append(
            section | {"methods": None if paragraph in told or "no steps" in result else paragraph}
        )
        told.add(paragraph)
    listed = [
        pd.DataFrame.from_dict(one.get("texts", {}), "index")
        for one in state["sources"].values()
        if fingerprint(one) == texts
    ]
    return render("study_report.html", {"sections": sections, "texts": listed[:1]})


def write_study_report(shelf: Shelf, texts: str | None) -> str:
    with shelf.file.changing() as state:
        state["reported"] = texts
        for result in state["results"].values():  # the user may have deleted a figure
            result["files"] = [name for name in result.get("files", ()) if shelf.file.inside(name).is_file()]
    with shelf.writing([REPORT]):
        write_text(
            shelf.file.inside(REPORT),
            report_page(state, texts, lambda name: shelf.file.inside(name).read_bytes()),
        )
    return REPORT
