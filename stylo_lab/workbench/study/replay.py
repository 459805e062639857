"""Make a result again from its stored steps. A step can only name one of our own recorded functions."""

import json
import re
import warnings
from collections.abc import Callable, Mapping
from typing import Any

import stylo_lab

from ...core.history import PART, History
from ...core.recording import NO_PART_IN_THE_RESULT, RECORDED
from ...exchange.bundled import bundled_tables
from ...features.normalizing import SPELLINGS
from ..rendering.code import cannot_be_redone
from .file import StudyFile
from .texts import find_places, get_current_source, read_source

Steps = list[dict[str, Any]]
# The options that could reach a file or load code, and the values that cannot.
_HARMLESS: dict[tuple[str, str], Callable[[Any], Any]] = {
    ("load_counts", "source"): lambda value: value in bundled_tables(),
    ("fetch_corpus", "name"): lambda value: re.fullmatch(r"[a-z][a-z0-9-]*", str(value)),
    ("normalize", "spelling"): lambda value: isinstance(value, dict) or value in SPELLINGS,
    ("tag", "model"): lambda value: re.fullmatch(
        r"[a-z]{2,3}_(?:core|dep)_(?:web|news)_(?:sm|md|lg|trf)", str(value)
    ),
    ("read_table", "path"): lambda value: False,
}


class NotRedoable(ValueError):
    pass


def make_storable(history: History, source_of: Mapping[str, str]) -> Steps:
    """Return the steps from the last fresh start. `source_of` gives the study's name for a path that it has read."""

    def store_option(option: Any) -> Any:
        match option:
            case {"history": steps}:
                return {"history": make_storable(History.from_json(steps), source_of)}
            case {"path": path} if path in source_of:
                return {"texts": source_of[path]}
            case {"path": path} if path in bundled_tables():
                return path
            case {"path": _} | {"own": _}:
                raise NotRedoable("it uses a file, a table or a function that is not the study's")
            case {"dict": items}:
                return {"dict": {key: store_option(item) for key, item in items.items()}}
            case list():
                return list(map(store_option, option))
        return option

    first = max(number for number, step in enumerate(history) if step.starts)
    if cannot_be_redone(history[first]) or any(
        step.function == "Corpus" and step.options for step in history[first:]
    ):
        raise NotRedoable("a notebook's own code made it")
    return [
        {"function": step.function}
        | ({"options": store_option({"dict": step.options})["dict"]} if step.options else {})
        for step in history[first:]
        if step.function != "Corpus"
    ]


class Replay:
    """It reads only the sources of the study in `file`. Steps that results share run once."""

    def __init__(self, file: StudyFile) -> None:
        for name in dir(stylo_lab):
            getattr(stylo_lab, name)  # importing a function records it
        self._file = file
        self._made: dict[str, Any] = {}

    def __call__(self, steps: Any) -> Any:
        if not (isinstance(steps, list) and steps and all(isinstance(step, dict) for step in steps)):
            raise ValueError("The steps are damaged.")
        if (key := json.dumps(steps)) not in self._made:
            subject = [self(steps[:-1])] if steps[:-1] else []
            made = self._run(str(steps[-1].get("function")), subject, dict(steps[-1].get("options", {})))
            if steps[-1]["function"].startswith("plot."):
                return made
            self._made[key] = made
        return self._made[key]

    def _run(self, function: str, subject: list[Any], stored: dict[str, Any]) -> Any:
        owner, _, member = function.partition(".")
        if subject and type(subject[0]).__name__ == owner and member in getattr(subject[0], "TABLES", ()):
            return getattr(subject[0], member)
        if (function not in RECORDED and function != PART) or set(stored) & set(NO_PART_IN_THE_RESULT):
            raise ValueError(f"The study holds a step that stylo_lab does not run: {function!r}.")
        source = get_current_source(self._file.read()) or {}
        if function == "read_corpus" and source.get("as_read"):
            return read_source(self._file, source)
        options = {name: self._load_option(function, name, value) for name, value in stored.items()}
        if function == PART:
            rows, columns = (
                [tuple(label) if isinstance(label, list) else label for label in options[axis]]
                for axis in ("rows", "columns")
            )
            return subject[0].loc[rows, columns] if subject[0].ndim == 2 else subject[0].loc[rows]
        if subject and function in (
            "read_corpus",
            *(name for name, _ in _HARMLESS if name not in ("normalize", "tag")),
        ):
            raise ValueError(f"The step {function!r} can only come first.")
        for (guarded, name), is_harmless in _HARMLESS.items():
            if guarded == function and name in options and not is_harmless(options[name]):
                raise ValueError(
                    f"The study's step {function!r} would read {options[name]!r}, which it may not."
                )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # the corpus check lists the same remarks
            return RECORDED[function](*subject, **options)

    def _load_option(self, function: str, option: str, value: Any) -> Any:
        if function == "read_corpus" and option in ("source", "metadata") and value is not None:
            if not (isinstance(value, dict) and isinstance(value.get("texts"), str)):
                raise ValueError("The study would read a path that is not one of its sources.")
            return find_places(self._file, self._file.read()["sources"][value["texts"]])[option]
        match value:
            case {"history": steps}:
                return self(steps)
            case {"dict": dict(items)}:
                return {key: self._load_option("", "", item) for key, item in items.items()}
            case list():
                return [self._load_option("", "", item) for item in value]
            case dict():
                raise ValueError("The steps are damaged.")
        return value
