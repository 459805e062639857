"""The home page: the study's texts in one line, and the questions that they can answer."""

from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import nbformat
import pandas as pd

from ..attribution.inputs import read_kinds
from .rendering.messages import describe_error
from .study.file import StudyFile
from .study.notebooks import get_title, list_installed
from .study.texts import (
    apply_corrections,
    assign_roles,
    describe_texts,
    get_current_source,
    list_corrections,
    read_source,
)

# What a notebook's metadata can ask for under "needs", and how the home page says that it is lacking.
_NEEDS = {
    "texts": "{} texts or more",
    "known": "known texts by at least {} author(s)",
    "dated": "{} known texts with a year",
    "questioned": "a questioned text",
    "background": "a background by at least {} authors",
}


class Question(NamedTuple):
    name: str
    title: str
    summary: str
    lacks: list[str]


def _survey_texts(folder: Path) -> tuple[str, dict[str, int] | None]:
    """Return a line about the chosen texts, and how much they have of each need; None if none are chosen."""
    file = StudyFile(folder)
    try:
        source = get_current_source(file.read())
        if source is None:
            return "You have chosen no texts yet, so each question shows an example.", None
        meta = apply_corrections(read_source(file, source), list_corrections(source)).meta
    except (ValueError, OSError, MemoryError) as error:
        return f"{describe_error(error)} The page “Your texts” has the settings.", dict.fromkeys(_NEEDS, 0)
    roles = assign_roles(meta, source)
    role_of = pd.Series(roles)
    supply = {role: meta["author"][role_of == role].nunique() for role in ("known", "background")}
    supply["questioned"] = (role_of == "questioned").sum()
    supply["dated"] = read_kinds(meta)["year"][role_of == "known"].count()
    supply["texts"] = (role_of != "left out").sum()
    return describe_texts(source, meta, roles), supply


def _word_need(need: str, least: int) -> str:
    return _NEEDS[need].format(least).replace("(s)", "s" if least > 1 else "")


def render_home(folder: Path) -> str:
    line, supply = _survey_texts(folder)
    groups: dict[str, list[Question]] = {"texts": [], "yours": [], "papers": []}
    for name, path in list_installed().items():
        notebook = nbformat.read(path, 4)
        about: dict[str, Any] = notebook.metadata["stylo_lab"]
        needs = about.get("needs", {}).items()
        lacks = [
            _word_need(need, least) for need, least in needs if supply is not None and supply[need] < least
        ]
        groups[about["group"]].append(Question(name, get_title(notebook), about["summary"], lacks))
    templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "jupyter"), autoescape=True)
    return templates.get_template("home.html").render(
        folder=folder, line=line, has_texts=supply is not None, **groups
    )
