"""A history as the methods paragraph of an article."""

from typing import Any

from .. import __version__
from ..core.history import History
from ..core.result_history import get_history

# The other inputs of a step whose making belongs in the paragraph, and what it calls them.
_OTHER_INPUTS = {
    "questioned": "the questioned texts",
    "text": "the text that is followed",
    "reference": "the reference table",
    "tables": "table",
    "tests": "test",
    "labels": "the clusters",
    "scores": "the scores beside the tree",
    "first": "the first setting",
    "second": "the second setting",
}


def _histories(value: Any) -> list[History]:
    match value:
        case {"history": steps}:
            return [History.from_json(steps)]
        case {"dict": items}:
            return _histories(list(items.values()))
        case list():
            return [history for item in value for history in _histories(item)]
    return []


def _sentences(history: History, told: list[History]) -> list[str]:
    """A sentence for each step, but for those that another input has in common and has told already."""
    sentences: list[str] = []
    for number, step in enumerate(history, 1):
        if (so_far := History(history[:number])) in told:
            continue
        told.append(so_far)
        asides = []
        for option, called in _OTHER_INPUTS.items():
            others = _histories(step.options.get(option))
            for place, other in enumerate(others, 1):
                shared = "from the same texts" if History(other[:1]) in told else "separately"
                if inner := _sentences(other, told):
                    name = f"{called} {place}" if option in ("tables", "tests") else called
                    asides.append(f"(For {name}, {shared}: {' '.join(inner)})")
        sentences += filter(None, [step.sentence, *asides])
    return sentences


def methods(result: Any) -> str:
    """Write a methods paragraph for a result, from its history: every step, in the order that it ran.

    Parameters
    ----------
    result : anything from stylo_lab
        A corpus, a table of counts, distances, a tree, an attribution, a figure, and so on.

    Returns
    -------
    str
        Plain prose, to adapt for an article.

    Examples
    --------
    >>> tree = sl.consensus_tree(sl.select(sl.load_counts("irish"), culling=0.5))
    >>> "in at least 50% of the 25 texts" in sl.methods(tree)
    True
    """
    return " ".join([*_sentences(get_history(result), []), f"The software was stylo_lab {__version__}."])
