"""Adaptive Delta, and the comparison of settings."""

import numpy as np
import pytest
import synthetic
from scipy import stats
from scipy.spatial.distance import pdist, squareform

import stylo_lab as sl


def test_adaptive_delta_equals_its_recipe(english):
    f = english.frame(300).div(english.lengths, axis=0).to_numpy()
    tempered = stats.zscore(np.sqrt(f), ddof=1).clip(-2, 2) * np.sqrt((f > 0).mean(axis=0))
    unit = tempered / np.linalg.norm(tempered, axis=1, keepdims=True)
    u, s, _ = np.linalg.svd(unit - unit.mean(axis=0), full_matrices=False)
    angles = np.arccos(1 - squareform(pdist(u[:, :74] * s[:74] ** 0.25, "cosine")))
    radius = np.sort(angles, axis=1)[:, 1:11].mean(axis=1)
    np.testing.assert_allclose(
        sl.distances(english, "adaptive", n_mfw=300), angles / np.sqrt(np.outer(radius, radius)), atol=1e-9
    )


def test_adaptive_delta_halves_the_error_and_loses_in_no_language():
    errors = np.array(
        [
            [
                1
                - sl.sweep(
                    sl.load_counts(f"refcor-{language}"), measure, n_mfw=[500, 1000, 2000, 5000]
                ).ari.mean()
                for measure in ("adaptive", "cosine")
            ]
            for language in ("en", "fr", "de")
        ]
    )
    assert (errors[:, 0] <= errors[:, 1]).all() and errors[:, 0].mean() <= errors[:, 1].mean() / 2


def test_adaptive_delta_with_more_copies_than_neighbours():
    d = sl.distances(synthetic.from_rows([[5, 1, 2]] * 12 + [[1, 5, 2], [2, 2, 4]]), "adaptive")
    assert not d.iloc[:12, :12].any(axis=None) and np.isfinite(d).all(axis=None) and d.iloc[12, 0] > 0


def test_a_real_difference_is_found_and_none_is_invented():
    counts = sl.simulate(habit=0.2)
    result = sl.compare(counts, {"n_mfw": 100}, {"n_mfw": 10}, resamples=20)
    assert result.p < 0.01 and 0 < result.low < result.difference < result.high
    assert result.difference == pytest.approx(-np.diff(sl.sweep(counts, n_mfw=[100, 10]).ari).item())
    assert sl.compare(counts, {"n_mfw": 10}, {"n_mfw": 100}, resamples=20).p == result.p
    assert sl.compare(counts, "cosine", {"metric": "cosine"}, resamples=10).p == 1


def test_the_band_is_about_as_wide_as_fresh_corpora_vary():
    fresh = np.std([sl.sweep(sl.simulate(seed=seed)).separation.item() for seed in range(60)], ddof=1)
    bands = [sl.uncertainty(sl.simulate(seed=seed), score="separation", resamples=20) for seed in range(6)]
    assert np.mean([(band.high - band.low).item() / 4.2 for band in bands]) == pytest.approx(fresh, rel=0.35)


@pytest.mark.parametrize(
    ("authors", "options", "message"), [(5, {}, "Too few authors"), (10, {"k": 10}, "k must")]
)
def test_refusals(authors, options, message):
    with pytest.raises(ValueError, match=message):
        sl.compare(sl.simulate(authors=authors), "cosine", "burrows", **options)
