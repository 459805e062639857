"""Stage: attribute. Fit a scorer to the known texts, calibrate it, and answer for the questioned ones."""

from typing import Any

import pandas as pd

from ...core.counts import Counts, Texts, override_meta
from ...core.progress import announce_step
from ...core.recording import describe, recorded
from ...core.wording import join_with_and, pluralize
from ..inputs import label_known_texts, make_comparable
from ..model import Model
from ..representation.masking import SHARED_RUN
from ..scorers.methods import make_scorer
from .attribution import Attribution, check_prior


@recorded
def attribute(
    known: Texts,
    questioned: Texts,
    *,
    background: Texts | None = None,
    as_typed: bool = False,
    method: Any = "ridge",
    prior: float = 0.15,
    by: Any = "author",
    across_authors: bool = True,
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
        If the case crosses forms or genres, give both: whatever varies among these texts then counts for less.
    as_typed : bool
        Let quotation marks, spacing and line breaks count. Use it only if no editor has touched the texts.
    method : str or classifier
        "ridge", "delta", "centroid", "vogel", or a scikit-learn classifier.
    prior : float
        Your belief, before reading a text, that its author is none of the candidates.
    by : str or labels
        The metadata column that holds the authors, or a label for each text.
    across_authors : bool
        Where the labels are not authors, as with gender, take an author's texts together. With False, each
        work is a witness, and any label that goes with the author looks detectable.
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
    scorer = make_scorer(method)
    check_prior(prior)
    known, questioned, background = make_comparable(override_meta(known, meta), questioned, background)
    if scorer.name == "vogel" and isinstance(known, Counts):
        known.require_raw("Vogel's test")
    announce_step(1, 3, "counting the known texts")
    labelled = label_known_texts(known, by, background, across_authors=across_authors)
    model = Model(labelled, scorer, as_typed=as_typed, seed=seed)
    announce_step(2, 3, "testing the method on held-out works")
    model = model.drop_other_kinds().fit_and_calibrate(n_jobs)
    announce_step(3, 3, "weighing the questioned texts")
    result = Attribution(model, questioned, prior)
    _describe_attribution(result)
    return result


def _describe_attribution(result: Attribution) -> None:
    model = result.model
    known = model.known
    n_background = known.n_background_authors
    n_works = known.table.loc[known.is_by_candidate, "work"].nunique()
    units = "works by" if known.unit == "work" else "authors' texts, grouped into"
    compared = (
        f"We compared {pluralize(len(result.questioned), 'questioned text')} with {n_works:,} {units} "
        f"{known.n_candidates} candidates ({join_with_and(map(str, known.candidates))})"
    )
    if n_background:
        compared += f", and with a background by {pluralize(n_background, 'other author')}"
    features = "; ".join(feature_set.name for feature_set in model.scorer.feature_sets)
    most_features = min(model.scorer.n_features, max(map(len, model.counter.features)))
    kinds = f"features of each kind ({features})" if len(model.scorer.feature_sets) > 1 else features
    sentences = [
        f"{compared}.",
        f"The method was {model.scorer.description}, with at most {most_features:,} {kinds}.",
    ]
    if model.reader.as_typed:
        sentences.append("Quotation marks, spacing and line breaks counted as typed.")
    if not isinstance(known.data, Counts):
        sentences.append(
            f"Runs of {SHARED_RUN} words that a questioned text shared with a known one were left out."
        )
    sentences.append("Vocabulary, scaling and weights were fitted without the questioned texts.")
    if result.calibrated:
        held_out = f"whole {known.unit}s"
        if known.n_candidates + n_background > 2:
            held_out += ", and whole candidates for the answer “someone else”"
        sentences.append(f"Scores became probabilities by cross-validation that held out {held_out}.")
    sentences.append(result.describe_validation())
    facts: dict[str, Any] = {"method": model.scorer.name, "features": features, "prior": result.prior}
    facts |= {"seed": model.reader.seed, "as_typed": model.reader.as_typed or None}
    facts |= {"background authors": n_background or None}
    describe(
        " ".join(sentences),
        caption=model.scorer.description,
        **facts,
    )
