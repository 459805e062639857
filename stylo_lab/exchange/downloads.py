"""Running text, on request: from a folder of zips, or from pinned addresses with checksums."""

import json
import os
import re
from pathlib import Path
from urllib.parse import quote

import pandas as pd

from ..core.checks import check_choice
from ..core.corpus import Corpus
from ..core.files import PathLike, find_bundled
from ..core.progress import show_progress
from ..core.recording import describe, recorded_start
from ..reading.sources import read_corpus

_DISPUTED = {*range(49, 59), 62, 63}


@recorded_start()
def fetch_corpus(name: str, *, cache: PathLike | None = None) -> Corpus:
    """Get the running text of a published corpus.

    It is read from `name.zip` in the folder that the environment variable STYLO_LAB_CORPORA names. Failing
    that, it is downloaded once and checked against its checksums.

    Parameters
    ----------
    name : str
        "refcor-en", "refcor-fr", "refcor-de", "plays-en" and "federalist" can be downloaded.
    cache : str or Path, optional
        Where downloads are kept. By default, in your system's cache folder.

    Returns
    -------
    Corpus
        The texts, with their authors. docs/data.md credits the sources.

    Examples
    --------
    >>> len(sl.fetch_corpus("federalist"))
    85
    """
    describe(f"We read the corpus {name}.")
    folder = os.environ.get("STYLO_LAB_CORPORA")
    if folder and Path(folder, f"{name}.zip").is_file():
        return read_corpus(Path(folder, f"{name}.zip"))
    manifests = json.loads((find_bundled("data") / "downloads.json").read_text(encoding="utf-8"))
    files = download(manifests[check_choice("corpus to download", name, manifests)], name, cache)
    return federalist_papers(files[0]) if name == "federalist" else read_corpus(files)


def download(manifest: dict, name: str, cache: PathLike | None) -> list[Path]:
    import pooch

    store = pooch.create(
        Path(cache or pooch.os_cache("stylo_lab"), name),
        base_url="",
        registry={file: f"sha256:{digest}" for file, digest in manifest["sha256"].items()},
        urls={file: manifest["url"] + quote(file) for file in manifest["sha256"]},
    )
    try:
        return [Path(store.fetch(file)) for file in show_progress(store.registry, f"Fetching {name}")]
    except OSError as error:
        raise ConnectionError(
            f"Could not download {name} from {manifest['url']} ({type(error).__name__}). Check the connection, "
            f"or set STYLO_LAB_CORPORA to a folder that holds {name}.zip."
        ) from None


def federalist_papers(file: PathLike) -> Corpus:
    """Cut Project Gutenberg's #1404 into the 85 papers, without headings, signatures and notes."""
    (book,) = read_corpus(file, encoding="windows-1252").texts.values()
    texts, rows = {}, []
    for number, paper in enumerate(re.split(r"(?m)^FEDERALIST No\. \d+\s*$", book)[1:], 1):
        heading, body = re.split(r"(?mi)^To the People of the State of New York.?", paper, maxsplit=1)
        body = re.split(r"(?m)^PUBLIUS", body)[0]
        # Where two editions differ the source prints both, each in brackets; the second is kept.
        body = re.sub(r"(?s)\((?:[^()]|\([^()]*\))*\)\(E1\)\s*\(((?:[^()]|\([^()]*\))*)\)\(E1\)", r"\1", body)
        texts[f"federalist_{number:02}"] = re.sub(r"\(E?\d+\)", "", body).strip()
        title, *_, byline = (" ".join(part.split()) for part in heading.strip().split("\n\n"))
        author = "disputed" if number in _DISPUTED else "joint" if "with" in byline else byline.title()
        rows.append({"author": author, "title": title, "number": number})
    return Corpus(texts, pd.DataFrame(rows, list(texts)))
