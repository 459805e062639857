"""R stylo's frequency table, word list and distance table."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import sparse

from ..core.characters import clean
from ..core.corpus import mark_works_and_copies
from ..core.counts import Counts, require_counts
from ..core.distance_tables import check_distances
from ..core.files import PathLike, write_text
from ..core.metadata import complete_meta
from ..core.ngrams import Ngrams
from ..core.progress import show_progress
from ..core.recording import describe, recorded_start
from ..core.sketches import sketch_rows
from ..core.tally import Tally
from ..core.wording import quote_names
from ..reading.decoding import decode
from ..reading.entries import entry_for

# R escapes only the quotation mark, so a name may end in a bare backslash.
_FIELD = re.compile(r'"((?:\\"|[^"])*)"(?=\s|$)|(\S+)')
_BARE = re.compile(r"\s")


def _lines(path: PathLike, encoding: str) -> list[str]:
    entry = entry_for(path)
    return clean(decode(entry.read(), encoding, entry.path.name)).split("\n")


def _fields(line: str) -> list[str]:
    if "\t" in line and '"' not in line[:2]:
        return line.rstrip("\t").split("\t")
    rest = _BARE.search(line, line.rfind('"') + 1)  # only numbers follow the last name, and need no pattern
    end = rest.start() if rest else len(line)
    return [bare or quoted.replace('\\"', '"') for quoted, bare in _FIELD.findall(line[:end])] + line[
        end:
    ].split()


def _texts_in_rows(rows: list[str], columns: list[str], table: np.ndarray) -> bool:
    """Texts are named author_title, and they differ far less in their sums than features do."""
    named = [np.mean(["_" in label.strip("_") for label in labels]) for labels in (rows, columns)]
    by_row, by_column = (
        np.std(sums) / (np.mean(sums) or 1) for sums in (table.sum(axis=1), table.sum(axis=0))
    )
    if abs(named[0] - named[1]) > 0.5 and 1 / 4 < by_row / (by_column or 1e-12) < 4:
        return named[0] > named[1]
    return min(table.shape) > 2 and by_column > 2 * by_row


def _unspaced(features: list[str]) -> list[str]:
    """stylo writes a space between the characters of an n-gram, so " th" is "  t h".

    An editor may have trimmed the spaces at the end of a line.
    """
    longest = max(map(len, features), default=0)
    if longest % 2 == 0 or any(feature[1::2].strip(" ") for feature in features):
        return features
    return [feature.ljust(longest)[::2] for feature in features]


@recorded_start("path")
def read_table(path: PathLike, *, encoding: str = "utf-8") -> Counts:
    """Open a table of frequencies that stylo wrote.

    Parameters
    ----------
    path : str or Path
        Usually table_with_frequencies.txt. The texts may be its columns or its rows.
    encoding : str
        The file's encoding, unless it has a byte-order mark.

    Returns
    -------
    Counts
        Percentages of whole texts, in the file's order of features. It has no text lengths, so it serves
        every measure but chi-square.

    References
    ----------
    R stylo: Eder, Rybicki and Kestemont (2016), Stylometry with R.

    Examples
    --------
    >>> sl.write_table(sl.load_counts("irish"), "table.txt", n_mfw=100)
    >>> sl.read_table("table.txt")
    <Counts: 25 texts, 100 features, percentages>
    """
    lines = [(number, line) for number, line in enumerate(_lines(path, encoding), 1) if line.strip()]
    if len(lines) < 2 or (width := len(_fields(lines[1][1]))) < 2:
        raise ValueError(
            f"{str(path)!r} is not a table from stylo: that has the texts' names in its first line, then a "
            "feature and its frequencies in each, separated by spaces or tabs."
        )
    names = _fields(lines[0][1])
    names = names[1:] if len(names) == width else names
    features, values = [], []
    for number, line in show_progress(lines[1:], "Reading"):
        feature, *cells = _fields(line)
        try:
            numbers = np.array(cells, float)
        except ValueError:
            numbers = np.zeros(0)
        if len(numbers) != len(names) or not ((numbers >= 0) & (numbers < np.inf)).all():
            raise ValueError(
                f"{str(path)!r}, line {number}: expected a feature and {len(names)} frequencies, "
                f"written with a decimal point; found {quote_names([feature, *cells], 4)}."
            )
        features.append(feature)
        values.append(numbers)
    table = np.array(values)
    if _texts_in_rows(features, names, table):
        features, names, table = names, features, table.T
    features = _unspaced(features)
    for what, labels in (("text", names), ("feature", features)):
        if repeated := [label for label, times in Counter(labels).items() if times > 1]:
            raise ValueError(f"{str(path)!r} lists the {what} {quote_names(repeated)} twice. Keep one.")
    if not table.any() or table.sum(axis=0).max() > 105:  # rounding can add a little
        raise ValueError(
            f"{str(path)!r} does not hold percentages of each text, as stylo's table of frequencies does."
        )
    matrix = sparse.csr_array(table.T)
    meta, _ = mark_works_and_copies(complete_meta(names), sketch_rows(matrix, None))
    describe("We took relative frequencies from a table in stylo's format.")
    return Counts(Tally(Ngrams.from_strings(features), matrix), None, meta, fixed_order=True)


def _write_like_r(path: PathLike, rows: Iterable[str], columns: Iterable[str], values: np.ndarray) -> None:
    def quoted(name: str) -> str:
        if "\n" in name:
            raise ValueError(f"{name!r} holds a line break, which stylo's format cannot.")
        return '"' + name.replace('"', '\\"') + '"'

    lines = [" ".join([quoted(name), *map(repr, row.tolist())]) for name, row in zip(rows, values)]
    write_text(path, "\n".join([" ".join(map(quoted, columns)), *lines, ""]))


def write_table(counts: Counts, path: PathLike, *, n_mfw: int | None = 5000) -> None:
    """Write a table of frequencies that stylo reads.

    Parameters
    ----------
    counts : Counts
        The table, from `sl.count`, `sl.load_counts` or `sl.read_table`.
    path : str or Path
        The file to write. An old one is replaced only once the new one is complete.
    n_mfw : int or None
        How many of the most frequent features to write; None writes all.

    References
    ----------
    R stylo: Eder, Rybicki and Kestemont (2016), Stylometry with R.

    Examples
    --------
    >>> sl.write_table(sl.load_counts("irish"), "table.txt", n_mfw=100)
    >>> sl.read_table("table.txt")
    <Counts: 25 texts, 100 features, percentages>
    """
    counts = require_counts(counts).take_first(n_mfw)
    percent = counts.to_dense() if counts.totals is None else 100 * counts.to_frequencies()
    _write_like_r(path, counts.features, counts.meta.index, percent.T)


def write_distances(d: pd.DataFrame, path: PathLike) -> None:
    """Write a table of distances as stylo does.

    Parameters
    ----------
    d : DataFrame
        Distances, from `sl.distances`.
    path : str or Path
        The file to write. An old one is replaced only once the new one is complete.

    References
    ----------
    R stylo: Eder, Rybicki and Kestemont (2016), Stylometry with R.

    Examples
    --------
    >>> sl.write_distances(sl.distances(sl.load_counts("irish")), "distances.txt")
    >>> len(Path("distances.txt").read_text().splitlines())
    26
    """
    _write_like_r(path, d.index, d.columns, check_distances(d))


def read_wordlist(path: PathLike, *, encoding: str = "utf-8") -> list[str]:
    """Open a list of words, for `words=` or `stop_words=` in `sl.select`.

    Blank lines and lines that start with # are skipped. stylo's character n-grams lose the spaces between their
    characters. Spaces around any other word are dropped unless it stands in
    quotation marks.

    Parameters
    ----------
    path : str or Path
        A text file with one feature on each line, such as stylo's wordlist.txt.
    encoding : str
        The file's encoding, unless it has a byte-order mark.

    Returns
    -------
    list of str
        The features, in the file's order.

    References
    ----------
    R stylo: Eder, Rybicki and Kestemont (2016), Stylometry with R.

    Examples
    --------
    >>> sl.write_wordlist(sl.load_counts("refcor-en"), "wordlist.txt", n_mfw=3)
    >>> sl.read_wordlist("wordlist.txt")
    ['the', 'and', 'to']
    """
    lines = [line.rstrip("\t") for line in _lines(path, encoding)]
    # A character n-gram may begin with # too, but no comment has a space after every letter.
    lines = [line for line in lines if line and not (line.lstrip().startswith("#") and line[1::2].strip(" "))]
    uncommented = [line for line in lines if not line.startswith("#")]
    longest = max(map(len, uncommented), default=0)
    if longest % 2 and uncommented and not any(line[1::2].strip(" ") for line in uncommented):
        return _unspaced(
            [line for line in lines if len(line) == longest or line in uncommented and line.strip()]
        )
    kept = [line.strip() for line in uncommented if line.strip()]
    return [line[1:-1] if len(line) > 2 and line[0] == line[-1] == '"' else line for line in kept]


def write_wordlist(words: Counts | Iterable[str], path: PathLike, *, n_mfw: int | None = 5000) -> None:
    """Write a list of words, one on each line.

    Parameters
    ----------
    words : Counts or list of str
        A table, whose most frequent features are written; or any list.
    path : str or Path
        The file to write. An old one is replaced only once the new one is complete.
    n_mfw : int or None
        How many of the most frequent features to write; None writes all.

    References
    ----------
    R stylo: Eder, Rybicki and Kestemont (2016), Stylometry with R.

    Examples
    --------
    >>> sl.write_wordlist(sl.load_counts("refcor-en"), "wordlist.txt", n_mfw=3)
    >>> sl.read_wordlist("wordlist.txt")
    ['the', 'and', 'to']
    """
    listed = words.take_first(n_mfw).features if isinstance(words, Counts) else words
    lines = [f'"{word}"' if word != word.strip() or word.startswith(("#", '"')) else word for word in listed]
    write_text(path, "\n".join([*lines, ""]))
