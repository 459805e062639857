"""Cut texts into samples, and join them. Every piece remembers its work."""

import zlib
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import regex
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..core.checks import choose, listing, whole_number
from ..core.corpus import Corpus, Tags, Texts, require_corpus
from ..core.counts import Counts
from ..core.metadata import column, works
from ..core.parallel import progress
from ..core.words import LETTER, straighten, word_spans

Data = TypeVar("Data", Corpus, Counts)
_UNITS = {"letter": LETTER, "char": regex.compile(r"\S|\s+")}


def generator(seed: int, name: str) -> np.random.Generator:
    """Each text has its own random numbers, so adding one text never changes another's sample."""
    return np.random.default_rng([seed, zlib.crc32(name.encode())])


def spans(text: str, unit: str = "word") -> np.ndarray:
    """Where each unit starts and ends."""
    if choose("unit", unit, ["word", *_UNITS]) == "word":
        return word_spans(straighten(text))
    matches = _UNITS[unit].finditer(straighten(text))
    return np.array([match.span() for match in matches], dtype=int).reshape(-1, 2)


def _boundaries(text: str, units: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], units[1:, 0], [len(text)]])


def _tags_between(tags: Tags, start: int, end: int) -> Tags:
    return [(offset - start, tag) for offset, tag in tags if start <= offset < end]


def sample(
    corpus: Corpus,
    size: int,
    *,
    method: str = "consecutive",
    overlap: int | None = None,
    n_samples: int | None = None,
    unit: str = "word",
    drop_short: bool = False,
    seed: int = 0,
) -> Corpus:
    """Samples of exactly `size` units, named `text#1`, with `work`, `source`, `piece` and `start` as metadata.

    method: "consecutive" (the remainder is dropped); "overlapping" (by `overlap` units, half by
    default); "spaced" (`n_samples` passages spread evenly); "random" (`n_samples` bags of words).
    n_samples: the most samples from one text. drop_short: leave out texts shorter than `size`.
    """
    require_corpus(corpus, "Sampling")
    choose("sampling method", method, ["consecutive", "overlapping", "spaced", "random"])
    size = whole_number("size", size)
    most = None if n_samples is None else whole_number("n_samples", n_samples)
    shared = whole_number(
        "overlap", size // 2 * (method == "overlapping") if overlap is None else overlap, least=0
    )
    if shared >= size or (shared and method in ("spaced", "random")):
        raise ValueError(f"overlap={overlap} must be below size={size}, and is for overlapping samples only.")
    texts, tags, rows, short = {}, {}, [], []
    for name, text in progress(corpus.texts.items(), "Sampling"):
        units = spans(text, unit)
        edges, spare = _boundaries(text, units), len(units) - size
        if spare < 0:
            short.append(name)
            continue
        if method == "random":
            starts = np.zeros(most or 1, int)
        elif method == "spaced":
            starts = np.unique(np.linspace(0, spare, most).astype(int) if most and most > 1 else spare // 2)
        else:
            starts = np.arange(0, spare + 1, size - shared)[:most]
        random = generator(seed, name)
        for piece, start in enumerate(starts.tolist(), 1):
            label = f"{name}#{piece:0{len(str(len(starts)))}}"
            if method == "random":
                drawn = units[random.choice(len(units), size, replace=False)]
                texts[label] = (" " if unit == "word" else "").join(text[a:b] for a, b in drawn)
            else:
                texts[label] = text[edges[start] : edges[start + size]]
                if name in corpus.tags:
                    tags[label] = _tags_between(corpus.tags[name], edges[start], edges[start + size])
            rows.append((name, piece, start))
    if short and not (drop_short and texts):
        raise ValueError(
            f"Shorter than {size:,} {unit}s: {listing(short)}. Lower the size, or pass drop_short=True."
        )
    origin, pieces, offsets = map(list, zip(*rows))
    meta = (
        corpus.meta.assign(work=works(corpus.meta))
        .loc[origin]
        .assign(source=origin, piece=pieces, start=offsets)
    )
    return Corpus(Texts(texts), meta.set_axis(list(texts)), tags=tags)


def _joined_meta(meta: pd.DataFrame, groups: dict[str, list[int]]) -> pd.DataFrame:
    """Keep what the members agree on. Groups that share a work become one work, so that none can leak."""
    rows = np.concatenate(list(groups.values()))
    group = np.repeat(np.arange(len(groups)), [len(members) for members in groups.values()])
    members = meta.assign(work=works(meta)).iloc[rows].groupby(group)
    joined = members.first().where(members.nunique(dropna=False) == 1).set_axis(list(groups))
    joined = joined.drop(columns=[name for name in joined if name != "author" and joined[name].isna().all()])
    work, work_names = pd.factorize(works(meta).iloc[rows])
    holds = sparse.csr_array((np.ones(len(rows)), (group, work)))
    family = connected_components(holds.T @ holds, directed=False)[1]
    titles = pd.Series(work_names).groupby(family).agg(lambda names: min(names) + " etc." * (len(names) > 1))
    first_work = work[np.searchsorted(group, np.arange(len(groups)))]
    return joined.assign(work=titles[family[first_work]].to_numpy()).rename_axis("text")


def combine(data: Data, groups: dict[str, list[int]]) -> Data:
    meta = _joined_meta(data.meta, groups)
    if isinstance(data, Counts):
        totals = data.require_raw("Joining")
        starts = np.cumsum([0, *map(len, groups.values())])
        rows = np.concatenate(list(groups.values()))
        adder = sparse.csr_array((np.ones(len(rows), np.int64), rows, starts), (len(groups), len(data)))
        return replace(data, matrix=adder @ data.matrix, totals=adder @ totals, meta=meta).ranked()
    texts, tags = {}, {}
    for label, members in groups.items():
        names = data.meta.index[members]
        parts: list[str] = [data.texts[name] for name in names]
        texts[label] = "\n\n".join(parts)
        if all(name in data.tags for name in names):
            shifts = np.cumsum([0, *(len(part) + 2 for part in parts)]).tolist()
            tags[label] = [
                (at + shift, tag) for name, shift in zip(names, shifts) for at, tag in data.tags[name]
            ]
    return Corpus(Texts(texts), meta, tags=tags)


def join(data: Data, by: Any = "author", *, every: int | None = None) -> Data:
    """One text for each value of a metadata column, from a corpus or from counts.

    every: join this many texts at a time instead, in order of name, and drop what is left over.
    A text without a value stays as it is.
    """
    labels = works(data.meta) if isinstance(by, str) and by == "work" else column(data.meta, by)
    members: dict[str, list[int]] = {}
    groups: dict[str, list[int]] = {}
    for row in np.argsort(data.meta.index.to_numpy(dtype=object)).tolist():
        if pd.isna(labels.iloc[row]):
            groups[data.meta.index[row]] = [row]
        else:
            members.setdefault(str(labels.iloc[row]), []).append(row)
    if clashes := sorted(groups.keys() & members.keys()):
        raise ValueError(
            f"{listing(clashes)} would name both a joined text and a single one. Rename the text."
        )
    if every is None:
        groups |= members
    else:
        every = whole_number("every", every)
        for label, rows in members.items():
            full = len(rows) // every
            groups |= {
                f"{label}#{i + 1:0{len(str(full))}}": rows[i * every : (i + 1) * every] for i in range(full)
            }
        if not groups:
            raise ValueError(f"No group has {every} texts to join. Lower every=.")
    return combine(data, dict(sorted(groups.items())))
