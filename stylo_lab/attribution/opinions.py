"""The same question, put to the other methods."""

from typing import Any

import pandas as pd

from ..core.recording import describe, recorded
from .attributing import attribute
from .impostors import verify
from .methods import Delta
from .model import METHODS
from .result import Attribution


@recorded
def second_opinions(result: Attribution) -> pd.DataFrame:
    """Ask every other method for its nearest candidate, and list those that disagree.

    Parameters
    ----------
    result : Attribution
        From `sl.attribute`.

    Returns
    -------
    DataFrame
        For each questioned text, the nearest candidate by each method; under `impostors`, the score of
        `sl.verify` for the first of them; and under `dissent`, the methods that name another.

    Examples
    --------
    >>> papers = sl.load_counts("federalist")
    >>> known = papers.subset(papers.meta.author.isin(["Hamilton", "Madison", "Jay"]))
    >>> sl.second_opinions(sl.attribute(known, papers.subset("federalist_51"))).centroid.item()
    'Madison'
    """
    model, nearest = result.model, result.scores.idxmax(axis=1)
    asked: dict[str, Any] = {
        "known": model.given.data,
        "questioned": result.questioned,
    }
    asked |= {"by": list(model.candidates[model.texts["author"]]), "seed": model.seed}
    table = pd.DataFrame({model.method.name: nearest})
    for name, method in METHODS.items():
        if name != model.method.name and (result.has_lengths or isinstance(method, Delta)):
            table[name] = attribute(**asked, method=name).scores.idxmax(axis=1)
    dissent = table.iloc[:, 1:].ne(nearest, axis=0)
    scores = verify(**asked, candidate=list(model.candidates)).set_index("candidate", append=True)["score"]
    table["impostors"] = [scores.get((text, str(author))) for text, author in nearest.items()]
    table["dissent"] = [", ".join(dissent.columns[row]) for row in dissent.to_numpy()]
    describe(
        "The same texts were attributed by each of the other methods (ridge regression, Cosine Delta to the nearest "
        "text and to each author's mean, and Vogel's test), and checked by the impostors method."
    )
    return table
