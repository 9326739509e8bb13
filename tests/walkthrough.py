"""Does what a page of the manual says, from top to bottom. Run this file to redraw the manual's pictures."""

import re
import shlex
import shutil
import tempfile
from contextlib import chdir
from io import BytesIO
from pathlib import Path

from PIL import Image

import credalsim
from credalsim.cli import main

DOCS = Path(__file__).resolve().parents[1] / "docs"


def follow(page):
    """A block of YAML or CSV is saved under the last name in backticks before it."""
    for name, language, code in re.findall(
        r"(?:`([\w.-]+)`:\n\n)?```(\w+)\n(.*?)```", page.read_text("utf-8"), re.DOTALL
    ):
        if language in ("yaml", "csv"):
            Path(name).write_text(code, "utf-8")
        elif language == "python":
            exec(code, {})
        elif language == "sh":
            for line in code.splitlines():
                main(shlex.split(line, comments=True)[1:])


def photograph_report(picture):
    """The top of the jury's report, asked why the charge ends last. It needs Chromium and the browser-test extra."""
    from playwright.sync_api import sync_playwright

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1320, "height": 770})
        page.goto(credalsim.write_report(credalsim.run("jury"), Path(folder, "report.html")).as_uri())
        page.locator("[data-argument=guilty]").first.dispatch_event("click")
        page.evaluate("scrollTo(0, 0)")
        shot = Image.open(BytesIO(page.screenshot()))
    # A palette makes the file a third of the size.
    shot.convert("RGB").quantize(64, Image.Quantize.MAXCOVERAGE).save(picture, optimize=True)


if __name__ == "__main__":
    photograph_report(DOCS / "viewer.png")
    for page in (DOCS / "tutorial.md", DOCS / "gallery.md"):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            follow(page)
            for name in re.findall(r'"gallery/(.*?)"', page.read_text("utf-8")):
                shutil.copy(name, DOCS / "gallery" / name)
