"""The explorer: every view of a corpus, with its settings on controls."""

from collections.abc import Callable
from typing import Any

import ipywidgets
import pandas as pd
from IPython import get_ipython

from ..core.checks import choose
from ..core.corpus import Corpus
from ..core.counts import Counts, require_counts
from ..core.results import history_of
from ..delta.measures import MEASURES, resolve
from ..features.counting import count
from ..features.selection import select
from ..features.tokens import ANNOTATIONS
from .code import Script, cannot_be_redone
from .controls import control
from .live import Live, as_text
from .methods import methods
from .views import OWN_MEASURE, VIEWS, State

_ALWAYS = ("corpus", "view", "only")
_COUNTING = ("unit", "n", "lowercase", "culling")
_MOST_VALUES = 300  # of one column in a drop-down list


def _variable_for(data: Any) -> str | None:
    """The name that the user knows the data by, for code that can be pasted."""
    shell = get_ipython()
    names = [name for name, value in (shell.user_ns if shell else {}).items() if value is data]
    return next((name for name in names if not name.startswith("_")), None)


def _only(data: Corpus | Counts, name: str, value: str) -> Corpus | Counts:
    return data.subset(data.meta[name].astype(str) == value)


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

    def __init__(self, data: Any, start: dict[str, Any], places: Any = None) -> None:
        self.data, self.variable, self.code = data, _variable_for(data), ""
        self._kept: dict[Callable[..., Any], tuple[Any, dict[str, Any], Any]] = {}
        self._adjusting = False
        several = isinstance(data, dict)
        corpus = choose("corpus", start["corpus"] or next(iter(data)), data) if several else None
        first = self._chosen(corpus)
        is_corpus = isinstance(first, Corpus)
        views = [name for name, view in VIEWS.items() if is_corpus or not view.needs_text]
        choices: dict[str, Any] = {"corpus": (corpus, list(data))} if several else {}
        choices["view"] = (choose("view", start["view"], views), views)
        choices["measure"] = (start["measure"], [*MEASURES, OWN_MEASURE])
        choices |= {name: start[name] for name in ("n_mfw", "p", "scaling", "transform", "method")}
        choices["culling"] = (0, [tenths / 10 for tenths in range(1, 11)])
        if isinstance(first, Corpus):
            units = ["word", "char", "letter", *filter(first.annotated, ANNOTATIONS)]
            choices |= {"unit": (start["unit"], units), "n": (start["n"], [1, 2, 3, 4, 5])}
            choices["lowercase"] = start["lowercase"]
        choices |= _choices(first.meta, choose("metadata column", start["by"], first.meta.columns))
        controls = {name: control(name, value) for name, value in choices.items()}
        controls["word"] = ipywidgets.Text(
            description="word", continuous_update=False, placeholder="type, then press Enter"
        )
        self._listing, self._paragraph = ipywidgets.HTML(), ipywidgets.HTML()
        titles = ["The code for this view", "The methods paragraph for this view"]
        panel = ipywidgets.Accordion([self._listing, self._paragraph], titles=titles)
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

    def _reused(self, stage: Callable[..., Any], data: Any, **options: Any) -> Any:
        """A stage runs again only if its input or its options have changed, so a slider never recounts."""
        kept = self._kept.get(stage)
        if kept is None or kept[0] is not data or kept[1] != options:
            kept = self._kept[stage] = (data, options, stage(data, **options))
        return kept[2]

    def _prepared(self, state: State) -> Corpus | Counts:
        data, counted = self._chosen(state.get("corpus")), not VIEWS[state["view"]].needs_text
        if counted and isinstance(data, Corpus):
            data = self._reused(count, data, unit=state["unit"], n=state["n"], lowercase=state["lowercase"])
        if state["only"]:
            data = self._reused(_only, data, name=state["only"][0], value=state["only"][1])
        return self._reused(select, data, culling=state["culling"]) if counted and state["culling"] else data

    def _script(self, corpus: str | None) -> Script:
        """It starts from the user's variable if there is one, and else from as far back as can be redone."""
        data = self._chosen(corpus)
        if self.variable is not None:
            return Script(((data.history, self.variable + ("" if corpus is None else f"[{corpus!r}]")),))
        if cannot_be_redone(next(step for step in reversed(history_of(data)) if step.starts)):
            return Script(((data.history, "corpus" if isinstance(data, Corpus) else "counts"),))
        return Script()

    def _draw(self, **state: Any) -> Any:
        view = VIEWS[state["view"]]
        shown = (*_ALWAYS, *view.controls, *_COUNTING * (not view.needs_text))
        for name, widget in self.controls.items():
            widget.layout.display = None if name in shown else "none"
        self.code = paragraph = ""
        try:
            drawn = view.draw(self._prepared(state), state)
            self.code, paragraph = (
                self._script(state.get("corpus")).ending_in(history_of(drawn)),
                methods(drawn),
            )
        finally:
            self._listing.value, self._paragraph.value = as_text(self.code), as_text(paragraph)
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
    """Open the explorer: every view of your texts, redrawn as you move its controls.

    Parameters
    ----------
    data : Corpus, Counts or dict
        A corpus adds the unit of counting and a concordance. A dict of several adds a control to switch
        between them.
    **start
        Where the controls start: view, measure, n_mfw, scaling, transform, p, method and by; for a corpus
        also unit, n and lowercase; for a dict, corpus. Giving `p` chooses a Minkowski distance.

    Returns
    -------
    Explorer
        It shows itself. Its `code` is the Python for the present view, and `figure` the picture.

    Examples
    --------
    >>> explorer = sl.explore(sl.load_counts("irish"), view="PCA", n_mfw=200)
    >>> explorer.code.splitlines()[-1]
    "sl.plot.projection(result, by='author', loadings=20)"
    """
    return Explorer(data, start_values(**start))
