"""Measurements that take too long, or vary too much, to be tests. Run them with `make benchmark`."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from unittest.mock import patch

import pandas as pd

import stylo_lab as sl

OUT = Path("build", "benchmarks")
LANGUAGES = ("en", "fr", "de")
_PEAK = """
import psutil, sys
if sys.platform == "linux":  # getrusage would count the parent's memory too
    peak = 1024 * int(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
elif sys.platform == "win32":
    peak = psutil.Process().memory_info().peak_wset
else:
    import resource
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(peak / 1e6)
"""


def find_left_out_model(half: str) -> Path:
    return Path(__file__).with_name("model") / f"without_{half.replace(' ', '_').lower()}.json"


def leaving_out(language: str) -> AbstractContextManager:
    """Let the verdicts come from a model that has seen no text in this language, nor in its half of the corpora."""
    path = find_left_out_model("English" if language == "en" else "other languages")
    return patch("stylo_lab.attribution.ratios.load_coefficients", return_value=json.loads(path.read_bytes()))


def show(name: str, table: pd.DataFrame) -> None:
    sl.export(table, OUT / f"{name}.csv")
    print(f"\n{name}\n{table.round(3).to_string()}", flush=True)


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """Return the median of a few runs."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def in_new_process(code: str) -> tuple[float, float, list[float]]:
    """Return the seconds, the peak megabytes, and the numbers that the code printed."""
    started = time.perf_counter()
    done = subprocess.run([sys.executable, "-c", code + _PEAK], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr[-2000:])
    *printed, peak = map(float, done.stdout.split())
    return time.perf_counter() - started, peak, printed
