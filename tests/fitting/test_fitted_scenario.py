import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from pytest import approx

import credalsim
from cases import quick_first
from credalsim.cli import main

# Each goes half the way to their table's mean, twice. The last comes late, and p3 has no view on buses.
ANSWERS = """name,table,round,tram,buses
p1@example.org,1,1,10,90
p2@example.org,1,1,50,10
p3@example.org,2,1,10,
p4@example.org,2,1,90,90
p1@example.org,1,2,20,70
p2@example.org,1,2,40,30
p3@example.org,2,2,30,
p4@example.org,2,2,70,90
p1@example.org,1,3,25,60
p2@example.org,1,3,35,40
p3@example.org,2,3,40,
p4@example.org,2,3,60,90
p5@example.org,2,3,10,10
"""
LAST = np.array([[0.25, 0.6], [0.35, 0.4], [0.4, np.nan], [0.6, 0.9]])
pytestmark = pytest.mark.filterwarnings("ignore::credalsim.CredalsimWarning")


@pytest.fixture
def fit_command(tmp_path):
    (tmp_path / "poll.csv").write_text(ANSWERS)
    return ["fit", str(tmp_path / "poll.csv"), "--scale", "100", "--rules", "degroot"]


def test_the_scenario_repeats_the_panels_and_answers_a_what_if(fit_command, tmp_path, capsys):
    out = tmp_path / "fitted" / "poll.yaml"
    main([*fit_command, "--out", str(out)])
    assert "rule: {kind: degroot, rate: 0.5}" in capsys.readouterr().out
    run = credalsim.run(out)
    assert run.opinions()[["tram", "buses"]].to_numpy() == approx(LAST, nan_ok=True)
    assert "Left out: 1 respondent with no answer in the first round." in run.notes
    assert out.with_suffix(".png").stat().st_size > 0
    assert not any(b"example.org" in path.read_bytes() for path in out.parent.iterdir())

    # In a plenary the highest on tram closes three quarters of the gap from 0.9 to 0.4, in place of that to 0.5.
    change = credalsim.what_if(out, overrides={"network": "complete"}, measures=["upper"])
    assert change.table.query("step == 2 and argument == 'tram'")["difference"].item() == approx(-0.075)

    with pytest.raises(SystemExit):
        main([*fit_command, "--out", str(out)])
    assert "already there" in capsys.readouterr().err


def test_the_rule_alone_goes_into_any_scenario(fit_command, tmp_path):
    main([*fit_command, "--out", str(tmp_path / "rule.yaml"), "--rule-only"])
    scenario = tmp_path / "scenario.yaml"
    scenario.write_text("arguments: [a]\nagents: {all: {count: 5}}\n" + (tmp_path / "rule.yaml").read_text())
    assert credalsim.load_scenario(scenario).rule == {"kind": "degroot", "rate": 0.5}
    assert {path.name for path in tmp_path.iterdir()} == {"poll.csv", "rule.yaml", "scenario.yaml"}


@pytest.mark.parametrize(
    "item", quick_first(["1.10", "=1+1", "person", "- cost", "no", "Total", "Status: 50%, or #1"], 2)
)
def test_any_name_of_an_item_or_a_panel_survives(tmp_path, item):
    rows = [(item, "Mean", item, 0.25, 0.375), (item, "=q", item, 0.75, 0.625), ("null 2", "Total", item, 0.5, 0.5)]
    found = credalsim.fit(pd.DataFrame(rows, columns=["panel", "id", "item", "before", "after"]), rules=["degroot"])
    found.write_scenario(tmp_path / "fitted.yaml")
    for scenario in (tmp_path / "fitted.yaml", found.scenario()):
        opinions = credalsim.run(scenario, overrides={"rule.rate": 0.5}).opinions()
        assert opinions[item].to_dict() == approx({"Mean": 0.375, "=q": 0.625, "Total": 0.5})


def test_the_figure_has_the_bounds_and_spread_of_each_source(tmp_path):
    (tmp_path / "poll.csv").write_text(ANSWERS)
    found = credalsim.fit(tmp_path / "poll.csv", scale=100, rules=["degroot"], rounds=[1, 2], columns="tram")
    bounds, spread = credalsim.plot_fit(found, by="panel", axes=Figure((12, 4)).subplots(1, 2))
    ends = [(bar.get_x(), bar.get_x() + bar.get_width()) for bar in bounds.patches]
    assert np.array(ends) == approx(np.array([(0.1, 0.5), (0.1, 0.9), *[(0.2, 0.4), (0.3, 0.7)] * 2]))
    assert [bar.get_width() for bar in spread.patches] == approx([0.2, 0.4, 0.1, 0.2, 0.1, 0.2])
