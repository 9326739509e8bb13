import json
import re
import signal
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from cases import HOSTILE, hostile_scenario, posix_only

pytestmark = posix_only


@pytest.fixture(scope="module")
def url(chromium, tmp_path_factory):
    path = tmp_path_factory.mktemp("dashboard") / "scenario.json"
    scenario = hostile_scenario()
    scenario["agents"]["<i>second"]["rule"] = {"kind": "degroot", "rate": 0.125}
    path.write_text(json.dumps(scenario))
    command = [sys.executable, "-m", "credalsim", "dashboard", path, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.send_signal(signal.SIGINT)
            assert "Traceback" not in server.communicate(timeout=30)[1]


def test_step_play_change_a_parameter_and_reset(url, visit, expect):
    assert url.startswith("http://127.0.0.1:")
    with visit(url) as page:
        button = lambda name: page.get_by_role("button", name=name)  # noqa: E731
        figure, counter = page.locator("img.figure").first, page.get_by_text(re.compile(r"^\s*(Step|Time): "))
        expect(figure).to_be_visible()
        expect(page.locator(".v-toolbar__title")).to_have_text(hostile_scenario()["name"])
        start = figure.screenshot()
        button("Step").click()
        expect(counter).to_contain_text(": 1")
        button("▶").click()
        expect(counter).to_contain_text(": 4")
        expect(button("Step")).to_be_disabled()
        assert figure.screenshot() != start

        page.locator(".v-input", has=page.get_by_text("rate", exact=True)).get_by_role("slider").press("ArrowRight")
        button("Reset").click()
        expect(page.locator(".options")).to_have_text("--set rule.rate=0.11 --set seed=1")
        expect(counter).to_contain_text(": 0")
        expect(page.get_by_text("<i>second: rate 0.125")).to_be_visible()

        for choice, option in (("Figure", "graph"), ("Argument", HOSTILE[0])):
            shown = figure.get_attribute("src")
            page.locator(".v-select", has_text=choice).first.click()
            page.get_by_role("option", name=option).click()
            expect(figure).not_to_have_attribute("src", shown)


@pytest.mark.parametrize(
    ("headers", "status"), [({}, 200), ({"Host": "other.example"}, 403), ({"Origin": "http://other.example"}, 403)]
)
def test_it_answers_only_its_own_page(url, headers, status):
    connection = HTTPConnection(urlsplit(url).netloc)
    connection.request("GET", "/", headers=headers)
    assert connection.getresponse().status == status
    connection.close()
