"""Our numbers against the paper's and R stylo's."""

import numpy as np
import pandas as pd
import pytest

import stylo_lab as sl
from stylo_lab.core.files import bundled

STYLO = bundled("data") / "reference" / "stylo"
AS_IN_STYLO = {
    "delta": "burrows",
    "wurzburg": "cosine",
    "argamon": "argamon",
    "eder": "eder",
    "simple": "eder_simple",
    "minmax": "minmax",
    "cosine": "raw_cosine",
    "manhattan": "manhattan",
    "euclidean": "euclidean",
    "canberra": "canberra",
}


@pytest.mark.parametrize(
    ("language", "exact", "mean_error"), [("en", 0.8, 0.006), ("fr", 0.8, 0.006), ("de", 0, 0.04)]
)
def test_the_curves_of_evert_et_al(language, exact, mean_error):
    counts, errors = sl.load_counts(f"refcor-{language}"), []
    for (transform, metric, p), points in (
        sl.published(language).fillna({"p": 0}).groupby(["transform", "metric", "p"])
    ):
        ours = sl.sweep(counts, transform=transform, metric=metric, p=p or None, n_mfw=points.n_mfw, k=25)
        errors += list(abs(ours.ari.to_numpy() - points.ari.to_numpy()))
    assert len(errors) == 1002
    assert np.mean(np.array(errors) <= 0.001) >= exact
    assert np.mean(errors) <= mean_error


@pytest.fixture(scope="module")
def table():
    return sl.read_table(STYLO / "table_with_frequencies.txt")


@pytest.mark.parametrize(("theirs", "ours"), AS_IN_STYLO.items())
def test_stylo_distances(table, theirs, ours):
    expected = pd.read_csv(STYLO / "distances.csv")
    d = sl.distances(table, ours)
    np.testing.assert_allclose(
        [d.loc[a, b] for a, b in zip(expected.a, expected.b)], expected[theirs], rtol=0, atol=1e-9
    )


@pytest.mark.parametrize("method", ["ward.D", "ward.D2"])
def test_stylo_ward_heights(table, method):
    heights = sl.linkage(sl.distances(table, "burrows"), method=method)[:, 2]
    np.testing.assert_allclose(heights, pd.read_csv(STYLO / "ward_heights.csv")[method], rtol=0, atol=1e-9)


def test_stylo_gephi_files(table, tmp_path):
    sl.write_gephi(sl.consensus_network(table, "burrows", n_mfw=100), tmp_path)
    for name in ("EDGES.csv", "NODES.csv"):
        assert (tmp_path / name).read_text().split() == (STYLO / name).read_text().split()


def test_stylo_distance_table(table, tmp_path):
    sl.write_distances(sl.distances(table, "burrows"), tmp_path / "d.txt")
    ours, theirs = (
        pd.read_csv(path, sep=" ") for path in (tmp_path / "d.txt", STYLO / "distance_table_100mfw_0c.txt")
    )
    pd.testing.assert_frame_equal(ours, theirs, rtol=0, atol=1e-9)


def test_stylo_word_list(table):
    assert sl.read_wordlist(STYLO / "wordlist.txt") == list(table.features)
