"""From a key press on the nMFW slider to the new picture on screen, in real JupyterLab."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import nbformat
import pandas as pd

from tests.browser_driver import BROWSER, control, opened

__all__ = ["BASELINE", "BROWSER", "EXPLORER", "key_presses"]

PICTURES = ".stylo-answer img, .widget-interact img"
_START = "import stylo_lab as sl\ncounts = sl.load_counts('refcor-en')\n"
EXPLORER = _START + "sl.explore(counts, n_mfw=1000)"
BASELINE = (
    _START
    + """
import ipywidgets, matplotlib.pyplot as plt
from scipy.cluster.hierarchy import dendrogram
from stylo_lab.workbench.widgets.controls import N_MFW_STEPS

@ipywidgets.interact(n_mfw=ipywidgets.SelectionSlider(options=N_MFW_STEPS, value=1000))
def draw(n_mfw):
    d = sl.distances(counts, n_mfw=n_mfw)
    plt.figure(figsize=(7, 11))
    dendrogram(sl.linkage(d), labels=list(d.index), orientation="left")
    plt.show()
"""
)
_WATCH = """selector => {
    const before = document.querySelector(selector).src, times = {};
    window.redrawn = new Promise(done => document.addEventListener("keydown", press => {
        const look = () => {
            const picture = document.querySelector(selector), now = performance.now() - press.timeStamp;
            if (document.querySelector(".stylo-busy")) times.busy ??= now;
            if (picture && picture.src !== before && picture.complete) done({picture: now, busy: now, ...times});
            else requestAnimationFrame(look);
        };
        look();
    }, {once: true, capture: true}));
}"""


def key_presses(code: str, scratch: Path, views: Sequence[str] = ("",)) -> dict[str, pd.Series]:
    """For each view, the median milliseconds until it shows that it is busy, and until its picture is there."""
    notebook = Path(tempfile.mkdtemp(dir=scratch), "slider.ipynb")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    nbformat.write(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)], metadata=kernel), notebook
    )
    medians = {}
    with opened(notebook) as page:
        page.locator(PICTURES).first.wait_for()
        for view in views:
            if view:
                control(page, "view").locator("select").select_option(label=view)
            times = []
            for key in ["ArrowRight"] * 6 + ["ArrowLeft"] * 6:  # between 1,000 and 4,000 words
                page.wait_for_timeout(400)
                page.wait_for_function("!document.querySelector('.stylo-busy')")
                page.evaluate(_WATCH, PICTURES)
                page.get_by_role("slider").first.press(key)
                times.append(page.evaluate("window.redrawn"))
            medians[view] = pd.DataFrame(times).median()
    return medians
