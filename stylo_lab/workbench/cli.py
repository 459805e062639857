"""The `stylo-lab` command: open a study, run notebooks headless, and pack or rerun a study."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from .rendering.messages import describe_error
from .study.creating import make_study
from .study.file import NAME
from .study.running import print_in_utf8, run_notebooks

USUAL_FOLDER = "my_study"


def open_pages(options: Sequence[str]) -> None:
    """Serve the study in this folder, or else the one in USUAL_FOLDER below it."""
    from .server import serve_pages

    folder = Path() if Path(NAME).is_file() else Path(USUAL_FOLDER)
    if not (folder / NAME).is_file():
        make_study(folder, quiet=True)
    print(f"Your study is in {folder.resolve()}", flush=True)
    serve_pages(folder, options)


def _make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="stylo-lab",
        description=f"A workbench for stylometry. Alone, it opens the study in this folder, or in ./{USUAL_FOLDER}.",
        epilog="Options such as --no-browser and --port are passed on to the server.",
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
    packer = commands.add_parser("pack", help="compute a study's results, and write them to one zip")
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


def _parse(words: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Return our own arguments, and a server's: all from the first option on, unless it asks for help."""
    words = ["--help" if word == "--help-all" else word for word in words]
    first_option = next((place for place, word in enumerate(words) if word.startswith("-")), len(words))
    starts_server = first_option == 0 or words[0] == "lab"
    if not starts_server or {"-h", "--help"} & set(words):
        first_option = len(words)
    return _make_parser().parse_args(words[:first_option]), words[first_option:]


def _run_command(options: argparse.Namespace, server_options: list[str]) -> None:
    """Each command imports what it needs, so that none waits for another's libraries."""
    if options.command is None:
        open_pages(server_options)
    elif options.command == "new":
        make_study(options.folder)
    elif options.command == "lab":
        from .server import serve_lab

        serve_lab(options.folder, server_options)
    elif options.command == "run":
        run_notebooks(options.notebooks, options.p, options.out, options.jobs)
    else:
        import matplotlib

        matplotlib.use("Agg")
        from .study.packing import pack
        from .study.rerunning import rerun

        if options.command == "pack":
            pack(options.study, options.file, with_texts=not options.without_texts, tell=print)
            print(f"wrote {options.file}")
        elif not rerun(options.file, options.out, texts=options.texts):
            sys.exit(1)


def main(arguments: Sequence[str] | None = None) -> None:
    print_in_utf8()
    try:
        _run_command(*_parse(list(sys.argv[1:] if arguments is None else arguments)))
    except PermissionError as error:
        sys.exit(f"stylo-lab: {describe_error(error)}")
    except (ValueError, OSError, MemoryError) as error:
        sys.exit(f"stylo-lab: {error}")
