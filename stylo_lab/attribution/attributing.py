"""Stage: attribute. Fit a method to the known texts, calibrate it, and answer for the questioned ones."""

from typing import Any

import pandas as pd

from ..core.corpus import Corpus
from ..core.counts import Counts, override_meta
from ..core.recording import describe, recorded
from ..core.wording import join_with_and, pluralize
from .fitting import Fitted
from .inputs import in_one_form, labelled
from .methods import Delta
from .model import method_for
from .result import Attribution, check_prior


@recorded
def attribute(
    known: Corpus | Counts,
    questioned: Corpus | Counts,
    *,
    background: Corpus | Counts | None = None,
    as_typed: bool = False,
    method: Any = "ridge",
    prior: float = 0.15,
    by: Any = "author",
    seed: int = 0,
    meta: pd.DataFrame | None = None,
    n_jobs: int = -1,
) -> Attribution:
    """Say who wrote each questioned text, with probabilities that allow for "someone else".

    The probabilities are calibrated by holding out whole known works and authors. That needs two candidates
    with two works each; with fewer there is only a ranking.

    Parameters
    ----------
    known : Corpus or Counts
        Texts whose authors are known.
    questioned : Corpus or Counts
        The texts to ask about. Nothing is learned from them.
    background : Corpus or Counts, optional
        Texts of the same kind by other people, who are not candidates. They teach what a stranger looks like.
    as_typed : bool
        Let quotation marks, spacing and line breaks count. Use it only if no editor has touched the texts.
    method : str or classifier
        "ridge", "delta", "centroid", "vogel", or a scikit-learn classifier.
    prior : float
        Your belief, before reading a text, that its author is none of the candidates.
    by : str or labels
        The metadata column that holds the authors, or a label for each text.
    seed : int
        Sets the random draws, so that a run can be repeated.
    meta : DataFrame, optional
        Metadata to use in place of the known texts' own.
    n_jobs : int
        How many workers run at once; -1 uses every core. The result is the same with any number.

    Returns
    -------
    Attribution
        Its `verdicts` says it in words, and `probabilities` in numbers. `sl.write_report` writes all of it
        down.

    References
    ----------
    docs/attribution.md describes the methods and their calibration.

    Examples
    --------
    >>> papers = sl.load_counts("federalist")
    >>> known = papers.subset(papers.meta.author.isin(["Hamilton", "Madison", "Jay"]))
    >>> sl.attribute(known, papers.subset("federalist_51")).verdicts.nearest.item()
    'Madison'
    """
    chosen = method_for(method)
    check_prior(prior)
    known, questioned, background = in_one_form(override_meta(known, meta), questioned, background)
    if not isinstance(chosen, Delta) and isinstance(known, Counts):
        known.require_raw(f'The method {chosen.name!r}, unlike "delta" and "centroid",')
    given = labelled(known, by, background, as_typed=as_typed)
    result = Attribution(Fitted(given, chosen, seed, n_jobs), questioned, prior)
    compared = (
        f"We compared {pluralize(len(questioned), 'questioned text')} with "
        f"{given.candidate_texts['work'].nunique():,} works by {len(given.candidates)} candidates "
        f"({join_with_and(map(str, given.candidates))})"
    )
    if given.background_authors:
        compared += f", and with a background by {pluralize(given.background_authors, 'other author')}"
    features = result.settings["features"]
    kinds = f"features of each kind ({features})" if ";" in str(features) else features
    most_features = min(chosen.n_mfw, max(map(len, result.model.cutter.features)))
    sentences = [
        f"{compared}.",
        f"The method was {chosen.description}, with at most {most_features:,} {kinds}.",
    ]
    if as_typed:
        sentences.append("Quotation marks, spacing and line breaks counted as typed.")
    sentences.append("Vocabulary, scaling and weights were fitted without the questioned texts.")
    if result.calibrated:
        held_out = "whole works"
        if len(given.candidates) + given.background_authors > 2:
            held_out += ", and whole authors for the answer “someone else”"
        sentences.append(f"Scores became probabilities by cross-validation that held out {held_out}.")
    sentences.append(result.describe_validation())
    caption = f"{chosen.description}; prior {prior:g} for someone else"
    describe(" ".join(sentences), caption=caption, **result.settings)
    return result
