"""Which features are behind a distance, and which set a group apart."""

from typing import Any

import numpy as np
import pandas as pd

from ..core.counts import Counts, described, require_counts
from ..core.independence import copies
from ..core.metadata import members, positions
from ..core.recording import note, recorded
from ..core.results import history_of
from ..delta.distances import prepare, vectors
from ..delta.measures import Width, resolve
from ..delta.metrics import metric_for
from ..delta.transforms import normalize


@recorded
def contributions(
    counts: Counts,
    first: str,
    second: str,
    measure: str | None = None,
    *,
    n_mfw: Width = "default",
    **stages: Any,
) -> pd.DataFrame:
    """Show which features make two texts differ, and which habits they share.

    Parameters
    ----------
    counts : Counts
        The table, from `sl.count`, `sl.load_counts` or `sl.read_table`.
    first, second : str
        The names of the two texts.
    measure : str, optional
        A named measure, such as "burrows". The default is "cosine"; docs/measures.md lists all.
    n_mfw : int or None
        How many of the most frequent features to use: 2,000 by default, and all for None.
    **stages
        `scaling`, `transform`, `metric` and `p`, as in `sl.distances`.

    Returns
    -------
    DataFrame
        A row for each feature, the largest `contribution` to the distance first. `first` and `second` are the
        texts' scaled values (counts, for chi-square), `share` sums to 1, and `agreement` is high where both
        depart from the corpus in the same direction. Draw it with `sl.plot.contributions`.

    References
    ----------
    The terms of the measure's own sum; docs/measures.md has the formulas.

    Examples
    --------
    >>> parts = sl.contributions(sl.load_counts("refcor-en"), "hardy_tess", "eliot_adam")
    >>> round(parts.share.sum(), 6)
    1.0
    """
    chosen = resolve(measure, **stages)
    rows = np.concatenate([positions(require_counts(counts).meta, name) for name in (first, second)])
    width, metric = chosen.width(counts, n_mfw), metric_for(chosen.metric)
    if chosen.rotates or metric.parts is None:
        raise ValueError('This measure is not a sum over features. Try "cosine", "burrows" or "chi2".')
    if metric.raw:
        counts.require_raw("Chi-square")
        pair = counts.matrix[rows][:, :width].toarray().astype(float)
        used = np.flatnonzero(pair.any(axis=0))
        pair, features, more = pair[:, used], counts.ngrams[used].spelled, {}
    else:
        values = prepare(counts, chosen, width)
        pair, features = values[rows], counts.top(width)
        more = {"agreement": normalize(pair - values.mean(axis=0)).prod(axis=0)}
    parts = metric.parts(pair * chosen.unit(width), **chosen.exponent)
    columns = {
        "first": pair[0],
        "second": pair[1],
        "contribution": parts,
        "share": parts / (parts.sum() or 1),
    }
    table = pd.DataFrame(columns | more, pd.Index(features, name="feature"))
    table.attrs["pair"] = (first, second)
    note(**chosen.settings(), n_mfw=width)
    return table.sort_values("contribution", ascending=False, kind="stable")


@recorded
def distinctive(
    counts: Counts,
    group: Any,
    *,
    by: Any = "author",
    n_mfw: Width = "default",
    meta: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Show which features set one group of texts apart from the rest.

    Parameters
    ----------
    counts : Counts
        The table, from `sl.count`, `sl.load_counts` or `sl.read_table`.
    group : value or list of names
        A value of the column `by`, or a list of texts.
    by : str or labels
        The metadata column that holds the authors, or a label for each text.
    n_mfw : int or None
        How many of the most frequent features to use: 2,000 by default, and all for None.
    meta : DataFrame, optional
        Metadata to use in place of the texts' own.

    Returns
    -------
    DataFrame
        Each feature's mean z-score inside (`first`) and outside (`second`) the group, the largest
        `difference` first. Draw it with `sl.plot.contributions`.

    References
    ----------
    The key profile of Evert et al. (2017), Understanding and explaining Delta measures for authorship
    attribution.

    Examples
    --------
    >>> sl.distinctive(sl.load_counts("federalist"), "Hamilton", n_mfw=100).index[0]
    'upon'
    """
    table = vectors(counts, n_mfw=n_mfw)
    about = described(counts, meta).meta
    counted = copies(about).isna().to_numpy()
    inside = members(about, group, by)[counted]
    if not inside.any():
        raise ValueError("The group holds only copies of other texts.")
    if inside.all():
        raise ValueError("The group holds every text, so there is nothing to compare it with.")
    values = table.to_numpy()[counted]
    means = pd.DataFrame(
        {"first": values[inside].mean(axis=0), "second": values[~inside].mean(axis=0)}, table.columns
    )
    means["difference"] = means["first"] - means["second"]
    means.attrs["pair"] = (str(group) if np.isscalar(group) else "the group", "the rest")
    note(**history_of(table)[-1].settings)
    return means.sort_values("difference", key=np.abs, ascending=False, kind="stable")
