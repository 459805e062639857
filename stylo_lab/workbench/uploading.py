"""An upload button that checks a zip of texts and opens it in the explorer."""

import itertools
import warnings
from pathlib import Path, PureWindowsPath
from typing import Any

import ipywidgets
from IPython.display import display

from ..core.files import atomic
from ..reading.check import UNSPACED, check_corpus
from ..reading.sources import read_corpus
from .explorer import Explorer, start_values
from .live import as_table, as_text


def _keep(name: str, content: bytes) -> Path:
    """Store the upload, so that the notebook can be run on it again. Nothing is overwritten."""
    stem = PureWindowsPath(name).stem
    paths = (Path("uploads", f"{stem}{f'-{n}' * (n > 1)}.zip") for n in itertools.count(1))
    path = next(path for path in paths if not path.exists() or path.read_bytes() == content)
    with atomic(path) as scratch:
        scratch.write_bytes(content)
    return path


def upload(**options: Any) -> None:
    """Show a button that takes a zip of texts, checks them, and opens them in the explorer.

    The zip is kept in a folder `uploads` beside the notebook.

    Parameters
    ----------
    **options
        Options of `sl.read_corpus`, such as `encoding`.

    Examples
    --------
    >>> sl.upload(encoding="utf-8")  # doctest: +ELLIPSIS
    VBox(...FileUpload(...
    """
    button = ipywidgets.FileUpload(accept=".zip", description="Upload a zip", layout={"width": "200px"})
    status = ipywidgets.HTML()
    display(ipywidgets.VBox([button, status]))
    # Output made in a callback has no cell to go to, so the explorer's two places are reserved now.
    blank = {"text/plain": ""}
    places = [display(blank, raw=True, display_id=True) for _ in range(2)]

    def receive(change: Any) -> None:
        file = change["new"][-1]
        status.value = as_text(f"Reading {file['name']} ...")
        for place in filter(None, places):
            place.update(blank, raw=True)
        report = ""
        try:
            path = _keep(file["name"], bytes(file["content"])).as_posix()
            report = as_text(f"To run the rest of this notebook on it, set source = {path!r} at the top.")
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # the check lists the same remarks
                corpus = read_corpus(path, **options)
            check = check_corpus(corpus)
            flagged = check.query("flags != ''")
            summary = f"Read {len(corpus):,} texts by {corpus.meta['author'].nunique():,} authors; {len(flagged):,} flagged."
            report = as_text(summary) + (as_table(flagged) if len(flagged) else "") + report
            Explorer(
                corpus,
                start_values(unit="char" if check["script"].isin(UNSPACED).any() else "word"),
                places=places,
            )
            status.value = report
        except Exception as error:
            status.value = as_text(str(error)) + report

    button.observe(receive, "value")
