"""What must be said beside a verdict: that a kind or a quotation could pass for the author."""

from collections.abc import Container, Iterator

import numpy as np
import pandas as pd

from ..inputs import KIND_COLUMNS, KnownTexts
from ..reader import Questioned
from .verdicts import word_crossing, word_quotation

_QUOTATION_WORTH_A_REMARK = 0.02  # of the words


def remark_on_crossings(
    known: KnownTexts, own_kinds: pd.Series, crossed: np.ndarray, tested_columns: Container[str] = ()
) -> Iterator[str]:
    """`crossed` has for each candidate the column in which they are not known in the text's kind, or ""."""
    for column in KIND_COLUMNS:
        candidates = np.flatnonzero(crossed == column)
        if len(candidates):
            their_kinds = known.table.loc[known.table["author"].isin(candidates), column]
            names = list(known.candidates[candidates])
            yield word_crossing(
                column, own_kinds[column], names, their_kinds, is_tested=column in tested_columns
            )


def remark_on_quotation(known: KnownTexts, questioned: Questioned, number: int) -> Iterator[str]:
    n_words = questioned.full_lengths[number] - questioned.lengths[number]
    if n_words >= _QUOTATION_WORTH_A_REMARK * questioned.full_lengths[number]:
        yield word_quotation(n_words, known.table.index[questioned.find_most_quoted(number)])
