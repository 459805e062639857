"""What an author label means: one person, several, or nobody known."""

import re
from collections import Counter

import pandas as pd

JOINED_BY = " & "
_NOBODY = re.compile(
    r"""\W*(?:(?:author|auteur|autor)\W+)?(?:
        anon|anonym\w*|an[oó]nim\w*|unknown|unbekannt(?:er)?|inconnu|onbekend|n\.\ ?n\.?|deleted|incertus|ignoto
        |disputed|questioned|doubtful|dubious|dubi(?:a|um)|spuria|uncertain|unattributed|unsigned
        |joint|collaborat(?:ion|ive)|various
    )(?:[\W_]+(?:auth?or(?:ship)?|work|text|document|paper|letter|play)s?)?(?:[\W\d_]*|\W+\(.*\))|\W*|.*\?\W*""",
    re.VERBOSE | re.IGNORECASE,
)
_SURELY_SEVERAL = re.compile(r"\s*[&;]\s*")
_PERHAPS_SEVERAL = re.compile(r"\s*[&;/+]\s*|[\s-](?:and|und|et|with)[\s-]")


def is_nobody(label: object) -> bool:
    return isinstance(label, str) and _NOBODY.fullmatch(label) is not None


def is_joint(label: object) -> bool:
    return isinstance(label, str) and JOINED_BY in label


def _split_people(separator: re.Pattern, label: str) -> frozenset[str]:
    return frozenset(name for name in separator.split(label) if name)


def normalize_joint_authors(labels: pd.Series) -> pd.Series:
    """Write joint authors as "A & B", in alphabetical order.

    "A and B" may be a party or a firm. It counts only where A or B also stands alone, or "B and A" occurs.
    """
    distinct = {label for label in labels.dropna().unique() if isinstance(label, str)}
    people_in = {label: _split_people(_PERHAPS_SEVERAL, label) for label in distinct}
    n_spellings = Counter(people_in.values())
    changed = {}
    for label, people in people_in.items():
        if len(people) > 1 and not (people & distinct or n_spellings[people] > 1):
            people = _split_people(_SURELY_SEVERAL, label)
        joined = JOINED_BY.join(sorted(people))
        if len(people) > 1 and joined != label:
            changed[label] = joined
    return labels.map(lambda label: changed.get(label, label)) if changed else labels


def unify_authors(labels: pd.Series) -> pd.Series:
    """Give each author one label. Of spellings that differ only in capitals or spaces, the commonest stands."""
    uses = Counter(label for label in labels if isinstance(label, str))
    usual_by_letters: dict[str, str] = {}
    changed = {}
    for label in sorted(uses, key=lambda label: (-uses[label], label)):
        usual = usual_by_letters.setdefault(" ".join(label.casefold().split()), label)
        if usual != label:
            changed[label] = usual
    return normalize_joint_authors(labels.map(lambda label: changed.get(label, label)) if changed else labels)


def keep_single_authors(labels: pd.Series) -> pd.Series:
    """Keep the labels that name one known author, and make the rest missing."""
    labels = normalize_joint_authors(labels)
    others = [label for label in labels.dropna().unique() if is_nobody(label) or is_joint(label)]
    return labels.mask(labels.isin(others)) if others else labels
