import itertools

import numpy as np
import pandas as pd
import pytest
import synthetic
from files import DATA_FOLDER
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import squareform

import stylo_lab as sl
from stylo_lab.fingerprints.summaries import adjust_holm


def test_chi_square_by_hand():
    d = sl.distances(synthetic.from_rows([[10, 5, 0, 3], [4, 9, 6, 0]]), "chi2")
    assert d.iloc[0, 1] == pytest.approx(3.174133, abs=1e-6)


@given(st.lists(st.lists(st.integers(0, 9), min_size=6, max_size=6).filter(any), min_size=2, max_size=5))
def test_chi_square_equals_scipy(rows):
    d = sl.distances(synthetic.from_rows(rows), "chi2")
    for one, other in itertools.combinations(range(len(rows)), 2):
        pair = np.array([rows[one], rows[other]])
        pair = pair[:, pair.any(axis=0)]
        assert d.iloc[one, other] == pytest.approx(
            stats.chi2_contingency(pair, correction=False)[0] / pair.shape[1]
        )


def test_chi_square_takes_all_features_and_needs_raw_counts(english):
    pair = english.subset(["dickens_bleak", "eliot_adam"])
    assert sl.distances(pair, "chi2").equals(sl.distances(pair, "chi2", n_mfw=None))
    with pytest.raises(ValueError, match="raw counts"):
        sl.distances(sl.read_table(DATA_FOLDER / "reference/stylo/table_with_frequencies.txt"), "chi2")


@given(st.integers(0, 999), st.integers(2, 12), st.sampled_from([1, 2, 9]))
def test_category_test_equals_scipy(seed, size, digits):
    names = [f"a_{i}" for i in range(size)] + [f"b_{i}" for i in range(10)] + ["c_1", "c_2", "questioned"]
    d = synthetic.points(names, seed).round(digits)  # rounding makes ties, and those change SciPy's method
    labels = pd.Series([name[0] if "_" in name else None for name in names], names)
    p, kruskal = sl.category_test(d, labels), sl.kruskal_test(d, labels)
    for text in ("a_0", "b_3", "c_1", "questioned"):
        others = labels.drop(text).dropna()
        for category in "abc":
            near, rest = (
                d.loc[text, others.index[side]] for side in (others == category, others != category)
            )
            assert p.loc[text, category] == stats.mannwhitneyu(near, rest, alternative="less").pvalue
        assert kruskal.p[text] == pytest.approx(
            stats.kruskal(*(g for _, g in d.loc[text].groupby(others))).pvalue
        )


def test_a_text_is_never_compared_with_its_own_work():
    samples = sl.count(sl.sample(synthetic.corpus(habit=0, drift=1), 500))
    d = sl.distances(samples, "chi2")
    siblings = [name for name in d.index if name.startswith("a00_w00")][1:]
    whole, without = (
        sl.category_test(one, per_work=False) for one in (d, d.drop(index=siblings, columns=siblings))
    )
    assert whole.iloc[0].equals(without.iloc[0])
    means = d.iloc[0].groupby(samples.meta.work).mean()
    expected = stats.mannwhitneyu(means.iloc[1:3], means.iloc[3:], alternative="less").pvalue
    assert sl.category_test(d).iloc[0, 0] == expected


def test_the_level_holds_if_each_work_counts_once():
    d = sl.distances(sl.count(sl.sample(synthetic.corpus(works=8, habit=0, drift=1), 400)), "chi2")
    assert 0.025 < sl.shuffled_rate(d) < 0.06
    assert sl.shuffled_rate(d, per_work=False) > 0.1


def test_verdicts_and_homogeneity():
    texts = dict(synthetic.corpus(works=7).texts)
    texts["questioned"], texts["solo_1"] = texts.pop("a01_w03"), synthetic.corpus(seed=9).texts["a00_w00"]
    p = sl.category_test(sl.distances(sl.count(sl.Corpus(texts)), "chi2"))
    table = sl.verdicts(p)
    assert table.verdict["questioned"] == "matches a01" and "no other work" in table.verdict["solo_1"]
    assert table["adjusted p"]["questioned"] == pytest.approx(4 * p.loc["questioned", "a01"])
    assert (sl.verdicts(p, family="table")["adjusted p"] > table["adjusted p"]).any()
    assert sl.homogeneity(p)["own significant"].to_dict() == {"a00": 1, "a01": 1, "a02": 1}
    assert sl.category_scores(p)["right first"] == 1


def test_holm_by_hand():
    np.testing.assert_allclose(adjust_holm(np.array([0.04, 0.01, 0.03, 0.9])), [0.09, 0.04, 0.09, 0.9])


@pytest.mark.parametrize("method", ["mean", "any", "all"])
@pytest.mark.parametrize("dependence", [0, 0.7, 1])
def test_combined_tests_hold_their_level_under_dependence(method, dependence):
    noise = np.random.default_rng(0).normal(size=(5, 20_000, 1))
    tests = [
        pd.DataFrame(stats.norm.cdf(dependence**0.5 * noise[0] + (1 - dependence) ** 0.5 * own))
        for own in noise[1:]
    ]
    assert (sl.combine_tests(tests, method=method) <= 0.05).mean(axis=None) <= 0.055
    by_hand = [pd.DataFrame([[0.01]]), pd.DataFrame([[0.03]])]
    assert (
        sl.combine_tests(by_hand, method=method).iloc[0, 0]
        == {"mean": 0.04, "any": 0.02, "all": 0.03}[method]
    )


def test_ranked_pairs():
    d = synthetic.points(["a_1", "a_2", "b_1", "x"])
    pairs = sl.ranked_pairs(d, meta=synthetic.authors(d))
    assert list(pairs.distance) == sorted(squareform(d)) and pairs["same category"].sum() == 1
