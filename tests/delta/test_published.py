"""Our numbers against the paper's and R stylo's."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from files import DATA_FOLDER

import stylo_lab as sl

STYLO = DATA_FOLDER / "reference" / "stylo"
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


def ours_and_published(language):
    counts, pairs = sl.load_counts(f"refcor-{language}"), []
    for (transform, metric, p), points in (
        sl.published(language).fillna({"p": 0}).groupby(["transform", "metric", "p"])
    ):
        ours = sl.sweep(counts, transform=transform, metric=metric, p=p or None, n_mfw=points.n_mfw, k=25)
        pairs += zip(ours.ari, points.ari)
    assert len(pairs) == 1002
    return np.array(pairs).T


@pytest.mark.parametrize("language", ["en", pytest.param("fr", marks=pytest.mark.slow)])
def test_the_curves_of_evert_et_al(language):
    errors = abs(np.subtract(*ours_and_published(language)))
    assert np.mean(errors <= 0.001) >= 0.8 and errors.mean() <= 0.006


@pytest.mark.slow
def test_the_german_curves_are_near_the_published_ones():
    """Two novels are missing, so no point need be exact; but the curves must be German's and no other's."""
    ours, published = ours_and_published("de")
    errors = abs(ours - published)
    assert (
        errors.mean() <= 0.04
        and np.mean(errors <= 0.1) >= 0.95
        and np.corrcoef(ours, published)[0, 1] >= 0.95
    )
    assert errors.mean() < abs(ours_and_published("en")[0] - published).mean() / 2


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


def test_the_documented_consensus_tree_has_stylos_groups():
    """The splits are from R's hclust and ape 5.7's consensus, which stylo calls. Rooted groups differ here."""
    platforms = sl.load_counts("manifestos")
    counts = platforms.subset(platforms.meta.index[8:17])
    page = (Path(__file__).parents[2] / "docs" / "exchange.md").read_text("utf-8")
    tree = eval(re.search(r"`(sl.consensus_tree\(.*?)`", page)[1], {"sl": sl, "counts": counts})
    groups = [set(counts.meta.index.get_indexer(texts).tolist()) for texts in tree.groups.texts]
    splits = {tuple(sorted(set(range(9)) - group if 0 in group else group)) for group in groups}
    assert splits == {(1, 2, 3, 5, 6), (1, 2, 3, 5, 6, 7, 8), (1, 2, 6), (3, 5)}
