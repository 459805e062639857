"""A notebook as a page, in this process: its real cells and widgets, without a browser."""

import asyncio
import html
import json
import re
import uuid
from datetime import datetime
from urllib.parse import unquote

import synthetic
from files import zipped
from notebook_cells import read_code_cells

from stylo_lab.workbench.study import notebooks


def open_page(folder, name, *, unfolded=True):
    """Return the page's study. No timer runs, so `study.page.refresh()` stands for a moment's wait."""

    async def run_cells():
        variables = {}
        for cell in read_code_cells(name):
            exec(cell.source, variables)
        for view in variables["study"].views.values():
            if view.fold is not None and unfolded:
                view.fold.selected_index = 0
        variables["study"].page.refresh()
        return variables["study"]

    notebooks._served.append(notebooks.Run(notebooks.Mode.PAGE, name, folder))
    try:
        return asyncio.run(run_cells())
    finally:
        notebooks._served.pop()


def press(view, label):
    view.buttons[label].click()
    assert "stylo-problem" not in view.status.value, view.status.value


def read_text(markup):
    """Return all the words of a page or a report, with those in its pictures."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", unquote(markup).replace("<img", " "))).split())


def read_page(study):
    return read_text(" ".join(view.sentence.value + view.answer.value for view in study.views.values()))


def download_report(study):
    press(study.views["the downloads"], "Download the report")
    reports = sorted(study.file.folder.glob("exports/report-*.html"), key=lambda path: int(path.stem[7:]))
    return read_text(reports[-1].read_text("utf-8"))


def make_case(seed=0, prefix=""):
    """Three authors, and a questioned text by the last."""
    texts = synthetic.corpus(authors=3, works=4, words=1200, habit=0.3, seed=seed).texts
    files = {f"{prefix}{name}.txt": text for name, text in texts.items()}
    files["unknown_letter.txt"] = files.pop(f"{prefix}a02_w03.txt")
    return files


def upload(page, name, files, *, adds=False):
    """Replace the texts by a zip of these files, or add them."""
    widget = page.views["the choice"]._box.children[0].children[0 if adds else 1]
    content = zipped(files) if name.endswith(".zip") else files
    widget.set_trait(
        "value", ({"name": name, "content": content, "type": "", "size": 0, "last_modified": datetime.now()},)
    )
    page.page.refresh()


def correct(page, texts, **values):
    """Send an edit as the table in the browser does."""
    view = page.views["the texts"]
    names = [texts] if isinstance(texts, str) else texts
    view._box.children[-1].value = json.dumps([{"id": uuid.uuid4().hex, "names": names, "values": values}])
    assert "stylo-problem" not in view.status.value, view.status.value
    page.page.refresh()
