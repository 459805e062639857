import subprocess
import sys
from pathlib import Path

from stylo_lab.core.files import find_bundled
from stylo_lab.workbench import cli


def test_a_wheel_brings_its_tables_and_notebooks(tmp_path):
    checkout = Path(__file__).parents[1]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", tmp_path, checkout], check=True)
    script = "import stylo_lab as sl; print(sl.__file__, len(sl.load_counts('refcor-fr')))"
    script += "; from stylo_lab.workbench.cli import main; main(['new', 'mine'])"
    printed = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, check=True, capture_output=True, text=True
    ).stdout
    assert printed.startswith(f"{tmp_path / 'stylo_lab' / '__init__.py'} 75")
    assert {path.name for path in (tmp_path / "mine").glob("*.ipynb")} == {
        path.name for path in find_bundled("notebooks").glob("*.ipynb")
    }


def test_new_overwrites_nothing(tmp_path):
    (tmp_path / "01_start_here.ipynb").write_text("mine")
    cli.main(["new", str(tmp_path)])
    assert (tmp_path / "01_start_here.ipynb").read_text() == "mine" and len(list(tmp_path.iterdir())) > 1


def test_importing_loads_no_heavy_library():
    script = "import sys, stylo_lab; print(*{'scipy', 'sklearn', 'matplotlib', 'pandas'} & set(sys.modules))"
    assert (
        subprocess.run(
            [sys.executable, "-c", script], check=True, capture_output=True, text=True
        ).stdout.strip()
        == ""
    )
