import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from importlib.util import find_spec

import pytest


@pytest.fixture(scope="session")
def find_browser():
    def find(programs, driver):
        path = next(filter(None, map(shutil.which, programs)), None)
        if path is None or not find_spec(driver):
            give_up = pytest.fail if os.environ.get("CREDALSIM_REQUIRE_BROWSER") else pytest.skip
            give_up(f"needs {programs[0]} on the PATH, and the browser-test extra")
        return path

    return find


@pytest.fixture(scope="session")
def chromium(find_browser):
    path = find_browser(("chromium", "chromium-browser", "google-chrome"), "playwright")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture
def expect(chromium):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return expect


@pytest.fixture
def visit(chromium):
    """Open a page, and fail if it logs an error, opens a dialog, or asks for anything from elsewhere."""

    @contextmanager
    def visit(url, width=1280, **options):
        page, faults = chromium.new_page(viewport={"width": width, "height": 900}, **options), []
        own = (url, "data:", "blob:")
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        # A change that the server refuses is shown in the page.
        page.on("console", lambda log: log.type == "error" and "422" not in log.text and faults.append(log.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())
        page.goto(url)
        page.wait_for_selector("#answers")
        yield page
        page.close()
        assert faults == []

    return visit


@pytest.fixture(scope="session")
def serve(tmp_path_factory):
    """Start `credalsim dashboard`, and give its address."""

    @contextmanager
    def serve(scenario, *options):
        if isinstance(scenario, dict):
            (path := tmp_path_factory.mktemp("dashboard") / "scenario.json").write_text(json.dumps(scenario))
            scenario = path
        command = [sys.executable, "-m", "credalsim", "dashboard", scenario, "--port", "0", "--no-browser", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
            try:
                yield server.stdout.readline().split()[-1]
            finally:
                server.send_signal(signal.SIGINT)
                assert "Traceback" not in server.communicate(timeout=30)[1]

    return serve


@pytest.fixture(scope="session")
def live_jury(serve):
    with serve("jury", "--set", "seed=7") as url:
        yield url
