"""Stage: normalize. Take out of the spelling what belongs to the printer or the editor."""

import json
import os
import re
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path

from ..core.checks import choose, listing
from ..core.corpus import Corpus, Texts, require_corpus
from ..core.files import PathLike
from ..core.history import History
from ..core.independence import with_copies
from ..core.parallel import progress
from ..core.recording import note, note_facts, note_options, recorded
from ..core.words import WORD, clean, lower, straighten
from ..reading.mappings import read_mapping
from . import early_modern, spellings
from .respelling import Respelling

SPELLINGS: dict[str, tuple[Callable[[str], str], Mapping[str, str]]] = {
    "early-modern": (early_modern.respell, early_modern.PHRASES),
    "latin": (spellings.latin, {}),
    "greek": (spellings.greek, {}),
    "turkish": (spellings.turkish, {}),
}


def _own(mapping: Mapping[str, str], corpus: Corpus) -> tuple[Callable[[str], str], Mapping[str, str]]:
    if bad := [
        old
        for old, new in mapping.items()
        if not (isinstance(old, str) and isinstance(new, str) and old.strip("* "))
    ]:
        raise ValueError(
            f'A spelling maps text to text, as in {{"haue": "have"}}; these do not: {listing(bad)}.'
        )
    words, parts, phrases = {}, [], {}
    for old, new in ((straighten(clean(old)).strip(), clean(new).strip()) for old, new in mapping.items()):
        core = old.strip("*")
        if core != old:
            before, after = "^" * (not old.startswith("*")), "$" * (not old.endswith("*"))
            parts.append((before + re.escape(lower(core)) + after, new.strip("*")))
        elif not all(map(WORD.fullmatch, old.split("'"))):
            phrases[old] = new
        elif len(old) == 1 and not old.isascii() and not _stands_alone(old, corpus):
            parts.append((lower(old), lower(new)))  # a letter such as ß or þ
        else:
            words[old] = new
    return spellings.Own(words, tuple(parts)), phrases


def _stands_alone(letter: str, corpus: Corpus) -> bool:
    return any(letter in text.splits["word"].spelled() for _, text in corpus.texts.held("Reading"))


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
        word, phrases = _own(spelling, corpus)
        note_options(spelling=spelling)  # the file may change, or stay behind
        name = f"own-{zlib.crc32(json.dumps(sorted(spelling.items())).encode()):08x}"
        note_facts(rules=len(spelling))
    else:
        word, phrases = SPELLINGS[name := choose("spelling (or give a dict or a file)", spelling, SPELLINGS)]
    before = corpus.history.settings.get("spelling")
    note(spelling=name if before in (None, name) else f"{before}+{name}")
    passes = [*[Respelling(phrases=phrases)] * bool(phrases), Respelling(word)]
    texts = {}
    for label, text in progress(corpus.texts.records.items(), "Normalizing", len(corpus)):
        for respelling in passes:
            text = respelling.of(text)
        texts[label] = text
    result = Corpus(Texts(texts), corpus.meta, notes=corpus.notes)
    # Two editions may be alike only now. Samples may overlap by design, and an empty column forbids the search.
    if "source" not in corpus.meta and ("copy_of" not in corpus.meta or corpus.meta["copy_of"].notna().any()):
        result.meta = with_copies(result.meta, result.sketches())
    return result


def spelled_like(corpus: Corpus, history: History) -> Corpus:
    """The corpus, after the normalizations that another set of texts has had."""
    for step in history:
        if step.function == "normalize":
            spelling = step.options["spelling"]
            corpus = normalize(corpus, spelling if isinstance(spelling, str) else spelling["dict"])
    return corpus
