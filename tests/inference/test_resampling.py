"""The comparison of settings."""

import numpy as np
import pytest

import stylo_lab as sl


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
