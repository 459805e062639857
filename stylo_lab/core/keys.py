"""Rows of small integers as single integers, which NumPy sorts far sooner."""

from collections.abc import Iterable, Sequence

import numpy as np


def factorize(keys: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct keys in order, and each key's place among them. All are below `limit`.

    np.unique does the same, more slowly and in twice the memory.
    """
    if limit <= 4 * len(keys):  # a table of all possible keys is small enough
        is_present = np.zeros(limit, bool)
        is_present[keys] = True
        place_of = np.cumsum(is_present, dtype=np.int32) - 1
        return np.flatnonzero(is_present), place_of.take(keys)
    order = np.argsort(keys)
    sorted_keys = keys.take(order)
    is_first = mask_firsts(sorted_keys)
    places = np.empty(len(keys), np.int32)
    places[order] = np.cumsum(is_first, dtype=np.int32) - 1
    return sorted_keys[is_first], places


def mask_firsts(sorted_keys: np.ndarray) -> np.ndarray:
    """Say which keys differ from the one before."""
    is_first = np.ones(len(sorted_keys), bool)
    np.not_equal(sorted_keys[1:], sorted_keys[:-1], out=is_first[1:])
    return is_first


class PackedRows:
    """Columns as the digits of one number, each in its own base. The `keys` sort as the rows would.

    Where the number would outgrow 64 bits, the keys so far are replaced by their ranks.
    """

    def __init__(self, columns: Iterable[np.ndarray], bases: Sequence[int]) -> None:
        columns = iter(columns)
        self.keys = next(columns)
        self.limit = max(bases[0], 1)  # all keys are below it
        self._digits: list[tuple[int, np.ndarray | None]] = []
        for column, base in zip(columns, bases[1:]):
            self._append_digit(column, max(base, 1))

    def _append_digit(self, column: np.ndarray, base: int) -> None:
        replaced_keys = None
        if self.limit * base >= 2**63:
            replaced_keys, self.keys = factorize(self.keys, self.limit)
            self.limit = max(len(replaced_keys), 1)
        self.limit *= base
        self.keys = np.multiply(self.keys, base, dtype=np.int32 if self.limit < 2**31 else np.int64)
        self.keys += column
        self._digits.append((base, replaced_keys))

    def unpack(self, keys: np.ndarray) -> np.ndarray:
        """Return the rows that some of the keys stand for (keys, columns)."""
        rows = np.empty((len(keys), len(self._digits) + 1), np.int32, order="F")
        for column in range(len(self._digits), 0, -1):
            base, replaced_keys = self._digits[column - 1]
            earlier_digits = keys // base
            rows[:, column] = keys - earlier_digits * base
            keys = earlier_digits if replaced_keys is None else replaced_keys[earlier_digits]
        rows[:, 0] = keys
        return rows
