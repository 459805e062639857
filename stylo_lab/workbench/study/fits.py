"""Fits kept on disk. They lie in the user's own cache and never in a study, so no study can bring one along."""

import hashlib
import json
import os
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any

import joblib
import pandas as pd
import platformdirs

from ...core.corpus import Corpus
from ...core.counts import Counts
from ...core.result_history import get_history
from ..rendering.report import list_versions

FOLDER_VARIABLE = "STYLO_LAB_FITS"  # "off" keeps none
_MOST_BYTES = 2 * 10**9


@cache
def _describe_software() -> str:
    """The files' times tell apart two states of a checkout that have one version number."""
    sources = sorted(Path(__file__).parents[2].rglob("*.py"))
    return json.dumps([list_versions(), [path.stat().st_mtime_ns for path in sources]])


def _describe_texts(texts: Corpus | Counts) -> str:
    digest = hashlib.sha256(texts.meta.to_csv().encode("utf-8", "replace"))
    if isinstance(texts, Counts):
        matrix = texts.matrix
        content = (matrix.data, matrix.indices, matrix.indptr, texts.totals, "\n".join(texts.features))
        digest.update(joblib.hash(content).encode())
        return digest.hexdigest()
    for text in texts.texts.records.values():
        digest.update(ascii([text.size, text.divisions]).encode())
        if text.annotations:
            digest.update(joblib.hash(text.annotations).encode())
        while text is not None:  # with the spellings that it had before
            digest.update(text.read().encode("utf-8", "replace"))
            text = text.original and text.original.text  # type: ignore[assignment]
    return digest.hexdigest()


def _describe_input(value: Any) -> Any:
    """Turn an argument into JSON that differs wherever the result could. json.dumps calls it for what it cannot."""
    if isinstance(value, Corpus | Counts):
        return [_describe_texts(value), value.history.to_json()]
    if isinstance(value, pd.DataFrame | pd.Series):
        return [
            joblib.hash(value.to_numpy()),
            ascii([axis.tolist() for axis in value.axes]),
            value.attrs.get("meta"),
            get_history(value).to_json(),
        ]
    if hasattr(value, "questioned") and '"own"' not in json.dumps(value.history[-1].options.get("method")):
        return [value.known.data, value.known.table, value.questioned, value.history.to_json()]
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(type(value).__name__)


def _compute(key: str, call: Callable[[], Any]) -> Any:
    return call()


def _open_memory() -> joblib.Memory:
    folder = Path(os.environ.get(FOLDER_VARIABLE) or platformdirs.user_cache_path("stylo_lab") / "fits")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # a fit holds the texts
    return joblib.Memory(folder, verbose=0)


def cached(function: Callable[..., Any]) -> Callable[..., Any]:
    """Keep a slow call's result on disk, for the next time that its texts, settings and software are the same.

    Parameters
    ----------
    function : function
        One of stylo_lab's own, such as `sl.attribute`; or `getattr`, for a slow table of a result.

    Returns
    -------
    function
        It takes the same arguments. A call with a function or an estimator of your own is not kept.

    Examples
    --------
    >>> counts = sl.load_counts("irish")
    >>> sl.cached(sl.sweep)(counts, n_mfw=[100]).equals(sl.sweep(counts, n_mfw=[100]))
    True
    """
    if function is not getattr and not getattr(function, "__module__", "").startswith("stylo_lab."):
        raise TypeError(
            "Only stylo_lab's own functions can be cached, since a change to yours would go unnoticed."
        )

    @wraps(function)
    def call_or_load(*args: Any, **kwargs: Any) -> Any:
        if os.environ.get(FOLDER_VARIABLE) == "off":
            return function(*args, **kwargs)
        try:
            call = json.dumps([function.__qualname__, args, kwargs], default=_describe_input)
            memory = _open_memory()
        except (TypeError, OSError):
            return function(*args, **kwargs)
        key = hashlib.sha256((_describe_software() + call).encode()).hexdigest()
        compute = memory.cache(_compute, ignore=["call"])
        is_new = not compute.check_call_in_cache(key, None)
        result = compute(key, lambda: function(*args, **kwargs))
        if is_new:
            memory.reduce_size(bytes_limit=_MOST_BYTES)
        return result

    return call_or_load
