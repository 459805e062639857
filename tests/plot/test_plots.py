import itertools

import matplotlib.pyplot as plt
import pandas as pd
import pytest
import synthetic

import stylo_lab as sl
from stylo_lab.workbench.views import VIEWS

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
    labels += [*ax.get_xticklabels(), *ax.get_yticklabels()] if ax.images else []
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


@pytest.mark.parametrize("view", VIEWS)
def test_the_code_for_a_view_reproduces_it(view):
    texts = synthetic.corpus(authors=4).texts
    meta = pd.DataFrame({"it's": ['"x"\n', "y"] * 6}, list(texts))
    corpus = sl.Corpus(dict(texts), meta)
    explorer = sl.explore(corpus)
    for name, value in {
        "view": view,
        "n_mfw": 50,
        "p": 0.5,
        "only": ("it's", '"x"\n'),
        "word": "bal",
        "second": "a00_w02",
    }.items():
        explorer.controls[name].value = value
    assert explorer.error is None
    *lines, last = explorer.code.splitlines()
    variables = {"corpus": corpus}
    exec("\n".join(lines), variables)
    again = eval(last, variables)
    if view == "concordance":
        assert len(again) and again.equals(explorer.figure)
    else:
        pd.testing.assert_frame_equal(again.numbers, explorer.figure.axes[0].numbers)
        assert again.get_title("left") == explorer.figure.axes[0].get_title("left")


def test_the_explorer_does_not_recount_and_reports_errors(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    explorer = sl.explore(synthetic.corpus())
    monkeypatch.setattr(sl, "count", lambda *_, **__: pytest.fail("counted again"))
    explorer.controls["measure"].value = "minmax"
    assert explorer.error is None and explorer.controls["scaling"].value == "none"
    explorer.save_button.click()
    explorer.save_button.click()
    assert len(list(tmp_path.glob("figures/*"))) == 8
    explorer.controls["scaling"].value = "z"
    assert "never negative" in explorer.error and explorer.save_button.disabled


def test_the_explorer_switches_corpus_and_takes_unknown_authors():
    explorer = sl.explore(
        {"named": synthetic.counts(), "unnamed": synthetic.from_rows([[1, 5], [2, 2], [7, 1]])}
    )
    explorer.controls["corpus"].value = "unnamed"
    assert explorer.error is None and explorer.controls["first"].value == "t00"


def test_a_bad_first_frame_raises():
    with pytest.raises(ValueError, match="Unknown scaling"):
        sl.explore(synthetic.counts(), scaling="zed")
