"""The ordered steps that made a corpus, a table or a result. A step is plain data, and never code."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import PureWindowsPath
from typing import Any

# Steps that other code has to recognize. The first three stand for something other than a call.
OUTSIDE = "made elsewhere"
PART = "loc"
FORMAT_1 = "counts file 1"
LOAD = "load_counts"

# Facts that add up over several steps, where any other replaces the earlier one.
_CUMULATIVE: dict[str, Callable[[Any, Any], Any]] = {
    "skip": operator.add,
    "stop_words": operator.add,
    "culling": max,
}


@dataclass(frozen=True)
class Step:
    """One call of a public function.

    Attributes
    ----------
    function : str
        Its name, such as "count" or "Counts.subset".
    options : dict
        The arguments that were given, as JSON. An object has one key that names its kind: dict, history
        (another input), path, or own (a function or a table of the user's, by name only).
    facts : dict
        What holds of the result, such as the number of features. None ends an earlier step's fact.
    sentence, caption : str
        What the step adds to a methods paragraph and to a figure's caption. Either may be empty.
    starts : bool
        Whether it starts afresh. Otherwise it works on the result of the step before it.
    is_attribute : bool
        Whether it is written without brackets, as `result.verdicts` is.
    """

    function: str
    options: dict[str, Any] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)
    sentence: str = ""
    caption: str = ""
    starts: bool = False
    is_attribute: bool = False


class History(tuple[Step, ...]):
    """Steps, first to last."""

    def then(self, step: Step) -> "History":
        return History((*self, step))

    @property
    def settings(self) -> dict[str, Any]:
        """The facts that hold after the last step."""
        facts: dict[str, Any] = {}
        for step in self:
            for name, value in step.facts.items():
                if name in facts and name in _CUMULATIVE:
                    value = _CUMULATIVE[name](facts[name], value)
                facts[name] = value
        return {name: value for name, value in facts.items() if value is not None}

    def word_prior(self) -> tuple[str, str]:
        """Return its sentence and its caption, if any. A later step may change it, so only the last value is told."""
        prior = self.settings.get("prior")
        if not isinstance(prior, int | float):
            return "", ""
        percent = f"{100 * prior:g}%"
        return (
            f"The prior probability of an author outside the candidates was {percent}.",
            f"prior {percent} for someone else",
        )

    @property
    def caption(self) -> str:
        """Such as "Cosine Delta on the 1,000 most frequent words; Ward's method"."""
        captions: list[str] = []
        is_regrouped = False
        for step in reversed(self):
            # "6 of 26 texts" no longer holds once they are chosen again, joined, or set beside others.
            is_subset = step.function.endswith(".subset")
            if not (is_subset and is_regrouped):
                captions.insert(0, step.caption)
            has_others = step.options.keys() & {"questioned", "background"}
            is_regrouped |= bool((is_subset and step.caption) or step.function == "join" or has_others)
        _, prior = self.word_prior()
        line = "; ".join(filter(None, [*captions, prior]))
        return line[:1].upper() + line[1:]

    def to_json(self) -> list[dict[str, Any]]:
        return [{name: value for name, value in vars(step).items() if value} for step in self]

    @classmethod
    def from_json(cls, steps: Iterable[dict[str, Any]]) -> "History":
        history = cls(Step(**step) for step in steps)
        for step in history:
            has_words = all(isinstance(part, str) for part in (step.function, step.sentence, step.caption))
            if not (has_words and isinstance(step.options, dict) and isinstance(step.facts, dict)):
                raise ValueError(f"Not a step of a history: {step!r}")
        return history

    def without_folders(self) -> "History":
        """Cut each path to its last name, since the folders above it are the user's own business."""
        steps = []
        for step in self:
            options = {name: _drop_folders(value) for name, value in step.options.items()}
            steps.append(replace(step, options=options))
        return History(steps)

    def __repr__(self) -> str:
        return f"<History: {', '.join(step.function for step in self)}>"


def _drop_folders(option: Any) -> Any:
    match option:
        case {"path": path}:
            return {"path": PureWindowsPath(path).name or "."}  # it splits at both kinds of slash
        case {"history": steps}:
            return {"history": History.from_json(steps).without_folders().to_json()}
        case {"dict": items}:
            return {"dict": {key: _drop_folders(item) for key, item in items.items()}}
        case list():
            return [_drop_folders(item) for item in option]
    return option
