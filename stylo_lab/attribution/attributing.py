"""Stage: attribute. Who among the candidates wrote a text, if any, and how sure is that?"""

from typing import Any

from ..core.corpus import Corpus
from ..core.counts import Counts
from .calibration import Calibration
from .inputs import labelled, same_form
from .methods import method_for
from .model import Model
from .result import Attribution, Fitted, check_prior


def attribute(
    known: Corpus | Counts,
    questioned: Corpus | Counts,
    *,
    method: Any = "ridge",
    prior: float = 0.15,
    by: Any = "author",
    seed: int = 0,
    n_jobs: int = -1,
) -> Attribution:
    """Probabilities over the known authors and "someone else", calibrated by cross-validation on `known`.

    method: "ridge", "delta", "centroid", "vogel", or a scikit-learn classifier.
    prior: your belief, before reading the text, that its author is none of the candidates.
    Nothing is learned from the questioned texts.
    """
    chosen = method_for(method)
    check_prior(prior)
    known, questioned = same_form(known, questioned)
    usable, authors = labelled(known, by)
    model = Model(usable, authors, chosen, seed, n_jobs)
    trials = model.cross_validate()
    calibration = None if trials is None else Calibration(trials, model.ladder)
    return Attribution(Fitted(model, trials, calibration, len(known) - len(usable)), questioned, prior)
