"""Stage: divide. Each act, scene or chapter becomes a text, and stays a piece of its work."""

import itertools
import warnings
from collections.abc import Container
from dataclasses import replace
from typing import Any

import pandas as pd

from ..core.checks import Refusal, check_choice
from ..core.corpus import Corpus, Note, require_corpus
from ..core.divisions import KINDS, find_division_ends, find_divisions, select_main_sections
from ..core.headings import RANKS, SECTION
from ..core.independence import get_works
from ..core.ordering import sort_in_reading_order
from ..core.recording import describe, recorded
from ..core.text import Division, Text
from ..core.wording import pluralize
from ..core.words import WORD

_INSTEAD = {"scene": "act", "chapter": "book"}
_FEW_WORDS = 30  # a title, or an act's heading before its first scene, goes with what follows


def _chosen(divisions: tuple[Division, ...], kind: str) -> list[Division]:
    own = [division for division in divisions if division.kind == kind != SECTION]
    is_play = any(division.kind in ("act", "scene") for division in divisions)
    if own or kind not in (SECTION, "chapter") or (kind == "chapter" and is_play):
        return own
    # Headings that do not say "chapter" are chapters all the same.
    return [
        division._replace(numbers=division.numbers | {kind: number})
        for number, division in enumerate(select_main_sections(divisions), 1)
    ]


def _has_words(content: str, start: int, end: int, least: int) -> bool:
    first_words = itertools.islice(WORD.finditer(content, start, end), least)
    return len(list(first_words)) == least


def _stretches(text: Text, chosen: list[Division]) -> list[tuple[int, int, Division | None]]:
    """They cover the text. What lies outside the chosen divisions, such as a prologue, stands alone."""
    content = text.read()
    spans = list(zip(text.divisions, find_division_ends(text.divisions, len(content))))
    end_of = {(division.start, division.kind, division.depth): end for division, end in spans}
    inner = {division.start: division for division in chosen}
    starts = {0: None} | dict[int, Division | None](inner)
    covered = 0
    for division, end in spans:
        if own := inner.get(division.start):
            covered = max(covered, end_of[own.start, own.kind, own.depth])
        elif division.start >= covered and RANKS.get(division.kind, 0) <= RANKS.get(chosen[0].kind, 2):
            starts[division.start] = division
            if not any(division.start <= start < end for start in inner):
                covered = end
    stretches: list[tuple[int, int, Division | None]] = []
    first = 0
    for start, end in itertools.pairwise([*sorted(starts), len(content)]):
        opens = starts[start]
        is_whole = opens is not None and (start in inner or end_of[start, opens.kind, opens.depth] == end)
        if _has_words(content, start, end, 1 if is_whole else _FEW_WORDS):
            stretches.append((first, end, opens))
            first = end
    if stretches:
        last_start, _, last_division = stretches[-1]
        stretches[-1] = (last_start, len(content), last_division)
    return stretches


def _find_free_name(stem: str, taken: Container[str]) -> str:
    numbered = (f"{stem}-{number}" for number in itertools.count(2))
    return next(name for name in itertools.chain([stem], numbered) if name not in taken)


def _part_name(division: Division | None) -> str:
    if division is None:
        return "opening"
    if division.kind == SECTION and not {SECTION, "chapter"} & set(division.numbers):
        return "-".join(WORD.findall(division.title.lower())[:3]) or "other"
    return ".".join(map(str, division.numbers.values()))


def _kinds_in(divisions: tuple[Division, ...]) -> str:
    kinds = [f"{kind}s" for kind in RANKS if any(division.kind == kind for division in divisions)]
    if not kinds and select_main_sections(divisions):
        kinds = ["sections"]
    return f"only {' and '.join(kinds)}" if kinds else "no divisions"


def in_divisions(corpus: Corpus, kind: str) -> tuple[dict[str, Text], pd.DataFrame, list[Note]]:
    """The texts, their metadata and the notes. A text without that kind keeps its acts or books, or stays whole."""
    records = corpus.texts.records
    lacking = {}
    is_divided = {"source", "order"} <= set(corpus.meta)
    whole = corpus.meta["source"] if is_divided else corpus.meta.index.to_series()
    texts: dict[str, Text] = {}
    rows: list[dict[str, Any]] = []
    for name in corpus.meta.index[sort_in_reading_order(corpus.meta)]:
        text = records[name].load()
        text = replace(text, divisions=find_divisions(text))
        chosen = _chosen(text.divisions, kind)
        if not chosen:
            lacking[name] = _kinds_in(text.divisions)
            chosen = [division for division in text.divisions if division.kind == _INSTEAD.get(kind)]
        stretches = _stretches(text, chosen) if chosen else []
        if not stretches:
            texts[name] = records[name]
            rows.append({"source": name})
        for start, end, division in stretches:
            piece = _find_free_name(f"{whole[name]}/{_part_name(division)}", texts)
            texts[piece] = text.cut(start, end, at_words=False)
            place = division.numbers | {"heading": division.title or None} if division else {}
            rows.append({"source": name} | place)
    told = "; ".join(f"{name!r} has {found}" for name, found in list(lacking.items())[:5])
    if len(lacking) == len(corpus):
        raise Refusal(
            f"No text marks its {kind}s: {told}. Ask for a kind that it has.",
            'Or give a pattern for its headings, as in read_corpus(..., divisions="^LETTER").',
            "divisions",
        )
    if lacking:
        rest = f"They stay whole{f', or in {_INSTEAD[kind]}s' if kind in _INSTEAD else ''}; sl.check_corpus lists them all."
        warnings.warn(
            f"No {kind}s are marked in {pluralize(len(lacking), 'text')}: {told}. " + rest, stacklevel=4
        )
    own_columns = pd.DataFrame(rows, list(texts)).assign(order=range(1, len(rows) + 1))
    meta = corpus.meta.assign(work=get_works(corpus.meta)).loc[own_columns["source"]].set_axis(list(texts))
    for column, values in own_columns.dropna(axis=1, how="all").items():
        if column in meta and not is_divided:  # the user's own
            meta[f"source_{column}"] = meta[column]
        meta[column] = values.astype("Int64" if values.hasnans else int) if column in KINDS else values
    remarks = [
        *corpus.notes,
        *(Note(name, f"no {kind}s are marked: it has {found}") for name, found in lacking.items()),
    ]
    pieces = own_columns.groupby("source").groups
    notes = [note._replace(about=piece) for note in remarks for piece in pieces.get(note.about, [note.about])]
    return texts, meta, notes


@recorded
def divide(corpus: Corpus, split: str | None = None) -> Corpus:
    """Make a text of each act, scene or chapter.

    What lies outside them, such as a prologue, becomes a text of its own, so that no word is lost.

    Parameters
    ----------
    corpus : Corpus
        The texts. docs/corpus.md says where their divisions are found.
    split : {"act", "scene", "chapter", "book", "section"}, optional
        By default, the smallest kind that the texts have. A section is what any other heading, pattern or
        `xmilestone` opens.

    Returns
    -------
    Corpus
        Texts such as `play/2.3`, in order, as pieces of their work. The metadata adds `act` and `scene` or
        `chapter`, `heading`, `source` and `order`.

    Examples
    --------
    >>> novel = sl.Corpus({"roe_sea": "CHAPTER I\\nThe wind rose.\\n\\nCHAPTER II\\nIt fell."})
    >>> sl.divide(novel, "chapter").meta.chapter.to_dict()
    {'roe_sea/1': 1, 'roe_sea/2': 2}
    """
    records = require_corpus(corpus, "Dividing").texts.records.values()
    if split is None:
        found = {division.kind for text in records for division in find_divisions(text)}
        split = next((kind for kind in reversed(RANKS) if kind in found), SECTION)
    texts, meta, notes = in_divisions(corpus, check_choice("division", split, KINDS))
    describe(word_division(split, len(texts)), caption=f"divided into {split}s", split=split, texts=None)
    return corpus.derive(texts, meta, notes)


def word_division(kind: str, n_pieces: int) -> str:
    return f"We made a text of each {kind}, which gave {pluralize(n_pieces, 'text')}."
