import itertools

import matplotlib.pyplot as plt
import pytest
import synthetic
from matplotlib.collections import QuadMesh
from matplotlib.text import Text

import stylo_lab as sl
from stylo_lab.plot.page import Page, on_page

PLOTS = {
    "dendrogram": lambda counts: sl.plot.dendrogram(
        d := sl.distances(counts), scores=sl.score(d), title="Title"
    ),
    "consensus": lambda counts: sl.plot.consensus_tree(sl.consensus_tree(counts, n_mfw=[20, 50, 100])),
    "pca": lambda counts: sl.plot.projection(sl.pca(counts), loadings=20),
    "network": lambda counts: sl.plot.network(sl.consensus_network(counts, n_mfw=100)),
    "heatmap": lambda counts: sl.plot.heatmap(sl.distances(counts)),
}


def label_boxes(ax):
    ax.figure.draw_without_rendering()
    labels = [*ax.texts, ax._left_title, *(ax.get_legend().get_texts() if ax.get_legend() else [])]
    labels += (
        [*ax.get_xticklabels(), *ax.get_yticklabels()]
        if any(isinstance(one, QuadMesh) for one in ax.collections)
        else []
    )
    return [(label.get_text(), label.get_window_extent()) for label in labels if label.get_text()]


@pytest.mark.parametrize("plot", PLOTS)
@pytest.mark.parametrize(("authors", "works"), [(3, 3), (25, 3), (30, 10), (50, 20)])
def test_no_label_is_clipped_or_overlaps(plot, authors, works):
    texts = synthetic.corpus(authors=authors, works=works, words=300).texts
    ax = PLOTS[plot](
        sl.count(sl.Corpus({f"{name} and a Rather Long Title": text for name, text in texts.items()}))
    )
    boxes = label_boxes(ax)
    page = ax.figure.bbox.padded(1)
    assert [text for text, box in boxes if not (page.contains(*box.min) and page.contains(*box.max))] == []
    assert [
        (a, b)
        for (a, one), (b, two) in itertools.combinations(boxes, 2)
        if one.padded(-0.5).overlaps(two.padded(-0.5))
    ] == []
    if plot == "dendrogram":
        assert sum("Long Title" in text or " texts: " in text for text, _ in boxes) == (
            len(texts) if len(texts) <= 300 else 60
        )


def test_a_tree_fits_the_axes_that_it_is_given(english):
    ax = plt.subplots(figsize=(6, 8))[1]
    assert sl.plot.dendrogram(sl.distances(english), ax=ax) is ax
    boxes = [box for text, box in label_boxes(ax) if text in english.meta.index]
    assert len(boxes) == 75 and all(ax.bbox.contains(*box.max) for box in boxes)
    assert not any(one.overlaps(other) for one, other in itertools.pairwise(boxes))


@pytest.mark.parametrize("plot", PLOTS)
def test_names_stay_text(plot, tmp_path):
    texts = {f"$\\x{{{name[:3]}$<b>_{name}": text for name, text in synthetic.corpus().texts.items()}
    written = sl.plot.save(PLOTS[plot](sl.count(sl.Corpus(texts))), tmp_path / "figure")
    assert [path.suffix for path in written] == [".png", ".svg", ".pdf", ".csv"]
    assert "<b>" not in written[1].read_text("utf-8")


@pytest.mark.parametrize("plot", PLOTS)
def test_a_figure_stays_legible_in_a_column_of_8_cm(plot, tmp_path):
    drawn = PLOTS[plot](synthetic.counts(authors=8))
    with on_page(Page(8)):
        narrow = drawn.redraw()
    page = narrow.figure.bbox.padded(1)
    assert [
        text for text, box in label_boxes(narrow) if not (page.contains(*box.min) and page.contains(*box.max))
    ] == []
    assert min(text.get_fontsize() for text in narrow.figure.findobj(Text) if text.get_text()) >= 6
    (path,) = sl.plot.save(drawn, tmp_path / "narrow.png", width_cm=8, grey=True)
    pixels = plt.imread(path)
    assert pixels.shape[1] == pytest.approx(8 / 2.54 * 600, abs=1)
    assert abs(pixels[..., 0] - pixels[..., 2]).max() < 0.01
