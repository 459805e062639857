"""The order in which the pieces of a work are read."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

import pandas as pd

from .independence import get_works
from .numerals import convert_roman

ORDER_COLUMNS = ("order", "volume", "book", "part", "act", "scene", "chapter", "section", "piece")
_ROMAN_END = re.compile(r"(?<![^\W_])(?=[ivxl])(xl|l?x{0,3})(ix|iv|v?i{0,3})$", re.IGNORECASE)


@cache
def _load_natural_key() -> Callable[[str], Any]:
    from natsort import natsort_keygen

    return natsort_keygen()


def make_natural_key(value: Any) -> tuple:
    """Sort 2 before 10, and v before ix."""
    text = "" if pd.isna(value) else str(value)
    in_digits = _ROMAN_END.sub(lambda roman: convert_roman(roman[0]), text)
    return _load_natural_key()(in_digits), str(value)


def sort_in_reading_order(meta: pd.DataFrame) -> list[int]:
    """Return the row numbers work by work, and within a work by the metadata's numbering, or else by name."""
    numberings = [meta[name] for name in ORDER_COLUMNS if name in meta]
    if "source" in meta and "piece" in meta:  # samples are numbered anew in each text
        numberings.insert(-1, meta["source"])
    columns = [get_works(meta), *numberings, meta.index]
    keys = [[make_natural_key(value) for value in row] for row in zip(*columns)]
    return sorted(range(len(meta)), key=keys.__getitem__)


def mark_order(meta: pd.DataFrame, listed: pd.Index) -> pd.DataFrame:
    """Add the column `order`, if the user's table lists the pieces of a work in an order of its own."""
    if meta["work"].is_unique or set(ORDER_COLUMNS) & set(meta):
        return meta
    places = pd.Series(listed.unique().get_indexer(meta.index), meta.index)
    for _, own_places in places.groupby(get_works(meta)):
        names = list(own_places.sort_values(kind="stable").index)
        # A list in the order of the alphabet (1, 10, 2) was sorted by a program, and says nothing.
        was_sorted = names in (sorted(names), sorted(names, key=make_natural_key))
        if own_places.min() >= 0 and not was_sorted:
            return meta.assign(order=places + 1)
    return meta
