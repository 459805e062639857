"""Stage: attribute. Fit a scorer to the known texts, and answer for the questioned ones."""

from typing import Any

import pandas as pd

from ...core.counts import Counts, Texts, override_meta
from ...core.progress import announce_step
from ...core.recording import describe, recorded
from ...core.wording import join_with_and, pluralize
from ..explanation.remarks import remark_on_left_out
from ..inputs import label_known_texts, make_comparable
from ..methods import make_scorer
from ..model import Model
from ..representation.masking import SHARED_RUN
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

    It answers two questions: which of the candidates, and whether it could be someone else. One known work is
    enough for a candidate.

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
        "ridge" gives probabilities. "delta", "centroid", "vogel", "lambdag", the name of any measure, and a
        scikit-learn classifier give a ranking.
    prior : float
        Your belief, before reading a text, that its author is none of the candidates.
    by : str or labels
        The metadata column that holds the authors, or a label for each text.
    across_authors : bool
        Where the labels are not authors, as with gender, take an author's texts together. With False, each
        work is a witness, and any label that goes with the author looks detectable.
    seed : int
        Sets the random draws of LambdaG and of a classifier. The other methods have none.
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
    docs/attribution.md describes the method.

    Examples
    --------
    >>> papers = sl.load_counts("federalist")
    >>> known = papers.subset(papers.meta.author.isin(["Hamilton", "Madison", "Jay"]))
    >>> sl.attribute(known, papers.subset("federalist_51")).verdicts.nearest.item()
    'Madison'
    """
    scorer = make_scorer(method, seed)
    check_prior(prior)
    known, questioned, background = make_comparable(override_meta(known, meta), questioned, background)
    if scorer.name == "vogel" and isinstance(known, Counts):
        known.require_raw("Vogel's test")
    announce_step(1, 2, "learning from the known texts")
    labelled = label_known_texts(known, by, background, across_authors=across_authors)
    model = Model(labelled, scorer, as_typed=as_typed, n_jobs=n_jobs)
    announce_step(2, 2, "weighing the questioned texts")
    result = Attribution(model, questioned, prior)
    facts: dict[str, Any] = {
        "method": scorer.name,
        "prior": result.prior if result.calibrated else None,
        "seed": seed,
    }
    sentences, more_facts = describe_model(result)
    describe(
        sentences,
        caption="the verdict model of stylo_lab" if result.calibrated else scorer.description,
        **facts,
        **more_facts,
    )
    return result


def describe_model(result: Attribution) -> tuple[str, dict[str, Any]]:
    """Return the sentences of the methods paragraph, and the facts."""
    model = result.model
    known = model.known
    n_background = known.n_background_authors
    n_works = known.table.loc[known.is_by_candidate, "work"].nunique()
    units = "works by" if known.unit == "work" else "authors' texts, grouped into"
    compared = (
        f"We compared {pluralize(len(result.questioned), 'questioned text')} with {n_works:,} {units} "
        f"{pluralize(known.n_candidates, 'candidate')} ({join_with_and(map(str, known.candidates))})"
    )
    if n_background:
        compared += f", and with a background by {pluralize(n_background, 'other author')}"
    features = "; ".join(feature_set.name for feature_set in model.counter.feature_sets)
    most_features = min(model.scorer.n_features, max(map(len, model.counter.features)))
    kinds = f"features of each kind ({features})" if len(model.counter.feature_sets) > 1 else features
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
    sentences.append("Nothing was fitted to the questioned texts.")
    if result.calibrated:
        sentences.append(
            "Scores and distances became likelihood ratios against a stranger by stylo_lab's verdict model, which was "
            "fitted to simulated cases from other texts. They were bounded where a candidate had no rival of their kind."
        )
    sentences.append(remark_on_left_out(known))
    facts = {
        "features": features,
        "as_typed": model.reader.as_typed or None,
        "background authors": n_background or None,
    }
    return " ".join(sentences).rstrip(), facts
