import itertools

import kmedoids
import numpy as np
import pandas as pd
import pytest
import synthetic
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score, silhouette_score

import stylo_lab as sl
from stylo_lab.delta.partitions import METHODS, score_silhouette
from stylo_lab.delta.scoring import count_pairs, make_contingency_table, score_adjusted_rand


def on_a_line(**places):
    return pd.DataFrame(
        squareform(pdist(np.array(list(places.values()))[:, None])), list(places), list(places)
    )


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("k", [4, None, "authors", "silhouette"])
def test_separate_authors_are_found(method, k):
    counts = synthetic.counts(authors=4)
    assert adjusted_rand_score(counts.meta.author, sl.cluster(sl.distances(counts), k, method=method)) == 1


def test_many_texts_use_the_faster_pam():
    counts = synthetic.counts(authors=3, works=180, words=300, habit=1)
    assert adjusted_rand_score(counts.meta.author, sl.cluster(sl.distances(counts, n_mfw=50))) == 1


@pytest.mark.parametrize("method", ["ward", "average", "complete", "single"])
def test_trees_equal_scipy(english, method):
    d = sl.distances(english, "burrows", n_mfw=100)
    tree = hierarchy.linkage(squareform(d), method)
    np.testing.assert_allclose(sl.linkage(d, method=method), tree)
    assert (
        adjusted_rand_score(hierarchy.fcluster(tree, 25, "maxclust"), sl.cluster(d, 25, method=method)) == 1
    )


@pytest.mark.parametrize("method", ["pam", "ward", "single"])
def test_ties_do_not_depend_on_the_order_of_texts(english, method):
    d = sl.distances(english, transform="ternary", p=1, n_mfw=10)
    shuffled = d.sample(frac=1, random_state=0).index
    labels = sl.cluster(d.loc[shuffled, shuffled], 25, method=method)
    assert labels.nunique() == 25
    assert labels[d.index].equals(sl.cluster(d, 25, method=method))


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=2, max_size=30))
def test_ari_equals_scikit_learn(pairs):
    authors, labels = np.array(pairs).T
    assert score_adjusted_rand(count_pairs(make_contingency_table(authors, labels))) == pytest.approx(
        adjusted_rand_score(authors, labels)
    )


def test_silhouette_equals_scikit_learn(english):
    d = sl.distances(english, n_mfw=100)
    labels = sl.cluster(d, 40).to_numpy()
    assert score_silhouette(d.to_numpy(), labels) == pytest.approx(
        silhouette_score(d, labels, metric="precomputed")
    )


def test_scores_by_hand():
    d = on_a_line(a_1=0, a_2=3, b_1=4, b_2=10, anonymous=3.1)
    scores = sl.score(d, pd.Series([1, 1, 1, 2, 2], d.index), meta=synthetic.authors(d))
    assert scores["errors"] == 1
    assert scores["accuracy"] == 0.5  # a_2 and b_1 choose each other
    assert scores["separation"] == pytest.approx((5.5 - 4.5) / np.std([3, 6, 4, 10, 1, 7]))


def test_a_piece_is_not_scored_against_its_own_work():
    d = on_a_line(**{"a_x#1": 0, "a_x#2": 0.1, "b_x": 1, "a_y": 5, "b_y": 5.5})
    assert sl.score(d, meta=synthetic.authors(d))["accuracy"] == 0


@pytest.mark.parametrize(
    ("options", "message"), [({"k": 9}, "Too few"), ({"k": 0}, "k must"), ({"method": "wart"}, "'ward'")]
)
def test_refusals(options, message):
    with pytest.raises(ValueError, match=message):
        sl.cluster(on_a_line(a=0, b=1, c=3), **options)


def test_a_sweep_equals_the_stages_run_one_by_one(english):
    grid = {
        "scaling": ["z", "eder"],
        "transform": ["none", "l2", "ternary"],
        "metric": ["minkowski", "angular"],
        "p": [0.5, 2],
        "n_mfw": [700, 20, 150],
    }
    table = sl.sweep(english, **grid, clustering=["pam", "ward"])
    points = list(itertools.product(*grid.values(), ["pam", "ward"]))
    assert len(table) == len(points) and not table.isna().any(axis=None)
    for row, (*settings, method) in zip(table.to_dict("records"), points):
        options = dict(zip(grid, settings))
        d = sl.distances(english, **options | ({"p": None} if options["metric"] == "angular" else {}))
        expected = options | sl.score(d, sl.cluster(d, method=method)).to_dict()
        assert {name: row[name] for name in expected} == pytest.approx(expected)


def test_a_sweep_of_named_measures_has_no_gaps():
    table = sl.sweep(synthetic.counts(), ["cosine", "burrows", "chi2"], n_mfw=[50, 10**6, None])
    assert len(table) == 9 and not table.isna().any(axis=None) and (table.ari == 1).all()


def test_scores_need_authors():
    with pytest.raises(ValueError, match="two known authors"):
        sl.sweep(synthetic.from_rows([[1, 2], [2, 1], [3, 1]]))


def test_medoids_are_those_of_pam(english):
    d = sl.distances(english, n_mfw=300)
    pam = kmedoids.pam(d.to_numpy(), 6, init="build")
    assert set(sl.medoids(d, sl.cluster(d, 6))) == set(d.index[pam.medoids])
