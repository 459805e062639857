"""A history as Python. Every value goes through repr, so a user's text stays a string."""

import itertools
import keyword
import math
import re
from collections.abc import Mapping
from typing import Any

from ...core.history import FORMAT_1, OUTSIDE, PART, History, Step
from ...core.result_history import get_history

_MAKERS = {
    "corpus": "Corpus read_corpus fetch_corpus example_corpus tag normalize",
    "samples": "sample",
    "counts": "count load_counts read_table simulate concat select",
    "d": "distances",
    "labels": "cluster",
    "scores": "score",
    "tree": "consensus_tree",
    "network": "consensus_network",
    "p": "category_test combine_tests",
    "ratios": "likelihood_ratio",
    "attribution": "attribute Attribution.answer",
}
_VARIABLES = {function: variable for variable, functions in _MAKERS.items() for function in functions.split()}
_KEEP_THEIR_KIND = ("Corpus.subset", "Counts.subset", "join", "balance", "relabel", PART)


def cannot_be_redone(step: Step) -> bool:
    return step.starts and step.function in (OUTSIDE, FORMAT_1, "Corpus")


class Script:
    """`given` pairs histories with the expressions that the reader already has for them."""

    def __init__(self, given: tuple[tuple[History, str], ...] = ()) -> None:
        self.lines: list[str] = []
        self.needed: list[str] = []
        self._made = list(given)
        self._taken = {"sl", *(re.split(r"\W", expression)[0] for _, expression in given)}
        self._own: dict[tuple[str, str], str] = {}

    def _make_name(self, wanted: str) -> str:
        base = wanted if wanted.isidentifier() and not keyword.iskeyword(wanted) else "own"
        name = base
        numbers = itertools.count(2)
        while name in self._taken:
            name = f"{base}_{next(numbers)}"
        self._taken.add(name)
        return name

    def _choose_stem(self, history: History) -> str:
        step = next(
            step for step in reversed(history) if step.function not in _KEEP_THEIR_KIND or step.starts
        )
        return _VARIABLES.get(step.function, "table" if step.starts else "result")

    def define_variable(self, history: History) -> str:
        """Add the lines that make a history's result, and return its name."""
        if found := [name for made, name in self._made if made == history]:
            return found[0]
        expression = None if cannot_be_redone(history[-1]) else self.write_call(history)
        name = self._make_name(self._choose_stem(history))
        if expression is None:
            self.needed.append(name)
        else:
            self.lines.append(f"{name} = {expression}")
        self._made.append((history, name))
        return name

    def write_call(self, history: History) -> str:
        step = history[-1]
        if cannot_be_redone(step):
            return self.define_variable(history)
        if not all(name.isidentifier() for name in (*step.function.split("."), *step.options)):
            raise ValueError(f"The history holds a step that stylo_lab does not make: {step.function!r}.")
        subject = [] if step.starts else [self.define_variable(History(history[:-1]))]
        if step.function == PART:
            rows = self._write_value("", step.options["rows"])
            columns = self._write_value("", step.options["columns"])
            return f"{subject[0]}.loc[{rows}, {columns}]"
        options = [f"{name}={self._write_value(name, value)}" for name, value in step.options.items()]
        owner, _, member = step.function.rpartition(".")
        if owner not in ("", "plot"):
            return f"{subject[0]}.{member}" + ("" if step.is_attribute else f"({', '.join(options)})")
        subject = [f"{subject[0]}.texts"] if step.function == "Corpus" else subject
        return f"sl.{step.function}({', '.join([*subject, *options])})"

    def _write_value(self, option: str, value: Any) -> str:
        match value:
            case {"history": steps}:
                return self.define_variable(History.from_json(steps))
            case {"path": path}:
                return repr(path)
            case {"own": name}:
                if (option, name) not in self._own:
                    self._own[option, name] = self._make_name(f"own_{option}")
                    self.needed.append(f"{self._own[option, name]} ({name!r})")
                return self._own[option, name]
            case {"dict": items} if isinstance(items, Mapping):
                return (
                    "{"
                    + ", ".join(f"{key!r}: {self._write_value(key, item)}" for key, item in items.items())
                    + "}"
                )
            case list():
                return f"[{', '.join(self._write_value(option, item) for item in value)}]"
            case float() if not math.isfinite(value):
                return f"float('{value}')"
        return repr(value)

    def render(self, history: History) -> str:
        last = self.write_call(history)
        needs = [f"# This needs your own {', '.join(self.needed)}."] if self.needed else []
        return "\n".join(["import stylo_lab as sl", "", *needs, *self.lines, last])


def code(result: Any) -> str:
    """Write down the Python that makes a result again, from its history.

    Parameters
    ----------
    result : anything from stylo_lab
        A corpus, a table of counts, distances, a tree, an attribution, a figure, and so on.

    Returns
    -------
    str
        Lines to paste into a cell; the last one gives the result. What cannot be written down, such as
        texts that you typed in or a function of your own, is named in a comment.

    Examples
    --------
    >>> print(sl.code(sl.distances(sl.load_counts("irish"), "burrows", n_mfw=200)))
    import stylo_lab as sl
    <BLANKLINE>
    counts = sl.load_counts(source='irish')
    sl.distances(counts, measure='burrows', n_mfw=200)
    """
    return Script().render(get_history(result))
