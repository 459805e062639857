"""What an attribution cannot tell, in words."""

from collections.abc import Iterator

from ..core.counts import Counts
from ..core.wording import pluralize
from .inputs import Authors
from .passages import has_lengths

_FEW_STRANGERS = 6


def _on_strangers(given: Authors) -> str:
    authors = len(given.candidates) + given.background_authors
    cure = " Add a background: texts of the same kind by five or more other people." * (
        authors < _FEW_STRANGERS
    )
    if authors == 2:
        return (
            "Two candidates cannot show what a stranger looks like, so the probability of “someone else” is an "
            f"assumption: that a stranger falls somewhere between the two.{cure}"
        )
    return (
        f"“Someone else” was calibrated by holding out each of {authors} authors. A stranger who resembles a "
        f"candidate more than they do will be missed.{cure}"
    )


def limits_of(given: Authors, calibrated: bool) -> Iterator[str]:
    yield (
        "The accuracy and the probabilities were measured on the known works, and hold for texts like them. Another "
        "genre, period or editor, a translation or an imitation can mislead the method."
    )
    yield "A verdict takes its text to have one author."
    if calibrated:
        yield _on_strangers(given)
    if single_work := list(given.candidates[given.candidate_texts.groupby("author")["work"].nunique() == 1]):
        yield (
            "These candidates have one known work, so their author’s style cannot be told from that work’s subject, "
            f"and they could not be tested: {', '.join(map(str, single_work))}."
        )
    yield from limits_of_texts(given)


def limits_of_texts(given: Authors) -> Iterator[str]:
    if not has_lengths(given.data):
        yield "The table does not say how long its texts are. A text much shorter than the known ones gets too much credit."
    elif isinstance(given.data, Counts):
        yield (
            "Only count tables were given, so names could not be hidden. Test passages were drawn from them at "
            "random, which makes short passages look easier than real ones."
        )
    if given.as_typed:
        yield "Quotation marks, spacing and line breaks counted. They may be those of a program or a typist."
    if given.left_out:
        yield f"Left out, as copies or for lack of a single known author: {pluralize(given.left_out, 'known text')}."
