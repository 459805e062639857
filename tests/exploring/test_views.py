"""The stages behind the explorer's views."""

import re

import numpy as np
import pytest
import synthetic
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import to_tree
from scipy.spatial.distance import pdist, squareform

import stylo_lab as sl

COUNTS = synthetic.counts()


def test_three_separate_authors_have_full_support(tmp_path):
    tree = sl.consensus_tree(COUNTS, n_mfw=range(20, 201, 20))
    support = dict(zip(tree.groups.texts, tree.groups.support))
    assert [support[tuple(texts.index)] for _, texts in COUNTS.meta.groupby("author")] == [1, 1, 1]
    sl.write_newick(tree, tmp_path / "t")
    assert (tmp_path / "t").read_text("utf-8").count(")1") >= 3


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
def test_pca_equals_the_singular_value_decomposition(english, n_mfw):
    ours = sl.pca(english, n_mfw=n_mfw)
    u, s, vt = np.linalg.svd(sl.vectors(english, n_mfw=n_mfw), full_matrices=False)
    np.testing.assert_allclose(ours.scores @ ours.loadings.T, u[:, :2] * s[:2] @ vt[:2], atol=1e-9)
    np.testing.assert_allclose(abs(ours.loadings), abs(vt[:2].T), atol=1e-9)
    np.testing.assert_allclose(ours.explained, s[:2] ** 2 / (s**2).sum())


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


@given(
    st.text("abA '.\n", max_size=40),
    st.sampled_from(["a", "ab", "a b", "a'b", "'a", "a.", "."]),
    st.booleans(),
)
def test_the_concordance_finds_what_a_plain_search_does(text, phrase, ignore_case):
    spelled = re.escape(phrase).replace("\\ ", r"\s+")
    before = "(?<![abA])" if phrase[0].isalpha() else ""
    after = "(?![abA])" if phrase[-1].isalpha() else ""
    plain = re.findall(before + spelled + after, text, re.I if ignore_case else 0)
    lines = sl.concordance(sl.Corpus({"other": "b", "t": text}), phrase, ignore_case=ignore_case)
    assert lines.word.tolist() == [" ".join(found.split()) for found in plain]


@pytest.mark.parametrize(
    ("word", "n_lines"), [("!", 1), ("qu'", 1), ("水長", 2), ("，", 1), ("qu", 1), ("i", 0)]
)
def test_marks_elisions_and_words_without_spaces_are_found_as_typed(word, n_lines):
    assert len(sl.concordance(sl.Corpus({"a": "Non! qu’il 山高水\n長流，水長"}), word)) == n_lines
