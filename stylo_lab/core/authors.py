"""What an author label means: one person, several, or nobody known."""

import re

import pandas as pd

JOINED_BY = " & "
_NOBODY = re.compile(
    r"""\W*(?:author\W+)?(?:
        anon|anonym\w*|an[oó]nim\w*|unknown|unbekannt|inconnu|onbekend|n\.\ ?n\.?|incertus|ignoto
        |disputed|questioned|doubtful|dubious|dubi(?:a|um)|spuria|uncertain|unattributed|unsigned
        |joint|collaborat(?:ion|ive)|various
    )(?:\W+(?:author(?:s|ship)?|works?))?(?:[\W\d_]*|\W+\(.*\))|\W*|.*\?\W*""",
    re.VERBOSE | re.IGNORECASE,
)
_SURELY_SEVERAL = re.compile(r"\s*[&;]\s*")
_PERHAPS_SEVERAL = re.compile(r"\s*[&;/+]\s*|[\s-](?:and|und|et|with)[\s-]")
_ARTICLES = {"the", "der", "die", "das", "ein", "eine", "le", "la", "les", "une", "el", "il", "het"}


def author_in(name: str) -> str | None:
    """What precedes the first underscore, unless it is the article of a title."""
    author, underscore, _ = name.partition("_")
    return author.strip() or None if underscore and author.casefold() not in _ARTICLES else None


def is_nobody(label: object) -> bool:
    return isinstance(label, str) and _NOBODY.fullmatch(label) is not None


def is_joint(label: object) -> bool:
    return isinstance(label, str) and JOINED_BY in label


def one_label_each(labels: pd.Series) -> pd.Series:
    """Joint authors as "A & B", in alphabetical order.

    "A and B" may be a party or a firm. It counts only where A or B also stands alone, or "B and A" occurs.
    """
    distinct = {label for label in labels.dropna().unique() if isinstance(label, str)}
    parts = {label: frozenset(filter(None, _PERHAPS_SEVERAL.split(label))) for label in distinct}
    spellings = pd.Series(list(parts.values()), dtype=object).value_counts().to_dict()
    changed = {}
    for label, people in parts.items():
        if len(people) > 1 and not (people & distinct or spellings[people] > 1):
            people = frozenset(filter(None, _SURELY_SEVERAL.split(label)))
        if len(people) > 1 and (joined := JOINED_BY.join(sorted(people))) != label:
            changed[label] = joined
    return labels.map(lambda label: changed.get(label, label)) if changed else labels


def single_authors(labels: pd.Series) -> pd.Series:
    """The labels that name one known author; the rest are missing."""
    labels = one_label_each(labels)
    others = [label for label in labels.dropna().unique() if is_nobody(label) or is_joint(label)]
    return labels.mask(labels.isin(others)) if others else labels
