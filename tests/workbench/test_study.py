import json
import shutil
import zipfile
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest
import synthetic

import stylo_lab as sl
from stylo_lab.workbench import cli


@pytest.fixture
def texts(tmp_path, monkeypatch):
    (folder := tmp_path / "private" / "texts").mkdir(parents=True)
    for name, text in synthetic.corpus().texts.items():
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
    (folder / "diary.jpg").write_text("not for the referee", encoding="utf-8")
    (tmp_path / "study").mkdir()
    monkeypatch.chdir(tmp_path / "study")
    return folder


def explored(**parameters):
    study = sl.open_study(**parameters)
    study.panel()
    study.explore()
    return study


@pytest.fixture
def packed(texts, tmp_path):
    study = explored(source=texts)
    study.correct("a00_w00", author="a01")
    study.explorer.controls["n_mfw"].value = 50
    study.explorer.save_form.save()
    cli.main(["pack", ".", str(tmp_path / "study.zip")])
    return tmp_path / "study.zip"


def edited(packed, change):
    with zipfile.ZipFile(packed) as old, zipfile.ZipFile(other := packed.with_stem("edited"), "w") as new:
        files = {name: old.read(name) for name in old.namelist()}
        change(state := json.loads(files["study.json"]), files)
        for name, content in (files | {"study.json": json.dumps(state)}).items():
            new.writestr(name, content)
    return other


def rerun(packed, *options):
    cli.main(["rerun", str(packed), "--out", str(packed.parent / "again"), *map(str, options)])


def test_texts_corrections_and_controls_come_back(texts):
    study = explored(source=texts)
    study.correct(["a00_w00"], author="Zoë", work="one")
    study.correct("a01_w01", role="questioned")
    study.correct("a02_w02", role="left out")
    study.explorer.controls["n_mfw"].value = 50
    study.explorer.controls["view"].value = "PCA"
    again = explored()
    assert again["known"].meta.loc["a00_w00", ["author", "work"]].tolist() == ["Zoë", "one"]
    assert list(again["questioned"].meta.index) == ["a01_w01"] and len(again["corpus"]) == 8
    assert (again.explorer.values["n_mfw"], again.explorer.values["view"]) == (50, "PCA")
    assert explored(n_mfw=100).explorer.values["n_mfw"] == 100


def test_views_follow_the_texts_and_the_controls_above(texts):
    study = explored()

    @study.view("Size")
    def size(counts, n_mfw):
        return f"{len(counts)} texts at {n_mfw}"

    study.choose(texts)
    study.explorer.controls["n_mfw"].value = 50
    assert study.views["size"].drawn == "9 texts at 50"
    assert "a02_w02" in study.explorer.answer.value


def test_texts_that_cannot_be_read_leave_the_study_as_it_was(texts):
    study = explored(source=texts)
    before = Path("study.json").read_bytes()
    with pytest.raises((ValueError, OSError), match="nowhere"):
        study.choose("nowhere")
    assert Path("study.json").read_bytes() == before and len(study["corpus"]) == 9


def test_a_file_that_the_user_changed_is_not_overwritten(texts):
    study = explored(source=texts)
    study.finish()
    Path("report.html").write_text("my notes", encoding="utf-8")
    study.finish()
    assert Path("report-yours.html").read_text("utf-8") == "my notes"
    assert "Cosine Delta" in Path("report.html").read_text("utf-8")


def test_two_runs_into_one_folder_do_not_mix(tmp_path):
    sl.Record(out := tmp_path / "out").table("old", pd.DataFrame({"x": [1]}))
    (out / "notes.txt").write_text("mine", encoding="utf-8")
    sl.Record(out).table("new", pd.DataFrame({"x": [2]}))
    assert [path.name for path in out.glob("*.csv")] == ["new.csv"] and (out / "notes.txt").exists()
    assert (tmp_path / "out-earlier" / "old.csv").exists()


def test_a_pack_reruns_without_its_source_and_holds_nothing_private(packed, texts, capsys):
    with zipfile.ZipFile(packed) as archive:
        everything = b"".join(name.encode() + archive.read(name) for name in archive.namelist())
        assert {"report.html", "figures/figure-1.pdf"} <= set(archive.namelist())
    assert b"private" not in everything and b"diary" not in everything
    assert b"not for the referee" not in everything
    assert packed.parent.name.encode() not in everything  # the name alone, since JSON doubles a backslash
    shutil.rmtree(texts)
    rerun(packed)
    assert "All numbers match" in capsys.readouterr().out
    assert (packed.parent / "again/figures/figure-1.csv").read_bytes() == Path(
        "figures/figure-1.csv"
    ).read_bytes()


def test_a_pack_without_texts_names_the_one_that_differs(packed, texts, capsys):
    cli.main(["pack", ".", str(bare := packed.with_stem("bare")), "--without-texts"])
    words = (texts / "a01_w00.txt").read_text("utf-8")
    with zipfile.ZipFile(bare) as archive:
        assert not any(words[:40].encode() in archive.read(name) for name in archive.namelist())
    with pytest.raises(SystemExit, match="--texts"):
        rerun(bare)
    (texts / "a01_w00.txt").write_text(words[:3000], encoding="utf-8")
    with pytest.raises(SystemExit):
        rerun(bare, "--texts", texts)
    said = capsys.readouterr().out
    assert "differ from the study's: 'a01_w00'" in said and "figures/figure-1: the numbers differ" in said


def test_every_kind_of_file_is_compared(texts, tmp_path, capsys):
    cli.main(["run", "05_your_corpus", "-p", "source", str(texts), "--out", str(tmp_path / "run")])
    cli.main(["pack", str(tmp_path / "run" / "05_your_corpus"), str(tmp_path / "study.zip")])
    other = sl.count(synthetic.corpus(seed=1))
    sl.export(sl.distances(other), "distances.xlsx")
    sl.write_table(other, "table_with_frequencies.txt")
    sl.write_newick(sl.distances(other), "consensus.nwk")
    other.save("corpus.counts")
    forged = {path.name: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(SystemExit):
        rerun(edited(tmp_path / "study.zip", lambda _, files: files.update(forged)))
    assert capsys.readouterr().out.count("the numbers differ") == len(forged) == 4


def test_a_rerun_that_compares_nothing_fails(packed, capsys):
    with pytest.raises(SystemExit):
        rerun(edited(packed, lambda state, _: state["results"].clear()))
    assert "Nothing was compared" in capsys.readouterr().out


def test_pack_names_what_is_out_of_date(texts, tmp_path):
    study = explored(source=texts)
    study.finish()
    study.explorer.controls["n_mfw"].value = 50
    with pytest.raises(SystemExit, match="no results to pack.*views/dendrogram"):
        cli.main(["pack", ".", str(tmp_path / "study.zip")])


def test_a_folder_that_is_a_study_opens(texts, tmp_path):
    sl.open_study(tmp_path / "mine", source=texts).correct("a00_w00", role="questioned")
    assert len(sl.open_study(tmp_path / "mine")["questioned"]) == 1 and not list(tmp_path.glob("*-earlier"))


def test_a_changed_number_is_noticed(packed, capsys):
    def change(state, files):
        files["figures/figure-1.csv"] = files["figures/figure-1.csv"].replace(b"0.", b"1.", 1)

    with pytest.raises(SystemExit):
        rerun(edited(packed, change))
    assert "figures/figure-1: the numbers differ" in capsys.readouterr().out


@pytest.mark.parametrize(
    "steps",
    [
        [{"function": "os.system", "options": {"command": "touch OUTSIDE"}}],
        [{"function": "read_corpus", "options": {"source": "TEXTS"}}],
        [{"function": "read_table", "options": {"path": "TEXTS/a00_w00.txt"}}],
        [{"function": "example_corpus"}, {"function": "count", "options": {"cache": "OUTSIDE"}}],
        [
            {"function": "example_corpus"},
            {"function": "normalize", "options": {"spelling": "TEXTS/a00_w00.txt"}},
        ],
    ],
)
def test_forged_steps_are_not_run(packed, texts, capsys, steps):
    outside = packed.parent / "outside"
    steps = json.loads(
        json.dumps(steps).replace("OUTSIDE", outside.as_posix()).replace("TEXTS", texts.as_posix())
    )
    with pytest.raises(SystemExit):
        rerun(edited(packed, lambda state, _: state["results"]["figures/figure-1"].update(steps=steps)))
    said = capsys.readouterr().out
    assert "figure-1 could not be made again: The study" in said and not outside.exists()


def test_a_result_cannot_be_written_outside(packed):
    def change(state, _):
        state["results"]["../escaped"] = state["results"].pop("figures/figure-1")

    with pytest.raises(SystemExit, match="outside its folder"):
        rerun(edited(packed, change))
    assert not list(packed.parent.glob("escaped*"))


def test_a_study_from_elsewhere_reads_nothing_outside_its_folder(texts, tmp_path, monkeypatch):
    explored(source=texts)
    monkeypatch.chdir(shutil.copytree(".", tmp_path / "received"))
    with pytest.raises(ValueError, match="outside its folder"):
        sl.open_study()["corpus"]


def test_a_study_from_elsewhere_follows_no_link_out_of_its_folder(texts, tmp_path, monkeypatch):
    explored(source=texts)
    monkeypatch.chdir(shutil.copytree(".", tmp_path / "received"))
    link = Path("linked", "a_b.txt")
    link.parent.mkdir()
    with suppress(OSError):  # Windows makes links only for an administrator, or in its developer mode
        link.symlink_to(texts / "a00_w00.txt")
    if not link.is_symlink():
        pytest.skip("needs symbolic links")
    state = Path("study.json").read_text("utf-8")
    Path("study.json").write_text(state.replace("../private/texts", "linked"), encoding="utf-8")
    with pytest.raises(ValueError, match="link to a file outside"):
        sl.open_study()["corpus"]


@pytest.mark.parametrize(
    ("content", "message"), [('{"format": "stylo_lab study", "version": 4}', "newer"), ("{", "damaged")]
)
def test_a_study_that_cannot_be_read_is_left_alone(texts, content, message):
    Path("study.json").write_text(content, encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        sl.open_study(source=texts)
    assert Path("study.json").read_text("utf-8") == content


def test_lab_has_help(capsys):
    with pytest.raises(SystemExit) as stop:
        cli.main(["lab", ".", "--help"])
    assert stop.value.code == 0
    assert "usage: stylo-lab lab" in capsys.readouterr().out


def test_a_file_is_not_opened_as_an_empty_study(packed):
    with pytest.raises(ValueError, match="a study is a folder"):
        sl.open_study(packed)
