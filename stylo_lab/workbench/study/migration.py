"""Format 1 of study.json, which kept a copy of every view, as format 2, which computes them when asked."""

import json
from typing import Any

from .origins import compute_digest, describe_origin

# A view that only one notebook had shows that this notebook was in use.
_NOTEBOOK_OF_VIEW = {
    "shared_words": "05_your_corpus",
    "verdicts": "08_who_wrote_this",
    "likelihood_ratios": "11_did_this_person_write_it",
    "band": "12_who_wrote_which_part",
}


def _compute_old_fingerprint(source: dict[str, Any]) -> str:
    return compute_digest(
        {name: part for name, part in source.items() if name not in ("place", "metadata", "needs")}
    )


def migrate_from_1(state: dict[str, Any]) -> None:
    """Change the state in place. Nothing is dropped: a view stays a saved result until its notebook replaces it."""
    origins = {
        key: describe_origin(source, source.get("texts", {})) for key, source in state["sources"].items()
    }
    key_of = {_compute_old_fingerprint(source): key for key, source in state["sources"].items()}
    reported = key_of.get(state.pop("reported", None))
    if "current" not in state and "place" in state["sources"].get(reported, {}):
        state["current"] = reported

    for name, result in state["results"].items():
        steps = json.dumps(result.get("steps"))
        read = [key for key in origins if json.dumps({"texts": key}) in steps]
        if "texts" in result:
            result["origin"] = origins.get(key_of.get(result.pop("texts"), ""), {"words": "other texts"})
        elif read:
            result["origin"] = {"words": origins[read[0]]["words"]}
        if name.startswith("views/"):
            result["view"] = name.removeprefix("views/")
            if result["view"] in _NOTEBOOK_OF_VIEW:
                state["notebooks"][_NOTEBOOK_OF_VIEW[result["view"]]] = {}

    for entries in state["controls"].values():
        for entry in entries.values():
            if isinstance(entry, dict) and entry.get("start") is None:  # its options came with the texts
                entry.pop("start", None)
    if "verdicts" in state["controls"]:  # notebook 08 now has these controls on its picture
        state["controls"].setdefault("probabilities", state["controls"]["verdicts"])
