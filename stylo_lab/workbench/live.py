"""A picture that follows its controls, and remembers where they stood."""

import html
import inspect
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import display

from ..core.checks import UnknownName
from ..core.history import History
from ..core.progress import progress_shown_by
from ..core.result_history import get_history
from ..plot.figures import get_figure
from ..plot.page import columns_offered
from ..plot.style import house_style
from . import notebook
from .controls import control
from .frames import Frame, as_prose, frame_of
from .save_form import SaveForm
from .shelf import Shelf
from .study_file import StudyFile

Idle = Mapping[str, Callable[..., str | bool | None]]


class Fatal(ValueError):
    """Nothing can be shown until this is mended, so a run without a reader stops."""


def arguments_for(function: Callable[..., Any], look_up: Callable[[str], Any]) -> dict[str, Any]:
    """A function asks for its inputs by the names of its parameters."""
    return {name: look_up(name) for name in inspect.signature(function).parameters}


def _plain(value: Any) -> Any:
    return json.loads(json.dumps(value, default=str))


def _values_of(widget: Any) -> list[Any]:
    return [
        option[1] if isinstance(option, tuple) and len(option) == 2 else option for option in widget.options
    ]


class Live:
    """`controls` holds the widgets by name, `figure` what is on show (a table, for some views), and `error` why not.

    Where the controls stand is kept in the study under `key`. `fixed` names those whose start value wins over that.
    `kept_as` is the file that the study keeps the picture in.
    """

    def __init__(
        self,
        draw: Callable[..., Any],
        controls: dict[str, Any],
        *,
        extras: tuple = (),
        idle: Idle | None = None,
        shelf: Shelf | None = None,
        key: str | None = None,
        fixed: tuple[str, ...] = (),
        kept_as: str | None = None,
    ) -> None:
        self.draw, self.controls, self.idle = draw, controls, dict(idle or {})
        self.figure: Any = None
        self._kept_as = kept_as if notebook.is_attended() else None
        self.history = History()
        self.error: str | None = None
        self.frame = Frame("", {})
        self.on_frame: list[Callable[[], None]] = []
        self.on_move: list[Callable[[str], None]] = []
        self._shelf, self._key, self._quiet = (
            shelf or Shelf(StudyFile(".")),
            key or notebook.view_key(),
            False,
        )
        self.status, self.picture, self._reasons = ipywidgets.HTML(), ipywidgets.HTML(), ipywidgets.HTML()
        self._form = SaveForm(self, self._shelf)
        self.save_button = self._form.button
        self._remembered = controls | {f"saved {name}": one for name, one in self._form.controls.items()}
        self._start = {name: _plain(one.value) for name, one in self._remembered.items()}
        self._wanted = self._recalled(fixed)
        for name, one in self._remembered.items():
            self._restore(one, name)
        self._draw_frame(first=True)
        rows = ipywidgets.Box(list(controls.values()), layout={"flex_flow": "row wrap"})
        parts = [rows, self._reasons, *extras, self._form.box, self.status, self.picture]
        self._renew_still = notebook.show_both(ipywidgets.VBox(parts), self._still())
        for name, one in self._remembered.items():
            one.observe(lambda _, name=name: self._moved(name), "value")

    @property
    def values(self) -> dict[str, Any]:
        return {name: one.value for name, one in self.controls.items()}

    def _still(self) -> Frame:
        """JupyterLab stops renewing an output once the page has been reloaded, but a file goes on changing."""
        if self._kept_as is None or self.frame.svg is None:
            return self.frame
        picture = (
            f'<img loading="lazy" alt="figure" src="{html.escape(self._kept_as)}" style="max-width: 100%">'
        )
        return self.frame._replace(still=self.frame.still | {"text/html": picture})

    def _recalled(self, fixed: tuple[str, ...]) -> dict[str, Any]:
        """A control whose start value the user has changed in the code forgets where it stood."""
        stored: dict[str, Any] = {}
        if self._key is not None:
            with suppress(ValueError, OSError):  # a picture can do without its study
                stored = self._shelf.file.read()["controls"].get(self._key, {})
        return {
            name: one["value"]
            for name, one in stored.items()
            if isinstance(one, dict)
            and "value" in one
            and name not in fixed
            and one.get("start") == self._start.get(name)
        }

    def _restore(self, widget: Any, name: str) -> None:
        if name not in self._wanted:
            return
        wanted = self._wanted[name]
        if hasattr(widget, "index"):
            if found := [value for value in _values_of(widget) if _plain(value) == wanted]:
                widget.value = found[0]
        elif isinstance(wanted, type(widget.value)):
            widget.value = wanted

    def _remember(self) -> None:
        if self._key is None:
            return
        now = {name: _plain(one.value) for name, one in self._remembered.items()}
        self._wanted = {name: value for name, value in now.items() if value != self._start[name]}
        try:
            with self._shelf.file.changing() as state:
                state["controls"][self._key] = {
                    name: {"value": value, "start": self._start[name]} for name, value in self._wanted.items()
                }
        except (OSError, ValueError) as error:
            self.status.value = as_prose(f"These settings could not be kept: {error}")

    @contextmanager
    def quietly(self) -> Iterator[None]:
        """Set controls without drawing for each."""
        was, self._quiet = self._quiet, True
        try:
            yield
        finally:
            self._quiet = was

    def offer(self, widget: Any, options: Any, name: str, default: Any = None) -> None:
        """Give a control other options. It keeps its value if it can."""
        options = tuple(options.items() if isinstance(options, dict) else options)
        if options == tuple(widget.options):
            return
        with self.quietly():
            before, widget.options = widget.value, options
            values = _values_of(widget)
            widget.value = next(
                (one for one in (before, default, *values) if one is not None and one in values), None
            )
            self._restore(widget, name)

    def adjust(self, moved: str) -> None:
        """For a view whose controls depend on each other."""

    def _moved(self, name: str) -> None:
        if self._quiet:
            return
        self._wanted.pop(name, None)
        if name in self.controls:
            with self.quietly():
                self.adjust(name)
            self.refresh()
        self._remember()
        for listener in self.on_move if name in self.controls else ():
            listener(name)

    def redraw(self) -> Any:
        with house_style():
            return self.draw(**self.values)

    def _draw_frame(self, *, first: bool) -> None:
        open_before, columns = set(plt.get_fignums()), list[str]()
        bars, offers = (
            progress_shown_by.set(lambda markup: setattr(self.status, "value", markup)),
            columns_offered.set(columns),
        )
        self.figure, self.error, self.history, self.status.value = None, None, History(), ""
        try:
            self.drawn = self.redraw()
            self.frame = frame_of(self.drawn, first=first)
            if not isinstance(self.drawn, str):
                self.figure = self.drawn if isinstance(self.drawn, pd.DataFrame) else get_figure(self.drawn)
                self.history = get_history(self.drawn)
        except (Exception, KeyboardInterrupt) as error:  # the old picture must not stand under new settings
            expected = isinstance(error, ValueError | MemoryError) and not isinstance(
                error, Fatal | UnknownName
            )
            if first and (
                isinstance(error, KeyboardInterrupt)
                or not (notebook.is_attended() or (expected and notebook.in_kernel()))
            ):
                raise
            self.drawn = self.error = str(error) or "Interrupted. Move a control to draw again."
            self.frame = frame_of(self.error)
        finally:
            progress_shown_by.reset(bars)
            columns_offered.reset(offers)
            for number in set(plt.get_fignums()) - open_before:
                plt.close(number)
        with self.picture.hold_sync():
            self.picture.value = self.frame.markup
            self.picture.remove_class("stylo-busy")
        self._form.follow(self.figure, list(dict.fromkeys(columns)))
        reasons = {
            name: rule(**arguments_for(rule, self.values.__getitem__)) for name, rule in self.idle.items()
        }
        for name, reason in reasons.items():
            self.controls[name].disabled = bool(reason)
        self._reasons.value = "".join(
            as_prose(reason) for reason in reasons.values() if isinstance(reason, str) and reason
        )

    def refresh(self) -> None:
        # While this runs the browser holds back changes and then sends only the last, so no backlog forms.
        self.picture.add_class("stylo-busy")
        self._draw_frame(first=False)
        self._renew_still(self._still())
        for listener in self.on_frame:
            listener()

    def _ipython_display_(self) -> None:
        """It showed itself when it was made."""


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
    display(frame_of(pd.DataFrame(table)).still, raw=True)


def live(draw: Callable[..., Any], *, idle: Idle | None = None, **settings: Any) -> Live:
    """Put controls on a function of your own, and redraw its plot or table as they move.

    Parameters
    ----------
    draw : function
        It takes the settings by name, and returns a plot or a DataFrame.
    idle : dict, optional
        For a control that does not always act, a function of other settings that says why not, or None.
    **settings
        A control for each. n_mfw, p, scaling, transform, measure, method, language and alpha take their start
        value. Any other takes a bool, or a start value and its options, as in `size=(1000, [500, 1000,
        2000])`.

    Returns
    -------
    Live
        It shows itself. Its `controls` holds the widgets by name, and `figure` what is on show.

    Examples
    --------
    >>> counts = sl.load_counts("irish")
    >>> view = sl.live(lambda n_mfw: sl.plot.dendrogram(sl.distances(counts, n_mfw=n_mfw)), n_mfw=500)
    >>> view.controls["n_mfw"].value
    500
    """
    return Live(draw, {name: control(name, start) for name, start in settings.items()}, idle=idle)
