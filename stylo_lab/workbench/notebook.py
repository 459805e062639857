"""What a live view needs of the notebook around it."""

import asyncio
import os
from collections import Counter
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

from IPython import get_ipython
from IPython.display import display

from .frames import Frame

_HINT = "Choose Run → Run All Cells to bring back the controls."
# A widget goes on working after the page is reloaded, but dies with its kernel; an ordinary output does the
# reverse. So each view is both, and the still is hidden while the widget is there. JupyterLab would print
# an error in place of a dead widget, which the script replaces.
_GLUE = """<style>
.jp-OutputArea-child:has(.stylo-glue), .jp-OutputArea-child:has(.stylo-live) + .jp-OutputArea-child {display: none}
.stylo-live, .stylo-live .widget-html-content {min-width: 0; overflow: visible}
.stylo-busy img, .stylo-busy table, .stylo-busy p {opacity: .25; transition: opacity .1s .25s}
.stylo-busy::before {content: "Working…"; position: absolute; margin: 1em; padding: .4em 1em; z-index: 1;
  background: #0072B2; color: white; animation: stylo-late .3s step-end}
@keyframes stylo-late {from {opacity: 0}}
</style><script class="stylo-glue">
window.styloLabWatch ??= setInterval(() => {
  for (const output of document.querySelectorAll(".jp-OutputArea:has(.stylo-glue) .jp-OutputArea-output.jupyter-widgets"))
    if (!output.children.length && output.textContent.startsWith("Error"))
      output.textContent = "HINT";
}, 100)
</script>""".replace("HINT", _HINT)
_STILL_SECONDS = 0.2
_views_in_cell: Counter[tuple[str, int]] = Counter()


def in_kernel() -> bool:
    return hasattr(get_ipython(), "kernel")


def _cell() -> str | None:
    """JupyterLab says which cell it runs. papermill does not."""
    return get_ipython().get_parent().get("metadata", {}).get("cellId") if in_kernel() else None


def is_attended() -> bool:
    return _cell() is not None


def view_key() -> str | None:
    """A name for the next view of this cell, which stays the same when the notebook is run again."""
    if (cell := _cell()) is None:
        return None
    _views_in_cell[place := (cell, get_ipython().execution_count)] += 1
    return f"{PurePath(os.environ.get('JPY_SESSION_NAME', 'notebook')).stem}, cell {cell[:8]}, view {_views_in_cell[place]}"


def show_both(widget: Any, frame: Frame) -> Callable[[Frame], None]:
    """Display a widget and its still. The function that is returned renews the still."""
    if not in_kernel():
        return lambda frame: None
    widget.add_class("stylo-live")
    display({"text/html": _GLUE, "text/plain": ""}, raw=True)
    display(widget._repr_mimebundle_() | {"text/plain": _HINT}, raw=True)
    handle = display(frame.still, metadata={"image/png": {"width": frame.width}}, raw=True, display_id=True)
    waiting: list[Any] = []

    def renew(frame: Frame) -> None:
        """A little later, or the browser would draw the hidden still before the picture."""
        while waiting:
            waiting.pop().cancel()
        waiting.append(soon(_STILL_SECONDS, lambda: handle.update(frame.still, raw=True)))

    return renew


def soon(seconds: float, job: Callable[[], None]) -> asyncio.TimerHandle | None:
    """Run a job once the kernel has been left alone for a moment; or at once, where there is no kernel."""
    if in_kernel():
        return asyncio.get_running_loop().call_later(seconds, job)
    job()
    return None
