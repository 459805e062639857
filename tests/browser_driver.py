"""The pages and JupyterLab in a real browser, for the browser tests and the slider benchmark."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager
from typing import NamedTuple

from playwright.sync_api import sync_playwright

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
PICTURES = ".stylo-answer img"
_SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}
_LAB_OPTIONS = ["--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly"]
_SESSION = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session"


class Server(NamedTuple):
    address: str
    token: str
    process: subprocess.Popen


@contextmanager
def serving(folder, *command):
    """Run stylo-lab in a folder. What it keeps for the user goes to a hidden folder there."""
    home = folder / ".user"
    for name, values in _SETTINGS.items():
        path = home / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    token = uuid.uuid4().hex
    folders = (
        "JUPYTERLAB_SETTINGS_DIR",
        "JUPYTERLAB_WORKSPACES_DIR",
        "JUPYTER_RUNTIME_DIR",
        "JUPYTER_DATA_DIR",
        "JUPYTER_CONFIG_DIR",
        "XDG_CACHE_HOME",
    )
    environment = (
        os.environ | dict.fromkeys(folders, str(home)) | {"JUPYTER_TOKEN": token, "STYLO_LAB_FITS": ""}
    )
    arguments = [sys.executable, "-P", "-c", "from stylo_lab.workbench.cli import main; main()", *command]
    with (home / "log").open("ab") as log:
        process = subprocess.Popen(
            [*arguments, "--no-browser", f"--port={port}"],
            cwd=folder,
            env=environment,
            stdout=log,
            stderr=log,
        )
    try:
        _await_port(port, process)
        yield Server(f"http://127.0.0.1:{port}", token, process)
    finally:
        process.terminate()
        process.wait(30)


@contextmanager
def browsing(width=1280, height=720):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER)
        context = browser.new_context(viewport={"width": width, "height": height})
        context.set_default_timeout(40_000)
        yield context
        browser.close()


def open_page(context, server, name):
    page = context.new_page()
    page.goto(f"{server.address}/voila/render/{name}.ipynb?token={server.token}")
    return page


@contextmanager
def opened(notebook):
    """Yield JupyterLab, where all cells of `notebook` have been started. It saves into the folder, so pass a copy."""
    with serving(notebook.parent, "lab", *_LAB_OPTIONS) as server, browsing() as context:
        page = context.new_page()
        page.goto(f"{server.address}/lab/tree/{notebook.name}?token={server.token}")
        run_all(page)
        yield page


def command(page, name):
    page.evaluate(f"window.jupyterapp.commands.execute('{name}').then(() => null)")


def run_all(page):
    page.wait_for_function(f"{_SESSION}?.kernel?.status === 'idle'")
    command(page, "notebook:run-all-cells")


def restart_kernel(page):
    page.evaluate(f"{_SESSION}.kernel.restart()")


def _await_port(port, process):
    for _ in range(600):
        assert process.poll() is None, "The server has stopped"
        with socket.socket() as client:
            if client.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise TimeoutError("The server did not start")


def control(page, label):
    return page.locator(f'.widget-inline-hbox:has(> .widget-label:text-is("{label}"))').first


def wait_for_picture(page, *texts):
    """Wait for a live picture that prints all of `texts`."""
    page.wait_for_function(
        """([selector, texts]) => [...document.querySelectorAll(selector)].some(picture =>
            texts.every(text => decodeURIComponent(picture.src).includes(text)))""",
        arg=[PICTURES, texts],
    )


def wait_until_idle(page):
    page.wait_for_function("!document.querySelector('.stylo-busy')")


def wait_until_drawn(page, view=None):
    """Wait until all cells of a page have run, and no answer, or not this view's, is out of date."""
    page.wait_for_function(
        """view => !document.querySelector(".voila-skeleton-container") && document.querySelector(".stylo-answer")
            && !(view ?? document).matches?.(".stylo-waiting")
            && !(view ?? document).querySelector(".stylo-busy, .stylo-waiting")""",
        arg=view and view.element_handle(),
    )


def choose_files(page, path, button="Replace all texts"):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files(path)


def upload(page, path, n_texts=9):
    choose_files(page, path)
    page.get_by_text(f"{path.name}: {n_texts} texts").wait_for()


def unfold(page):
    """Open every folded view."""
    for fold in page.locator(".stylo-fold > .widget-accordion > * > .jupyter-widget-Collapse-header").all():
        fold.click()
        page.wait_for_timeout(300)
    wait_until_drawn(page)
