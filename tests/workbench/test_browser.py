import shutil
import urllib.error
import urllib.request
import zipfile
from pathlib import Path

import numpy as np
import pytest
import synthetic
from files import NOTEBOOK_FOLDER
from jupyterlab_driver import (
    BROWSER,
    PICTURES,
    command,
    control,
    opened,
    restart_kernel,
    run_all,
    wait_for_picture,
)

from stylo_lab.workbench import cli

pytestmark = pytest.mark.skipif(BROWSER is None, reason="needs Chromium or Chrome on the PATH")


def copy_of(name, folder):
    return Path(shutil.copy(NOTEBOOK_FOLDER / f"{name}.ipynb", folder))


def test_the_controls_redraw_the_picture(tmp_path):
    with opened(copy_of("01_start_here", tmp_path)) as page:
        control(page, "nMFW").get_by_role("slider").press("ArrowRight")
        wait_for_picture(page, "the 1,250 most", "dickens_bleak")
        control(page, "p").get_by_role("slider").press("ArrowRight")
        wait_for_picture(page, "the 1,250 most", "p = 1.4")
        control(page, "scaling").locator("select").select_option(label="laplace")
        wait_for_picture(page, "Laplace scores", "p = 1.4")
        control(page, "corpus").locator("select").select_option(label="fr")
        wait_for_picture(page, "ZolaE_Nana")
        slider = control(page, "nMFW").get_by_role("slider")
        for _ in range(11):
            slider.press("ArrowLeft")
        wait_for_picture(page, "the 100 most")
        page.get_by_role("button", name="Save figure").first.click()
        page.get_by_text("Saved beside this notebook").wait_for()
        assert (tmp_path / "figures" / "figure-1.pdf").exists()
        without_token = page.url.split("/lab")[0] + "/api/contents"
        with pytest.raises(urllib.error.HTTPError, match="403"):
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(without_token)


def step_down(page, expected):
    control(page, "nMFW").get_by_role("slider").press("ArrowLeft")
    wait_for_picture(page, f"the {expected} most")
    page.wait_for_function("!document.querySelector('.stylo-busy')")


@pytest.mark.slow
def test_pictures_follow_after_reload_reopening_and_restart(tmp_path):
    with opened(copy_of("05_your_corpus", tmp_path)) as page:
        step_down(page, 800)
        command(page, "docmanager:save")
        page.reload()
        step_down(page, 650)

        command(page, "docmanager:save")
        address, context = page.url, page.context
        page.close()
        (page := context.new_page()).goto(address)
        step_down(page, 500)

        command(page, "docmanager:save")
        restart_kernel(page)
        page.reload()
        page.get_by_text("Run All Cells to bring back the controls").first.wait_for()
        still = page.locator("img[src*='dendrogram.svg']")
        still.scroll_into_view_if_needed()
        page.wait_for_function("picture => picture.naturalWidth > 0", arg=still.element_handle())
        assert "the 500 most" in page.request.get(still.evaluate("picture => picture.src")).text()
        page.wait_for_function("!/Error displaying widget|Loading widget/.test(document.body.innerText)")
        run_all(page)
        wait_for_picture(page, "the 500 most")
        step_down(page, 400)
        widths = page.locator(PICTURES).evaluate_all(
            "all => all.map(one => one.getBoundingClientRect().right)"
        )
        assert max(widths) <= 1280


def test_from_an_upload_to_the_referee(tmp_path, capsys):
    with zipfile.ZipFile(tmp_path / "mine.zip", "w") as archive:
        for name, text in synthetic.corpus().texts.items():
            archive.writestr(f"texts/{name}.txt", text)
        archive.writestr(
            "scan.jpg", np.random.default_rng(0).bytes(12 * 10**6)
        )  # past the server's usual limit
    (study := tmp_path / "study").mkdir()
    with opened(copy_of("05_your_corpus", study)) as page:
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Upload a zip").click()
        chooser.value.set_files(tmp_path / "mine.zip")
        page.get_by_text("9 texts, 3 known authors").first.wait_for()
        control(page, "texts").locator("select").select_option(label="a00_w00")
        control(page, "author").locator("input").fill("Corrected")
        control(page, "author").locator("input").press("Enter")
        page.get_by_role("button", name="Correct", exact=True).click()
        page.get_by_text("9 texts, 4 known authors").first.wait_for()
        wait_for_picture(page, "a02_w02", "Rand index")
        explorer = page.locator(".stylo-live", has=page.get_by_text("nMFW", exact=True))
        control(explorer, "width (cm)").locator("input").fill("8")
        control(explorer, "width (cm)").locator("input").press("Enter")
        control(explorer, "labels").locator("select").select_option(label="author")
        explorer.get_by_role("button", name="Save figure").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="figure-1.svg").click()
        assert 'width="226.77' in download.value.path().read_text("utf-8")  # 8 cm in points
    cli.main(["pack", str(study), str(tmp_path / "referee.zip")])
    shutil.rmtree(study)
    (tmp_path / "mine.zip").unlink()
    cli.main(["rerun", str(tmp_path / "referee.zip"), "--out", str(tmp_path / "again")])
    assert "All numbers match" in capsys.readouterr().out
    assert "Corrected" in (tmp_path / "again" / "figures" / "figure-1.svg").read_text("utf-8")
