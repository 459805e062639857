"""The explorer: one view of a corpus, with every stage from counting to the picture on its controls."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from IPython import get_ipython

from ...core.checks import check_choice
from ...core.corpus import Corpus
from ...core.counts import Counts, Texts, require_counts
from ...core.result_history import get_history
from ...delta.measures import MEASURES, resolve_measure
from ...features.counting import count
from ...features.pronouns import pronouns as list_pronouns
from ...features.sampling import sample
from ...features.selection import select
from ...reading.dividing import divide
from ..rendering.code import Script, cannot_be_redone
from ..rendering.markup import find_main_part, render_code, render_prose
from ..rendering.methods import methods
from ..study.notebooks import Mode
from ..study.positions import Positions
from .controls import Control, check_start
from .explorer_controls import CONTROLS, OWN_MEASURE, SINGLE_WORDS
from .flow import Flow
from .live import open_plain_page, show_and_keep
from .page import Page
from .pictures import INPUTS, PICTURES, TWO_TEXTS, list_sizes
from .section import Section
from .view import View

NAME = "the explorer"
_STAGES = ("scaling", "transform", "p")


def _cut(texts: Texts, division: str, sample_size: int, sampling: str) -> Texts:
    if isinstance(texts, Corpus) and division:
        texts = divide(texts, division)
    if isinstance(texts, Corpus) and sample_size:
        texts = sample(texts, sample_size, method=sampling, drop_short=True)
    return texts


def _count(pieces: Texts, unit: str, n: int, lowercase: bool, contractions: bool, hyphens: bool) -> Counts:
    if not isinstance(pieces, Corpus):
        return require_counts(pieces)
    joiners = {"contractions": contractions, "hyphens": hyphens}
    chosen: dict[str, Any] = {
        name: True for name, is_chosen in joiners.items() if is_chosen and unit == "word"
    }
    return count(pieces, unit=unit, n=n, lowercase=lowercase, **chosen)


def _split_list(typed: str, counts: Counts) -> list[str]:
    """Words may stand in a row. Runs of words or of characters hold spaces, and need a line each."""
    lines = [line for line in typed.splitlines() if line.strip() and not line.startswith("#")]
    if not lines or counts.kind not in SINGLE_WORDS:
        return lines
    has_spaces = any(" " in feature for feature in counts.take_first(100).features)
    return lines if has_spaces else [word for word in re.split(r"[\s,;]+", " ".join(lines)) if word]


def _select(
    counted: Counts,
    only: tuple[str, ...],
    pronouns: str,
    culling: float,
    skip: int,
    words: str,
    stop_words: str,
) -> Counts:
    if only:
        column, value = only
        counted = counted.subset(counted.meta[column].astype(str) == value)
    left_out = _split_list(stop_words, counted)
    if pronouns and counted.kind in SINGLE_WORDS:
        left_out += list_pronouns(pronouns)
    options: dict[str, Any] = {
        "words": _split_list(words, counted),
        "stop_words": left_out,
        "culling": culling,
        "skip": skip,
    }
    options = {name: value for name, value in options.items() if value}
    return select(counted, **options) if options else counted


def _list_distance_options(
    measure: str, scaling: str, adjust_for: str, transform: str, p: float
) -> dict[str, Any]:
    stages = {"scaling": scaling, "transform": transform}
    adjusted = {"adjust_for": adjust_for} if adjust_for else {}
    if measure == OWN_MEASURE:
        return stages | {"metric": "minkowski", "p": p} | adjusted
    named = resolve_measure(measure)
    changed = {stage: value for stage, value in stages.items() if value != getattr(named, stage)}
    return {"measure": measure} | changed | adjusted


def _draw(**inputs: Any) -> Any:
    return PICTURES[inputs["view"]](**{name: inputs[name] for name in INPUTS[inputs["view"]]})


def _adjust(flow: Flow, moved: str, values: dict[str, Any]) -> dict[str, Any]:
    """Keep the controls truthful: a measure sets its stages, and moving p makes it a Minkowski distance."""
    if moved == "page":
        return {}
    changes: dict[str, Any] = {"page": 1.0}
    if moved == "p":
        changes["measure"] = OWN_MEASURE
    elif moved == "measure" and values["measure"] != OWN_MEASURE:
        changes |= {stage: getattr(MEASURES[values["measure"]], stage) for stage in _STAGES}
    elif moved == "view" and values["view"] == "concordance" and "first" in INPUTS[flow.get(f"{NAME}/view")]:
        parts = flow.get_outcome(f"{NAME}/the answer")
        if isinstance(parts, tuple) and hasattr(find_main_part(parts), "features"):
            changes |= {"within": TWO_TEXTS, "word": str(find_main_part(parts).features[0])}
    return changes


def make_explorer_controls(given: Mapping[str, Any], n_mfw: int) -> tuple[dict[str, Control], list[str]]:
    """Start the controls at the given values. Returns them, and the names of those that the values decide."""
    named = resolve_measure(given.get("measure", "cosine"))
    starts = {stage: getattr(named, stage) for stage in _STAGES} | {"n_mfw": n_mfw, "measure": "cosine"}
    decided = list(given)
    for name, value in given.items():
        starts[name] = check_start(name, value, CONTROLS[check_choice("option", name, CONTROLS)])
    if "p" in given:
        starts["measure"] = OWN_MEASURE
    if "p" in given or "measure" in given:
        decided += ["measure", *_STAGES]
    controls = {
        name: replace(control, start=starts.get(name, control.start)) for name, control in CONTROLS.items()
    }
    return controls, decided


def define_explorer(flow: Flow, controls: Mapping[str, Control], positions: Positions) -> Section:
    """The flow must have the explorer's `texts`. Later views can take its `counts`, `distance` and `sizes`."""
    stages: dict[str, Callable[..., Any]] = {
        "pieces": _cut,
        "counted": _count,
        "counts": _select,
        "distance": _list_distance_options,
        "sizes": list_sizes,
    }
    for name, stage in stages.items():
        flow.define(f"{NAME}/{name}", stage, scopes=(NAME,))
    for name in (*stages, *controls):
        flow.share(NAME, name)
    inputs = list(dict.fromkeys(["view", *(name for names in INPUTS.values() for name in names)]))
    return Section(
        flow,
        NAME,
        _draw,
        controls,
        positions,
        title="The explorer",
        inputs=inputs,
        adjust=partial(_adjust, flow),
    )


class Explorer(View):
    """`code` is the Python that draws the present picture, from the user's `variable` if there is one."""

    def __init__(self, page: Page, section: Section, variable: str | None = None) -> None:
        self._variable = variable
        super().__init__(page, section, explain=self._explain_picture, is_result=True)

    @property
    def code(self) -> str:
        if self.figure is None:
            return ""
        texts = self.section.look_up("texts")
        given: tuple[Any, ...] = ()
        if self._variable is not None:
            key = f"[{self.values['corpus']!r}]" if "corpus" in self.values else ""
            given = ((texts.history, self._variable + key),)
        elif cannot_be_redone(next(step for step in reversed(get_history(texts)) if step.starts)):
            given = ((texts.history, "corpus" if isinstance(texts, Corpus) else "counts"),)
        return Script(given).render(self.history)

    def _explain_picture(self, drawn: Any) -> str:
        paragraph = render_prose(methods(drawn))
        return paragraph if self.page.mode is Mode.PAGE else paragraph + render_code(self.code)


def _find_variable(data: Any) -> str | None:
    """Find the name that the user knows the data by, for code that can be pasted."""
    shell = get_ipython()
    variables = shell.user_ns if shell else {}
    return next(
        (name for name, value in variables.items() if value is data and not name.startswith("_")), None
    )


def explore(data: Corpus | Counts | dict[str, Any], **start: Any) -> Explorer:
    """Open the explorer: every view of your texts, redrawn as you move its controls.

    Parameters
    ----------
    data : Corpus, Counts or dict
        A corpus adds the unit of counting and a concordance. A dict of several adds a control to switch
        between them.
    **start
        Where the controls start: view, measure, n_mfw, scaling, adjust_for, transform, p, method and by; for a corpus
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
    page = open_plain_page()
    controls = {}
    if isinstance(data, dict):
        chosen = check_choice("corpus", start.pop("corpus", None) or next(iter(data)), data)
        controls["corpus"] = Control(chosen, list(data), help="Which set of texts is shown.")
        page.flow.define(f"{NAME}/texts", lambda corpus: data[corpus], scopes=(NAME,))
    else:
        if not isinstance(data, Corpus):
            require_counts(data)
        page.flow.define(f"{NAME}/texts", lambda: data)
    controls |= make_explorer_controls(start, n_mfw=2000)[0]
    section = define_explorer(page.flow, controls, Positions())
    section.check_starts(name for name in ("view", "by", "adjust_for") if name in start)
    explorer = Explorer(page, section, _find_variable(data))
    show_and_keep(explorer, ["corpus"] if isinstance(data, dict) else [])
    return explorer
