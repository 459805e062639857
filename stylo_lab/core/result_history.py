"""How a history travels with a pandas result, and how we know that it still fits.

pandas hands `.attrs` on to whatever is computed from a table. So the history comes with a hash of the values.
"""

import hashlib
import json
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from .history import OUTSIDE, PART, History, Step

Table = TypeVar("Table", pd.DataFrame, pd.Series)


class _Stamp(str):
    """A history and a hash as JSON, which pandas can copy, compare and store.

    `original` points to the table as it was made, so that a part of it can be recognized.
    """

    original: pd.DataFrame

    def __deepcopy__(self, memo: Any) -> "_Stamp":
        return self

    def __reduce__(self) -> tuple:
        return str, (str(self),)


def _hash_values(table: pd.DataFrame | pd.Series) -> str:
    """Hash the values in their order, whatever their labels."""
    values = table.to_numpy()
    if values.dtype.kind in "fiub":
        values = np.ascontiguousarray(values, dtype=float)
    else:
        values = pd.util.hash_pandas_object(table, index=False).to_numpy()
    return hashlib.sha256(values.ravel().data).hexdigest()


def attach_history(result: Table, history: History) -> Table:
    stamp = _Stamp(json.dumps({"digest": _hash_values(result), "steps": history.to_json()}))
    stamp.original = pd.DataFrame(result).copy(deep=False)
    stamp.original.attrs = {}
    result.attrs["settings"] = history.settings
    result.attrs["history"] = stamp
    return result


def is_unchanged(result: pd.DataFrame | pd.Series) -> bool:
    """Say whether a table still has the values that a recorded call gave it."""
    if "history" not in result.attrs:
        return False
    return json.loads(result.attrs["history"])["digest"] == _hash_values(result)


def _find_selection(result: pd.DataFrame | pd.Series, digest: str) -> Step | None:
    """Return the step that picks `result` out of the table that it came from, if its values are untouched."""
    original = getattr(result.attrs["history"], "original", None)
    if original is None or not (original.index.is_unique and original.columns.is_unique):
        return None
    table = pd.DataFrame(result)
    if (table.index.nlevels, table.columns.nlevels) != (original.index.nlevels, original.columns.nlevels):
        return None
    is_added = ~table.columns.isin(original.columns)  # an added column changes none of the others
    part = table.loc[:, ~is_added]
    rows = original.index.get_indexer(part.index)
    columns = original.columns.get_indexer(part.columns)
    if (rows < 0).any() or not len(columns) or _hash_values(original) != digest:
        return None
    if _hash_values(original.iloc[rows, columns]) != _hash_values(part):
        return None
    options = {"rows": part.index.tolist(), "columns": part.columns.tolist()}
    facts = {}
    if is_added.any():
        facts["added"] = [str(name) for name in table.columns[is_added]]
    return Step(PART, options, facts)


def _start_outside(own_settings: dict[str, Any]) -> History:
    """Begin the history of a table that we cannot vouch for, with what its maker has said of it."""
    caption = "; ".join(f"{name}: {value}" for name, value in own_settings.items())
    sentence = "The table was made or changed by steps that were not recorded"
    if caption:
        sentence += f" ({caption})"
    return History([Step(OUTSIDE, {}, own_settings, f"{sentence}.", caption, starts=True)])


def get_history(value: Any) -> History:
    """Return the steps behind anything. A table whose values have been changed since has lost them."""
    if not isinstance(value, pd.DataFrame | pd.Series):
        history = getattr(value, "history", None)
        return history if isinstance(history, History) and history else _start_outside({})
    settings = dict(value.attrs.get("settings", {}))
    if "history" not in value.attrs:
        return _start_outside(settings)
    stored = json.loads(value.attrs["history"])
    history = History.from_json(stored["steps"])
    if history.settings != settings:  # the user has written settings of their own
        return _start_outside(settings)
    if stored["digest"] == _hash_values(value):
        return history
    selection = _find_selection(value, stored["digest"])
    return _start_outside({}) if selection is None else history.then(selection)


def get_settings(value: Any) -> dict[str, Any]:
    return get_history(value).settings
