"""Values that depend on each other by name. Each is computed when it is asked for, and only if an input changed."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from ...core.checks import UnknownName, check_choice

# The scope of a notebook's own steps and controls. Our values never look into it, so a user may take any name.
USERS_SCOPE = "your names"


def is_same(first: Any, second: Any) -> bool:
    """Plain data is compared by value, and anything else by identity."""
    if first is second:
        return True
    if type(first) is not type(second):
        return False
    if isinstance(first, BaseException):
        return first.args == second.args
    if isinstance(first, dict):
        return is_same(list(first.items()), list(second.items()))
    if isinstance(first, tuple | list):
        return len(first) == len(second) and all(map(is_same, first, second))
    return isinstance(first, str | int | float) and first == second


@dataclass
class _Node:
    function: Callable[..., Any]
    parameters: list[str]
    scopes: tuple[str, ...]
    inputs: dict[str, Any] | None = None  # as they were at the last computation
    outcome: Any = None  # the value, or the error that stands in its place


class Flow:
    """A value is a function whose parameters name other values.

    A function without parameters reads the state, and is asked again after each `look_again`.
    """

    def __init__(self) -> None:
        self._nodes: dict[str, _Node] = {}
        self._up_to_date: set[str] = set()
        self._staleness: dict[str, bool] = {}

    def define(
        self,
        name: str,
        function: Callable[..., Any],
        *,
        scopes: tuple[str, ...] = (),
        parameters: Iterable[str] | None = None,
    ) -> None:
        """A parameter means the value "scope/parameter" of the first of the `scopes` that has it, or else itself."""
        names = inspect.signature(function).parameters if parameters is None else parameters
        self._nodes[name] = _Node(function, list(names), scopes)
        self.look_again(retry=UnknownName)

    def share(self, scope: str, name: str, into: str = "") -> None:
        """Offer one view's value under its plain name, or in another scope."""
        own = f"{scope}/{name}"
        self.define(f"{into}/{name}" if into else name, lambda **values: values[own], parameters=[own])

    def look_again(self, retry: Any = ()) -> None:
        """Note that the state may have changed. The values that failed with an error in `retry` are tried again."""
        self._up_to_date.clear()
        self._staleness.clear()
        for node in self._nodes.values():
            if isinstance(node.outcome, retry):
                node.inputs = None

    def find(self, name: str, scopes: tuple[str, ...]) -> str:
        return next((f"{scope}/{name}" for scope in scopes if f"{scope}/{name}" in self._nodes), name)

    def _find_input(self, node: _Node, parameter: str) -> str:
        """A step may take the value whose name it bears."""
        name = self.find(parameter, node.scopes)
        return parameter if self._nodes.get(name) is node else name

    def _update(self, node: _Node) -> None:
        inputs: dict[str, Any] = {}
        for parameter in node.parameters:
            inputs[parameter] = self.get_outcome(self._find_input(node, parameter))
            if isinstance(inputs[parameter], BaseException):
                node.inputs = inputs
                node.outcome = inputs[parameter]
                return
        if not inputs or not is_same(node.inputs, inputs):
            try:
                outcome = node.function(**inputs)
            except (Exception, KeyboardInterrupt) as error:
                outcome = error
            if not is_same(node.outcome, outcome):
                node.outcome = outcome
            node.inputs = inputs

    def get_outcome(self, name: str) -> Any:
        """Return the value, or the error that stands in its place."""
        if name not in self._nodes:
            names = {other.removeprefix(f"{USERS_SCOPE}/") for other in self._nodes} - {name}
            try:
                check_choice("input of a view", name, sorted(filter(str.isidentifier, names)))
            except UnknownName as error:
                return error
        if name not in self._up_to_date:
            self._update(self._nodes[name])
            self._up_to_date.add(name)
            self._staleness.clear()
        return self._nodes[name].outcome

    def get(self, name: str) -> Any:
        outcome = self.get_outcome(name)
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome

    def may_have_changed(self, name: str, outcome: Any) -> bool:
        """Say whether a value may no longer be this `outcome`. Nothing is computed but what reads the state."""
        node = self._nodes.get(name)
        if node is None or not node.parameters or name in self._up_to_date:
            return not is_same(self.get_outcome(name), outcome)
        if node.inputs is None or not is_same(node.outcome, outcome):
            return True
        if name not in self._staleness:
            self._staleness[name] = any(
                self.may_have_changed(self._find_input(node, parameter), then)
                for parameter, then in node.inputs.items()
            )
        return self._staleness[name]
