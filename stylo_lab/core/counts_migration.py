"""The manifest of a counts file of version 1 or 2, brought to today's form.

Version 1 has a dict of settings. Version 2 has steps with four dicts each, and no words. Neither has the
counting options or the spelling as fields.
"""

from dataclasses import fields
from typing import Any

from .counting_options import CountingOptions
from .history import FORMAT_1, History
from .wording import join_with_and

# The sentence and the caption of each step of version 2 that can lead to a table of counts. Each clause is
# said if the value that it is listed under is set.
_CLAUSES: dict[str, dict[str, tuple[str, str]]] = {
    "Corpus": {"starts": ("took {texts:,} texts", "")},
    "read_corpus": {
        "texts": ("read {texts:,} texts", ""),
        "speakers": ("one for each speaker", ""),
        "keep_gutenberg": ("with Project Gutenberg's notices", ""),
        "left_out": ("without the {left_out} that TEI marks", ""),
        "skipped": ("leaving out {skipped:,} that could not be read", ""),
        "split": ("and made a text of each {split}, which gave {pieces:,} texts", "divided into {split}s"),
    },
    "divide": {"split": ("made a text of each {split}, which gave {texts:,} texts", "divided into {split}s")},
    "fetch_corpus": {"name": ("read the corpus {name}", "")},
    "example_corpus": {"words": ("drew {words:,} words at random from each of twelve novels", "")},
    "simulate": {"works": ("simulated {works} works of {words:,} words by each of {authors} authors", "")},
    "read_table": {"starts": ("took relative frequencies from a table in stylo's format", "")},
    "subset": {"among": ("kept {texts:,} of the {among:,} texts", "{texts:,} of {among:,} texts")},
    "tag": {"tagger": ("tagged parts of speech with the spaCy model {tagger}", "")},
    "normalize": {"spelling": ("normalized the spelling by the rules {spelling}", "{spelling} spelling")},
    "relabel": {"changed": ("corrected the {changed} of some texts by hand", "")},
    "count": {
        "unit": ("counted {kind}", ""),
        "lowercase": ("lower-cased", "lower-cased"),
        "case_kept": ("with case kept", ""),
        "contractions": ("contractions as one word", "contractions as one word"),
        "hyphens": ("hyphenated words as one", "hyphenated words as one"),
        "tokenizer": ("split by our own function {tokenizer}", "split by {tokenizer}"),
    },
    "select": {
        "word_list": ("took the features from a list of {word_list:,}", "a list of {word_list:,} features"),
        "stop_words": ("removed {stop_words:,} stop words ({stopped})", "without {stop_words:,} stop words"),
        "culling": (
            "kept the features found in at least {percent:g}% of the {culled_among:,} texts (culling)",
            "culled at {percent:g}% of {culled_among:,} texts",
        ),
        "skip": ("skipped the first {skip:,} features", "first {skip:,} skipped"),
        "top": ("kept the first {top:,} features", "first {top:,} kept"),
    },
    "sample": {
        "samples": ("cut the texts into {texts:,} {sampling} samples of {samples}", "samples of {samples}"),
        "overlap": ("overlapping by {overlap:,}", ""),
        "n_samples": ("at most {n_samples:,} from a text", ""),
        "is_random": ("with the seed {seed}", ""),
        "dropped": ("and left out the shorter texts {dropped}", ""),
    },
    "balance": {
        "balanced_to": (
            "balanced the texts to {balanced_to:,} tokens each, and {per_category} for each category (seed {seed})",
            "balanced to {balanced_to:,} tokens",
        ),
    },
    "join": {
        "joined_by": ("joined the texts by {joined_by}", "joined by {joined_by}"),
        "every": ("{every} at a time", ""),
        "texts": ("which gave {texts:,} texts", ""),
    },
    "concat": {"tables": ("put {tables} tables together", "")},
}
_TEI_PARTS = {"speaker": "speaker labels", "stage": "stage directions", "head": "headings", "note": "notes"}


def _make_counting(settings: dict[str, Any]) -> CountingOptions | None:
    if "unit" not in settings:
        return None
    names = [option.name for option in fields(CountingOptions)]
    return CountingOptions(**{name: settings[name] for name in names if name in settings})


def _collect_values(step: dict[str, Any]) -> dict[str, Any]:
    """Return all that the clauses may ask of a step."""
    values: dict[str, Any] = {"starts": step.get("starts")}
    for part in ("defaults", "options", "settings", "facts"):
        values |= step.get(part, {})
    match step["function"]:
        case "read_corpus" if values["tei"]:
            kept = values["keep"]
            values["left_out"] = join_with_and(
                words for part, words in _TEI_PARTS.items() if part not in kept
            )
        case "relabel":
            values["changed"] = join_with_and(values["changed"])
        case "count":
            values["kind"] = CountingOptions(values["unit"], values["n"]).kind
            values["case_kept"] = not values["lowercase"] and values["unit"] != "pos"
        case "select":
            values["percent"] = 100 * values["culling"]
            values["stopped"] = join_with_and(step.get("options", {}).get("stop_words", ()))
        case "sample":
            values["is_random"] = values["method"] == "random"
            values["dropped"] = join_with_and(values["dropped"])
    return values


def _list_settings(settings: dict[str, Any]) -> str:
    return "; ".join(f"{name}: {value}" for name, value in settings.items() if value is not None)


def _put_in_words(step: dict[str, Any]) -> tuple[str, str]:
    """Return a step's sentence and its caption."""
    function = step["function"].rpartition(".")[2]
    settings = _list_settings(step.get("settings", {}))
    if function == FORMAT_1:
        sentence = "The counts come from a file that records their settings, but not every step"
        return f"{sentence} ({settings}).", settings
    if function not in _CLAUSES:  # it led to another input, such as labels
        return (f"We ran {function} ({settings})." if settings else ""), settings
    values = _collect_values(step)
    clauses = [clause for name, clause in _CLAUSES[function].items() if values.get(name)]
    if not clauses:
        return "", ""
    sentence = ", ".join(said.format_map(values) for said, _ in clauses)
    caption = ", ".join(printed.format_map(values) for _, printed in clauses if printed)
    return f"We {sentence}.", caption


def _migrate_option(option: Any) -> Any:
    match option:
        case {"history": steps}:
            return {"history": [_migrate_step(step) for step in steps]}
        case {"dict": items}:
            return {"dict": {key: _migrate_option(item) for key, item in items.items()}}
        case list():
            return [_migrate_option(item) for item in option]
    return option


def _migrate_step(step: dict[str, Any]) -> dict[str, Any]:
    sentence, caption = _put_in_words(step)
    options = {name: _migrate_option(value) for name, value in step.get("options", {}).items()}
    if step["function"] == "Corpus" and step.get("starts"):
        options["texts"] = {"own": f"{step['facts']['outline']:08x}"}
    return {
        "function": step["function"],
        "options": options,
        "facts": step.get("settings", {}),
        "sentence": sentence,
        "caption": caption,
        "starts": step.get("starts", False),
        "is_attribute": step.get("facts", {}).get("attribute", False),
    }


def _find_spelling(steps: list[dict[str, Any]]) -> list[Any] | None:
    if steps and steps[0]["function"] == "concat":
        return _find_spelling(steps[0]["options"]["tables"][0]["history"])
    applied = [step["options"]["spelling"] for step in steps if step["function"] == "normalize"]
    if not applied and (not steps or steps[0]["function"] == "Corpus"):
        return None
    return [rules if isinstance(rules, str) else rules["dict"] for rules in applied]


def migrate_manifest(manifest: dict[str, Any]) -> dict[str, Any]:
    if manifest["version"] == 1:
        only_step = {"function": FORMAT_1, "settings": manifest["settings"], "starts": True}
        manifest = manifest | {"version": 2, "history": [only_step]}
    if manifest["version"] == 2:
        steps = [_migrate_step(step) for step in manifest["history"]]
        counting = _make_counting(History.from_json(steps).settings)
        manifest = manifest | {
            "version": 3,
            "history": steps,
            "counting": None if counting is None else vars(counting),
            "spelling": _find_spelling(steps),
        }
    return manifest
