"""A history as the methods paragraph of an article."""

from typing import Any

from ... import __version__
from ...core.history import History
from ...core.result_history import get_history

# The other inputs of a step whose making belongs in the paragraph, and what it calls them.
_OTHER_INPUTS = {
    "questioned": "the questioned texts",
    "background": "the background",
    "text": "the text that is followed",
    "reference": "the reference table",
    "tables": "table",
    "tests": "test",
    "labels": "the clusters",
    "scores": "the scores beside the tree",
    "first": "the first setting",
    "second": "the second setting",
}


def _find_histories(value: Any) -> list[History]:
    match value:
        case {"history": steps}:
            return [History.from_json(steps)]
        case {"dict": items}:
            return _find_histories(list(items.values()))
        case list():
            return [history for item in value for history in _find_histories(item)]
    return []


def list_sentences(history: History, told: list[History]) -> list[str]:
    """Give a sentence for each step that is not among the `told` ones, and add it to those."""
    sentences: list[str] = []
    for number, step in enumerate(history, 1):
        so_far = History(history[:number])
        if so_far in told:
            continue
        told.append(so_far)
        for option, called in _OTHER_INPUTS.items():
            for place, other in enumerate(_find_histories(step.options.get(option)), 1):
                name = f"{called} {place}" if option in ("tables", "tests") else called
                if aside := list_sentences(other, told):
                    sentences += [f"For {name}, {aside[0][0].lower()}{aside[0][1:]}", *aside[1:]]
        if step.sentence:
            sentences.append(step.sentence)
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
    history = get_history(result)
    prior, _ = history.word_prior()
    sentences = [*list_sentences(history, []), prior, f"The software was stylo_lab {__version__}."]
    return " ".join(filter(None, sentences))
