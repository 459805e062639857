"""What an answer cannot tell, in words."""

from collections.abc import Iterator

import numpy as np

from ...core.counts import Counts
from ...core.names import explain_numbered
from ...core.wording import join_with_and, pluralize
from ..inputs import has_lengths
from ..model import Model
from ..pair_model import MOST_KNOWN, MOST_QUESTIONED, PairModel
from ..reader import Reader
from .verdicts import format_times

_FEW_AUTHORS = 6
_FAIR_BACKGROUND = 20


def _word_strangers(n_authors: int) -> str:
    if n_authors == 2:
        sentence = (
            "Two candidates cannot show what a stranger looks like, so the probability of “someone else” rests on "
            "an assumption: that a stranger of their kind falls somewhere between the two."
        )
    else:
        sentence = (
            f"“Someone else” was calibrated by holding out each of {n_authors} authors. A stranger who resembles a "
            "candidate much more than they do will be missed."
        )
    if n_authors < _FEW_AUTHORS:
        sentence += " Add a background: texts of the same kind by five or more other people."
    return sentence


def list_attribution_limits(model: Model) -> Iterator[str]:
    yield (
        "The accuracy and the probabilities were measured on the known works. Form, genre and period are allowed for "
        "as far as the metadata names them or the known texts show them. A translation or an imitation can mislead."
    )
    yield "A verdict for one candidate does not rule out a short passage by another hand."
    if model.calibration is not None:
        yield _word_strangers(len(model.known.authors))
    if model.known.unused:
        yield (
            "These authors of the background were not used, since their texts are of another kind than the "
            f"candidates': {join_with_and(map(str, model.known.unused))}."
        )
    n_works = model.texts.groupby("author")["work"].nunique().to_numpy()[: model.known.n_candidates]
    if (n_works == 1).any():
        yield (
            "These candidates have one known work, so their author’s style cannot be told from that work’s subject, "
            f"and they could not be tested: {', '.join(map(str, model.known.candidates[n_works == 1]))}."
            + explain_numbered(model.known.data.meta)
        )
    yield from _list_limits_of_texts(model.reader)


def list_ratio_limits(model: PairModel, highest: float, questioned_lengths: np.ndarray) -> Iterator[str]:
    yield (
        "A ratio is the strength of this evidence, and not the probability that the suspect wrote the text. "
        "That also depends on everything else in the case."
    )
    yield (
        "“Someone else” means someone like the authors of the background, or another suspect. A small difference in "
        "genre, period or subject between those and the suspect can go unnoticed, and makes the ratio too high."
    )
    if highest >= np.log10(2):
        yield f"This background can support a ratio of {format_times(highest)} at most. More authors and works allow more."
    else:
        yield "This background can support no ratio in favour of a suspect. It needs more authors of the suspect's kind."
    n_authors = model.known.n_background_authors
    if n_authors < _FAIR_BACKGROUND:
        yield f"The background has only {n_authors} authors, so the trials and their Cllr are uncertain. Add more."
    if model.in_halves:
        yield (
            "Few authors of the background have two works, so the trials compared halves of one work, and their "
            "likeness was discounted by an assumed share. Add a second work by each."
            + explain_numbered(model.known.data.meta)
        )
    known_words = model.reader.texts.groupby("author")["length"].sum()[: model.known.n_candidates]
    if questioned_lengths.max() > MOST_QUESTIONED or known_words.max() > MOST_KNOWN:
        yield f"At most {MOST_KNOWN:,} words of a suspect and {MOST_QUESTIONED:,} of a questioned text were read."
    yield from _list_limits_of_texts(model.reader)


def _list_limits_of_texts(reader: Reader) -> Iterator[str]:
    known = reader.known
    if not has_lengths(known.data):
        yield "The table does not say how long its texts are. A text much shorter than the known ones gets too much credit."
    elif isinstance(known.data, Counts):
        yield (
            "Only count tables were given, so names and quotations could not be hidden. Test passages were drawn from "
            "them at random, which makes short passages look easier than real ones."
        )
    if reader.as_typed:
        yield "Quotation marks, spacing and line breaks counted. They may be those of a program or a typist."
    if known.n_left_out:
        yield f"Left out, as copies or for lack of a single known author: {pluralize(known.n_left_out, 'known text')}."
