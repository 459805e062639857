"""The decorators that write each call of a public function into its result's history."""

import copy
import inspect
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextvars import ContextVar
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np
import pandas as pd

from .history import OUTSIDE, History, Step
from .results import history_of, stamp

Options = ParamSpec("Options")
Result = TypeVar("Result")

_NO_PART_IN_THE_RESULT = ("n_jobs", "ax", "cache")
RECORDED: dict[str, Callable[..., Any]] = {}  # each function under its name in a history, once it is imported
_running: ContextVar[Step] = ContextVar("running")


def note(**settings: Any) -> None:
    """Add to what a caption says of the call that is running."""
    _running.get().settings.update(_scalars(settings))


def note_facts(**facts: Any) -> None:
    """Add to what the methods paragraph knows of the call that is running."""
    _running.get().facts.update(_scalars(facts))


def note_options(**options: Any) -> None:
    """Record options in a plainer form than they were given in."""
    _running.get().options.update({name: encode(value) for name, value in options.items()})


def _scalars(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value.item() if isinstance(value, np.generic) else value for name, value in values.items()}


def name_of(stage: Any) -> str:
    """A stage's name, or that of the user's own function or estimator."""
    return stage if isinstance(stage, str) else getattr(stage, "__name__", type(stage).__name__)


def encode(value: Any, *, is_path: bool = False) -> Any:
    """An option as JSON, in the form that `Step` describes."""
    if isinstance(value, os.PathLike) or (is_path and isinstance(value, str)):
        return {"path": os.fspath(value)}
    if isinstance(value, np.generic):
        return encode(value.item())
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, pd.DataFrame | pd.Series) or hasattr(value, "history"):
        history = history_of(value)
        if history[0].function != OUTSIDE or len(history) > 1:
            return {"history": history.to_plain()}
        if not isinstance(value, pd.Series):
            return {"own": "table"}
        value = value.to_dict() if value.index.inferred_type == "string" else value.tolist()
    if isinstance(value, Mapping):
        return {"dict": {str(key): encode(item) for key, item in value.items()}}
    if isinstance(value, bytes | memoryview) or hasattr(value, "fit") or callable(value):
        return {"own": name_of(value)}
    if isinstance(value, Iterable):
        items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
        return [encode(item, is_path=is_path) for item in items]
    return None if value is pd.NA or value is pd.NaT else str(value)


def _attach(result: Any, history: History) -> None:
    if isinstance(result, pd.DataFrame | pd.Series):
        stamp(result, history)
        return
    object.__setattr__(result, "history", history)
    for name in getattr(result, "TABLES", ()):
        if (table := getattr(result, name)) is not None:
            stamp(table, history.then(Step(f"{type(result).__name__}.{name}", facts={"attribute": True})))


def _recording(
    function: Callable[Options, Result], *, starts: bool, paths: tuple[str, ...] = (), attribute: bool = False
) -> Callable[Options, Result]:
    signature = inspect.signature(function)
    parameters = list(signature.parameters.values())
    name = "plot." * (".plot." in function.__module__) + function.__qualname__
    rest = next((one.name for one in parameters if one.kind is one.VAR_KEYWORD), "")
    defaults = {
        one.name: encode(one.default)
        for one in parameters
        if one.default is not one.empty and one.name not in _NO_PART_IN_THE_RESULT
    }

    @wraps(function)
    def with_history(*args: Options.args, **kwargs: Options.kwargs) -> Result:
        try:
            call = signature.bind(*args, **kwargs)
        except TypeError as error:
            raise TypeError(f"{name}(): {error}") from None
        # Recording would use up a generator.
        call.arguments.update({k: list(v) for k, v in call.arguments.items() if isinstance(v, Iterator)})
        given = dict(call.arguments)
        given |= given.pop(rest, {})
        subject = None if starts else given.pop(parameters[0].name)
        left = {key: value for key, value in defaults.items() if key not in given}
        step = Step(name, {}, left, facts={"attribute": True} if attribute else {}, starts=starts)
        running = _running.set(step)
        try:
            result = function(*call.args, **call.kwargs)
        finally:
            _running.reset(running)
        for key, value in given.items():
            if key not in step.options and key not in _NO_PART_IN_THE_RESULT:
                step.options[key] = encode(value, is_path=key in paths)
        # A table that is loaded keeps the steps that it was saved with.
        before = getattr(result, "history", ()) if step.facts.get("loaded") else ()
        result = copy.copy(result) if result is subject else result
        _attach(result, History(before if starts else history_of(subject)).then(step))
        if name.startswith("plot.") and call.arguments.get("ax") is None:  # so that it can be laid out anew
            vars(result)["redraw"] = partial(with_history, *call.args, **call.kwargs)
        return result

    RECORDED[name] = with_history
    return with_history


def recorded(function: Callable[Options, Result]) -> Callable[Options, Result]:
    """The result's history is that of the first argument, and then this call."""
    return _recording(function, starts=False)


def recorded_attribute(function: Callable[Options, Result]) -> Callable[Options, Result]:
    """The same for a property."""
    return _recording(function, starts=False, attribute=True)


def recorded_start(*paths: str) -> Callable[[Callable[Options, Result]], Callable[Options, Result]]:
    """This call starts a history. `paths` names the parameters in which a string is a path."""
    return lambda function: _recording(function, starts=True, paths=paths)
