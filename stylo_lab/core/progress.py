"""The progress bar of a long loop."""

import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
_PATIENCE_SECONDS = 1
# A live picture shows the bars of its own redrawing.
progress_shown_by: ContextVar[Callable[[str], object] | None] = ContextVar("progress_shown_by", default=None)


def _open_html_display() -> Callable[[str], object] | None:
    """Return a function that shows markup in a notebook. Plain HTML leaves no widget behind."""
    if progress_shown_by.get() is not None:
        return progress_shown_by.get()
    if "ipykernel" not in sys.modules:
        return None
    from IPython.display import display

    handle = display({"text/plain": ""}, raw=True, display_id=True)
    if handle is None:
        return None
    return lambda markup: handle.update({"text/html": markup, "text/plain": ""}, raw=True)


@contextmanager
def _open_bar(label: str, total: int | None) -> Iterator[Callable[[int], object]]:
    """Yield a function that takes the number of items done. The bar goes away however the loop ends."""
    show = _open_html_display()
    if show is None:
        from tqdm import tqdm

        with tqdm(desc=label, total=total, leave=False, mininterval=0) as bar:
            yield lambda done: bar.update(done - bar.n)
        return
    try:
        yield lambda done: show(f'{label} <progress value="{done}" max="{total or 2 * done}"></progress>')
    finally:
        show("")


def announce_step(number: int, total: int, label: str) -> None:
    """Tell a live view which step of a long job has begun. Anywhere else this does nothing."""
    show = progress_shown_by.get()
    if show is not None:
        show(f'Step {number} of {total}: {label} <progress value="{number - 1}" max="{total}"></progress>')


def show_progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """Yield the items, and show a bar once the loop has taken a second."""
    if isinstance(items, Sized):
        total = len(items)
    is_seen = progress_shown_by.get() is not None or threading.current_thread() is threading.main_thread()
    due = time.monotonic() + _PATIENCE_SECONDS
    update = None
    with ExitStack() as stack:
        for done, item in enumerate(items, 1):
            yield item
            if is_seen and done != total and time.monotonic() > due:
                if update is None:
                    update = stack.enter_context(_open_bar(label, total))
                update(done)
                due = time.monotonic() + _PATIENCE_SECONDS / 5
