"""What is kept from step to step, or logged to spare reading, gives what working it out afresh would."""

import gc
import weakref

import numpy as np
import pytest

import credalsim
from credalsim.engine import thinning

GRAPH = {"arguments": list("abc"), "attacks": [["a", "b"], ["b", "a"]], "supports": [["c", "a"]], "seed": 3}


@pytest.mark.parametrize("dependence", ["components", "frechet"])
def test_each_step_of_a_changing_crowd_is_assessed_as_if_alone(dependence):
    events = [
        {"step": 1, "kind": "leave", "agents": ["x-1", "x-4"]},
        {"step": 2, "kind": "join", "group": "z", "count": 40, "holds": 0.6},
        {"step": 4, "kind": "leave", "agents": "y"},
        {"step": 5, "kind": "leave", "agents": "z-2"},
    ]
    keys = GRAPH | {"dependence": dependence, "rationality": "report"}
    agents = {"x": {"count": 6}, "y": {"count": 3}}
    run = credalsim.run(
        keys | {"agents": agents, "events": events, "steps": 6, "rule": {"kind": "degroot", "rate": 0.1}}
    )
    numbers = ["lower", "upper", "mean", "lower_witness", "upper_witness", "holders"]
    for step in range(7):
        opinions = run.opinions(step)
        alone = credalsim.evaluate(keys | {"agents": {"all": {"opinions": opinions}}})
        for name, more in (("arguments", ["score", "rank", "verdict"]), ("extensions", ["rank"]), ("positions", [])):
            assert run.table(name, [step])[numbers + more].equals(alone.table(name)[numbers + more])
        for group, rows in run.table("group_arguments", [step]).groupby("group"):
            own = opinions[opinions.index.str.startswith(group)]
            assert rows.upper.tolist() == own.max().tolist()
            assert rows.lower_witness.tolist() == own.idxmin().tolist()


def test_a_group_that_takes_another_rule_leaves_its_old_one():
    agents = {name: {"opinions": {f"{name}1": {"a": 0}, f"{name}2": {"a": 1}}} for name in ("x", "y.rule")}
    events = [
        {"step": 2, "kind": "set", "values": {"agents.y.rule.rule": "fixed"}},
        {"step": 3, "kind": "set", "values": {"agents.y.rule.rule": [{"kind": "degroot", "rate": 0.5}] * 2}},
    ]
    rule = {"kind": "degroot", "rate": 0.5}
    run = credalsim.run({"arguments": ["a"], "agents": agents, "rule": rule, "events": events, "steps": 3})
    from_the_middle = [(run.opinions(step).a.iloc[[1, 3]] - 0.5).tolist() for step in (1, 2, 3)]
    assert from_the_middle == [[1 / 4, 1 / 4], [1 / 8, 1 / 4], [1 / 16, 1 / 16]]


def test_a_crowds_densities_are_logged_at_the_steps_whose_opinions_are_kept(monkeypatch):
    scenario = GRAPH | {"agents": {"all": {"count": 50}}, "steps": 2, "keep_opinions": "all"}
    monkeypatch.setattr(thinning, "VALUES_KEPT", 100)
    run = credalsim.run(scenario)
    assert set(run.arrow("densities")["step"].to_pylist()) == {0, 1, 2}
    density = run.density()
    assert len(density) == 9
    for (argument, step), counts in density.iterrows():
        assert counts.tolist() == np.histogram(run.opinions(step)[argument], np.arange(101) / 100)[0].tolist()


def test_a_run_lets_go_of_its_state_without_the_collector(monkeypatch):
    states, step = [], credalsim.DeliberationModel.step
    monkeypatch.setattr(
        credalsim.DeliberationModel, "step", lambda model: (step(model), states.append(weakref.ref(model.state)))
    )
    gc.disable()
    try:
        credalsim.run(GRAPH | {"agents": {"all": {"count": 5}}, "steps": 2})
        assert [state() for state in states] == [None, None]
    finally:
        gc.enable()
