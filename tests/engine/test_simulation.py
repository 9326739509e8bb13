"""The state is all that a run needs, observers only read it, and both lists can be extended."""

import pickle

import pandas as pd
import pyarrow as pa
import pytest

import credalsim
from cases import assert_same_run, one_group, slow
from credalsim.engine import simulation as engine
from credalsim.engine import thinning
from credalsim.engine.observers import OBSERVERS
from credalsim.engine.observers.base import Observer
from credalsim.engine.simulation import STAGES, Simulation
from credalsim.engine.stages.base import Stage
from credalsim.engine.stages.revision import RevisionStage


def momentum(view):
    before, view.memory["before"] = view.memory.get("before"), view.opinions.copy()
    if before is None or before.shape != view.opinions.shape:
        return view.mean
    return (view.mean + 0.1 * (view.opinions - before).clip(-1, 1)).clip(0, 1)


EVENTFUL = {
    "arguments": list("abcde"),
    "attacks": [["a", "b"], ["b", "a"], ["d", "c"]],
    "supports": [["c", "a"], ["e", "b"]],
    "agents": {"sparse": {"count": 9, "holds": 0.7}, "full": {"count": 7, "rule": momentum}},
    "network": {"kind": "watts-strogatz", "k": 4},
    "rule": [{"kind": "friedkin-johnsen", "stubbornness": 0.3}, "argument-exchange"],
    "adopt": 0.3,
    "debate": {"private": {"e": "full", "d": "full"}, "start": 2, "every": 3},
    "questions": [{"argument": "a", "since": "previous"}, {"argument": "b", "since": 1}],
    "events": [
        {"step": 2, "kind": "join", "group": "late", "count": 3},
        {"step": 3, "kind": "leave", "agents": ["sparse-1"]},
        {"step": 4, "kind": "add-argument", "argument": "f", "attacks": [["f", "a"], ["a", "f"]]},
        {"step": 6, "kind": "set", "values": {"rationality": "attacker"}},
    ],
    "steps": 8,
    "seed": 4,
}


@pytest.mark.parametrize("keep", ["auto", slow(5)])
def test_a_copy_at_any_step_goes_on_as_the_original_does(keep, monkeypatch):
    monkeypatch.setattr(thinning, "VALUES_KEPT", 350)
    scenario = credalsim.load_scenario(EVENTFUL, {"keep_opinions": keep})
    original, copies = Simulation(scenario), []
    while original.state.running:
        copies.append((original.copy(), original.to_run()))
        original.step()
    whole = credalsim.run(scenario)
    assert_same_run(original.to_run(), whole)
    for copy, so_far in copies:
        assert copy.to_run().opinions().equals(so_far.opinions())
        copy.run()
        assert_same_run(copy.to_run(), whole)
        assert copy.to_run().answers.text.equals(whole.answers.text)
        assert copy.to_run().trajectories().equals(whole.trajectories())


def test_observers_leave_the_state_as_it_is():
    simulation = Simulation(credalsim.load_scenario(EVENTFUL))
    state = simulation.state

    def contents():
        fixed = ("spec", "framework", "whole_framework", "segment", "groups")
        return {name: id(value) if name in fixed else pickle.dumps(value) for name, value in vars(state).items()}

    observe, steps = simulation.recorder.observe, []

    def checked(state):
        before = contents()
        observe(state)
        assert contents() == before
        steps.append(state.step)

    simulation.recorder.observe = checked
    simulation.run()
    assert steps == list(range(1, 9))


class SurestObserver(Observer):
    name = "surest"
    schema = pa.schema({"step": pa.int64(), "agent": pa.string(), "opinion": pa.float64()})

    def observe(self, state):
        row = state.opinions[:, 0].argmax()
        return [{"agent": state.name_of(row), "opinion": state.opinions[row, 0]}]


def test_a_new_table_takes_one_class_and_one_line(monkeypatch, tmp_path):
    monkeypatch.setattr(engine, "OBSERVERS", [*OBSERVERS, SurestObserver])
    scenario = one_group({"a": [0, 1]}, rule={"kind": "degroot", "rate": 0.5}, steps=2)
    expected = {"step": [0, 1, 2], "agent": ["all-2"] * 3, "opinion": [1, 0.75, 0.625]}
    in_memory, streamed = credalsim.run(scenario), credalsim.run(scenario, tmp_path / "run")
    monkeypatch.undo()
    for run in (in_memory, streamed, credalsim.open_run(tmp_path / "run"), in_memory.save(tmp_path / "saved")):
        assert run.surest.to_dict("list") == expected
    credalsim.export(streamed, tmp_path / "csv")
    assert pd.read_csv(tmp_path / "csv" / "surest.csv").to_dict("list") == expected


def test_a_new_stage_runs_in_its_place(monkeypatch):
    class Doubt(Stage):
        def apply(self, state):
            state.opinions /= 2

    after = STAGES.index(RevisionStage) + 1
    monkeypatch.setattr(engine, "STAGES", [*STAGES[:after], Doubt, *STAGES[after:]])
    run = credalsim.run(one_group({"a": [0.5, 1]}, rule="degroot", steps=2))
    assert list(run.arguments.upper) == [1, 0.375, 0.1875]
