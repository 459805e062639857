"""Run notebooks without a reader. Each leaves a study in a folder of its own."""

import ast
import io
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...core.checks import check_choice
from .file import StudyFile
from .notebooks import list_installed

CELL_TIMEOUT_SECONDS = 1800
_WHEN_SET = {"n_mfw": 0, "p": 0, "prior": 0, "as_typed": False}  # the kind of a parameter that starts as None
_PATHS = ("source", "metadata", "spelling", "output_dir")


def print_in_utf8() -> None:
    """Windows gives a pipe or a file its old code page, which lacks the letters of many a name."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _parse_literal(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return {"true": True, "false": False}.get(text.lower(), text)


def _read_defaults(notebook: Path) -> dict[str, Any]:
    import papermill

    return {
        name: _parse_literal(found["default"]) for name, found in papermill.inspect_notebook(notebook).items()
    }


def _parse_parameters(notebook: Path, given: Sequence[Sequence[str]]) -> dict[str, Any]:
    """papermill only warns of a parameter that the notebook lacks, and then runs with the default."""
    defaults = _read_defaults(notebook)
    parameters = {}
    for name, text in given:
        default = defaults[check_choice(f"parameter of {notebook.stem}:", name, defaults)]
        if default is None:
            default = _WHEN_SET.get(name)
        value = text if isinstance(default, str) else _parse_literal(text)
        if isinstance(default, bool) and not isinstance(value, bool):
            raise ValueError(f"The parameter {name} takes True or False, not {text!r}.")
        if isinstance(default, int | float) and not isinstance(value, int | float):
            raise ValueError(f"The parameter {name} takes a number, not {text!r}.")
        parameters[name] = value
    return parameters


def _is_plain(name: str, value: Any) -> bool:
    return name not in _PATHS and isinstance(value, str | int | float) and not set(str(value)) & set("/\\\n")


def run_notebook(
    notebook: Path, parameters: Mapping[str, Any], output: Path, *, is_trusted: bool = True
) -> None:
    """`is_trusted=False` is for parameters from someone else's study: only plain values pass, and no paths."""
    import papermill

    from .fits import SWITCH
    from .saving import Saver

    print_in_utf8()  # this may be a worker, with streams of its own
    defaults = _read_defaults(notebook)
    plain = {name: value for name, value in parameters.items() if name in defaults and _is_plain(name, value)}
    passed = dict(parameters if is_trusted else plain)
    if "output_dir" in defaults:
        passed.setdefault("output_dir", str(output.absolute()))
    file = StudyFile(output)
    earlier = Saver(file).set_aside(also=(notebook.name,))
    if earlier:
        print(f"{notebook.stem}: the earlier results are now in {earlier.name}", flush=True)
    # The notebook itself is among those results if it lay in the output folder.
    original = notebook if earlier is None or notebook.exists() else earlier / notebook.name
    output.mkdir(parents=True, exist_ok=True)
    # As in JupyterLab, a notebook imports from its own folder. A headless run computes everything anew.
    folder = str(notebook.absolute().parent)
    set_up = f"import os, sys; sys.path[sys.path.index('')] = {folder!r}; os.environ[{SWITCH!r}] = 'off'"
    started = time.monotonic()
    try:
        papermill.execute_notebook(
            original,
            output / notebook.name,
            passed,
            kernel_name="python3",
            progress_bar=False,
            request_save_on_cell_execute=False,
            execution_timeout=CELL_TIMEOUT_SECONDS,
            extra_arguments=["--log-level=CRITICAL", f"--IPKernelApp.code_to_run={set_up}"],
        )
    except papermill.PapermillExecutionError as error:
        raise ValueError(f"{notebook.name} stopped with {error.ename}: {error.evalue}") from None
    with file.changing() as state:
        state["run"] = {"notebook": notebook.stem, "parameters": plain}
    print(f"{notebook.stem}: {time.monotonic() - started:.0f} s, results in {output}", flush=True)


def run_notebooks(names: Sequence[str], given: Sequence[Sequence[str]], out: Path, n_jobs: int) -> None:
    """Run these notebooks, by path or by name, or else all that are installed."""
    from joblib import Parallel, delayed

    installed = list_installed()
    jobs = []
    for name in names or installed:
        path = Path(name)
        if not (names and path.is_file()):
            path = installed[check_choice("notebook", name.removesuffix(".ipynb"), installed)]
        jobs.append(delayed(run_notebook)(path, _parse_parameters(path, given), out / path.stem))
    Parallel(n_jobs=min(n_jobs, len(jobs)))(jobs)
