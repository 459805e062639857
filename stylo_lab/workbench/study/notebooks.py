"""Which copy of a notebook may run, and how the code in a notebook knows who runs it."""

import contextlib
import io
import os
import sys
from dataclasses import dataclass, field
from enum import Flag, auto
from pathlib import Path, PurePath
from typing import Any

from ...core.files import PathLike, find_bundled

UPLOAD_VARIABLE = "STYLO_LAB_UPLOAD_BYTES"  # how a server tells its kernels what it can receive


class Mode(Flag):
    """Where the code runs."""

    PAGE = auto()
    LAB = auto()
    REPORT = auto()  # a notebook's cells, run for the results of its study
    PAPERMILL = auto()
    SCRIPT = auto()
    LIVE = PAGE | LAB  # someone sees the widgets
    SERVED = PAGE | REPORT  # stylo_lab runs the notebook, so the study's state wins over its parameters


@dataclass
class Run:
    """A served notebook is told the `folder` of its study. `studies` gathers what it opens."""

    mode: Mode
    notebook: str = ""
    folder: Path | None = None
    studies: list[Any] = field(default_factory=list)


_served: list[Run] = []


def get_run() -> Run:
    if _served:
        return _served[-1]
    from IPython import get_ipython

    shell = get_ipython()
    if not hasattr(shell, "kernel"):
        return Run(Mode.SCRIPT)
    if shell.get_parent().get("content", {}).get("allow_stdin"):  # JupyterLab is ready to ask for input
        return Run(Mode.LAB, PurePath(os.environ.get("JPY_SESSION_NAME", "")).stem)
    return Run(Mode.PAPERMILL)


def list_installed() -> dict[str, Path]:
    return {path.stem: path for path in sorted(find_bundled("notebooks").glob("*.ipynb"))}


def get_title(notebook: Any) -> str:
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and cell.source.startswith("# "):
            return cell.source.splitlines()[0].removeprefix("# ")
    return ""


def _is_users_own(notebook: Any) -> bool:
    """JupyterLab signs a notebook with a key of the user's whenever they save it."""
    from nbformat.sign import NotebookNotary

    return NotebookNotary().check_signature(notebook)


def find_notebook(folder: Path, name: str) -> tuple[Any, bool]:
    """Return the notebook to run under this name, or None, and whether it is the study's copy.

    That copy runs only if this user has saved it, and it is not from an earlier release than the installed one.
    """
    import nbformat

    installed = None
    if name in list_installed():
        installed = nbformat.read(list_installed()[name], 4)
    for path in folder.glob("*.ipynb"):
        if path.stem == name:
            with contextlib.suppress(ValueError, nbformat.ValidationError):
                copy = nbformat.read(path, 4)
                is_outdated = (
                    installed is not None
                    and copy.metadata.get("stylo_lab") != installed.metadata["stylo_lab"]
                )
                if not is_outdated and _is_users_own(copy):
                    return copy, True
    return installed, False


def enter_page(folder: PathLike, name: str, is_copy: bool) -> None:
    """The server puts this call before the first cell of a page."""
    _served.append(Run(Mode.PAGE, name, Path(folder)))
    if not is_copy:  # a module in someone else's study must not be imported
        sys.path[:] = [place or str(find_bundled("notebooks")) for place in sys.path]
    os.chdir(folder)


def run_for_report(notebook: Any, folder: Path, name: str, *, is_copy: bool) -> list[Any]:
    """Run a notebook's code in this process, without widgets. Returns the studies that it opened."""
    from IPython.core.inputtransformer2 import TransformerManager

    run = Run(Mode.REPORT, name, folder)
    variables: dict[str, Any] = {"__name__": "__main__"}
    exec("from IPython import get_ipython; from IPython.display import display", variables)
    _served.append(run)
    try:
        with contextlib.chdir(folder if is_copy else "."), contextlib.redirect_stdout(io.StringIO()):
            for cell in notebook.cells:
                if cell.cell_type == "code":
                    exec(TransformerManager().transform_cell(cell.source), variables)
    finally:
        _served.pop()
    return run.studies
