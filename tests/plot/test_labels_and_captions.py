"""A figure's words are true, and can be read."""

import numpy as np
import pandas as pd
import pytest
import synthetic

import stylo_lab as sl
from stylo_lab.core.written import spell_as_counted, spell_as_written
from stylo_lab.plot.page import Page, on_page
from stylo_lab.workbench.rendering.markup import render_table


@pytest.mark.parametrize("width_cm", [8, 12, None])
def test_no_name_stands_on_a_point(width_cm):
    with on_page(Page(width_cm)):
        ax = sl.plot.projection(sl.pca(sl.load_counts("irish").subset(range_of_names()), n_mfw=200))
    ax.figure.draw_without_rendering()
    points = ax.transData.transform(ax.numbers.to_numpy())
    assert len(ax.texts) == len(points)
    assert not any(text.get_window_extent().count_contains(points) for text in ax.texts)


def range_of_names():
    return list(sl.load_counts("irish").meta.index[::2])


def test_shortened_labels_stay_apart_or_the_width_is_refused():
    names = [f"grillparzer_das-goldene-vliess-{part}-ein-trauerspiel-in-fuenf-aufzuegen" for part in "abc"]
    with on_page(Page(8)), pytest.raises(ValueError, match="several texts would get one label"):
        sl.plot.dendrogram(synthetic.points([f"{'x' * 40}{part}{'y' * 40}" for part in "abc"]))
    with on_page(Page(8)):
        ax = sl.plot.dendrogram(synthetic.points(names))
    assert len({text.get_text() for text in ax.texts}) == 3


def test_a_title_stands_above_the_caption():
    ax = sl.plot.dendrogram(sl.distances(sl.load_counts("irish")))
    title = ax.set_title("My own title, which is long enough to reach the caption")
    ax.figure.draw_without_rendering()
    assert ax.get_title("left") and title.get_window_extent().y0 >= ax._left_title.get_window_extent().y1 - 1
    assert title.get_window_extent().y1 <= ax.figure.bbox.y1


def test_a_caption_says_what_was_done():
    counts = sl.load_counts("irish")
    band = sl.distances(sl.select(counts, skip=1000, n_mfw=500))
    assert "most frequent" not in sl.plot.dendrogram(band).history.caption
    without = sl.plot.dendrogram(sl.distances(sl.select(counts, stop_words=sl.pronouns("en"))))
    assert "stop word" not in without.history.caption and "such as" in without.history.caption
    result = sl.attribute(counts.subset(counts.meta.index[1:]), counts.subset(counts.meta.index[:1]))
    assert "of 25 texts" not in result.history.caption


def test_a_columns_name_decides_nothing():
    assert "1.01" in render_table(pd.DataFrame({"probability": [1.01], "accuracy": [np.nan]}))


def test_features_are_shown_as_they_were_written():
    corpus = sl.Corpus({"x": "They’ve gone, I said. On dit qu'on a l'air, et l'eau qu'il boit."})
    counted = ["they ve", "qu on", "l", "i", "gone"]
    written = spell_as_written(counted, corpus)
    assert [word.replace("’", "'") for word in written[:1] + written[2:]] == ["They've", "l'", "I", "gone"]
    assert written[1].lower() == "qu’on" and list(map(spell_as_counted, written)) == counted
