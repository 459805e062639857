"""The panels that open and close a study's notebook: its texts, and its report."""

from collections.abc import Callable
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets
import pandas as pd

from ..core.divisions import KINDS
from ..core.files import write_atomically
from ..core.independence import get_works
from ..core.progress import progress_shown_by
from ..core.wording import pluralize
from ..features.normalizing import SPELLINGS
from . import notebook
from .examples import EXAMPLES
from .frames import Frame, as_prose, as_table, download_link
from .study_file import unused
from .study_report import write_study_report
from .study_texts import ROLES

if TYPE_CHECKING:
    from .study import Study

_AS_IT_IS = "(as it is)"
_OUR_FOLDERS = ("figures", "views", "exports")


def _row(*children: Any) -> Any:
    return widgets.Box(list(children), layout={"flex_flow": "row wrap"})


def _button(description: str, action: Callable[[], Any], status: Any) -> Any:
    button = widgets.Button(description=description, layout={"width": "auto"})
    button.on_click(lambda _: _attempt(action, status))
    return button


def _attempt(action: Callable[[], Any], status: Any) -> None:
    """Run what a click asks for, and say in `status` what came of it."""
    status.value, bars = (
        as_prose("Working…"),
        progress_shown_by.set(lambda markup: setattr(status, "value", markup)),
    )
    try:
        status.value = action() or ""
    except (Exception, KeyboardInterrupt) as error:
        status.value = f'<div style="color: #B00020">{as_prose(str(error) or "Interrupted.")}</div>'
    finally:
        progress_shown_by.reset(bars)


class Panel:
    """It follows the study as a view does."""

    def __init__(self, study: "Study") -> None:
        self.study, self.status, self.picture = study, widgets.HTML(), widgets.HTML()
        self.picture.add_class("stylo-wide")
        self._tried: dict[str, Any] = {}
        nearby = [
            path.name
            for path in sorted(Path().iterdir())
            if (path.is_dir() or path.suffix == ".zip")
            and not path.name.startswith((".", "_", *_OUR_FOLDERS))
        ]
        self.path = widgets.Combobox(
            options=nearby,
            description="folder",
            placeholder="the path of a folder, zip or table",
            layout={"width": "430px"},
        )
        self.upload = widgets.FileUpload(accept=".zip", description="Upload a zip", layout={"width": "160px"})
        self.upload.observe(lambda new: _attempt(self._receive, self.status) if new["new"] else None, "value")
        examples = [
            _button(label, partial(self._take, example=name), self.status) for name, label in EXAMPLES.items()
        ]
        self.options = {
            "spelling": widgets.Combobox(
                options=list(SPELLINGS), description="spelling", placeholder="as printed; or a file"
            ),
            "encoding": widgets.Combobox(
                options=["windows-1252", "windows-1250", "windows-1251", "macintosh"],
                description="encoding",
                placeholder="utf-8",
            ),
            "names": widgets.Text(description="names", placeholder="such as {author}_{work}_{part}"),
            "author_from": widgets.Combobox(
                options=["name", "folder", "folder_2"],
                description="author from",
                placeholder="whichever fits",
            ),
            "split": widgets.Combobox(options=list(KINDS), description="split by", placeholder="whole files"),
            "divisions": widgets.Text(description="headings", placeholder="such as ^LETTER"),
            "text_column": widgets.Text(description="text column", placeholder="text"),
            "zip_encoding": widgets.Combobox(options=["cp850", "cp852", "cp866"], description="zip encoding"),
            "keep": widgets.SelectMultiple(
                options=["speaker", "stage", "head", "note"], description="keep in TEI", rows=4
            ),
            "skip_unreadable": widgets.Checkbox(description="skip unreadable files"),
        }
        reading = widgets.VBox(
            [_row(*self.options.values()), _button("Read again", self._read_again, self.status)]
        )
        self.texts = widgets.SelectMultiple(description="texts", rows=6, layout={"width": "430px"})
        self.author = widgets.Combobox(description="author", placeholder=f"{_AS_IT_IS}; ? for unknown")
        self.work = widgets.Text(description="work", placeholder=_AS_IT_IS)
        self.role = widgets.Dropdown(options=[_AS_IT_IS, *ROLES], description="role")
        self.no_copy = widgets.Checkbox(description="it is no copy")
        correcting = _row(
            self.texts,
            widgets.VBox([self.author, self.work, self.role, self.no_copy]),
            _button("Correct", self._correct, self.status),
        )
        box = widgets.VBox(
            [
                _row(self.path, _button("Use this folder", self._use_path, self.status), self.upload),
                _row(widgets.Label("Or take an example:"), *examples),
                widgets.Accordion([reading], titles=["How the texts are read"]),
                self.status,
                self.picture,
                widgets.HTML("<b>To correct an author, a work or a role,</b> choose one or more texts:"),
                correcting,
            ]
        )
        self._renew_still = notebook.show_both(box, self._frame(first=True))
        study.flow.follow("panel", self, ["check", "roles"])  # type: ignore[arg-type]

    def _take(self, **where: Any) -> None:
        self._tried = where  # if it cannot be read, "Read again" tries it with other options
        self.study.choose(**where)
        self._tried = {}

    def _use_path(self) -> None:
        if not (typed := self.path.value.strip().strip("\"'")):
            raise ValueError("Type or paste the path of your texts first.")
        self._take(source=typed)

    def _receive(self) -> None:
        name, content = self.upload.value[-1]["name"], bytes(self.upload.value[-1]["content"])
        self.upload.value = ()  # or the browser would fetch it back at every reload
        path = self.study.file.inside(f"uploads/{PureWindowsPath(name).stem}.zip")
        if not (path.is_file() and path.read_bytes() == content):
            with write_atomically(path := unused(path)) as scratch:
                scratch.write_bytes(content)
        self._take(source=path)

    def _read_again(self) -> None:
        values: dict[str, Any] = {
            name: list(one.value) if isinstance(one.value, tuple) else one.value
            for name, one in self.options.items()
        }
        self.study.choose(
            **self._tried,
            **{name: value for name, value in values.items() if value != self._shown[name] or self._tried},
        )
        self._tried = {}

    def _correct(self) -> None:
        values: dict[str, Any] = {
            name: one.value
            for name, one in (("author", self.author), ("work", self.work))
            if one.value.strip()
        }
        values |= {} if self.role.value == _AS_IT_IS else {"role": self.role.value}
        if self.no_copy.value:
            values["copy_of"] = None
        if not (self.texts.value and values):
            raise ValueError("Choose one or more texts, and give them an author, a work or a role.")
        for name in self.texts.value if self.no_copy.value and "work" not in values else ():
            self.study.correct(name, work=name)
        self.study.correct(list(self.texts.value), **values)
        self.author.value, self.work.value, self.role.value, self.no_copy.value = "", "", _AS_IT_IS, False

    def _frame(self, *, first: bool = False) -> Frame:
        study, source = self.study, self.study["source"]
        stored = source.get("reading", {}) | {
            "spelling": "your own" if isinstance(source.get("spelling"), dict) else source.get("spelling")
        }
        for name, one in self.options.items():
            value = stored.get(name)
            one.value = (
                tuple(value or ())
                if name == "keep"
                else value
                if isinstance(value, type(one.value))
                else type(one.value)()
            )
        self._shown = {
            name: list(one.value) if name == "keep" else one.value for name, one in self.options.items()
        }
        try:
            meta, roles, check = study["everything"].meta, pd.Series(study["roles"]), study["file_check"]
        except ValueError as error:
            if first and not notebook.is_attended():
                raise
            self.picture.value = as_prose(str(error))
            return Frame(self.picture.value, {"text/plain": str(error)})
        table = meta[["author"]].assign(work=get_works(meta), flags="") if check is None else check
        table = table.assign(role=roles)[
            list(dict.fromkeys(["author", "role", "flags", "work", *table.columns]))
        ].sort_values("flags", key=lambda flags: flags == "", kind="stable")
        origin = EXAMPLES.get(source.get("example")) or PureWindowsPath(source["place"]["path"]).name
        authors = meta["author"][roles == "known"].nunique()
        summary = (
            f"{origin}: {pluralize(len(meta), 'text')}, {pluralize(authors, 'known author')}; "
            + ", ".join(f"{(roles == role).sum():,} {role}" for role in ROLES if (roles == role).any())
            + f"; {(table['flags'] != '').sum():,} flagged."
        )
        filled = [name for name in table if table[name].astype(str).ne("").any() and name != "decided by"]
        self.picture.value = as_prose(summary) + as_table(
            table[[*filled, *["decided by"] * (check is not None)]]
        )
        self.texts.options, self.author.options = (
            list(meta.index),
            sorted(map(str, meta["author"].dropna().unique())),
        )
        if check is not None:
            study.keep("check", "The corpus check", study["check"])
        return Frame(self.picture.value, {"text/html": self.picture.value, "text/plain": summary})

    def refresh(self) -> None:
        self._renew_still(self._frame())
        self.picture.remove_class("stylo-busy")


def finishing_panel(study: "Study", write_files: Callable[[], list[str]] | None) -> None:
    def links(names: list[str]) -> str:
        return ", ".join(
            download_link(path.name, path.read_bytes()) for path in map(study.file.inside, names)
        )

    def report() -> str:
        study.flow.catch_up()
        name = write_study_report(study.shelf, study.about["texts"])
        return f"The report is written to the study's folder. Download {links([name])}"

    status = widgets.HTML(report() if study.is_kept else "")
    buttons = [_button("Write the report again", report, status)]
    if write_files is not None:
        buttons.append(
            _button("Write the files", lambda: f"Written to exports. Download {links(write_files())}", status)
        )
        if study.record.folder is not None:
            write_files()
    still = '<p>The report is <a href="report.html">report.html</a>, beside this notebook.</p>'
    notebook.show_both(
        widgets.VBox([_row(*buttons), status]), Frame("", {"text/html": still, "text/plain": "report.html"})
    )
