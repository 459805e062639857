"""The texts and the controls are the only state. Pages, reports and packages must follow them."""

import json
import random
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from files import folder
from pages import correct, download_report, make_case, open_page, press, read_page, read_text, upload

import stylo_lab as sl
from stylo_lab.workbench import cli

TEXTS, EXPLORER, ATTRIBUTION = "00_your_texts", "05_your_corpus", "08_who_wrote_this"
RATIO, PARTS = "11_did_this_person_write_it", "12_who_wrote_which_part"


@pytest.fixture
def study(tmp_path):
    texts = open_page(tmp_path, TEXTS)
    upload(texts, "first.zip", make_case())
    return texts


def test_the_report_is_of_the_present_case_and_prior(study, tmp_path):
    page = open_page(tmp_path, ATTRIBUTION)
    page.views["probabilities"].save_form.save()
    assert "a02_w01" in download_report(page)
    upload(study, "second.zip", make_case(seed=1, prefix="z"))
    page.page.refresh()
    assert "report-1" not in page.views["the downloads"].status.value
    page.views["probabilities"].controls["prior"].value = 0.5
    report = download_report(page)
    assert "za02_w01" in report and not re.search(r"\ba0\d", report)
    assert set(re.findall(r"prior (\d+)%|candidates was (\d+)%", report)) == {("50", ""), ("", "50")}
    assert "left out, since the texts or their settings have changed: 'figures/figure-1'" in report


def test_two_notebooks_keep_their_own_views_and_share_one_report(study, tmp_path):
    first, second = open_page(tmp_path, ATTRIBUTION), open_page(tmp_path, PARTS)
    first.views["rolling"].controls["size"].value = 250
    second.views["rolling"].controls["size"].value = 500
    report = download_report(second)
    assert "windows of 250 words" in report and "windows of 500 words" in report
    assert report.count("A verdict for one candidate does not rule out") == 1


def test_a_page_follows_another_page_and_the_metadata_file(tmp_path):
    texts = folder(tmp_path / "texts", make_case())
    sl.open_study(tmp_path / "study", source=texts)
    page = open_page(tmp_path / "study", ATTRIBUTION)
    correct(open_page(tmp_path / "study", TEXTS), "a00_w00", role="questioned")
    page.page.refresh()
    assert list(page.views["verdicts"].figure.index) == ["a00_w00", "unknown_letter"]
    rows = [f"{name},Roe" for name in make_case() if name.startswith("a02")]
    (texts / "metadata.csv").write_text("\n".join(["file,author", *rows]), encoding="utf-8")
    page.page.refresh()
    assert page.views["verdicts"].figure.nearest["unknown_letter"] == "Roe"
    assert "Probably Roe" in download_report(page)


def test_corrections_made_at_once_are_all_kept(study, tmp_path):
    names = list(study["roles"])[:6]
    others = [sl.open_study(tmp_path) for _ in names]
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(lambda other, name: other.correct(name, genre=f"of {name}"), others, names))
    assert list(study["everything"].meta.genre[names]) == [f"of {name}" for name in names]


def test_corrections_survive_a_revision_and_an_example_but_not_another_case(study):
    correct(study, "a00_w00", author="Zoë", role="background", year="1851", genre="letter")
    revised = {name: f"{text} finis" for name, text in make_case().items()} | {"a00_new.txt": "new words"}
    upload(study, "revised.zip", revised)
    choice = study.views["the texts"].controls["texts_in_use"]
    choice.label = "Example: Practice texts (offline)"
    assert "eliot_adam" in study["roles"]
    choice.label = "Your texts: revised.zip"
    assert study["background"].meta.loc["a00_w00", ["author", "year", "genre"]].tolist() == [
        "Zoë",
        1851,
        "letter",
    ]
    assert "a00_new" in study["roles"]
    upload(study, "other.zip", {name: text[::-1] for name, text in make_case().items()})
    assert study["background"] is None


def test_an_unreadable_upload_shows_no_earlier_answer_and_names_its_control(study, tmp_path):
    page = open_page(tmp_path, EXPLORER, unfolded=False)
    upload(study, "old.zip", {name: f"café {text}".encode("cp1252") for name, text in make_case().items()})
    page.page.refresh()
    assert all(view.figure is None for view in page.views.values())
    assert read_page(page).count("How the texts are read”") == 2 and "=" not in read_page(page)
    study.views["the texts"].controls["encoding"].value = "windows-1252"
    assert "café" in study["corpus"].texts["a00_w00"]


def test_one_candidate_gets_one_message_without_python(tmp_path):
    files = {name: text for name, text in make_case().items() if name.startswith(("a00", "unknown"))}
    upload(open_page(tmp_path, TEXTS), "one.zip", files)
    text = read_page(open_page(tmp_path, ATTRIBUTION, unfolded=False))
    assert text.count("One suspect needs a likelihood ratio") == 1 and "sl." not in text


def test_a_text_without_headings_names_the_control(study, tmp_path):
    page = open_page(tmp_path, PARTS)
    assert "“headings” under “How the texts are read” on the page “Your texts”" in page.views["scenes"].error
    assert "=" not in page.views["scenes"].error
    assert page.views["band"].figure is not None


def test_the_evidence_opens_on_the_verdicts_author_and_stays_after_a_restart(study, tmp_path):
    page = open_page(tmp_path, ATTRIBUTION)
    page.views["evidence"].controls["candidate"].value = "a00"
    files = make_case(seed=1)
    files["unknown_letter.txt"] = files.pop("a01_w03.txt")
    upload(study, "second.zip", files)
    page.page.refresh()
    assert page.views["evidence"].values["candidate"] == "a01"
    assert read_page(open_page(tmp_path, ATTRIBUTION)) == read_page(page)


def test_no_view_stays_busy_once_all_are_drawn(study, tmp_path):
    page = open_page(tmp_path, ATTRIBUTION)
    page.views["probabilities"].controls["prior"].value = 0.3
    assert "stylo-busy" in page.views["verdicts"].answer._dom_classes
    while page.page.draw_next():
        pass
    assert [name for name, view in page.views.items() if "stylo-busy" in view.answer._dom_classes] == []


def test_a_correction_does_not_pass_to_another_text_of_the_same_name(study):
    correct(study, "unknown_letter", author="a02")
    correct(study, "a00_w00", genre="letter")
    upload(study, "next.zip", make_case() | {"unknown_letter.txt": "quite another text"})
    assert (
        study["roles"]["unknown_letter"] == "questioned" and study["known"].meta.genre["a00_w00"] == "letter"
    )


def test_a_pattern_goes_by_a_click(study):
    marked = {name: text.replace(" bal ", " PageV01P001 bal ") for name, text in make_case().items()}
    upload(study, "marked.zip", marked)
    assert "a repeated pattern such as “PageV01P001”" in read_page(study) and "strip=" not in read_page(study)
    study.views["the texts"].controls["pattern"].index = 1
    assert study["corpus"].texts["a00_w00"].split() == make_case()["a00_w00.txt"].split()
    study.views["the texts"].controls["strip"].value = ""
    assert "PageV01P001" in study["corpus"].texts["a00_w00"]


def test_a_slider_writes_no_result_and_a_failed_save_says_so(study, tmp_path, monkeypatch):
    page = open_page(tmp_path, EXPLORER)
    replace = Path.replace

    def refuse_tables(path, target):
        if Path(target).suffix == ".csv":
            raise PermissionError(13, "Permission denied", str(path), None, str(target))
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", refuse_tables)
    before = set(tmp_path.rglob("*"))
    page.explorer.controls["n_mfw"].value = 50
    page.page.refresh()
    assert set(tmp_path.rglob("*")) == before and "the 50 most" in read_text(
        page.views["shared_words"].answer.value
    )
    page.explorer.save_form.save()
    assert "figure-1.csv is in use" in page.explorer.status.value


def test_a_parameter_wins_and_lets_go_again(study, tmp_path):
    def run(**parameters):
        again = sl.open_study(tmp_path, **parameters)
        again.explore()
        return again.explorer

    run().controls["measure"].value = "burrows"
    assert run().values["measure"] == "burrows"
    assert "p = 4" in sl.methods(run(p=4))
    explorer = run()
    assert "Cosine Delta" in sl.methods(explorer)
    explorer.controls["n_mfw"].value = 50
    press(explorer, "Reset")
    assert explorer.values["n_mfw"] == run().values["n_mfw"] == 1000


def test_a_study_that_names_no_texts_says_so(study, tmp_path):
    state = json.loads((tmp_path / "study.json").read_text("utf-8")) | {"current": "lost"}
    (tmp_path / "study.json").write_text(json.dumps(state), encoding="utf-8")
    assert "has none of that name" in read_page(open_page(tmp_path, EXPLORER))
    texts = open_page(tmp_path, TEXTS)
    texts.views["the texts"].controls["texts_in_use"].label = "Your texts: first.zip"
    assert len(texts["corpus"]) == 12


def test_a_step_may_give_a_tuple_of_tables(study, tmp_path):
    own = sl.open_study(tmp_path)

    @own.step
    def tables(corpus, size):
        return corpus.meta.head(size), corpus.meta.tail(size)

    @own.view("First", size=(2, [2, 3]))
    def first(tables):
        return tables[0]

    own.views["first"].controls["size"].value = 3
    assert len(own.views["first"].figure) == 3


def test_a_notebook_from_elsewhere_is_never_run(study, tmp_path, capsys):
    open_page(tmp_path, EXPLORER)
    marker = tmp_path / "ran"
    for name in (EXPLORER, "theirs"):
        notebook = json.loads(
            (Path(cli.__file__).parents[2] / "notebooks" / f"{EXPLORER}.ipynb").read_text("utf-8")
        )
        notebook["cells"][2]["source"] = [f"open({str(marker)!r}, 'w')"]
        (tmp_path / f"{name}.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    with study.file.changing() as state:
        state["notebooks"]["theirs"] = {}
    cli.main(["pack", str(tmp_path), str(tmp_path / "package.zip")])
    assert not marker.exists() and "'theirs' is left out" in capsys.readouterr().out
    assert f"{EXPLORER}/dendrogram.csv" in zipfile.ZipFile(tmp_path / "package.zip").namelist()


class Model:
    """What the user has done so far, kept apart from the product, and the answers that follow from it."""

    def __init__(self):
        self.cases = {"first.zip": make_case()}
        self.corrections = {"first.zip": {}}
        self.case = "first.zip"
        self.n_mfw = 1000
        self.prior = 0.15

    def compute(self):
        texts = {name.removesuffix(".txt"): text for name, text in self.cases[self.case].items()}
        meta = pd.DataFrame({"author": [name.split("_")[0] for name in texts], "role": "known"}, list(texts))
        meta.loc["unknown_letter", "role"] = "questioned"
        for (name, column), value in self.corrections[self.case].items():
            meta.loc[name, column] = value
        corpus = sl.Corpus(texts, meta[["author"]].assign(work=meta.index))  # as the files were read
        d = sl.distances(sl.count(corpus.subset(meta.role != "left out")), n_mfw=self.n_mfw)
        known, questioned = (corpus.subset(meta.role == role) for role in ("known", "questioned"))
        return sl.linkage(d)[:, 2], sl.attribute(known, questioned, prior=self.prior)


def change_at_random(dice, model, pages, place):
    change = dice.choice(["n_mfw", "prior", "role", "author", "upload", "go back", "reopen"])
    text = dice.choice([name[:-4] for name in model.cases[model.case] if name.endswith("w00.txt")])
    if change == "n_mfw":
        model.n_mfw = pages[EXPLORER].explorer.controls["n_mfw"].value = dice.choice([20, 50, 100])
    elif change == "prior":
        model.prior = pages[ATTRIBUTION].views["probabilities"].controls["prior"].value = dice.choice(
            [0, 0.3, 0.5]
        )
    elif change in ("role", "author"):
        authors = [text.split("_")[0][:-1] + digit for digit in "012"]
        value = dice.choice(["questioned", "left out"] if change == "role" else authors)
        model.corrections[model.case][text, change] = value
        correct(pages[TEXTS], text, **{change: value})
    elif change == "upload":
        model.case = f"case{len(model.cases)}.zip"
        model.cases[model.case] = make_case(seed=len(model.cases), prefix="bcdefghijklm"[len(model.cases)])
        model.corrections[model.case] = {}
        upload(pages[TEXTS], model.case, model.cases[model.case])
    elif change == "go back":
        model.case = dice.choice(list(model.cases))
        pages[TEXTS].views["the texts"].controls["texts_in_use"].label = f"Your texts: {model.case}"
    else:
        name = dice.choice(list(pages))
        pages[name] = open_page(place, name)
    for page in pages.values():
        page.page.refresh()


@pytest.mark.parametrize(("seed", "n_changes"), [(5, 1), pytest.param(1, 8, marks=pytest.mark.slow)])
def test_after_any_changes_page_report_and_package_agree_with_a_fresh_computation(
    study, tmp_path, seed, n_changes
):
    dice, model = random.Random(seed), Model()
    pages = {TEXTS: study} | {name: open_page(tmp_path, name) for name in (EXPLORER, ATTRIBUTION)}
    for number in range(1, n_changes + 1):
        change_at_random(dice, model, pages, tmp_path)
        heights, result = model.compute()

        def assert_same_tree(numbers, heights=heights):
            np.testing.assert_allclose(sorted(numbers.height[numbers.height > 0]), heights, rtol=1e-6)

        assert_same_tree(pages[EXPLORER].explorer.drawn.numbers)
        shown = pages[ATTRIBUTION].views["probabilities"].drawn.numbers
        np.testing.assert_allclose(shown, result.probabilities.loc[shown.index], atol=1e-4)

        asking = pages[dice.choice([EXPLORER, ATTRIBUTION])]
        report = download_report(asking)
        assert all(verdict in report for verdict in result.verdicts.verdict)
        assert read_text(pages[EXPLORER].explorer.answer.value) in report
        assert read_text(pages[ATTRIBUTION].views["probabilities"].answer.value) in report

        press(asking.views["the downloads"], "Pack for a referee")
        again = tmp_path / f"again-{number}"
        cli.main(["rerun", str(tmp_path / f"exports/package-{number}.zip"), "--out", str(again)])
        assert_same_tree(pd.read_csv(again / EXPLORER / "dendrogram.csv"))
        made_again = pd.read_csv(again / ATTRIBUTION / "probabilities.csv", index_col=0)
        np.testing.assert_allclose(made_again, result.probabilities.loc[made_again.index], atol=1e-4)
