"""Load the bundled tables that stand in for Vogel's data, in notebooks 06 and 07. The experiments are in their cells."""

from functools import cache

import stylo_lab as sl

PIECE_WORDS = 500
# Each corpus with its tables' name, and the condition on its texts' metadata.
CORPORA = {
    "Federalist": ("federalist", "author in ['Hamilton', 'Madison', 'Jay']"),
    "disputed papers": ("federalist", "author in ['Hamilton', 'Madison', 'disputed']"),
    "Irish works": ("irish", ""),
    "Gadsby": ("lipogram", ""),
    "characters": ("plays-de", ""),
    "speeches since 1934": ("speeches", "year >= 1934 and author != 'Joseph R Biden'"),
    "all speeches": ("speeches", ""),
    "two parties": ("manifestos", "party in ['Democratic', 'Republican']"),
    "all platforms": ("manifestos", ""),
    "messages": ("spam", ""),
    "melodies": ("music", ""),
}


def _require(name: str, value: object, allowed: list[object]) -> None:
    if value not in allowed:
        raise ValueError(f"With these texts, {name} must be one of {allowed}, and not {value!r}.")


@cache
def load(corpus: str, unit: str = "letter", n: int = 1, size: int | None = None) -> sl.Counts:
    """Return the counts of `size` words from the middle of each text that has so many; or else of the whole texts."""
    name, condition = CORPORA[corpus]
    _require("unit", unit, ["letter", "char", "word", *(["pos"] if name == "federalist" else [])])
    _require("n", n, [1, 2, 3])
    counts = sl.load_counts(f"{name}-{unit}{n}" + ("-pieces" if size else ""))
    if condition:
        counts = counts.subset(counts.meta.eval(condition))
    if name == "irish":
        counts = sl.relabel(counts, form=counts.meta.genre.where(counts.meta.genre == "drama", "prose"))
    if not size:
        return counts
    most = PIECE_WORDS * int(counts.meta.piece.max())
    _require("size", size, list(range(PIECE_WORDS, most + 1, PIECE_WORDS)))
    n_pieces = size // PIECE_WORDS
    return sl.join(counts.subset(counts.meta.piece <= n_pieces), "source", every=n_pieces)
