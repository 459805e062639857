"""From the request for a page to its first picture, in a real browser."""

import statistics
import tempfile
import time
from pathlib import Path

import stylo_lab as sl
from tests.browser_driver import browsing, serving, wait_until_drawn

PAGES = ("00_your_texts", "01_start_here", "05_your_corpus", "08_who_wrote_this", "12_who_wrote_which_part")
_READING_SECONDS = 4  # that a reader stays on a page, at the least
_FIRST_ANSWER = ".stylo-answer :is(img, table)"


def measure_openings(texts: str, scratch: Path) -> dict[str, tuple[float, float]]:
    """For each page, the median seconds to its first picture or table: without a spare kernel, and with one."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    study = sl.open_study(folder, source=texts)
    study.correct(study["corpus"].meta.index[0], role="questioned")
    seconds = {}
    with serving(folder) as server, browsing() as context:
        context.set_default_timeout(300_000)
        page = context.new_page()

        def time_visit(name: str, *, takes_spare_first: bool = False) -> float:
            page.wait_for_timeout(1000 * _READING_SECONDS)
            if takes_spare_first:
                address = f"{server.address}/api/kernels"
                taken = context.request.post(f"{address}?token={server.token}").json()["id"]
                context.request.delete(f"{address}/{taken}?token={server.token}")
            started = time.perf_counter()
            page.goto(f"{server.address}/voila/render/{name}.ipynb?token={server.token}", wait_until="commit")
            page.wait_for_function("selector => document.querySelector(selector)", arg=_FIRST_ANSWER)
            taken_seconds = time.perf_counter() - started
            wait_until_drawn(page)
            return taken_seconds

        for name in PAGES:
            time_visit(name)
            with_spare = statistics.median(time_visit(name) for _ in range(3))
            seconds[name] = (time_visit(name, takes_spare_first=True), with_spare)
    return seconds
