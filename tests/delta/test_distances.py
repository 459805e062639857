import numpy as np
import pandas as pd
import pytest
import synthetic
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA

import stylo_lab as sl
from stylo_lab.delta.measures import MEASURES

COUNTS = synthetic.counts()
F = COUNTS.frame(40).to_numpy() / COUNTS.lengths.to_numpy()[:, None]
Z = stats.zscore(F, ddof=1)
LAPLACE = (F - np.median(F, axis=0)) / np.abs(F - np.median(F, axis=0)).mean(axis=0)


def hoover(u, v):
    over, under = (u - v)[u > v].mean(), (v - u)[v > u].mean()
    return ((over + 1) ** 2 + under + (under + 1) ** 2 + over) / 2 - 1


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, pdist(Z, "cosine")),
        ({"measure": "burrows"}, pdist(Z, "cityblock") / 40),
        ({"measure": "quadratic"}, pdist(Z)),
        ({"measure": "linear"}, pdist(LAPLACE, "cityblock")),
        ({"measure": "hoover"}, pdist(Z, hoover)),
        ({"measure": "rotated"}, pdist(PCA(4, whiten=True).fit_transform(F))),
        ({"measure": "rotated", "components": 2}, pdist(PCA(2, whiten=True).fit_transform(F))),
        ({"measure": "minmax"}, pdist(F, lambda u, v: 1 - np.minimum(u, v).sum() / np.maximum(u, v).sum())),
        *(
            ({"measure": name}, pdist(F, name))
            for name in ("canberra", "braycurtis", "chebyshev", "correlation")
        ),
        ({"measure": "burrows", "metric": "cosine"}, pdist(Z, "cosine")),
        ({"measure": "burrows", "p": 2}, pdist(Z)),
        ({"measure": "burrows", "metric": "minkowski", "p": 1}, pdist(Z, "cityblock") / 40),
        ({"measure": "burrows", "scaling": "laplace"}, pdist(LAPLACE, "cityblock") / 40),
        ({"measure": "manhattan", "scaling": "z"}, pdist(Z, "cityblock")),
        ({"measure": "manhattan", "scaling": "none"}, pdist(100 * F, "cityblock")),
        ({"measure": "euclidean", "transform": "l2"}, np.sqrt(2 * pdist(F, "cosine"))),
        ({"measure": "eder_simple", "metric": "chebyshev"}, pdist(np.sqrt(F), "chebyshev")),
        *(({"p": p}, pdist(Z, "minkowski", p=p)) for p in (0.25, 0.5, 1.3, 4, 30)),
        ({"p": np.inf}, pdist(Z, "chebyshev")),
        ({"metric": "angular"}, np.arccos(1 - pdist(Z, "cosine"))),
        ({"p": 1, "transform": "l1"}, pdist(Z / np.abs(Z).sum(axis=1, keepdims=True), "cityblock")),
        ({"p": 2, "transform": "l2"}, np.sqrt(2 * pdist(Z, "cosine"))),
        ({"p": 2, "transform": "clamp1.5"}, pdist(Z.clip(-1.5, 1.5))),
        ({"p": 1, "transform": "ternary"}, pdist(np.sign(Z) * (abs(Z) > stats.norm.ppf(2 / 3)), "cityblock")),
        ({"p": 1, "transform": "ternary1"}, pdist(np.sign(Z) * (abs(Z) > 1), "cityblock")),
        ({"p": 1, "transform": "binary0.1"}, pdist(Z > 0.1, "hamming") * 40),
        (
            {"scaling": np.log1p, "transform": np.negative, "metric": lambda u, v: abs(u - v).max()},
            pdist(np.log1p(F), "chebyshev"),
        ),
    ],
)
def test_against_scipy(options, expected):
    np.testing.assert_allclose(
        sl.distances(COUNTS, n_mfw=40, **options), squareform(expected), rtol=1e-9, atol=1e-13
    )


def test_long_vectors_against_scipy(english):
    z = sl.vectors(english, n_mfw=3000)
    np.testing.assert_allclose(
        sl.distances(english, p=0.7, n_mfw=3000), squareform(pdist(z, "minkowski", p=0.7))
    )


def test_many_texts_against_scipy():
    counts = sl.simulate(authors=67)  # one more text than a block holds
    z = sl.vectors(counts)
    for p in (0.5, 1, 2):
        np.testing.assert_allclose(sl.distances(counts, p=p), squareform(pdist(z, "minkowski", p=p)))


def test_rotated_with_a_large_reference_is_mahalanobis():
    reference = synthetic.counts(authors=10, seed=1)
    words = list(reference.features[:5])
    known = reference.frame(5).div(reference.lengths, axis=0)
    expected = pdist(
        COUNTS.frame()[words].div(COUNTS.lengths, axis=0), "mahalanobis", VI=np.linalg.inv(known.cov())
    )
    np.testing.assert_allclose(
        sl.distances(COUNTS, "rotated", n_mfw=5, reference=reference), squareform(expected)
    )


@given(st.integers(0, 10_000), st.sampled_from(sorted(MEASURES)))
def test_every_measure_is_a_dissimilarity_whatever_the_order(seed, measure):
    rows = np.random.default_rng(seed).poisson(8, (6, 12))
    rows[5] = rows[0]
    names = list("abcdef")
    d = sl.distances(synthetic.from_rows(rows, names), measure)
    assert np.isfinite(d).all(axis=None) and (d >= 0).all(axis=None) and not np.diag(d).any()
    assert (d == d.T).all(axis=None)
    assert d.loc["a", "f"] < 1e-9
    backwards = sl.distances(synthetic.from_rows(rows[::-1], names[::-1]), measure)
    np.testing.assert_allclose(backwards.loc[names, names], d, atol=1e-9)


@pytest.mark.parametrize("scaling", ["z", "laplace", "eder"])
def test_a_constant_feature_adds_nothing(scaling):
    counts = synthetic.from_rows([[1, 8, 1], [1, 2, 7], [1, 4, 5]])  # the mean of three 0.1s is not 0.1
    assert not sl.vectors(counts, scaling=scaling)[synthetic.WORDS[0]].any()


def test_n_mfw_above_the_vocabulary_takes_all_and_says_so():
    d = sl.distances(COUNTS, "burrows", n_mfw=10**6)
    pd.testing.assert_frame_equal(d, sl.distances(COUNTS, "burrows", n_mfw=None))
    assert d.attrs["settings"]["n_mfw"] == len(COUNTS.features)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"p": 0}, "above 0"),
        ({"p": -1}, "above 0"),
        ({"p": float("nan")}, "above 0"),
        ({"p": 0.001}, "Raise p"),
        ({"n_mfw": 0}, "n_mfw"),
        ({"n_mfw": 2.5}, "n_mfw"),
        ({"measure": "burows"}, "Did you mean 'burrows'"),
        ({"measure": "wurzburg"}, "called 'cosine' here"),
        ({"scaling": "zscore"}, "Unknown scaling"),
        ({"transform": "ternery"}, "Did you mean 'ternary'"),
        ({"metric": "cosinus"}, "Did you mean 'cosine'"),
        ({"measure": "cosine", "p": 2}, "no exponent"),
        ({"metric": "cosine", "p": 3}, "no exponent"),
        ({"measure": "burrows", "metric": "angular", "p": 1}, "no exponent"),
        ({"metric": lambda u, v: 1, "p": 3}, "no exponent"),
        ({"scaling": "none", "transform": "ternary", "p": 1}, "'ternary'.*scaling 'none'"),
        ({"measure": "eder_simple", "transform": "ternary0.1"}, "'ternary0.1'.*scaling 'sqrt'"),
        (
            {"scaling": "none", "transform": "binary", "p": 1, "n_mfw": 5},
            "'binary'.*every distance would be 0",
        ),
        ({"transform": "ternary99", "p": 1}, "'ternary99'.*every distance would be 0"),
        ({"measure": "rotated", "components": 8}, "same distance"),
        ({"transform": "ternary99"}, "a00_w00.*all zeros"),
        ({"scaling": "z", "metric": "minmax"}, "never negative"),
        ({"scaling": lambda f: f * np.nan}, "finite"),
    ],
)
def test_bad_options_name_the_cause(options, message):
    with pytest.raises(ValueError, match=message):
        sl.distances(COUNTS, **options)


@pytest.mark.parametrize(
    ("rows", "message"), [([[1, 2]], "Too few"), ([[1, 2], [2, 1]], "Too few"), ([[1, 2]] * 3, "identical")]
)
def test_degenerate_corpora(rows, message):
    with pytest.raises(ValueError, match=message):
        sl.distances(synthetic.from_rows(rows))


def test_a_matrix_that_cannot_fit_is_refused():
    import dataclasses

    huge = dataclasses.replace(COUNTS, meta=pd.DataFrame(index=range(2_000_000)))
    with pytest.raises(MemoryError, match=r"2,000,000 texts needs about .* GB.*Take fewer texts"):
        sl.distances(huge)


def test_canberra_equals_r_where_both_texts_lack_a_word():
    d = sl.distances(synthetic.from_rows([[1, 0, 3, 0, 6], [2, 0, 0, 0, 8], [4, 1, 0, 2, 3]]), "canberra")
    np.testing.assert_allclose(
        squareform(d), [2.460317, 3.933333, 3.484848], atol=1e-6
    )  # from R 4.2.2's dist()


def test_a_changed_metric_is_not_captioned_with_the_old_name():
    assert "measure" not in sl.distances(COUNTS, "burrows", metric="cosine").attrs["settings"]


def test_sweeps_refuse_what_distances_refuse():
    with pytest.raises(ValueError, match="no exponent"):
        sl.sweep(COUNTS, metric=["cosine", "angular"], p=3)
    with pytest.raises(ValueError, match="every distance would be 0"):
        sl.sweep(COUNTS, scaling="none", transform="binary", p=1, n_mfw=[3, 5])
