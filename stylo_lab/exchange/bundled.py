"""What comes with the package: count tables, the published curves, and a corpus to practise on."""

from pathlib import Path

import numpy as np
import pandas as pd

from ..core.checks import check_choice
from ..core.corpus import Corpus
from ..core.counts import Counts
from ..core.counts_file import read_counts_file
from ..core.files import PathLike, find_bundled
from ..core.recording import describe, recorded_start
from ..features.drawing import make_generator


def _tables() -> dict[str, Path]:
    return {path.stem: path for path in (find_bundled("data") / "counts").glob("*/*.counts")}


def bundled_tables() -> list[str]:
    """List the count tables that come with stylo_lab.

    Returns
    -------
    list of str
        The names that `sl.load_counts` knows. docs/data.md explains them, and credits their sources.

    Examples
    --------
    >>> "refcor-en" in sl.bundled_tables()
    True
    """
    return sorted(_tables())


@recorded_start("source")
def load_counts(source: PathLike) -> Counts:
    """Open a bundled table of counts, or one that you saved.

    Parameters
    ----------
    source : str or Path
        A name from `sl.bundled_tables()`, or the path of a file from `counts.save`.

    Returns
    -------
    Counts
        The table, with its metadata and the steps that made it.

    Examples
    --------
    >>> len(sl.load_counts("refcor-en"))
    75
    """
    path, tables = Path(source).expanduser(), _tables()
    if isinstance(source, str) and (source in tables or not (path.suffix or path.exists())):
        path = tables[check_choice("bundled table", source, sorted(tables))]
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no file {str(source)!r}. For a folder of texts, use sl.read_corpus."
        )
    return Counts(**read_counts_file(path))


@recorded_start()
def published(language: str) -> pd.DataFrame:
    """Get the points of the paper's own curves, to lay over ours with `sl.plot.curves`.

    Parameters
    ----------
    language : {"en", "fr", "de"}
        Which corpus of novels.

    Returns
    -------
    DataFrame
        A row for each point: the `axis` that its figure varies, its settings, and its `ari`.

    References
    ----------
    Evert et al. (2017), Understanding and explaining Delta measures for authorship attribution, Figs 7 to 9,
    11, 13 and 14.

    Examples
    --------
    >>> len(sl.published("en"))
    1002
    """
    describe("We took the published points of Evert et al. (2017).")
    points = pd.read_csv(find_bundled("data") / "reference" / "evert2017_ari.csv")
    points = points[points["corpus"] == check_choice("language", language, points["corpus"].unique())]
    return points.drop(columns="corpus").reset_index(drop=True)


@recorded_start()
def example_corpus(*, words: int = 10_000, seed: int = 0) -> Corpus:
    """Make twelve texts to practise on, from the word counts of novels by four authors.

    The words are drawn at random. Their frequencies are real and their order is not, so they are no use for
    n-grams.

    Parameters
    ----------
    words : int
        The length of each text.
    seed : int
        Sets the random draws, so that a run can be repeated.

    Returns
    -------
    Corpus
        Three texts each for C. Brontë, Dickens, Eliot and Thackeray.

    Examples
    --------
    >>> sl.example_corpus()
    <Corpus: 12 texts, 4 authors>
    """
    counts = load_counts("refcor-en")
    counts = counts.subset(counts.meta["author"].isin(["cbronte", "dickens", "eliot", "thackeray"]))
    texts = {}
    for name, row in zip(counts.meta.index, counts.to_dense(int)):
        texts[name] = " ".join(
            make_generator(seed, name).choice(np.repeat(counts.features, row), words, replace=False)
        )
    describe(f"We drew {words:,} words at random from each of twelve novels.")
    return Corpus(texts)
