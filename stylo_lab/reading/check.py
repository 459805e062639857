"""The corpus check: what was read, and what might mislead."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
import pandas as pd
import regex

from ..core.authors import keep_single_authors
from ..core.characters import lower
from ..core.corpus import DECIDED, REMARK, SKIPPED, Corpus, Note, require_corpus
from ..core.counts import Counts
from ..core.independence import explain_left_out, find_rival_copies, get_originals, get_works
from ..core.ordering import ORDER_COLUMNS
from ..core.parallel import make_batches
from ..core.ranking import Ranking
from ..core.recording import recorded
from ..core.result_meta import attach_meta
from ..core.tally import Tally, count_ngrams
from ..core.text import split_words
from ..core.wording import pluralize
from ..core.words import IDEOGRAPHS
from .conventions import dividing_spellings, garbled
from .patterns import find_patterns

TRUSTED_WORDS = 2000
_WHOLE = "(corpus)"
UNSPACED = ("Chinese or Japanese", "Thai")
_SCRIPTS = {
    name: regex.compile(rf"\p{{{name}}}")
    for name in (
        "Latin",
        "Greek",
        "Cyrillic",
        "Arabic",
        "Hebrew",
        "Devanagari",
        "Bengali",
        "Tamil",
        "Thai",
        "Hangul",
    )
} | {"Chinese or Japanese": regex.compile(f"[{IDEOGRAPHS}]")}


@recorded
def check_corpus(corpus: Corpus) -> pd.DataFrame:
    """See what was read, what was decided about each text, and what might mislead.

    Parameters
    ----------
    corpus : Corpus
        The texts.

    Returns
    -------
    DataFrame
        A row for each text: its `author` and `work`, what it is a `copy of`, why it is `left out` of scores,
        what that was `decided by` and how to change it, its `words` and `script`, and `flags` for what needs
        a look, with any `cure`. Files that were not read, and remarks on the whole corpus, follow. Draw it with
        `sl.plot.lengths`. `attrs["patterns"]` lists the repeated patterns, for `strip=` of `sl.read_corpus`.

    Examples
    --------
    >>> sl.check_corpus(sl.example_corpus(words=500))["flags"].iloc[0]
    'short: under 2,000 words'
    """
    require_corpus(corpus, "The corpus check")
    meta = corpus.meta
    notes = list(corpus.notes)
    scripts = {}
    for name, record in corpus.texts.load_in_turn("Checking", split=False):
        scripts[name] = find_script(record.read())
        if place := garbled(record.read()):
            remark = f"garbled characters, as in {place!r}: probably read or saved in the wrong encoding"
            notes.append(Note(name, remark, option="encoding"))
    words = _word_counts(corpus)
    table = _decisions(meta, _group_notes(notes, DECIDED)).assign(
        words=words.lengths, script=pd.Series(scripts)
    )
    for remark, applies in _problems(meta, table, words).items():
        notes += [Note(name, remark) for name in table.index[applies]]
    rivals = find_rival_copies(meta, keep_single_authors(meta["author"]))
    for name, original in get_originals(meta).dropna().items():
        warning = (
            ", which has another author: no score is given until that is mended" if name in rivals else ""
        )
        notes.append(Note(name, f"near-duplicate of {original}{warning}"))
        notes.append(Note(original, f"near-duplicate of {name}"))
    if "spelling" not in corpus.history.settings and (note := dividing_spellings(words)):
        notes.append(note)
    patterns = find_patterns(corpus.texts, words.lengths.to_dict())
    for pattern in patterns:
        cure = f"If they are not the author's, pass strip={pattern.pattern!r}."
        for name, use in pattern.uses.items():
            remark = f"a repeated pattern such as “{use.example}” adds {pluralize(use.n_words, 'word')}"
            notes.append(Note(name, remark, in_python=cure, option="pattern"))
    skipped = [note for note in notes if note.kind == SKIPPED]
    notes += [note._replace(text=f"skipped: {note.text}", kind=REMARK) for note in skipped]
    flags = _group_notes(notes, REMARK)
    table = table.reindex([*table.index, *(name for name in flags if name not in table.index)])
    table.loc[[note.about for note in skipped], "left out"] = "not read"
    table = table.fillna({"words": 0} | dict.fromkeys(["copy of", "left out", "decided by", "script"], ""))
    table = table.astype({"words": int})
    table["flags"] = ["; ".join(note.text for note in flags[name]) for name in table.index]
    table["cure"] = [
        " ".join(note.in_python for note in flags[name] if note.in_python) for name in table.index
    ]
    table.attrs["options"] = list(dict.fromkeys(note.option for note in notes if note.option))
    table.attrs["patterns"] = [pattern.pattern for pattern in patterns]
    table.attrs["examples"] = [
        f"“{pattern.example}” ({pluralize(pattern.n_words, 'word')})" for pattern in patterns
    ]
    return attach_meta(table.rename_axis("text"), meta)


def _group_notes(notes: list[Note], kind: str) -> dict[str, list[Note]]:
    by_text = defaultdict(list)
    for note in notes:
        if note.kind == kind:
            by_text[note.about or _WHOLE].append(note)
    return by_text


def _decisions(meta: pd.DataFrame, origins: dict[str, list[Note]]) -> pd.DataFrame:
    work = get_works(meta)
    original = get_originals(meta)
    left_out = explain_left_out(meta)
    pieces = work.groupby(work.where(original.isna())).transform("size").reindex(meta.index) > 1
    decided = []
    for name, is_piece, is_copy in zip(meta.index, pieces.tolist(), original.notna().tolist()):
        reasons = [f"{note.text} ({note.in_python})".removesuffix(" ()") for note in origins[name]] or [
            "author from the name or the metadata"
        ]
        if is_piece:
            reasons.append("one work with others (change it with numbered=, names= or a work column)")
        if is_copy:
            reasons.append("a copy by its words (overrule it with a copy_of column)")
        decided.append("; ".join(reasons))
    parts = [name for name in ORDER_COLUMNS if name in meta]
    columns = {"copy of": original, "left out": left_out.where(left_out == "", "of scores: " + left_out)}
    return meta[["author"]].assign(work=work).join(meta[parts]).assign(**columns, **{"decided by": decided})


def find_script(text: str) -> str:
    probe = "".join(filter(str.isalpha, text[:: max(1, len(text) // 400)]))
    if probe.isascii():
        return "Latin"
    found = {script: len(pattern.findall(probe)) for script, pattern in _SCRIPTS.items()}
    return max(found, key=found.__getitem__) if 2 * max(found.values()) > len(probe) else "other"


def _problems(meta: pd.DataFrame, table: pd.DataFrame, words: Counts) -> dict[str, Any]:
    usual_script = Counter(table["script"]).most_common(1)[0][0]
    authors = keep_single_authors(meta["author"])
    n_works = table["work"].groupby(authors).transform("nunique")
    unspaced = table["script"].isin(UNSPACED)
    problems = {
        f"short: under {TRUSTED_WORDS:,} words": (table["words"] < TRUSTED_WORDS) & ~unspaced,
        "this script may have no spaces between words: count characters": unspaced,
        f"odd script: most texts are {usual_script}": table["script"] != usual_script,
        "odd language: few of the other texts' commonest words": _odd_language(words)
        & (table["words"] >= 200),
        "the only text by this author, or a piece of their only work": n_works.reindex(table.index) == 1,
        "author unknown": meta["author"].isna(),
    }
    for name, values in meta.drop(columns=["author", "work", "copy_of"], errors="ignore").items():
        if not pd.api.types.is_numeric_dtype(values):
            odd = values.notna() & ~values.astype(str).str.fullmatch(r"-?[\d.,]+").astype(bool)
            if 0 < odd.sum() <= values.count() / 4:
                problems[f"its {name} is not a number, so the column is text"] = odd
    return problems


def _word_counts(corpus: Corpus) -> Counts:
    tallies = (count_ngrams(split_words(batch)) for batch in make_batches(corpus.texts.records.values()))
    tally = Ranking(Tally(ngrams.respell(lower), matrix) for ngrams, matrix in tallies).take_first(None)
    return Counts(tally, tally.matrix.sum(axis=1, dtype=np.int64), corpus.meta)


def _odd_language(words: Counts) -> np.ndarray:
    """The most widespread words make up a third of any text in their language, and little of any other."""
    spread = (words.matrix > 0).sum(axis=0)
    lengths = np.maximum(words.lengths.to_numpy(), 1)
    typical = (words.matrix.T @ (1 / lengths)) * spread**2
    common = np.argsort(-typical, kind="stable")[:30]
    shares = words.matrix[:, common].toarray() / lengths[:, None]
    usual = np.median(shares, axis=0)
    overlap = np.minimum(shares, usual).sum(axis=1)
    return overlap < 0.4 * np.median(overlap)
