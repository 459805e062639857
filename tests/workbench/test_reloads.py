"""Every slider of every page, at several loads of an upload, while both cores are kept busy."""

import json
import re
import subprocess
import sys
import urllib.request
import zipfile
from urllib.parse import unquote

import pytest
from browser_driver import BROWSER, browsing, open_page, serving, unfold, upload, wait_until_drawn
from notebook_cells import NOTEBOOKS

import stylo_lab as sl

pytestmark = [
    pytest.mark.skipif(BROWSER is None, reason="needs Chromium or Chrome on the PATH"),
    pytest.mark.slow,
    pytest.mark.xdist_group("reloads"),
]
WITHOUT_SLIDERS = ("00", "11", "14")
PAGES_OF_A_STUDY = ("05", "08", "12", "13")
N_LOADS = 3
N_STEPS = {"nMFW": 30, "p": 9, "prior": 7}  # on the pages of a study
IN_A_CAPTION = {
    "nMFW": r"the ([\d,]+) most",
    "p": r"Minkowski[^<]* p = (\d+(?:\.\d+)?)",
    "prior": r"prior (\d+%)",
}


@pytest.fixture(scope="module")
def busy_machine():
    loops = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(2)]
    yield
    for loop in loops:
        loop.kill()
        loop.wait()


def write_case(path):
    corpus = sl.example_corpus(words=3000)
    names = {name: name.replace("eliot_adam", "unknown_letter") for name in corpus.texts}
    rows = [f"{new},{'verse' if number % 2 else 'prose'}" for number, new in enumerate(names.values())]
    with zipfile.ZipFile(path, "w") as archive:
        for old, new in names.items():
            archive.writestr(f"{new}.txt", corpus.texts[old])
        archive.writestr("metadata.csv", "\n".join(["file,genre", *rows]))
    return path


@pytest.fixture(scope="module")
def server(tmp_path_factory, busy_machine):
    folder = tmp_path_factory.mktemp("reloads")
    with serving(folder) as server:
        with browsing() as context:
            upload(open_page(context, server, "00_your_texts"), write_case(folder / "case.zip"), 12)
        yield server


@pytest.fixture
def context():
    """A browser in which nothing may be logged as an error, and no request refused."""
    complaints = []
    with browsing() as context:
        context.set_default_timeout(300_000)
        context.on("console", lambda message: message.type == "error" and complaints.append(message.text))
        context.on("weberror", lambda error: complaints.append(str(error.error)))
        context.on("response", lambda reply: reply.status >= 400 and complaints.append(reply.url))
        yield context
    assert not complaints, "\n".join(complaints)


def read_answer(view):
    return unquote("".join(part.inner_html() for part in view.locator(".stylo-lead, .stylo-answer").all()))


def assert_agrees_with_caption(view, label, readout):
    printed = re.findall(IN_A_CAPTION.get(label, "(?!)"), read_answer(view))
    assert not printed or readout.inner_text() in printed


def try_slider(page, view, slider, is_of_a_study):
    """Move it one step and back, so that a study is left as it was."""
    label = slider.locator(".widget-label").inner_text()
    handle = slider.get_by_role("slider")
    readout = slider.locator(".widget-readout")
    last = float(handle.get_attribute("aria-valuemax"))
    assert last + 1 >= (N_STEPS.get(label, 5) if is_of_a_study else 2), label
    assert_agrees_with_caption(view, label, readout)
    if slider.locator(".slider[disabled]").count():
        return
    is_first = float(handle.get_attribute("aria-valuenow")) == 0
    for key in ("ArrowRight", "ArrowLeft") if is_first else ("ArrowLeft", "ArrowRight"):
        before = readout.inner_text(), read_answer(view)
        handle.press(key)
        wait_until_drawn(page, view)
        assert readout.inner_text() != before[0] and read_answer(view) != before[1], label
        assert_agrees_with_caption(view, label, readout)
        if not is_of_a_study:
            break


@pytest.mark.parametrize("name", [name for name in NOTEBOOKS if not name.startswith(WITHOUT_SLIDERS)])
def test_every_slider_works_at_every_load(server, context, name):
    page = open_page(context, server, name)
    first_values = None
    for load in range(N_LOADS):
        if load:
            page.reload()
        wait_until_drawn(page)
        unfold(page)
        values = page.locator(".widget-readout").all_text_contents()
        first_values = first_values or values
        assert values and values == first_values
        for fold in page.get_by_text("More about the features").all():
            fold.click()
        for view in page.locator(".stylo-view:has(.widget-slider)").all():
            for slider in view.locator(".widget-slider").all():
                try_slider(page, view, slider, name.startswith(PAGES_OF_A_STUDY))


def count_kernels(server):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(f"{server.address}/api/kernels?token={server.token}") as reply:
        return len(json.load(reply))


def test_ten_visits_leave_one_spare_kernel(server, context):
    page = context.new_page()
    for name in ["05_your_corpus", "08_who_wrote_this", "00_your_texts", "01_start_here", "05_your_corpus"]:
        page.goto(f"{server.address}/voila/render/{name}.ipynb?token={server.token}")
        page.locator(".stylo-answer :is(img, table)").first.wait_for()
        page.reload()
        page.locator(".stylo-answer :is(img, table)").first.wait_for()
    page.reload(wait_until="commit")  # and this one is left before it has loaded
    page.goto(f"{server.address}/home")
    for _ in range(60):
        page.wait_for_timeout(1000)
        if count_kernels(server) == 1:
            break
    assert count_kernels(server) == 1
