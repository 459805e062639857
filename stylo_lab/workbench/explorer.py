"""The explorer: every view of a corpus, with its settings on controls."""

from collections.abc import Callable
from typing import Any

import ipywidgets
import pandas as pd
from IPython import get_ipython

from ..core.checks import check_choice
from ..core.corpus import Corpus
from ..core.counts import Counts, require_counts
from ..core.result_history import get_history
from ..delta.measures import MEASURES, resolve_measure
from ..features.counting import count
from ..features.selection import select
from ..features.splitting import ANNOTATIONS
from .code import Script, cannot_be_redone
from .controls import control
from .frames import as_prose, as_text
from .live import Live
from .methods import methods
from .views import LINES_ON_A_PAGE, OWN_MEASURE, TWO_TEXTS, VIEWS, State

_ALWAYS = ("corpus", "view", "only", "culling")
_COUNTING = ("unit", "n", "lowercase")
_MOST_VALUES = 300  # of one column in a drop-down list
_DEFAULTS = {"view": "dendrogram", "measure": "cosine", "n_mfw": 2000, "method": "ward", "by": "author"}
_DEFAULTS |= {"unit": "word", "n": 1, "lowercase": False, "corpus": None}
Texts = Corpus | Counts


def _variable_for(data: Any) -> str | None:
    """The name that the user knows the data by, for code that can be pasted."""
    shell = get_ipython()
    names = [name for name, value in (shell.user_ns if shell else {}).items() if value is data]
    return next((name for name in names if not name.startswith("_")), None)


def _only(data: Texts, name: str, value: str) -> Texts:
    return data.subset(data.meta[name].astype(str) == value)


def _shared_values(meta: pd.DataFrame) -> dict[str, tuple[str, ...]]:
    """Each value that two texts or more share, in any column."""
    pairs = []
    for name, values in meta.items():
        sizes = values.dropna().astype(str).value_counts()
        pairs += [(name, value) for value in sorted(sizes.index[sizes > 1][:_MOST_VALUES])]
    return {f"{name}: {value}": (name, value) for name, value in pairs}


def _controls(start: dict[str, Any], corpora: list[str]) -> dict[str, Any]:
    choices: dict[str, Any] = {"corpus": (start["corpus"] or corpora[0], corpora)} if corpora else {}
    choices["view"] = (check_choice("view", start["view"], VIEWS), list(VIEWS))
    choices["measure"] = (start["measure"], [*MEASURES, OWN_MEASURE])
    choices |= {name: start[name] for name in ("n_mfw", "p", "scaling", "transform", "method")}
    choices["culling"] = (0, [tenths / 10 for tenths in range(1, 11)])
    choices |= {
        "unit": (start["unit"], ["word"]),
        "n": (start["n"], [1, 2, 3, 4, 5]),
        "lowercase": start["lowercase"],
    }
    choices |= dict.fromkeys(("by", "only", "first", "second", "group"), (None, []))
    choices["within"] = ("all texts", ["all texts", TWO_TEXTS])
    controls = {name: control(name, value) for name, value in choices.items()}
    controls["word"] = ipywidgets.Combobox(
        description="word", continuous_update=False, placeholder="type, then press Enter"
    )
    controls["page"] = ipywidgets.BoundedIntText(
        1, min=1, max=10**6, description="page", layout={"width": "170px"}
    )
    return controls


class Explorer(Live):
    """`data` is the texts, a dict of several, or a function that gives the present ones.

    `code` is the Python that draws the current view.
    """

    def __init__(self, data: Any, given: dict[str, Any], **keeping: Any) -> None:
        named = resolve_measure(given.get("measure", "cosine"))
        start = _DEFAULTS | {"scaling": named.scaling, "transform": named.transform, "p": named.p}
        start |= {check_choice("option", name, start): value for name, value in given.items()}
        start |= {"measure": OWN_MEASURE} if "p" in given else {}
        corpora = list(data) if isinstance(data, dict) else []
        if corpora and start["corpus"]:
            check_choice("corpus", start["corpus"], corpora)
        self.data, self.variable, self.code, self._by = data, _variable_for(data), "", start["by"]
        self._kept: dict[Callable[..., Any], tuple[Any, dict[str, Any], Any]] = {}
        self._offered_for: Any = None
        self._last_view = start["view"]
        self._listing, self._paragraph = ipywidgets.HTML(), ipywidgets.HTML()
        told = ipywidgets.VBox([self._listing, self._paragraph])
        panel = ipywidgets.Accordion([told], titles=["The code for this view, and its methods paragraph"])
        super().__init__(self._draw, _controls(start, corpora), extras=(panel,), **keeping)

    def _texts(self) -> Texts:
        """The present texts. The controls that depend on them follow."""
        data = self.data[self.controls["corpus"].value] if "corpus" in self.controls else self.data
        data = data() if callable(data) else data
        if data is not self._offered_for:
            is_corpus = isinstance(data, Corpus)
            meta = (data if is_corpus else require_counts(data)).meta
            if self._offered_for is None:
                check_choice("metadata column", self._by, meta.columns)
            names, shared, self._offered_for = list(meta.index), _shared_values(meta), data
            offers: dict[str, tuple[Any, Any]] = {
                "view": ([name for name, view in VIEWS.items() if is_corpus or not view.needs_text], None),
                "by": (list(meta.columns), self._by),
                "only": ({"all texts": ()} | shared, ()),
                "first": (names, None),
                "second": (names, names[min(1, len(names) - 1)]),
                "group": (shared or {"(no groups)": ()}, None),
            }
            if is_corpus:
                units = ["word", "char", "letter", *filter(data.list_annotated, ANNOTATIONS)]
                offers["unit"] = (list(dict.fromkeys([*units, self.controls["unit"].value])), None)
            for name, (options, default) in offers.items():
                self.offer(self.controls[name], options, name, default)
        return data

    def adjust(self, moved: str) -> None:
        """Keep the controls truthful: a measure sets its stages, and moving p makes it a Minkowski distance."""
        measure, view = self.controls["measure"], self.controls["view"].value
        if moved == "p":
            measure.value = OWN_MEASURE
        elif moved == "measure" and measure.value != OWN_MEASURE:
            for stage in ("scaling", "transform", "p"):
                self.controls[stage].value = getattr(MEASURES[measure.value], stage)
        elif moved == "view" and view == "concordance" and str(self._last_view).startswith("why"):
            self.controls["within"].value = TWO_TEXTS
            self.controls["word"].value = next(iter(self.controls["word"].options), "")
        if moved != "page":
            self.controls["page"].value = 1
        self._last_view = view

    def _reused(self, stage: Callable[..., Any], data: Any, **options: Any) -> Any:
        """A stage runs again only if its input or its options have changed, so a slider never recounts."""
        kept = self._kept.get(stage)
        if kept is None or kept[0] is not data or kept[1] != options:
            kept = self._kept[stage] = (data, options, stage(data, **options))
        return kept[2]

    def counts(self) -> Counts:
        """The table that the controls describe."""
        data, state = self._texts(), self.values
        if isinstance(data, Corpus):
            data = self._reused(count, data, unit=state["unit"], n=state["n"], lowercase=state["lowercase"])
        if state["only"]:
            data = self._reused(_only, data, name=state["only"][0], value=state["only"][1])
        return (
            self._reused(select, data, culling=state["culling"]) if state["culling"] else require_counts(data)
        )

    def _script(self, data: Texts) -> Script:
        """It starts from the user's variable if there is one, and else from as far back as can be redone."""
        if self.variable is not None:
            key = f"[{self.controls['corpus'].value!r}]" if "corpus" in self.controls else ""
            return Script(((data.history, self.variable + key),))
        if cannot_be_redone(next(step for step in reversed(get_history(data)) if step.starts)):
            return Script(((data.history, "corpus" if isinstance(data, Corpus) else "counts"),))
        return Script()

    def _show_controls(self, state: State, is_corpus: bool) -> None:
        shown = {*_ALWAYS, *VIEWS[state["view"]].controls, *_COUNTING * is_corpus}
        if state["view"] == "concordance":
            shown -= {"culling", "n"} | ({"first", "second"} if state["within"] != TWO_TEXTS else set())
        for name, widget in self.controls.items():
            widget.layout.display = None if name in shown else "none"

    def _draw(self, **_: Any) -> Any:
        self.code = paragraph = ""
        self._show_controls(self.values, is_corpus=not isinstance(self._offered_for, Counts))
        try:
            data = self._texts()
            self._show_controls(state := self.values, isinstance(data, Corpus))
            drawn = VIEWS[state["view"]].draw(self.counts(), state | {"texts": data})
            if not isinstance(drawn, str):
                self.code, paragraph = self._script(data).ending_in(get_history(drawn)), methods(drawn)
        finally:
            self._listing.value, self._paragraph.value = as_text(self.code), as_prose(paragraph)
        with self.quietly():
            if isinstance(drawn, pd.DataFrame):
                self.controls["page"].max = max(-(-drawn.attrs["total"] // LINES_ON_A_PAGE), state["page"])
            elif features := getattr(drawn, "features", None):
                self.controls["word"].options = features
        return drawn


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
    return Explorer(data, start)
