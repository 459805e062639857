"""A button that does something, and a line that says what came of it."""

import base64
import html
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import ipywidgets

from ...core.progress import progress_shown_by
from ..rendering.markup import render_prose

_LARGEST_DOWNLOAD = 50 * 10**6  # bytes; a link holds the whole file


def attempt(action: Callable[[], str | None], status: Any, explain: Callable[[BaseException], str]) -> str:
    """Run an action, and show its progress in `status`. Returns the markup that it gives, or that of its error."""
    status.value = render_prose("Working…")
    token = progress_shown_by.set(lambda bar: setattr(status, "value", bar or render_prose("Working…")))
    try:
        return action() or ""
    except (Exception, KeyboardInterrupt) as error:
        return render_prose(f"That did not work. {explain(error)}", "stylo-problem")
    finally:
        progress_shown_by.reset(token)


def make_button(label: str, on_click: Callable[[], Any], style: str = "") -> Any:
    button = ipywidgets.Button(description=label, button_style=style)
    button.on_click(lambda _: on_click())
    return button


def offer_files(paths: Sequence[Path], remarks: Sequence[str] = ()) -> str:
    """Say where saved files are, with a link to each. The browser fetches a single file at once."""
    links = []
    for path in paths:
        name = html.escape(path.name)
        if path.stat().st_size > _LARGEST_DOWNLOAD:
            links.append(name)
            continue
        address = f"data:application/octet-stream;base64,{base64.b64encode(path.read_bytes()).decode()}"
        fetch = f' class="stylo-fetch" id="{uuid.uuid4().hex}"' if len(paths) == 1 else ""
        links.append(f'<a download="{name}"{fetch} href="{address}">{name}</a>')
    folder = html.escape(str(paths[0].parent))
    saved = f'<p class="mathjax_ignore">Saved in {folder}: {", ".join(links)}</p>'
    return saved + "".join(render_prose(remark, "stylo-remark") for remark in remarks)
