"""What an attribution cannot tell, in words."""

from collections.abc import Iterator

import numpy as np

from ..core.checks import plural
from ..core.counts import Counts
from .model import Model


def limits_of(model: Model, calibrated: bool, left_out: int) -> Iterator[str]:
    yield (
        "The figures hold for texts like the known ones. Another genre, period or editor, a translation or an "
        "imitation can mislead the method."
    )
    yield "A questioned text is taken to have one author."
    if calibrated and len(model.candidates) == 2:
        yield (
            "With two candidates, the answer “someone else” could not be tested. A stranger was assumed to score "
            "anywhere between the two."
        )
    elif calibrated:
        yield (
            f"“Someone else” was calibrated by holding out known authors, of whom there are {len(model.candidates)}. "
            "A stranger who resembles a candidate more than the candidates resemble each other will be missed."
        )
    if single_work := list(model.candidates[np.bincount(model.author_of_work) == 1]):
        yield (
            "These candidates have one known work, so their author’s style cannot be told from that work’s subject, "
            f"and they could not be tested: {', '.join(map(str, single_work))}."
        )
    if isinstance(model.known, Counts):
        yield (
            "Only count tables were given. Test passages were drawn from them at random, which makes short passages "
            "look easier than real ones."
        )
    if left_out:
        yield f"Left out, as copies or for lack of a single known author: {plural(left_out, 'known text')}."
