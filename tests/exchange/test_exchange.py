import numpy as np
import openpyxl
import pandas as pd
import pytest

import stylo_lab as sl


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
