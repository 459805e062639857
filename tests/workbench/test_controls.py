"""Controls keep what the user chose, mean what was typed, and never meet the user's own names."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
import synthetic
from hypothesis import given
from hypothesis import strategies as st
from pages import correct, make_case, open_page, read_text, upload

import stylo_lab as sl
from stylo_lab.workbench.widgets.text_controls import make_pattern, show_pattern

TEXTS, EXPLORER = "00_your_texts", "05_your_corpus"


@pytest.fixture
def study(tmp_path):
    texts = open_page(tmp_path, TEXTS)
    upload(texts, "first.zip", make_case())
    return texts


def test_a_function_that_ends_in_show_redraws():
    def draw(n_mfw):
        plt.plot([0, n_mfw])
        plt.show()

    view = sl.live(draw, n_mfw=100)
    view.controls["n_mfw"].value = 500
    assert list(view.figure.axes[0].lines[0].get_ydata()) == [0, 500] and plt.get_fignums() == []


def test_a_chosen_pair_stays(study, tmp_path):
    page = open_page(tmp_path, EXPLORER)
    choice = page.views["shared_words"].controls["pair"]
    choice.index = 19
    pair = choice.value
    for n_mfw in (10, 20, 50):
        page.explorer.controls["n_mfw"].value = n_mfw
        page.explorer.controls["culling"].value = 1
        page.page.refresh()
        assert page.views["shared_words"].values["pair"] == pair
    correct(study, next(name for name in study["roles"] if name not in pair), role="left out")
    page.page.refresh()
    assert page.views["shared_words"].values["pair"] == pair


def test_the_shared_words_explain_the_distance_on_show(study, tmp_path):
    page = open_page(tmp_path, EXPLORER)
    page.explorer.controls["measure"].value = "burrows"
    page.page.refresh()
    view = page.views["shared_words"]
    z = sl.vectors(page["counts"], n_mfw=1000).loc[list(view.values["pair"])]
    nearer_by = 2 * z.abs().min().where(z.prod() > 0, 0)  # |a| + |b| - |a - b|, by hand
    shown = view.drawn.numbers
    np.testing.assert_allclose(nearer_by[shown.index], nearer_by.nlargest(len(shown)))
    assert "Burrows" in read_text(view.answer.value)


@pytest.mark.parametrize(
    "name", ["source", "origin", "state", "roles", "known", "texts", "stamp", "everything"]
)
def test_a_users_names_never_meet_ours(study, tmp_path, name):
    own = sl.open_study(tmp_path)
    own.panel()

    def step():
        return "mine"

    step.__name__ = name
    own.step(step)

    @own.view("Mine", **{name: ("a", ["a", "b"])})
    def dendrogram(corpus):
        return f"{len(corpus)} texts"

    own.explore()
    own.views["dendrogram"].controls[name].value = "b"
    own.correct("a00_w00", role="left out")
    own.finish()
    assert own[name] == "b" and own.views["dendrogram"].drawn == "11 texts"
    assert [view.error for view in own.views.values() if view.error] == []
    assert {"dendrogram", "dendrogram (2)"} <= set(own.file.read()["results"])


def test_a_step_may_take_the_value_whose_name_it_bears(study, tmp_path):
    own = sl.open_study(tmp_path)

    @own.step
    def corpus(corpus):
        return corpus.subset(["a00_w00"])

    assert len(own["corpus"]) == 1 and len(own["known"]) == 11


def test_what_is_typed_is_taken_literally(study):
    files = {name: f"Um, summer [Laughter] came\n(sic um) um. {text}" for name, text in make_case().items()}
    upload(study, "talks.zip", files)
    typed = "[Laughter]\ncame (sic\num"
    study.views["the texts"].controls["strip"].value = typed
    assert study["corpus"].texts["a00_w00"].split()[:4] == ["Um,", "summer", ")", "."]
    assert study.views["the texts"].values["strip"] == typed


@given(st.text("ab1山 .*([\\^$s+", min_size=1).filter(str.strip), st.sampled_from(["strip", "divisions"]))
def test_typed_words_are_shown_so_that_they_mean_the_same(typed, option):
    pattern = make_pattern(typed, option)
    assert make_pattern(show_pattern(pattern, option), option) == pattern


@pytest.mark.parametrize("n_others", [0, 1, 8])
def test_a_correction_does_not_pass_to_another_corpus_with_one_text_in_common(study, n_others):
    correct(study, "a00_w00", role="left out")
    others = dict(list(make_case(seed=1, prefix="z").items())[:n_others])
    upload(study, "other.zip", others | {"a00_w00.txt": make_case()["a00_w00.txt"]})
    assert study["roles"]["a00_w00"] == "known"


@pytest.mark.filterwarnings("ignore:Glyph")
def test_an_error_names_the_label_of_the_control_that_cures_it(study, tmp_path):
    upload(
        study,
        "chinese.zip",
        {f"{author}_x.txt": f"{sign}山に登る" * 200 for author, sign in zip("abc", "一二三")},
    )
    page = open_page(tmp_path, EXPLORER)
    page.explorer.controls["unit"].value = "word"
    assert "“unit” under “More about the features”" in page.explorer.error and "=" not in page.explorer.error
    titles = [
        fold.titles[0]
        for fold in page.explorer._box.children[0].children[0].children
        if hasattr(fold, "titles")
    ]
    assert "More about the features" in titles


def test_a_picture_outside_a_study_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sl.explore(synthetic.counts()).controls["n_mfw"].value = 50
    assert list(tmp_path.iterdir()) == []
