"""The one place where work is cut into chunks and shared between workers."""

import math
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any, TypeVar

import numpy as np

from .progress import show_progress

Item = TypeVar("Item")
Result = TypeVar("Result")

BATCH_CHARACTERS = 1_000_000  # short texts are split together; a batch this size stays in the cache
_TASKS_AHEAD = 4  # for each thread
_every_core: ContextVar[int | None] = ContextVar("every_core", default=None)  # what n_jobs=-1 stands for


def make_chunks(length: int, size: int) -> list[slice]:
    """Cut range(length) into slices of `size`, as scikit-learn's gen_batches does."""
    size = max(size, 1)
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def make_batches(
    items: Iterable[Item], size: Callable[[Any], int] = lambda text: text.size
) -> list[list[Item]]:
    """Group texts into runs of about equal size, up to about BATCH_CHARACTERS. A longer one stays alone."""
    items = list(items)
    sizes = np.array([size(item) for item in items], dtype=np.int64)
    if sizes.sum() <= BATCH_CHARACTERS / 4:
        return [items] if items else []
    n_batches = 2 * math.ceil(sizes.sum() / (2 * BATCH_CHARACTERS))  # even, to keep two cores busy to the end
    middles = sizes.cumsum() - sizes / 2
    batches: dict[int, list[Item]] = {}
    for item, number in zip(items, (middles // (sizes.sum() / n_batches)).tolist()):
        batches.setdefault(number, []).append(item)
    return list(batches.values())


@contextmanager
def limit_workers(n_jobs: int) -> Iterator[None]:
    """Hold all that runs within to the user's `n_jobs`, matrix products too."""
    token = _every_core.set(_count_threads(n_jobs))
    try:
        with limit_blas_threads(n_jobs == 1):
            yield
    finally:
        _every_core.reset(token)


def _count_threads(n_jobs: int) -> int:
    """Read `n_jobs` as joblib does: -1 is every core that we may use, and -2 all but one."""
    if n_jobs > 0:
        return n_jobs
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max((_every_core.get() or cores) + 1 + n_jobs, 1)


def _map_in_threads(work: Callable[[Any], Result], items: Iterable[Any], n_threads: int) -> Iterator[Result]:
    """joblib's own threads are polled every 10 ms, which is much beside a slider's tenth of a second."""
    pool = ThreadPoolExecutor(n_threads)
    running: deque[Future] = deque()
    try:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > _TASKS_AHEAD * n_threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _user_chose_processes() -> bool:
    """Say whether `joblib.parallel_config` names a backend other than threads."""
    if "joblib" not in sys.modules:
        return False
    from joblib.parallel import ThreadingBackend, get_active_backend

    backend, _ = get_active_backend(prefer="threads")
    return not isinstance(backend, ThreadingBackend)


def map_parallel(
    work: Callable[[Any], Result],
    items: Iterable[Any],
    label: str,
    n_jobs: int,
    *,
    shared: bool = False,
    total: int | None = None,
) -> Iterator[Result]:
    """Yield `work(item)` in order, under a progress bar. Threads do it, unless joblib is told otherwise.

    shared: always use threads, since the data would take longer to send than to work on.
    """
    if isinstance(items, Sized):
        total = len(items)
    results: Iterable[Result]
    if total == 1 or n_jobs == 1 or _every_core.get() == 1:
        results = map(work, items)
    elif not shared and _user_chose_processes():
        from joblib import Parallel, delayed

        results = Parallel(n_jobs, return_as="generator")(delayed(work)(item) for item in items)
    else:
        results = _map_in_threads(work, items, _count_threads(n_jobs))
    return show_progress(results, label, total)


def limit_blas_threads(wanted: bool) -> AbstractContextManager:
    """While several workers multiply matrices, threads of the library's own would only get in their way."""
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1, "blas") if wanted else nullcontext()
