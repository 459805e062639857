"""Run notebooks without a reader. Each leaves a study in a folder of its own."""

import ast
import io
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..core.checks import check_choice
from ..core.files import find_bundled

CELL_TIMEOUT_SECONDS = 1800
_WHEN_SET = {
    "n_mfw": 0,
    "p": 0,
    "prior": 0,
    "as_typed": False,
}  # what a parameter takes that is None by default
_PATHS = ("source", "metadata", "spelling", "output_dir")


def bundled_notebooks() -> dict[str, Path]:
    return {path.stem: path for path in sorted(find_bundled("notebooks").glob("*.ipynb"))}


def print_in_utf8() -> None:
    """Windows gives a pipe or a file its old code page, which lacks the letters of many a name."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _literal(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return {"true": True, "false": False}.get(text.lower(), text)


def _declared(notebook: Path) -> dict[str, Any]:
    """Each parameter's default."""
    import papermill

    return {name: _literal(one["default"]) for name, one in papermill.inspect_notebook(notebook).items()}


def _parameters(notebook: Path, given: Sequence[Sequence[str]]) -> dict[str, Any]:
    """papermill only warns of a parameter that the notebook lacks, and then runs with the default."""
    declared, parameters = _declared(notebook), {}
    for name, text in given:
        default = declared[check_choice(f"parameter of {notebook.stem}:", name, declared)]
        default = _WHEN_SET.get(name) if default is None else default
        value = parameters[name] = text if isinstance(default, str) else _literal(text)
        for kind, wanted in ((bool, "True or False"), (int | float, "a number")):
            if isinstance(default, kind) and not isinstance(value, kind):  # type: ignore[arg-type]
                raise ValueError(f"The parameter {name} takes {wanted}, not {text!r}.")
    return parameters


def run_one(notebook: Path, parameters: Mapping[str, Any], output: Path, *, own_texts: bool = True) -> None:
    """`own_texts=False` is for parameters from someone else's study: only plain values, and no paths."""
    import papermill

    from .shelf import Shelf
    from .study_file import StudyFile

    print_in_utf8()  # this may be a worker, with streams of its own
    declared, shelf = _declared(notebook), Shelf(StudyFile(output))
    plain = {
        name: value
        for name, value in parameters.items()
        if name in declared
        and name not in _PATHS
        and isinstance(value, str | int | float)
        and not set(str(value)) & set("/\\\n")
    }
    if earlier := shelf.set_aside(also=(notebook.name,)):
        print(f"{notebook.stem}: the earlier results are now in {earlier.name}", flush=True)
    output.mkdir(parents=True, exist_ok=True)
    started = time.monotonic()
    try:
        papermill.execute_notebook(
            notebook,
            output / notebook.name,
            ({"output_dir": str(output.absolute())} if "output_dir" in declared else {})
            | dict(parameters if own_texts else plain),
            kernel_name="python3",
            progress_bar=False,
            request_save_on_cell_execute=False,
            execution_timeout=CELL_TIMEOUT_SECONDS,
            extra_arguments=["--log-level=CRITICAL"],
        )
    except papermill.PapermillExecutionError as error:
        raise ValueError(f"{notebook.name} stopped with {error.ename}: {error.evalue}") from None
    with shelf.file.changing() as state:
        state["run"] = {"notebook": notebook.stem, "parameters": plain}
    print(f"{notebook.stem}: {time.monotonic() - started:.0f} s, results in {output}", flush=True)


def run(names: Sequence[str], given: Sequence[Sequence[str]], out: Path, jobs: int) -> None:
    from joblib import Parallel, delayed

    known = bundled_notebooks()
    notebooks = [
        Path(name)
        if Path(name).is_file()
        else known[check_choice("notebook", name.removesuffix(".ipynb"), known)]
        for name in names
    ]
    work = [(path, _parameters(path, given), out / path.stem) for path in notebooks or known.values()]
    Parallel(n_jobs=min(jobs, len(work)))(delayed(run_one)(*job) for job in work)
