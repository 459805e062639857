"""How a public function gets into its result's history: `@recorded` above it, and `describe` inside it."""

import copy
import inspect
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import replace
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np
import pandas as pd

from .history import LOAD, OUTSIDE, History, Step
from .result_history import attach_history, get_history

Options = ParamSpec("Options")
Result = TypeVar("Result")

RECORDED: dict[str, Callable[..., Any]] = {}  # each function under its name in a history, once it is imported
NO_PART_IN_THE_RESULT = ("n_jobs", "ax", "cache")
_running: ContextVar[Step] = ContextVar("running")


def describe(sentence: str = "", *, caption: str = "", **facts: Any) -> None:
    """Give the running call its sentence in the methods paragraph, its words in a caption, and its facts."""
    facts = {name: value.item() if isinstance(value, np.generic) else value for name, value in facts.items()}
    _running.set(replace(_running.get(), sentence=sentence, caption=caption, facts=facts))


def record_option(name: str, value: Any) -> None:
    """Record an option of the running call in a plainer form than it was given in."""
    _running.get().options[name] = _encode(value)


def get_name(option: Any) -> str:
    """Return an option that is a name, or else the name of the user's own function or estimator."""
    if isinstance(option, str):
        return option
    return getattr(option, "__name__", type(option).__name__)


def _encode(value: Any, *, is_path: bool = False) -> Any:
    """Turn an option into JSON, in the form that `Step` describes."""
    if isinstance(value, os.PathLike) or (is_path and isinstance(value, str)):
        return {"path": os.fspath(value)}
    if isinstance(value, np.generic):
        return _encode(value.item())
    if value is None or value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, pd.DataFrame | pd.Series) or hasattr(value, "history"):
        return _encode_input(value)
    if isinstance(value, Mapping):
        return {"dict": {str(key): _encode(item) for key, item in value.items()}}
    if isinstance(value, bytes | memoryview) or hasattr(value, "fit") or callable(value):
        return {"own": get_name(value)}
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, Iterable):
        return [_encode(item, is_path=is_path) for item in value]
    return str(value)


def _encode_input(value: Any) -> Any:
    """Record a corpus or a table by its history. Of those that have none, only a Series is written out."""
    history = get_history(value)
    if history[-1].function != OUTSIDE:
        return {"history": history.to_json()}
    if not isinstance(value, pd.Series):
        return {"own": "table"}
    if value.index.inferred_type == "string":
        return _encode(value.to_dict())
    return _encode(value.tolist())


def _set_history(result: Any, history: History) -> None:
    if isinstance(result, pd.DataFrame | pd.Series):
        attach_history(result, history)
        return
    object.__setattr__(result, "history", history)
    for name in getattr(result, "TABLES", ()):
        table = getattr(result, name)
        if table is not None:
            attach_history(table, history.then(Step(f"{type(result).__name__}.{name}", is_attribute=True)))


def _bind(name: str, signature: inspect.Signature, args: tuple, kwargs: dict) -> inspect.BoundArguments:
    try:
        call = signature.bind(*args, **kwargs)
    except TypeError as error:
        raise TypeError(f"{name}(): {error}") from None
    for option, value in call.arguments.items():
        if isinstance(value, Iterator):  # the call would use it up before it is recorded
            call.arguments[option] = list(value)
    return call


def _get_given_options(call: inspect.BoundArguments) -> dict[str, Any]:
    """Return the arguments by name, with those of `**options` among them."""
    given: dict[str, Any] = {}
    for name, value in call.arguments.items():
        if call.signature.parameters[name].kind is inspect.Parameter.VAR_KEYWORD:
            given |= value
        else:
            given[name] = value
    return {name: value for name, value in given.items() if name not in NO_PART_IN_THE_RESULT}


def _record(
    function: Callable[Options, Result],
    *,
    starts: bool = False,
    is_attribute: bool = False,
    paths: tuple[str, ...] = (),
) -> Callable[Options, Result]:
    signature = inspect.signature(function)
    is_plot = ".plot." in function.__module__
    name = f"plot.{function.__qualname__}" if is_plot else function.__qualname__

    @wraps(function)
    def with_history(*args: Options.args, **kwargs: Options.kwargs) -> Result:
        call = _bind(name, signature, args, kwargs)
        outer_call = _running.set(Step(name, starts=starts, is_attribute=is_attribute))
        try:
            result: Any = function(*call.args, **call.kwargs)
            step = _running.get()
        finally:
            _running.reset(outer_call)

        given = _get_given_options(call)
        if starts:
            earlier = result.history if name == LOAD else History()  # a saved table keeps its steps
        else:
            subject = given.pop(next(iter(signature.parameters)))
            earlier = get_history(subject)
            if result is subject:
                result = copy.copy(result)
        for option, value in given.items():
            if option not in step.options:
                step.options[option] = _encode(value, is_path=option in paths)
        _set_history(result, earlier.then(step))
        if is_plot and call.arguments.get("ax") is None:  # so that it can be laid out anew
            result.redraw = partial(with_history, *call.args, **call.kwargs)
        return result

    RECORDED[name] = with_history
    return with_history


def recorded(function: Callable[Options, Result]) -> Callable[Options, Result]:
    """Give the result the history of the first argument, and then this call."""
    return _record(function)


def recorded_attribute(function: Callable[Options, Result]) -> Callable[Options, Result]:
    """Do the same for a property."""
    return _record(function, is_attribute=True)


def recorded_start(*paths: str) -> Callable[[Callable[Options, Result]], Callable[Options, Result]]:
    """Start a history with this call. `paths` names the parameters in which a string is a path."""
    return partial(_record, starts=True, paths=paths)
