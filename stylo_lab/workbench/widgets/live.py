"""Views outside a study: controls on any function, and a table in full."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd
from IPython.display import display

from ..rendering.markup import render_still
from ..study.file import StudyFile
from ..study.positions import Positions
from ..study.saving import Saver
from .controls import Control, make_control
from .kernel import name_next_view
from .page import Page
from .section import Section
from .view import View


def recall_positions(controls: Mapping[str, Control]) -> Positions:
    """Where someone works in a notebook, its folder remembers the controls until a start value is changed."""
    key = name_next_view()
    if key is not None:
        with suppress(ValueError, OSError):  # a picture can do without its study
            positions = Positions(StudyFile("."), key)
            positions.start_from({name: control.start for name, control in controls.items()})
            return positions
    return Positions()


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
    data, _ = render_still(pd.DataFrame(table))
    display(data, raw=True)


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
        It takes the settings by name. It returns a plot, a DataFrame, a sentence, or a tuple of these.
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
    page = Page()
    section = Section(page.flow, "view", draw, controls, recall_positions(controls), inputs=list(controls))
    view = View(page, section, saver=Saver(StudyFile(".")))
    view.show()
    return view


def make_controls(
    settings: Mapping[str, Any], idle: Mapping[str, Callable[..., Any]], help: Mapping[str, str]
) -> dict[str, Control]:
    controls = {}
    for name, setting in settings.items():
        controls[name] = replace(make_control(name, setting, help.get(name, "")), idle=idle.get(name))
    return controls
