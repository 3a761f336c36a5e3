"""Fixtures for the browser tests, and the rules that hold for the whole suite."""

import gc
import os
import signal
from contextlib import ExitStack

import pytest
from browser import Lab, NoBrowserError, chromium, jupyter
from hypothesis import HealthCheck, settings
from playwright.sync_api import expect

# A shell starts a background job with interrupts ignored, and the tests that send one would hang.
signal.signal(signal.SIGINT, signal.default_int_handler)

# The tests start many processes, and without bytecode each would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=60,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
expect.set_options(timeout=30_000)  # the tests wait for the page; they do not time it


@pytest.fixture(scope="session")
def browser():
    with ExitStack() as stack:
        try:
            started = stack.enter_context(chromium())
        except NoBrowserError as error:
            pytest.skip(str(error))
        yield started


@pytest.fixture(scope="session")
def jupyterlab(browser, tmp_path_factory):
    """One server and one page for all tests."""
    with jupyter(tmp_path_factory.mktemp("lab")) as server, Lab(browser, server) as opened:
        yield opened


@pytest.fixture
def lab(jupyterlab):
    """Opens notebooks in JupyterLab. An error from our JavaScript fails the test."""
    yield jupyterlab
    errors = [*jupyterlab.errors]
    jupyterlab.clear()
    assert errors == []


@pytest.fixture
def page(browser):
    """A page with no network. Anything in `requests_made` or `errors` fails the test."""
    with browser.new_context(offline=True, viewport={"width": 1280, "height": 900}) as context:
        page = context.new_page()
        page.requests_made, page.errors = [], []

        def on_request(request):
            if not request.url.startswith(("file:", "data:", "blob:")):
                page.requests_made.append(request.url)

        page.on("request", on_request)
        page.on("pageerror", lambda error: page.errors.append(error.stack or error.message))
        page.on("console", lambda said: said.type == "error" and page.errors.append(said.text))
        yield page
        assert (page.requests_made, page.errors) == ([], [])


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker("browser")
        if item.path.suffix == ".ipynb":
            item.add_marker("slow")


def pytest_sessionfinish(session):
    """CI installs everything, so a skip there means that something went untested."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") == "true" and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nIn CI, a skipped test is a failure.", red=True)
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED


def pytest_collection_finish():
    """All that is loaded by now stays to the end, so the garbage collector need not search it."""
    gc.collect()
    gc.freeze()
