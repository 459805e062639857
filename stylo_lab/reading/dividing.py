"""Stage: divide. Each act, scene or chapter becomes a text, and stays a piece of its work."""

import itertools
import warnings
from dataclasses import replace
from typing import Any

import pandas as pd

from ..core.checks import check_choice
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
    own = [one for one in divisions if one.kind == kind != SECTION]
    is_play = any(one.kind in ("act", "scene") for one in divisions)
    if own or kind not in (SECTION, "chapter") or (kind == "chapter" and is_play):
        return own
    # Headings that do not say "chapter" are chapters all the same.
    return [
        one._replace(numbers=one.numbers | {kind: number})
        for number, one in enumerate(select_main_sections(divisions), 1)
    ]


def _stretches(text: Text, chosen: list[Division]) -> list[tuple[int, int, Division | None]]:
    """They cover the text. What lies outside the chosen divisions, such as a prologue, stands alone."""
    content, divisions = text.read(), text.divisions
    spans = list(zip(divisions, find_division_ends(divisions, len(content))))
    end_of = {(one.start, one.kind, one.depth): end for one, end in spans}
    inner = {one.start: one for one in chosen}
    starts, covered = {0: None} | dict[int, Division | None](inner), 0
    for one, end in spans:
        if own := inner.get(one.start):
            covered = max(covered, end_of[own.start, own.kind, own.depth])
        elif one.start >= covered and RANKS.get(one.kind, 0) <= RANKS.get(chosen[0].kind, 2):
            starts[one.start] = one
            covered = end if not any(one.start <= start < end for start in inner) else covered
    stretches: list[tuple[int, int, Division | None]] = []
    first = 0
    for start, end in itertools.pairwise([*sorted(starts), len(content)]):
        opens = starts[start]
        is_whole = opens is not None and (start in inner or end_of[start, opens.kind, opens.depth] == end)
        if len(list(itertools.islice(WORD.finditer(content, start, end), _FEW_WORDS))) >= (
            1 if is_whole else _FEW_WORDS
        ):
            stretches.append((first, end, opens))
            first = end
    return [*stretches[:-1], (stretches[-1][0], len(content), stretches[-1][2])] if stretches else []


def _part_name(division: Division | None) -> str:
    if division is None:
        return "opening"
    if division.kind == SECTION and not {SECTION, "chapter"} & set(division.numbers):
        return "-".join(WORD.findall(division.title.lower())[:3]) or "other"
    return ".".join(map(str, division.numbers.values()))


def _kinds_in(divisions: tuple[Division, ...]) -> str:
    kinds = [f"{kind}s" for kind in RANKS if any(one.kind == kind for one in divisions)]
    if not kinds and select_main_sections(divisions):
        kinds = ["sections"]
    return f"only {' and '.join(kinds)}" if kinds else "no divisions"


def in_divisions(corpus: Corpus, kind: str) -> tuple[dict[str, Text], pd.DataFrame, list[Note]]:
    """The texts, their metadata and the notes. A text without that kind keeps its acts or books, or stays whole."""
    records, lacking = corpus.texts.records, {}
    is_divided = {"source", "order"} <= set(corpus.meta)
    whole = corpus.meta["source"] if is_divided else corpus.meta.index.to_series()
    texts: dict[str, Text] = {}
    rows: list[dict[str, Any]] = []
    for name in corpus.meta.index[sort_in_reading_order(corpus.meta)]:
        text = records[name].load()
        text = replace(text, divisions=find_divisions(text))
        if not (chosen := _chosen(text.divisions, kind)):
            lacking[name] = _kinds_in(text.divisions)
            chosen = [one for one in text.divisions if one.kind == _INSTEAD.get(kind)]
        if not (stretches := _stretches(text, chosen) if chosen else []):
            texts[name] = records[name]
            rows.append({"source": name})
        for start, end, division in stretches:
            stem = f"{whole[name]}/{_part_name(division)}"
            own = next(one for n in itertools.count(1) if (one := stem + f"-{n}" * (n > 1)) not in texts)
            texts[own] = text.cut(start, end, at_words=False)
            rows.append(
                {"source": name}
                | (division.numbers | {"heading": division.title or None} if division else {})
            )
    told = "; ".join(f"{name!r} has {found}" for name, found in list(lacking.items())[:5])
    if len(lacking) == len(corpus):
        raise ValueError(
            f"No text marks its {kind}s: {told}. Ask for a kind that it has. "
            'Or give a pattern for its headings, as in read_corpus(..., divisions="^LETTER").'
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
    return (
        texts,
        meta,
        [one._replace(about=piece) for one in remarks for piece in pieces.get(one.about, [one.about])],
    )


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
