"""The user's own pattern for the names of files and folders."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from string import Formatter
from typing import Any

import regex

from ..core.checks import Refusal
from ..core.wording import quote_names
from .sheets import heading

_MOST_FIELDS = 12


class NamePattern:
    """Such as "{author}/{work}.part.{part}". It is matched against the end of a path."""

    def __init__(self, text: Any, suffixes: tuple[str, ...]) -> None:
        def refuse(problem: str) -> ValueError:
            return Refusal(
                f'The pattern {text!r} for the names: {problem}. A pattern looks like "{{author}}_{{work}}_{{part}}".',
                "",
                "names",
            )

        if not isinstance(text, str):
            raise refuse("a pattern is text in quotation marks")
        stem = text.rpartition(".")[0] if text.lower().endswith(suffixes) else text
        try:
            parts = list(Formatter().parse(stem.replace("\\", "/")))
        except ValueError:
            raise refuse("a curly bracket has no partner") from None
        self.fields = [heading(field) for _, field, _, _ in parts if field is not None]
        named = [field for field in self.fields if field not in ("", "_")]
        if not named or len(self.fields) > _MOST_FIELDS:
            raise refuse(f"it needs from 1 to {_MOST_FIELDS} fields in curly brackets")
        if any(spec or conversion for _, _, spec, conversion in parts) or not all(
            re.fullmatch(r"\w[\w -]*", field) for field in named
        ):
            raise refuse("a field is one plain word")
        if len(set(named)) < len(named):
            raise refuse("a field stands twice")
        if any(not literal for literal, _, _, _ in parts[1:]):
            raise refuse("two fields need something between them")
        spelled = "".join(
            regex.escape(literal) + ("" if field is None else "([^/]+?)") for literal, field, _, _ in parts
        )
        self._pattern = regex.compile(rf"(?:.*/)?{spelled}", regex.IGNORECASE | regex.DOTALL)

    def parse(self, path: PurePosixPath) -> dict[str, str] | None:
        try:
            found = self._pattern.fullmatch(str(path), timeout=0.2)
        except TimeoutError:
            return None
        return found and {
            field: value.strip()
            for field, value in zip(self.fields, found.groups())
            if field not in ("", "_")
        }


def parse_paths(
    paths: Sequence[PurePosixPath], patterns: Sequence[NamePattern], given: Any
) -> list[dict[str, str] | None]:
    fields = [next(filter(None, (pattern.parse(path) for pattern in patterns)), None) for path in paths]
    if not any(fields):
        raise Refusal(
            f"The pattern {given!r} fits no text. Without their suffixes, the names are {quote_names(map(str, paths), 4)}.",
            "",
            "names",
        )
    return fields
