"""Which copy of a notebook may run, and how the code in a notebook knows who runs it."""

import contextlib
import io
import os
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...core.files import PathLike, find_bundled


@dataclass
class Run:
    """A notebook that stylo_lab runs on a study, as a page or for a report. The study's state then holds.

    `cell_ids` has the id of each cell by its source. `studies` gathers what a notebook opens for a report.
    """

    folder: Path
    notebook: str
    is_page: bool
    cell_ids: dict[str, str] = field(default_factory=dict)
    studies: list[Any] = field(default_factory=list)


_runs: list[Run] = []


def get_run() -> Run | None:
    """Return None in JupyterLab, under papermill and in a script."""
    return _runs[-1] if _runs else None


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


def enter_page(folder: PathLike, name: str, cell_ids: dict[str, str], is_copy: bool) -> None:
    """The server puts this call before the first cell of a page."""
    _runs.append(Run(Path(folder), name, is_page=True, cell_ids=cell_ids))
    if not is_copy:  # a module in someone else's study must not be imported
        sys.path[:] = [place or str(find_bundled("notebooks")) for place in sys.path]
    os.chdir(folder)


def run_for_report(notebook: Any, folder: Path, name: str, *, is_copy: bool) -> list[Any]:
    """Run a notebook's code in this process, without widgets. Returns the studies that it opened."""
    from IPython.core.inputtransformer2 import TransformerManager

    run = Run(folder, name, is_page=False)
    variables: dict[str, Any] = {"__name__": "__main__"}
    exec("from IPython import get_ipython; from IPython.display import display", variables)
    _runs.append(run)
    try:
        with contextlib.chdir(folder if is_copy else "."), contextlib.redirect_stdout(io.StringIO()):
            for cell in notebook.cells:
                if cell.cell_type == "code":
                    exec(TransformerManager().transform_cell(cell.source), variables)
    finally:
        _runs.remove(run)
    return run.studies
