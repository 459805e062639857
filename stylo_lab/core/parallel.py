"""Long loops: joblib workers and a progress bar."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
_PATIENCE_SECONDS = 1


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """Show a bar once the loop has taken a second. In a notebook even a hidden bar costs a widget."""
    started, remaining = time.monotonic(), iter(items)
    for done, item in enumerate(remaining, 1):
        yield item
        if time.monotonic() - started > _PATIENCE_SECONDS:
            from tqdm.auto import tqdm

            total = len(items) if isinstance(items, Sized) else total
            yield from tqdm(remaining, desc=label, total=total, initial=done, leave=False)


def each(
    work: Callable[[Any], Result], items: Sequence[Any], label: str, n_jobs: int, *, shared: bool = False
) -> Iterator[Result]:
    """Yield `work(item)` in order. Threads do the work unless `joblib.parallel_config` names a backend.

    shared: always use threads, since the data would take longer to send than to work on.
    """
    if len(items) == 1 or n_jobs == 1:
        return progress(map(work, items), label, len(items))
    from joblib import Parallel, delayed

    workers = Parallel(n_jobs, "threading" if shared else None, prefer="threads", return_as="generator")
    return progress(workers(delayed(work)(item) for item in items), label, len(items))
