"""What a sweep runs, and what it keeps."""

import json
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import credalsim
from cases import SMALL_SCENARIO
from credalsim.experiments.sweeps.plan import read_plan
from credalsim.scenario.bundled import bundled_scenarios, bundled_sweeps


@pytest.fixture
def swept(tmp_path):
    def swept(**keys):
        with ThreadPoolExecutor(1) as executor:
            plan = {"scenario": SMALL_SCENARIO, "seed": 1, **keys}
            return credalsim.sweep(plan, tmp_path / str(len(list(tmp_path.iterdir()))), executor=executor, workers=1)

    return swept


def rerun(row, scenario=SMALL_SCENARIO, **point):
    return credalsim.run(credalsim.load_scenario(scenario, {**point, "seed": row["seed"]}))


def assert_row_is_the_end_of(row, run):
    last = run.summary.iloc[-1]
    np.testing.assert_array_equal([row[name] for name in last.index], last)


def problems(**keys):
    with pytest.raises(credalsim.InputError) as caught:
        read_plan({"scenario": SMALL_SCENARIO, **keys})
    return str(caught.value)


def test_a_row_is_the_run_with_its_seed_and_its_point(swept):
    results = swept(vary={"rule.epsilon": [0.1, 0.3], "agents.crowd.count": [5, 9]}, replicates=3).results
    assert results[["rule.epsilon", "agents.crowd.count", "replicate"]].to_numpy().tolist() == [
        [epsilon, count, replicate] for epsilon in (0.1, 0.3) for count in (5, 9) for replicate in range(3)
    ]
    assert results.groupby("replicate").seed.nunique().tolist() == [1, 1, 1]
    assert results.seed.nunique() == 3
    for row in results.to_dict("records"):
        assert_row_is_the_end_of(
            row, rerun(row, **{path: row[path] for path in ("rule.epsilon", "agents.crowd.count")})
        )


EVENTS = [
    {"step": 2, "kind": "leave", "agents": "crowd-1"},
    {"step": 5, "kind": "join", "group": "late", "count": 2},
    {"step": 6, "kind": "add-argument", "argument": "new", "attacks": [["new", "c"]]},
]


@pytest.mark.parametrize(
    "vary",
    [
        {"rule": [{"kind": "deffuant", "epsilon": 0.4}, "stay-or-move", [{"kind": "degroot"}, "fixed"]]},
        {"network": ["star", {"kind": "erdos-renyi", "p": 0.4}], "rationality": ["attacker", "report"]},
        {"strength": ["euler", "bayes"], "strength.kind": ["df-quad", "bayes"], "trim": [0, 0.2]},
        {
            "semantics": [["stable"], ["complete", "stage"]],
            "dependence": ["frechet", "causal"],
            "rank_by": ["prec", "loca"],
        },
        {"steps": [0, 1, 2], "supports.0": [["c", "a", 0.5], ["c", "b"]]},
        {"stop": [{"tolerance": 0.05}, {"at": 3}], "events": [[], EVENTS]},
    ],
    ids=lambda vary: ",".join(vary),
)
@pytest.mark.slow
def test_any_key_can_vary_and_nothing_is_carried_from_one_point_to_the_next(swept, vary):
    found = swept(vary=vary, replicates=2, keep={"arguments": "all", "extensions": "all"})
    points = list(read_plan({"scenario": SMALL_SCENARIO, "vary": vary}).points.values())
    for row in found.results.to_dict("records"):
        run = rerun(row, **points[row["point"]])
        assert_row_is_the_end_of(row, run)
        for name in ("arguments", "extensions"):
            kept, expected = (
                found.table(name, point=[row["point"]], replicate=[row["replicate"]]),
                run.table(name, [run.last_step]),
            )
            pd.testing.assert_frame_equal(kept[expected.columns], expected, check_exact=True, check_dtype=False)


@pytest.mark.parametrize("name", bundled_scenarios())
def test_unlogged_steps_change_nothing(name):
    measures = credalsim.outcomes(name, {"seed": 3})
    assert_row_is_the_end_of(measures, rerun({"seed": 3}, name))


def test_a_generated_framework_is_drawn_anew_for_each_replicate(swept):
    scenario = {
        "framework": {"kind": "random", "arguments": 6, "attacks": 6},
        "agents": {"all": {"count": 5}},
        "steps": 3,
    }
    for row in swept(scenario=scenario, replicates=4).results.to_dict("records"):
        assert_row_is_the_end_of(row, rerun(row, scenario))


def test_listed_points_ranges_and_fixed_values(swept):
    points = [{"rule": "fixed"}, {"rule.epsilon": "10%", "trim": 0.1}]
    vary = {"cluster_gap": {"low": 0.001, "high": 0.1, "count": 3, "scale": "log"}}
    results = swept(points=points, vary=vary, set={"steps": 2}).results
    assert results.cluster_gap.tolist() == [0.001, 0.01, 0.1] * 2
    assert results["rule.epsilon"].tolist() == approx([np.nan] * 3 + [0.1] * 3, nan_ok=True)
    assert (results.step == 2).all()
    assert (results.max_change[:3] == 0).all()


def test_a_fixed_key_holds_inside_a_varied_block(swept):
    results = swept(set={"rule.rate": 0}, vary={"rule": ["degroot", {"kind": "degroot", "rate": 1}]}).results
    assert results.rule.tolist() == ["degroot", "{kind: degroot, rate: 1}"]
    assert (results.mean_width > 0.3).all()


def test_a_dry_run_says_when_its_trials_fail():
    estimate = credalsim.estimate_sweep({"scenario": "diagnosis", "set": {"rationality": "strict"}})
    assert "A trial run failed: at step 0" in str(estimate)
    assert "would take" not in str(estimate)


def test_trajectories_and_chosen_outcomes(swept):
    keep = {"trajectories": True, "arguments": ["a"], "extensions": ["mine", "preferred", "grounded"]}
    found = swept(vary={"trim": [0, 0.2]}, replicates=2, keep=keep)
    row = found.results.to_dict("records")[-1]
    run = rerun(row, trim=0.2)
    for name, expected in (
        ("summary", run.summary),
        ("arguments", run.arguments.query("argument == 'a'")),
        ("extensions", run.extensions),
    ):
        kept = found.table(name).query("trim == 0.2 and replicate == 1")
        pd.testing.assert_frame_equal(
            *(t[expected.columns].reset_index(drop=True) for t in (kept, expected)), check_exact=True
        )
    assert [set(members) for members in kept.members] == [run.members[label] for label in kept.extension]
    last = run.extensions.query("step == 6").set_index("semantics")
    assert (row["set_lower[mine]"], row["set_upper[grounded]"]) == (last.lower["tracked"], last.upper["grounded"])
    assert (row["rank[a]"], row["count[preferred]"]) == (run.arguments.query("argument == 'a'")["rank"].iloc[-1], 2)


@pytest.mark.filterwarnings("ignore:.*partial list")
def test_a_partial_list_is_labelled_and_not_counted(swept):
    results = swept(set={"partial": 1}, vary={"limits.extensions": [1, 5]}, keep={"extensions": "preferred"}).results
    assert results.partial.tolist() == [True, False]
    assert results["count[preferred]"].tolist() == approx([np.nan, 2], nan_ok=True)


@pytest.mark.filterwarnings("ignore:.*failed")
def test_a_failed_run_is_a_row_and_the_rest_go_on(swept):
    def mine(run):
        return {"last": run.opinions()["a"].mean(), "inverse": 1 / (len(run.opinions()) - 4)}

    found = swept(vary={"agents.crowd.count": [3, 4, 5]}, keep={"function": mine})
    assert found.results.status.tolist() == ["ok", "failed", "ok"]
    assert found.results.error[1] == "ZeroDivisionError: division by zero"
    assert found.results.inverse.tolist() == approx([-1, np.nan, 1], nan_ok=True)
    assert (found.failed, found.complete) == (1, True)
    assert found.means("inverse")[["n", "missing"]].to_numpy().tolist() == [[1, 0], [0, 1], [1, 0]]
    for function, cause in (
        (lambda run: {"seed": 1}, "already a column"),
        (lambda run: "text", "must return a number"),
    ):
        assert cause in swept(keep={"function": function}).results.error[0]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"vary": {"rule.epsilon": [0.1, 1.5]}}, "1.5 is outside [0, 1] (at the point rule.epsilon=1.5)"),
        ({"vary": {"rule.epsilom": [0.1]}}, "did you mean 'epsilon'"),
        ({"vary": {"rule": {"epsilon": [0.1]}}}, "dotted path"),
        ({"vary": {"rule.epsilon": 0.1}}, "expected a list"),
        ({"vary": {"rule.epsilon": [0.1, "0.10"]}}, "listed twice"),
        ({"vary": {"rule.epsilon": {"low": 0, "high": 1}}}, "needs a `count`"),
        ({"points": [{"trim": 0.1}, {"trim": "10%"}]}, "listed twice"),
        ({"vary": {"seed": [1, 2]}}, "each replicate has its own seed"),
        ({"vary": {"trim": [0]}, "set": {"trim": 0.1}}, "given twice"),
        ({"vary": {f"k{n}": list(range(100)) for n in range(6)}}, "1,000,000,000,000 points"),
        ({"vary": {"trim": [0]}, "design": {"kind": "sobol", "samples": 100}}, "power of two, such as 128"),
        ({"design": "morris"}, "samples `vary`"),
        ({"keep": {"arguments": ["z"]}}, "unknown argument 'z'"),
        ({"keep": {"extensions": ["E1"]}}, "unknown tracked set or semantics"),
        ({"keep": {"function": "nowhere.py:f"}}, "there is no file"),
        ({"replicate": 3}, "did you mean 'replicates'"),
        ({"scenario": "nowhere.yaml"}, "no such file"),
    ],
)
def test_a_mistake_is_found_before_anything_runs(keys, cause):
    assert cause in problems(**keys)


def test_means_have_student_s_interval(swept):
    found = swept(vary={"trim": [0, 0.2]}, replicates=5)
    for row in found.means("spread", confidence=0.9).itertuples():
        values = found.results.query(f"point == {row.point}").spread
        assert (row.low, row.high) == approx(stats.ttest_1samp(values, 0).confidence_interval(0.9))


def test_a_latin_hypercube_has_one_point_in_each_stratum():
    vary = {"rule.epsilon": {"low": 0, "high": 1}, "agents.crowd.count": {"low": 1, "high": 10, "whole": True}}
    plan = read_plan({"scenario": SMALL_SCENARIO, "vary": vary, "design": {"kind": "latin-hypercube", "samples": 10}})
    assert sorted(int(10 * point["rule.epsilon"]) for point in plan.points.values()) == list(range(10))
    assert sorted(point["agents.crowd.count"] for point in plan.points.values()) == list(range(1, 11))


# One agent's mean opinion is (a + b + c) / 3, so each range's share of the variance goes by its width squared.
LINEAR = {
    "scenario": {"arguments": list("abc"), "agents": {"all": {"opinions": {"x": dict.fromkeys("abc", 0)}}}, "steps": 0},
    "vary": {
        f"agents.all.opinions.x.{a}": {"low": 0, "high": high} for a, high in zip("abc", (0.9, 0.3, 0.6), strict=True)
    },
    "keep": {"function": lambda run: run.opinions().to_numpy().mean()},
}


@pytest.mark.slow
def test_sobol_indices_of_a_linear_outcome(swept):
    indices = swept(**LINEAR, design={"kind": "sobol", "samples": 64}).sensitivity("outcome")
    assert list(indices.index) == list(LINEAR["vary"])
    assert indices[["S1", "ST"]].to_numpy() == approx(np.array([[9, 9], [1, 1], [4, 4]]) / 14, abs=0.05)


def test_a_morris_design_runs_every_listed_value_or_is_refused():
    strengths = ["bayes", "df-quad", "euler", "quadratic-energy", "h-categoriser"]
    keys = {"vary": {"strength": strengths, "rule.rate": {"low": 0, "high": 1}}, "seed": 1}
    cause = problems(design={"kind": "morris", "trajectories": 500}, **keys)
    assert "never runs euler; it visits only its 4 `levels`, so set `levels` to 6" in cause
    plan = read_plan({"scenario": SMALL_SCENARIO, "design": {"kind": "morris", "levels": 6}, **keys})
    assert {point["strength"] for point in plan.points.values()} == set(strengths)


def test_a_sobol_index_from_too_few_samples_says_so(swept):
    vary = {"rule.rate": {"low": 0, "high": 1}, "rule.epsilon": {"low": 0, "high": 1}}
    sweep = swept(vary=vary, design={"kind": "sobol", "samples": 4})
    with pytest.warns(credalsim.CredalsimWarning, match="too wide to mean anything for rule.*; raise `samples`"):
        sweep.sensitivity("mean_width")
    assert sweep.manifest.versions["SALib"] == metadata.version("SALib")


def test_morris_effects_of_a_linear_outcome(swept):
    found = swept(**LINEAR, design={"kind": "morris", "trajectories": 12})
    assert found.sensitivity("outcome")[["mu_star", "sigma"]].to_numpy() == approx(
        np.array([[0.3, 0], [0.1, 0], [0.2, 0]]), abs=1e-9
    )
    with pytest.raises(credalsim.QuestionError, match="same at every point"):
        found.sensitivity("step")
    with pytest.raises(credalsim.QuestionError, match="lack it"):
        found.sensitivity("brier")


@pytest.mark.parametrize("name", bundled_sweeps())
@pytest.mark.slow
def test_bundled_sweeps_are_valid_and_can_be_estimated(name):
    estimate = credalsim.estimate_sweep(name)
    assert estimate.to_run == estimate.points * estimate.replicates > 100
    assert min(estimate.seconds, estimate.bytes) > 0


def test_a_sweep_saved_by_the_last_release_reruns_to_its_old_numbers(tmp_path):
    saved = credalsim.open_sweep(Path(__file__).with_name("saved-by-0.3.0"))
    rerun = credalsim.sweep(saved.to_dict(), tmp_path, workers=1)
    for old, new in ((saved.results, rerun.results), (saved.table("arguments"), rerun.table("arguments"))):
        old = old.dropna(axis="columns", how="all")
        assert len(old.columns) > 20
        pd.testing.assert_frame_equal(new[old.columns], old, check_exact=True)


@pytest.mark.parametrize(
    ("keys", "remark"),
    [
        ({"set": {"coalition": "50%"}}, "mean over any 50% of the holders"),
        ({"vary": {"trim": [0, 0.2]}}, "depend on the trim at each point"),
    ],
)
def test_a_sweep_says_what_its_bounds_are(keys, remark, tmp_path):
    found = credalsim.sweep({"scenario": SMALL_SCENARIO, **keys}, tmp_path / "sweep", workers=1)
    assert remark in found._repr_html_()
    assert remark in credalsim.write_report(found, tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("version", [1, 2])
def test_a_sweep_in_each_format_opens_whole(version):
    folder = Path(__file__).with_name(f"format-{version}")
    assert json.loads((folder / "sweep.json").read_text())["format_version"] == version
    found = credalsim.open_sweep(folder)
    # Two agents at 0.25 and 0.75 each go the share `rate` of the way to 0.5. In format 1, the last row is in a journal.
    assert found.results[["rule.rate", "mean_width", "upper[a]"]].to_numpy().tolist() == [
        [0, 0.5, 0.75],
        [0.5, 0.25, 0.625],
        [1, 0, 0.5],
    ]
    assert found.table("summary").mean_width.tolist() == [0.5, 0.5, 0.5, 0.25, 0.5, 0]
    assert len(found.table("arguments")) == len(found.table("extensions")) == 6


def test_show_chooses_the_measures_that_lead(swept):
    argument = SMALL_SCENARIO["arguments"][0]
    found = swept(keep={"arguments": [argument]}, show=f"mean[{argument}]")
    assert credalsim.open_sweep(found.path).main_measures == found.to_dict()["show"] == [f"mean[{argument}]"]


def test_a_misspelt_measure_under_show_is_named_and_loses_no_run(swept):
    with pytest.warns(credalsim.CredalsimWarning, match="show: .*clustres.*clusters"):
        found = swept(show=["clustres", "spread"])
    assert found.complete
    assert found.main_measures == ["spread"]


def test_the_positions_table_is_read_back(tmp_path):
    # Two of three agents lean to a, in its dispute with b.
    opinions = {"x": {"a": 0.9, "b": 0.1}, "y": {"a": 0.8, "b": 0.3}, "z": {"a": 0.2, "b": 0.7}}
    scenario = {"arguments": ["a", "b"], "attacks": [["a", "b"], ["b", "a"]], "agents": {"all": {"opinions": opinions}}}
    plan = {"scenario": scenario | {"steps": 0, "semantics": ["preferred"]}, "keep": {"extensions": "preferred"}}
    sweep = credalsim.sweep(plan, tmp_path / "sweep", workers=1)
    table = sweep.table("positions", semantics="preferred", step=0)
    assert dict(zip(map("".join, table["members"]), table["share"], strict=True)) == approx({"a": 2 / 3, "b": 1 / 3})
    assert "positions.csv" in [path.name for path in credalsim.export(sweep, tmp_path / "tables")]
