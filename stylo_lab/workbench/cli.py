"""The `stylo-lab` command: copy the notebooks, open them, or run them headless."""

import argparse
import ast
import shutil
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..core.checks import choose
from ..core.files import bundled

CELL_TIMEOUT_SECONDS = 1800
UPLOAD_BYTES = 300 * 10**6


def new(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for notebook in sorted(bundled("notebooks").glob("*.ipynb")):
        target = folder / notebook.name
        try:
            with target.open("xb") as copy, notebook.open("rb") as original:
                shutil.copyfileobj(original, copy)
            print(f"wrote {target}")
        except FileExistsError:
            print(f"kept  {target} (it was already there)")
    print(f'Open them with: stylo-lab lab "{folder}"')


def lab(folder: Path, options: Sequence[str]) -> None:
    """JupyterLab on loopback with its token, and with room for an uploaded corpus."""
    from jupyterlab.labapp import LabApp

    # The server's own limit is 10 MB, past which an upload is dropped without a word.
    limit = {"websocket_max_message_size": UPLOAD_BYTES}
    LabApp.initialize_server(
        [str(folder), "--ip=127.0.0.1", "--allow-root", *options], tornado_settings=limit
    ).start()


def _notebook(name: str) -> Path:
    if Path(name).is_file():
        return Path(name)
    known = {path.stem: path for path in sorted(bundled("notebooks").glob("*.ipynb"))}
    return known[choose("notebook", name.removesuffix(".ipynb"), known)]


def _literal(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return {"true": True, "false": False}.get(text.lower(), text)


def _parameters(notebook: Path, given: Sequence[Sequence[str]], output: Path) -> dict[str, Any]:
    """papermill only warns of a parameter that the notebook lacks, and then runs with the default."""
    import papermill

    defaults = {
        name: _literal(found["default"]) for name, found in papermill.inspect_notebook(notebook).items()
    }
    parameters: dict[str, Any] = {"output_dir": str(output.absolute())} if "output_dir" in defaults else {}
    for name, text in given:
        default = defaults[choose(f"parameter of {notebook.stem}:", name, defaults)]
        value = parameters[name] = text if isinstance(default, str) else _literal(text)
        for kind, wanted in ((bool, "True or False"), (int | float, "a number")):
            if isinstance(default, kind) and not isinstance(value, kind):  # type: ignore[arg-type]
                raise ValueError(f"The parameter {name} takes {wanted}, not {text!r}.")
    return parameters


def run_one(notebook: Path, parameters: dict[str, Any], output: Path) -> None:
    import papermill

    output.mkdir(parents=True, exist_ok=True)
    started = time.monotonic()
    try:
        papermill.execute_notebook(
            notebook,
            output / notebook.name,
            parameters,
            kernel_name="python3",
            progress_bar=False,
            request_save_on_cell_execute=False,
            execution_timeout=CELL_TIMEOUT_SECONDS,
            extra_arguments=["--log-level=CRITICAL"],
        )
    except papermill.PapermillExecutionError as error:
        raise ValueError(f"{notebook.name} stopped with {error.ename}: {error.evalue}") from None
    print(f"{notebook.stem}: {time.monotonic() - started:.0f} s, results in {output}", flush=True)


def run(names: Sequence[str], given: Sequence[Sequence[str]], out: Path, jobs: int) -> None:
    from joblib import Parallel, delayed

    notebooks = [_notebook(name) for name in names] or sorted(bundled("notebooks").glob("*.ipynb"))
    work = [(path, _parameters(path, given, out / path.stem), out / path.stem) for path in notebooks]
    Parallel(n_jobs=min(jobs, len(work)))(delayed(run_one)(*job) for job in work)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="stylo-lab", description="A JupyterLab workbench for stylometry.")
    commands = parser.add_subparsers(dest="command", required=True)
    copier = commands.add_parser("new", help="put the notebooks in a folder, overwriting nothing")
    copier.add_argument("folder", type=Path)
    opener = commands.add_parser("lab", help="open JupyterLab in a folder")
    opener.add_argument("folder", type=Path, nargs="?", default=Path())
    opener.add_argument("options", nargs=argparse.REMAINDER, help="passed on to JupyterLab")
    runner = commands.add_parser("run", help="run notebooks headless and write their figures")
    runner.add_argument(
        "notebooks", nargs="*", help="paths, or names such as 03_normalization (default: all)"
    )
    runner.add_argument(
        "-p", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"), help="set a parameter"
    )
    runner.add_argument("--out", type=Path, default=Path("build", "runs"), help="default: %(default)s")
    runner.add_argument("--jobs", type=int, default=2, help="notebooks at a time (default: %(default)s)")
    options = parser.parse_args(arguments)
    try:
        if options.command == "new":
            new(options.folder)
        elif options.command == "lab":
            lab(options.folder, options.options)
        else:
            run(options.notebooks, options.p, options.out, options.jobs)
    except (ValueError, OSError) as error:
        sys.exit(f"stylo-lab: {error}")
