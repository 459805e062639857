"""Which features are behind a distance, and which set a group apart."""

from typing import Any

import numpy as np
import pandas as pd

from ..core.counts import Counts, override_meta, require_counts
from ..core.independence import get_originals
from ..core.metadata import find_rows, mask_group
from ..core.recording import describe, recorded
from ..core.sums import average_by_group
from ..delta.distances import compute_vectors
from ..delta.measures import Measure, MfwOption, resolve_measure
from ..delta.metrics import get_metric, split_minkowski
from ..delta.phrases import phrase_measure, phrase_vectors
from ..delta.transforms import normalize_length
from ..inference.groups import TwoGroups


def _measure_agreement(departures: np.ndarray, measure: Measure) -> np.ndarray:
    """Say how much nearer each feature brings two texts, by their departing from the mean in one direction."""
    if get_metric(measure.metric).split is not split_minkowski:
        return normalize_length(departures).prod(axis=0)
    p = measure.metric_options.get("p", 1)
    saved = (np.abs(departures) ** p).sum(axis=0) - split_minkowski(departures, p)
    return np.where(departures.prod(axis=0) > 0, saved, 0)


@recorded
def contributions(
    counts: Counts,
    first: str,
    second: str,
    measure: str | None = None,
    *,
    n_mfw: MfwOption = "default",
    meta: pd.DataFrame | None = None,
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
    meta : DataFrame, optional
        Metadata to use in place of the texts' own.
    **stages
        `scaling`, `adjust_for`, `transform`, `metric` and `p`, as in `sl.distances`.

    Returns
    -------
    DataFrame
        A row for each feature, the largest `contribution` to the distance first. `first` and `second` are the
        texts' scaled values (counts, for chi-square), `share` sums to 1, and `agreement` is how much nearer
        the feature brings the two under this measure, by their departing from the corpus in one direction.
        Draw it with `sl.plot.contributions`.

    References
    ----------
    The terms of the measure's own sum; docs/measures.md has the formulas.

    Examples
    --------
    >>> parts = sl.contributions(sl.load_counts("refcor-en"), "hardy_tess", "eliot_adam")
    >>> round(parts.share.sum(), 6)
    1.0
    """
    resolved = resolve_measure(measure, **stages)
    metric = get_metric(resolved.metric)
    rows = np.concatenate([find_rows(require_counts(counts).meta, name) for name in (first, second)])
    if resolved.rotates or metric.split is None:
        raise ValueError('This measure cannot be broken down by feature. Try "cosine", "burrows" or "chi2".')
    counts = override_meta(counts, meta).take_first(resolved.resolve_n_mfw(n_mfw))
    vectors = compute_vectors(counts, resolved)
    pair = vectors[rows]
    ngrams = counts.ngrams
    if metric.takes_counts:
        in_either = np.flatnonzero(pair.sum(axis=0))
        pair = pair[:, in_either].toarray().astype(float)
        ngrams = ngrams[in_either]

    parts = metric.split(pair * resolved.get_multiplier(counts.n_features), **resolved.metric_options)
    columns = {
        "first": pair[0],
        "second": pair[1],
        "contribution": parts,
        "share": parts / (parts.sum() or 1),
    }
    if not metric.takes_counts:
        columns["agreement"] = _measure_agreement(pair - vectors.mean(axis=0), resolved)
    table = pd.DataFrame(columns, pd.Index(ngrams.strings, name="feature"))
    table.attrs["pair"] = (first, second)

    phrase = phrase_measure(resolved, counts)
    sentence = f"We broke down the distance of {first} from {second} under {phrase.description}."
    describe(sentence, caption=phrase.caption, **phrase.facts)
    return table.sort_values("contribution", ascending=False, kind="stable")


@recorded
def distinctive(
    counts: Counts,
    group: Any,
    *,
    by: Any = "author",
    across_authors: bool = True,
    n_mfw: MfwOption = "default",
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
    across_authors : bool
        Where the labels are not authors, as with gender, take an author's texts together. With False, each
        work is a witness, and any label that goes with the author looks detectable.
    n_mfw : int or None
        How many of the most frequent features to use: 2,000 by default, and all for None.
    meta : DataFrame, optional
        Metadata to use in place of the texts' own.

    Returns
    -------
    DataFrame
        Each feature's mean z-score inside (`first`) and outside (`second`) the group, the largest
        `difference` first. Draw it with `sl.plot.contributions`. Where the group is not an author, each author
        weighs the same, and there is a `p` as in `sl.zeta`.

    References
    ----------
    The key profile of Evert et al. (2017), Understanding and explaining Delta measures for authorship
    attribution.

    Examples
    --------
    >>> sl.distinctive(sl.load_counts("federalist"), "Hamilton", n_mfw=100).index[0]
    'upon'
    """
    z_scores = resolve_measure(scaling="z")
    counts = override_meta(require_counts(counts), meta).take_first(z_scores.resolve_n_mfw(n_mfw))
    is_original = get_originals(counts.meta).isna().to_numpy()
    vectors = compute_vectors(counts, z_scores)
    in_group = mask_group(counts.meta, group, by) & is_original
    in_rest = ~in_group & is_original
    if not in_group.any():
        raise ValueError("The group holds only copies of other texts.")
    if not in_rest.any():
        raise ValueError("The group holds every text, so there is nothing to compare it with.")

    groups = TwoGroups(counts.meta, in_group, in_rest, by if np.isscalar(group) else None, across_authors)
    if groups.are_authors:
        columns = groups.compare_means(average_by_group(groups.unit_of, vectors[groups.rows]))
        tested = groups.describe_significant(columns["p"])
    else:
        columns = {"first": vectors[in_group].mean(axis=0), "second": vectors[in_rest].mean(axis=0)}
        tested = ""
    table = pd.DataFrame(columns, pd.Index(counts.features, name="feature"))
    table.insert(2, "difference", table["first"] - table["second"])
    table.attrs["pair"] = (str(group) if np.isscalar(group) else "the group", "the rest")

    phrase = phrase_vectors(z_scores, counts)
    sentence = f"We compared one group's means with the rest's on {phrase.description}{tested}."
    describe(sentence, caption=phrase.caption + tested, **phrase.facts)
    return table.sort_values("difference", key=np.abs, ascending=False, kind="stable")
