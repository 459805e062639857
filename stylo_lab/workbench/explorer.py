"""The explorer: every view of a corpus, with its settings on controls."""

import importlib
from typing import Any

import ipywidgets
import pandas as pd
from IPython import get_ipython

from ..core.checks import choose
from ..core.corpus import Corpus
from ..core.counts import Counts, require_counts
from ..delta.measures import MEASURES, resolve
from .controls import control
from .live import Live, as_text
from .views import OWN_MEASURE, VIEWS, statements

_ALWAYS = ("corpus", "view", "only")
_COUNTING = ("unit", "n", "lowercase", "culling")
_MOST_VALUES = 300  # of one column in a drop-down list
_OWN_VARIABLES = ("counted", "chosen", "culled", "result", "d", "scores")


def _variable_for(data: Any) -> str:
    """The name that the user knows the data by, for code that can be pasted."""
    shell = get_ipython()
    names = [name for name, value in (shell.user_ns if shell else {}).items() if value is data]
    usable = [name for name in names if not name.startswith("_") and name not in _OWN_VARIABLES]
    return usable[0] if usable else "corpus" if isinstance(data, Corpus) else "counts"


def _values(meta: pd.DataFrame) -> dict[str, tuple[str, str]]:
    """Each value that two texts or more share, in any column."""
    pairs = []
    for name, values in meta.items():
        sizes = values.dropna().astype(str).value_counts()
        pairs += [(name, value) for value in sorted(sizes.index[sizes > 1][:_MOST_VALUES])]
    return {f"{name}: {value}": (name, value) for name, value in pairs}


def _choices(meta: pd.DataFrame, by: str) -> dict[str, tuple[Any, Any]]:
    """The controls whose options depend on the texts."""
    names, values = list(meta.index), _values(meta)
    return {
        "by": (by if by in meta else "author", list(meta.columns)),
        "only": ((), {"all texts": ()} | values),
        "first": (names[0], names),
        "second": (names[min(1, len(names) - 1)], names),
        "group": (next(iter(values.values()), ()), values or {"(no groups)": ()}),
    }


class Explorer(Live):
    """`code` is the Python that draws the current view."""

    def __init__(self, data: Any, start: dict[str, Any], places: Any = None, reading: str = "") -> None:
        self.data, self.variable, self.code = data, _variable_for(data), ""
        self._ran: list[tuple[str, dict[str, Any]]] = []
        self._adjusting, self._reading = False, reading
        several = isinstance(data, dict)
        corpus = choose("corpus", start["corpus"] or next(iter(data)), data) if several else None
        first = self._chosen(corpus)
        is_corpus = isinstance(first, Corpus)
        views = [view for view in VIEWS if is_corpus or view != "concordance"]
        choices: dict[str, Any] = {"corpus": (corpus, list(data))} if several else {}
        choices["view"] = (choose("view", start["view"], views), views)
        choices["measure"] = (start["measure"], [*MEASURES, OWN_MEASURE])
        choices |= {name: start[name] for name in ("n_mfw", "p", "scaling", "transform", "method")}
        choices["culling"] = (0, [tenths / 10 for tenths in range(1, 11)])
        if isinstance(first, Corpus):
            units = ["word", "char", "letter", *["pos"] * bool(first.tags)]
            choices |= {"unit": (start["unit"], units), "n": (start["n"], [1, 2, 3, 4, 5])}
            choices["lowercase"] = start["lowercase"]
        choices |= _choices(first.meta, choose("metadata column", start["by"], first.meta.columns))
        controls = {name: control(name, value) for name, value in choices.items()}
        controls["word"] = ipywidgets.Text(
            description="word", continuous_update=False, placeholder="type, then press Enter"
        )
        self._listing = ipywidgets.HTML()
        panel = ipywidgets.Accordion([self._listing], titles=["The code for this view"])
        super().__init__(self._draw, controls, (panel,), places)

    def _chosen(self, corpus: str | None) -> Corpus | Counts:
        data = self.data if corpus is None else self.data[corpus]
        return data if isinstance(data, Corpus) else require_counts(data)

    def _refresh(self, change: Any) -> None:
        if not self._adjusting:
            self._adjusting = True
            try:
                self._adjust(change["owner"])
            finally:
                self._adjusting = False
            super()._refresh(change)

    def _adjust(self, moved: Any) -> None:
        """Keep the controls truthful: a measure sets its stages, and moving p makes it a Minkowski distance."""
        measure = self.controls["measure"]
        if moved is self.controls["p"]:
            measure.value = OWN_MEASURE
        elif moved is measure and measure.value != OWN_MEASURE:
            for stage in ("scaling", "transform", "p"):
                self.controls[stage].value = getattr(MEASURES[measure.value], stage)
        elif "corpus" in self.controls and moved is self.controls["corpus"]:
            for name, (value, options) in _choices(
                self._chosen(moved.value).meta, self.controls["by"].value
            ).items():
                self.controls[name].options = list(options.items()) if isinstance(options, dict) else options
                self.controls[name].value = value

    def _draw(self, **state: Any) -> Any:
        shown = (*_ALWAYS, *VIEWS[state["view"]], *_COUNTING * (state["view"] != "concordance"))
        for name, widget in self.controls.items():
            widget.layout.display = None if name in shown else "none"
        data = self._chosen(state.get("corpus"))
        source = f"{self.variable}[{state['corpus']!r}]" if "corpus" in state else self.variable
        lines = statements(state, source, data.meta, is_corpus=isinstance(data, Corpus))
        self.code = "\n".join(["import stylo_lab as sl", self._reading, *lines])
        self._listing.value = as_text(self.code)
        # Lines that did not change are not run again, so a slider never recounts.
        variables = {"sl": importlib.import_module("stylo_lab"), self.variable: self.data}
        for number, line in enumerate(lines[:-1]):
            if number >= len(self._ran) or self._ran[number][0] != line:
                del self._ran[number:]
                variables = dict(variables)
                exec(line, variables)
                self._ran.append((line, variables))
            variables = self._ran[number][1]
        drawn = eval(lines[-1], dict(variables))
        if isinstance(drawn, pd.DataFrame):
            self.status.value = as_text(f"Showing {len(drawn):,} of {drawn.attrs['total']:,} uses.")
        return drawn


def start_values(**given: Any) -> dict[str, Any]:
    start: dict[str, Any] = {
        "view": "dendrogram",
        "measure": "cosine",
        "n_mfw": 2000,
        "method": "ward",
        "by": "author",
    }
    start |= {"unit": "word", "n": 1, "lowercase": False, "corpus": None}
    named = resolve(given.get("measure", "cosine"))
    start |= {"scaling": named.scaling, "transform": named.transform, "p": named.p}
    start |= {choose("option", name, start): value for name, value in given.items()}
    return start | ({"measure": OWN_MEASURE} if "p" in given else {})


def explore(data: Corpus | Counts | dict[str, Any], **start: Any) -> Explorer:
    """Explore counts, or a corpus (which adds the unit of counting and a concordance).

    The options are the controls' start values: view, measure, n_mfw, scaling, transform, p, method, by,
    and for a corpus unit, n and lowercase. Giving `p` chooses a Minkowski distance.
    A dict of several tables or corpora adds the control `corpus`.
    """
    return Explorer(data, start_values(**start))
