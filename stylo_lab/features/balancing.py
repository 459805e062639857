"""Equal sizes and equal numbers of texts, since chi-square grows with length (Vogel, section 1)."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ..core.checks import listing, whole_number
from ..core.counts import Counts
from ..core.metadata import column, works
from .sampling import Data, combine, generator, sample, spans


def balance(
    data: Data,
    size: int | None = None,
    *,
    by: Any = "author",
    per_category: int | None = None,
    unit: str = "word",
    seed: int = 0,
) -> Data:
    """Texts of equal size, and equally many for each category in `by`.

    A corpus is cut into running pieces of `size` units. Counts are drawn at random, without
    replacement, down to `size` of their own tokens. Shorter texts of a category are first concatenated.
    size: by default, that of the shortest labelled text.
    per_category: by default, as many as the smallest category has. They come from as many works as possible.
    A text without a label is questioned: it is never concatenated or dropped.
    """
    labels = column(data.meta, by)
    if labels.isna().all():
        raise ValueError("Balancing needs categories, and no text has one.")
    if isinstance(data, Counts):
        lengths = data.lengths
    else:
        lengths = pd.Series({name: len(spans(text, unit)) for name, text in data.texts.items()})
    size = whole_number("size", lengths[labels.notna()].min() if size is None else size)
    groups = _long_enough(labels, lengths, works(data.meta), size)
    categories = pd.Series({name: labels.iloc[rows[0]] for name, rows in groups.items()})
    if lost := sorted(set(labels.dropna()) - set(categories.dropna())):
        raise ValueError(
            f"All the texts of {listing(lost)} together are shorter than {size:,}. Lower the size."
        )
    pooled = combine(data, groups)
    if isinstance(pooled, Counts):
        pieces = _drawn(pooled, size, seed)
    else:
        whole = [name for name, rows in groups.items() if lengths.iloc[rows].sum() < size]
        cut = sample(pooled, size, unit=unit, drop_short=True)
        categories = categories[[name.rpartition("#")[0] for name in cut.texts] + whole]
        texts = dict(cut.texts) | {name: pooled.texts[name] for name in whole}
        categories.index = pd.Index(list(texts))
        meta = pd.concat([cut.meta, pooled.meta.loc[whole]]) if whole else cut.meta
        pieces = type(pooled)(
            texts, meta, tags=cut.tags | {n: pooled.tags[n] for n in whole if n in pooled.tags}
        )
    return pieces.subset(_equally_many(categories, works(pieces.meta), per_category, seed))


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


def _drawn(counts: Counts, size: int, seed: int) -> Counts:
    totals = counts.require_raw("Balancing")
    matrix = sparse.csr_array(counts.matrix, copy=True)
    for row, name in enumerate(counts.meta.index):
        span = slice(*matrix.indptr[row : row + 2])
        values = matrix.data[span]
        order = np.argsort(counts.features[matrix.indices[span]])  # ranks depend on the other texts
        urn = np.append(values[order], totals[row] - values.sum())  # unselected features are in the text too
        values[order] = generator(seed, name).multivariate_hypergeometric(urn, min(size, totals[row]))[:-1]
    matrix.eliminate_zeros()
    settings = counts.settings | {"balanced_to": size}
    return replace(counts, matrix=matrix, totals=np.minimum(totals, size), settings=settings)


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
