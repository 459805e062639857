"""Fit the verdict model, and write its coefficients. Those that leave out a half of the corpora go beside this file."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from stylo_lab.attribution.representation.vectorizer import FACTS
from stylo_lab.core.files import find_bundled
from stylo_lab.core.parallel import limit_workers

from .. import find_left_out_model
from .cases import MORE_CASES, USUAL_WORDS, Case, draw_case
from .network import Described, describe_case, find_ceiling, fit_networks
from .weights import SETS, draw_problems, fit_weights
from .works import HALVES

N_PROBLEMS = 600  # for the weights, in each half
N_CASES = 3000  # for the network, likewise


def fit_slopes(half: int) -> np.ndarray:
    with limit_workers(1):
        return fit_weights(list(draw_problems(HALVES[half], N_PROBLEMS)))


def draw_more_cases(half: int) -> Iterator[Case]:
    for turn, (design, n_cases) in enumerate(MORE_CASES.items(), 2):
        for number in range(n_cases):
            yield draw_case(HALVES[half], [turn, half, number], USUAL_WORDS, design)


def describe_cases(half: int, slopes: np.ndarray) -> list[Described]:
    weights = dict(zip(SETS, slopes))
    usual = (draw_case(HALVES[half], [1, half, number]) for number in range(N_CASES))
    with limit_workers(1):
        return [describe_case(case, weights) for case in chain(usual, draw_more_cases(half))]


def write_model(path: Path, about: str, slopes: np.ndarray, networks: list[Any], ceiling: float) -> None:
    weights = {name: rows.tolist() for name, rows in zip(SETS, slopes)}
    model = {
        "about": about,
        "ceiling": ceiling,
        "facts": FACTS,
        "feature weights": weights,
        "networks": networks,
    }
    rounded = json.loads(json.dumps(model), parse_float=lambda number: round(float(number), 4))
    text = json.dumps(rounded, indent=1, ensure_ascii=False)
    in_rows = re.sub(r'\{\s+"least"[^}]*\}|\[[-\d.,e\s]+\]', lambda row: " ".join(row[0].split()), text)
    path.write_text(in_rows + "\n", encoding="utf-8", newline="")


def write_models(slopes: list[np.ndarray], cases: list[list[Described]]) -> None:
    networks = [fit_networks(own) for own in cases]
    left_out = [
        (case.weigh(networks[1 - half], np.inf), case.is_same) for half in (0, 1) for case in cases[half]
    ]
    log_ratios, is_same = (np.concatenate([table.ravel() for table in tables]) for tables in zip(*left_out))
    ceiling = find_ceiling(log_ratios, is_same)
    for half, name in enumerate(HALVES):
        about = f"Fitted without the corpora in {name}, for the benchmarks."
        write_model(find_left_out_model(name), about, slopes[1 - half], networks[1 - half], ceiling)
    about = "The coefficients of the verdict model. `make model` rebuilds them, and docs/attribution.md explains them."
    everything = fit_networks([*cases[0], *cases[1]])
    write_model(
        find_bundled("data") / "verdict_model.json", about, np.mean(slopes, axis=0), everything, ceiling
    )


def main() -> None:
    with Parallel(n_jobs=2) as in_parallel:
        slopes = in_parallel(delayed(fit_slopes)(half) for half in (0, 1))
        # Each half is described with the other's weights, as a user's texts will be with weights that never saw them.
        cases = in_parallel(delayed(describe_cases)(half, slopes[1 - half]) for half in (0, 1))
    write_models(slopes, cases)


if __name__ == "__main__":
    main()
