"""The `stylo-lab` command: open a study, run notebooks headless, and pack or rerun a study."""

import argparse
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from .running import bundled_notebooks, print_in_utf8, run
from .study_file import NAME, StudyFile

UPLOAD_BYTES = 300 * 10**6
USUAL_FOLDER = "my_study"


def new(folder: Path, *, quiet: bool = False) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for notebook in bundled_notebooks().values():
        target = folder / notebook.name
        try:
            with target.open("xb") as copy, notebook.open("rb") as original:
                shutil.copyfileobj(original, copy)
            print(f"wrote {target}")
        except FileExistsError:
            if not quiet:
                print(f"kept  {target} (it was already there)")
    if not (folder / NAME).exists():
        with StudyFile(folder).changing():
            pass
    if not quiet:
        print(f'Open them with: stylo-lab lab "{folder}"')


def lab(place: Path, options: Sequence[str]) -> None:
    """JupyterLab on loopback with its token, and with room for an uploaded corpus."""
    from jupyterlab.labapp import LabApp

    if not place.exists():
        raise ValueError(f"There is no folder {str(place)!r}. Make one with: stylo-lab new {place}")
    # The server's own limit is 10 MB, past which an upload is dropped without a word.
    limit = {"websocket_max_message_size": UPLOAD_BYTES}
    folder = place if place.is_dir() else place.parent
    first = [] if place.is_dir() else [f"--LabApp.default_url=/lab/tree/{place.name}"]
    arguments = [str(folder), "--ip=127.0.0.1", "--allow-root", *first, *options]
    LabApp.initialize_server(arguments, tornado_settings=limit).start()


def start(options: Sequence[str]) -> None:
    """The study in this folder, or else the one in USUAL_FOLDER below it."""
    folder = Path() if Path(NAME).is_file() else Path(USUAL_FOLDER)
    new(folder, quiet=True)
    print(f"Your study is in {folder.resolve()}", flush=True)
    lab(folder / next(iter(bundled_notebooks().values())).name, options)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="stylo-lab",
        description=f"A workbench for stylometry. Alone, it opens the study in this folder, or in ./{USUAL_FOLDER}.",
        epilog="Options such as --no-browser are passed on to JupyterLab.",
    )
    commands = parser.add_subparsers(dest="command")
    copier = commands.add_parser("new", help="put the notebooks in a folder, overwriting nothing")
    copier.add_argument("folder", type=Path)
    opener = commands.add_parser("lab", help="open JupyterLab in a folder", epilog=parser.epilog)
    opener.add_argument("folder", type=Path, nargs="?", default=Path())
    runner = commands.add_parser("run", help="run notebooks headless; each leaves a study")
    runner.add_argument(
        "notebooks", nargs="*", help="paths, or names such as 03_normalization (default: all)"
    )
    runner.add_argument(
        "-p", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"), help="set a parameter"
    )
    runner.add_argument("--out", type=Path, default=Path("build", "runs"), help="default: %(default)s")
    runner.add_argument("--jobs", type=int, default=2, help="notebooks at a time (default: %(default)s)")
    packer = commands.add_parser("pack", help="write a study, its figures and its report to one zip")
    packer.add_argument("study", type=Path)
    packer.add_argument("file", type=Path, help="the zip to write")
    packer.add_argument("--without-texts", action="store_true", help="for texts in copyright")
    checker = commands.add_parser(
        "rerun", help="make a packed study's results again, and compare the numbers"
    )
    checker.add_argument("file", type=Path, help="a zip from pack")
    checker.add_argument("--out", type=Path, required=True, help="a new folder")
    checker.add_argument("--texts", type=Path, help="your own copy of the texts")
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    print_in_utf8()
    parser, words = _parser(), list(sys.argv[1:] if arguments is None else arguments)
    # All from the first option on is JupyterLab's, unless it asks for help.
    first_option = next((place for place, word in enumerate(words) if word.startswith("-")), len(words))
    passes_on = words[:first_option][:1] in ([], ["lab"]) and not {"-h", "--help", "--help-all"} & set(words)
    options = parser.parse_args(
        words[:first_option]
        if passes_on
        else [word.removesuffix("-all") if word == "--help-all" else word for word in words]
    )
    try:
        if options.command is None:
            start(words[first_option:])
        elif options.command == "new":
            new(options.folder)
        elif options.command == "lab":
            lab(options.folder, words[first_option:])
        elif options.command == "run":
            run(options.notebooks, options.p, options.out, options.jobs)
        else:
            import matplotlib

            matplotlib.use("Agg")
            from .packing import pack, rerun

            if options.command == "pack":
                print(
                    *pack(options.study, options.file, with_texts=not options.without_texts),
                    f"wrote {options.file}",
                    sep="\n",
                )
            elif not rerun(options.file, options.out, texts=options.texts):
                sys.exit(1)
    except (ValueError, OSError, MemoryError) as error:
        sys.exit(f"stylo-lab: {error}")
