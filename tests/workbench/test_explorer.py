from collections import Counter

import numpy as np
import pandas as pd
import pytest
import synthetic
from scipy import stats
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist

import stylo_lab as sl
from stylo_lab.features import counting
from stylo_lab.workbench.widgets.pictures import PICTURES


@pytest.mark.parametrize("view", PICTURES)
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
    monkeypatch.setattr(counting, "count_ngrams", lambda *_, **__: pytest.fail("counted again"))
    explorer.controls["measure"].value = "minmax"
    assert explorer.error is None and explorer.controls["scaling"].value == "none"
    explorer.save_form.save()
    explorer.save_form.save()
    assert len(list(tmp_path.glob("figures/*"))) == 8
    explorer.controls["scaling"].value = "z"
    assert "never negative" in explorer.error and explorer.figure is None


def test_the_explorer_switches_corpus_and_takes_unknown_authors():
    explorer = sl.explore(
        {"named": synthetic.counts(), "unnamed": synthetic.from_rows([[1, 5], [2, 2], [7, 1]])}
    )
    explorer.controls["corpus"].value = "unnamed"
    assert explorer.error is None and explorer.controls["first"].value == "t00"


def test_a_bad_first_frame_raises():
    with pytest.raises(ValueError, match="Unknown scaling"):
        sl.explore(synthetic.counts(), scaling="zed")


def test_the_picture_is_what_the_controls_say():
    corpus = synthetic.corpus(authors=4)
    explorer = sl.explore(corpus)
    for name, value in {"n_mfw": 50, "p": 0.5, "transform": "clamp2", "method": "average"}.items():
        explorer.controls[name].value = value
    rows = [Counter(text.split()) for text in corpus.texts.values()]
    total = sum(rows, Counter())
    words = sorted(total, key=lambda word: (-total[word], word))[:50]
    z = stats.zscore([[row[word] / row.total() for word in words] for row in rows], ddof=1)
    heights = explorer.figure.axes[0].numbers.height
    np.testing.assert_allclose(
        sorted(heights[heights > 0]), linkage(pdist(z.clip(-2, 2), "minkowski", p=0.5), "average")[:, 2]
    )
    assert "p = 0.5" in sl.methods(explorer) and "average linkage" in sl.methods(explorer)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"contractions": True}, lambda corpus: sl.count(corpus, contractions=True)),
        ({"pronouns": "en"}, lambda corpus: sl.select(sl.count(corpus), stop_words=sl.pronouns("en"))),
        (
            {"words": "bal, she\nsays"},
            lambda corpus: sl.select(sl.count(corpus), words=["bal", "she", "says"]),
        ),
        ({"culling": 0.8, "skip": 10}, lambda corpus: sl.select(sl.count(corpus), culling=0.8, skip=10)),
        ({"sample_size": 500}, lambda corpus: sl.count(sl.sample(corpus, 500))),
        ({"division": "chapter"}, lambda corpus: sl.count(sl.divide(corpus, "chapter"))),
    ],
)
def test_what_stylos_dialog_offers_needs_no_code(settings, expected):
    texts = {}
    for number, (name, text) in enumerate(synthetic.corpus().texts.items()):
        texts[name] = (
            f"CHAPTER I\n\n{text[:4000]}\n\nCHAPTER II\n\n{'she says I don’t ' * number}{text[4000:]}"
        )
    corpus = sl.Corpus(texts)
    explorer = sl.explore(corpus, view="heat map")
    plain = explorer.drawn.numbers
    for name, value in settings.items():
        explorer.controls[name].value = value
    assert not explorer.drawn.numbers.equals(plain)
    pd.testing.assert_frame_equal(
        explorer.drawn.numbers, sl.plot.heatmap(sl.distances(expected(corpus))).numbers
    )


def test_a_control_without_effect_is_disabled():
    explorer = sl.explore(synthetic.counts(), view="PCA")
    disabled = {name for name, widget in explorer.controls.items() if widget.disabled}
    assert {"measure", "p", "method", "contractions", "sampling"} <= disabled
    assert not {"n_mfw", "scaling", "culling"} & disabled


@pytest.mark.parametrize(("n", "separator"), [(1, ", "), (2, "\n")])
def test_words_are_left_out_of_a_table_from_stylo(n, separator, tmp_path):
    sl.write_table(sl.count(synthetic.corpus(), n=n), tmp_path / "table.txt")
    table = sl.read_table(tmp_path / "table.txt")
    left_out = list(table.features[:2])
    explorer = sl.explore(table, view="heat map", n_mfw=50)
    explorer.controls["stop_words"].value = separator.join(left_out)
    expected = sl.distances(sl.select(table, stop_words=left_out), n_mfw=50)
    assert explorer.drawn.numbers.loc[expected.index, expected.columns].equals(expected)
