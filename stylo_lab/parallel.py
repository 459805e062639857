"""Long loops: joblib workers and a progress bar."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """Show a bar once the loop has taken a second."""
    from tqdm.auto import tqdm

    with tqdm(items, desc=label, total=total, delay=1, leave=False) as bar:
        yield from bar


def each(work: Callable[[Any], Result], items: Sequence[Any], label: str, n_jobs: int) -> Iterator[Result]:
    """Yield `work(item)` in order. Threads do the work unless `joblib.parallel_config` names a backend."""
    if len(items) == 1:
        return iter([work(items[0])])
    from joblib import Parallel, delayed

    workers = Parallel(n_jobs=n_jobs, prefer="threads", return_as="generator")
    return progress(workers(delayed(work)(item) for item in items), label, len(items))
