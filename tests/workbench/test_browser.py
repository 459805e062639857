import json
import re
import shutil
import urllib.error
import urllib.request
import zipfile
from pathlib import Path

import nbformat
import numpy as np
import pytest
import synthetic
from browser_driver import (
    BROWSER,
    PICTURES,
    browsing,
    choose_files,
    command,
    control,
    open_page,
    opened,
    restart_kernel,
    run_all,
    serving,
    upload,
    wait_for_picture,
    wait_until_drawn,
    wait_until_idle,
)
from files import NOTEBOOK_FOLDER
from nbconvert import HTMLExporter
from nbformat.sign import NotebookNotary
from notebook_cells import NOTEBOOKS
from pages import read_text

from stylo_lab.workbench import cli

pytestmark = pytest.mark.skipif(BROWSER is None, reason="needs Chromium or Chrome on the PATH")


def copy_notebook(name, folder):
    return Path(shutil.copy(NOTEBOOK_FOLDER / f"{name}.ipynb", folder))


def write_zip(path, prefix, padding=0):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in synthetic.corpus().texts.items():
            archive.writestr(f"texts/{prefix}{name}.txt", text)
        archive.writestr("scan.jpg", np.random.default_rng(0).bytes(padding))
    return path


def download(page, button):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).click()
    return started.value.path()


def type_in(page, label, value, key="Enter"):
    cell = page.get_by_label(label, exact=True)
    cell.fill(value)
    cell.press(key)


def press_key(page, label, key, *expected):
    control(page, label).get_by_role("slider").press(key)
    wait_for_picture(page, *expected)


def assert_needs_token(address):
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{address}/api/kernels")


def test_from_the_home_page_to_the_referee_with_two_pages_open(tmp_path, capsys):
    with serving(tmp_path) as server, browsing() as context:
        asked = []
        context.on("request", lambda request: asked.append(request.url))
        texts = context.new_page()
        texts.goto(f"{server.address}/home")
        assert "/login" in texts.url
        assert_needs_token(server.address)
        texts.goto(f"{server.address}/?token={server.token}")
        texts.get_by_role("link", name="Choose your texts").click()
        upload(
            texts, write_zip(tmp_path / "first.zip", "x", padding=12 * 10**6)
        )  # past the server's usual limit

        tree = open_page(context, server, "05_your_corpus")
        wait_for_picture(tree, "xa02_w02")
        assert "xa02_w02" in read_text(download(tree, "Download the report").read_text("utf-8"))
        upload(texts, write_zip(tmp_path / "second.zip", "y"))
        type_in(texts, "author of ya00_w00", "Corrected")
        tree.get_by_text("second.zip: 9 texts; 9 known, by 4 authors").wait_for()
        for _ in range(10):
            control(tree, "nMFW").get_by_role("slider").press("ArrowLeft")
        wait_for_picture(tree, "ya02_w02", "the 100 most")
        report = read_text(download(tree, "Download the report").read_text("utf-8"))
        assert "Corrected" in report and "ya02_w02" in report and "xa0" not in report

        tree.get_by_role("button", name="Save figure").first.click()
        control(tree, "width (cm)").locator("input").fill("8")
        control(tree, "labels").locator("select").select_option(label="author")
        tree.get_by_role("button", name="Save", exact=True).click()
        with tree.expect_download() as started:
            tree.get_by_role("link", name="figure-1.svg").click()
        assert 'width="226.77' in started.value.path().read_text("utf-8")  # 8 cm in points
        shutil.copy(download(tree, "Pack for a referee"), tmp_path / "referee.zip")

        assert not re.search(r"import |study\.|Run All", tree.locator("body").inner_text())
        assert (
            max(
                tree.locator(PICTURES).evaluate_all(
                    "all => all.map(img => img.getBoundingClientRect().right)"
                )
            )
            <= 1280
        )
        texts.get_by_role("link", name="All questions").click()
        texts.get_by_text("This needs a questioned text").first.wait_for()
        assert [url for url in asked if not url.startswith((server.address, "data:", "blob:"))] == []
        server.process.terminate()
        tree.get_by_text("This page has lost its connection").wait_for()
    shutil.rmtree(tmp_path / "my_study")
    cli.main(["rerun", str(tmp_path / "referee.zip"), "--out", str(tmp_path / "again")])
    assert "All numbers match" in capsys.readouterr().out
    assert "Corrected" in (tmp_path / "again" / "figures" / "figure-1.svg").read_text("utf-8")


def test_a_scholar_adds_corrects_pastes_and_hands_in_the_report(tmp_path):
    corpus = synthetic.corpus(authors=3, works=4, words=2500, habit=0.4)
    with zipfile.ZipFile(tmp_path / "mine.zip", "w") as archive:
        for name in corpus.meta.index[corpus.meta.index.str[-1] < "3"]:
            archive.writestr(f"mine/{name}.txt", corpus.texts[name])
    (tmp_path / "a00_&more.txt").write_text(corpus.texts["a00_w03"], encoding="utf-8")
    with serving(tmp_path) as server, browsing(1024, 768) as context:
        page = open_page(context, server, "00_your_texts")
        wait_until_drawn(page)
        choose_files(page, tmp_path / "mine.zip", "Upload a zip")
        page.get_by_text("mine.zip: 9 texts").wait_for()
        choose_files(page, tmp_path / "a00_&more.txt", "Upload a zip")
        page.get_by_text("10 texts; 10 known, by 3 authors").wait_for()

        # One author is typed for three ticked rows, and another while the table is drawn anew.
        page.get_by_label("Find rows").fill("a01")
        page.get_by_label("Tick all rows").check()
        type_in(page, "author of a01_w01", '<i>"Roe"')
        page.get_by_label("Tick all rows").uncheck()
        page.get_by_label("Find rows").fill("")
        page.get_by_label("author of a00_&more").fill("")
        page.keyboard.type("Somebody", delay=150)
        page.keyboard.press("Tab")
        page.get_by_text("10 known, by 4 authors").wait_for()
        page.get_by_label("role of a00_&more").select_option("left out")
        page.get_by_text("9 known, by 3 authors; 1 left out").wait_for()
        page.reload()
        assert page.get_by_label("author of a01_w02").input_value() == '<i>"Roe"'
        assert page.get_by_label("author of a00_&more").input_value() == "Somebody"

        page.get_by_text("Paste a questioned text").click()
        control(page, "text").locator("textarea").fill(corpus.texts["a01_w03"])
        page.get_by_role("button", name="Add this text").click()
        page.get_by_text("1 questioned; 1 left out").wait_for()
        page.get_by_role("link", name="ask who wrote one").click()
        page.get_by_text('unknown_pasted-text: Probably <i>"Roe"').wait_for()
        wait_until_drawn(page)
        picture = page.locator(PICTURES).first.bounding_box()
        assert picture["y"] + picture["height"] < 768
        assert page.get_by_role("button", name=re.compile("Save|Reset")).filter(visible=True).count() == 2

        for name in [name for name in NOTEBOOKS if name[:2] in ("05", "11", "12", "13", "14")]:
            page.goto(f"{server.address}/voila/render/{name}.ipynb?token={server.token}")
            wait_until_drawn(page)
        report = read_text(download(page, "Download the report").read_text("utf-8"))
    assert 'Probably <i>"Roe"' in report and "Methods" in report
    assert not re.search(
        r"\bpages?\b|This needs|Dating needs|rows? of that table|\([^)]*\(", report.split("}")[-1]
    )


def set_parameter(page, old, new):
    page.evaluate(
        """([before, after]) => { for (const cell of window.jupyterapp.shell.currentWidget.content.model.cells)
            cell.sharedModel.setSource(cell.sharedModel.getSource().replace(before, after)) }""",
        [old, new],
    )
    run_all(page)


def test_a_moved_control_gives_way_to_the_parameters_at_every_run(tmp_path):
    notebook = copy_notebook("01_start_here", tmp_path)
    content = json.loads(notebook.read_text("utf-8"))
    content["cells"] = content["cells"][:12]  # up to the explorer
    notebook.write_text(json.dumps(content), encoding="utf-8")
    with opened(notebook) as page:
        press_key(page, "nMFW", "ArrowRight", "the 1,250 most", "dickens_bleak")
        press_key(page, "p", "ArrowRight", "the 1,250 most", "p = 1.4")
        control(page, "scaling").locator("select").select_option(label="laplace")
        wait_for_picture(page, "Laplace scores", "p = 1.4")
        control(page, "measure").locator("select").select_option(label="cosine")
        wait_for_picture(page, "Cosine Delta")
        run_all(page)
        wait_for_picture(page, "the 1,000 most", "p = 1")
        set_parameter(page, "p = 1  #", "p = 4  #")
        wait_for_picture(page, "the 1,000 most", "p = 4")
        control(page, "corpus").locator("select").select_option(label="de")
        wait_for_picture(page, "Fontane")
        set_parameter(page, 'language = "en"', 'language = "fr"')
        wait_for_picture(page, "ZolaE_Nana")
        set_parameter(page, 'language = "fr"', 'language = "en"')
        wait_for_picture(page, "dickens_bleak")
        for _ in range(10):
            control(page, "nMFW").get_by_role("slider").press("ArrowLeft")
        wait_for_picture(page, "the 100 most")
        page.get_by_role("button", name="Reset").first.click()
        wait_for_picture(page, "the 1,000 most")
        assert_needs_token(page.url.split("/lab")[0])
    assert not (tmp_path / "study.json").exists()


def test_a_saved_notebook_keeps_the_pictures_of_its_parameters(tmp_path):
    notebook = copy_notebook("01_start_here", tmp_path)
    with opened(notebook) as page:
        page.get_by_text("Delta sorts nine novels by their authors").first.wait_for()
        press_key(page, "nMFW", "ArrowRight", "the 1,250 most")
        assert page.locator(".stylo-still img").count() == 3
        assert page.locator(".stylo-still img:visible").count() == 0
        command(page, "docmanager:save")
        restart_kernel(page)
        page.reload()
        page.locator(".stylo-still img").first.wait_for()
        page.wait_for_function("!/Error displaying widget|Loading widget/.test(document.body.innerText)")
        assert page.locator(".stylo-still img:visible").count() == 3
    exported = read_text(HTMLExporter().from_filename(str(notebook))[0].replace("\n", " "))
    assert (
        "the 1,000 most" in exported and "the 1,250 most" not in exported and "language: English" in exported
    )


def test_a_move_fades_its_picture_while_a_later_cell_runs(tmp_path):
    cells = [
        "import stylo_lab as sl; sl.explore(sl.load_counts('irish'), n_mfw=100)",
        "import time; time.sleep(20)",
    ]
    cli.main(["new", str(tmp_path)])
    notebook = tmp_path / "01_start_here.ipynb"
    content = nbformat.read(notebook, 4)
    content.cells = [nbformat.v4.new_code_cell(cell) for cell in cells]
    nbformat.write(content, notebook)
    with serving(tmp_path) as server, browsing() as context:
        NotebookNotary(data_dir=str(tmp_path / ".user")).sign(content)
        page = open_page(context, server, "01_start_here")
        wait_for_picture(page, "the 100 most")
        control(page, "nMFW").get_by_role("slider").press("ArrowRight")
        page.locator(".stylo-waiting").wait_for(timeout=5000)
        assert not control(page, "nMFW").locator(".widget-readout").evaluate("it => it.isContentEditable")


def test_the_users_jupyter_settings_neither_move_nor_open_the_pages_and_a_large_upload_is_refused(tmp_path):
    (tmp_path / ".user").mkdir()
    settings = {"ServerApp": {"root_dir": str(tmp_path), "token": ""}, "IdentityProvider": {"token": ""}}
    (tmp_path / ".user" / "jupyter_server_config.json").write_text(json.dumps(settings), encoding="utf-8")
    with (tmp_path / "large.zip").open("wb") as large:
        large.truncate(310 * 10**6)
    with serving(tmp_path) as server, browsing() as context:
        assert_needs_token(server.address)
        page = open_page(context, server, "00_your_texts")
        wait_until_drawn(page)
        choose_files(page, tmp_path / "large.zip")
        page.get_by_text("an upload must stay under 300 MB").wait_for()
        upload(page, write_zip(tmp_path / "small.zip", "x"))
    with serving(tmp_path, "lab") as server:
        assert_needs_token(server.address)


@pytest.mark.slow
def test_after_reload_change_restart_and_reopening_no_old_answer_is_shown(tmp_path):
    notebook = copy_notebook("05_your_corpus", tmp_path)
    with opened(notebook) as page:
        page.get_by_role("button", name="Download the report").wait_for()
        press_key(page, "nMFW", "ArrowLeft", "the 800 most")
        command(page, "docmanager:save")
        page.reload()
        press_key(page, "nMFW", "ArrowLeft", "the 650 most", "Rand index")
        wait_for_picture(page, "the 650 most", "z-score")  # a view further down
        wait_until_idle(page)

        command(page, "docmanager:save")
        assert "eliot_adam" not in notebook.read_text("utf-8")
        restart_kernel(page)
        page.locator(PICTURES).first.wait_for(state="hidden")
        address, context = page.url, page.context
        page.close()
        page = context.new_page()
        page.goto(address)
        page.get_by_text("Run All Cells to bring back").first.wait_for()
        page.wait_for_function("!/Error displaying widget|Loading widget/.test(document.body.innerText)")
        assert page.locator(PICTURES).count() == 0
        run_all(page)
        wait_for_picture(page, "the 650 most")
        assert "the 650 most" in read_text(download(page, "Download the report").read_text("utf-8"))
