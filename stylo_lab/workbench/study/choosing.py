"""The changes that a user makes to a study's texts. Each is merged under the lock, so that none is lost."""

import itertools
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...core.characters import clean
from ...core.checks import check_choice
from ...core.corpus import Corpus
from ...core.files import PathLike
from ...features.normalizing import SPELLINGS
from ...reading.mappings import read_mapping
from .examples import EXAMPLES
from .file import State, StudyFile
from .texts import (
    CORRECTED_COLUMNS,
    READING_OPTIONS,
    ROLES,
    Source,
    get_current_source,
    load_texts,
    read_source,
)

SOURCE_OPTIONS = (*READING_OPTIONS, "metadata", "spelling", "questioned_labels")
_INHERITED = ("reading", "metadata", "spelling", "questioned_labels", "corrections")
_SHARED_IF_REVISED = 0.6  # of the words that either version has; two texts by one author share about a third


def _find_key(state: State, source: Source) -> str:
    """Return the name of the entry for this example or place, or else a new name."""
    keys = [str(state.get("current")), *reversed(state["sources"])]
    for key in keys:
        other = state["sources"].get(key, {})
        if "example" in source and other.get("example") == source["example"]:
            return key
        if "place" in source and other.get("place", {}).get("path") == source["place"].get("path"):
            return key
    stem = source.get("example", "texts")
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(name for name in names if name not in state["sources"])


def _set_options(file: StudyFile, source: Source, options: dict[str, Any]) -> Source:
    """An empty value takes the option away."""
    source = source | {"reading": dict(source.get("reading", {}))}
    for name, value in options.items():
        check_choice("option", name, SOURCE_OPTIONS)
        if name == "metadata" and value:
            value = file.point_to(value)
        elif name == "spelling" and value and not isinstance(value, dict) and value not in SPELLINGS:
            value = read_mapping(value)
        holder = source["reading"] if name in READING_OPTIONS else source
        holder.pop(name, None)
        if value:
            holder[name] = value
    return {name: value for name, value in source.items() if value}


def _is_revision(new: str, old: str) -> bool:
    if new == old:
        return True
    new_words, old_words = (set(text.lower().split()) for text in (new, old))
    return len(new_words & old_words) >= _SHARED_IF_REVISED * len(new_words | old_words)


def _find_revised(new: Any, old: Any) -> set[str]:
    """Find the texts that have kept their name and most of their words. Two cases may well use the same names."""
    if not (isinstance(new, Corpus) and isinstance(old, Corpus)):
        return set()
    revised = {
        name for name in old.texts if name in new.texts and _is_revision(new.texts[name], old.texts[name])
    }
    has_most_in_common = 2 * len(revised) > min(len(new), len(old)) and len(revised) >= min(len(old), 2)
    return revised if has_most_in_common else set()


def _inherit_choices(file: StudyFile, source: Source) -> Source:
    """Give new texts the corrections and options of the latest earlier ones that they are a revision of."""
    state = file.read()
    keys = dict.fromkeys([str(state.get("current")), *reversed(state["sources"])])
    for earlier in (state["sources"].get(key, {}) for key in keys):
        choices = {name: earlier[name] for name in _INHERITED if name in earlier}
        if "place" not in earlier or not choices:
            continue
        with suppress(ValueError, OSError):  # the earlier texts may be gone, or their options may not fit
            old = read_source(file, earlier)
            revised = _find_revised(read_source(file, choices | source), old)
            if revised:
                corrections = {
                    name: values for name, values in choices.get("corrections", {}).items() if name in revised
                }
                return choices | source | {"corrections": corrections}
    return source


def choose_texts(
    file: StudyFile,
    place: PathLike | None = None,
    *,
    example: str | None = None,
    default: Source,
    must_read: bool = True,
    **options: Any,
) -> None:
    """Take other texts, or read the present ones otherwise.

    default: the texts of a study in which none have been chosen.
    must_read: refuse texts that cannot be read, and leave the study as it was.
    """
    state = file.read()
    if example is not None:
        chosen: Source = {"example": check_choice("example", example, EXAMPLES)}
    elif place is not None:
        if not Path(place).expanduser().exists():
            raise FileNotFoundError(f"There is no folder or file {str(place)!r}. Check the spelling.")
        chosen = {"place": file.point_to(place)}
    else:
        present = get_current_source(state) or default
        chosen = {name: present[name] for name in ("example", "place") if name in present}
    if "place" in chosen and _find_key(state, chosen) not in state["sources"]:
        chosen = _inherit_choices(file, chosen)

    def merge(state: State) -> Source:
        return _set_options(file, state["sources"].get(_find_key(state, chosen), {}) | chosen, options)

    if must_read:
        load_texts(file, merge(state))
    with file.changing() as state:
        key = _find_key(state, chosen)
        state["sources"][key] = merge(state)
        state["current"] = key


def return_to_texts(file: StudyFile, key: str) -> None:
    """Go back to texts that the study has had. An empty key lets each page show its own example."""
    with file.changing() as state:
        state.pop("current", None)
        if key:
            state["current"] = check_choice("set of texts", key, state["sources"])


def _check_correction(column: str, value: Any) -> Any:
    check_choice("correction", column, (*CORRECTED_COLUMNS, "role"))
    text = "" if value is None else clean(str(value)).strip()
    if column == "role":
        return check_choice("role", text, ROLES)
    if text in ("", "?"):
        return None
    if column != "year":
        return text
    try:
        return int(text)
    except ValueError:
        raise ValueError(f"The year must be a whole number, such as 1851, and not {text!r}.") from None


def correct_texts(file: StudyFile, source: Source, names: Iterable[str], values: dict[str, Any]) -> None:
    """Correct texts of the source that the user was looking at. No `values` undo the corrections."""
    values = {column: _check_correction(column, value) for column, value in values.items()}
    with file.changing() as state:
        key = _find_key(state, source)
        state.setdefault("current", key)
        corrections = state["sources"].setdefault(key, dict(source)).setdefault("corrections", {})
        for name in names:
            corrections[name] = corrections.get(name, {}) | values if values else {}
