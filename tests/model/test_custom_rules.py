import pickle

import numpy as np
import pytest
from pytest import approx

import credalsim
from cases import assert_same_run, one_group, problems_of

CODE = """\
import mesa
import credalsim

def average(view, rate):
    return view.opinions + rate * (view.mean - view.opinions)

class Averager(credalsim.Deliberator):
    def revise(self, rate):
        circle = [self, *self.neighbours]
        return self.opinion + rate * (sum(agent.opinion for agent in circle) / len(circle) - self.opinion)

class Plain(mesa.Agent):
    def __init__(self, model):
        super().__init__(model)
        self.mirror = 1

    def revise(self):
        return {"b": self.mirror - self.belief("b")}

def jitter(view):
    return view.rng.random(view.opinions.shape)

def broken(view):
    return 1 / 0
"""


@pytest.fixture
def scenario(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(CODE)
    return {
        "arguments": ["a", "b"],
        "attacks": [("a", "b")],
        "agents": {"all": {"count": 12}},
        "network": "ring",
        "steps": 4,
        "seed": 1,
    }


@pytest.mark.parametrize("name", ["average", "Averager"])
@pytest.mark.parametrize("rate", ["0.3", {"all": 0.3, "all-2": 0.9}])
def test_both_ways_give_what_the_built_in_rule_gives(scenario, name, rate):
    own = credalsim.run({**scenario, "rule": {"code": f"mine.py:{name}", "rate": rate}})
    built_in = credalsim.run({**scenario, "rule": {"kind": "degroot", "rate": rate}})
    assert own.opinions().to_numpy() == approx(built_in.opinions().to_numpy())
    assert list(own.summary.repairs) == list(built_in.summary.repairs)
    assert own.summary.repairs[1:].sum() > 0


def test_a_plain_mesa_agent_can_change_some_opinions(scenario):
    model = credalsim.DeliberationModel(one_group({"a": [0.1], "b": [0.25]}, rule="mine.py:Plain"))
    model.step()
    assert model.opinions.tolist() == [[0.1, 0.75]]
    assert [type(agent).__name__ for agent in model.agents] == ["Plain"]


def test_the_code_travels_with_the_run_and_opening_it_runs_none(scenario, tmp_path):
    (tmp_path / "mine.py").write_text(CODE + "\nopen('ran', 'w').close()\n")
    spec = credalsim.load_scenario({**scenario, "rule": ["mine.py:jitter", "degroot"]})
    run = credalsim.run(spec, "run")
    (tmp_path / "mine.py").unlink()
    assert_same_run(credalsim.run("run"), run)
    assert_same_run(credalsim.run(pickle.loads(pickle.dumps(spec))), run)

    manifest = tmp_path / "run" / "manifest.json"
    manifest.write_text(manifest.read_text().replace("'ran'", "'ran-again'"))
    opened = credalsim.open_run("run")
    assert opened.why("a", position=1, step=1).kind == "P"
    credalsim.plot_bounds(opened)
    assert not (tmp_path / "ran-again").exists()


def test_a_function_given_in_python_runs_and_saves_but_does_not_rerun(tmp_path):
    run = credalsim.run(one_group({"a": [0.8]}, rule=lambda view: view.initial / 2**view.step, steps=2), tmp_path)
    assert run.opinions().a.iloc[0] == 0.2
    assert "cannot load" in problems_of(tmp_path)[0]


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (
            lambda view: view.opinions * np.array([1, np.nan]),
            r"step 1, the rule .*<lambda> returned nan for agent all-1 on b",
        ),
        (lambda view: view.opinions + 1, r"which is not in \[0, 1\]"),
        (lambda view: view.opinions[0], r"the shape \(2,\), where \(12, 2\) is needed"),
        (lambda view: None, "returned nothing"),
        ("mine.py:broken", "the rule mine.py:broken failed at mine.py:24: ZeroDivisionError"),
    ],
)
def test_a_rule_that_goes_wrong_is_stopped_by_name(scenario, rule, cause):
    model = credalsim.DeliberationModel({**scenario, "rule": rule})
    with pytest.raises(credalsim.RuleError, match=cause):
        model.step()
    with pytest.raises(credalsim.CredalsimError, match="halfway"):
        model.step()
    assert model.to_run().last_step == 0


def test_an_agent_cannot_write_while_others_still_read():
    class Hasty(credalsim.Deliberator):
        def revise(self):
            self.opinion = [0]

    with pytest.raises(credalsim.RuleError, match="returns the new opinion"):
        credalsim.run(one_group({"a": [0.5]}, rule=Hasty))


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"rule": "mine.py:absent"}, "cannot load mine.py:absent"),
        ({"rule": "other.py:f"}, "there is no file"),
        ({"rule": {"code": "mine.py:average"}}, "missing a required argument: 'rate'"),
        ({"rule": {"code": "mine.py:jitter", "rate": 1}}, "unexpected keyword argument 'rate'"),
        ({"rule": ["mine.py:Plain", {"code": "mine.py:Averager", "rate": 1}]}, "only one"),
        ({"events": [{"step": 1, "kind": "set", "values": {"rule": "mine.py:Plain"}}]}, "cannot take another class"),
    ],
)
def test_faults_found_before_the_run(scenario, keys, cause):
    assert cause in problems_of({**scenario, **keys})[0]


def counting(view):
    view.memory["steps"] = view.memory.get("steps", 0) + 1
    return np.full_like(view.opinions, view.memory["steps"] / 10)


def test_memory_belongs_to_one_group_in_one_run():
    events = [{"step": 2, "kind": "join", "group": "late", "count": 1}]
    keys = {"arguments": ["a"], "agents": {"early": {"count": 1}}, "rule": counting, "steps": 3, "events": events}
    scenario = credalsim.load_scenario(keys)
    for _ in range(2):
        assert credalsim.run(scenario).opinions().a.to_dict() == {"early-1": 0.3, "late-1": 0.2}
        assert credalsim.outcomes(scenario, keep={"arguments": "a"})["upper[a]"] == 0.3
