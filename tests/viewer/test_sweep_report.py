"""A sweep's report, as far as it can be checked without a browser."""

import io

import pandas as pd
import pytest
from pytest import approx

import credalsim
from cases import SMALL_SCENARIO, one_group, slow
from pages import data_of

# Two agents at 0 and 1 who each move `rate` of the way to their mean are (1 - rate) ** steps apart.
PAIR = one_group({"a": [0, 1]}, rule={"kind": "degroot"}, steps=1) | {
    "agents": {"all": {"opinions": {"x": {"a": 0}, "y": {"a": 1}}}}
}


def swept(folder, **keys):
    return credalsim.sweep({"scenario": PAIR, "seed": 1, **keys}, folder / "sweep", workers=1)


def test_findings_and_points_by_hand(tmp_path):
    sweep = swept(tmp_path, vary={"rule.rate": [1 / 3, 0.5, 2 / 3], "steps": [1, 2]}, replicates=2)
    data = data_of(sweep, tmp_path)
    width, clusters = data["measures"][:2]
    assert width["finding"] == (
        "It falls as rule.rate rises. It falls as steps rises. Its mean runs from 0.111 (at rule.rate 0.667, steps 2) "
        "to 0.667 (at rule.rate 0.333, steps 1)."
    )
    assert clusters["finding"] == "Its mean is 2 at every point that has one."
    assert [point[1] for point in data["points"][::2]] == ["0.333", "0.5", "0.667"]
    assert [series["name"] for series in width["curves"][1]["series"]] == ["rate 0.333", "rate 0.5", "rate 0.667"]
    assert width["heatMaps"][0]["cells"] == [approx([2 / 3, 1 / 2, 1 / 3], 1e-4), approx([4 / 9, 1 / 4, 1 / 9], 1e-4)]


@pytest.mark.slow
def test_a_rules_parameter_is_explained_unless_the_rule_varies_too(tmp_path):
    sweep = swept(tmp_path / "one", vary={"rule.rate": [0, 1], "steps": [1, 2]})
    ((path, meaning),) = data_of(sweep, tmp_path)["settings"]
    assert path == "rule.rate"
    assert meaning.startswith("The share of the way that an agent moves in one step. Under degroot, an agent moves")
    sweep = swept(tmp_path / "two", vary={"rule.rate": [0, 1], "rule.kind": ["degroot", "stay-or-move"]})
    assert data_of(sweep, tmp_path)["settings"] == []


def test_close_values_keep_enough_digits_and_a_tie_has_no_winner(tmp_path):
    data = data_of(swept(tmp_path, vary={"cluster_gap": [0.1000001, 0.1000002], "rule.rate": [0, 1]}), tmp_path)
    assert {point[1] for point in data["points"]} == {"0.1000001", "0.1000002"}
    assert data["measures"][0]["finding"] == "Its mean runs from 0 (at 2 points) to 1 (at 2 points)."


def test_the_indices_have_a_table_and_a_csv_file(tmp_path):
    vary = {"cluster_gap": {"low": 0.01, "high": 0.1}, "rule.rate": {"low": 0, "high": 1}}
    data = data_of(swept(tmp_path, vary=vary, design={"kind": "morris", "trajectories": 4}), tmp_path)
    width = data["measures"][0]
    assert [(row["path"], row["mu"]) for row in width["indices"]] == [("rule.rate", approx(-1)), ("cluster_gap", 0)]
    assert "rule.rate matters most" in width["finding"]
    table = pd.read_csv(io.StringIO(data["indicesCsv"].removeprefix("\ufeff"))).set_index(["measure", "path"])
    assert table.loc["mean_width", "mu_star"].to_dict() == approx({"rule.rate": 1, "cluster_gap": 0})


@pytest.mark.parametrize("design", [{}, slow({"design": {"kind": "morris", "trajectories": 2}})])
def test_the_reports_sweep_gives_the_results_again(design, tmp_path):
    vary = {"rule.rate": {"low": 0.1, "high": 0.5, **({} if design else {"count": 3})}, "steps": range(1, 3)}
    sweep = swept(tmp_path, scenario=SMALL_SCENARIO, vary=vary, set={"trim": 0.2}, **design)
    (tmp_path / "sweep.yaml").write_text(data_of(sweep, tmp_path)["reproduction"]["listing"], "utf-8")
    again = credalsim.sweep(tmp_path / "sweep.yaml", tmp_path / "again", workers=1)
    pd.testing.assert_frame_equal(again.results, sweep.results)


def test_the_description_is_saved_and_may_change(tmp_path):
    swept(tmp_path, description="A first try")
    swept(tmp_path, description="How fast do two agree?")
    sweep = credalsim.open_sweep(tmp_path / "sweep")
    assert data_of(sweep, tmp_path)["description"] == sweep.to_dict()["description"] == "How fast do two agree?"
