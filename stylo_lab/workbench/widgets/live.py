"""Views outside a study: controls on any function, and a table in full."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from ..rendering.markup import render_prose
from ..study.file import StudyFile
from ..study.notebooks import Mode, get_run
from ..study.positions import Positions
from .controls import Control, make_control
from .kernel import show_behind_widget, show_stills
from .page import Page
from .section import Section
from .view import View


def open_plain_page() -> Page:
    """Make a page outside any study. It remembers nothing, and saves figures into the present folder."""
    return Page(get_run().mode, StudyFile("."))


def show_and_keep(view: View, captioned: Iterable[str]) -> None:
    """Show a view, and leave its first answer in the notebook, with the values of the `captioned` controls.

    That answer is of the cell's own values, and so stays true.
    """
    view.show()
    if view.page.mode is Mode.LAB:
        widgets = [view.controls[name] for name in captioned]
        settings = [f"{widget.description}: {getattr(widget, 'label', widget.value)}" for widget in widgets]
        markup = view.sentence.value + view.answer.value + render_prose("; ".join(settings), "stylo-note")
        show_behind_widget(markup, view.figure)


def show(table: pd.DataFrame) -> None:
    """Display a table in a notebook with none of its text cut off.

    Parameters
    ----------
    table : DataFrame
        Any result. Up to 2,000 rows are shown, in a box that scrolls.

    Examples
    --------
    >>> sl.show(sl.check_corpus(sl.example_corpus()))  # doctest: +ELLIPSIS
    {...cbronte_jane...}
    """
    show_stills([pd.DataFrame(table)])


def live(
    draw: Callable[..., Any],
    *,
    idle: Mapping[str, Callable[..., Any]] | None = None,
    help: Mapping[str, str] | None = None,
    **settings: Any,
) -> View:
    """Put controls on a function of your own, and redraw its plot or table as they move.

    Parameters
    ----------
    draw : function
        It takes the settings by name. It returns a plot, a DataFrame, a sentence, or a tuple of these; or it ends in
        `plt.show()`.
    idle : dict, optional
        For a control that does not always act, a function of other settings that says why not, or None.
    help : dict, optional
        A line of help for each control. The standard ones have theirs.
    **settings
        A control for each. n_mfw, p, scaling, transform, measure, method, language and alpha take their start
        value. Any other takes a bool; a start value and its options, as in `size=(1000, [500, 1000, 2000])`;
        or a function of other settings that gives the options.

    Returns
    -------
    View
        It shows itself. Its `controls` holds the widgets by name, and `figure` what is on show.

    Examples
    --------
    >>> counts = sl.load_counts("irish")
    >>> view = sl.live(lambda n_mfw: sl.plot.dendrogram(sl.distances(counts, n_mfw=n_mfw)), n_mfw=500)
    >>> view.controls["n_mfw"].value
    500
    """
    controls = make_controls(settings, idle or {}, help or {})
    page = open_plain_page()
    section = Section(page.flow, "view", draw, controls, Positions(), inputs=list(controls))
    view = View(page, section, is_result=True)
    show_and_keep(view, controls)
    return view


def make_controls(
    settings: Mapping[str, Any], idle: Mapping[str, Callable[..., Any]], help: Mapping[str, str]
) -> dict[str, Control]:
    controls = {}
    for name, setting in settings.items():
        controls[name] = replace(make_control(name, setting, help.get(name, "")), idle=idle.get(name))
    return controls
