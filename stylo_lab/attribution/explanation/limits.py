"""What an answer cannot tell, in words."""

from collections.abc import Iterator

import numpy as np

from ...core.counts import Counts
from ...core.names import explain_numbered
from ...core.wording import join_with_and, pluralize
from ..inputs import has_lengths
from ..model import Model

_FEW_AUTHORS = 6


def list_limits(model: Model) -> Iterator[str]:
    known = model.known
    if model.ratios is not None:
        yield (
            "How sure an answer is was learned from simulated cases, cut from novels, plays, speeches, essays and "
            "articles in seven European languages. It may not hold for other kinds of text, for a translation or "
            "for an imitation."
        )
        yield "A verdict for one candidate does not rule out a short passage by another hand."
        if known.authors.size < _FEW_AUTHORS:
            yield (
                f"{known.authors.size} authors show little of what a stranger looks like. Add a background: texts of "
                "the same kind by five or more other people."
            )
    n_works = np.bincount(model.cutter.known.author_of_work)[: known.n_candidates]
    if (n_works == 1).any():
        yield (
            "These candidates have one known work, so their style cannot be told from that work’s subject: "
            f"{join_with_and(map(str, known.candidates[n_works == 1]))}.{explain_numbered(known.data.meta)}"
        )
    if not has_lengths(known.data):
        yield "The table does not say how long its texts are, so each length was estimated from the text's rarest feature."
    if isinstance(known.data, Counts):
        yield "Only count tables were given, so names and quotations could not be hidden."
    if model.reader.as_typed:
        yield "Quotation marks, spacing and line breaks counted. They may be those of a program or a typist."
    if known.left_out:
        yield f"Left out, as copies or for lack of a single known author: {pluralize(len(known.left_out), 'known text')}."


def list_ratio_limits(model: Model) -> Iterator[str]:
    yield (
        "A ratio is the strength of this evidence, and not the probability that the suspect wrote the text. "
        "That also depends on everything else in the case."
    )
    yield (
        "“Someone else” means someone like the other authors at hand. A small difference in genre, period or subject "
        "between those and the suspect can go unnoticed, and makes the ratio too high."
    )
    yield from list_limits(model)
