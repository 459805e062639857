"""Authors, title, dates and genre from a TEI header."""

import re
from collections import defaultdict
from typing import Any

import regex

from ..core.authors import JOINED_BY
from ..core.characters import clean
from .xml_parsing import local_name

_NOT_THE_NAME = {
    "idno",
    "note",
    "affiliation",
    "email",
    "ptr",
    "birth",
    "death",
    "date",
    "roleName",
    "address",
}
_NAME_PARTS = ("forename", "addName", "nameLink", "surname", "genName")
_YEARS_OF_LIFE = re.compile(
    r"\s*\([^()]*\d{3}[^()]*\)\.?$|,\s*(?:[bd]\.|fl\.|ca?\.)?\s*\d{3,4}\??(?:\s*[-–].*|\.)?$"
)
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_EVENTS = {"written": "written", "print": "printed", "premiere": "premiered"}
_WIKIDATA_GENRES = {"Q40831": "Comedy", "Q80930": "Tragedy", "Q192881": "Tragicomedy", "Q131084": "Libretto"}
_ID = "{http://www.w3.org/XML/1998/namespace}id"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_OTHER_ROLE = re.compile("trl|tra[nd]|edt|edit|ill", re.IGNORECASE)
_OTHER_NAME = re.compile(r"\bpen|pseud|alias|[(\[]", re.IGNORECASE)


def _plain(element: Any) -> str:
    text = element.text or ""
    for child in element:
        if local_name(child) not in _NOT_THE_NAME:
            text += _plain(child)
        text += child.tail or ""
    if local_name(element) in _NAME_PARTS or local_name(element) == "lb":
        return f" {text} "
    return text


def _spaced(text: str) -> str:
    return " ".join(clean(text).split()).replace(" ,", ",").strip(" ,;")


def _words(name: str) -> frozenset[str]:
    return frozenset(regex.findall(r"\p{L}+", _YEARS_OF_LIFE.sub("", name).casefold()))


def _name(person: Any) -> str:
    """Given names first, whatever the order of the elements."""
    parts = {kind: [_plain(part) for part in person.findall(f"{{*}}{kind}")] for kind in _NAME_PARTS}
    if not parts["surname"]:
        return _spaced(_plain(person)) or _spaced(person.get("key", ""))
    loose = " ".join(filter(None, [person.text, *(child.tail for child in person)])).replace(",", " ")
    years = _YEARS_OF_LIFE.search(_spaced(loose))
    loose = _YEARS_OF_LIFE.sub("", _spaced(loose))
    given = [loose, *parts["forename"]] if not parts["forename"] else [*parts["forename"], loose]
    return _spaced(
        " ".join(
            [*given, *(part for kind in _NAME_PARTS[1:] for part in parts[kind]), years[0] if years else ""]
        )
    )


def _is_one_person(author: Any, names: list[Any]) -> bool:
    """Several names in one `author` are several people, unless anything shows them to be forms of one name."""
    has_identifier = author.get("ref") or author.get("key") or author.find("{*}idno") is not None
    pointers = {name.get("ref") or name.get("key") for name in names}
    attributes = {
        frozenset(item for item in name.items() if item[0] not in ("ref", "key", _ID)) for name in names
    }
    labels = " ".join(
        [
            *(value for element in author.iter() for value in element.values()),
            *(name.tail or "" for name in names),
        ]
    )
    if len(pointers - {None}) == len(names) == len(pointers):
        return False
    return bool(has_identifier or pointers != {None} or len(attributes) > 1 or _OTHER_NAME.search(labels))


def _people(author: Any) -> list[str]:
    elements = [child for child in author if local_name(child) in ("persName", "name", "orgName")]
    names = [_name(element) for element in elements] or [_name(author)]
    fullest = [name for name in names if not any(_words(name) < _words(other) for other in names)]
    return fullest[:1] if len(fullest) > 1 and _is_one_person(author, elements) else fullest


def _select_authors(elements: list[Any]) -> list[Any]:
    """Leave out translators and editors, and the same names in further languages."""
    authors = [element for element in elements if not _OTHER_ROLE.match(element.get("role", ""))]
    first_language = next(filter(None, (author.get(_LANGUAGE) for author in authors)), None)
    return [author for author in authors if author.get(_LANGUAGE) in (None, first_language)]


def _year(date: Any) -> int | None:
    values = [
        date.get(key, "") for key in ("when", "value", "when-iso", "notAfter", "to", "notBefore", "from")
    ]
    found = _YEAR.search(" ".join([*values, *date.itertext()]))
    return int(found[0]) if found else None


def _dates(root: Any, header: Any) -> dict[str, int]:
    """The file's own date of publication says nothing of the work."""
    found = defaultdict(list)
    for date in [*header.iterfind("{*}profileDesc/{*}creation//{*}date"), *header.iterfind(".//{*}origDate")]:
        found["written"].append(_year(date))
    for date in [
        *root.iterfind("{*}standOff//{*}event"),
        *header.iterfind("{*}fileDesc/{*}sourceDesc//{*}date"),
    ]:
        holders = " ".join(
            source.get("type", "") + source.get("n", "")
            for source in date.iterancestors("{*}bibl", "{*}biblFull")
        )
        if date.get("type") in _EVENTS:
            found[_EVENTS[date.get("type")]].append(_year(date))
        elif "firstEdition" in holders:
            found["printed"].append(_year(date))
        elif local_name(date) == "date" and not re.search("TCP|^digital(?!.*original)", holders):
            found["source_year"].append(_year(date))
    years = {kind: min(known) for kind, values in found.items() if (known := list(filter(None, values)))}
    own = [year for kind, year in years.items() if kind != "source_year"] or list(years.values())
    return ({"year": min(own)} if own else {}) | years


def _genre(header: Any) -> str:
    terms = header.findall("{*}profileDesc/{*}textClass//{*}term")
    named = [
        term
        for term in terms
        if "genre" in (term.get("type", "") + term.getparent().get("scheme", "")).lower()
    ]
    codes = [_spaced(_plain(code)) for code in header.iterfind("{*}profileDesc/{*}textClass/{*}classCode")]
    categories = [
        category.get("target", "").replace("#", "")
        for category in header.iterfind("{*}profileDesc/{*}textClass/{*}catRef")
    ]
    found = [_spaced(_plain(term)) for term in named] + [_WIKIDATA_GENRES.get(code, "") for code in codes]
    found += (
        [_spaced(_plain(term)) for term in terms] + [code for code in codes if code.isalpha()] + categories
    )
    return next(filter(None, found), "")


def header_of(root: Any) -> dict[str, Any]:
    if (header := root.find("{*}teiHeader")) is None:
        return {}
    statement = "{*}fileDesc/{*}titleStmt/"
    authors = _select_authors(header.findall(statement + "{*}author"))
    people = {_words(name): name for author in authors for name in _people(author) if name}
    titles = sorted(
        header.findall(statement + "{*}title"), key=lambda title: title.get("type", "main") != "main"
    )
    title = re.sub(r"\s*:[^:]*ELTeC[^:]*$", "", _spaced(_plain(titles[0]))) if titles else ""
    found = (
        {"author": JOINED_BY.join(people.values()), "title": title}
        | _dates(root, header)
        | {"genre": _genre(header)}
    )
    return {key: value for key, value in found.items() if value}


def each_person_once(labels: list[str]) -> dict[str, str]:
    """One form for "Doe, Jo" and "Jo Doe". Years of life stay only where they tell two namesakes apart."""
    forms = defaultdict(list)
    for person in sorted(person for label in labels for person in label.split(JOINED_BY)):
        forms[_words(person)].append(person)
    names: dict[str, str] = {}
    for found in forms.values():
        bare = [_YEARS_OF_LIFE.sub("", person) for person in found]
        lives = {tuple(_YEAR.findall(person)[-1:]) for person in found} - {()}
        names |= {person: person if len(lives) > 1 else max(bare, key=bare.count) for person in found}
    return {label: JOINED_BY.join(names[person] for person in label.split(JOINED_BY)) for label in labels}
