"""The stages behind the explorer's views, and the corpus check."""

import numpy as np
import pandas as pd
import pytest
import synthetic
from scipy.cluster.hierarchy import to_tree
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA

import stylo_lab as sl

COUNTS = synthetic.counts()


def test_three_separate_authors_have_full_support(tmp_path):
    tree = sl.consensus_tree(COUNTS, n_mfw=range(20, 201, 20))
    support = dict(zip(tree.groups.texts, tree.groups.support))
    assert [support[tuple(texts.index)] for _, texts in COUNTS.meta.groupby("author")] == [1, 1, 1]
    sl.write_newick(tree, tmp_path / "t")
    assert (tmp_path / "t").read_text().count(")1") >= 3


@pytest.mark.parametrize("strength", [0.5, 0.8])
def test_support_is_the_share_of_trees(english, strength):
    sizes, found = [50, 100, 200, 400, 800, 1600], []
    for size in sizes:
        nodes = to_tree(sl.linkage(sl.distances(english, n_mfw=size)), rd=True)[1][75:-1]
        found += [tuple(sorted(english.meta.index[node.pre_order()])) for node in nodes]
    expected = {
        group: found.count(group) / 6 for group in found if found.count(group) >= max(4, 6 * strength)
    }
    groups = sl.consensus_tree(english, n_mfw=sizes, strength=strength).groups
    assert dict(zip(groups.texts, groups.support)) == expected


@pytest.mark.parametrize("n_mfw", [5, 50])
def test_pca_equals_scikit_learn(n_mfw):
    ours, theirs = sl.pca(COUNTS, n_mfw=n_mfw), PCA(2)
    np.testing.assert_allclose(
        abs(ours.scores), abs(theirs.fit_transform(sl.vectors(COUNTS, n_mfw=n_mfw))), atol=1e-9
    )
    np.testing.assert_allclose(abs(ours.loadings), abs(theirs.components_.T), atol=1e-9)
    np.testing.assert_allclose(ours.explained, theirs.explained_variance_ratio_)


def test_mds_recovers_a_plane():
    d = sl.distances(COUNTS, "quadratic", n_mfw=2)
    np.testing.assert_allclose(squareform(pdist(sl.mds(d).scores)), d, atol=1e-9)


@pytest.mark.parametrize(
    ("measure", "power"), [("cosine", 1), ("burrows", 1), ("eder", 1), ("quadratic", 2), ("chi2", 1)]
)
def test_contributions_add_up_to_the_distance(measure, power):
    parts = sl.contributions(COUNTS, "a00_w00", "a01_w00", measure)
    assert parts.contribution.sum() == pytest.approx(
        sl.distances(COUNTS, measure).loc["a00_w00", "a01_w00"] ** power
    )
    assert parts.contribution.is_monotonic_decreasing


def test_a_planted_word_sets_its_group_apart():
    texts = {
        name: text + " zzz" * 80 * name.startswith("a01")
        for name, text in synthetic.corpus(habit=0).texts.items()
    }
    counts = sl.count(sl.Corpus(texts))
    assert sl.distinctive(counts, "a01").index[0] == "zzz"
    assert "zzz" in sl.contributions(counts, "a01_w00", "a01_w01").agreement.nlargest(15)


def test_concordance():
    corpus = sl.Corpus({"t": "The cat’s\nhat. A catalogue; the CAT's end"})
    lines = sl.concordance(corpus, "cat's", width=4)
    assert lines.to_numpy().tolist() == [["t", "The", "cat’s", "hat"], ["t", "the", "CAT's", "end"]]
    assert sl.concordance(corpus, "cat", limit=1).attrs["total"] == 2
    assert sl.concordance(corpus, ".*").empty


def test_an_author_in_two_spellings_is_flagged():
    flags = sl.check_corpus(sl.Corpus({"Austen_1": "one", "austen_2": "two", "eliot_1": "three"}))["flags"]
    assert list(flags.str.contains("other capitals")) == [True, True, False]


def test_text_in_a_column_of_numbers_is_flagged():
    table = pd.DataFrame({"text": list("abcd"), "year": ["1890", "c. 1895", "1900", "1901"]})
    assert list(sl.check_corpus(sl.read_corpus(table))["flags"].str.contains("year is not")) == [
        False,
        True,
        False,
        False,
    ]


def test_the_corpus_check_flags_what_it_should_and_no_more():
    texts = dict(synthetic.corpus(words=3000).texts)
    texts["a00_short"] = synthetic.corpus(words=300, seed=5).texts["a00_w00"]
    texts["a01_copy"] = "A new preface. " + texts["a01_w00"].upper().replace(" ", ",\n")[:-500]
    texts["a02_foreign"] = synthetic.corpus(words=3000, seed=6).texts["a00_w00"].replace(" ", "x ")
    texts["a02_chinese"] = "今天天气很好，我们去公园散步。" * 10
    texts["solo_1"] = synthetic.corpus(words=3000, seed=7).texts["a00_w00"] + " cafÃ©"
    flags = sl.check_corpus(sl.Corpus(texts))["flags"]
    expected = {
        "a00_short": ["short"],
        "a01_copy": ["near-duplicate of a01_w00"],
        "a01_w00": ["near-duplicate of a01_copy"],
        "a02_foreign": ["odd language"],
        "a02_chinese": ["odd script", "no spaces"],
        "solo_1": ["only text", "encoding"],
    }
    assert set(flags.index[flags != ""]) == set(expected)
    assert all(remark in flags[name] for name, remarks in expected.items() for remark in remarks)
