"""A package holds only the texts that were used, and a cache only what belongs to its study."""

import json
import pickle
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import synthetic
from files import folder
from pages import make_case, open_page, read_page

import stylo_lab as sl
from stylo_lab.workbench import cli
from stylo_lab.workbench.study import file as study_file

SECRET = "the diary says zzyzx"


def read_members(path):
    with zipfile.ZipFile(path) as archive:
        return b"".join(name.encode() + archive.read(name) for name in archive.namelist())


def pack_and_rerun(tmp_path, capsys, *, own_texts=None):
    package = tmp_path / "package.zip"
    cli.main(["pack", str(tmp_path / "study"), str(package), *(["--without-texts"] if own_texts else [])])
    cli.main(
        [
            "rerun",
            str(package),
            "--out",
            str(tmp_path / "again"),
            *(["--texts", str(own_texts)] if own_texts else []),
        ]
    )
    said = capsys.readouterr().out
    assert "All numbers match" in said
    return read_members(package), said


def write_files(place):
    files = make_case() | {
        "hidden_diary.txt": SECRET,
        "metadata.csv": "file,genre\nhidden_diary,zzyzx\na00_w00,tale",
    }
    return {"source": folder(place, files)}, "hidden_diary"


def write_rows(place):
    texts = {name[:-4]: text for name, text in make_case().items()} | {"hidden_diary": SECRET}
    place.mkdir()
    pd.DataFrame({"file": list(texts), "text": list(texts.values())}).to_csv(place / "rows.csv", index=False)
    return {"source": place / "rows.csv"}, "hidden_diary"


def write_chapters(place):
    files = {
        name: f"CHAPTER I\n\n{text[:2400]}\n\nCHAPTER II\n\n{text[2400:]}"
        for name, text in make_case().items()
    }
    files["a00_w00.txt"] += f"\n\nCHAPTER III\n\n{SECRET}"
    return {"source": folder(place, files), "split": "chapter"}, "a00_w00/3"


@pytest.mark.parametrize("write", [write_files, write_rows, write_chapters])
def test_a_text_that_is_left_out_is_not_packed(tmp_path, capsys, write):
    options, name = write(tmp_path / "texts")
    study = sl.open_study(tmp_path / "study", **options)
    study.correct(name, role="left out", author="Zzyzx")
    n_texts = len(study["roles"])
    open_page(tmp_path / "study", "00_your_texts")
    page = open_page(tmp_path / "study", "05_your_corpus")
    assert f"up to {n_texts - 1} of your {n_texts} texts" in read_page(page)
    members, said = pack_and_rerun(tmp_path, capsys)
    assert b"zzyzx" not in members.lower() and name.encode() not in members
    assert make_case()["a01_w00.txt"][:200].encode() in members
    assert said.index(f"holds {n_texts - 1} of your {n_texts} texts") < said.index("wrote")


def test_a_text_that_no_result_used_is_not_packed_and_the_others_keep_their_divisions(tmp_path, capsys):
    options, _ = write_chapters(tmp_path / "texts")
    study = sl.open_study(tmp_path / "study", source=options["source"], spelling="latin")
    study.correct("a00_w00", role="questioned")

    @study.view("Chapters")
    def chapters(known):
        return sl.distances(sl.count(sl.divide(known, "chapter")))

    members, said = pack_and_rerun(tmp_path, capsys)
    assert b"zzyzx" not in members and b"unknown_letter" not in members and "holds 10 of your 12" in said


@pytest.fixture
def with_sheet(tmp_path):
    rows = [f"{name},writer {name[2]}" for name in make_case()]
    texts = folder(tmp_path / "texts", make_case() | {"metadata.csv": "\n".join(["file,author", *rows])})
    sl.open_study(tmp_path / "study", source=texts).explore()
    return texts


def test_a_package_without_texts_reruns_without_the_sheet(with_sheet, tmp_path, capsys):
    members, _ = pack_and_rerun(tmp_path, capsys, own_texts=folder(tmp_path / "referee", make_case()))
    assert make_case()["a01_w00.txt"][:200].encode() not in members


def test_a_changed_author_is_named_and_so_is_the_picture_that_shows_it(with_sheet, tmp_path, capsys):
    own = Path(shutil.copytree(with_sheet, tmp_path / "referee"))
    sheet = (own / "metadata.csv").read_text("utf-8")
    (own / "metadata.csv").write_text(sheet.replace("a01_w00.txt,writer 1", "a01_w00.txt,writer 2"), "utf-8")
    with pytest.raises(SystemExit):
        pack_and_rerun(tmp_path, capsys, own_texts=own)
    said = capsys.readouterr().out
    assert "in the author of 'a01_w00'" in said and "dendrogram: the picture differs" in said


@pytest.fixture
def fits(tmp_path, monkeypatch):
    """Fits are kept, and the user's own folders are empty."""
    monkeypatch.delenv("STYLO_LAB_FITS")
    for variable in ("XDG_CACHE_HOME", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(variable, str(tmp_path / "user"))
    sl.open_study(tmp_path / "study", source=folder(tmp_path / "texts", make_case()))
    monkeypatch.chdir(tmp_path / "study")
    return lambda: list(tmp_path.rglob("*.fit"))


def test_a_fit_goes_with_its_own_study(fits, tmp_path):
    sl.open_study(tmp_path / "secret", source=tmp_path / "texts")
    open_page(tmp_path / "secret", "08_who_wrote_this")
    assert fits()
    shutil.rmtree(tmp_path / "secret")
    assert fits() == []
    assert {path.name for path in tmp_path.glob("user/**/*")} <= {"notebook_secret", "nbsignatures.db"}


def test_a_fit_is_kept_only_for_the_same_texts(fits, tmp_path):
    def ask(**options):
        corpus = sl.cached(sl.read_corpus)(tmp_path / "texts")
        return sl.cached(sl.attribute)(corpus, corpus.subset("unknown_letter"), **options)

    first = ask().scores
    assert first.equals(ask().scores) and len(fits()) == 1
    ask(method="centroid")
    (tmp_path / "texts" / "unknown_letter.txt").write_text(make_case(seed=5)["a00_w00.txt"], encoding="utf-8")
    assert not ask().scores.equals(first) and len(fits()) == 3

    counts = synthetic.counts()
    meta = counts.meta[["author"]].assign(other=np.resize(["x", "y"], len(counts)))
    for columns in (["author", "other"], ["other", "author"]):
        named = meta.set_axis(columns, axis=1)
        assert sl.cached(sl.sweep)(counts, meta=named).equals(sl.sweep(counts, meta=named))


def test_the_same_method_of_two_results_gives_two_answers(fits):
    first, second = synthetic.counts(), synthetic.counts(seed=1)
    assert (
        not sl.cached(first.subset)("a00_w00").frame(5).equals(sl.cached(second.subset)("a00_w00").frame(5))
    )


def test_a_fit_that_someone_else_wrote_is_not_loaded(fits):
    expected = sl.cached(sl.distances)(synthetic.counts())
    (path,) = fits()
    path.write_bytes(path.read_bytes()[:32] + pickle.dumps("forged"))
    assert expected.equals(sl.cached(sl.distances)(synthetic.counts()))


def test_only_our_own_files_are_deleted(fits, tmp_path, monkeypatch):
    monkeypatch.setattr("stylo_lab.workbench.study.fits._MOST_BYTES", 0)
    theirs = [tmp_path / "other" / ("a" * 32) / "output.pkl", Path(".stylo_lab_fits", "notes.fit")]
    for path in theirs:
        path.parent.mkdir(parents=True)
        path.write_text("mine", "utf-8")
    monkeypatch.setenv("STYLO_LAB_FITS", str(tmp_path / "other"))
    sl.cached(sl.distances)(synthetic.counts())
    assert [path.name for path in fits()] == ["notes.fit"] and theirs[0].exists()
    assert not (tmp_path / "other" / ".gitignore").exists()


def test_a_read_only_study_shows_its_answers_and_says_what_it_cannot_keep(fits, tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied", "somewhere")

    monkeypatch.setattr(Path, "replace", refuse)
    monkeypatch.setattr(study_file, "_RETRIES", 0)
    view = open_page(tmp_path / "study", "08_who_wrote_this").views["probabilities"]
    view.controls["prior"].value = 0.5
    assert "prior 50" in view.answer.value and "is read-only" in view.status.value
    view.save_form.save()
    assert "is in use or protected" in view.status.value


def test_a_page_waits_while_windows_replaces_the_study(fits, monkeypatch):
    refusals = [PermissionError(13, "in use")] * 3
    read_bytes = Path.read_bytes

    def read_after_refusals(path):
        if refusals:
            raise refusals.pop()
        return read_bytes(path)

    monkeypatch.setattr(Path, "read_bytes", read_after_refusals)
    assert (
        study_file.StudyFile(".").read()["current"] == json.loads(read_bytes(Path("study.json")))["current"]
    )
