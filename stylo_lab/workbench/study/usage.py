"""Which of a study's texts the stored steps of a result have used."""

from collections.abc import Collection, Iterator
from itertools import takewhile
from typing import Any

from .replay import Steps

_SUBSET = "Corpus.subset"
_TEXT_BY_TEXT = ("read_corpus", "normalize", "relabel", _SUBSET)  # no text's words bear on another's here


def _find_openings(value: Any) -> Iterator[Steps]:
    """Yield the steps that read and choose the texts, for a result and for each of its other inputs."""
    match value:
        case [{"function": "read_corpus"}, *_]:
            yield list(takewhile(lambda step: step["function"] in _TEXT_BY_TEXT, value))
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _find_openings(item)


def find_used_texts(steps: Steps, names: Collection[str]) -> set[str]:
    used: set[str] = set()
    for opening in _find_openings(steps):
        choices = [step["options"]["texts"] for step in opening if step["function"] == _SUBSET]
        used.update(choices[-1] if choices else names)
    return used


def drop_other_texts(steps: Steps, used: Collection[str]) -> None:
    """Change the steps in place, so that they name no other text and run without the others."""
    for opening in _find_openings(steps):
        for step in opening:
            options = step.get("options", {})
            if step["function"] == _SUBSET:
                options["texts"] = [name for name in options["texts"] if name in used]
            elif step["function"] == "relabel":
                for column in options.values():
                    column["dict"] = {name: value for name, value in column["dict"].items() if name in used}
