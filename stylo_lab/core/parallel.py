"""Long loops: joblib workers and a progress bar."""

import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
_PATIENCE_SECONDS = 1
# A live picture shows the bars of its own redrawing.
progress_shown_by: ContextVar[Callable[[str], object] | None] = ContextVar("progress_shown_by", default=None)


@contextmanager
def _bar(label: str, total: int | None) -> Iterator[Callable[[int], object]]:
    """It goes away however the loop ends. In a notebook it is plain HTML, which leaves no widget behind."""
    if (show := progress_shown_by.get()) is None and "ipykernel" in sys.modules:
        from IPython.display import display

        handle = display({"text/plain": ""}, raw=True, display_id=True)
        show = handle and (lambda markup: handle.update({"text/html": markup, "text/plain": ""}, raw=True))
    if show is None:
        from tqdm import tqdm

        with tqdm(desc=label, total=total, leave=False, mininterval=0) as bar:
            yield lambda done: bar.update(done - bar.n)
        return
    try:
        yield lambda done: show(f'{label} <progress value="{done}" max="{total or 2 * done}"></progress>')
    finally:
        show("")


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """Show a bar once the loop has taken a second."""
    total, due = len(items) if isinstance(items, Sized) else total, time.monotonic() + _PATIENCE_SECONDS
    with ExitStack() as stack:
        update = None
        for done, item in enumerate(items, 1):
            yield item
            if (
                time.monotonic() > due
                and done != total
                and threading.current_thread() is threading.main_thread()
            ):
                update = update or stack.enter_context(_bar(label, total))
                update(done)
                due = time.monotonic() + _PATIENCE_SECONDS / 5


@cache
def _cores() -> int:
    from joblib import cpu_count

    return cpu_count()


def _in_threads(work: Callable[[Any], Result], items: Iterable[Any], threads: int) -> Iterator[Result]:
    """joblib's own threads are polled every 10 ms, which is much beside a slider's tenth of a second."""
    pool, running = ThreadPoolExecutor(threads), deque[Future]()
    try:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > 4 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def each(
    work: Callable[[Any], Result],
    items: Iterable[Any],
    label: str,
    n_jobs: int,
    *,
    shared: bool = False,
    total: int | None = None,
) -> Iterator[Result]:
    """Yield `work(item)` in order. Threads do the work unless `joblib.parallel_config` names a backend.

    shared: always use threads, since the data would take longer to send than to work on.
    """
    total = len(items) if isinstance(items, Sized) else total
    if total == 1 or n_jobs == 1:
        return progress(map(work, items), label, total)
    from joblib import Parallel, delayed, effective_n_jobs
    from joblib.parallel import ThreadingBackend, get_active_backend

    if shared or isinstance(get_active_backend(prefer="threads")[0], ThreadingBackend):
        return progress(
            _in_threads(work, items, _cores() if n_jobs == -1 else effective_n_jobs(n_jobs)), label, total
        )
    workers = Parallel(n_jobs, return_as="generator")
    return progress(workers(delayed(work)(item) for item in items), label, total)


def one_thread_each(wanted: bool) -> AbstractContextManager:
    """While several workers multiply matrices, threads of the library's own would only get in their way."""
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1, "blas") if wanted else nullcontext()
