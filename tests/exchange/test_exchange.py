import csv

import numpy as np
import openpyxl
import pandas as pd
import pytest
import synthetic
from files import DATA_FOLDER
from hypothesis import given

import stylo_lab as sl

STYLO_TABLE = DATA_FOLDER / "reference" / "stylo" / "table_with_frequencies.txt"


def test_stylo_table_and_word_list_round_trip(awkward, tmp_path):
    sl.write_table(awkward, tmp_path / "t.txt")
    table = sl.read_table(tmp_path / "t.txt")
    pd.testing.assert_frame_equal(table.frame(), 100 * awkward.frame().div(awkward.lengths, axis=0))
    np.testing.assert_allclose(sl.distances(table, "manhattan"), sl.distances(awkward, "manhattan"))
    table.save(tmp_path / "t.counts")
    assert sl.load_counts(tmp_path / "t.counts").frame().equals(table.frame())
    sl.write_wordlist(awkward, tmp_path / "w.txt")
    assert sl.read_wordlist(tmp_path / "w.txt") == list(awkward.features)


@pytest.mark.parametrize("header", ["a_1\tb_1", "\ta_1\tb_1", '"a_1"\t"b_1"'])
def test_older_tab_separated_tables(tmp_path, header):
    (tmp_path / "t.txt").write_bytes(f"{header}\r\nof the\t1.5\t2\r\nNA\t0\t1e-2\r\n".encode())
    assert sl.read_table(tmp_path / "t.txt").frame().to_dict("list") == {"of the": [1.5, 2], "NA": [0, 0.01]}


@pytest.mark.parametrize("row", ['"of" 1,5 2', '"of" 1', '"of" NA 2', '"of" -1 2'])
def test_a_broken_table_names_its_line(tmp_path, row):
    (tmp_path / "t.txt").write_text(f'"a" "b"\n"the" 1 2\n{row}\n', encoding="utf-8")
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
    assert (tmp_path / "t").read_text("utf-8") == "('c':4.0,('O''Neil (1)':1.0,'a':1.0):3.0);\n"


@pytest.mark.parametrize("rename", [str, lambda name: name.replace("_", "")])
def test_a_stylo_table_with_texts_in_rows(tmp_path, rename):
    table = sl.read_table(STYLO_TABLE).frame().rename(index=rename)
    table.to_csv(tmp_path / "t.txt", sep=" ", quoting=csv.QUOTE_NONNUMERIC, index_label=False)
    pd.testing.assert_frame_equal(sl.read_table(tmp_path / "t.txt").frame(), table)


@pytest.mark.parametrize("saved", [str, str.rstrip], ids=["as written", "trimmed"])
def test_stylo_character_ngrams(tmp_path, saved):
    counts = sl.count(sl.Corpus({"a_1": "the cat #1 is on the mat", "b_1": "a hat"}), "char", 3)
    spaced = [" ".join(gram) for gram in counts.features]
    kept = [saved(line) if line[0] != "#" else line for line in spaced]
    (tmp_path / "w.txt").write_bytes("\r\n".join(["# the words that were used", "", *kept, ""]).encode())
    assert sl.read_wordlist(tmp_path / "w.txt") == list(counts.features)
    (tmp_path / "t.txt").write_text(
        '"a_1" "b_1"\n' + "".join(f'"{gram}" 1 2\n' for gram in spaced), encoding="utf-8"
    )
    assert list(sl.read_table(tmp_path / "t.txt").features) == list(counts.features)


def test_a_table_too_wide_for_excel(tmp_path, english):
    with pytest.raises(ValueError, match="Excel holds.*csv"):
        sl.export(english.frame(17_000), tmp_path / "t.xlsx")
    assert not list(tmp_path.iterdir())


@given(damage=synthetic.damage)
def test_a_damaged_stylo_table_is_read_or_gets_a_clear_error(tmp_path_factory, damage):
    path = tmp_path_factory.mktemp("damaged") / "t.txt"
    path.write_bytes(damage(b"\n".join(STYLO_TABLE.read_bytes().split(b"\n")[:5])))
    try:
        table = sl.read_table(path).frame()
    except ValueError as error:
        assert "t.txt" in str(error)
    else:
        assert ((table >= 0) & (table <= 105)).all(axis=None)


def test_xlsx_opens_as_the_table_that_was_written(tmp_path):
    table = pd.DataFrame(
        {
            "count": pd.array([1, None], "Int64"),
            "share": [0.5, float("nan")],
            "sure": [True, False],
            "word": ["ä", None],
        },
        pd.MultiIndex.from_tuples([("a", 1), ("b", 2)], names=["text", "piece"]),
    )
    sl.export(table, tmp_path / "t.xlsx")
    assert list(openpyxl.load_workbook(tmp_path / "t.xlsx").active.values) == [
        ("text", "piece", "count", "share", "sure", "word"),
        ("a", 1, 1, 0.5, True, "ä"),
        ("b", 2, None, None, False, None),
    ]
