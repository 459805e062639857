"""Trials like the case: passages of the known texts, scored by a fit that has not seen their work.

A fold holds out one of three things:
- a work, which shows what a true author scores;
- a whole author, which shows what a stranger scores;
- an author's works in one form, genre or period, which shows what a true author scores in another.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from .inputs import KIND_COLUMNS
from .kinds import match_kinds
from .representation.passages import make_pool, sample_passages
from .scorers.base import Fold
from .trials import AUTHOR, WORK

_SHORT_LENGTHS = (50, 125, 250, 500)  # in words
_LONG_LENGTHS = (1, 2, 4, 8)  # in pieces


def choose_tested_lengths(texts: pd.DataFrame, piece_length: int, usual_length: int) -> list[int]:
    """Return the lengths that two candidates or more, and two thirds of the average one's works, can supply."""
    works = texts.groupby("work").agg({"author": "first", "length": "sum"})
    works = works[works["author"].duplicated(keep=False)]  # a work can be held out if its author has another
    longest_by_author = np.sort(works.groupby("author")["length"].max())
    if len(longest_by_author) < 2:
        return []
    weights = 1 / works.groupby("author")["length"].transform("size")
    reach = np.quantile(works["length"], 1 / 3, weights=weights, method="inverted_cdf")
    reach = min(reach, longest_by_author[-2])
    short = (min(_SHORT_LENGTHS[0], usual_length), *_SHORT_LENGTHS[1:])
    lengths = [length for length in short if length <= min(reach, 0.8 * piece_length)]
    return lengths + [n * piece_length for n in _LONG_LENGTHS if n <= max(round(reach / piece_length), 1)]


def plan_tests(
    texts: pd.DataFrame, text_of_piece: np.ndarray, piece_length: int, lengths: list[int]
) -> tuple[pd.DataFrame, pd.DataFrame, sparse.csr_array]:
    """Choose the passages to hold out. Short ones are cut for the purpose, and longer ones are runs of known pieces.

    texts: each text's author, work and length, and the `most tests` that it may give at one length.
    Returns each test's author, work and length; the spans of the short ones; and the pool of `Tests`.
    """
    text_lengths = texts["length"].to_numpy()
    most = texts["most tests"].to_numpy()
    short = [sample_passages(text_lengths, length, most) for length in lengths if length < piece_length]
    spans = pd.concat(short or [sample_passages(text_lengths, 1, 0)], ignore_index=True)
    n_pieces = len(text_of_piece)
    n_rows = n_pieces + len(spans)
    tables = [spans[["text", "length"]]]
    pools = [make_pool(spans.index, n_pieces + spans.index, n_rows)]

    work_of_piece = texts["work"].to_numpy()[text_of_piece]
    by_work = np.argsort(work_of_piece, kind="stable")
    pieces_in_work = np.bincount(work_of_piece)
    first_of_work = pieces_in_work.cumsum() - pieces_in_work
    most_in_work = np.bincount(texts["work"], most).astype(int)
    for length in lengths[len(short) :]:
        run_size = length // piece_length
        runs = sample_passages(pieces_in_work, run_size, most_in_work)
        firsts = first_of_work[runs["text"]] + runs["start"].to_numpy()
        rows = by_work[firsts[:, None] + np.arange(run_size)]
        tables.append(pd.DataFrame({"text": text_of_piece[rows[:, 0]], "length": length}))
        pools.append(make_pool(np.repeat(np.arange(len(rows)), run_size), rows.ravel(), n_rows))
    table = pd.concat(tables, ignore_index=True)
    origins = texts[["author", "work"]].iloc[table["text"]].reset_index(drop=True)
    return origins.assign(length=table["length"]), spans, sparse.vstack(pools, format="csr")


def make_folds(
    works: pd.DataFrame, work_of_test: np.ndarray, n_candidates: int, most: tuple[int, int]
) -> Iterator[tuple[str, Fold]]:
    """Yield what each fold holds out (WORK, AUTHOR or a column of kinds), and the fold.

    works: each work's author, form, genre and year. most: the most folds of works, and of authors.
    """
    authors = works["author"].to_numpy()
    by_appearance = pd.factorize(authors)[0]  # the authors' own numbers depend on their names
    turns = np.argsort(np.argsort(by_appearance, kind="stable"))  # an author's works get consecutive turns
    is_testable = (np.bincount(authors)[authors] > 1) & (authors < n_candidates)
    most_of_works, most_of_authors = most
    plans = []
    for turn in range(most_of_works):
        is_held_out = is_testable & (turns % most_of_works == turn)
        plans.append((WORK, is_held_out, is_held_out))
    if authors.max() > 1:  # of two authors neither can be spared
        for turn in range(most_of_authors):
            is_held_out = by_appearance % most_of_authors == turn
            plans.append((AUTHOR, is_held_out, is_held_out))
    for column in KIND_COLUMNS:
        plans += [(column, *works_sets) for works_sets in _list_crossings(works, column)[:most_of_works]]
    for held_out, is_held_out, is_tested in plans:
        tests = np.flatnonzero(is_tested[work_of_test])
        if len(tests):
            yield held_out, Fold(is_held_out, tests)


def _list_crossings(works: pd.DataFrame, column: str) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return which works to hold out and which to test, so that a test's author is known only in another kind."""
    authors = works["author"].to_numpy()
    is_same_kind = match_kinds(works, works, column)
    crossings: dict[bytes, tuple[np.ndarray, np.ndarray]] = {}
    for work in np.flatnonzero(works[column].notna()):
        is_own = authors == authors[work]
        is_held_out = is_own & is_same_kind[work]
        if (is_own & ~is_held_out).any():
            _, is_tested = crossings.setdefault(
                is_held_out.tobytes(), (is_held_out, np.zeros(len(works), bool))
            )
            is_tested[work] = True
    return list(crossings.values())
