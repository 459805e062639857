import numpy as np
import pytest
import synthetic
from scipy import stats
from scipy.spatial.distance import cosine, pdist, squareform

import stylo_lab as sl


def test_the_cosine_test_is_exact_for_few_works():
    counts = synthetic.counts()
    result = sl.cosine_test(counts, "a00", "a01")
    pooled = counts.frame().groupby(counts.meta.author).sum()
    assert result.distance == pytest.approx(cosine(pooled.loc["a00"], pooled.loc["a01"]))
    assert result.p == pytest.approx(2 / 20)  # the true split and its mirror image, of 20
    with pytest.raises(ValueError, match="two works"):
        sl.cosine_test(counts, ["a00_w00"], "a01")


def test_drift_within_authors_is_not_fooled_by_drift_between_them():
    names = [f"a{author}_{work}" for author in range(8) for work in range(5)]
    years = np.arange(40)
    between_only = synthetic.points(names, shift=(years // 5)[:, None] * 3)
    test = sl.drift_test(between_only, years)
    assert test.p == 0.001 and test.rho == pytest.approx(
        stats.spearmanr(squareform(between_only), pdist(years[:, None]))[0]
    )
    assert sl.drift_test(between_only, years, within="author", meta=synthetic.authors(between_only)).p > 0.05
    assert (
        sl.drift_test(
            synthetic.points(names, shift=years[:, None]),
            years,
            within="author",
            meta=synthetic.authors(between_only),
        ).p
        == 0.001
    )
