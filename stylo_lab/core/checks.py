"""Refusals that name their cause, shared by all stages."""

from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Real
from typing import Any

from .wording import quote_names

_ALWAYS_FITS = 10**8  # bytes


class UnknownName(ValueError):
    """A mistyped option, as against a request that these texts cannot meet."""


class Refusal(ValueError):
    """An error with a cure.

    Attributes
    ----------
    cause : what is wrong, in words for any reader
    in_python : the cure for someone who writes code
    options : the names of the options that cure it. A page names their controls in place of `in_python`.
    """

    def __init__(self, cause: str, in_python: str = "", *options: str) -> None:
        super().__init__(f"{cause} {in_python}".rstrip())
        self.cause = cause
        self.in_python = in_python
        self.options = options


def check_choice(what: str, value: Any, options: Iterable[str]) -> str:
    """Return `value` if it is one of `options`; otherwise name it and list the good ones."""
    options = list(options)
    if isinstance(value, str) and value in options:
        return value
    close = get_close_matches(str(value).lower(), options, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    raise UnknownName(f"Unknown {what} {value!r}.{hint} Choose from {quote_names(options, 40)}.")


def check_whole_number(what: str, value: Any, *, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Real) or value % 1 != 0 or value < least:
        raise ValueError(f"{what} must be a whole number of at least {least}, not {value!r}.")
    return int(float(value))


def check_share(what: str, value: Any) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise ValueError(f"{what} must be a share between 0 and 1 (0.3 means 30%), not {value!r}.")
    return float(value)


def require_memory(n_bytes: float, job: str, advice: str) -> None:
    """Refuse a job before it starts to swap."""
    if n_bytes < _ALWAYS_FITS:
        return
    import psutil

    free = psutil.virtual_memory().available
    if n_bytes > free:
        raise MemoryError(
            f"{job} needs about {n_bytes / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB are free. {advice}"
        )
