import shutil
import urllib.error
import urllib.request
import zipfile
from pathlib import Path

import numpy as np
import pytest
import synthetic
from jupyterlab_driver import BROWSER, PICTURES, control, opened, wait_for_picture

from stylo_lab.core.files import bundled

pytestmark = pytest.mark.skipif(BROWSER is None, reason="needs Chromium or Chrome on the PATH")


def copy_of(name, folder):
    return Path(shutil.copy(bundled("notebooks") / f"{name}.ipynb", folder))


def test_the_controls_redraw_the_picture(tmp_path):
    with opened(copy_of("01_start_here", tmp_path)) as page:
        assert page.locator(PICTURES).first.get_attribute("src").startswith("data:image/png")
        control(page, "nMFW").get_by_role("slider").press("ArrowRight")
        wait_for_picture(page, "n_mfw=1250", "dickens_bleak")
        control(page, "p").get_by_role("slider").press("ArrowRight")
        wait_for_picture(page, "n_mfw=1250", "p=1.4")
        control(page, "scaling").locator("select").select_option(label="laplace")
        wait_for_picture(page, "scaling=laplace", "p=1.4")
        control(page, "corpus").locator("select").select_option(label="fr")
        wait_for_picture(page, "ZolaE_Nana")
        slider = control(page, "nMFW").get_by_role("slider")
        for _ in range(11):
            slider.press("ArrowLeft")
        wait_for_picture(page, "n_mfw=100,")
        page.get_by_role("button", name="Save figure").first.click()
        page.get_by_text("Saved beside this notebook").wait_for()
        assert (tmp_path / "figures" / "figure-1.pdf").exists()
        without_token = page.url.split("/lab")[0] + "/api/contents"
        with pytest.raises(urllib.error.HTTPError, match="403"):
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(without_token)


def test_an_uploaded_zip_gets_its_dendrogram(tmp_path):
    with zipfile.ZipFile(tmp_path / "mine.zip", "w") as archive:
        for name, text in synthetic.corpus().texts.items():
            archive.writestr(f"texts/{name}.txt", text)
        archive.writestr(
            "scan.jpg", np.random.default_rng(0).bytes(12 * 10**6)
        )  # past the server's usual limit
    with opened(copy_of("05_your_corpus", tmp_path)) as page:
        before = page.locator(PICTURES).count()
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Upload a zip").click()
        chooser.value.set_files(tmp_path / "mine.zip")
        page.get_by_text("Read 9 texts by 3 authors").wait_for()
        page.locator(PICTURES).nth(before).wait_for()
        control(page, "nMFW").get_by_role("slider").press("ArrowLeft")
        wait_for_picture(page, "a02_w02")
