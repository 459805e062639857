"""The line above a figure, which prints its history's settings step by step."""

from typing import Any

from ..core.history import History

_GO_WITHOUT_SAYING = {"transform": "none", "n": 1}


def _printed(name: str, value: Any) -> str:
    if name == "lowercase":
        return "lower-cased" if value else "case\u00a0kept"
    return f"{name}={value:g}" if isinstance(value, float) else f"{name}={value}"


def caption_of(history: History) -> str:
    steps = [
        ", ".join(
            _printed(name, value)
            for name, value in step.settings.items()
            if value is not None and _GO_WITHOUT_SAYING.get(name) != value
        )
        for step in history
    ]
    return ", then ".join(filter(None, steps))
