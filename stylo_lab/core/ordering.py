"""The order in which the pieces of a work are read."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import pandas as pd
import regex

from .independence import get_works
from .numerals import CHINESE_NUMBER, NUMBER_WORD, parse_number

ORDER_COLUMNS = ("order", "volume", "book", "part", "act", "scene", "chapter", "section", "piece")
_SPELLED_NUMBER = regex.compile(
    rf"(?i)(?<![^\W_])(?:(?=[ivxl])(xl|l?x{{0,3}})(ix|iv|v?i{{0,3}})|{NUMBER_WORD})$|(?<=^|第){CHINESE_NUMBER}"
)
_NUMBER_OR_LETTER = regex.compile(r"\d|^.$")


@cache
def _load_natural_key() -> Callable[[str], Any]:
    from natsort import natsort_keygen

    return natsort_keygen()


def _write_in_digits(value: Any) -> str:
    text = "" if pd.isna(value) else str(value)
    return _SPELLED_NUMBER.sub(lambda number: parse_number(number[0]) or number[0], text)


def make_natural_key(value: Any) -> tuple:
    """Sort 2 before 10, v before ix, and two before three."""
    return _load_natural_key()(_write_in_digits(value)), str(value)


def _shows_order(value: Any) -> bool:
    # Most have a digit, and looking for number words is slow.
    return bool(_NUMBER_OR_LETTER.search(str(value)) or _NUMBER_OR_LETTER.search(_write_in_digits(value)))


def are_numbered(values: Iterable[Any]) -> bool:
    """Say whether most values show their order, as numbers and single letters do, and titles do not."""
    shows_order = [_shows_order(value) for value in values]
    return 2 * sum(shows_order) >= len(shows_order)


def _list_numberings(meta: pd.DataFrame) -> list[pd.Series]:
    return [
        meta[name] for name in ORDER_COLUMNS if name in meta and are_numbered(meta[name].dropna().unique())
    ]


def sort_in_reading_order(meta: pd.DataFrame) -> list[int]:
    """Return the row numbers work by work, and within a work by the metadata's numbering, or else by name."""
    numberings = _list_numberings(meta)
    if "source" in meta and "piece" in meta:  # samples are numbered anew in each text
        numberings.insert(-1, meta["source"])
    columns = [get_works(meta), *numberings, meta.index]
    keys = [[make_natural_key(value) for value in row] for row in zip(*columns)]
    return sorted(range(len(meta)), key=keys.__getitem__)


def mark_order(meta: pd.DataFrame, listed: pd.Index) -> pd.DataFrame:
    """Add the column `order`, if the user's table lists the pieces of a work in an order of its own."""
    if meta["work"].is_unique or _list_numberings(meta):
        return meta
    places = pd.Series(listed.unique().get_indexer(meta.index), meta.index)
    for _, own_places in places.groupby(get_works(meta)):
        names = list(own_places.sort_values(kind="stable").index)
        # A list in the order of the alphabet (1, 10, 2) was sorted by a program, and says nothing.
        was_sorted = names in (sorted(names), sorted(names, key=make_natural_key))
        if own_places.min() >= 0 and not was_sorted:
            return meta.assign(order=places + 1)
    return meta
