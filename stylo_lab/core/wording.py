"""Numbers and lists as they stand in a message or a sentence."""

from collections.abc import Iterable

MOST_LISTED = 12


def pluralize(number: int, noun: str) -> str:
    """Return "1 text" or "2,000 texts"."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}s"


def format_share(share: float) -> str:
    """Rounding must not show certainty, nor reach the 90% that a verdict needs."""
    if 0 < share < 0.005:
        return "< 1%"
    if 0.995 <= share < 1:
        return "> 99%"
    if 0.895 <= share < 0.9:
        return "89%"
    return f"{share:.0%}"


def quote_names(items: Iterable[object], most: int = MOST_LISTED) -> str:
    """Quote the first few items for a message, and count the rest."""
    quoted = [repr(item) for item in items]
    shown = ", ".join(quoted[:most])
    if len(quoted) > most:
        return f"{shown} and {len(quoted) - most:,} more"
    return shown


def _format_item(item: object) -> str:
    if isinstance(item, float):
        return f"{item:,g}"
    return f"{item:,}" if isinstance(item, int) else str(item)


def join_with_and(items: Iterable[object]) -> str:
    """Return "a, b and c". The end of a long list is counted instead."""
    words = [_format_item(item) for item in items]
    if len(words) > MOST_LISTED:
        words[MOST_LISTED:] = [f"{len(words) - MOST_LISTED:,} more"]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} and {words[-1]}"


def describe_labels(by: object) -> str:
    """Say what a `by=` option held: the name of a column, or the user's own labels."""
    return by if isinstance(by, str) else "labels of our own"
