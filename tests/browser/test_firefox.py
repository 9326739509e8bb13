"""Both modes in stock Firefox, which Playwright cannot drive. Marionette is Firefox's own remote control."""

import json
import socket
import subprocess

import pytest

import credalsim
from cases import SMALL_SCENARIO, posix_only
from pages import READ_RANKING, ranking_of

pytestmark = posix_only

# With no names resolved, Firefox can reach none of its own services.
PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "app.normandy.enabled": False,
}


@pytest.fixture(scope="module")
def firefox(find_browser, tmp_path_factory):
    program = find_browser(("firefox-esr", "firefox"), "marionette_driver")
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    profile = tmp_path_factory.mktemp("firefox")
    preferences = {**PREFERENCES, "marionette.port": port}.items()
    (profile / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences)
    )
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile, "--window-size", "1280,900"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            browser = Marionette("127.0.0.1", port)
            browser.start_session()
            browser.timeout.implicit = 30
            yield browser
            browser.delete_session()
        finally:
            process.terminate()


def find(browser, selector):
    return browser.find_element("css selector", selector)


def wait_for_step(browser, step):
    browser.find_element("xpath", f"//b[@id='step'][.='{step}']")


def test_a_runs_report(firefox, tmp_path):
    run = credalsim.run("jury")
    firefox.navigate(credalsim.write_report(run, tmp_path / "report.html").as_uri())
    find(firefox, "#events button").click()
    wait_for_step(firefox, 20)
    find(firefox, "#ranking [data-argument=guilty]").click()
    firefox.navigate("about:blank")
    firefox.go_back()
    assert find(firefox, "#slider").get_property("value") == "20"
    assert firefox.execute_script(f"return {READ_RANKING}") == ranking_of(run, 20)
    assert "The defendant was elsewhere" in find(firefox, "#attacks").text


def test_a_sweeps_report(firefox, tmp_path):
    sweep = credalsim.sweep({"scenario": SMALL_SCENARIO, "vary": {"rule.rate": [0.1, 0.5]}}, tmp_path / "s", workers=1)
    firefox.navigate(credalsim.write_report(sweep, tmp_path / "report.html").as_uri())
    firefox.find_element("xpath", "//option[.='spread']").click()
    firefox.refresh()
    assert find(firefox, "#measure option:checked").text == "spread"
    shown = [float(cell.text) for cell in firefox.find_elements("css selector", "#means td:nth-child(3)")]
    assert shown == pytest.approx(sweep.results["spread"].tolist(), rel=1e-3)


def test_the_dashboard(firefox, live_jury):
    firefox.navigate(live_jury)
    find(firefox, "#persuade").click()
    wait_for_step(firefox, 1)
    firefox.find_element("xpath", "//option[.='100 a second']").click()
    find(firefox, "#play").click()
    wait_for_step(firefox, 60)
    persuasion = {"step": 1, "kind": "persuade", "argument": "guilty", "opinion": 0.9}
    model = credalsim.DeliberationModel("jury", seed=7).fork([persuasion])
    model.run_model()
    assert firefox.execute_script(f"return {READ_RANKING}") == ranking_of(model.to_run(), 60)
