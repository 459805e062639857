import re
import shutil
from pathlib import Path

import pytest
from files import DATA_FOLDER

import stylo_lab as sl

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_names_and_links_exist(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(DATA_FOLDER / "reference/stylo/table_with_frequencies.txt", tmp_path)
    text = page.read_text("utf-8")
    exec("\n".join(re.findall(r"(?s)```python\n(.*?)```", text)), {})
    assert set(re.findall(r"\bsl\.(\w+)", text)) <= set(sl.__all__)
    assert set(re.findall(r"\bsl\.plot\.(\w+)", text)) <= set(sl.plot.__all__)
    assert [link for link in re.findall(r"\]\(([^)#]+)", text) if not (page.parent / link).exists()] == []
