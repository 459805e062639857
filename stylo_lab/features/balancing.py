"""Equal sizes and equal numbers of texts, since chi-square grows with length (Vogel, section 1)."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import choose, listing, whole_number
from ..core.corpus import Corpus, Texts
from ..core.counts import Counts, Data, described
from ..core.independence import copies, labels_that_count, works
from ..core.recording import note, note_facts, recorded
from .drawing import as_rows, generator, urns
from .joining import combine
from .sampling import SAMPLED_UNITS, sample
from .tokens import Splitting


@recorded
def balance(
    data: Data,
    size: int | None = None,
    *,
    by: Any = "author",
    per_category: int | None = None,
    unit: str = "word",
    seed: int = 0,
    meta: pd.DataFrame | None = None,
) -> Data:
    """Make the texts equally long, and take equally many for each category.

    A corpus is cut into running pieces. Counts are drawn down at random, without replacement. A category's
    shorter texts are first put end to end. A text without a label is questioned, and is never joined or dropped.

    Parameters
    ----------
    data : Corpus or Counts
        The texts.
    size : int, optional
        The length of each text. By default, that of the shortest labelled one.
    by : str or labels
        A column of the metadata, or a category for each text.
    per_category : int, optional
        By default, as many as the smallest category has. They come from as many works as possible.
    unit : {"word", "letter", "char"}
        What `size` counts in a corpus. In a table it counts the table's own tokens.
    seed : int
        Sets the random draws.
    meta : DataFrame, optional
        Metadata to use in place of the texts' own.

    Returns
    -------
    Corpus or Counts
        Whichever was given.

    References
    ----------
    Vogel, N-gram distributions in texts as proxy for textual fingerprints, section 1.

    Examples
    --------
    >>> balanced = sl.balance(sl.load_counts("irish-letter1"), 5000, per_category=2)
    >>> len(balanced), set(balanced.lengths)
    (10, {5000})
    """
    data = described(data, meta)
    labels, originals = labels_that_count(data.meta, by), copies(data.meta).isna()
    if not originals.all():
        data, labels = data.subset(originals), labels[originals]
    if labels.isna().all():
        raise ValueError("Balancing needs categories, and no text has one.")
    if isinstance(data, Counts):
        data.require_raw("Balancing")
        lengths = data.lengths
    else:
        split = Splitting(choose("unit", unit, SAMPLED_UNITS)).split
        texts = data.texts.held("Measuring lengths", split=unit == "word")
        lengths = pd.Series({name: len(split([text])[0]) for name, text in texts})
    size = whole_number("size", lengths[labels.notna()].min() if size is None else size)
    groups = _long_enough(labels, lengths, works(data.meta), size)
    categories = pd.Series({name: labels.iloc[rows[0]] for name, rows in groups.items()})
    if lost := sorted(set(labels.dropna()) - set(categories.dropna())):
        raise ValueError(
            f"All the texts of {listing(lost)} together are shorter than {size:,}. Lower the size."
        )
    pooled: Any = combine(data, groups)
    pieces: Any
    if isinstance(pooled, Counts):
        matrix = as_rows(((urn, urn.draw(size)) for urn in urns(pooled, seed)), len(pooled.ngrams))
        pieces = replace(pooled, matrix=matrix, totals=np.minimum(pooled.lengths.to_numpy(), size))
    else:
        pieces, sources = _cut(
            pooled, size, unit, [name for name, rows in groups.items() if lengths.iloc[rows].sum() < size]
        )
        categories = categories[sources].set_axis(pieces.meta.index)
    kept = _equally_many(categories, works(pieces.meta), per_category, seed)
    note(samples=None, sampling=None, balanced_to=size, texts=len(kept))
    note_facts(per_category=categories[kept].value_counts().iloc[0], drawn=isinstance(data, Counts))
    return pieces.subset(kept)


def _cut(corpus: Corpus, size: int, unit: str, whole: list[str]) -> tuple[Corpus, list[str]]:
    """Running pieces, then the texts that stay whole; and the text that each comes from."""
    cut = sample(corpus, size, unit=unit, drop_short=True)
    records = cut.texts.records | {name: corpus.texts.records[name] for name in whole}
    meta = pd.concat([cut.meta, corpus.meta.loc[whole]]) if whole else cut.meta
    return Corpus(Texts(records), meta), [*cut.meta["source"], *whole]


def _long_enough(labels: pd.Series, lengths: pd.Series, work: pd.Series, size: int) -> dict[str, list[int]]:
    """Rows to concatenate, neighbours in one work first."""
    groups: dict[str, list[int]] = {}
    waiting: dict[Any, list[int]] = {}
    for _, name, row in sorted(zip(work, labels.index, range(len(labels)))):
        if pd.isna(labels.iloc[row]) or lengths.iloc[row] >= size:
            groups[name] = [row]
            continue
        rows = waiting.setdefault(labels.iloc[row], [])
        rows.append(row)
        if lengths.iloc[rows].sum() >= size:
            groups[f"{labels.index[rows[0]]}+{len(rows) - 1}"] = waiting.pop(labels.iloc[row])
    return groups


def _equally_many(categories: pd.Series, work: pd.Series, per_category: int | None, seed: int) -> list[str]:
    sizes = categories.value_counts()
    wanted = sizes.min() if per_category is None else whole_number("per_category", per_category)
    if wanted > sizes.min():
        raise ValueError(f"{sizes.idxmin()!r} has only {sizes.min()} texts of that size, not {wanted}.")
    lots = pd.DataFrame({"category": categories, "work": work})
    lots["lot"] = [generator(seed, name).random() for name in lots.index]
    lots["turn"] = lots.groupby("work")["lot"].rank()
    chosen = lots.dropna().sort_values(["turn", "lot"]).groupby("category").head(wanted)
    return sorted([*chosen.index, *categories.index[categories.isna()]])
