"""Real JupyterLab in headless Chromium, for tests, benchmarks and screenshots.

with chromium() as browser, jupyter(folder) as server, Lab(browser, server) as lab:
    page = lab.open(["import gametree as gt", "gt.Tree([1, 2])"], theme="dark")
    page.screenshot(path="tree.png")
"""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import nbformat
from playwright.sync_api import sync_playwright

SETTING = "GAMETREE_CHROMIUM"
PROGRAMS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"]
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
APPS = {"lab": ("jupyterlab", "LabApp"), "notebook": ("notebook", "JupyterNotebookApp")}
PATIENCE = 120  # seconds
# Every other setting is as a new user has it. This one lets a test choose the light or dark theme.
LAB_SETTINGS = {"apputils-extension/themes": {"adaptive-theme": True}}
# anywidget may report this on a slow page. Our widgets then work all the same, as a test shows.
SLOW_START = "[anywidget] Failed to initialize model."
POP_UP = ".Toastify__toast"
NOTEBOOK = "window.jupyterapp?.shell.currentWidget"
OPEN = "(path) => jupyterapp.commands.execute('docmanager:open', { path }).then(() => {})"
# Style sheets outlive their widgets, and would hide a rule that the next widget lacks.
CLOSE = """async () => {
    if (document.fullscreenElement) await document.exitFullscreen();
    for (const widget of [...jupyterapp.shell.widgets("main")]) widget.context && widget.dispose();
    for (const style of document.querySelectorAll("style")) {
        if (style.textContent.includes("--gt-")) style.remove();
    }
}"""
# Unfolds every node of a widget's tree.
UNFOLD_ALL = """(root) => {
    for (let handle; (handle = root.querySelector("[data-folded=true] .gt-fold")); ) {
        handle.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    }
}"""


class NoBrowserError(RuntimeError):
    pass


def find_chromium(playwright):
    """The program named by the setting, or one on PATH, or Playwright's own."""
    setting = os.environ.get(SETTING)
    for name in [setting] if setting else [*PROGRAMS, playwright.chromium.executable_path]:
        if program := shutil.which(name):
            return program
    raise NoBrowserError(
        f"{SETTING}={setting} is not a program."
        if setting
        else f"No Chromium found. Put it on PATH, set {SETTING} to it, "
        "or run `playwright install chromium`."
    )


@contextmanager
def chromium():
    """A Playwright browser. Raises `NoBrowserError` if there is none to start."""
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium(playwright), args=FLAGS) as it,
    ):
        yield it


@dataclass
class Server:
    folder: Path
    home: Path  # its private config, data and runtime folders, and its log
    app: str
    url: str
    command: list[str]
    asks_about_news: bool  # plain JupyterLab does, until someone answers
    token: str = ""
    process: subprocess.Popen | None = None

    def start(self):
        """Start the server. After `stop`, it has the same folder, port and home again."""
        with (self.home / "log").open("ab") as output:
            self.process = subprocess.Popen(
                self.command,
                cwd=self.folder,
                env=private_environment(self.home),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError, ValueError):
                (info,) = self.home.glob("runtime/jpserver-*.json")
                self.token = json.loads(info.read_bytes())["token"]
                return self.api("status")
            time.sleep(0.1)
        raise RuntimeError(f"Jupyter did not start:\n{self.log()}")

    def stop(self):
        """End the server and its kernels."""
        if self.process and self.process.poll() is None:
            with suppress(OSError, subprocess.TimeoutExpired):
                self.api("shutdown", "POST")
                self.process.wait(20)
            self.process.kill()
            self.process.wait()
        for info in self.home.glob("runtime/jpserver-*.json"):
            info.unlink()

    def log(self):
        """All that the server has printed."""
        return (self.home / "log").read_text("utf-8", errors="replace")

    def api(self, path, method="GET"):
        headers = {"Authorization": f"token {self.token}"}
        request = Request(f"{self.url}/api/{path}", method=method, headers=headers)
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as response:
            return json.loads(response.read() or "null")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def private_environment(home):
    """Variables that keep Jupyter away from the user's settings, kernels and running servers."""
    for plugin, settings in LAB_SETTINGS.items():
        file = Path(home, "config/lab/user-settings/@jupyterlab", f"{plugin}.jupyterlab-settings")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(settings), encoding="utf-8")
    return os.environ | {
        "JUPYTER_CONFIG_DIR": str(Path(home, "config")),
        "JUPYTER_DATA_DIR": str(Path(home, "data")),
        "JUPYTER_RUNTIME_DIR": str(Path(home, "runtime")),
        "IPYTHONDIR": str(Path(home, "ipython")),
    }


@contextmanager
def jupyter(folder, app="lab", *, command=None):
    """A `Server` for a folder, on a free loopback port.

    `command` replaces `jupyter APP`. It gets no address and no token, so its own defaults count.
    """
    folder, port = Path(folder).resolve(), free_port()
    folder.mkdir(parents=True, exist_ok=True)
    module, name = APPS[app]
    plain = [
        *(sys.executable, "-m", module),
        "--allow-root",  # tests often run in a container
        "--ip=127.0.0.1",
        f"--IdentityProvider.token={secrets.token_hex(16)}",  # the same one after a restart
    ]
    asks = app == "lab" and command is None
    command = [
        *(command or plain),
        "--no-browser",
        f"--port={port}",
        "--ServerApp.port_retries=0",
        f"--{name}.expose_app_in_browser=True",  # `Lab` drives Jupyter through `jupyterapp`
        "--LabApp.extension_manager=readonly",  # the default one asks the network for a list
    ]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        server = Server(folder, Path(home), app, f"http://127.0.0.1:{port}", command, asks)
        try:
            server.start()
            yield server
        finally:
            server.stop()


def run_in_kernel(page, code, streams=("stdout",)):
    """Run Python in the kernel of the page's notebook, and return what it printed to `streams`."""
    reply = page.evaluate(
        f"""async ([code, streams]) => {{
            const kernel = {NOTEBOOK}.sessionContext.session.kernel;
            const future = kernel.requestExecute({{ code, store_history: false }});
            let printed = "";
            future.onIOPub = ({{ content }}) => {{
                if (streams.includes(content.name)) printed += content.text;
            }};
            return {{ ...(await future.done).content, printed }};
        }}""",
        [code, list(streams)],
    )
    if reply["status"] != "ok":
        raise AssertionError(f"{reply.get('ename')}: {reply.get('evalue')}\nin: {code}")
    return reply["printed"].rstrip("\n")


class Lab:
    """Runs one notebook at a time on a server. JupyterLab is slow to load, so its page is kept.

    `errors` holds the console and page errors that may be ours, and `noise` Jupyter's own.
    """

    def __init__(self, browser, server):
        self.server, self.name = server, None
        self.errors, self.noise = [], []
        # Tests read the clipboard, to see what a Copy button put there.
        self.context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
        self.page = self.context.new_page()
        self.page.on("console", self._on_console)
        self.page.on("pageerror", lambda error: self._note(error.stack or error.message))

    def open(self, source, *, theme="light", width=1280, height=900, reduced_motion=None):
        """Run a notebook, given as a path or as its cells' code, and return the Playwright page."""
        self.clear()
        if isinstance(source, str | Path):
            notebook = nbformat.read(source, as_version=4)
        else:
            notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, source)])
            notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        self.name = f"{secrets.token_hex(4)}.ipynb"
        nbformat.write(notebook, self.path)

        page = self.page
        page.set_viewport_size({"width": width, "height": height})
        page.emulate_media(color_scheme=theme, reduced_motion=reduced_motion or "no-preference")
        if self.server.app == "lab" and page.url != "about:blank":
            page.evaluate(OPEN, self.name)
            self._until_ready()
        else:
            self._load_page()
        self._until(f"document.body.dataset.jpThemeLight === '{str(theme == 'light').lower()}'")
        self.run_all()
        return page

    @property
    def path(self):
        """The open notebook's file."""
        return self.server.folder / self.name

    def run_all(self):
        """Run every cell, and wait for the last one."""
        self.command("notebook:run-all-cells")
        self.run("")  # the kernel has now answered everything that came before
        cells = self.page.evaluate(f"{NOTEBOOK}.context.model.toJSON().cells")
        for output in (output for cell in cells for output in cell.get("outputs", ())):
            if output["output_type"] == "error":
                raise AssertionError("\n".join(["A cell failed:", *output["traceback"]]))

    def run_cell(self, index):
        """Run one cell again, counted from 0, and wait for it."""
        self.page.evaluate(f"({NOTEBOOK}).content.activeCellIndex = {index}")
        self.command("notebook:run-cell")
        self.run("")

    def command(self, name):
        """Do what one of Jupyter's menu items does, and wait for it."""
        self.page.evaluate("(name) => jupyterapp.commands.execute(name).then(() => {})", name)

    def restart_kernel(self):
        """Restart the kernel. The outputs stay on the page, and no cell is run."""
        self.page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
        self._until_ready()

    def shut_down_kernel(self):
        """End the kernel, and leave the notebook open without one."""
        self.page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")

    def save(self):
        """Save the notebook, and return what its file now holds."""
        self.page.evaluate(f"{NOTEBOOK}.context.save()")
        return nbformat.read(self.path, as_version=4)

    def reload(self):
        """Load the page again. The kernel lives on, and what was not saved is lost."""
        self._load_page()

    def restart_server(self, while_stopped=lambda: None):
        """Leave the page, stop and start the server, and open the notebook from its file.

        It gets a new kernel, and no cell is run.
        """
        self.page.goto("about:blank")
        self.server.stop()
        while_stopped()
        self.server.start()
        self._load_page()

    def run(self, code):
        """Run Python in the notebook's kernel, and return what it printed."""
        return run_in_kernel(self.page, code)

    def clear(self):
        """Close the notebook and end its kernel."""
        if self.name:
            self.page.evaluate(CLOSE)
            for session in self.server.api("sessions"):
                if session["path"] == self.name:
                    self.server.api(f"sessions/{session['id']}", "DELETE")
            self.path.unlink()
        self.name, self.errors, self.noise = None, [], []

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.clear()
        self.context.close()

    def _load_page(self):
        # A workspace of its own keeps Jupyter from opening the notebooks of earlier tests.
        route = f"lab/workspaces/{self.path.stem}/tree" if self.server.app == "lab" else "notebooks"
        address = f"{self.server.url}/{route}/{self.name}?token={self.server.token}"
        self.page.goto(address, timeout=PATIENCE * 1000)
        self._until_ready()
        if self.server.asks_about_news:
            self.page.locator(POP_UP).get_by_role("button", name="No", exact=True).click()
            self.page.locator(POP_UP).wait_for(state="detached")
            self.server.asks_about_news = False

    def _until_ready(self):
        self._until(f"{NOTEBOOK}?.sessionContext?.session?.kernel?.status === 'idle'")
        self._until("!document.getElementById('jupyterlab-splash')")
        self.page.evaluate("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")

    def _until(self, condition):
        self.page.wait_for_function(f"() => {condition}", timeout=PATIENCE * 1000, polling=50)

    def _on_console(self, message):
        if message.type == "error":
            self._note(f"{message.text} at {message.location['url']}")

    def _note(self, error):
        # anywidget loads our JavaScript from a blob: address, and itself reports a failed render.
        ours = any(sign in error for sign in ("blob:", "anywidget", "jupyter-widgets"))
        jupyters = any(f"{self.server.url}/{part}/" in error for part in ("static", "api", "lab"))
        is_noise = SLOW_START in error or (jupyters and not ours)
        (self.noise if is_noise else self.errors).append(error)
