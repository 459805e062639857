"""Block by block, the neighbours are those that the whole table of distances gives."""

import numpy as np
import pytest
import synthetic
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import stylo_lab as sl
from stylo_lab.delta import neighbour_search
from stylo_lab.delta.measures import MEASURES

COUNTS = synthetic.counts(authors=9, works=4, words=400, habit=0.15)


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(neighbour_search, "BLOCK_TEXTS", 7)
    monkeypatch.setattr(neighbour_search, "VALUES_AT_ONCE", 500)


def assert_as_in(d, near, k):
    for text, row in d.iterrows():
        expected, found = (
            row.drop(text).round(10).sort_index().sort_values(kind="stable")[:k],
            near.loc[[text]],
        )
        assert found.neighbour.tolist() == expected.index.tolist()
        np.testing.assert_allclose(found.distance, expected, atol=1e-9)
        assert found["rank"].tolist() == list(range(1, len(expected) + 1))


@pytest.mark.parametrize(
    "options", [*({"measure": name} for name in MEASURES), {"p": 0.5, "transform": "l2"}], ids=str
)
def test_every_measure(options):
    assert_as_in(
        sl.distances(COUNTS, n_mfw=80, **options), sl.neighbours(COUNTS, k=9, n_mfw=80, **options), 9
    )


def test_against_scipy_with_a_reference_and_a_metric_of_ones_own():
    reference = COUNTS.subset(COUNTS.meta.index[:12])
    z = sl.vectors(COUNTS, n_mfw=50, reference=reference)
    d = z.dot(z.T) * 0 + cdist(z, z, "sqeuclidean")
    near = sl.neighbours(COUNTS, n_mfw=50, reference=reference, metric=lambda a, b: ((a - b) ** 2).sum(), k=3)
    assert_as_in(d, near, 3)


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 999), st.integers(1, 30), st.sampled_from(["raw_cosine", "euclidean", "manhattan"]))
def test_ties_break_by_name_in_any_order_of_the_texts(seed, k, measure):
    random = np.random.default_rng(seed)
    counts = synthetic.from_rows(random.integers(1, 3, (20, 3)), [f"t{n:02}" for n in random.permutation(20)])
    assert_as_in(sl.distances(counts, measure), sl.neighbours(counts, measure, k=k), k)


def test_single_precision_never_decides():
    rows = 10**5 + np.random.default_rng(0).integers(0, 9, (20, 3))
    counts = synthetic.from_rows(rows)
    z = counts.frame().to_numpy() / counts.lengths.to_numpy()[:, None]
    d = 100 * cdist(z, z) + np.diag([np.inf] * 20)
    np.testing.assert_allclose(sl.neighbours(counts, "euclidean", k=1).distance, d.min(axis=1), rtol=1e-7)


def test_the_accuracy_is_that_of_the_table():
    pieces = sl.count(sl.sample(synthetic.corpus(authors=6, words=900, habit=0.25, drift=0.2), 300))
    expected = sl.score(sl.distances(pieces))["accuracy"]
    assert 0.2 < expected < 0.9
    for near in (sl.neighbours(pieces), sl.neighbours(pieces, k=1, other_works=True)):
        assert sl.score(near)["accuracy"] == pytest.approx(expected)
    with pytest.raises(ValueError, match="other_works=True"):
        sl.score(sl.neighbours(pieces, k=1))


def test_a_text_without_a_direction_is_named():
    rows = [[1, 2, 1]] * 9 + [[0, 0, 3]]
    with pytest.raises(ValueError, match="undefined for 't09'"):
        sl.neighbours(synthetic.from_rows(rows), "raw_cosine", n_mfw=1)
