"""Every job at a usual size, and at ten times it in three ways. Arguments limit it to the jobs that start with them."""

import contextlib
import io
import math
import multiprocessing
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
import psutil

from . import seconds, show
from .jobs import FIXED, LINEAR, PAIRWISE
from .workloads import Workload

SIZES = {
    "usual": {"authors": 25, "texts": 300, "words": 1000},
    "more texts": {"authors": 25, "texts": 3000, "words": 1000},
    "longer texts": {"authors": 25, "texts": 300, "words": 10_000},
    "more authors": {"authors": 250, "texts": 3000, "words": 1000},
}
_WARM_UP = {"authors": 9, "texts": 36, "words": 1000}
_PATIENCE_SECONDS = 120
# Below these the clock and the allocator decide, so a ratio starts from them. A sort may add half.
_LEAST_SECONDS, _LEAST_MB, _SLACK = 0.02, 20, 1.5


def _report(work: Callable[[], Any], pipe: Any) -> None:
    process, done = psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.005):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    try:
        pipe.send((seconds(work), (max(sizes) - sizes[0]) / 1e6))
    except Exception as error:
        pipe.send(error)
    done.set()


def measured(work: Callable[[], Any]) -> tuple[float, float]:
    """Seconds and added megabytes, in a copy of this process, so that no job warms a cache for the next."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    (child := context.Process(target=_report, args=(work, theirs))).start()
    answer = ours.recv() if ours.poll(_PATIENCE_SECONDS) else (math.inf, math.nan)
    child.kill()
    child.join()
    if isinstance(answer, Exception):
        raise answer
    return answer


def main(starts: tuple[str, ...] = ("",)) -> None:
    jobs = {name: job for name, job in (LINEAR | PAIRWISE | FIXED).items() if name.startswith(starts)}
    found = {}
    plt.switch_backend("agg")
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.chdir(scratch),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        warnings.simplefilter("ignore")
        for size, shape in ({"warm": _WARM_UP} | SIZES).items():
            workload = Workload(Path(scratch, size), **shape)
            for name, job in jobs.items():
                if size == "warm":
                    job(workload)()
                elif size == "usual" or name not in FIXED:
                    found[name, size] = measured(job(workload))
                    print(
                        f"\r{size}, {name}: {found[name, size][0]:.2f} s, {found[name, size][1]:.0f} MB",
                        file=sys.stderr,
                    )
                plt.close("all")
    table = (
        pd.DataFrame(found, ["s", "MB"]).T.unstack().reindex(list(jobs)).reindex(columns=list(SIZES), level=1)
    )
    allowed = pd.DataFrame(10.0, table.index, list(SIZES))
    allowed.loc[allowed.index.isin(PAIRWISE), ["more texts", "more authors"]] = 100
    too_fast = sum(
        table[unit].div(table[unit, "usual"].clip(lower=least), axis=0).gt(_SLACK * allowed).sum(axis=1)
        for unit, least in (("s", _LEAST_SECONDS), ("MB", _LEAST_MB))
    )
    table.columns = [f"{size}, {unit}" for unit, size in table.columns]
    show("growth", table.assign(**{"grows too fast": too_fast > 0}))


if __name__ == "__main__":
    main(tuple(sys.argv[1:]) or ("",))
