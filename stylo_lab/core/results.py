"""How history and metadata travel with a pandas result, and how we know that they still fit it.

pandas hands `.attrs` on to whatever is computed from a table, so neither can be taken on trust.
"""

import json
import zlib
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from .checks import listing
from .history import OUTSIDE, PART, History, Step
from .independence import works
from .metadata import covering, from_json, to_json

Table = TypeVar("Table", pd.DataFrame, pd.Series)


class _Stamp(str):
    """A history and a digest of the values, as JSON. It points to the table as made, to recognize its parts."""

    original: pd.DataFrame

    def __deepcopy__(self, memo: Any) -> "_Stamp":
        return self

    def __reduce__(self) -> tuple:
        return str, (str(self),)


def _digest(table: pd.DataFrame | pd.Series) -> int:
    """Of the values in their order, whatever their labels."""
    values = table.to_numpy()
    if values.dtype.kind in "fiub":
        bits = values.astype(float, copy=False).view(np.uint64).reshape(len(values), values[:1].size)
        # Odd weights keep every bit of a value, and tell the columns apart.
        rows = np.einsum("ij,j->i", bits, 2 * np.arange(bits.shape[1], dtype=np.uint64) + 1)
    else:
        rows = pd.util.hash_pandas_object(table, index=False).to_numpy()
    return zlib.crc32(rows.tobytes())


def stamp(result: Table, history: History) -> Table:
    mark = _Stamp(json.dumps({"digest": _digest(result), "steps": history.to_plain()}))
    mark.original = pd.DataFrame(result).copy(deep=False)
    mark.original.attrs = {}
    result.attrs |= {"settings": history.settings, "history": mark}
    return result


def _as_made(result: pd.DataFrame | pd.Series) -> bool:
    return "history" in result.attrs and json.loads(result.attrs["history"])["digest"] == _digest(result)


def _part(result: pd.DataFrame | pd.Series, digest: int) -> Step | None:
    """The step that picks `result` out of the table that it came from, if its values are untouched."""
    original, frame = getattr(result.attrs["history"], "original", None), pd.DataFrame(result)
    if original is None or not (original.index.is_unique and original.columns.is_unique):
        return None
    rows, columns = original.index.get_indexer(frame.index), original.columns.get_indexer(frame.columns)
    kept = columns >= 0  # an added column changes none of the others
    if (rows < 0).any() or not kept.any() or _digest(original) != digest:
        return None
    if _digest(original.iloc[rows, columns[kept]]) != _digest(frame.loc[:, kept]):
        return None
    added = {"added": [str(name) for name in frame.columns[~kept]]} if not kept.all() else {}
    return Step(PART, {"rows": frame.index.tolist(), "columns": frame.columns[kept].tolist()}, facts=added)


def history_of(value: Any) -> History:
    """The steps behind anything. A table whose values have been changed since has none that we can vouch for."""
    if not isinstance(value, pd.DataFrame | pd.Series):
        found = getattr(value, "history", None)
        return found if isinstance(found, History) and found else History([Step(OUTSIDE, starts=True)])
    settings = dict(value.attrs.get("settings", {}))
    if "history" in value.attrs:
        stored = json.loads(value.attrs["history"])
        history = History.from_plain(stored["steps"])
        if history.settings == settings:  # otherwise the user has written settings of their own
            if stored["digest"] == _digest(value):
                return history
            if part := _part(value, stored["digest"]):
                return history.then(part)
            settings = {}
    return History([Step(OUTSIDE, settings=settings, starts=True)])


def settings_of(value: Any) -> dict[str, Any]:
    return history_of(value).settings


def with_meta(result: Table, meta: pd.DataFrame) -> Table:
    """Metadata goes as a string, since pandas copies and compares attrs."""
    result.attrs["meta"] = to_json(meta)
    return result


def _carried(result: pd.DataFrame | pd.Series) -> pd.DataFrame | None:
    """The metadata that came with a result, under the rows' new names if only those have changed."""
    if "meta" not in result.attrs:
        return None
    meta = from_json(result.attrs["meta"])
    if not result.index.isin(meta.index).all() and len(meta) == len(result) and _as_made(result):
        return meta.assign(work=works(meta)).set_axis(result.index.rename("text"))
    return meta


def meta_of(result: pd.DataFrame | pd.Series, meta: Any = None, *, by: Any = "author") -> pd.DataFrame:
    """The metadata of a result's rows: `meta` if it is given, else what came with the result.

    Where there is none and `by` holds the labels themselves, the rows are known by their names alone.
    """
    if meta is not None:
        return covering(meta, result.index)
    carried = _carried(result)
    if carried is None and not isinstance(by, str):
        return pd.DataFrame({"author": None}, result.index.rename("text"))
    if carried is None or not result.index.isin(carried.index).all():
        problem = (
            "This table has no metadata: it was made elsewhere, or put together from others"
            if carried is None
            else f"This table's metadata no longer fits {listing(result.index.difference(carried.index), 3)}"
        )
        raise ValueError(
            f"{problem}. Say who wrote what with meta=, such as meta=counts.meta, indexed by the table's labels."
        )
    return carried.reindex(result.index.rename("text"))


def meta_to_draw(result: pd.DataFrame | pd.Series, meta: Any = None, *, by: Any = "author") -> pd.DataFrame:
    """Like `meta_of`, but a picture can do without authors: texts that nothing is known of stay uncoloured."""
    if meta is not None or (isinstance(by, str) and by != "author"):
        return meta_of(result, meta)
    carried, rows = _carried(result), result.index.rename("text")
    return pd.DataFrame({"author": None}, rows) if carried is None else carried.reindex(rows)
