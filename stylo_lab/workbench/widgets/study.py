"""A study as a notebook sees it: its texts, and the steps and views that follow them."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from ...core.checks import check_choice
from ...core.files import PathLike
from ..rendering.report import Chapter, Result
from ..study.choosing import SOURCE_OPTIONS, choose_texts, correct_texts
from ..study.contents import REPORT
from ..study.examples import EXAMPLES
from ..study.file import StudyDraft, StudyFile
from ..study.fits import keeping_fits_in
from ..study.notebooks import Mode, find_notebook, get_run, get_title
from ..study.origins import compute_digest
from ..study.positions import Positions, StoredPositions
from ..study.record import KeyNumbers
from ..study.texts import describe_texts
from . import explorer, finishing
from .controls import check_start
from .flow import USERS_SCOPE, is_same
from .kernel import LOCK
from .live import make_controls
from .panel import show_panel
from .section import Section
from .study_page import StudyPage
from .view import View

_open_pages: dict[Path, StudyPage] = {}
_EXPLORERS_NAME = "dendrogram"  # in study.json, and among a run's files


class Study:
    """`sl.open_study` makes one. `study["known"]` and the like give its present texts."""

    def __init__(self, folder: PathLike | None, example: str, parameters: dict[str, Any]) -> None:
        run = get_run()
        self.mode = run.mode
        self.notebook = run.notebook
        # Without a reader, every result is written to the folder, if one is given.
        self._output = folder if self.mode in Mode.PAPERMILL | Mode.SCRIPT else None
        if self.mode is Mode.PAPERMILL and folder is None:
            self.file: StudyFile = StudyDraft(".")
        else:
            self.file = StudyFile(run.folder or folder or ".")
        self.page = StudyPage(self.mode, self.file, {"example": check_choice("example", example, EXAMPLES)})
        self.parameters = parameters
        self.sections: dict[str, Section] = {}
        self._key_numbers = KeyNumbers(self.page.saver)
        self._saved: dict[str, Any] = {}
        if self.mode is Mode.LAB:
            if self.file.folder in _open_pages:
                _open_pages[self.file.folder].close()
            _open_pages[self.file.folder] = self.page
        run.studies.append(self)

    @property
    def views(self) -> dict[str, View]:
        return self.page.views

    def __getitem__(self, name: str) -> Any:
        with LOCK:
            self.page.look_again()
            return self.page.flow.get(self.page.flow.find(name, (USERS_SCOPE,)))

    def choose(self, source: PathLike | None = None, *, example: str | None = None, **options: Any) -> None:
        """Take other texts, or read the present ones otherwise. Corrections to the same texts are kept."""
        if self.mode not in Mode.SERVED:
            choose_texts(self.file, source, example=example, default=self.page.example, **options)
            self.page.refresh()

    def correct(self, texts: str | list[str], **values: Any) -> None:
        """Give texts another `author`, `work`, `role`, `year` or `genre`. `copy_of=None` says they are no copies."""
        if self.mode not in Mode.SERVED:
            self.page.look_again()
            roles = self.page.flow.get("roles")
            names = [
                check_choice("text", name, roles) for name in ([texts] if isinstance(texts, str) else texts)
            ]
            correct_texts(self.file, self.page.flow.get("source"), names, values)
            self.page.refresh()

    def _define(self, name: str, function: Callable[..., Any]) -> None:
        self.page.flow.define(name, keeping_fits_in(self.file.folder)(function), scopes=(USERS_SCOPE,))

    def step(self, function: Callable[..., Any]) -> None:
        """Decorate a function to make its result an input of later views, under its name."""
        self._define(f"{USERS_SCOPE}/{function.__name__}", function)

    def _name_result(self, section_name: str, usual: str) -> str:
        """The explorer and a view of the user's may want one name. The later of the two gets a number."""
        is_taken = usual in self.sections and self.sections[usual].name != section_name
        return f"{usual} (2)" if is_taken else usual

    def _get_key(self, name: str) -> str:
        return f"{self.notebook}/{name}" if self.notebook else name

    def _add(self, name: str, section: Section, decided: list[str], make_view: Callable[..., View]) -> Any:
        """Make a section part of the report, and show it. `decided` names the controls that parameters set."""
        is_first = not any(view.save_form and view.figure is not None for view in self.views.values())
        self.sections[name] = section
        if self.mode is Mode.REPORT:
            return None
        if self.mode is not Mode.PAGE:
            section.positions.start_from(section.list_starts(), decided)
            self.page.look_again(at_files=False)
            section.check_starts(decided)
        if self.notebook and self.notebook not in self.file.read()["notebooks"]:
            with suppress(OSError), self.file.changing() as state:  # a read-only study can still be seen
                state["notebooks"][self.notebook] = {}
        view = make_view(self.page, section)
        view.show(must_answer=is_first)
        if self._output is not None:
            self._save_views()
        return view

    def view(
        self,
        title: str,
        *,
        folded: bool = False,
        more: Collection[str] = (),
        idle: Mapping[str, Callable[..., Any]] | None = None,
        help: Mapping[str, str] | None = None,
        **settings: Any,
    ) -> Callable[[Callable[..., Any]], None]:
        """Decorate a function to show its sentence, plot and table, and to redraw them when an input changes.

        Its parameters name its inputs: the study's texts, earlier steps and controls, or its own `settings`. The
        options are those of `sl.live`. A parameter of `sl.open_study` sets the control of its name.

        A view that is `folded` is computed when it is opened. The controls in `more` are folded too. The function's
        docstring explains the view on the page, and is no part of a report.
        """

        def show(draw: Callable[..., Any]) -> None:
            controls = make_controls(settings, idle or {}, help or {})
            controls |= {
                name: replace(controls[name], group="More settings", is_folded=True) for name in more
            }
            decided = [name for name in controls if name in self.parameters]
            for name in decided:
                controls[name] = replace(
                    controls[name], start=check_start(name, self.parameters[name], controls[name])
                )
            result_name = self._name_result(draw.__name__, draw.__name__)
            section = Section(
                self.page.flow,
                draw.__name__,
                keeping_fits_in(self.file.folder)(draw),
                controls,
                StoredPositions(self.file, self._get_key(result_name)),
                title=title,
                outer_scopes=(USERS_SCOPE,),
            )
            for name in controls:
                self.page.flow.share(section.name, name, USERS_SCOPE)
            self._add(
                result_name,
                section,
                decided,
                partial(View, is_result=True, is_folded=folded, note=draw.__doc__),
            )

        return show

    def explore(self) -> None:
        """Show the explorer on the study's texts. Later views can take its `counts`, `distance` options and `sizes`."""
        given = {name: value for name, value in self.parameters.items() if name in explorer.CONTROLS}
        controls, decided = explorer.make_explorer_controls(given, n_mfw=1000)
        self.page.flow.define(f"{explorer.NAME}/texts", lambda corpus: corpus)
        name = self._name_result(explorer.NAME, _EXPLORERS_NAME)
        positions = StoredPositions(self.file, self._get_key(name))
        section = explorer.define_explorer(self.page.flow, controls, positions)
        self.explorer = self._add(name, section, decided, explorer.Explorer)

    def panel(self) -> None:
        """Show where the texts are chosen, checked and corrected."""
        if self.mode is not Mode.REPORT:
            show_panel(self.page)

    def summary(self) -> None:
        """Show one line about the texts."""

        def describe(source: dict[str, Any], everything: Any, roles: dict[str, str]) -> str:
            return describe_texts(source, everything.meta, roles)

        if self.mode is not Mode.REPORT:
            section = Section(self.page.flow, "the summary", describe, {}, Positions())
            View(self.page, section).show(must_answer=True)

    def compute_results(self) -> list[Result]:
        """Compute every view's present result. One without an answer has no parts."""
        self.page.look_again()
        results = []
        for name, section in self.sections.items():
            parts = self.page.flow.get_outcome(section.answer_name)
            if isinstance(parts, KeyboardInterrupt):
                raise parts
            results.append(Result(name, section.title, () if isinstance(parts, BaseException) else parts))
        return results

    def compute_chapter(self) -> Chapter:
        notebook, _ = find_notebook(self.file.folder, self.notebook)
        title = "" if notebook is None else get_title(notebook)
        return Chapter(self.notebook, title or self.notebook, self.compute_results())

    def _save_views(self) -> None:
        """No report can run a script again, so its results are saved, with what they were made from."""
        stored = self.file.read()["controls"]
        controls = {
            self._get_key(name): compute_digest(stored.get(self._get_key(name))) for name in self.sections
        }
        about = self.page.describe_origin() | {"controls": controls}
        for result in self.compute_results():
            earlier = self._saved.get(result.name)
            if earlier is None or not is_same(earlier[0], result.parts) or not _agrees(earlier[1], about):
                stem = result.name if self._output is not None else f"views/{result.name}"
                self._note_numbers(self.page.saver.save_view(stem, result, about))
                self._saved[result.name] = (result.parts, about)

    def _note_numbers(self, saved: dict[str, Any]) -> None:
        for name, value in saved.items():
            if self._output is not None and isinstance(value, pd.DataFrame):
                self._key_numbers.add_table(name, value)

    def finish(self, **files: tuple[str, Callable[..., Any]]) -> None:
        """Show the buttons for the report and the package, and for `files`: each a kind and a function of inputs.

        Without a reader, save every view and write report.html.
        """
        kinds = {name: kind for name, (kind, _) in files.items()}
        for name, (_, make) in files.items():
            self._define(f"the files/{name}", make)
        if self.mode in Mode.LIVE | Mode.SCRIPT:
            finishing.show_downloads(self.page, self.compute_chapter, kinds)
        if self.mode is Mode.SCRIPT or self._output is not None:
            self._save_views()
            if self._output is not None:
                written = finishing.write_files(self.page, kinds, "")
                tables = [name for name, kind in kinds.items() if kind == "table"]
                self._note_numbers({name: written[f"{name}.csv"] for name in tables})
            finishing.write_report(self.page, self.compute_chapter(), REPORT)


def _agrees(then: dict[str, Any], now: dict[str, Any]) -> bool:
    return then["origin"] == now["origin"] and then["controls"].items() <= now["controls"].items()


def open_study(
    folder: PathLike | None = None, *, example: str = "practice", source: PathLike = "", **parameters: Any
) -> Study:
    """Open a study: its texts, their roles, and where every control stands.

    docs/study.md describes a study, and how a notebook is built on one.

    Parameters
    ----------
    folder : str or Path, optional
        The study's folder, which is made if need be; by default the present one. Where a folder is given and
        nobody reads the notebook, every figure and table is written to it.
    example : str
        The texts to show until others are chosen.
    source : str or Path
        A folder, zip or table of texts, or an example's name. It wins over what the study holds.
    **parameters
        `metadata`, `spelling`, `questioned_labels` and options of `sl.read_corpus`; and start values of
        controls, such as `n_mfw`. Each wins over what the study holds, unless it is None or empty.

    Returns
    -------
    Study
        `study.panel()` lets you choose and correct the texts, and `study["known"]`, `["questioned"]`,
        `["background"]` and `["corpus"]` give them.

    Examples
    --------
    >>> study = sl.open_study()
    >>> study.correct("eliot_adam", role="questioned")
    >>> sl.open_study()["questioned"]
    <Corpus: 1 text, 1 author>
    """
    if folder and Path(folder).is_file():
        raise ValueError(
            f"{str(folder)!r} is a file, and a study is a folder. Name the folder that holds study.json, or pass "
            "texts as source=. A package is opened by stylo-lab rerun."
        )
    given = {name: value for name, value in parameters.items() if value not in (None, "")}
    if isinstance(given.get("questioned_labels"), str):
        given["questioned_labels"] = [label.strip() for label in given["questioned_labels"].split(",")]
    options = {name: given.pop(name) for name in SOURCE_OPTIONS if name in given}
    study = Study(folder or None, example, given)
    if source in EXAMPLES and not Path(source).exists():
        study.choose(example=str(source), **options)
    elif source or options:
        study.choose(source or None, **options)
    return study


def upload(**options: Any) -> None:
    """Show a panel that takes your texts, checks them, and opens them in the explorer.

    Parameters
    ----------
    **options
        Options of `sl.open_study`, such as `encoding`.

    Examples
    --------
    >>> sl.upload(encoding="utf-8")
    >>> Path("study.json").exists()
    True
    """
    study = open_study(**options)
    study.panel()
    study.explore()
