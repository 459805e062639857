"""Stage: normalize. Take out of the spelling what belongs to the printer or the editor."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from ..core.characters import clean, lower, straighten
from ..core.checks import check_choice
from ..core.copy_marking import mark_copies
from ..core.corpus import COPIES_ARE_GIVEN, Corpus, TextsByName, require_corpus
from ..core.files import PathLike
from ..core.progress import show_progress
from ..core.recording import describe, record_option, recorded
from ..core.spelling import Spelling, name_spelling
from ..core.text import split_words
from ..core.wording import pluralize, quote_names
from ..core.words import WORD
from ..reading.mappings import read_mapping
from . import early_modern, spellings
from .respelling import Respelling


class Rules(NamedTuple):
    respell_word: Callable[[str], str]
    phrases: Mapping[str, str] = {}


SPELLINGS = {
    "early-modern": Rules(early_modern.respell, early_modern.PHRASES),
    "latin": Rules(spellings.latin),
    "greek": Rules(spellings.greek),
    "turkish": Rules(spellings.turkish),
}


def _make_own_rules(mapping: Mapping[str, str], corpus: Corpus) -> Rules:
    """Sort a user's mapping into whole words, parts of words and phrases."""
    bad = [old for old, new in mapping.items() if not _is_rule(old, new)]
    if bad:
        raise ValueError(
            f'A spelling maps text to text, as in {{"haue": "have"}}; these do not: {quote_names(bad)}.'
        )
    words = {}
    parts = []
    phrases = {}
    for typed_old, typed_new in mapping.items():
        old = straighten(clean(typed_old)).strip()
        new = clean(typed_new).strip()
        if old != old.strip("*"):
            parts.append((_make_pattern(old), new.strip("*")))
        elif not all(map(WORD.fullmatch, old.split("'"))):
            phrases[old] = new
        elif len(old) == 1 and not old.isascii() and not _stands_alone(old, corpus):
            parts.append((lower(old), lower(new)))  # a letter such as ß or þ
        else:
            words[old] = new
    return Rules(spellings.Own(words, tuple(parts)), phrases)


def _is_rule(old: object, new: object) -> bool:
    return isinstance(old, str) and isinstance(new, str) and bool(old.strip("* "))


def _make_pattern(starred: str) -> str:
    """Turn "*ie" into "ie$"."""
    start = "" if starred.startswith("*") else "^"
    end = "" if starred.endswith("*") else "$"
    return start + re.escape(lower(starred.strip("*"))) + end


def _stands_alone(letter: str, corpus: Corpus) -> bool:
    return any(letter in split_words([text])[0].spell() for _, text in corpus.texts.load_in_turn("Reading"))


@recorded
def normalize(corpus: Corpus, spelling: str | PathLike | Mapping[str, str]) -> Corpus:
    """Even out the spelling, so that texts are compared by their authors and not by their printers or editors.

    Parameters
    ----------
    corpus : Corpus
        The texts.
    spelling : str, dict or path
        "early-modern" (English), "latin", "greek" or "turkish", all of which also lower the case; or a
        mapping of your own, as a dict or a file with two columns. It replaces whole words and phrases, and
        keeps their capitals. A star stands for the rest of a word, as in `{"*ie": "*y"}`.

    Returns
    -------
    Corpus
        Its `texts` are in the new spelling. `sl.concordance` still shows the original words.

    References
    ----------
    docs/spelling.md lists what each spelling folds, and what it keeps apart.

    Examples
    --------
    >>> play = sl.Corpus({"play": "I haue lou'd thee, and doe"})
    >>> sl.normalize(play, spelling="early-modern").texts["play"]
    'i have loved thee, and do'
    >>> sl.normalize(play, spelling={"haue": "have"}).texts["play"]
    "I have lou'd thee, and doe"
    """
    require_corpus(corpus, "Normalizing")
    if isinstance(spelling, os.PathLike) or (isinstance(spelling, str) and Path(spelling).suffix):
        spelling = read_mapping(spelling)
    if isinstance(spelling, Mapping):
        spelling = dict(spelling)
        rules = _make_own_rules(spelling, corpus)
        record_option("spelling", spelling)  # the file may change, or stay behind
        means = f"a mapping of our own, with {pluralize(len(spelling), 'rule')}"
        caption = "our own spelling"
    else:
        rules = SPELLINGS[check_choice("spelling (or give a dict or a file)", spelling, SPELLINGS)]
        means = f"stylo_lab's {spelling} rules, which also lower the case"
        caption = f"{spelling} spelling"
    all_applied = (*(corpus.spelling or ()), spelling)
    describe(f"We normalized the spelling by {means}.", caption=caption, spelling=name_spelling(all_applied))

    passes = [Respelling(rules.respell_word)]
    if rules.phrases:
        passes.insert(0, Respelling(phrases=rules.phrases))
    records = {}
    for name, text in show_progress(corpus.texts.records.items(), "Normalizing"):
        for respelling in passes:
            text = respelling.apply(text)
        records[name] = text
    result = Corpus(TextsByName(records, all_applied), corpus.meta, notes=corpus.notes)

    # Two editions may be alike only now. But samples may overlap by design.
    is_search_forbidden = COPIES_ARE_GIVEN in corpus.notes and corpus.meta["copy_of"].isna().all()
    if "source" not in corpus.meta and not is_search_forbidden:
        result.meta = mark_copies(result.meta, result.sketches)
    return result


def normalize_like(corpus: Corpus, spelling: Spelling) -> Corpus:
    """Give a corpus the normalizations that another set of texts has had."""
    for rules in spelling or ():
        corpus = normalize(corpus, rules)
    return corpus
