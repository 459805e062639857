"""Which words are behind a result, and where they stand in the text."""

from typing import Any

import numpy as np
import pandas as pd
import regex

from ..core.checks import choose, whole_number
from ..core.corpus import Corpus, require_corpus
from ..core.counts import Counts, require_counts
from ..core.metadata import carry, column, positions, settings_of
from ..core.words import clean, straighten
from ..delta.measures import Width, prepare, resolve, rotates, vectors
from ..delta.transforms import normalize
from ..features.counting import count
from ..features.sampling import sample


def contributions(
    counts: Counts,
    first: str,
    second: str,
    measure: str | None = None,
    *,
    n_mfw: Width = "default",
    **stages: Any,
) -> pd.DataFrame:
    """Each feature's part in the distance between two texts, largest first.

    `first` and `second` are the texts' values (scaled; counts for chi-square), `share` sums to 1, and
    `agreement` is high where both texts depart from the corpus in the same direction.
    """
    chosen = resolve(measure, **stages)
    rows = np.concatenate([positions(require_counts(counts).meta, name) for name in (first, second)])
    width = chosen.width(counts, n_mfw)
    if rotates(chosen) or chosen.metric not in (
        "minkowski",
        "cosine",
        "angular",
        "chi2",
        "minmax",
        "braycurtis",
    ):
        raise ValueError('This measure is not a sum over features. Try "cosine", "burrows" or "chi2".')
    if chosen.metric == "chi2":
        counts.require_raw("Chi-square")
        pair = counts.matrix[rows][:, :width].toarray().astype(float)
        either = pair.sum(axis=0)
        expected = np.outer(pair.sum(axis=1), either) / either.sum()
        departure = (pair - expected) / np.sqrt(np.where(expected > 0, expected, 1))
        parts, agreement = (departure**2).sum(axis=0) / np.count_nonzero(either), None
    else:
        values = prepare(counts, chosen, width)
        pair = values[rows]
        agreement = normalize(pair - values.mean(axis=0)).prod(axis=0)
        if chosen.metric in ("cosine", "angular"):
            parts = np.diff(normalize(pair), axis=0)[0] ** 2 / 2
        else:
            power = chosen.p if chosen.metric == "minkowski" else 1
            parts = np.abs(np.diff(pair, axis=0)[0] * chosen.unit(width)) ** power
    table = pd.DataFrame(
        {"first": pair[0], "second": pair[1], "contribution": parts}, counts.features[:width]
    )
    table["share"] = parts / (parts.sum() or 1)
    table = table[pair.any(axis=0)] if agreement is None else table.assign(agreement=agreement)
    table = table.sort_values("contribution", ascending=False, kind="stable").rename_axis("feature")
    table.attrs["pair"] = (first, second)
    return carry(table, chosen.settings() | {"n_mfw": width} | counts.settings)


def distinctive(counts: Counts, group: Any, *, by: Any = "author", n_mfw: Width = "default") -> pd.DataFrame:
    """What sets a group apart: mean z-scores inside and outside it, the largest difference first.

    group: a value of the metadata column `by`, or a list of text names.
    """
    table = vectors(counts, n_mfw=n_mfw)
    inside = members(counts.meta, group, by)
    if inside.all():
        raise ValueError("The group holds every text, so there is nothing to compare it with.")
    values = table.to_numpy()
    means = pd.DataFrame(
        {"first": values[inside].mean(axis=0), "second": values[~inside].mean(axis=0)}, table.columns
    )
    means["difference"] = means["first"] - means["second"]
    means = means.sort_values("difference", key=np.abs, ascending=False, kind="stable")
    means.attrs["pair"] = (str(group) if np.isscalar(group) else "the group", "the rest")
    return carry(means, settings_of(table))


def zeta(
    data: Corpus | Counts, first: Any, second: Any, *, by: Any = "author", size: int = 2000
) -> pd.DataFrame:
    """Craig's Zeta: the share of the first group's segments with a word, plus that of the second's without it.

    It runs from 2 (the first group's marker) to 0 (the second's). A corpus is cut into lower-cased segments
    of `size` words. The rows of a count table are taken as the segments, and should be equally long.
    """
    sides = [pd.Series(members(data.meta, group, by), data.meta.index) for group in (first, second)]
    if (sides[0] & sides[1]).any():
        raise ValueError("The two groups share a text.")
    segments = data.subset(sides[0] | sides[1])
    if isinstance(segments, Corpus):
        segments = count(sample(segments, size), lowercase=True)
        sides = [side[segments.meta["source"]] for side in sides]
    else:
        sides = [side[segments.meta.index] for side in sides]
    shares = [(segments.matrix[np.flatnonzero(side)] > 0).sum(axis=0) / side.sum() for side in sides]
    table = pd.DataFrame(
        {"first": shares[0], "second": shares[1], "zeta": 1 + shares[0] - shares[1]}, segments.features
    )
    table = table.sort_values("zeta", ascending=False, kind="stable").rename_axis("feature")
    table.attrs["pair"] = tuple(
        str(g) if np.isscalar(g) else f"group {n}" for n, g in enumerate((first, second), 1)
    )
    return carry(table, {"segments": len(segments)} | segments.settings)


def members(meta: pd.DataFrame, group: Any, by: Any) -> np.ndarray:
    if not np.isscalar(group):
        return np.isin(np.arange(len(meta)), positions(meta, group))
    labels = column(meta, by)
    spelled = labels.astype(str).where(labels.notna())
    return (spelled == choose("group", str(group), spelled.dropna().unique())).to_numpy(dtype=bool)


def concordance(
    corpus: Corpus, word: str, *, width: int = 45, limit: int | None = 200, ignore_case: bool = True
) -> pd.DataFrame:
    """The first `limit` uses of a word or phrase with their context. `attrs["total"]` counts them all."""
    require_corpus(corpus, "A concordance")
    width = whole_number("width", width)
    if not word.strip():
        raise ValueError("Type a word to look for.")
    phrase = r"\s+".join(map(regex.escape, straighten(clean(word)).split()))
    pattern = regex.compile(
        rf"(?<![\p{{L}}\p{{M}}]){phrase}(?![\p{{L}}\p{{M}}])", regex.I if ignore_case else 0
    )
    rows: list[tuple[str, ...]] = []
    total = 0
    for name, text in corpus.texts.items():
        for match in pattern.finditer(straighten(text)):
            total += 1
            if limit is None or len(rows) < limit:
                start, end = match.span()
                parts = (text[max(0, start - width) : start], text[start:end], text[end : end + width])
                rows.append((name, *(" ".join(part.split()) for part in parts)))
    table = pd.DataFrame(rows, columns=["text", "left", "word", "right"])
    table.attrs["total"] = total
    return table
