"""What-ifs, influence and flips, held against plain loops over `credalsim.run`."""

import shlex
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from pytest import approx
from scipy import stats

import credalsim
from cases import hostile_scenario, one_group, seeds
from credalsim.cli import main
from credalsim.experiments.counterfactuals import influence

SCENARIO = {
    "arguments": ["a", "b", "c"],
    "attacks": [["b", "a"]],
    "supports": [["c", "a"]],
    "agents": {"crowd": {"count": 5}},
    "rule": [{"kind": "stay-or-move", "noise": 0.05}, {"kind": "reflection", "evidence": 3}],
    "steps": 4,
    "seed": 3,
}
PERSUADE = {"step": 2, "kind": "persuade", "agents": ["crowd-2"], "argument": "a", "opinion": 0.1}


def last(scenario, column="mean", argument="a", **keys):
    run = credalsim.run({**scenario, **keys})
    return run.table("arguments", [run.last_step], argument=[argument])[column][0]


def paired(after, before):
    test = stats.ttest_rel(after, before)
    return approx([np.mean(after) - np.mean(before), *test.confidence_interval()])


class TestWhatIf:
    def test_it_is_the_paired_t_interval(self):
        change = credalsim.what_if(SCENARIO, events=[PERSUADE], overrides={"rationality": "attacker"}, replicates=4)
        before = [credalsim.run(SCENARIO, seed=seed) for seed in change.seeds]
        after = [
            credalsim.run({**SCENARIO, "events": [PERSUADE], "rationality": "attacker"}, seed=s) for s in change.seeds
        ]
        assert len(set(change.seeds)) == 4
        row = change.table.set_index(["step", "argument", "measure"]).loc[3, "a", "upper"]
        values = (
            [run.arguments.query("step == 3 and argument == 'a'").upper.item() for run in runs]
            for runs in (after, before)
        )
        assert list(row[["difference", "low", "high"]]) == paired(*values)
        row = change.summary.set_index(["step", "measure"]).loc[2, "spread"]
        assert list(row[["difference", "low", "high"]]) == paired(
            *([r.summary.spread[2] for r in runs] for runs in (after, before))
        )

    def test_a_saved_run_is_compared_on_its_own_seed(self, tmp_path):
        run = credalsim.run({**SCENARIO, "seed": None}, tmp_path / "run")
        for source in (run, tmp_path / "run"):
            table = credalsim.what_if(source, events=[PERSUADE], measures="mean").table
            assert list(table.original) == list(run.arguments["mean"])
            assert not table.difference[table.step < 2].any()
            assert table.low.isna().all()

    def test_a_generated_framework_follows_each_seed(self):
        scenario = {
            "framework": {"kind": "random", "arguments": 4, "attacks": 4},
            "agents": SCENARIO["agents"],
            "steps": 1,
            "seed": 1,
        }
        change = credalsim.what_if(scenario, overrides={"rule.rate": 1}, replicates=3, measures="strength_mean")
        expected = np.mean([last(scenario, "strength_mean", "a1", seed=seed) for seed in change.seeds])
        assert change.table.query("step == 1 and argument == 'a1'").original.item() == approx(expected)

    def test_a_run_that_settles_keeps_its_last_values(self):
        scenario = one_group({"a": [0.25, 0.75]}, rule="degroot", stop={"tolerance": 1e-9})
        change = credalsim.what_if(
            scenario, events=[{**PERSUADE, "step": 5, "agents": "all", "opinion": 1}], measures="mean"
        )
        assert list(change.table.difference) == [0] * 5 + [0.5] * 2
        assert "keeps its last values" in " ".join(change.notes)

    def test_an_argument_in_only_one_run_has_no_difference(self):
        table = credalsim.what_if(SCENARIO, events=[{"step": 3, "kind": "withdraw-argument", "argument": "c"}]).table
        assert list(table.query("argument == 'c' and measure == 'accepted'").n) == [1, 1, 1, 0, 0]

    @pytest.mark.parametrize(
        ("keys", "cause"),
        [
            ({}, "nothing is changed"),
            ({"overrides": {"seed": 2}}, "same seeds"),
            ({"events": [PERSUADE], "replicates": 0}, "replicates"),
            ({"events": [PERSUADE], "measures": "maen"}, "mean"),
            ({"events": [PERSUADE], "replicates": 10**9}, "Take fewer replicates"),
        ],
    )
    def test_refusals(self, keys, cause):
        with pytest.raises(credalsim.CredalsimError, match=cause):
            credalsim.what_if(SCENARIO, **keys)


def test_a_sweeps_contrast_is_paired_by_replicate(tmp_path):
    plan = {"scenario": SCENARIO, "vary": {"rule.0.rate": [0.1, 0.9], "steps": [1, 2]}, "replicates": 3, "seed": 1}
    with ThreadPoolExecutor(1) as thread:
        sweep = credalsim.sweep(plan, tmp_path, executor=thread)
    table = sweep.contrast({"rule.0.rate": 0.1}, "spread")
    assert table[["rule.0.rate", "steps", "n"]].values.tolist() == [[0.9, 1, 3], [0.9, 2, 3]]
    spreads = sweep.results.query("steps == 2").groupby("rule.0.rate").spread
    assert list(table.iloc[1][["difference", "low", "high"]]) == paired(spreads.get_group(0.9), spreads.get_group(0.1))
    with pytest.raises(credalsim.QuestionError, match="no point has"):
        sweep.contrast({"steps": 9})


class TestInfluence:
    @pytest.mark.parametrize("threaded", [False, True])
    def test_an_agents_is_the_run_less_that_without_it(self, threaded, monkeypatch):
        monkeypatch.setattr(influence, "FEWEST_OPINIONS_FOR_THREADS", 0 if threaded else 100)
        effects = credalsim.influence(SCENARIO, "a", measure="strength_mean")
        leaves = {f"crowd-{n}": [{"step": 1, "kind": "leave", "agents": f"crowd-{n}"}] for n in range(1, 6)}
        whole = last(SCENARIO, "strength_mean")
        expected = {name: whole - last(SCENARIO, "strength_mean", events=events) for name, events in leaves.items()}
        assert list(zip(effects.name, effects.effect, strict=True)) == sorted(
            expected.items(), key=lambda item: -abs(item[1])
        )

    def test_replicates_give_an_interval(self):
        effects = credalsim.influence(SCENARIO, "a", of="arguments", among="c", replicates=3)
        seeds = credalsim.what_if(SCENARIO, events=[PERSUADE], replicates=3).seeds
        withdrawn = [{"step": 1, "kind": "withdraw-argument", "argument": "c"}]
        values = ([last(SCENARIO, seed=seed, events=events) for seed in seeds] for events in ([], withdrawn))
        assert effects[["effect", "low", "high"]].values.tolist() == [paired(*values)]
        assert effects.effect[0] > 0

    def test_later_events_pass_over_what_is_gone(self):
        added = {
            "step": 2,
            "kind": "add-argument",
            "argument": "d",
            "attacks": [["d", "a"], ["d", "c"]],
            "opinion": 0.3,
        }
        evidence = {"step": 3, "kind": "evidence", "argument": "c", "likelihood_ratio": 9, "agents": ["crowd-1"]}
        joins = {"step": 3, "kind": "join", "group": "late", "count": 1}
        scenario = {**SCENARIO, "events": [added, evidence, joins]}
        withdraw, leave = {"kind": "withdraw-argument"}, {"kind": "leave"}
        timelines = {
            "c": [{**withdraw, "step": 1, "argument": "c"}, {**added, "attacks": [["d", "a"]]}, joins],
            "d": [added, {**withdraw, "step": 2, "argument": "d"}, evidence, joins],
            "crowd-1": [{**leave, "step": 1, "agents": "crowd-1"}, added, joins],
            "late-1": [added, evidence, joins, {**leave, "step": 3, "agents": "late"}],
        }
        found = pd.concat(credalsim.influence(scenario, "a", of=of) for of in ("agents", "arguments")).set_index("name")
        for name, events in timelines.items():
            assert found.effect[name] == last(scenario) - last(scenario, events=events) != 0

    def test_a_withdrawn_supporter_takes_its_targets_conditionals(self):
        scenario = one_group({"a": [0.5], "s": [0.5]}, supports=[("s", "a")], steps=1)
        scenario["conditionals"] = {"a": {"likelihood": 0.9, "otherwise": 0.1}}
        assert credalsim.influence(scenario, "a", of="arguments", measure="strength_mean").effect[0] == approx(0.4)

    def test_it_says_when_the_run_itself_withdraws_an_argument(self):
        scenario = {**SCENARIO, "events": [{"step": 3, "kind": "withdraw-argument", "argument": "c"}]}
        assert "itself withdraws c," in " ".join(credalsim.influence(scenario, "a", of="arguments").attrs["notes"])

    def test_it_says_when_no_rule_follows_links(self):
        with pytest.warns(credalsim.CredalsimWarning, match="No rule in force carries news"):
            effects = credalsim.influence({**SCENARIO, "rule": "degroot"}, "a", of="arguments")
        assert effects.set_index("name").effect["c"] == 0
        assert "carries news" in " ".join(effects.attrs["notes"])

    @pytest.mark.parametrize(
        ("keys", "cause"),
        [
            ({"argument": "z"}, "unknown argument"),
            ({"of": "groups"}, "agents"),
            ({"among": ["nobody"]}, "unknown candidate"),
            ({"replicates": 10**9}, "6,000,000,000 runs, or about .* `among`"),
        ],
    )
    def test_refusals(self, keys, cause):
        with pytest.raises(credalsim.QuestionError, match=cause):
            credalsim.influence(SCENARIO, **{"argument": "a", **keys})


class TestFlip:
    @pytest.mark.parametrize("seed", seeds(5, quick=2))
    def test_what_is_proved_smallest_is_so_by_brute_force(self, seed):
        rule = {"kind": "bounded-confidence", "epsilon": 0.35, "rate": 0.7}
        agents = {"crowd": {"count": 5, "distribution": {"kind": "uniform", "low": 0.45, "high": 1}}}
        scenario = {"arguments": ["a"], "agents": agents, "rule": rule, "steps": 3, "seed": seed}
        found = credalsim.flip(scenario, "a", step=2, opinion=0.3)
        assert (found.before, found.after, found.proved_smallest) == ("accepted", "rejected", True)
        assert last(scenario, "verdict", events=found.events) == "rejected"
        smaller = combinations([f"crowd-{n}" for n in range(1, 6)], len(found.names) - 1)
        assert "rejected" not in {last(scenario, "verdict", events=[{**found.events[0], "agents": s}]) for s in smaller}

    def test_a_pair_that_greed_misses_is_found_by_the_proof(self):
        def unlocks(view):
            gone = {"b", "c", "d", "e", "f"} - set(view.arguments)
            level = 0.1 if {"e", "f"} <= gone or {"b", "c", "d"} <= gone else 0.9 - 0.01 * len(gone & {"b", "c", "d"})
            return np.full_like(view.opinions, level)

        scenario = one_group({name: [0.9] for name in "abcdef"}, rule=unlocks, steps=1)
        hasty, proved = (credalsim.flip(scenario, "a", of="arguments", most_runs=most) for most in (0, 10))
        assert (hasty.names, hasty.proved_smallest, "not proved" in str(hasty)) == (["b", "c", "d"], False, True)
        assert (proved.names, proved.proved_smallest) == (["e", "f"], True)

    def test_the_last_public_argument_is_never_withdrawn(self):
        scenario = one_group({"a": [0.9], "b": [0.9]}, debate={"private": {"a": "all"}}, steps=2)
        assert credalsim.flip(scenario, "a", of="arguments") is None

    def test_certainty_is_tried_where_repair_undoes_less(self):
        found = credalsim.flip(one_group({"a": [0.1], "b": [0.95]}, attacks=[("b", "a")], steps=1), "a")
        assert (found.events[0]["opinion"], found.after, found.means) == (1, "accepted", (0.1, 1))

    def test_persuasion_that_would_be_forgotten_comes_late(self):
        scenario = one_group({"a": [0.6] * 3}, rule={"kind": "friedkin-johnsen", "stubbornness": 0.5}, steps=9)
        assert credalsim.flip(scenario, "a", step=1) is None
        found = credalsim.flip(scenario, "a")
        assert (found.steps_tried, [event["step"] for event in found.events], len(found.names)) == ([1, 9], [9], 2)

    @pytest.mark.parametrize(
        ("keys", "cause"),
        [
            ({"to": "accepted"}, "already"),
            ({"step": 9}, "steps 1 to 2"),
            ({"opinion": 3}, "outside"),
            ({"time_limit": 0}, "`among`"),
        ],
    )
    def test_refusals(self, keys, cause):
        with pytest.raises(credalsim.CredalsimError, match=cause):
            credalsim.flip(one_group({"a": [0.9] * 3}, steps=2), "a", **keys)


@pytest.mark.filterwarnings("ignore:Glyph")
def test_figures_keep_users_text_as_text():
    scenario = hostile_scenario()
    change = credalsim.what_if(scenario, overrides={"rule.rate": 0.9}, replicates=2)
    effects = credalsim.influence(scenario, "$x_{", of="arguments", measure="strength_mean")
    figure = Figure()
    lines, bars = figure.subplots(2)
    credalsim.plot_what_if(change, "$x_{", measure="upper", ax=lines)
    credalsim.plot_influence(effects, ax=bars)
    figure.canvas.draw()
    expected = change.table.query("argument == '$x_{' and measure == 'upper'").difference
    assert list(lines.lines[-1].get_ydata()) == list(expected)
    assert [bar.get_width() for bar in bars.patches] == list(effects.effect)


def test_the_commands(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "three.yaml").write_text(
        "arguments: [a]\nagents: {all: {opinions: {=x: {a: 0.9}, y: {a: 0.6}, z: {a: 0.3}}}}\nrule: fixed\nsteps: 1"
    )
    main(["influence", "three.yaml", "a", "--csv", "effects.csv"])
    assert pd.read_csv("effects.csv").set_index("name").effect.to_dict() == approx({"'=x": 0.15, "z": -0.15, "y": 0})
    main(["flip", "three.yaml", "a"])
    main(shlex.split(capsys.readouterr().out.splitlines()[-1].partition("credalsim")[2]))
    assert ["a", "0.600", "0.333", "-0.267", "accepted", "rejected"] in map(
        str.split, capsys.readouterr().out.splitlines()
    )
    assert {path.name for path in tmp_path.glob("*.png")} == {"influence.png", "what-if.png"}
    with pytest.raises(SystemExit, match="2"):
        main(["influence", "three.yaml", "a", "--csv", "effects.csv"])
    with pytest.raises(SystemExit, match="1"):
        main(["flip", "three.yaml", "a", "--opinion", "0.9"])
