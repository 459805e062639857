import json
import zipfile
from pathlib import Path

import pandas as pd
import pytest
import synthetic
from files import zipped
from hypothesis import given, settings
from hypothesis import strategies as st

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
        assert counts.meta.year.tolist() == [1850, 1900] and "culling: 0.5" in sl.methods(counts)


def test_format_2_keeps_its_numbers_its_steps_and_its_spelling(tmp_path):
    old = sl.load_counts(Path(__file__).parent / "format_2.counts")
    old.save(tmp_path / "new.counts")
    for counts in (old, sl.load_counts(tmp_path / "new.counts")):
        assert counts.frame().loc["roe_sea"].to_dict() == {"the": 3, "have": 2, "wind": 1}
        assert counts.lengths.to_dict() == {"doe_hill": 9, "roe_sea": 11}
        assert [step.function for step in counts.history[:4]] == [
            "read_corpus",
            "normalize",
            "count",
            "select",
        ]
        assert counts.spelling == ({"haue": "have"},)
        assert counts.counting.lowercase and counts.counting.contractions
        assert counts.settings["culling"] == 1 and counts.settings["stop_words"] == 1
        for words in ("read 2 texts", "normalized", "lower-cased", "(and)", "100% of the 2 texts"):
            assert words in sl.methods(counts)


def test_format_2_regains_the_spelling_that_concat_dropped():
    counts = sl.load_counts(Path(__file__).parent / "format_2_concat.counts")
    assert counts.spelling == ({"haue": "have"},)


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


@pytest.mark.slow
@settings(max_examples=400)
@given(damage=synthetic.damage, member=st.integers(0, 5))
def test_a_damaged_file_gets_a_clear_error_or_is_still_a_table(tmp_path_factory, damage, member):
    path = tmp_path_factory.mktemp("damaged") / "c.counts"
    sl.count(sl.Corpus({"a_1": "x y y", "a_2": "x z", "b_1": "y z z z"})).save(path)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    parts = {
        name: damage(data) if number == member else data
        for number, (name, data) in enumerate(members.items())
    }
    path.write_bytes(damage(path.read_bytes()) if member == len(members) else zipped(parts))
    try:
        counts = sl.load_counts(path)
    except ValueError as error:
        assert "c.counts" in str(error)
    else:
        table = counts.frame()
        assert (
            (table >= 0).all(axis=None)
            and (table.sum(axis=1) <= counts.lengths).all()
            and table.columns.is_unique
        )
        assert "author" in counts.meta and table.index.is_unique
