"""The dashboard's server, asked as its page asks it."""

import io
import json
import re
import zipfile

import networkx as nx
import pandas as pd
import pytest
from starlette.testclient import TestClient

import credalsim
from cases import SMALL_SCENARIO, one_group, quick_first
from credalsim.viewer.live import branch, tabs
from credalsim.viewer.live.app import application
from pages import assert_frames_match, data_of

ADDRESS = "http://127.0.0.1:8765"


class Dashboard:
    def __init__(self, scenario, overrides=None):
        app = application(credalsim.load_scenario(scenario, overrides))
        self.client = TestClient(app, ADDRESS)
        self.opening = json.loads(re.search(r'id="data">(.*?)</script>', self.page().text, re.DOTALL)[1])

    def page(self):
        return self.client.get("/")

    def ask(self, action, **question):
        body = {"launch": self.opening["launch"], "tab": "first", **question}
        return self.client.post(f"/api/{action}", json=body)

    def extended(self, frames, last, **question):
        frames = list(frames or self.opening["frames"])
        while len(frames) <= last:
            answer = self.ask("frames", step=len(frames), count=last + 1 - len(frames), **question).json()
            frames += answer["frames"]
            self.ending = answer["ending"]
            if self.ending:
                break
        return frames


def test_live_frames_are_those_of_a_report(tmp_path):
    live = Dashboard("hidden-profile").extended(None, 25)
    saved = data_of(credalsim.run("hidden-profile", overrides={"stop.at": 25}), tmp_path, names=True)["frames"]
    for part in ("columns", "answers", "verdicts", "moves", "disputes", "sets"):
        assert [frame[part] for frame in live] == [frame[part] for frame in saved]


@pytest.mark.parametrize(
    "scenario",
    quick_first(
        [
            SMALL_SCENARIO,
            {**SMALL_SCENARIO, "network": nx.path_graph(8)},
            {**SMALL_SCENARIO, **one_group({"a": [0.1, None, 1 / 3], "b": [0.9, 1e-7, 0.2], "c": [0.5, 0.6, 0.7]})},
        ]
    ),
    ids=["drawn with no seed", "with a table of ties", "with a table of opinions"],
)
def test_the_saved_scenario_repeats_what_was_shown(scenario, tmp_path):
    dashboard, frames, changes = Dashboard(scenario, {"rule.epsilon": 0.6, "steps": 12}), None, []
    for change in (
        {"step": 3, "kind": "set", "values": {"rule.rate": 0.05, "rationality": "attacker"}},
        {"step": 5, "kind": "persuade", "argument": "b", "opinion": 0.95},
        {"step": 7, "kind": "withdraw-argument", "argument": "c"},
    ):
        # The second is made after going back, and the others at the latest step.
        frames = dashboard.extended(frames, change["step"] - 1 + 3 * (len(changes) == 1), changes=changes)
        frames, changes = frames[: change["step"]], [*changes, change]
    frames = dashboard.extended(frames, 11, changes=changes)[:10]
    response = dashboard.ask("scenario", changes=changes, step=9)
    if (name := response.headers["X-File-Name"]).endswith(".zip"):
        zipfile.ZipFile(io.BytesIO(response.content)).extractall(tmp_path)
    else:
        (tmp_path / name).write_bytes(response.content)
    again = credalsim.run(next(tmp_path.rglob("*.yaml")))
    assert again.events["step"].tolist() == [3, 5, 7]
    assert_frames_match(frames, again)


def test_the_settings_in_effect_follow_the_scenarios_own_events():
    events = [{"step": 2, "kind": "set", "values": {"agents.crowd.rule.rate": 0.125, "rationality": "report"}}]
    _, before, after = (frame["settings"] for frame in Dashboard(SMALL_SCENARIO, {"events": events}).extended(None, 2))
    assert "rate 0.3" in before["inEffect"]
    assert (
        after["inEffect"]
        == "crowd: bounded-confidence (epsilon 0.3, rate 0.125, distance per-argument); rationality report"
    )
    rate = after["controls"][1]
    assert [rate[key] for key in ("path", "min", "max", "step", "value")] == [
        "agents.crowd.rule.rate",
        0,
        1,
        0.001,
        0.125,
    ]


def test_a_parameter_that_differs_by_agent_has_no_slider():
    rule = [{"kind": "bounded-confidence", "epsilon": 0.1, "rate": {"kind": "uniform"}}, "biased-assimilation"]
    settings = Dashboard({**SMALL_SCENARIO, "rule": rule}).opening["frames"][0]["settings"]
    assert [own["path"] for own in settings["controls"]] == [
        "rule.0.epsilon",
        "rule.0.distance",
        "rule.1.bias",
        "rationality",
    ]
    assert "rate by agent" in settings["inEffect"]


def test_tabs_are_apart_and_a_dropped_model_is_made_again(monkeypatch):
    monkeypatch.setattr(tabs, "MOST_MODELS", 2)
    scenario = credalsim.load_scenario(SMALL_SCENARIO, {"seed": 1})
    served, frames = tabs.Tabs(scenario), {}
    changes = {f"tab {n}": [{"step": 1, "kind": "persuade", "argument": "c", "opinion": n / 4}] for n in range(4)}
    for step in range(1, 4):
        for tab, own in changes.items():
            frames.setdefault(tab, list(served.opening["frames"])).extend(served.frames(tab, own, step, 1)["frames"])
            assert len(served.branches) <= 2
    for tab, own in changes.items():
        assert_frames_match(frames[tab], credalsim.run(scenario, overrides={"events": own, "stop.at": 3}))


def test_a_run_ends_at_its_last_step_at_a_failure_or_at_the_limit(monkeypatch):
    dashboard = Dashboard(SMALL_SCENARIO)
    assert (len(dashboard.extended(None, 50)), dashboard.ending) == (7, "The run ends here.")
    assert dashboard.ask("frames", step=7).json()["frames"] == []

    events = [{"step": 3, "kind": "persuade", "argument": "b", "opinion": 1}]
    dashboard = Dashboard(one_group({"a": [1], "b": [0]}, attacks=[("a", "b")], rationality="strict", events=events))
    assert len(dashboard.extended(None, 50)) == 3
    assert dashboard.ending.startswith("The next step fails")
    assert "is stronger" in dashboard.ask("explain", step=2, argument="a", other="b").text

    monkeypatch.setattr(branch, "MOST_ROWS", 1000)
    dashboard = Dashboard(SMALL_SCENARIO, {"steps": 1000})
    assert len(dashboard.extended(None, 100)) < 25
    assert "as far as the dashboard goes" in dashboard.ending


def test_it_explains_as_explain_does():
    found = Dashboard("jury").ask("explain", step=30, argument="guilty", other="alibi").json()
    why = credalsim.run("jury").why("guilty", than="alibi", step=30)
    assert found["sentences"] == why.sentences
    removals = pd.DataFrame(why.removals).query("target == 'guilty'")
    assert found["influences"][0]["removals"] == removals.to_dict("records")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Origin": ADDRESS}, 200),
        ({"Host": "localhost:8765"}, 200),
        ({"Host": "other.example:8765"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_it_answers_only_its_own_page(headers, status):
    dashboard = Dashboard(SMALL_SCENARIO)
    dashboard.client.headers.update(headers)
    assert dashboard.page().status_code == dashboard.ask("frames", step=1).status_code == status


def test_mistakes_get_a_message():
    dashboard = Dashboard("jury")
    for change, status, message in [
        ({"kind": "persuade", "argument": "guilty", "opinion": 1, "agents": ["juror-1"]}, 422, "did you mean"),
        ({"kind": "withdraw-argument", "argument": "alibi"}, 422, "unknown argument"),
        ({"kind": "set", "values": {"rule.1.evidence": -1}}, 422, "outside"),
        ({"kind": "set", "values": {"rule": "own.py:rule"}}, 400, "not a request"),
    ]:
        response = dashboard.ask("change", changes=[{"step": 1, **change}])
        assert (response.status_code, message in response.text) == (status, True), response.text
    assert "Reload" in dashboard.ask("frames", launch="an earlier one").text
