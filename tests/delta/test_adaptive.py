import numpy as np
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
