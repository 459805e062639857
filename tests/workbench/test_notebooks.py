"""The regression: every notebook runs headless, offline, and gives the committed numbers."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest
import synthetic
from headline_claims import HEADLINES
from notebook_cells import NOTEBOOKS, read_notebook

from stylo_lab.workbench import cli

pytestmark = pytest.mark.xdist_group("notebooks")  # one worker, so that the notebooks run once
EXPECTED = Path(__file__).parents[1] / "regression"


def run_offline(folder, *names):
    """Run these notebooks, or else all, as `make figures` does but without any running text."""
    no_texts = {
        name: value for name, value in os.environ.items() if name not in ("STYLO_LAB_CORPORA", "MPLBACKEND")
    }
    command = [sys.executable, "-c", "from stylo_lab.workbench.cli import main; main()", "run", *names]
    subprocess.run([*command, "--out", "."], cwd=folder, env=no_texts, check=True, timeout=3000)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("figures")
    run_offline(folder)
    return folder


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_key_numbers(runs, name):
    ours = json.loads((runs / name / "key_numbers.json").read_text("utf-8"))
    expected = json.loads((EXPECTED / f"{name}.json").read_text("utf-8"))
    assert expected
    assert ours == pytest.approx(expected, abs=1e-4), "If the change is intended, run `make renew`."


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_pictures(runs, name):
    cells = nbformat.read(runs / name / f"{name}.ipynb", 4).cells
    calls = (
        r"sl\.live\((?!compare_with)|\.explore\(|record\.figure\(|@study\.view(?s:.*)sl\.plot\.(?!coloured)"
    )
    drawing = [cell for cell in cells if cell.cell_type == "code" and re.search(calls, cell.source)]
    assert drawing
    for cell in drawing:
        assert any("image/png" in output.get("data", {}) for output in cell.outputs), cell.source
    assert [
        output.text for cell in cells for output in cell.get("outputs", []) if output.get("name") == "stderr"
    ] == []
    pictures = list((runs / name).glob("*.png"))
    assert pictures and all(
        path.with_suffix(kind).stat().st_size for path in pictures for kind in (".svg", ".pdf", ".csv")
    )


def test_every_figure_of_the_paper_is_there(runs):
    assert {path.name[:5] for path in runs.glob("0[1-4]*/fig*.png")} == {
        f"fig{number:02}" for number in range(1, 15)
    }


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_committed_clean_with_one_parameters_cell(name):
    cells = read_notebook(name).cells
    assert not any(cell.get("outputs") for cell in cells)
    assert sum("parameters" in cell.metadata.get("tags", []) for cell in cells) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["01_start_here", "-p", "n_mwf", "500"], "Did you mean 'n_mfw'"),
        (["01_start_here", "-p", "n_mfw", "many"], "takes a number"),
        (["01_start"], "Did you mean '01_start_here'"),
    ],
)
def test_mistyped_parameters_are_refused(tmp_path, arguments, message):
    with pytest.raises(SystemExit, match=message):
        cli.main(["run", *arguments, "--out", str(tmp_path)])
    assert not list(tmp_path.iterdir())


def test_a_notebook_runs_on_other_parameters(tmp_path):
    for name, text in synthetic.corpus().texts.items():
        (tmp_path / f"{name}.txt").write_text(text, encoding="utf-8")
    cli.main(["run", "05_your_corpus", "-p", "source", str(tmp_path), "--out", str(tmp_path / ".out")])
    assert "a02_w02" in (tmp_path / ".out" / "05_your_corpus" / "dendrogram.csv").read_text("utf-8")


@pytest.mark.parametrize("name", HEADLINES)
def test_the_headline_claims_keep_their_verdicts(runs, name):
    claims = pd.read_csv(runs / name / "claims.csv", index_col="claim")
    assert {claim: claims.verdict[claim] for claim in HEADLINES[name]} == HEADLINES[name]
    assert claims.whose.str.contains("ours|§").all() and claims["our criterion"].notna().all()


def test_vogels_test_by_hand_is_the_packages(runs):
    p_values = pd.read_csv(runs / "06_fingerprints_of_authors" / "toy_p.csv")["p-value"]
    assert p_values.tolist() == pytest.approx([2 / 70, 2 / 70])


def assert_made_again(study, scratch, capsys):
    again = scratch / "again"
    cli.main(["pack", str(study), str(scratch / "study.zip")])
    cli.main(["rerun", str(scratch / "study.zip"), "--out", str(again)])
    assert "All numbers match" in capsys.readouterr().out
    assert (again / "report.html").exists()
    assert {path.name for path in again.glob("*.png")} == {path.name for path in study.glob("*.png")}


def test_a_run_can_be_packed_and_made_again(runs, tmp_path, capsys):
    assert_made_again(runs / "05_your_corpus", tmp_path, capsys)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "01_start_here",
        "08_who_wrote_this",
        "11_did_this_person_write_it",
        "12_who_wrote_which_part",
        "13_author_genre_or_date",
        "14_when_was_it_written",
    ],
)
def test_the_other_kinds_of_run_can_be_packed_and_made_again(name, tmp_path, capsys):
    run_offline(tmp_path, name)
    assert_made_again(tmp_path / name, tmp_path, capsys)


def test_the_report_holds_what_the_notebook_showed(runs):
    report = (runs / "08_who_wrote_this" / "report.html").read_text("utf-8")
    assert all(
        part in report
        for part in ("dissent", "<td>delta</td>", "Marker words", "Only count tables", "<h2>Methods")
    )


def test_the_false_one_falls_as_scholars_divide_it(runs):
    folder = runs / "12_who_wrote_which_part"
    scenes = pd.read_csv(folder / "scenes.csv")
    assert len(scenes) == 16 and (scenes.nearest == scenes.accepted).sum() >= 15


def test_a_notebook_inside_its_own_output_folder_runs(tmp_path):
    notebook = tmp_path / "mine" / "mine.ipynb"
    notebook.parent.mkdir()
    cell = nbformat.v4.new_code_cell("print(6 * 7)")
    nbformat.write(
        nbformat.v4.new_notebook(cells=[cell], metadata=read_notebook(NOTEBOOKS[0]).metadata), notebook
    )
    cli.main(["run", str(notebook), "--out", str(tmp_path)])
    assert nbformat.read(notebook, 4).cells[0].outputs[0].text == "42\n"
