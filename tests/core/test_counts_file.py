import json
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import stylo_lab as sl
from stylo_lab.core import counts_file


def test_saved_counts_come_back_whole(awkward, tmp_path):
    awkward.save(tmp_path / "one")
    back = sl.load_counts(tmp_path / "one")
    pd.testing.assert_frame_equal(back.frame(), awkward.frame())
    pd.testing.assert_frame_equal(back.meta, awkward.meta)
    assert back.lengths.equals(awkward.lengths) and back.settings == awkward.settings
    assert back.history[:-1] == awkward.history
    back.save(tmp_path / "two")
    assert (tmp_path / "one").read_bytes() == (tmp_path / "two").read_bytes()


def test_a_file_of_format_1_still_opens():
    counts = sl.load_counts(Path(__file__).parent / "format_1.counts")
    assert counts.frame().to_dict("index") == {"a_x": {"NA": 2, "é": 1}, "y": {"NA": 1, "é": 0}}
    assert list(counts.lengths) == [3, 1] and counts.meta.author.isna().tolist() == [False, True]


def test_an_interrupted_save_keeps_the_old_file(awkward, tmp_path, monkeypatch):
    (tmp_path / "c").write_text("old")

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(zipfile.ZipFile, "writestr", interrupt)
    with pytest.raises(KeyboardInterrupt):
        awkward.save(tmp_path / "c")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_foreign_and_newer_files_are_refused(tmp_path):
    (tmp_path / "a").write_text("not a zip")
    with zipfile.ZipFile(tmp_path / "b", "w") as archive:
        archive.writestr("manifest.json", json.dumps({"format": counts_file.FORMAT, "version": 99}))
    for source, message in (
        (tmp_path / "a", "damaged"),
        (tmp_path / "b", "newer"),
        ("refcor-eng", "'refcor-en'"),
    ):
        with pytest.raises(ValueError, match=message):
            sl.load_counts(source)


def test_format_1_keeps_its_settings_and_saves_again_whole(tmp_path):
    old = sl.load_counts(Path(__file__).parent / "format_1_selected.counts")
    stored = {"unit": "char", "n": [1, 2], "lowercase": True, "culling": 0.5, "skip": 1, "balanced_to": 7}
    old.save(tmp_path / "new.counts")
    for counts in (old, sl.load_counts(tmp_path / "new.counts")):
        assert counts.settings == stored and counts.kind == "character 1,2-grams"
        assert counts.frame().equals(old.frame()) and list(counts.lengths) == [7, 7]
        assert counts.meta.year.tolist() == [1850, 1900] and "culling=0.5" in sl.methods(counts)


def test_a_saved_history_holds_no_folder_of_the_user(tmp_path):
    folder = tmp_path / "private" / "novels"
    folder.mkdir(parents=True)
    for name in ("a_1", "b_1"):
        (folder / f"{name}.txt").write_text("some words")
    parts = [
        sl.count(sl.read_corpus(str(folder / "a_1.txt"))),
        sl.count(sl.read_corpus([folder / "b_1.txt"])),
    ]
    sl.concat(parts).save(tmp_path / "c.counts")
    manifest = zipfile.ZipFile(tmp_path / "c.counts").read("manifest.json").decode()
    assert "a_1.txt" in manifest and "b_1.txt" in manifest and "private" not in manifest
