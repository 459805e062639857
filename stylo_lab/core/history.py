"""The ordered steps that made a corpus, a table or a result. A step is plain data, and never code."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import PureWindowsPath
from typing import Any

# Steps that stand for something other than a call.
OUTSIDE = "made elsewhere"
PART = "loc"
FORMAT_1 = "counts file 1"

_WHEN_REPEATED: dict[str, Callable[[Any, Any], Any]] = {
    "skip": operator.add,
    "stop_words": operator.add,
    "culling": max,
}


@dataclass(frozen=True)
class Step:
    """One call of `function`, on the result of the step before it unless it `starts` afresh.

    `options` were given, and `defaults` were left as they were. Their values are JSON, in which an object
    has one key that names its kind: dict, history (another input), path, or own (a function or table of
    the user's, by name only). `settings` is what a caption prints, and `facts` what else the step found.
    """

    function: str
    options: dict[str, Any] = field(default_factory=dict)
    defaults: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)
    starts: bool = False


class History(tuple[Step, ...]):
    """Steps, first to last."""

    def then(self, step: Step) -> "History":
        return History((*self, step))

    @property
    def settings(self) -> dict[str, Any]:
        """What holds after the last step. A step ends an earlier setting by giving it the value None."""
        merged: dict[str, Any] = {}
        for step in self:
            for name, value in step.settings.items():
                repeated = name in merged and name in _WHEN_REPEATED
                merged[name] = _WHEN_REPEATED[name](merged[name], value) if repeated else value
        return {name: value for name, value in merged.items() if value is not None}

    def to_plain(self) -> list[dict[str, Any]]:
        return [{name: value for name, value in vars(step).items() if value} for step in self]

    @classmethod
    def from_plain(cls, steps: Iterable[dict[str, Any]]) -> "History":
        history = cls(Step(**step) for step in steps)
        for step in history:
            parts = (step.options, step.defaults, step.settings, step.facts)
            if not (isinstance(step.function, str) and all(isinstance(part, dict) for part in parts)):
                raise ValueError(f"Not a step of a history: {step!r}")
        return history

    def shareable(self) -> "History":
        """With each path cut to its last name, since the folders above it are the user's own business."""
        return History(replace(step, options=_shareable({"dict": step.options})["dict"]) for step in self)

    def __repr__(self) -> str:
        return f"<History: {', '.join(step.function for step in self)}>"


def _shareable(value: Any) -> Any:
    match value:
        case {"path": path}:
            return {"path": PureWindowsPath(path).name or "."}  # it splits at both kinds of slash
        case {"history": steps}:
            return {"history": History.from_plain(steps).shareable().to_plain()}
        case {"dict": items}:
            return {"dict": {key: _shareable(item) for key, item in items.items()}}
        case list():
            return [_shareable(item) for item in value]
    return value
