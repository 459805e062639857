"""Values that depend on each other by name, and the views that follow them."""

import inspect
from collections.abc import Callable
from typing import Any

import pandas as pd

from ..core.checks import check_choice
from . import notebook
from .live import Fatal, Live, arguments_for

_PAUSE_SECONDS = 0.7  # the views below wait until a slider has come to rest


def _same(one: Any, other: Any) -> bool:
    return one is other or (
        isinstance(one, str | int | float | tuple | list | dict)
        and not isinstance(other, pd.DataFrame)
        and one == other
    )


class Flow:
    """A value is a function whose parameters name other values. It runs again only when one of them has changed."""

    def __init__(self) -> None:
        self._functions: dict[str, Callable[..., Any]] = {}
        self._kept: dict[str, tuple[dict[str, Any], Any]] = {}
        self._views: dict[str, tuple[Live, list[str]]] = {}
        self._stale: dict[str, None] = {}
        self._timer: Any = None

    def define(self, name: str, function: Callable[..., Any]) -> None:
        self._functions[name] = function
        self._kept.pop(name, None)

    def get(self, name: str) -> Any:
        function = self._functions[check_choice("input of a view", name, self._functions)]
        if not (inputs := arguments_for(function, self.get)):
            return function()
        kept = self._kept.get(name)
        if kept is None or not all(_same(kept[0][key], value) for key, value in inputs.items()):
            try:
                made = function(**inputs)
            except (
                ValueError,
                OSError,
                LookupError,
                MemoryError,
            ) as error:  # so that each view does not try again
                made = error if isinstance(error, Fatal) else Fatal(str(error))
            kept = self._kept[name] = (inputs, made)
        if isinstance(kept[1], Fatal):
            raise kept[1]
        return kept[1]

    def _rests_on(self, names: list[str], changed: str) -> bool:
        inputs = (
            list(inspect.signature(self._functions[name]).parameters)
            for name in names
            if name in self._functions
        )
        return changed in names or any(self._rests_on(own, changed) for own in inputs)

    def follow(self, name: str, view: Live, inputs: list[str]) -> None:
        self._views[name] = (view, inputs)

    def changed(self, value: str, *, by: Live | None = None, at_once: bool = False) -> None:
        for name, (view, inputs) in self._views.items():
            if view is not by and self._rests_on(inputs, value):
                view.picture.add_class("stylo-busy")
                self._stale[name] = None
        if self._timer is not None:
            self._timer.cancel()
        if at_once:
            self.catch_up()
        elif self._stale:
            self._timer = notebook.soon(_PAUSE_SECONDS, self.catch_up)

    def catch_up(self) -> None:
        for name in [name for name in self._views if name in self._stale]:
            del self._stale[name]
            self._views[name][0].refresh()
