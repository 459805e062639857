"""The report: results as one HTML page that needs nothing else."""

import platform
from collections.abc import Sequence
from datetime import date
from importlib.metadata import version
from typing import Any, NamedTuple

import jinja2

from ... import __version__
from ...core.history import OUTSIDE, History
from ...core.result_history import get_history
from .markup import TABLE_STYLE, find_main_part, render_parts, render_prose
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


def _write_methods(result: Result, told: list[History]) -> str:
    """Tell only the steps that no earlier result of the chapter has had."""
    if result.methods is not None:
        return result.methods
    history = get_history(find_main_part(result.parts))
    if history[0].function == OUTSIDE:
        return ""
    continues = History(history[:1]) in told
    sentences = list_sentences(history, told)
    if sentences:
        prior, _ = history.word_prior()
        sentences.append(prior)
    if sentences and continues:
        sentences.insert(0, "After the steps above:")
    return " ".join(filter(None, sentences))


def render_report(title: str, chapters: Sequence[Chapter], remarks: Sequence[str] = ()) -> str:
    """A result that two notebooks have in common stands once. `remarks` say what is left out."""
    shown: dict[str, str] = {}
    contents = []
    for chapter in chapters:
        told: list[History] = []
        sections = []
        for result in chapter.results:
            markup = "".join(render_parts(result.parts))
            if markup and markup in shown:
                markup = render_prose(f"This is the same as under “{shown[markup]}”.")
                sections.append((result, markup, ""))
            elif markup or result.code:
                shown[markup] = chapter.title or result.title
                sections.append((result, markup, _write_methods(result, told)))
        if sections:
            contents.append((chapter.title, sections))
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."), autoescape=True, undefined=jinja2.StrictUndefined
    )
    return templates.get_template("report.html").render(
        title=title,
        today=date.today().isoformat(),
        remarks=remarks,
        chapters=contents,
        table_style=TABLE_STYLE,
        versions=list_versions(),
    )
