import pandas as pd
import pytest
import synthetic

import stylo_lab as sl
from stylo_lab.workbench import cli


def test_the_explorer_names_a_factor_until_it_is_taken_out():
    explorer = sl.explore(sl.load_counts("plays-de-forms"), n_mfw=500)
    assert "than form does" in explorer.parts[0]
    explorer.controls["adjust_for"].value = "form"
    assert "than form does" not in explorer.parts[0]
    assert "adjust_for='form'" in explorer.code
    assert "accounts for" not in sl.explore(sl.load_counts("refcor-en")).parts[0]


@pytest.mark.slow
def test_without_candidates_notebook_12_finds_the_break(tmp_path):
    first, second = synthetic.corpus(authors=2, works=1, words=8000).texts.values()
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "unknown_tale.txt").write_text(f"{first} {second}", encoding="utf-8")
    out = tmp_path / "out"
    cli.main(["run", "12_who_wrote_which_part", "-p", "source", str(tmp_path / "texts"), "--out", str(out)])
    table = pd.read_csv(out / "12_who_wrote_which_part" / "segments.csv")
    assert table.position.tolist() == pytest.approx([8000], abs=200)
