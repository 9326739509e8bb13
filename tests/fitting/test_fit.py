import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import credalsim
from cases import DATA, needs_data
from credalsim.cli import main
from credalsim.experiments.fitting import forecasts, scores


def simulated(rule, panels=8, size=5, items=8, steps=1):
    """A long table from the simulator itself, with a group for each panel and an argument for each item."""
    truth = {f"claim-{n}": n % 2 for n in range(items)}
    scenario = {
        "arguments": list(truth),
        "truth": truth,
        "agents": {f"panel{n}": {"count": size} for n in range(panels)},
        "network": {"kind": "blocks", "within": 1, "between": 0},
        "rule": rule,
        "steps": steps,
        "seed": 2,
    }
    run = credalsim.run(scenario)
    rounds = {step: run.opinions(step).rename_axis(index="person", columns="item").stack() for step in range(steps + 1)}
    table = pd.concat(rounds, names=["round"]).rename("value").reset_index()
    return table.assign(panel=table.person.str.partition("-")[0], outcome=table["item"].map(truth))


@pytest.mark.parametrize(
    ("rule", "tolerance"),
    [
        ({"kind": "degroot", "rate": 0.37}, 0.005),
        ({"kind": "friedkin-johnsen", "stubbornness": 0.62}, 0.005),
        ({"kind": "bounded-confidence", "epsilon": 0.28, "rate": 0.7}, 0.01),
        ({"kind": "biased-assimilation", "bias": 1.7}, 0.03),
        ({"kind": "truth-seeking", "alpha": 0.2, "epsilon": 0.4}, 0.01),
        ({"kind": "stay-or-move", "stay": 0.35, "rate": 0.6, "noise": 0.08}, 0.05),
        ({"kind": "bayesian", "accuracy": 0.7, "rate": 0.5}, 0.06),
        ({"kind": "deffuant", "epsilon": 0.4, "mu": 0.3}, 0.1),
    ],
    ids=lambda value: value["kind"] if isinstance(value, dict) else "",
)
def test_known_parameters_are_recovered(rule, tolerance):
    rules = {rule["kind"], "degroot"}
    found = credalsim.fit(simulated(rule, steps=2), truth="outcome", rules=sorted(rules), folds=2)
    assert found.rule == approx(rule, abs=tolerance)
    assert found.table.loses_to[found.best] == ""


def test_a_large_panel_is_forecast_as_a_small_one_is(monkeypatch):
    table = simulated({"kind": "bounded-confidence", "epsilon": 0.3}, panels=3, items=2)
    small = credalsim.fit(table, rules="degroot").table
    monkeypatch.setattr(forecasts, "LARGEST_SPARSE_PANEL", 2)
    pd.testing.assert_frame_equal(credalsim.fit(table, rules="degroot").table, small)


def test_crps_matches_the_closed_form_for_a_normal_forecast():
    z, sd = 0.8, 0.1
    expected = sd * (
        z * math.erf(z / math.sqrt(2)) + 2 * math.exp(-z * z / 2) / math.sqrt(2 * math.pi) - 1 / math.sqrt(math.pi)
    )
    # Only four draws each, so a biased estimate would be a fifth too high.
    draws = np.random.default_rng(1).normal(0.5, sd, (100_000, 4))
    assert scores.crps(draws, np.full(len(draws), 0.5 + z * sd)).mean() == approx(expected, rel=0.01)


# On x both go all the way to the mean, and on y neither moves. Each item misleads about the other.
OPPOSED = """person,item,round,value
p,x,1,0.2
q,x,1,0.8
p,x,2,0.5
q,x,2,0.5
p,y,1,0.4
q,y,1,0.6
p,y,2,0.4
q,y,2,0.6
"""


@pytest.fixture
def fitted(tmp_path):
    def fitted(text, **options):
        (tmp_path / "panel.csv").write_text(text, encoding="utf-8")
        return credalsim.fit(tmp_path / "panel.csv", **{"rules": ["degroot"], **options})

    return fitted


def test_scores_are_on_items_held_out_and_a_loss_is_said(fitted):
    found = fitted(OPPOSED)
    columns = ["crps", "absolute_error", "interval_crps", "width", "observed_width"]
    assert found.table.loc["degroot", columns].tolist() == approx([0.2, 0.2, 0.2, 0.3, 0.1])
    assert found.table.loc["no change", columns].tolist() == approx([0.15, 0.15, 0.15, 0.4, 0.1])
    assert found.table.loc["degroot", ["gain_over_no_change", "gain_over_no_change_se"]].tolist() == approx(
        [-0.05, 0.05]
    )
    assert "no change" in found.table.loses_to["degroot"]
    assert "LOSES to no change by 33.3%" in found.rule_block()


def test_someone_who_drops_out_is_heard_but_not_scored(fitted):
    rows = [
        f"{p},{item},{r},{v}" for item in "xy" for p, r, v in (("p", 1, 0), ("q", 1, 1), ("p", 2, 0.25), ("q", 2, ""))
    ]
    found = fitted("\n".join(["person,item,round,value", *rows]))
    assert found.rule == approx({"kind": "degroot", "rate": 0.5}, abs=0.005)
    assert "2 revisions" in found.data
    assert "2 values with no neighbouring round, and 2 blanks" in found.data


@pytest.mark.parametrize(
    ("change", "options"),
    [
        (lambda text: "Study 1\n\n" + text.replace(",", ";").replace(".", ",").replace("person", "Person"), {}),
        (lambda text: text.replace("0.", ""), {"scale": 10}),
        (lambda text: text.replace("\n", "0%\n").replace("0.", "").replace("value0%", "value"), {"scale": 100}),
        (lambda text: text.replace(",1,", ",round 9,").replace(",2,", ",round 10,"), {}),
        (lambda text: text.replace(",1,", ",before,").replace(",2,", ",after,"), {"rounds": ["before", "after"]}),
        (lambda text: text + "r,x,1,0.9\n", {"where": {"person": ["p", "q"]}}),
        (lambda text: text.replace("p,", "p q,").replace("p q", "p\N{NO-BREAK SPACE} q", 1), {}),
        (lambda text: text.replace("p,", "NA,").replace("q,", "007,"), {}),
    ],
)
def test_the_same_data_spelt_otherwise(fitted, change, options):
    columns = ["crps", "width"]
    assert fitted(change(OPPOSED), **options).table.loc["degroot", columns].tolist() == approx([0.2, 0.3])


@pytest.mark.parametrize(
    ("old", "new", "options", "cause"),
    [
        ("0.8", "80", {}, r"panel.csv:3, column value: 80 is outside .*--scale 100"),
        (OPPOSED.partition("\n")[2], "", {}, "no rows"),
        ("0.8", "high", {}, r"panel.csv:3, column value: expected a number"),
        ("q,x,1", "p,x,1", {}, r"panel.csv:3: p already has a value on x.*--where"),
        ("q,x,1", ",x,1", {}, r"panel.csv:3: the person is blank"),
        (",2,", ",after,", {}, "--rounds"),
        ("person", "who", {}, r"unknown column 'person'.*--person"),
        (",2,", ",1,", {"where": {"item": "z"}}, "unknown value 'z'"),
        ("", "", {"where": {"item": "x"}}, "two or more items"),
        ("", "", {"rounds": [1]}, "two or more items"),
        ("", "", {"rules": ["bayesian"]}, "needs a --truth column"),
        ("", "", {"truth": "value"}, "two or more|more than one truth"),
    ],
)
def test_bad_input_names_its_cause(fitted, old, new, options, cause):
    with pytest.raises(credalsim.InputError, match=cause):
        fitted(OPPOSED.replace(old, new), **options)


@needs_data
def test_real_panels_and_the_block_that_the_command_writes(tmp_path, capsys):
    columns = {"person": "user_name", "panel": "group", "item": "paper_id", "scale": 100}
    where = {"question": "direct_replication", "element": "three_point_best"}
    file, rules = DATA / "replicats" / "data_ratings.csv", ["stay-or-move", "degroot"]
    found = credalsim.fit(file, **columns, where=where, rules=rules)
    crps = found.table.crps
    ratings = pd.read_csv(file).query("question == 'direct_replication' and element == 'three_point_best'")
    rounds = ratings.pivot(index=["paper_id", "user_name"], columns="round", values="value") / 100
    assert crps["no change"] == approx((rounds.round_2 - rounds.round_1).abs().mean())
    assert crps[found.best] < min(0.8 * crps["no change"], crps["noise alone"])

    words = [*(f"--{key}={value}" for key, value in columns.items()), *(f"--where={k}={v}" for k, v in where.items())]
    main(["fit", str(file), *words, "--rules", ",".join(rules), "--out", str(tmp_path / "rule.yaml")])
    assert found.verdict in capsys.readouterr().out
    scenario = Path(tmp_path, "scenario.yaml")
    scenario.write_text("arguments: [a]\nagents: {all: {count: 5}}\n" + (tmp_path / "rule.yaml").read_text())
    assert credalsim.load_scenario(scenario).rule == found.rule
