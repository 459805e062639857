"""A study: one corpus and one set of settings, which all of a notebook follows, kept in a folder."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..core.characters import clean
from ..core.checks import check_choice
from ..core.corpus import FILE, Corpus
from ..core.counts import Counts
from ..core.files import PathLike
from ..features.normalizing import SPELLINGS
from ..reading.check import UNSPACED, check_corpus
from ..reading.mappings import read_mapping
from . import notebook, study_texts
from .controls import control
from .examples import EXAMPLES
from .explorer import Explorer
from .flow import Flow
from .frames import Frame
from .live import Live, arguments_for
from .record import Record
from .shelf import Shelf
from .study_file import StudyFile
from .study_texts import READING, ROLES, Source
from .views import measure_options, tenths

_WHAT_IS_READ = ("example", "place", "metadata", "reading")
_MISSING_ROLE = {
    "known": "No text is known. In the panel at the top, give some texts an author and the role “known”.",
    "questioned": "No text is questioned. In the panel at the top, give one the role “questioned”.",
}


class _View(Live):
    def __init__(
        self,
        flow: Flow,
        draw: Callable[..., Any],
        listed: dict[str, Any],
        controls: dict[str, Any],
        **keeping: Any,
    ) -> None:
        def look_up(name: str) -> Any:
            return controls[name].value if name in controls else flow.get(name)

        def with_inputs(**_: Any) -> Any:
            for name, rule in listed.items():
                self.offer(controls[name], rule(**arguments_for(rule, look_up)), name)
            return draw(**arguments_for(draw, look_up))

        super().__init__(with_inputs, controls, **keeping)


class Study:
    """`sl.open_study` makes one. `study["known"]` and the like give its present texts."""

    def __init__(self, folder: PathLike | None, example: str, parameters: dict[str, Any]) -> None:
        self.parameters = parameters
        self.record = Record(folder)
        self.shelf = self.record.shelf or Shelf(StudyFile("."))
        self.file, self.flow = self.shelf.file, Flow()
        # A run with no reader and no folder leaves nothing behind.
        self.is_kept = folder is not None or not notebook.in_kernel() or notebook.is_attended()
        self._example = {"example": check_choice("example", example, EXAMPLES)}
        self.views: dict[str, Live] = {}
        self._unkept: Source | None = None
        self._readings = 0
        self._registered: Any = None
        self.about = {"texts": ""}
        for name, function in {
            "source": self._source,
            "turn": lambda: self._readings,
            "origin": lambda source, turn: (
                {key: source[key] for key in _WHAT_IS_READ if key in source} | {"turn": turn}
            ),
            "as_read": lambda origin: study_texts.as_read(self.file, origin),
            "checksums": lambda as_read: study_texts.checksums(as_read),
            "changes": lambda source: {key: source.get(key) or {} for key in ("corrections", "spelling")},
            "everything": lambda as_read, changes: study_texts.corrected(as_read, changes),
            "roles": lambda everything, source: study_texts.roles(everything.meta, source).to_dict(),
            "corpus": lambda everything, roles: self._having(everything, roles, *ROLES[:3]),
            "known": lambda everything, roles: self._having(everything, roles, "known"),
            "questioned": lambda everything, roles: self._having(everything, roles, "questioned"),
            "background": lambda everything, roles: self._having(everything, roles, "background"),
            "file_check": lambda everything: (
                check_corpus(everything) if isinstance(everything, Corpus) else None
            ),
            # The folder's other files are no part of the study, and their names stay out of a pack.
            "check": lambda file_check, roles: (
                file_check
                if file_check is None or len(file_check) == len(roles)
                else file_check.loc[list(roles)]
            ),
            "example": lambda source: source.get("example"),
        }.items():
            self.flow.define(name, function)  # type: ignore[arg-type]

    def __getitem__(self, name: str) -> Any:
        return self.flow.get(name)

    def _source(self) -> Source:
        """Without its list of texts, which only records what was found."""
        state = self.file.read()
        source = self._unkept or state["sources"].get(state.get("current")) or self._example
        return {key: value for key, value in source.items() if key not in ("texts", "needs")}

    @staticmethod
    def _having(everything: Corpus | Counts, roles: dict[str, str], *wanted: str) -> Corpus | Counts | None:
        names = [name for name, role in roles.items() if role in wanted]
        if not names and wanted != ("background",):
            raise ValueError(_MISSING_ROLE[wanted[0]])
        return everything if len(names) == len(roles) else everything.subset(names) if names else None

    def register(self, *, current: bool = False, source: Source | None = None) -> str:
        """Note the texts as they are now, and give their entry's name. Saved results keep the entry they had."""
        source = source or self["source"]
        self._unkept, before = source, self._unkept
        try:
            read, roles, checksums = self["as_read"], self["roles"], self["checksums"]
        finally:
            self._unkept = before
        texts = {name: found | {"role": roles[name]} for name, found in checksums.items()}
        needs = [note.text for note in getattr(read, "notes", ()) if note.kind == FILE and not note.about]
        entry = source | {"texts": texts} | ({"needs": needs} if needs else {})
        if not self.is_kept:
            self._unkept = source if current else before
            return ""
        with self.file.changing() as state:
            key = self._key_for(entry, state)
            state["sources"][key] = entry
            if current:
                state["current"] = key
        if "place" in source:
            self.shelf.source_of |= dict.fromkeys(study_texts.places(self.file, source).values(), key)
        self.about = {"texts": study_texts.fingerprint(entry)}
        return key

    @staticmethod
    def _key_for(entry: Source, state: dict[str, Any]) -> str:
        def words(source: Source) -> Any:
            return (
                source.get("example"),
                source.get("place"),
                {name: one.get("sha256") for name, one in source.get("texts", {}).items()},
            )

        sources = state["sources"]
        stem = entry.get("example") or "texts"
        same = (key for key, other in sources.items() if words(other) == words(entry))
        fresh = (
            key for number in range(1, 10**6) if (key := stem + f"-{number}" * (number > 1)) not in sources
        )
        return next(same, None) or next(fresh)

    def _change(self, source: Source) -> None:
        """Texts that cannot be read are refused, and the study stays as it was."""
        self.register(current=True, source=source)
        self.flow.changed("source", at_once=True)

    def choose(self, source: PathLike | None = None, *, example: str | None = None, **options: Any) -> None:
        """Take other texts, or read the present ones otherwise. Corrections to the same texts are kept."""
        entry = dict(self["source"])
        if source is not None or example is not None:
            chosen: Source = (
                {"example": check_choice("example", example, EXAMPLES)}
                if example
                else {"place": self.file.pointer_to(source or ".")}
            )
            ((kind, value),) = chosen.items()
            earlier = [
                one for one in (*self.file.read()["sources"].values(), entry) if one.get(kind) == value
            ]
            entry = {
                key: one
                for key, one in (earlier[-1] if earlier else chosen).items()
                if key not in ("texts", "needs")
            }
        for name, value in options.items():
            check_choice("option", name, (*READING, "metadata", "spelling", "questioned_labels"))
            if name == "metadata" and value:
                value = self.file.pointer_to(value)
            elif name == "spelling" and isinstance(value, str) and value not in ("", *SPELLINGS):
                value = read_mapping(value)
            entry["reading"] = dict(entry.get("reading", {}))
            holder = entry["reading"] if name in READING else entry
            holder.pop(name, None)
            holder |= {name: value} if value else {}
        self._readings += 1  # the files may have changed
        self._change({key: value for key, value in entry.items() if value})

    def correct(self, texts: str | list[str], **values: Any) -> None:
        """Give texts another `author`, `work` or `role`, or `copy_of=None` to say that they are no copies."""
        values = {
            check_choice("correction", name, ("author", "work", "role", "copy_of")): clean(value).strip()
            or None
            if value
            else None
            for name, value in values.items()
        }
        if "role" in values:
            check_choice("role", values["role"], ROLES)
        source = self["source"]
        corrections = dict(source.get("corrections", {}))
        for name in [texts] if isinstance(texts, str) else texts:
            corrections[check_choice("text", name, self["roles"])] = corrections.get(name, {}) | values
        self._change(source | {"corrections": corrections})

    def step(self, function: Callable[..., Any]) -> None:
        """Decorate a function to make its result an input of later views, under its name."""
        self.flow.define(function.__name__, function)

    def _keeping(self, name: str, fixed: tuple[str, ...]) -> dict[str, Any]:
        picture = None if self.record.folder else f"views/{name}.svg"
        return {
            "shelf": self.shelf,
            "key": name if self.is_kept else None,
            "fixed": fixed,
            "kept_as": picture,
        }

    def _lend(self, controls: dict[str, Any]) -> None:
        for name, widget in controls.items():
            self.flow.define(name, _value_of(widget))

    def _adopt(self, name: str, title: str, view: Live, inputs: list[str]) -> None:
        """Let a view follow the study, and keep what it shows."""
        view.on_move.append(lambda moved: self.flow.changed(moved, by=view))
        self.flow.follow(name, view, inputs)
        self.views[name] = view
        view.on_frame.append(lambda: self.keep(name, title, view.drawn, view.frame))
        self.keep(name, title, view.drawn, view.frame)

    def keep(self, name: str, title: str, shown: Any, frame: Frame | None = None) -> None:
        """What is on show goes into the report."""
        if self.record.folder is not None:
            self.record.result(name, shown, {"title": title} | self._about())
        elif self.is_kept:
            self.shelf.keep_view(f"views/{name}", shown, {"title": title} | self._about(), frame)

    def _about(self) -> dict[str, str]:
        try:
            if self._registered is not self["roles"]:
                self.register()
                self._registered = self["roles"]
        except ValueError:  # the view says what is wrong with the texts
            return {"texts": ""}
        return self.about

    def view(self, title: str, **settings: Any) -> Callable[[Callable[..., Any]], None]:
        """Decorate a function to show its plot, table or remark, and to redraw that when an input changes.

        Its parameters name its inputs: the study's texts, earlier steps and controls, or its own `settings`. A
        setting is as in `sl.live`, or a function of inputs that gives a list to choose from. A parameter that
        was given to `sl.open_study` under a setting's name wins over its start value and over where it stood.
        """

        def show(draw: Callable[..., Any]) -> None:
            listed = {name: rule for name, rule in settings.items() if callable(rule)}
            starts: dict[str, Any] = settings | dict.fromkeys(listed, (None, []))
            for name in (fixed := tuple(name for name in settings if name in self.parameters)):
                starts[name] = (
                    (self.parameters[name], starts[name][1])
                    if isinstance(starts[name], tuple)
                    else self.parameters[name]
                )
            controls = {name: control(name, start) for name, start in starts.items()}
            for name in listed:  # names of texts are long
                controls[name].layout.width = "460px"
            self._lend(controls)  # its own steps may need them
            view = _View(
                self.flow,
                draw,
                listed,
                controls,
                **self._keeping(draw.__name__, fixed),
            )
            inputs = [
                name
                for function in (draw, *listed.values())
                for name in inspect.signature(function).parameters
            ]
            self._adopt(draw.__name__, title, view, inputs)

        return show

    def explore(self) -> None:
        """The explorer on the study's texts. Later views can take its `counts`, `distance` options and `sizes`."""
        given = self.parameters
        usual: dict[str, Any] = {"n_mfw": 1000}
        if self._is_unspaced():
            usual["unit"] = "char"
        fixed = (*given, *("scaling", "transform", "p") * ("measure" in given))
        explorer = self.explorer = Explorer(
            lambda: self["corpus"],
            usual | given,
            **self._keeping("dendrogram", fixed),
        )
        self._lend(explorer.controls)
        self._adopt("dendrogram", "The explorer", explorer, ["corpus"])
        self.flow.define("counts", lambda corpus, unit, n, lowercase, only, culling: explorer.counts())
        self.flow.define("distance", lambda measure, scaling, transform, p: measure_options(explorer.values))
        self.flow.define("sizes", lambda n_mfw: tenths(n_mfw))

    def _is_unspaced(self) -> bool:
        try:
            return self["check"] is not None and bool(self["check"]["script"].isin(UNSPACED).any())
        except ValueError:
            return False

    def panel(self) -> None:
        """Show where the texts are chosen, checked and corrected."""
        from .panel import Panel

        self.texts_panel = Panel(self)

    def finish(self, **files: tuple[str, Callable[..., Any]]) -> None:
        """Show the button that writes the report, and `files`: under each name a kind, and a function of inputs."""
        from .panel import finishing_panel

        def write() -> list[str]:
            self.flow.catch_up()
            folder = "" if self.record.folder else self.shelf.next_name("exports/export") + "/"
            about, written = self._about(), []
            for name, (kind, make) in files.items():
                made = make(**arguments_for(make, self.flow.get))
                written += self.shelf.keep(folder + name, made, kind, about)
                if kind == "table":
                    self.record.keep_numbers(name, made)
            return written

        finishing_panel(self, write if files else None)


def _value_of(widget: Any) -> Callable[[], Any]:
    return lambda: widget.value


def open_study(
    folder: PathLike | None = None, *, example: str = "practice", source: PathLike = "", **parameters: Any
) -> Study:
    """Open the study in this folder: its texts, their roles, and where every control stands.

    docs/study.md describes a study, and how a notebook is built on one.

    Parameters
    ----------
    folder : str or Path, optional
        Start a new study there instead, and write every figure and table to it in full. An earlier run's
        files are moved aside.
    example : str
        The texts to show until others are chosen.
    source : str or Path
        A folder, zip or table of texts, or an example's name. It wins over what the study holds.
    **parameters
        `metadata`, `spelling`, `questioned_labels` and options of `sl.read_corpus`; and start values of
        controls, such as `n_mfw`. Each wins over what the study holds, unless it is None or empty.

    Returns
    -------
    Study
        `study.panel()` lets you choose and correct the texts, and `study["known"]`, `["questioned"]`,
        `["background"]` and `["corpus"]` give them.

    Examples
    --------
    >>> study = sl.open_study()
    >>> study.correct("eliot_adam", role="questioned")
    >>> sl.open_study()["questioned"]
    <Corpus: 1 text, 1 author>
    """
    given = {name: value for name, value in parameters.items() if value not in (None, "")}
    if isinstance(given.get("questioned_labels"), str):
        given["questioned_labels"] = [label.strip() for label in given["questioned_labels"].split(",")]
    options = {
        name: given.pop(name)
        for name in (*READING, "metadata", "spelling", "questioned_labels")
        if name in given
    }
    study = Study(folder or None, example, given)
    if source in EXAMPLES and not Path(source).exists():
        study.choose(example=str(source), **options)
    elif source or options:
        study.choose(source or None, **options)
    return study
