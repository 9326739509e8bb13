"""Reports, CSV files and notebook cards, as far as they can be checked without a browser."""

import csv
import html
import json
import re

import numpy as np
import pandas as pd
import pytest

import credalsim
from cases import AWKWARD, HOSTILE, SMALL_SCENARIO, assert_same_run, awkward_runs, hostile_scenario, one_group
from credalsim.viewer.dashboard.controls import controls
from credalsim.viewer.dashboard.live import LiveModel
from credalsim.viewer.report import document, findings


def part_of(path, name):
    return re.search(rf'id="{name}"[^>]*>(.*?)</(pre|script|section)>', path.read_text("utf-8"), re.DOTALL)[1]


def test_findings_by_hand():
    opinions = {"a": [0.1, 0.9], "b": [0.4, 0.4], "c": [0.8, 0.0]}
    keys = {"rule": {"kind": "degroot", "rate": 1}, "steps": 1, "semantics": "grounded", "preset": "papers"}
    run = credalsim.run(one_group(opinions, attacks=[("b", "c")], **keys))
    assert findings.of_run(run) == [
        "The run ends after 1 step, with 2 agents and 3 arguments. Rule: degroot (rate 1).",
        "a ranks first by COMB. Its strength is [0.500, 0.500], with a mean of 0.500 (PREC 1.000, LOCA 0.500, "
        "COMB 0.500). Its grounded status is in.",
        "In the ranking, the greatest rise is that of a, from 2nd to 1st; the greatest fall is that of b, "
        "from 1st to 2nd.",
        "The width of the opinion intervals, as a mean over the arguments, goes from 0.533 to 0.000.",
        "No agent ever believes both ends of an attack, so nothing is repaired.",
        "The grounded extension is E1 = {a, b}, with a probability between 0.2 and 0.2.",
    ]


@pytest.mark.parametrize(
    "scenario",
    [
        "jury",
        "hidden-profile",
        hostile_scenario(),
        {**SMALL_SCENARIO, "arguments": ["a", "b", "c", "007", "null", "1.10"]},
    ],
)
def test_the_reports_scenario_gives_the_run_again(scenario, tmp_path):
    run = credalsim.run(scenario, tmp_path / "run")
    listing = part_of(credalsim.write_report(run, tmp_path / "report.html"), "listing")
    (tmp_path / "run" / "again.yaml").write_text(html.unescape(listing), "utf-8")
    assert_same_run(credalsim.run(tmp_path / "run" / "again.yaml"), run)


@pytest.mark.parametrize("design", [{}, {"design": {"kind": "morris", "trajectories": 2}}])
def test_the_reports_sweep_gives_the_results_again(design, tmp_path):
    vary = {"rule.rate": {"low": 0.1, "high": 0.5, **({} if design else {"count": 3})}, "steps": range(1, 3)}
    sweep = credalsim.sweep(
        {"scenario": SMALL_SCENARIO, "vary": vary, "set": {"trim": 0.2}, **design}, tmp_path / "first", workers=1
    )
    listing = part_of(credalsim.write_report(sweep, tmp_path / "report.html"), "listing")
    (tmp_path / "sweep.yaml").write_text(html.unescape(listing), "utf-8")
    pd.testing.assert_frame_equal(
        credalsim.sweep(tmp_path / "sweep.yaml", tmp_path / "again", workers=1).results, sweep.results
    )


def test_a_report_is_thinned_until_it_fits(tmp_path, monkeypatch):
    monkeypatch.setattr(document, "LARGEST", len(document.get_plotlyjs().encode()) + 600_000)
    run = credalsim.run({"arguments": list(range(150)), "agents": {"all": {"count": 3}}, "steps": 300, "seed": 1})
    path = credalsim.write_report(run, tmp_path / "report.html")
    data = json.loads(part_of(path, "data"))
    assert path.stat().st_size <= document.LARGEST
    assert f"{len(data['steps'])} of the 301 steps" in part_of(path, "thinned")
    assert f"{150 - len(data['arguments'])} are left out" in part_of(path, "thinned")
    with pytest.raises(credalsim.StoreError, match="already there"):
        credalsim.write_report(run, path)


@pytest.mark.parametrize("name", AWKWARD)
def test_exported_numbers_are_exact(name, tmp_path):
    run = awkward_runs(tmp_path)[name]()
    counts = credalsim.export(run, tmp_path / "csv")
    for table in ("arguments", "summary"):
        read, logged = pd.read_csv(tmp_path / "csv" / f"{table}.csv", engine="pyarrow"), getattr(run, table)
        numeric = logged.select_dtypes("number").astype(float)
        pd.testing.assert_frame_equal(read[numeric.columns].astype(float), numeric, check_exact=True)
    assert {path: len(pd.read_csv(path)) for path in (tmp_path / "csv").glob("*.csv")} == counts
    opinions = pd.read_csv(tmp_path / "csv" / "opinions.csv", engine="pyarrow")
    np.testing.assert_array_equal(opinions.query("step == 0")["opinion"], run.opinions(0).to_numpy().T.ravel())


def test_no_exported_cell_is_a_formula(tmp_path):
    scenario = hostile_scenario()
    scenario["arguments"] |= {"-1": "\t=2", "+a": " -cmd", "@b": "ünï"}
    scenario["agents"]["_first $x_{"] = {"count": 30}
    run = credalsim.run({**scenario, "keep_opinions": 4, "questions": [{"argument": "=1+1", "position": 1}]})
    keep = {"function": lambda run: {"=own": -1.5}, "trajectories": True}
    sweep = credalsim.sweep(
        {"scenario": scenario, "vary": {"name": ["=a", "b"]}, "keep": keep}, tmp_path / "sweep", workers=1
    )
    cells = {
        cell
        for path in [*credalsim.export(run, tmp_path / "a"), *credalsim.export(sweep, tmp_path / "b")]
        for row in csv.reader(path.read_text("utf-8-sig").splitlines(keepends=True))
        for cell in row
    }
    assert {"'=1+1", "'\t=2", "' -cmd", "'+a", "'@b", "'=own", "'=a", "-1", "-1.5", "ünï", "from_0.99"} <= cells
    assert all(float(cell) < 0 for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@")))
    with pytest.raises(credalsim.StoreError, match="already there"):
        credalsim.export(run, tmp_path / "a")


def test_notebook_cards_show_text_as_text(tmp_path):
    scenario = credalsim.load_scenario(hostile_scenario())
    run, sweep = (
        credalsim.run(scenario),
        credalsim.sweep({"name": HOSTILE[0], "scenario": scenario}, tmp_path, workers=1),
    )
    for shown in (scenario, run, run.why(HOSTILE[0], position=1), sweep):
        card = shown._repr_html_()
        assert html.escape(HOSTILE[0]) in card
        assert set(re.findall(r"<(\w+)", card)) <= {"div", "p", "b", "table", "thead", "tbody", "tr", "th", "td"}
    assert credalsim.plot_bounds(credalsim.run(SMALL_SCENARIO))._repr_png_().startswith(b"\x89PNG")


def test_the_dashboards_controls_come_from_the_rules():
    rule = [{"kind": "bounded-confidence", "epsilon": 0.125, "rate": {"kind": "uniform"}}, "biased-assimilation"]
    offered = controls(credalsim.load_scenario({**SMALL_SCENARIO, "rule": rule}))
    assert list(offered) == ["rule.0.epsilon", "rule.0.distance", "rule.1.bias", "rationality"]
    assert [offered["rule.0.epsilon"][key] for key in ("min", "max", "step", "value")] == [0, 1, 0.001, 0.125]


@pytest.mark.parametrize("name", ["diagnosis", "polarisation", "stubborn-minority"])
def test_the_dashboards_options_give_the_same_run(name, monkeypatch):
    scenario = credalsim.load_scenario(name, {"stop.at": 3})
    monkeypatch.setattr(LiveModel, "served", scenario, raising=False)
    model = LiveModel(
        **{path: own["values"][-1] if "values" in own else own["max"] for path, own in controls(scenario).items()}
    )
    for _ in range(5):
        model.step()
    overrides = dict(word.split("=") for word in model.options.split()[1::2])
    assert len(overrides) > 2
    assert_same_run(model.view().run, credalsim.run(credalsim.load_scenario(scenario, overrides)))
