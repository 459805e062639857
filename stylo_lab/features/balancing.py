"""Equal sizes and equal numbers of texts, since chi-square grows with length (Vogel, section 1)."""

from typing import Any

import numpy as np
import pandas as pd

from ..core.checks import check_choice, check_whole_number
from ..core.corpus import Corpus
from ..core.counts import Counts, Data, override_meta
from ..core.independence import get_independent_labels, get_originals, get_works
from ..core.recording import describe, recorded
from ..core.wording import describe_labels, quote_names
from .drawing import make_generator, make_urns, stack_draws
from .joining import join_groups
from .sampling import sample
from .splitting import RUNNING_UNITS, locate_units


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
    data = override_meta(data, meta)
    labels = get_independent_labels(data.meta, by)
    is_original = get_originals(data.meta).isna()
    if not is_original.all():
        data = data.subset(is_original)
        labels = labels[is_original]
    if labels.isna().all():
        raise ValueError("Balancing needs categories, and no text has one.")
    lengths = _measure_lengths(data, unit)
    size = check_whole_number("size", lengths[labels.notna()].min() if size is None else size)

    groups = _pool_short_texts(labels, lengths, get_works(data.meta), size)
    categories = pd.Series({name: labels.iloc[rows[0]] for name, rows in groups.items()})
    lost = sorted(set(labels.dropna()) - set(categories.dropna()))
    if lost:
        raise ValueError(
            f"All the texts of {quote_names(lost)} together are shorter than {size:,}. Lower the size."
        )
    pooled = join_groups(data, groups)
    pieces: Any
    if isinstance(pooled, Counts):
        pieces = _draw_down(pooled, size, seed)
        units = "tokens drawn at random"
    else:
        short = [name for name, rows in groups.items() if lengths.iloc[rows].sum() < size]
        pieces, sources = _cut_into_pieces(pooled, size, unit, short)
        categories = categories[sources].set_axis(pieces.meta.index)
        units = f"running {unit}s"

    kept = _choose_equally_many(categories, get_works(pieces.meta), per_category, seed)
    n_each = categories[kept].value_counts().iloc[0]
    describe(
        f"We balanced the texts to {size:,} {units} each, and {n_each} for each value of "
        f"{describe_labels(by)} (seed {seed}).",
        caption=f"{len(kept):,} texts, balanced to {size:,} {units}",
        samples=None,
        sampling=None,
        balanced_to=size,
        texts=len(kept),
    )
    return pieces.subset(kept)


def _measure_lengths(data: Corpus | Counts, unit: str) -> pd.Series:
    if isinstance(data, Counts):
        data.require_raw("Balancing")
        return data.lengths
    check_choice("unit", unit, RUNNING_UNITS)
    texts = data.texts.load_in_turn("Measuring lengths", split=unit == "word")
    return pd.Series({name: len(locate_units(text, unit)) for name, text in texts})


def _draw_down(counts: Counts, size: int, seed: int) -> Counts:
    draws = ((urn, urn.draw(size)) for urn in make_urns(counts, seed))
    totals = np.minimum(counts.lengths.to_numpy(), size)
    return counts.with_rows(stack_draws(draws, counts.n_features), totals, counts.meta)


def _cut_into_pieces(corpus: Corpus, size: int, unit: str, short: list[str]) -> tuple[Corpus, list[str]]:
    """Return running pieces and then the short texts, which stay whole; and the text that each comes from."""
    pieces = sample(corpus, size, unit=unit, drop_short=True)
    records = pieces.texts.records | {name: corpus.texts.records[name] for name in short}
    meta = pd.concat([pieces.meta, corpus.meta.loc[short]]) if short else pieces.meta
    return corpus.derive(records, meta), [*pieces.meta["source"], *short]


def _pool_short_texts(
    labels: pd.Series, lengths: pd.Series, works: pd.Series, size: int
) -> dict[str, list[int]]:
    """Name the rows to put end to end, so that each group is long enough. Neighbours in one work go first."""
    groups: dict[str, list[int]] = {}
    waiting: dict[Any, list[int]] = {}
    for _, name, row in sorted(zip(works, labels.index, range(len(labels)))):
        label = labels.iloc[row]
        if pd.isna(label) or lengths.iloc[row] >= size:
            groups[name] = [row]
            continue
        rows = waiting.setdefault(label, [])
        rows.append(row)
        if lengths.iloc[rows].sum() >= size:
            groups[f"{labels.index[rows[0]]}+{len(rows) - 1}"] = waiting.pop(label)
    return groups


def _choose_equally_many(
    categories: pd.Series, works: pd.Series, per_category: int | None, seed: int
) -> list[str]:
    """Draw lots, but take a second piece of any work only when every work has given one."""
    sizes = categories.value_counts()
    wanted = sizes.min() if per_category is None else check_whole_number("per_category", per_category)
    if wanted > sizes.min():
        raise ValueError(f"{sizes.idxmin()!r} has only {sizes.min()} texts of that size, not {wanted}.")
    lots = pd.DataFrame({"category": categories, "work": works})
    lots["lot"] = [make_generator(seed, name).random() for name in lots.index]
    lots["turn"] = lots.groupby("work")["lot"].rank()
    chosen = lots.dropna().sort_values(["turn", "lot"]).groupby("category").head(wanted)
    questioned = categories.index[categories.isna()]
    return sorted([*chosen.index, *questioned])
