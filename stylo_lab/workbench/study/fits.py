"""Slow results, kept in their study's folder. A fit holds its texts, and so goes when the study does."""

import hashlib
import hmac
import json
import os
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, wraps
from pathlib import Path
from typing import Any

import joblib
import pandas as pd

from ...core.corpus import Corpus
from ...core.counts import Counts
from ...core.files import find_bundled, write_atomically, write_text
from ...core.metadata import meta_to_json
from ...core.result_history import get_history
from ..rendering.report import list_versions
from .file import NAME, StudyFile

SWITCH = "STYLO_LAB_FITS"  # "off" keeps none
_FOLDER = ".stylo_lab_fits"
_MOST_BYTES = 2 * 10**9
_OUR_FILES = "[0-9a-f]" * 64 + ".fit"
# The slow functions that read and write no file, so that their arguments decide their result.
_KEPT = (
    *("attribute", "likelihood_ratio", "verify", "second_opinions", "date", "breaks", "distances", "sweep"),
    *("compare", "uncertainty", "drift_test", "shuffled_rate", "getattr"),
)
_study_folder: ContextVar[Path] = ContextVar("study_folder", default=Path())


@contextmanager
def keeping_fits_in(folder: Path) -> Iterator[None]:
    """Name the study whose texts are at work. Otherwise it is the present folder."""
    token = _study_folder.set(folder)
    try:
        yield
    finally:
        _study_folder.reset(token)


@cache
def _describe_software() -> str:
    """The files' times tell apart two states of a checkout that have one version number."""
    sources = [*sorted(Path(__file__).parents[2].rglob("*.py")), find_bundled("data") / "verdict_model.json"]
    return json.dumps([list_versions(), [path.stat().st_mtime_ns for path in sources]])


def _describe_texts(texts: Corpus | Counts) -> str:
    digest = hashlib.sha256(meta_to_json(texts.meta).encode("utf-8", "replace"))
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
    if type(value).__name__ == "Attribution" and '"own"' not in json.dumps(
        value.history[-1].options.get("method")
    ):
        return [value.known.data, value.known.table, value.questioned, value.history.to_json()]
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(type(value).__name__)


@cache
def _get_secret() -> bytes:
    """Return the key with which Jupyter signs this user's notebooks."""
    from nbformat.sign import NotebookNotary

    return NotebookNotary().secret


def _sign(path: Path, content: bytes | memoryview) -> bytes:
    return hmac.digest(_get_secret() + path.name.encode(), content, "sha256")


def _load(path: Path) -> Any:
    """Unpickling can run code, so a file that this user has not signed counts as missing."""
    data = memoryview(path.read_bytes())
    if not hmac.compare_digest(data[:32], _sign(path, data[32:])):
        raise FileNotFoundError(path)
    return pickle.loads(data[32:])


def _keep(path: Path, result: Any) -> None:
    content = pickle.dumps(result)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    write_text(path.with_name(".gitignore"), "*\n")
    with write_atomically(path) as scratch, scratch.open("wb") as file:
        file.writelines([_sign(path, content), content])
    n_bytes = 0
    for fit in sorted(path.parent.glob(_OUR_FILES), key=os.path.getmtime, reverse=True):
        n_bytes += fit.stat().st_size
        if n_bytes > _MOST_BYTES:
            fit.unlink()


def cached(function: Callable[..., Any]) -> Callable[..., Any]:
    """Keep a slow call's result in the study, for the next time that its texts, settings and software are the same.

    Parameters
    ----------
    function : function
        One of stylo_lab's own, such as `sl.attribute`; or `getattr`, for a slow table of a result.

    Returns
    -------
    function
        It takes the same arguments, and gives the same result. Nothing is kept outside a study's folder, nor for
        a function that reads files, a method of a result, or a call with a function of your own.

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
    if function.__qualname__ not in _KEPT:
        return function

    @wraps(function)
    def call_or_load(*args: Any, **kwargs: Any) -> Any:
        file = StudyFile(_study_folder.get())
        if os.environ.get(SWITCH) == "off" or not (file.folder / NAME).is_file():
            return function(*args, **kwargs)
        try:
            call = json.dumps([function.__qualname__, args, kwargs], default=_describe_input)
        except TypeError:
            return function(*args, **kwargs)
        key = hashlib.sha256((_describe_software() + call).encode()).hexdigest()
        path = file.locate(f"{_FOLDER}/{key}.fit")
        with suppress(OSError):
            return _load(path)
        result = function(*args, **kwargs)
        with suppress(OSError):  # a read-only study does without
            _keep(path, result)
        return result

    return call_or_load
