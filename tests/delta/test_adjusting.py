import numpy as np
import pandas as pd
import pytest

import stylo_lab as sl
from stylo_lab.delta.measures import MEASURES


@pytest.fixture(scope="module")
def plays():
    counts = sl.load_counts("plays-de-forms")
    return counts.subset((counts.meta.form == "prose").groupby(counts.meta.author).transform("nunique") > 1)


def test_the_direction_from_prose_to_verse_is_projected_out(plays):
    z = sl.vectors(plays, n_mfw=50)
    direction = z[plays.meta.form == "verse"].mean() - z[plays.meta.form == "prose"].mean()
    direction /= np.linalg.norm(direction)
    expected = z - np.outer(z @ direction, direction)
    np.testing.assert_allclose(sl.vectors(plays, n_mfw=50, adjust_for="form"), expected, atol=1e-12)


def test_no_feature_goes_with_the_columns_any_longer(plays):
    adjusted = sl.vectors(plays, n_mfw=50, adjust_for=["form", "year"])
    for column in (plays.meta.year, plays.meta.form == "verse"):
        assert adjusted.corrwith(column.astype(float)).abs().max() < 1e-9


def test_german_plays_then_fall_by_author(plays):
    table = sl.sweep(plays, n_mfw=[300, 500, 1000], adjust_for=[None, "form"])
    ari = table.groupby("adjust_for").ari.mean()
    assert len(plays) == 70 and ari["nothing"] < 0.3 and ari["form"] >= 0.65


def test_the_authors_have_no_part_in_it(plays):
    nameless = plays.meta.assign(author=None)
    np.testing.assert_array_equal(
        sl.distances(plays, adjust_for="form"), sl.distances(plays, adjust_for="form", meta=nameless)
    )


@pytest.mark.parametrize("measure", sorted(set(MEASURES) - {"chi2"}))
def test_every_measure_has_it_in_every_function(plays, measure):
    options = {"n_mfw": 100, "adjust_for": "form"}
    d = sl.distances(plays, measure, **options)
    assert not np.allclose(d, sl.distances(plays, measure, n_mfw=100))
    swept = sl.sweep(plays, measure, n_mfw=[100, 200], adjust_for="form")
    assert swept.separation[0] == pytest.approx(sl.score(d)["separation"])
    nearest = sl.neighbours(plays, measure, k=1, **options)
    np.testing.assert_allclose(nearest.distance, d.mask(np.eye(len(d), dtype=bool)).min())


def test_maps_and_consensus_have_it_and_say_so(plays):
    is_verse = (plays.meta.form == "verse").astype(float)
    assert abs(sl.pca(plays).scores.PC1.corr(is_verse)) > 0.8
    assert abs(sl.pca(plays, adjust_for="form").scores.PC1.corr(is_verse)) < 1e-6
    tree = sl.consensus_tree(plays, adjust_for="form")
    assert set(tree.groups.texts) != set(sl.consensus_tree(plays).groups.texts)
    assert "form projected out" in sl.methods(tree) and "adjust_for='form'" in sl.code(tree)


def test_a_reference_gives_the_direction_and_a_text_needs_no_label(plays):
    unlabelled = pd.DataFrame(index=plays.meta.index)
    by_reference = sl.distances(plays, adjust_for="form", reference=plays, meta=unlabelled)
    np.testing.assert_allclose(by_reference, sl.distances(plays, adjust_for="form"), atol=1e-12)

    first = plays.meta.index == plays.meta.index[0]
    results = [
        sl.distances(
            plays, adjust_for="form", meta=plays.meta.assign(form=plays.meta.form.mask(first, label))
        )
        for label in (None, "mixed", "the only libretto")
    ]
    np.testing.assert_allclose(results[0], results[1])
    np.testing.assert_allclose(results[0], results[2])


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ("author", "coincides with the author"),
        ("town", "coincides with the author"),
        ("work", "coincides with the author"),
        ("language", "no difference"),
        ("from", "Did you mean 'form'"),
    ],
)
def test_what_cannot_be_taken_out(plays, column, message):
    meta = plays.meta.assign(town=plays.meta.author.str[::-1], language="German")
    with pytest.raises(ValueError, match=message):
        sl.distances(plays, adjust_for=column, meta=meta)
    with pytest.raises(ValueError, match="raw counts"):
        sl.distances(plays, "chi2", adjust_for="form")


def test_numbers_that_stand_for_the_authors_cannot_be_taken_out(plays):
    meta = plays.meta.assign(code=pd.factorize(plays.meta.author)[0])
    with pytest.raises(ValueError, match="coincides with the author"):
        sl.distances(plays, adjust_for="code", meta=meta)
