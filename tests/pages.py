"""A notebook as a page, in this process: its real cells and widgets, without a browser."""

import asyncio
import html
import re
from urllib.parse import unquote

from notebook_cells import read_code_cells

from stylo_lab.workbench.study import notebooks
from stylo_lab.workbench.widgets import study as studies


def open_page(folder, name):
    """Return the page's study. No timer runs, so `study.page.refresh()` stands for a moment's wait."""

    async def run_cells():
        variables = {}
        for cell in read_code_cells(name):
            exec(cell.source, variables)
        variables["study"].page.refresh()
        return variables["study"]

    notebooks._runs.append(notebooks.Run(folder, name, is_page=True))
    try:
        return asyncio.run(run_cells())
    finally:
        notebooks._runs.pop()
        studies._open_pages.clear()  # each page has a kernel of its own


def press(view, label):
    view.buttons[label].click()
    assert "stylo-problem" not in view.status.value or "Saved in" in view.status.value, view.status.value


def read_text(markup):
    """Return all the words of a page or a report, with those in its pictures."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", unquote(markup).replace("<img", " "))).split())


def read_page(study):
    return read_text(" ".join(view.sentence.value + view.answer.value for view in study.views.values()))


def download_report(study):
    press(study.views["downloads"], "Download the report")
    reports = sorted(study.file.folder.glob("exports/report-*.html"), key=lambda path: int(path.stem[7:]))
    return read_text(reports[-1].read_text("utf-8"))
