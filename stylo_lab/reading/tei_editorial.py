"""Where an edition offers several forms of a word, keep one: the author's, with misprints corrected."""

import re
from typing import Any

from .xml_parsing import local_name, remove

DAMAGE = "\ua78f"  # a dot that Unicode counts as a letter, so that a damaged word stays one word
_NOT_CHOSEN = {"sic", "abbr", "am", "reg"}
_NAMES = {"name", "persName", "placeName", "geogName", "orgName", "rs", "date", "num", "measure"}
_LETTERS = re.compile(r"(?:[1-3]|one|two|a)?[\s_]*(?:letters?|char(?:acter)?s?)?", re.IGNORECASE)


def _text(element: Any) -> str:
    return "".join(element.itertext()).strip()


def _keep_only(element: Any, kept: list[Any]) -> None:
    """These elements hold only elements, so the white space in them is indentation."""
    element.text, element[:] = None, kept
    for child in kept:
        child.tail = None


def _choice(choice: Any) -> None:
    _keep_only(choice, sorted(choice, key=lambda child: local_name(child) in _NOT_CHOSEN)[:1])


def _apparatus(entry: Any) -> None:
    """The lemma, or else the first reading. An entry that points to its place repeats what stands there."""
    readings = entry.xpath("(*|*[local-name()='rdgGrp']//*)[local-name()='lem' or local-name()='rdg']")
    chosen = (
        [] if entry.get("from") else sorted(readings, key=lambda reading: local_name(reading) != "lem")[:1]
    )
    for reading in chosen:
        reading.tag = "reading"
    _keep_only(entry, chosen)


def _expansion(expansion: Any) -> None:
    """Aug + ustus is Augustus, but C. + Gaii is Gaii."""
    parent = expansion.getparent()
    added = "".join(map(_text, expansion.findall("{*}ex")))
    if local_name(parent) == "abbr" and parent.text:
        short = parent.text.strip()
        parent.text = None
        if added and added == _text(expansion) and not _is_whole(added, short):
            parent.text = short.rstrip(".")
    for abbreviation in expansion.findall("{*}abbr"):
        if _is_whole(added, _text(abbreviation)):
            remove(abbreviation)
        elif added:
            abbreviation.text = (abbreviation.text or "").rstrip(".")


def _is_whole(added: str, short: str) -> bool:
    stem = short.rstrip(".")
    if not (added and stem):
        return False
    if short.endswith("."):
        return added[0].isupper() or added[0] == stem[0].lower()
    return added[0].isupper() and added[1:].islower()


def _regularized(form: Any) -> None:
    """Beside a name as it is printed, `reg` is the editor's key to it."""
    parent = form.getparent()
    if local_name(parent) in _NAMES and _text(parent) != _text(form):
        remove(form)


def _gap(gap: Any) -> None:
    size = f"{gap.get('quantity', '')}{gap.get('extent', '')} {gap.get('unit', '')}".strip()
    in_a_word = _LETTERS.fullmatch(size) and gap.get("reason") not in (
        "sampling",
        "editorial",
        "foreign",
        "omitted",
    )
    remove(gap, DAMAGE if in_a_word else " ")


def _txm_word(form: Any) -> None:
    """TXM gives a word's annotations as elements beside its form."""
    word = form.getparent()
    if local_name(word) != "w":
        return
    for other in word:
        kind = f"{local_name(other)} {other.get('type', '')}".lower()
        if other is not form and (value := _text(other) or other.get("ref", "").lstrip("#")):
            name = "lemma" if "lemma" in kind else "pos" if re.search(r"pos|^ana $", kind) else None
            if name and name not in word.attrib:
                word.set(name, value)
    default = min(word.findall("{*}form"), key=lambda form: form.get("type", "default") != "default")
    _keep_only(word, [default])


_RULES = {
    "choice": _choice,
    "subst": lambda element: _keep_only(element, list(element)),
    "app": _apparatus,
    "expan": _expansion,
    "reg": _regularized,
    "gap": _gap,
    "form": _txm_word,
}


def choose_readings(text: Any) -> None:
    for element in list(text.iter(*(f"{{*}}{name}" for name in _RULES))):
        if element.getparent() is not None and local_name(element) in _RULES:
            _RULES[local_name(element)](element)
