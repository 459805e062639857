"""How the texts' metadata travels with a pandas result."""

from typing import Any

import pandas as pd

from .independence import get_works
from .metadata import check_meta, meta_from_json, meta_to_json
from .result_history import Table, is_unchanged
from .wording import quote_names


def attach_meta(result: Table, meta: pd.DataFrame) -> Table:
    result.attrs["meta"] = meta_to_json(meta)  # a string, since pandas copies and compares attrs
    return result


def _read_attached(result: pd.DataFrame | pd.Series) -> pd.DataFrame | None:
    """Return the metadata that came with a result, under the rows' new names if only those have changed."""
    if "meta" not in result.attrs:
        return None
    meta = meta_from_json(result.attrs["meta"])
    has_new_names = not result.index.isin(meta.index).all()
    if has_new_names and len(meta) == len(result) and is_unchanged(result):
        return meta.assign(work=get_works(meta)).set_axis(result.index.rename("text"))
    return meta


def _make_blank(result: pd.DataFrame | pd.Series) -> pd.DataFrame:
    return pd.DataFrame({"author": None}, result.index.rename("text"))


def get_meta(result: pd.DataFrame | pd.Series, meta: Any = None, *, by: Any = "author") -> pd.DataFrame:
    """Return the metadata of a result's rows: `meta` if it is given, or else what came with the result.

    Where there is none and `by` holds the labels themselves, the rows are known by their names alone.
    """
    attached = _read_attached(result)
    if meta is not None:
        return check_meta(meta, result.index, attached)
    if attached is None and not isinstance(by, str):
        return _make_blank(result)
    if attached is None:
        problem = "This table has no metadata: it was made elsewhere, or put together from others"
    elif not result.index.isin(attached.index).all():
        strangers = result.index.difference(attached.index)
        problem = f"This table's metadata no longer fits {quote_names(strangers, 3)}"
    else:
        return attached.reindex(result.index.rename("text"))
    raise ValueError(
        f"{problem}. Say who wrote what with meta=, such as meta=counts.meta, indexed by the table's labels."
    )


def get_meta_or_blank(
    result: pd.DataFrame | pd.Series, meta: Any = None, *, by: Any = "author"
) -> pd.DataFrame:
    """Do as `get_meta` for a job that can do without authors. Texts that nothing is known of get none."""
    if meta is not None or (isinstance(by, str) and by != "author"):
        return get_meta(result, meta)
    attached = _read_attached(result)
    if attached is None:
        return _make_blank(result)
    return attached.reindex(result.index.rename("text"))
