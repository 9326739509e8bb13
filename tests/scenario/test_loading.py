import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import credalsim
from cases import assert_same_run, problems_of
from credalsim.scenario.overrides import parse_assignments

CLINIC = """\
arguments:
  A: measles
  B: chickenpox
  G: fever
attacks: [[A, B], [B, A]]
supports: [[G, A], [G, B, 0.5]]
agents:
  doctors:
    opinions:
      ana: {A: 0.8, B: 0.2, G: 0.9}
      bo: {A: 0.3, B: 0.7, G: 0.6}
  students: {count: 3}
seed: 1
steps: 2
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(text, name="clinic.yaml", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return name

    return write


def test_defaults(write):
    resolved = credalsim.load_scenario(write("arguments: [a]\nagents: {all: {count: 1}}\nattacks:\n")).to_dict()
    expected = {
        "name": "clinic",
        "rule": {"kind": "degroot", "rate": 0.1},
        "network": {"kind": "complete"},
        "rationality": "strongest",
        "semantics": ["grounded", "preferred"],
        "dependence": "components",
        "strength": {"kind": "bayes", "evidence": 2, "counter_evidence": 2},
        "rank_by": "mean",
        "coalition": 0,
        "adopt": 0,
        "trim": 0,
        "steps": 50,
        "seed": None,
    }
    assert {key: resolved[key] for key in expected} == expected


def test_ids_stay_as_typed(write):
    text = 'arguments: [no, 1.10, 1.1, 007, 7, null, 2024-01-01]\nattacks: [["7", 1.10]]\nagents: {on: {count: 1}}'
    framework = credalsim.load_scenario(write(text)).framework
    assert framework.arguments == ("no", "1.10", "1.1", "007", "7", "null", "2024-01-01")
    assert framework.attacks == (("7", "1.10", 1),)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLINIC.replace("\n", "\r\n"), "utf-8-sig"),
        (CLINIC, "utf-16"),
        (CLINIC.replace("0.8", "80%").replace("0.2", "'0,2'").replace("0.9", "9e-1"), "utf-8"),
        (CLINIC.replace("[B, A]]", "[B, A], [A, B]]") + "rationality: Strongest\n", "utf-8"),
        ("---\n" + CLINIC.replace("ana: {", "ana: &ana {").replace("bo: {", "bo: {<<: *ana, "), "utf-8"),
    ],
)
def test_other_spellings_give_the_same_run(write, text, encoding):
    assert_same_run(credalsim.run(write(text, "other.yaml", encoding)), credalsim.run(write(CLINIC)))


def test_json_is_read(write):
    data = credalsim.load_scenario(write(CLINIC), {"arguments.A": "measles \N{FACE WITH THERMOMETER}"}).to_dict()
    assert credalsim.load_scenario(write(json.dumps(data, indent="\t"), "clinic.json")).to_dict() == data


def test_all_mistakes_are_reported_at_once_with_their_places(write):
    text = (
        CLINIC.replace("[B, A]]", "[B, Z]]")
        .replace("[G, B, 0.5]", "[B, A]")
        .replace("A: 0.8", "A: 1.8")
        .replace("B: 0.2", "B: high")
        .replace(", G: 0.6", "")
    )
    text += "rule: {kind: degroot, rat: 0.2}\nstep: 3\ntrack: {both: [A, B]}\n"
    assert problems_of(write(text)) == [
        "clinic.yaml:10:13, agents.doctors.opinions.ana.A: 1.8 is outside [0, 1]",
        "clinic.yaml:10:21, agents.doctors.opinions.ana.B: expected a number, but found 'high'",
        "clinic.yaml:15:23, rule.rat: unknown key 'rat'; did you mean 'rate'?",
        "clinic.yaml:16:1, step: unknown key 'step'; did you mean 'steps'?",
        "clinic.yaml:5:19, attacks.1: unknown argument 'Z'; choose from A, B, G",
        "clinic.yaml:6:20, supports.1: B and A are joined by both an attack and a support",
        "clinic.yaml:11:7, agents.doctors.opinions.bo: the opinion on G is missing; write null for no opinion",
        "clinic.yaml:17:9, track.both: a tracked set must be conflict-free, but A attacks B",
    ]


def test_a_mistyped_value_hides_no_mistake_beside_it(write):
    overrides = {
        "attacks": [["A"], ["A", "Z"]],
        "rule": {"kind": "truth-seeking", "epsilon": {"doctors": 0.1}},
        "track.t": [[], "Q"],
        "events": [{"step": 1, "kind": "leav"}, {"step": 1, "kind": "leave", "agents": [True, "cy"]}],
    }
    places = [problem.split(", ")[1].split(":")[0] for problem in problems_of(write(CLINIC), overrides)]
    assert sorted(places) == [
        *("attacks.0", "attacks.1", "events.0.kind", "events.1.agents.0", "events.1.agents.1"),
        *("rule", "rule.alpha", "rule.epsilon", "track.t.0", "track.t.1"),
    ]


def test_a_flood_of_one_mistake_leaves_room_for_the_others(write):
    opinions = {f"doctor{number}": {"A": 80, "B": 20, "G": 90} for number in range(100)}
    problems = problems_of(write(CLINIC), {"agents.doctors.opinions": opinions, "agents.students.count": "many"})
    assert len(problems) == 52
    assert "more problems follow" in problems[50]
    assert "agents.students.count" in problems[51]


def test_an_event_that_changes_supporters_may_bring_its_conditionals_in_a_table(write):
    table = write("argument,likelihood,otherwise\nA,0.7,0.2\n", "new.csv")
    event = {"step": 1, "kind": "add-argument", "argument": "R", "supports": [["R", "A"]]}
    overrides = {
        "conditionals.A": {"likelihood": 0.9, "otherwise": 0.1},
        "events": [{**event, "conditionals": {"file": table}}],
    }
    (resolved,) = credalsim.load_scenario(write(CLINIC), overrides).to_dict()["events"]
    assert resolved["conditionals"] == {"A": {"likelihood": 0.7, "otherwise": 0.2}}


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("agents.doctors.opinions.ana.A", True, "expected a number"),
        ("agents.doctors.opinions.ana.A", float("inf"), "expected a number"),
        ("agents.doctors.opinions.ana.A", -0.1, "outside [0, 1]"),
        ("agents.doctors.opinions", "absent.csv", "there is no file"),
        ("agents.doctors.opinions", np.zeros((2, 2)), "3 columns"),
        ("agents.doctors.count", 2, "either `opinions` or a `count`"),
        ("agents.students.count", 2.5, "whole number"),
        ("agents.students.count", "1,000", "thousands or decimals"),
        ("agents.students.count", 10**12, "limits.opinions"),
        ("agents.students", {"opinions": {"bo": {"A": 0, "B": 0, "G": 0}}}, "also has an agent called bo"),
        ("agents", {}, "at least one agent"),
        ("arguments", [], "at least one argument"),
        ("arguments", ["A", "B", "G", "A "], "'A' is repeated"),
        ("attacks", [["A"]], "expected [source, target]"),
        ("supports", [["G", "G"]], "cannot support itself"),
        ("supports", [["G", "A"], ["G", "A", 0.5]], "twice, with the weights 1.0 and 0.5"),
        ("supports", [["G", "A", 2]], "outside [0, 1]"),
        ("rule", {"kind": "degroo"}, "did you mean 'degroot'"),
        ("rule", {"kind": "bounded-confidence"}, "rule.epsilon: this key is required"),
        ("rule", {"rate": 0.5}, "needs a `kind`"),
        ("rule.rate", None, "expected a number"),
        ("rule.rate", 1.5, "outside [0, 1]"),
        ("network", {"kind": "watts-strogatz", "k": 3}, "k must be even"),
        ("network", {"kind": "watts-strogatz", "k": 10}, "only 5 agents"),
        ("network", nx.Graph([("ana", "cy")]), "unknown agent 'cy'"),
        ("semantics", ["prefered"], "did you mean 'preferred'"),
        ("strength.evidence", 0.5, "below 1"),
        ("trim", 0.5, "below 0.5"),
        ("steps", -1, "below 0"),
        ("steps.x", 1, "cannot override"),
        ("track.t", ["A", "Q"], "unknown argument 'Q'"),
        ("conditionals.G", {"likelihood": 0.5}, "has no supporters"),
        ("conditionals.A", {"otherwise": 0.5}, "`likelihood` is required"),
        ("conditionals.A", {"likelihood": [0.5], "otherwise": 0.5}, "there are 5 agents"),
        ("conditionals.A", {"likelihood": {"doctors": 1}, "otherwise": 0}, "`likelihood` is missing for students-1"),
        ("conditionals.A", {"likelihood": {"nurses": 1}}, "unknown agent or group 'nurses'"),
        ("conditionals.A", {"likelihood": 1, "marginal": 1, "otherwise": 1}, "are both given"),
    ],
)
def test_one_mistake_gives_one_message(write, path, value, cause):
    (problem,) = problems_of(write(CLINIC), {path: value})
    assert problem.startswith("clinic.yaml")
    assert cause in problem


@pytest.mark.parametrize(
    ("opinion", "marginal", "cause"),
    [(0.8, 0.5, "must lie in [0.72, 0.92]"), (0.8, 0.95, "must lie in"), (0, 0, "is 0"), (1, 0.95, "must equal 0.9")],
)
def test_an_impossible_conditional_names_the_agent_and_the_argument(write, opinion, marginal, cause):
    conditional = {"likelihood": 0.9, "marginal": {"ana": marginal}, "otherwise": {"bo": 0.5, "students": 0.5}}
    overrides = {"agents.doctors.opinions.ana.A": opinion, "conditionals.A": conditional}
    (problem,) = problems_of(write(CLINIC), overrides)
    assert "agent ana on A" in problem
    assert cause in problem


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "a scenario is a mapping"),
        (CLINIC + "steps: 3\n", "clinic.yaml:15:1: the key 'steps' is repeated"),
        (CLINIC.replace("  A: measles", "\tA: measles"), "indent with spaces"),
        (CLINIC.replace("A: measles", "A: claim: measles"), "put quotes"),
        (CLINIC + "---\nsteps: 3\n", "second YAML document"),
        (CLINIC + "name: &loop [*loop]\n", "no anchor"),
        pytest.param("a: " + "[" * 5000, "nested more than", id="deep"),
        ("a: \0", "not YAML"),
    ],
)
def test_malformed_files(write, text, cause):
    assert cause in problems_of(write(text))[0]


def test_text_in_another_encoding_is_not_guessed(write):
    assert problems_of(write(CLINIC.replace("fever", "fièvre"), encoding="cp1252")) == [
        "clinic.yaml:4: this is not UTF-8 text; save the file as UTF-8"
    ]


class TestOverrides:
    def resolve(self, source, *assignments):
        return credalsim.load_scenario(source, parse_assignments(assignments)).to_dict()

    def test_any_key_by_its_path(self, write):
        resolved = self.resolve(write(CLINIC), "supports.1.2=0.25", "agents.students.count=7", "semantics=[stable]")
        assert resolved["supports"][1] == ["G", "B", 0.25]
        assert (resolved["agents"]["students"], resolved["semantics"]) == ({"count": 7}, ["stable"])

    def test_the_default_rule_can_be_edited_or_replaced(self, write):
        assert self.resolve(write(CLINIC), "rule.rate=0.4")["rule"] == {"kind": "degroot", "rate": 0.4}
        assert self.resolve(write(CLINIC), "rule.kind=fixed")["rule"] == {"kind": "fixed"}

    def test_an_alias_is_not_changed_with_its_anchor(self, write):
        text = "arguments: [1.10]\nagents: {a: {opinions: {x: &o {1.10: 0.5}, y: *o}}}"
        resolved = self.resolve(write(text), "agents.a.opinions.x.1.10=1")
        assert resolved["agents"]["a"]["opinions"] == {"x": {"1.10": 1}, "y": {"1.10": 0.5}}

    def test_a_rule_that_no_group_follows_cannot_be_varied(self, write):
        overrides = {"agents.doctors.rule": "fixed", "agents.students.rule": "fixed", "rule.rate": 0.3}
        assert "every group has its own rule" in problems_of(write(CLINIC), overrides)[0]

    def test_a_misspelt_group_is_not_added_in_silence(self, write):
        assert "did you mean 'students'" in problems_of(write(CLINIC), {"agents.studnets.count": 9})[0]
        with pytest.warns(credalsim.CredalsimWarning, match="adds one"):
            assert self.resolve(write(CLINIC), "agents.nurses.count=2")["agents"]["nurses"] == {"count": 2}

    def test_an_assignment_needs_a_value(self):
        with pytest.raises(credalsim.InputError, match="KEY=VALUE"):
            parse_assignments(["steps"])


class TestPythonObjects:
    @pytest.mark.parametrize("ids", [pd.Series(["a", "b"]), pd.Index(["a", "b"]), np.array(["a", "b"]), ("a", "b")])
    def test_any_sequence_of_ids_is_the_arguments(self, ids):
        scenario = credalsim.load_scenario({"arguments": ids, "agents": {"all": {"count": 1}}})
        assert scenario.framework.arguments == ("a", "b")

    def test_a_networkx_graph_is_a_framework(self):
        graph = nx.DiGraph([(1, 2), (3, 1, {"relation": "support", "weight": 0.5})])
        framework = credalsim.load_scenario({"framework": graph, "agents": {"all": {"count": 1}}}).framework
        assert (framework.attacks, framework.supports) == ((("1", "2", 1),), (("3", "1", 0.5),))

    @pytest.mark.parametrize(
        ("opinions", "names"),
        [
            (np.array([[0.1, 0.2], [0.3, 0.4]]), ["all-1", "all-2"]),
            (pd.DataFrame({"b": [0.2, 0.4], "a": [0.1, 0.3]}, index=["x", "y"]), ["x", "y"]),
            (pd.DataFrame({"who": ["x", "y"], "b": [0.2, 0.4], "a": [0.1, 0.3]}), ["x", "y"]),
        ],
    )
    def test_arrays_and_frames_are_opinions(self, opinions, names):
        found = credalsim.evaluate({"arguments": ["a", "b"], "agents": {"all": {"opinions": opinions}}}).opinions()
        assert found.to_numpy().tolist() == [[0.1, 0.2], [0.3, 0.4]]
        assert list(found.index) == names

    def test_the_caller_s_array_is_neither_changed_nor_followed(self):
        array = np.array([[0.9, 0.8]])
        scenario = credalsim.load_scenario(
            {"arguments": ["a", "b"], "attacks": [("a", "b")], "agents": {"all": {"opinions": array}}}
        )
        credalsim.run(scenario)
        assert array.tolist() == [[0.9, 0.8]]
        array[:] = 0
        assert credalsim.evaluate(scenario).opinions().to_numpy().tolist() == [[0.9, 0.8]]
