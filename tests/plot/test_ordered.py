import numpy as np
import pandas as pd
import pytest
import synthetic
from matplotlib.colors import to_rgb

import stylo_lab as sl


def read_legend(ax):
    legend = ax.get_legend()
    return [text.get_text() for text in legend.get_texts()], legend.legend_handles


def test_years_get_a_ramp_and_a_short_sorted_legend():
    counts = sl.load_counts("dated-fr")
    d = sl.distances(counts.subset(counts.meta.author == "zola"))
    labels, handles = read_legend(sl.plot.projection(sl.mds(d), by="year"))
    assert len(labels) == 8 and labels == sorted(labels)
    assert labels[0].startswith("1864") and labels[-1].endswith("1903")
    assert len({handle.get_marker() for handle in handles}) == 1
    assert (np.diff([np.dot(to_rgb(handle.get_color()), (0.3, 0.6, 0.1)) for handle in handles]) > 0).all()
    typed = (
        counts.meta.year.astype(object)
        .mask(counts.meta.year == 1880, "n.d.")
        .mask(counts.meta.year == 1877, "c. 1877")
    )
    labels, _ = read_legend(sl.plot.projection(sl.mds(d), by=typed))
    assert len(labels) == 9 and labels[-1] == "unknown"
    rows = sl.plot.heatmap(d, by="year", order="year").numbers.index
    assert counts.meta.year[rows].is_monotonic_increasing


@pytest.mark.parametrize(
    "steps",
    [
        ["1–20", "21–40", "101–120"],
        ["chapter 2", "chapter 9", "chapter 10"],
        [-5, 2.5, 10],
        ["-431", "-44", "14"],
        ["0.125", "0.25", "0.5"],
        ["431 BC", "405 BC", "44 BC"],
        ["early", "middle", "late"],
    ],
)
def test_steps_keep_their_order(steps):
    d = synthetic.points(list("abcdef"))
    labels = pd.Series(steps[::-1] * 2, d.index)
    if "early" in steps:
        labels = labels.astype(pd.CategoricalDtype(steps, ordered=True))
    assert read_legend(sl.plot.projection(sl.mds(d), by=labels))[0] == list(map(str, steps))
    assert labels[sl.plot.heatmap(d, order=labels).numbers.index].tolist()[::2] == steps


def test_a_group_is_not_dropped_because_a_name_contains_it():
    d = synthetic.points(["Woolf_Waves", "Mann_Tod", "Roe_Prosecution", "Roe_prose"])
    ax = sl.plot.dendrogram(d, by=["F", "M", "prose", "prose"])
    shown = {text.get_text() for text in ax.findobj(lambda artist: hasattr(artist, "get_text"))}
    assert {"Woolf_Waves (F)", "Mann_Tod (M)", "Roe_Prosecution (prose)", "Roe_prose"} <= {
        " ".join(text.split()) for text in shown
    }


def test_a_name_is_not_taken_for_a_missing_value():
    d = synthetic.points(list("abcdef"))
    labels = pd.Series(["Nan", "Na", "NA"] * 2, d.index)
    assert read_legend(sl.plot.projection(sl.mds(d), by=labels))[0] == ["Na", "Nan", "unknown"]
