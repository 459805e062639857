"""What a saved result was made from, as short hashes. They tell whether it belongs to the present texts."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

_CHOICES = ("reading", "spelling", "corrections", "questioned_labels")


def compute_digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def describe_origin(source: Mapping[str, Any], checksums: Mapping[str, Mapping[str, str]]) -> dict[str, str]:
    """Hash the texts' words, and the user's choices about them. Where they lie does not matter."""
    return {
        "words": compute_digest({name: text.get("sha256") for name, text in checksums.items()}),
        "choices": compute_digest([source.get(name) or None for name in _CHOICES]),
    }
