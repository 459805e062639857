"""Real JupyterLab in a real browser, for the browser tests and the slider benchmark."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
PICTURES = ".stylo-live img"
_SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}
_SESSION = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session"


@contextmanager
def opened(notebook):
    """Yield a page on which all cells of `notebook` have run. Lab saves into its folder, so pass a copy."""
    home = notebook.parent / ".lab"
    for name, values in _SETTINGS.items():
        path = home / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    token = uuid.uuid4().hex
    folders = ("JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR", "JUPYTER_RUNTIME_DIR")
    environment = os.environ | dict.fromkeys(folders, str(home)) | {"JUPYTER_TOKEN": token}
    options = [
        "--no-browser",
        f"--port={port}",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
    ]
    arguments = [
        sys.executable,
        "-c",
        "from stylo_lab.workbench.cli import main; main()",
        "lab",
        notebook.parent,
        *options,
    ]
    with (home / "log").open("wb") as log:
        server = subprocess.Popen(arguments, env=environment, stdout=log, stderr=log)
    try:
        _await_port(port)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=BROWSER)
            context = browser.new_context(viewport={"width": 1280, "height": 720})
            context.set_default_timeout(40_000)
            page = context.new_page()
            page.goto(f"http://127.0.0.1:{port}/lab/tree/{notebook.name}?token={token}")
            run_all(page)
            yield page
            browser.close()
    finally:
        server.terminate()
        server.wait(30)


def command(page, name):
    page.evaluate(f"window.jupyterapp.commands.execute('{name}').then(() => null)")


def run_all(page):
    page.wait_for_function(f"{_SESSION}?.kernel?.status === 'idle'")
    command(page, "notebook:run-all-cells")


def restart_kernel(page):
    page.evaluate(f"{_SESSION}.kernel.restart()")


def _await_port(port):
    for _ in range(600):
        with socket.socket() as client:
            if client.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise TimeoutError("JupyterLab did not start")


def control(page, label):
    return page.locator(f'.widget-inline-hbox:has(> .widget-label:text-is("{label}"))').first


def wait_for_picture(page, *texts):
    """Wait for a live picture that prints all of `texts`."""
    page.wait_for_function(
        """([selector, texts]) => [...document.querySelectorAll(selector)].some(picture =>
            picture.src.startsWith('data:image/svg') && texts.every(t => decodeURIComponent(picture.src).includes(t)))""",
        arg=[PICTURES, texts],
        timeout=40_000,
    )
