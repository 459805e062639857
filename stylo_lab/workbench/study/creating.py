"""A new study: a folder with the notebooks and an empty study.json."""

import shutil
from pathlib import Path

from ...core.files import find_bundled
from .file import NAME, StudyFile


def make_study(folder: Path, *, quiet: bool = False) -> None:
    """Copy the notebooks, and the modules that they import, overwriting nothing."""
    folder.mkdir(parents=True, exist_ok=True)
    installed = find_bundled("notebooks")
    for original in sorted([*installed.glob("*.ipynb"), *installed.glob("*.py")]):
        target = folder / original.name
        try:
            with target.open("xb") as copy, original.open("rb") as content:
                shutil.copyfileobj(content, copy)
            report = f"wrote {target}"
        except FileExistsError:
            report = f"kept  {target} (it was already there)"
        if not quiet:
            print(report)
    if not (folder / NAME).exists():
        with StudyFile(folder).changing():
            pass
    if not quiet:
        print(f'Open them with: stylo-lab lab "{folder}"')
