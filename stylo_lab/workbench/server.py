"""The two servers: the pages, and JupyterLab. Both listen on loopback, behind a token."""

import asyncio
import os
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import nbformat
import tornado.web
from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.serverapp import ServerApp
from traitlets.config import Config

from ..core.files import find_bundled
from .kernels import KernelsWithSpare
from .study.notebooks import UPLOAD_VARIABLE, find_notebook, get_title, list_installed

UPLOAD_BYTES = 300 * 10**6  # the server's own limit is 10 MB, past which an upload is dropped without a word
_TEMPLATES = Path(__file__).parent / "jupyter"
_ON_LOOPBACK = ["--ip=127.0.0.1", "--allow-root"]
_NO_OUTSIDE_HOST = (
    "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: ws://127.0.0.1:* ws://localhost:*; "
    "frame-ancestors 'self'"
)
# The pages have no formulas, but Voilà insists on calling MathJax. This stand-in takes any call.
_NO_MATHJAX = "data:text/javascript,MathJax=new Proxy(()=>{},{get:()=>MathJax,apply:()=>MathJax});//"
_ORPHAN_SECONDS = 30  # the kernel of a page that was closed without a word is stopped after this time


class _HomeHandler(JupyterHandler):
    def initialize(self, folder: Path) -> None:  # type: ignore[override]
        self.folder = folder

    @tornado.web.authenticated
    async def get(self) -> None:
        from .home import render_home

        self.set_header("Cache-Control", "no-store")
        self.finish(await asyncio.to_thread(render_home, self.folder))


def _start_behind_token(server: ServerApp) -> None:
    if not server.identity_provider.auth_enabled:
        server.identity_provider.token = secrets.token_hex(24)
    server.start()


def _prepare_page(folder: Path, name: str) -> Any:
    """Return the notebook that Voilà runs for a page: without what speaks of JupyterLab, and told its study."""
    notebook, is_copy = find_notebook(folder, name)
    cells = [cell for cell in notebook.cells if "lab" not in cell.metadata.get("tags", ())]
    entry = (
        "from stylo_lab.workbench.study.notebooks import enter_page\n"
        f"enter_page({str(folder)!r}, {name!r}, {is_copy})"
    )
    notebook.cells = [nbformat.v4.new_code_cell(entry), *cells]
    notebook.metadata["title"] = get_title(notebook)
    notebook.metadata["kernelspec"] = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return notebook


def serve_pages(folder: Path, options: Sequence[str]) -> None:
    """Serve the home page, and each installed notebook as a page on the study in `folder`."""
    folder = folder.resolve()
    # Voilà would run a voila.py that it finds in the present folder, and serve its pictures without a token.
    os.chdir(find_bundled("notebooks"))
    os.environ[UPLOAD_VARIABLE] = str(UPLOAD_BYTES)
    os.environ["JUPYTER_NO_CONFIG"] = (
        "1"  # the user's settings are for their own server, and would move the pages
    )
    os.environ["JUPYTER_PATH"] = os.pathsep.join(
        filter(None, [str(_TEMPLATES), os.environ.get("JUPYTER_PATH")])
    )

    def prepare(request: Any, notebook: Any, cwd: str) -> Any:
        name = Path(request.request.path).stem
        if name not in list_installed():
            raise tornado.web.HTTPError(404)
        _ = request.xsrf_token  # reading it sets the cookie that a page needs to stop its kernel
        return _prepare_page(folder, name)

    config = Config()
    config.VoilaConfiguration.update(
        template="stylo_lab",
        allow_template_override="NO",
        allow_theme_override="NO",
        progressive_rendering=True,
        prelaunch_hook=prepare,
        file_allowlist=[],
    )
    config.MappingKernelManager.update(cull_idle_timeout=_ORPHAN_SECONDS, cull_interval=5, cull_busy=True)
    config.MappingKernelManager.transport_encryption = "auto"
    server: Any = ServerApp.instance(
        config=config, default_url="/home", open_browser=True, kernel_manager_class=KernelsWithSpare
    )
    server.jpserver_extensions = {"voila.server_extension": True}
    server.tornado_settings = {
        "websocket_max_message_size": UPLOAD_BYTES,
        "mathjax_url": _NO_MATHJAX,
        "headers": {"Content-Security-Policy": _NO_OUTSIDE_HOST},
    }
    # Voilà logs an error whenever a page is left while its cells run.
    server.initialize([*_ON_LOOPBACK, "--ServerApp.log_level=CRITICAL", *options], find_extensions=False)
    server.web_app.add_handlers(".*", [(r"/home", _HomeHandler, {"folder": folder})])
    server.io_loop.add_callback(server.kernel_manager.prepare_spare)
    _start_behind_token(server)


def serve_lab(place: Path, options: Sequence[str]) -> None:
    """Open JupyterLab in a folder, or on one notebook."""
    from jupyterlab.labapp import LabApp

    if not place.exists():
        raise ValueError(f"There is no folder {str(place)!r}. Make one with: stylo-lab new {place}")
    arguments = [str(place if place.is_dir() else place.parent), *_ON_LOOPBACK]
    if not place.is_dir():
        arguments.append(f"--LabApp.default_url=/lab/tree/{place.name}")
    settings = {"websocket_max_message_size": UPLOAD_BYTES}
    os.environ[UPLOAD_VARIABLE] = str(UPLOAD_BYTES)
    _start_behind_token(LabApp.initialize_server([*arguments, *options], tornado_settings=settings))
