import os
import shutil
from contextlib import contextmanager
from importlib.util import find_spec

import pytest


@pytest.fixture(scope="session")
def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None or not (find_spec("playwright") and find_spec("solara")):
        give_up = pytest.fail if os.environ.get("CREDALSIM_REQUIRE_BROWSER") else pytest.skip
        give_up("needs Chromium on the PATH, and the browser-test extra")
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
    def visit(url):
        page, faults = chromium.new_page(viewport={"width": 1500, "height": 1000}), []

        def own_only(route):
            if route.request.url.startswith(url):
                route.continue_()
            else:
                faults.append(route.request.url)
                route.abort()

        page.route("**/*", own_only)
        page.on(
            "websocket", lambda socket: socket.url.startswith(url.replace("http", "ws")) or faults.append(socket.url)
        )
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())
        page.goto(url)
        yield page
        page.close()
        assert faults == []

    return visit
