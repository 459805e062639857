"""The report: results as one HTML page that needs nothing else."""

import platform
from collections.abc import Sequence
from datetime import date
from importlib.metadata import version
from typing import Any, NamedTuple

from ... import __version__
from ...core.history import OUTSIDE, History
from ...core.result_history import get_history
from .markup import TABLE_STYLE, TEMPLATES, find_main_part, render_parts
from .methods import list_sentences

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


class Result(NamedTuple):
    """What one view shows: sentences, tables and figures. `methods` is for parts that have lost their history."""

    name: str
    title: str
    parts: tuple[Any, ...]
    methods: str | None = None
    code: str = ""


class Chapter(NamedTuple):
    """The results of one notebook."""

    name: str
    title: str
    results: list[Result]


def list_versions() -> dict[str, str]:
    libraries = {name: version(name) for name in _LIBRARIES}
    return {"stylo_lab": __version__, "Python": platform.python_version()} | libraries


def _list_methods(result: Result, told: list[History]) -> list[str]:
    """Give the sentences of the steps that no earlier result has had."""
    if result.methods is not None:
        return [result.methods]
    history = get_history(find_main_part(result.parts))
    if history[0].function == OUTSIDE:
        return []
    return [*list_sentences(history, told), history.word_prior()[0]]


def render_report(title: str, chapters: Sequence[Chapter], remarks: Sequence[str] = ()) -> str:
    """A result that two notebooks have in common stands once. `remarks` say what is left out."""
    shown = {""}
    told: list[History] = []
    contents = []
    for chapter in chapters:
        sections = []
        paragraphs = []
        said = {""}
        for result in chapter.results:
            markup = "".join(render_parts(result.parts))
            if markup not in shown:
                shown.add(markup)
                sections.append((result.title, markup))
            news = [sentence for sentence in _list_methods(result, told) if sentence not in said]
            said.update(news)
            paragraphs.append(" ".join(news))
        contents.append((chapter, sections, list(filter(None, paragraphs))))
    return TEMPLATES.get_template("rendering/report.html").render(
        title=title,
        today=date.today().isoformat(),
        remarks=remarks,
        chapters=contents,
        table_style=TABLE_STYLE,
        versions=list_versions(),
    )
