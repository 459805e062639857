"""Which normalizations a set of texts has had. Texts can be compared only if they have had the same."""

import json
import zlib

from .checks import Refusal

# Each is the name of built-in rules, or a user's own mapping. None means that nobody knows, as for strings that
# were typed in: they may have come from a normalized corpus.
Spelling = tuple[str | dict[str, str], ...] | None


def name_spelling(spelling: Spelling) -> str | None:
    """Return a name such as "latin+own-1c291ca3", or None for texts as they were printed."""
    names: list[str] = []
    for rules in spelling or ():
        if not isinstance(rules, str):
            checksum = zlib.crc32(json.dumps(sorted(rules.items())).encode())
            rules = f"own-{checksum:08x}"
        if names[-1:] != [rules]:
            names.append(rules)
    return "+".join(names) or None


def require_same_spelling(first: Spelling, second: Spelling) -> None:
    if first is None or second is None:
        return
    first_name = name_spelling(first) or "as printed"
    second_name = name_spelling(second) or "as printed"
    if first_name != second_name:
        raise Refusal(
            f"The spelling of one set of texts is {first_name}, and of the other {second_name}.",
            "Call sl.normalize on both, or on the corpus before you divide it.",
            "spelling",
        )
