import os
import subprocess
import sys
from pathlib import Path

import pytest
from notebook_cells import NOTEBOOKS

from stylo_lab.workbench import cli


def test_a_wheel_brings_its_tables_and_notebooks(tmp_path):
    checkout = Path(__file__).parents[1]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", tmp_path, checkout], check=True)
    script = "import stylo_lab as sl; print(sl.__file__, len(sl.load_counts('refcor-fr')))"
    script += "; from stylo_lab.workbench.cli import main; main(['new', 'mine'])"
    printed = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, check=True, capture_output=True, encoding="utf-8"
    ).stdout
    assert printed.startswith(f"{tmp_path / 'stylo_lab' / '__init__.py'} 75")
    assert sorted(path.stem for path in (tmp_path / "mine").glob("*.ipynb")) == NOTEBOOKS


def test_new_overwrites_nothing(tmp_path):
    (tmp_path / "01_start_here.ipynb").write_text("mine", encoding="utf-8")
    cli.main(["new", str(tmp_path)])
    assert (tmp_path / "01_start_here.ipynb").read_text("utf-8") == "mine"
    assert sorted(path.stem for path in tmp_path.glob("*.ipynb")) == NOTEBOOKS


def run_piped(folder, *arguments):
    """Run the command with its output in a pipe that has Windows's code page for Western Europe."""
    command = [sys.executable, "-c", "from stylo_lab.workbench.cli import main; main()", *arguments]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")


def test_a_name_outside_the_code_page_can_be_printed_to_a_pipe(tmp_path):
    made = run_piped(tmp_path, "new", "Żeromski")
    assert made.returncode == 0, made.stderr
    assert 'stylo-lab lab "Żeromski"' in made.stdout
    assert sorted(path.stem for path in (tmp_path / "Żeromski").glob("*.ipynb")) == NOTEBOOKS
    assert "There is no folder 'Łódź'" in run_piped(tmp_path, "lab", "Łódź").stderr


@pytest.mark.slow
def test_the_workers_of_a_run_can_print_such_a_name_too(tmp_path):
    done = run_piped(tmp_path, "run", "05_your_corpus", "11_did_this_person_write_it", "--out", "Żeromski")
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("results in Żeromski") == 2


def test_importing_loads_no_heavy_library():
    script = "import sys, stylo_lab; print(*{'scipy', 'sklearn', 'matplotlib', 'pandas'} & set(sys.modules))"
    assert (
        subprocess.run(
            [sys.executable, "-c", script], check=True, capture_output=True, encoding="utf-8"
        ).stdout.strip()
        == ""
    )
