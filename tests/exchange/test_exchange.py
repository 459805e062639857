import json
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import stylo_lab as sl
from stylo_lab.exchange import bundled as store

AWKWARD = {"null": 'NA null "a" #b \\ nan', "=1+1": "None NA é  x", 'O\'Neil, "J" (1)': "null null TRUE é"}
META = pd.DataFrame(
    {"author": ["NA", None, "=B"], "year": pd.array([1850, None, 1900], "Int64")}, list(AWKWARD)
)


@pytest.fixture(params=[{}, {"unit": "char", "n": 2}])
def counts(request):
    return sl.count(sl.Corpus(AWKWARD, META), **request.param)


def test_saved_counts_come_back_whole(counts, tmp_path):
    counts.save(tmp_path / "one")
    back = sl.load_counts(tmp_path / "one")
    pd.testing.assert_frame_equal(back.frame(), counts.frame())
    pd.testing.assert_frame_equal(back.meta, counts.meta)
    assert back.lengths.equals(counts.lengths) and back.settings == counts.settings
    back.save(tmp_path / "two")
    assert (tmp_path / "one").read_bytes() == (tmp_path / "two").read_bytes()


def test_a_file_of_format_1_still_opens():
    counts = sl.load_counts(Path(__file__).parents[1] / "core" / "format_1.counts")
    assert counts.frame().to_dict("index") == {"a_x": {"NA": 2, "é": 1}, "y": {"NA": 1, "é": 0}}
    assert list(counts.lengths) == [3, 1] and counts.meta.author.isna().tolist() == [False, True]


def test_an_interrupted_save_keeps_the_old_file(counts, tmp_path, monkeypatch):
    (tmp_path / "c").write_text("old")

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(zipfile.ZipFile, "writestr", interrupt)
    with pytest.raises(KeyboardInterrupt):
        counts.save(tmp_path / "c")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_foreign_and_newer_files_are_refused(tmp_path):
    (tmp_path / "a").write_text("not a zip")
    with zipfile.ZipFile(tmp_path / "b", "w") as archive:
        archive.writestr("manifest.json", json.dumps({"format": store.FORMAT, "version": 99}))
    for source, message in (
        (tmp_path / "a", "damaged"),
        (tmp_path / "b", "newer"),
        ("refcor-eng", "'refcor-en'"),
    ):
        with pytest.raises(ValueError, match=message):
            sl.load_counts(source)


def test_stylo_table_and_word_list_round_trip(counts, tmp_path):
    sl.write_table(counts, tmp_path / "t.txt")
    table = sl.read_table(tmp_path / "t.txt")
    pd.testing.assert_frame_equal(table.frame(), 100 * counts.frame().div(counts.lengths, axis=0))
    np.testing.assert_allclose(sl.distances(table, "manhattan"), sl.distances(counts, "manhattan"))
    table.save(tmp_path / "t.counts")
    assert sl.load_counts(tmp_path / "t.counts").frame().equals(table.frame())
    sl.write_wordlist(counts, tmp_path / "w.txt")
    assert sl.read_wordlist(tmp_path / "w.txt") == list(counts.features)


@pytest.mark.parametrize("header", ["a_1\tb_1", "\ta_1\tb_1", '"a_1"\t"b_1"'])
def test_older_tab_separated_tables(tmp_path, header):
    (tmp_path / "t.txt").write_bytes(f"{header}\r\nof the\t1.5\t2\r\nNA\t0\t1e-2\r\n".encode())
    assert sl.read_table(tmp_path / "t.txt").frame().to_dict("list") == {"of the": [1.5, 2], "NA": [0, 0.01]}


@pytest.mark.parametrize("row", ['"of" 1,5 2', '"of" 1', '"of" NA 2', '"of" -1 2'])
def test_a_broken_table_names_its_line(tmp_path, row):
    (tmp_path / "t.txt").write_text(f'"a" "b"\n"the" 1 2\n{row}\n')
    with pytest.raises(ValueError, match="line 3"):
        sl.read_table(tmp_path / "t.txt")


def test_exports_hold_no_formula(tmp_path):
    table = pd.DataFrame({"=h": ["=1+1", "#N/A", "NA"], "n": [-1.5, 2, 3]}, ["@x", "-y", "null"])
    sl.export(table, tmp_path / "t.xlsx")
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "t.xlsx").active for cell in row if cell.value]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert {"=h", "=1+1", "#N/A", "null"} <= {cell.value for cell in cells}
    sl.export(table, tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text("utf-8-sig").split() == [
        ",'=h,n",
        "'@x,'=1+1,-1.5",
        "'-y,#N/A,2.0",
        "null,NA,3.0",
    ]


def test_newick(tmp_path):
    names = ["a", "O'Neil (1)", "c"]
    sl.write_newick(
        pd.DataFrame([[0, 1, 4], [1, 0, 4], [4, 4, 0]], names, names), tmp_path / "t", method="average"
    )
    assert (tmp_path / "t").read_text() == "('c':4.0,('O''Neil (1)':1.0,'a':1.0):3.0);\n"
