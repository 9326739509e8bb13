import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import norm

import credalsim
from cases import needs_data
from credalsim.experiments.fitting import scores
from panels import OPPOSED, assemblies, replicats


def simulated(rule, panels=8, size=5, items=8, steps=1, seed=2):
    """A long table from the simulator itself, with a group for each panel and an argument for each item."""
    truth = {f"claim-{n}": n % 2 for n in range(items)}
    scenario = {
        "arguments": list(truth),
        "truth": truth,
        "agents": {f"panel{n}": {"count": size} for n in range(panels)},
        "network": {"kind": "blocks", "within": 1, "between": 0},
        "rule": rule,
        "steps": steps,
        "seed": seed,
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
        ({"kind": "like-minded", "stay": 0.2, "rate": 0.6, "homophily": 0, "push": 0.3, "noise": 0.05}, 0.06),
        ({"kind": "bayesian", "accuracy": 0.7, "rate": 0.5}, 0.06),
        ({"kind": "deffuant", "epsilon": 0.4, "mu": 0.3}, 0.1),
    ],
    ids=lambda value: value["kind"] if isinstance(value, dict) else "",
)
@pytest.mark.slow
def test_known_parameters_are_recovered(rule, tolerance):
    rules = {rule["kind"], "degroot"}
    found = credalsim.fit(simulated(rule, steps=2), truth="outcome", rules=sorted(rules), folds=2)
    assert found.rule == approx(rule, abs=tolerance)
    assert found.table.loses_to[found.best] == ""


@pytest.mark.slow
def test_a_large_panel_is_forecast_as_a_small_one_is():
    table = simulated({"kind": "degroot", "rate": 0.3}, panels=2, size=120, items=2)
    assert credalsim.fit(table, rules="degroot").rule == approx({"kind": "degroot", "rate": 0.3}, abs=0.002)


def test_crps_matches_the_closed_form_for_a_normal_forecast():
    z, sd = 0.8, 0.1
    expected = sd * (
        z * math.erf(z / math.sqrt(2)) + 2 * math.exp(-z * z / 2) / math.sqrt(2 * math.pi) - 1 / math.sqrt(math.pi)
    )
    # Only four draws each, so a biased estimate would be a fifth too high.
    draws = np.random.default_rng(1).normal(0.5, sd, (100_000, 4))
    assert scores.crps(draws, np.full(len(draws), 0.5 + z * sd)).mean() == approx(expected, rel=0.01)


@pytest.mark.parametrize(
    ("stay", "centre", "deviation"), [(0, 0.5, 0.1), (0.3, 0.9, 0.4), (0.6, -0.2, 0.3), (0.4, 1.2, 0)]
)
def test_the_exact_score_is_the_integral_that_defines_it(stay, centre, deviation):
    grid, old, new = (np.arange(200_000) + 0.5) / 200_000, 0.25, 0.7
    moved = norm.cdf(grid, centre, deviation) if deviation else grid >= centre
    expected = np.mean((stay * (grid >= old) + (1 - stay) * moved - (grid >= new)) ** 2)
    arrays = (np.array([float(own)]) for own in (old, centre, deviation, new))
    assert scores.noisy_crps(stay, *arrays)[0] == approx(expected, abs=1e-8)


def test_with_one_panel_items_are_held_out_and_a_loss_is_said(tmp_path):
    (tmp_path / "panel.csv").write_text(OPPOSED)
    found = credalsim.fit(tmp_path / "panel.csv", rules=["degroot"])
    columns = ["crps", "absolute_error", "interval_crps", "width", "observed_width"]
    assert found.table.loc["degroot", columns].tolist() == approx([0.2, 0.2, 0.2, 0.3, 0.1])
    assert found.table.loc["no change", columns].tolist() == approx([0.15, 0.15, 0.15, 0.4, 0.1])
    gain = found.table.loc["degroot", ["gain_over_no_change", "gain_over_no_change_se"]]
    assert gain.tolist() == approx([-0.05, 0.05])
    assert "no change" in found.table.loses_to["degroot"]
    assert "LOSES to no change by 33.3%" in found.verdict
    assert (found.held_out, found.influence) == ("item", "untestable")


def test_whole_panels_are_held_out():
    # One panel meets in the middle and the other stays, so each is forecast wrongly by 0.3, on every item.
    rows = [
        (panel, f"{panel}{first}", item, first, 0.5 if panel == "a" else first)
        for panel in "ab"
        for item in "wxyz"
        for first in (0.2, 0.8)
    ]
    found = credalsim.fit(pd.DataFrame(rows, columns=["panel", "id", "item", "before", "after"]), rules=["degroot"])
    assert (found.held_out, found.folds, found.table.crps["degroot"]) == ("panel", 2, approx(0.3))


def test_an_interval_is_the_jackknife_of_the_panels():
    # Each panel has its own rate, and absolute error is least at the median of those that are fitted to.
    rates = np.array([0.40, 0.42, 0.45, 0.46, 0.5, 0.55])
    rows = [(n, f"{n}{x}", x, x + rate * (0.5 - x)) for n, rate in enumerate(rates) for x in (0.1, 0.9)]
    found = credalsim.fit(pd.DataFrame(rows, columns=["panel", "id", "before", "after"]), rules=["degroot"])
    medians = [np.median(np.delete(rates, n)) for n in range(6)]
    low, high = found.table.intervals["degroot"]["rate"]
    assert (high - low) / 2 == approx(2.571 * math.sqrt(5 * np.var(medians)), abs=0.005)
    assert low < 0.455 < high


@pytest.mark.slow
def test_intervals_hold_the_true_parameters_about_as_often_as_they_say():
    true, held = {"stay": 0.3, "rate": 0.5, "noise": 0.1}, []
    for seed in range(30):
        found = credalsim.fit(simulated({"kind": "stay-or-move", **true}, seed=seed), rules=["stay-or-move"])
        intervals = found.table.intervals["stay-or-move"]
        held += [low <= true[name] <= high for name, (low, high) in intervals.items()]
        assert all(high - low < 0.4 for low, high in intervals.values())
    assert np.mean(held) > 0.87


@pytest.mark.slow
def test_a_parameter_with_no_effect_has_its_whole_range():
    # With one other in the panel, it does not matter how much more the like-minded are heard.
    table = simulated({"kind": "stay-or-move"}, panels=4, size=2, items=3)
    assert credalsim.fit(table, rules=["like-minded"]).table.intervals["like-minded"]["homophily"] == (0, 100)


@needs_data
@pytest.mark.slow
def test_experts_panels():
    file, options = replicats()
    found = credalsim.fit(file, **options, rules=["stay-or-move", "degroot"])
    crps = found.table.crps
    ratings = pd.read_csv(file).query("question == 'direct_replication' and element == 'three_point_best'")
    rounds = ratings.pivot(index=["paper_id", "user_name"], columns="round", values="value") / 100
    assert crps["no change"] == approx((rounds.round_2 - rounds.round_1).abs().mean())
    assert crps[found.best] < min(0.8 * crps["no change"], crps["noise alone"])


@needs_data
@pytest.mark.slow
def test_assemblies_that_were_held_out_are_predicted_12_percent_better_than_by_noise():
    file, options = assemblies()
    found = credalsim.fit(file, **options, rules=["stay-or-move", "like-minded"], folds=11)
    crps = found.table.crps
    assert found.data.startswith("8,474 revisions by 226 people")
    # From an independent trial on the same revisions, in which nothing was held out.
    assert crps[["no change", "noise alone", "stay-or-move"]].tolist() == approx([0.1846, 0.1359, 0.1233], abs=0.0006)
    assert crps["like-minded"] < 0.88 * crps["noise alone"]
    assert found.placebo.panels == 4
