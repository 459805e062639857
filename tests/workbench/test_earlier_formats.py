"""Studies and packages that commits 907b29b and 287b23b wrote, with corrections, moved controls and saved results."""

import zipfile
from pathlib import Path

import pandas as pd
import pytest
from pages import download_report, open_page

import stylo_lab as sl
from stylo_lab.workbench import cli

HERE = Path(__file__).parent


@pytest.fixture
def study(tmp_path):
    zipfile.ZipFile(HERE / "format_1_study.zip").extractall(tmp_path / "study")
    return tmp_path / "study"


def test_the_study_opens_whole(study):
    before = {path: path.read_bytes() for path in study.rglob("*.*") if path.name != "study.json"}
    page = open_page(study, "05_your_corpus")
    assert page["known"].meta.loc["a00_w00", ["author", "work"]].tolist() == ["Zoë", "one"]
    assert list(page["questioned"].meta.index) == ["a01_w01"] and len(page["corpus"]) == 8
    old_tree = pd.read_csv(study / "views/dendrogram.csv")
    assert list(page.explorer.drawn.numbers.height) == pytest.approx(list(old_tree.height))
    report = download_report(page)
    assert "Closest pairs" in report and "figures/figure-1" in report and report.count("The explorer") == 1
    assert {path: path.read_bytes() for path in before} == before


def test_a_script_finds_its_controls_and_the_study_can_be_packed(study, tmp_path, capsys):
    own = sl.open_study(study)
    own.explore()
    assert (own.explorer.values["n_mfw"], own.explorer.values["method"]) == (50, "average")
    cli.main(["pack", str(study), str(tmp_path / "package.zip")])
    cli.main(["rerun", str(tmp_path / "package.zip"), "--out", str(tmp_path / "again")])
    said = capsys.readouterr().out
    assert "views/own_pairs: the numbers match" in said
    assert [line for line in said.splitlines() if "left out" in line] == 2 * [
        "These results are left out, since they use texts that are left out: 'views/check'."
    ]


def test_the_package_is_made_again(tmp_path, capsys):
    cli.main(["rerun", str(HERE / "format_1_package.zip"), "--out", str(tmp_path)])
    assert "All numbers match, in 4 files" in capsys.readouterr().out
    assert sl.open_study(tmp_path)["known"].meta.author["a00_w00"] == "Zoë"


def test_a_study_of_format_2_opens_whole(tmp_path):
    zipfile.ZipFile(HERE / "format_2_study.zip").extractall(tmp_path)
    page = open_page(tmp_path, "05_your_corpus")
    assert page["known"].meta.author["a00_w00"] == "Zoë" and len(page["corpus"]) == 8
    assert "[12]" not in page["corpus"].texts["a00_w00"]
    old_tree = pd.read_csv(tmp_path / "figures/figure-1.csv")
    assert list(page.explorer.drawn.numbers.height) == pytest.approx(list(old_tree.height))
    stored = page.file.read()["controls"]["05_your_corpus/shared_words"]["pair"]["value"]
    assert list(page.views["shared_words"].values["pair"]) == stored
    assert "figures/figure-1" in download_report(page)
    typed = open_page(tmp_path, "00_your_texts").views["the texts"].values["strip"]
    assert typed == r"regular expression: \[\d+\]"


def test_a_package_of_format_2_is_made_again(tmp_path, capsys):
    cli.main(["rerun", str(HERE / "format_2_package.zip"), "--out", str(tmp_path)])
    assert "All numbers match, in 1 file" in capsys.readouterr().out
